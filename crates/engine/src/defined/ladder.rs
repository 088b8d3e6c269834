//! Decides when the cases of one aim move to larger pattern databases: once they have cost about what those
//! would.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use fewest_defined::{Plan, Tables};
use fewest_space::{Budget, Limit};

use super::AimKey;
use super::works::Works;
use crate::Engine;
use crate::shelf::{lock, lock_in_time};
use crate::tables::{BuildError, TableInfo};

/// The states that a table's build may visit, on each rung.
const RUNGS: [u64; 9] = [1 << 10, 1 << 14, 1 << 17, 1 << 20, 1 << 23, 1 << 26, 1 << 29, 1 << 32, 1 << 35];
/// Larger tables than this take many minutes, so only a search that has run as long asks for them.
const MOST_STATES_AHEAD: u64 = 1 << 29;
/// Tables that cost no more than this many nodes are had at once.
const TRIFLE: f64 = 20_000.0;

struct Standing<const N: usize> {
    tables: Arc<Tables<N>>,
    /// The offers that are neither passed nor known not to fit.
    open: std::ops::Range<usize>,
    /// The nodes searched on these tables, and the cases begun on them.
    rent: u64,
    cases: u64,
}

/// The tables of one aim, and what its cases have cost.
pub(super) struct Ladder<const N: usize> {
    key: AimKey,
    /// Ever larger plans, each with its price in nodes.
    offers: OnceLock<Vec<(Plan, f64)>>,
    standing: Mutex<Standing<N>>,
    works: Mutex<Option<(usize, Works<N>)>>,
}

impl<const N: usize> Ladder<N> {
    pub(super) fn new(key: AimKey) -> Self {
        let tables = Tables::new(&key.0, &key.1, &Plan::default(), Vec::new()).into();
        let standing = Standing { tables, open: 0..RUNGS.len(), rent: 0, cases: 0 }.into();
        Self { key, offers: OnceLock::new(), standing, works: Mutex::default() }
    }

    pub(super) fn begin_case(&self) {
        lock(&self.standing).cases += 1;
    }

    pub(super) fn spend(&self, nodes: u64) {
        lock(&self.standing).rent += nodes;
    }

    /// The best tables, after getting larger ones if they pay. The caller is about to search `forecast`
    /// nodes.
    pub(super) fn climb(&self, engine: &Engine, forecast: u64, budget: &Budget<'_>) -> Arc<Tables<N>> {
        // A case with a deadline keeps half of its time for the search.
        let budget = budget.halved();
        while self.worthwhile(engine, forecast).is_some()
            && let Ok(mut works) = lock_in_time(&self.works, &budget)
            && let Some(offer) = self.worthwhile(engine, forecast)
        {
            let begin = || (offer, Works::new(&self.key, self.offers(engine)[offer].0.clone(), false));
            let (offer, begun) = works.get_or_insert_with(begin);
            let result = begun.run(&engine.store, &budget);
            let mut standing = lock(&self.standing);
            match result {
                Err(Limit::Time) => break,
                Err(_) => standing.open.end = *offer,
                Ok(tables) => {
                    *standing = Standing {
                        tables: tables.into(),
                        open: *offer + 1..standing.open.end,
                        rent: 0,
                        cases: 1,
                    };
                }
            }
            *works = None;
        }
        lock(&self.standing).tables.clone()
    }

    fn offers(&self, engine: &Engine) -> &[(Plan, f64)] {
        let priced =
            |plan: Plan| (plan.clone(), Works::<N>::new(&self.key, plan, false).price(&engine.store));
        self.offers.get_or_init(|| plans(&self.key, u64::MAX).into_iter().map(priced).collect())
    }

    /// The largest open offer that costs less than the search would.
    fn worthwhile(&self, engine: &Engine, forecast: u64) -> Option<usize> {
        let (offers, standing) = (self.offers(engine), lock(&self.standing));
        // Cases to come are taken to be like those seen, but a few say little about very many.
        let coming = engine.expected_cases.load(Relaxed).saturating_sub(engine.searches_begun.load(Relaxed));
        let repeats = (coming as f64 / standing.cases.max(1) as f64).clamp(1.0, 8.0);
        let work = TRIFLE + standing.rent as f64 * repeats + forecast as f64;
        standing.open.clone().rfind(|&offer| offers.get(offer).is_some_and(|&(_, price)| price <= work))
    }
}

/// The distinct plans, smallest first.
fn plans(AimKey(definition, aim): &AimKey, most_states: u64) -> Vec<Plan> {
    let rungs = RUNGS.into_iter().filter(|&states| states <= most_states);
    let mut plans: Vec<Plan> = rungs.map(|states| Plan::new(definition, aim, states)).collect();
    plans.retain(|plan| !plan.patterns.is_empty());
    plans.dedup();
    plans
}

/// Builds and stores the largest tables that fit.
pub(super) fn build<const N: usize>(engine: &Engine, key: &AimKey) -> Result<Vec<TableInfo>, BuildError> {
    engine.store.check_writable()?;
    let (budget, _seat) = (engine.budget(), engine.resources.crew.seat());
    let plans = plans(key, MOST_STATES_AHEAD);
    if plans.is_empty() {
        return Err(BuildError::Unsupported("each of its labels has too many placements"));
    }
    for plan in plans.into_iter().rev() {
        let mut works = Works::<N>::new(key, plan, true);
        match works.run(&engine.store, &budget) {
            Err(Limit::Memory) => continue,
            result => result?,
        };
        engine.store.check_writable()?;
        return Ok(works.files(&engine.store));
    }
    Err(Limit::Memory.into())
}
