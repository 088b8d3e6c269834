//! No output may be any input, by whatever name, link or redirection it is reached.

use std::path::{Path, PathBuf};

use fewest_interface::{Failure, Result};
use same_file::Handle;

use crate::args::Command;
use crate::input::{is_regular, is_standard, name_of};
use crate::results::{draft_path, run_path};

/// The files that a command reads, and those that it writes besides standard output.
fn files(command: &Command) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let list = |paths: [Option<&Path>; 2]| paths.into_iter().flatten().map(PathBuf::from).collect::<Vec<_>>();
    match command {
        Command::Solve(args) => (
            list([args.case.puzzle.definition(), args.case.file.as_deref()]),
            list([args.svg.as_deref(), args.checkpoint.as_deref()]),
        ),
        Command::Estimate(args) => {
            (list([args.case.puzzle.definition(), args.case.file.as_deref()]), Vec::new())
        }
        Command::Explore(args) => {
            (list([args.puzzle.definition(), args.file.as_deref()]), Vec::from_iter(args.svg.clone()))
        }
        Command::Batch(args) => (
            [list([args.puzzle.definition(), None]), args.files.clone()].concat(),
            args.output.iter().flat_map(|path| [path.clone(), run_path(path), draft_path(path)]).collect(),
        ),
        Command::Regions(args) => (vec![args.file.clone()], Vec::from_iter(args.svg.clone())),
        Command::Judge(args) => (list([Some(&args.file), args.check.as_deref()]), Vec::new()),
        Command::Verify(args) => (list([args.puzzle.definition(), Some(&args.file)]), Vec::new()),
        Command::Generate(args) => (list([args.puzzle.definition(), None]), Vec::new()),
        Command::Merge(args) => {
            (args.files.iter().flat_map(|path| [path.clone(), run_path(path)]).collect(), Vec::new())
        }
        Command::Tables(_) | Command::Completions { .. } => Default::default(),
    }
}

/// Only a regular file has anything to lose, and opening a pipe could wait.
fn handle(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Handle> {
    let handle =
        if is_standard(path) { standard() } else { path.is_file().then(|| Handle::from_path(path))? };
    handle.ok().filter(|handle| is_regular(handle.as_file()))
}

/// Fails if the command would write to a file that it reads.
pub(crate) fn check(command: &Command) -> Result<()> {
    let (inputs, outputs) = files(command);
    let outputs = outputs
        .into_iter()
        .chain(["-".into()])
        .filter_map(|path| Some((handle(&path, Handle::stdout)?, path)));
    for (written, output) in outputs {
        if let Some(input) =
            inputs.iter().find(|input| handle(input, Handle::stdin).is_some_and(|read| read == written))
        {
            let output =
                if is_standard(&output) { "standard output".into() } else { output.display().to_string() };
            return Err(Failure::usage(format_args!(
                "{} is an input, and writing to {output} would change it; choose another output",
                name_of(input)
            )));
        }
    }
    Ok(())
}
