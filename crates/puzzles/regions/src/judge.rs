//! The judges that count regions.

use std::io::Read;
use std::str::FromStr;

use fewest_engine::SeededRandom;
use fewest_formats::record::Status;
use fewest_formats::text::{Words, counted, quoted};
use fewest_formats::{Entry, Fault, ReadError, Source, fault};
use fewest_interface::{Check, Edge, Judge, JudgeRun, MOST_CASES};
use fewest_space::Detail;

use crate::{Counter, Marks, Neighbours};

/// The problems that count regions.
pub const JUDGES: [Judge; 2] = [
    Judge {
        name: "oil-deposits",
        aliases: &["uva572", "hdu1241"],
        about: "UVa 572: regions of @",
        detail: Detail::Length,
        read: |source, run| read(OIL, source, run),
        check: Check::LINES,
        cases: (12, MOST_CASES),
        generate: |edges, random, _| Ok(generate(OIL, edges, random) + "0 0\n"),
    },
    Judge {
        name: "poj2386",
        aliases: &[],
        about: "regions of W",
        detail: Detail::Length,
        read: |source, run| read(WATER, source, run),
        check: Check::LINES,
        cases: (1, MOST_CASES),
        generate: |edges, random, _| Ok(generate(WATER, edges, random)),
    },
];

/// Counting keeps up with reading, so the reader does both.
const OIL: GridFormat = GridFormat { mark: b'@', other: b'*' };
const WATER: GridFormat = GridFormat { mark: b'W', other: b'.' };

/// Both statements have grids of up to 100x100. The largest here is one region that winds through all of it.
fn generate(format: GridFormat, edges: &[Edge], random: &mut SeededRandom) -> String {
    const LONGEST_SIDE: usize = 100;
    let mut text = String::new();
    for &edge in edges {
        let [rows, columns] = [(); 2].map(|()| match edge {
            Edge::Least => 1,
            Edge::Farthest => LONGEST_SIDE,
            Edge::Unsolvable | Edge::Random => 1 + random.below(LONGEST_SIDE),
        });
        let percent = 10 + random.below(50);
        text += &format!("{rows} {columns}\n");
        for row in 0..rows {
            let is_marked = |column| match edge {
                Edge::Least | Edge::Farthest => row % 2 == 0 || column == row / 2 % 2 * (columns - 1),
                Edge::Unsolvable => false,
                Edge::Random => random.below(100) < percent,
            };
            text.extend(
                (0..columns)
                    .map(is_marked)
                    .map(|is_marked| char::from(if is_marked { format.mark } else { format.other }))
                    .chain(['\n']),
            );
        }
    }
    text
}

fn read(format: GridFormat, source: Source<'_>, run: JudgeRun<'_, '_>) -> Result<(), ReadError> {
    let mut grids = GridCounts::new(format, source);
    let read = || Ok(grids.next_count()?.map(|count| Entry::anonymous((grids.words.line_number(), count))));
    run.answer_each(read, |_, _, count, _, results| {
        results.count(Status::Solved);
        results.records().extend(format!("{count}\n").bytes());
    })
}

/// The two characters of a judge's grids.
#[derive(Clone, Copy, Debug)]
struct GridFormat {
    mark: u8,
    other: u8,
}

/// Counts the regions of grid after grid, a row at a time.
struct GridCounts<R> {
    format: GridFormat,
    words: Words<R>,
    counter: Counter,
}

impl<R: Read> GridCounts<R> {
    /// Reads nothing yet.
    fn new(format: GridFormat, source: R) -> Self {
        Self {
            format,
            words: Words::new(source),
            counter: Counter::new(&Marks::new(&[format.mark]), Neighbours::Eight),
        }
    }

    /// The count of the next grid. `None` is a grid of no rows, or the end of the input.
    fn next_count(&mut self) -> Result<Option<u64>, ReadError> {
        let rows: u64 = if self.words.any_left()? { self.number("rows")? } else { 0 };
        if rows == 0 {
            return Ok(None);
        }
        let columns: usize = self.number("columns")?;
        for _ in 0..if columns == 0 { 0 } else { rows } {
            let row = self.words.rest_of_line("the grid")?.trim_ascii_end();
            let pushed = if row.len() == columns {
                push(self.format, &mut self.counter, row, columns)
            } else {
                push(self.format, &mut self.counter, &row.replace([' ', '\t'], ""), columns)
            };
            pushed.map_err(|fault| fault.at(self.words.line_number()))?;
        }
        Ok(Some(self.counter.finish()))
    }

    fn number<N: FromStr>(&mut self, what: &str) -> Result<N, ReadError> {
        let word = self.words.word("the line ROWS COLUMNS")?;
        let number = word.parse().map_err(|_| {
            fault!("{} is not a number of {what}; each grid begins with ROWS COLUMNS", quoted(word))
        });
        number.map_err(|fault| fault.at(self.words.line_number()))
    }
}

fn push(
    GridFormat { mark, other }: GridFormat,
    counter: &mut Counter,
    row: &str,
    columns: usize,
) -> Result<(), Fault> {
    // No early exit, so that the test is vectorised.
    if row.bytes().fold(false, |stray, cell| stray | ((cell != mark) & (cell != other))) {
        let known = [mark, other].map(char::from);
        let stray = row.chars().find(|cell| !known.contains(cell)).unwrap_or_default();
        return Err(fault!("{stray:?} is neither {} nor {}", known[0], known[1])
            .fix("check the number of rows, or use `fewest regions --mark` for other characters"));
    }
    if row.len() != columns {
        return Err(fault!(
            "this row has {}, but the grid has {}",
            counted(row.len(), "cell"),
            counted(columns, "column")
        ));
    }
    counter.push_row(row.as_bytes()).map_err(Fault::new)
}
