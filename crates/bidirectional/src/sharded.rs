//! The hashed search on several threads, which takes over once it is large and a core is idle.
//!
//! Each range of hashes has a table and layers of its own. A layer grows in rounds: threads sort the children of
//! some parents by shard, and then each takes whole shards, so nothing is atomic. Layers lose the order of a
//! queue, and the canonical solution is found by narrowing them instead.

use std::hash::BuildHasher;
use std::sync::Mutex;

use fewest_encoding::cpu::accelerated;
use fewest_space::{Budget, Counters, Detail, Goal, Lease, Length, Limit, Outcome, Proof, Reversible, lock};
use foldhash::quality::RandomState;

use crate::Side::{self, Backward, Forward};
use crate::layers::Sides;
use crate::narrowing;
use crate::slots::{Lookup, Table};

const SHARDS_PER_THREAD: usize = 8;
const MOST_SHARDS: usize = 256;
const PARENTS_PER_TASK: usize = 256;
/// The children of one round take about this much for each thread.
const ROUND_BYTES: usize = 2 << 20;
/// How many states ahead a slot is asked for.
const AHEAD: usize = 24;

struct Shard<State> {
    table: Table,
    sides: Sides<State>,
}

/// The states that one thread has sorted by shard, each with its hash.
struct Outbox<State> {
    by_shard: Vec<Vec<(u64, State)>>,
    lease: Lease,
}

pub(crate) struct Sharded<'a, S: Reversible> {
    space: &'a S,
    budget: &'a Budget<'a>,
    hasher: RandomState,
    shards: Vec<Shard<S::State>>,
    outboxes: Mutex<Vec<Outbox<S::State>>>,
    most_states: usize,
    lower_bound: Length,
}

impl<'a, S: Reversible> Sharded<'a, S> {
    /// Goes on from `sides`, which have not met.
    pub(crate) fn take_over(
        space: &'a S,
        (sides, most_states): (Sides<S::State>, usize),
        (start, goal): (&S::State, &impl Goal<S::State>),
        budget: &'a Budget<'a>,
        counters: &mut Counters,
    ) -> Outcome<S::Move> {
        let lower_bound = (sides[Forward].depth() + sides[Backward].depth()) as Length;
        let (hasher, shards, outboxes) = Default::default();
        let mut search = Self { space, budget, hasher, shards, outboxes, most_states, lower_bound };
        let run = || {
            search.copy(sides)?;
            let meetings = search.meet(goal, counters)?;
            if meetings.is_empty() {
                return Ok(Outcome::Unsolvable(Proof::Exhausted));
            }
            let moves = budget.wants_moves().then(|| search.path(start, meetings)).transpose()?;
            Ok(Outcome::Solved { length: search.lower_bound, moves })
        };
        run().unwrap_or_else(|limit| Outcome::Stopped { limit, lower_bound: search.lower_bound })
    }

    fn copy(&mut self, sides: Sides<S::State>) -> Result<(), Limit> {
        let memory = self.budget.memory();
        for _ in 0..(SHARDS_PER_THREAD * self.budget.threads().count()).next_power_of_two().min(MOST_SHARDS) {
            self.shards.push(Shard { table: Table::new(memory)?, sides: Sides::new(memory) });
        }
        for side in [Forward, Backward].into_iter().filter(|&side| sides[side].is_seeded()) {
            (0..=sides[side].depth()).try_for_each(|depth| self.add_layer(side, sides[side].layer(depth)))?;
        }
        Ok(())
    }

    fn add_layer(&mut self, side: Side, states: &[S::State]) -> Result<(), Limit> {
        self.shards.iter_mut().try_for_each(|shard| shard.sides[side].open_layer())?;
        for round in states.chunks(ROUND_BYTES.div_ceil(self.state_bytes())) {
            self.scatter(round.chunks(16 * PARENTS_PER_TASK).collect(), &|states, batch| {
                batch.extend_from_slice(states)
            })?;
            self.admit(side)?;
        }
        Ok(())
    }

