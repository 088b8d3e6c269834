//! `fewest merge`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use fewest_formats::record::{PartRecord, Status};
use fewest_interface::{Exit, Failure, Result};
use fewest_space::ColdSort;

use crate::args::Merge;
use crate::output;
use crate::output::Output;
use crate::results::{Fingerprint, Run, run_path};

/// The read buffers of all shards together.
const BUFFER_BYTES: usize = 8 << 20;

pub(super) fn run(args: &Merge) -> Result<Exit> {
    let mut parts: Vec<_> =
        args.files.iter().filter_map(|path| Some((path.display().to_string(), read_part(path)?))).collect();
    if !parts.is_empty() {
        if let Some(other) = args.files.iter().find(|path| read_part(path).is_none()) {
            other.metadata().map_err(|error| Failure::unreadable(other.display(), error))?;
            return Err(Failure::usage(format_args!(
                "{} holds no record of a part; if its search is unfinished, run it again",
                other.display()
            )));
        }
        let (record, status) = PartRecord::merge(&mut parts)?;
        return output::print(record)
            .map(|()| if status == Status::Limit { Exit::Limit } else { Exit::Answered });
    }
    // A pattern such as `results/*` brings the `.run` files along.
    let is_companion = |path: &Path| {
        path.extension().is_some_and(|end| end == "run")
            && args.files.iter().any(|file| run_path(file) == path)
    };
    let mut shards = Vec::new();
    for path in args.files.iter().filter(|path| !is_companion(path)) {
        path.metadata().map_err(|error| Failure::unreadable(path.display(), error))?;
        shards.push((path.as_path(), Run::load(path)?));
    }
    shards.cold_sort_by_key(|(_, run)| run.shard.index);
    let cases = check(&shards)?;

    let capacity = (BUFFER_BYTES / shards.len()).clamp(1 << 10, 1 << 18);
    let mut readers: Vec<_> = shards
        .iter()
        .map(|&(path, _)| BufReader::with_capacity(capacity, Reopened { path, offset: 0 }))
        .collect();
    let (mut output, mut text) = (Output::standard(), Vec::new());
    if shards[0].1.purpose.has_header() {
        for reader in &mut readers {
            text.clear();
            copy_line(reader, &mut text)?;
        }
    }
    for (_, shard) in (0..cases).zip((0..readers.len()).cycle()) {
        copy_line(&mut readers[shard], &mut text)?;
        output.write_if_full(&mut text)?;
    }
    output.write(&text).map(|()| Exit::Answered)
}

/// The record of a part is alone in its file, which has no `.run` file.
fn read_part(path: &Path) -> Option<PartRecord> {
    path.metadata().ok().filter(|file| file.len() < 64 << 20 && !run_path(path).exists())?;
    PartRecord::read(&std::fs::read(path).ok()?)
}

/// Checks that the shards, in order, are all of one finished run, and returns the number of its cases.
fn check(shards: &[(&Path, Run)]) -> Result<u64> {
    let refuse = |message: String| Err(Failure::usage(message));
    let Some((first_path, first)) = shards.first() else { return refuse("no result file is given".into()) };
    let (first_name, count) = (first_path.display(), first.shard.count);
    let mut cases = 0;
    for (place, (path, run)) in shards.iter().enumerate() {
        let (name, shard) = (path.display(), run.shard);
        if !run.purpose.has_records() {
            return refuse(format!(
                "{name} has the format {}; write shards with --format jsonl or --format csv",
                run.purpose.format
            ));
        }
        let other_count = (shard.count != count).then(|| format!("{} shards, not {count}", shard.count));
        if let Some(difference) = run.difference_from(first).or(other_count) {
            return refuse(format!(
                "{name} and {first_name} are from different runs: {name} was written for {difference}"
            ));
        }
        if let Some((twin, _)) = shards[..place].last().filter(|(_, before)| before.shard == shard) {
            return refuse(format!("{} and {name} both hold shard {shard}; leave one out", twin.display()));
        }
        let Some(ending) = &run.finished else {
            return refuse(format!("{name} is unfinished; run shard {shard} again with --resume"));
        };
        if Fingerprint::of_file(path)? != ending.output {
            return refuse(format!(
                "{name} has changed since it was written, so a case may be missing or doubled; run shard {shard} again, with --resume if it was only cut short, and otherwise with --force"
            ));
        }
        cases = ending.cases;
    }
    let is_missing = |index: &u64| shards.binary_search_by_key(index, |(_, run)| run.shard.index).is_err();
    let missing: Vec<String> =
        (1..=count).filter(is_missing).take(10).map(|index| format!("{index}/{count}")).collect();
    match count - shards.len() as u64 {
        0 => Ok(cases),
        1 => refuse(format!("shard {} is missing; name the files of all shards", missing[0])),
        many => refuse(format!(
            "{many} shards are missing ({}{}); name the files of all shards",
            missing.join(", "),
            if many > 10 { "..." } else { "" }
        )),
    }
}

fn copy_line(reader: &mut BufReader<Reopened<'_>>, text: &mut Vec<u8>) -> Result<()> {
    let name = reader.get_ref().path.display();
    match reader.read_until(b'\n', text) {
        Ok(0) => Err(Failure::usage(format_args!("{name} holds fewer records than its .run file says"))),
        Ok(_) => Ok(()),
        Err(error) => Err(Failure::unreadable(name, error)),
    }
}

/// A file that is open only during a read, since there may be more shards than a process may keep open.
struct Reopened<'a> {
    path: &'a Path,
    offset: u64,
}

impl Read for Reopened<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let count = file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
