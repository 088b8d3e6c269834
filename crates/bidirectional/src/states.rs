//! The search that takes one state at a time. It serves one-way moves and sets of goals.
//!
//! Forward layers keep the order of a plain queue, in which states are sorted by their first shortest
//! paths. So the first forward state that the other side has seen lies on the canonical solution.

use fewest_encoding::cpu::accelerated;
use fewest_space::{Budget, Counters, Detail, Goal, Length, Limit, Outcome, Proof, Ranked, Reversible};

use crate::Side::{self, Backward, Forward};
use crate::bitset::Bitset;
use crate::hashed::Hashed;
use crate::layers::Sides;
use crate::marks::Marks;
use crate::sharded::Sharded;

/// Children are listed this many at a time and then marked, which lets their reads overlap.
const BATCH: usize = 256;

/// Up to this many ranks, a bitset is cheap enough to keep for every search.
const SMALL_SPACE: u64 = 1 << 24;

/// One hashed state takes the memory of this many ranks of a bitset. Until then hashing is the faster, too.
const RANKS_PER_HASH: u64 = 64;
/// A hashed layer of more states than this goes to several threads.
const WORTH_SHARING: usize = 1 << 13;
/// Shards round their tables up to huge pages, which a small memory has no room for.
const LEAST_SHARED_MEMORY: usize = 128 << 20;

/// Searches a space that has a `ranked` view: over `bitset` if the space is small, and otherwise over a hash table until a
/// bitset of its own would be smaller.
pub fn ranked<S: Reversible>(
    space: &S,
    ranked: &(impl Ranked + Reversible<State = S::State, Move = S::Move>),
    start: &S::State,
    goal: &impl Goal<S::State>,
    bitset: &mut Bitset,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    if ranked.size() <= SMALL_SPACE && bitset.cover(ranked.size()).is_ok() {
        let mut search = Search::new(ranked, bitset, budget, counters);
        let outcome = search.run(start, goal);
        for side in [Forward, Backward] {
            search.marks.forget(ranked, search.sides[side].all());
        }
        return outcome;
    }
    if ranked.size() / 4 > budget.memory().free() / 2
        || budget.check_states(ranked.size() / RANKS_PER_HASH).is_err()
    {
        return hashed(space, start, goal, budget, counters);
    }
    let shallow = hashed_up_to(ranked.size() / RANKS_PER_HASH, space, start, goal, budget, counters);
    let Outcome::Stopped { limit: Limit::Memory, lower_bound } = shallow else { return shallow };
    let mut large = Bitset::new(budget.memory());
    match large.cover(ranked.size()) {
        Ok(()) => Search::new(ranked, &mut large, budget, counters).run(start, goal).at_least(lower_bound),
        Err(_) => shallow,
    }
}

/// Searches over a hash table of states.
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
pub(crate) fn hashed_up_to<S: Reversible>(
    most_states: u64,
    space: &S,
    start: &S::State,
    goal: &impl Goal<S::State>,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    let most_states = most_states.min(budget.most_states.unwrap_or(u64::MAX));
    let most_states = usize::try_from(most_states).unwrap_or(usize::MAX);
    let mut marks = match Hashed::new(budget.memory(), most_states) {
        Ok(marks) => marks,
        Err(limit) => return Outcome::stopped(limit),
    };
    let mut search = Search::new(space, &mut marks, budget, counters);
    search.shared_above = if most_states >= 4 * WORTH_SHARING { WORTH_SHARING } else { usize::MAX };
    if let Some(outcome) = search.run_alone(start, goal) {
        return outcome;
    }
    let Search { sides, .. } = search;
    drop(marks);
    Sharded::take_over(space, (sides, most_states), (start, goal), budget, counters)
}

/// How the growing of the sides ended.
enum Ending<State> {
    Met(State),
    Exhausted,
    /// A layer is large enough for more threads, and one is idle.
    WorthSharing,
}

struct Search<'a, S: Reversible, M> {
    space: &'a S,
    marks: &'a mut M,
    budget: &'a Budget<'a>,
    counters: &'a mut Counters,
    sides: Sides<S::State>,
    batch: Vec<S::State>,
    lower_bound: Length,
    /// The size of a layer that other threads should help with.
    shared_above: usize,
}

