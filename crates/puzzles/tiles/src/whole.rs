//! Every position of a board with distinct tiles, laid out in blocks.
//!
//! A block is the blank's cell and the places of the [minor](super::minors) tiles. The order of the major
//! tiles picks the word, and that of the minor ones the bit. Parity tells the twins apart.

use fewest_encoding::combination::{self, binomial};
use fewest_encoding::cpu::Avx2;
use fewest_encoding::permutation::{self, factorial, place_after};
use fewest_encoding::{BitShuffle, ones};
use fewest_space::{Blocked, ColdSort, Slot};

use super::frame::place_change;
use super::minors::{self, MINORS, count_below};
use super::solvable::order_parity_flips;
use super::{Direction, MoveOrder, Placement, Target};

/// The positions that can reach a standard goal.
#[derive(Debug)]
pub struct WholeBoard {
    target: Target,
    /// The cells, those of the first colour first, and the inverse of that.
    blanks: Vec<usize>,
    blank_places: Vec<usize>,
    /// Every choice of places for the minor tiles.
    masks: Vec<u32>,
    majors: usize,
    shuffles: Vec<BitShuffle>,
    /// At `from * majors + to`, the word that each word leads to when a major tile moves so.
    word_moves: Vec<Vec<u32>>,
    cpu: Option<Avx2>,
}

impl WholeBoard {
    /// The numbers of cells that this layout serves. Fewer leave no major tile, and more outgrow any memory.
    pub const CELLS: std::ops::RangeInclusive<usize> = MINORS + 1..=15;

    /// The memory for one bit a position, for a board of any size that has a rank.
    pub fn bytes(cells: usize) -> u64 {
        factorial(cells) / factorial(MINORS) * 8
    }

    /// The layout for a board whose size is in [`WholeBoard::CELLS`].
    pub fn new(target: Target) -> Self {
        let (shape, majors) = (target.shape, target.tiles() - MINORS);
        let mut blanks: Vec<usize> = (0..shape.cells()).collect();
        blanks.cold_sort_by_key(|&cell| shape.distance(0, cell) % 2);
        let mut blank_places = vec![0; shape.cells()];
        blanks.iter().enumerate().for_each(|(place, &cell)| blank_places[cell] = place);
        let word_move = |from: usize, to: usize| {
            let words = if (1..shape.columns()).contains(&from.abs_diff(to)) { factorial(majors) } else { 0 };
            let (order, moved) = (&mut [0; 16][..majors], &mut [0; 16][..majors]);
            let after = |word| {
                permutation::unrank(word, order);
                (0..).zip(&*order).for_each(|(place, &tile)| {
                    moved[usize::from(place_after(place, from as u8, to as u8))] = tile
                });
                permutation::rank(moved) as u32
            };
            (0..words).map(after).collect()
        };
        Self {
            target,
            blanks,
            blank_places,
            masks: combination::all(target.tiles(), MINORS).map(|mask| mask as u32).collect(),
            majors,
            shuffles: minors::shuffles(MINORS),
            word_moves: (0..majors * majors).map(|index| word_move(index / majors, index % majors)).collect(),
            cpu: Avx2::detect(),
        }
    }

    /// The bit of a solvable board.
    pub fn slot(&self, placement: &Placement) -> Slot {
        let (major_places, minor_places) = placement.places().split_at(self.majors);
        let mask = minor_places.iter().fold(0, |mask, place| mask | 1 << place);
        let order = &mut [0; 16][..self.majors];
        for (tile, &place) in (0..).zip(major_places) {
            order[count_below(!mask, place.into())] = tile;
        }
        let bit = permutation::rank(order) as usize * 64 + minors::bit_of(minor_places);
        Slot { block: self.block(placement.blank(), mask), bit }
    }

