//! The search that takes one state at a time. It serves one-way moves and sets of goals.
//!
//! Forward layers keep the order of a plain queue, in which states are sorted by their first shortest
//! paths. So the first forward state that the other side has seen lies on the canonical solution.

use fewest_encoding::cpu::accelerated;
use fewest_space::{Budget, Counters, Detail, Goal, Limit, Outcome, Proof, Ranked, Reversible};

use crate::Side::{self, Backward, Forward};
use crate::layers::Layers;
use crate::marks::{Bitset, Marks, Table};

/// Children are listed this many at a time and then marked, which lets their reads overlap.
const BATCH: usize = 256;

/// Up to this many ranks, a bitset is cheap enough to keep for every search.
const SMALL_SPACE: u64 = 1 << 24;

/// Hashing one state costs about as much as clearing the bits of this many ranks.
const RANKS_PER_HASH: u64 = 2048;

/// Searches a ranked space: over `bitset` if the space is small, and otherwise over a hash map until a
/// bitset of its own would have been cheaper.
pub fn ranked<S: Reversible + Ranked>(
    space: &S,
    start: &S::State,
    goal: &impl Goal<S::State>,
    bitset: &mut Bitset,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    if space.size() <= SMALL_SPACE && bitset.cover(space.size()).is_ok() {
        let mut search = Search::new(space, bitset, budget, counters);
        let outcome = search.run(start, goal);
        search.sides.iter().for_each(|side| search.marks.forget(space, side.all()));
        return outcome;
    }
    if space.size() / 4 > budget.memory().free() / 2 {
        return hashed(space, start, goal, budget, counters);
    }
    let shallow = hashed_up_to(space.size() / RANKS_PER_HASH, space, start, goal, budget, counters);
    let Outcome::Stopped { limit: Limit::Memory, lower_bound } = shallow else { return shallow };
    let mut large = Bitset::new(budget.memory());
    match large.cover(space.size()) {
        Ok(()) => Search::new(space, &mut large, budget, counters).run(start, goal).at_least(lower_bound),
        Err(_) => shallow,
    }
}

/// Searches over a hash map of states.
pub fn hashed<S: Reversible>(
    space: &S,
    start: &S::State,
    goal: &impl Goal<S::State>,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    hashed_up_to(u64::MAX, space, start, goal, budget, counters)
}

/// Like [`hashed`], but stops with [`Limit::Memory`] at `most_states`, for a caller that has another way.
pub fn hashed_up_to<S: Reversible>(
    most_states: u64,
    space: &S,
    start: &S::State,
    goal: &impl Goal<S::State>,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    let mut table = Table::new(budget.memory(), usize::try_from(most_states).unwrap_or(usize::MAX));
    Search::new(space, &mut table, budget, counters).run(start, goal)
}

struct Search<'a, S: Reversible, M> {
    space: &'a S,
    marks: &'a mut M,
    budget: &'a Budget<'a>,
    counters: &'a mut Counters,
    sides: [Layers<S::State>; 2],
    batch: Vec<S::State>,
    lower_bound: u32,
}

impl<'a, S: Reversible, M: Marks<S>> Search<'a, S, M> {
    fn new(space: &'a S, marks: &'a mut M, budget: &'a Budget<'a>, counters: &'a mut Counters) -> Self {
        let sides = [(); 2].map(|()| Layers::new(budget.memory()));
        Self { space, marks, budget, counters, sides, batch: Vec::with_capacity(2 * BATCH), lower_bound: 0 }
    }

    fn side(&self, side: Side) -> &Layers<S::State> {
        &self.sides[side as usize]
    }

    fn run(&mut self, start: &S::State, goal: &impl Goal<S::State>) -> Outcome<S::Move> {
        let meeting = accelerated(
            #[inline(always)]
            || self.meet(start, goal),
        );
        match meeting {
            Ok(Some(meeting)) => Outcome::Solved {
                length: self.lower_bound,
                moves: self.budget.wants_moves().then(|| self.path_through(&meeting)),
            },
            Ok(None) => Outcome::Unsolvable(Proof::Exhausted),
            Err(limit) => Outcome::Stopped { limit, lower_bound: self.lower_bound },
        }
    }

