//! Boards of up to nine cells as a pair of numbers that tables step.
//!
//! A state is the blank's cell and the halved rank of the tiles' places. Halving makes the last two tiles
//! twins, which loses nothing, since parity tells them apart. A sideways move leaves the rank alone.

use std::sync::Arc;

use fewest_encoding::permutation::{self, factorial};
use fewest_space::{Code, Goal, Graph, Ranks, Reversible, Space};

use super::{Case, Direction, Frame, MoveOrder, Placement, Shape};

/// What each move does to the rank, for one standard shape.
#[derive(Debug)]
pub struct OrderMoves {
    cells: usize,
    orders: usize,
    /// A row for each rank: itself, then the ranks after each up or down move.
    rows: Vec<[u16; Self::COLUMNS]>,
    /// By the blank's cell and the direction.
    steps: [[Step; 4]; 16],
}

/// One direction from one cell of the blank. An illegal step can be played too, and gives some state.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
struct Step {
    blank: u8,
    /// Where a row has the next rank.
    column: u8,
    is_legal: bool,
}

impl Step {
    #[inline(always)]
    fn result(self, row: &[u16; OrderMoves::COLUMNS]) -> u32 {
        u32::from(self.blank) << 16 | u32::from(row[usize::from(self.column)])
    }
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
            Some(Step { blank: target as u8, column: column as u8, is_legal: true })
        };
        let steps = std::array::from_fn(|blank| {
            Direction::ALL.map(|direction| step(blank, direction).unwrap_or_default())
        });
        Self { cells, orders, rows, steps }
    }

    #[inline(always)]
    fn steps_and_row(&self, state: u32) -> (&[Step; 4], &[u16; Self::COLUMNS]) {
        (&self.steps[(state >> 16) as usize % 16], &self.rows[state as usize & 0xffff])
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

    /// The number of indices.
    pub fn size(&self) -> u64 {
        (self.moves.cells * self.moves.orders) as u64
    }

    /// A perfect hash in which sideways moves stay within a cache line.
    #[inline(always)]
    pub fn index(&self, state: u32) -> usize {
        (state as usize & 0xffff) * self.moves.cells + (state >> 16) as usize
    }

    /// The state after a legal move.
    #[inline(always)]
    pub fn after(&self, state: u32, direction: Direction) -> u32 {
        let (steps, row) = self.moves.steps_and_row(state);
        steps[direction as usize].result(row)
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
        let (steps, row) = self.moves.steps_and_row(state);
        for direction in self.order {
            if steps[direction as usize].is_legal {
                visit(direction, steps[direction as usize].result(row));
            }
        }
    }
}

impl Reversible for Indexed<'_> {
    fewest_space::undoable_moves!();

    fn ranks<'a>(&'a self, goal: &'a dyn Goal<u32>) -> Option<Ranks<'a, u32>> {
        let size = self.moves.orders as u64 * ByOrder::CELLS;
        Some(Ranks { size, code: Arc::new(ByOrder), graph: Box::new(Stepped { space: *self, goal }) })
    }
}

/// The rank of a state is that of its tiles and then its blank, as if every board had nine cells.
struct ByOrder;

impl ByOrder {
    const CELLS: u64 = OrderMoves::MOST_CELLS as u64;
}

impl Code<u32> for ByOrder {
    type Key = u64;

    #[inline(always)]
    fn key(&self, state: u32) -> u64 {
        u64::from(state & 0xffff) * Self::CELLS + u64::from(state >> 16)
    }

    #[inline(always)]
    fn state(&self, rank: &u64) -> u32 {
        (((rank % Self::CELLS) << 16) | (rank / Self::CELLS)) as u32
    }
}

struct Stepped<'a> {
    space: Indexed<'a>,
    goal: &'a dyn Goal<u32>,
}

impl Graph<u64> for Stepped<'_> {
    /// No branch on where the blank is, which no CPU can foretell.
    fn expand(
        &self,
        _: fewest_space::Direction,
        parents: &[u64],
        children: &mut Vec<u64>,
        goals: Option<&mut Vec<u64>>,
    ) {
        let (Indexed { moves, order }, first) = (self.space, children.len());
        children.resize(first + order.len() * parents.len(), 0);
        let (places, mut end) = (children.as_mut_slice(), first);
        for parent in parents {
            let (steps, row) = moves.steps_and_row(ByOrder.state(parent));
            for step in steps {
                let order = row[usize::from(step.column)];
                places[end] = u64::from(order) * ByOrder::CELLS + u64::from(step.blank);
                end += usize::from(step.is_legal);
            }
        }
        children.truncate(end);
        if let Some(goals) = goals {
            goals.extend(children[first..].iter().filter(|rank| self.goal.matches(&ByOrder.state(rank))));
        }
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
