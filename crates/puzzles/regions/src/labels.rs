//! Numbers the regions of a grid, in two passes over its bits.
//!
//! A run that touches none above it is a *seed*. The first pass finds which seeds share a region.
//! The second meets the same seeds in the same order, and every other run copies a run above it.
//! Bits cannot tell equal cells from others, so where only those join, each run is kept with its seed.

use std::mem;
use std::ops::Range;

use fewest_space::{Lease, Memory};

use crate::bits::words_for;
use crate::forest::Forest;
use crate::rows::RowPacker;
use crate::runs::Runs;
use crate::{Marks, Neighbours, Row, RowError};

/// What the second pass reads: the bits of each row, or else its runs.
#[derive(Debug, Default)]
struct Kept {
    bits: Vec<u64>,
    runs: Vec<(Range<u32>, usize)>,
    /// Where the runs of each row lie.
    rows: Vec<Range<usize>>,
}

/// Reads a grid in order to label it. It holds a bit for each cell, and a word for each run that
/// touches none above it.
#[derive(Debug)]
pub struct Labeller {
    rows: RowPacker,
    neighbours: Neighbours,
    runs: Runs,
    kept: Kept,
    seeds: Forest,
    /// A seed for each run of the last row, and of the row before.
    lower: Vec<usize>,
    upper: Vec<usize>,
    lease: Lease,
}

impl Labeller {
    /// Ready for the first row.
    pub fn new(marks: &Marks, neighbours: Neighbours, memory: &Memory) -> Self {
        let (kept, seeds, lower, upper) = Default::default();
        let (rows, runs) = (RowPacker::new(marks), Runs::new(neighbours));
        Self { rows, neighbours, runs, kept, seeds, lower, upper, lease: memory.empty_lease() }
    }

    /// Adds the next row. The first sets the width.
    pub fn push_row(&mut self, row: Row<'_>) -> Result<(), RowError> {
        self.rows.check_width(row.width())?;
        let Kept { bits, runs, rows } = &mut self.kept;
        let kept = size_of_val(&bits[..])
            + size_of_val(&runs[..])
            + size_of_val(&rows[..])
            + self.seeds.len() * size_of::<usize>();
        // A buffer that doubles is held three times over while it is copied.
        self.lease
            .grow_to((3 * kept + Runs::BYTES_PER_COLUMN * row.width()) as u64)
            .map_err(|_| RowError::Memory)?;
        match row {
            Row::Bytes(bytes) => {
                let packed = self.rows.pack(bytes)?;
                bits.extend_from_slice(packed);
                self.runs.push_row(packed);
            }
            Row::Cells(cells) => self.runs.push_cells(cells),
        }
        mem::swap(&mut self.upper, &mut self.lower);
        self.lower.clear();
        for (_, touched) in self.runs.iter() {
            let seed = self.seeds.join_all(touched.map(|run| self.upper[run]));
            self.lower.push(seed.unwrap_or_else(|| self.seeds.grow(1)));
        }
        if let Row::Cells(_) = row {
            rows.push(runs.len()..runs.len() + self.lower.len());
            runs.extend(
                self.runs
                    .iter()
                    .zip(&self.lower)
                    .map(|((columns, _), &seed)| (columns.start as u32..columns.end as u32, seed)),
            );
        }
        Ok(())
    }

    /// Ends the grid.
    pub fn finish(mut self) -> Labels {
        let numbers = self.seeds.into_numbers();
        Labels {
            regions: numbers.iter().max().map_or(0, |&last| last as u64),
            numbers,
            seeds_passed: 0,
            kept: self.kept,
            rows_passed: 0,
            runs: Runs::new(self.neighbours),
            lower: self.lower,
            upper: self.upper,
            row: vec![0; self.rows.finish()],
            _lease: self.lease,
        }
    }
}

/// A labelled grid, given back row by row.
#[derive(Debug)]
pub struct Labels {
    regions: u64,
    /// The region of each seed.
    numbers: Vec<usize>,
    seeds_passed: usize,
    kept: Kept,
    rows_passed: usize,
    runs: Runs,
    /// The region of each run of the last row, and of the row before.
    lower: Vec<usize>,
    upper: Vec<usize>,
    row: Vec<u64>,
    _lease: Lease,
}

impl Labels {
    /// The number of regions.
    pub fn regions(&self) -> u64 {
        self.regions
    }

    /// The next row: 0 for an unmarked cell, else the number of the cell's region. Regions are
    /// numbered from 1 in the order that their first cells are read.
    pub fn next_row(&mut self) -> Option<&[u64]> {
        let index = self.rows_passed;
        self.rows_passed += 1;
        self.row.fill(0);
        if let Some(runs) = self.kept.rows.get(index) {
            for (columns, seed) in &self.kept.runs[runs.clone()] {
                self.row[columns.start as usize..columns.end as usize].fill(self.numbers[*seed] as u64);
            }
            return Some(&self.row);
        }
        self.runs.push_row(self.kept.bits.chunks(words_for(self.row.len())).nth(index)?);
        mem::swap(&mut self.upper, &mut self.lower);
        self.lower.clear();
        for (columns, mut touched) in self.runs.iter() {
            let number = touched.next().map(|run| self.upper[run]).unwrap_or_else(|| {
                self.seeds_passed += 1;
                self.numbers[self.seeds_passed - 1]
            });
            self.lower.push(number);
            self.row[columns].fill(number as u64);
        }
        Some(&self.row)
    }
}
