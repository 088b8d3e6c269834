//! Cases as rows under a header: CSV and its kin.

use std::borrow::Cow;

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use super::fields::{Fields, check_passed_over, mentions_a_start, names_a_start, with_goal_field};
use crate::puzzle::unquoted;
use crate::text::{counted, quoted, tidy, unguarded};
use crate::{AnyCase, AnyText, Comments, Fault, Named, fault};

const DELIMITERS: [u8; 4] = *b",;\t|";

/// The most columns that a table may have, which is also the most that spreadsheets allow.
const MOST_COLUMNS: usize = 1 << 14;

/// No text holds this byte.
const ROW_END: u8 = 0xFF;

/// What a header says of the rows below it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Columns {
    delimiter: u8,
    /// Whether the delimiters are full-width, so that rows are tidied before they are split.
    wide: bool,
    names: Vec<String>,
    fields: Fields,
}

/// How a line of a table ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quoting {
    /// With the row.
    Closed,
    /// Inside quotes: the row goes on.
    Open,
    /// Text follows a closing quote, so some quote is stray.
    Broken,
}

impl Columns {
    /// Reads `line` as a header, if it has a column of starts.
    pub(super) fn of_header(line: &str) -> Option<Result<Self, Fault>> {
        let tidied = tidy(line);
        let is_comment = tidied
            .trim_ascii_start()
            .strip_prefix('#')
            .is_some_and(|rest| !rest.starts_with([',', ';', '\t']));
        if is_comment || super::json::is_object(&tidied) || !mentions_a_start(&tidied) {
            return None;
        }
        let mut splitter = Splitter::default();
        DELIMITERS.into_iter().find_map(|delimiter| {
            let names = splitter.split(&tidied, delimiter).ok()??.map(unquoted);
            names.clone().any(names_a_start).then(|| {
                let (fields, names) = (Fields::of(names.clone())?, Vec::from_iter(names.map(String::from)));
                let wide = names.len() > 1 && !line.as_bytes().contains(&delimiter);
                Ok(Self { delimiter, wide, names, fields })
            })
        })
    }

