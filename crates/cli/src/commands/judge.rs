//! `fewest judge`.

use fewest_interface::{Exit, Failure, JudgeRun, NamedSource, Result};

use crate::args::Judge;
use crate::input::Input;
use crate::output::Output;
use crate::{console, process, sink};

pub(super) fn run(args: &Judge) -> Result<Exit> {
    let NamedSource { name, source, may_wait } = Input::open(&args.file)?.named(args.encoding);
    let engine = &process::engine(&args.limits, |settings| settings.detail = args.problem.detail);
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
