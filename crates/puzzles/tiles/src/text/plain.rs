//! The commonest lines of a large file, read in one pass: a start and perhaps a goal, each a word of 9 or 16
//! numbered tiles, or nine digits as `generate` writes them.

use fewest_formats::CellNumbers;

use crate::{Case, Shape};

use super::TilesText;
use super::cells::CELL_OF_BYTE;

/// `None` leaves the line to the full reader.
#[inline(always)]
pub(super) fn case(text: &TilesText, line: &[u8]) -> Option<Case> {
    match line.len() {
        9 | 19..=22 => square::<9, 9>(text, line, word),
        16 | 33..=36 => square::<16, 16>(text, line, word),
        17 | 38 => square(text, line, spaced),
        _ => None,
    }
}

/// The same for a start that is 9 or 16 numbers.
#[inline(always)]
pub(super) fn of_cells(text: &TilesText, CellNumbers { numbers, columns }: CellNumbers<'_>) -> Option<Case> {
    match (numbers.len(), columns.get()) {
        (9, 3 | 9) => case_of::<9>(text, numbers.try_into().ok()?, None),
        (16, 4 | 16) => case_of::<16>(text, numbers.try_into().ok()?, None),
        _ => None,
    }
}

/// Constant lengths unroll every loop.
#[inline(always)]
fn square<const BYTES: usize, const CELLS: usize>(
    text: &TilesText,
    line: &[u8],
    read: impl Fn(&[u8; BYTES]) -> Option<[u16; CELLS]>,
) -> Option<Case> {
    let (start, rest) = line.split_first_chunk()?;
    let goal = match rest.split_last_chunk() {
        Some((b" " | b"\t" | b"->" | b" -> ", goal)) => Some(read(goal)?),
        None if rest.is_empty() => None,
        _ => return None,
    };
    case_of(text, read(start)?, goal)
}

#[inline(always)]
fn case_of<const CELLS: usize>(
    text: &TilesText,
    start: [u16; CELLS],
    goal: Option<[u16; CELLS]>,
) -> Option<Case> {
    let shape = Shape::new(const { CELLS.isqrt() }, const { CELLS.isqrt() }).ok()?;
    if text.size.is_some_and(|size| size != shape) {
        return None;
    }
    let goal = match goal {
        Some(goal) => goal,
        None => {
            let goal = text.default_goal(shape);
            goal.tiles().try_into().ok().filter(|_| goal.shape() == shape)?
        }
    };
    Case::numbered(shape, start, goal)
}

/// `1 2 3/4 5 6/7 8 0`, or the same with spaces for both slashes.
#[inline(always)]
fn spaced(bytes: &[u8; 17]) -> Option<[u16; 9]> {
    let gaps: [u8; 8] = std::array::from_fn(|gap| bytes[2 * gap + 1]);
    if gaps != *b"  /  /  " && gaps != [b' '; 8] {
        return None;
    }
    word(&std::array::from_fn(|cell| bytes[2 * cell]))
}

/// A byte that is no cell gives a number too large for the board.
#[inline(always)]
fn word<const CELLS: usize>(bytes: &[u8; CELLS]) -> Option<[u16; CELLS]> {
    let mut tiles = [0; CELLS];
    for cell in 0..CELLS {
        tiles[cell] = CELL_OF_BYTE[usize::from(bytes[cell])].into();
    }
    Some(tiles)
}
