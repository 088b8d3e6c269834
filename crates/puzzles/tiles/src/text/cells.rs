//! The spellings of one board.

use crate::{BLANK, Board, BoardError, Shape, Tiles};
use smallvec::SmallVec;

use fewest_formats::text::{counted, quoted};
use fewest_formats::unquoted;
use fewest_formats::{Fault, fault};

const MOST_CELLS: usize = Shape::LONGEST_SIDE * Shape::LONGEST_SIDE;

/// From this many cells on, `x` in a word is tile 33 and not the blank.
const CELLS_THAT_NEED_X: usize = 34;

/// Marks a byte that is no cell in [`CELL_OF_BYTE`].
const NO_CELL: u8 = 0x80;

/// The tile that each character stands for on a small board.
pub(super) const CELL_OF_BYTE: [u8; 256] = {
    let mut cells = [NO_CELL; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        cells[byte as usize] = match byte {
            b'.' | b'_' | b'*' | b'x' | b'X' => BLANK as u8,
            b'0'..=b'9' => byte - b'0',
            b'a'..=b'z' => byte - b'a' + 10,
            b'A'..=b'Z' => byte - b'A' + 10,
            _ => NO_CELL,
        };
        byte += 1;
    }
    cells
};

/// The tiles of a board, and its shape if the text marks rows.
pub(crate) struct Cells {
    pub(super) tiles: Tiles,
    pub(super) shape: Option<Shape>,
    /// Whether the text was one word of digits, which a spreadsheet takes for a number.
    numeric_word: bool,
    /// Whether each cell ends a row without brackets to say so, as in `1;2;3;0`.
    is_bare_column: bool,
}

/// The words of a board, and how many stand in each row.
#[derive(Default)]
struct Words<'a> {
    words: SmallVec<[&'a str; 32]>,
    rows: SmallVec<[usize; 8]>,
    /// Whether a single row is marked as one, as in `[[1,2,0]]` and `1 2 0/`.
    marked: bool,
}

impl<'a> Words<'a> {
    fn of(text: &'a str) -> Result<Self, Fault> {
        let mut split = Self::default();
        let (mut begun, mut in_row, mut depth) = (0, 0, 0_i32);
        for (at, byte) in text.bytes().chain(*b"\n").enumerate() {
            let ends_row = match byte {
                b' ' | b'\t' | b',' | b'"' | b'\'' => false,
                b'\n' => depth == 0,
                b'/' | b'|' | b';' | b'[' | b'(' | b'{' | b']' | b')' | b'}' => true,
                _ => continue,
            };
            if begun < at {
                split.words.push(&text[begun..at]);
                in_row += 1;
            }
            begun = at + 1;
            if ends_row && in_row > 0 {
                split.rows.push(std::mem::take(&mut in_row));
            }
            depth +=
                i32::from(matches!(byte, b'[' | b'(' | b'{')) - i32::from(matches!(byte, b']' | b')' | b'}'));
            split.marked |= depth == 2 || byte == b'/';
            if !(0..=2).contains(&depth) {
                break;
            }
            if split.words.len() > MOST_CELLS {
                return Err(too_many_cells());
            }
        }
        if depth != 0 {
            return Err(fault!("the brackets do not match; write rows as in [[1,2,3],[4,0,5]]"));
        }
        Ok(split)
    }

    /// Whether each word is a row of characters, as in `123/456/78.`, rather than one cell.
    fn has_a_character_a_cell(&self) -> bool {
        let words = &self.words;
        let is_square = || words.len() > 2 && words.iter().all(|word| word.len() == words.len());
        let a_word_a_row = self.rows.len() == words.len();
        (a_word_a_row || (self.rows.len() == 1 && is_square()))
            && (words.len() == 1 || !words.iter().any(|word| cell_of_word(word) == Some(BLANK)))
    }
}