    /// The board of a bit.
    pub fn placement(&self, slot: Slot) -> Placement {
        let (blank, mask) = self.parts(slot.block);
        let (order, mut relative) = (&mut [0; 16][..self.majors], [0; MINORS]);
        permutation::unrank(slot.bit as u64 / 64, order);
        permutation::unrank(slot.bit as u64 % 64 * 2, &mut relative);
        let mut places = vec![0; self.majors];
        order
            .iter()
            .zip(ones((!mask).into()))
            .for_each(|(&tile, place)| places[usize::from(tile)] = place as u8);
        places.extend(
            relative.iter().filter_map(|&nth| ones(mask.into()).nth(nth.into())).map(|place| place as u8),
        );
        if permutation::is_odd(&places) != order_parity_flips(self.target.shape, blank, self.target.blank) {
            places.swap(self.majors + MINORS - 2, self.majors + MINORS - 1);
        }
        Placement::new(blank, places.len(), |tile| places[tile].into())
    }

    /// The first shortest way to the goal, given bit 1 of the distance of `start` and of every nearer board.
    pub fn downhill(
        &self,
        start: Placement,
        order: MoveOrder,
        depth_bit: impl Fn(Slot) -> Option<bool>,
    ) -> Vec<Direction> {
        let (shape, goal) = (self.target.shape, self.target.solved());
        let (mut board, mut moves) = (start, Vec::new());
        while board != goal {
            // One less than an even number differs from it in bit 1, and one more does not.
            let is_even = shape.distance(board.blank(), goal.blank()).is_multiple_of(2);
            let nearer = depth_bit(self.slot(&board)).map(|bit| bit ^ is_even);
            let mut children =
                order.into_iter().filter_map(|way| Some((way, board.slid(shape.step(board.blank(), way)?))));
            let (direction, child) = children
                .find(|(_, child)| depth_bit(self.slot(child)) == nearer)
                .expect("a board has a nearer neighbour");
            moves.push(direction);
            board = child;
        }
        moves
    }

    /// The blocks whose blank is on a cell.
    pub(crate) fn blocks_at(&self, blank: usize) -> std::ops::Range<usize> {
        self.blank_places[blank] * self.masks.len()..(self.blank_places[blank] + 1) * self.masks.len()
    }

    #[inline(always)]
    fn block(&self, blank: usize, mask: u32) -> usize {
        self.blank_places[blank] * self.masks.len() + combination::rank(mask.into()) as usize
    }

    #[inline(always)]
    fn parts(&self, block: usize) -> (usize, u32) {
        (self.blanks[block / self.masks.len()], self.masks[block % self.masks.len()])
    }
}

impl Blocked for WholeBoard {
    fn blocks(&self) -> [usize; 2] {
        let cells = self.blanks.len();
        [cells.div_ceil(2), cells / 2].map(|blanks| blanks * binomial(cells - 1, MINORS) as usize)
    }

    fn block_words(&self) -> usize {
        factorial(self.majors) as usize
    }

    fn block_states(&self) -> u32 {
        (factorial(self.majors) * factorial(MINORS) / 2) as u32
    }

    fn degree(&self, block: usize) -> usize {
        self.target.shape.neighbours(self.parts(block).0).count()
    }

    #[inline(always)]
    fn gather<'a>(
        &self,
        block: usize,
        source: impl Fn(usize) -> Option<&'a [u64]>,
        into: &mut [u64],
    ) -> bool {
        let (blank, mask) = self.parts(block);
        let mut any = false;
        for cell in self.target.shape.neighbours(blank) {
            let (from, to) = place_change(cell, blank);
            let moved =
                ones(mask.into()).fold(0, |moved, place| moved | 1 << place_after(place as u8, from, to));
            let Some(words) = source(self.block(cell, moved)) else { continue };
            any = true;
            let is_minor = mask >> from & 1 == 1;
            let kin = |mask: u32| if is_minor { mask } else { !mask };
            let (from, to) = (count_below(kin(mask), from.into()), count_below(kin(moved), to.into()));
            if from == to {
                into.iter_mut().zip(words).for_each(|(into, word)| *into |= word);
            } else if is_minor {
                let shuffle = self.shuffles[from * MINORS + to].clone();
                for (into, &word) in into.iter_mut().zip(words) {
                    *into |= shuffle.apply(self.cpu, word);
                }
            } else {
                for (into, &word) in into.iter_mut().zip(&self.word_moves[from * self.majors + to]) {
                    *into |= words[word as usize];
                }
            }
        }
        any
    }
}
