//! The boards in the lines of a file.

use fewest_formats::cases::split_at_arrow;
use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};

use super::read::{self, Drawn};
use crate::board::{Board, LONGEST_SIDE};

/// Whether a line stands between a start and a goal.
fn is_between(line: &str) -> bool {
    read::is_gap(line) || line.starts_with("```") || split_at_arrow(line) == Some(("", ""))
}

/// The cells of a line that has them apart by spaces or tabs. There a lone `#` is a wall, unless a word follows.
pub(super) fn spaced_cells(line: &str) -> Option<&str> {
    let (mut cells, mut before_hash) = (0, None);
    for word in line.split_ascii_whitespace() {
        if word.chars().nth(1).is_some() {
            // `# a 3 x 3 box` is a comment from its start.
            return before_hash.filter(|&(cells, _)| cells > 1).map(|(_, end)| line[..end].trim_ascii());
        }
        if word == "#" {
            before_hash = Some((cells, word.as_ptr().addr() - line.as_ptr().addr()));
        }
        cells += 1;
    }
    (cells > 1).then(|| line.trim_ascii())
}

/// Among rows that are words, a line such as `# 1` is still a comment.
pub(super) fn without_comments<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let is_comment = |line: &str| line.split_ascii_whitespace().next() == Some("#") && !line.contains('/');
    let mut rows =
        lines.iter().filter(|line| !is_comment(line) && !is_between(line) && Size::of(line).is_none());
    let has_words = rows.clone().next().is_some() && rows.all(|row| spaced_cells(row).is_none());
    lines.iter().copied().filter(|line| !(has_words && is_comment(line))).collect()
}

fn width(line: &str) -> Option<usize> {
    read::row_cells(line).ok().map(|cells| cells.len())
}

/// The rows and the columns, in either order, that a line such as `6 6`, `4x5` or `6` gives.
#[derive(Clone, Copy)]
pub(super) struct Size([usize; 2]);

impl Size {
    fn of(line: &str) -> Option<Self> {
        let words = line.split([' ', '\t', ',', ';', 'x', 'X', '*']).filter(|word| !word.is_empty());
        let side = |word: &str| word.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
        match words.map(side).collect::<Option<Vec<_>>>()?[..] {
            [side] if !line.contains(['x', 'X', '*', '0']) || line.trim() == "10" => Some(Self([side; 2])),
            [one, other] => Some(Self([one, other])),
            _ => None,
        }
    }

    fn is(self, rows: usize, columns: usize) -> bool {
        self.0 == [rows, columns] || self.0 == [columns, rows]
    }

    pub(super) fn check(self, board: &Board) -> Result<(), Fault> {
        let (Self([one, other]), rows, columns) = (self, board.rows(), board.columns);
        if self.is(rows, columns) {
            return Ok(());
        }
        Err(fault!("the line above the board says {one}x{other}, but the board is {rows}x{columns}"))
    }
}

/// The first lines that nothing stands between, and those after them. No more are looked at than a board may have.
fn next_rows<'a>(lines: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str]) {
    let lines = from_first_row(lines);
    lines.split_at(lines.iter().take(LONGEST_SIDE + 1).take_while(|line| !is_between(line)).count())
}

fn from_first_row<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    &lines[lines.iter().take_while(|line| is_between(line)).count()..]
}

/// The size that the first of `lines` gives, unless it is a row like those that follow.
fn size(lines: &[&str]) -> Result<Option<Size>, Fault> {
    let [first, rest @ ..] = lines else { return Ok(None) };
    let Some(size) = Size::of(first) else { return Ok(None) };
    let (rows @ [next, ..], rest) = next_rows(rest) else { return Ok(None) };
    let Some(columns) = width(next).filter(|_| width(next) == width(first)) else { return Ok(Some(size)) };
    // A goal has the rows of its start.
    let (goal, _) = next_rows(rest);
    match size.is(rows.len(), columns) {
        false => Ok(None),
        true if first.contains(['x', 'X', '*']) || goal.len() == rows.len() => Ok(Some(size)),
        true if goal.len() == rows.len() + 1 && goal[0] != *first => Ok(None),
        true => Err(fault!("{} may be the board's size or its first row", quoted(first))
            .fix("leave the size out, or write the board on one line with / between rows")),
    }
}

/// The lines of one board.
pub(super) struct Paragraph<'a> {
    pub(super) size: Option<Size>,
    pub(super) rows: &'a [&'a str],
}

/// Whether a line is a whole board.
fn is_whole(line: &str) -> bool {
    line.contains('/') || line.starts_with('[') || line.len() == 36 && !read::is_spaced(line)
}

impl Paragraph<'_> {
    pub(super) fn read(&self, cars: bool) -> Result<Drawn, Fault> {
        let drawn = match self.rows {
            [line] if is_whole(line) || !read::is_spaced(line) || split_at_arrow(line).is_some() => {
                read::board(line.trim_start_matches("->").trim_end_matches("->"), cars)
            }
            rows if rows[0].starts_with('[') => read::board(&rows.join(" "), cars),
            rows => read::of_rows(rows, cars),
        }?;
        self.size.map_or(Ok(()), |size| size.check(&drawn.board)).map(|()| drawn)
    }
}

pub(super) fn paragraphs<'a>(mut lines: &'a [&'a str]) -> Result<Vec<Paragraph<'a>>, Fault> {
    let (mut boards, is_short) = (Vec::new(), lines.len() <= 3);
    let is_closed = |row: &str| is_short && row.matches('[').count() == row.matches(']').count();
    loop {
        lines = from_first_row(lines);
        let size = size(lines)?;
        lines = from_first_row(&lines[usize::from(size.is_some())..]);
        if lines.is_empty() {
            return Ok(boards);
        }
        let rows;
        (rows, lines) = lines.split_at(lines.iter().take_while(|line| !is_between(line)).count());
        let is_board =
            |row: &&str| is_whole(row) && !row.contains(',') && (!row.starts_with('[') || is_closed(row));
        let height = if rows.iter().all(is_board) { 1 } else { rows.len() };
        boards.extend(rows.chunks(height).map(|rows| Paragraph { size, rows }));
    }
}

/// The first row that is not as wide as those before it.
pub(super) fn line_at_fault(lines: &[&str]) -> Option<usize> {
    let is_row = |&place: &usize| !is_between(lines[place]) && !matches!(size(&lines[place..]), Ok(Some(_)));
    let mut rows = (0..lines.len()).filter(is_row).peekable();
    let first = width(lines[*rows.peek()?]);
    rows.find(|&place| first.is_none() || width(lines[place]) != first)
}
