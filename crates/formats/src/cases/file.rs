//! Finds where each case of a file begins and ends.

use std::io::{self, Read};

use super::chunk::{Chunk, Dialect};
use super::doubts::{foreign_file, other_layout};
use super::line::{read_line, split_at_arrow};
use super::table::{Columns, Quoting, Splitter};
use crate::puzzle::two_parts;
use crate::text::{LONGEST_LINE, Line, Lines, decode, is_fence};
use crate::{Comments, ReadError, Reading};

/// A header is sought in this many lines.
const HEADER_LINES: u64 = 50;

/// A quoted cell that runs over more lines or bytes than this is taken for a stray quote.
const LONGEST_CELL: (usize, usize) = (256, 1 << 20);

/// Something that was read in one way, though its author may have meant another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// From 1.
    pub line: u64,
    /// The doubt and the fix.
    pub text: String,
}

/// Cuts a case file into chunks, each of what one read brought, so that no case waits for later input.
pub struct CaseFile<'p, P, R> {
    puzzle: &'p P,
    lines: Lines<R>,
    dialect: Dialect,
    header: Vec<u8>,
    /// The lines of an entry that is not yet whole.
    held: Vec<(u64, Vec<u8>)>,
    splitter: Splitter,
    hints: Vec<Hint>,
    /// Whether starts without goals are expected, so that they are no sign of a forgotten `--pairs`.
    has_goal: bool,
    overlong: Option<Chunk>,
}

impl<'p, P: Reading, R: Read> CaseFile<'p, P, R> {
    /// A file with a case a line, or a table.
    pub fn new(puzzle: &'p P, source: R) -> Self {
        Self {
            puzzle,
            lines: Lines::new(source),
            dialect: Dialect::Lines,
            header: Vec::new(),
            held: Vec::new(),
            splitter: Splitter::default(),
            hints: Vec::new(),
            has_goal: false,
            overlong: None,
        }
    }

    /// Whether each case is a start line and then a goal line.
    pub fn in_pairs(self, pairs: bool) -> Self {
        Self { dialect: if pairs { Dialect::Pairs } else { Dialect::Lines }, ..self }
    }

    /// Whether the user gave a goal for the cases that bring none.
    pub fn with_given_goal(self, has_goal: bool) -> Self {
        Self { has_goal, ..self }
    }

    /// The hints that reading has raised since the last call.
    pub fn take_hints(&mut self) -> Vec<Hint> {
        std::mem::take(&mut self.hints)
    }

    /// The next entries, which may be none. `None` is the end of the file.
    pub fn next_chunk(&mut self) -> io::Result<Option<Chunk>> {
        if let Some(chunk) = self.overlong.take() {
            return Ok(Some(chunk));
        }
        let is_first = self.lines.number() == 0;
        if !self.lines.wait()? {
            let mut chunk = Chunk::with_capacity(self.dialect, 0);
            self.release_held(&mut chunk);
            return Ok((!chunk.is_empty()).then_some(chunk));
        }
        if is_first && let Some(fault) = foreign_file(self.lines.at_hand()) {
            // One refusal serves for all of its lines.
            while self.lines.wait()? {
                let _ = self.lines.next_line();
            }
            return Ok(Some(Chunk::of_fault(1, fault)));
        }
        if self.header.is_empty() && self.lines.number() < HEADER_LINES && self.held.is_empty() {
            self.seek_header();
        }
        let chunk = if self.dialect == Dialect::Lines && self.lines.at_hand().len() <= LONGEST_LINE {
            let (first, text) = (self.lines.number() + 1, self.lines.at_hand());
            let (chunk, lines) = Chunk::of_lines(
                first,
                text,
                #[inline(always)]
                |line| !is_empty::<P>(line),
            );
            self.lines.pass_at_hand(lines);
            chunk
        } else {
            self.line_by_line()?
        };
        if is_first
            && self.dialect == Dialect::Lines
            && let Some(text) = other_layout(self.puzzle, &chunk, self.has_goal)
        {
            self.hints.push(Hint { line: chunk.line(0), text: text.into() });
        }
        Ok(Some(chunk))
    }

    /// The entries at hand, where they may span lines or a line may be too long.
    fn line_by_line(&mut self) -> io::Result<Chunk> {
        let mut chunk = Chunk::with_capacity(self.dialect, self.lines.at_hand().len().min(1 << 18));
        while !self.lines.at_hand().is_empty() {
            match self.lines.next_line() {
                Ok(Some(line)) if matches!(self.dialect, Dialect::Lines) => {
                    if !is_empty::<P>(line) {
                        chunk.push(line.number, line.bytes);
                    }
                }
                Ok(Some(_)) => self.gather(&mut chunk),
                Ok(None) => break,
                Err(ReadError::Io(error)) => return Err(error),
                Err(ReadError::Input { line, fault }) => {
                    self.release_held(&mut chunk);
                    self.overlong = Some(Chunk::of_fault(line, fault));
                    break;
                }
            }
        }
        Ok(chunk)
    }

