//! The `fewest` command: flags, files, progress and exit codes round the engine.

mod allocator;
mod args;
mod commands;
mod console;

mod input;
mod output;

mod overlap;
mod process;

mod results;
mod signals;
mod sink;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let command = args::Arguments::parse().command;
    process::watch_for_bugs();
    signals::watch();
    let exit =
        overlap::check(&command).and_then(|()| commands::run(&command)).unwrap_or_else(console::report);
    console::clear();
    ExitCode::from(exit.code())
}
