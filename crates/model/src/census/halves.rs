//! Counts the arrangements of one large set of pieces, which has too many to be a coordinate.
//!
//! The pieces are cut into two halves. The cells of the first choose a block, and the orders of the two are its rows and
//! columns. From a given block a move reorders each half in one way, whatever its order was.

use fewest_space::{Budget, Census, ColdSort, Limit};
use foldhash::HashMap;

use crate::census::coordinate::Coordinate;
use crate::census::product::{Entry, Product};
use crate::group::Permutation;

/// The most positions of each of the three coordinates, and entries in the table of a half's moves.
const MOST_POSITIONS: usize = 5040;
const MOST_ENTRIES: usize = 1 << 23;
/// Narrower blocks would be mostly padding.
const FEWEST_COLUMNS: usize = 100;

pub(crate) struct Halves {
    /// Which half is on each cell.
    blocks: Coordinate,
    /// The order of the rows' half, and of the columns'.
    orders: [Coordinate; 2],
    entries: Vec<Vec<Entry>>,
    is_undirected: bool,
    /// At least the number of positions.
    pub(crate) size: u128,
    /// The memory of a count.
    pub(crate) bytes: u128,
}

impl Halves {
    /// `None` if a half has too many orders to list, or too few to fill a block.
    pub(crate) fn new(moves: &[Permutation], start: &[u8]) -> Option<Self> {
        let mut sorted = start.to_vec();
        sorted.cold_sort();
        let halves = Vec::from_iter(start.iter().map(|&kind| u8::from(kind >= sorted[start.len() / 2])));
        let blocks = Coordinate::new((0..start.len()).collect(), &halves, moves, MOST_POSITIONS)?;
        let cells_of = |block: usize, half: u8| {
            blocks.labels(block).filter(move |&(_, held)| held == half).map(|(cell, _)| cell)
        };
        let mut reorderings = [(); 2].map(|()| (HashMap::<Permutation, usize>::default(), Vec::new()));
        let mut entries = vec![Vec::new(); blocks.size()];
        for source in 0..blocks.size() {
            let mut places = vec![0; start.len()];
            (0..2)
                .flat_map(|half| cells_of(source, half).enumerate())
                .for_each(|(place, cell)| places[cell] = place);
            for (effect, &block) in moves.iter().zip(blocks.after(source as u32)) {
                let steps = [0, 1].map(|half| {
                    let sources = cells_of(block as usize, half).map(|cell| places[effect.source(cell)]);
                    let (numbers, all) = &mut reorderings[usize::from(half)];
                    *numbers.entry(Permutation::from_sources(sources)).or_insert_with_key(|reordering| {
                        all.push(reordering.clone());
                        all.len() - 1
                    })
                });
                entries[block as usize].push(Entry { source, steps });
            }
        }
        let order = |half: u8| {
            let (kinds, moves) = (
                Vec::from_iter(cells_of(0, half).map(|cell| start[cell])),
                &reorderings[usize::from(half)].1,
            );
            Coordinate::new(
                (0..kinds.len()).collect(),
                &kinds,
                moves,
                MOST_POSITIONS.min(MOST_ENTRIES / moves.len().max(1)),
            )
        };
        let orders = [order(0)?, order(1)?];
        let [count, rows, columns] = [&blocks, &orders[0], &orders[1]].map(|each| each.size() as u128);
        let tables = 8 * (rows * reorderings[0].1.len() as u128 + columns * reorderings[1].1.len() as u128);
        let bytes = count * (Product::bytes(rows, columns) + 24 * moves.len() as u128) + tables;
        (columns >= FEWEST_COLUMNS as u128).then_some(Self {
            blocks,
            orders,
            entries,
            is_undirected: Permutation::all_have_inverses(moves),
            size: count * rows * columns,
            bytes,
        })
    }

    fn position(&self, (row, column): (usize, usize)) -> Vec<u8> {
        let stride = self.orders[0].size().next_multiple_of(64);
        let mut kinds = [self.orders[0].labels(row % stride), self.orders[1].labels(column)];
        self.blocks
            .labels(row / stride)
            .filter_map(|(_, half)| Some(kinds[usize::from(half)].next()?.1))
            .collect()
    }

    /// The positions at each distance from the start. It fails at once if the memory cannot be had.
    pub(crate) fn census(&self, budget: &Budget<'_>) -> Result<Census<Vec<u8>>, Limit> {
        let product = Product::of_blocks(self.entries.clone(), &[&self.orders[0]], &[&self.orders[1]]);
        let mut census = product.census(self.is_undirected, budget)?.map(|place| self.position(place));
        census.farthest.cold_sort();
        Ok(census)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use fewest_engine::{Engine, Settings};

    use super::*;

    #[test]
    fn layers_are_those_of_a_plain_search_with_like_pieces_and_one_way_moves() {
        let cycles = [vec![(0..9).collect()], vec![vec![0, 1]], vec![vec![2, 7, 4]]];
        let moves = cycles.map(|cycles| Permutation::from_cycles(9, &cycles));
        let start = vec![7, 0, 5, 1, 1, 3, 4, 0, 6];
        let (mut seen, mut layers) = (HashSet::from([start.clone()]), vec![vec![start.clone()]]);
        while let Some(last) = layers.last().filter(|last| !last.is_empty()) {
            let children = last.iter().flat_map(|kinds| moves.iter().map(|effect| effect.apply(kinds)));
            let fresh = children.filter(|child| seen.insert(child.clone())).collect();
            layers.push(fresh);
        }
        layers.pop();

        let engine = Engine::new(Settings::default());
        let census = Halves::new(&moves, &start).unwrap().census(&engine.budget()).unwrap();
        assert_eq!(census.layers, Vec::from_iter(layers.iter().map(|layer| layer.len() as u64)));
        assert!(!census.farthest.is_empty());
        assert!(census.farthest.iter().all(|position| layers.last().unwrap().contains(position)));
    }
}
