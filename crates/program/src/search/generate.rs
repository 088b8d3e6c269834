//! Seeded starts: solvable positions that the file's start reaches or, where it has none, that lead to a goal.
//!
//! A small space is listed, and drawn from uniformly. In a large one a start is the end of a random walk or, for a
//! length, the position on its first shortest solution that has so much left.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fewest_engine::{Engine, GenerateError, Recipe, SeededRandom, Solver, Starts};
use fewest_packed::{Spread, Width};
use fewest_parallel::Key;
use fewest_space::{Budget, Detail, Direction, Length, Limit, Outcome, Reversal};

use super::graphs::Keyed;
use super::objective::Objective;
use super::{Case, Programmed};
use crate::evaluator::State;

/// A space is listed if it has at most this many positions. Seeds depend on it.
const MOST_LISTED: u64 = 1 << 20;
const LONGEST_WALK: usize = 1 << 12;
/// Walks in a row that give no start before the search for one is given up.
const PATIENCE: usize = 200;

pub(super) fn starts<'a>(
    puzzle: Programmed,
    like: &'a Case,
    recipe: Recipe,
    engine: &'a Engine,
) -> Starts<'a, Case> {
    let (budget, mut random) = (engine.generating_budget(), SeededRandom::new(recipe.seed));
    let case = |start| Case { start, goal: like.goal.clone() };
    let lengths = match listed(&puzzle, like, &budget) {
        Err(limit) => return Box::new(std::iter::repeat(Err(GenerateError::Stopped(limit)))),
        Ok(Some(lengths)) => lengths,
        Ok(None) => {
            let steps =
                recipe.length.map_or(LONGEST_WALK, |length| length.min(LONGEST_WALK as Length) as usize);
            let mut walks =
                Walks { puzzle, like, solver: engine.solver(), budget, random, steps, is_solvable: false };
            return Box::new(std::iter::repeat_with(move || walks.next(recipe.length).map(case)));
        }
    };
    let error = match (lengths.iter().map(|&(_, length)| length).max(), recipe.length) {
        (Some(most), Some(length)) if length > most => GenerateError::NoSuchLength { length, most },
        (Some(_), Some(length)) => GenerateError::NoSuchCost(length),
        _ => GenerateError::NoSolution,
    };
    let is_wanted = |&(_, length): &(State, Length)| recipe.length.is_none_or(|wanted| wanted == length);
    let starts = Vec::from_iter(lengths.into_iter().filter(is_wanted));
    Box::new(std::iter::repeat_with(move || match starts.len() {
        0 => Err(error),
        count => Ok(case(puzzle.0.evaluator.layout.unpack(&starts[random.below(count)].0))),
    }))
}

/// The solvable positions that the file's start reaches, ascending and with their lengths, unless there are too many.
fn listed(
    puzzle: &Programmed,
    like: &Case,
    budget: &Budget<'_>,
) -> Result<Option<Vec<(State, Length)>>, Limit> {
    if puzzle.0.program.start.is_none() {
        return Ok(None);
    }
    let (objective, start) =
        (Objective::new(puzzle, &like.goal), puzzle.0.evaluator.layout.pack(&like.start));
    let (capped, met) = (&budget.with_most_states(MOST_LISTED), AtomicU64::new(0));
    let lengths =
        with_words!(start.len(), |N| Keyed::new(&objective).with_spread::<N, _>(&start, |spread, goals| {
            let counted = &|parents: &[_], children: &mut Vec<_>, transitions: &mut _| {
                (spread.moves)(parents, children, transitions);
                met.fetch_add(children.len() as u64, Relaxed);
            };
            let component = (Key::searches().component)(Spread { moves: counted, ..spread }, goals, capped)?;
            Ok(component
                .lengths(budget)?
                .into_iter()
                .map(|(key, length)| (State::from(key), length))
                .collect())
        }));
    match lengths {
        Err(Limit::Memory) if met.into_inner() >= MOST_LISTED => Ok(None),
        lengths => lengths.map(Some),
    }
}

struct Walks<'a> {
    puzzle: Programmed,
    like: &'a Case,
    solver: Solver<'a>,
    budget: Budget<'a>,
    random: SeededRandom,
    /// The steps of the next walk. They grow while walks end too near, and shrink while they end nowhere.
    steps: usize,
    /// Whether the end of every walk is known to be solvable.
    is_solvable: bool,
}

impl Walks<'_> {
    fn next(&mut self, length: Option<Length>) -> Result<Vec<u32>, GenerateError> {
        let (puzzle, reversal) = (self.puzzle.clone(), self.puzzle.0.evaluator.reversal);
        let is_backwards = puzzle.0.program.start.is_none() && reversal != Reversal::Unknown;
        for _ in 0..PATIENCE {
            self.budget.check_time().map_err(GenerateError::Stopped)?;
            let start = self.walk(if is_backwards { Direction::Backward } else { Direction::Forward });
            if length.is_none() && (is_backwards || self.is_solvable) {
                return Ok(start);
            }
            let (case, detail) = (
                Case { start, goal: self.like.goal.clone() },
                length.map_or(Detail::Length, |_| Detail::Canonical),
            );
            match (self.solver.solve_within(&puzzle, &case, Budget { detail, ..self.budget }), length) {
                (Outcome::Stopped { limit, .. }, _) => return Err(GenerateError::Stopped(limit)),
                (Outcome::Unsolvable(_), _) if reversal == Reversal::Same => {
                    return Err(GenerateError::NoSolution);
                }
                (Outcome::Unsolvable(_), _) => self.steps /= 2,
                (Outcome::Solved { .. }, None) => {
                    (self.is_solvable, self.steps) =
                        (reversal == Reversal::Same, (self.steps + 1).min(LONGEST_WALK));
                    return Ok(case.start);
                }
                (Outcome::Solved { length: mut left, moves }, Some(wanted)) => {
                    let (mut position, mut moves) = (case.start, moves.into_iter().flatten());
                    while left > wanted
                        && let Some((cost, after)) =
                            moves.next().and_then(|step| puzzle.plain().play(&position, step))
                    {
                        (left, position) = (left - cost, after);
                    }
                    if left == wanted {
                        return Ok(position);
                    }
                    self.steps = (self.steps + self.steps / 2 + 1).min(LONGEST_WALK);
                }
            }
        }
        Err(length.map_or(GenerateError::NoSolution, GenerateError::NoSuchCost))
    }

    fn walk(&mut self, direction: Direction) -> Vec<u32> {
        let evaluator = &self.puzzle.0.evaluator;
        let mut key = evaluator.layout.pack(&self.like.start);
        for _ in 0..self.steps + self.random.below(2) {
            let mut neighbours = evaluator.neighbours(direction, &key);
            if neighbours.is_empty() {
                break;
            }
            key = neighbours.swap_remove(self.random.below(neighbours.len())).1;
        }
        evaluator.layout.unpack(&key)
    }
}
