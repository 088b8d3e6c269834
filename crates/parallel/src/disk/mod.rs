//! Layers in a scratch folder. docs/disk.md has the method and the format.
//!
//! A step is cut into units, and each unit's result is one file that is renamed when whole. Whoever comes to a step does
//! the units that are missing, which serves threads, a run after a kill and the tasks of a cluster alike. A record of
//! each finished step stays, so a search that begins again passes those at once.

mod bins;
mod blocked;
mod buckets;
mod folder;
mod frontier;
mod ranked;
mod sifter;
mod step;
mod sweep;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, cast_slice};
use fewest_space::platform::HAS_FILES;
use fewest_space::{Budget, Direction, Graph, Limit};

use crate::{Frontier, Key, Layers};
pub(crate) use blocked::census_blocked;
use folder::Site;
use frontier::OnDisk;
pub(crate) use ranked::census_ranked;
pub use sweep::{Chunked, Gather, ReadChunk, Revisits};

/// A search in an empty store, which tells what stopped it. It may be called again in another.
pub type UseLayers<'a, K> = &'a mut dyn FnMut(&mut dyn Layers<K>) -> Option<Limit>;

/// Searches from some origins in memory and, if that runs out, in the budget's scratch folder.
pub fn in_memory_or_on_disk<const N: usize>(
    graph: &dyn Graph<Key<N>>,
    origins: &[Key<N>],
    budget: &Budget<'_>,
    search: UseLayers<'_, Key<N>>,
) -> Result<(), Limit> {
    let mut in_memory = || search(&mut Frontier::new(graph.reversal()));
    let Some(scratch) = budget.scratch.filter(|_| HAS_FILES && budget.most_states.is_none()) else {
        in_memory();
        return Ok(());
    };
    let site = Site::new(scratch, budget, &fingerprint(graph, origins));
    if !site.exists() {
        // A search that nearly fills the memory works in small rounds, and is slower than on disk.
        let free = budget.memory().free();
        let _withheld = budget.memory().lease(free - budget.room().min(free / 2));
        if in_memory() != Some(Limit::Memory) {
            return Ok(());
        }
    }
    site.run(&mut |folder| search(&mut OnDisk::new(folder, graph.reversal())))
}

/// The origins and a walk from them. Should a later release pack states otherwise, it will not take up these layers.
fn fingerprint<K: Pod>(graph: &dyn Graph<K>, origins: &[K]) -> Vec<u64> {
    const WALK: usize = 64;
    let (mut words, mut children) =
        (vec![size_of::<K>() as u64, bins::checksum(0, cast_slice(origins)).into()], Vec::new());
    let mut state = origins.first().copied();
    for step in 0..WALK {
        children.clear();
        graph.expand(Direction::Forward, state.as_slice(), &mut children, None);
        words.extend(cast_slice::<_, u64>(&children));
        state = children.get(step * step % 61 % children.len().max(1)).copied();
    }
    words
}
