//! The moves that are worth trying after others, where they have no conditions.
//!
//! A sequence whose effect an earlier one has is redundant. Where positions are banned, the earlier one must also be
//! legal wherever the later is: a single move, or two that share no cell in the other order.

use std::hash::BuildHasher;

use fewest_ida::{Automaton, Extension, Finder, History};
use foldhash::quality::FixedState;

use crate::group::Permutation;

/// Sequences of three moves or more are listed while there are at most this many of a length.
const MOST_SEQUENCES: usize = 1 << 13;
const LONGEST: usize = 8;

pub(crate) struct Pruning {
    pub(crate) automaton: Automaton,
    /// For each move, the history at the end of a shortest path whose other moves may be in any order. It refuses only
    /// what merges with that move.
    pub(crate) ending_in: Vec<History>,
    /// Whether many redundant sequences seem too long to be known.
    pub(crate) misses_many: bool,
}

impl Pruning {
    /// `moves` all differ.
    pub(crate) fn new(moves: &[Permutation], has_bans: bool) -> Self {
        let nothing = Permutation::identity(moves[0].sources().len());
        // Only the hash of an effect is kept, and a match is confirmed by playing the sequence again.
        let effect_of =
            |sequence: &[usize]| sequence.iter().fold(nothing.clone(), |all, &step| all.then(&moves[step]));
        let hash = |sequence: &[usize]| FixedState::default().hash_one(effect_of(sequence));
        let then = |before: &Vec<usize>, step| {
            let sequence = [before, &[step][..]].concat();
            Some(Extension { hash: hash(&sequence), sequence, is_sure: true })
        };
        let (mut merges, mut misses_many) = (vec![false; moves.len().pow(2)], has_bans);
        let mut replaces = |earlier: &Vec<usize>, later: &Vec<usize>| match later[..] {
            _ if effect_of(earlier) != effect_of(later) => false,
            [first, second] if earlier.len() < 2 => {
                merges[first * moves.len() + second] = true;
                true
            }
            [first, second] if has_bans => {
                second < first && moves[second].moved().all(|cell| moves[first].source(cell) == cell)
            }
            _ => true,
        };
        let mut finder = Finder::new(moves.len(), Vec::new(), hash(&[]));
        for length in 1..=if has_bans { 2 } else { LONGEST } {
            if length > 2 && finder.waiting() * moves.len() > MOST_SEQUENCES {
                break;
            }
            let before = finder.redundant().len();
            finder.extend(finder.waiting(), then, &mut replaces);
            misses_many =
                has_bans || length > 2 && 20 * (finder.redundant().len() - before) > finder.waiting();
        }
        let mut automaton = Automaton::new(moves.len(), finder.redundant());
        let ending_in =
            merges.chunks(moves.len()).map(|merges| automaton.add_start(|step| merges[step])).collect();
        Self { automaton, ending_in, misses_many }
    }
}
