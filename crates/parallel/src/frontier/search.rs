//! Shortest paths and counts, from one walk or two.

use fewest_space::{Budget, Census, Counters, Detail, Lease, Length, Limit, Outcome, Proof};

use super::layer::Layer;
use super::walk::{AtGoal, Keep, Walk};
use super::{Key, Undirected};
use crate::census::{count_layers, least};

/// The goals are first asked for when a layer is this large, and again whenever it has grown fourfold.
const FIRST_OFFER: usize = 1024;

/// Where a search begins and ends.
pub struct Ends<'a, const N: usize> {
    /// The start, which is no goal.
    pub start: Key<N>,
    /// All the goals, if there are at most so many and listing them costs less than expanding as many states.
    pub goals: &'a dyn Fn(usize) -> Option<Vec<Key<N>>>,
}

/// The states of one shortest solution or, under [`Detail::Canonical`], of all.
pub struct Ways<const N: usize> {
    /// Ascending, for each number of moves that is left.
    by_moves_left: Vec<Vec<Key<N>>>,
    _lease: Lease,
}

impl<const N: usize> Ways<N> {
    /// Whether a state is on one of the solutions, with `left` moves to go.
    pub fn contains(&self, left: Length, key: &Key<N>) -> bool {
        self.by_moves_left[left as usize].binary_search(key).is_ok()
    }
}

/// The fewest moves and, if moves are wanted, their states. No result depends on the number of threads.
///
/// The error is how a search ends that finds no solution.
pub fn search<M, const N: usize>(
    space: &dyn Undirected<N>,
    ends: Ends<'_, N>,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Result<(Length, Option<Ways<N>>), Outcome<M>> {
    let mut search = Search { space, budget, length: 0 };
    match search.run(ends, counters) {
        Ok(Some(ways)) => Ok((search.length, budget.wants_moves().then_some(ways))),
        Ok(None) => Err(Outcome::Unsolvable(Proof::Exhausted)),
        Err(limit) => Err(Outcome::Stopped { limit, lower_bound: search.length }),
    }
}

/// Counts the states at each distance from `start`.
pub fn census<const N: usize>(
    space: &dyn Undirected<N>,
    start: Key<N>,
    budget: &Budget<'_>,
) -> Census<Key<N>> {
    let mut walk = Walk::new(vec![start], Keep::None, budget.memory());
    count_layers(start, budget, |depth| {
        let walk = walk.as_mut().map_err(|limit| *limit)?;
        walk.advance(space, AtGoal::GoOn, budget, &mut Counters::default())?;
        let states = walk.current.len() as u64;
        budget.report_layer(depth, states, walk.states, None);
        Ok((states, least(walk.current.keys().copied())))
    })
}

struct Search<'a, const N: usize> {
    space: &'a dyn Undirected<N>,
    budget: &'a Budget<'a>,
    /// No solution is shorter.
    length: Length,
}

impl<const N: usize> Search<'_, N> {
    fn run(&mut self, ends: Ends<'_, N>, counters: &mut Counters) -> Result<Option<Ways<N>>, Limit> {
        let (keep, at_goal) = match self.budget.detail {
            Detail::Length => (Keep::None, AtGoal::Stop),
            Detail::Moves => (Keep::Even, AtGoal::Finish),
            Detail::Canonical => (Keep::All, AtGoal::Finish),
        };
        let memory = self.budget.memory();
        let (mut forward, mut offer) = (Walk::new(vec![ends.start], keep, memory)?, FIRST_OFFER);
        let mut backward = loop {
            let states = forward.current.len();
            if states == 0 {
                return Ok(None);
            }
            if states >= offer {
                offer = 4 * states;
                if let Some(goals) = (ends.goals)(states) {
                    break Walk::new(goals, keep, memory)?;
                }
            }
            let goals = self.advance(&mut forward, 0, at_goal, counters)?;
            if !goals.is_empty() {
                return self.ways(goals, &forward, None).map(Some);
            }
        };
        loop {
            let (small, large) = match backward.current.len() < forward.current.len() {
                true => (&mut backward, &forward),
                false => (&mut forward, &backward),
            };
            if small.current.len() == 0 {
                return Ok(None);
            }
            self.advance(small, large.states, AtGoal::GoOn, counters)?;
            let meetings = small.current.common(&large.current, self.budget)?;
            if !meetings.is_empty() {
                return self.ways(meetings, &forward, Some(&backward)).map(Some);
            }
        }
    }

    fn advance(
        &mut self,
        walk: &mut Walk<N>,
        other_states: u64,
        at_goal: AtGoal,
        counters: &mut Counters,
    ) -> Result<Vec<Key<N>>, Limit> {
        self.length += 1;
        self.budget.check_length(self.length)?;
        let goals = walk.advance(self.space, at_goal, self.budget, counters)?;
        self.budget.report_layer(self.length, walk.current.len() as u64, walk.states + other_states, None);
        Ok(goals)
    }

    fn ways(
        &self,
        mut ends: Vec<Key<N>>,
        forward: &Walk<N>,
        backward: Option<&Walk<N>>,
    ) -> Result<Ways<N>, Limit> {
        let (mut by_moves_left, mut lease) = (Vec::new(), self.budget.memory().empty_lease());
        if self.budget.wants_moves() {
            ends.sort_unstable();
            ends.dedup();
            let (ends, left) = (self.kept(ends), backward.map_or(0, |backward| backward.depth));
            if let Some(backward) = backward {
                by_moves_left.extend(self.trace(backward, ends.clone(), left)?.into_iter().skip(1).rev());
            }
            by_moves_left.extend(self.trace(forward, ends, self.length - left)?);
            lease.grow_to(by_moves_left.iter().map(|keys| size_of_val(keys.as_slice()) as u64).sum())?;
        }
        Ok(Ways { by_moves_left, _lease: lease })
    }

    fn kept(&self, mut keys: Vec<Key<N>>) -> Vec<Key<N>> {
        keys.truncate(if self.budget.detail == Detail::Canonical { usize::MAX } else { 1 });
        keys
    }

    /// `ends`, which lie at `depth`, and then the states of each layer before that lead to them.
    fn trace(&self, walk: &Walk<N>, ends: Vec<Key<N>>, mut depth: Length) -> Result<Vec<Vec<Key<N>>>, Limit> {
        let mut found = vec![ends];
        while depth > 0 {
            let near = self.neighbours(&found[found.len() - 1])?;
            if let Some(layer) = walk.layer(depth - 1) {
                found.push(self.within(near, layer)?);
                depth -= 1;
                continue;
            }
            let layer = walk.layer(depth - 2).expect("every second layer is kept");
            let before = self.within(self.neighbours(&near.shards[0].keys)?, layer)?;
            found.extend([self.within(self.neighbours(&before)?, &near)?, before]);
            depth -= 2;
        }
        Ok(found)
    }

    fn within(&self, mut candidates: Layer<N>, layer: &Layer<N>) -> Result<Vec<Key<N>>, Limit> {
        candidates.regroup(layer.bits(), self.budget.memory())?;
        Ok(self.kept(candidates.common(layer, self.budget)?))
    }

    fn neighbours(&self, states: &[Key<N>]) -> Result<Layer<N>, Limit> {
        let (mut children, mut lease) = (Vec::new(), self.budget.memory().empty_lease());
        for parents in states.chunks(16) {
            self.budget.check_time()?;
            self.space.expand(parents, &mut children, &mut Vec::new());
            lease.grow_to((children.capacity() * size_of::<Key<N>>()) as u64)?;
        }
        Layer::of(children, self.budget.memory())
    }
}
