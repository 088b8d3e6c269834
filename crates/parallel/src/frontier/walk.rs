//! Makes one layer from those before it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fewest_space::{Counters, Detail, Lease, Length, Limit, Memory};

use super::Key;
use super::layer::{Layer, Shard, shard_of};
use super::set::Set;
use crate::{Growth, Until};

/// The words of three layers in one shard, whose table then fits a second-level cache.
const SHARD_WORDS: usize = 1 << 13;
/// A layer that is shared at all has enough shards to keep the threads even, and few enough to scatter into.
const SHARD_BITS: (u32, u32) = (4, 12);
/// Tables that are kept outgrow the cache anyway, and each has a least size.
const MOST_KEPT_SHARD_BITS: u32 = 7;
/// About this many children are made between two looks at the clock.
const CHILDREN_PER_TASK: usize = 2048;
/// Children may wait for their shards in this many words, or in a sixth of what all states take.
const WAITING_WORDS: usize = 1 << 21;
/// Where layers grow this fast the last is most of the work, so it is begun in small rounds that may end it.
const FAST_GROWTH: f64 = 4.0;
/// Shards of many sizes leave an allocator's pages part empty: by as much as three layers up to the first bytes, and by
/// half of them up to the second.
const MOST_FRAGMENTS: (usize, usize) = (16 << 20, 192 << 20);

/// Which layers stay once they are no longer needed to drop duplicates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    None,
    /// Enough to find one path: two moves from a state reach few others.
    Even,
    All,
}

impl Keep {
    pub(crate) fn of(detail: Detail, is_undirected: bool) -> Self {
        match detail {
            Detail::Length => Self::None,
            Detail::Moves if is_undirected => Self::Even,
            Detail::Moves | Detail::Canonical => Self::All,
        }
    }

    pub(crate) fn has(self, depth: Length) -> bool {
        self == Self::All || self == Self::Even && depth.is_multiple_of(2)
    }
}

/// The layers round one end.
pub(super) struct Walk<const N: usize> {
    earlier: Vec<Option<Layer<N>>>,
    previous: Layer<N>,
    pub(super) current: Layer<N>,
    depth: Length,
    states: u64,
    /// The children of a state, as last measured.
    branching: usize,
    keep: Keep,
    is_undirected: bool,
    /// All states by shard or, if the graph is undirected, one table to work in.
    sets: Vec<Set<N>>,
    fragments: Lease,
}

/// What one thread made of some parents.
struct Outbox<const N: usize> {
    by_shard: Vec<Vec<Key<N>>>,
    goals: Result<Vec<Key<N>>, Limit>,
    counters: Counters,
    _lease: Lease,
}

/// What the threads share during one step.
struct Step<'a, const N: usize> {
    growth: &'a Growth<'a, Key<N>>,
    /// The last layer of the other end, in the same shards.
    other: Option<&'a Layer<N>>,
    /// The states of both ends before this step.
    states: u64,
    has_met_goal: AtomicBool,
}

impl<const N: usize> Step<'_, N> {
    /// Gives the children of each task to `take`, until a goal is met. Returns the goals.
    fn expand(
        &self,
        tasks: &mut dyn Iterator<Item = &[Key<N>]>,
        counters: &mut Counters,
        take: &mut dyn FnMut(&[Key<N>]) -> Result<(), Limit>,
    ) -> Result<Vec<Key<N>>, Limit> {
        let (mut children, mut goals, budget) = (Vec::new(), Vec::new(), self.growth.budget);
        let mut lease = budget.memory().empty_lease();
        for parents in tasks {
            budget.check_time()?;
            children.clear();
            *counters += self.growth.expand(parents, &mut children, &mut goals);
            lease.grow_to(((children.capacity() + goals.capacity()) * size_of::<Key<N>>()) as u64)?;
            if !goals.is_empty() {
                self.has_met_goal.store(true, Relaxed);
            }
            // With every goal of the layer at hand, the moves do not depend on the threads.
            match self.has_met_goal.load(Relaxed) {
                false => take(&children)?,
                true if !budget.wants_moves() => break,
                true => {}
            }
        }
        Ok(goals)
    }

    /// Adds what is looked for in a shard, whose new states `set` holds.
    fn look_through(&self, place: usize, shard: &Shard<N>, set: &Set<N>, found: &mut Vec<Key<N>>) {
        found.extend(shard.keys.first().filter(|_| self.growth.until == Until::Anything));
        self.other.iter().for_each(|other| set.find(&other.shards[place].keys, found));
    }
}

impl<const N: usize> Walk<N> {
    pub(super) fn new(
        origins: Vec<Key<N>>,
        keep: Keep,
        is_undirected: bool,
        memory: &Memory,
    ) -> Result<Self, Limit> {
        let (previous, current) = (Layer::empty(0, memory), Layer::of(origins, memory)?);
        let (states, mut set) = (current.len() as u64, Set::new(memory));
        if !is_undirected {
            set.reset(current.len(), 0)?;
            set.insert(&current.shards[0].keys, None)?;
        }
        let (earlier, sets, fragments) = (Vec::new(), vec![set], memory.empty_lease());
        Ok(Self {
            earlier,
            previous,
            current,
            depth: 0,
            states,
            branching: 16,
            keep,
            is_undirected,
            sets,
            fragments,
        })
    }