    fn state_bytes(&self) -> usize {
        size_of::<(u64, S::State)>() + self.space.heap_bytes()
    }

    fn count(&self) -> usize {
        self.shards.iter().map(|shard| shard.sides.count()).sum()
    }

    fn frontier(&self, side: Side) -> usize {
        self.shards.iter().map(|shard| shard.sides[side].last().len()).sum()
    }

    /// States where the last layers touch: all, if the first solution is wanted. None means that a side is empty.
    fn meet(&mut self, goal: &impl Goal<S::State>, counters: &mut Counters) -> Result<Vec<S::State>, Limit> {
        loop {
            if !self.shards[0].sides[Backward].is_seeded() {
                let found = self.budget.threads().share(self.shards.iter(), |shards| {
                    let states = shards.flat_map(|shard| shard.sides[Forward].last());
                    states.filter(|state| goal.matches(state)).cloned().collect::<Vec<_>>()
                });
                if found.iter().any(|goals| !goals.is_empty()) {
                    return Ok(found.concat());
                }
                if goal.count() <= self.frontier(Forward) as u64 {
                    let mut goals = Vec::new();
                    goal.for_each(|state| goals.push(state));
                    self.add_layer(Backward, &goals)?;
                }
            }
            let is_two_ended = self.shards[0].sides[Backward].is_seeded();
            let side = if is_two_ended && self.frontier(Backward) < self.frontier(Forward) {
                Backward
            } else {
                Forward
            };
            if self.frontier(side) == 0 {
                return Ok(Vec::new());
            }
            self.lower_bound += 1;
            self.budget.check_length(self.lower_bound)?;
            let meetings = self.grow(side, counters)?;
            if !meetings.is_empty() {
                return Ok(meetings);
            }
            self.budget.report_layer(self.lower_bound, self.frontier(side) as u64, self.count() as u64, None);
        }
    }

    fn grow(&mut self, side: Side, counters: &mut Counters) -> Result<Vec<S::State>, Limit> {
        let (space, depth) = (self.space, self.shards[0].sides[side].depth());
        self.shards.iter_mut().try_for_each(|shard| shard.sides[side].open_layer())?;
        let expand = |parents: &[S::State], batch: &mut Vec<S::State>| {
            accelerated(
                #[inline(always)]
                || match side {
                    Forward => space.append_successors(parents, batch, usize::MAX),
                    Backward => space.append_predecessors(parents, batch, usize::MAX),
                },
            );
        };
        let room =
            (ROUND_BYTES * self.budget.threads().count()).min(self.budget.memory().free() as usize / 16);
        let (mut meetings, mut done) = (Vec::new(), 0);
        while meetings.is_empty() || self.budget.detail == Detail::Canonical {
            let branching = counters.generated.div_ceil(counters.expanded.max(1)).max(1) as usize;
            let tasks =
                self.shards.iter().flat_map(|shard| shard.sides[side].layer(depth).chunks(PARENTS_PER_TASK));
            let tasks: Vec<_> = tasks
                .skip(done)
                .take(room / (PARENTS_PER_TASK * branching * self.state_bytes()) + 1)
                .collect();
            if tasks.is_empty() {
                break;
            }
            done += tasks.len();
            counters.expanded += tasks.iter().map(|parents| parents.len() as u64).sum::<u64>();
            counters.generated += self.scatter(tasks, &expand)?;
            meetings.append(&mut self.admit(side)?);
            if meetings.is_empty() && self.count() > self.most_states {
                return Err(Limit::Memory);
            }
        }
        Ok(meetings)
    }

