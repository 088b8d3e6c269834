//! Makes one layer from the two before it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fewest_space::{Budget, Counters, Lease, Length, Limit, Memory};

use super::layer::{Layer, shard_of};
use super::set::Set;
use super::{Key, Undirected};

/// The words of three layers in one shard, whose table then fits a second-level cache.
const SHARD_WORDS: usize = 1 << 13;
/// A layer that is shared at all has enough shards to keep the threads even, and few enough to scatter into.
const SHARD_BITS: (u32, u32) = (4, 12);
/// About this many children are made between two looks at the clock.
const CHILDREN_PER_TASK: usize = 2048;
/// Children may wait for their shards in this many words, or in a sixth of what all states take.
const WAITING_WORDS: usize = 1 << 21;

/// Which layers stay once they are no longer needed to drop duplicates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    None,
    /// Enough to find one path: two moves from a state reach few others.
    Even,
    All,
}

/// What a walk does on meeting a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AtGoal {
    GoOn,
    Stop,
    /// It stops once it has every goal at that depth.
    Finish,
}

pub(super) struct Walk<const N: usize> {
    earlier: Vec<Option<Layer<N>>>,
    previous: Layer<N>,
    pub(super) current: Layer<N>,
    pub(super) depth: Length,
    pub(super) states: u64,
    /// The children of a state, as last measured.
    branching: usize,
    keep: Keep,
    set: Set<N>,
}

/// What one thread made of some parents.
struct Outbox<const N: usize> {
    by_shard: Vec<Vec<Key<N>>>,
    goals: Vec<Key<N>>,
    counters: Counters,
    lease: Lease,
}

/// What the threads share during one step.
struct Step<'a, const N: usize> {
    space: &'a dyn Undirected<N>,
    at_goal: AtGoal,
    has_met_goal: AtomicBool,
    budget: &'a Budget<'a>,
}

impl<const N: usize> Step<'_, N> {
    /// Gives the children of each task to `take`, until a goal is met. Returns the goals.
    fn expand<'k>(
        &self,
        tasks: impl Iterator<Item = &'k [Key<N>]>,
        counters: &mut Counters,
        mut take: impl FnMut(&[Key<N>]) -> Result<(), Limit>,
    ) -> Result<Vec<Key<N>>, Limit> {
        let (mut children, mut goals) = (Vec::new(), Vec::new());
        let mut lease = self.budget.memory().empty_lease();
        for parents in tasks {
            self.budget.check_time()?;
            children.clear();
            self.space.expand(parents, &mut children, &mut goals);
            *counters += Counters { expanded: parents.len() as u64, generated: children.len() as u64 };
            lease.grow_to(((children.capacity() + goals.capacity()) * size_of::<Key<N>>()) as u64)?;
            if self.at_goal == AtGoal::GoOn {
                goals.clear();
            } else if !goals.is_empty() {
                self.has_met_goal.store(true, Relaxed);
            }
            match self.has_met_goal.load(Relaxed) {
                false => take(&children)?,
                true if self.at_goal == AtGoal::Stop => break,
                true => {}
            }
        }
        Ok(goals)
    }
}

impl<const N: usize> Walk<N> {
    pub(super) fn new(origins: Vec<Key<N>>, keep: Keep, memory: &Memory) -> Result<Self, Limit> {
        let (previous, current) = (Layer::empty(0, memory), Layer::of(origins, memory)?);
        let (states, set) = (current.len() as u64, Set::new(memory));
        Ok(Self { earlier: Vec::new(), previous, current, depth: 0, states, branching: 16, keep, set })
    }

    /// The layer at `depth`, if it is kept.
    pub(super) fn layer(&self, depth: Length) -> Option<&Layer<N>> {
        match self.depth - depth {
            0 => Some(&self.current),
            1 => Some(&self.previous),
            _ => self.earlier.get(depth as usize)?.as_ref(),
        }
    }