    /// The layer at `depth`, if it is kept.
    pub(super) fn layer(&self, depth: Length) -> Option<&Layer<N>> {
        match self.depth - depth {
            0 => Some(&self.current),
            1 => Some(&self.previous),
            _ => self.earlier.get(depth as usize)?.as_ref(),
        }
    }

    /// Moves on by a layer, or else returns what was looked for. In an undirected graph it may be called again after
    /// a time limit.
    pub(super) fn advance(
        &mut self,
        growth: &Growth<'_, Key<N>>,
        mut other: Option<&mut Self>,
        counters: &mut Counters,
    ) -> Result<Vec<Key<N>>, Limit> {
        let (before, now, memory) = (self.previous.len(), self.current.len(), growth.budget.memory());
        let factor = if before == 0 { 1.0 } else { (now as f64 / before as f64).min(self.branching as f64) };
        let expected = before + now + (now as f64 * factor) as usize;
        let bytes = expected.saturating_mul(size_of::<Key<N>>());
        self.fragments.grow_to(bytes.min(MOST_FRAGMENTS.0).max((bytes / 2).min(MOST_FRAGMENTS.1)) as u64)?;
        let bits = self.shard(expected, memory)?;
        other.iter_mut().try_for_each(|other| other.current.regroup(bits, memory))?;
        let states = self.states + other.as_ref().map_or(0, |other| other.states);
        let step =
            Step { growth, other: other.map(|other| &other.current), states, has_met_goal: false.into() };
        let (mut next, mut work) = (Layer::empty(bits, memory), Counters::default());
        let may_end_early = growth.until == Until::Anything
            || step.other.is_some() && factor >= FAST_GROWTH && !growth.wants_all();
        let found = match bits {
            0 => self.fill_alone(&step, &mut next, expected, &mut work),
            _ => self.fill_by_shards(&step, &mut next, may_end_early, &mut work),
        };
        *counters += work;
        if found.as_ref().is_ok_and(Vec::is_empty) {
            self.branching = work.generated.div_ceil(work.expanded.max(1)).max(1) as usize;
            self.states += next.len() as u64;
            let done = std::mem::replace(&mut self.previous, std::mem::replace(&mut self.current, next));
            if self.depth > 0 && self.keep != Keep::None {
                self.earlier.push(self.keep.has(self.depth - 1).then_some(done));
            }
            self.depth += 1;
        }
        found
    }

    /// Cuts all that the next step reads into shards that suit three layers of `expected` states, and gives their bits.
    fn shard(&mut self, expected: usize, memory: &Memory) -> Result<u32, Limit> {
        let wanted = match (expected * N).div_ceil(SHARD_WORDS).next_power_of_two().ilog2() {
            0 => 0,
            bits => bits.clamp(SHARD_BITS.0, SHARD_BITS.1),
        };
        if self.is_undirected {
            // Cutting anew takes a pass, so a layer that shrinks keeps its shards for a while.
            let present = self.current.bits();
            let bits = if wanted > present || wanted + 2 < present { wanted } else { present };
            self.previous.regroup(bits, memory)?;
            return self.current.regroup(bits, memory).map(|()| bits);
        }
        let bits = wanted.min(MOST_KEPT_SHARD_BITS).max(self.sets.len().ilog2());
        if self.sets.len() < 1 << bits {
            for set in std::mem::take(&mut self.sets) {
                set.split(bits, memory, &mut self.sets)?;
            }
        }
        self.current.regroup(bits, memory).map(|()| bits)
    }

    fn parents_per_task(&self, step: &Step<'_, N>) -> usize {
        CHILDREN_PER_TASK.div_ceil(self.branching * N).max(step.growth.graph.least_batch())
    }

    fn fill_alone(
        &mut self,
        step: &Step<'_, N>,
        next: &mut Layer<N>,
        expected: usize,
        counters: &mut Counters,
    ) -> Result<Vec<Key<N>>, Limit> {
        let (parents, mut fresh) = (&self.current.shards[0].keys, Vec::with_capacity(expected / 2));
        let (mut tasks, budget) = (parents.chunks(self.parents_per_task(step)), step.growth.budget);
        let (set, mut lease) = (&mut self.sets[0], budget.memory().empty_lease());
        if self.is_undirected {
            set.reset(expected, 0)?;
            set.insert(&self.previous.shards[0].keys, None)?;
            set.insert(parents, None)?;
        }
        let mut found = step.expand(&mut tasks, counters, &mut |children| {
            budget.check_states(step.states + fresh.len() as u64)?;
            lease.reserve(&mut fresh, children.len(), 0)?;
            set.insert(children, Some(&mut fresh))
        })?;
        next.shards[0].extend(&fresh)?;
        step.look_through(0, &next.shards[0], set, &mut found);
        Ok(found)
    }

