//! The search that keeps each layer as lists of states.

use std::sync::Mutex;

use fewest_encoding::cpu::accelerated;
use fewest_space::{Budget, Counters, Lease, Length, Limit, Outcome, Pages, Proof, Ranked, Space, lock};
use foldhash::HashSet;

use crate::hashed::Hashed;
use crate::visited::{Bits, Visited, affordable_words};

/// The states in one piece of a layer, which is one thread's task.
const PIECE: usize = 4096;

/// Finds the first shortest solution in move order, over a bitset if the space's is affordable.
pub fn path_ranked<S: Space>(
    space: &S,
    ranked: &impl Ranked<State = S::State, Move = S::Move>,
    start: &S::State,
    is_goal: &(impl Fn(&S::State) -> bool + Sync),
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    match affordable_words(ranked.size(), budget.memory()).map(|words| Pages::zeroed(budget.memory(), words))
    {
        Some(Ok(mut words)) => path(ranked, Bits(words.atomic()), start, is_goal, budget, counters),
        _ => path_hashed(space, start, is_goal, budget, counters),
    }
}

/// Finds the first shortest solution in move order, over a concurrent hash set.
pub fn path_hashed<S: Space>(
    space: &S,
    start: &S::State,
    is_goal: &(impl Fn(&S::State) -> bool + Sync),
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    path(space, Hashed::new(budget.threads().count()), start, is_goal, budget, counters)
}

fn path<S: Space>(
    space: &S,
    visited: impl Visited<S>,
    start: &S::State,
    is_goal: &(impl Fn(&S::State) -> bool + Sync),
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    let mut depth = 0;
    let search = || {
        let walk = Walk::new(space, visited, budget);
        let (mut layer, mut earlier) = (walk.first_layer(start), Vec::new());
        let mut earlier_lease = budget.memory().empty_lease();
        loop {
            let goals = layer.select(budget, is_goal)?;
            if !goals.is_empty() {
                drop(walk);
                let moves = budget.wants_moves().then(|| first_path(space, start, &earlier, goals, budget));
                return Ok(Outcome::Solved { length: depth, moves: moves.transpose()? });
            }
            if layer.len() == 0 {
                return Ok(Outcome::Unsolvable(Proof::Exhausted));
            }
            depth += 1;
            budget.check_length(depth)?;
            let next = walk.next_layer(&layer, depth, counters)?;
            let done = std::mem::replace(&mut layer, next);
            if budget.wants_moves() {
                earlier_lease.reserve(&mut earlier, 1, 0)?;
                earlier.push(done);
            }
        }
    };
    search().unwrap_or_else(|limit| Outcome::Stopped { limit, lower_bound: depth })
}

/// Narrows each layer, last first, to the states that lead to a goal, and then walks them in move order.
fn first_path<S: Space>(
    space: &S,
    start: &S::State,
    layers: &[Layer<S::State>],
    goals: HashSet<S::State>,
    budget: &Budget<'_>,
) -> Result<Vec<S::Move>, Limit> {
    let mut by_moves_left = vec![goals];
    let (mut lease, mut kept) = (budget.memory().empty_lease(), 0);
    for layer in layers.iter().rev() {
        let ahead = &by_moves_left[by_moves_left.len() - 1];
        kept += ahead.len();
        lease.cover_table::<S::State>(kept, space.heap_bytes())?;
        let leads_on = |state: &S::State| space.first_move(state, |child| ahead.contains(child)).is_some();
        by_moves_left.push(layer.select(budget, &leads_on)?);
    }
    Ok(space
        .follow(start, layers.len() as Length, |left, child| by_moves_left[left as usize].contains(child)))
}

/// The states at one depth, in no particular order.
pub(crate) struct Layer<State> {
    pieces: Vec<(Vec<State>, Lease)>,
}

