//! Level-synchronous search where moves have costs (Dial, 1969).
//!
//! Children wait in a bucket for each cost. The cheapest bucket, less the states that were met before, is the next layer.
//! A free move leads back into the bucket of its parent's cost, so one cost may have several layers.

use std::collections::BTreeMap;

use fewest_space::{Budget, Census, Counters, Detail, Lease, Length, Limit};
use foldhash::HashMap;

use crate::census::least;
use crate::{Reached, State, Ways};

const PARENTS_PER_TASK: usize = 512;
/// Moves that cost less than this find their bucket without a hash.
const NEAR: usize = 32;

/// Where a child came from.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    /// The parent's place in its batch.
    pub parent: u32,
    /// What the move costs.
    pub cost: Length,
}

/// Appends the children of a batch of states, and a transition for each.
pub type Transitions<'a, K> = &'a (dyn Fn(&[K], &mut Vec<K>, &mut Vec<Transition>) + Sync);

/// Appends the goals among a batch of states.
pub type GoalsAmong<'a, K> = &'a (dyn Fn(&[K], &mut Vec<K>) + Sync);

/// Keeps those of some pieces of states that it has not been given before.
pub type Sieve<K> = Box<dyn FnMut(Vec<Vec<K>>, &Budget<'_>) -> Result<Vec<Vec<K>>, Limit>>;

type Batches<'i, 'k, K> = &'i mut dyn Iterator<Item = &'k [K]>;

/// Some states of one cost.
pub struct CostLayer<K> {
    /// The least cost of reaching each.
    pub cost: Length,
    /// The states.
    pub pieces: Vec<Vec<K>>,
    _lease: Lease,
}

impl<K: State> CostLayer<K> {
    fn width(&self) -> usize {
        self.pieces.iter().map(Vec::len).sum()
    }

    /// Runs `work` on each thread's draw of the layer. A layer of one task's worth stays on this thread.
    fn share<R: Send>(
        &self,
        budget: &Budget<'_>,
        work: &(dyn Fn(Batches<'_, '_, K>) -> Result<R, Limit> + Sync),
    ) -> Result<Vec<R>, Limit> {
        if self.width() <= 2 * PARENTS_PER_TASK {
            return Ok(vec![work(&mut [&self.pieces.concat()[..]].into_iter())?]);
        }
        let tasks: Vec<&[K]> = self.pieces.iter().flat_map(|piece| piece.chunks(PARENTS_PER_TASK)).collect();
        budget.threads().share(tasks.into_iter(), |mut tasks| work(&mut tasks)).into_iter().collect()
    }
}

/// The layers round some origins, cheapest first.
pub struct CostWalk<'a, K> {
    moves: Transitions<'a, K>,
    sieve: Sieve<K>,
    open: BTreeMap<Length, Vec<Vec<K>>>,
    /// The states that wait, and those that were let through.
    waiting: usize,
    states: u64,
    state_bytes: usize,
    lease: Lease,
}

impl<'a, K: State> CostWalk<'a, K> {
    /// A walk through an unused sieve. Each state owns `heap_bytes`.
    pub fn new(
        moves: Transitions<'a, K>,
        (sieve, heap_bytes): (Sieve<K>, usize),
        origins: Vec<K>,
        budget: &Budget<'_>,
    ) -> Self {
        let (waiting, lease) = (origins.len(), budget.memory().empty_lease());
        let (open, state_bytes) = (BTreeMap::from([(0, vec![origins])]), size_of::<K>() + heap_bytes);
        Self { moves, sieve, open, waiting, states: 0, state_bytes, lease }
    }

    /// No layer to come costs less than this.
    fn radius(&self) -> Option<Length> {
        self.open.keys().next().copied()
    }

    /// The next layer, which may be empty. Its children come only after [`CostWalk::expand`].
    pub fn next_layer(&mut self, budget: &Budget<'_>) -> Result<Option<CostLayer<K>>, Limit> {
        let Some((cost, pieces)) = self.open.pop_first() else { return Ok(None) };
        self.waiting -= pieces.iter().map(Vec::len).sum::<usize>();
        let pieces = (self.sieve)(pieces, budget)?;
        let width = pieces.iter().map(Vec::len).sum::<usize>();
        let bytes = width * self.state_bytes * 5 / 4 + 64 * pieces.len();
        self.states += width as u64;
        budget.check_states(self.states)?;
        budget.report_layer(cost, width as u64, self.states, None);
        Ok(Some(CostLayer { cost, pieces, _lease: budget.memory().lease(bytes as u64)? }))
    }

