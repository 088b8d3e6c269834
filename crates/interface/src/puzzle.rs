//! An open puzzle: its rules in the engine, joined to its text.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fewest_engine::tables::TableInfo;
use fewest_engine::{
    Checkpoint, CheckpointHome, Checkpoints, Engine, Estimate, Positions, Settings, Solver, Unsupported,
};
use fewest_formats::cases::{Single, read_any_single};
use fewest_formats::record::{Searched, Stats};
use fewest_formats::text::tidy;
use fewest_formats::{Measure, Reading};
use fewest_space::platform::fs;
use fewest_space::{Census, Event, Scratch, lock};

use crate::alternatives::Alternatives;
use crate::joined::{AnyAnswer, AnyPuzzle, Joined, Root};
use crate::{CaseInput, Failure, NamedSource, Result, located};

/// A puzzle under one set of rules.
#[derive(Clone)]
pub struct Puzzle {
    /// What tells it from every other puzzle. A definition may be moved, but not changed.
    pub identity: String,
    /// The rule flags that are not at their defaults, each in one spelling. That of a switch is empty.
    pub flags: BTreeMap<String, String>,
    /// The puzzle and the flags that decide what a solution is.
    rules: String,
    /// Those that were reported, since each is said once.
    doubts: Arc<Mutex<Vec<&'static str>>>,
    pub(crate) joined: Arc<dyn AnyPuzzle>,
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
        D: Positions<Case: Send + Sync, Move: PartialEq> + Send + RefUnwindSafe + 'static,
        T: Reading<Case = D::Case, Move = D::Move, Position = D::Position> + Send + RefUnwindSafe + 'static,
    {
        let flags: BTreeMap<_, _> =
            flags.iter().filter_map(|(flag, value)| Some((flag.to_string(), value.clone()?))).collect();
        // A case names its own goal and size.
        let rules = flags.iter().filter(|(flag, _)| !["goal", "size"].contains(&flag.as_str()));
        let identity = identity.into();
        let rules = rules.fold(identity.clone(), |text, (flag, value)| format!("{text} --{flag} {value}"));
        Self { identity, flags, rules, doubts: Arc::default(), joined: Arc::new(Joined { domain, text }) }
    }

    /// A checksum of the puzzle and of the flags that decide what a solution is.
    pub fn rules_checksum(&self) -> u32 {
        crc32fast::hash(self.rules.as_bytes())
    }

    /// Fails if a case takes many lines, since `what` needs it on one.
    pub fn require_lines(&self, what: &str) -> Result<()> {
        self.joined.text().own_noun().map_or(Ok(()), |noun| {
            Err(Failure::usage(format_args!(
                "{what} does not apply to {noun}s, since no line or record holds a whole {noun}"
            )))
        })
    }

    pub(crate) fn refuse_ambiguity(&self, what: &str) -> Result<()> {
        self.joined.ambiguity().map_or(Ok(()), |ambiguity| Err(ambiguity.refusal(what)))
    }

    /// The puzzle that any of this one and `others` solves. They differ only in their goals.
    pub(crate) fn or_any_of(mut self, others: Vec<Self>) -> Self {
        if !others.is_empty() {
            let goals = [&self]
                .into_iter()
                .chain(&others)
                .map(|puzzle| puzzle.flags.get("goal").map_or("", |goal| goal));
            self.flags.insert("goal".into(), goals.collect::<Vec<_>>().join(" --goal "));
        }
        if !others.is_empty() || self.joined.text().has_variants() {
            let puzzles = [self.joined].into_iter().chain(others.into_iter().map(|puzzle| puzzle.joined));
            self.joined = Arc::new(Alternatives(puzzles.collect()));
        }
        self
    }

    /// An engine whose scratch folder, if it has one, serves the search that these words and the rules describe.
    pub(crate) fn with_scratch(
        &self,
        engine: &Engine,
        search: impl FnOnce() -> String,
    ) -> Result<Option<Engine>> {
        let Some((folder, part)) = engine.settings().scratch_folder.clone() else { return Ok(None) };
        self.refuse_ambiguity("--scratch")?;
        // A maze must fit in memory to be read, and its search grows no faster than it does.
        if self.joined.text().own_noun().is_some() {
            return Ok(None);
        }
        if self.joined.text().measure() == Measure::Cost {
            engine.budget().report(Event::Warning("the moves differ in cost, so the search stays in memory"));
            return Ok(None);
        }
        fs::create_dir_all(&folder).map_err(|error| Failure::unwritable(folder.display(), error))?;
        let search = format!("{} {:?}: {}", self.identity, self.flags, search());
        Ok(Some(engine.with(|settings| settings.scratch = Some(Arc::new(Scratch { folder, search, part })))))
    }

    /// Predicts what solving one case would cost.
    pub fn estimate(&self, input: CaseInput<'_>, engine: &Engine) -> Result<Estimate> {
        self.refuse_ambiguity("estimate")?;
        let (_, case) = self.read_case(input, engine)?;
        self.joined.estimate(&mut engine.solver(), &*case).map_err(|error| needs_ida("estimate", error))
    }

