//! What a search that moves sparse words of states asks of a puzzle.

use crate::{Reversible, Space};

/// Up to 32 states that share a key, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word {
    /// What the states have in common.
    pub key: u32,
    /// Which of the key's states are meant.
    pub lanes: u32,
}

/// A space whose states are grouped in [`Word`]s, and in which every move can be undone.
pub trait Laned: Reversible + Space<State: Copy + Ord> {
    /// The number of keys.
    fn keys(&self) -> u64;

    /// A perfect hash of the keys.
    fn index(&self, key: u32) -> usize;

    /// The word that holds just `state`.
    fn word_of(&self, state: Self::State) -> Word;

    /// The state in one lane of a key.
    fn state_at(&self, key: u32, lane: usize) -> Self::State;

    /// Calls `put` with words that together hold the successors of `word`. Returns the number of moves.
    fn spread(&self, word: Word, put: impl FnMut(Word)) -> u32;

    /// A symmetry of the moves that is its own inverse and takes `start` to `goal`, if there is one.
    fn symmetry(&self, start: Self::State, goal: Self::State) -> Option<impl Fn(Word) -> Word + Sync>;
}
