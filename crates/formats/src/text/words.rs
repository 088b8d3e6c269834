//! Words apart by any white space, for formats that care little about lines.

use std::io::Read;

use super::{Lines, check_decoded};
use crate::{ReadError, fault};

/// The words of a source, tidied.
pub struct Words<R> {
    lines: Lines<R>,
    line: String,
    taken: usize,
}

impl<R: Read> Words<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self { lines: Lines::new(source), line: String::new(), taken: 0 }
    }

    /// The number of the line that the last word stood on.
    pub fn line_number(&self) -> u64 {
        self.lines.number().max(1)
    }

    /// Goes to the next word, and tells whether there is one.
    pub fn any_left(&mut self) -> Result<bool, ReadError> {
        loop {
            self.taken = self.line.len() - self.line[self.taken..].trim_ascii_start().len();
            if self.taken < self.line.len() {
                return Ok(true);
            }
            let Some(line) = self.lines.next_line()? else { return Ok(false) };
            self.line.clear();
            self.line.push_str(&line.tidied());
            self.taken = 0;
            check_decoded(&self.line).map_err(|fault| fault.at(line.number))?;
        }
    }

    /// The next word, which is part of `what`.
    pub fn word(&mut self, what: &str) -> Result<&str, ReadError> {
        self.take(what, |rest| rest.bytes().position(|byte| byte.is_ascii_whitespace()))
    }

    /// From the next word to the end of its line.
    pub fn rest_of_line(&mut self, what: &str) -> Result<&str, ReadError> {
        self.take(what, |_| None)
    }

    fn take(&mut self, what: &str, length: impl Fn(&str) -> Option<usize>) -> Result<&str, ReadError> {
        if !self.any_left()? {
            return Err(fault!("the input ends before {what} is complete").at(self.line_number()));
        }
        let rest = &self.line[self.taken..];
        let taken = &rest[..length(rest).unwrap_or(rest.len())];
        self.taken += taken.len();
        Ok(taken)
    }
}
