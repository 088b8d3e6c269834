//! `fewest judge`.

use std::path::Path;

use fewest::calls::Question;
use fewest_engine::Engine;
use fewest_formats::Source;
use fewest_interface::pipeline::Collector;
use fewest_interface::{Check, Exit, Failure, JudgeRun, NamedSource, Result, answer_lines, pipeline};

use crate::args::Judge;
use crate::input::{Input, is_standard};
use crate::output::Output;
use crate::{console, output, process, sink};

pub(super) fn run(args: &Judge) -> Result<Exit> {
    let engine = &process::engine(&mut args.limits.request(Question::Batch))?.with(|settings| {
        (settings.puzzle, settings.detail) = (Some(args.problem.name.into()), args.problem.detail);
    });
    if args.generate {
        return output::print(args.problem.input(args.seed.unwrap_or(0), args.count, engine)?)
            .map(|()| Exit::Answered);
    }
    let NamedSource { name, source, may_wait } = Input::open(&args.file)?.named(args.encoding);
    if let Some(path) = &args.check {
        return check(args, (&name, source), path, engine);
    }
    let (name, output) = (&name, Output::standard());
    let is_for_terminal = output.is_terminal();
    let tally = sink::run(engine, output, |feeder| {
        let run = JudgeRun { feeder, engine, name, may_wait, is_for_terminal };
        (args.problem.read)(source, run).map_err(|error| Failure::reading(name, error))
    });
    if tally.cases() == 0 && tally.exit() == Exit::Answered {
        console::hint(format_args!("{name} holds no case"));
    }
    Ok(tally.exit())
}

fn check(args: &Judge, (name, source): (&str, Source<'_>), path: &Path, engine: &Engine) -> Result<Exit> {
    if is_standard(path) && is_standard(&args.file) {
        return Err(Failure::usage("the input and the output cannot both be standard input; name a file"));
    }
    let output = Input::open(path)?.named(args.encoding);
    let given = answer_lines(output.source)
        .map_err(|error| Failure::new(Exit::Fault, Failure::reading(&output.name, error)))?;
    let in_input = |error| Failure::reading(name, error);
    let fault = match args.problem.check {
        Check::Any(check) => check(source, &given).map_err(in_input)?,
        Check::Exact(begins_case) => {
            let mut ours = Collector::default();
            let tally = pipeline::run(engine, &mut ours, |feeder| {
                (args.problem.read)(
                    source,
                    JudgeRun { feeder, engine, name, may_wait: false, is_for_terminal: false },
                )
                .map_err(in_input)
            });
            if let Some(message) = ours.complaints.first() {
                return Err(Failure::new(tally.exit(), message));
            }
            Check::difference(begins_case, &answer_lines(&ours.records[..]).map_err(in_input)?, &given)
        }
    };
    match fault {
        Some(fault) => Err(Failure::new(Exit::Fault, format_args!("in {}, {fault}", output.name))),
        None if given.is_empty() => {
            Err(Failure::usage(format_args!("{name} holds no case, so nothing was checked")))
        }
        None => output::print("right\n").map(|()| Exit::Answered),
    }
}
