//! The moves that the pieces of the goal would need if each were alone. A move takes one piece, so they add up.

use ethnum::U256;

use crate::grid::{Cells, Grid};
use crate::layout::{Kind, Layout, Placed};

/// For each kind that the goal draws, the moves from each of its places.
pub(super) struct Heuristic(Vec<Option<Box<[u8; 256]>>>);

impl Heuristic {
    pub(super) fn new(layout: &Layout, grid: &Grid<U256>) -> Self {
        let distances = |kind: &Kind| {
            let (mut distances, mut layer) = (Box::new([0; 256]), U256::at(kind.home?) & kind.places);
            let (mut seen, mut depth) = (layer, 0);
            while seen != kind.places && layer != 0 {
                layer =
                    layer.each().fold(U256::ZERO, |next, cell| next | grid.reach(cell, kind.places)) & !seen;
                (seen, depth) = (seen | layer, depth + 1);
                layer.each().for_each(|cell| distances[usize::from(cell)] = depth);
            }
            Some(distances)
        };
        Self(layout.kinds.iter().map(distances).collect())
    }

    pub(super) fn of_piece(&self, piece: Placed) -> u32 {
        self.0[usize::from(piece.kind)]
            .as_ref()
            .map_or(0, |distances| distances[usize::from(piece.cell)].into())
    }

    pub(super) fn of(&self, placement: &[Placed]) -> u32 {
        placement.iter().map(|&piece| self.of_piece(piece)).sum()
    }
}
