//! The moves that are worth trying after others.
//!
//! Sequences are listed shortest first and then in move order. One whose effect an earlier one has is redundant.
//! Where positions are banned, the earlier one must also be legal wherever the later is: a single move, or two
//! that share no cell in the other order.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use fewest_ida::Automaton;
use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::group::Permutation;

/// Sequences of three moves or more are listed while there are at most this many of a length.
const MOST_SEQUENCES: usize = 1 << 13;
const LONGEST: usize = 8;

/// An automaton as a table. State 0 is that before any move.
pub(crate) struct Pruning {
    moves: usize,
    /// The state after each move from each state, at `state * moves + move`.
    next: Vec<Option<NonZeroU32>>,
    /// From here on there is a state for each move, which refuses only what merges with that move.
    first_merging: u32,
    /// Whether many redundant sequences seem too long to be known.
    pub(crate) misses_many: bool,
}

impl Pruning {
    /// `moves` all differ.
    pub(crate) fn new(moves: &[Permutation], has_bans: bool) -> Self {
        let nothing = Permutation::identity(moves[0].sources().len());
        let effect_of =
            |sequence: &[usize]| sequence.iter().fold(nothing.clone(), |all, &step| all.then(&moves[step]));
        // Only the hash of an effect is kept, and a match is confirmed by playing the sequence again.
        let hash = |effect: &Permutation| FixedState::default().hash_one(effect);
        let (mut known, mut kept, mut done) =
            (HashMap::from_iter([(hash(&nothing), 0)]), vec![Vec::new()], 0);
        let (mut redundant, mut merges, mut misses_many) =
            (Vec::new(), vec![false; moves.len().pow(2)], has_bans);
        for length in 1..=if has_bans { 2 } else { LONGEST } {
            let layer = std::mem::replace(&mut done, kept.len())..done;
            if length > 2 && layer.len() * moves.len() > MOST_SEQUENCES {
                break;
            }
            let (automaton, before) = (Automaton::new(moves.len(), &redundant), redundant.len());
            for place in layer {
                let (sequence, effect) = (kept[place].clone(), effect_of(&kept[place]));
                let history = sequence
                    .iter()
                    .try_fold(automaton.start(), |history, &step| automaton.after(history, step));
                for step in (0..moves.len())
                    .filter(|&step| history.and_then(|history| automaton.after(history, step)).is_some())
                {
                    let (sequence, effect) = ([&sequence, &[step][..]].concat(), effect.then(&moves[step]));
                    let earlier = known
                        .get(&hash(&effect))
                        .map(|&place| &kept[place])
                        .filter(|&earlier| effect_of(earlier) == effect)
                        .map(Vec::len);
                    if length == 2 && earlier.is_some_and(|earlier| earlier < 2) {
                        merges[sequence[0] * moves.len() + step] = true;
                    }
                    let is_swapped = || {
                        step < sequence[0]
                            && moves[step].moved().all(|cell| moves[sequence[0]].source(cell) == cell)
                    };
                    if earlier.is_some_and(|earlier| !has_bans || earlier < 2 || is_swapped()) {
                        redundant.push(sequence);
                    } else {
                        known.insert(hash(&effect), kept.len());
                        kept.push(sequence);
                    }
                }
            }
            misses_many = has_bans || length > 2 && 20 * (redundant.len() - before) > kept.len() - done;
        }
        let automaton = Automaton::new(moves.len(), &redundant);
        // The start is never entered again, so that 0 can stand for no state.
        let (mut histories, mut numbers, mut next) =
            (vec![automaton.start()], HashMap::default(), Vec::new());
        while let Some(&history) = histories.get(next.len() / moves.len()) {
            let number = |later| {
                NonZeroU32::new(*numbers.entry(later).or_insert_with(|| {
                    histories.push(later);
                    histories.len() as u32 - 1
                }))
            };
            next.push(automaton.after(history, next.len() % moves.len()).and_then(number));
        }
        let merging: Vec<_> = merges
            .iter()
            .enumerate()
            .map(|(place, &merges)| next[place % moves.len()].filter(|_| !merges))
            .collect();
        Self {
            moves: moves.len(),
            next: [next, merging].concat(),
            first_merging: histories.len() as u32,
            misses_many,
        }
    }

    /// The state after each move that is allowed.
    #[inline(always)]
    pub(crate) fn after(&self, state: u32) -> &[Option<NonZeroU32>] {
        &self.next[state as usize * self.moves..][..self.moves]
    }

    /// The state at the end of a shortest path whose other moves may be in any order.
    pub(crate) fn ending_in(&self, step: usize) -> u32 {
        self.first_merging + step as u32
    }

    /// The number of sequences of each length, from 0.
    pub(crate) fn sequences(&self) -> impl Iterator<Item = f64> {
        let longer = |counts: &Vec<f64>| {
            let mut longer = vec![0.0; self.first_merging as usize];
            for (state, count) in (0..).zip(counts) {
                self.after(state).iter().flatten().for_each(|next| longer[next.get() as usize] += count);
            }
            Some(longer)
        };
        std::iter::successors(Some(vec![1.0]), longer).map(|counts| counts.iter().sum())
    }
}
