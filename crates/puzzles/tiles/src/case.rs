//! A start and a goal that belong together.

use fewest_encoding::low_bits;

use super::{Board, Direction, MoveOrder, Shape};

/// Two boards of one shape that hold the same tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    start: Board,
    goal: Board,
    order: MoveOrder,
    tiles: TileSet,
}

/// What is known of the tiles of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TileSet {
    /// They are 1, 2, 3 and so on, each once, on at most 16 cells.
    Numbered,
    Distinct,
    Repeating,
}

/// Why two boards are not a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CaseError {
    /// The shapes of the start and of the goal differ.
    #[error("the start is {0} but the goal is {1}")]
    Shapes(Shape, Shape),
    /// A tile is not equally frequent in both.
    #[error("the start has {in_start} of tile {tile} but the goal has {in_goal}")]
    Tiles {
        /// The tile.
        tile: u16,
        /// How often the start has it.
        in_start: usize,
        /// How often the goal has it.
        in_goal: usize,
    },
}

impl Case {
    /// Checks that the boards match.
    pub fn new(start: Board, goal: Board) -> Result<Self, CaseError> {
        if start.shape() != goal.shape() {
            return Err(CaseError::Shapes(start.shape(), goal.shape()));
        }
        let tiles = if is_numbered(&start) && is_numbered(&goal) {
            TileSet::Numbered
        } else {
            compare_tiles(&start, &goal)?
        };
        Ok(Self { start, goal, order: Direction::ALL, tiles })
    }

    /// A quicker [`Case::new`] for boards of at most 16 cells, if each holds every number below `CELLS` once.
    #[inline(always)]
    pub fn numbered<const CELLS: usize>(
        shape: Shape,
        start: [u16; CELLS],
        goal: [u16; CELLS],
    ) -> Option<Self> {
        let (start, goal) = (Board::numbered(shape, start), Board::numbered(shape, goal));
        Some(Self { start: start?, goal: goal?, order: Direction::ALL, tiles: TileSet::Numbered })
    }

    /// The same case from another arrangement of its tiles.
    pub(crate) fn with_start(&self, start: Board) -> Self {
        Self { start, goal: self.goal.clone(), ..*self }
    }

    /// The same case with another move order, which must list each direction once.
    pub fn with_order(self, order: MoveOrder) -> Self {
        debug_assert!(Direction::ALL.iter().all(|direction| order.contains(direction)));
        Self { order, ..self }
    }

    /// The start.
    #[inline]
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The goal.
    #[inline]
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// The shape of both boards.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.start.shape()
    }

    /// The order that decides which solution is canonical.
    #[inline]
    pub fn order(&self) -> MoveOrder {
        self.order
    }

    /// Whether no tile repeats.
    #[inline]
    pub fn has_distinct_tiles(&self) -> bool {
        self.tiles != TileSet::Repeating
    }

    /// Whether there are at most 16 cells, and the tiles are 1, 2, 3 and so on.
    #[inline]
    pub(super) fn is_numbered(&self) -> bool {
        self.tiles == TileSet::Numbered
    }
}

fn is_numbered(board: &Board) -> bool {
    let present = || board.tiles().iter().fold(0, |present, &tile| present | 1 << tile.min(16));
    board.tiles().len() <= 16 && present() == low_bits(board.tiles().len())
}

/// Checks that both boards hold the same tiles, and tells whether those are distinct.
fn compare_tiles(start: &Board, goal: &Board) -> Result<TileSet, CaseError> {
    let [in_start, in_goal] = [start, goal].map(|board| {
        let mut tiles = board.tiles().to_vec();
        tiles.sort_unstable();
        tiles
    });
    let count = |sorted: &[u16], tile| {
        sorted.partition_point(|&other| other <= tile) - sorted.partition_point(|&other| other < tile)
    };
    match in_start.iter().find(|&&tile| count(&in_start, tile) > count(&in_goal, tile)) {
        Some(&tile) => {
            Err(CaseError::Tiles { tile, in_start: count(&in_start, tile), in_goal: count(&in_goal, tile) })
        }
        None if in_start.windows(2).any(|pair| pair[0] == pair[1]) => Ok(TileSet::Repeating),
        None => Ok(TileSet::Distinct),
    }
}
