//! `fewest tables`.

use std::io;
use std::path::{Path, PathBuf};

use fewest::calls::{Question, Request};
use fewest_engine::tables::{self, TableInfo};
use fewest_formats::text::{counted, printable};
use fewest_formats::units::spell_bytes;

use crate::args::{PuzzleArgs, Tables};
use fewest_interface::{Exit, Failure, Result};

use crate::{console, output, process};

pub(super) fn run(action: &Tables) -> Result<Exit> {
    let folder = folder()?;
    let unreadable = |error: io::Error| Failure::unreadable(folder.display(), error);
    match action {
        Tables::Build(args) => {
            let call = args.puzzle.call(args.limits.request(Question::Solve))?;
            print(&call.puzzle.build_tables(&call.engine)?, " ready", &folder)?;
        }
        Tables::List => print(&tables::list(&folder).map_err(unreadable)?, "", &folder)?,
        Tables::Check => return check(&tables::check(&folder).map_err(unreadable)?, &folder),
        Tables::Remove { puzzle } => {
            let puzzle =
                puzzle.clone().map(|name| PuzzleArgs::plain(name).call(Request::default())).transpose()?;
            let puzzle = puzzle.map(|call| call.puzzle.identity);
            let removed = tables::remove(&folder, puzzle.as_deref())
                .map_err(|error| Failure::unwritable(folder.display(), error))?;
            output::print(format!("{} removed from {}\n", total(&removed), name_of(&folder)))?;
        }
    }
    Ok(Exit::Answered)
}

fn folder() -> Result<PathBuf> {
    process::ENVIRONMENT
        .tables()
        .ok_or_else(|| Failure::new(Exit::Fault, "this user has no cache folder; set FEWEST_CACHE_DIR"))
}

fn check(tables: &[TableInfo], folder: &Path) -> Result<Exit> {
    let mut exit = Exit::Answered;
    for table in tables {
        if let Some(fault) = &table.fault {
            exit =
                console::report(Failure::new(Exit::Fault, format_args!("{}: {fault}", table.path.display())));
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