impl<State: Clone + Eq + std::hash::Hash + Send + Sync> Layer<State> {
    pub(crate) fn len(&self) -> usize {
        self.pieces.iter().map(|(states, _)| states.len()).sum()
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = &State> {
        self.pieces.iter().flat_map(|(states, _)| states)
    }

    fn select(
        &self,
        budget: &Budget<'_>,
        wanted: &(impl Fn(&State) -> bool + Sync),
    ) -> Result<HashSet<State>, Limit> {
        let shares = budget.threads().share(self.pieces.iter(), |pieces| {
            let mut selected = Vec::new();
            for (states, _) in pieces {
                budget.check_time()?;
                selected.extend(states.iter().filter(|state| wanted(state)).cloned());
            }
            Ok(selected)
        });
        Ok(shares.into_iter().collect::<Result<Vec<_>, Limit>>()?.into_iter().flatten().collect())
    }
}

/// Makes one layer from another.
pub(crate) struct Walk<'a, S, V> {
    space: &'a S,
    visited: V,
    budget: &'a Budget<'a>,
    /// How many states are visited, and the memory for them.
    tally: Mutex<(usize, Lease)>,
}

impl<'a, S: Space, V: Visited<S>> Walk<'a, S, V> {
    pub(crate) fn new(space: &'a S, visited: V, budget: &'a Budget<'a>) -> Self {
        Self { space, visited, budget, tally: Mutex::new((1, budget.memory().empty_lease())) }
    }

    pub(crate) fn first_layer(&self, start: &S::State) -> Layer<S::State> {
        let mut states = vec![start.clone()];
        self.visited.keep_fresh(self.space, &mut states);
        Layer { pieces: vec![(states, self.budget.memory().empty_lease())] }
    }

    pub(crate) fn next_layer(
        &self,
        layer: &Layer<S::State>,
        depth: Length,
        counters: &mut Counters,
    ) -> Result<Layer<S::State>, Limit> {
        let shares = self.budget.threads().share(layer.pieces.iter(), |pieces| {
            let mut counters = Counters::default();
            let found = accelerated(
                #[inline(always)]
                || self.expand(pieces.flat_map(|(states, _)| states), &mut counters),
            );
            (found, counters)
        });
        shares.iter().for_each(|(_, share)| *counters += *share);
        let mut next = Layer { pieces: Vec::new() };
        for (found, _) in shares {
            next.pieces.append(&mut found?.pieces);
        }
        self.budget.report_layer(depth, next.len() as u64, self.count(0)? as u64, None);
        Ok(next)
    }

    /// Whether another layer follows, found without building it. This ends the walk.
    pub(crate) fn goes_on(&self, layer: &Layer<S::State>) -> bool {
        let mut batch = Vec::new();
        layer.states().any(|parent| {
            self.space.successors(parent, |_, child| batch.push(child));
            self.visited.keep_fresh(self.space, &mut batch);
            !batch.is_empty()
        })
    }

    #[inline(always)]
    fn expand<'p>(
        &self,
        mut parents: impl Iterator<Item = &'p S::State>,
        counters: &mut Counters,
    ) -> Result<Layer<S::State>, Limit>
    where
        S::State: 'p,
    {
        let (mut found, mut batch, mut piece) = (Layer { pieces: Vec::new() }, Vec::new(), Vec::new());
        // Wide states make short pieces, so that an unleased one stays small.
        let state_bytes = size_of::<S::State>() + self.space.heap_bytes();
        let [batch_states, piece_states] =
            [V::BATCH, PIECE].map(|states| states.min(states * 64 / state_bytes.max(1) + 1));
        let mut more = true;
        while more {
            more = false;
            for parent in parents.by_ref() {
                self.space.successors(parent, |_, child| batch.push(child));
                counters.expanded += 1;
                if batch.len() >= batch_states {
                    more = true;
                    break;
                }
            }
            counters.generated += batch.len() as u64;
            self.budget.check_time()?;
            self.visited.keep_fresh(self.space, &mut batch);
            piece.append(&mut batch);
            if piece.len() >= piece_states || !more && !piece.is_empty() {
                self.count(piece.len())?;
                let lease = self.budget.memory().lease((piece.len() * state_bytes * 5 / 4) as u64)?;
                let mut states = Vec::with_capacity(piece.len());
                states.append(&mut piece);
                found.pieces.push((states, lease));
            }
        }
        Ok(found)
    }

    /// Counts `fresh` states as visited, and leases room for those that may come before the next count.
    fn count(&self, fresh: usize) -> Result<usize, Limit> {
        let (states, lease) = &mut *lock(&self.tally);
        *states += fresh;
        self.budget.check_states(*states as u64)?;
        self.visited.cover(self.space, *states + fresh * self.budget.threads().count(), lease)?;
        Ok(*states)
    }
}
