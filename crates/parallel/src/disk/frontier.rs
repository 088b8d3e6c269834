//! The layers of packed keys, in files that are cut into bins by hash.

use std::ops::Range;

use fewest_space::{Budget, ColdSort, Counters, Direction, Length, Limit, Reversal};

use super::bins::{BinFile, checksum};
use super::folder::{Folder, Stage};
use super::step::{Made, Step};
use crate::frontier::{Keep, hash, shard_of};
use crate::layers::Visit;
use crate::{Growth, Key, Layers, Until};

/// The goals stay in memory. Their limit does not depend on its size, so that a run with less takes the same steps.
const MOST_SEED_WORDS: usize = 1 << 20;

pub(super) struct Layer<const N: usize> {
    pub(super) width: u64,
    /// It has 2^`bits` bins.
    pub(super) bits: u32,
    place: Place<N>,
}

enum Place<const N: usize> {
    /// In the order of their hashes.
    Seeds(Vec<Key<N>>),
    Files(Stage),
    Dropped,
}

/// A layer whose files are open.
pub(super) struct Opened<'a, const N: usize> {
    pub(super) layer: &'a Layer<N>,
    files: Vec<BinFile>,
    folder: &'a Folder<'a>,
}

impl<const N: usize> Layer<N> {
    pub(super) fn open<'a>(&'a self, folder: &'a Folder<'a>) -> Result<Opened<'a, N>, Limit> {
        let files = if let Place::Files(stage) = &self.place { folder.open_all(stage)? } else { Vec::new() };
        Ok(Opened { layer: self, files, folder })
    }
}

impl<const N: usize> Opened<'_, N> {
    /// Gives `visit` the keys of some of 2^`bits` shards. Where its bins are coarser, it gives others too.
    pub(super) fn read(
        &self,
        (shards, bits): (Range<usize>, u32),
        buffer: &mut Vec<u64>,
        visit: &mut dyn FnMut(&[Key<N>]) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        if let Place::Seeds(keys) = &self.layer.place {
            let [first, end] = [shards.start, shards.end]
                .map(|shard| keys.partition_point(|key| shard_of(key, bits) < shard));
            return visit(&keys[first..end]);
        }
        let each = (1 << self.layer.bits) / self.files.len();
        for bin in
            shards.start << self.layer.bits >> bits..(shards.end << self.layer.bits).div_ceil(1 << bits)
        {
            let mut chunks = self.files[bin / each].chunks(bin % each);
            while let Some(words) = self.folder.check(chunks.next(buffer))? {
                visit(words.as_chunks().0)?;
            }
        }
        Ok(())
    }
}

/// A store in a folder.
pub(super) struct OnDisk<'a, const N: usize> {
    folder: &'a Folder<'a>,
    ends: Vec<Vec<Layer<N>>>,
    is_undirected: bool,
    keep: Keep,
    steps: Length,
    /// A checksum of the seeds and of all that was asked so far. It is in each file's name.
    history: u32,
    /// The children of a state, as last measured.
    branching: u64,
    least: Vec<Key<N>>,
}

impl<'a, const N: usize> OnDisk<'a, N> {
    pub(super) fn new(folder: &'a Folder<'a>, reversal: Reversal) -> Self {
        let (is_undirected, (ends, least)) = (reversal == Reversal::Same, Default::default());
        Self { folder, ends, is_undirected, keep: Keep::All, steps: 0, history: 0, branching: 16, least }
    }

    fn step<'s>(&'s self, growth: &'s Growth<'s, Key<N>>, stem: &'s str) -> Step<'s, N> {
        let (own, other) =
            (&self.ends[growth.direction as usize], self.ends.get(growth.direction.opposite() as usize));
        Step {
            folder: self.folder,
            growth,
            stem,
            known: &own[if self.is_undirected { own.len().saturating_sub(2) } else { 0 }..],
            other: other.and_then(|layers| layers.last()).filter(|_| growth.until == Until::Meeting),
            branching: self.branching,
        }
    }
}

impl<const N: usize> Layers<Key<N>> for OnDisk<'_, N> {
    fn seed(&mut self, _: Direction, mut keys: Vec<Key<N>>, budget: &Budget<'_>) -> Result<(), Limit> {
        keys.cold_sort_by_key(|key| (hash(key), *key));
        keys.dedup();
        (self.keep, self.history) =
            (Keep::of(budget.detail, self.is_undirected), checksum(self.history, keys.as_flattened()));
        self.ends.push(vec![Layer { width: keys.len() as u64, bits: 16, place: Place::Seeds(keys) }]);
        Ok(())
    }

    fn width(&self, end: Direction) -> usize {
        self.ends[end as usize].last().map_or(0, |layer| layer.width as usize)
    }

    fn grow(&mut self, growth: &Growth<'_, Key<N>>, counters: &mut Counters) -> Result<Vec<Key<N>>, Limit> {
        self.steps += 1;
        self.history = checksum(self.history, &[growth.direction as u64, growth.until as u64]);
        let stem = format!("{}-{:08x}", self.steps, self.history);
        let (step, folder) = (self.step(growth, &stem), self.folder);
        let name = format!("{stem}-record");
        if growth.until == Until::Anything
            && folder.open(&name).is_err()
            && let Some(fresh) = step.any_fresh_child()?
        {
            return Ok(vec![fresh]);
        }
        let record = folder.record(&name, || {
            folder.begin(self.steps, self.ends.iter().flatten().map(|layer| layer.width).sum());
            step.make().map(|made| made.to_words())
        });
        let Made { plan, width, work, least, found } = Made::from_words(&record?);
        let place = Place::Files(step.layer_stage(plan));
        step.tidy();
        *counters += work;
        if found.is_empty() {
            (self.branching, self.least) = (work.generated.div_ceil(work.expanded.max(1)).max(1), least);
            let layers = &mut self.ends[growth.direction as usize];
            layers.push(Layer { width, bits: plan.layer_bits(), place });
            let done = layers
                .len()
                .checked_sub(3)
                .filter(|&depth| self.is_undirected && !self.keep.has(depth as Length));
            if let Some(Place::Files(stage)) =
                done.map(|depth| std::mem::replace(&mut layers[depth].place, Place::Dropped))
            {
                folder.remove(&format!("{}-", stage.stem));
            }
        }
        Ok(found)
    }

    fn layer(&self, _: Direction, _: Length) -> Option<Vec<&[Key<N>]>> {
        None
    }

    fn read_layer(&self, end: Direction, depth: Length, visit: Visit<'_, Key<N>>) -> Result<bool, Limit> {
        let layer = &self.ends[end as usize][depth as usize];
        if matches!(layer.place, Place::Dropped) {
            return Ok(false);
        }
        let visit = &mut |keys: &[Key<N>]| self.folder.budget().check_time().and_then(|()| visit(vec![keys]));
        layer.open(self.folder)?.read((0..1, 0), &mut Vec::new(), visit).map(|()| true)
    }

    fn least(&self, _: Length) -> Vec<Key<N>> {
        self.least.clone()
    }

    fn most_seeds(&self) -> usize {
        MOST_SEED_WORDS / N
    }
}
