//! Reads or builds the pattern databases of one collection. It can be left at a deadline and taken up again.

use fewest_best_first::CostTable;
use fewest_engine::resume;
use fewest_engine::tables::{Store, TableBuilder, TableInfo, TableKey, Transfer};
use fewest_space::{Budget, Limit, Pages};

use super::build::build_with_costs;
use crate::key::ObjectiveKey;
use crate::{Collection, Pattern, PatternBuild, Tables};

/// The states that a table's build may visit, on each tier.
const TIERS: [u64; 9] = [1 << 10, 1 << 14, 1 << 17, 1 << 20, 1 << 23, 1 << 26, 1 << 29, 1 << 32, 1 << 35];
/// Larger tables than this take many minutes, so only a search that has run as long asks for them.
const MOST_STATES_AHEAD: u64 = 1 << 29;
/// A table of fewer states is built in a few hundredths of a second.
const STATES_WORTH_KEEPING: u64 = 1 << 20;
/// The time that a build takes for each state and each of its moves, in nodes of search.
const NODES_PER_MOVE: f64 = 0.5;
/// Far less than reading takes: a user who has tables on disk means to use them.
const NODES_PER_WORD_READ: f64 = 0.005;

/// The tables of a collection, on their way.
pub(crate) struct CollectionBuilder<const N: usize> {
    objective: ObjectiveKey,
    collection: Collection,
    keys: Vec<TableKey>,
    keeps_all: bool,
    done: Vec<Pages<u64>>,
    transfer: Transfer,
    build: Option<PatternBuild<N>>,
    costly_build: Option<CostTable>,
}

impl<const N: usize> TableBuilder for CollectionBuilder<N> {
    type Subject = ObjectiveKey;
    type Design = Collection;
    type Tables = Tables<N>;

    /// A definition has no other heuristic, and the least tables already find dead ends.
    const CREDIT: f64 = 20_000.0;

    fn designs(ObjectiveKey(definition, objective): &ObjectiveKey, ahead: bool) -> Vec<Collection> {
        let tiers = TIERS.into_iter().filter(|&states| !ahead || states <= MOST_STATES_AHEAD);
        let mut collections: Vec<Collection> =
            tiers.map(|states| Collection::new(definition, objective, states)).collect();
        collections.retain(|collection| !collection.patterns.is_empty());
        collections.dedup();
        collections
    }

    fn new(key: &ObjectiveKey, collection: Collection, keeps_all: bool) -> Self {
        let ObjectiveKey(definition, objective) = key;
        let (cells, digest) = (definition.cells(), objective.digest(definition));
        let table_key = |pattern: &Pattern| TableKey {
            stem: format!("defined-{cells}-cells"),
            parameters: format!("definition of {cells} cells, {pattern}\nrules and goal {digest}"),
        };
        let keys = collection.patterns.iter().map(table_key).collect();
        Self {
            objective: key.clone(),
            collection,
            keys,
            keeps_all,
            done: Vec::new(),
            transfer: Transfer::default(),
            build: None,
            costly_build: None,
        }
    }

    fn price(&self, store: &Store) -> f64 {
        let ObjectiveKey(definition, objective) = &self.objective;
        let nodes_per_state = NODES_PER_MOVE * objective.pieces.branching(definition);
        let price = |(pattern, key): (&Pattern, &TableKey)| match store.has(key) {
            true => words(pattern, &self.objective) as f64 * NODES_PER_WORD_READ,
            false => pattern.states(objective) as f64 * nodes_per_state,
        };
        self.collection.patterns.iter().zip(&self.keys).map(price).sum()
    }

    fn files(&self, store: &Store) -> Vec<TableInfo> {
        self.keys.iter().filter_map(|key| store.info(key)).collect()
    }

    fn run(&mut self, store: &Store, budget: &Budget<'_>) -> Result<Tables<N>, Limit> {
        let ObjectiveKey(definition, objective) = &self.objective;
        while let Some(pattern) = self.collection.patterns.get(self.done.len()) {
            let (key, states) = (&self.keys[self.done.len()], pattern.states(objective));
            // Nothing is begun that cannot be finished.
            let bytes = self.collection.patterns[self.done.len()..]
                .iter()
                .map(|left| words(left, &self.objective) * 8)
                .sum::<u64>()
                + if store.has(key) {
                    0
                } else if definition.has_costs() {
                    CostTable::bytes(states)
                } else {
                    states / 4
                };
            if !self.transfer.is_begun()
                && self.build.is_none()
                && self.costly_build.is_none()
                && bytes > budget.memory().free()
            {
                return Err(Limit::Memory);
            }
            let worth_keeping = self.keeps_all || states >= STATES_WORTH_KEEPING;
            let entries = store.obtain(
                key,
                words(pattern, &self.objective),
                worth_keeping,
                &mut self.transfer,
                budget,
                || {
                    if definition.has_costs() {
                        return build_with_costs::<N>(
                            definition,
                            objective,
                            pattern,
                            &mut self.costly_build,
                            budget,
                        );
                    }
                    let begin = || PatternBuild::new(definition, objective, pattern, budget.memory());
                    Ok(resume(&mut self.build, begin, |build| build.run(&pattern.to_string(), budget))?
                        .finish())
                },
            )?;
            self.build = None;
            self.done.push(entries);
        }
        Ok(Tables::new(definition, objective, &self.collection, std::mem::take(&mut self.done)))
    }
}

fn words(pattern: &Pattern, ObjectiveKey(definition, objective): &ObjectiveKey) -> u64 {
    pattern.entries(objective).div_ceil(if definition.has_costs() { 4 } else { 8 })
}
