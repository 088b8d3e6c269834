//! Makes one layer on disk from those before it, with delayed duplicate detection (Korf, 2008).
//!
//! The first stage writes the children into buckets by hash. The second takes a bucket at a time, cuts it into shards
//! that fit the cache, and sifts those as a search in memory does. Nothing is sorted.

use fewest_space::{ColdSort, Counters, FARTHEST_KEPT, Limit};

use super::bins::{BUFFER_BYTES, BinFile, CHUNK_WORDS};
use super::buckets::Buckets;
use super::folder::{Folder, Stage};
use super::frontier::{Layer, Opened};
use super::sifter::Sifter;
use crate::census::least;
use crate::frontier::shard_of;
use crate::{Growth, Key, Until};

/// A layer has 2^4 bins for each bucket, so that the next steps can read finer buckets.
const BIN_BITS: u32 = 4;
const MOST_BUCKET_BITS: u32 = 14;
const MOST_SHARD_BITS: u32 = 11;
/// The words of one shard, whose table then fits a second-level cache.
const SHARD_WORDS: u64 = 1 << 13;

const CHILDREN_PER_TASK: u64 = 2048;

/// How a step is cut.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    bucket_bits: u32,
    units: usize,
}

impl Plan {
    pub(super) fn layer_bits(self) -> u32 {
        self.bucket_bits + BIN_BITS
    }
}

/// What a unit has made, or a whole step.
pub(super) struct Made<const N: usize> {
    pub(super) plan: Plan,
    pub(super) width: u64,
    pub(super) work: Counters,
    pub(super) least: Vec<Key<N>>,
    /// What was looked for.
    pub(super) found: Vec<Key<N>>,
}

impl<const N: usize> Made<N> {
    fn new(plan: Plan) -> Self {
        Self { plan, width: 0, work: Counters::default(), least: Vec::new(), found: Vec::new() }
    }

    pub(super) fn to_words(&self) -> Vec<u64> {
        let Self { plan, width, work, least, found } = self;
        let numbers = [
            plan.bucket_bits.into(),
            plan.units as u64,
            *width,
            work.expanded,
            work.generated,
            least.len() as u64,
        ];
        [&numbers, least.as_flattened(), found.as_flattened()].concat()
    }

    pub(super) fn from_words(words: &[u64]) -> Self {
        let (&[bits, units, width, expanded, generated, few], keys) =
            words.split_first_chunk().expect("its checksum was right");
        let (least, found) = keys.as_chunks().0.split_at(few as usize);
        let (plan, work) =
            (Plan { bucket_bits: bits as u32, units: units as usize }, Counters { expanded, generated });
        Self { plan, width, work, least: least.to_vec(), found: found.to_vec() }
    }

    fn add(&mut self, files: &[BinFile]) {
        for part in files.iter().map(|file| Self::from_words(&file.notes)) {
            self.width += part.width;
            self.work += part.work;
            self.least = least(self.least.iter().copied().chain(part.least));
            self.found.extend(part.found);
        }
        self.found.cold_sort();
        self.found.dedup();
    }
}

pub(super) struct Step<'a, const N: usize> {
    pub(super) folder: &'a Folder<'a>,
    pub(super) growth: &'a Growth<'a, Key<N>>,
    /// How the names of its files begin.
    pub(super) stem: &'a str,
    /// The layers that a child may be in already. The last holds the parents.
    pub(super) known: &'a [Layer<N>],
    /// The last layer of the other end, if meetings are looked for.
    pub(super) other: Option<&'a Layer<N>>,
    pub(super) branching: u64,
}

