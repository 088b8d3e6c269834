//! Measures the regions of a grid as its rows arrive.

use std::mem;

use crate::forest::Forest;
use crate::rows::RowPacker;
use crate::runs::Runs;
use crate::{Marks, Neighbours, RaggedRow};

#[derive(Clone, Copy, Debug)]
struct Region {
    /// How many regions were begun before it, those since merged included.
    order: u64,
    area: u64,
}

/// Finds the area of each region, in memory that depends on the width and the number of regions.
#[derive(Debug)]
pub struct Areas {
    rows: RowPacker,
    runs: Runs,
    begun: u64,
    closed: Vec<Region>,
    /// The regions that reach the last row, oldest first.
    open: Vec<Region>,
    /// For each run of the last row, its place in `open`.
    owners: Vec<usize>,
    // The rest is working space, kept to save allocations.
    upper_owners: Vec<usize>,
    forest: Forest,
    /// The new place in `open` of each root that goes on.
    places: Vec<Option<usize>>,
}

impl Areas {
    /// Ready for the first row.
    pub fn new(marks: &Marks, neighbours: Neighbours) -> Self {
        Self {
            rows: RowPacker::new(marks),
            runs: Runs::new(neighbours),
            begun: 0,
            closed: Vec::new(),
            open: Vec::new(),
            owners: Vec::new(),
            upper_owners: Vec::new(),
            forest: Forest::default(),
            places: Vec::new(),
        }
    }

    /// Adds the next row, a byte a cell, without its line end. The first row sets the width.
    pub fn push_row(&mut self, row: &[u8]) -> Result<(), RaggedRow> {
        self.runs.push_row(self.rows.pack(row)?);
        self.attach_runs();
        self.close_regions();
        Ok(())
    }

    /// The number of cells in each region, in the order that the regions' first cells are read.
    pub fn finish(mut self) -> Vec<u64> {
        self.closed.append(&mut self.open);
        self.closed.sort_unstable_by_key(|region| region.order);
        self.closed.into_iter().map(|region| region.area).collect()
    }

    /// Gives each run to a region above it, or to a new one, and unites the regions that it touches.
    fn attach_runs(&mut self) {
        mem::swap(&mut self.owners, &mut self.upper_owners);
        self.owners.clear();
        self.forest.clear();
        self.forest.grow(self.open.len());
        for (columns, touched) in self.runs.iter() {
            let owner = self.forest.join_all(&self.upper_owners[touched]).unwrap_or_else(|| {
                self.open.push(Region { order: self.begun, area: 0 });
                self.begun += 1;
                self.forest.grow(1)
            });
            self.open[owner].area += columns.len() as u64;
            self.owners.push(owner);
        }
    }

    /// Pours united regions into the oldest, and sets aside those that have no run in the last row.
    fn close_regions(&mut self) {
        self.places.clear();
        self.places.resize(self.open.len(), None);
        for owner in &mut self.owners {
            *owner = self.forest.root(*owner);
            self.places[*owner] = Some(*owner);
        }
        let mut kept = 0;
        for node in 0..self.open.len() {
            let (region, root) = (self.open[node], self.forest.root(node));
            match self.places[root] {
                None => self.closed.push(region),
                Some(place) if root != node => self.open[place].area += region.area,
                Some(_) => {
                    self.open[kept] = region;
                    self.places[node] = Some(kept);
                    kept += 1;
                }
            }
        }
        self.open.truncate(kept);
        for owner in &mut self.owners {
            *owner = self.places[*owner].unwrap_or(*owner);
        }
    }
}
