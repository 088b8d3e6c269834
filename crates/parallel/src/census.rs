//! Counts the states at each distance from a start.

use std::collections::BinaryHeap;

use fewest_space::Direction::Forward;
use fewest_space::platform::HAS_FILES;
use fewest_space::{Blocked, Budget, Census, Counters, Detail, FARTHEST_KEPT, Graph, Length, Limit, Slot};

use crate::sweep::Sweep;
use crate::two_bit::TwoBitWalk;
use crate::{Growth, Layers, State, Until, disk};

/// Counts a graph of `size` ranks in two bits each, or else in a scratch folder. Fails at once if neither can be had.
pub fn census_ranked(
    graph: &dyn Graph<u64>,
    size: u64,
    start: u64,
    budget: &Budget<'_>,
) -> Result<Census<u64>, Limit> {
    if HAS_FILES
        && budget.scratch.is_some()
        && let Some(census) = disk::census_ranked(graph, size, start, budget)
    {
        return census;
    }
    let mut walk = TwoBitWalk::new(size, Forward, budget.memory())?;
    walk.seed(start);
    Ok(count_layers(start, budget, |_| {
        walk.advance(graph, budget)?;
        let candidates = if walk.is_listed() { usize::MAX } else { FARTHEST_KEPT };
        Ok((walk.len(), least(walk.ranks().take(candidates))))
    }))
}

/// Counts a blocked space in one bit a state, or else in a scratch folder. Fails at once if neither can be had.
pub fn census_blocked(space: &impl Blocked, start: Slot, budget: &Budget<'_>) -> Result<Census<Slot>, Limit> {
    if HAS_FILES && let Some(census) = disk::census_blocked(space, start, budget) {
        return census;
    }
    let mut sweep = Sweep::counting(space, start, budget.memory())?;
    Ok(count_layers(start, budget, |depth| {
        let layer = sweep.advance(space, budget)?;
        budget.report_layer(depth, layer.states, sweep.states(), Some(space.states()));
        Ok((layer.states, least(layer.samples.into_iter())))
    }))
}

/// Counts any graph from some origins, which all differ, in an empty store.
pub fn census<K: State + Ord>(
    graph: &dyn Graph<K>,
    layers: &mut dyn Layers<K>,
    origins: Vec<K>,
    budget: &Budget<'_>,
) -> Census<K> {
    let mut total = origins.len() as u64;
    let first = (total, least(origins.iter()).into_iter().cloned().collect());
    let budget = &Budget { detail: Detail::Length, ..*budget };
    let seeded = layers.seed(Forward, origins, budget);
    count_layers_from(first, budget, |depth| {
        seeded?;
        let until = if budget.check_length(depth).is_ok() { Until::End } else { Until::Anything };
        let found =
            layers.grow(&Growth { graph, direction: Forward, until, budget }, &mut Counters::default())?;
        if until == Until::Anything {
            return Ok((found.len() as u64, found));
        }
        let width = layers.width(Forward) as u64;
        total += width;
        budget.report_layer(depth, width, total, None);
        Ok((width, layers.least(depth)))
    })
}

/// Calls `advance(depth)` for each layer's size and first few states, until one is empty or a limit is met.
///
/// It looks one layer past the greatest length, which alone can tell that nothing lies deeper.
pub fn count_layers<T>(
    start: T,
    budget: &Budget<'_>,
    advance: impl FnMut(Length) -> Result<(u64, Vec<T>), Limit>,
) -> Census<T> {
    count_layers_from((1, vec![start]), budget, advance)
}

fn count_layers_from<T>(
    (origins, farthest): (u64, Vec<T>),
    budget: &Budget<'_>,
    mut advance: impl FnMut(Length) -> Result<(u64, Vec<T>), Limit>,
) -> Census<T> {
    if origins == 0 {
        return Census::empty(None);
    }
    let mut census = Census { layers: vec![origins], farthest, stopped: None };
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
