//! The goals of a case: a test on batches of keys and, where they can be had, a list.

use std::ops::ControlFlow;

use super::{Programmed, Target};
use crate::Term;
use crate::bounds::Counting;
use crate::evaluator::with_results;
use crate::kernel::Wanted;
use crate::linear::Linear;
use crate::operators::{Operator, Pattern, Reachable, for_each_match};

/// Listing may try this many codes on each cell for each goal that is wanted.
const TRIES_PER_CELL: u64 = 4;

/// No bound is derived for a goal of more patterns than this.
const MOST_BOUNDED_PATTERNS: usize = 64;

/// A program and a target.
pub(super) struct Objective {
    pub(super) puzzle: Programmed,
    given: Option<Given>,
}

/// A goal that a case brings.
struct Given {
    pattern: [Pattern; 1],
    /// For each word of a key, the bits that matter and their values.
    words: Vec<(u64, u64)>,
}

impl Objective {
    pub(super) fn new(puzzle: &Programmed, target: &Target) -> Self {
        let Target::Codes(codes) = target else { return Self { puzzle: puzzle.clone(), given: None } };
        let layout = &puzzle.0.evaluator.layout;
        let mut given = Given { pattern: [Pattern::new()], words: vec![(0, 0); layout.words] };
        for (cell, (field, code)) in layout.fields.iter().zip(&**codes).enumerate() {
            if let Some(code) = code.filter(|_| field.codes > 1) {
                given.pattern[0].insert(cell, [code.into()].into());
                given.words[field.word].0 |= field.mask();
                given.words[field.word].1 |= u64::from(code) << field.shift;
            }
        }
        Self { puzzle: puzzle.clone(), given: Some(given) }
    }

    /// Whether it is the goal of the file.
    pub(super) fn is_own(&self) -> bool {
        self.given.is_none()
    }

    /// The goals as patterns of which no position matches two, unless they are too many.
    pub(super) fn patterns(&self) -> Option<&[Pattern]> {
        self.given.as_ref().map(|given| &given.pattern[..]).or(self.puzzle.0.goals.as_deref())
    }

    /// What bounds are derived from.
    pub(super) fn operators_and_goals(&self) -> Option<(&[Operator], &[Pattern])> {
        self.puzzle
            .0
            .operators
            .as_deref()
            .zip(self.patterns().filter(|goals| goals.len() <= MOST_BOUNDED_PATTERNS))
    }

    pub(super) fn counting(&self) -> Option<Counting> {
        let (operators, goals) = self.operators_and_goals()?;
        Some(Counting::new(
            operators,
            self.puzzle.0.conserved.as_ref()?,
            self.puzzle.program().cells(),
            goals,
        ))
    }

    pub(super) fn linear(&self) -> Option<Linear> {
        let (operators, [goal]) = self.operators_and_goals()? else { return None };
        let program = self.puzzle.program();
        Linear::new(Some(operators).filter(|_| program.require == Term::TRUE)?, program.cells(), goal)
    }

    /// Gives `take` the goals among some keys, in one piece or several.
    pub(super) fn goals_among(&self, keys: &[u64], take: &mut dyn FnMut(&[u64])) {
        let Some(Given { words, .. }) = &self.given else {
            return with_results(&self.puzzle.0.evaluator.goal, keys, Wanted::Keys, |goals| {
                take(&goals.keys)
            });
        };
        let matches = |key: &&[u64]| key.iter().zip(words).all(|(word, &(mask, value))| word & mask == value);
        keys.chunks_exact(words.len()).filter(matches).for_each(take);
    }

    pub(super) fn is_goal(&self, key: &[u64]) -> bool {
        let mut is_goal = false;
        self.goals_among(key, &mut |goals| is_goal |= !goals.is_empty());
        is_goal
    }

    /// What narrows the goals for a start, unless they are few already.
    pub(super) fn reachable(&self, start: &[u32]) -> Option<Reachable> {
        let (derived, cells) = (&*self.puzzle.0, self.puzzle.0.program.cells());
        let open_cells = cells.iter().filter(|cell| cell.codes > 1).count();
        let is_exact =
            |goal: &Pattern| goal.len() == open_cells && goal.values().all(|codes| codes.len() == 1);
        (!self.patterns()?.iter().all(is_exact)).then_some(())?;
        Some(derived.conserved.as_ref()?.reachable(start, derived.operators.as_ref()?, cells))
    }

    /// The words of all goals that `reachable` leaves, unless there are more than `most`.
    pub(super) fn list(&self, reachable: Option<&Reachable>, most: usize) -> Option<Vec<u64>> {
        let (evaluator, cells, patterns) =
            (&self.puzzle.0.evaluator, self.puzzle.0.program.cells(), self.patterns()?);
        let (mut keys, words) = (Vec::new(), evaluator.layout.words);
        let mut work = (most as u64).saturating_mul(TRIES_PER_CELL * cells.len() as u64);
        for pattern in patterns {
            let ending = for_each_match(pattern, cells, reachable, &mut work, &mut |codes| {
                keys.extend(evaluator.layout.pack(codes));
                if keys.len() / words > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            ending.continue_value()?;
        }
        let Some(require) = &evaluator.require else { return Some(keys) };
        Some(with_results(require, &keys, Wanted::Keys, |kept| std::mem::take(&mut kept.keys)))
    }

    /// The least position that matches the first pattern.
    pub(super) fn first_goal(&self) -> Option<Vec<u32>> {
        let pattern = self.patterns()?.first()?;
        let least = |cell| pattern.get(&cell).map_or(0, |codes| codes[0] as u32);
        Some((0..self.puzzle.0.program.cells().len()).map(least).collect())
    }
}
