//! A hash table that says where in the layers each state is, so that no state is stored twice.
//!
//! In a table of 2^n slots, a slot is the top 63 - n bits of a hash, a bit for the side, and n bits for one
//! more than the state's place; an empty slot is 0. Probing is linear from the top bits of the hash, so growing
//! reads no state and writes nearly in order. The hash only rules states out: a match is compared in full.

use fewest_encoding::cpu::prefetch;
use fewest_space::{Limit, Memory, Pages};

use crate::Side;
use crate::layers::Sides;

/// Small searches are common, and should not pay for clearing a large table.
const FEWEST_SLOTS: u64 = 256;

/// What the table knows of a state, as one side sees it.
pub(crate) enum Lookup {
    /// At this place in its layers.
    Known(usize),
    New {
        vacancy: Vacancy,
        /// Whether the other side has seen it.
        met: bool,
    },
}

/// The empty slot that a new state would take.
pub(crate) struct Vacancy(usize);

pub(crate) struct Table {
    words: Pages<u64>,
    memory: Memory,
}

impl Table {
    pub(crate) fn new(memory: &Memory) -> Result<Self, Limit> {
        Ok(Self { words: Pages::zeroed(memory, FEWEST_SLOTS)?, memory: memory.clone() })
    }

    /// Keeps half of the slots empty beside `states`, or an eighth where memory is short.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, states: usize) -> Result<(), Limit> {
        let slots = self.words.len();
        if states <= slots / 2 {
            return Ok(());
        }
        let grown = self.grow((2 * states as u64).next_power_of_two());
        if states <= slots - slots / 8 { Ok(()) } else { grown }
    }

    fn grow(&mut self, slots: u64) -> Result<(), Limit> {
        const RUN: usize = 64;
        let old = std::mem::replace(&mut self.words, Pages::zeroed(&self.memory, slots)?);
        let (layout, mut new) = (Layout::of(&old), self.slots_mut());
        let mut taken = [0; RUN];
        for run in old.chunks(RUN) {
            // No branch on whether a slot is empty, which is a coin toss.
            let mut count = 0;
            for &slot in run {
                taken[count % RUN] = slot;
                count += usize::from(slot != 0);
            }
            for &slot in &taken[..count] {
                let mut at = new.layout.home(slot);
                while new.words[at] != 0 {
                    at = new.layout.next(at);
                }
                let (side, place) = layout.entry(slot);
                new.fill(Vacancy(at), slot, side, place);
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn slots(&self) -> Slots<&[u64]> {
        Slots { layout: Layout::of(&self.words), words: &self.words }
    }

    #[inline(always)]
    pub(crate) fn slots_mut(&mut self) -> Slots<&mut [u64]> {
        Slots { layout: Layout::of(&self.words), words: &mut self.words }
    }
}

/// The fields of a slot, in a table of 2^`bits` slots.
#[derive(Clone, Copy)]
struct Layout {
    bits: u32,
}

impl Layout {
    #[inline(always)]
    fn of(words: &[u64]) -> Self {
        Self { bits: words.len().trailing_zeros() }
    }

    #[inline(always)]
    fn tag(self, hash: u64) -> u64 {
        hash & (u64::MAX << (self.bits + 1))
    }

    #[inline(always)]
    fn home(self, hash: u64) -> usize {
        (self.tag(hash) >> (u64::BITS - self.bits)) as usize
    }

    #[inline(always)]
    fn next(self, at: usize) -> usize {
        (at + 1) & !(usize::MAX << self.bits)
    }

    #[inline(always)]
    fn entry(self, slot: u64) -> (Side, usize) {
        let side = if slot >> self.bits & 1 == 0 { Side::Forward } else { Side::Backward };
        (side, (slot & !(u64::MAX << self.bits)) as usize - 1)
    }
}

/// A [`Table`] borrowed for a loop, which keeps its address and layout in registers.
pub(crate) struct Slots<W> {
    words: W,
    layout: Layout,
}

impl<W: AsRef<[u64]>> Slots<W> {
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(self.words.as_ref(), self.layout.home(hash));
    }

    #[inline(always)]
    pub(crate) fn look_up<State: Eq>(
        &self,
        state: &State,
        hash: u64,
        sides: &Sides<State>,
        side: Side,
    ) -> Lookup {
        let (words, layout) = (self.words.as_ref(), self.layout);
        let (mut at, mut met) = (layout.home(hash), false);
        while words[at] != 0 {
            if layout.tag(words[at] ^ hash) == 0 {
                let (seer, place) = layout.entry(words[at]);
                if sides[seer].all()[place] == *state {
                    if seer == side {
                        return Lookup::Known(place);
                    }
                    met = true;
                }
            }
            at = layout.next(at);
        }
        Lookup::New { vacancy: Vacancy(at), met }
    }
}

impl Slots<&mut [u64]> {
    #[inline(always)]
    pub(crate) fn fill(&mut self, vacancy: Vacancy, hash: u64, side: Side, place: usize) {
        self.words[vacancy.0] =
            self.layout.tag(hash) | (side as u64) << self.layout.bits | (place as u64 + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Side::{Backward, Forward};

    /// Adds a state to a side. Tells whether the other side had it, or nothing if its own did.
    fn add(table: &mut Table, sides: &mut Sides<u64>, side: Side, state: u64, hash: u64) -> Option<bool> {
        table.make_room(sides.count() + 1).unwrap();
        let mut slots = table.slots_mut();
        let Lookup::New { vacancy, met } = slots.look_up(&state, hash, sides, side) else { return None };
        slots.fill(vacancy, hash, side, sides[side].all().len());
        sides[side].push(state);
        Some(met)
    }

    #[test]
    fn states_and_sides_stay_apart_through_growth_whatever_the_hash() {
        let spread = |state: u64| state.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hashes: [fn(u64) -> u64; 5] = [spread, |_| 0, |_| u64::MAX, |state| state, |state| !state << 9];
        for hash in hashes {
            let memory = Memory::new(u64::MAX);
            let (mut table, mut sides) = (Table::new(&memory).unwrap(), Sides::new(&memory));
            let mut add = |side, state| add(&mut table, &mut sides, side, state, hash(state));
            (0..600).for_each(|state| assert_eq!(add(Forward, state), Some(false)));
            (400..900).for_each(|state| assert_eq!(add(Backward, state), Some(state < 600)));
            (400..900).for_each(|state| assert_eq!(add(Backward, state), None));
            for state in 0..1000 {
                assert_eq!(add(Forward, state), (state >= 600).then_some(state < 900));
            }
        }
    }

    #[test]
    fn a_table_that_cannot_grow_fills_up_but_never_wholly() {
        let mut table = Table::new(&Memory::new(FEWEST_SLOTS * 8)).unwrap();
        let most = FEWEST_SLOTS as usize / 8 * 7;
        assert_eq!([most, most + 1].map(|states| table.make_room(states)), [Ok(()), Err(Limit::Memory)]);
    }
}
