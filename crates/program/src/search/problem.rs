//! What one case offers the planner.

use std::cell::OnceCell;
use std::rc::Rc;

use fewest_engine::{Blind, Encoded, Job, Key as CacheKey, Paths, Problem, TableCost, TableOffer, resume};

use fewest_model::Move;
use fewest_packed::{Searches, Width};
use fewest_parallel::{Ends, Key, Reached, TableBuild};
use fewest_space::{Budget, Counters, Detail, Limit, Outcome, Proof, Reversal, Space};

use super::graphs::{Keyed, Ranked, key};
use super::objective::Objective;
use super::{Case, Programmed, informed};
use crate::evaluator::{Evaluator, Played, State};
use crate::linear::Linear;
use crate::operators::Reachable;

/// Up to this many positions, a search is as quick as a look at the counts.
const FEW_TO_COUNT: u64 = 1 << 10;
/// Listing a goal costs about as much as expanding this many states.
const STATES_PER_GOAL: usize = 8;

/// A start and its goals.
pub(super) struct Instance {
    pub(super) objective: Objective,
    pub(super) start: State,
    reachable: OnceCell<Option<Reachable>>,
}

impl Programmed {
    pub(super) fn encode(&self, case: &Case, job: &Job<'_>) -> Encoded<'static, Move> {
        if let Some((permuting, permuted)) = self.permuted(case) {
            let problem = permuting.domain.encode(&permuted.ok_or(Outcome::Unsolvable(Proof::Pieces))?, job);
            return Ok(problem
                .map_err(|outcome| outcome.map(permuting.namer()))?
                .map_moves(permuting.namer()));
        }
        let (evaluator, objective) = (&self.0.evaluator, Objective::new(self, &case.goal));
        let start = evaluator.layout.pack(&case.start);
        let instance = Rc::new(Instance { objective, start, reachable: OnceCell::new() });
        let best_blind = instance.best_blind();
        let [searched, counted, tabled] = [(); 3].map(|()| instance.clone());
        let mut problem = Problem::new(
            8 * evaluator.layout.words,
            best_blind,
            Box::new(move |blind, job| searched.search(blind, &job.budget, &mut job.counters)),
        );
        problem.positions = self.0.program.positions();
        problem.paths = Some(Box::new(move |_, budget| counted.paths(best_blind, budget)));
        if evaluator.reversal == Reversal::Unknown || instance.objective.patterns().is_none() {
            problem.table = Err("its moves cannot be followed backwards from its goals");
        } else if problem.positions < u64::MAX {
            let (key, ranks) = (CacheKey::new((self.clone(), case.goal.clone())), problem.positions);
            let cost = TableCost { bytes: TableBuild::bytes(ranks), price: ranks, ..TableCost::default() };
            let look_up = Box::new({
                let key = key.clone();
                move |job: &mut Job<'_>| tabled.look_up(&key, job)
            });
            problem.table = Ok(TableOffer { key, cost, look_up });
        }
        let heuristic = informed::offer(instance.clone());
        problem.derived = (problem.positions > heuristic.needed_above).then_some(informed::DERIVED);
        problem.heuristic = Ok(heuristic);
        let (cache, key) = (job.engine.cache(), CacheKey::new((self.clone(), case.goal.clone())));
        let derived = cache.get(&key, || (instance.objective.counting(), instance.objective.linear()));
        if let Some(counting) = derived.0.as_ref().filter(|_| problem.positions > FEW_TO_COUNT) {
            counting.bound(&case.start).ok_or(Outcome::Unsolvable(Proof::Abstraction))?;
            problem.only_length = counting.only_length(&case.start);
            if let (Some(_), Ok(heuristic)) = (problem.only_length, &mut problem.heuristic) {
                heuristic.needed_above = u64::MAX;
                problem.derived =
                    Some("every move changes one count alike, so any solution is a shortest one");
            }
        }
        if derived.1.is_some() {
            let start = case.start.clone();
            let look_up = Box::new(move |job: &mut Job<'_>| {
                derived.1.as_ref().expect("it has a system").solve(&start, &job.budget)
            });
            problem.table = Ok(TableOffer {
                key,
                cost: TableCost { allows_costs: true, ..TableCost::default() },
                look_up,
            });
            (problem.prefers_paths, problem.derived) =
                (problem.positions <= u32::MAX.into(), Some(Linear::DERIVED));
        }
        Ok(problem.map_moves(|played: Played| played.step))
    }
}

