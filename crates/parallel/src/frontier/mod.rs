//! Breadth-first search of a space whose moves can be undone, and whose states pack into a few words.
//!
//! There a child of layer `d` lies in layer `d - 1`, `d` or `d + 1`, so only those three are needed to drop
//! duplicates (frontier search: Korf, Zhang, Thayer and Hohwald, 2005). Layers are plain lists, cut into shards
//! by hash. Threads first sort children by shard, and then each takes whole shards, and sifts them through a
//! table that fits its cache. Nothing is atomic, and no table outlives its shard.

mod distances;
mod layer;
mod search;
mod set;
mod walk;

pub use distances::{Distances, DistancesBuild};
pub use search::{Ends, Ways, census, search};

/// A packed state. It is never all ones.
pub type Key<const N: usize> = [u64; N];

/// A space in which every move can be undone.
pub trait Undirected<const N: usize>: Sync {
    /// Appends the neighbours of `parents` to `children`. Those that are goals, and whose parent is none, also go
    /// to `goals`.
    fn expand(&self, parents: &[Key<N>], children: &mut Vec<Key<N>>, goals: &mut Vec<Key<N>>);
}

/// The top bits choose a shard, and those below them a slot.
#[inline(always)]
fn hash<const N: usize>(key: &Key<N>) -> u64 {
    key.iter().fold(0_u64, |hash, &word| {
        let mixed = hash.rotate_left(26) ^ word;
        (mixed ^ mixed >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}
