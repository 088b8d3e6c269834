//! Where each state of a pattern has its bit. It depends only on the shape and the number of tiles.
//!
//! A block is a set of cells and a region for the blank. Within it, the places of the major tiles and the
//! parity of the [minor](crate::minors) ones pick the word, and the order of the minor ones the bit.

use fewest_encoding::combination::{self, binomial};
use fewest_encoding::cpu::prefetch;
use fewest_encoding::permutation::{self, factorial, place_after};
use fewest_encoding::{low_bits, ones};
use fewest_space::{Limit, Memory, Pages};

use super::Pattern;
use crate::minors::{self, MINORS, count_below};
use crate::{Shape, Target};

/// A set of cells: 28 bits for its first block, then four for the region of each cell.
type Entry = [u32; 4];
const BLOCK_BITS: usize = 28;

/// A set of cells is ranked in three parts, whose shares add. The tables for two would crowd the first-level cache.
const LOW_CELLS: usize = 9;
const MIDDLE_CELLS: usize = 8;
const HIGH_CELLS: usize = Target::MOST_CELLS - LOW_CELLS - MIDDLE_CELLS;

/// The ways to take a tile from one place in the order to another.
pub(super) const ROTATIONS: usize = Pattern::MOST_TILES * Pattern::MOST_TILES;

/// What a rotation does to a word: 64 times the new word, plus the shuffle of its bits.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct WordMove(u16);

impl WordMove {
    #[inline(always)]
    pub(super) fn word(self) -> usize {
        usize::from(self.0 / 64)
    }

    #[inline(always)]
    pub(super) fn shuffle(self) -> usize {
        usize::from(self.0 % 64)
    }
}

/// The small tables of a layout. Their sizes are fixed so that no index needs a check.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Steps {
    low_ranks: [u16; 1 << LOW_CELLS],
    /// By the number of low cells that are taken.
    middle_ranks: [[u16; 1 << MIDDLE_CELLS]; LOW_CELLS + 1],
    high_ranks: [u32; 1 << HIGH_CELLS],
    /// At `ROTATIONS * word + rotation`.
    word_moves: [WordMove; 1 << 16],
    /// The bit that each shuffle takes each bit to.
    bit_moves: [[u8; 64]; 64],
}

/// The numbering of the states of all patterns of one size on one shape.
#[derive(Debug)]
pub struct PatternLayout {
    pub(super) shape: Shape,
    pub(super) tiles: usize,
    pub(super) blocks: [usize; 2],
    pub(super) block_words: usize,
    grid: Grid,
    steps: Pages<Steps>,
    entries: Pages<Entry>,
}

/// The look-ups of a layout, with no pointer to follow first.
#[derive(Clone, Copy)]
pub(super) struct Index<'a> {
    steps: &'a Steps,
    entries: &'a [Entry],
}

impl Index<'_> {
    /// The number of a set of cells, whose entry starts to load.
    #[inline(always)]
    pub(super) fn rank(self, cells: u32) -> u32 {
        let (low, above) = (cells as usize % (1 << LOW_CELLS), cells as usize >> LOW_CELLS);
        let middle = self.steps.middle_ranks[low.count_ones() as usize][above % (1 << MIDDLE_CELLS)];
        let rank = self.steps.high_ranks[(above >> MIDDLE_CELLS) % (1 << HIGH_CELLS)]
            + u32::from(middle)
            + u32::from(self.steps.low_ranks[low]);
        prefetch(self.entries, rank as usize);
        rank
    }

    #[inline(always)]
    pub(super) fn block(self, rank: u32, blank: usize) -> usize {
        let (entry, offset) = (&self.entries[rank as usize], BLOCK_BITS + 4 * blank);
        (entry[0] % (1 << BLOCK_BITS) + (entry[offset / 32 % 4] >> (offset % 32) & 15)) as usize
    }

    #[inline(always)]
    pub(super) fn word_move(self, word: usize, rotation: usize) -> WordMove {
        self.steps.word_moves[(ROTATIONS * word + rotation) % (1 << 16)]
    }

    /// The bit that a rotation leads to.
    #[inline(always)]
    pub(super) fn rotated(self, bit: u16, rotation: usize) -> u16 {
        let step = self.word_move(usize::from(bit / 64), rotation);
        step.word() as u16 * 64 + u16::from(self.steps.bit_moves[step.shuffle()][usize::from(bit % 64)])
    }
}

