//! Which boards can reach which, decided without a search.

use fewest_encoding::Multiset;
use fewest_encoding::permutation::takes_odd_exchanges;
use fewest_space::Proof;

use super::{BLANK, Board, Case, Shape};

impl Case {
    /// Why the case is unsolvable. Every case without an obstacle has a solution.
    pub fn obstacle(&self) -> Option<Proof> {
        let (start, goal) = (self.start(), self.goal());
        if self.shape().is_line() {
            return (!without_blank(start).eq(without_blank(goal))).then_some(Proof::Order);
        }
        // Exchanging two like tiles changes the parity and nothing else.
        let differ =
            || is_odd(start) ^ is_odd(goal) != order_parity_flips(self.shape(), start.blank(), goal.blank());
        (self.has_distinct_tiles() && differ()).then_some(Proof::Parity)
    }

    /// The case with distinct tiles that has the same solutions, if there is one. Of the two ways to tell just two like
    /// tiles apart, parity leaves one.
    pub(crate) fn told_apart(&self) -> Option<Self> {
        if self.has_distinct_tiles() {
            return Some(self.clone());
        }
        let counts = tile_counts(self.goal());
        (counts.len() + 1 == self.shape().cells() && !self.shape().is_line()).then_some(())?;
        let renumbered = |board: &Board, is_second_kept: bool| {
            let mut is_kept = is_second_kept;
            let number = |&tile: &u16| {
                let place = counts.partition_point(|&(other, _)| other < tile);
                is_kept ^= counts[place].1 == 2;
                (if counts[place].1 == 1 || is_kept { place } else { counts.len() }) as u16
            };
            Board::new(board.shape(), board.tiles().iter().map(number).collect()).ok()
        };
        let case = |way| Self::new(renumbered(self.start(), way)?, renumbered(self.goal(), false)?).ok();
        let solvable = [false, true].into_iter().filter_map(case).find(|case| case.obstacle().is_none());
        Some(solvable?.with_order(self.order()))
    }
}

/// Whether taking the blank between two cells changes the parity of the tiles' order, read row by row.
///
/// A sideways move leaves that order alone, and an up or down move passes a tile over `columns - 1` others.
#[inline]
pub(super) fn order_parity_flips(shape: Shape, from: usize, to: usize) -> bool {
    shape.columns().is_multiple_of(2) && (shape.locate(from).0 + shape.locate(to).0) % 2 == 1
}

fn without_blank(board: &Board) -> impl Iterator<Item = u16> {
    board.tiles().iter().copied().filter(|&tile| tile != BLANK)
}

/// Whether sorting the distinct tiles takes an odd number of exchanges.
pub(super) fn is_odd(board: &Board) -> bool {
    let mut sorted: Vec<(u16, usize)> = without_blank(board).zip(0..).collect();
    sorted.sort_unstable();
    takes_odd_exchanges(sorted.into_iter().map(|(_, place)| place))
}

/// How often each number stands on a board, in ascending order: the blank first.
pub(super) fn tile_counts(board: &Board) -> Vec<(u16, usize)> {
    let mut sorted = board.tiles().to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(u16::eq).map(|run| (run[0], run.len())).collect()
}

/// The number of positions that a board can reach, unless it is too large for 128 bits.
pub fn reachable_positions(board: &Board) -> Option<u128> {
    let counts: Vec<usize> = tile_counts(board).into_iter().map(|(_, count)| count).collect();
    if board.shape().is_line() {
        return Some(board.shape().cells() as u128);
    }
    Some(Multiset::arrangements(&counts)? / if counts.len() == board.shape().cells() { 2 } else { 1 })
}
