//! The rules on strings, written to be obviously right.

use fewest_space::Space;

use super::{BLANK, Board, Direction, MoveOrder, Shape};

/// The sliding puzzle for the baseline search. A state has a character for each cell.
#[derive(Clone, Copy, Debug)]
pub struct Plain {
    /// The board's shape.
    pub shape: Shape,
    /// The move order.
    pub order: MoveOrder,
}

impl Plain {
    /// The state of a board.
    pub fn spell(board: &Board) -> String {
        board.tiles().iter().map(|&tile| character(tile)).collect()
    }
}

/// A character for each number, passing over the code points that are none.
fn character(tile: u16) -> char {
    char::from_u32(tile.into()).or(char::from_u32(0x1_0000 + u32::from(tile))).unwrap_or_default()
}

impl Space for Plain {
    type State = String;
    type Move = Direction;

    fn successors(&self, board: &String, mut visit: impl FnMut(Direction, String)) {
        let mut cells: Vec<char> = board.chars().collect();
        let blank = cells.iter().take_while(|&&cell| cell != character(BLANK)).count();
        for direction in self.order {
            if let Some(target) = self.shape.step(blank, direction) {
                cells.swap(blank, target);
                visit(direction, cells.iter().collect());
                cells.swap(blank, target);
            }
        }
    }

    fn heap_bytes(&self) -> usize {
        let cells = self.shape.cells();
        if cells < 128 { cells.next_multiple_of(16) } else { 4 * cells }
    }
}
