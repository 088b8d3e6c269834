//! Numbers the regions of a grid, in two passes over its bits.
//!
//! A run that touches none above it is a *seed*. The first pass finds which seeds share a region.
//! The second meets the same seeds in the same order, and every other run copies a run above it.

use std::mem;

use crate::bits::words_for;
use crate::forest::Forest;
use crate::rows::RowPacker;
use crate::runs::Runs;
use crate::{Marks, Neighbours, RaggedRow};

/// Reads a grid in order to label it. It holds a bit for each cell, and a word for each run that
/// touches none above it.
#[derive(Debug)]
pub struct Labeller {
    rows: RowPacker,
    neighbours: Neighbours,
    runs: Runs,
    bits: Vec<u64>,
    seeds: Forest,
    /// A seed for each run of the last row, and of the row before.
    lower: Vec<usize>,
    upper: Vec<usize>,
}

impl Labeller {
    /// Ready for the first row.
    pub fn new(marks: &Marks, neighbours: Neighbours) -> Self {
        Self {
            rows: RowPacker::new(marks),
            neighbours,
            runs: Runs::new(neighbours),
            bits: Vec::new(),
            seeds: Forest::default(),
            lower: Vec::new(),
            upper: Vec::new(),
        }
    }

    /// Adds the next row, a byte a cell, without its line end. The first row sets the width.
    pub fn push_row(&mut self, row: &[u8]) -> Result<(), RaggedRow> {
        let bits = self.rows.pack(row)?;
        self.bits.extend_from_slice(bits);
        self.runs.push_row(bits);
        mem::swap(&mut self.upper, &mut self.lower);
        self.lower.clear();
        for (_, touched) in self.runs.iter() {
            let seed = self.seeds.join_all(&self.upper[touched]);
            self.lower.push(seed.unwrap_or_else(|| self.seeds.grow(1)));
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
            bits: self.bits,
            words_passed: 0,
            runs: Runs::new(self.neighbours),
            lower: self.lower,
            upper: self.upper,
            row: vec![0; self.rows.finish()],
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
    bits: Vec<u64>,
    words_passed: usize,
    runs: Runs,
    /// The region of each run of the last row, and of the row before.
    lower: Vec<usize>,
    upper: Vec<usize>,
    row: Vec<u64>,
}

impl Labels {
    /// The number of regions.
    pub fn regions(&self) -> u64 {
        self.regions
    }

    /// The next row: 0 for an unmarked cell, else the number of the cell's region. Regions are
    /// numbered from 1 in the order that their first cells are read.
    pub fn next_row(&mut self) -> Option<&[u64]> {
        let bits = self.bits[self.words_passed..].get(..words_for(self.row.len()))?;
        self.words_passed += bits.len();
        self.runs.push_row(bits);
        mem::swap(&mut self.upper, &mut self.lower);
        self.lower.clear();
        self.row.fill(0);
        for (columns, touched) in self.runs.iter() {
            let number = self.upper[touched].first().copied().unwrap_or_else(|| {
                self.seeds_passed += 1;
                self.numbers[self.seeds_passed - 1]
            });
            self.lower.push(number);
            self.row[columns].fill(number as u64);
        }
        Some(&self.row)
    }
}
