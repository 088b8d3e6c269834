//! One module for each command, and what they share.

mod batch;
mod explore;
mod generate;
mod judge;
mod merge;
mod regions;
mod single;
mod solve;
mod tables;
mod verify;

use clap::CommandFactory;

use crate::args::{Arguments, Command};
use crate::failure::{Exit, Result};
use crate::output;
use crate::puzzle::PuzzleCommand;

pub(crate) fn run(command: &Command) -> Result<Exit> {
    match command {
        Command::Solve(args) => args.run(),
        Command::Batch(args) => args.run(),
        Command::Judge(args) => judge::run(args),
        Command::Regions(args) => regions::run(args),
        Command::Explore(args) => args.run(),
        Command::Generate(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Merge(args) => merge::run(args),
        Command::Tables(action) => tables::run(action),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "fewest", &mut script);
            output::print(script).map(|()| Exit::Answered)
        }
    }
}
