//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fewest_engine::{Algorithm, CheckpointHome, Checkpoints, Effort, Settings};
use fewest_formats::record::{Columns, Format, Recorder};
use fewest_formats::units::{read_bytes, read_duration};
use fewest_formats::{Fault, fault};
use fewest_interface::{Failure, Puzzle};
use fewest_space::Detail;

use crate::input::is_standard;
use crate::{console, signals};

const MOST_THREADS: usize = 4096;

/// What a search may use.
#[derive(Args, Default)]
pub(crate) struct Limits {
    /// The number of threads [default: every core]
    #[arg(long, value_name = "N", value_parser = threads, help_heading = "Limits")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Memory for the whole process, such as 512M or 4G [default: three quarters of what is available]
    #[arg(long, value_name = "SIZE", value_parser = memory, help_heading = "Limits")]
    pub(crate) memory: Option<u64>,
    /// Time for each case, such as 500ms, 10s or 2h
    #[arg(long, value_name = "TIME", value_parser = read_duration, help_heading = "Limits")]
    pub(crate) timeout: Option<Duration>,
}

/// The flags of `solve` and `batch`.
#[derive(Args)]
pub(crate) struct Search {
    /// How to print the result: for people, as JSON Lines, as CSV, or the length alone
    #[arg(long, default_value = "text", value_parser = format())]
    pub(crate) format: Format,
    /// Of all shortest solutions, give the first in the puzzle's move order
    #[arg(long, help_heading = "Questions")]
    pub(crate) canonical: bool,
    /// Look for a short solution, not for a proof: for all of --timeout, or else about a second
    #[arg(long, conflicts_with_all = ["within", "canonical"], help_heading = "Questions")]
    pub(crate) quick: bool,
    /// Stop once a solution is proved to be at most this much longer than the shortest
    #[arg(long, value_name = "PERCENT", value_parser = percent, conflicts_with = "canonical", help_heading = "Questions")]
    pub(crate) within: Option<f64>,
    /// Add how many shortest solutions there are
    #[arg(long, conflicts_with_all = ["quick", "within"], help_heading = "Questions")]
    pub(crate) count: bool,
    /// Add the length that is left after each first move
    #[arg(long, conflicts_with_all = ["quick", "within"], help_heading = "Questions")]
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
    #[arg(long, value_name = "TIME", value_parser = read_duration, help_heading = "Long searches")]
    checkpoint_every: Option<Duration>,
}

impl Search {
    /// Fails if the format has no place for what is asked.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        match (self.count || self.hints) && self.format == Format::Lengths {
            true => Err(Failure::usage(
                "--format lengths has no place for a count or for hints; use jsonl, csv or text",
            )),
            false => Ok(()),
        }
    }

    pub(crate) fn recorder(&self, puzzle: &Puzzle) -> Recorder {
        let columns = Columns {
            bounds: self.quick || self.within.is_some(),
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

    /// Moves are sought only if the format prints them or `draws` says that a picture does.
    pub(crate) fn adjust(&self, settings: &mut Settings, draws: bool, checkpoints: Option<CheckpointHome>) {
        settings.algorithm = self.algorithm;
        (settings.count, settings.hints) = (self.count, self.hints);
        settings.effort =
            if self.quick { Effort::Quick } else { self.within.map_or(Effort::Prove, Effort::Within) };
        settings.stop = Some(signals::STOP.clone());
        settings.observer = Some(Arc::new(console::Reporter { explains: self.explain }));
        settings.max_length = self.max_length;

        settings.checkpoints = checkpoints
            .map(|home| Checkpoints { home, every: self.checkpoint_every.unwrap_or(Checkpoints::EVERY) });
        settings.detail = match self.format {
            Format::Lengths if !draws => Detail::Length,
            _ if self.canonical => Detail::Canonical,
            _ => Detail::Moves,
        };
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

/// `N`, or `A..B` with both ends included.
pub(super) fn lengths(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let range = least
        .trim()
        .parse()
        .ok()
        .zip(most.trim_start_matches('=').trim().parse().ok())
        .map(|(least, most)| least..=most);
    range.filter(|range| !range.is_empty()).ok_or("write a number such as 12, or a range such as 10..20")
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..1e9).contains(number)).ok_or("write a number of percent, such as 5")
}

fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    choice(Algorithm::ALL.map(|algorithm| (algorithm.name(), algorithm)))
}

/// Standard output has the answer, so `-` cannot stand for it.
pub(super) fn picture_file() -> impl TypedValueParser<Value = std::path::PathBuf> {
    clap::builder::PathBufValueParser::new()
        .try_map(|path| if is_standard(&path) { Err("name a file, such as picture.svg") } else { Ok(path) })
}

/// A bare number is bytes, which few people mean.
pub(crate) fn memory(text: &str) -> Result<u64, Fault> {
    let bytes = read_bytes(text)?;
    if bytes < 1 << 20 && !text.contains(char::is_alphabetic) {
        return Err(fault!("that is {text} bytes; add a unit, as in {text}M, {text}G or {text}B"));
    }
    Ok(bytes)
}

pub(super) fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST_THREADS);
    count.ok_or_else(|| format!("write a number from 1 to {MOST_THREADS}"))
}
