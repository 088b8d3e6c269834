//! Grids as text: rows of characters, rows of values that stand apart, and arrays as programs print them.
//!
//! The opening of the text decides which of those it is. Rows then stream, and one that is written in
//! another way is an error.

mod array;
mod row_format;
mod selection;
#[cfg(test)]
mod tests;
mod unmarked;

use std::collections::VecDeque;
use std::io::Read;

use fewest_formats::text::{Lines, check_decoded, counted, is_fence};
use fewest_formats::{Fault, ReadError, fault};

use crate::{Cell, Row};
use array::ArrayRows;
use row_format::{Characters, Delimiter, RowFormat};
pub use selection::Selection;
use selection::Sorter;
use unmarked::DefaultMark;

/// The bytes of text that decide how a grid is written.
const OPENING_BYTES: usize = 256 << 10;

/// The text of one row, and its line.
type Numbered = (u64, String);

/// A first line that gives the size of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridSize {
    /// The number of rows.
    pub rows: u64,
    /// The number of cells in each, unless the line has the side alone.
    pub columns: Option<usize>,
}

impl GridSize {
    fn of_line(line: &str) -> Option<Self> {
        let mut words = line.split_ascii_whitespace();
        let (rows, columns) = (words.next()?.parse().ok()?, words.next().map(str::parse).transpose().ok()?);
        words.next().is_none().then_some(Self { rows, columns })
    }

    /// Whether a grid has this size.
    pub fn fits(self, rows: u64, columns: usize) -> bool {
        self.rows == rows && self.columns.is_none_or(|promised| promised == columns)
    }
}

/// Where the rows begin in a file that opens with these bytes, and the size above them, unless they may need
/// [`GridFile`] to take their cells apart.
pub fn plain_opening(opening: &[u8], selection: &Selection) -> Option<(u64, Option<GridSize>)> {
    let mut lines = opening.split_inclusive(|&byte| byte == b'\n');
    let (first, second) = (lines.next()?, lines.next());
    let is_size = |size: &GridSize| {
        second.is_some_and(|row| size.columns.is_some() || row.trim_ascii().len() != first.trim_ascii().len())
    };
    let size = str::from_utf8(first).ok().and_then(GridSize::of_line).filter(is_size);
    let (offset, row) = if size.is_some() { (first.len(), second?) } else { (0, first) };
    let may_part = |&byte: &u8| b",;|[({\"'=`".contains(&byte) && !selection.takes_as_cell(byte.into());
    (!selection.equal && selection.ranges().next().is_none() && !row.iter().any(may_part))
        .then_some((offset as u64, size))
}

/// Lines, of which some may have been read ahead.
struct Ahead<R> {
    lines: Lines<R>,
    waiting: VecDeque<Numbered>,
    /// Whether the text began with a fence of Markdown, so that another is no row.
    is_fenced: bool,
}

impl<R: Read> Ahead<R> {
    fn read(&mut self) -> Result<Option<Numbered>, ReadError> {
        let Some(line) = self.lines.next_line()? else { return Ok(None) };
        let mut text = line.tidied().into_owned();
        check_decoded(&text).map_err(|fault| fault.at(line.number))?;
        if !text.is_ascii() {
            // A variation selector belongs to the emoji before it.
            text.retain(|character| character != '\u{FE0F}');
        }
        Ok(Some((line.number, text)))
    }

    fn next(&mut self) -> Result<Option<Numbered>, ReadError> {
        let line = self.waiting.pop_front().map_or_else(|| self.read(), |line| Ok(Some(line)))?;
        Ok(line.map(|(number, text)| {
            (number, if self.is_fenced && is_fence(text.as_bytes()) { String::new() } else { text })
        }))
    }

    /// Reads the opening ahead, from its first visible line, and tells whether that is all of the text.
    fn read_opening(&mut self) -> Result<bool, ReadError> {
        let mut bytes = 0;
        while bytes < OPENING_BYTES || self.waiting.len() < 2 {
            let Some(line) = self.read()? else { return Ok(true) };
            if bytes > 0 || !line.1.trim_ascii().is_empty() || line.1.contains('\t') {
                bytes += line.1.len() + size_of::<Numbered>();
                self.waiting.push_back(line);
            }
        }
        Ok(false)
    }

