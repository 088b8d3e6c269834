//! Arrays as Python, NumPy, JSON, Java, Rust and MATLAB print them, turned into a text for each row.

use std::collections::VecDeque;

use fewest_formats::text::{LONGEST_LINE, quoted};
use fewest_formats::{Fault, ReadError, fault};

use super::row_format::Delimiter;
use super::{Numbered, Selection};

/// A bracket that is open.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    /// A list, and the bracket that closes it.
    List(char),
    /// A call such as `array(`, which adds no dimension.
    Call,
    /// What follows the array in a call, such as `dtype=uint8`.
    Keywords,
}

/// The rows of an array, as its lines arrive.
#[derive(Default)]
pub(super) struct ArrayRows {
    /// Whether each item is a string that holds a whole row, as in `["110", "011"]`.
    pub(super) has_string_rows: bool,
    open: Vec<Open>,
    /// The lists round each item, once one is read.
    depth: Option<usize>,
    row: String,
    /// The line that is being read, and how much of it is.
    line: Numbered,
    taken: usize,
    has_begun: bool,
    outer_lists: u64,
    has_bare_item: bool,
    has_separator: bool,
}

impl ArrayRows {
    /// A reader and the first rows, if the `opening` lines, which may be all, are an array. It is an error if they
    /// begin as one does and then go wrong.
    pub(super) fn of(
        opening: &VecDeque<Numbered>,
        is_all: bool,
        selection: &Selection,
    ) -> Result<Option<(Self, Vec<String>)>, ReadError> {
        let first = opening.iter().map(|(_, text)| after_declaration(text)).find(|text| !text.is_empty());
        let is_call = |text: &str| {
            text.split_once(['(', '!']).is_some_and(|(name, rest)| is_name(name) && rest.starts_with('['))
        };
        let opens = |mark: char| "[{(\"'".contains(mark) && !selection.takes_as_cell(mark);
        let is_spaced =
            || opening.iter().all(|(_, text)| text.split_ascii_whitespace().all(|word| word.len() == 1));
        if !first.is_some_and(|text| text.starts_with(opens) || is_call(text)) {
            return Ok(None);
        }
        let is_deep = first.is_some_and(|text| text.starts_with("[[[") && text.contains(','));
        let (mut trial, mut rows, mut lines) = (Self::default(), Vec::new(), opening.iter().cloned());
        loop {
            match trial.next(|| Ok(lines.next())) {
                Ok(Some((_, row))) => rows.push(row),
                Ok(None) => break,
                Err(_) if !is_all && trial.taken > trial.line.1.len() => break,
                Err(error) if (trial.has_separator || is_deep) && trial.outer_lists > 0 && !is_spaced() => {
                    return Err(error);
                }
                Err(_) => return Ok(None),
            }
        }
        let items = || rows.iter().flat_map(|row| row.split_terminator(Delimiter::AFTER_ITEM));
        let is_one_list = trial.outer_lists == 1 && trial.depth == Some(1);
        let is_ragged_list = is_one_list
            && !selection.values().any(|named| named.len() > 1 && items().any(|item| item == named));
        let has_string_rows = !trial.has_bare_item
            && items().any(|item| item.chars().count() > 1)
            && (is_ragged_list || items().count() == rows.len());
        if has_string_rows {
            let strings = items().map(String::from).collect();
            return Ok(Some((Self { has_string_rows, ..Self::default() }, strings)));
        }
        let is_array = trial.outer_lists > 0
            && (trial.has_separator || !trial.has_bare_item || trial.depth == Some(2) && rows.len() > 1);
        Ok(is_array.then(|| (Self::default(), rows)))
    }

    /// The next row, and the line on which it ends.
    pub(super) fn next(
        &mut self,
        mut next_line: impl FnMut() -> Result<Option<Numbered>, ReadError>,
    ) -> Result<Option<Numbered>, ReadError> {
        loop {
            if self.taken >= self.line.1.len() {
                // Without an inner list, a line is a row.
                if self.lists() < 2 && !self.row.is_empty() {
                    break;
                }
                self.taken = usize::MAX;
                let Some(line) = next_line()? else {
                    let unclosed = fault!("the array ends before its brackets close").at(self.line.0);
                    return if self.open.is_empty() { Ok(None) } else { Err(unclosed) };
                };
                let rest = if self.has_begun { &line.1 } else { after_declaration(&line.1) };
                self.has_begun |= !rest.is_empty();
                (self.taken, self.line) = (0, (line.0, rest.into()));
                continue;
            }
            let line = std::mem::take(&mut self.line.1);
            let token = self.token(&line[self.taken..]);
            self.line.1 = line;
            let (length, ends_row) = token.map_err(|fault| fault.at(self.line.0))?;
            self.taken += length;
            if ends_row && !self.row.is_empty() {
                break;
            }
        }
        Ok(Some((self.line.0, std::mem::take(&mut self.row))))
    }

