//! Pattern databases of whole values, for the metrics that one bit an entry cannot serve.
//!
//! Where a move takes one tile, each table counts what its own tiles cost, with the heaviest together, and the
//! tables add up. A run takes tiles of several patterns, so there each table counts every move, keeps the blank's
//! cell too, and the greatest value is taken.

use std::sync::Arc;

use fewest_best_first::CostTable;
use fewest_encoding::cpu::accelerated;
use fewest_encoding::ones;
use fewest_engine::tables::{Store, TableBuilder, TableInfo, TableKey, Transfer, fixed};
use fewest_engine::{Job, resume};
use fewest_space::{Budget, ColdSort, Limit, Pages};

use crate::frame::Symmetry;
use crate::patterns::Grid;
use crate::{Board, Direction, Metric};

pub(super) const MOST_CELLS: usize = 32;
const MOST_STATES: u64 = 170_000_000;
/// The tables that are asked for by name take a moment to build.
const MOST_NAMED_STATES: u64 = 10_000_000;
const NODES_PER_STATE: f64 = 1.0;

/// The table of some tiles, which are named by their homes.
pub(super) struct Table {
    pub(super) homes: Vec<u8>,
    entries: Pages<u64>,
}

impl Table {
    /// One more than the value of each placement.
    pub(super) fn entries(&self) -> &[u16] {
        bytemuck::cast_slice(&self.entries)
    }
}

/// The number of a list of distinct cells among `count`.
#[inline(always)]
pub(super) fn rank(cells: impl Iterator<Item = u8>, count: usize) -> u64 {
    let (mut rank, mut taken, mut free) = (0, 0_u32, count as u32);
    for cell in cells {
        rank = rank * free + u32::from(cell) - (taken & ((1 << cell) - 1)).count_ones();
        (taken, free) = (taken | 1 << cell, free - 1);
    }
    rank.into()
}

#[inline(always)]
fn unrank(mut rank: u32, count: usize, cells: &mut [u8]) {
    for place in (0..cells.len()).rev() {
        let free = (count - place) as u32;
        let cell = (rank % free) as u8;
        (cells[place], rank) = (cell, rank / free);
        cells[place + 1..].iter_mut().for_each(|later| *later += u8::from(*later >= cell));
    }
}

fn placements(count: usize, tiles: usize) -> u64 {
    (0..tiles).fold(1, |ways, tile| ways.saturating_mul((count - tile) as u64))
}

/// A goal whose tiles all differ, and a metric.
#[derive(Clone, PartialEq)]
pub(super) struct Subject(pub(super) Board, pub(super) Metric);

impl Subject {
    pub(super) fn new(goal: &Board, metric: Metric) -> Option<Self> {
        (goal.shape().cells() <= MOST_CELLS && !goal.shape().is_line() && goal.has_distinct_tiles())
            .then(|| Self(goal.clone(), metric))
    }

    /// Where each cell appears in a mirror that leaves the goal's blank and every cost as they are, if there is one.
    pub(super) fn mirror(&self) -> Option<[u8; MOST_CELLS]> {
        let (shape, blank) = (self.0.shape(), self.0.blank());
        // A turn fits only where a flip does too, and comes later.
        let fits =
            |symmetry: &Symmetry| symmetry.shape(shape) == shape && symmetry.cell(shape, blank) == blank;
        let symmetry = Symmetry::all().skip(1).find(fits).filter(|_| self.1 == Metric::Multi)?;
        Some(std::array::from_fn(|cell| symmetry.cell(shape, cell % shape.cells()) as u8))
    }

    /// The states that the build of a pattern visits, and how many of them share an entry.
    fn states(&self, homes: &[u8]) -> (u64, u64) {
        let cells = self.0.shape().cells();
        let block = if self.1 == Metric::Multi { 1 } else { cells as u64 };
        (placements(cells, homes.len()).saturating_mul(block), block)
    }

    fn patterns(&self, size: usize) -> Vec<Vec<u8>> {
        let Self(goal, metric) = self;
        let homes: Vec<u8> =
            (0..goal.shape().cells() as u8).filter(|&home| usize::from(home) != goal.blank()).collect();
        // One sort serves every order, since each closure would have it compiled again.
        let sorted = |homes: &[u8], key: &dyn Fn(usize) -> [i64; 2]| {
            let mut homes = homes.to_vec();
            homes.cold_sort_by_key(|&home| key(home.into()));
            homes
        };
        let (shape, blank) = (goal.shape(), goal.blank());
        let homes = sorted(&homes, &|home| {
            [-i64::from(metric.cost(goal.tiles()[home])), -(blank.abs_diff(home) as i64)]
        });
        if *metric != Metric::Multi {
            return homes.chunks(size).map(Vec::from).collect();
        }
        // The far rows, the far columns, and the tiles near the blank.
        let far = |home| shape.distance(home, blank) as i64;
        let mut by_column =
            sorted(&homes, &|home| [-(shape.locate(home).1.abs_diff(shape.locate(blank).1) as i64), 0]);
        // A mirror may show the first table the far columns already. Then the farthest of the rest take their place.
        if self.mirror().is_some() && shape.rows() == shape.columns() {
            by_column =
                sorted(&by_column, &|home| [homes[..size].contains(&(home as u8)).into(), -far(home)]);
        }
        let nearest = sorted(&homes, &|home| [far(home), 0]);
        [homes, by_column, nearest].map(|homes| [&homes[..size], &[goal.blank() as u8]].concat()).into()
    }

