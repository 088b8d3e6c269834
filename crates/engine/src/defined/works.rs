//! Reads or builds the pattern databases of one plan. It can be left at a deadline and taken up again.

use fewest_defined::{Aim, Pattern, PatternBuild, Plan, Tables};
use fewest_space::{Budget, Limit, Pages};

use super::AimKey;
use crate::resumable::resume;
use crate::tables::{Reading, Store, TableInfo, TableKey, Works};

/// The states that a table's build may visit, on each rung.
const RUNGS: [u64; 9] = [1 << 10, 1 << 14, 1 << 17, 1 << 20, 1 << 23, 1 << 26, 1 << 29, 1 << 32, 1 << 35];
/// Larger tables than this take many minutes, so only a search that has run as long asks for them.
const MOST_STATES_AHEAD: u64 = 1 << 29;
/// A table of fewer states is built in a few hundredths of a second.
const STATES_WORTH_KEEPING: u64 = 1 << 20;
/// The time that a build takes for each state and each of its moves, in nodes of search.
const NODES_PER_MOVE: f64 = 0.5;
/// Far less than reading takes: a user who has tables on disk means to use them.
const NODES_PER_WORD_READ: f64 = 0.005;

/// The tables of a plan, on their way.
pub(super) struct DefinedWorks<const N: usize> {
    aim: AimKey,
    plan: Plan,
    keys: Vec<TableKey>,
    keeps_all: bool,
    done: Vec<Pages<u64>>,
    reading: Option<Reading>,
    build: Option<PatternBuild<N>>,
}

impl<const N: usize> Works for DefinedWorks<N> {
    type Subject = AimKey;
    type Design = Plan;
    type Tables = Tables<N>;

    /// A definition has no other estimate, and the least tables already find dead ends.
    const CREDIT: f64 = 20_000.0;

    fn designs(AimKey(definition, aim): &AimKey, ahead: bool) -> Vec<Plan> {
        let rungs = RUNGS.into_iter().filter(|&states| !ahead || states <= MOST_STATES_AHEAD);
        let mut plans: Vec<Plan> = rungs.map(|states| Plan::new(definition, aim, states)).collect();
        plans.retain(|plan| !plan.patterns.is_empty());
        plans.dedup();
        plans
    }

    fn new(key: &AimKey, plan: Plan, keeps_all: bool) -> Self {
        let AimKey(definition, aim) = key;
        let (cells, digest) = (definition.cells(), aim.digest(definition));
        let table_key = |pattern: &Pattern| TableKey {
            stem: format!("defined-{cells}-cells"),
            parameters: format!("definition of {cells} cells, {pattern}\nrules and goal {digest}"),
        };
        let keys = plan.patterns.iter().map(table_key).collect();
        Self { aim: key.clone(), plan, keys, keeps_all, done: Vec::new(), reading: None, build: None }
    }

    fn price(&self, store: &Store) -> f64 {
        let AimKey(definition, aim) = &self.aim;
        let nodes_per_state = NODES_PER_MOVE * aim.stock.branching(definition);
        let price = |(pattern, key): (&Pattern, &TableKey)| match store.has(key) {
            true => words(pattern, aim) as f64 * NODES_PER_WORD_READ,
            false => pattern.states(aim) as f64 * nodes_per_state,
        };
        self.plan.patterns.iter().zip(&self.keys).map(price).sum()
    }

    fn files(&self, store: &Store) -> Vec<TableInfo> {
        self.keys.iter().filter_map(|key| store.info(key)).collect()
    }

    fn run(&mut self, store: &Store, budget: &Budget<'_>) -> Result<Tables<N>, Limit> {
        let AimKey(definition, aim) = &self.aim;
        while let Some(pattern) = self.plan.patterns.get(self.done.len()) {
            let (key, states) = (&self.keys[self.done.len()], pattern.states(aim));
            // Nothing is begun that cannot be finished.
            let bytes =
                self.plan.patterns[self.done.len()..].iter().map(|left| words(left, aim) * 8).sum::<u64>()
                    + if store.has(key) { 0 } else { states / 4 };
            if self.reading.is_none() && self.build.is_none() && bytes > budget.memory().free() {
                return Err(Limit::Memory);
            }
            let worth_keeping = self.keeps_all || states >= STATES_WORTH_KEEPING;
            let entries =
                store.obtain(key, words(pattern, aim), worth_keeping, &mut self.reading, budget, || {
                    let begin = || PatternBuild::new(definition, aim, pattern, budget.memory());
                    Ok(resume(&mut self.build, begin, |build| build.run(&pattern.to_string(), budget))?
                        .finish())
                })?;
            self.build = None;
            self.done.push(entries);
        }
        Ok(Tables::new(definition, aim, &self.plan, std::mem::take(&mut self.done)))
    }
}

fn words(pattern: &Pattern, aim: &Aim) -> u64 {
    pattern.entries(aim).div_ceil(8)
}
