//! Scores a position for a beam, from nothing but the moves and the goal.

use std::collections::VecDeque;

use crate::group::Permutation;

/// A pair of neighbours that the goal lacks weighs as much as this many pieces one move from home.
const GAP_WEIGHT: i32 = 64;

/// Adds up how far each piece is from a cell that wants its kind. Where moves keep most cells beside their
/// neighbours, as flips of pancakes do, it also counts the gaps (Helmert, 2010).
pub(crate) struct BeamScorer {
    /// By cell and kind.
    distances: Vec<[u16; 256]>,
    /// For each two kinds, whether they are neighbours in the goal. It is empty where gaps say little.
    neighbours: Vec<[bool; 256]>,
}

impl BeamScorer {
    /// A guide to a goal that may leave cells open.
    pub(crate) fn new(moves: &[Permutation], goal: &[Option<u8>]) -> Self {
        let mut sources = vec![Vec::new(); goal.len()];
        for (cell, source) in
            moves.iter().flat_map(|effect| effect.moved().map(|cell| (cell, effect.source(cell))))
        {
            if !sources[cell].contains(&source) {
                sources[cell].push(source);
            }
        }
        let mut distances = vec![[0; 256]; goal.len()];
        for kind in (0..=u8::MAX).filter(|&kind| goal.contains(&Some(kind))) {
            let mut is_seen: Vec<bool> = goal.iter().map(|&wanted| wanted == Some(kind)).collect();
            let mut queue: VecDeque<(usize, u16)> =
                (0..goal.len()).filter(|&cell| is_seen[cell]).map(|cell| (cell, 0)).collect();
            while let Some((cell, steps)) = queue.pop_front() {
                distances[cell][usize::from(kind)] = steps.saturating_mul(steps + 3) / 4;
                queue.extend(
                    sources[cell]
                        .iter()
                        .filter(|&&source| !std::mem::replace(&mut is_seen[source], true))
                        .map(|&source| (source, steps + 1)),
                );
            }
        }
        let broken: usize = moves
            .iter()
            .map(|effect| effect.sources().windows(2).filter(|pair| pair[0].abs_diff(pair[1]) != 1).count())
            .sum();
        let mut neighbours = Vec::new();
        if 3 * broken <= moves.iter().map(|effect| effect.moved().count()).sum() && !goal.contains(&None) {
            neighbours = vec![[false; 256]; 256];
            for (one, other) in goal
                .iter()
                .flatten()
                .zip(goal.iter().flatten().skip(1))
                .map(|(&one, &other)| (usize::from(one), usize::from(other)))
            {
                (neighbours[one][other], neighbours[other][one]) = (true, true);
            }
        }
        Self { distances, neighbours }
    }

    /// Lower nearer the goal. `kinds` may be padded.
    #[inline(always)]
    pub(crate) fn score(&self, kinds: &[u8]) -> i32 {
        let away = self
            .distances
            .iter()
            .zip(kinds)
            .map(|(distances, &kind)| i32::from(distances[usize::from(kind)]))
            .sum();
        if self.neighbours.is_empty() {
            return away;
        }
        let gaps = kinds[..self.distances.len()]
            .windows(2)
            .filter(|pair| !self.neighbours[usize::from(pair[0])][usize::from(pair[1])])
            .count();
        away + GAP_WEIGHT * gaps as i32
    }
}