impl<'a, S: Reversible, M: Marks<S>> Search<'a, S, M> {
    fn new(space: &'a S, marks: &'a mut M, budget: &'a Budget<'a>, counters: &'a mut Counters) -> Self {
        let sides = Sides::new(budget.memory());
        Self {
            space,
            marks,
            budget,
            counters,
            sides,
            batch: Vec::with_capacity(2 * BATCH),
            lower_bound: 0,
            shared_above: usize::MAX,
        }
    }

    fn has_seen(&self, side: Side, state: &S::State) -> bool {
        self.marks.has_seen(self.space, state, &self.sides, side)
    }

    fn run(&mut self, start: &S::State, goal: &impl Goal<S::State>) -> Outcome<S::Move> {
        self.run_alone(start, goal).expect("no layer is shared")
    }

    /// `None` leaves the sides to other threads.
    fn run_alone(&mut self, start: &S::State, goal: &impl Goal<S::State>) -> Option<Outcome<S::Move>> {
        let meeting = accelerated(
            #[inline(always)]
            || self.meet(start, goal),
        );
        Some(match meeting {
            Ok(Ending::Met(meeting)) => Outcome::Solved {
                length: self.lower_bound,
                moves: self.budget.wants_moves().then(|| self.path_through(&meeting)),
            },
            Ok(Ending::WorthSharing) => return None,
            Ok(Ending::Exhausted) => Outcome::Unsolvable(Proof::Exhausted),
            Err(limit) => Outcome::Stopped { limit, lower_bound: self.lower_bound },
        })
    }

    /// Grows the sides until their last layers share a state, or one of them is empty.
    #[inline(always)]
    fn meet(&mut self, start: &S::State, goal: &impl Goal<S::State>) -> Result<Ending<S::State>, Limit> {
        self.batch.push(start.clone());
        self.seed(Forward)?;
        loop {
            // A large set of goals stays a test on forward states until those outnumber it.
            if !self.sides[Backward].is_seeded() {
                let frontier = self.sides[Forward].last();
                if let Some(found) = frontier.iter().find(|state| goal.matches(state)) {
                    return Ok(Ending::Met(found.clone()));
                }
                if goal.count() <= frontier.len().max(4) as u64 {
                    goal.for_each(|state| self.batch.push(state));
                    self.seed(Backward)?;
                }
            }
            let backward_is_smaller = self.sides[Backward].is_seeded()
                && self.sides[Backward].last().len() < self.sides[Forward].last().len();
            let side = if backward_is_smaller { Backward } else { Forward };
            if self.sides[side].last().is_empty() {
                return Ok(Ending::Exhausted);
            }
            if self.sides[side].last().len() > self.shared_above && self.can_share() {
                return Ok(Ending::WorthSharing);
            }
            self.lower_bound += 1;
            self.budget.check_length(self.lower_bound)?;
            if let Some(meeting) = self.grow(side)? {
                return Ok(Ending::Met(meeting));
            }
            let states = self.sides.count() as u64;
            self.budget.report_layer(self.lower_bound, self.sides[side].last().len() as u64, states, None);
        }
    }

    /// Sharing copies the states, which must not be what memory runs out on.
    fn can_share(&self) -> bool {
        let bytes = self.sides.count() * (size_of::<S::State>() + self.space.heap_bytes() + 16);
        self.budget.threads().has_idle_core()
            && self.budget.memory().free() > (8 * bytes).max(LEAST_SHARED_MEMORY) as u64
    }

    fn seed(&mut self, side: Side) -> Result<(), Limit> {
        self.sides[side].open_layer()?;
        self.marks.admit(self.space, &mut self.batch, &mut self.sides, side).map(drop)
    }

