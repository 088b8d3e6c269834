//! A user's puzzle as a problem for the engine's planner.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fewest_best_first::AStar;
use fewest_engine::{
    Blind, Child, Domain, Encoded, Engine, HeuristicOffer, Ida, Instance, Job, Paths, Problem, SearchFn,
};
use fewest_ida::{Automaton, StatePath};
use fewest_parallel::{Hashed, census_ranked};
use fewest_space::{
    Approximator, Budget, Census, Coded, Counters, Limit, Outcome, Reversible, Space, Unpacked, baseline,
};

use crate::adapter::{Goals, adapted};
use crate::{Estimate, Puzzle, Rank, Reverse};

/// A user's puzzle, whose cases are its states.
pub(crate) struct Own<'a, P> {
    pub(crate) puzzle: &'a P,
    /// Without this, only A* looks at costs.
    pub(crate) has_costs: bool,
    /// Set when IDA* met a cost that it was not told of, which voids the answer.
    pub(crate) is_misled: AtomicBool,
    /// Set when A* met a goal whose estimate is above 0.
    has_far_goal: AtomicBool,
}

impl<'a, P> Own<'a, P> {
    pub(crate) fn new(puzzle: &'a P, has_costs: bool) -> Self {
        Self { puzzle, has_costs, is_misled: false.into(), has_far_goal: false.into() }
    }
}

/// Notes any cost that the searches do not expect. For a puzzle without costs that compiles to nothing.
impl<P: Puzzle> Space for Own<'_, P> {
    type State = P::State;
    type Move = P::Move;

    #[inline(always)]
    fn successors(&self, state: &P::State, mut visit: impl FnMut(P::Move, P::State)) {
        self.puzzle.moves(state, |step, child| {
            if self.cost(&step) > 1 && !self.has_costs && !self.is_misled.load(Relaxed) {
                self.is_misled.store(true, Relaxed);
            }
            visit(step, child);
        });
    }

    #[inline(always)]
    fn cost(&self, step: &P::Move) -> u64 {
        self.puzzle.cost(step).get()
    }
}

impl<P: Puzzle> Domain for Own<'_, P> {
    type Case = P::State;
    type Move = P::Move;
    type Key = P::State;
    type Scratch = ();

    const MAY_WAIT_FOR_POOL: bool = true;

    fn key(&self, state: &P::State) -> P::State {
        state.clone()
    }

    fn are_same(_: &P::Move, _: &P::Move) -> Option<bool> {
        None
    }

    fn is_small(&self, _: &P::State) -> bool {
        false
    }

    fn baseline(&self, start: &P::State, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<P::Move> {
        baseline::cheapest(&adapted(self.puzzle), start, |state| self.puzzle.is_goal(state), budget, counters)
    }

    fn problem<'a>(&'a self, start: &'a P::State, (): &mut (), _: &Job<'_>) -> Encoded<'a, P::Move> {
        let puzzle = self.puzzle;
        let best_blind = match puzzle.with_reverse() {
            _ if self.has_costs => Blind::Dijkstra,
            Some(_) => Blind::Bidirectional,
            None => Blind::Bfs,
        };
        let search = Box::new(move |blind, job: &mut Job<'_>| match blind {
            Blind::Dijkstra => a_star(self, start, |_| Some(0))(job),
            _ => breadth_first(puzzle, start, blind, job),
        });
        let paths = move |length, budget: &Budget<'_>| {
            Paths::of_space(&adapted(puzzle), start, &|state| puzzle.is_goal(state), length, budget)
        };
        let heuristic = puzzle.with_estimate().map(|estimate| {
            estimate.if_present(|| {
                let heuristic =
                    move |state: &P::State| Some(estimate.estimate(state)).filter(|&moves| moves < u64::MAX);
                let ida = Box::new(move |ida: &mut Ida<'_, '_>| self.ida(start, heuristic, ida));
                HeuristicOffer {
                    needed_above: 0,
                    ida,
                    a_star: Some(a_star(self, start, heuristic)),
                    trial: fewest_engine::Trial::BesideIda,
                }
            })
        });
        Ok(Problem {
            positions: puzzle.with_rank().map_or(u64::MAX, Rank::ranks),
            heuristic: heuristic.ok_or("the puzzle has no estimate"),
            paths: Some(Box::new(paths)),
            ..Problem::new(size_of::<P::State>() + puzzle.heap_bytes(), best_blind, search)
        })
    }

    fn children(&self, state: &P::State) -> Vec<Child<Self>> {
        let mut children = Vec::new();
        self.puzzle.moves(state, |step, key| {
            children.push(Child { cost: self.puzzle.cost(&step).get(), step, case: key.clone(), key })
        });
        children
    }

    fn approximator<'a>(
        &'a self,
        start: &'a P::State,
        _: &Engine,
    ) -> Option<Box<dyn Approximator<P::Move> + 'a>> {
        crate::guide::approximator(self.puzzle, start)
    }
}

