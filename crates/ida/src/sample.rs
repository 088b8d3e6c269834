//! Predicts the size of an iteration by stratified sampling (Chen, 1992; Lelis, Zilles and Holte, 2013).
//!
//! Nodes of one depth whose heuristics are equal have subtrees of much the same size. So the tree is walked a
//! level at a time, keeping a few nodes of each such stratum, each with the weight of those that it stands for.
//! If 900 nodes of a level have h = 40 and 3 are kept, each child of those counts 300 times.

use fewest_space::{Budget, Length, Limit};

use crate::any_informed::{AnyInformed, Branch};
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
pub fn sample(
    root: &dyn AnyInformed,
    automaton: &Automaton,
    threshold: Length,
    width: usize,
    budget: &Budget<'_>,
) -> Result<Sample, Limit> {
    let mut layer = vec![(
        root.after(&[]).0,
        Link { history: automaton.start(), left: threshold, weight: root.facts().work_per_node },
    )];
    let grain = threshold.saturating_sub(root.facts().heuristic.unwrap_or(0)) / MOST_STRATA / 2 + 1;
    let (mut sample, mut children, mut offset) = (Sample::default(), Vec::new(), (width as f64).sqrt());
    let mut listed = Vec::new();
    while !layer.is_empty() {
        budget.check_time()?;
        children.clear();
        for (parent, (position, link)) in layer.iter_mut().enumerate() {
            position.children(automaton, link.history, link.left, &mut listed);
            for &Branch { step, cost, history, needed } in &listed {
                sample.nodes += link.weight;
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
                    next.push((layer[parent].0.after(&[step]).0, Link { weight, ..link }));
                }
            }
        }
        layer = next;
    }
    Ok(sample)
}
