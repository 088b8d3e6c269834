//! Which sides have seen which states.

use bitvec::vec::BitVec;
use fewest_space::{Lease, Limit, Memory, Ranked, Space};
use foldhash::HashMap;

use crate::Side;

/// The sides that have seen one state, a bit each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen(u8);

impl Seen {
    #[inline(always)]
    pub(crate) fn by(self, side: Side) -> bool {
        self.0 >> side as u8 & 1 == 1
    }
}

pub(crate) trait Marks<S: Space> {
    /// Makes room for `more` states.
    fn reserve(&mut self, space: &S, more: usize) -> Result<(), Limit>;

    /// Marks a batch, and brings the states that are new to `side` to its front. Returns their number, and
    /// whether the other side had seen any state.
    fn mark_all(&mut self, space: &S, batch: &mut [S::State], side: Side) -> (usize, bool);

    fn seen(&self, space: &S, state: &S::State) -> Seen;
}

/// [`Marks::mark_all`], given a way to `mark` one state and tell who had seen it.
#[inline(always)]
fn sift<T: Clone>(batch: &mut [T], side: Side, mut mark: impl FnMut(&T) -> Seen) -> (usize, bool) {
    let (mut kept, mut seers) = (0, 0);
    // No branch on freshness, which is a coin toss.
    for index in 0..batch.len() {
        let seen = mark(&batch[index]);
        if std::mem::needs_drop::<T>() {
            batch.swap(kept, index);
        } else {
            // Unlike a swap, this does not read what the last turn wrote.
            batch[kept] = batch[index].clone();
        }
        kept += usize::from(!seen.by(side));
        seers |= seen.0;
    }
    (kept, Seen(seers).by(side.other()))
}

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
    fn reserve(&mut self, _: &S, _: usize) -> Result<(), Limit> {
        Ok(())
    }

    #[inline(always)]
    fn mark_all(&mut self, space: &S, batch: &mut [S::State], side: Side) -> (usize, bool) {
        // Raw words: bitvec's own test-and-set is slower by half.
        let words = self.bits.as_raw_mut_slice();
        sift(
            batch,
            side,
            #[inline(always)]
            |state| {
                let bit = space.rank(state) as usize * 2;
                let word = &mut words[bit / Self::WORD];
                let before = Seen((*word >> (bit % Self::WORD)) as u8);
                *word |= 1 << (side as usize) << (bit % Self::WORD);
                before
            },
        )
    }

    fn seen(&self, space: &S, state: &S::State) -> Seen {
        let bit = space.rank(state) as usize * 2;
        Seen(u8::from(self.bits[bit]) | u8::from(self.bits[bit + 1]) << 1)
    }
}

/// Marks for a space without a rank, or too large for a bitset.
pub(crate) struct Table<State> {
    seen: HashMap<State, Seen>,
    most_states: usize,
    lease: Lease,
}

impl<State> Table<State> {
    pub(crate) fn new(memory: &Memory, most_states: usize) -> Self {
        Self { seen: HashMap::default(), most_states, lease: memory.empty_lease() }
    }
}

impl<S: Space> Marks<S> for Table<S::State> {
    #[inline(always)]
    fn reserve(&mut self, space: &S, more: usize) -> Result<(), Limit> {
        let states = self.seen.len() + more;
        if states > self.most_states {
            return Err(Limit::Memory);
        }
        self.lease.cover_table::<(S::State, Seen)>(states, space.heap_bytes())?;
        self.seen.try_reserve(more).map_err(|_| Limit::Memory)
    }

    #[inline(always)]
    fn mark_all(&mut self, _: &S, batch: &mut [S::State], side: Side) -> (usize, bool) {
        sift(
            batch,
            side,
            #[inline(always)]
            |state| {
                let seen = self.seen.entry(state.clone()).or_default();
                std::mem::replace(seen, Seen(seen.0 | 1 << side as u8))
            },
        )
    }

    fn seen(&self, _: &S, state: &S::State) -> Seen {
        self.seen.get(state).copied().unwrap_or_default()
    }
}