    /// Passes over what a spreadsheet or a page puts round a grid, unless its marks are named as cells.
    fn drop_wrapping(&mut self, selection: &Selection) {
        let first = self.waiting.front().map_or("", |(_, text)| text);
        let names_separator = first.strip_prefix("sep=").is_some_and(|separator| separator.len() <= 1);
        self.is_fenced = is_fence(first.as_bytes()) && !selection.takes_as_cell('`');
        if names_separator && !selection.takes_as_cell('=') {
            self.waiting.pop_front();
        } else if self.is_fenced {
            self.waiting.retain(|(_, text)| !is_fence(text.as_bytes()));
        }
    }
}

/// Reads one grid as rows of equal width.
pub struct GridFile<R> {
    lines: Ahead<R>,
    array: Option<ArrayRows>,
    sorter: Sorter,
    default_mark: DefaultMark,
    size: Option<GridSize>,
    row_format: Option<RowFormat>,
    rows: u64,
    last_line: u64,
    /// How many lines each row lies below the last, once two are read.
    pitch: Option<u64>,
    marks: Vec<u8>,
    cells: Vec<Cell>,
}

impl<R: Read> GridFile<R> {
    /// Reads nothing yet.
    pub fn new(source: R, selection: Selection) -> Self {
        let lines = Ahead { lines: Lines::new(source), waiting: VecDeque::new(), is_fenced: false };
        let (array, size, row_format, rows, last_line, pitch, marks, cells) = Default::default();
        Self {
            lines,
            array,
            default_mark: if selection.is_default() { DefaultMark::Untried } else { DefaultMark::Settled },
            sorter: Sorter::new(selection),
            size,
            row_format,
            rows,
            last_line,
            pitch,
            marks,
            cells,
        }
    }

