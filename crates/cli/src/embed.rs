//! The command's flags and calls, for a program that lives on after them.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use clap::Parser;
use fewest_engine::{Engine, Settings};
use fewest_formats::Source;
use fewest_formats::record::{Format, Recorder};
use fewest_interface::pipeline::Collector;
use fewest_interface::{
    CaseInput, Failure, Layout, NamedSource, Puzzle, Result, Solved, Start, Wishes, pipeline, write_estimate,
};
use fewest_space::{Observer, StopToken, lock};

use crate::args::{Arguments, Command, Limits};
use crate::commands::batch::feed::Portion;
use crate::process;

/// The engines of one process, by their threads and memory. Calls that agree on those share cores and tables.
#[derive(Default)]
pub struct Engines(Mutex<Vec<(Allowance, Engine)>>);

type Allowance = (Option<NonZeroUsize>, Option<u64>);

impl Engines {
    fn engine(&self, limits: &Limits, adjust: impl FnOnce(&mut Settings)) -> Result<Engine> {
        let (mut engines, allowance) = (lock(&self.0), (limits.threads, limits.memory));
        // Tables that were built under another allowance would stand outside this one.
        engines.retain(|(known, _)| known.1 == allowance.1);
        if engines.iter().all(|(known, _)| *known != allowance) {
            engines.push((allowance, Engine::new(process::settings(limits)?)));
        }
        let (_, engine) = engines.iter().find(|(known, _)| *known == allowance).expect("it was just added");
        Ok(engine.with(|settings| {
            settings.timeout = limits.timeout;
            adjust(settings);
        }))
    }
}

/// A command line without its case, ready for any number of cases.
pub struct Call {
    puzzle: Puzzle,
    engine: Engine,
    recorder: Recorder,
    wishes: Wishes,
}

/// What [`Call::solve`] gives for one solution.
pub struct Reply {
    /// The JSON record.
    pub record: String,
    /// The name of each move of the solution or, if none is proved shortest, of the best.
    pub moves: Option<Vec<String>>,
    /// An SVG picture, if one was asked for and can be drawn.
    pub picture: Option<String>,
}

impl Call {
    /// Reads `solve`, `estimate`, `explore` or `generate`, a puzzle, and flags as `--name=value`.
    pub fn new(arguments: &[String], engines: &Engines) -> Result<Self> {
        let command =
            Arguments::try_parse_from(["fewest"].into_iter().chain(arguments.iter().map(String::as_str)))
                .map_err(|error| {
                    let text = error.render().to_string();
                    Failure::usage(
                        text.split("\n\nUsage")
                            .next()
                            .and_then(|text| text.split("\n\nFor more").next())
                            .unwrap_or_default()
                            .trim_start_matches("error: ")
                            .trim(),
                    )
                })?
                .command;
        let mut wishes = Wishes::default();
        let (puzzle, engine) = match &command {
            Command::Solve(args) => {
                args.check()?;
                (
                    args.case.puzzle.open_quietly(&args.search.limits)?,
                    engines.engine(&args.search.limits, |settings| args.adjust(settings)),
                )
            }
            Command::Estimate(args) => (
                args.case.puzzle.open_quietly(&args.limits)?,
                engines.engine(&args.limits, |settings| settings.max_length = args.max_length),
            ),
            Command::Explore(args) => (
                args.puzzle.open_quietly(&args.limits)?,
                engines.engine(&args.limits, |settings| settings.max_length = args.max_length),
            ),
            Command::Generate(args) => {
                wishes = args.wishes();
                (args.puzzle.open_quietly(&args.limits)?, engines.engine(&args.limits, |_| {}))
            }
            _ => return Err(Failure::usage("only the command itself does that")),
        };
        let engine = engine?.with(|settings| settings.puzzle = Some(puzzle.identity.as_str().into()));
        let recorder = if let Command::Solve(args) = &command {
            args.search.recorder(&puzzle)
        } else {
            Recorder::default()
        };
        Ok(Self { puzzle, engine, recorder, wishes })
    }

