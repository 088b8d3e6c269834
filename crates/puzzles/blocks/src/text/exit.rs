//! The goal of Rush Hour, where none is drawn.

use fewest_formats::{Fault, fault};

use crate::board::Board;

/// The side of the toy, and the row of its exit.
const SIDE: usize = 6;
const EXIT_ROW: usize = 2;

/// The board with the red car at the right edge.
pub(super) fn exit(start: &Board) -> Result<Board, Fault> {
    let (name, row) = red_car(start)?;
    let (mut goal, end) = (start.emptied(), (row + 1) * start.columns);
    goal.cells[end - start.cells_of(name).count()..end].fill(name);
    Ok(goal)
}

/// Its name and its row.
fn red_car(start: &Board) -> Result<(char, usize), Fault> {
    let row_of = |name| {
        let mut rows = start.cells_of(name).map(|cell| start.locate(cell).0);
        rows.next().filter(|&row| rows.next() == Some(row))
    };
    if (start.rows(), start.columns) == (SIDE, SIDE) {
        let name = ['A', 'X'].into_iter().find(|&name| row_of(name) == Some(EXIT_ROW));
        return name.map(|name| (name, EXIT_ROW)).ok_or_else(|| {
            fault!("neither A nor X lies along the third row, so the red car is not known")
                .fix("give it one of those names, or draw a goal")
        });
    }
    match row_of('A') {
        Some(row) => Ok(('A', row)),
        None if start.cells.contains(&'A') => {
            Err(fault!("the car A stands upright, so it cannot reach the right edge; draw a goal"))
        }
        None => {
            Err(fault!("the board has no car A; give that name to the car that must get out, or draw a goal"))
        }
    }
}