    /// Looks through the lines at hand for a header, and passes over it and the titles above it.
    fn seek_header(&mut self) {
        let first = self.lines.number() + 1;
        let at_hand = self.lines.at_hand().split(|&byte| byte == b'\n');
        let candidates = (first..=HEADER_LINES).zip(at_hand).take_while(|(_, bytes)| bytes.len() < 1 << 16);
        let mut case_above = None;
        let mut found = None;
        for (number, bytes) in candidates.clone() {
            let text = decode(bytes);
            if let Some((columns, doubt)) = Columns::of_header(&text) {
                self.hints.extend(doubt.map(|text| Hint { line: number, text }));
                self.dialect = Dialect::Table(columns);
            } else if !is_plain_header(Line { number, bytes }) {
                continue;
            }
            self.header = bytes.to_vec();
            found = Some(number);
            let is_case = |bytes| {
                !is_empty::<P>(Line { number, bytes }) && read_line(self.puzzle, &decode(bytes)).case.is_ok()
            };
            case_above = candidates
                .take_while(|&(above, _)| above < number)
                .find(|&(_, bytes)| is_case(bytes))
                .map(|(line, _)| line);
            break;
        }
        let Some(header) = found else { return };
        if let Some(line) = case_above {
            let text = format!(
                "this line is passed over as a title; if it is a case, move it below the header on line {header}"
            );
            self.hints.push(Hint { line, text });
        }
        while self.lines.number() < header && matches!(self.lines.next_line(), Ok(Some(_))) {}
    }

    /// Adds the current line to a pair or a row, and that to the chunk once it is whole.
    fn gather(&mut self, chunk: &mut Chunk) {
        let line = self.lines.current();
        let Dialect::Table(columns) = self.dialect else {
            if !is_empty::<P>(line) {
                self.held.push((line.number, line.bytes.to_vec()));
            }
            if self.held.len() == 2 {
                self.join_held(chunk);
            }
            return;
        };
        let is_inside = !self.held.is_empty();
        if !is_inside
            && (line.bytes == self.header
                || is_fence(line.bytes)
                || columns.is_empty_row(&line.tidied(), P::COMMENTS))
        {
            return;
        }
        let has_quote = memchr::memchr(b'"', line.bytes).is_some();
        if !is_inside && !has_quote {
            return chunk.push(line.number, line.bytes);
        }
        self.held.push((line.number, line.bytes.to_vec()));
        let bytes: usize = self.held.iter().map(|(_, text)| text.len()).sum();
        let row = || self.held.iter().map(|(_, text)| decode(text)).collect::<Vec<_>>().join("\n");
        let quoting = if has_quote { columns.quoting(&row(), &mut self.splitter) } else { Quoting::Open };
        match quoting {
            Quoting::Closed => self.join_held(chunk),
            Quoting::Open if self.held.len() < LONGEST_CELL.0 && bytes < LONGEST_CELL.1 => {}
            Quoting::Open | Quoting::Broken => self.release_held(chunk),
        }
    }

    fn join_held(&mut self, chunk: &mut Chunk) {
        let (numbers, texts): (Vec<u64>, Vec<Vec<u8>>) = self.held.drain(..).unzip();
        chunk.push(numbers[0], &texts.join(&b'\n'));
    }

    /// Gives up on an entry that never became whole: each of its lines stands alone.
    fn release_held(&mut self, chunk: &mut Chunk) {
        for (number, bytes) in self.held.drain(..) {
            let text = Line { number, bytes: &bytes }.tidied();
            if !matches!(self.dialect, Dialect::Table(columns) if columns.is_empty_row(&text, P::COMMENTS)) {
                chunk.push(number, &bytes);
            }
        }
    }
}

/// Whether a line holds only spaces, the delimiters of an empty row, a comment, or a fence of Markdown.
#[inline(always)]
fn is_empty<P: Reading>(line: Line<'_>) -> bool {
    match line.bytes.first() {
        Some(b'`') => is_fence(line.bytes),
        Some(b'*' | b'.' | b'0'..=b'9' | b'A'..=b'~') => false,
        _ => is_only_padding(line, P::COMMENTS),
    }
}

fn is_only_padding(line: Line<'_>, comments: Comments) -> bool {
    comments.strip(&line.tidied()).bytes().all(|byte| b" \t,;".contains(&byte))
}

/// `start goal` or `start -> goal`, which head a file of plain lines.
fn is_plain_header(line: Line<'_>) -> bool {
    let text = line.tidied();
    let names = split_at_arrow(&text).or_else(|| two_parts(&text));
    names
        .is_some_and(|(start, goal)| start.eq_ignore_ascii_case("start") && goal.eq_ignore_ascii_case("goal"))
}