    /// Puts what `make` gives for each task in the outboxes, and returns how many states that was.
    fn scatter(&self, tasks: Vec<&[S::State]>, make: &Make<'_, S::State>) -> Result<u64, Limit> {
        let (shards, state_bytes, hasher) = (self.shards.len(), self.state_bytes(), &self.hasher);
        let shares = self.budget.threads().share(tasks.into_iter(), |tasks| {
            let fresh =
                || Outbox { by_shard: vec![Vec::new(); shards], lease: self.budget.memory().empty_lease() };
            let mut outbox = lock(&self.outboxes).pop().unwrap_or_else(fresh);
            let (mut batch, mut made) = (Vec::new(), 0);
            for states in tasks {
                self.budget.check_time()?;
                make(states, &mut batch);
                made += batch.len();
                outbox.lease.grow_to((2 * made * state_bytes) as u64)?;
                for state in batch.drain(..) {
                    // Tables use the top bits.
                    let hash = hasher.hash_one(&state);
                    outbox.by_shard[hash as usize & (shards - 1)].push((hash, state));
                }
            }
            Ok((outbox, made as u64))
        });
        let mut outboxes = lock(&self.outboxes);
        shares.into_iter().map(|share| share.map(|(outbox, made)| (outboxes.push(outbox), made).1)).sum()
    }

    /// Empties the outboxes into the last layer of a side, and returns the new states that the other has seen.
    fn admit(&mut self, side: Side) -> Result<Vec<S::State>, Limit> {
        let (mut outboxes, heap_bytes) = (lock(&self.outboxes), self.space.heap_bytes());
        let mut tasks: Vec<_> = self.shards.iter_mut().map(|shard| (shard, Vec::new())).collect();
        for outbox in outboxes.iter_mut() {
            tasks.iter_mut().zip(&mut outbox.by_shard).for_each(|((_, lots), lot)| lots.push(lot));
        }
        tasks.retain(|(_, lots)| lots.iter().any(|lot| !lot.is_empty()));
        let shares = self.budget.threads().share(tasks.into_iter(), |tasks| {
            let mut meetings = Vec::new();
            for (shard, lots) in tasks {
                lots.into_iter().try_for_each(|lot| shard.admit(lot, side, heap_bytes, &mut meetings))?;
            }
            Ok(meetings)
        });
        Ok(shares.into_iter().collect::<Result<Vec<Vec<_>>, Limit>>()?.concat())
    }

    fn is_at(&self, side: Side, state: &S::State, depth: usize) -> bool {
        let hash = self.hasher.hash_one(state);
        let Shard { table, sides } = &self.shards[hash as usize & (self.shards.len() - 1)];
        matches!(table.slots().look_up(state, hash, sides, side), Lookup::Known(place) if sides[side].places(depth).contains(&place))
    }

    fn path(&self, start: &S::State, meetings: Vec<S::State>) -> Result<Vec<S::Move>, Limit> {
        let depths = [Forward, Backward].map(|side| self.shards[0].sides[side].depth() as Length);
        let is_at = |side, state: &S::State, depth| self.is_at(side, state, depth as usize);
        narrowing::path(self.space, (start, meetings), depths, is_at, self.budget)
    }
}

/// Appends to a batch what some states give.
type Make<'a, State> = dyn Fn(&[State], &mut Vec<State>) + Sync + 'a;

impl<State: Clone + Eq> Shard<State> {
    fn admit(
        &mut self,
        lot: &mut Vec<(u64, State)>,
        side: Side,
        heap_bytes: usize,
        meetings: &mut Vec<State>,
    ) -> Result<(), Limit> {
        let Self { table, sides } = self;
        sides[side].reserve(lot.len(), heap_bytes)?;
        table.make_room(sides.count() + lot.len())?;
        let (mut slots, mut arrivals) = (table.slots_mut(), lot.drain(..));
        while let Some((hash, state)) = arrivals.next() {
            arrivals.as_slice().get(AHEAD).inspect(|(coming, _)| slots.prefetch(*coming));
            if let Lookup::New { vacancy, met } = slots.look_up(&state, hash, sides, side) {
                meetings.extend(met.then(|| state.clone()));
                slots.fill(vacancy, hash, side, sides[side].all().len());
                sides[side].push(state);
            }
        }
        Ok(())
    }
}
