//! Boards as people type them.

use fewest_formats::text::{counted, quoted};
use fewest_formats::{Fault, fault, unquoted};

use crate::board::{Board, EMPTY, LONGEST_SIDE, WALL};
use crate::case::is_car;

/// What stands between rows, on a line or in text of several.
pub(super) const ROW_ENDS: [char; 4] = ['/', '\n', '|', ';'];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Rows apart by `/`, or a list of rows as a program prints it.
pub(super) fn board(text: &str, cars: bool) -> Result<Board, Fault> {
    let text = unquoted(text);
    let rows: Vec<&str> = match text.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        Some(list) if list.contains(']') => list.split(['[', ']']).filter(|row| !is_gap(row)).collect(),
        Some(list) => list.split(',').filter(|row| !is_gap(row)).collect(),
        None => text.trim_matches(ROW_ENDS).split(ROW_ENDS).collect(),
    };
    of_rows(&rows, cars)
}

/// Whether a line holds nothing but what a spreadsheet pads it with.
pub(super) fn is_gap(line: &str) -> bool {
    line.chars().all(|character| character.is_whitespace() || ",;".contains(character))
}

pub(super) fn of_rows(rows: &[&str], cars: bool) -> Result<Board, Fault> {
    if rows.len() > LONGEST_SIDE {
        return Err(fault!("the board has {} rows, but at most {LONGEST_SIDE} are allowed", rows.len()));
    }
    let mut board = Board { columns: 0, cells: Vec::new() };
    for (number, row) in (1..).zip(rows) {
        let cells = row_cells(row).map_err(|fault| fault.within(format_args!("row {number}")))?;
        if number > 1 && cells.len() != board.columns {
            let (cells, first) = (counted(cells.len(), "cell"), board.columns);
            return Err(fault!(
                "row {number} has {cells}, but row 1 has {first}; write . for an empty cell and # for a wall"
            ));
        }
        board.columns = cells.len();
        board.cells.extend(cells);
    }
    let side = board.columns.isqrt();
    let is_one_word = cars && rows.len() == 1 && board.columns > LONGEST_SIDE && side * side == board.columns;
    if is_one_word {
        board.columns = side;
    }
    match board.columns {
        0 => Err(fault!("the board has no cells; write its rows apart by /")),
        columns @ 17.. if cars && rows.len() == 1 => {
            Err(fault!("the board has {columns} cells; write the 36 of a 6x6 board, or rows apart by /"))
        }
        columns @ 17.. => Err(fault!(
            "row 1 has {columns} cells, but at most {LONGEST_SIDE} are allowed; put / between rows"
        )),
        _ if cars => Ok(in_our_spelling(board, is_one_word)),
        _ => Ok(board),
    }
}

/// Fogleman writes `o` for an empty cell and `x` for a wall. In rows, each names a car where it makes one.
fn in_our_spelling(mut board: Board, is_one_word: bool) -> Board {
    let has_gaps = board.cells.contains(&'o') && !(is_car(&board, 'o') && board.cells.contains(&EMPTY));
    let (gaps, walls) = (is_one_word || has_gaps, is_one_word || has_gaps || !is_car(&board, 'x'));
    for cell in &mut board.cells {
        match *cell {
            'o' if gaps => *cell = EMPTY,
            'x' if walls => *cell = WALL,
            _ => {}
        }
    }
    board
}

/// A word, or single cells apart by commas or semicolons.
pub(super) fn row_cells(row: &str) -> Result<Vec<char>, Fault> {
    let row = row.trim_matches(|edge: char| edge.is_whitespace() || ",;".contains(edge));
    let parts: Vec<&str> = row.split([',', ';']).map(|part| part.trim().trim_matches(QUOTES)).collect();
    if parts.len() > 1 && parts.iter().any(|part| part.chars().count() != 1) {
        return Err(fault!("{} is no row; write a character for each cell, and / between rows", quoted(row)));
    }
    let cells: Vec<char> = parts.concat().chars().collect();
    match cells
        .iter()
        .find(|&&cell| cell.is_whitespace() || cell.is_control() || "/|:[]\"'`\\".contains(cell))
    {
        // A wall between spaces would begin a comment, and the rest of its row be lost.
        Some(' ' | '\t') => Err(fault!(
            "{} has spaces; write a row as one word, with . for an empty cell and / between rows",
            quoted(row)
        )),
        Some(cell) => Err(fault!("{cell:?} cannot name a piece; use letters and digits")),
        None => Ok(cells),
    }
}
