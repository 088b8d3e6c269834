//! `fewest tables`.

use std::io;
use std::path::{Path, PathBuf};

use fewest_engine::tables::{self, BuildError, TableInfo};
use fewest_formats::text::{counted, printable};
use fewest_formats::units::spell_bytes;
use fewest_space::Limit;

use crate::args::{BuildTables, PuzzleArgs, Tables};
use crate::failure::{Exit, Failure, Result};
use crate::puzzle::{Puzzle, PuzzleCommand};
use crate::{console, output, process};

pub(super) fn run(action: &Tables) -> Result<Exit> {
    let folder = folder()?;
    let unreadable = |error: io::Error| Failure::unreadable(folder.display(), error);
    match action {
        Tables::Build(args) => return args.run(),
        Tables::List => print(&tables::list(&folder).map_err(unreadable)?, "", &folder)?,
        Tables::Check => return check(&tables::check(&folder).map_err(unreadable)?, &folder),
        Tables::Remove => {
            let removed =
                tables::remove(&folder).map_err(|error| Failure::unwritable(folder.display(), error))?;
            output::print(format!("{} removed from {}\n", total(&removed), name_of(&folder)))?;
        }
    }
    Ok(Exit::Answered)
}

impl PuzzleCommand for BuildTables {
    fn puzzle_args(&self) -> &PuzzleArgs {
        &self.puzzle
    }

    fn run_on<P: Puzzle>(&self, puzzle: &P) -> Result<Exit> {
        let built = puzzle.build_tables(&process::engine(&self.limits, |_| {}))?;
        print(&built, " ready", &folder()?).map(|()| Exit::Answered)
    }

    fn run_on_mazes(&self) -> Result<Exit> {
        Err(BuildError::Unsupported("a maze is searched afresh, in time that grows only as its signs do")
            .into())
    }
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Self {
        let (exit, fix) = match error {
            BuildError::Io { .. } => (Exit::Fault, "; set FEWEST_CACHE_DIR to a folder that can be written"),
            BuildError::Stopped(Limit::Time) => (Exit::Limit, "; raise --timeout"),
            BuildError::Stopped(_) => (Exit::Limit, "; raise --memory"),
            BuildError::Unsupported(_) => (Exit::BadInput, ""),
        };
        Self::new(exit, format_args!("{error}{fix}"))
    }
}

fn folder() -> Result<PathBuf> {
    process::tables_folder()
        .ok_or_else(|| Failure::new(Exit::Fault, "this user has no cache folder; set FEWEST_CACHE_DIR"))
}

fn check(tables: &[TableInfo], folder: &Path) -> Result<Exit> {
    let mut exit = Exit::Answered;
    for table in tables {
        if let Some(fault) = &table.fault {
            exit = Failure::new(Exit::Fault, format_args!("{}: {fault}", table.path.display())).report();
        }
    }
    if exit == Exit::Answered {
        output::print(format!("{} in {}, no fault\n", total(tables), name_of(folder)))?;
    } else {
        console::hint("a faulty table is never used; `fewest tables remove` clears the folder");
    }
    Ok(exit)
}

/// A line for each table, and then their total and the `state` that they are in.
fn print(tables: &[TableInfo], state: &str, folder: &Path) -> Result<()> {
    let line = |table: &TableInfo| {
        let file = table.path.file_name().unwrap_or_default().display();
        let about = match &table.fault {
            Some(fault) => format!("{file}: {fault}"),
            None => table.description.clone(),
        };
        format!("{:>10}  {}\n", spell_bytes(table.bytes), printable(&about))
    };
    let lines: String = tables.iter().map(line).collect();
    output::print(format!("{lines}{}{state} in {}\n", total(tables), name_of(folder)))
}

/// `2 tables (35.0 MiB)`.
fn total(tables: &[TableInfo]) -> String {
    let bytes: u64 = tables.iter().map(|table| table.bytes).sum();
    format!("{} ({})", counted(tables.len(), "table"), spell_bytes(bytes))
}

fn name_of(folder: &Path) -> String {
    printable(&folder.to_string_lossy()).into_owned()
}
