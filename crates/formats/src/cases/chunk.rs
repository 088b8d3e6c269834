//! A run of entries from a case file, cut apart but not yet understood.

use std::borrow::Cow;
use std::sync::Arc;

use fewest_encoding::{equal_bytes, ones};

use super::doubts::foreign_line;
use super::json::is_object;
use super::line::{read_any_line, read_pair};
use super::table::{Columns, Splitter};
use crate::text::{Line, check_decoded, decode, is_decoded, tidy};
use crate::{AnyCase, AnyText, Comments, Fault, Named, Reading, fault};

/// How the entries of a chunk are spelled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Dialect {
    #[default]
    Lines,
    Pairs,
    Table(Arc<Columns>),
}

impl Dialect {
    /// Fails if an entry has, outside its comments, what could not be decoded.
    #[cold]
    fn check_decoded(&self, entry: &str, comments: Comments) -> Result<(), Fault> {
        let entry = tidy(entry);
        match self {
            Self::Table(columns) => check_decoded(columns.uncommented(&entry, comments)),
            _ if is_object(&entry) => check_decoded(&entry),
            _ => entry.lines().try_for_each(|line| check_decoded(comments.strip(line))),
        }
    }
}

/// The text of some cases, each a line, a pair of lines or a row.
#[derive(Debug, Default)]
pub struct Chunk {
    pub(super) dialect: Dialect,
    text: Vec<u8>,
    entries: Vec<Entry>,
    /// Set when the only entry is refused whatever its text.
    fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    line: u64,
    start: u32,
    end: u32,
}

impl Chunk {
    pub(super) fn with_capacity(dialect: Dialect, bytes: usize) -> Self {
        let entries = Vec::with_capacity((bytes / 16).min(1 << 13));
        Self { dialect, text: Vec::with_capacity(bytes), entries, fault: None }
    }

    /// The lines of `text` that hold a case, and the number of all its lines, each of which ends in LF.
    pub(super) fn of_lines(first: u64, text: &[u8], is_case: impl Fn(Line<'_>) -> bool) -> (Self, u64) {
        let mut chunk = Self::with_capacity(Dialect::Lines, text.len() + 64);
        chunk.text.extend_from_slice(text);
        // Lines are short, so a search for each end would cost more than a look at every byte.
        chunk.text.resize(text.len().next_multiple_of(64), 0);
        let (mut line, mut start) = (first, 0);
        for (index, blocks) in chunk.text.as_chunks().0.as_chunks::<4>().0.iter().enumerate() {
            for end in ones(equal_bytes(blocks, b'\n')).map(|place| 64 * index + place) {
                if is_case(Line { number: line, bytes: &text[start..end] }) {
                    chunk.entries.push(Entry { line, start: start as u32, end: end as u32 });
                }
                (line, start) = (line + 1, end + 1);
            }
        }
        (chunk, line - first)
    }

    pub(super) fn of_fault(line: u64, fault: Fault) -> Self {
        Self { entries: vec![Entry { line, start: 0, end: 0 }], fault: Some(fault), ..Self::default() }
    }

    #[inline]
    pub(super) fn push(&mut self, line: u64, text: &[u8]) {
        let start = self.text.len() as u32;
        self.text.extend_from_slice(text);
        self.entries.push(Entry { line, start, end: self.text.len() as u32 });
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The memory that the chunk holds.
    pub fn bytes(&self) -> usize {
        self.text.capacity() + self.entries.capacity() * size_of::<Entry>()
    }

    /// The line on which an entry begins.
    #[inline]
    pub fn line(&self, index: usize) -> u64 {
        self.entries[index].line
    }

    /// The text of an entry.
    #[inline]
    pub fn text(&self, index: usize) -> &[u8] {
        let Entry { start, end, .. } = self.entries[index];
        &self.text[start as usize..end as usize]
    }

    /// The case of an entry, if it is spelled in the commonest way. [`Parser::read`] gives the same, more slowly.
    #[inline(always)]
    pub fn plain_case<P: Reading>(&self, puzzle: &P, index: usize) -> Option<P::Case> {
        if matches!(self.dialect, Dialect::Lines) { puzzle.plain_case(self.text(index)) } else { None }
    }

    /// Keeps the entries for which `keep`, asked once for each in order, says yes.
    pub fn retain(&mut self, mut keep: impl FnMut() -> bool) {
        self.entries.retain(|_| keep());
    }
}

/// Turns entries into cases. Each thread keeps one.
#[derive(Default)]
pub struct Parser {
    splitter: Splitter,
}

impl Parser {
    /// The case of one entry.
    pub fn read<'a>(&mut self, puzzle: &dyn AnyText, chunk: &'a Chunk, index: usize) -> Named<'a, AnyCase> {
        let text = chunk.text(index);
        if let Some(fault) = &chunk.fault {
            return Named::anonymous(Err(fault.clone()));
        }
        let decoded = decode(text);
        let mut named = match &decoded {
            Cow::Borrowed(text) => self.read_text(puzzle, &chunk.dialect, text),
            Cow::Owned(text) => self.read_text(puzzle, &chunk.dialect, text).into_owned(),
        };
        if !is_decoded(&decoded)
            && let Err(fault) = chunk.dialect.check_decoded(&decoded, puzzle.comments())
        {
            return Named { id: named.id.filter(|id| is_decoded(id)), case: Err(fault) };
        }
        named.case = named.case.map_err(|fault| foreign_line(text).unwrap_or(fault));
        named
    }

    fn read_text<'a>(
        &mut self,
        puzzle: &dyn AnyText,
        dialect: &Dialect,
        text: &'a str,
    ) -> Named<'a, AnyCase> {
        match dialect {
            Dialect::Lines => read_any_line(puzzle, text),
            Dialect::Table(columns) => columns.read(puzzle, text, &mut self.splitter),
            Dialect::Pairs => match text.split_once('\n') {
                Some((start, goal)) => read_pair(puzzle, start, goal),
                None => {
                    Named::anonymous(Err(fault!("this start has no goal line after it, which --pairs needs")))
                }
            },
        }
    }
}
