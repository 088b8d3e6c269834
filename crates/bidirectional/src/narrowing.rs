//! The way back from a meeting, for searches whose layers are not in the order of a queue.

use fewest_space::{Budget, Detail, Length, Limit, Reversible};
use foldhash::HashSet;

use crate::Side::{self, Backward, Forward};

/// Narrows the forward layers to states that lead to a meeting, and walks those and then the backward layers in move
/// order. `depths` are those of the two sides, and `is_at` tells whether a side has a state at a depth.
pub(crate) fn path<S: Reversible>(
    space: &S,
    (start, meetings): (&S::State, impl IntoIterator<Item = S::State>),
    [forward, backward]: [Length; 2],
    is_at: impl Fn(Side, &S::State, Length) -> bool,
    budget: &Budget<'_>,
) -> Result<Vec<S::Move>, Limit> {
    let most_kept = if budget.detail == Detail::Canonical { usize::MAX } else { 1 };
    let mut on_the_way: Vec<HashSet<S::State>> = vec![meetings.into_iter().take(most_kept).collect()];
    let (mut lease, mut kept) = (budget.memory().empty_lease(), 0);
    for depth in (0..forward).rev() {
        budget.check_time()?;
        let mut parents = HashSet::default();
        for state in &on_the_way[on_the_way.len() - 1] {
            space.predecessors(state, |parent| {
                if parents.len() < most_kept && is_at(Forward, &parent, depth) {
                    parents.insert(parent);
                }
            });
        }
        kept += parents.len();
        lease.cover_table::<S::State>(kept, space.heap_bytes())?;
        on_the_way.push(parents);
    }
    Ok(space.follow(start, forward + backward, |left, child| match left.checked_sub(backward) {
        Some(to_meeting) => on_the_way[to_meeting as usize].contains(child),
        None => is_at(Backward, child, left),
    }))
}
