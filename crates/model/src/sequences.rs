//! An automaton that rejects redundant sequences of moves.
//!
//! Sequences are listed shortest first, and then in move order. One is dropped if its conditions contradict
//! each other, or if an earlier one has the same effect and asks for no more of the position. The first
//! shortest solution holds no such sequence, since the earlier one could stand in for it. A state is the
//! longest ending of the moves so far whose continuations were listed.

use crate::group::Permutation;
use fewest_space::{Length, Memory};
use foldhash::HashMap;

use crate::{Definition, PieceCounts};

const MOST_SEQUENCES: u64 = 1 << 15;
/// The most continuations to try, and sequences to compare them with.
const MOST_WORK: usize = 1 << 22;

/// A move that may come next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    /// The move's place among those that the pieces allow.
    pub(crate) step: u16,
    /// The state after it.
    pub(crate) state: u16,
    /// Whether the moves before it make it legal.
    pub(crate) is_sure: bool,
}

/// The moves worth trying after others. State 0 is that before any move.
#[derive(Debug)]
pub struct Sequences {
    /// Where each state's edges begin, and then where the last one's end.
    firsts: Vec<u32>,
    edges: Vec<Edge>,
}

struct Sequence {
    effect: Permutation,
    /// The kinds that cells must hold before the first move.
    needs: Vec<(u8, u8)>,
    cost: Length,
    moves: u32,
    /// The sequence without its first move.
    ending: u16,
}

impl Sequences {
    /// Lists sequences for a few hundredths of a second, or as many as fit.
    pub fn new(definition: &Definition, pieces: &PieceCounts, memory: &Memory) -> Self {
        let bytes_each = 2 * definition.cells() as u64 + 256;
        let affordable = (memory.free() / 2 / bytes_each).min(MOST_SEQUENCES);
        let lease = memory.lease(affordable * bytes_each);
        let most = if lease.is_ok() { affordable as usize } else { 0 };
        let moves = pieces.conditions(definition);
        let nothing = Permutation::identity(definition.cells());
        let mut by_effect = HashMap::from_iter([(nothing.clone(), vec![0])]);
        let mut kept = vec![Sequence { effect: nothing, needs: Vec::new(), cost: 0, moves: 0, ending: 0 }];
        // Until the end, an edge leads to the sequence that it makes.
        let mut automaton = Self { firsts: vec![0], edges: Vec::new() };
        let (mut listed, mut work) = (0, 0);
        while listed == 0 || listed < kept.len() && kept.len() < most && work < MOST_WORK {
            let continuations = match listed {
                0 => (0..moves.len() as u16).map(|step| Edge { step, state: 0, is_sure: false }).collect(),
                _ => automaton.after(kept[listed].ending).to_vec(),
            };
            work += continuations.len();
            for Edge { step, state: ending, .. } in continuations {
                let (name, conditions) = &moves[usize::from(step)];
                let Some(needs) = kept[listed].needs_with(conditions, pieces) else { continue };
                let effect = kept[listed].effect.then(definition.effect(*name));
                let rivals: &mut Vec<usize> = by_effect.entry(effect.clone()).or_default();
                work += rivals.len() + definition.cells() / 4;
                let (cost, length) = (kept[listed].cost + definition.cost(*name), kept[listed].moves + 1);
                // Of equal costs, a sequence of fewer moves may come later in move order.
                let is_better =
                    |rival: &Sequence| rival.cost < cost || rival.cost == cost && rival.moves == length;
                if !rivals.iter().any(|&rival| {
                    is_better(&kept[rival]) && kept[rival].needs.iter().all(|need| needs.contains(need))
                }) {
                    rivals.push(kept.len());
                    let is_sure = needs.len() == kept[listed].needs.len();
                    automaton.edges.push(Edge { step, state: kept.len() as u16, is_sure });
                    kept.push(Sequence { effect, needs, cost, moves: length, ending });
                }
            }
            automaton.firsts.push(automaton.edges.len() as u32);
            listed += 1;
        }
        for edge in &mut automaton.edges {
            while usize::from(edge.state) >= listed {
                edge.state = kept[usize::from(edge.state)].ending;
            }
        }
        automaton
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.firsts.capacity() * size_of::<u32>() + self.edges.capacity() * size_of::<Edge>()
    }

    /// The moves to try in a state, in move order.
    #[inline(always)]
    pub(crate) fn after(&self, state: u16) -> &[Edge] {
        let state = usize::from(state);
        &self.edges[self.firsts[state] as usize..self.firsts[state + 1] as usize]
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
            states = states.iter().flat_map(|&state| sequences.after(state)).map(|edge| edge.state).collect();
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
