//! Counts the regions of a grid as its rows arrive.

use crate::rows::RowPacker;
use crate::sweep::Sweep;
use crate::{Marks, Neighbours, RaggedRow};

/// Counts regions in memory that depends only on the width. One counter serves any number of grids,
/// and allocates only for a grid that is more demanding than those before.
#[derive(Debug)]
pub struct Counter {
    rows: RowPacker,
    sweep: Sweep,
}

impl Counter {
    /// A counter that has seen no row.
    pub fn new(marks: &Marks, neighbours: Neighbours) -> Self {
        Self { rows: RowPacker::new(marks), sweep: Sweep::new(neighbours) }
    }

    /// Adds the next row, a byte a cell, without its line end. The first row sets the width.
    pub fn push_row(&mut self, row: &[u8]) -> Result<(), RaggedRow> {
        self.sweep.push_row(self.rows.pack(row)?);
        Ok(())
    }

    /// Returns the number of regions, and makes ready for another grid of any width.
    pub fn finish(&mut self) -> u64 {
        self.rows.finish();
        self.sweep.finish()
    }
}