    /// The same call, ended by `stop` and heard by `observer`.
    pub fn watched(&self, stop: &StopToken, observer: Arc<dyn Observer>) -> Self {
        let engine = self
            .engine
            .with(|settings| (settings.stop, settings.observer) = (Some(stop.clone()), Some(observer)));
        Self { puzzle: self.puzzle.clone(), engine, recorder: self.recorder, wishes: self.wishes.clone() }
    }

    fn reply(&self, solved: &dyn Solved, draws: bool) -> Reply {
        let (mut record, answer) = (Vec::new(), solved.answer());
        solved.write(self.recorder, None, &mut record);
        let moves = answer.outcome.moves().map(Vec::from).or_else(|| Some(answer.findings?.best?.moves));
        Reply {
            record: String::from_utf8_lossy(&record).into_owned(),
            picture: draws.then(|| solved.picture().ok()).flatten(),
            moves,
        }
    }

    /// Solves one case.
    pub fn solve(&self, start: &str, draws: bool) -> Result<Reply> {
        Ok(self.reply(&*self.puzzle.solve(input(start), &self.engine)?, draws))
    }

    /// Gives `visit` each shortest solution of one case, for as long as it says to go on.
    pub fn solutions(&self, start: &str, visit: &mut dyn FnMut(Reply) -> bool) -> Result<()> {
        let mut solved = self.puzzle.solve(input(start), &self.engine)?;
        let ending = solved.for_each_solution(&self.engine, &mut |solved| {
            visit(self.reply(solved, false)).then_some(()).ok_or(Failure::PipeClosed)
        });
        if let Err(Failure::PipeClosed) = ending { Ok(()) } else { ending }
    }

    /// Solves the cases of some text on every core, and gives their records and the messages about them.
    pub fn batch(&self, text: Source<'_>, cases: u64) -> Collector {
        let (mut results, layout) = (
            Collector::default(),
            Layout { pairs: false, has_goal: true, memory: self.engine.settings().search_memory() },
        );
        self.engine.expect_cases(cases);
        pipeline::run(&self.engine, &mut results, |feeder| {
            let mut reader = self.puzzle.case_file(text, layout);
            while let Some(cases) = reader
                .next_cases(&mut Vec::new())
                .map_err(Failure::usage)?
                .filter(|_| self.engine.settings().stop.as_ref().is_none_or(|stop| !stop.is_stopped()))
            {
                feeder.push(Portion { file: "".into(), cases, recorder: self.recorder });
            }
            Ok(())
        });
        self.engine.expect_cases(0);
        results
    }

    /// The engine.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The JSON record of `explore`.
    pub fn explore(&self, start: Option<&str>) -> Result<String> {
        let start = start.map_or(Start::Goal, |text| {
            if text.trim().contains('\n') {
                Start::File(NamedSource::of_text(text))
            } else {
                Start::Text(text)
            }
        });
        Ok(fewest_formats::census::write(&self.puzzle.explore(start, &self.engine)?, Format::Jsonl))
    }

    /// The JSON record of `estimate`.
    pub fn estimate(&self, start: &str) -> Result<String> {
        Ok(write_estimate(&self.puzzle.estimate(input(start), &self.engine)?, Format::Jsonl))
    }

    /// The lines of `generate`.
    pub fn generate(&self) -> Result<String> {
        let mut text = Vec::new();
        self.puzzle.generate(&self.wishes, &self.engine, &mut |line| {
            text.extend_from_slice(line);
            Ok(())
        })?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// A start alone may be a whole line of a case file.
fn input(start: &str) -> CaseInput<'_> {
    match CaseInput::of_text(start, None) {
        CaseInput::Parts(line, None) => CaseInput::Line(line),
        input => input,
    }
}
