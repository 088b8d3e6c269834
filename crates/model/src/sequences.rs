//! What sequences of moves do and ask for, for finding the redundant ones.
//!
//! One is dropped if its conditions contradict each other, or if an earlier one has the same effect and asks for no more
//! of the position.

use std::cell::Cell;
use std::hash::BuildHasher;

use fewest_ida::{Continuations, Extension, Finder};
use fewest_space::{Length, Memory};
use foldhash::quality::FixedState;

use crate::group::Permutation;
use crate::{Definition, PieceCounts};

const MOST_SEQUENCES: u64 = 1 << 15;
/// The most continuations to try, and sequences to compare them with.
const MOST_WORK: usize = 1 << 22;

/// The moves worth trying after others, numbered among those that the pieces allow.
#[derive(Debug)]
pub struct Sequences(pub(crate) Continuations);

struct Sequence {
    effect: Permutation,
    /// The kinds that cells must hold before the first move.
    needs: Vec<(u8, u8)>,
    cost: Length,
    moves: u32,
}

impl Sequences {
    /// Lists sequences for a few hundredths of a second, or as many as fit.
    pub fn new(definition: &Definition, pieces: &PieceCounts, memory: &Memory) -> Self {
        let bytes_each = 2 * definition.cells() as u64 + 256;
        let affordable = (memory.free() / 2 / bytes_each).min(MOST_SEQUENCES);
        let lease = memory.lease(affordable * bytes_each);
        let most = if lease.is_ok() { affordable as usize } else { 0 };
        let (moves, work) = (pieces.conditions(definition), Cell::new(0));
        let hash = |effect: &Permutation| FixedState::default().hash_one(effect);
        let then = |before: &Sequence, step: usize| {
            let (name, conditions) = &moves[step];
            work.update(|work| work + 1);
            let needs = before.needs_with(conditions, pieces)?;
            work.update(|work| work + definition.cells() / 4);
            let (effect, cost) =
                (before.effect.then(definition.effect(*name)), before.cost + definition.cost(*name));
            let (hash, is_sure) = (hash(&effect), needs.len() == before.needs.len());
            Some(Extension {
                sequence: Sequence { effect, needs, cost, moves: before.moves + 1 },
                hash,
                is_sure,
            })
        };
        let replaces = |earlier: &Sequence, later: &Sequence| {
            work.update(|work| work + 1);
            // Of equal costs, a sequence of fewer moves may come later in move order.
            let is_better =
                earlier.cost < later.cost || earlier.cost == later.cost && earlier.moves == later.moves;
            is_better
                && earlier.effect == later.effect
                && earlier.needs.iter().all(|need| later.needs.contains(need))
        };
        let effect = Permutation::identity(definition.cells());
        let (nothing, empty) = (hash(&effect), Sequence { effect, needs: Vec::new(), cost: 0, moves: 0 });
        let mut finder = Finder::new(moves.len(), empty, nothing);
        loop {
            finder.extend(1, then, replaces);
            if finder.waiting() == 0 || finder.kept() >= most || work.get() >= MOST_WORK {
                return Self(finder.continuations());
            }
        }
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl Sequence {
    /// What this sequence and one more move need, unless no position has it.
    fn needs_with(&self, conditions: &[(u8, u8)], pieces: &PieceCounts) -> Option<Vec<(u8, u8)>> {
        let mut more = Vec::new();
        for &(cell, kind) in conditions {
            let origin = self.effect.source(cell.into()) as u8;
            match self.needs.iter().find(|&&(cell, _)| cell == origin) {
                Some(&(_, needed)) if needed == kind => {}
                Some(_) => return None,
                None => {
                    let alike = self.needs.iter().chain(&more).filter(|&&(_, needed)| needed == kind).count();
                    if alike == usize::from(pieces.kind(kind).count) {
                        return None;
                    }
                    more.push((origin, kind));
                }
            }
        }
        more.extend(&self.needs);
        Some(more)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rule, Task};

    /// The number of sequences of each length from 1 that pass.
    fn passing(cycles: &[&[u8]], lengths: usize) -> Vec<usize> {
        let mut definition = Definition::new(&["A", "B", "C", "D", "E"]);
        for cycle in cycles {
            definition.add(Rule { name: String::new(), cycles: vec![cycle.to_vec()], when: Vec::new() });
        }
        let sequences = Sequences::new(
            &definition,
            &Task::of_position(&definition, &definition.goal()).objective.pieces,
            &Memory::new(1 << 30),
        );
        let mut states = vec![0];
        let mut advance = || {
            states =
                states.iter().flat_map(|&state| sequences.0.after(state)).map(|edge| edge.state).collect();
            states.len()
        };
        (0..lengths).map(|_| advance()).collect()
    }

    #[test]
    fn one_sequence_passes_for_each_effect() {
        assert_eq!(passing(&[&[0, 1], &[2, 3, 4], &[1, 0]], 4), [2, 2, 1, 0]);
        // Exchanges of neighbours: the permutations of five by their inversions.
        assert_eq!(
            passing(&[&[0, 1], &[1, 2], &[2, 3], &[3, 4]], 11),
            [4, 9, 15, 20, 22, 20, 15, 9, 4, 1, 0]
        );
    }
}
