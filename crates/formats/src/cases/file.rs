//! Finds where each case of a file begins and ends.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::chunk::{Chunk, Dialect};
use super::doubts::{check_layout, foreign_file};
use super::fields::{names_a_goal, names_a_start};
use super::line::{read_any_line, split_at_arrow};
use super::table::{Columns, Quoting, Splitter};
use crate::puzzle::two_parts;
use crate::text::{LONGEST_LINE, Line, Lines, check_decoded, decode, is_fence};
use crate::{AnyText, Comments, Fault, ReadError, fault};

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
pub struct CaseFile<'p, R> {
    puzzle: &'p dyn AnyText,
    comments: Comments,
    lines: Lines<R>,
    dialect: Dialect,
    header: Vec<u8>,
    /// The lines of an entry that is not yet whole.
    held: Vec<(u64, Vec<u8>)>,
    splitter: Splitter,
    hints: Vec<Hint>,
    /// Whether starts without goals are expected, so that they are no sign of a forgotten `--pairs`.
    has_goal: bool,
    /// Refused lines, which come before any further entries.
    refusals: VecDeque<Chunk>,
    /// Whether one refusal stands for all that is left of the file.
    is_refused: bool,
    is_layout_checked: bool,
}

impl<'p, R: Read> CaseFile<'p, R> {
    /// A file with a case a line, or a table.
    pub fn new(puzzle: &'p dyn AnyText, source: R) -> Self {
        Self {
            puzzle,
            comments: puzzle.comments(),
            lines: Lines::new(source),
            dialect: Dialect::Lines,
            header: Vec::new(),
            held: Vec::new(),
            splitter: Splitter::default(),
            hints: Vec::new(),
            has_goal: false,
            refusals: VecDeque::new(),
            is_refused: false,
            is_layout_checked: false,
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
        if let Some(chunk) = self.refusals.pop_front() {
            return Ok(Some(chunk));
        }
        // The rest is read all the same, so that a program that writes it meets no closed pipe.
        while self.is_refused && self.lines.wait()? {
            self.lines.pass_at_hand(0);
        }
        let is_first = self.lines.number() == 0;
        if !self.lines.wait()? {
            let mut chunk = Chunk::with_capacity(self.dialect.clone(), 0);
            self.release_held(&mut chunk);
            return Ok((!chunk.is_empty()).then_some(chunk));
        }
        if is_first && let Some(fault) = foreign_file(self.lines.at_hand()) {
            return Ok(Some(self.refuse_all(1, fault)));
        }
        if self.header.is_empty() && self.lines.number() < HEADER_LINES && self.held.is_empty() {
            self.seek_header();
            if let Some(chunk) = self.refusals.pop_front() {
                return Ok(Some(chunk));
            }
        }
        let chunk = if self.dialect == Dialect::Lines && self.lines.at_hand().len() <= LONGEST_LINE {
            let (first, text) = (self.lines.number() + 1, self.lines.at_hand());
            let (chunk, lines) = Chunk::of_lines(
                first,
                text,
                #[inline(always)]
                |line| !is_empty(line, self.comments),
            );
            self.lines.pass_at_hand(lines);
            chunk
        } else {
            self.line_by_line()?
        };
        if !self.is_layout_checked && !chunk.is_empty() && self.dialect == Dialect::Lines {
            self.is_layout_checked = true;
            let line = chunk.line(0);
            match check_layout(self.puzzle, &chunk, self.has_goal) {
                Ok(hint) => self.hints.extend(hint.map(|text| Hint { line, text: text.into() })),
                Err(fault) => return Ok(Some(self.refuse_all(line, fault))),
            }
        }
        Ok(Some(chunk))
    }

    /// One entry that stands for the whole file.
    fn refuse_all(&mut self, line: u64, fault: Fault) -> Chunk {
        self.is_refused = true;
        Chunk::of_fault(line, fault)
    }

    /// The entries at hand, where they may span lines or a line may be too long.
    fn line_by_line(&mut self) -> io::Result<Chunk> {
        let mut chunk = Chunk::with_capacity(self.dialect.clone(), self.lines.at_hand().len().min(1 << 18));
        while !self.lines.at_hand().is_empty() {
            match self.lines.next_line() {
                Ok(Some(line)) if matches!(self.dialect, Dialect::Lines) => {
                    if !is_empty(line, self.comments) {
                        chunk.push(line.number, line.bytes);
                    }
                }
                Ok(Some(_)) => self.gather(&mut chunk),
                Ok(None) => break,
                Err(ReadError::Io(error)) => return Err(error),
                Err(ReadError::Input { line, fault }) => {
                    self.release_held(&mut chunk);
                    self.refusals.push_back(Chunk::of_fault(line, fault));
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
        let found = candidates.clone().find_map(|(number, bytes)| {
            let columns = Columns::of_header(&decode(bytes));
            (columns.is_some() || is_plain_header(Line { number, bytes })).then_some((number, bytes, columns))
        });
        let Some((header, bytes, columns)) = found else { return };
        for (number, bytes) in candidates.take_while(|&(above, _)| above < header) {
            let refusal = check_title(self.puzzle, Line { number, bytes }, header).err();
            self.refusals.extend(refusal.map(|fault| Chunk::of_fault(number, fault)));
        }
        self.header = bytes.to_vec();
        let text = Line { number: header, bytes }.tidied().into_owned();
        let columns = columns.transpose().and_then(|columns| {
            check_decoded(
                columns.as_ref().map_or(&text, |columns| columns.uncommented(&text, self.comments)),
            )?;
            Ok(columns)
        });
        match columns {
            Ok(Some(columns)) => self.dialect = Dialect::Table(columns.into()),
            Ok(None) => {}
            Err(fault) => {
                let refusal = self.refuse_all(header, fault);
                self.refusals.push_back(refusal);
            }
        }
        while self.lines.number() < header && matches!(self.lines.next_line(), Ok(Some(_))) {}
    }

    /// Adds the current line to a pair or a row, and that to the chunk once it is whole.
    fn gather(&mut self, chunk: &mut Chunk) {
        let line = self.lines.current();
        let Dialect::Table(columns) = &self.dialect else {
            if !is_empty(line, self.comments) {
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
                || columns.is_empty_row(&line.tidied(), self.comments))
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
            if !matches!(&self.dialect, Dialect::Table(columns) if columns.is_empty_row(&text, self.comments))
            {
                chunk.push(number, &bytes);
            }
        }
    }
}

/// Whether a line holds only spaces, the delimiters of an empty row, a comment, or a fence of Markdown.
#[inline(always)]
fn is_empty(line: Line<'_>, comments: Comments) -> bool {
    match line.bytes.first() {
        Some(b'`') => is_fence(line.bytes),
        Some(b'*' | b'.' | b'0'..=b'9' | b'A'..=b'~') => false,
        _ => is_only_padding(line, comments),
    }
}

fn is_only_padding(line: Line<'_>, comments: Comments) -> bool {
    comments.strip(&line.tidied()).bytes().all(|byte| b" \t,;".contains(&byte))
}

/// Fails if a line above the header cannot be passed over as a title.
fn check_title(puzzle: &dyn AnyText, line: Line<'_>, header: u64) -> Result<(), Fault> {
    let tidied = line.tidied();
    let text = puzzle.comments().strip(&tidied);
    check_decoded(text)?;
    if is_empty(line, puzzle.comments())
        || text.ends_with(':')
        || read_any_line(puzzle, &tidied).case.is_err()
    {
        return Ok(());
    }
    Err(fault!("a case stands above the header on line {header}; move it below, or put # before a title"))
}

/// `start goal` or `start -> goal`, which head a file of plain lines.
fn is_plain_header(line: Line<'_>) -> bool {
    let text = line.tidied();
    let names = split_at_arrow(&text).or_else(|| two_parts(&text));
    names.is_some_and(|(start, goal)| names_a_start(start) && names_a_goal(goal))
}
