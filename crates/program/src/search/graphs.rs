//! A program as the searches see it: by keys of a fixed width, or by ranks.

use fewest_packed::{Spread, Width};
use fewest_parallel::{GoalsAmong, Key, Transition};
use fewest_space::{Direction, Graph, Reversal};

use super::objective::Objective;
use crate::evaluator::{Evaluator, with_results};
use crate::kernel::{BLOCK, Wanted};

/// The moves between keys, of which those `forward` are taken for the moves forwards.
#[derive(Clone, Copy)]
pub(super) struct Keyed<'a> {
    pub(super) objective: &'a Objective,
    pub(super) forward: Direction,
}

/// The same between ranks.
pub(super) struct Ranked<'a>(pub(super) Keyed<'a>);

pub(super) fn key<const N: usize>(words: &[u64]) -> Key<N> {
    words.as_chunks().0[0]
}

impl<'a> Keyed<'a> {
    pub(super) fn new(objective: &'a Objective) -> Self {
        Self { objective, forward: Direction::Forward }
    }

    fn evaluator(&self) -> &'a Evaluator {
        &self.objective.puzzle.0.evaluator
    }

    fn way(&self, direction: Direction) -> Direction {
        if direction == Direction::Forward { self.forward } else { self.forward.opposite() }
    }

    /// Gives `search` the moves with their costs from some keys, and the test for goals.
    pub(super) fn with_spread<const N: usize, R>(
        &self,
        origins: &[u64],
        search: impl FnOnce(Spread<'_, Key<N>>, GoalsAmong<'_, Key<N>>) -> R,
    ) -> R
    where
        Key<N>: Width,
    {
        let moves = &|parents: &[Key<N>], children: &mut Vec<Key<N>>, transitions: &mut Vec<Transition>| {
            self.evaluator().expand(
                self.forward,
                parents.as_flattened(),
                Wanted::KeysAndMoves,
                &mut |made| {
                    children.extend_from_slice(made.keys.as_chunks().0);
                    transitions.extend_from_slice(&made.transitions);
                },
            );
        };
        search(Spread { moves, origins: origins.as_chunks().0.to_vec(), heap_bytes: 0 }, &|keys, goals| {
            self.objective
                .goals_among(keys.as_flattened(), &mut |found| goals.extend_from_slice(found.as_chunks().0));
        })
    }

    /// For each of some keys, whether it is a position and has a neighbour that is `wanted`.
    fn are_adjacent(&self, direction: Direction, keys: &[u64], wanted: &dyn Fn(&[u64]) -> bool) -> Vec<bool> {
        let (evaluator, words) = (self.evaluator(), self.evaluator().layout.words);
        let mut is_adjacent = vec![false; keys.len() / words];
        for (keys, is_adjacent) in keys.chunks(BLOCK * words).zip(is_adjacent.chunks_mut(BLOCK)) {
            evaluator.expand(self.way(direction), keys, Wanted::KeysAndMoves, &mut |made| {
                for (neighbour, &Transition { parent, .. }) in
                    made.keys.chunks_exact(words).zip(&made.transitions)
                {
                    is_adjacent[parent as usize] = is_adjacent[parent as usize] || wanted(neighbour);
                }
            });
            if let Some(require) = &evaluator.require {
                let mut is_position = vec![false; is_adjacent.len()];
                with_results(require, keys, Wanted::KeysAndMoves, |kept| {
                    kept.transitions.iter().for_each(|kept| is_position[kept.parent as usize] = true);
                });
                is_adjacent
                    .iter_mut()
                    .zip(is_position)
                    .for_each(|(is_adjacent, is_position)| *is_adjacent &= is_position);
            }
        }
        is_adjacent
    }
}

fn keep<K>(keys: &mut Vec<K>, is_kept: Vec<bool>) {
    let mut is_kept = is_kept.into_iter();
    keys.retain(|_| is_kept.next() == Some(true));
}

impl<const N: usize> Graph<Key<N>> for Keyed<'_> {
    fn expand(
        &self,
        direction: Direction,
        parents: &[Key<N>],
        children: &mut Vec<Key<N>>,
        mut goals: Option<&mut Vec<Key<N>>>,
    ) {
        self.evaluator().expand(self.way(direction), parents.as_flattened(), Wanted::Keys, &mut |made| {
            children.extend_from_slice(made.keys.as_chunks().0);
            if let Some(goals) = &mut goals {
                self.objective
                    .goals_among(&made.keys, &mut |found| goals.extend_from_slice(found.as_chunks().0));
            }
        });
    }

    fn reversal(&self) -> Reversal {
        self.evaluator().reversal
    }

    fn least_batch(&self) -> usize {
        BLOCK
    }

    fn retain_adjacent(
        &self,
        direction: Direction,
        keys: &mut Vec<Key<N>>,
        wanted: &dyn Fn(&Key<N>) -> bool,
    ) {
        keep(keys, self.are_adjacent(direction, keys.as_flattened(), &|words| wanted(&key(words))));
    }
}

impl Ranked<'_> {
    fn with_keys<R>(&self, ranks: &[u64], take: impl FnOnce(&[u64], &dyn Fn(&[u64]) -> u64) -> R) -> R {
        let (layout, mut keys) = (&self.0.evaluator().layout, Vec::new());
        if layout.is_dense() {
            return take(ranks, &|key| key[0]);
        }
        ranks.iter().for_each(|&rank| layout.unrank(rank, &mut keys));
        take(&keys, &|key| layout.rank(key))
    }
}

/// It serves tables and counts, which look for no goals.
impl Graph<u64> for Ranked<'_> {
    fn expand(
        &self,
        direction: Direction,
        parents: &[u64],
        children: &mut Vec<u64>,
        _: Option<&mut Vec<u64>>,
    ) {
        let evaluator = self.0.evaluator();
        self.with_keys(parents, |keys, rank| {
            evaluator.expand(self.0.way(direction), keys, Wanted::Keys, &mut |made| match evaluator
                .layout
                .is_dense()
            {
                true => children.extend_from_slice(&made.keys),
                false => children.extend(made.keys.chunks_exact(evaluator.layout.words).map(rank)),
            });
        });
    }

    fn reversal(&self) -> Reversal {
        self.0.evaluator().reversal
    }

    fn least_batch(&self) -> usize {
        BLOCK
    }

    fn retain_adjacent(&self, direction: Direction, ranks: &mut Vec<u64>, wanted: &dyn Fn(&u64) -> bool) {
        let is_kept = self
            .with_keys(ranks, |keys, rank| self.0.are_adjacent(direction, keys, &|key| wanted(&rank(key))));
        keep(ranks, is_kept);
    }
}
