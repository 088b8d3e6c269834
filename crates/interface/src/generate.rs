//! Seeded cases that meet a problem setter's wishes.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use fewest_engine::{Domain, Engine, GenerateError, Recipe, SeededRandom, Starts};
use fewest_formats::Reading;
use fewest_formats::text::{counted, decode, tidy};
use fewest_space::Length;

use crate::puzzle::Typed;
use crate::{Failure, Result};

/// A source of starts is given up after this many in a row that are refused, and more for each that it has given.
const PATIENCE: (usize, usize) = (400, 30);
/// A range is drawn from at most this many of its lengths.
const MOST_LENGTHS: usize = 1 << 10;

/// Which cases to make.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    /// The same seed gives the same cases.
    pub seed: u64,
    /// A position that has their pieces, where the goal does not tell those.
    pub pieces: Option<String>,
    /// How many.
    pub count: usize,
    /// The lengths that they may have. Without these, starts are uniform.
    pub lengths: Option<RangeInclusive<Length>>,
    /// Whether each has just one shortest solution.
    pub unique: bool,
    /// Whether no start may come twice.
    pub distinct: bool,
    /// Whether none may have a solution.
    pub unsolvable: bool,
}

struct Source<'a, P> {
    starts: Starts<'a, P>,
    length: Option<Length>,
    given: usize,
    refused: usize,
}

impl<D: Domain, T: Reading<Case = D::Case, Move = D::Move, Position = D::Position>> Typed<D, T> {
    pub(crate) fn generate_cases(
        &self,
        wishes: &Wishes,
        engine: &Engine,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let goal = match &wishes.pieces {
            Some(pieces) => self.text.target_with_pieces(&tidy(pieces))?,
            None => self.text.position(None)?,
        };
        let budget = engine.generating_budget();
        let (mut line, mut goal_text) = (Vec::new(), Vec::new());
        self.text.write_target(&goal, &mut goal_text);
        let (mut random, mut solver, mut seen) =
            (SeededRandom::new(!wishes.seed), engine.solver(), HashSet::new());
        let (mut sources, mut made) = (self.sources(&goal, wishes, engine), 0);
        let mut lease = budget.memory().empty_lease();
        while made < wishes.count {
            if sources.is_empty() {
                return Err(Failure::usage(format_args!(
                    "only {} could be found as wished, not {}; ask for fewer, or for other lengths",
                    counted(made, "case"),
                    wishes.count
                )));
            }
            let (place, is_last) = (random.below(sources.len()), sources.len() == 1);
            let source = &mut sources[place];
            let start = match source.starts.next() {
                Some(Ok(start)) if source.refused < PATIENCE.0 + PATIENCE.1 * source.given => start,
                Some(Err(error)) if is_last && made == 0 || matches!(error, GenerateError::Stopped(_)) => {
                    return Err(error.into());
                }
                Some(Err(error @ GenerateError::NoSuchLength { most, .. })) => {
                    sources.remove(place);
                    sources.retain(|source| source.length.is_none_or(|length| length <= most));
                    if sources.is_empty() && made == 0 {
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
                    sources.remove(place);
                    continue;
                }
            };
            line.clear();
            self.text.write_position(&start, &mut line);
            let mut meets_wishes = || {
                budget.check_time().map_err(GenerateError::Stopped)?;
                if wishes.distinct && !seen.insert(line.clone()) {
                    return Ok(false);
                }
                lease.cover_table::<Vec<u8>>(seen.len(), line.len()).map_err(GenerateError::Stopped)?;
                if !wishes.unique && !wishes.unsolvable {
                    return Ok(true);
                }
                let case = self
                    .text
                    .case(&decode(&line), Some(&*decode(&goal_text)).filter(|goal| !goal.is_empty()))?;
                if wishes.unsolvable {
                    return Ok(solver
                        .is_unsolvable(&self.domain, &case, budget)
                        .map_err(GenerateError::Stopped)?);
                }
                let answer = solver.solve(&self.domain, &case)?;
                let paths =
                    solver.paths(&self.domain, &case, &answer, budget).map_err(GenerateError::Stopped)?;
                Ok::<_, Failure>(paths.is_some_and(|paths| paths.count() == 1_u32.into()))
            };
            if !meets_wishes()? {
                source.refused += 1;
                continue;
            }
            (source.given, source.refused, made) = (source.given + 1, 0, made + 1);
            line.extend_from_slice(if goal_text.is_empty() { b"" } else { b" -> " });
            line.extend_from_slice(&goal_text);
            line.push(b'\n');
            write(&line)?;
        }
        Ok(())
    }

    /// One for each length, of which the first has the seed itself.
    fn sources<'a>(
        &'a self,
        goal: &'a D::Position,
        wishes: &Wishes,
        engine: &'a Engine,
    ) -> Vec<Source<'a, D::Position>> {
        let source = |starts, length| Source { starts, length, given: 0, refused: 0 };
        let lazily = |recipe: Recipe| {
            let starts = std::iter::once_with(move || engine.generate(&self.domain, goal, recipe)).flatten();
            source(Box::new(starts), recipe.length)
        };
        match wishes.lengths.clone() {
            _ if wishes.unsolvable => {
                let mut random = SeededRandom::new(wishes.seed);
                let starts = std::iter::from_fn(move || self.domain.shuffled(goal, &mut random).map(Ok));
                vec![source(Box::new(starts), None)]
            }
            None => vec![lazily(Recipe { seed: wishes.seed, length: None })],
            Some(lengths) => (0_u64..)
                .zip(lengths.take(MOST_LENGTHS))
                .map(|(place, length)| {
                    lazily(Recipe { seed: wishes.seed ^ place << 40, length: Some(length) })
                })
                .collect(),
        }
    }
}
