//! Evaluates actions as a column store does: each operation over a few hundred positions at a time, in vectors.
//!
//! A register holds one term for each position of a block, in the narrowest type that all terms fit. The parts of
//! conditions get masks, of a bit a position, and the positions that are in all masks of an action are listed. A child is then its parent's key with some fields
//! set, moved or taken from registers. The cost of interpreting is so shared by the whole block.

mod compile;
mod lanes;
mod layout;
mod run;

use std::sync::Arc;

use fewest_model::Move;
use fewest_parallel::Transition;
use fewest_space::Length;

use crate::Binary;
pub(crate) use layout::{Field, Layout};

/// The most positions of a block.
pub(crate) const BLOCK: usize = 512;
/// Fields are read and written through windows of this many bits, which are cheaper to shift than whole words.
const WINDOW_BITS: u32 = 16;

type Register = usize;

#[derive(Clone, Debug)]
enum Step {
    /// Loads the window from each key.
    Window {
        word: usize,
        shift: u32,
    },
    /// Cuts a field from the window.
    Field {
        to: Register,
        shift: u32,
        mask: u16,
    },
    WideField {
        to: Register,
        field: layout::Field,
    },
    Fill {
        to: Register,
        value: i64,
    },
    Binary {
        to: Register,
        operation: Binary,
        a: Register,
        b: Register,
    },
    Select {
        to: Register,
        truth: Register,
        a: Register,
        b: Register,
    },
    Lookup {
        to: Register,
        index: Register,
        table: Arc<[i64]>,
    },
    Test {
        mask: usize,
        comparison: Comparison,
        a: Register,
        b: Register,
    },
    /// Lists the positions that are in some masks. If there are none, the next `skip` steps are passed over.
    Pick {
        masks: Box<[u32]>,
        skip: usize,
    },
    Emit(Box<Recipe>),
}

/// `a == b` or `a < b`, or the opposite.
#[derive(Clone, Copy, Debug)]
struct Comparison {
    is_order: bool,
    is_negated: bool,
}

#[derive(Clone, Copy, Debug)]
enum Cost {
    Fixed(Length),
    In(Register),
}

/// How to make the child of each position that was picked.
#[derive(Clone, Debug)]
struct Recipe {
    step: Move,
    cost: Cost,
    /// For each word, the bits of the parent to keep and the bits to set.
    words: Vec<(u64, u64)>,
    moved: Vec<Moved>,
    computed: Vec<Computed>,
}

/// Fields of the parent that all travel alike.
#[derive(Clone, Debug)]
struct Moved {
    from: usize,
    to: usize,
    rotation: u32,
    mask: u64,
}

/// Fields that come from registers, each with its shift above `shift`. There is just one, or all fit a window.
#[derive(Clone, Debug)]
struct Computed {
    word: usize,
    shift: u32,
    parts: Vec<(Register, u32)>,
}

/// Some actions, compiled.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    steps: Vec<Step>,
    registers: usize,
    masks: usize,
    /// The bytes of a value in a register.
    lane_bytes: usize,
    words: usize,
}

/// Where a kernel puts its results, one action after another for each block.
#[derive(Debug, Default)]
pub(crate) struct Children {
    /// The words of each in turn.
    pub(crate) keys: Vec<u64>,
    /// These two stay empty unless they are asked for.
    pub(crate) transitions: Vec<Transition>,
    pub(crate) steps: Vec<Move>,
}

/// What a kernel tells of each child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Keys,
    KeysAndMoves,
}

impl Kernel {
    /// Roughly the time that a position takes, its children aside.
    pub(crate) fn work(&self) -> usize {
        let of_step = |step: &Step| match step {
            Step::Lookup { .. } => 16,
            Step::Pick { masks, .. } => 4 + masks.len() / 16,
            Step::Emit(recipe) => {
                2 * recipe.computed.iter().map(|computed| computed.parts.len()).sum::<usize>()
            }
            _ => self.lane_bytes,
        };
        self.steps.iter().map(of_step).sum()
    }
}