    /// Moves on by a layer, or else returns goals of that layer. After a time limit, it may be called again.
    pub(super) fn advance(
        &mut self,
        space: &dyn Undirected<N>,
        at_goal: AtGoal,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Vec<Key<N>>, Limit> {
        let (before, now) = (self.previous.len(), self.current.len());
        let growth = if before == 0 { 1.0 } else { (now as f64 / before as f64).min(self.branching as f64) };
        let expected = before + now + (now as f64 * growth) as usize;
        let bits = match (expected * N).div_ceil(SHARD_WORDS).next_power_of_two().ilog2() {
            0 => 0,
            bits => bits.clamp(SHARD_BITS.0, SHARD_BITS.1),
        };
        // Cutting anew takes a pass, so a layer that shrinks keeps its shards for a while.
        if bits > self.current.bits() || bits + 2 < self.current.bits() {
            self.previous.regroup(bits, budget.memory())?;
            self.current.regroup(bits, budget.memory())?;
        }
        let step = Step { space, at_goal, has_met_goal: AtomicBool::new(false), budget };
        let (mut next, mut work) = (Layer::empty(self.current.bits(), budget.memory()), Counters::default());
        let goals = match next.bits() {
            0 => self.fill_alone(&step, &mut next, expected, &mut work),
            _ => self.fill_by_shards(&step, &mut next, &mut work),
        };
        *counters += work;
        if goals.as_ref().is_ok_and(Vec::is_empty) {
            self.branching = work.generated.div_ceil(work.expanded.max(1)).max(1) as usize;
            self.states += next.len() as u64;
            let done = std::mem::replace(&mut self.previous, std::mem::replace(&mut self.current, next));
            if self.depth > 0 && self.keep != Keep::None {
                self.earlier.push((self.keep == Keep::All || self.depth % 2 == 1).then_some(done));
            }
            self.depth += 1;
        }
        goals
    }

    fn parents_per_task(&self) -> usize {
        CHILDREN_PER_TASK.div_ceil(self.branching * N)
    }

    fn fill_alone(
        &mut self,
        step: &Step<'_, N>,
        next: &mut Layer<N>,
        expected: usize,
        counters: &mut Counters,
    ) -> Result<Vec<Key<N>>, Limit> {
        let (parents, mut fresh) = (&self.current.shards[0].keys, Vec::with_capacity(expected / 2));
        let (tasks, mut lease) =
            (parents.chunks(self.parents_per_task()), step.budget.memory().empty_lease());
        self.set.reset(expected, 0)?;
        self.set.insert(&self.previous.shards[0].keys, |_| ())?;
        self.set.insert(parents, |_| ())?;
        let goals = step.expand(tasks, counters, |children| {
            step.budget.check_states(self.states + fresh.len() as u64)?;
            lease.reserve(&mut fresh, children.len(), 0)?;
            self.set.insert(children, |keys| fresh.extend_from_slice(keys))
        })?;
        next.shards[0].extend(&fresh).map(|()| goals)
    }

    /// Works in rounds, so that children never wait in much more memory than the layers take.
    fn fill_by_shards(
        &self,
        step: &Step<'_, N>,
        next: &mut Layer<N>,
        counters: &mut Counters,
    ) -> Result<Vec<Key<N>>, Limit> {
        let (budget, per_task) = (step.budget, self.parents_per_task());
        let tasks: Vec<_> =
            self.current.shards.iter().flat_map(|shard| shard.keys.chunks(per_task)).collect();
        let (mut rest, mut goals) = (tasks.as_slice(), Vec::new());
        while !rest.is_empty() && (goals.is_empty() || step.at_goal == AtGoal::Finish) {
            let states = self.states + next.len() as u64;
            budget.check_states(states)?;
            let room = (WAITING_WORDS / N).max(states as usize / 6);
            let room = room.min(budget.memory().free() as usize / (4 * size_of::<Key<N>>()));
            let room = room.min(budget.most_states.map_or(usize::MAX, |most| most as usize));
            let round;
            (round, rest) = rest.split_at((room / (per_task * self.branching)).clamp(1, rest.len()));
            let expected = round.iter().map(|parents| parents.len() * self.branching).sum();
            let mut outboxes = scatter(step, round, expected, next.bits());
            outboxes.iter().for_each(|(outbox, _)| *counters += outbox.counters);
            for (outbox, ending) in &mut outboxes {
                (*ending)?;
                goals.append(&mut outbox.goals);
            }
            if goals.is_empty() {
                self.sift(&outboxes, next, budget)?;
            }
        }
        Ok(goals)
    }

    fn sift(
        &self,
        outboxes: &[(Outbox<N>, Result<(), Limit>)],
        next: &mut Layer<N>,
        budget: &Budget<'_>,
    ) -> Result<(), Limit> {
        let bits = next.bits();
        let endings = budget.threads().share(next.shards.iter_mut().enumerate(), |shards| {
            let (mut set, mut fresh) = (Set::new(budget.memory()), Vec::new());
            for (place, shard) in shards {
                budget.check_time()?;
                let (previous, current) =
                    (&self.previous.shards[place].keys, &self.current.shards[place].keys);
                set.reset(previous.len() + current.len() + shard.keys.len().max(current.len()), bits)?;
                for known in [previous, current, &shard.keys] {
                    set.insert(known, |_| ())?;
                }
                fresh.clear();
                for (outbox, _) in outboxes {
                    set.insert(&outbox.by_shard[place], |keys| fresh.extend_from_slice(keys))?;
                }
                shard.extend(&fresh)?;
            }
            Ok(())
        });
        endings.into_iter().collect()
    }
}

/// Sorts the `expected` children of some parents by shard.
fn scatter<const N: usize>(
    step: &Step<'_, N>,
    tasks: &[&[Key<N>]],
    expected: usize,
    bits: u32,
) -> Vec<(Outbox<N>, Result<(), Limit>)> {
    let (threads, memory) = (step.budget.threads(), step.budget.memory());
    let room = (expected / threads.count()) >> bits;
    threads.share(tasks.iter().copied(), |tasks| {
        let (by_shard, goals, counters) = Default::default();
        let mut outbox = Outbox { by_shard, goals, counters, lease: memory.empty_lease() };
        outbox.by_shard.resize_with(1 << bits, || Vec::with_capacity(room + room / 8));
        let mut held = 0;
        let goals = step.expand(tasks, &mut outbox.counters, |children| {
            held += size_of_val(children) as u64;
            outbox.lease.grow_to(held + held / 2)?;
            children.iter().for_each(|child| outbox.by_shard[shard_of(child, bits)].push(*child));
            Ok(())
        });
        let ending = goals.map(|goals| outbox.goals = goals);
        (outbox, ending)
    })
}
