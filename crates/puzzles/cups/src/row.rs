//! A position of the frog puzzle.

use std::fmt;
use std::str::FromStr;

use fewest_encoding::Multiset;
use smallvec::SmallVec;

use super::Rules;

/// One to 64 cups, each empty or holding a frog named by an upper-case letter or a digit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Row(SmallVec<[u8; 32]>);

/// Why a word is not a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RowError {
    /// The number of cups is out of range.
    #[error("a row has 1 to {most} cups, but this one has {0}", most = Row::MOST_CUPS)]
    Length(usize),
    /// A character is neither a frog nor an empty cup.
    #[error("{0:?} is not a cup: write a letter or a digit for a frog, and * for an empty cup")]
    Character(char),
}

impl Row {
    /// The length of the longest row.
    pub const MOST_CUPS: usize = 64;
    /// How an empty cup is spelled in [`Row::cups`].
    pub const EMPTY: u8 = b'*';

    /// A character for each cup.
    #[inline]
    pub fn cups(&self) -> &[u8] {
        &self.0
    }

    /// Each character in the row with its number of cups: the empty cup first, even if there is none.
    pub(super) fn contents(&self) -> Vec<(u8, usize)> {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        let mut contents: Vec<_> = sorted.chunk_by(u8::eq).map(|run| (run[0], run.len())).collect();
        if contents[0].0 != Self::EMPTY {
            contents.insert(0, (Self::EMPTY, 0));
        }
        contents
    }

    /// The number of ways to arrange the row, unless it is too large for 128 bits.
    pub fn arrangements(&self) -> Option<u128> {
        Multiset::arrangements(&self.contents().iter().map(|&(_, count)| count).collect::<Vec<_>>())
    }

    /// Whether jumps lead to every arrangement. One gap and a reach of 2 let any two frogs change places.
    pub fn reaches_every_arrangement(&self, rules: Rules) -> bool {
        rules.reach > 1 && self.0.contains(&Self::EMPTY)
    }

    /// A row of the same length whose characters, all from this row, are given by cup.
    pub(super) fn refilled(&self, character: impl FnMut(usize) -> u8) -> Self {
        Self((0..self.0.len()).map(character).collect())
    }

    /// The row read from the other end.
    pub fn mirrored(&self) -> Self {
        Self(self.0.iter().rev().copied().collect())
    }

    /// The row with the contents of two cups exchanged.
    pub fn swapped(&self, one: usize, other: usize) -> Self {
        let mut row = self.clone();
        row.0.swap(one, other);
        row
    }
}

impl FromStr for Row {
    type Err = RowError;

    fn from_str(word: &str) -> Result<Self, RowError> {
        let cups = word.chars().take(Self::MOST_CUPS + 1).map(|character| match character {
            '*' | '.' | '_' => Ok(Self::EMPTY),
            frog if frog.is_ascii_alphanumeric() => Ok(frog.to_ascii_uppercase() as u8),
            other => Err(RowError::Character(other)),
        });
        let row = Self(cups.collect::<Result<_, _>>()?);
        if (1..=Self::MOST_CUPS).contains(&row.0.len()) {
            Ok(row)
        } else {
            Err(RowError::Length(word.chars().count()))
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&String::from_utf8_lossy(&self.0))
    }
}
