//! One module for each command, and what they share.

pub(crate) mod batch;
mod estimate;
mod explore;
mod generate;
mod judge;
mod merge;
mod regions;

mod solve;
mod tables;
mod verify;

use clap::CommandFactory;

use crate::args::{Arguments, Command};
use crate::output;
use fewest_interface::{Exit, Result};

pub(crate) fn run(command: &Command) -> Result<Exit> {
    match command {
        Command::Solve(args) => solve::run(args),
        Command::Batch(args) => batch::run(args),
        Command::Estimate(args) => estimate::run(args),
        Command::Judge(args) => judge::run(args),
        Command::Regions(args) => regions::run(args),
        Command::Explore(args) => explore::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Tables(action) => tables::run(action),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "fewest", &mut script);
            output::print(script).map(|()| Exit::Answered)
        }
    }
}
