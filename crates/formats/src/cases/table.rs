//! Cases as rows under a header: CSV and its kin.

use std::borrow::Cow;

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use super::doubts::names_a_goal;
use crate::puzzle::unquoted;
use crate::text::{counted, quoted, tidy, unguarded};
use crate::{Comments, Fault, Named, Reading, fault};

const DELIMITERS: [u8; 4] = *b",;\t|";

/// The most columns that a table may have, which is also the most that spreadsheets allow.
const MOST_COLUMNS: usize = 1 << 14;

/// No text holds this byte.
const ROW_END: u8 = 0xFF;

/// What a header says of the rows below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Columns {
    delimiter: u8,
    /// Whether the delimiters are full-width, so that rows are tidied before they are split.
    wide: bool,
    count: usize,
    id: Option<usize>,
    start: usize,
    goal: Option<usize>,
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
    /// Reads `line` as a header, with a doubt about it if there is one.
    pub(super) fn of_header(line: &str) -> Option<(Self, Option<String>)> {
        let tidied = tidy(line);
        let is_comment = tidied
            .trim_ascii_start()
            .strip_prefix('#')
            .is_some_and(|rest| !rest.starts_with([',', ';', '\t']));
        if is_comment || super::json::is_object(&tidied) || !tidied.to_ascii_lowercase().contains("start") {
            return None;
        }
        let mut splitter = Splitter::default();
        DELIMITERS.into_iter().find_map(|delimiter| {
            let cells = splitter.split(&tidied, delimiter).ok()??;
            let names: Vec<String> = cells.map(|cell| unquoted(cell).to_lowercase()).collect();
            let find = |wanted| names.iter().position(|name| name == wanted);
            let wide = names.len() > 1 && !line.as_bytes().contains(&delimiter);
            let columns = Self {
                delimiter,
                wide,
                count: names.len(),
                id: find("id"),
                start: find("start")?,
                goal: find("goal"),
            };
            Some((columns, columns.doubt(&names)))
        })
    }

    fn doubt(self, names: &[String]) -> Option<String> {
        let twice = ["start", "goal"]
            .into_iter()
            .find(|&wanted| names.iter().filter(|&name| name == wanted).count() > 1);
        if let Some(name) = twice {
            return Some(format!("two columns are named '{name}', and only the first is read"));
        }
        let name = names.iter().find(|name| names_a_goal(name)).filter(|_| self.goal.is_none())?;
        Some(format!("the column {} is passed over; if it holds the goals, name it 'goal'", quoted(name)))
    }

    /// Whether a tidied line holds nothing, or only a comment. A whole row may have a name such as `#1`.
    pub(super) fn is_empty_row(self, line: &str, comments: Comments) -> bool {
        let is_rule = |byte| self.delimiter == b'|' && matches!(byte, b'-' | b':');
        let is_comment = |line: &str| {
            self.start == 0 || line.bytes().filter(|&byte| byte == self.delimiter).count() + 1 < self.count
        };
        line.bytes().all(|byte| byte == self.delimiter || b" \t\"".contains(&byte) || is_rule(byte))
            || comments.strip(line).is_empty() && is_comment(line)
    }

    /// How the lines of a row end.
    pub(super) fn quoting(self, row: &str, splitter: &mut Splitter) -> Quoting {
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
    pub(super) fn read<P: Reading>(
        self,
        puzzle: &P,
        row: &str,
        splitter: &mut Splitter,
    ) -> Named<'static, P::Case> {
        let row = if self.wide { tidy(row) } else { Cow::Borrowed(row) };
        if self.count == 1 {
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
        let id = cell(self.id).map(unguarded);
        let case = match cell(Some(self.start)) {
            _ if cells.clone().skip(self.count).any(|cell| !cell.is_empty() && !cell.starts_with('#')) => {
                Err(fault!(
                    "the row has {} but the header has {}",
                    counted(cells.count(), "cell"),
                    self.count
                )
                .fix(format_args!("put quotes round a cell that holds {:?}", char::from(self.delimiter))))
            }
            Some(start) => {
                let (start, goal) = (tidy(start), cell(self.goal).map(tidy));
                puzzle.case(P::COMMENTS.strip(&start), goal.as_deref().map(|goal| P::COMMENTS.strip(goal)))
            }
            None => Err(fault!("the row has nothing in the column 'start'")),
        };
        Named { id: id.map(|id| Cow::Owned(id.into())), case }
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
