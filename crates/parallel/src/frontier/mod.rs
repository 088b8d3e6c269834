//! The layers of states that pack into a few words.
//!
//! Layers are plain lists, cut into shards by hash. Threads first sort children by shard, and then each takes whole
//! shards and sifts them through a table, so nothing is atomic. Where moves can be undone, a child of layer `d` lies
//! in layer `d - 1`, `d` or `d + 1`, so only those three are needed to drop duplicates (frontier search: Korf, Zhang,
//! Thayer and Hohwald, 2005), and a table lives only while its shard is sifted, in the cache. Elsewhere it is kept.

mod layer;
mod set;
mod sieve;
mod walk;

use fewest_space::{Budget, Counters, Direction, Length, Limit, Reversal};

use crate::{Growth, Layers, Until};
pub use sieve::key_sieve;
use walk::Walk;
pub(crate) use {layer::shard_of, set::Set, walk::Keep};

/// A packed state. It is never all ones.
pub type Key<const N: usize> = [u64; N];

/// The top bits choose a shard, and those below them a slot.
#[inline(always)]
pub(crate) fn hash<const N: usize>(key: &Key<N>) -> u64 {
    key.iter().fold(0_u64, |hash, &word| {
        let mixed = hash.rotate_left(26) ^ word;
        (mixed ^ mixed >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}

/// A store for keys of `N` words.
pub struct Frontier<const N: usize> {
    walks: Vec<Walk<N>>,
    is_undirected: bool,
}

impl<const N: usize> Frontier<N> {
    /// An empty one, for a graph whose moves backwards are so.
    pub fn new(reversal: Reversal) -> Self {
        Self { walks: Vec::new(), is_undirected: reversal == Reversal::Same }
    }
}

impl<const N: usize> Layers<Key<N>> for Frontier<N> {
    fn seed(&mut self, _: Direction, keys: Vec<Key<N>>, budget: &Budget<'_>) -> Result<(), Limit> {
        let keep = Keep::of(budget.detail, self.is_undirected);
        Walk::new(keys, keep, self.is_undirected, budget.memory()).map(|walk| self.walks.push(walk))
    }

    fn width(&self, end: Direction) -> usize {
        self.walks[end as usize].current.len()
    }

    fn grow(&mut self, growth: &Growth<'_, Key<N>>, counters: &mut Counters) -> Result<Vec<Key<N>>, Limit> {
        let (first, rest) = self.walks.split_at_mut(1);
        let (walk, other) = match growth.direction {
            Direction::Forward => (&mut first[0], rest.first_mut()),
            Direction::Backward => (&mut rest[0], first.first_mut()),
        };
        let mut found = walk.advance(growth, other.filter(|_| growth.until == Until::Meeting), counters)?;
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    fn layer(&self, end: Direction, depth: Length) -> Option<Vec<&[Key<N>]>> {
        Some(self.walks[end as usize].layer(depth)?.shards.iter().map(|shard| &shard.keys[..]).collect())
    }
}
