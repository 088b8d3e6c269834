//! Seeded cases that meet a problem setter's wishes.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};

use fewest_engine::{Engine, GenerateError, Recipe, SeededRandom, Starts};
use fewest_formats::text::{counted, decode, tidy};
use fewest_space::{Census, Length};

use crate::alternatives::Ambiguity;
use crate::{Failure, Puzzle, Result};

/// A supply of starts is given up after this many in a row that are refused, and more for each that it has given.
const PATIENCE: (usize, usize) = (400, 30);
/// A range is drawn from at most this many of its lengths.
const MOST_LENGTHS: usize = 1 << 10;

/// The moves that a case should need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lengths {
    /// Any number of these.
    Range(RangeInclusive<Length>),
    /// As many as any does.
    Most,
}

/// Which cases to make.
#[derive(Clone, Debug)]
pub struct Wishes {
    /// The same seed gives the same cases. Without one it is 0, but for scrambles, which differ in each run.
    pub seed: Option<u64>,
    /// A position that has their pieces, where the goal does not tell those.
    pub pieces: Option<String>,
    /// How many.
    pub count: usize,
    /// The lengths that they may have. Without these, starts are uniform.
    pub lengths: Option<Lengths>,
    /// Whether each has just one shortest solution.
    pub unique: bool,
    /// Whether no start may come twice.
    pub distinct: bool,
    /// Whether none may have a solution.
    pub unsolvable: bool,
    /// Whether each is written as the moves that lead to it.
    pub scrambles: bool,
}

impl Default for Wishes {
    /// One case, of any length.
    fn default() -> Self {
        Self {
            seed: None,
            pieces: None,
            count: 1,
            lengths: None,
            unique: false,
            distinct: false,
            unsolvable: false,
            scrambles: false,
        }
    }
}

/// A goal, and the ways to starts for it, all as text.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    /// It is empty if the rules say it.
    pub(crate) text: &'a [u8],
    pub(crate) starts: &'a dyn Fn(Recipe) -> Starts<'a, Vec<u8>>,
    pub(crate) shuffled: &'a dyn Fn(&mut SeededRandom) -> Option<Vec<u8>>,
    /// Counts all that can reach it, on some engine.
    pub(crate) census: &'a dyn Fn(&Engine) -> Result<Census<String>>,
}

pub(crate) struct Supply<'a> {
    starts: Starts<'a, Vec<u8>>,
    length: Option<Length>,
    given: usize,
    refused: usize,
}

impl Puzzle {
    /// Gives seeded cases to `write`, each as a line without its end.
    pub fn generate(
        &self,
        wishes: &Wishes,
        engine: &Engine,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        self.require_lines("generate")?;
        match self.joined.ambiguity() {
            Some(Ambiguity::Goals) => self.refuse_ambiguity("generate")?,
            _ if wishes.lengths.is_some() => self.refuse_ambiguity("--length")?,
            _ => {}
        }
        if wishes.scrambles {
            return self.generate_scrambles(wishes, engine, write);
        }
        let pieces = wishes.pieces.as_deref().map(tidy);
        self.joined.with_target(pieces.as_deref(), engine, &mut |target| match &wishes.lengths {
            Some(Lengths::Most) => self.generate_hardest(target, wishes, engine, write),
            _ => self.generate_for(target, target.supplies(wishes), wishes, engine, write),
        })
    }