    /// Works in rounds, so that children never wait in much more memory than the layers take.
    fn fill_by_shards(
        &mut self,
        step: &Step<'_, N>,
        next: &mut Layer<N>,
        may_end_early: bool,
        counters: &mut Counters,
    ) -> Result<Vec<Key<N>>, Limit> {
        let (budget, per_task) = (step.growth.budget, self.parents_per_task(step));
        let tasks: Vec<_> =
            self.current.shards.iter().flat_map(|shard| shard.keys.chunks(per_task)).collect();
        let (mut rest, mut found) = (tasks.as_slice(), Vec::new());
        let mut most_tasks = if may_end_early { tasks.len() / 32 + 1 } else { tasks.len() };
        let goes_on =
            if step.growth.until == Until::Goal { budget.wants_moves() } else { step.growth.wants_all() };
        while !rest.is_empty() && (found.is_empty() || goes_on) {
            let states = step.states + next.len() as u64;
            budget.check_states(states)?;
            let room = (WAITING_WORDS / N).max(states as usize / 6);
            let room = room.min(budget.memory().free() as usize / (4 * size_of::<Key<N>>()));
            let room = room.min(budget.most_states.map_or(usize::MAX, |most| most as usize));
            let round;
            (round, rest) =
                rest.split_at((room / (per_task * self.branching)).clamp(1, rest.len().min(most_tasks)));
            most_tasks = most_tasks.saturating_mul(3);
            let expected = round.iter().map(|parents| parents.len() * self.branching).sum();
            let mut outboxes = scatter(step, round, expected, next.bits());
            outboxes.iter().for_each(|outbox| *counters += outbox.counters);
            for outbox in &mut outboxes {
                found.append(outbox.goals.as_mut().map_err(|limit| *limit)?);
            }
            if !step.has_met_goal.load(Relaxed) {
                let known = self.is_undirected.then_some([&self.previous, &self.current]);
                found.append(&mut sift(step, &outboxes, known, &mut self.sets, next)?);
            }
        }
        Ok(found)
    }
}

/// Sorts the `expected` children of some parents by shard.
fn scatter<const N: usize>(
    step: &Step<'_, N>,
    tasks: &[&[Key<N>]],
    expected: usize,
    bits: u32,
) -> Vec<Outbox<N>> {
    let (threads, memory) = (step.growth.budget.threads(), step.growth.budget.memory());
    let room = (expected / threads.count()) >> bits;
    threads.share(tasks.iter().copied(), |mut tasks| {
        let (mut counters, mut lease, mut held) = (Counters::default(), memory.empty_lease(), 0);
        let mut by_shard: Vec<Vec<Key<N>>> =
            (0..1 << bits).map(|_| Vec::with_capacity(room + room / 8)).collect();
        let goals = step.expand(&mut tasks, &mut counters, &mut |children| {
            held += size_of_val(children) as u64;
            lease.grow_to(held + held / 2)?;
            children.iter().for_each(|child| by_shard[shard_of(child, bits)].push(*child));
            Ok(())
        });
        Outbox { by_shard, goals, counters, _lease: lease }
    })
}

/// Adds to `next` the children that neither the `known` layers hold nor, without those, the kept `sets`. Returns
/// what was looked for.
fn sift<const N: usize>(
    step: &Step<'_, N>,
    outboxes: &[Outbox<N>],
    known: Option<[&Layer<N>; 2]>,
    sets: &mut [Set<N>],
    next: &mut Layer<N>,
) -> Result<Vec<Key<N>>, Limit> {
    let (bits, budget, mut sets) =
        (next.bits(), step.growth.budget, sets.iter_mut().filter(|_| known.is_none()));
    let shards = next.shards.iter_mut().map(|shard| (shard, sets.next())).enumerate();
    let shares = budget.threads().share(shards, |shards| {
        let (mut own, mut fresh, mut found) = (Set::new(budget.memory()), Vec::new(), Vec::new());
        for (place, (shard, kept)) in shards {
            budget.check_time()?;
            let set = kept.unwrap_or(&mut own);
            if let Some([previous, current]) =
                known.map(|layers| layers.map(|layer| &layer.shards[place].keys))
            {
                set.reset(previous.len() + current.len() + shard.keys.len().max(current.len()), bits)?;
                [previous, current, &shard.keys].iter().try_for_each(|keys| set.insert(keys, None))?;
            }
            fresh.clear();
            for outbox in outboxes {
                set.insert(&outbox.by_shard[place], Some(&mut fresh))?;
            }
            shard.extend(&fresh)?;
            step.look_through(place, shard, set, &mut found);
        }
        Ok(found)
    });
    Ok(shares.into_iter().collect::<Result<Vec<_>, Limit>>()?.concat())
}
