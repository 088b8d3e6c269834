//! `fewest regions`.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use fewest_interface::NamedSource;
use fewest_regions::{GridFile, Row, RowError, Selection, plain_opening};
use fewest_space::platform::every_core;
use fewest_space::useful_threads;

use fewest_formats::text::{counted, grouped, write_numbers};
use fewest_regions::{Areas, Counter, Labeller, Labels, count_file};

use crate::args::{Regions, RegionsFormat};
use crate::input::Input;
use crate::output::{self, Output};
use crate::{console, process};
use fewest_interface::{Exit, Failure, Result};

const MOST_DRAWN_CELLS: u64 = 1 << 22;
/// A label, and its share of the markup.
const BYTES_PER_DRAWN_CELL: u64 = 100;

pub(super) fn run(args: &Regions) -> Result<Exit> {
    let selection = Selection::new(args.mark.as_deref(), args.background.as_deref(), args.equal)?;
    let (input, marks) = (Input::open(&args.file)?, selection.marks());
    let (name, memory) = (input.name.clone(), || process::memory(args.memory));
    let mut report = Report { args, output: Output::standard(), text: Vec::new() };
    let regions = if args.labels || args.svg.is_some() {
        let (memory, mut cells) = (memory(), 0);
        let (mut labeller, mut lease) =
            (Labeller::new(&marks, args.neighbours, &memory), memory.empty_lease());
        read_rows(input, args, &selection, |row| {
            cells += row.width() as u64;
            lease
                .grow_to(if args.svg.is_some() { cells * BYTES_PER_DRAWN_CELL } else { 0 })
                .map_err(|_| RowError::Memory)?;
            labeller.push_row(row)
        })?;
        report.of_labels(labeller.finish())?
    } else if args.areas || args.equal {
        let areas = Areas::new(&marks, args.neighbours, &memory());
        let mut areas = if args.areas { areas } else { areas.counting_only() };
        read_rows(input, args, &selection, |row| areas.push_row(row))?;
        let areas = areas.finish();
        report.begin(areas.regions());
        report.end(areas.iter())?;
        areas.regions()
    } else {
        let file = input.regular_file().filter(|_| args.encoding.is_none());
        let plain = file.map(|file| count_plain(file, args, &selection)).transpose();
        let regions = match plain.map_err(|error| Failure::unreadable(&name, error))?.flatten() {
            Some(regions) => regions,
            None => {
                let mut counter = Counter::new(&marks, args.neighbours);
                read_rows(input, args, &selection, |row| match row {
                    Row::Bytes(bytes) => Ok(counter.push_row(bytes)?),
                    Row::Cells(_) => unreachable!("only --equal gives cells"),
                })?;
                counter.finish()
            }
        };
        report.begin(regions);
        report.end([])?;
        regions
    };
    if let Some(advice) = selection.advice().filter(|_| regions == 0) {
        console::hint(format_args!("in {name}, {advice}"));
    }
    Ok(Exit::Answered)
}

/// Counts on every core if the file is plain. Otherwise it is left as it was, for the reader to explain.
fn count_plain(mut file: &File, args: &Regions, selection: &Selection) -> io::Result<Option<u64>> {
    let (start, mut opening) = (file.stream_position()?, Vec::new());
    file.take(256).read_to_end(&mut opening)?;
    let mut regions = None;
    if let Some((offset, size)) = plain_opening(&opening, selection) {
        let threads = args.threads.map_or_else(every_core, useful_threads);
        let count = count_file(file, start + offset, &selection.ascii_marks(), args.neighbours, threads)?;
        regions = count
            .filter(|count| size.is_none_or(|size| size.fits(count.rows, count.columns)))
            .map(|count| count.regions)
            .filter(|&regions| regions > 0 || !selection.is_default());
    }
    file.seek(io::SeekFrom::Start(start))?;
    Ok(regions)
}

