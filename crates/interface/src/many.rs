//! Many cases that a program holds, solved on every core.

use std::any::Any;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, OnceLock};

use fewest_engine::{Engine, Solver};
use fewest_formats::CellNumbers;
use fewest_formats::record::Record;
use fewest_space::{Length, Outcome, StopToken, lock};

use crate::pipeline::{self, Block, Collector, Results, Worker};
use crate::{CaseInput, Exit, Failure, Puzzle, Result};

/// Positions of one shape, as numbers.
#[derive(Clone, Copy, Debug)]
pub struct PositionArray<'a> {
    /// One position after another. What is left over after the last whole one is not read.
    pub numbers: &'a [u16],
    /// The cells of each.
    pub cells: NonZeroUsize,
    /// How many of those stand in a row.
    pub columns: NonZeroUsize,
}

impl PositionArray<'_> {
    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> CellNumbers<'_> {
        let cells = self.cells.get();
        CellNumbers { numbers: &self.numbers[index * cells..][..cells], columns: self.columns }
    }
}

/// What is proved of the length of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowLength {
    /// It is this.
    Solved(Length),
    /// There is no solution.
    Unsolvable,
    /// A limit came first.
    Stopped,
}

impl RowLength {
    #[inline(always)]
    pub(crate) fn of<M>(outcome: &Outcome<M>) -> Self {
        match *outcome {
            Outcome::Solved { length, .. } => Self::Solved(length),
            Outcome::Unsolvable(_) => Self::Unsolvable,
            Outcome::Stopped { .. } => Self::Stopped,
        }
    }
}

/// Positions on their way through [`Puzzle::lengths`].
pub(crate) struct Rows<'a> {
    puzzle: &'a Puzzle,
    pub(crate) positions: PositionArray<'a>,
    pub(crate) take: &'a (dyn Fn(usize, RowLength) + Sync),
    first_failure: Mutex<Option<(usize, Failure)>>,
}

impl Rows<'_> {
    /// Answers a position that the fast path has left.
    pub(crate) fn answer(&self, index: usize, solver: &mut Solver<'_>, results: &mut Results<'_, '_>) {
        let input = CaseInput::Cells(self.positions.get(index));
        match self.puzzle.solve_among_others(input, solver, results) {
            Ok(solved) => (self.take)(index, RowLength::of(&solved.searched(false).outcome)),
            Err(failure) => {
                let mut first = lock(&self.first_failure);
                first.take_if(|(earliest, _)| *earliest > index);
                first.get_or_insert((index, failure));
            }
        }
    }
}

impl Puzzle {
    /// Gives `take` the index and the length of each position, on any thread and in any order. It fails with the
    /// first position that is no start.
    pub fn lengths(
        &self,
        positions: PositionArray<'_>,
        engine: &Engine,
        take: &(dyn Fn(usize, RowLength) + Sync),
    ) -> Result<(), (usize, Failure)> {
        let count = positions.numbers.len() / positions.cells;
        let rows = Rows { puzzle: self, positions, take, first_failure: Mutex::default() };
        engine.expect_cases(count as u64);
        share(count, engine, &|worker, results| self.joined.answer_rows(&rows, &mut worker.solver, results));
        engine.expect_cases(0);
        lock(&rows.first_failure).take().map_or(Ok(()), Err)
    }

    /// The record of each case, in order.
    pub fn records(&self, cases: &[String], with_stats: bool, engine: &Engine) -> Vec<Result<Record>> {
        let records: Vec<_> = cases.iter().map(|_| OnceLock::new()).collect();
        share(cases.len(), engine, &|worker, results| {
            results.for_each(|index, results| {
                let solved =
                    self.solve_among_others(CaseInput::of_line(&cases[index]), &mut worker.solver, results);
                records[index].get_or_init(|| solved.map(|solved| solved.record(with_stats)));
            });
        });
        let unbegun = || Err(Failure::new(Exit::Limit, "the search was interrupted"));
        records.into_iter().map(|record| record.into_inner().unwrap_or_else(unbegun)).collect()
    }
}

type Work<'a> = &'a (dyn Fn(&mut Worker<'_>, &mut Results<'_, '_>) + Sync);

/// Has the pipeline's workers share `count` cases, whose answers go elsewhere than into its output.
pub(crate) fn share(count: usize, engine: &Engine, work: Work<'_>) {
    let panic = Mutex::new(None);
    pipeline::run(engine, &mut Collector::default(), |feeder| {
        feeder.push(Shared { count, work, panic: &panic });
        Ok(())
    });
    if let Some(payload) = lock(&panic).take() {
        resume_unwind(payload);
    }
}

struct Shared<'a> {
    count: usize,
    work: Work<'a>,
    /// That of a worker, which is passed to the caller. The pipeline would wait for ever for a thread that it ended.
    panic: &'a Mutex<Option<Box<dyn Any + Send>>>,
}

impl Block for Shared<'_> {
    fn cases(&self) -> usize {
        self.count
    }

    fn bytes(&self) -> usize {
        0
    }

    fn work(&self, worker: &mut Worker<'_>, results: &mut Results<'_, '_>) {
        let engine = worker.solver.engine();
        if !engine.settings().stop.as_ref().is_some_and(StopToken::is_stopped) && lock(self.panic).is_none() {
            let Err(payload) = catch_unwind(AssertUnwindSafe(|| (self.work)(worker, results))) else {
                return;
            };
            *lock(self.panic) = Some(payload);
            // Its buffers may hold marks, so no later case may get them.
            std::mem::forget(std::mem::replace(&mut worker.solver, engine.solver()));
        }
        results.for_each(|_, _| {});
    }
}

#[test]
fn a_panic_of_a_worker_reaches_the_caller() {
    let engine = Engine::new(Default::default());
    let work: Work<'_> = &|_, results| results.for_each(|index, _| assert_ne!(index, 70));
    assert!(catch_unwind(AssertUnwindSafe(|| share(100, &engine, work))).is_err());
}
