//! The states of one range of hashes, while a step on disk sifts them in memory.

use fewest_space::{Lease, Limit, Memory};

use super::bins::BUFFER_BYTES;
use crate::Key;
use crate::frontier::{Set, shard_of};

pub(super) struct Shard<const N: usize> {
    /// Those of earlier layers, and then the new ones.
    pub(super) states: Vec<Key<N>>,
    /// How many are of earlier layers.
    pub(super) known: usize,
    waiting: Vec<Key<N>>,
}

pub(super) struct Sifter<const N: usize> {
    pub(super) shards: Vec<Shard<N>>,
    /// The bits of a hash that choose a bucket and its shard, and the number of its first shard.
    bits: u32,
    first: usize,
    /// How many keys wait, and how many may.
    waiting: usize,
    portion: usize,
    fresh: Vec<Key<N>>,
    set: Set<N>,
    lease: Lease,
}

impl<const N: usize> Sifter<N> {
    /// One for about so many `states`, whose children are sifted a `portion` at a time.
    pub(super) fn new(
        (bucket_bits, shard_bits): (u32, u32),
        (states, portion): (usize, usize),
        memory: &Memory,
    ) -> Result<Self, Limit> {
        let list = |keys: usize| Vec::with_capacity(((keys + keys / 8) >> shard_bits) + 16);
        let shards = (0..1 << shard_bits)
            .map(|_| Shard { states: list(states), known: 0, waiting: list(portion) })
            .collect();
        let (bits, set, lease) = (bucket_bits + shard_bits, Set::new(memory), memory.empty_lease());
        let mut sifter = Self { shards, bits, first: 0, waiting: 0, portion, fresh: Vec::new(), set, lease };
        sifter.cover().map(|()| sifter)
    }

    fn cover(&mut self) -> Result<(), Limit> {
        let keys: usize =
            self.shards.iter().map(|shard| shard.states.capacity() + shard.waiting.capacity()).sum();
        self.lease.grow_to((keys * size_of::<Key<N>>() * 9 / 8 + 2 * BUFFER_BYTES) as u64)
    }

    /// Empties it for the bucket of this number.
    pub(super) fn clear(&mut self, number: usize) {
        self.first = number * self.shards.len();
        self.shards.iter_mut().for_each(|shard| shard.states.clear());
    }

    /// Adds each key that belongs here to a list of its shard.
    #[inline(always)]
    fn deal(&mut self, keys: &[Key<N>], list: impl Fn(&mut Shard<N>) -> &mut Vec<Key<N>>) {
        let (bits, first, shards) = (self.bits, self.first, &mut self.shards[..]);
        for key in keys {
            if let Some(list) = shards.get_mut(shard_of(key, bits).wrapping_sub(first)).map(&list) {
                make_room(list, 1);
                list.push(*key);
            }
        }
    }

    pub(super) fn add_known(&mut self, keys: &[Key<N>]) -> Result<(), Limit> {
        self.deal(keys, |shard| &mut shard.states);
        self.cover()
    }

    /// Tells whether a portion is full.
    fn add_waiting(&mut self, keys: &[Key<N>]) -> bool {
        self.deal(keys, |shard| &mut shard.waiting);
        self.waiting += keys.len();
        self.waiting >= self.portion
    }

    pub(super) fn add_children(&mut self, keys: &[Key<N>]) -> Result<(), Limit> {
        if self.add_waiting(keys) { self.sift() } else { Ok(()) }
    }

    /// Adds the children that wait, unless they are there.
    pub(super) fn sift(&mut self) -> Result<(), Limit> {
        for Shard { states, waiting, .. } in self.shards.iter_mut().filter(|shard| !shard.waiting.is_empty())
        {
            self.set.reset(states.capacity() * 3 / 4, self.bits)?;
            self.set.insert(states, None)?;
            self.fresh.clear();
            self.set.insert(waiting, Some(&mut self.fresh))?;
            waiting.clear();
            make_room(states, self.fresh.len());
            states.extend_from_slice(&self.fresh);
        }
        self.waiting = 0;
        self.cover()
    }

    /// Has those of `keys` that are new states added to `found`, now or by [`Self::meet`].
    pub(super) fn look_for(&mut self, keys: &[Key<N>], found: &mut Vec<Key<N>>) -> Result<(), Limit> {
        if self.add_waiting(keys) { self.meet(found) } else { Ok(()) }
    }

    pub(super) fn meet(&mut self, found: &mut Vec<Key<N>>) -> Result<(), Limit> {
        for Shard { states, known, waiting } in
            self.shards.iter_mut().filter(|shard| !shard.waiting.is_empty())
        {
            self.set.reset(states.len() - *known, self.bits)?;
            self.set.insert(&states[*known..], None)?;
            self.set.find(waiting, found);
            waiting.clear();
        }
        self.waiting = 0;
        self.cover()
    }
}

/// A list grows by little, since all shards are of nearly one size.
#[inline(always)]
fn make_room<T>(list: &mut Vec<T>, more: usize) {
    if list.capacity() - list.len() < more {
        list.reserve_exact(more + list.len() / 8 + 16);
    }
}
