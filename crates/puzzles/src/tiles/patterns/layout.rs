//! Where each state of a pattern has its bit. It depends only on the shape and the number of tiles.
//!
//! A block is a set of cells and a region for the blank. Within it, the places of the major tiles and the
//! parity of the [minor](crate::tiles::minors) ones pick the word, and the order of the minor ones the bit.

use fewest_encoding::combination::{self, SplitRank, binomial};
use fewest_encoding::permutation::{self, factorial, place_after};
use fewest_encoding::{BitShuffle, low_bits, ones};
use fewest_space::{Limit, Memory, Pages};

use super::Pattern;
use crate::tiles::Shape;
use crate::tiles::minors::{self, MINORS, count_below};

/// A set of cells: 28 bits for its first block, then four for the region of each cell.
type Entry = [u8; 16];
const BLOCK_BITS: usize = 28;

/// What taking a tile from one place in the order to another does to a word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WordMove {
    pub(super) word: u16,
    pub(super) shuffle: u8,
}

/// The numbering of the states of all patterns of one size on one shape.
#[derive(Debug)]
pub struct PatternLayout {
    pub(super) shape: Shape,
    pub(super) tiles: usize,
    pub(super) blocks: [usize; 2],
    pub(super) block_words: usize,
    /// At `rotation * block_words + word`.
    pub(super) word_moves: Vec<WordMove>,
    pub(super) shuffles: Box<[BitShuffle; 32]>,
    grid: Grid,
    ranks: SplitRank,
    entries: Pages<Entry>,
}

/// A board as a set of bits.
#[derive(Clone, Copy, Debug)]
struct Grid {
    columns: usize,
    all: u32,
    not_first_column: u32,
    not_last_column: u32,
    odd_cells: u32,
}

impl Grid {
    fn new(shape: Shape) -> Self {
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
    fn neighbours(self, cells: u32) -> u32 {
        let sideways = (cells & self.not_first_column) >> 1 | (cells & self.not_last_column) << 1;
        (sideways | cells >> self.columns | cells << self.columns) & self.all
    }

    /// The cells that the blank can reach from `seed` without moving a tile of `taken`.
    #[inline(always)]
    fn region(self, taken: u32, mut seed: u32) -> u32 {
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
        let shuffles = minors::shuffles(tiles.min(MINORS));
        let mut layout = Self {
            shape,
            tiles,
            blocks: [0; 2],
            block_words: block_words(tiles),
            word_moves: word_moves(shape, tiles),
            shuffles: Box::new(std::array::from_fn(|index| shuffles[index % shuffles.len()].clone())),
            grid: Grid::new(shape),
            ranks: SplitRank::new(shape.cells(), tiles),
            entries: Pages::zeroed(memory, binomial(shape.cells(), tiles))?,
        };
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
                layout.entries[rank] = entry.to_le_bytes();
            }
            layout.blocks[colour] = next_block - layout.blocks[0];
        }
        Ok(layout)
    }

    /// The words of one table.
    pub fn words(&self) -> u64 {
        (self.blocks[0] + self.blocks[1]) as u64 * self.block_words as u64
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

    #[inline(always)]
    pub(super) fn block(&self, cells: u32, blank: usize) -> usize {
        let entry = &self.entries[self.ranks.rank(cells) as usize];
        let first = u32::from_le_bytes([entry[0], entry[1], entry[2], entry[3]]) & ((1 << BLOCK_BITS) - 1);
        let nibble = blank + BLOCK_BITS / 4;
        first as usize + usize::from(entry[nibble / 2 % 16] >> (nibble % 2 * 4) & 15)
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

    /// The bit that a rotation leads to.
    #[inline(always)]
    pub(super) fn rotated(&self, bit: u16, rotation: usize) -> u16 {
        let WordMove { word, shuffle } = self.word_moves[rotation * self.block_words + usize::from(bit / 64)];
        word * 64 + u16::from(self.shuffles[usize::from(shuffle % 32)].source(bit as u8))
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

fn word_moves(shape: Shape, tiles: usize) -> Vec<WordMove> {
    let (words, majors) = (block_words(tiles), tiles.saturating_sub(MINORS));
    let mut moves = vec![WordMove::default(); Pattern::MOST_TILES * Pattern::MOST_TILES * words];
    let (places, moved) = (&mut [0; Pattern::MOST_TILES][..tiles], &mut [0; Pattern::MOST_TILES][..tiles]);
    for word in 0..words {
        permutation::unrank((word / 2) as u64 * factorial(tiles - majors), places);
        if word % 2 == 1 && tiles > 1 {
            places.swap(tiles - 2, tiles - 1);
        }
        for (from, to) in (0..tiles * tiles).map(|pair| (pair / tiles, pair % tiles)) {
            if from.abs_diff(to) >= shape.columns() {
                continue;
            }
            moved
                .iter_mut()
                .zip(&*places)
                .for_each(|(new, &old)| *new = place_after(old, from as u8, to as u8));
            let minors_below = |places: &[u8], place| {
                places[majors..].iter().filter(|&&other| usize::from(other) < place).count()
            };
            let is_minor = places[majors..].contains(&(from as u8));
            let shuffle =
                if is_minor { minors_below(places, from) * MINORS + minors_below(moved, to) } else { 0 };
            moves[(from * Pattern::MOST_TILES + to) * words + word] =
                WordMove { word: bit_of(moved) / 64, shuffle: shuffle as u8 };
        }
    }
    moves
}
