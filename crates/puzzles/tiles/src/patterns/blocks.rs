//! The moves between the blocks of a layout, for the sweep that fills a table.

use std::sync::Arc;

use fewest_encoding::BitShuffle;
use fewest_encoding::combination::{self, binomial};
use fewest_encoding::cpu::{Avx2, accelerated};
use fewest_encoding::permutation::factorial;
use fewest_space::{Blocked, Limit, Memory, Pages, Slot};

use super::layout::{ROTATIONS, WordMove, rotation};
use super::{Pattern, PatternLayout};
use crate::minors::{self, MINORS};

/// The states of any pattern of one size, as a space of blocks.
#[derive(Debug)]
pub struct PatternBlocks {
    layout: Arc<PatternLayout>,
    /// Where the edges of each block begin, and where the last end.
    starts: Pages<u32>,
    /// The block that a move leads to, times [`ROTATIONS`], plus its rotation.
    edges: Pages<u32>,
    /// At `rotation * block_words + word`.
    word_moves: Vec<WordMove>,
    shuffles: Box<[BitShuffle; 64]>,
    cpu: Option<Avx2>,
}

impl PatternBlocks {
    /// Lists every move once, since a sweep asks for each at dozens of depths.
    pub fn new(layout: Arc<PatternLayout>, memory: &Memory) -> Result<Self, Limit> {
        let (shape, tiles) = (layout.shape, layout.tiles);
        let steps = (0..shape.cells()).flat_map(|cell| shape.neighbours(cell)).count() as u64;
        let mut starts = Pages::zeroed(memory, (layout.blocks[0] + layout.blocks[1]) as u64 + 1)?;
        let mut edges = Pages::zeroed(memory, steps * binomial(shape.cells() - 2, tiles - 1))?;
        accelerated(
            #[inline(always)]
            || list_edges(&layout, &mut starts, &mut edges),
        );
        let (index, words, shuffles) =
            (layout.index(), layout.block_words, minors::shuffles(tiles.min(MINORS)));
        let word_moves =
            (0..ROTATIONS * words).map(|place| index.word_move(place % words, place / words)).collect();
        let shuffles = Box::new(std::array::from_fn(|place| shuffles[place % shuffles.len()].clone()));
        Ok(Self { layout, starts, edges, word_moves, shuffles, cpu: Avx2::detect() })
    }

    /// The state of a pattern that is home.
    pub fn goal(&self, pattern: Pattern) -> Slot {
        let index = self.layout.index();
        Slot { block: index.block(index.rank(pattern.homes), pattern.target.blank), bit: 0 }
    }

    #[inline(always)]
    fn edges(&self, block: usize) -> &[u32] {
        &self.edges[self.starts[block] as usize..self.starts[block + 1] as usize]
    }
}

#[inline(always)]
fn list_edges(layout: &PatternLayout, starts: &mut [u32], edges: &mut [u32]) {
    let (index, mut block, mut count) = (layout.index(), 0, 0);
    for colour in 0..2 {
        for cells in combination::all(layout.shape.cells(), layout.tiles).map(|cells| cells as u32) {
            if layout.colour(cells) != colour {
                continue;
            }
            for region in layout.regions(cells) {
                for (from, to) in layout.slides(cells, region) {
                    let next = index.block(index.rank(cells ^ 1 << from ^ 1 << to), from);
                    edges[count] = (next * ROTATIONS + rotation(cells, 1 << from, 1 << to)) as u32;
                    count += 1;
                }
                block += 1;
                starts[block] = count as u32;
            }
        }
    }
}

impl Blocked for PatternBlocks {
    fn blocks(&self) -> [usize; 2] {
        self.layout.blocks
    }

    #[inline(always)]
    fn block_words(&self) -> usize {
        self.layout.block_words
    }

    #[inline(always)]
    fn block_states(&self) -> u32 {
        const ORDERS: [u64; 9] =
            [1, 1, 2, factorial(3), factorial(4), factorial(5), factorial(6), factorial(7), factorial(8)];
        ORDERS[self.layout.tiles] as u32
    }

    #[inline(always)]
    fn degree(&self, block: usize) -> usize {
        self.edges(block).len()
    }

    #[inline(always)]
    fn gather<'a>(
        &self,
        block: usize,
        source: impl Fn(usize) -> Option<&'a [u64]>,
        into: &mut [u64],
    ) -> bool {
        let (layout, mut any) = (&*self.layout, false);
        for &edge in self.edges(block) {
            let Some(words) = source(edge as usize / ROTATIONS) else { continue };
            any = true;
            let rotation = edge as usize % ROTATIONS;
            if rotation / Pattern::MOST_TILES == rotation % Pattern::MOST_TILES {
                into.iter_mut().zip(words).for_each(|(into, word)| *into |= word);
                continue;
            }
            for (into, step) in into.iter_mut().zip(&self.word_moves[rotation * layout.block_words..]) {
                *into |= self.shuffles[step.shuffle()].apply(self.cpu, words[step.word()]);
            }
        }
        any
    }
}
