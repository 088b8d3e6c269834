//! Files of cases. A reader does as little as it can, and leaves the rest to the workers.

use std::any::Any;
use std::io;
use std::sync::Arc;

use fewest_engine::Engine;
use fewest_formats::cases::{CaseFile, Chunk, Hint, Parser};
use fewest_formats::record::{Origin, Recorder, Searched, Status};
use fewest_formats::text::decode;
use fewest_formats::{AnyCase, Entries, Entry, Fault, Source};
use fewest_space::platform::Instant;

use crate::pipeline::{Block, Results, Worker};
use crate::{Exit, Puzzle, located};

/// How the files of a batch are read, and their records written.
#[derive(Clone, Copy, Debug)]
pub struct BatchSetup {
    /// Whether each case is a start line and then a goal line.
    pub pairs: bool,
    /// Whether a goal was given for the cases that bring none.
    pub has_goal: bool,
    /// The memory of the whole run, which one large case may take a part of.
    pub memory: u64,
    /// What writes the records.
    pub recorder: Recorder,
}

/// An open file of cases.
pub struct CaseReader<'p> {
    puzzle: &'p Puzzle,
    file: Arc<str>,
    recorder: Recorder,
    input: Input<'p>,
}

enum Input<'p> {
    Lines(Box<CaseFile<'p, Source<'p>>>),
    Entries(Entries<'p, AnyCase>),
}

impl<'p> CaseReader<'p> {
    /// Reads nothing yet. `file` is what messages and records call the source.
    pub fn new(puzzle: &'p Puzzle, file: Arc<str>, source: Source<'p>, setup: BatchSetup) -> Self {
        let text = puzzle.joined.text();
        let input = match text.own_entries(source, setup.memory) {
            Ok(entries) => Input::Entries(entries),
            Err(source) => {
                let lines = CaseFile::new(text, text.as_case_lines(source));
                Input::Lines(Box::new(lines.in_pairs(setup.pairs).with_given_goal(setup.has_goal)))
            }
        };
        Self { puzzle, file, recorder: setup.recorder, input }
    }

    /// The next cases, which may be none, without waiting for more than one. `None` is the end of the file.
    pub fn next_cases(&mut self, hints: &mut Vec<Hint>) -> io::Result<Option<Cases<'p>>> {
        let list = match &mut self.input {
            Input::Lines(lines) => {
                let chunk = lines.next_chunk();
                hints.append(&mut lines.take_hints());
                chunk?.map(List::Lines)
            }
            Input::Entries(next) => next()?.map(|entry| List::Entries(vec![entry])),
        };
        Ok(list.map(|list| Cases {
            puzzle: self.puzzle,
            file: self.file.clone(),
            recorder: self.recorder,
            list,
        }))
    }
}

/// Cases that were read together.
pub struct Cases<'p> {
    puzzle: &'p Puzzle,
    file: Arc<str>,
    pub(crate) recorder: Recorder,
    list: List,
}

/// Lines that are still text, or entries that are read already.
enum List {
    Lines(Chunk),
    Entries(Vec<Entry<AnyCase>>),
}

