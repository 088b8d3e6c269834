//! Whether the cells of a row are its characters, or values that stand apart.

use fewest_formats::text::counted;
use fewest_formats::{Fault, fault};

use super::selection::number;
use super::{GridSize, Selection};

/// How every row is written.
#[derive(Clone, Copy)]
pub(super) enum RowFormat {
    Characters(Characters),
    Values { delimiter: Delimiter, width: Option<usize> },
}

/// The size that `first` gives, unless the line after it shows that it is a row.
pub(super) fn size_above(first: &str, second: Option<&str>) -> Option<GridSize> {
    let size = GridSize::of_line(first)?;
    let words = |line: &str| line.split_ascii_whitespace().count();
    let is_row = match (size.columns, second) {
        (Some(columns), Some(second)) => {
            columns != 2
                && columns != second.trim_ascii_end().len()
                && words(second) == 2
                && second.split_ascii_whitespace().all(|word| number(word).is_some())
        }
        (Some(_), None) => false,
        (None, Some(second)) => second.trim_ascii().chars().count() == first.trim_ascii().len(),
        (None, None) => true,
    };
    (!is_row).then_some(size)
}

impl RowFormat {
    /// The format of a grid that opens with `rows`, under a line that may have promised a `width`.
    pub(super) fn of(rows: &[&str], width: Option<usize>, selection: &Selection) -> Self {
        let first = rows.iter().find(|row| !row.trim_ascii().is_empty());
        let is_promised = first.is_some_and(|row| Some(row.trim_ascii_end().chars().count()) == width);
        let between = |&(byte, _): &(u8, bool)| !is_promised && !selection.takes_as_cell(byte.into());
        let strict = b";\t,|".map(|byte| {
            (
                byte,
                rows.iter().all(|row| {
                    row.trim_ascii().is_empty() || row.trim_end_matches(' ').ends_with(char::from(byte))
                }),
            )
        });
        let loose = Delimiter::Any(b" \t,;".map(|byte| if between(&(byte, false)) { byte } else { b'\n' }));
        let mut delimiters = strict
            .into_iter()
            .filter(between)
            .map(|(byte, ends_rows)| Delimiter::One { byte, ends_rows })
            .chain([loose]);
        let is_spaced =
            || first.is_some_and(|row| loose.split(row).count() > 1 && loose.split(row).all(is_short));
        let is_ragged_numbers = || {
            let mut values = rows.iter().flat_map(|row| loose.split(row));
            !have_one_width(rows)
                && first.is_some_and(|row| loose.split(row).count() > 1)
                && values.all(|value| number(value).is_some())
        };
        // A bad row among values is best explained in their terms.
        let delimiter = delimiters
            .find(|delimiter| delimiter.parts_values(rows, selection))
            .or_else(|| (is_spaced() || is_ragged_numbers()).then_some(loose));
        match delimiter {
            Some(delimiter) => Self::Values { delimiter, width },
            None => Self::Characters(Characters { promised: width, first: None }),
        }
    }

    /// Whether a line is more than padding.
    pub(super) fn is_row(self, line: &str) -> bool {
        match self {
            Self::Characters(Characters { first: Some((indent, width)), .. })
                if line.len() >= (indent + width).max(3) =>
            {
                true
            }
            Self::Characters(_) => !line.trim_ascii().is_empty(),
            Self::Values { delimiter, .. } => delimiter.is_row(line),
        }
    }

    /// Whether the grid is drawn as a table, which may have rules between its rows.
    pub(super) fn has_bars(self) -> bool {
        matches!(self, Self::Values { delimiter: Delimiter::One { byte: b'|', .. }, .. })
    }
}

fn is_short(value: &str) -> bool {
    value.chars().nth(1).is_none()
}

fn have_one_width(rows: &[&str]) -> bool {
    let mut widths = rows.iter().filter(|row| !row.trim_ascii().is_empty()).map(|row| row.chars().count());
    widths.next().is_none_or(|first| widths.all(|width| width == first))
}

/// What stands between values.
#[derive(Clone, Copy)]
pub(super) enum Delimiter {
    /// One byte, as in CSV, so that a value may be empty. It may also end each row.
    One { byte: u8, ends_rows: bool },
    /// Any run of these bytes.
    Any([u8; 4]),
}

