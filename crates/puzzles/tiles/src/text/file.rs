//! One case laid out over several lines, as in the Princeton and 42 files.

use crate::{Case, Shape};

use super::cells::{Cells, cell_of_word};
use super::{TilesText, named_goal};
use fewest_formats::cases::split_at_arrow;
use fewest_formats::{Fault, fault};

/// Reads a start and perhaps a goal, perhaps under a line with the side or with the rows and columns.
pub(super) fn read(text: &TilesText, lines: &[&str]) -> Result<Case, Fault> {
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
