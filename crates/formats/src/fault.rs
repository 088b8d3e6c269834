//! What can be wrong with input.

use std::fmt::Display;
use std::io;

/// Why some text cannot be used: the cause and, where there is one, the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(Box<str>);

impl Fault {
    /// A fault with this cause, a clause that begins in lower case.
    #[cold]
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string().into())
    }

    /// The same fault, followed by advice.
    pub fn fix(self, advice: impl Display) -> Self {
        Self::new(format_args!("{self}; {advice}"))
    }

    /// The same fault, said of one part of the input, such as "the goal".
    pub fn within(self, part: impl Display) -> Self {
        Self::new(format_args!("in {part}, {self}"))
    }

    /// The fault on a line, counted from 1.
    pub fn at(self, line: u64) -> ReadError {
        ReadError::Input { line, fault: self }
    }
}

/// Formats a [`Fault`].
#[macro_export]
macro_rules! fault {
    ($($cause:tt)*) => { $crate::Fault::new(format_args!($($cause)*)) };
}

/// Why a reader stopped.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The bytes could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is outside the format.
    #[error("line {line}: {fault}")]
    Input {
        /// From 1.
        line: u64,
        /// What is wrong there.
        fault: Fault,
    },
}
