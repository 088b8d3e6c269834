//! The Manhattan distance, which holds for repeated tiles too.
//!
//! Up and down moves alone change rows, so the two axes are counted apart. Along one axis, the cheapest way
//! to take like tiles to their goals pairs them in order.

use fewest_space::Length;

use super::{BLANK, Board, Case};

impl Case {
    /// A length that no solution is shorter than.
    pub fn manhattan_distance(&self) -> Length {
        let along = |axis: fn((usize, usize)) -> usize| -> usize {
            let sorted = |board: &Board| {
                let cells = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != BLANK);
                let mut tiles: Vec<_> =
                    cells.map(|(cell, &tile)| (tile, axis(self.shape().locate(cell)))).collect();
                tiles.sort_unstable();
                tiles
            };
            sorted(self.start())
                .into_iter()
                .zip(sorted(self.goal()))
                .map(|((_, from), (_, to))| from.abs_diff(to))
                .sum()
        };
        (along(|(row, _)| row) + along(|(_, column)| column)) as Length
    }
}
