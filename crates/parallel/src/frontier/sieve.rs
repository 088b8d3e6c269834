//! The states that a walk by cost has met.

use fewest_space::{Budget, Limit};

use super::Key;
use super::layer::shard_of;
use super::set::Set;
use crate::Sieve;

/// Past this many states the one table is cut into shards, which threads can share.
const MOST_UNSHARDED: usize = 1 << 15;
const SHARD_BITS: u32 = 6;
const KEYS_PER_TASK: usize = 1 << 13;

/// A sieve for keys of `N` words.
pub fn key_sieve<const N: usize>() -> Sieve<Key<N>> {
    let (mut sets, mut given) = (Vec::<Set<N>>::new(), 0);
    Box::new(move |pieces, budget| {
        let count = pieces.iter().map(Vec::len).sum::<usize>();
        given += count;
        if sets.is_empty() {
            sets.push_mut(Set::new(budget.memory())).reset(0, 0)?;
        }
        if sets.len() == 1 && given > MOST_UNSHARDED && count > KEYS_PER_TASK {
            sets.remove(0).split(SHARD_BITS, budget.memory(), &mut sets)?;
        }
        if let [set] = &mut sets[..] {
            let mut fresh = Vec::new();
            pieces.iter().try_for_each(|keys| set.insert(keys, Some(&mut fresh)))?;
            return Ok(vec![fresh]);
        }
        sift(&mut sets, pieces, count, budget)
    })
}

fn sift<const N: usize>(
    sets: &mut [Set<N>],
    pieces: Vec<Vec<Key<N>>>,
    count: usize,
    budget: &Budget<'_>,
) -> Result<Vec<Vec<Key<N>>>, Limit> {
    let _lease = budget.memory().lease((2 * count * size_of::<Key<N>>()) as u64)?;
    let tasks: Vec<_> = pieces.iter().flat_map(|keys| keys.chunks(KEYS_PER_TASK)).collect();
    // A thread is not woken for a few keys.
    let (is_shared, room) = (count > KEYS_PER_TASK, (count / budget.threads().count()) >> SHARD_BITS);
    let scattered = budget.threads().share(tasks.chunks(if is_shared { 1 } else { usize::MAX }), |tasks| {
        let mut by_shard: Vec<Vec<_>> =
            (0..sets.len()).map(|_| Vec::with_capacity(room + room / 8)).collect();
        for key in tasks.flatten().copied().flatten() {
            by_shard[shard_of(key, SHARD_BITS)].push(*key);
        }
        by_shard
    });
    drop(pieces);
    let per_task = if is_shared { 1 } else { sets.len() };
    let shares = budget.threads().share(sets.chunks_mut(per_task).enumerate(), |tasks| {
        let mut fresh = Vec::new();
        for (first, sets) in tasks {
            budget.check_time()?;
            for (place, set) in (first..).zip(sets) {
                scattered.iter().try_for_each(|by_shard| set.insert(&by_shard[place], Some(&mut fresh)))?;
            }
        }
        fresh.shrink_to_fit();
        Ok(fresh)
    });
    shares.into_iter().collect()
}