impl<P: Puzzle> Own<'_, P> {
    /// Whether the estimate is seen to be too high at either end of a solution of this length.
    pub(crate) fn overestimates(&self, start: &P::State, length: u64) -> bool {
        self.has_far_goal.load(Relaxed)
            || self.puzzle.with_estimate().is_some_and(|estimate| estimate.estimate(start) > length)
    }

    fn ida(
        &self,
        start: &P::State,
        heuristic: impl Fn(&P::State) -> Option<u64> + Sync,
        ida: &mut Ida<'_, '_>,
    ) -> Option<Outcome<P::Move>> {
        let is_goal = |state: &P::State| self.puzzle.is_goal(state);
        let (mut path, automaton) =
            (StatePath::new(self, &heuristic, &is_goal, start, self.has_costs), Automaton::default());
        let outcome = ida.run_from(&path, &automaton, |_| true);
        // It looks for a goal only as many moves away as its threshold, so it may have passed a cheaper one.
        if self.is_misled.load(Relaxed) {
            return Some(Outcome::stopped(Limit::Length));
        }
        Some(outcome?.map(|number| path.play(number)))
    }
}

fn a_star<'a, P: Puzzle>(
    Own { puzzle, has_far_goal, .. }: &'a Own<'_, P>,
    start: &'a P::State,
    heuristic: impl Fn(&P::State) -> Option<u64> + Copy + 'a,
) -> SearchFn<'a, P::Move> {
    fewest_engine::a_star(move |job| {
        let rank_of =
            puzzle.with_rank().map(|rank| (rank.ranks(), Box::new(|state: &_| rank.rank(state)) as _));
        let is_goal = move |state: &P::State| {
            let is_goal = puzzle.is_goal(state);
            if is_goal && heuristic(state) != Some(0) {
                has_far_goal.store(true, Relaxed);
            }
            is_goal
        };
        AStar::new(adapted(*puzzle), start, (heuristic, is_goal), rank_of, &job.budget)
    })
}

fn breadth_first<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    blind: Blind,
    job: &mut Job<'_>,
) -> Outcome<P::Move> {
    /// A bitset of up to this many ranks stays in the cache, and is kept from one case to the next.
    const FEW_RANKS: u64 = 1 << 24;
    /// Hashing a state costs about as much as clearing the bits of this many ranks.
    const RANKS_PER_HASH: u64 = 64;
    let space = &adapted(puzzle);
    let goal = &Goals(puzzle, space.reverse.map(Reverse::goals));
    let graph = Coded { space, goal, code: &Unpacked };
    let (instance, ranks) = (Instance { space, start, goal }, puzzle.with_rank().map(Rank::ranks));
    job.hashed_or_marked(
        ranks,
        ranks.map(|ranks| if ranks <= FEW_RANKS { 0 } else { ranks / RANKS_PER_HASH }),
        &|budget, counters| {
            instance.solve(blind, &Clone::clone, &mut |ends| {
                fewest_parallel::search(&graph, &mut Hashed::default(), ends, budget, counters)
            })
        },
        &|job| {
            let rank = puzzle.with_rank()?;
            let rank_all = |states: &[P::State], ranks: &mut Vec<u64>| {
                ranks.extend(states.iter().map(|state| rank.rank(state)))
            };
            Some(instance.solve(blind, &Clone::clone, &mut |ends| {
                job.search_marking(rank.ranks(), &rank_all, &graph, ends)
            }))
        },
    )
}

/// The states at each distance from `start`, and the limit that ended the count.
pub(crate) fn census<P: Puzzle<State: Ord>>(puzzle: &P, start: &P::State, budget: &Budget<'_>) -> Census<()> {
    let (space, goal) = (&adapted(puzzle), &Goals(puzzle, None));
    let ranks = space.reverse.and_then(|_| space.ranks(goal));
    let dense = ranks.and_then(|ranks| {
        census_ranked(&*ranks.graph, ranks.size, ranks.code.key(start.clone()), budget).ok()
    });
    let graph = Coded { space, goal, code: &Unpacked };
    dense.map_or_else(
        || fewest_parallel::census(&graph, &mut Hashed::default(), vec![start.clone()], budget).map(drop),
        |census| census.map(drop),
    )
}