    /// A row less its comment. A `#` before the last cell begins none, since the cells after it are read.
    pub(super) fn uncommented<'a>(&self, row: &'a str, comments: Comments) -> &'a str {
        let last_cell = memchr::memchr_iter(self.delimiter, row.as_bytes()).take(self.names.len() - 1).last();
        let (before, rest) = row.split_at(last_cell.unwrap_or(0));
        let is_name = self.fields.id == Some(self.names.len() - 1);
        &row[..comments.find(rest).filter(|_| !is_name).map_or(row.len(), |hash| before.len() + hash)]
    }

    /// Whether a tidied line holds nothing, or only a comment. A whole row may have a name such as `#1`.
    pub(super) fn is_empty_row(&self, line: &str, comments: Comments) -> bool {
        let is_rule = |byte| self.delimiter == b'|' && matches!(byte, b'-' | b':');
        let is_comment = |line: &str| {
            self.fields.start == Some(0)
                || line.bytes().filter(|&byte| byte == self.delimiter).count() + 1 < self.names.len()
        };
        line.bytes().all(|byte| byte == self.delimiter || b" \t\"".contains(&byte) || is_rule(byte))
            || comments.strip(line).is_empty() && is_comment(line)
    }

    /// How the lines of a row end.
    pub(super) fn quoting(&self, row: &str, splitter: &mut Splitter) -> Quoting {
        let Ok(cells) = splitter.split(row, self.delimiter) else { return Quoting::Broken };
        let Some(mut cells) = cells else { return Quoting::Open };
        // The parser forgives text after a closing quote, which shows when the cell is quoted again.
        let is_as_written = |cell: &str| row.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        match cells.all(|cell| {
            !cell.contains('\n') || is_as_written(cell) || is_as_written(cell.trim_end_matches(' '))
        }) {
            true => Quoting::Closed,
            false => Quoting::Broken,
        }
    }

    /// Reads one row.
    pub(super) fn read(
        &self,
        puzzle: &dyn AnyText,
        row: &str,
        splitter: &mut Splitter,
    ) -> Named<'static, AnyCase> {
        let row = if self.wide { tidy(row) } else { Cow::Borrowed(row) };
        if self.names.len() == 1 {
            return Named::anonymous(puzzle.case(tidy(&row).trim_end_matches([',', ';']), None));
        }
        let cells = match splitter.split(&row, self.delimiter) {
            Ok(Some(cells)) => cells.map(str::trim),
            Ok(None) => {
                return Named::anonymous(Err(fault!(
                    "a quote opens and never closes; close it or remove it"
                )));
            }
            Err(fault) => return Named::anonymous(Err(fault)),
        };
        let cell = |column: Option<usize>| cells.clone().nth(column?).filter(|cell| !cell.is_empty());
        let id = cell(self.fields.id).map(unguarded);
        let case = match cell(self.fields.start) {
            _ if cells
                .clone()
                .skip(self.names.len())
                .any(|cell| !cell.is_empty() && !cell.starts_with('#')) =>
            {
                Err(fault!(
                    "the row has {} but the header has {}",
                    counted(cells.count(), "cell"),
                    self.names.len()
                )
                .fix(format_args!("put quotes round a cell that holds {:?}", char::from(self.delimiter))))
            }
            Some(start) => self.case(
                puzzle,
                puzzle.comments().strip(&tidy(start)),
                cell(self.fields.goal),
                cells.clone(),
            ),
            None => {
                let name = self.fields.start.map_or("start", |place| &self.names[place]);
                Err(fault!("the row has nothing in the column {}", quoted(name)))
            }
        };
        Named { id: id.map(|id| Cow::Owned(id.into())), case }
    }

    fn case<'a>(
        &self,
        puzzle: &dyn AnyText,
        start: &str,
        goal: Option<&str>,
        cells: impl Iterator<Item = &'a str>,
    ) -> Result<AnyCase, Fault> {
        if let Some((goal, place)) = goal.zip(self.fields.goal) {
            let case = puzzle.case(start, Some(puzzle.comments().strip(&tidy(goal))));
            return case.map_err(|fault| with_goal_field(fault, &self.names[place]));
        }
        for (place, (name, cell)) in self.names.iter().zip(cells).enumerate() {
            if self.fields.passes_over(place) {
                check_passed_over(puzzle, start, name, cell)?;
            }
        }
        puzzle.case(start, None)
    }
}

/// Splits rows into cells, and keeps its parser and buffers between rows.
#[derive(Default)]
pub(super) struct Splitter {
    parser: Option<(u8, csv_core::Reader)>,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    /// `None` if the row ends inside quotes.
    fn split<'a>(
        &'a mut self,
        row: &str,
        delimiter: u8,
    ) -> Result<Option<impl Iterator<Item = &'a str> + Clone + use<'a>>, Fault> {
        self.parser.take_if(|(built_for, _)| *built_for != delimiter);
        let (_, parser) = self.parser.get_or_insert_with(|| {
            (
                delimiter,
                ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(ROW_END)).build(),
            )
        });
        parser.reset();
        self.text.resize(row.len() + 1, 0);
        self.ends.resize((row.len() + 2).min(MOST_COLUMNS + 1), 0);
        let (result, _, written, cells) = parser.read_record(row.as_bytes(), &mut self.text, &mut self.ends);
        if result != ReadRecordResult::InputEmpty || cells == self.ends.len() {
            return Err(fault!("the row has more than {MOST_COLUMNS} cells"));
        }
        if !row.is_empty() && parser.read_record(&[ROW_END], &mut [0], &mut [0]).0 != ReadRecordResult::Record
        {
            return Ok(None);
        }
        self.ends[cells] = written;
        let (text, ends) = (std::str::from_utf8(&self.text[..written]).map_err(Fault::new)?, &self.ends);
        Ok(Some(
            (0..=cells)
                .map(move |cell| &text[cell.checked_sub(1).map_or(0, |before| ends[before])..ends[cell]]),
        ))
    }
}
