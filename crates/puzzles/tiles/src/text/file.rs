//! One case laid out over several lines, as in the Princeton and 42 files.

use super::drawn;
use crate::Tiles;
use crate::{Case, Shape};
use std::collections::HashSet;

use super::cells::{Cells, cell_of_word};
use super::{TilesText, named_goal};
use fewest_formats::cases::split_at_arrow;
use fewest_formats::{Fault, fault};
use fewest_space::ColdSort;

/// Reads a case that may be drawn. Otherwise a bar or a semicolon ends a row, which would make a drawn board one
/// column.
pub(super) fn read(text: &TilesText, lines: &[&str]) -> Result<Case, Fault> {
    let as_written = undrawn(text, &lines.iter().map(|line| line.trim_ascii()).collect::<Vec<_>>());
    let Some(plain) =
        drawn::plain_lines(lines).filter(|_| !as_written.as_ref().is_ok_and(|case| !case.shape().is_line()))
    else {
        return as_written;
    };
    let is_boxed = lines.iter().any(|line| drawn::is_rule(line) || line.starts_with('|'));
    undrawn(text, &plain.iter().map(String::as_str).collect::<Vec<_>>())
        .or_else(|fault| if is_boxed { Err(fault) } else { as_written })
}

/// The first line that has a word which is no tile, else too few or too many tiles, else a tile that came before.
pub(super) fn line_at_fault(lines: &[&str]) -> Option<usize> {
    let is_row =
        |line: &str| !drawn::is_rule(line) && named_goal(line).is_none() && split_at_arrow(line).is_none();
    let mut rows = Vec::new();
    for (place, line) in lines.iter().enumerate().filter(|(_, line)| is_row(line)) {
        let row = drawn::plain_row(line)
            .filter(|_| !line.trim_ascii().ends_with(','))
            .unwrap_or_else(|| line.replace(['[', ']'], ""));
        match Cells::read(&row) {
            Ok(cells) if place > 0 || cells.tiles.len() > 2 => rows.push((place, cells.tiles)),
            Err(_) if !row.trim_ascii().is_empty() => return Some(place),
            _ => {}
        }
    }
    let mut widths: Vec<usize> = rows.iter().map(|(_, tiles)| tiles.len()).collect();
    widths.cold_sort();
    let (width, mut seen) = (*widths.get(widths.len() / 2)?, HashSet::new());
    let is_one_board = rows.len() < 2 * width;
    let repeats = |row: &&(usize, Tiles)| {
        is_one_board
            && row.1.iter().any(|&tile| !seen.insert(tile) || usize::from(tile) >= width * rows.len())
    };
    rows.iter()
        .find(|(_, tiles)| tiles.len() != width)
        .or_else(|| rows.iter().find(repeats))
        .map(|&(place, _)| place)
}

/// Reads a start and perhaps a goal, perhaps under a line with the side or with the rows and columns.
fn undrawn(text: &TilesText, lines: &[&str]) -> Result<Case, Fault> {
    let Some((first, rest)) = lines.split_first() else { return Err(fault!("the file holds no board")) };
    let sides: Option<Vec<usize>> = first.split_whitespace().take(3).map(|word| word.parse().ok()).collect();
    let (declared, is_surely_size) = match sides.as_deref() {
        Some(&[side]) if first.len() <= 3 => {
            (Shape::new(side, side).ok(), rest.first().is_none_or(|row| row.len() != first.len()))
        }
        Some(&[rows, columns]) => (
            Shape::new(rows, columns).ok(),
            rest.first().is_some_and(|row| row.split_whitespace().count() > 2),
        ),
        _ => (None, false),
    };
    let Some(declared) = declared else { return boards(text, lines, text.size) };
    let sized = match text.size {
        Some(size) if size != declared => Err(fault!("the file says {declared}, but --size says {size}")),
        _ => boards(text, rest, Some(declared)),
    };
    sized.or_else(|as_size| {
        boards(text, lines, text.size).map_err(|as_row| if is_surely_size { as_size } else { as_row })
    })
}

fn boards(text: &TilesText, lines: &[&str], size: Option<Shape>) -> Result<Case, Fault> {
    let whole = lines.join("\n");
    if let Some((start, goal)) = split_at_arrow(&whole) {
        if !start.contains('\n')
            && goal.contains('\n')
            && lines.len() > 2
            && split_at_arrow(lines[0]).is_some_and(|(_, goal)| !goal.is_empty())
        {
            return Err(fault!("the file holds more than one case; solve those with `fewest batch tiles`"));
        }
        return text.case_of_size(start, Some(goal), size);
    }
    if let Some((start, name)) = whole.rsplit_once('\n').filter(|(_, last)| named_goal(last).is_some()) {
        return text.case_of_size(start, Some(name), size);
    }
    let boards = match lines.iter().filter(|line| is_board(line, size)).count() {
        count if count == lines.len() => count,
        _ => whole
            .split(|character: char| !character.is_ascii_graphic() || ",[]/".contains(character))
            .filter(|word| cell_of_word(word) == Some(0))
            .count(),
    };
    let (start, mut goal) = lines.split_at(lines.len() / 2);
    // The goal may repeat the line that gives the size.
    if goal.len() == start.len() + 1 && size.is_some_and(|size| goal[0].parse() == Ok(size.rows())) {
        goal = &goal[1..];
    }
    let as_pair = || text.case_of_size(&start.join("\n"), Some(&goal.join("\n")), size);
    match boards {
        2 if start.len() == goal.len() => as_pair(),
        3.. if boards == lines.len() => {
            Err(fault!("the file holds {boards} boards; solve those with `fewest batch tiles`"))
        }
        _ => text.case_of_size(&whole, None, size).or_else(|fault| as_pair().map_err(|_| fault)),
    }
}

fn is_board(line: &str, size: Option<Shape>) -> bool {
    Cells::read(line).and_then(|cells| cells.board(size, None)).is_ok()
}
