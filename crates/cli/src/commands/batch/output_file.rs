//! `--output`, `--resume` and `--force`.

use std::fs::File;
use std::path::Path;

use fewest_formats::cases::Parser;
use fewest_formats::record::{Format, Recorder};
use fewest_interface::pipeline::{Block, Tally};
use fewest_interface::{Exit, Failure, Puzzle, Result};

use super::feed::Feed;
use crate::args::Batch;
use crate::console;
use crate::input::is_standard;
use crate::output::Output;
use crate::results::{Fingerprint, Purpose, ResultFile, Run};

/// Opens the output. Cases that it already answers are taken from `feed` and counted in `kept`.
pub(super) fn open(
    args: &Batch,
    puzzle: &Puzzle,
    feed: &mut Feed<'_>,
    kept: &mut Tally,
) -> Result<(Option<ResultFile>, Output)> {
    let (header, purpose) = (args.recorder(puzzle).header(), purpose(args, puzzle));
    if args.resume && !purpose.has_records() {
        return Err(Failure::usage("--resume needs --format jsonl or --format csv"));
    }
    let mut stream = match args.output.as_deref().filter(|path| !is_standard(path)) {
        None => Output::standard(),
        Some(path) if path.metadata().is_ok_and(|file| !file.is_file()) => {
            let device = File::options()
                .write(true)
                .open(path)
                .map_err(|error| Failure::unwritable(path.display(), error))?;
            Output::to_file(path.display().to_string(), device)
        }
        Some(path) => {
            let inputs = args.files.iter().map(|path| fingerprint(path)).collect::<Result<_>>()?;
            let mut results =
                ResultFile::open(path, Run::new(purpose, args.shard, inputs), args.resume, args.force)?;
            keep_records(args.recorder(puzzle), args, feed, &mut results, kept)?;
            // Their messages went to the earlier run, and nothing else would explain this one's exit code.
            if kept.exit() != Exit::Answered {
                let name = path.display();
                console::hint(format_args!("{name} keeps its records ({kept}); --force solves all again"));
            }
            let output = results.begin(&header)?;
            return Ok((Some(results), output));
        }
    };
    if args.resume {
        return Err(Failure::usage("--resume needs --output to be a regular file"));
    }
    stream.write(header.as_bytes())?;
    Ok((None, stream))
}

/// `None` for a pipe, which can be read only once.
fn fingerprint(path: &Path) -> Result<Option<Fingerprint>> {
    let is_pipe = is_standard(path) || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
    (!is_pipe).then(|| Fingerprint::of_file(path)).transpose()
}

/// Limits and the algorithm are left out: they may differ between shards, and from one try to the next.
fn purpose(args: &Batch, puzzle: &Puzzle) -> Purpose {
    let search = &args.search;
    let switches = [
        ("pairs", args.pairs),
        ("canonical", search.canonical),
        ("quick", search.quick),
        ("count", search.count),
        ("hints", search.hints),
        ("up-to-order", search.up_to_order),
        ("stats", search.stats && search.format == Format::Csv),
    ];
    let mut flags = puzzle.flags.clone();
    flags.extend(
        switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| (flag.into(), String::new())),
    );
    flags.extend(search.within.map(|percent| ("within".into(), percent.to_string())));
    let numbers = [("enough", search.enough), ("extra", search.extra)];
    flags.extend(numbers.into_iter().filter_map(|(flag, number)| Some((flag.into(), number?.to_string()))));
    flags.extend(args.puzzle.encoding.map(|encoding| ("encoding".into(), encoding.to_string())));
    Purpose { puzzle: puzzle.identity.clone(), format: search.format.name().into(), flags }
}

/// Holds each whole record against the case in its place, which also guards input from a pipe.
fn keep_records(
    recorder: Recorder,
    args: &Batch,
    feed: &mut Feed<'_>,
    results: &mut ResultFile,
    kept: &mut Tally,
) -> Result<()> {
    let (mut parser, mut record) = (Parser::default(), Vec::new());
    let header = recorder.header();
    if !header.is_empty() && results.keep_line(&mut record)? && record != header.as_bytes() {
        return Err(results.written_for("other columns"));
    }
    let mut has_record = results.keep_line(&mut record)?;
    while has_record {
        let mut portion = feed.next_cases().ok_or_else(|| results.written_for("more cases"))?;
        let mut answered = 0;
        while has_record && answered < portion.cases() {
            let status = portion.status_in(&record, answered, &mut parser);
            kept.count(status.ok_or_else(|| results.wrong_record())?);
            answered += 1;
            has_record = results.keep_line(&mut record)?;
        }
        if answered < portion.cases() {
            let mut indices = 0..;
            portion.retain(|| indices.next() >= Some(answered));
            feed.put_back(portion);
        }
    }
    let was_complete =
        results.earlier_cases().is_some_and(|cases| args.shard.share_of(cases) == kept.cases());
    if was_complete && feed.next_cases().is_some() {
        return Err(results.written_for("fewer cases"));
    }
    Ok(())
}