    /// Adds a layer, and returns a state where it touches the other side.
    #[inline(always)]
    fn grow(&mut self, side: Side) -> Result<Option<S::State>, Limit> {
        let end = self.sides[side].all().len();
        let mut next = end - self.sides[side].last().len();
        self.sides[side].open_layer()?;
        // Backward layers are in no useful order, so the canonical meeting may come last.
        let needs_every_meeting = side == Backward && self.budget.detail == Detail::Canonical;
        let mut met = false;
        while next < end {
            self.budget.check_time()?;
            self.budget.check_states(self.sides.count() as u64)?;
            let parents = &self.sides[side].all()[next..end];
            let taken = match side {
                Forward => self.space.append_successors(parents, &mut self.batch, BATCH),
                Backward => self.space.append_predecessors(parents, &mut self.batch, BATCH),
            };
            next += taken;
            *self.counters += Counters { expanded: taken as u64, generated: self.batch.len() as u64 };
            let known = self.sides[side].all().len();
            let touched = self.marks.admit(self.space, &mut self.batch, &mut self.sides, side)?;
            if touched && !needs_every_meeting {
                return Ok(self.first_seen_by(side.other(), &self.sides[side].all()[known..]));
            }
            met |= touched;
        }
        Ok(if met { self.first_seen_by(Backward, self.sides[Forward].last()) } else { None })
    }

    fn first_seen_by(&self, side: Side, states: &[S::State]) -> Option<S::State> {
        states.iter().find(|state| self.has_seen(side, state)).cloned()
    }

    fn path_through(&self, meeting: &S::State) -> Vec<S::Move> {
        let (forward, backward) = (&self.sides[Forward], &self.sides[Backward]);
        let mut way = vec![meeting];
        let mut parents = Vec::new();
        for depth in (0..forward.depth()).rev() {
            parents.clear();
            self.space.predecessors(way[way.len() - 1], |parent| {
                if self.has_seen(Forward, &parent) {
                    parents.push(parent);
                }
            });
            let discoverer = forward.layer(depth).iter().find(|state| parents.contains(state));
            way.push(discoverer.expect("a state has a parent in the layer before"));
        }
        let start = way[forward.depth()];
        let mut moves =
            self.space.follow(start, forward.depth() as Length, |left, child| child == way[left as usize]);
        moves.extend(self.space.follow(meeting, backward.depth() as Length, |left, child| {
            self.has_seen(Backward, child) && backward.layer(left as usize).contains(child)
        }));
        moves
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use fewest_space::{Exactly, Resources, Space, baseline};

    use super::*;

    const WIDTH: u32 = 4096;
    const CELLS: u32 = WIDTH * (WIDTH + 1);

    /// A grid that wraps round, and is just too large to start on a bitset.
    struct Torus;

    impl Space for Torus {
        type State = u32;
        type Move = u32;

        fn successors(&self, cell: &u32, mut visit: impl FnMut(u32, u32)) {
            for step in [WIDTH, CELLS - 1, 1, CELLS - WIDTH] {
                visit(step, (cell + step) % CELLS);
            }
        }
    }

    impl Reversible for Torus {
        fn predecessors(&self, cell: &u32, mut visit: impl FnMut(u32)) {
            self.successors(cell, |_, neighbour| visit(neighbour));
        }
    }

    impl Ranked for Torus {
        fn size(&self) -> u64 {
            CELLS.into()
        }

        fn rank(&self, &cell: &u32) -> u64 {
            cell.into()
        }

        fn unrank(&self, rank: u64) -> u32 {
            rank as u32
        }
    }

    #[test]
    fn a_search_that_outgrows_its_hash_table_ends_on_a_bitset_with_the_same_solution() {
        let resources = Resources::new(u64::MAX, NonZeroUsize::MIN);
        let budget = resources.budget(Detail::Canonical);
        for (cell, outgrows) in [(100 * WIDTH + 101, false), (300 * WIDTH - 260, true)] {
            let [mut plain_work, mut hashed_work, mut ranked_work] = [Counters::default(); 3];
            let first = baseline::search(&Torus, &0, |&other| other == cell, &budget, &mut plain_work);
            let (goal, mut bitset) = (Exactly(cell), Bitset::new(budget.memory()));
            assert_eq!(hashed(&Torus, &0, &goal, &budget, &mut hashed_work), first);
            assert_eq!(ranked(&Torus, &Torus, &0, &goal, &mut bitset, &budget, &mut ranked_work), first);
            assert_eq!(ranked_work.expanded > hashed_work.expanded, outgrows);
        }
    }
}
