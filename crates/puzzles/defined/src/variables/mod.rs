//! The notation that rules and PSVN files share: the names of codes and of moves.

mod draw;
mod text;

use std::borrow::Cow;
use std::sync::Arc;

use fewest_model::Digest;
use fewest_program::Programmed;

pub(crate) use text::VariableText;

/// What a file is read into.
pub(crate) struct Compiled {
    pub(crate) puzzle: Programmed,
    pub(crate) notation: Notation,
    /// Tells apart any two files whose records could differ.
    pub(crate) digest: Digest,
}

/// What the cells of one family may hold, in the order of their codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    Range {
        low: i64,
        count: u32,
    },
    /// Ascending.
    Numbers(Vec<i64>),
    Words(Vec<Arc<str>>),
}

impl Values {
    pub(crate) fn count(&self) -> u32 {
        match self {
            Self::Range { count, .. } => *count,
            Self::Numbers(numbers) => numbers.len() as u32,
            Self::Words(words) => words.len() as u32,
        }
    }

    /// The number that a code stands for, unless that is a word.
    pub(crate) fn number(&self, code: u32) -> Option<i64> {
        match self {
            Self::Range { low, .. } => Some(low + i64::from(code)),
            Self::Numbers(numbers) => Some(numbers[code as usize]),
            Self::Words(_) => None,
        }
    }

    pub(crate) fn name(&self, code: u32) -> Cow<'_, str> {
        match self {
            Self::Words(words) => Cow::Borrowed(&words[code as usize]),
            _ => Cow::Owned(self.number(code).unwrap_or_default().to_string()),
        }
    }

    pub(crate) fn code_of_number(&self, number: i64) -> Option<u32> {
        match self {
            Self::Range { low, count } => {
                u32::try_from(number.checked_sub(*low)?).ok().filter(|code| code < count)
            }
            Self::Numbers(numbers) => numbers.binary_search(&number).ok().map(|place| place as u32),
            Self::Words(_) => None,
        }
    }

    pub(crate) fn words(&self) -> &[Arc<str>] {
        if let Self::Words(words) = self { words } else { &[] }
    }
}

/// How the cells of a variable are nested.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Cell,
    List(Vec<Shape>),
}

impl Shape {
    /// The number of cells in each innermost list.
    fn rows(&self) -> Vec<usize> {
        match self {
            Self::Cell => vec![1],
            Self::List(items) if items.iter().all(|item| matches!(item, Self::Cell)) => vec![items.len()],
            Self::List(items) => items.iter().flat_map(Self::rows).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: Arc<str>,
    pub(crate) shape: Shape,
}

/// All that positions and moves are written with.
#[derive(Clone, Debug)]
pub(crate) struct Notation {
    /// Their cells make up a position, in this order.
    pub(crate) variables: Vec<Variable>,
    /// By family.
    pub(crate) values: Vec<Values>,
    /// In move order.
    pub(crate) moves: Vec<String>,
    /// The file's goal, on one line.
    pub(crate) goal: String,
    /// Whether words are read in any case, and written in capitals.
    pub(crate) is_in_capitals: bool,
}
