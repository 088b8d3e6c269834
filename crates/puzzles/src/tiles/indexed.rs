//! Boards of up to nine cells as a pair of numbers that tables step.
//!
//! A state is the blank's cell and the halved rank of the tiles' places. Halving makes the last two tiles
//! twins, which loses nothing, since parity tells them apart. A sideways move leaves the rank alone.

use fewest_encoding::permutation::{self, factorial};
use fewest_space::{Ranked, Space};

use super::{Case, Direction, Frame, MoveOrder, Placement, Shape};

/// What each move does to the rank, for one standard shape.
#[derive(Debug)]
pub struct OrderMoves {
    cells: usize,
    orders: usize,
    /// A row for each rank: itself, then the ranks after each up or down move.
    rows: Vec<[u16; Self::COLUMNS]>,
    /// For each blank cell and direction, the blank's next cell and the column to read.
    steps: [[Option<(u8, u8)>; 4]; 16],
}

impl OrderMoves {
    /// The most cells whose halved ranks fit 16 bits.
    pub const MOST_CELLS: usize = 9;
    const COLUMNS: usize = 13;

    /// Builds the tables for a shape of at most [`OrderMoves::MOST_CELLS`] that is no line.
    pub fn new(shape: Shape) -> Self {
        let (cells, columns) = (shape.cells(), shape.columns());
        let orders = factorial(cells - 1) as usize / 2;
        let mut rows = vec![[0; Self::COLUMNS]; orders];
        let (places, moved) = (&mut [0; 8][..cells - 1], &mut [0; 8][..cells - 1]);
        fewest_encoding::cpu::accelerated(
            #[inline(always)]
            || {
                for order in 0..orders {
                    permutation::unrank(2 * order as u64, places);
                    rows[order][0] = order as u16;
                    for blank in 0..cells - columns {
                        for (moved, &place) in moved.iter_mut().zip(&*places) {
                            *moved =
                                permutation::place_after(place, (blank + columns - 1) as u8, blank as u8);
                        }
                        let below = permutation::rank(moved) as usize / 2;
                        rows[order][1 + 2 * blank] = below as u16;
                        rows[below][2 + 2 * blank] = order as u16;
                    }
                }
            },
        );
        let step = |blank: usize, direction| {
            let target = shape.step(blank, direction).filter(|_| blank < cells)?;
            let column = match direction {
                Direction::Down => 1 + 2 * blank,
                Direction::Up => 2 + 2 * target,
                Direction::Left | Direction::Right => 0,
            };
            Some((target as u8, column as u8))
        };
        let steps = std::array::from_fn(|blank| Direction::ALL.map(|direction| step(blank, direction)));
        Self { cells, orders, rows, steps }
    }

    #[inline(always)]
    fn result(&self, state: u32, (blank, column): (u8, u8)) -> u32 {
        u32::from(blank) << 16 | u32::from(self.rows[state as usize & 0xffff][usize::from(column)])
    }

    /// The space with a move order.
    #[inline]
    pub fn space(&self, order: MoveOrder) -> Indexed<'_> {
        Indexed { moves: self, order }
    }
}

/// The space that [`OrderMoves`] steps. A state is the blank's cell above 16 bits of rank.
#[derive(Clone, Copy, Debug)]
pub struct Indexed<'a> {
    moves: &'a OrderMoves,
    order: MoveOrder,
}

impl Indexed<'_> {
    /// The state of a case's start, unless its parity makes it unsolvable.
    #[inline(always)]
    pub fn start(frame: &Frame, case: &Case) -> Option<u32> {
        if case.is_numbered() && case.shape().cells() == OrderMoves::MOST_CELLS {
            let (blank, rank) = frame.rank::<{ OrderMoves::MOST_CELLS }>(case)?;
            return Some((blank << 16) | (rank / 2));
        }
        frame.place(case).as_ref().map(Self::state)
    }

    /// The state after a legal move.
    #[inline(always)]
    pub fn after(&self, state: u32, direction: Direction) -> u32 {
        self.moves.result(
            state,
            self.moves.steps[(state >> 16) as usize % 16][direction as usize].unwrap_or_default(),
        )
    }

    /// The state of a solvable board.
    #[inline(always)]
    pub fn state(placement: &Placement) -> u32 {
        (placement.blank() as u32) << 16 | (permutation::rank(placement.places()) / 2) as u32
    }
}

impl Space for Indexed<'_> {
    type State = u32;
    type Move = Direction;

    #[inline(always)]
    fn successors(&self, &state: &u32, mut visit: impl FnMut(Direction, u32)) {
        let steps = &self.moves.steps[(state >> 16) as usize % 16];
        for direction in self.order {
            if let Some(step) = steps[direction as usize] {
                visit(direction, self.moves.result(state, step));
            }
        }
    }
}

undoable_moves!([] Indexed<'_>);

impl Ranked for Indexed<'_> {
    fn size(&self) -> u64 {
        (self.moves.cells * self.moves.orders) as u64
    }

    #[inline(always)]
    fn rank(&self, &state: &u32) -> u64 {
        // Sideways moves stay within a cache line.
        u64::from(state & 0xffff) * self.moves.cells as u64 + u64::from(state >> 16)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> u32 {
        let (rank, cells) = (rank as u32, self.moves.cells as u32);
        ((rank % cells) << 16) | (rank / cells)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rank_in_registers_equals_that_of_the_placement() {
        let shape = Shape::new(3, 3).unwrap();
        let board = |rank: u64| {
            let mut tiles = [0; 9];
            permutation::unrank(rank % factorial(9), &mut tiles);
            tiles.map(u16::from)
        };
        for rank in 0..20_000 {
            let case = Case::numbered(shape, board(rank * 7919), board(rank * 104_729)).unwrap();
            let frame = Frame::new(shape, case.goal().blank()).unwrap();
            let start = Indexed::start(&frame, &case);
            assert_eq!(start, frame.place(&case).as_ref().map(Indexed::state));
            assert_eq!(start.is_some(), case.obstacle().is_none());
        }
    }
}
