//! The search that moves words of states, on every idle core.

use std::collections::BTreeSet;

use fewest_encoding::ones;
use fewest_parallel::{Reached, Ways};
use fewest_space::{Budget, Counters, Direction, Laned, Length, Limit, Outcome, Pages, Proof, Word};

use crate::lanes::{Cells, LaneLayer};

/// Up to this many keys, clearing the cells costs too little to try anything else first.
const SMALL_SPACE: u64 = 1 << 15;

/// Hashing one state costs about as much as clearing the cells of this many keys.
const KEYS_PER_HASH: u64 = 256;

/// Searches a laned space. Where the goal is a symmetric image of the start, one side stands for both.
///
/// A case that is shallow for its space, or whose cells do not fit, goes to the search that is `hashed`.
pub fn laned<S: Laned>(
    space: &S,
    start: S::State,
    goal: S::State,
    hashed: &mut dyn FnMut(&Budget<'_>, &mut Counters) -> Outcome<S::Move>,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    if start == goal {
        return Outcome::solved(Vec::new());
    }
    let mut proved = 0;
    if space.keys() > SMALL_SPACE {
        match hashed(&budget.with_most_states(space.keys() / KEYS_PER_HASH), counters) {
            Outcome::Stopped { limit: Limit::Memory, lower_bound } => proved = lower_bound,
            outcome => return outcome,
        }
    }
    let symmetry = space.symmetry(start, goal);
    let sides = if symmetry.is_some() { 1 } else { 2 };
    let planes = if budget.wants_moves() { 2 } else { 1 };
    let Ok(mut pages) = Pages::zeroed(budget.memory(), space.keys() * sides * planes) else {
        return hashed(budget, counters).at_least(proved);
    };
    let mut arrays = pages.atomic().chunks(space.keys() as usize);
    let mut side = |state| {
        let seen = arrays.next().unwrap_or_default();
        LaneLayer::new(space, Cells { seen, depths: (planes == 2).then(|| arrays.next()).flatten() }, state)
    };
    let mut search = LaneSearch { space, start, budget, counters, lower_bound: 0 };
    let outcome = match symmetry {
        Some(image) => search.one_sided(side(start), image),
        None => search.two_sided(side(start), side(goal)),
    };
    outcome.unwrap_or_else(|limit| Outcome::Stopped { limit, lower_bound: search.lower_bound.max(proved) })
}

struct LaneSearch<'a, S: Laned> {
    space: &'a S,
    start: S::State,
    budget: &'a Budget<'a>,
    counters: &'a mut Counters,
    lower_bound: Length,
}

impl<S: Laned> LaneSearch<'_, S> {
    fn two_sided<'c>(
        &mut self,
        mut forward: LaneLayer<'c>,
        mut backward: LaneLayer<'c>,
    ) -> Result<Outcome<S::Move>, Limit> {
        loop {
            let (small, large) = if backward.states < forward.states {
                (&mut backward, &forward)
            } else {
                (&mut forward, &backward)
            };
            if small.states == 0 {
                return Ok(Outcome::Unsolvable(Proof::Exhausted));
            }
            let meetings = self.grow(small, large.cells, &|word| word, small.depth + large.depth + 1)?;
            if !meetings.is_empty() {
                return self.finish(meetings, &forward, backward.cells, |word| word);
            }
        }
    }

    /// The backward side is the image of the forward one, so each layer tests two lengths.
    fn one_sided(
        &mut self,
        mut side: LaneLayer<'_>,
        image: impl Fn(Word) -> Word + Sync,
    ) -> Result<Outcome<S::Move>, Limit> {
        while side.states > 0 {
            let (cells, odd_length) = (side.cells, 2 * side.depth + 1);
            let mut meetings = self.grow(&mut side, cells, &image, odd_length)?;
            // An image in the new layer is a meeting too. Any other is a layer earlier, on a shorter path.
            let image_of = |state| self.states(image(self.space.word_of(state))).next();
            let mut shorter = meetings.clone();
            shorter.retain(|&state| image_of(state).is_none_or(|image| !meetings.contains(&image)));
            if !shorter.is_empty() {
                meetings = shorter;
            } else if !meetings.is_empty() {
                self.lower_bound += 1;
                self.budget.check_length(self.lower_bound)?;
            } else {
                continue;
            }
            return self.finish(meetings, &side, cells, &image);
        }
        Ok(Outcome::Unsolvable(Proof::Exhausted))
    }

    fn grow(
        &mut self,
        side: &mut LaneLayer<'_>,
        other: Cells<'_>,
        image: &(impl Fn(Word) -> Word + Sync),
        length: Length,
    ) -> Result<BTreeSet<S::State>, Limit> {
        self.lower_bound = length;
        self.budget.check_length(length)?;
        let meetings = side.grow(self.space, other, image, self.budget, self.counters)?;
        self.budget.report_layer(length, side.states, self.counters.expanded + side.states, None);
        Ok(meetings.into_iter().flat_map(|word| self.states(word)).collect())
    }

    fn states(&self, word: Word) -> impl Iterator<Item = S::State> {
        ones(word.lanes.into()).map(move |lane| self.space.state_at(word.key, lane))
    }

    /// `image` takes a state to where the backward cells have it.
    fn finish(
        &self,
        meetings: BTreeSet<S::State>,
        forward: &LaneLayer<'_>,
        backward: Cells<'_>,
        image: impl Fn(Word) -> Word,
    ) -> Result<Outcome<S::Move>, Limit> {
        let (space, length) = (self.space, self.lower_bound);
        let is_at = |side, &state: &S::State, depth| {
            let (cells, word) = match side {
                Direction::Forward => (forward.cells, space.word_of(state)),
                Direction::Backward => (backward, image(space.word_of(state))),
            };
            cells.is_at(space.index(word.key), word.lanes, depth)
        };
        let depths = [forward.depth, length - forward.depth];
        let nearer = |end, depth, states: &[S::State]| {
            self.budget.check_time()?;
            let mut found = BTreeSet::new();
            for state in states {
                space.successors(state, |_, other| found.extend(is_at(end, &other, depth).then_some(other)));
            }
            Ok(found.into_iter().collect())
        };
        let trace = || Ways::trace(meetings.into_iter().collect(), depths, &nearer, (0, self.budget));
        let ways = self.budget.wants_moves().then(trace).transpose()?;
        Ok(Reached::Goal(length, ways).outcome(space, &self.start, &|&state| state))
    }
}
