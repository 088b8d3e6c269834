//! The `fewest` command: flags, files, progress and exit codes round the engine.

mod allocator;
mod args;
mod commands;
mod console;
mod failure;
mod input;
mod output;
mod pipeline;
mod process;
mod puzzle;
mod results;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let command = args::Arguments::parse().command;
    process::watch();
    let exit = commands::run(&command).unwrap_or_else(failure::Failure::report);
    console::clear();
    ExitCode::from(exit.code())
}
