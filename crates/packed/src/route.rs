//! The searches of one start and its goals.

use std::rc::Rc;
use std::sync::Arc;

use fewest_best_first::CostTable;
use fewest_engine::{Blind, Instance, Job, Key, Paths, Problem, SearchFn, TableCost, TableOffer, resume};
use fewest_parallel::{GoalsAmong, Reached, TableBuild};
use fewest_space::{Budget, Census, Coded, Counters, Detail, Goal, Length, Limit, Outcome, Reversible};

use crate::edges::{Edge, Edges};
use crate::exact_costs::ExactCosts;
use crate::{ByKey, Pack, Searches, Spread, Width};

/// A heuristic, which gives `None` where no goal can be reached.
pub type StateValue<'a, State> = Box<dyn Fn(&State) -> Option<Length> + 'a>;

type KeyOf<S> = <<S as fewest_space::Space>::State as Pack>::Key;

/// A start and its goals in a space of packed states.
pub struct Route<S: Reversible> {
    /// The space.
    pub space: Arc<S>,
    /// The start.
    pub start: S::State,
    /// The goals.
    pub goal: Box<dyn Goal<S::State>>,
}

impl<S: Reversible<State: Pack> + Send + 'static> Route<S> {
    /// One that the offers of a problem can share.
    pub fn new(space: impl Into<Arc<S>>, start: S::State, goal: impl Goal<S::State> + 'static) -> Rc<Self> {
        Rc::new(Self { space: space.into(), start, goal: Box::new(goal) })
    }

    /// All that can be offered without a heuristic. `key` tells this space and goal from every other, or says why
    /// no other case shares them.
    pub fn problem<'a>(self: &Rc<Self>, key: Result<Key, &'static str>) -> Problem<'a, S::Move> {
        let [searched, tabled, counted] = [(); 3].map(|()| self.clone());
        let mut problem = Problem::new(
            size_of::<S::State>() + self.space.heap_bytes(),
            if self.space.has_costs() { Blind::Dijkstra } else { Blind::Bidirectional },
            Box::new(move |blind, job| searched.search(blind, job)),
        );
        problem.paths = Some(Box::new(move |_, budget| counted.paths(budget)));
        let ranks = self.space.ranks(&*self.goal).map(|ranks| ranks.size);
        problem.positions = ranks.unwrap_or(u64::MAX);
        match (key, ranks) {
            (Ok(key), Some(ranks)) => {
                let allows_costs =
                    S::IS_UNDIRECTED && self.space.has_costs() && ranks <= ExactCosts::MOST_RANKS;
                let bytes = if allows_costs { CostTable::bytes(ranks) } else { TableBuild::bytes(ranks) };
                let cost = TableCost { bytes, price: ranks, allows_costs, ..TableCost::default() };
                problem.table = Ok(TableOffer {
                    key: key.clone(),
                    cost,
                    look_up: Box::new(move |job| tabled.look_up(&key, job)),
                });
            }
            (Err(reason), _) => problem.table = Err(reason),
            (Ok(_), None) => {}
        }
        problem
    }

    /// The view that the engine's searches take.
    pub fn instance(&self) -> Instance<'_, S> {
        Instance { space: &self.space, start: &self.start, goal: &*self.goal }
    }

    /// A search without a heuristic.
    pub fn search(self: &Rc<Self>, blind: Blind, job: &mut Job<'_>) -> Outcome<S::Move> {
        if blind == Blind::Dijkstra {
            return self.a_star(|_| Ok(Box::new(|_| Some(0))))(job);
        }
        let (space, ranks) = (&*self.space, self.space.ranks(&*self.goal));
        // Keys cost less than ranks to make, so the bitset is only for want of memory.
        job.hashed_or_marked(
            ranks.as_ref().map(|ranks| ranks.size),
            None,
            &|budget, counters| self.reach(blind, budget, counters).outcome(space, &self.start, &key::<S>),
            &|job| Some(self.instance().solve_by_rank(blind, ranks.as_ref()?, job)),
        )
    }

    /// A breadth-first search that keeps keys, whatever the size of the space.
    pub fn reach(&self, blind: Blind, budget: &Budget<'_>, counters: &mut Counters) -> Reached<KeyOf<S>> {
        let graph = Coded { space: &*self.space, goal: &*self.goal, code: &ByKey };
        self.instance().reach(blind, &key::<S>, &mut |ends| {
            KeyOf::<S>::searches().search(&graph, ends, budget, counters)
        })
    }

    /// A* under the heuristic that `derive` makes at its first turn.
    pub fn a_star<'a>(
        self: &Rc<Self>,
        mut derive: impl FnMut(&Job<'_>) -> Result<StateValue<'a, S::State>, Limit> + 'a,
    ) -> SearchFn<'a, S::Move> {
        let route = self.clone();
        self.spelled((KeyOf::<S>::searches().a_star)(Box::new(move |job| {
            Ok(route.a_star_parts(derive(job)?))
        })))
    }

    fn a_star_parts<'a>(
        self: &Rc<Self>,
        heuristic: StateValue<'a, S::State>,
    ) -> crate::width::AStarParts<'a, KeyOf<S>> {
        let route = self.clone();
        (
            Edges::new(self.space.clone()),
            key::<S>(&self.start),
            Box::new(move |key| heuristic(&Pack::unpack_key(key))),
            Box::new(move |key| route.goal.matches(&Pack::unpack_key(key))),
        )
    }

    fn spelled<'a>(self: &Rc<Self>, mut search: SearchFn<'a, Edge>) -> SearchFn<'a, S::Move> {
        let route = self.clone();
        Box::new(move |job| {
            let mut state = route.start.clone();
            search(job).map(|edge| {
                let step;
                (step, state) = edge.play(&*route.space, &state);
                step
            })
        })
    }

    /// Counts the states that the start reaches, by the length of their shortest solution.
    pub fn census_to_goal(&self, budget: &Budget<'_>) -> Census<S::State> {
        let component =
            self.with_spread(|spread, goals| (KeyOf::<S>::searches().component)(spread, goals, budget));
        let census = component.map_or_else(|limit| Census::empty(Some(limit)), |all| all.census(budget));
        census.map(|key| Pack::unpack_key(&key))
    }

    fn with_spread<R>(&self, search: impl FnOnce(Spread<'_, KeyOf<S>>, GoalsAmong<'_, KeyOf<S>>) -> R) -> R {
        let (edges, goal) = (Edges::new(self.space.clone()), &*self.goal);
        let moves =
            &|parents: &[_], children: &mut _, links: &mut _| edges.transitions(parents, children, links);
        let spread =
            Spread { moves, origins: vec![key::<S>(&self.start)], heap_bytes: self.space.heap_bytes() };
        search(spread, &|keys, goals| {
            goals.extend(keys.iter().filter(|&key| goal.matches(&Pack::unpack_key(key))).cloned());
        })
    }

    fn paths(&self, budget: &Budget<'_>) -> Result<Paths<S::Move>, Limit> {
        let (searches, start): (Searches<KeyOf<S>>, _) = (Width::searches(), key::<S>(&self.start));
        let (canonical, counters) =
            (&Budget { detail: Detail::Canonical, ..*budget }, &mut Counters::default());
        let reached = match self.space.has_costs() {
            true => self.with_spread(|spread, goals| (searches.cheapest)(spread, goals, canonical, counters)),
            false => self.reach(Blind::Bidirectional, canonical, counters),
        };
        let paths = (searches.paths)(&Edges::new(self.space.clone()), &start, reached, budget)?;
        Ok(paths.respell(self.start.clone(), |state, edge| edge.play(&*self.space, state)))
    }

    fn look_up(&self, key: &Key, job: &Job<'_>) -> Outcome<S::Move> {
        let (Some(ranks), budget) = (self.space.ranks(&*self.goal), &job.budget) else {
            return Outcome::stopped(Limit::Memory);
        };
        let rank = |state: &S::State| ranks.code.key(state.clone());
        if S::IS_UNDIRECTED && self.space.has_costs() {
            let build = |paused: &mut _| {
                ExactCosts::new(&*self.space, &ranks, &mut self.goal.states(), paused, budget)
            };
            let table = job.engine.cache().entry(key).get_or_build(budget, build);
            return table.map_or_else(Outcome::stopped, |table| {
                table.solve(&*self.space, &self.start, &rank, budget)
            });
        }
        let table = job.engine.cache().entry(key).get_or_build(budget, |paused| {
            let begin = || {
                TableBuild::new(ranks.size, &mut self.goal.states().map(|goal| ranks.code.key(goal)), budget)
            };
            resume(paused, begin, |build| build.run(&*ranks.graph, budget)).map(TableBuild::finish)
        });
        table.map_or_else(Outcome::stopped, |table| table.solve(&*self.space, &self.start, &rank, budget))
    }
}

fn key<S: Reversible<State: Pack>>(state: &S::State) -> KeyOf<S> {
    state.clone().pack_key()
}
