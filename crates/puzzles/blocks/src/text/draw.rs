//! Boards for the terminal.

use fewest_formats::picture::Palette;
use fewest_formats::picture::{bands, side_by_side};
use fewest_formats::text::width;

use super::Named;
use crate::Case;
use crate::board::Board;

fn cell_width(board: &Board) -> usize {
    board.cells.iter().map(|cell| width(&cell.to_string())).max().unwrap_or(1)
}

/// The rows of a board, equally wide.
fn rows(board: &Board, cell_width: usize, moved: Option<char>, palette: Palette) -> Vec<String> {
    let cell = |&cell: &char| (String::from(cell).into(), Some(cell) == moved);
    let row = |cells: &[char]| palette.row(cells.iter().map(cell), cell_width);
    board.cells.chunks(board.columns).map(row).collect()
}

/// The start and the goal, side by side.
pub(super) fn ends(case: &Case) -> String {
    let [start, goal] =
        [&case.start, &case.goal].map(|board| rows(board, cell_width(&case.start), None, Palette::Plain));
    side_by_side(&start, &goal)
}

/// Each position in turn, in bands as wide as a terminal.
pub(super) fn steps(case: &Case, moves: &[Named], palette: Palette) -> String {
    let (mut board, cell_width) = (case.start.clone(), cell_width(&case.start));
    let mut frames = vec![("start".to_owned(), rows(&board, cell_width, None, palette))];
    for (number, step) in (1..).zip(moves) {
        board = board.after(step.slide);
        frames.push((format!("{number}: {step}"), rows(&board, cell_width, Some(step.piece), palette)));
    }
    bands(&frames, board.columns * (cell_width + 1) + 1)
}
