//! Marks for a space with a rank.

use bitvec::vec::BitVec;
use fewest_space::{Lease, Limit, Memory, Ranked};

use crate::Side;
use crate::layers::Sides;
use crate::marks::Marks;

/// Two bits for each rank, side by side so that one read serves both. Keep it between searches: each
/// leaves it clear.
#[derive(Debug)]
pub struct Bitset {
    bits: BitVec<usize>,
    lease: Lease,
}

impl Bitset {
    const WORD: usize = usize::BITS as usize;

    /// A bitset of no ranks, which grows as searches need.
    pub fn new(memory: &Memory) -> Self {
        Self { bits: BitVec::new(), lease: memory.empty_lease() }
    }

    pub(crate) fn cover(&mut self, ranks: u64) -> Result<(), Limit> {
        let bits = usize::try_from(ranks.saturating_mul(2)).map_err(|_| Limit::Memory)?;
        if bits > self.bits.len() {
            self.lease.grow_to(ranks / 4)?;
            let mut words = Vec::new();
            words.try_reserve_exact(bits.div_ceil(Self::WORD)).map_err(|_| Limit::Memory)?;
            words.resize(bits.div_ceil(Self::WORD), 0);
            self.bits = BitVec::try_from_vec(words).map_err(|_| Limit::Memory)?;
        }
        Ok(())
    }

    /// Clears the marks of `states`, by whichever way writes less.
    pub(crate) fn forget<S: Ranked>(&mut self, space: &S, states: &[S::State]) {
        let words = &mut self.bits.as_raw_mut_slice()[..(space.size() as usize * 2).div_ceil(Self::WORD)];
        if words.len() < states.len() * 16 {
            words.fill(0);
        } else {
            for state in states {
                words[space.rank(state) as usize * 2 / Self::WORD] = 0;
            }
        }
    }
}

impl<S: Ranked> Marks<S> for Bitset {
    #[inline(always)]
    fn admit(
        &mut self,
        space: &S,
        batch: &mut Vec<S::State>,
        sides: &mut Sides<S::State>,
        side: Side,
    ) -> Result<bool, Limit> {
        // Room comes first: a state that is marked but not listed would never be forgotten.
        sides[side].reserve(batch.len(), space.heap_bytes())?;
        // Raw words: bitvec's own test-and-set is slower by half.
        let (words, states) = (self.bits.as_raw_mut_slice(), batch.as_mut_slice());
        let (mut kept, mut seers) = (0, 0);
        // No branch on freshness, which is a coin toss.
        for index in 0..states.len() {
            let bit = space.rank(&states[index]) as usize * 2;
            let word = &mut words[bit / Self::WORD];
            let before = *word >> (bit % Self::WORD);
            *word |= 1 << (side as usize) << (bit % Self::WORD);
            if std::mem::needs_drop::<S::State>() {
                states.swap(kept, index);
            } else {
                // Unlike a swap, this does not read what the last turn wrote.
                states[kept] = states[index].clone();
            }
            kept += !before >> side as usize & 1;
            seers |= before;
        }
        batch.truncate(kept);
        sides[side].append(batch);
        Ok(seers >> side.other() as usize & 1 == 1)
    }

    fn has_seen(&self, space: &S, state: &S::State, _: &Sides<S::State>, side: Side) -> bool {
        self.bits[space.rank(state) as usize * 2 + side as usize]
    }
}
