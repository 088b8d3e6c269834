//! A user's puzzle as a problem for the engine's planner.

use fewest_best_first::AStar;
use fewest_engine::{Capabilities, HeuristicOffer, Ida, Job, Problem, Search, Solvability, Unsupported};
use fewest_ida::{Automaton, StatePath};
use fewest_parallel::{census_hashed, census_ranked, path_hashed, path_ranked};
use fewest_space::{Budget, Census, Limit, Outcome};

use crate::adapter::{Adapted, Goals};
use crate::{Estimate, Puzzle, Rank, Reverse};

pub(crate) fn shortest<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    job: &mut Job<'_>,
) -> Result<Outcome<P::Move>, Unsupported> {
    let mut blind = Blind { puzzle, start };
    let Some(estimate) = puzzle.with_estimate() else { return job.solve(&mut blind) };
    estimate.if_present(|| {
        let heuristic = &|state: &P::State| Some(estimate.estimate(state)).filter(|&moves| moves < u32::MAX);
        let (space, is_goal) = (&Adapted::plain(puzzle), &|state: &P::State| puzzle.is_goal(state));
        job.solve(&mut Guided { blind, space, heuristic, is_goal, a_star: Run::NotBegun })
    })
}

/// The searches that need no heuristic.
struct Blind<'a, P: Puzzle> {
    puzzle: &'a P,
    start: &'a P::State,
}

impl<P: Puzzle> Problem<P::Move> for Blind<'_, P> {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            positions: self.puzzle.with_rank().map_or(u64::MAX, Rank::ranks),
            state_bytes: (size_of::<P::State>() + self.puzzle.heap_bytes()) as u64,
            is_reversible: self.puzzle.with_reverse().is_some(),
            table: Err("nothing tells one such puzzle from another"),
            heuristic: Err("the puzzle has no estimate"),
            solvability: Solvability::Unknown,
        }
    }

    fn search(&mut self, search: Search, job: &mut Job<'_>) -> Outcome<P::Move> {
        let (Self { puzzle, start }, Job { budget, counters, bitset, .. }) = (self, job);
        let (puzzle, start) = (*puzzle, *start);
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

/// How far A* has come.
enum Run<A> {
    NotBegun,
    Paused(A),
    /// It met a limit, and gave its memory back.
    Stopped(Limit, u32),
}

/// A puzzle that has an estimate.
struct Guided<'a, P: Puzzle, H, G> {
    blind: Blind<'a, P>,
    space: &'a Adapted<'a, P, (), ()>,
    heuristic: &'a H,
    is_goal: &'a G,
    a_star: Run<AStar<'a, Adapted<'a, P, (), ()>, H, G>>,
}

impl<P, H, G> Problem<P::Move> for Guided<'_, P, H, G>
where
    P: Puzzle,
    H: Fn(&P::State) -> Option<u32> + Sync,
    G: Fn(&P::State) -> bool + Sync,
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
        if let Run::NotBegun = self.a_star {
            let ranking = self
                .blind
                .puzzle
                .with_rank()
                .map(|rank| (rank.ranks(), Box::new(|state: &_| rank.rank(state)) as _));
            let begun = AStar::new(
                self.space,
                self.blind.start,
                (self.heuristic, self.is_goal),
                ranking,
                &job.budget,
            );
            self.a_star = begun.map_or_else(|limit| Run::Stopped(limit, 0), Run::Paused);
        }
        if let Run::Paused(a_star) = &mut self.a_star {
            let turn = a_star.run(job.budget.most_states.unwrap_or(u64::MAX), &job.budget, &mut job.counters);
            let lower_bound = a_star.threshold();
            match turn {
                Ok(outcome) => {
                    return outcome.unwrap_or(Outcome::Stopped { limit: Limit::Memory, lower_bound });
                }
                Err(limit) => self.a_star = Run::Stopped(limit, lower_bound),
            }
        }
        let Run::Stopped(limit, lower_bound) = self.a_star else { unreachable!("any other has returned") };
        Outcome::Stopped { limit, lower_bound }
    }

    fn transposition_rate(&self) -> f64 {
        if let Run::Paused(a_star) = &self.a_star { a_star.transposition_rate() } else { 0.0 }
    }

    fn ida(&mut self, ida: &mut Ida<'_, '_>) -> Option<Outcome<P::Move>> {
        let (mut path, automaton) = (
            StatePath::new(self.space, self.heuristic, self.is_goal, self.blind.start),
            Automaton::default(),
        );
        let outcome = ida.run(
            |deepening, budget, counters| deepening.iterate(&path, &automaton, budget, counters),
            |_| true,
        );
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