    fn designs(&self, most_states: u64) -> Vec<Vec<Vec<u8>>> {
        let designs = (2..=self.0.shape().cells().div_ceil(2).min(7)).map(|size| self.patterns(size));
        designs.filter(|patterns| self.states(&patterns[0]).0 <= most_states).collect()
    }

    /// The tables that `--heuristic` names, which are the same whatever the cache holds.
    pub(super) fn named_tables(&self, job: &Job<'_>) -> Result<Arc<Vec<Table>>, Limit> {
        fixed::<MetricBuilder>(
            job.engine,
            self,
            self.designs(MOST_NAMED_STATES).pop().unwrap_or_default(),
            &job.budget,
        )
    }

    fn build(
        &self,
        homes: &[u8],
        paused: &mut Option<CostTable>,
        budget: &Budget<'_>,
    ) -> Result<Pages<u64>, Limit> {
        let (Self(goal, metric), (states, block)) = (self, self.states(homes));
        let (shape, count, grid) = (goal.shape(), goal.shape().cells(), Grid::new(goal.shape()));
        let next: Vec<[Option<u8>; 4]> = (0..count)
            .map(|cell| Direction::ALL.map(|way| shape.step(cell, way).map(|cell| cell as u8)))
            .collect();
        let taken = |cells: &[u8]| cells.iter().fold(0, |taken, cell| taken | 1 << cell);
        // In a sum, the first cell of the blank's region stands for all of it.
        let state = |cells: &[u8], blank: usize| match metric {
            Metric::Multi => rank(cells.iter().copied(), count),
            _ => {
                rank(cells.iter().copied(), count) * block
                    + u64::from(grid.region(taken(cells), 1 << blank).trailing_zeros())
            }
        };
        let before = |number: u64, parents: &mut Vec<(u64, u32)>| {
            let mut all = [0; 8];
            unrank((number / block) as u32, count, &mut all[..homes.len()]);
            if *metric == Metric::Multi {
                for way in Direction::ALL {
                    let mut cells = all;
                    while let blank = cells[homes.len() - 1]
                        && let Some(from) = next[usize::from(blank)][way as usize]
                    {
                        cells = cells.map(|cell| if cell == from { blank } else { cell });
                        cells[homes.len() - 1] = from;
                        parents.push((state(&cells[..homes.len()], 0), 1));
                    }
                }
                return;
            }
            let region = grid.region(taken(&all[..homes.len()]), 1 << (number % block));
            for (place, &home) in homes.iter().enumerate() {
                for to in ones((grid.neighbours(1 << all[place]) & region).into()) {
                    let mut cells = all;
                    cells[place] = to as u8;
                    parents.push((
                        state(&cells[..homes.len()], all[place].into()),
                        metric.cost(goal.tiles()[usize::from(home)]),
                    ));
                }
            }
        };
        let begin =
            || CostTable::new(states, block, [state(homes, goal.blank())].into_iter(), budget.memory());
        resume(paused, begin, |table| {
            accelerated(
                #[inline(always)]
                || table.run(budget, before),
            )
        })
        .map(CostTable::finish)
    }
}

pub(super) struct MetricBuilder {
    subject: Subject,
    patterns: Vec<Vec<u8>>,
    keeps_all: bool,
    done: Vec<Table>,
    transfer: Transfer,
    build: Option<CostTable>,
}

impl MetricBuilder {
    fn key(&self, homes: &[u8]) -> TableKey {
        let Subject(goal, metric) = &self.subject;
        let (shape, name) = (goal.shape(), metric.name());
        let cells: Vec<String> = homes.iter().map(|home| (home + 1).to_string()).collect();
        let costs: Vec<u32> =
            homes.iter().map(|&home| metric.cost(goal.tiles()[usize::from(home)])).collect();
        TableKey {
            stem: format!("tiles-{shape}-{name}-{}", homes.len()),
            parameters: format!(
                "tiles {shape} in the metric {name}, blank on {}, pattern {}\ncosts {costs:?}",
                goal.blank() + 1,
                cells.join(",")
            ),
        }
    }
}

impl TableBuilder for MetricBuilder {
    type Subject = Subject;
    type Design = Vec<Vec<u8>>;
    type Tables = Vec<Table>;

    const CREDIT: f64 = 0.0;

    fn designs(subject: &Subject, _: bool) -> Vec<Self::Design> {
        subject.designs(MOST_STATES)
    }

    fn new(subject: &Subject, patterns: Self::Design, keeps_all: bool) -> Self {
        Self {
            subject: subject.clone(),
            patterns,
            keeps_all,
            done: Vec::new(),
            transfer: Transfer::default(),
            build: None,
        }
    }

    fn price(&self, store: &Store) -> f64 {
        let price = |homes: &Vec<u8>| {
            self.subject.states(homes).0 as f64
                * if store.has(&self.key(homes)) { 0.002 } else { NODES_PER_STATE }
        };
        self.patterns.iter().map(price).sum()
    }

    fn files(&self, store: &Store) -> Vec<TableInfo> {
        self.patterns.iter().filter_map(|homes| store.info(&self.key(homes))).collect()
    }

    fn run(&mut self, store: &Store, budget: &Budget<'_>) -> Result<Vec<Table>, Limit> {
        while let Some(homes) = self.patterns.get(self.done.len()) {
            let (key, (states, block)) = (self.key(homes), self.subject.states(homes));
            let build = || self.subject.build(homes, &mut self.build, budget);
            let entries = store.obtain(
                &key,
                (states / block).div_ceil(4),
                self.keeps_all || states >= 1 << 22,
                &mut self.transfer,
                budget,
                build,
            )?;
            self.done.push(Table { homes: homes.clone(), entries });
        }
        Ok(std::mem::take(&mut self.done))
    }
}
