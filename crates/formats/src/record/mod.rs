//! What became of a case, in each output format.

mod claim;
mod fields;
mod parts;
mod prose;
mod searched;

use std::any::Any;
use std::time::Duration;

use fewest_space::{Counters, Ending, Findings, Outcome};

use crate::{AnyText, Fault};

pub use claim::{Claim, Unconfirmed};
pub use parts::PartRecord;
pub use prose::{limit_reason, write_answer};
pub use searched::{Record, Searched};

/// The output formats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For people.
    #[default]
    Text,
    /// A JSON object a line.
    Jsonl,
    /// Comma-separated values under a header.
    Csv,
    /// The length alone.
    Lengths,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::Text, Self::Jsonl, Self::Csv, Self::Lengths];

    /// Its spelling after `--format`.
    pub fn name(self) -> &'static str {
        ["text", "jsonl", "csv", "lengths"][self as usize]
    }
}

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The fewest moves were found.
    Solved,
    /// It is proved that no solution exists.
    Unsolvable,
    /// A limit stopped the search.
    Limit,
    /// The case could not be read.
    Invalid,
    /// A solution and a lower bound were found, and nothing more was asked for.
    Bounded,
    /// One part of the tree was searched.
    Part,
}

impl Status {
    /// Every status.
    pub const ALL: [Self; 6] =
        [Self::Solved, Self::Unsolvable, Self::Limit, Self::Invalid, Self::Bounded, Self::Part];

    /// The status of a case that was searched.
    #[inline]
    pub fn of<M>(outcome: &Outcome<M>) -> Self {
        match outcome {
            Outcome::Solved { .. } => Self::Solved,
            Outcome::Unsolvable(_) => Self::Unsolvable,
            Outcome::Stopped { .. } => Self::Limit,
        }
    }

    /// The same for a search that may have had more to give than an outcome.
    #[inline]
    pub fn with<M>(outcome: &Outcome<M>, findings: Option<&Findings<M>>) -> Self {
        match (Self::of(outcome), findings.map(|findings| findings.ending)) {
            (Self::Limit, Some(Ending::Bounded)) => Self::Bounded,
            (Self::Limit, Some(Ending::Part(_))) => Self::Part,
            (status, _) => status,
        }
    }

    /// Its spelling in records.
    #[inline]
    pub fn name(self) -> &'static str {
        ["solved", "unsolvable", "limit", "invalid", "bounded", "part"][self as usize]
    }
}

/// Which case a record is about.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin<'a> {
    /// The file, when there are several.
    pub file: Option<&'a str>,
    /// The line on which the case begins, in a batch.
    pub line: Option<u64>,
    /// The case's name.
    pub id: Option<&'a str>,
}

/// What a search cost.
#[derive(Clone, Copy)]
pub struct Stats {
    /// The algorithm that ran.
    pub algorithm: &'static str,
    /// The heuristic, if one was named.
    pub heuristic: Option<&'static str>,
    /// The states that it met.
    pub counters: Counters,
    /// The time that it took.
    pub elapsed: Duration,
}

/// The columns that CSV has only under their flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns {
    /// `upper_bound` and `best_moves`.
    pub bounds: bool,
    /// `solutions`.
    pub count: bool,
    /// `hints`.
    pub hints: bool,
    /// `heuristic`.
    pub heuristic: bool,
}

/// Writes the records of one run, each on one line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recorder {
    /// The format.
    pub format: Format,
    /// Whether CSV has a column for the file.
    pub with_file: bool,
    /// Whether CSV has columns for the statistics.
    pub with_stats: bool,
    /// What else it has columns for.
    pub columns: Columns,
    /// A checksum of the puzzle and its rules, which tells the parts of one search from those of another.
    pub rules: u32,
}

impl Recorder {
    /// The line above the records, or nothing.
    pub fn header(self) -> String {
        if self.format != Format::Csv {
            return String::new();
        }
        let file = if self.with_file { ",file" } else { "" };
        let stats = if self.with_stats { ",algorithm,expanded,generated,seconds" } else { "" };
        let Columns { bounds, count, hints, heuristic } = self.columns;
        let more = [
            (bounds, ",upper_bound,best_moves"),
            (count, ",solutions"),
            (hints, ",hints"),
            (heuristic, ",heuristic"),
        ];
        let more = more.map(|(is_there, names)| if is_there { names } else { "" }).concat();
        format!("line,id,start,goal,status,length,moves,reason,limit,lower_bound{file}{stats}{more}\n")
    }

    /// Appends the record of a case that was searched, or of one that was invalid.
    pub fn write(self, origin: Origin<'_>, result: Result<&Searched<'_>, &Fault>, out: &mut Vec<u8>) {
        match (self.format, result) {
            (Format::Lengths, Ok(searched)) => match (&searched.outcome, searched.best()) {
                (Outcome::Stopped { lower_bound, .. }, Some(best))
                    if searched.status() == Status::Bounded =>
                {
                    out.extend(format!("{lower_bound}..{}\n", best.length).bytes());
                }
                (outcome, _) => write_length(outcome, out),
            },
            (Format::Lengths, Err(_)) => out.extend_from_slice(b"?\n"),
            (Format::Text, result) => prose::write_line(origin, result, out),
            (Format::Jsonl, result) => fields::write::<fields::Json>(self, origin, result, out),
            (Format::Csv, result) => fields::write::<fields::Csv>(self, origin, result, out),
        }
    }

    /// The status in `record`, if that is a whole JSON or CSV record that this recorder wrote for this case.
    pub fn status_in(
        self,
        record: &[u8],
        puzzle: &dyn AnyText,
        origin: Origin<'_>,
        case: Option<&dyn Any>,
    ) -> Option<Status> {
        match self.format {
            _ if record.iter().rev().skip(1).any(|&byte| byte < b' ') => None,
            Format::Jsonl
                if record.ends_with(b"}\n")
                    && serde_json::from_slice::<serde::de::IgnoredAny>(record).is_ok() =>
            {
                fields::status_in::<fields::Json>(record, puzzle, origin, case)
            }
            Format::Csv => fields::status_in::<fields::Csv>(record, puzzle, origin, case),
            _ => None,
        }
    }
}

/// Appends a line with the fewest moves, `-1` if there is no solution, or `?` at a limit.
#[inline(always)]
pub fn write_length<M>(outcome: &Outcome<M>, out: &mut Vec<u8>) {
    match *outcome {
        Outcome::Solved { length: length @ 10..100, .. } => {
            out.extend_from_slice(&[b'0' + (length / 10) as u8, b'0' + (length % 10) as u8, b'\n'])
        }
        Outcome::Solved { length, .. } => {
            out.extend(itoa::Buffer::new().format(length).bytes().chain(*b"\n"))
        }
        Outcome::Unsolvable(_) => out.extend_from_slice(b"-1\n"),
        Outcome::Stopped { .. } => out.extend_from_slice(b"?\n"),
    }
}
