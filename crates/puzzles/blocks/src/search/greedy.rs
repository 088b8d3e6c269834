//! Greedy best-first search that looks for novelty (Lipovetzky and Geffner, 2017).
//!
//! In a crowded box, millions of positions look alike and lead nowhere. So a position goes first if it has two pieces
//! where few that are as far have had them. Only among equally novel ones does the one that looks nearest.

use std::collections::BTreeMap;

use fewest_parallel::Key;
use fewest_space::{Budget, Direction};
use foldhash::HashSet;

use super::short::STEP_WEIGHT;
use crate::kernel::Kernel;
use crate::layout::Placement;

/// Pairs share counters by their hash, which only blurs the order.
const COUNTER_BITS: u32 = 18;

/// How often each pair of placed pieces has been seen, by the rough number of steps left.
struct Novelty(Vec<u16>);

impl Novelty {
    /// Counts a position, and gives the logarithm of the count that its rarest pair had.
    fn note(&mut self, placement: &Placement, steps: u32) -> u32 {
        let mut rarest = u16::MAX;

        for (place, one) in placement.iter().enumerate() {
            let row = (steps << 16 | u32::from(one.kind) << 8 | u32::from(one.cell))
                .wrapping_mul(0x9e37_79b1)
                >> (32 - COUNTER_BITS);
            for other in &placement[place..] {
                let count =
                    &mut self.0[(row as usize + 67 * usize::from(other.kind) + usize::from(other.cell))
                        % (1 << COUNTER_BITS)];
                (rarest, *count) = (rarest.min(*count), count.saturating_add(1));
            }
        }
        u16::BITS - rarest.leading_zeros()
    }
}

/// The keys from `start`, which is no goal, to a goal. It gives up at a limit, and past the budget's most states.
pub(super) fn way<const N: usize>(
    kernel: &dyn Kernel<N>,
    start: Key<N>,
    score: &dyn Fn(&Placement) -> u32,
    budget: &Budget<'_>,
) -> Option<Vec<Key<N>>> {
    let (mut seen, mut lease) = (HashSet::from_iter([start]), budget.memory().empty_lease());
    // Each node is a key and the place of its parent.
    let (mut nodes, mut open) = (vec![(start, 0)], BTreeMap::from([((0, 0), vec![0])]));
    let mut novelty = Novelty(vec![0; 1 << COUNTER_BITS]);
    let (mut children, mut goals) = (Vec::new(), Vec::new());
    loop {
        let mut first = open.first_entry()?;
        let Some(parent) = first.get_mut().pop() else {
            first.remove();
            continue;
        };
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
            let placement = kernel.decode(&child);
            let score = score(&placement);
            open.entry((novelty.note(&placement, score / STEP_WEIGHT), score)).or_default().push(nodes.len());
            nodes.push((child, parent));
        }
    }
}
