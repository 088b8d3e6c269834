//! The `fewest` command: flags, files, progress and exit codes round the engine.
//!
//! It is a library only so that pip can install it, and promises nothing.

mod allocator;
mod args;
mod commands;
mod console;
mod input;
mod output;
mod output_names;
mod overlap;
mod process;
mod results;
mod signals;
mod sink;

use std::ffi::OsString;

pub use allocator::Allocator;

/// Runs the command as the whole process, and gives its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>, allocator: Allocator) -> u8 {
    allocator::ALLOCATOR.get_or_init(|| allocator);
    let command = args::Arguments::read(arguments).command;
    process::watch_for_bugs();
    signals::watch();
    let exit = overlap::check(&command)
        .and_then(|()| output_names::check(&command))
        .and_then(|()| commands::run(&command))
        .unwrap_or_else(console::report);
    console::clear();
    exit.code()
}
