//! A user's puzzle as a problem for the engine's planner.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fewest_best_first::{AStar, Ranking};
use fewest_engine::{
    AStarRun, Capabilities, Child, Domain, Encoded, Engine, HeuristicOffer, Ida, Job, Paths, Problem, Search,
    Solvability, TooLarge,
};
use fewest_ida::{Automaton, StatePath};
use fewest_parallel::{census_hashed, census_ranked, path_hashed, path_ranked};
use fewest_space::{Approximator, Budget, Census, Counters, Limit, Outcome, Space};

use crate::adapter::{Adapted, Goals};
use crate::{Estimate, Puzzle, Rank, Reverse};

/// A user's puzzle, whose cases are its states.
pub(crate) struct Own<'a, P> {
    pub(crate) puzzle: &'a P,
    /// Without this, only A* looks at costs.
    pub(crate) has_costs: bool,
    /// Set when IDA* met a cost that it was not told of, which voids the answer.
    pub(crate) is_misled: AtomicBool,
}

impl<'a, P> Own<'a, P> {
    pub(crate) fn new(puzzle: &'a P, has_costs: bool) -> Self {
        Self { puzzle, has_costs, is_misled: false.into() }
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
    type Position = P::State;
    type Move = P::Move;
    type Key = P::State;
    type Scratch = ();

    const MAY_WAIT_FOR_POOL: bool = true;

    fn is_small(&self, _: &P::State) -> bool {
        false
    }

    fn baseline(&self, _: &P::State, _: &Budget<'_>, _: &mut Counters) -> Outcome<P::Move> {
        unreachable!("the library offers no choice of algorithm")
    }

    fn problem<'a>(&'a self, start: &'a P::State, (): &mut (), _: &Job<'_>) -> Encoded<'a, P::Move> {
        let (puzzle, blind) = (self.puzzle, Blind { puzzle: self.puzzle, start, has_costs: self.has_costs });
        let Some(estimate) = puzzle.with_estimate() else { return Ok(Box::new(blind)) };
        estimate.if_present(|| {
            let heuristic =
                |state: &P::State| Some(estimate.estimate(state)).filter(|&moves| moves < u64::MAX);
            Ok(Box::new(Guided {
                own: self,
                blind,
                heuristic,
                is_goal: |state: &P::State| puzzle.is_goal(state),
                a_star: AStarRun::NotBegun,
            }) as _)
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

    fn census(&self, _: &P::State, _: &Engine, _: &Budget<'_>) -> Result<Census<P::State>, TooLarge> {
        unreachable!("a count needs states that have an order, so it does not come this way")
    }
}

/// The searches that need no heuristic.
struct Blind<'a, P: Puzzle> {
    puzzle: &'a P,
    start: &'a P::State,
    has_costs: bool,
}

fn ranking<P: Puzzle>(puzzle: &P) -> Option<Ranking<'_, P::State>> {
    puzzle.with_rank().map(|rank| (rank.ranks(), Box::new(|state: &_| rank.rank(state)) as _))
}