    /// Counts the positions at each distance from a start.
    pub fn explore(&self, start: Start<'_>, engine: &Engine) -> Result<Census<String>> {
        let explore = |root: Root<'_>| {
            let named = self.with_scratch(engine, || match &root {
                Root::Position(text) => format!("explore {text:?}"),
                Root::StartOf(case) => format!("explore {}", self.joined.text().spell(&**case)),
            })?;
            self.joined.explore(root, named.as_ref().unwrap_or(engine))
        };
        let case = match start {
            Start::Usual => return explore(Root::Position(None)),
            Start::Text(text) => return explore(Root::Position(Some(&tidy(text)))),
            Start::File(mut file) if let Some(text) = self.joined.text().for_lone_starts() => {
                let Single { line, named, .. } = read_any_single(&*text, &mut file.source)
                    .map_err(|error| Failure::reading(&file.name, error))?;
                named.case.map_err(|fault| Failure::usage(located(&file.name, line, fault)))?
            }
            Start::File(file) => self.read_case(CaseInput::File(file), engine)?.1,
        };
        explore(Root::StartOf(case))
    }

    /// Counts positions by the length of their shortest solution: those that a start reaches, or else all.
    pub fn explore_to_goal(&self, start: Start<'_>, engine: &Engine) -> Result<Census<String>> {
        self.refuse_ambiguity("--to-goal")?;
        let explore = |case: Option<&dyn Any>| {
            let name = || format!("to the goal {:?}", case.map(|case| self.joined.text().spell(case)));
            self.joined.explore_to_goal(case, self.with_scratch(engine, name)?.as_ref().unwrap_or(engine))
        };
        let input = match start {
            Start::Usual => return explore(None),
            Start::Text(text) => CaseInput::Line(text),
            Start::File(file) => CaseInput::File(file),
        };
        explore(Some(&*self.read_case(input, engine)?.1))
    }

    /// The start that the puzzle's definition gives.
    pub fn own_start(&self) -> Option<String> {
        self.joined.text().own_start()
    }

    /// Builds and stores the tables of the goal that the rules name.
    pub fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>> {
        self.require_lines("tables build")?;
        self.joined.build_tables(engine)
    }

    /// Solves a case, and if it `resumes`, does so from its checkpoint.
    pub(crate) fn search(&self, solver: &mut Solver<'_>, case: &dyn Any, resumes: bool) -> Result<AnyAnswer> {
        let Settings { wanted, hints, part, checkpoints, .. } = solver.engine().settings();
        if let Some(reason) = wanted.extra.and_then(|_| self.joined.refuses_longer(case)) {
            return Err(Failure::usage(format_args!(
                "--extra does not apply to this puzzle, since {reason}"
            )));
        }
        if let Some(ambiguity) = self.joined.ambiguity() {
            let has_file = matches!(checkpoints, Some(Checkpoints { home: CheckpointHome::File(_), .. }));
            let refused = [
                ("--part", part.is_some()),
                ("--checkpoint", has_file),
                ("--hints", *hints && self.flags.contains_key("auf")),
            ];
            if let Some((flag, _)) = refused.into_iter().find(|&(_, is_given)| is_given) {
                return Err(ambiguity.refusal(flag));
            }
        }
        if !resumes || self.joined.ambiguity().is_some() {
            return Ok(self.joined.solve(solver, case)?);
        }
        let name = || format!("{}: {}", self.rules, self.joined.text().spell(case));
        let (checkpoint, settings) = (Checkpoint::open(solver.engine(), name)?, solver.engine().settings());
        self.joined.resume(solver, case, checkpoint).map_err(|error| match settings {
            Settings { part: Some(_), .. } => needs_ida("--part", error),
            _ if error.algorithm != settings.algorithm => needs_ida("--checkpoint", error),
            _ => error.into(),
        })
    }

    /// An answer as a record wants it. It has statistics if its time is given.
    pub(crate) fn searched<'a>(
        &'a self,
        case: &'a dyn Any,
        answer: &'a AnyAnswer,
        elapsed: Option<Duration>,
    ) -> Searched<'a> {
        let mut searched = self.joined.searched(case, answer);
        searched.stats = elapsed.map(|elapsed| Stats {
            algorithm: answer.algorithm.name(),
            heuristic: self.joined.heuristic_name(),
            counters: answer.counters,
            elapsed,
        });
        searched
    }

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

impl fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Puzzle").field(&self.identity).field(&self.flags).finish()
    }
}

/// Where `explore` starts.
pub enum Start<'a> {
    /// At the start that a definition gives, or else at the goal.
    Usual,
    /// At a position.
    Text(&'a str),
    /// At the start of the case in a file.
    File(NamedSource<'a>),
}

impl<'a> Start<'a> {
    /// A position or all that a file holds or, without text, the usual start.
    pub fn of_text(text: Option<&'a str>) -> Self {
        match text {
            None => Self::Usual,
            Some(text) if text.trim().contains('\n') => Self::File(NamedSource::of_text(text)),
            Some(text) => Self::Text(text),
        }
    }
}

fn needs_ida(what: &str, error: Unsupported) -> Failure {
    Failure::usage(format_args!("{what} needs IDA*, which cannot serve this puzzle: {}", error.reason))
}
