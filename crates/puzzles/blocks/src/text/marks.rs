//! Which characters of a drawn board are empty cells and walls. The start decides, and the goal follows it.

use fewest_formats::{Fault, fault};

use super::read::Drawn;
use crate::board::{Board, EMPTY, WALL};
use crate::case::{check_whole, is_car};

/// What people write for an empty cell. Where a board has `.`, they name pieces.
const EMPTY_MARKS: [char; 4] = ['0', '_', '-', '@'];
/// Fogleman's empty cell and wall, which only Rush Hour has.
const GAP: char = 'o';
const BLOCK: char = 'x';

fn replace(board: &mut Board, mark: char, meaning: char) {
    board.cells.iter_mut().filter(|cell| **cell == mark).for_each(|cell| *cell = meaning);
}

fn marks_in(board: &Board, cars: bool) -> Vec<char> {
    EMPTY_MARKS.into_iter().chain(cars.then_some(GAP)).filter(|mark| board.cells.contains(mark)).collect()
}

/// The start, with `.` and `#`. Its goal, as drawn, may show that `x` is a car.
pub(super) fn start(drawn: Drawn, goal: Option<&Board>, cars: bool) -> Result<Board, Fault> {
    let Drawn { mut board, is_one_word } = drawn;
    let empty = empty_mark(&board, is_one_word, cars)?;
    replace(&mut board, empty, EMPTY);
    if !cars {
        return Ok(board);
    }
    if is_one_word || empty == GAP || !is_car(&board, BLOCK) {
        replace(&mut board, BLOCK, WALL);
    } else if !goal.is_some_and(|goal| asks_for_block(goal, &board)) {
        return Err(fault!("the cells x may be walls, as Fogleman writes them, or a car")
            .fix("write walls as #, or give the car another letter"));
    }
    Ok(board)
}

/// A wall stays where it is, and is never all that a goal draws.
fn asks_for_block(goal: &Board, start: &Board) -> bool {
    goal.names() == [BLOCK] || goal.cells_of(BLOCK).any(|cell| start.cells.get(cell) != Some(&BLOCK))
}

fn empty_mark(board: &Board, is_one_word: bool, cars: bool) -> Result<char, Fault> {
    let marks = marks_in(board, cars);
    if board.cells.contains(&EMPTY) {
        return match (marks.contains(&GAP), is_car(board, GAP)) {
            (true, false) => Ok(GAP),
            (true, true) if is_one_word => Err(fault!("the cells o may be empty, as . is, or a car")
                .fix("write all empty cells alike, or give the car another letter")),
            _ => Ok(EMPTY),
        };
    }
    let is_piece = |mark| if cars { is_car(board, mark) } else { check_whole(board, mark).is_ok() };
    let no_pieces: Vec<char> = marks.iter().copied().filter(|&mark| !is_piece(mark)).collect();
    match (&marks[..], &no_pieces[..]) {
        ([], _) => Ok(EMPTY),
        (&[mark], _) | (_, &[mark]) => Ok(mark),
        ([one, other, ..], _) => Err(fault!("either {one:?} or {other:?} may be the empty cells, or both")
            .fix("write an empty cell as . and all others are pieces")),
    }
}

/// The goal in the characters of `start`, which has been through [`start`].
pub(super) fn goal(mut goal: Board, start: &Board, cars: bool) -> Board {
    let is_spare = |mark: &char| !start.cells.contains(mark);
    // Beside `.`, such a mark might ask for a cell to be empty, which no goal can.
    if let [mark] = marks_in(&goal, cars).into_iter().filter(is_spare).collect::<Vec<_>>()[..]
        && (mark == GAP || !goal.cells.contains(&EMPTY))
    {
        replace(&mut goal, mark, EMPTY);
    }
    if cars && is_spare(&BLOCK) {
        replace(&mut goal, BLOCK, WALL);
    }
    goal
}
