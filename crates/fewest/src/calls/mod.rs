//! The calls that the command and Python make. They are for the faces in this repository, and are no promise.
//!
//! A face fills a [`Request`], opens a [`Call`] on an engine of its own, and gets values back.

mod environment;
mod kinds;
mod request;
pub mod values;

use std::ops::ControlFlow;

use fewest_engine::{Engine, Estimate, Settings};
use fewest_formats::record::Record;
use fewest_interface::{
    CaseInput, Failure, NamedSource, PositionArray, Puzzle, Result, RowLength, Rules, Solved, Start, Wishes,
};
use fewest_space::Census;

pub use environment::Environment;
pub use kinds::{KINDS, PuzzleName, every_name, judges, rule_flags};
pub use request::{Question, Request};

/// A puzzle under a request, ready for any number of cases.
pub struct Call {
    /// The puzzle, under the request's rules.
    pub puzzle: Puzzle,
    /// The engine, under its options.
    pub engine: Engine,
    stats: bool,
    to_goal: bool,
    wishes: Wishes,
}

impl Call {
    /// Checks the request, and opens the puzzle. The call shares the cores, the memory and the tables of `host`.
    pub fn open(
        name: &PuzzleName,
        definition: Option<NamedSource<'_>>,
        request: Request,
        host: &Engine,
    ) -> Result<Self> {
        request.check()?;
        let memory = Some(host.settings().search_memory());
        let puzzle = name.open(Rules { flags: request.rules.clone(), file: definition, memory })?;
        let engine = host.with(|settings| {
            request.apply(settings);
            settings.puzzle = Some(puzzle.identity.as_str().into());
        });
        Ok(Self { puzzle, engine, stats: request.stats, to_goal: request.to_goal, wishes: request.wishes })
    }

    /// The same call with what only its face knows, such as who listens and what stops it.
    #[must_use]
    pub fn with(&self, adjust: impl FnOnce(&mut Settings)) -> Self {
        Self {
            puzzle: self.puzzle.clone(),
            engine: self.engine.with(adjust),
            wishes: self.wishes.clone(),
            ..*self
        }
    }

    /// Solves one case.
    pub fn solve(&self, input: CaseInput<'_>) -> Result<Solved<'_>> {
        self.puzzle.solve(input, &self.engine)
    }

    /// The record of a case that this call has solved.
    pub fn record(&self, solved: &Solved<'_>) -> Record {
        solved.record(self.stats)
    }

    /// Gives `visit` the case under each shortest solution until it breaks, or once to say why there is none.
    pub fn solutions(
        &self,
        input: CaseInput<'_>,
        visit: impl FnMut(&Solved<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.solve(input)?.for_each_solution(&self.engine, visit).map(drop)
    }

    /// Solves lines of a case file on every core.
    pub fn records(&self, cases: &[String]) -> Vec<Result<Record>> {
        self.puzzle.records(cases, self.stats, &self.engine)
    }

    /// Gives `take` the index and the length of each position, on any thread and in any order. It fails with the
    /// first position that is no start.
    pub fn lengths(
        &self,
        positions: PositionArray<'_>,
        take: &(dyn Fn(usize, RowLength) + Sync),
    ) -> Result<(), (usize, Failure)> {
        self.puzzle.lengths(positions, &self.engine, take)
    }

    /// Counts the positions at each distance from a start or, if that was asked, to the goal.
    pub fn explore(&self, start: Start<'_>) -> Result<Census<String>> {
        let explore = if self.to_goal { Puzzle::explore_to_goal } else { Puzzle::explore };
        explore(&self.puzzle, start, &self.engine)
    }

    /// Predicts what solving one case would cost.
    pub fn estimate(&self, input: CaseInput<'_>) -> Result<Estimate> {
        self.puzzle.estimate(input, &self.engine)
    }

    /// Gives the cases that were wished for to `write`, each as a line without its end.
    pub fn generate(&self, write: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.puzzle.generate(&self.wishes, &self.engine, write)
    }
}
