//! Greedy best-first search: always the position that looks nearest, and of several the oldest.

use std::collections::VecDeque;

use fewest_parallel::Key;
use fewest_space::{Budget, Direction};
use foldhash::HashSet;

use crate::kernel::Kernel;
use crate::layout::Placement;

/// The keys from `start`, which is no goal, to a goal. It gives up at a limit, and past the budget's most states.
pub(super) fn way<const N: usize>(
    kernel: &dyn Kernel<N>,
    start: Key<N>,
    score: &dyn Fn(&Placement) -> u32,
    budget: &Budget<'_>,
) -> Option<Vec<Key<N>>> {
    let (mut seen, mut lease) = (HashSet::from_iter([start]), budget.memory().empty_lease());
    // Each node is a key and the place of its parent.
    let (mut nodes, mut by_score) = (vec![(start, 0)], vec![VecDeque::from([0])]);
    let (mut children, mut goals) = (Vec::new(), Vec::new());
    loop {
        let parent = by_score.iter_mut().find_map(VecDeque::pop_front)?;
        kernel.expand(Direction::Forward, &[nodes[parent].0], &mut children, Some(&mut goals));
        if let Some(&goal) = goals.first() {
            let places = std::iter::successors(Some(parent), |&place| (place > 0).then(|| nodes[place].1));
            let mut way: Vec<Key<N>> =
                std::iter::once(goal).chain(places.map(|place| nodes[place].0)).collect();
            way.reverse();
            return Some(way);
        }
        budget.check_time().and(budget.check_states(nodes.len() as u64)).ok()?;
        lease.cover_table::<(Key<N>, Key<N>, [usize; 2])>(nodes.len() + children.len(), 0).ok()?;
        for child in children.drain(..).filter(|&child| seen.insert(child)) {
            let score = score(&kernel.decode(&child)) as usize;
            by_score.resize(by_score.len().max(score + 1), VecDeque::new());
            by_score[score].push_back(nodes.len());
            nodes.push((child, parent));
        }
    }
}
