//! Files of cases. A reader does as little as it can, and leaves the rest to the workers.

use std::io;

use fewest_engine::{Domain, Solver};
use fewest_formats::cases::{CaseFile, Chunk, Hint, Parser};
use fewest_formats::record::{Origin, Recorder, Status};
use fewest_formats::text::decode;
use fewest_formats::{Entries, Entry, Fault, Reading, Source};
use fewest_space::platform::Instant;

use crate::pipeline::{Results, Worker};
use crate::puzzle::Typed;
use crate::solve::searched;
use crate::{Exit, located};

/// What the user said of a case file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// Whether each case is a start line and then a goal line.
    pub pairs: bool,
    /// Whether a goal was given for the cases that bring none.
    pub has_goal: bool,
    /// The memory of the whole run, which one large case may take a part of.
    pub memory: u64,
}

/// An open file of cases.
pub trait CaseReader<'p>: Send {
    /// The next cases, which may be none, without waiting for more than one. `None` is the end of the file.
    fn next_cases(&mut self, hints: &mut Vec<Hint>) -> io::Result<Option<Box<dyn Cases + 'p>>>;
}

/// Cases that were read together.
pub trait Cases: Send + Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// Roughly the memory that they hold.
    fn bytes(&self) -> usize;

    /// Keeps the cases for which `keep`, asked once for each in order, says yes.
    fn retain(&mut self, keep: &mut dyn FnMut() -> bool);

    /// Solves the cases that `results` is for, and writes their records.
    fn answer(&self, file: &str, recorder: Recorder, worker: &mut Worker<'_>, results: &mut Results<'_, '_>);

    /// The status in `record`, if that is a whole record that the recorder wrote for the case at `index`.
    fn status_in(
        &self,
        record: &[u8],
        index: usize,
        file: &str,
        recorder: Recorder,
        parser: &mut Parser,
    ) -> Option<Status>;
}

/// One case of a list.
struct Found<'a, C> {
    line: u64,
    id: Option<&'a str>,
    /// The case, or the line that spoils it and why.
    case: Result<&'a C, (u64, &'a Fault)>,
}

impl<'a, C> Found<'a, C> {
    #[inline(always)]
    fn origin(&self, file: &'a str, recorder: Recorder) -> Origin<'a> {
        Origin { file: recorder.with_file.then_some(file), line: Some(self.line), id: self.id }
    }
}

/// Lines that are still text, or entries that are read already.
trait List<T: Reading>: Send + Sync {
    fn count(&self) -> usize;
    fn bytes(&self) -> usize;
    fn retain(&mut self, keep: &mut dyn FnMut() -> bool);
    fn visit<R>(
        &self,
        text: &T,
        parser: &mut Parser,
        index: usize,
        visit: impl FnOnce(Found<'_, T::Case>) -> R,
    ) -> R;
}

impl<T: Reading> List<T> for Chunk {
    fn count(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        Chunk::bytes(self)
    }

    fn retain(&mut self, keep: &mut dyn FnMut() -> bool) {
        Chunk::retain(self, keep);
    }

    #[inline(always)]
    fn visit<R>(
        &self,
        text: &T,
        parser: &mut Parser,
        index: usize,
        visit: impl FnOnce(Found<'_, T::Case>) -> R,
    ) -> R {
        // Each way has a place of its own, since moving a case costs as much as reading it.
        let (line, plain) = (self.line(index), self.plain_case(text, index));
        let named;
        visit(match &plain {
            Some(case) => Found { line, id: None, case: Ok(case) },
            None => {
                named = parser.read(text, self, index);
                Found {
                    line,
                    id: named.id.as_deref(),
                    case: named.case.as_ref().map_err(|fault| (line, fault)),
                }
            }
        })
    }
}

impl<T: Reading> List<T> for Vec<Entry<T::Case>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        self.iter().map(Entry::bytes).sum()
    }

    fn retain(&mut self, keep: &mut dyn FnMut() -> bool) {
        Vec::retain(self, |_| keep());
    }

    fn visit<R>(
        &self,
        _: &T,
        _: &mut Parser,
        index: usize,
        visit: impl FnOnce(Found<'_, T::Case>) -> R,
    ) -> R {
        let Entry { line, name, case, .. } = &self[index];
        let (name, case) = (decode(name), case.as_ref().map_err(|(line, fault)| (*line, fault)));
        visit(Found { line: *line, id: Some(&*name).filter(|name| !name.is_empty()), case })
    }
}

/// A puzzle, with a reader or a list of its cases.
struct With<'p, D, T, X>(&'p Typed<D, T>, X);

impl<'p, D: Domain, T: Reading<Case = D::Case, Move = D::Move>> CaseReader<'p>
    for With<'p, D, T, CaseFile<'p, T, Source<'p>>>
{
    fn next_cases(&mut self, hints: &mut Vec<Hint>) -> io::Result<Option<Box<dyn Cases + 'p>>> {
        let chunk = self.1.next_chunk();
        hints.append(&mut self.1.take_hints());
        Ok(chunk?.map(|chunk| Box::new(With(self.0, chunk)) as _))
    }
}

