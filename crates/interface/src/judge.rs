//! The exact input and output of online judges.

use fewest_engine::{Domain, Engine, SeededRandom};
use fewest_formats::record::{Status, limit_reason};
use fewest_formats::{Entry, Measure, ReadError, Source};
use fewest_space::{Detail, Outcome};

use crate::pipeline::{Block, Feeder, Results, Worker};
use crate::{Check, Exit, Failure, located};

/// The cases of a regular file go to the workers in blocks of about this many bytes.
const BLOCK_BYTES: usize = 64 << 10;

/// The most cases of an input whose statement sets no limit.
pub const MOST_CASES: usize = 100_000;

/// A problem of an online judge.
#[derive(Clone, Copy, Debug)]
pub struct Judge {
    /// What `fewest judge` calls it.
    pub name: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// What it asks, in a line.
    pub about: &'static str,
    /// How much of a solution it wants.
    pub detail: Detail,
    /// Reads an input, and hands its cases to the run.
    pub read: fn(Source<'_>, JudgeRun<'_, '_>) -> Result<(), ReadError>,
    /// How a contestant's output is judged.
    pub check: Check,
    /// How many cases an input usually has, and the most that the statement allows.
    pub cases: (usize, usize),
    /// Writes an input within the statement's limits, with a case of each of these kinds.
    pub generate: fn(&[Edge], &mut SeededRandom, &Engine) -> Result<String, Failure>,
}

/// A kind of case. One that a statement rules out is replaced by a random one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// It is solved at the start, or as small as can be.
    Least,
    /// It has no solution, or nothing to count.
    Unsolvable,
    /// It needs the most moves, or is as large as can be.
    Farthest,
    /// Any other.
    Random,
}

impl Judge {
    /// A seeded input. Any six cases in a row, or any six seeds in a row, have every kind.
    pub fn input(&self, seed: u64, cases: Option<usize>, engine: &Engine) -> Result<String, Failure> {
        let (usual, most) = self.cases;
        let cases = cases.unwrap_or(usual);
        if !(1..=most).contains(&cases) {
            return Err(Failure::usage(format_args!("an input of {} has 1 to {most} cases", self.name)));
        }
        let kinds = [Edge::Random, Edge::Least, Edge::Random, Edge::Unsolvable, Edge::Random, Edge::Farthest];
        let edges: Vec<Edge> = kinds.into_iter().cycle().skip((seed % 6) as usize).take(cases).collect();
        (self.generate)(&edges, &mut SeededRandom::new(seed), engine)
    }
}

/// Where the cases of a judge's input go.
pub struct JudgeRun<'a, 'p> {
    /// The way to the workers.
    pub feeder: Feeder<'a, 'p>,
    /// The engine of the workers.
    pub engine: &'a Engine,
    /// What messages call the input.
    pub name: &'p str,
    /// Whether the input may pause, in which case no answer may wait for the next case.
    pub may_wait: bool,
    /// Whether the answers go to a terminal, which no name may steer.
    pub is_for_terminal: bool,
}

impl<'p> JudgeRun<'_, 'p> {
    /// Solves each case that `read` gives, up to the first bad one. `reply` is told how many came before.
    pub fn solve_each<D: Domain<Case: Send + Sync> + Copy + Send + 'p>(
        self,
        domain: D,
        read: impl FnMut() -> Result<Option<Entry<D::Case>>, ReadError>,
        reply: impl Fn(u64, &[u8], &D::Case, &Outcome<D::Move>, &mut Vec<u8>) + Copy + Send + Sync + 'p,
    ) -> Result<(), ReadError> {
        let file = self.name;
        self.answer_each(read, move |line, name, case, worker, results| {
            if !domain.is_small(case) {
                results.make_way();
            }
            let outcome = match worker.solver.solve(&domain, case) {
                Ok(answer) => answer.outcome,
                Err(error) => return results.complain(Exit::BadInput, located(file, line, error)),
            };
            results.count(Status::of(&outcome));
            reply(results.position(), name, case, &outcome, results.records());
            if let Outcome::Stopped { limit, lower_bound } = outcome {
                results.complain(
                    Exit::Limit,
                    located(file, line, limit_reason(limit, lower_bound, Measure::Moves)),
                );
            }
        })
    }

    /// Has a worker call `answer` with the line, the name and the case of each entry that `read` gives.
    pub fn answer_each<C: Send + Sync + 'p>(
        self,
        mut read: impl FnMut() -> Result<Option<Entry<C>>, ReadError>,
        answer: impl Fn(u64, &[u8], &C, &mut Worker<'_>, &mut Results<'_, '_>) + Copy + Send + Sync + 'p,
    ) -> Result<(), ReadError> {
        let (mut entries, mut bytes, mut cases) = (Vec::new(), 0, 0);
        loop {
            let goes_on = read().and_then(|entry| {
                let Some(entry) = entry else { return Ok(false) };
                bytes += entry.bytes();
                entries.push((entry.line, entry.name, entry.case.map_err(|(line, fault)| fault.at(line))?));
                Ok(true)
            });
            if !matches!(goes_on, Ok(true)) || self.may_wait || bytes >= BLOCK_BYTES {
                cases += entries.len() as u64;
                self.engine.expect_cases(cases);
                self.feeder.push(JudgeBlock {
                    entries: std::mem::take(&mut entries).into(),
                    bytes: std::mem::take(&mut bytes),
                    answer,
                });
            }
            if !goes_on? {
                return Ok(());
            }
        }
    }
}

struct JudgeBlock<C, A> {
    entries: Box<[(u64, Vec<u8>, C)]>,
    bytes: usize,
    answer: A,
}

impl<C: Send + Sync, A: Fn(u64, &[u8], &C, &mut Worker<'_>, &mut Results<'_, '_>) + Send + Sync> Block
    for JudgeBlock<C, A>
{
    fn cases(&self) -> usize {
        self.entries.len()
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn work(&self, worker: &mut Worker<'_>, results: &mut Results<'_, '_>) {
        results.for_each(|index, results| {
            let (line, name, case) = &self.entries[index];
            (self.answer)(*line, name, case, worker, results);
        });
    }
}
