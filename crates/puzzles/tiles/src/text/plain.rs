//! The commonest lines of a large file, read in one pass: a start and perhaps a goal, each a word of 9 or 16
//! numbered tiles, or nine digits as `generate` writes them.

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

/// Constant lengths unroll every loop.
#[inline(always)]
fn square<const BYTES: usize, const CELLS: usize>(
    text: &TilesText,
    line: &[u8],
    read: impl Fn(&[u8; BYTES]) -> Option<[u16; CELLS]>,
) -> Option<Case> {
    let shape = Shape::new(const { CELLS.isqrt() }, const { CELLS.isqrt() }).ok()?;
    if text.size.is_some_and(|size| size != shape) {
        return None;
    }
    let (start, rest) = line.split_first_chunk()?;
    let goal = match rest.split_last_chunk() {
        Some((b" " | b"\t" | b"->" | b" -> ", goal)) => read(goal)?,
        None if rest.is_empty() => {
            let goal = text.default_goal(shape);
            goal.tiles().try_into().ok().filter(|_| goal.shape() == shape)?
        }
        _ => return None,
    };
    Case::numbered(shape, read(start)?, goal)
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
