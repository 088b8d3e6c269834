//! Text as rows of characters. What the characters mean is left to [`marks`](super::marks).

use fewest_formats::text::{counted, quoted};
use fewest_formats::{Fault, fault, unquoted};

use super::fogleman;
use crate::board::{Board, LONGEST_SIDE};

/// What stands between rows, on a line or in text of several.
const ROW_ENDS: [char; 4] = ['/', '\n', '|', ';'];
const QUOTES: [char; 3] = ['"', '\'', '`'];
const BLANKS: [char; 2] = [' ', '\t'];

/// A board with the characters that were typed.
#[derive(Clone, Debug)]
pub(super) struct Drawn {
    pub(super) board: Board,
    /// Whether it is a square of Rush Hour with nothing between its rows.
    pub(super) is_one_word: bool,
}

/// Rows apart by `/`, a list of rows as a program prints it, or one of Fogleman's spellings.
pub(super) fn board(text: &str, cars: bool) -> Result<Drawn, Fault> {
    let text = unquoted(text);
    if let Some(word) = fogleman::board(text, cars)? {
        return square(row_cells(word)?);
    }
    let rows: Vec<&str> = match text.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        Some(list) if list.contains(']') => list.split(['[', ']']).filter(|row| !is_gap(row)).collect(),
        Some(list) => match row_cells(list) {
            Ok(cells) if cells.len() > 1 && list.contains([',', ' ']) => return flat_list(cells, cars),
            _ => list.split(',').filter(|row| !is_gap(row)).collect(),
        },
        None => text.trim_matches(ROW_ENDS).split(ROW_ENDS).collect(),
    };
    // A wall between spaces begins a comment, which leaves part of the first row, or nothing of the last.
    let is_cut = rows.len() == 1 || text.ends_with(ROW_ENDS);
    if is_cut
        && rows.iter().any(|row| is_spaced(row) && !row.contains(',') && row_cells(row).is_ok())
        && !(cars && row_cells(text).is_ok_and(|cells| cells.len() == 36))
    {
        return Err(fault!("{} has spaces, and may be part of a board", quoted(text))
            .fix("write each row as one word, since a # between spaces begins a comment"));
    }
    of_rows(&rows, cars)
}

fn flat_list(cells: Vec<char>, cars: bool) -> Result<Drawn, Fault> {
    if cars && cells.len() > LONGEST_SIDE {
        return square(cells);
    }
    Err(fault!("the list has {} cells but no rows; give a list for each row", cells.len()))
}

fn square(cells: Vec<char>) -> Result<Drawn, Fault> {
    let columns = cells.len().isqrt();
    if columns * columns != cells.len() || !(1..=LONGEST_SIDE).contains(&columns) {
        let cells = counted(cells.len(), "cell");
        return Err(fault!("the board has {cells}; write the 36 of a 6x6 board, or rows apart by /"));
    }
    Ok(Drawn { board: Board { columns, cells }, is_one_word: true })
}

/// Whether a line holds nothing but what a spreadsheet pads it with.
pub(super) fn is_gap(line: &str) -> bool {
    line.chars().all(|character| character.is_whitespace() || ",;".contains(character))
}

pub(super) fn is_spaced(row: &str) -> bool {
    row.trim().contains(BLANKS)
}

pub(super) fn of_rows(rows: &[&str], cars: bool) -> Result<Drawn, Fault> {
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
    match board.columns {
        0 => Err(fault!("the board has no cells; write its rows apart by /")),
        17.. if cars && rows.len() == 1 => square(board.cells),
        columns @ 17.. => Err(fault!(
            "row 1 has {columns} cells, but at most {LONGEST_SIDE} are allowed; put / between rows"
        )),
        _ => Ok(Drawn { board, is_one_word: false }),
    }
}

/// A word, or single cells apart by commas, semicolons, tabs or spaces.
pub(super) fn row_cells(row: &str) -> Result<Vec<char>, Fault> {
    let row = row.trim_matches(|edge: char| edge.is_whitespace() || ",;".contains(edge));
    let parts: Vec<&str> = if row.contains([',', ';']) {
        row.split([',', ';']).collect()
    } else if row.contains('\t') {
        row.split('\t').collect()
    } else {
        check_spacing(row)?;
        row.split_whitespace().collect()
    };
    let parts: Vec<&str> = parts.iter().map(|part| part.trim().trim_matches(QUOTES)).collect();
    if parts.len() > 1 && parts.iter().any(|part| part.chars().count() != 1) {
        return Err(fault!("{} is no row", quoted(row))
            .fix("write one character for each cell, . for an empty one, and / between rows"));
    }
    let cells: Vec<char> = parts.concat().chars().collect();
    let is_reserved = |cell: char| cell.is_whitespace() || cell.is_control() || "/|:[]\"'`\\".contains(cell);
    match cells.iter().find(|&&cell| is_reserved(cell)) {
        Some(cell) => Err(fault!("{cell:?} cannot name a piece; use letters and digits")),
        None => Ok(cells),
    }
}

/// A wider space may be an empty cell, or stand between two boards. Wide characters account for one more.
fn check_spacing(row: &str) -> Result<(), Fault> {
    let widths = row.split(|cell| cell != ' ').map(str::len).filter(|&width| width > 0);
    if widths.clone().max() > widths.min().map(|least| least + 1) {
        return Err(fault!("{} has spaces of different widths", quoted(row))
            .fix("write . for an empty cell, and the goal below the start"));
    }
    Ok(())
}
