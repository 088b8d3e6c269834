//! The rules once more, a cell at a time, so that `verify` need not trust the searches.

use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};
use fewest_space::Length;

use crate::{Case, Metric};

/// The length of some moves in the case's metric, if they are legal and reach the goal.
pub(super) fn replay(case: &Case, moves: &str) -> Result<Length, Fault> {
    let mut rows: Vec<Vec<char>> =
        case.start.cells.chunks(case.start.columns).map(<[char]>::to_vec).collect();
    let mut length = 0;
    for (number, word) in (1..).zip(moves.split_whitespace()) {
        let letters: Vec<char> = word.chars().collect();
        let [name, ':', steps @ ..] = &letters[..] else { return Err(no_move(number, word)) };
        if steps.is_empty() || steps.iter().any(|step| !"DLRU".contains(*step)) {
            return Err(no_move(number, word));
        }
        for &step in steps {
            rows = after_step(&rows, *name, step, case.rules.cars)
                .map_err(|why| fault!("move {number}, {}, is not legal: {why}", quoted(word)))?;
        }
        length += match case.rules.metric {
            Metric::Piece => 1,
            Metric::Slide => steps.chunk_by(char::eq).count(),
            Metric::Step => steps.len(),
        };
    }
    match rows
        .concat()
        .into_iter()
        .zip(&case.goal.cells)
        .find(|&(cell, &wanted)| wanted != '.' && cell != wanted)
    {
        Some((_, name)) => Err(fault!("the moves do not take the piece {name:?} to its goal")),
        None => Ok(length as Length),
    }
}

fn no_move(number: usize, word: &str) -> Fault {
    fault!("move {number} is {}, not a piece, a colon and steps of D, L, R and U", quoted(word))
}

fn after_step(
    rows: &[Vec<char>],
    name: char,
    step: char,
    cars: bool,
) -> Result<Vec<Vec<char>>, &'static str> {
    let every_cell = (0..rows.len()).flat_map(|row| (0..rows[row].len()).map(move |column| (row, column)));
    let cells: Vec<(usize, usize)> = every_cell.filter(|&(row, column)| rows[row][column] == name).collect();
    if cells.is_empty() || ".#".contains(name) {
        return Err("there is no such piece");
    }
    if cars && "LR".contains(step) != cells.iter().all(|cell| cell.0 == cells[0].0) {
        return Err("a car moves only along its length");
    }
    let mut after = rows.to_vec();
    cells.iter().for_each(|&(row, column)| after[row][column] = '.');
    for (row, column) in cells {
        let (row, column) = match step {
            'D' => (row + 1, column),
            'L' => (row, column.wrapping_sub(1)),
            'R' => (row, column + 1),
            _ => (row.wrapping_sub(1), column),
        };
        match after.get_mut(row).and_then(|row| row.get_mut(column)) {
            Some(cell @ '.') => *cell = name,
            Some(_) => return Err("something is in the way"),
            None => return Err("the piece would leave the box"),
        }
    }
    Ok(after)
}
