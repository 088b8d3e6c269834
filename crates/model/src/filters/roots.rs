//! The positions from which the walks that fill a filter begin.
//!
//! A filter needs one image of each position, so a walk begins at a seed: one of each set of images at a small depth.
//! Where the hash covers inverses, it needs only one of a position and its inverse. Write a shortest sequence as
//! `A M B`, with `A` as long as `B`. Its inverse has the inverse of `M` in the middle, so of each middle and its inverse
//! only one is played, which spares about two fifths of the work.

use std::ops::RangeInclusive;

use crate::filters::analysis::{Analysis, Seed};
use crate::group::Permutation;

/// A seed or a middle costs about as much as a few dozen nodes.
const NODES_PER_SEED: f64 = 400.0;
const SEEDS: RangeInclusive<usize> = 64..=1 << 18;
const MOST_MIDDLES: usize = 1 << 16;
/// Most shorter middles are images of their own inverses.
const SHORTEST_MIDDLE: usize = 3;

struct Middle {
    effect: Permutation,
    first: usize,
    last: usize,
}

pub(crate) struct Roots {
    seeds: Vec<Seed>,
    /// If there are any, each seed is followed by each.
    middles: Vec<Middle>,
    /// The moves from a root to the filter's depth.
    pub(crate) left: usize,
}

impl Roots {
    /// Those for a filter of `depth`, in about `bytes` at most.
    pub(crate) fn new(analysis: &Analysis, depth: usize, bytes: u64) -> Self {
        let affordable = bytes / (2 * analysis.goal.len() as u64 + 100);
        let most = ((analysis.layers[depth] / NODES_PER_SEED) as usize)
            .min(affordable as usize)
            .clamp(*SEEDS.start(), *SEEDS.end());
        let lengths = analysis.pruning.automaton.counts().take(depth).enumerate().skip(SHORTEST_MIDDLE);
        let middle = lengths
            .filter(|&(length, count)| length % 2 == depth % 2 && count <= most.min(MOST_MIDDLES) as f64)
            .last();
        middle.and_then(|(length, _)| Self::with_middles(analysis, depth, length, most)).unwrap_or_else(
            || {
                let (seeds, reached) = analysis.seeds(depth, most, drop);
                Self { seeds, middles: Vec::new(), left: depth - reached }
            },
        )
    }

    fn with_middles(analysis: &Analysis, depth: usize, length: usize, most_seeds: usize) -> Option<Self> {
        let left = analysis.covers_inverse.then_some((depth - length) / 2)?;
        let (seeds, reached) = analysis.seeds(left, most_seeds, drop);
        (reached == left).then(|| Self { seeds, middles: middles(analysis, length), left })
    }

    pub(crate) fn count(&self) -> usize {
        self.seeds.len() * self.middles.len().max(1)
    }

    /// `None` where a seed's last move merges with a middle's first.
    pub(crate) fn get(&self, analysis: &Analysis, index: usize) -> Option<Seed> {
        let (position, state) = &self.seeds[index % self.seeds.len()];
        let Some(middle) = self.middles.get(index / self.seeds.len()) else {
            return Some((position.clone(), *state));
        };
        analysis.pruning.automaton.after(*state, middle.first)?;
        Some((middle.effect.apply(position), analysis.pruning.ending_in[middle.last]))
    }
}

/// The sequences of `length` moves whose least image is no greater than that of their inverse.
fn middles(analysis: &Analysis, length: usize) -> Vec<Middle> {
    let Analysis { moves, pruning, symmetries, goal, .. } = analysis;
    let mut layer = vec![(Permutation::identity(goal.len()), pruning.automaton.start(), None)];
    for _ in 0..length {
        let longer = layer.iter().flat_map(|(effect, state, ends)| {
            pruning.automaton.row(*state).iter().enumerate().filter_map(move |(step, &state)| {
                let (first, _) = ends.unwrap_or((step, step));
                state.allowed().map(|state| (effect.then(&moves[step]), state, Some((first, step))))
            })
        });
        layer = longer.collect();
    }
    let least = |effect: &Permutation| symmetries.least_image(effect.sources());
    let kept = layer.into_iter().filter(|(effect, ..)| least(effect) <= least(&effect.inverse()));
    kept.filter_map(|(effect, _, ends)| ends.map(|(first, last)| Middle { effect, first, last })).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{Definition, Rule, Task};

    /// The turns of three cells in a row, anywhere on a ring. Some commute, and the ring can be turned and mirrored.
    fn ring() -> Analysis {
        let mut definition = Definition::twisty(vec![0; 24]);
        for first in (0..24).step_by(2) {
            for cycle in [[first, (first + 2) % 24, first + 1], [first, first + 1, (first + 2) % 24]] {
                definition.add(Rule { name: String::new(), cycles: vec![cycle.into()], when: Vec::new() });
            }
        }
        Analysis::new(&definition, &Task::of_position(&definition, &definition.goal()).objective).unwrap()
    }

    #[test]
    fn half_of_the_middles_reach_the_hash_of_every_position() {
        let analysis = ring();
        let key = |position: &[u8]| analysis.hasher.sums(position).key();
        for (depth, length) in [(5, 3), (6, 2), (4, 2)] {
            let roots = Roots::with_middles(&analysis, depth, length, usize::MAX / 8).unwrap();
            let all = analysis.pruning.automaton.counts().nth(length).unwrap();
            assert!(length < SHORTEST_MIDDLE || (roots.middles.len() as f64) < 0.7 * all);
            let mut layer: Vec<Seed> =
                (0..roots.count()).filter_map(|index| roots.get(&analysis, index)).collect();
            for _ in 0..roots.left {
                let children = layer.iter().flat_map(|(position, state)| {
                    let moves = analysis.moves.iter().zip(analysis.pruning.automaton.row(*state));
                    moves.filter_map(|(effect, &state)| Some((effect.apply(position), state.allowed()?)))
                });
                layer = children.collect();
            }
            let reached: HashSet<u64> = layer.iter().map(|(position, _)| key(position)).collect();
            let (wanted, _) = analysis.seeds(depth, usize::MAX / 8, drop);
            assert!(
                wanted.len() > 100 && wanted.iter().all(|(position, _)| reached.contains(&key(position)))
            );
        }
    }
}