    /// The next row.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, ReadError> {
        let mut row_format = self.row_format.map_or_else(|| self.open(), Ok)?;
        self.row_format = Some(row_format);
        while let Some((number, text)) = self.next_text()? {
            if !row_format.is_row(&text) {
                continue;
            }
            if self.size.is_some_and(|size| size.rows == self.rows) {
                if text.trim_ascii().is_empty() || GridSize::of_line(&text).is_some_and(|end| end.rows == 0) {
                    continue;
                }
                return Err(fault!(
                    "more follows the {} that the first line promises",
                    counted(self.rows, "row")
                )
                .fix("if that line is a row, put a line ROWS COLUMNS above it")
                .fix("for several grids use `fewest judge oil-deposits`")
                .at(number));
            }
            self.check_pitch(number)?;
            self.rows += 1;
            self.default_mark.see(&text);
            self.sort(&mut row_format, &text).map_err(|fault| fault.at(number))?;
            self.row_format = Some(row_format);
            return Ok(Some(if self.sorter.selection.equal {
                Row::Cells(&self.cells)
            } else {
                Row::Bytes(&self.marks)
            }));
        }
        match self.size {
            Some(size) if size.rows != self.rows && size.columns != Some(0) => {
                let promised = counted(size.rows, "row");
                Err(fault!("the first line promises {promised}, but the input ends after {}", self.rows)
                    .fix("if that line is a row, put a line ROWS COLUMNS above it")
                    .at(self.lines.lines.number()))
            }
            _ => self.check_whole().map(|()| None).map_err(|fault| fault.at(self.last_line.max(1))),
        }
    }

    /// Fails if the grid, now that all of it is known, was likely meant in another way.
    fn check_whole(&self) -> Result<(), Fault> {
        if self.rows == 0 && self.size.is_none() && self.array.is_none() {
            return Err(fault!("the input holds no grid"));
        }
        let is_spaced =
            matches!(self.row_format, Some(RowFormat::Values { delimiter: Delimiter::Any(_), .. }));
        if is_spaced
            && self.size.is_none_or(|size| size.columns.is_none())
            && self.array.is_none()
            && self.sorter.saw_only_marks()
        {
            return Err(fault!(
                "every character but the spaces is marked, so the spaces may be cells or stand between them"
            )
            .fix("put a line ROWS COLUMNS first"));
        }
        self.default_mark.check()
    }

    fn next_text(&mut self) -> Result<Option<Numbered>, ReadError> {
        match &mut self.array {
            Some(array) => array.next(|| self.lines.next()),
            None => self.lines.next(),
        }
    }

    /// Finds how the grid is written, and passes over a line that gives its size.
    fn open(&mut self) -> Result<RowFormat, ReadError> {
        let is_all = self.lines.read_opening()?;
        self.lines.drop_wrapping(&self.sorter.selection);
        let (waiting, selection) = (&mut self.lines.waiting, &self.sorter.selection);
        let mut visible = waiting.iter().enumerate().filter(|(_, (_, text))| !text.trim_ascii().is_empty());
        if let Some((place, (_, first))) = visible.next() {
            self.size = row_format::size_above(first, visible.next().map(|(_, (_, second))| second.as_str()));
            waiting.drain(..self.size.map_or(0, |_| place + 1));
        }
        let (promised, array_rows) =
            (self.size.and_then(|size| size.columns), ArrayRows::of(waiting, is_all, selection)?);
        let rows: Vec<&str> = match &array_rows {
            Some((_, rows)) => rows.iter().map(String::as_str).collect(),
            None => waiting.iter().map(|(_, text)| text.as_str()).collect(),
        };
        let row_format = match &array_rows {
            Some((array, _)) if !array.has_string_rows => {
                RowFormat::Values { delimiter: Delimiter::OF_ARRAYS, width: promised }
            }
            _ => RowFormat::of(&rows, promised, selection),
        };
        let delimiter =
            if let RowFormat::Values { delimiter, .. } = row_format { Some(delimiter) } else { None };
        let values = delimiter.iter().flat_map(|delimiter| rows.iter().flat_map(|row| delimiter.split(row)));
        selection.check_ranges(values.clone()).map_err(|fault| fault.at(1))?;
        self.sorter.foresee(values);
        self.array = array_rows.map(|(array, _)| array);
        Ok(row_format)
    }

    /// Empty lines may follow every row, as in pasted text. After only some, they part two grids.
    fn check_pitch(&mut self, line: u64) -> Result<(), ReadError> {
        let pitch = line - std::mem::replace(&mut self.last_line, line);
        let is_free =
            self.size.is_some() || self.array.is_some() || self.row_format.is_some_and(RowFormat::has_bars);
        if self.rows > 0 && !is_free && *self.pitch.get_or_insert(pitch) != pitch {
            return Err(
                fault!("an empty line splits the grid; remove it, or keep one grid in each file").at(line)
            );
        }
        Ok(())
    }

    /// Fills the marks or the cells of a row.
    fn sort(&mut self, row_format: &mut RowFormat, text: &str) -> Result<(), Fault> {
        let Self { sorter, marks, cells, .. } = self;
        let (equal, source) = (
            sorter.selection.equal,
            if self.size.is_some_and(|size| size.columns.is_some()) {
                "the first line promises"
            } else {
                "the first row has"
            },
        );
        marks.clear();
        cells.clear();
        match row_format {
            RowFormat::Characters(characters) => {
                let row = Characters::fit(characters, text, source)?;
                match equal {
                    true => {
                        cells.extend(row.chars().map(|character| sorter.selection.character_cell(character)))
                    }
                    false if row.is_ascii() => marks.extend_from_slice(row.as_bytes()),
                    false => {
                        marks.extend(row.chars().map(|character| sorter.selection.character_byte(character)))
                    }
                }
            }
            RowFormat::Values { delimiter, width } => {
                for value in delimiter.split(text) {
                    match equal {
                        true => cells.push(sorter.value_cell(value)?),
                        false => marks.push(sorter.value_byte(value)?),
                    }
                }
                let (count, width) =
                    (marks.len() + cells.len(), width.get_or_insert(marks.len() + cells.len()));
                if count != *width {
                    let fault = fault!("this row has {}, but {source} {width}", counted(count, "value"));
                    return Err(match self.array {
                        Some(_) => fault.fix("make all rows equally long"),
                        None => fault.fix("if spaces or commas are cells too, put a line ROWS COLUMNS first"),
                    });
                }
            }
        }
        Ok(())
    }
}
