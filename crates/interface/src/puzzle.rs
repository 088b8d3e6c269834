//! An open puzzle: its rules in the engine, joined to its text.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, Mutex};

use fewest_engine::tables::TableInfo;
use fewest_engine::{Answer, Checkpoint, Domain, Engine, Estimate, Settings, Solver, Unsupported};
use fewest_formats::cases::{Single, read_single};
use fewest_formats::text::tidy;
use fewest_formats::{Reading, Source, Spelling};
use fewest_space::{Census, Event, lock};

use crate::pipeline::{Results, Worker};
use crate::{CaseInput, CaseReader, Failure, Layout, NamedSource, Result, Solved, Wishes, located};

/// A puzzle under one set of rules.
#[derive(Clone)]
pub struct Puzzle {
    /// What tells it from every other puzzle. A definition may be moved, but not changed.
    pub identity: String,
    /// The rule flags that are not at their defaults, each in one spelling. That of a switch is empty.
    pub flags: BTreeMap<String, String>,
    calls: Arc<dyn Calls>,
}

impl Puzzle {
    /// Joins a puzzle's two halves. Each flag has `None` at its default.
    pub fn new<D, T>(
        domain: D,
        text: T,
        identity: impl Into<String>,
        flags: &[(&str, Option<String>)],
    ) -> Self
    where
        D: Domain + Send + RefUnwindSafe + 'static,
        T: Reading<Case = D::Case, Move = D::Move, Position = D::Position> + Send + RefUnwindSafe + 'static,
    {
        let flags: BTreeMap<_, _> =
            flags.iter().filter_map(|(flag, value)| Some((flag.to_string(), value.clone()?))).collect();
        // A case names its own goal and size.
        let rules = flags.iter().filter(|(flag, _)| !["goal", "size"].contains(&flag.as_str()));
        let identity = identity.into();
        let rules = rules.fold(identity.clone(), |text, (flag, value)| format!("{text} --{flag} {value}"));
        Self { identity, flags, calls: Arc::new(Typed { domain, text, rules, doubts: Mutex::default() }) }
    }
}

impl Deref for Puzzle {
    type Target = dyn Calls;

    fn deref(&self) -> &Self::Target {
        &*self.calls
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Puzzle").field(&self.identity).field(&self.flags).finish()
    }
}

