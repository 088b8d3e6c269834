//! Exit codes, and the errors that lead to them.

use std::fmt::Display;
use std::io;
use std::ops::Range;

use fewest_engine::tables::BuildError;
use fewest_engine::{CheckpointError, GenerateError, TooLarge, Uncountable, Unsupported};
use fewest_formats::text::grouped;
use fewest_formats::units::spell_bytes;
use fewest_formats::{Fault, ReadError};
use fewest_space::Limit;

/// How a command ends, from best to worst. Of several that apply, the worst is reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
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
    /// The exit code.
    pub fn code(self) -> u8 {
        match self {
            Self::Answered => 0,
            Self::Fault => 1,
            Self::BadInput => 2,
            Self::Limit => 3,
        }
    }
}

/// Why a call gave no answer.
#[derive(Debug)]
pub struct Failure {
    /// Which kind of failure it is, as it would end a command.
    pub exit: Exit,
    /// What to tell the user.
    pub message: String,
    /// Printable lines that point at the place of a mistake, to stand under the message.
    pub excerpt: Option<Box<str>>,
    /// Where the mistake is, for an editor.
    pub place: Option<Place>,
}

/// A part of a file.
#[derive(Clone, Debug)]
pub struct Place {
    /// From 1.
    pub line: u64,
    /// Its characters, from 0, unless it is the whole line.
    pub columns: Option<Range<usize>>,
}

/// What a call gives.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    /// A message, and how it ends the command.
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string(), excerpt: None, place: None }
    }

    /// Bad usage or bad input.
    pub fn usage(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    /// The file called `name` could not be read.
    pub fn unreadable(name: impl Display, error: io::Error) -> Self {
        Self::new(Exit::Fault, format_args!("cannot read {name}: {error}"))
    }

    /// The file called `name` could not be written.
    pub fn unwritable(name: impl Display, error: io::Error) -> Self {
        Self::new(Exit::Fault, format_args!("cannot write {name}: {error}"))
    }

    /// An error from reading the file called `name`.
    pub fn reading(name: &str, error: ReadError) -> Self {
        match error {
            ReadError::Io(error) => Self::unreadable(name, error),
            ReadError::Input { line, fault } => {
                Self { place: Some(Place { line, columns: None }), ..Self::usage(located(name, line, fault)) }
            }
        }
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

impl From<CheckpointError> for Failure {
    fn from(error: CheckpointError) -> Self {
        Self::new(if matches!(error, CheckpointError::Io(..)) { Exit::Fault } else { Exit::BadInput }, error)
    }
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Self {
        let (exit, fix) = match error {
            BuildError::Io { .. } => (Exit::Fault, "; set FEWEST_CACHE_DIR to a folder that can be written"),
            BuildError::Stopped(Limit::Time) => (Exit::Limit, "; raise --timeout"),
            BuildError::Stopped(_) => (Exit::Limit, "; raise --memory"),
            BuildError::Unsupported(_) => (Exit::BadInput, ""),
        };
        Self::new(exit, format_args!("{error}{fix}"))
    }
}

impl From<GenerateError> for Failure {
    fn from(error: GenerateError) -> Self {
        Self::new(
            if matches!(error, GenerateError::Stopped(_)) { Exit::Limit } else { Exit::BadInput },
            error,
        )
    }
}

impl From<TooLarge> for Failure {
    fn from(TooLarge { states, bytes, allowed }: TooLarge) -> Self {
        let cause = match states.zip(bytes) {
            Some((states, bytes)) => {
                let (states, bytes, allowed) = (grouped(states), spell_bytes(bytes), spell_bytes(allowed));
                format!("the {states} positions need {bytes} of memory, and {allowed} is allowed")
            }
            None => "there are over 10^35 positions, which no memory holds".into(),
        };
        Self::new(Exit::Limit, cause + "; --max-length counts the nearest ones")
    }
}

impl From<Uncountable> for Failure {
    fn from(error: Uncountable) -> Self {
        match error {
            Uncountable::TooLarge(refusal) => refusal.into(),
            Uncountable::NeedsStart(reason) => Self::usage(format_args!(
                "the positions that can reach a goal cannot be listed, since {reason}; give a start"
            )),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.message)?;
        self.excerpt.iter().try_for_each(|excerpt| write!(out, "\n{excerpt}"))
    }
}

/// A message about a line of a file, or of text that has no name.
pub fn located(name: &str, line: u64, message: impl Display) -> String {
    format!("{name}{}line {line}: {message}", if name.is_empty() { "" } else { ", " })
}
