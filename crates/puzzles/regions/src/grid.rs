//! Grids of characters, for counting regions.

use std::io::Read;

use crate::Marks;

use fewest_formats::text::{Line, Lines, counted, tidy};
use fewest_formats::{Fault, ReadError, fault};

/// Stand for the cells beyond ASCII, so that each cell is one byte.
const WIDE_MARK: u8 = 0x80;
const WIDE_OTHER: u8 = 0x81;

/// The characters whose cells belong to regions.
#[derive(Clone, Debug)]
pub struct MarkText(String);

impl MarkText {
    /// Each character of `text` is a mark.
    pub fn new(text: &str) -> Result<Self, Fault> {
        match text {
            "" => {
                Err(fault!("no mark is given; name the characters that belong to regions, as in --mark '#'"))
            }
            _ => Ok(Self(tidy(text).into_owned())),
        }
    }

    /// The marks among the bytes that [`GridFile`] gives.
    pub fn marks(&self) -> Marks {
        let ascii = self.0.bytes().filter(u8::is_ascii);
        Marks::new(&ascii.chain((!self.0.is_ascii()).then_some(WIDE_MARK)).collect::<Vec<_>>())
    }

    fn cell(&self, character: char) -> u8 {
        match character {
            ascii if ascii.is_ascii() => ascii as u8,
            mark if self.0.contains(mark) => WIDE_MARK,
            _ => WIDE_OTHER,
        }
    }

    /// Whether a row is single cells with spaces, commas or semicolons between them.
    fn is_separated(&self, row: &[u8]) -> bool {
        let cells = row.trim_ascii().split(|&byte| self.is_separator(byte));
        let by_spaces = row.contains(&b' ') || row.contains(&b'\t');
        cells.clone().all(|cell| cell.len() == 1 || cell.is_empty() && by_spaces) && cells.count() > 1
    }

    fn is_separator(&self, byte: u8) -> bool {
        b" \t,;".contains(&byte) && !self.0.as_bytes().contains(&byte)
    }
}

/// `ROWS COLUMNS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridSize {
    /// The number of rows.
    pub rows: u64,
    /// The number of cells in each.
    pub columns: usize,
}

impl GridSize {
    fn of_line(line: &[u8]) -> Option<Self> {
        let mut words = std::str::from_utf8(line).ok()?.split_ascii_whitespace();
        let size = Self { rows: words.next()?.parse().ok()?, columns: words.next()?.parse().ok()? };
        words.next().is_none().then_some(size)
    }
}

/// Where the rows begin in a file that opens with these bytes, and the size above them, unless they need
/// [`GridFile`] to take their cells apart.
pub fn plain_opening(opening: &[u8], marks: &MarkText) -> Option<(u64, Option<GridSize>)> {
    let first = opening.split_inclusive(|&byte| byte == b'\n').next()?;
    let size = GridSize::of_line(first).filter(|_| first.ends_with(b"\n"));
    let offset = if size.is_some() { first.len() } else { 0 };
    let row = opening[offset..].split(|&byte| byte == b'\n').next()?;
    let may_be_separated = row.get(1).is_some_and(|&byte| marks.is_separator(byte));
    (!may_be_separated).then_some((offset as u64, size))
}

/// Reads one grid as rows of equal width, a byte a cell.
pub struct GridFile<R> {
    lines: Lines<R>,
    marks: MarkText,
    size: Option<GridSize>,
    layout: Option<Layout>,
    rows: u64,
    last_line: u64,
    /// How many lines each row lies below the last, once two are read.
    pitch: Option<u64>,
    cells: Vec<u8>,
}

/// How the first row is written, and so every row.
#[derive(Clone, Copy)]
struct Layout {
    width: usize,
    indent: usize,
    separated: bool,
}

impl<R: Read> GridFile<R> {
    /// Reads nothing yet.
    pub fn new(source: R, marks: MarkText) -> Self {
        let lines = Lines::new(source);
        Self { lines, marks, size: None, layout: None, rows: 0, last_line: 0, pitch: None, cells: Vec::new() }
    }

    /// Whether spaces or commas were taken to stand between the cells, and not for cells.
    pub fn is_separated(&self) -> bool {
        self.layout.is_some_and(|layout| layout.separated)
    }