impl Cells {
    pub(crate) fn read(text: &str) -> Result<Self, Fault> {
        let text = unquoted(text);
        Self::read_plainly(text).or_else(|fault| {
            let mut spellings = without_dashes(text).into_iter().flatten();
            spellings
                .find_map(|text| Self::read_plainly(&text).ok().filter(|cells| cells.tiles.contains(&BLANK)))
                .ok_or(fault)
        })
    }

    fn read_plainly(text: &str) -> Result<Self, Fault> {
        let split = Words::of(text)?;
        if split.words.is_empty() {
            return Err(fault!("the board is empty; write one such as 12345678. or '1 2 3/4 5 6/7 8 0'"));
        }
        let (tiles, rows): (Tiles, _) = if split.has_a_character_a_cell() {
            (characters(&split.words)?, split.words.iter().map(|word| word.len()).collect())
        } else {
            let tiles = split.words.iter().map(|word| cell_of_word(word).ok_or_else(|| no_tile(word)));
            (tiles.collect::<Result<_, _>>()?, split.rows)
        };
        if let Some(row) = rows.iter().position(|&cells| cells != rows[0]) {
            return Err(fault!(
                "row {} has {} but row 1 has {}",
                row + 1,
                counted(rows[row], "cell"),
                rows[0]
            ));
        }
        let shape = (split.marked || rows.len() > 1).then(|| Shape::new(rows.len(), rows[0]));
        let numeric_word = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let is_bare_column =
            rows.len() > 3 && rows[0] == 1 && text.matches(['[', '(', '{']).count() < rows.len();
        Ok(Self { tiles, shape: shape.transpose().map_err(Fault::new)?, numeric_word, is_bare_column })
    }

    /// The board. Without rows it has `size`, else the shape of its `partner` if that fits, else a square.
    pub(crate) fn board(self, size: Option<Shape>, partner: Option<Shape>) -> Result<Board, Fault> {
        let count = self.tiles.len();
        let blanks = || self.tiles.iter().filter(|&&tile| tile == BLANK).count();
        let expected = |cells| size.map_or(is_square(cells), |size| size.cells() == cells);
        if self.numeric_word && !expected(count) && expected(count + 1) && blanks() == 0 {
            return Err(fault!("the board has {} and no blank", counted(count, "cell")).fix(
                "a spreadsheet drops a leading 0 or a final '.', so put it back and format the column as text",
            ));
        }
        if self.numeric_word && count > 2 && !expected(count) && expected(count - 1) && blanks() == 2 {
            return Err(fault!("the board has {count} cells and two blanks").fix(
                "a spreadsheet adds a 0 before or after a '.', so remove it and format the column as text",
            ));
        }
        if self.numeric_word && count < 3 && size.is_none() && blanks() == 0 {
            return Err(fault!("a lone number is no board; if it counts the cases, put # before it"));
        }
        if self.is_bare_column && size.is_none() {
            return Err(fault!("the board would be one column, since /, |, ; and line ends part its rows")
                .fix(format_args!("put spaces or commas between cells, or give --size {count}x1")));
        }
        let shape = match (self.shape, size) {
            (Some(marked), Some(size)) if marked != size => {
                return Err(fault!("the rows make a {marked} board, but the size is given as {size}"));
            }
            (Some(shape), _) | (None, Some(shape)) => shape,
            (None, None) => match partner.filter(|partner| partner.cells() == count) {
                Some(shape) => shape,
                None if !is_square(count) && ends_in_length(&self.tiles) => return Err(number_after_board()),
                None if is_square(count) => Shape::new(count.isqrt(), count.isqrt()).map_err(Fault::new)?,
                None => return Err(no_square(count, blanks())),
            },
        };
        Board::new(shape, self.tiles).map_err(|error| match error {
            BoardError::NoBlank => Fault::new(error).fix("write the blank as 0 or '.'"),
            _ => Fault::new(error),
        })
    }
}

