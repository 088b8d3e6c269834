//! Measures the regions of a grid as its rows arrive.

use fewest_space::{Lease, Memory};
use std::mem;

use crate::forest::Forest;
use crate::rows::RowPacker;
use crate::runs::Runs;
use crate::{Marks, Neighbours, Row, RowError};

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
    closed: AreaList,
    keeps_areas: bool,
    lease: Lease,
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
    pub fn new(marks: &Marks, neighbours: Neighbours, memory: &Memory) -> Self {
        Self {
            rows: RowPacker::new(marks),
            runs: Runs::new(neighbours),
            begun: 0,
            closed: AreaList::default(),
            keeps_areas: true,
            lease: memory.empty_lease(),
            open: Vec::new(),
            owners: Vec::new(),
            upper_owners: Vec::new(),
            forest: Forest::default(),
            places: Vec::new(),
        }
    }

    /// The same for a count alone, in memory that depends only on the width.
    pub fn counting_only(self) -> Self {
        Self { keeps_areas: false, ..self }
    }

    /// Adds the next row. The first sets the width.
    pub fn push_row(&mut self, row: Row<'_>) -> Result<(), RowError> {
        self.rows.check_width(row.width())?;
        let kept =
            if self.keeps_areas { self.begun as usize + size_of_val(&self.closed.large[..]) } else { 0 };
        // A buffer that doubles is held three times over while it is copied.
        self.lease
            .grow_to((3 * kept + Runs::BYTES_PER_COLUMN * row.width()) as u64)
            .map_err(|_| RowError::Memory)?;
        match row {
            Row::Bytes(bytes) => self.runs.push_row(self.rows.pack(bytes)?),
            Row::Cells(cells) => self.runs.push_cells(cells),
        }
        self.attach_runs();
        self.close_regions();
        Ok(())
    }

    /// Ends the grid.
    pub fn finish(mut self) -> AreaList {
        self.open.iter().for_each(|&region| self.closed.add(region, self.keeps_areas));
        self.closed.large.sort_unstable_by_key(|region| region.order);
        self.closed
    }

    /// Gives each run to a region above it, or to a new one, and unites the regions that it touches.
    fn attach_runs(&mut self) {
        mem::swap(&mut self.owners, &mut self.upper_owners);
        self.owners.clear();
        self.forest.clear();
        self.forest.grow(self.open.len());
        for (columns, touched) in self.runs.iter() {
            let owner =
                self.forest.join_all(touched.map(|run| self.upper_owners[run])).unwrap_or_else(|| {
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
                None => self.closed.add(region, self.keeps_areas),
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

/// The areas of regions, in about a byte each.
#[derive(Debug, Default)]
pub struct AreaList {
    regions: u64,
    /// By the order in which regions were begun: 0 for one that was merged, and the greatest byte for a large one.
    small: Vec<u8>,
    large: Vec<Region>,
}

impl AreaList {
    fn add(&mut self, region: Region, keeps_area: bool) {
        self.regions += 1;
        if keeps_area {
            let (order, area) = (region.order as usize, u8::try_from(region.area).unwrap_or(u8::MAX));
            self.small.resize(self.small.len().max(order + 1), 0);
            self.small[order] = area;
            self.large.extend((area == u8::MAX).then_some(region));
        }
    }

    /// The number of regions.
    pub fn regions(&self) -> u64 {
        self.regions
    }

    /// The number of cells in each region, in the order that the regions' first cells are read.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let mut large = self.large.iter();
        self.small.iter().filter_map(move |&area| match area {
            0 => None,
            u8::MAX => large.next().map(|region| region.area),
            _ => Some(area.into()),
        })
    }
}
