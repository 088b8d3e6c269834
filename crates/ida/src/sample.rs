//! Predicts the size of an iteration by stratified sampling (Chen, 1992; Lelis, Zilles and Holte, 2013).
//!
//! Nodes of one depth whose heuristics are equal have subtrees of much the same size. So the tree is walked a
//! level at a time, keeping a few nodes of each such stratum, each with the weight of those that it stands for.
//! If 900 nodes of a level have h = 40 and 3 are kept, each child of those counts 300 times.

use fewest_space::{Budget, Informed, Length, Limit};

use crate::automaton::{Automaton, History};
use crate::least;

/// Where the heuristic has more values than this, neighbouring ones share a stratum.
const MOST_STRATA: Length = 32;

/// What an iteration would do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// The nodes that it would generate.
    pub nodes: f64,
    pub(crate) overshoot: Option<Length>,
}

#[derive(Clone, Copy)]
struct Link {
    history: History,
    left: Length,
    weight: f64,
}

/// Samples the iteration at `threshold`, with `width` nodes for each stratum. The result repeats.
#[inline(always)]
pub fn sample<E: Informed>(
    root: &E,
    automaton: &Automaton,
    threshold: Length,
    width: usize,
    budget: &Budget<'_>,
) -> Result<Sample, Limit> {
    let mut layer = vec![(root.clone(), Link { history: automaton.start(), left: threshold, weight: 1.0 })];
    let grain = threshold.saturating_sub(root.heuristic(Length::MAX).unwrap_or(0)) / MOST_STRATA / 2 + 1;
    let (mut sample, mut children, mut offset) = (Sample::default(), Vec::new(), (width as f64).sqrt());
    while !layer.is_empty() {
        budget.check_time()?;
        children.clear();
        for (parent, (position, link)) in layer.iter_mut().enumerate() {
            let mut from = 0;
            while let Some(step) = position.next_move(from) {
                from = step + 1;
                let Some(history) = automaton.after(link.history, step) else { continue };
                sample.nodes += link.weight;
                let (cost, undo) = (position.cost(step), position.apply(step));
                let needed = position
                    .heuristic(link.left.saturating_sub(cost))
                    .map(|heuristic| heuristic.saturating_add(cost));
                position.undo(step, undo);
                match needed.map(|needed| link.left.checked_sub(needed).ok_or_else(|| needed - link.left)) {
                    Some(Ok(slack)) => children.push((
                        slack / grain,
                        parent,
                        step,
                        Link { history, left: link.left - cost, ..*link },
                    )),
                    Some(Err(by)) => sample.overshoot = least(sample.overshoot, Some(by)),
                    None => {}
                }
            }
        }
        children.sort_by_key(|&(stratum, ..)| stratum);
        let mut next = Vec::new();
        for stratum in children.chunk_by(|one, other| one.0 == other.0) {
            // Draws at even distances through the weights, from an offset that never repeats.
            let pitch = stratum.iter().map(|(.., link)| link.weight).sum::<f64>() / width as f64;
            offset = (offset + std::f64::consts::GOLDEN_RATIO).fract();
            let mut reached = offset;
            for &(_, parent, step, link) in stratum {
                let before = reached.floor();
                reached += link.weight / pitch;
                let weight =
                    if stratum.len() <= width { link.weight } else { (reached.floor() - before) * pitch };
                if weight > 0.0 {
                    let mut position = layer[parent].0.clone();
                    position.apply(step);
                    next.push((position, Link { weight, ..link }));
                }
            }
        }
        layer = next;
    }
    Ok(sample)
}
