//! The hash table that one shard is sifted through.

use fewest_encoding::cpu::prefetch;
use fewest_space::{Lease, Limit, Memory};

use super::layer::shard_of;
use super::{Key, hash};

/// Keys are added this many at a time, between two checks of the room.
const LOT: usize = 256;
/// The slots of a larger table are asked for before they are read. One that is kept has left the cache since its last use.
const CACHED_BYTES: usize = 1 << 20;
const CACHED_BYTES_IF_KEPT: usize = 1 << 15;

/// Linear probing, kept so empty that the first slot nearly always decides.
pub(crate) struct Set<const N: usize> {
    slots: Vec<Key<N>>,
    len: usize,
    /// The top bits of a hash, which all keys of the shard share.
    shard_bits: u32,
    cached_bytes: usize,
    lease: Lease,
}

impl<const N: usize> Set<N> {
    const VACANT: Key<N> = [u64::MAX; N];
    /// Slots for each key that is expected. Wide keys cost more to clear than to probe.
    const SPREAD: usize = if N <= 2 { 4 } else { 2 };

    pub(crate) fn new(memory: &Memory) -> Self {
        Self {
            slots: Vec::new(),
            len: 0,
            shard_bits: 0,
            cached_bytes: CACHED_BYTES,
            lease: memory.empty_lease(),
        }
    }

    /// One of many that outlive a layer.
    fn kept(memory: &Memory) -> Self {
        Self { cached_bytes: CACHED_BYTES_IF_KEPT, ..Self::new(memory) }
    }

    /// Empties the set, for about `expected` keys.
    pub(crate) fn reset(&mut self, expected: usize, shard_bits: u32) -> Result<(), Limit> {
        let slots = (Self::SPREAD * expected).max(2 * LOT).next_power_of_two();
        self.lease.grow_to((slots * size_of::<Key<N>>() * 3 / 2) as u64)?;
        self.slots.clear();
        self.slots.resize(slots, Self::VACANT);
        (self.len, self.shard_bits) = (0, shard_bits);
        Ok(())
    }

    #[inline(always)]
    fn home(slots: &[Key<N>], shard_bits: u32, key: &Key<N>) -> usize {
        (hash(key) << shard_bits >> ((slots.len() as u64).leading_zeros() + 1)) as usize
    }

    #[inline(always)]
    fn slot(slots: &[Key<N>], shard_bits: u32, key: &Key<N>) -> usize {
        let mut slot = Self::home(slots, shard_bits, key);
        // One branch for both ways to stop, since which of them holds is a coin toss.
        let differs =
            |one: &Key<N>, other: &Key<N>| (0..N).fold(0, |bits, word| bits | one[word] ^ other[word]);
        while differs(&slots[slot], key).min(differs(&slots[slot], &Self::VACANT)) != 0 {
            slot = (slot + 1) & (slots.len() - 1);
        }
        slot
    }

    /// Appends those of `keys` that it holds to `found`.
    pub(crate) fn find(&self, keys: &[Key<N>], found: &mut Vec<Key<N>>) {
        let (slots, shard_bits) = (self.slots.as_slice(), self.shard_bits);
        for lot in keys.chunks(LOT) {
            if size_of_val(slots) > self.cached_bytes {
                lot.iter().for_each(|key| prefetch(slots, Self::home(slots, shard_bits, key)));
            }
            found.extend(lot.iter().filter(|key| slots[Self::slot(slots, shard_bits, key)] == **key));
        }
    }

    /// Adds `keys`, and appends those that were new to `fresh`.
    pub(crate) fn insert(
        &mut self,
        keys: &[Key<N>],
        mut fresh: Option<&mut Vec<Key<N>>>,
    ) -> Result<(), Limit> {
        for lot in keys.chunks(LOT) {
            if 2 * (self.len + lot.len()) > self.slots.len() {
                self.grow()?;
            }
            let (slots, shard_bits, mut count) = (self.slots.as_mut_slice(), self.shard_bits, 0);
            if size_of_val(slots) > self.cached_bytes {
                lot.iter().for_each(|key| prefetch(slots, Self::home(slots, shard_bits, key)));
            }
            let mut add = |key: &Key<N>| {
                let slot = Self::slot(slots, shard_bits, key);
                let before = std::mem::replace(&mut slots[slot], *key);
                usize::from(before.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX)
            };
            if let Some(fresh) = &mut fresh {
                let first = fresh.len();
                fresh.extend_from_slice(lot);
                let places = &mut fresh[first..];
                for key in lot {
                    places[count] = *key;
                    count += add(key);
                }
                fresh.truncate(first + count);
            } else {
                count = lot.iter().map(add).sum();
            }
            self.len += count;
        }
        Ok(())
    }

    /// Appends to `sets` the parts of this one in shards of more `bits`.
    pub(crate) fn split(self, bits: u32, memory: &Memory, sets: &mut Vec<Self>) -> Result<(), Limit> {
        let mut parts = vec![Vec::new(); 1 << (bits - self.shard_bits)];
        for key in self.slots.iter().filter(|&key| *key != Self::VACANT) {
            parts[shard_of(key, bits) - sets.len()].push(*key);
        }
        drop(self);
        parts.into_iter().try_for_each(|keys| {
            let set = sets.push_mut(Self::kept(memory));
            set.reset(keys.len(), bits)?;
            set.insert(&keys, None)
        })
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Limit> {
        let (old, len) = (std::mem::take(&mut self.slots), self.len);
        self.reset(2 * old.len() / Self::SPREAD, self.shard_bits)?;
        for key in old.iter().filter(|&key| *key != Self::VACANT) {
            let slot = Self::slot(&self.slots, self.shard_bits, key);
            self.slots[slot] = *key;
        }
        self.len = len;
        Ok(())
    }
}
