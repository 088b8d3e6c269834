//! The starts that need the most moves.

use std::time::Duration;

use fewest_engine::{Engine, GenerateError, Recipe, SeededRandom};
use fewest_formats::text::tidy;
use fewest_space::{Census, Length};

use crate::generate::{Supply, Target};
use crate::{Exit, Failure, Puzzle, Result, Start, Wishes};

/// The time to look for hard starts where none is proved the hardest, unless a timeout says otherwise.
const USUAL_TIME: Duration = Duration::from_secs(10);

impl Puzzle {
    /// A count of all positions by their distance proves which are the hardest.
    pub(crate) fn generate_hardest(
        &self,
        target: Target<'_>,
        wishes: &Wishes,
        engine: &Engine,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (budget, seed) = (engine.generating_budget(), wishes.seed.unwrap_or(0));
        let counting = engine.with(|settings| settings.timeout = budget.halved().time_left());
        let census = match self.own_start() {
            Some(start) => self.explore_to_goal(Start::Text(&start), &counting),
            None => (target.census)(&counting),
        };
        let Census { layers, mut farthest, stopped } = match census {
            Err(Failure { exit: Exit::Limit, .. }) => return self.climb(target, None, wishes, engine, write),
            census => census?,
        };
        let radius = layers.len().saturating_sub(1) as Length;
        if stopped.is_some() {
            let rest = engine.with(|settings| settings.timeout = budget.time_left());
            return self.climb(
                target,
                farthest.pop().map(|start| (radius, start.into())),
                wishes,
                &rest,
                write,
            );
        }
        let is_whole = *layers.last().ok_or(GenerateError::NoSolution)? == farthest.len() as u64;
        SeededRandom::new(seed).shuffle(&mut farthest);
        let (count, known) = (farthest.len(), farthest.into_iter().map(|start| Ok(start.into_bytes())));
        let more = std::iter::once_with(|| (target.starts)(Recipe { seed, length: Some(radius) })).flatten();
        let starts = known.cycle().take(if is_whole { usize::MAX } else { count }).chain(more);
        self.generate_for(target, vec![Supply::new(Box::new(starts), Some(radius))], wishes, engine, write)
    }

    /// Writes the hardest start that is found in time, and fails.
    fn climb(
        &self,
        target: Target<'_>,
        mut hardest: Option<(Length, Vec<u8>)>,
        wishes: &Wishes,
        engine: &Engine,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let budget = engine.generating_budget();
        let budget = if budget.deadline.is_some() { budget } else { budget.at_most(USUAL_TIME) };
        let (pieces, mut goes_on) = (wishes.pieces.as_deref().map(tidy), true);
        while goes_on {
            let length = hardest.as_ref().map_or(0, |(length, _)| length + 1 + length / 64);
            let rest = engine.with(|settings| settings.timeout = budget.time_left());
            self.joined.with_target(pieces.as_deref(), &rest, &mut |target| {
                let start =
                    (target.starts)(Recipe { seed: wishes.seed.unwrap_or(0), length: Some(length) }).next();
                goes_on = start.and_then(Result::ok).map(|start| hardest = Some((length, start))).is_some();
                Ok(())
            })?;
        }
        let cause =
            "the positions are too many to count within the limits, so no start is proved the hardest";
        let (length, start) = hardest.ok_or_else(|| Failure::new(Exit::Limit, cause))?;
        write(&target.line(start))?;
        let length = self.joined.text().measure().of(length);
        Err(Failure::new(Exit::Limit, format_args!("{cause}; the hardest that was found needs {length}")))
    }
}