impl<P: Puzzle> Problem<P::Move> for Blind<'_, P> {
    fn paths(&self, length: u64, budget: &Budget<'_>) -> Option<Result<Paths<P::Move>, Limit>> {
        Some(Paths::of_space(
            &Adapted::plain(self.puzzle),
            self.start,
            (&|state| self.puzzle.is_goal(state), None),
            length,
            budget,
        ))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            positions: self.puzzle.with_rank().map_or(u64::MAX, Rank::ranks),
            state_bytes: (size_of::<P::State>() + self.puzzle.heap_bytes()) as u64,
            is_reversible: self.puzzle.with_reverse().is_some(),
            has_costs: self.has_costs,
            table: Err("nothing tells one such puzzle from another"),
            heuristic: Err("the puzzle has no estimate"),
            solvability: Solvability::Unknown,
        }
    }

    fn search(&mut self, search: Search, job: &mut Job<'_>) -> Outcome<P::Move> {
        let Self { puzzle, start, .. } = *self;
        if search == Search::Dijkstra {
            let rules = (|_: &P::State| Some(0), |state: &P::State| puzzle.is_goal(state));
            return AStarRun::NotBegun.turn(job, |budget| {
                AStar::new(Adapted::plain(puzzle), start, rules, ranking(puzzle), budget)
            });
        }
        let Job { budget, counters, bitset, .. } = job;
        if let Some(reverse) = puzzle.with_reverse().filter(|_| search == Search::Bidirectional) {
            return reverse.if_present(|| {
                let (space, goals) =
                    (&Adapted { puzzle, reverse, rank: &() }, &Goals(puzzle, reverse.goals()));
                match puzzle.with_rank() {
                    None => fewest_bidirectional::hashed(space, start, goals, budget, counters),
                    Some(rank) => rank.if_present(|| {
                        let ranked = &Adapted { puzzle, reverse, rank };
                        fewest_bidirectional::ranked(space, ranked, start, goals, bitset, budget, counters)
                    }),
                }
            });
        }
        let (space, is_goal) = (&Adapted::plain(puzzle), &|state: &P::State| puzzle.is_goal(state));
        match puzzle.with_rank() {
            None => path_hashed(space, start, is_goal, budget, counters),
            Some(rank) => rank.if_present(|| {
                path_ranked(space, &Adapted { puzzle, reverse: &(), rank }, start, is_goal, budget, counters)
            }),
        }
    }
}

/// A puzzle that has an estimate.
struct Guided<'a, P: Puzzle, H, G> {
    own: &'a Own<'a, P>,
    blind: Blind<'a, P>,
    heuristic: H,
    is_goal: G,
    a_star: AStarRun<AStar<'a, Adapted<'a, P, (), ()>, H, G>>,
}

impl<P, H, G> Problem<P::Move> for Guided<'_, P, H, G>
where
    P: Puzzle,
    H: Fn(&P::State) -> Option<u64> + Copy + Sync,
    G: Fn(&P::State) -> bool + Copy + Sync,
{
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            heuristic: Ok(HeuristicOffer { needed_above: 0, serves_a_star: true }),
            ..self.blind.capabilities()
        }
    }

    fn search(&mut self, search: Search, job: &mut Job<'_>) -> Outcome<P::Move> {
        if search != Search::AStar {
            return self.blind.search(search, job);
        }
        let Blind { puzzle, start, .. } = self.blind;
        self.a_star.turn(job, |budget| {
            AStar::new(Adapted::plain(puzzle), start, (self.heuristic, self.is_goal), ranking(puzzle), budget)
        })
    }

    fn transposition_rate(&self) -> f64 {
        self.a_star.transposition_rate()
    }

    fn ida(&mut self, ida: &mut Ida<'_, '_>) -> Option<Outcome<P::Move>> {
        let (mut path, automaton) = (
            StatePath::new(self.own, &self.heuristic, &self.is_goal, self.blind.start, self.blind.has_costs),
            Automaton::default(),
        );
        let outcome = ida.run_from(&path, &automaton, |_| true);
        // It looks for a goal only as many moves away as its threshold, so it may have passed a cheaper one.
        if self.own.is_misled.load(Relaxed) {
            return Some(Outcome::stopped(Limit::Length));
        }
        Some(outcome?.map(|number| path.play(number)))
    }
}

pub(crate) fn census<P: Puzzle<State: Ord>>(
    puzzle: &P,
    start: &P::State,
    budget: &Budget<'_>,
) -> Census<P::State> {
    let dense = puzzle.with_reverse().zip(puzzle.with_rank()).and_then(|(reverse, rank)| {
        reverse.if_present(|| {
            rank.if_present(|| census_ranked(&Adapted { puzzle, reverse, rank }, start, budget).ok())
        })
    });
    dense.unwrap_or_else(|| census_hashed(&Adapted::plain(puzzle), start, budget))
}