impl Delimiter {
    /// The unit separator of ASCII, which the reader of arrays puts after each value.
    pub(super) const AFTER_ITEM: char = '\x1F';
    pub(super) const OF_ARRAYS: Self = Self::One { byte: Self::AFTER_ITEM as u8, ends_rows: true };

    fn is_row(self, line: &str) -> bool {
        match self {
            Self::One { byte: b'|', .. } => {
                !(line.trim_ascii().is_empty()
                    || line.contains("--") && line.bytes().all(|byte| b"|+-: ".contains(&byte)))
            }
            Self::One { byte: b'\t', .. } if line.contains('\t') => true,
            _ => !line.trim_ascii().is_empty(),
        }
    }

    pub(super) fn split(self, row: &str) -> impl Iterator<Item = &str> + Clone {
        let (row, bytes, keeps_empty) = match self {
            Self::One { byte, ends_rows } => {
                let (row, mark) = (row.trim_matches(' '), char::from(byte));
                let row = row.strip_suffix(mark).filter(|_| ends_rows || byte == b'|').unwrap_or(row);
                (row.strip_prefix('|').filter(|_| byte == b'|').unwrap_or(row), [byte; 4], true)
            }
            Self::Any(bytes) => (row, bytes, false),
        };
        let values = row.split(move |character| bytes.map(char::from).contains(&character));
        values
            .filter(move |value| keeps_empty || !value.is_empty())
            .map(|value| if value.len() > 1 { unquoted(value) } else { value.trim_ascii() })
    }

    /// Whether the rows are values with this between them. Where they could be characters too, those are
    /// meant, unless the values are numbers or are what the user named.
    fn parts_values(self, rows: &[&str], selection: &Selection) -> bool {
        let rows: Vec<&str> = rows.iter().copied().filter(|row| self.is_row(row)).collect();
        let count = rows.first().map_or(0, |row| self.split(row).count());
        if count < 2 || rows.iter().any(|row| self.split(row).count() != count) {
            return false;
        }
        let values = || rows.iter().flat_map(|row| self.split(row));
        if matches!(self, Self::One { byte: b'|', .. })
            && values().any(str::is_empty)
            && !rows[0].contains(' ')
        {
            return false;
        }
        if values().all(is_short) {
            return true;
        }
        let is_word = |value: &str| value.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if !values().all(|value| is_short(value) || is_word(value) || number(value).is_some()) {
            return false;
        }
        let mut characters = values().flat_map(str::chars);
        let is_varied = characters.next().is_some_and(|first| characters.any(|other| other != first));
        let is_named =
            selection.values().any(|named| !is_short(named) && values().any(|value| value == named));
        let are_numbers = values().all(|value| is_short(value) || number(value).is_some());
        is_named
            || is_varied
                && (are_numbers
                    || selection.names_nothing()
                    || matches!(self, Self::One { .. })
                    || !have_one_width(&rows))
    }
}

fn unquoted(value: &str) -> &str {
    let value = value.trim_ascii();
    ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}

/// Rows with a character a cell. Spaces may be cells, or may indent the whole grid.
#[derive(Clone, Copy)]
pub(super) struct Characters {
    promised: Option<usize>,
    /// The indent and the width of the first row.
    first: Option<(usize, usize)>,
}

impl Characters {
    /// The cells of a line. `source` says where the width comes from.
    pub(super) fn fit<'a>(&mut self, line: &'a str, source: &str) -> Result<&'a str, Fault> {
        let text = line.trim_ascii();
        let visible = if text.is_ascii() { text.len() } else { text.chars().count() };
        let own_indent = line.trim_ascii_end().len() - text.len();
        let (first_indent, width) = *self.first.get_or_insert((own_indent, self.promised.unwrap_or(visible)));
        let indent = match self.promised {
            Some(_) if visible == width => own_indent,
            Some(_) => 0,
            None => first_indent,
        };
        let fits =
            own_indent + visible <= indent.saturating_add(width) && (indent <= own_indent || visible == 0);
        let row = line
            .get(indent..)
            .filter(|_| fits)
            .and_then(|rest| rest.get(..width.saturating_add(text.len() - visible)));
        row.ok_or_else(|| {
            let fault = fault!("this row has {}, but {source} {width}", counted(visible, "cell"));
            match line.trim_ascii_end().contains(' ') {
                true => fault.fix("if spaces are cells, write them as '.' or put a line ROWS COLUMNS first"),
                false => fault.fix("make all rows equally long"),
            }
        })
    }
}
