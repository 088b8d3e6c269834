//! Counts the states at each distance from a start.

use std::collections::BinaryHeap;

use fewest_space::{
    Blocked, Budget, Census, Counters, FARTHEST_KEPT, Length, Limit, Ranked, Reversible, Slot, Space,
};

use crate::hashed::Hashed;
use crate::listed::Walk;
use crate::sweep::Sweep;
use crate::two_bit::{Direction, TwoBitWalk};

/// Counts a ranked space in two bits a state. Fails at once if those cannot be had.
pub fn census_ranked<S: Ranked + Reversible>(
    space: &S,
    start: &S::State,
    budget: &Budget<'_>,
) -> Result<Census<S::State>, Limit> {
    let mut walk = TwoBitWalk::new(space.size(), Direction::Forward, budget.memory())?;
    walk.seed(space.rank(start));
    let census = count_layers(space.rank(start), budget, |_| {
        walk.advance(space, budget)?;
        let candidates = if walk.is_listed() { usize::MAX } else { FARTHEST_KEPT };
        Ok((walk.len(), least(walk.ranks().take(candidates))))
    });
    Ok(census.map(|rank| space.unrank(rank)))
}

/// Counts a blocked space in one bit a state. Fails at once if those cannot be had.
pub fn census_blocked(space: &impl Blocked, start: Slot, budget: &Budget<'_>) -> Result<Census<Slot>, Limit> {
    let mut sweep = Sweep::counting(space, start, budget.memory())?;
    Ok(count_layers(start, budget, |depth| {
        let layer = sweep.advance(space, budget)?;
        budget.report_layer(depth, layer.states, sweep.states(), Some(space.states()));
        Ok((layer.states, least(layer.samples.into_iter())))
    }))
}

/// Counts any space, over a concurrent hash set.
pub fn census_hashed<S: Space<State: Ord>>(
    space: &S,
    start: &S::State,
    budget: &Budget<'_>,
) -> Census<S::State> {
    let walk = Walk::new(space, Hashed::new(budget.threads().count()), budget);
    let mut layer = walk.first_layer(start);
    count_layers(start.clone(), budget, |depth| {
        if budget.check_length(depth).is_err() {
            return Ok((walk.goes_on(&layer).into(), Vec::new()));
        }
        layer = walk.next_layer(&layer, depth, &mut Counters::default())?;
        Ok((layer.len() as u64, least(layer.states()).into_iter().cloned().collect()))
    })
}

/// Calls `advance(depth)` for each layer's size and first few states, until one is empty or a limit is met.
///
/// It looks one layer past the greatest length, which alone can tell that nothing lies deeper.
pub fn count_layers<T>(
    start: T,
    budget: &Budget<'_>,
    mut advance: impl FnMut(Length) -> Result<(u64, Vec<T>), Limit>,
) -> Census<T> {
    let mut census = Census { layers: vec![1], farthest: vec![start], stopped: None };
    for depth in 1.. {
        match (advance(depth), budget.check_length(depth)) {
            (Ok((0, _)), _) => break,
            (_, Err(limit)) | (Err(limit), _) => return Census { stopped: Some(limit), ..census },
            (Ok((count, first_few)), Ok(())) => {
                census.layers.push(count);
                census.farthest = first_few;
            }
        }
    }
    census
}

/// The least few of `items`, ascending.
pub(crate) fn least<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = BinaryHeap::new();
    for item in items {
        if kept.len() < FARTHEST_KEPT {
            kept.push(item);
        } else if let Some(mut greatest) = kept.peek_mut().filter(|greatest| item < **greatest) {
            *greatest = item;
        }
    }
    kept.into_sorted_vec()
}
