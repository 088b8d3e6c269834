//! Chooses where a breadth-first search keeps its states: by rank in a bitset, or by key.

use fewest_parallel::{Ends, Reached, State};
use fewest_space::{Budget, Counters, Goal, Limit, Outcome, Ranks, Reversible};

use crate::{Blind, Job};

/// A search of keys, in a store that it makes.
type KeyedSearch<'a, K> = &'a dyn Fn(Ends<'_, K>, &Budget<'_>, &mut Counters) -> Reached<K>;

/// A start and its goals in a space.
pub struct Instance<'a, S: Reversible> {
    /// The space.
    pub space: &'a S,
    /// The start.
    pub start: &'a S::State,
    /// The goals.
    pub goal: &'a dyn Goal<S::State>,
}

impl<S: Reversible> Instance<'_, S> {
    /// `keyed` goes first, until it has `patience(ranks)` states or memory runs out, and then a bitset if one fits.
    pub fn breadth_first<K: State>(
        &self,
        blind: Blind,
        key: &dyn Fn(&S::State) -> K,
        keyed: KeyedSearch<'_, K>,
        patience: fn(u64) -> Option<u64>,
        job: &mut Job<'_>,
    ) -> Outcome<S::Move> {
        let by_key = |most_states: Option<u64>, job: &mut Job<'_>| {
            let budget = most_states.map_or(job.budget, |most| job.budget.with_most_states(most));
            self.reach(blind, key, keyed, &budget, &mut job.counters).outcome(self.space, self.start, key)
        };
        let Some(ranks) = self.space.ranks(self.goal) else { return by_key(None, job) };
        let by_rank = |job: &mut Job<'_>| self.in_bitset(blind, &ranks, job);
        let (fits, most_states) = (ranks.size / 4 <= job.budget.memory().total() / 2, patience(ranks.size));
        if !fits {
            return by_key(None, job);
        } else if most_states == Some(0) {
            return by_rank(job);
        }
        match by_key(most_states, job) {
            Outcome::Stopped { limit: Limit::Memory, lower_bound }
                if job.budget.most_states.is_none_or(|turn| most_states.is_some_and(|most| turn > most)) =>
            {
                by_rank(job).at_least(lower_bound)
            }
            outcome => outcome,
        }
    }

    /// Searches in the thread's bitset.
    pub fn in_bitset(
        &self,
        blind: Blind,
        ranks: &Ranks<'_, S::State>,
        job: &mut Job<'_>,
    ) -> Outcome<S::Move> {
        let rank = &|state: &S::State| ranks.code.key(state.clone());
        let reached = self.ends(blind, rank, &mut |ends| job.search_ranks(ranks.size, &*ranks.graph, ends));
        reached.outcome(self.space, self.start, rank)
    }

    /// Searches by key.
    pub fn reach<K: State>(
        &self,
        blind: Blind,
        key: &dyn Fn(&S::State) -> K,
        keyed: KeyedSearch<'_, K>,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Reached<K> {
        self.ends(blind, key, &mut |ends| keyed(ends, budget, counters))
    }

    fn ends<K>(
        &self,
        blind: Blind,
        key: &dyn Fn(&S::State) -> K,
        search: &mut dyn FnMut(Ends<'_, K>) -> Reached<K>,
    ) -> Reached<K> {
        if self.goal.matches(self.start) {
            return Reached::Goal(0, None);
        }
        let list = |most| {
            (self.goal.count() <= most as u64).then(|| self.goal.states().map(|goal| key(&goal)).collect())
        };
        search(Ends { start: key(self.start), goals: &list, is_two_ended: blind == Blind::Bidirectional })
    }
}

impl Job<'_> {
    fn search_ranks(
        &mut self,
        size: u64,
        graph: &dyn fewest_space::Graph<u64>,
        ends: Ends<'_, u64>,
    ) -> Reached<u64> {
        match self.bitset.marking(size) {
            Ok(mut marked) => {
                fewest_parallel::search(graph, &mut marked, ends, &self.budget, &mut self.counters)
            }
            Err(limit) => Reached::Limit(limit, 1),
        }
    }
}
