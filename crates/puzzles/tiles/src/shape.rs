//! The geometry of a board.

use std::fmt;

/// The way the blank goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// To the next row.
    Down,
    /// To the previous column.
    Left,
    /// To the next column.
    Right,
    /// To the previous row.
    Up,
}

/// The order in which equally short solutions are compared.
pub type MoveOrder = [Direction; 4];

impl Direction {
    /// Every direction, in the puzzle's own move order.
    pub const ALL: MoveOrder = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// The move that undoes this one, which is also the way the tile goes.
    #[inline]
    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// `D`, `L`, `R` or `U`.
    #[inline]
    pub fn letter(self) -> char {
        b"DLRU"[self as usize] as char
    }
}

/// The rows and columns of a board. Cells count from 0, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    rows: u8,
    columns: u8,
}

/// A side is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board of {rows}x{columns} is out of range: sides run from 1 to {}", Shape::LONGEST_SIDE)]
pub struct ShapeError {
    rows: usize,
    columns: usize,
}

impl Shape {
    /// The most rows, and the most columns.
    pub const LONGEST_SIDE: usize = 128;

    /// Checks both sides.
    #[inline]
    pub fn new(rows: usize, columns: usize) -> Result<Self, ShapeError> {
        let sides = 1..=Self::LONGEST_SIDE;
        if sides.contains(&rows) && sides.contains(&columns) {
            Ok(Self { rows: rows as u8, columns: columns as u8 })
        } else {
            Err(ShapeError { rows, columns })
        }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// The number of cells.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    /// Whether the board is a single row or column, where tiles cannot pass each other.
    #[inline]
    pub fn is_line(self) -> bool {
        self.rows == 1 || self.columns == 1
    }

    /// The shape with rows and columns exchanged.
    #[inline]
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    /// The row and column of a cell.
    #[inline]
    pub fn locate(self, cell: usize) -> (usize, usize) {
        let (cell, columns) = (cell as u32, u32::from(self.columns));
        ((cell / columns) as usize, (cell % columns) as usize)
    }

    /// The cell next to `cell`, unless that is off the board.
    #[inline]
    pub fn step(self, cell: usize, direction: Direction) -> Option<usize> {
        let (row, column) = self.locate(cell);
        match direction {
            Direction::Down => (row + 1 < self.rows()).then(|| cell + self.columns()),
            Direction::Left => (column > 0).then(|| cell - 1),
            Direction::Right => (column + 1 < self.columns()).then(|| cell + 1),
            Direction::Up => (row > 0).then(|| cell - self.columns()),
        }
    }

    /// The cells next to `cell`.
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        Direction::ALL.into_iter().filter_map(move |direction| self.step(cell, direction))
    }

    /// The number of steps between two cells.
    #[inline]
    pub fn distance(self, one: usize, other: usize) -> usize {
        let (one, other) = (self.locate(one), self.locate(other));
        one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.rows, self.columns)
    }
}
