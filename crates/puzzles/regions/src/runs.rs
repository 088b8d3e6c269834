//! The runs of marked cells in two successive rows, for work that must see every run.

use std::mem;
use std::ops::Range;

use fewest_encoding::ones;

use crate::Cell;
use crate::Neighbours;
use crate::bits::Shift;

#[derive(Debug)]
pub(crate) struct Runs {
    /// How many columns past its end a run reaches in the next row.
    reach: usize,
    /// The first column of each run, and the column after its last.
    upper: Vec<usize>,
    lower: Vec<usize>,
    /// What each run is made of, where only equal cells join.
    upper_cells: Vec<Cell>,
    lower_cells: Vec<Cell>,
}

impl Runs {
    /// More than the memory for each column that runs, and the work on them, take.
    pub(crate) const BYTES_PER_COLUMN: usize = 128;

    pub(crate) fn new(neighbours: Neighbours) -> Self {
        let (upper, lower, upper_cells, lower_cells) = Default::default();
        Self { reach: usize::from(neighbours == Neighbours::Eight), upper, lower, upper_cells, lower_cells }
    }

    /// Moves down to `row`. Its runs start and stop wherever a bit differs from the one before.
    pub(crate) fn push_row(&mut self, row: &[u64]) {
        mem::swap(&mut self.upper, &mut self.lower);
        self.lower.clear();
        let mut shift = Shift::default();
        for (index, &word) in row.iter().enumerate() {
            self.lower.extend(ones(word ^ shift.right(word)).map(|bit| index * 64 + bit));
        }
    }

    /// Moves down to a row whose runs are of equal cells.
    pub(crate) fn push_cells(&mut self, row: &[Cell]) {
        mem::swap(&mut self.upper, &mut self.lower);
        mem::swap(&mut self.upper_cells, &mut self.lower_cells);
        self.lower.clear();
        self.lower_cells.clear();
        let mut start = 0;
        for run in row.chunk_by(Cell::eq) {
            if run[0] != Cell::Outside {
                self.lower.extend([start, start + run.len()]);
                self.lower_cells.push(run[0]);
            }
            start += run.len();
        }
    }

    /// For each run of the last row: its columns, and the places of the runs above that it touches.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Range<usize>, impl Iterator<Item = usize>)> {
        let (upper, _) = self.upper.as_chunks::<2>();
        let (lower, _) = self.lower.as_chunks::<2>();
        let (mut first, mut last) = (0, 0);
        lower.iter().enumerate().map(move |(run, &[start, end])| {
            first += upper[first..].iter().take_while(|&&[_, stop]| stop + self.reach <= start).count();
            last += upper[last..].iter().take_while(|&&[begin, _]| begin < end + self.reach).count();
            (
                start..end,
                (first..last).filter(move |&above| self.upper_cells.get(above) == self.lower_cells.get(run)),
            )
        })
    }
}