/// A lone dash may be the blank, and otherwise dashes may stand between tiles. One that begins a number is a sign.
fn without_dashes(text: &str) -> [Option<String>; 2] {
    let is_gap = |byte: Option<&u8>| byte.is_none_or(|byte| b" \t\n,/;|[]()".contains(byte));
    let is_sign = |(at, _): (usize, &str)| {
        is_gap(text.as_bytes()[..at].last())
            && text[at + 1..].starts_with(|next: char| next.is_ascii_digit())
            && text.contains([' ', ','])
    };
    let dashes = if text.match_indices('-').any(is_sign) || text.contains("--") {
        0
    } else {
        text.matches('-').count()
    };
    let has_blank = || {
        text.split(|mark: char| " \t\n,/;|[]()-".contains(mark)).any(|word| cell_of_word(word) == Some(BLANK))
    };
    [
        (dashes == 1 && !has_blank()).then(|| text.replace('-', ".")),
        (dashes > 0).then(|| text.replace('-', " ")),
    ]
}

fn is_square(count: usize) -> bool {
    count.isqrt().pow(2) == count
}

/// The tile that a word among numbers stands for.
pub(crate) fn cell_of_word(word: &str) -> Option<u16> {
    match word.as_bytes() {
        &[byte] => Some(CELL_OF_BYTE[usize::from(byte)]).filter(|&cell| cell != NO_CELL).map(u16::from),
        b"__" | b".." | b"-1" => Some(BLANK),
        [b'0'..=b'9', ..] => word.parse().ok(),
        _ => None,
    }
}

/// The tiles of words that have a character a cell.
fn characters(words: &[&str]) -> Result<Tiles, Fault> {
    let count: usize = words.iter().map(|word| word.len()).sum();
    if count > MOST_CELLS {
        return Err(too_many_cells());
    }
    let mut tiles = Tiles::new();
    for word in words {
        for character in word.chars() {
            tiles.push(match u8::try_from(character).map(|byte| CELL_OF_BYTE[usize::from(byte)]) {
                _ if count >= CELLS_THAT_NEED_X && character.eq_ignore_ascii_case(&'x') => 33,
                Ok(cell) if cell != NO_CELL => cell.into(),
                _ if word.contains("E+") || word.contains("e+") => {
                    return Err(fault!(
                        "{} looks like a board that a spreadsheet took for a number",
                        quoted(word)
                    )
                    .fix("format the column as text and enter it again"));
                }
                _ => return Err(no_tile(character.encode_utf8(&mut [0; 4]))),
            });
        }
    }
    Ok(tiles)
}

/// Whether all but the last of some numbers are those of a square board.
pub(super) fn ends_in_length(numbers: &[u16]) -> bool {
    let mut tiles = numbers[..numbers.len().saturating_sub(1)].to_vec();
    tiles.sort_unstable();
    tiles.len() >= 16 && is_square(tiles.len()) && tiles.iter().copied().eq(0..tiles.len() as u16)
}

fn number_after_board() -> Fault {
    fault!("one more number follows the board; if that is its length, put # before it")
}

pub(crate) fn no_tile(word: &str) -> Fault {
    fault!("{} is not a tile; write tiles as numbers up to 65535, and the blank as 0 or '.'", quoted(word))
}

fn too_many_cells() -> Fault {
    fault!("the board has more cells than the largest, {0}x{0}", Shape::LONGEST_SIDE)
}

fn no_square(count: usize, blanks: usize) -> Fault {
    let fault = fault!(
        "{} no square board",
        if count == 1 { "1 cell makes".into() } else { format!("{count} cells make") }
    );
    let rows = (2..=count.isqrt()).rev().find(|&rows| count.is_multiple_of(rows));
    match rows {
        _ if blanks == 2 && count.is_multiple_of(2) => {
            fault.fix("if these are a start and a goal, put -> between them")
        }
        Some(rows) if count > 5 && is_square(count - 1) => {
            let (columns, side) = (count / rows, count.isqrt());
            fault.fix(format_args!(
                "give --size {rows}x{columns}, or --size {side}x{side} if a running number comes first"
            ))
        }
        Some(rows) => fault
            .fix(format_args!("mark the rows with /, or give a size such as --size {rows}x{}", count / rows)),
        None => fault.fix("look for a missing or extra cell, or give --size ROWSxCOLUMNS"),
    }
}
