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

    pub(crate) fn pack(&mut self, row: &[u8]) -> Result<&[u64], RaggedRow> {
        let expected = *self.width.get_or_insert(row.len());
        if row.len() != expected {
            return Err(RaggedRow { expected, found: row.len() });
        }
        self.bits.resize(words_for(expected), 0);
        self.marks.pack(row, &mut self.bits);
        Ok(&self.bits)
    }

    /// Ends the grid, and returns its width.
    pub(crate) fn finish(&mut self) -> usize {
        self.width.take().unwrap_or(0)
    }
}