/// Hands each row to `push`.
fn read_rows(
    input: Input,
    args: &Regions,
    selection: &Selection,
    mut push: impl FnMut(Row<'_>) -> Result<(), RowError>,
) -> Result<()> {
    let NamedSource { name, source, .. } = input.named(args.encoding);
    let (mut grid, mut cells) = (GridFile::new(source, selection.clone()), 0);
    while let Some(row) = grid.next_row().map_err(|error| Failure::reading(&name, error))? {
        cells += row.width() as u64;
        if args.svg.is_some() && cells > MOST_DRAWN_CELLS {
            let most = grouped(MOST_DRAWN_CELLS);
            return Err(Failure::usage(format_args!(
                "a picture holds at most {most} cells, but {name} has more; leave out --svg"
            )));
        }
        push(row).map_err(|error| match error {
            RowError::Ragged(_) => Failure::usage(error),
            RowError::Memory => Failure::new(
                Exit::Limit,
                format_args!(
                    "{error} after {} of {name}; raise --memory, or ask for the count alone",
                    counted(cells, "cell")
                ),
            ),
        })?;
    }
    Ok(())
}

const NUMBERS_AT_ONCE: usize = 4096;

/// The count or the labels, and then the areas, as text or as one JSON object.
struct Report<'a> {
    args: &'a Regions,
    output: Output,
    text: Vec<u8>,
}

impl Report<'_> {
    fn is_json(&self) -> bool {
        self.args.format == RegionsFormat::Jsonl
    }

    fn begin(&mut self, regions: u64) {
        let _ = match self.args.format {
            RegionsFormat::Jsonl => write!(self.text, r#"{{"regions":{regions}"#),
            RegionsFormat::Text if self.args.labels => Ok(()),
            RegionsFormat::Text => writeln!(self.text, "{regions}"),
        };
    }

    /// `pieces` hands over the numbers some at a time, since a list may be too long to hold as text.
    fn add_list<P: AsRef<[u64]>>(&mut self, before: &str, pieces: impl Iterator<Item = P>) -> Result<()> {
        let (open, between, close) = if self.is_json() { ("[", b',', "]") } else { ("", b' ', "\n") };
        self.text.extend(before.bytes().chain(open.bytes()));
        for piece in pieces {
            if self.text.len() >= 1 << 20 {
                self.output.write_if_full(&mut self.text)?;
            }
            write_numbers(piece.as_ref(), between, &mut self.text);
        }
        self.text.pop_if(|last| *last == between);
        self.text.extend(close.bytes());
        self.output.write_if_full(&mut self.text)
    }

    fn end(&mut self, areas: impl IntoIterator<Item = u64>) -> Result<()> {
        if self.args.areas {
            let before = if self.is_json() {
                r#","areas":"#
            } else if self.args.labels {
                "\n"
            } else {
                ""
            };
            let mut areas = areas.into_iter();
            let piece = || {
                Some(Vec::from_iter(areas.by_ref().take(NUMBERS_AT_ONCE))).filter(|piece| !piece.is_empty())
            };
            self.add_list(before, std::iter::from_fn(piece))?;
        }
        self.text.extend(if self.is_json() { "}\n" } else { "" }.bytes());
        self.output.write(&self.text)
    }

    /// Everything that was asked for, from one pass over the labels. Returns the number of regions.
    fn of_labels(&mut self, mut labels: Labels) -> Result<u64> {
        let (args, regions, json_labels) = (self.args, labels.regions(), self.args.labels && self.is_json());
        let mut areas = vec![0; if args.areas { regions as usize + 1 } else { 1 }];
        let (mut drawn, mut columns) = (Vec::new(), None);
        self.begin(regions);
        self.text.extend(if json_labels { r#","labels":["# } else { "" }.bytes());
        while let Some(row) = labels.next_row() {
            let is_first = columns.replace(row.len()).is_none();
            if args.labels {
                self.add_list(if json_labels && !is_first { "," } else { "" }, row.chunks(NUMBERS_AT_ONCE))?;
            }
            if args.areas {
                row.iter().for_each(|&region| areas[region as usize] += 1);
            }
            if args.svg.is_some() {
                drawn.extend_from_slice(row);
            }
        }
        self.text.extend(json_labels.then_some(b']'));
        self.end(areas[1..].iter().copied())?;
        if let Some(path) = &args.svg {
            output::save(
                path,
                &fewest_regions::picture(&drawn, columns.unwrap_or(0), &counted(regions, "region")),
            )?;
        }
        Ok(regions)
    }
}
