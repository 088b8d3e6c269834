//! The states at one depth, in shards by hash.

use fewest_space::{Lease, Limit, Memory};

use super::{Key, hash};

#[inline(always)]
pub(crate) fn shard_of<const N: usize>(key: &Key<N>, bits: u32) -> usize {
    (hash(key) >> 1 >> (63 - bits)) as usize
}

pub(super) struct Shard<const N: usize> {
    pub(super) keys: Vec<Key<N>>,
    lease: Lease,
}

impl<const N: usize> Shard<N> {
    /// Adds keys, and takes no room to spare.
    pub(super) fn extend(&mut self, keys: &[Key<N>]) -> Result<(), Limit> {
        // An allocator rounds sizes up by as much as an eighth.
        self.lease.grow_to(((self.keys.len() + keys.len()) * size_of::<Key<N>>() * 9 / 8 + 64) as u64)?;
        self.keys.reserve_exact(keys.len());
        self.keys.extend_from_slice(keys);
        Ok(())
    }
}

/// It has a power of two of shards.
pub(super) struct Layer<const N: usize> {
    pub(super) shards: Vec<Shard<N>>,
}

impl<const N: usize> Layer<N> {
    pub(super) fn empty(bits: u32, memory: &Memory) -> Self {
        Self {
            shards: (0..1 << bits).map(|_| Shard { keys: Vec::new(), lease: memory.empty_lease() }).collect(),
        }
    }

    /// A layer of one shard. Repeats are dropped.
    pub(super) fn of(mut keys: Vec<Key<N>>, memory: &Memory) -> Result<Self, Limit> {
        keys.sort_unstable();
        keys.dedup();
        let mut layer = Self::empty(0, memory);
        layer.shards[0].extend(&keys).map(|()| layer)
    }

    pub(super) fn bits(&self) -> u32 {
        self.shards.len().ilog2()
    }

    pub(super) fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.keys.len()).sum()
    }

    /// Cuts the layer into 2^`bits` shards, a few of the old ones at a time. After a failure it is not whole.
    pub(super) fn regroup(&mut self, bits: u32, memory: &Memory) -> Result<(), Limit> {
        if bits == self.bits() {
            return Ok(());
        }
        let (finer, coarser) = (bits.saturating_sub(self.bits()), self.bits().saturating_sub(bits));
        let old = std::mem::replace(self, Self::empty(bits, memory));
        let mut parts = vec![Vec::new(); 1 << finer];
        for (place, shard) in old.shards.into_iter().enumerate() {
            let first = place << finer >> coarser;
            shard.keys.iter().for_each(|key| parts[shard_of(key, bits) - first].push(*key));
            drop(shard);
            for (shard, part) in self.shards[first..].iter_mut().zip(&mut parts) {
                shard.extend(part)?;
                part.clear();
            }
        }
        Ok(())
    }
}
