//! `fewest regions`.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use fewest_regions::{GridFile, MarkText, plain_opening};

use fewest_formats::text::{counted, grouped, quoted};
use fewest_regions::{Areas, Counter, Labeller, Labels, RaggedRow, count_file};

use crate::args::{Regions, RegionsFormat};
use crate::input::Input;
use crate::output::{self, Output};
use crate::{console, process};
use fewest_interface::{Exit, Failure, Result};

const MOST_DRAWN_CELLS: u64 = 1 << 22;

pub(super) fn run(args: &Regions) -> Result<Exit> {
    let mark_text = MarkText::new(&args.mark)?;
    let (input, marks) = (Input::open(&args.file)?, mark_text.marks());
    let name = input.name.clone();
    let mut report = Report { args, output: Output::standard(), text: Vec::new() };
    let regions = if args.labels || args.svg.is_some() {
        let mut labeller = Labeller::new(&marks, args.neighbours);
        read_rows(input, args, &mark_text, |row| labeller.push_row(row))?;
        report.of_labels(labeller.finish())?
    } else if args.areas {
        let mut areas = Areas::new(&marks, args.neighbours);
        read_rows(input, args, &mark_text, |row| areas.push_row(row))?;
        let areas = areas.finish();
        report.begin(areas.len() as u64);
        report.end(&areas)?;
        areas.len() as u64
    } else {
        let plain = input.regular_file().map(|file| count_plain(file, args, &mark_text)).transpose();
        let regions = match plain.map_err(|error| Failure::unreadable(&name, error))?.flatten() {
            Some(regions) => regions,
            None => {
                let mut counter = Counter::new(&marks, args.neighbours);
                read_rows(input, args, &mark_text, |row| counter.push_row(row))?;
                counter.finish()
            }
        };
        report.begin(regions);
        report.end(&[])?;
        regions
    };
    if regions == 0 {
        console::hint(format_args!(
            "no cell of {name} is marked {}; say which characters belong to regions with --mark",
            quoted(&args.mark)
        ));
    }
    Ok(Exit::Answered)
}

/// Counts on every core if the file is plain. Otherwise it is left as it was, for the reader to explain.
fn count_plain(mut file: &File, args: &Regions, marks: &MarkText) -> io::Result<Option<u64>> {
    let (start, mut opening) = (file.stream_position()?, Vec::new());
    file.take(256).read_to_end(&mut opening)?;
    let mut regions = None;
    if let Some((offset, size)) = plain_opening(&opening, marks) {
        let threads = args.threads.unwrap_or_else(process::every_core);
        let count = count_file(file, start + offset, &marks.marks(), args.neighbours, threads)?;
        regions = count
            .filter(|count| size.is_none_or(|size| (size.rows, size.columns) == (count.rows, count.columns)))
            .map(|count| count.regions);
    }
    file.seek(io::SeekFrom::Start(start))?;
    Ok(regions)
}

/// Hands each row to `push`.
fn read_rows(
    input: Input,
    args: &Regions,
    marks: &MarkText,
    mut push: impl FnMut(&[u8]) -> Result<(), RaggedRow>,
) -> Result<()> {
    let name = input.name.clone();
    let (mut grid, mut cells, mut all_marked) = (GridFile::new(input, marks.clone()), 0, true);
    while let Some(row) = grid.next_row().map_err(|error| Failure::reading(&name, error))? {
        cells += row.len() as u64;
        if args.svg.is_some() && cells > MOST_DRAWN_CELLS {
            let most = grouped(MOST_DRAWN_CELLS);
            return Err(Failure::usage(format_args!(
                "a picture holds at most {most} cells, but {name} has more; leave out --svg"
            )));
        }
        all_marked =
            all_marked && row.iter().all(|cell| !cell.is_ascii() || args.mark.as_bytes().contains(cell));
        push(row).map_err(Failure::usage)?;
    }
    if all_marked && grid.is_separated() {
        console::hint(format_args!(
            "the spaces or commas in {name} are taken to part its cells; if they are cells, put a line ROWS COLUMNS first"
        ));
    }
    Ok(())
}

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

    fn add_list(&mut self, before: &str, numbers: &[u64]) -> Result<()> {
        let (open, between, close) = if self.is_json() { ("[", b',', "]") } else { ("", b' ', "\n") };
        self.text.extend(before.bytes().chain(open.bytes()));
        for (index, &number) in numbers.iter().enumerate() {
            self.text.extend((index > 0).then_some(between));
            self.text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        }
        self.text.extend(close.bytes());
        self.output.write_if_full(&mut self.text)
    }

    fn end(&mut self, areas: &[u64]) -> Result<()> {
        if self.args.areas {
            let before = if self.is_json() {
                r#","areas":"#
            } else if self.args.labels {
                "\n"
            } else {
                ""
            };
            self.add_list(before, areas)?;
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
                self.add_list(if json_labels && !is_first { "," } else { "" }, row)?;
            }
            if args.areas {
                row.iter().for_each(|&region| areas[region as usize] += 1);
            }
            if args.svg.is_some() {
                drawn.extend_from_slice(row);
            }
        }
        self.text.extend(json_labels.then_some(b']'));
        self.end(&areas[1..])?;
        if let Some(path) = &args.svg {
            output::save(
                path,
                &fewest_regions::picture(&drawn, columns.unwrap_or(0), &counted(regions, "region")),
            )?;
        }
        Ok(regions)
    }
}