/// A board as a set of bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    columns: usize,
    pub(super) all: u32,
    not_first_column: u32,
    not_last_column: u32,
    odd_cells: u32,
}

impl Grid {
    pub(crate) fn new(shape: Shape) -> Self {
        let cells = |wanted: &dyn Fn(usize) -> bool| {
            (0..shape.cells()).filter(|&cell| wanted(cell)).fold(0, |cells, cell| cells | 1 << cell)
        };
        Self {
            columns: shape.columns(),
            all: low_bits(shape.cells()) as u32,
            not_first_column: cells(&|cell| shape.locate(cell).1 > 0),
            not_last_column: cells(&|cell| shape.locate(cell).1 + 1 < shape.columns()),
            odd_cells: cells(&|cell| shape.distance(0, cell) % 2 == 1),
        }
    }

    #[inline(always)]
    pub(crate) fn neighbours(self, cells: u32) -> u32 {
        let sideways = (cells & self.not_first_column) >> 1 | (cells & self.not_last_column) << 1;
        (sideways | cells >> self.columns | cells << self.columns) & self.all
    }

    /// The cells that the blank can reach from `seed` without moving a tile of `taken`.
    #[inline(always)]
    pub(crate) fn region(self, taken: u32, mut seed: u32) -> u32 {
        loop {
            let grown = (seed | self.neighbours(seed)) & !taken;
            if grown == seed {
                return seed;
            }
            seed = grown;
        }
    }
}

/// The rotation of the order that sliding a tile from the bit `from` to the bit `to` makes.
#[inline(always)]
pub(super) fn rotation(cells: u32, from: u32, to: u32) -> usize {
    (cells & (from - 1)).count_ones() as usize * Pattern::MOST_TILES
        + ((cells ^ from) & (to - 1)).count_ones() as usize
}

impl PatternLayout {
    /// Somewhat less than the blocks and the words of one table, which takes no time to work out.
    pub fn rough_size(shape: Shape, tiles: usize) -> (u64, u64) {
        // Dense patterns wall off more regions.
        let regions = 1.0 + tiles.pow(3) as f64 / shape.cells().pow(2) as f64 * 0.75;
        let blocks = (binomial(shape.cells(), tiles) as f64 * regions) as u64;
        (blocks, blocks * block_words(tiles) as u64)
    }

    /// The layout for patterns of `tiles` tiles on a standard shape.
    pub fn new(shape: Shape, tiles: usize, memory: &Memory) -> Result<Self, Limit> {
        let mut layout = Self {
            shape,
            tiles,
            blocks: [0; 2],
            block_words: block_words(tiles),
            grid: Grid::new(shape),
            steps: Pages::zeroed(memory, 1)?,
            entries: Pages::zeroed(memory, binomial(shape.cells(), tiles))?,
        };
        layout.steps[0].fill_ranks(tiles);
        layout.steps[0].fill_moves(shape, tiles);
        let mut next_block = 0;
        for colour in 0..2 {
            for (rank, cells) in combination::all(shape.cells(), tiles).enumerate() {
                if layout.colour(cells as u32) != colour {
                    continue;
                }
                let mut entry = next_block as u128;
                for (number, region) in (0..).zip(layout.regions(cells as u32)) {
                    if number > 0 {
                        ones(region.into()).for_each(|cell| entry |= number << (BLOCK_BITS + 4 * cell));
                    }
                    next_block += 1;
                }
                layout.entries[rank] = std::array::from_fn(|part| (entry >> (32 * part)) as u32);
            }
            layout.blocks[colour] = next_block - layout.blocks[0];
        }
        Ok(layout)
    }

    /// Every move changes this.
    #[inline(always)]
    pub(super) fn colour(&self, cells: u32) -> usize {
        (cells & self.grid.odd_cells).count_ones() as usize % 2
    }

    /// The regions that `cells` leave, in the order of their blocks.
    #[inline(always)]
    pub(super) fn regions(&self, cells: u32) -> impl Iterator<Item = u32> + use<> {
        let (grid, mut free) = (self.grid, self.grid.all & !cells);
        std::iter::from_fn(move || {
            let region = grid.region(cells, free & free.wrapping_neg());
            free ^= region;
            (region != 0).then_some(region)
        })
    }

