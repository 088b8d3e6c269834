//! A box as it is drawn.

use std::fmt;

use ethnum::U256;

use crate::Slide;

/// The most rows, and the most columns.
pub(crate) const LONGEST_SIDE: usize = 16;
pub(crate) const EMPTY: char = '.';
pub(crate) const WALL: char = '#';
/// The letter of each step, and the rows and columns that it adds.
pub(crate) const STEPS: [(char, isize, isize); 4] = [('D', 1, 0), ('L', 0, -1), ('R', 0, 1), ('U', -1, 0)];

/// A character for each cell, in reading order. It displays with `/` between its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) columns: usize,
    pub(crate) cells: Vec<char>,
}

impl Board {
    pub(crate) fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    /// The row and the column of a cell.
    pub(crate) fn locate(&self, cell: usize) -> (usize, usize) {
        (cell / self.columns, cell % self.columns)
    }

    /// The cell that is some rows and columns from another, if the box has it.
    pub(crate) fn beside(&self, cell: usize, down: isize, right: isize) -> Option<usize> {
        let (row, column) = self.locate(cell);
        let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        (row < self.rows() && column < self.columns).then_some(row * self.columns + column)
    }

    /// The names of the pieces, in the order of their first cells.
    pub(crate) fn names(&self) -> Vec<char> {
        let mut names = Vec::new();
        for &name in &self.cells {
            if name != EMPTY && name != WALL && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub(crate) fn cells_of(&self, name: char) -> impl Iterator<Item = usize> + Clone {
        (0..self.cells.len()).filter(move |&cell| self.cells[cell] == name)
    }

    pub(crate) fn mask_of(&self, name: char) -> U256 {
        self.cells_of(name).fold(U256::ZERO, |mask, cell| mask | U256::ONE << cell)
    }

    /// The rows and columns from a piece's first cell to each of its cells.
    pub(crate) fn shape_of(&self, name: char) -> Vec<(isize, isize)> {
        let places = self.cells_of(name).map(|cell| self.locate(cell));
        let places = places.map(|(row, column)| (row as isize, column as isize));
        let (top, left) = places.clone().next().unwrap_or_default();
        places.map(|(row, column)| (row - top, column - left)).collect()
    }

    /// The same box with nothing but its walls.
    pub(crate) fn emptied(&self) -> Self {
        let cells = self.cells.iter().map(|&cell| if cell == WALL { WALL } else { EMPTY }).collect();
        Self { columns: self.columns, cells }
    }

    /// Whether it has all that `goal` draws.
    pub(crate) fn meets(&self, goal: &Self) -> bool {
        self.cells.iter().zip(&goal.cells).all(|(&cell, &wanted)| wanted == EMPTY || wanted == cell)
    }

    /// The board after a legal move.
    pub(crate) fn after(&self, Slide { from, to }: Slide) -> Self {
        let (name, mut after) = (self.cells[usize::from(from)], self.clone());
        self.cells_of(name).for_each(|cell| after.cells[cell] = EMPTY);
        self.cells_of(name).for_each(|cell| after.cells[cell + usize::from(to) - usize::from(from)] = name);
        after
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<String> = self.cells.chunks(self.columns).map(String::from_iter).collect();
        out.write_str(&rows.join("/"))
    }
}
