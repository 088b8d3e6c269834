//! The commonest lines of a large file, read in one pass: one or two words of 9 or 16 numbered tiles.

use fewest_puzzles::tiles::{Case, Shape};

use super::TilesText;
use super::cells::CELL_OF_BYTE;

/// `None` leaves the line to the full reader.
#[inline(always)]
pub(super) fn case(text: &TilesText, line: &[u8]) -> Option<Case> {
    match line.len() {
        9 | 19..=22 => square::<9>(text, line),
        16 | 33..=36 => square::<16>(text, line),
        _ => None,
    }
}

/// A constant length unrolls every loop.
#[inline(always)]
fn square<const CELLS: usize>(text: &TilesText, line: &[u8]) -> Option<Case> {
    let shape = Shape::new(const { CELLS.isqrt() }, const { CELLS.isqrt() }).ok()?;
    if text.size.is_some_and(|size| size != shape) {
        return None;
    }
    let (start, rest) = line.split_first_chunk::<CELLS>()?;
    let goal = match rest.split_last_chunk() {
        Some((b" " | b"\t" | b"->" | b" -> ", goal)) => tiles(goal),
        None if rest.is_empty() => {
            let goal = text.default_goal(shape);
            goal.tiles().try_into().ok().filter(|_| goal.shape() == shape)?
        }
        _ => return None,
    };
    Case::numbered(shape, tiles(start), goal)
}

/// A byte that is no cell gives a number too large for the board.
#[inline(always)]
fn tiles<const CELLS: usize>(word: &[u8; CELLS]) -> [u16; CELLS] {
    let mut tiles = [0; CELLS];
    for cell in 0..CELLS {
        tiles[cell] = CELL_OF_BYTE[usize::from(word[cell])].into();
    }
    tiles
}
