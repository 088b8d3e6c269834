//! The rows of one grid: all as wide as the first.

use crate::Marks;
use crate::bits::words_for;

/// A row whose width differs from that of the grid's first row. It is left out of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this row has {found} cells, but the first has {expected}")]
pub struct RaggedRow {
    /// The width of the first row.
    pub expected: usize,
    /// The width of this row.
    pub found: usize,
}

/// Checks the width of each row, and packs it into bits.
#[derive(Debug)]
pub(crate) struct RowPacker {
    marks: Marks,
    width: Option<usize>,
    bits: Vec<u64>,
}

impl RowPacker {
    pub(crate) fn new(marks: &Marks) -> Self {
        Self { marks: marks.clone(), width: None, bits: Vec::new() }
    }

    pub(crate) fn check_width(&mut self, found: usize) -> Result<(), RaggedRow> {
        let expected = *self.width.get_or_insert(found);
        if found == expected { Ok(()) } else { Err(RaggedRow { expected, found }) }
    }

    pub(crate) fn pack(&mut self, row: &[u8]) -> Result<&[u64], RaggedRow> {
        self.check_width(row.len())?;
        self.bits.resize(words_for(row.len()), 0);
        self.marks.pack(row, &mut self.bits);
        Ok(&self.bits)
    }

    /// Ends the grid, and returns its width.
    pub(crate) fn finish(&mut self) -> usize {
        self.width.take().unwrap_or(0)
    }
}

/// One cell of a grid in which only equal cells join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// It belongs to no region.
    Outside,
    /// A whole number.
    Integer(i64),
    /// The bits of any other number.
    Float(u64),
    /// A character or a word, by a number of its own.
    Word(u32),
}

/// One row. All the rows of a grid are of one variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row<'a> {
    /// A byte a cell. Those that are [`Marks`] join.
    Bytes(&'a [u8]),
    /// Cells that join only their equals.
    Cells(&'a [Cell]),
}

impl Row<'_> {
    /// The number of cells.
    pub fn width(self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Cells(cells) => cells.len(),
        }
    }
}

/// Why a row was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RowError {
    /// Its width is wrong.
    #[error(transparent)]
    Ragged(#[from] RaggedRow),
    /// What must be kept of the grid does not fit.
    #[error("the memory ran out")]
    Memory,
}
