//! The `fewest` command: flags, files, progress and exit codes round the engine.
//!
//! It is a library only for the Python package, and promises nothing.

mod allocator;
mod args;
mod commands;
mod console;
pub mod embed;
mod input;
mod output;
mod overlap;
mod process;
mod results;
mod signals;
mod sink;

use std::ffi::OsString;

use clap::Parser;

/// Runs the command as the whole process, and gives its exit code. `purge` makes the allocator return its unused pages.
pub fn main(arguments: impl IntoIterator<Item = OsString>, purge: fn()) -> u8 {
    allocator::PURGE.get_or_init(|| purge);
    let command = args::Arguments::parse_from(arguments).command;
    process::watch_for_bugs();
    signals::watch();
    let exit =
        overlap::check(&command).and_then(|()| commands::run(&command)).unwrap_or_else(console::report);
    console::clear();
    exit.code()
}
