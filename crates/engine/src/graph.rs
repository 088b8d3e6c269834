//! The breadth-first searches of any space.

use std::borrow::Borrow;
use std::marker::PhantomData;

use fewest_parallel::TableBuild;
use fewest_space::{Budget, Goal, Length, Limit, MaybeRanked, Outcome, Ranked};

use crate::{Capabilities, Job, Key, Paths, Problem, Search, Solvability, TableOffer, resume};

/// A start and its goals in a space `S`, which is held as a `B`.
pub struct Graph<S: MaybeRanked, G, B = S> {
    /// The space.
    pub space: B,
    /// The start.
    pub start: S::State,
    /// The goals.
    pub goal: G,
    key: Result<Key, &'static str>,
    /// Whether its moves differ in cost.
    pub has_costs: bool,
    kind: PhantomData<S>,
}

impl<S: MaybeRanked, G, B> Graph<S, G, B> {
    /// `key` tells this space and goal from every other, or says why no other case shares them.
    pub fn new(space: B, start: S::State, goal: G, key: Result<Key, &'static str>) -> Self {
        Self { space, start, goal, key, has_costs: false, kind: PhantomData }
    }
}

impl<S: MaybeRanked, G: Goal<S::State>, B: Borrow<S>> Problem<S::Move> for Graph<S, G, B> {
    fn capabilities(&self) -> Capabilities {
        let space = self.space.borrow();
        let ranks = space.ranked().map(|ranked| ranked.size());
        let offer = |ranks| TableOffer { bytes: TableBuild::bytes(ranks), price: ranks, case_cost: None };
        Capabilities {
            positions: ranks.unwrap_or(u64::MAX),
            state_bytes: (size_of::<S::State>() + space.heap_bytes()) as u64,
            is_reversible: true,
            has_costs: self.has_costs,
            table: self
                .key
                .as_ref()
                .map_err(|&why| why)
                .and(ranks.map(offer).ok_or("it has too many positions to number")),
            heuristic: Err("the puzzle has no heuristic for the moves left"),
            solvability: Solvability::Unknown,
        }
    }

    fn paths(&self, length: Length, budget: &Budget<'_>) -> Option<Result<Paths<S::Move>, Limit>> {
        const MOST_GOALS: u64 = 1 << 16;
        let space = self.space.borrow();
        let before = |state: &S::State, visit: &mut dyn FnMut(S::State)| space.predecessors(state, visit);
        let goals = (!self.has_costs && self.goal.count() <= MOST_GOALS).then(|| {
            let mut goals = Vec::new();
            self.goal.for_each(|goal| goals.push(goal));
            (goals, &before as _)
        });
        Some(Paths::of_space(space, &self.start, (&|state| self.goal.matches(state), goals), length, budget))
    }

    fn table_key(&self) -> Option<Key> {
        self.key.clone().ok()
    }

    fn search(&mut self, search: Search, job: &mut Job<'_>) -> Outcome<S::Move> {
        let (space, start, goal) = (self.space.borrow(), &self.start, &self.goal);
        if search == Search::Dijkstra {
            return job.a_star(space, start, &|_| Some(0), &|state| goal.matches(state));
        }
        let Job { engine, budget, counters, bitset, .. } = job;
        let is_goal = &|state: &S::State| goal.matches(state);
        match (search, space.ranked(), &self.key) {
            (Search::Bfs, Some(ranked), _) => {
                fewest_parallel::path_ranked(space, &ranked, start, is_goal, budget, counters)
            }
            (Search::Bfs, None, _) => fewest_parallel::path_hashed(space, start, is_goal, budget, counters),
            (Search::Bidirectional, Some(ranked), _) => {
                fewest_bidirectional::ranked(space, &ranked, start, goal, bitset, budget, counters)
            }
            (Search::Bidirectional, None, _) => {
                fewest_bidirectional::hashed(space, start, goal, budget, counters)
            }
            (Search::Table, Some(ranked), Ok(key)) => {
                let table = engine.cache().entry(key).get_or_build(budget, |paused| {
                    let begin = || TableBuild::new(&ranked, goal, budget.memory());
                    resume(paused, begin, |build| build.run(&ranked, budget)).map(TableBuild::finish)
                });
                table.map_or_else(Outcome::stopped, |table| table.solve(&ranked, start, budget))
            }
            (Search::Table | Search::AStar | Search::Dijkstra, ..) => {
                unreachable!("the planner asks only for what is offered")
            }
        }
    }
}