    fn lists(&self) -> usize {
        self.open.iter().filter(|open| matches!(open, Open::List(_))).count()
    }

    /// Reads what `text` begins with. Gives its length, and whether it ends a row.
    fn token(&mut self, text: &str) -> Result<(usize, bool), Fault> {
        let (first, innermost) = (text.chars().next().unwrap_or_default(), self.open.last().copied());
        if self.open.len() > 8 {
            return Err(too_deep());
        }
        match first {
            '(' if innermost == Some(Open::Keywords) => self.open.push(Open::Keywords),
            ')' if matches!(innermost, Some(Open::Call | Open::Keywords)) => _ = self.open.pop(),
            _ if innermost == Some(Open::Keywords) => return Ok((first.len_utf8(), false)),
            ' ' | '\t' => {}
            ',' | ';' => {
                self.has_separator = true;
                return Ok((1, first == ';'));
            }
            '[' | '{' | '(' => {
                self.outer_lists += u64::from(self.lists() == 0);
                if self.outer_lists > 1 && self.depth == Some(2) {
                    return Err(fault!("a second array begins; keep one grid in each file"));
                }
                self.open.push(Open::List(if first == '(' { ')' } else { char::from(first as u8 + 2) }));
            }
            ']' | '}' | ')' => {
                self.open
                    .pop_if(|open| *open == Open::List(first))
                    .ok_or_else(|| fault!("{first} closes no bracket"))?;
                return Ok((1, true));
            }
            '"' | '\'' => {
                let (item, _) =
                    text[1..].split_once(first).ok_or_else(|| fault!("a quote opens and never closes"))?;
                self.item(item)?;
                return Ok((item.len() + 2, self.has_string_rows));
            }
            _ => return self.word(text).map(|length| (length, false)),
        }
        Ok((1, false))
    }

    fn word(&mut self, text: &str) -> Result<usize, Fault> {
        let (word, rest) = text
            .split_at(text.bytes().position(|byte| b" \t,;[]{}()\"'".contains(&byte)).unwrap_or(text.len()));
        match self.open.last_mut() {
            Some(open @ Open::Call) if word.contains('=') => *open = Open::Keywords,
            _ if rest.starts_with('(') && is_name(word) => {
                self.open.push(Open::Call);
                return Ok(word.len() + 1);
            }
            _ if word == "vec!" => {}
            _ if word == "..." => {
                return Err(fault!(
                    "... stands for cells that were not printed; write the whole array, as numpy.savetxt does"
                ));
            }
            _ => {
                self.has_separator |= !self.row.is_empty();
                self.has_bare_item = true;
                self.item(word)?;
            }
        }
        Ok(word.len())
    }

    fn item(&mut self, item: &str) -> Result<(), Fault> {
        let lists = self.lists();
        if lists > 2 {
            return Err(too_deep());
        }
        if *self.depth.get_or_insert(lists) != lists {
            return Err(fault!("{} stands outside the rows of the array", quoted(item)));
        }
        if self.row.len() > LONGEST_LINE {
            return Err(fault!("the row is longer than {} MiB", LONGEST_LINE >> 20));
        }
        self.row.push_str(item);
        self.row.extend((!self.has_string_rows).then_some(Delimiter::AFTER_ITEM));
        Ok(())
    }
}

fn too_deep() -> Fault {
    fault!("the array has more than two dimensions; give one grid")
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
}

/// A line less `grid =` or `int[][] grid = new int[][]`.
fn after_declaration(line: &str) -> &str {
    let line = line.trim_ascii();
    let is_declaration = |left: &str| left.starts_with(char::is_alphabetic) && !left.contains('(');
    let value = line
        .split_once('=')
        .filter(|(left, _)| is_declaration(left))
        .map_or(line, |(_, value)| value.trim_ascii());
    value
        .strip_prefix("new ")
        .and_then(|typed| typed.split_once("[][]"))
        .map_or(value, |(_, rest)| rest.trim_ascii())
}
