//! The runs of marked cells in two successive rows, for work that must see every run.

use std::mem;
use std::ops::Range;

use fewest_encoding::ones;

use crate::Neighbours;
use crate::bits::Shift;

#[derive(Debug)]
pub(crate) struct Runs {
    /// How many columns past its end a run reaches in the next row.
    reach: usize,
    /// The first column of each run, and the column after its last.
    upper: Vec<usize>,
    lower: Vec<usize>,
}

impl Runs {
    pub(crate) fn new(neighbours: Neighbours) -> Self {
        Self { reach: usize::from(neighbours == Neighbours::Eight), upper: Vec::new(), lower: Vec::new() }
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

    /// For each run of the last row: its columns, and the places of the runs above that it touches.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let (upper, _) = self.upper.as_chunks::<2>();
        let (lower, _) = self.lower.as_chunks::<2>();
        let (mut first, mut last) = (0, 0);
        lower.iter().map(move |&[start, end]| {
            first += upper[first..].iter().take_while(|&&[_, stop]| stop + self.reach <= start).count();
            last += upper[last..].iter().take_while(|&&[begin, _]| begin < end + self.reach).count();
            (start..end, first..last)
        })
    }
}
