//! An output must be what its name says.

use std::path::Path;

use fewest_formats::record::Format;
use fewest_interface::{Failure, Result};

use crate::args::{Batch, Command};

/// The extensions of formats that no command writes.
const FOREIGN: &str = "apng avif bmp db eps gif heic ico jpeg jpg mov mp4 pdf png ps svgz tif tiff webm webp \
    7z bz2 gz tar tgz xz zip zst doc docx ods parquet sqlite toml tsv xls xlsx yaml yml";

/// Fails if the extension of an output is that of another format. One that is unknown promises nothing.
pub(crate) fn check(command: &Command) -> Result<()> {
    let picture = match command {
        Command::Solve(args) => &args.svg,
        Command::Explore(args) => &args.svg,
        Command::Regions(args) => &args.svg,
        Command::Batch(args) => return check_records(args),
        _ => return Ok(()),
    };
    match picture.as_deref().map(|path| (path, extension(path))) {
        Some((path, end)) if is_foreign(&end) || format_of(&end).is_some() || end == "txt" => {
            Err(Failure::usage(format_args!(
                "--svg writes SVG, not .{end}; name the file {}",
                path.with_extension("svg").display()
            )))
        }
        _ => Ok(()),
    }
}

fn check_records(args: &Batch) -> Result<()> {
    // A run that was begun under its name may go on.
    let Some(path) = args.output.as_deref().filter(|path| !(args.resume && path.exists())) else {
        return Ok(());
    };
    let (end, format) = (extension(path), args.search.format);
    let fix = match format_of(&end) {
        Some(named) if named == format || (named, format) == (Format::Csv, Format::Lengths) => return Ok(()),
        Some(named) => format!("give --format {}, or another name", named.name()),
        None if is_foreign(&end) || end == "svg" => "end its name in .txt, .csv or .jsonl".into(),
        None => return Ok(()),
    };
    Err(Failure::usage(format_args!("{} would hold the format {}; {fix}", path.display(), format.name())))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_foreign(extension: &str) -> bool {
    FOREIGN.split(' ').any(|known| known == extension)
}

fn format_of(extension: &str) -> Option<Format> {
    match extension {
        "csv" => Some(Format::Csv),
        "json" | "jsonl" | "ndjson" => Some(Format::Jsonl),
        _ => None,
    }
}