/// Where `explore` starts.
pub enum Start<'a> {
    /// At the goal.
    Goal,
    /// At a position.
    Text(&'a str),
    /// At the start of the case in a file.
    File(NamedSource<'a>),
}

/// What can be asked of any puzzle.
pub trait Calls: Send + Sync + RefUnwindSafe {
    /// Solves one case.
    fn solve<'p>(&'p self, input: CaseInput<'_>, engine: &Engine) -> Result<Box<dyn Solved + 'p>>;

    /// Predicts what solving one case would cost.
    fn estimate(&self, input: CaseInput<'_>, engine: &Engine) -> Result<Estimate>;

    /// A checksum of the puzzle and of the flags that decide what a solution is.
    fn rules_checksum(&self) -> u32;

    /// Opens a file of cases.
    fn case_file<'p>(&'p self, source: Source<'p>, layout: Layout) -> Box<dyn CaseReader<'p> + 'p>;

    /// Counts the positions at each distance from a start.
    fn explore(&self, start: Start<'_>, engine: &Engine) -> Result<Census<String>>;

    /// Gives seeded cases to `write`, each as a line.
    fn generate(
        &self,
        wishes: &Wishes,
        engine: &Engine,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()>;

    /// Replays a JSON Lines record and, if it should be `optimal`, solves its case again.
    fn verify(
        &self,
        record: &[u8],
        optimal: bool,
        worker: &mut Worker<'_>,
        results: &mut Results<'_, '_>,
    ) -> Result<()>;

    /// Builds and stores the tables of the goal that the rules name.
    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>>;

    /// Fails if a case takes many lines, since `what` needs it on one.
    fn require_lines(&self, what: &str) -> Result<()>;
}

/// The one implementation of [`Calls`].
pub(crate) struct Typed<D, T> {
    pub(crate) domain: D,
    pub(crate) text: T,
    /// The puzzle and the flags that decide what a solution is.
    rules: String,
    /// Those that were reported, since each is said once.
    doubts: Mutex<Vec<&'static str>>,
}

impl<D, T> Typed<D, T> {
    #[cold]
    pub(crate) fn report_doubt(&self, doubt: &'static str, place: Option<(&str, u64)>, engine: &Engine) {
        let mut reported = lock(&self.doubts);
        if !reported.contains(&doubt) {
            reported.push(doubt);
            drop(reported);
            engine
                .report(Event::Hint(&place.map_or(doubt.into(), |(file, line)| located(file, line, doubt))));
        }
    }
}

impl<D: Domain, T: Spelling<Case = D::Case, Move = D::Move>> Typed<D, T> {
    /// Solves a case from its checkpoint, if the engine keeps any.
    #[inline(never)]
    pub(crate) fn resume(&self, solver: &mut Solver<'_>, case: &D::Case) -> Result<Answer<D::Move>> {
        let checkpoint = Checkpoint::open(solver.engine(), || {
            let mut text = format!("{}: ", self.rules).into_bytes();
            self.text.write_start(case, &mut text);
            text.extend(b" -> ");
            self.text.write_goal(case, &mut text);
            String::from_utf8_lossy(&text).into_owned()
        })?;
        let settings = solver.engine().settings();
        solver.resume(&self.domain, case, checkpoint).map_err(|error| match settings {
            Settings { part: Some(_), .. } => needs_ida("--part", error),
            _ if error.algorithm != settings.algorithm => needs_ida("--checkpoint", error),
            _ => error.into(),
        })
    }
}

fn needs_ida(what: &str, error: Unsupported) -> Failure {
    Failure::usage(format_args!("{what} needs IDA*, which cannot serve this puzzle: {}", error.reason))
}

impl<D, T> Calls for Typed<D, T>
where
    D: Domain + Send + RefUnwindSafe,
    T: Reading<Case = D::Case, Move = D::Move, Position = D::Position> + Send + RefUnwindSafe,
{
    fn solve<'p>(&'p self, input: CaseInput<'_>, engine: &Engine) -> Result<Box<dyn Solved + 'p>> {
        self.solve_one(input, engine)
    }

    fn estimate(&self, input: CaseInput<'_>, engine: &Engine) -> Result<Estimate> {
        engine
            .solver()
            .estimate(&self.domain, &self.read_case(input, engine)?.1)
            .map_err(|error| needs_ida("estimate", error))
    }

    fn rules_checksum(&self) -> u32 {
        crc32fast::hash(self.rules.as_bytes())
    }

    fn case_file<'p>(&'p self, source: Source<'p>, layout: Layout) -> Box<dyn CaseReader<'p> + 'p> {
        self.open_cases(source, layout)
    }

    fn explore(&self, start: Start<'_>, engine: &Engine) -> Result<Census<String>> {
        let start = match start {
            Start::Goal => self.text.position(None)?,
            Start::Text(text) => self.text.position(Some(&tidy(text)))?,
            Start::File(file) if let Some(text) = self.text.for_lone_starts() => {
                let Single { line, named, .. } =
                    read_single(&text, file.source).map_err(|error| Failure::reading(&file.name, error))?;
                text.start_of(named.case.map_err(|fault| Failure::usage(located(&file.name, line, fault)))?)
            }
            Start::File(file) => self.text.start_of(self.read_case(CaseInput::File(file), engine)?.1),
        };
        Ok(engine.explore(&self.domain, &start)?.map(|position| {
            let mut text = Vec::new();
            self.text.write_position(&position, &mut text);
            String::from_utf8_lossy(&text).into_owned()
        }))
    }

    fn generate(
        &self,
        wishes: &Wishes,
        engine: &Engine,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        self.require_lines("generate")?;
        self.generate_cases(wishes, engine, write)
    }

    fn verify(
        &self,
        record: &[u8],
        optimal: bool,
        worker: &mut Worker<'_>,
        results: &mut Results<'_, '_>,
    ) -> Result<()> {
        self.verify_record(record, optimal, worker, results)
    }

    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>> {
        self.require_lines("tables build")?;
        Ok(engine.build_tables(&self.domain, &self.text.position(None)?)?)
    }

    fn require_lines(&self, what: &str) -> Result<()> {
        T::OWN_FORMAT.map_or(Ok(()), |format| {
            let noun = format.noun;
            Err(Failure::usage(format_args!(
                "{what} does not apply to {noun}s, since no line or record holds a whole {noun}"
            )))
        })
    }
}
