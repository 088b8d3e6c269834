//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fewest::calls::{Question, Request, values};
use fewest_engine::{Algorithm, Settings};
use fewest_formats::record::{Columns, Format, Recorder};
use fewest_interface::{Failure, Puzzle};
use fewest_space::Detail;

use crate::input::is_standard;
use crate::{console, signals};

/// What a search may use.
#[derive(Args, Default)]
pub(crate) struct Limits {
    /// The number of threads [default: every core]
    #[arg(long, value_name = "N", value_parser = values::threads, help_heading = "Limits")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Memory for the whole process, such as 512M or 4G [default: three quarters of what is available]
    #[arg(long, value_name = "SIZE", value_parser = values::memory, help_heading = "Limits")]
    pub(crate) memory: Option<u64>,
    /// Time for each case, such as 500ms, 10s or 2h
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = "Limits")]
    pub(crate) timeout: Option<Duration>,
}

impl Limits {
    pub(crate) fn request(&self, question: Question) -> Request {
        let mut request = Request { question, ..Request::default() };
        let options = &mut request.options;
        (options.threads, options.memory, options.timeout) = (self.threads, self.memory, self.timeout);
        request
    }
}

/// The flags of `solve` and `batch`.
#[derive(Args)]
pub(crate) struct SearchArgs {
    /// How to print the result: for people, as JSON Lines, as CSV, or the length alone
    #[arg(long, default_value = "text", value_parser = format())]
    pub(crate) format: Format,
    /// Of all shortest solutions, give the first in the puzzle's move order
    #[arg(long, help_heading = "Questions")]
    pub(crate) canonical: bool,
    /// Look for a short solution, not for a proof: for all of --timeout, or else about a second
    #[arg(long, help_heading = "Questions")]
    pub(crate) quick: bool,
    /// Stop once a solution is proved to be at most this much longer than the shortest
    #[arg(long, value_name = "PERCENT", value_parser = values::percent, help_heading = "Questions")]
    pub(crate) within: Option<f64>,
    /// Stop at the first solution of at most N moves
    #[arg(long, value_name = "N", help_heading = "Questions")]
    pub(crate) enough: Option<u64>,
    /// Add how many shortest solutions there are
    #[arg(long, help_heading = "Questions")]
    pub(crate) count: bool,
    /// With --count or --all: also the solutions that are up to N longer
    #[arg(long, value_name = "N", help_heading = "Questions")]
    pub(crate) extra: Option<u64>,
    /// With --count or --all: solutions that differ only in the order of independent moves are one
    #[arg(long, help_heading = "Questions")]
    pub(crate) up_to_order: bool,
    /// Add the length that is left after each first move
    #[arg(long, help_heading = "Questions")]
    pub(crate) hints: bool,
    /// Add the algorithm, the states expanded and generated, and the time
    #[arg(long, help_heading = "The search")]
    pub(crate) stats: bool,
    /// Say on standard error which searches a case gets, and why
    #[arg(long, help_heading = "The search")]
    explain: bool,
    /// How to search; every way gives the same length
    #[arg(long, default_value = "auto", value_parser = algorithm(), help_heading = "The search")]
    pub(crate) algorithm: Algorithm,
    #[command(flatten)]
    pub(crate) limits: Limits,
    /// Search no deeper; a case that needs more moves ends at a limit
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(crate) max_length: Option<u64>,
    /// How often a long search saves its place [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = "Long searches")]
    pub(crate) checkpoint_every: Option<Duration>,
}

impl SearchArgs {
    /// Fails if the format has no place for what is asked.
    pub(crate) fn check_format(&self) -> Result<(), Failure> {
        match (self.count || self.hints) && self.format == Format::Lengths {
            true => Err(Failure::usage(
                "--format lengths has no place for a count or for hints; use jsonl, csv or text",
            )),
            false => Ok(()),
        }
    }

    pub(crate) fn recorder(&self, puzzle: &Puzzle) -> Recorder {
        let columns = Columns {
            bounds: self.quick || self.within.is_some() || self.enough.or(self.extra).is_some(),
            count: self.count,
            hints: self.hints,
            heuristic: self.stats && puzzle.flags.contains_key("heuristic"),
        };
        Recorder {
            format: self.format,
            with_file: false,
            with_stats: self.stats,
            columns,
            rules: puzzle.rules_checksum(),
        }
    }

    pub(crate) fn request(&self, question: Question) -> Request {
        let mut request =
            Request { algorithm: self.algorithm, stats: self.stats, ..self.limits.request(question) };
        let options = &mut request.options;
        (options.canonical, options.quick, options.within) = (self.canonical, self.quick, self.within);
        (options.count, options.hints, options.max_length) = (self.count, self.hints, self.max_length);
        (options.enough, options.extra, options.up_to_order) = (self.enough, self.extra, self.up_to_order);
        options.checkpoint_every = self.checkpoint_every;
        request
    }

    /// Sets what only the command has. Moves are sought only if the format prints them or a picture `draws` them.
    pub(crate) fn adjust(&self, settings: &mut Settings, draws: bool) {
        settings.stop = Some(signals::STOP.clone());
        settings.observer = Some(Arc::new(console::Reporter { explains: self.explain }));
        if self.format == Format::Lengths && !draws {
            settings.detail = Detail::Length;
        }
    }
}

/// Parses one of a few words into a type that knows nothing of flags.
pub(super) fn choice<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |word| {
        choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value).ok_or("no such value")
    })
}

pub(super) fn format() -> impl TypedValueParser<Value = Format> {
    choice(Format::ALL.map(|format| (format.name(), format)))
}

fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    choice(Algorithm::ALL.map(|algorithm| (algorithm.name(), algorithm)))
}

/// Standard output has the answer, so `-` cannot stand for it.
pub(super) fn picture_file() -> impl TypedValueParser<Value = std::path::PathBuf> {
    clap::builder::PathBufValueParser::new()
        .try_map(|path| if is_standard(&path) { Err("name a file, such as picture.svg") } else { Ok(path) })
}