    /// Puts the children of a layer into their buckets.
    pub fn expand(&mut self, layer: &CostLayer<K>, budget: &Budget<'_>) -> Result<Counters, Limit> {
        let (moves, room) = (self.moves, 2 * self.state_bytes);
        let shares = layer.share(budget, &|tasks| {
            let (mut near, mut far) = ([const { Vec::new() }; NEAR], HashMap::<Length, Vec<K>>::default());
            let (mut children, mut transitions, mut count) = (Vec::new(), Vec::new(), 0);
            let mut lease = budget.memory().empty_lease();
            for parents in tasks {
                budget.check_time()?;
                moves(parents, &mut children, &mut transitions);
                count += children.len();
                lease.grow_to((count * room) as u64)?;
                for (child, Transition { cost, .. }) in children.drain(..).zip(transitions.drain(..)) {
                    match cost < NEAR as Length {
                        true => near[cost as usize].push(child),
                        false => far.entry(cost).or_default().push(child),
                    }
                }
            }
            Ok(Vec::from_iter((0..).zip(near).chain(far).filter(|(_, children)| !children.is_empty())))
        })?;
        let before = self.waiting;
        for (cost, children) in shares.into_iter().flatten() {
            self.waiting += children.len();
            self.open.entry(layer.cost.saturating_add(cost)).or_default().push(children);
        }
        self.lease = budget.memory().empty_lease();
        self.lease.grow_to((self.waiting * room + 256 * self.open.len()) as u64)?;
        Ok(Counters { expanded: layer.width() as u64, generated: (self.waiting - before) as u64 })
    }

    /// Counts the states at each cost.
    pub fn census(mut self, budget: &Budget<'_>) -> Census<K>
    where
        K: Ord,
    {
        let mut census = Census::empty(None);
        let mut lease = budget.memory().empty_lease();
        let mut count_all = || {
            while let Some(cost) = self.radius() {
                let (mut count, mut first_few) = (0, Vec::new());
                while self.radius() == Some(cost)
                    && let Some(layer) = self.next_layer(budget)?
                {
                    if layer.width() > 0 {
                        budget.check_length(cost)?;
                        count += layer.width() as u64;
                        let all = layer.pieces.iter().flatten().chain(&first_few);
                        first_few = least(all).into_iter().cloned().collect();
                        self.expand(&layer, budget)?;
                    }
                }
                if count > 0 {
                    // A count for each cost is kept, however few costs occur.
                    lease.grow_to(cost.saturating_mul(64))?;
                    census.layers.resize(cost as usize, 0);
                    census.layers.push(count);
                    census.farthest = first_few;
                }
            }
            Ok(())
        };
        census.stopped = count_all().err();
        census
    }

    /// Finds the cheapest goal. The ways are those of all cheapest solutions under [`Detail::Canonical`].
    pub fn search(
        mut self,
        goals: GoalsAmong<'_, K>,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Reached<K> {
        let (mut kept, mut found, mut length) = (Vec::new(), Vec::new(), 0);
        let run = || {
            while let Some(cost) = self.radius().filter(|&cost| found.is_empty() || cost == length) {
                length = cost;
                let Some(layer) = self.next_layer(budget)?.filter(|layer| layer.width() > 0) else {
                    continue;
                };
                budget.check_length(cost)?;
                let shares = layer.share(budget, &|tasks| {
                    let mut found = Vec::new();
                    tasks.for_each(|states| goals(states, &mut found));
                    Ok(found)
                })?;
                found.extend(shares.into_iter().flatten());
                if !found.is_empty() && budget.detail != Detail::Canonical {
                    break;
                }
                *counters += self.expand(&layer, budget)?;
                kept.extend(budget.wants_moves().then_some(layer));
            }
            if found.is_empty() {
                return Ok(Reached::Nothing);
            }
            let moves = self.moves;
            drop(self);
            let ways = budget.wants_moves().then(|| trace(moves, &kept, found, length, budget));
            Ok(Reached::Goal(length, ways.transpose()?))
        };
        run().unwrap_or_else(|limit| Reached::Limit(limit, length))
    }
}

/// Goes back through the layers, and keeps the states that have a move onto a cheapest way to `goals`.
fn trace<K: State>(
    moves: Transitions<'_, K>,
    layers: &[CostLayer<K>],
    goals: Vec<K>,
    length: Length,
    budget: &Budget<'_>,
) -> Result<Ways<K>, Limit> {
    let mut ways = Ways::new(budget);
    ways.add(goals, 0, 0)?;
    for same_cost in layers.chunk_by(|one, other| one.cost == other.cost).rev() {
        // A free move may lead to any layer of its own cost, which takes another pass.
        let (left, mut is_done) = (length - same_cost[0].cost, false);
        while !std::mem::replace(&mut is_done, true) {
            for layer in same_cost.iter().rev() {
                let shares = layer.share(budget, &|tasks| {
                    let (mut children, mut transitions, mut found) = (Vec::new(), Vec::new(), Vec::new());
                    let mut has_free_move = false;
                    for parents in tasks {
                        budget.check_time()?;
                        moves(parents, &mut children, &mut transitions);
                        for (child, Transition { parent, cost }) in
                            children.drain(..).zip(transitions.drain(..))
                        {
                            has_free_move |= cost == 0;
                            let parent = &parents[parent as usize];
                            let leads_on = left.checked_sub(cost).is_some_and(|rest| ways.has(rest, &child));
                            found.extend((leads_on && !ways.has(left, parent)).then(|| parent.clone()));
                        }
                    }
                    Ok((found, has_free_move))
                })?;
                let has_free_move = same_cost.len() > 1 || shares.iter().any(|&(_, has)| has);
                for (found, _) in shares {
                    is_done &= found.is_empty() || !has_free_move;
                    ways.add(found, left, 0)?;
                }
            }
        }
    }
    Ok(ways)
}