impl Instance {
    pub(super) fn best_blind(&self) -> Blind {
        let evaluator = self.evaluator();
        match evaluator.reversal {
            _ if evaluator.has_costs() => Blind::Dijkstra,
            Reversal::Unknown => Blind::Bfs,
            Reversal::Listed | Reversal::Same => Blind::Bidirectional,
        }
    }

    pub(super) fn evaluator(&self) -> &Evaluator {
        &self.objective.puzzle.0.evaluator
    }

    fn reach<const N: usize>(
        &self,
        blind: Blind,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Reached<Key<N>>
    where
        Key<N>: Width,
    {
        let (graph, searches) = (Keyed::new(&self.objective), Key::searches());
        if self.objective.is_goal(&self.start) {
            return Reached::Goal(0, None);
        } else if blind == Blind::Dijkstra {
            return graph.with_spread(&self.start, |spread, goals| {
                (searches.cheapest)(spread, goals, budget, counters)
            });
        }
        let goals = &|width| Some(self.goals(width)?.as_chunks().0.to_vec());
        searches.search(
            &graph,
            Ends { start: key(&self.start), goals, is_two_ended: blind == Blind::Bidirectional },
            budget,
            counters,
        )
    }

    /// The goals, if a layer of this width is worth listing them. A narrow one is not worth narrowing them.
    fn goals(&self, width: usize) -> Option<Vec<u64>> {
        (self.evaluator().reversal != Reversal::Unknown).then_some(())?;
        let narrow = || self.objective.reachable(&self.evaluator().layout.unpack(&self.start));
        let reachable = (width >= 64).then(|| self.reachable.get_or_init(narrow).as_ref()).flatten();
        self.objective.list(reachable, width.min(64).max(width / STATES_PER_GOAL))
    }

    fn paths_along<const N: usize>(
        &self,
        reached: Reached<Key<N>>,
        budget: &Budget<'_>,
    ) -> Result<Paths<Played>, Limit>
    where
        Key<N>: Width,
    {
        let is_goal = &|state: &State| self.objective.is_goal(state);
        Searches::paths_along(reached, self.evaluator(), &self.start, (&|state| key(state), is_goal), budget)
    }

    pub(super) fn search(
        &self,
        blind: Blind,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Outcome<Played> {
        with_words!(self.start.len(), |N| match self.reach::<N>(blind, budget, counters) {
            reached @ Reached::Goal(length, Some(_)) if self.evaluator().has_costs() => {
                match self.paths_along(reached, budget) {
                    Ok(paths) => Outcome::Solved { length, moves: paths.list().next() },
                    Err(limit) => Outcome::Stopped { limit, lower_bound: length },
                }
            }
            Reached::Goal(length, None) if !budget.wants_moves() => Outcome::Solved { length, moves: None },
            reached => reached.outcome(self.evaluator(), &self.start, &|state| key(state)),
        })
    }

    fn paths(&self, blind: Blind, budget: &Budget<'_>) -> Result<Paths<Played>, Limit> {
        let (canonical, counters) =
            (&Budget { detail: Detail::Canonical, ..*budget }, &mut Counters::default());
        with_words!(self.start.len(), |N| self
            .paths_along(self.reach::<N>(blind, canonical, counters), budget))
    }

    fn look_up(&self, cache_key: &CacheKey, job: &Job<'_>) -> Outcome<Played> {
        let (layout, budget, ranks) =
            (&self.evaluator().layout, &job.budget, self.objective.puzzle.0.program.positions());
        let table = job.engine.cache().entry(cache_key).get_or_build(budget, |paused| {
            let begin = || {
                let room =
                    budget.memory().free().checked_sub(TableBuild::bytes(ranks)).ok_or(Limit::Memory)?;
                let goals =
                    self.objective.list(None, room as usize / (32 * layout.words)).ok_or(Limit::Memory)?;
                TableBuild::new(ranks, &mut goals.chunks(layout.words).map(|key| layout.rank(key)), budget)
            };
            resume(paused, begin, |build| build.run(&Ranked(Keyed::new(&self.objective)), budget))
                .map(TableBuild::finish)
        });
        table.map_or_else(Outcome::stopped, |table| {
            table.solve(self.evaluator(), &self.start, &|key| layout.rank(key), budget)
        })
    }
}