    /// Grows the sides until their last layers share a state, or one of them is empty.
    #[inline(always)]
    fn meet(&mut self, start: &S::State, goal: &impl Goal<S::State>) -> Result<Option<S::State>, Limit> {
        self.batch.push(start.clone());
        self.seed(Forward)?;
        loop {
            // A large set of goals stays a test on forward states until those outnumber it.
            if !self.side(Backward).is_seeded() {
                let frontier = self.side(Forward).last();
                if let Some(found) = frontier.iter().find(|state| goal.matches(state)) {
                    return Ok(Some(found.clone()));
                }
                if goal.count() <= frontier.len().max(4) as u64 {
                    goal.for_each(|state| self.batch.push(state));
                    self.seed(Backward)?;
                }
            }
            let backward_is_smaller = self.side(Backward).is_seeded()
                && self.side(Backward).last().len() < self.side(Forward).last().len();
            let side = if backward_is_smaller { Backward } else { Forward };
            if self.side(side).last().is_empty() {
                return Ok(None);
            }
            self.lower_bound += 1;
            self.budget.check_length(self.lower_bound)?;
            if self.grow(side)? {
                let shared = |state: &&S::State| self.marks.seen(self.space, state).by(Backward);
                return Ok(self.side(Forward).last().iter().find(shared).cloned());
            }
            let states = self.sides.iter().map(|side| side.all().len() as u64).sum();
            self.budget.report_layer(self.lower_bound, self.side(side).last().len() as u64, states, None);
        }
    }

    fn seed(&mut self, side: Side) -> Result<(), Limit> {
        self.sides[side as usize].open_layer()?;
        self.keep_fresh(side).map(drop)
    }

    /// Adds a layer, and tells whether it touched the other side.
    #[inline(always)]
    fn grow(&mut self, side: Side) -> Result<bool, Limit> {
        let end = self.side(side).all().len();
        let mut next = end - self.side(side).last().len();
        self.sides[side as usize].open_layer()?;
        // Backward layers are in no useful order, so the canonical meeting may come last.
        let needs_every_meeting = side == Backward && self.budget.detail == Detail::Canonical;
        let mut met = false;
        while next < end && (!met || needs_every_meeting) {
            self.budget.check_time()?;
            let parents = &self.sides[side as usize].all()[next..end];
            let taken = match side {
                Forward => self.space.append_successors(parents, &mut self.batch, BATCH),
                Backward => self.space.append_predecessors(parents, &mut self.batch, BATCH),
            };
            next += taken;
            *self.counters += Counters { expanded: taken as u64, generated: self.batch.len() as u64 };
            met |= self.keep_fresh(side)?;
        }
        Ok(met)
    }

    /// Moves the batch's unseen states to the last layer, and tells whether the other side knew any.
    #[inline(always)]
    fn keep_fresh(&mut self, side: Side) -> Result<bool, Limit> {
        let layers = &mut self.sides[side as usize];
        layers.reserve(self.batch.len(), self.space.heap_bytes())?;
        self.marks.reserve(self.space, self.batch.len())?;
        let (kept, met) = self.marks.mark_all(self.space, &mut self.batch, side);
        self.batch.truncate(kept);
        layers.append(&mut self.batch);
        Ok(met)
    }

    fn path_through(&self, meeting: &S::State) -> Vec<S::Move> {
        let (forward, backward) = (self.side(Forward), self.side(Backward));
        let mut way = vec![meeting];
        let mut parents = Vec::new();
        for depth in (0..forward.depth()).rev() {
            parents.clear();
            self.space.predecessors(way[way.len() - 1], |parent| {
                if self.marks.seen(self.space, &parent).by(Forward) {
                    parents.push(parent);
                }
            });
            let discoverer = forward.layer(depth).iter().find(|state| parents.contains(state));
            way.push(discoverer.expect("a state has a parent in the layer before"));
        }
        let start = way[forward.depth()];
        let mut moves =
            self.space.follow(start, forward.depth() as u32, |left, child| child == way[left as usize]);
        moves.extend(self.space.follow(meeting, backward.depth() as u32, |left, child| {
            self.marks.seen(self.space, child).by(Backward) && backward.layer(left as usize).contains(child)
        }));
        moves
    }
}
