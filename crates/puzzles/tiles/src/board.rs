//! A position of the sliding puzzle.

use std::hint::select_unpredictable;

use fewest_encoding::low_bits;
use smallvec::SmallVec;

use super::{Direction, Shape};

/// The number that stands on the blank's cell.
pub const BLANK: u16 = 0;

/// The number on each cell, row by row. Boards up to 4x4 stay off the heap.
pub type Tiles = SmallVec<[u16; 16]>;

/// A full board with exactly one blank. Tiles may repeat.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    blank: u16,
    tiles: Tiles,
}

/// Why some tiles are not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    /// The tiles do not fill the shape.
    #[error("a {0} board has {cells} cells, but this one has {1}", cells = .0.cells())]
    WrongCount(Shape, usize),
    /// No cell is blank.
    #[error("the board has no blank")]
    NoBlank,
    /// This many cells are blank.
    #[error("the board has {0} blanks, and must have one")]
    ManyBlanks(usize),
}

impl Board {
    /// Checks that the tiles fill the shape and hold one [`BLANK`].
    pub fn new(shape: Shape, tiles: Tiles) -> Result<Self, BoardError> {
        if tiles.len() != shape.cells() {
            return Err(BoardError::WrongCount(shape, tiles.len()));
        }
        // No early exit: where the blank stands is unpredictable.
        let (mut blanks, mut blank) = (0, 0_u16);
        for (cell, &tile) in (0..).zip(&tiles) {
            blanks += usize::from(tile == BLANK);
            blank |= cell * u16::from(tile == BLANK);
        }
        match blanks {
            0 => Err(BoardError::NoBlank),
            1 => Ok(Self { shape, blank, tiles }),
            _ => Err(BoardError::ManyBlanks(blanks)),
        }
    }

    /// The board, if it has at most 16 cells and holds each number below `CELLS` once.
    #[inline(always)]
    pub(super) fn numbered<const CELLS: usize>(shape: Shape, numbers: [u16; CELLS]) -> Option<Self> {
        let (mut tiles, mut present, mut all_bits, mut blank) = ([BLANK; 16], 0_u32, 0, 0);
        for cell in 0..CELLS.min(16) {
            let tile = numbers[cell];
            (tiles[cell], present, all_bits) = (tile, present | 1 << (tile % 32), all_bits | tile);
            blank = select_unpredictable(tile == BLANK, cell as u16, blank);
        }
        if shape.cells() != CELLS || all_bits >= 16 || u64::from(present) != low_bits(CELLS) {
            return None;
        }
        Some(Self { shape, blank, tiles: Tiles::from_buf_and_len(tiles, CELLS) })
    }

    /// The rows and columns.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The number on each cell, row by row.
    #[inline(always)]
    pub fn tiles(&self) -> &[u16] {
        &self.tiles
    }

    /// The blank's cell.
    #[inline]
    pub fn blank(&self) -> usize {
        self.blank.into()
    }

    /// Whether no tile repeats.
    pub fn has_distinct_tiles(&self) -> bool {
        super::solvable::tile_counts(self).len() == self.tiles.len()
    }

    /// The board after the blank goes one way, unless that leaves the board.
    pub fn after(&self, direction: Direction) -> Option<Self> {
        let target = self.shape.step(self.blank(), direction)?;
        Some(self.swapped(self.blank(), target))
    }

    /// A board of the same shape with a tile for each cell, which must give [`BLANK`] just for `blank`.
    pub(super) fn refilled(&self, blank: usize, tile: impl FnMut(usize) -> u16) -> Self {
        Self { shape: self.shape, blank: blank as u16, tiles: (0..self.shape.cells()).map(tile).collect() }
    }

    /// The board with its first two tiles exchanged, which changes the parity of distinct ones.
    pub(crate) fn with_other_parity(&self) -> Self {
        let [one, other] = [0, 1].map(|place| place + usize::from(place >= self.blank()));
        self.swapped(one, other)
    }

    /// The board with the contents of two cells exchanged.
    pub fn swapped(&self, one: usize, other: usize) -> Self {
        let mut board = self.clone();
        board.tiles.swap(one, other);
        if let Some(blank) = [one, other].into_iter().find(|&cell| board.tiles[cell] == BLANK) {
            board.blank = blank as u16;
        }
        board
    }
}

impl Clone for Board {
    /// Copies the tiles at once, where the derived clone would push them one by one.
    #[inline]
    fn clone(&self) -> Self {
        Self { shape: self.shape, blank: self.blank, tiles: Tiles::from_slice(&self.tiles) }
    }
}

/// A goal that exists for every shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NamedGoal {
    /// Ascending, blank last.
    #[default]
    Ordered,
    /// The blank, then ascending.
    BlankFirst,
    /// Clockwise from the top left, blank at the end.
    Snail,
}

impl NamedGoal {
    /// This goal on a board of `shape`.
    pub fn board(self, shape: Shape) -> Board {
        let cells = shape.cells();
        let path: Vec<usize> = match self {
            Self::Ordered => (0..cells).collect(),
            Self::BlankFirst => (1..cells).chain([0]).collect(),
            Self::Snail => spiral(shape),
        };
        let mut tiles = Tiles::from_elem(BLANK, cells);
        for (tile, &cell) in (1..).zip(&path[..cells - 1]) {
            tiles[cell] = tile;
        }
        Board { shape, blank: path[cells - 1] as u16, tiles }
    }
}

/// Every cell, clockwise and inwards from the top left.
fn spiral(shape: Shape) -> Vec<usize> {
    let mut path = vec![0];
    let mut visited = vec![false; shape.cells()];
    visited[0] = true;
    for direction in [Direction::Right, Direction::Down, Direction::Left, Direction::Up].into_iter().cycle() {
        if path.len() == shape.cells() {
            break;
        }
        while let Some(cell) = shape.step(path[path.len() - 1], direction).filter(|&cell| !visited[cell]) {
            visited[cell] = true;
            path.push(cell);
        }
    }
    path
}