    /// The next row.
    pub fn next_row(&mut self) -> Result<Option<&[u8]>, ReadError> {
        while let Some(line) = self.lines.next_line()? {
            let number = line.number;
            cells_of(line, &self.marks, &mut self.cells);
            let is_blank_row = self
                .layout
                .is_some_and(|layout| !layout.separated && self.cells.len() >= layout.indent + layout.width);
            if self.cells.trim_ascii().is_empty() && !(is_blank_row && self.cells.len() > 2) {
                continue;
            }
            if self.rows == 0 && self.size.is_none() {
                self.size = GridSize::of_line(&self.cells);
                if self.size.is_some() {
                    continue;
                }
            }
            if self.size.is_some_and(|size| size.rows == self.rows) {
                if self.cells.trim_ascii().is_empty()
                    || GridSize::of_line(&self.cells).is_some_and(|end| end.rows == 0)
                {
                    continue;
                }
                return Err(fault!(
                    "more follows the {} that the first line promises",
                    counted(self.rows, "row")
                )
                .fix("for several grids use `fewest judge oil-deposits`")
                .at(number));
            }
            self.check_pitch(number)?;
            self.rows += 1;
            return self.fitted_row().map(Some).map_err(|fault| fault.at(number));
        }
        match self.size {
            Some(size) if size.rows != self.rows && size.columns > 0 => {
                let promised = counted(size.rows, "row");
                Err(fault!("the first line promises {promised}, but the input ends after {}", self.rows)
                    .at(self.lines.number()))
            }
            _ => Ok(None),
        }
    }

    /// Empty lines may follow every row, as in pasted text. After only some, they part two grids.
    fn check_pitch(&mut self, line: u64) -> Result<(), ReadError> {
        let pitch = line - std::mem::replace(&mut self.last_line, line);
        if self.rows > 0 && self.size.is_none() && *self.pitch.get_or_insert(pitch) != pitch {
            return Err(
                fault!("an empty line splits the grid; remove it, or keep one grid in each file").at(line)
            );
        }
        Ok(())
    }

    fn fitted_row(&mut self) -> Result<&[u8], Fault> {
        let (marks, cells) = (&self.marks, &mut self.cells);
        let promised = self.size.map(|size| size.columns);
        let separated = self.layout.map_or_else(
            || marks.is_separated(cells) && promised != Some(cells.trim_ascii_end().len()),
            |layout| layout.separated,
        );
        if separated {
            if !marks.is_separated(cells) {
                return Err(fault!(
                    "the first row has spaces or commas between its cells, but this one does not"
                )
                .fix("if those are cells too, put a line ROWS COLUMNS first"));
            }
            cells.retain(|&byte| !marks.is_separator(byte));
        }
        let (end, visible) = (cells.trim_ascii_end().len(), cells.trim_ascii().len());
        let layout = *self.layout.get_or_insert(Layout {
            width: promised.unwrap_or(visible),
            indent: end - visible,
            separated,
        });
        let indent = match promised {
            Some(width) if visible == width => end - visible,
            Some(_) => 0,
            None => layout.indent,
        };
        let row = cells.get(indent..indent.saturating_add(layout.width));
        row.filter(|_| end <= indent + layout.width && cells[..indent].trim_ascii().is_empty()).ok_or_else(
            || {
                let source = if promised.is_some() { "the first line promises" } else { "the first row has" };
                let fault =
                    fault!("this row has {}, but {source} {}", counted(visible, "cell"), layout.width);
                match cells[..end].contains(&b' ') {
                    true => {
                        fault.fix("if spaces are cells, write them as '.' or put a line ROWS COLUMNS first")
                    }
                    false => fault.fix("make all rows equally long"),
                }
            },
        )
    }
}

fn cells_of(line: Line<'_>, marks: &MarkText, cells: &mut Vec<u8>) {
    cells.clear();
    if line.bytes.is_ascii() && line.bytes.last() != Some(&0x1A) {
        cells.extend_from_slice(line.bytes);
    } else {
        // A variation selector belongs to the emoji before it.
        cells.extend(
            line.tidied()
                .chars()
                .filter(|&character| character != '\u{FE0F}')
                .map(|character| marks.cell(character)),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        let mut grid = GridFile::new(text.as_bytes(), MarkText::new("@█").unwrap());
        let mut rows = Vec::new();
        while let Some(row) = grid.next_row().map_err(|error| error.to_string())? {
            rows.push(
                row.iter()
                    .map(|&cell| if matches!(cell, b'@' | WIDE_MARK) { '1' } else { '0' })
                    .collect::<String>(),
            );
        }
        Ok(rows.join("/"))
    }

    #[test]
    fn spellings_of_one_grid_agree() {
        for text in [
            "@*@\n*@@",
            "2 3\r\n@*@ \r\n*@@\r\n\r\n0 0\r\n",
            "@ * @\n* @ @\n",
            "@,*,@\n*,@,@\n",
            "  @*@\n\n  *@@\n",
            "＠＊＠\n＊＠＠",
            "█░█\n░██",
            "2 3\n@ @\n @@",
        ] {
            assert_eq!(read(text).as_deref(), Ok("101/011"), "{text:?}");
        }
    }

    #[test]
    fn doubtful_grids_are_refused_by_line() {
        for (text, line) in [
            ("@@\n@", 2),
            ("2 2\n@@", 2),
            ("1 1\n@\n@", 3),
            ("@\n@\n\n@", 4),
            (" @@\n@@ ", 2),
            ("@ @\n@@@", 2),
        ] {
            assert!(read(text).unwrap_err().starts_with(&format!("line {line}:")), "{text:?}");
        }
    }
}
