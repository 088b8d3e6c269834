//! Exit codes, and the errors that lead to them.

use std::fmt::Display;
use std::io;

use fewest_engine::Unsupported;
use fewest_formats::{Fault, ReadError};

use crate::console;

/// How a command ends, from best to worst. Of several that apply, the worst is reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    /// Every case was answered.
    #[default]
    Answered,
    /// A limit stopped a case.
    Limit,
    /// Bad usage or bad input.
    BadInput,
    /// A file could not be read or written, or a check found a fault.
    Fault,
}

impl Exit {
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Answered => 0,
            Self::Fault => 1,
            Self::BadInput => 2,
            Self::Limit => 3,
        }
    }
}

/// What ends a command early.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Something to tell the user.
    Message(Exit, String),
    /// Whoever read the output has had enough, which is no error.
    PipeClosed,
}

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub(crate) fn new(exit: Exit, message: impl Display) -> Self {
        Self::Message(exit, message.to_string())
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    pub(crate) fn unreadable(name: impl Display, error: io::Error) -> Self {
        Self::new(Exit::Fault, format_args!("cannot read {name}: {error}"))
    }

    pub(crate) fn unwritable(name: impl Display, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::new(Exit::Fault, format_args!("cannot write {name}: {error}")),
        }
    }

    /// An error from reading the file called `name`.
    pub(crate) fn reading(name: &str, error: ReadError) -> Self {
        match error {
            ReadError::Io(error) => Self::unreadable(name, error),
            ReadError::Input { line, fault } => Self::usage(located(name, line, fault)),
        }
    }

    pub(crate) fn report(self) -> Exit {
        let Self::Message(exit, message) = self else { return Exit::Answered };
        console::error(message);
        exit
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::usage(fault)
    }
}

impl From<Unsupported> for Failure {
    fn from(error: Unsupported) -> Self {
        Self::usage(error)
    }
}

/// A message about a line of a file.
pub(crate) fn located(name: &str, line: u64, message: impl Display) -> String {
    format!("{name}, line {line}: {message}")
}
