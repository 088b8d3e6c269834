//! A set of whole states that several threads fill at once.
//!
//! A lock for each state would pass a cache line between cores at every insertion, and keep reads from
//! overlapping. So a batch is sorted by shard, and each shard is locked once for its whole lot. All shards grow
//! at the same moment, so that threads share the copying instead of queueing behind it.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashmap::{DashMap, SharedValue};

use fewest_space::{Lease, Limit};
use foldhash::fast::RandomState;

const SHARDS_PER_THREAD: usize = 8;

/// How many states have their buckets asked for together.
const AHEAD: usize = 32;

pub(crate) struct SharedSet<State> {
    states: DashMap<State, (), RandomState>,
    /// The states that the lease covers in each shard.
    shard_room: AtomicUsize,
}

/// A state of a batch.
#[derive(Clone, Copy, Default)]
struct Arrival {
    hash: u64,
    place: usize,
}

impl<State: Clone + Eq + Hash> SharedSet<State> {
    pub(crate) fn new(threads: usize) -> Self {
        let shards = (SHARDS_PER_THREAD * threads).next_power_of_two();
        let states = DashMap::with_hasher_and_shard_amount(RandomState::default(), shards);
        Self { states, shard_room: AtomicUsize::new(0) }
    }

    /// The batch sorted by shard, and where each shard's lot begins and the last one ends.
    #[inline(always)]
    fn sorted(&self, batch: &[State]) -> (Vec<Arrival>, Vec<usize>) {
        let hashes: Vec<u64> = batch.iter().map(|state| self.states.hasher().hash_one(state)).collect();
        let shard_of = |hash: u64| self.states.determine_shard(hash as usize);
        let mut bounds = vec![0; self.states.shards().len() + 1];
        hashes.iter().for_each(|&hash| bounds[shard_of(hash)] += 1);
        (1..bounds.len()).for_each(|shard| bounds[shard] += bounds[shard - 1]);
        let mut arrivals = vec![Arrival::default(); batch.len()];
        for (place, &hash) in hashes.iter().enumerate() {
            let bound = &mut bounds[shard_of(hash)];
            *bound -= 1;
            arrivals[*bound] = Arrival { hash, place };
        }
        (arrivals, bounds)
    }

    /// Adds the states of `batch`, and tells of each whether it was new.
    #[inline(always)]
    fn insert_all(&self, batch: &[State]) -> Vec<bool> {
        let ((arrivals, bounds), shards) = (self.sorted(batch), self.states.shards());
        let rehash = |(state, _): &(State, _)| self.states.hasher().hash_one(state);
        let mut is_fresh = vec![false; batch.len()];
        let (mut waiting, mut refusals) = (VecDeque::from_iter(0..shards.len()), 0);
        while let Some(shard) = waiting.pop_front() {
            // A busy shard goes to the back, until all that are left have been found busy.
            let lock = &shards[shard];
            let Some(mut table) =
                lock.try_write().or_else(|| (refusals > waiting.len()).then(|| lock.write()))
            else {
                waiting.push_back(shard);
                refusals += 1;
                continue;
            };
            refusals = 0;
            let more = self.shard_room.load(Relaxed).saturating_sub(table.len());
            table.reserve(more, rehash);
            let lot = &arrivals[bounds[shard]..bounds[shard + 1]];
            for arrivals in lot.chunks(AHEAD) {
                // A look-up that matches nothing has no branch to guess wrong, so these reads overlap.
                arrivals.iter().for_each(|arrival| _ = black_box(table.find(arrival.hash, |_| false)));
                for &Arrival { hash, place } in arrivals {
                    if table.find(hash, |(known, _)| *known == batch[place]).is_none() {
                        table.insert(hash, (batch[place].clone(), SharedValue::new(())), rehash);
                        is_fresh[place] = true;
                    }
                }
            }
        }
        is_fresh
    }

    pub(crate) fn contains(&self, state: &State) -> bool {
        self.states.contains_key(state)
    }

    /// Leases the memory for so many states.
    pub(crate) fn cover(&self, states: usize, heap_bytes: usize, lease: &mut Lease) -> Result<(), Limit> {
        // Some shards are a little fuller than the average one.
        let room = states + states / 16;
        lease.cover_table::<State>(room, heap_bytes)?;
        self.shard_room.fetch_max(room / self.states.shards().len(), Relaxed);
        Ok(())
    }

    /// Adds the states of `batch`, and leaves in it those that were new.
    pub(crate) fn keep_fresh(&self, batch: &mut Vec<State>) {
        if batch.len() < 4 * self.states.shards().len() {
            return batch.retain(|state| self.states.insert(state.clone(), ()).is_none());
        }
        let mut kept = 0;
        for (place, is_fresh) in self.insert_all(batch).into_iter().enumerate() {
            batch.swap(kept, place);
            kept += usize::from(is_fresh);
        }
        batch.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_state_is_fresh_for_one_thread_whatever_the_batches() {
        const STATES: u32 = 60_000;
        let set = SharedSet::new(2);
        let fill = |batch_size| {
            let twice: Vec<u32> = (0..2 * STATES).map(|number| number / 2).collect();
            let keep_fresh = |batch: &[u32]| {
                let mut batch = batch.to_vec();
                set.keep_fresh(&mut batch);
                batch
            };
            twice.chunks(batch_size).flat_map(keep_fresh).collect::<Vec<_>>()
        };
        let mut fresh = std::thread::scope(|scope| {
            [7, 100, 4096, 5001]
                .map(|size| scope.spawn(move || fill(size)))
                .map(|run| run.join().unwrap())
                .concat()
        });
        fresh.sort();
        assert!(fresh.into_iter().eq(0..STATES));
    }
}