impl<const N: usize> Step<'_, N> {
    pub(super) fn layer_stage(&self, plan: Plan) -> Stage {
        Stage { stem: format!("{}-layer{}", self.stem, plan.bucket_bits), units: plan.units }
    }

    fn parents(&self) -> &Layer<N> {
        &self.known[self.known.len() - 1]
    }

    /// Deletes what only an unfinished step needs.
    pub(super) fn tidy(&self) {
        self.folder.remove(&format!("{}-work", self.stem));
    }

    /// A state of the next layer, if one of a few parents has one.
    pub(super) fn any_fresh_child(&self) -> Result<Option<Key<N>>, Limit> {
        let (parents, mut buffer, mut children) = (self.parents().open(self.folder)?, Vec::new(), Vec::new());
        parents.read((0..1, self.parents().bits), &mut buffer, &mut |keys| {
            let few = if children.is_empty() { keys.len().min(8) } else { 0 };
            self.growth.expand(&keys[..few], &mut children, &mut Vec::new());
            Ok(())
        })?;
        children.truncate(64);
        for layer in self.known {
            let opened = layer.open(self.folder)?;
            for child in children.clone() {
                let bin = shard_of(&child, layer.bits);
                opened.read((bin..bin + 1, layer.bits), &mut buffer, &mut |keys| {
                    children.retain(|other| *other != child || !keys.contains(other));
                    Ok(())
                })?;
            }
        }
        Ok(children.pop())
    }

    /// The different states that sifting meets, as far as the growth so far tells.
    fn expected(&self) -> u64 {
        let (now, before) =
            (self.parents().width, self.known.iter().rev().nth(1).map_or(0, |layer| layer.width));
        let factor = (now as f64 / before.max(1) as f64).min(self.branching as f64);
        self.known.iter().map(|layer| layer.width).sum::<u64>() + (now as f64 * factor) as u64
    }

    /// The words that each thread may hold.
    fn room(&self) -> u64 {
        let budget = self.growth.budget;
        (budget.memory().free() / 8 / budget.threads().count() as u64 * 3 / 4).max(1)
    }

    /// A bucket's states take at most a third of the room. Its children fit too, if that leaves large chunks.
    fn plan(&self) -> Plan {
        let (room, children) = (self.room(), self.parents().width * self.branching * N as u64);
        let bits_for = |words: u64| (3 * words).div_ceil(room).next_power_of_two().ilog2();
        let in_large_chunks = (room / (CHUNK_WORDS.1 as u64 / 2)).max(1).ilog2();
        let units = self.folder.units(children);
        let bits = bits_for(self.expected() * N as u64)
            .max(bits_for(children).min(in_large_chunks))
            .max(units.ilog2());
        Plan { bucket_bits: bits.min(MOST_BUCKET_BITS), units }
    }

    /// Where buckets turn out too large, it begins again with more.
    pub(super) fn make(&self) -> Result<Made<N>, Limit> {
        let (mut wanted, mut tries) = (self.plan(), 0);
        loop {
            let words = self
                .folder
                .record(&format!("{}-work-plan", self.stem), || Ok(Made::<N>::new(wanted).to_words()))?;
            let plan = Made::<N>::from_words(&words).plan;
            match self.follow(plan) {
                Err(Limit::Memory) if self.folder.is_alone() && tries < 2 => {
                    let is_own = plan.bucket_bits == wanted.bucket_bits;
                    wanted.bucket_bits = (wanted.bucket_bits + u32::from(is_own)).min(MOST_BUCKET_BITS);
                    self.folder.remove(&format!("{}-", self.stem));
                    tries += 1;
                }
                result => return result,
            }
        }
    }

    fn follow(&self, plan: Plan) -> Result<Made<N>, Limit> {
        let (folder, mut made, memory) = (self.folder, Made::new(plan), self.growth.budget.memory());
        let tables = plan.units as u64 + (self.known.len() as u64 + 1).min(4) * (1 << BIN_BITS);
        let _tables = memory.lease((tables * 16) << plan.bucket_bits)?;
        let (room, parents) = (self.room(), self.parents().open(folder)?);
        let (scattered, layer) = (
            Stage { stem: format!("{}-work{}", self.stem, plan.bucket_bits), units: plan.units },
            self.layer_stage(plan),
        );
        let children =
            folder.complete(&scattered, &|units| self.scatter(plan, room, &parents, &scattered, units))?;
        made.add(&children);
        if made.found.is_empty() {
            let known = self.known.iter().map(|layer| layer.open(folder)).collect::<Result<Vec<_>, _>>()?;
            let other = self.other.map(|layer| layer.open(folder)).transpose()?;
            let sources = Sources { known: &known, children: &children, other: other.as_ref() };
            made.add(&folder.complete(&layer, &|units| self.sift(plan, room, &sources, units))?);
        }
        Ok(made)
    }

    fn scatter(
        &self,
        plan: Plan,
        room: u64,
        parents: &Opened<'_, N>,
        stage: &Stage,
        units: &mut dyn Iterator<Item = usize>,
    ) -> Result<(), Limit> {
        let (folder, growth, bits) = (self.folder, self.growth, plan.bucket_bits);
        let _lease = growth
            .budget
            .memory()
            .lease(Buckets::<Key<N>>::bytes(1 << bits, room) + 2 * BUFFER_BYTES as u64)?;
        let mut buckets = Buckets::new(1 << bits, room);
        let per_task =
            (CHILDREN_PER_TASK.div_ceil(self.branching * N as u64) as usize).max(growth.graph.least_batch());
        let (mut buffer, mut children, unit_bits) = (Vec::new(), Vec::new(), plan.units.ilog2());

        for unit in units {
            let (mut made, mut out) = (Made::new(plan), folder.create(&stage.name(unit), 1 << bits)?);
            parents.read((unit..unit + 1, unit_bits), &mut buffer, &mut |keys| {
                let own =
                    || Vec::from_iter(keys.iter().filter(|key| shard_of(key, unit_bits) == unit).copied());
                let own = (parents.layer.bits < unit_bits).then(own);
                for parents in own.as_deref().unwrap_or(keys).chunks(per_task) {
                    growth.budget.check_time()?;
                    children.clear();
                    made.work += growth.expand(parents, &mut children, &mut made.found);
                    if made.found.is_empty() {
                        let children = children.iter().map(|child| (shard_of(child, bits), *child));
                        folder.check(buckets.extend(children, &mut out))?;
                    }
                }
                Ok(())
            })?;
            folder.check(buckets.flush(&mut out))?;
            folder.check(out.finish(&made.to_words()))?;
        }
        Ok(())
    }

    fn sift(
        &self,
        plan: Plan,
        room: u64,
        sources: &Sources<'_, N>,
        units: &mut dyn Iterator<Item = usize>,
    ) -> Result<(), Limit> {
        let (folder, budget, bits) = (self.folder, self.growth.budget, plan.bucket_bits);
        let (states, buckets) = (self.expected() >> bits, (1 << bits) / plan.units);
        let shard_bits = (states * N as u64)
            .div_ceil(SHARD_WORDS)
            .next_power_of_two()
            .ilog2()
            .clamp(BIN_BITS, MOST_SHARD_BITS);
        let children: u64 =
            sources.children.iter().map(|file| Made::<N>::from_words(&file.notes).work.generated).sum();
        let portion = ((children >> bits) * 17 / 16 + 1).min(room * 2 / 5 / N as u64 + 1) as usize;
        let mut sifter = Sifter::new((bits, shard_bits), (states as usize, portion), budget.memory())?;
        let mut buffer = Vec::new();
        for unit in units {
            let (mut made, mut out) =
                (Made::new(plan), folder.create(&self.layer_stage(plan).name(unit), buckets << BIN_BITS)?);
            for place in 0..buckets {
                budget.check_time()?;
                let number = unit * buckets + place;
                let range = || (number..number + 1, bits);
                sifter.clear(number);
                for layer in sources.known {
                    layer.read(range(), &mut buffer, &mut |keys| sifter.add_known(keys))?;
                }
                sifter.shards.iter_mut().for_each(|shard| shard.known = shard.states.len());
                for file in sources.children {
                    let mut chunks = file.chunks(number);
                    while let Some(words) = folder.check(chunks.next(&mut buffer))? {
                        sifter.add_children(words.as_chunks().0)?;
                    }
                }
                sifter.sift()?;
                if let Some(other) = sources.other {
                    other.read(range(), &mut buffer, &mut |keys| sifter.look_for(keys, &mut made.found))?;
                    sifter.meet(&mut made.found)?;
                }
                for (index, shard) in sifter.shards.iter().enumerate() {
                    let (fresh, bin) =
                        (&shard.states[shard.known..], place << BIN_BITS | index >> (shard_bits - BIN_BITS));
                    made.width += fresh.len() as u64;
                    let bar = made.least.get(FARTHEST_KEPT - 1).copied().unwrap_or([u64::MAX; N]);
                    made.least =
                        least(made.least.iter().chain(fresh.iter().filter(|&key| *key < bar)).copied());
                    fresh
                        .chunks(CHUNK_WORDS.1 / N)
                        .try_for_each(|keys| folder.check(out.add(bin, keys.as_flattened())))?;
                }
            }
            made.found.extend(made.least.first().filter(|_| self.growth.until == Until::Anything));
            folder.check(out.finish(&made.to_words()))?;
        }
        Ok(())
    }
}

/// All that sifting reads.
struct Sources<'a, const N: usize> {
    known: &'a [Opened<'a, N>],
    children: &'a [BinFile],
    other: Option<&'a Opened<'a, N>>,
}