impl<'p, D: Domain, T: Reading<Case = D::Case, Move = D::Move>> CaseReader<'p>
    for With<'p, D, T, Entries<'p, D::Case>>
{
    fn next_cases(&mut self, _: &mut Vec<Hint>) -> io::Result<Option<Box<dyn Cases + 'p>>> {
        Ok(self.1()?.map(|entry| Box::new(With(self.0, vec![entry])) as _))
    }
}

impl<D: Domain, T: Reading<Case = D::Case, Move = D::Move>, L: List<T>> Cases for With<'_, D, T, L> {
    fn count(&self) -> usize {
        self.1.count()
    }

    fn bytes(&self) -> usize {
        self.1.bytes()
    }

    fn retain(&mut self, keep: &mut dyn FnMut() -> bool) {
        self.1.retain(keep);
    }

    fn answer(&self, file: &str, recorder: Recorder, worker: &mut Worker<'_>, results: &mut Results<'_, '_>) {
        let (Self(puzzle, list), Worker { solver, parser }) = (self, worker);
        results.for_each(
            #[inline(always)]
            |index, results| {
                list.visit(
                    &puzzle.text,
                    parser,
                    index,
                    #[inline(always)]
                    |found| {
                        let origin = found.origin(file, recorder);
                        let unanswered = match found.case {
                            Ok(case) => puzzle
                                .answer(solver, recorder, (file, origin), case, results)
                                .err()
                                .map(|fault| (found.line, fault)),
                            Err((line, fault)) => Some((line, fault.clone())),
                        };
                        if let Some((line, fault)) = unanswered {
                            recorder.write(&puzzle.text, origin, Err(&fault), results.records());
                            results.count(Status::Invalid);
                            results.complain(Exit::BadInput, located(file, line, fault));
                        }
                    },
                );
            },
        );
    }

    fn status_in(
        &self,
        record: &[u8],
        index: usize,
        file: &str,
        recorder: Recorder,
        parser: &mut Parser,
    ) -> Option<Status> {
        let text = &self.0.text;
        self.1.visit(text, parser, index, |found| {
            recorder.status_in(record, text, found.origin(file, recorder), found.case.ok())
        })
    }
}

impl<D: Domain, T: Reading<Case = D::Case, Move = D::Move>> Typed<D, T> {
    pub(crate) fn open_cases<'p>(
        &'p self,
        source: Source<'p>,
        layout: Layout,
    ) -> Box<dyn CaseReader<'p> + 'p> {
        // A constant test, so that only one of the readers is compiled for each puzzle.
        if const { T::OWN_FORMAT.is_some() } {
            Box::new(With(self, (T::OWN_FORMAT.expect("it was just seen").open)(source, layout.memory)))
        } else {
            Box::new(With(
                self,
                CaseFile::new(&self.text, self.text.as_case_lines(source))
                    .in_pairs(layout.pairs)
                    .with_given_goal(layout.has_goal),
            ))
        }
    }

    /// Solves a case and writes its record, unless the chosen algorithm cannot serve it.
    #[inline(always)]
    fn answer(
        &self,
        solver: &mut Solver<'_>,
        recorder: Recorder,
        (file, origin): (&str, Origin<'_>),
        case: &T::Case,
        results: &mut Results<'_, '_>,
    ) -> Result<(), Fault> {
        let is_small = self.domain.is_small(case);
        if !is_small {
            results.make_way();
        }
        let began = recorder.with_stats.then(Instant::now);
        let (resumed, result);
        let answer = if !is_small && solver.engine().settings().checkpoints.is_some() {
            resumed = self.resume(solver, case);
            resumed.as_ref().map_err(Fault::new)?
        } else {
            result = solver.solve(&self.domain, case);
            result.as_ref().map_err(Fault::new)?
        };
        let status = Status::with(&answer.outcome, answer.findings.as_deref());
        results.count(status);
        if answer.findings.as_ref().is_some_and(|findings| findings.unanswered.is_some()) {
            results.complain(
                Exit::Limit,
                located(file, origin.line.unwrap_or(0), "a limit came before the count or the hints"),
            );
        }
        if let Some(doubt) = self.text.doubt(case, status == Status::Unsolvable) {
            self.report_doubt(doubt, origin.line.map(|line| (file, line)), solver.engine());
        }
        recorder.write(
            &self.text,
            origin,
            Ok(searched(case, answer, began.map(|began| began.elapsed()), self.domain.heuristic_name())),
            results.records(),
        );
        Ok(())
    }
}
