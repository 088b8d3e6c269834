//! Decides when the cases of one goal move to larger pattern databases.
//!
//! Nobody knows what a search will cost, so the rule is that of renting skis: buy once the rent, paid or
//! plainly coming, is as much as the price. All costs are in nodes, so the choice does not depend on the clock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fewest_puzzles::tiles::{Database, Pattern, PatternLayout, Target};
use fewest_space::{Budget, Limit};

use super::works::Works;
use crate::Engine;
use crate::shelf::{lock, lock_in_time};
use crate::tables::{BuildError, TableInfo};

const SMALLEST: usize = 5;
/// Patterns of eight tiles on more cells than this take gigabytes each, and longer than they save.
const MOST_CELLS_FOR_EIGHT: usize = 18;
/// One more tile in a pattern divides the nodes by about this.
const GAIN_PER_TILE: f64 = 3.0;
/// Linear conflict is about as strong as patterns of this size.
const CONFLICT_TILES: usize = 2;
const NODE_TIME: Duration = Duration::from_nanos(15);

/// The tables of one partition.
pub(super) struct Rung {
    pub(super) largest: usize,
    pub(super) databases: Vec<Arc<Database>>,
}

#[derive(Default)]
struct Standing {
    rung: Option<Arc<Rung>>,
    /// The nodes searched on this rung, and the cases begun before it.
    rent: u64,
    earlier_cases: u64,
    /// The larger sizes of pattern, each with its price, once a search has been long enough to ask.
    offers: Option<Vec<(usize, f64)>>,
}

/// The tables of one standard goal, and what its cases have cost.
pub(super) struct Ladder {
    pub(super) target: Target,
    standing: Mutex<Standing>,
    works: Mutex<Option<Works>>,
    cases: AtomicU64,
    nodes: AtomicU64,
}

impl Ladder {
    /// Less work than this never pays for a table.
    const TRIFLE: f64 = 20_000.0;

    pub(super) fn new(target: Target) -> Self {
        Self { target, standing: Mutex::default(), works: Mutex::default(), cases: 0.into(), nodes: 0.into() }
    }

    pub(super) fn begin_case(&self) {
        self.cases.fetch_add(1, Relaxed);
    }

    /// The nodes of all cases so far.
    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn spend(&self, rung: Option<&Rung>, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        let mut standing = lock(&self.standing);
        if standing.rung.as_ref().map(|rung| rung.largest) == rung.map(|rung| rung.largest) {
            standing.rent += nodes;
        }
    }

    /// The best tables, after getting larger ones if they pay. The caller is about to search `forecast` nodes.
    pub(super) fn climb(&self, engine: &Engine, forecast: u64, budget: &Budget<'_>) -> Option<Arc<Rung>> {
        // A case with a deadline keeps half of its time for the search.
        let budget = budget.halved();
        if self.worthwhile(engine, forecast, &budget).is_some()
            && let Ok(mut works) = lock_in_time(&self.works, &budget)
            && let Some(largest) = self.worthwhile(engine, forecast, &budget)
        {
            let largest = works.as_ref().map_or(largest, |begun| begun.largest);
            let begun = works.get_or_insert_with(|| Works::new(self.target, largest, false));
            let result = begun.run(&engine.store, &budget);
            if !matches!(result, Err(Limit::Time)) {
                *works = None;
                self.settle(largest, result.ok());
            }
        }
        lock(&self.standing).rung.clone()
    }

    /// Takes up finished tables, or strikes those that did not fit from the offers.
    fn settle(&self, largest: usize, databases: Option<Vec<Arc<Database>>>) {
        let mut standing = lock(&self.standing);
        let is_built = databases.is_some();
        standing
            .offers
            .iter_mut()
            .for_each(|offers| offers.retain(|&(size, _)| size != largest && (size > largest) == is_built));
        if let Some(databases) = databases {
            standing.rung = Some(Arc::new(Rung { largest, databases }));
            (standing.rent, standing.earlier_cases) = (0, self.cases.load(Relaxed) - 1);
        }
    }

    /// The size of pattern that saves the most, if any saves.
    fn worthwhile(&self, engine: &Engine, forecast: u64, budget: &Budget<'_>) -> Option<usize> {
        let mut standing = lock(&self.standing);
        let (cases, all_cases) = (self.cases.load(Relaxed), engine.searches_begun.load(Relaxed).max(1));
        let expected = engine.expected_cases.load(Relaxed);
        // Cases to come are taken to be like those seen, but a few say little about very many.
        let coming = expected.saturating_sub(all_cases) as f64 * (cases as f64 / all_cases as f64).min(1.0);
        let repeats = (coming / (cases - standing.earlier_cases).max(1) as f64).clamp(1.0, 16.0);
        let work = standing.rent as f64 * repeats + forecast as f64;
        if work < Self::TRIFLE {
            return None;
        }
        let present = standing.rung.as_ref().map_or(CONFLICT_TILES, |rung| rung.largest);
        // A lone case starts nothing that it cannot finish.
        let time_left = budget
            .deadline
            .filter(|_| cases.max(expected) == 1)
            .map(|end| end.saturating_duration_since(Instant::now()));
        let affordable = time_left
            .map_or(f64::MAX, |left| left.div_duration_f64(NODE_TIME) * budget.crew().threads() as f64);
        let price = |size| (size, Works::new(self.target, size, false).price(&engine.store));
        let offers = standing
            .offers
            .get_or_insert_with(|| sizes(self.target, budget.memory().total()).map(price).collect());
        let saving =
            |&(size, price): &(usize, f64)| work - work / GAIN_PER_TILE.powi((size - present) as i32) - price;
        let best = offers
            .iter()
            .filter(|&&(_, price)| price < affordable)
            .max_by(|one, other| saving(one).total_cmp(&saving(other)));
        best.filter(|offer| saving(offer) > 0.0).map(|&(size, _)| size)
    }
}

/// The sizes of the largest pattern whose tables may fit `memory`, ascending.
fn sizes(target: Target, memory: u64) -> impl DoubleEndedIterator<Item = usize> {
    let most = if target.shape.cells() <= MOST_CELLS_FOR_EIGHT {
        Pattern::MOST_TILES
    } else {
        Pattern::MOST_TILES - 1
    };
    // Two patterns of half the tiles each are all that a small board needs.
    (SMALLEST..=most.min((target.tiles() / 2 + 1).max(SMALLEST))).filter(move |&largest| {
        let bytes = |pattern: &Pattern| PatternLayout::rough_size(target.shape, pattern.tiles()).1 * 8;
        Pattern::partition(target, largest).iter().map(bytes).sum::<u64>() <= memory
    })
}

/// Builds and stores the largest tables that fit.
pub(super) fn build(engine: &Engine, target: Target) -> Result<Vec<TableInfo>, BuildError> {
    engine.store.check_writable()?;
    let (budget, _seat) = (engine.budget(), engine.resources.crew.seat());
    for largest in sizes(target, budget.memory().total()).rev() {
        let mut works = Works::new(target, largest, true);
        match works.run(&engine.store, &budget) {
            Err(Limit::Memory) => continue,
            result => result?,
        };
        engine.store.check_writable()?;
        return Ok(works.files(&engine.store));
    }
    Err(Limit::Memory.into())
}