    /// The region of a blank.
    #[inline(always)]
    pub(super) fn region(&self, cells: u32, blank: usize) -> u32 {
        self.grid.region(cells, 1 << blank)
    }

    /// Each cell from which a tile can slide into `region`, with the cell that it goes to.
    #[inline(always)]
    pub(super) fn slides(&self, cells: u32, region: u32) -> impl Iterator<Item = (usize, usize)> + use<> {
        let grid = self.grid;
        ones((grid.neighbours(region) & cells).into()).flat_map(move |from| {
            ones((grid.neighbours(1 << from) & region).into()).map(move |to| (from, to))
        })
    }

    pub(super) fn index(&self) -> Index<'_> {
        Index { steps: &self.steps[0], entries: &self.entries }
    }

    /// The bit, within its block, of tiles that stand on `tile_cells`, and the set of those cells.
    pub(super) fn locate(tile_cells: &[u8]) -> (u32, u16) {
        let cells = tile_cells.iter().fold(0, |cells, cell| cells | 1 << cell);
        let places = &mut [0; Pattern::MOST_TILES][..tile_cells.len()];
        places
            .iter_mut()
            .zip(tile_cells)
            .for_each(|(place, &cell)| *place = count_below(cells, cell.into()) as u8);
        (cells, bit_of(places))
    }
}

fn block_words(tiles: usize) -> usize {
    2 * (factorial(tiles) / factorial(tiles.min(MINORS))) as usize
}

fn bit_of(places: &[u8]) -> u16 {
    let minors = &places[places.len().saturating_sub(MINORS)..];
    let (rank, orders) = (permutation::rank(places), factorial(minors.len()));
    ((rank / orders * 2 + u64::from(permutation::is_odd(minors))) * 64 + rank % orders / 2) as u16
}

impl Steps {
    fn fill_ranks(&mut self, tiles: usize) {
        // The first cells add nothing to a rank, so they stand in for those below a part.
        let share = |part: usize, shift: usize, below: usize| {
            combination::rank((part as u64) << shift | low_bits(below))
        };
        self.low_ranks = std::array::from_fn(|low| share(low, 0, 0) as u16);
        for (below, ranks) in self.middle_ranks.iter_mut().enumerate() {
            *ranks = std::array::from_fn(|middle| share(middle, LOW_CELLS, below) as u16);
        }
        self.high_ranks = std::array::from_fn(|high| {
            share(high, LOW_CELLS + MIDDLE_CELLS, tiles.saturating_sub(high.count_ones() as usize)) as u32
        });
    }

    fn fill_moves(&mut self, shape: Shape, tiles: usize) {
        for (bit_moves, shuffle) in self.bit_moves.iter_mut().zip(minors::shuffles(tiles.min(MINORS))) {
            *bit_moves = std::array::from_fn(|bit| shuffle.source(bit as u8));
        }
        let majors = tiles.saturating_sub(MINORS);
        let (places, moved) =
            (&mut [0; Pattern::MOST_TILES][..tiles], &mut [0; Pattern::MOST_TILES][..tiles]);
        let minors_below =
            |places: &[u8], place| places[majors..].iter().filter(|&&other| other < place).count();
        for (word, moves) in self.word_moves.chunks_mut(ROTATIONS).take(block_words(tiles)).enumerate() {
            permutation::unrank((word / 2) as u64 * factorial(tiles - majors), places);
            if word % 2 == 1 && tiles > 1 {
                places.swap(tiles - 2, tiles - 1);
            }
            for (rotation, step) in moves.iter_mut().enumerate() {
                let (from, to) =
                    ((rotation / Pattern::MOST_TILES) as u8, (rotation % Pattern::MOST_TILES) as u8);
                if usize::from(from.max(to)) >= tiles || usize::from(from.abs_diff(to)) >= shape.columns() {
                    continue;
                }
                moved.iter_mut().zip(&*places).for_each(|(new, &old)| *new = place_after(old, from, to));
                let is_minor = places[majors..].contains(&from);
                let shuffle =
                    if is_minor { minors_below(places, from) * MINORS + minors_below(moved, to) } else { 0 };
                *step = WordMove(bit_of(moved) / 64 * 64 + shuffle as u16);
            }
        }
    }
}
