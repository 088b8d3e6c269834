//! Holds a contestant's output against a judge's statement.

use std::fmt;
use std::io::Read;

use fewest_formats::text::{Lines, check_decoded, decode, quoted};
use fewest_formats::{Fault, ReadError, Source, fault};

/// How an output is judged.
#[derive(Clone, Copy, Debug)]
pub enum Check {
    /// It must be ours. The function tells whether a line begins the answer to a case.
    Exact(fn(&str) -> bool),
    /// Several outputs are right. The function reads the input, and finds the first fault in the lines.
    Any(fn(Source<'_>, &[String]) -> Result<Option<Fault>, ReadError>),
}

impl Check {
    /// A line for each case, and just one that is right.
    pub const LINES: Self = Self::Exact(|_| true);

    /// The first difference between two outputs.
    pub fn difference(begins_case: fn(&str) -> bool, ours: &[String], given: &[String]) -> Option<Fault> {
        let place = (0..ours.len().max(given.len())).find(|&place| ours.get(place) != given.get(place))?;
        let case = ours.iter().take(place + 1).filter(|line| begins_case(line)).count();
        Some(match ours.get(place) {
            Some(wanted) => {
                wrong_case(case.max(1), place, given, format_args!("the answer is {}", quoted(wanted)))
            }
            None => wrong_case(case.max(1), place, given, "nothing should follow it"),
        })
    }
}

/// The lines of an output, less spaces at their ends and empty lines at its end.
pub fn answer_lines(source: impl Read) -> Result<Vec<String>, ReadError> {
    let (mut lines, mut kept) = (Lines::new(source), Vec::new());
    while let Some(line) = lines.next_line()? {
        let text = decode(line.bytes);
        check_decoded(&text).map_err(|fault| fault.at(line.number))?;
        kept.push(text.trim_end().to_owned());
    }
    while kept.pop_if(|line| line.is_empty()).is_some() {}
    Ok(kept)
}

/// The fault of a case, counted from 1, on the line at `place`.
pub fn wrong_case(case: usize, place: usize, given: &[String], why: impl fmt::Display) -> Fault {
    let found = given.get(place).map_or("is missing".into(), |line| format!("is {}", quoted(line)));
    fault!("case {case} is wrong: line {} {found}, but {why}", place + 1)
}
