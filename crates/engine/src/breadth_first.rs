//! Chooses where a breadth-first search keeps its states: by hash, or by rank in a bitset.

use fewest_bidirectional::RankAll;
use fewest_parallel::{Ends, Reached, State};
use fewest_space::{Budget, Counters, Goal, Graph, Limit, Outcome, Ranks, Space};

use crate::{Blind, Job};

/// A start and its goals in a space.
pub struct Instance<'a, S: Space> {
    /// The space.
    pub space: &'a S,
    /// The start.
    pub start: &'a S::State,
    /// The goals.
    pub goal: &'a dyn Goal<S::State>,
}

impl<S: Space> Instance<'_, S> {
    /// Gives `search` the keys of its ends, unless the start is a goal.
    pub fn reach<K>(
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

    /// The same, with the moves named.
    pub fn solve<K: State>(
        &self,
        blind: Blind,
        key: &dyn Fn(&S::State) -> K,
        search: &mut dyn FnMut(Ends<'_, K>) -> Reached<K>,
    ) -> Outcome<S::Move> {
        self.reach(blind, key, search).outcome(self.space, self.start, key)
    }

    /// Searches the ranks themselves, in the thread's bitset.
    pub fn solve_by_rank(
        &self,
        blind: Blind,
        ranks: &Ranks<'_, S::State>,
        job: &mut Job<'_>,
    ) -> Outcome<S::Move> {
        self.solve(blind, &|state| ranks.code.key(state.clone()), &mut |ends| {
            job.search_ranks(ranks.size, &*ranks.graph, ends)
        })
    }
}

impl Job<'_> {
    /// `hashed` goes first, until it has `patience` states or memory runs out, and then `marked` if its `ranks` fit.
    pub fn hashed_or_marked<M>(
        &mut self,
        ranks: Option<u64>,
        patience: Option<u64>,
        hashed: &dyn Fn(&Budget<'_>, &mut Counters) -> Outcome<M>,
        marked: &dyn Fn(&mut Job<'_>) -> Option<Outcome<M>>,
    ) -> Outcome<M> {
        let fits = ranks.is_some_and(|ranks| ranks / 4 <= self.budget.memory().total() / 2);
        let patience =
            patience.filter(|&most| fits && self.budget.most_states.is_none_or(|turn| turn > most));
        let first = match patience {
            Some(0) => Outcome::stopped(Limit::Memory),
            Some(most) => hashed(&self.budget.with_most_states(most), &mut self.counters),
            None => hashed(&self.budget, &mut self.counters),
        };
        match first {
            Outcome::Stopped { limit: Limit::Memory, lower_bound }
                if fits && (patience.is_some() || self.budget.most_states.is_none()) =>
            {
                marked(self).unwrap_or(first).at_least(lower_bound)
            }
            outcome => outcome,
        }
    }

    /// Searches states whose ranks are below `size`, in the thread's bitset.
    pub fn search_marking<K: State>(
        &mut self,
        size: u64,
        rank: RankAll<'_, K>,
        graph: &dyn Graph<K>,
        ends: Ends<'_, K>,
    ) -> Reached<K> {
        match self.bitset.marking(size, rank) {
            Ok(mut marked) => {
                fewest_parallel::search(graph, &mut marked, ends, &self.budget, &mut self.counters)
            }
            Err(limit) => Reached::Limit(limit, 1),
        }
    }

    /// It is not generic, and so is compiled once.
    fn search_ranks(&mut self, size: u64, graph: &dyn Graph<u64>, ends: Ends<'_, u64>) -> Reached<u64> {
        self.search_marking(size, &|states, ranks| ranks.extend_from_slice(states), graph, ends)
    }
}