    pub(crate) fn generate_for(
        &self,
        target: Target<'_>,
        mut supplies: Vec<Supply<'_>>,
        wishes: &Wishes,
        engine: &Engine,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (budget, goal_text) = (engine.generating_budget(), target.text);
        let (mut random, mut solver, mut seen) =
            (SeededRandom::new(!wishes.seed.unwrap_or(0)), engine.solver(), HashSet::new());
        let mut made = 0;
        let mut lease = budget.memory().empty_lease();
        while made < wishes.count {
            if supplies.is_empty() {
                return Err(Failure::usage(format_args!(
                    "only {} could be found as wished, not {}; ask for fewer, or for other lengths",
                    counted(made, "case"),
                    wishes.count
                )));
            }
            let (place, is_last) = (random.below(supplies.len()), supplies.len() == 1);
            let supply = &mut supplies[place];
            let line = match supply.starts.next() {
                Some(Ok(start)) if supply.refused < PATIENCE.0 + PATIENCE.1 * supply.given => start,
                Some(Err(error)) if is_last && made == 0 || matches!(error, GenerateError::Stopped(_)) => {
                    return Err(error.into());
                }
                Some(Err(error @ GenerateError::NoSuchLength { most, .. })) => {
                    supplies.remove(place);
                    supplies.retain(|supply| supply.length.is_none_or(|length| length <= most));
                    if supplies.is_empty() && made == 0 {
                        return Err(error.into());
                    }
                    continue;
                }
                None if wishes.unsolvable => {
                    return Err(Failure::usage(
                        "every arrangement of these pieces can be solved; leave out --unsolvable",
                    ));
                }
                _ => {
                    supplies.remove(place);
                    continue;
                }
            };
            let mut meets_wishes = || {
                budget.check_time().map_err(GenerateError::Stopped)?;
                if wishes.distinct && !seen.insert(line.clone()) {
                    return Ok(false);
                }
                lease.cover_table::<Vec<u8>>(seen.len(), line.len()).map_err(GenerateError::Stopped)?;
                if !wishes.unique && !wishes.unsolvable {
                    return Ok(true);
                }
                let goal = decode(goal_text);
                let case =
                    self.joined.text().case(&decode(&line), Some(&*goal).filter(|goal| !goal.is_empty()))?;
                if wishes.unsolvable {
                    return Ok(self
                        .joined
                        .is_unsolvable(&mut solver, &*case, budget)
                        .map_err(GenerateError::Stopped)?);
                }
                let answer = self.joined.solve(&mut solver, &*case)?;
                let (length, mut count) =
                    (self.joined.searched(&*case, &answer).outcome.length().unwrap_or(0), 0);
                let visit = &mut |_| {
                    count += 1;
                    if count > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                let listed = self.joined.for_each_solution(
                    &mut solver,
                    (&*case, &answer),
                    (length..=length, budget),
                    visit,
                );
                listed.map_err(GenerateError::Stopped)?;
                Ok::<_, Failure>(count == 1)
            };
            if !meets_wishes()? {
                supply.refused += 1;
                continue;
            }
            (supply.given, supply.refused, made) = (supply.given + 1, 0, made + 1);
            write(&target.line(line))?;
        }
        Ok(())
    }
}

impl<'a> Supply<'a> {
    pub(crate) fn new(starts: Starts<'a, Vec<u8>>, length: Option<Length>) -> Self {
        Self { starts, length, given: 0, refused: 0 }
    }
}

impl<'a> Target<'a> {
    /// The case of a start.
    pub(crate) fn line(self, start: Vec<u8>) -> Vec<u8> {
        if self.text.is_empty() { start } else { [&start, &b" -> "[..], self.text].concat() }
    }

    /// One for each length, of which the first has the seed itself.
    fn supplies(self, wishes: &Wishes) -> Vec<Supply<'a>> {
        let (supply, seed) = (Supply::new, wishes.seed.unwrap_or(0));
        let lazily = |recipe: Recipe| {
            supply(Box::new(std::iter::once_with(move || (self.starts)(recipe)).flatten()), recipe.length)
        };
        match wishes.lengths.clone() {
            _ if wishes.unsolvable => {
                let mut random = SeededRandom::new(seed);
                let starts = std::iter::from_fn(move || (self.shuffled)(&mut random).map(Ok));
                vec![supply(Box::new(starts), None)]
            }
            None | Some(Lengths::Most) => vec![lazily(Recipe { seed, length: None })],
            Some(Lengths::Range(lengths)) => (0_u64..)
                .zip(lengths.take(MOST_LENGTHS))
                .map(|(place, length)| lazily(Recipe { seed: seed ^ place << 40, length: Some(length) }))
                .collect(),
        }
    }
}