/// A case, or the line that spoils it and why.
type Found<'a> = Result<&'a dyn Any, (u64, &'a Fault)>;

impl Cases<'_> {
    /// Keeps the cases for which `keep`, asked once for each in order, says yes.
    pub fn retain(&mut self, mut keep: impl FnMut() -> bool) {
        match &mut self.list {
            List::Lines(lines) => lines.retain(keep),
            List::Entries(entries) => entries.retain(|_| keep()),
        }
    }

    /// The status in `record`, if that is a whole record that the recorder wrote for the case at `index`.
    pub fn status_in(&self, record: &[u8], index: usize, parser: &mut Parser) -> Option<Status> {
        self.visit(index, parser, |line, id, case| {
            let (puzzle, origin) = (&self.puzzle.joined, self.origin(line, id));
            let Ok(case) = case else { return self.recorder.status_in(record, puzzle.text(), origin, None) };
            let mut readings = puzzle.readings(case).into_iter();
            readings.find_map(|(text, case)| self.recorder.status_in(record, text, origin, Some(case)))
        })
    }

    /// Reads a case, and gives `visit` its line and its name too.
    fn visit<R>(
        &self,
        index: usize,
        parser: &mut Parser,
        visit: impl FnOnce(u64, Option<&str>, Found<'_>) -> R,
    ) -> R {
        match &self.list {
            List::Lines(lines) => {
                let (line, named) = (lines.line(index), parser.read(self.puzzle.joined.text(), lines, index));
                let case = named.case.as_ref().map(|case| &**case as _);
                visit(line, named.id.as_deref(), case.map_err(|fault| (line, fault)))
            }
            List::Entries(entries) => {
                let Entry { line, name, case, .. } = &entries[index];
                let (name, case) = (decode(name), case.as_ref().map(|case| &**case as _));
                let id = Some(&*name).filter(|name| !name.is_empty());
                visit(*line, id, case.map_err(|(line, fault)| (*line, fault)))
            }
        }
    }

    fn origin<'a>(&'a self, line: u64, id: Option<&'a str>) -> Origin<'a> {
        Origin { file: self.recorder.with_file.then_some(&self.file), line: Some(line), id }
    }

    /// Reads and solves any case, and writes its record.
    pub(crate) fn answer(&self, index: usize, worker: &mut Worker<'_>, results: &mut Results<'_, '_>) {
        let Worker { solver, parser } = worker;
        self.visit(index, parser, |line, id, case| {
            let refuse = |at: u64, fault: &Fault, results: &mut Results<'_, '_>| {
                self.recorder.write(self.origin(line, id), Err(fault), results.records());
                results.count(Status::Invalid);
                results.complain(Exit::BadInput, located(&self.file, at, fault));
            };
            let case = match case {
                Ok(case) => case,
                Err((at, fault)) => return refuse(at, fault, results),
            };
            let is_small = self.puzzle.joined.is_small(case);
            if !is_small {
                results.make_way();
            }
            let began = self.recorder.with_stats.then(Instant::now);
            let resumes = !is_small && solver.engine().settings().checkpoints.is_some();
            match self.puzzle.search(solver, case, resumes) {
                Ok(answer) => {
                    let searched = self.puzzle.searched(case, &answer, began.map(|began| began.elapsed()));
                    self.record(line, id, &searched, solver.engine(), results);
                }
                Err(failure) => refuse(line, &Fault::new(failure), results),
            }
        });
    }

    /// Counts a case that was searched, and writes its record.
    pub(crate) fn record(
        &self,
        line: u64,
        id: Option<&str>,
        searched: &Searched<'_>,
        engine: &Engine,
        results: &mut Results<'_, '_>,
    ) {
        results.count(searched.status());
        if searched.unanswered().is_some() {
            results.complain(
                Exit::Limit,
                located(&self.file, line, "a limit came before the count or the hints"),
            );
        }
        if let Some(doubt) = searched.doubt() {
            self.puzzle.report_doubt(doubt, Some((&self.file, line)), engine);
        }
        self.recorder.write(self.origin(line, id), Ok(searched), results.records());
    }
}

impl Block for Cases<'_> {
    fn cases(&self) -> usize {
        match &self.list {
            List::Lines(lines) => lines.len(),
            List::Entries(entries) => entries.len(),
        }
    }

    fn bytes(&self) -> usize {
        match &self.list {
            List::Lines(lines) => lines.bytes(),
            List::Entries(entries) => entries.iter().map(Entry::bytes).sum(),
        }
    }

    fn work(&self, worker: &mut Worker<'_>, results: &mut Results<'_, '_>) {
        match &self.list {
            List::Lines(lines) => self.puzzle.joined.answer_lines(self, lines, worker, results),
            List::Entries(_) => results.for_each(|index, results| self.answer(index, worker, results)),
        }
    }
}
