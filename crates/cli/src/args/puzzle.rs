//! The argument `PUZZLE` and the rule flags, as the list of puzzles gives them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use fewest::kinds::KINDS;
use fewest_formats::text::{Encoding, quoted};
use fewest_interface::{Failure, Kind, Name, Puzzle, Result, RuleFlag, Rules};

use super::Limits;
use crate::input::Input;
use crate::{allocator, process};

/// A puzzle and its rules.
pub(crate) struct PuzzleArgs {
    name: PuzzleName,
    flags: BTreeMap<String, String>,
    pub(crate) encoding: Option<Encoding>,
}

#[derive(Clone)]
pub(crate) struct PuzzleName {
    kind: &'static Kind,
    path: Option<PathBuf>,
}

impl PuzzleName {
    /// What tells the puzzle from every other.
    pub(crate) fn identity(&self) -> Result<String> {
        let plain = PuzzleArgs { name: self.clone(), flags: BTreeMap::new(), encoding: None };
        Ok(plain.open(&Limits::default())?.identity)
    }
}

impl PuzzleArgs {
    pub(crate) fn open_quietly(&self, limits: &Limits) -> Result<Puzzle> {
        let file = self
            .definition()
            .map(|path| Ok::<_, Failure>(Input::open(path)?.named(self.encoding)))
            .transpose()?;
        let memory = file.is_some().then(|| process::memory(limits.memory).total());
        self.name.kind.open_among(KINDS, Rules { flags: self.flags.clone(), file, memory })
    }

    pub(crate) fn open(&self, limits: &Limits) -> Result<Puzzle> {
        let puzzle = self.open_quietly(limits)?;
        if self.definition().is_some() {
            allocator::purge();
        }
        Ok(puzzle)
    }

    pub(crate) fn definition(&self) -> Option<&Path> {
        self.name.path.as_deref()
    }

    pub(crate) fn has_goal(&self) -> bool {
        self.flags.contains_key("goal")
    }
}

/// Each flag once.
fn rule_flags() -> Vec<&'static RuleFlag> {
    let all = || KINDS.iter().flat_map(|kind| kind.flags).enumerate();
    all()
        .filter(|(place, flag)| all().take(*place).all(|(_, earlier)| earlier.name != flag.name))
        .map(|(_, flag)| flag)
        .collect()
}

/// What each puzzle that takes a flag says of it.
fn help_of(name: &str) -> String {
    let mut lines: Vec<&str> = KINDS
        .iter()
        .flat_map(|kind| kind.flags)
        .filter(|flag| flag.name == name)
        .map(|flag| flag.help)
        .collect();
    lines.dedup();
    lines.join("\n")
}

fn every_name() -> String {
    let (words, files): (Vec<&Kind>, Vec<&Kind>) =
        KINDS.iter().partition(|kind| matches!(kind.name, Name::Word(_)));
    let list = |kinds: Vec<&Kind>, between| {
        kinds.iter().map(|kind| kind.name.to_string()).collect::<Vec<_>>().join(between)
    };
    format!("{}, or the path of {}", list(words, ", "), list(files, " or "))
}

impl Args for PuzzleArgs {
    fn augment_args(command: Command) -> Command {
        let named = KINDS.iter().filter(|kind| !kind.goal_names.is_empty());
        let names: Vec<_> =
            named.map(|kind| format!("{} ({})", kind.goal_names.join(", "), kind.name)).collect();
        let goal = format!("The goal of cases that bring none: a position, or {}", names.join(" or "));
        let rule = |name: &'static str| Arg::new(name).long(name).help_heading("Rules");
        let flags = rule_flags().into_iter().map(|flag| match flag.value {
            Some(value) => rule(flag.name).value_name(value).help(help_of(flag.name)),
            None => {
                rule(flag.name).action(ArgAction::Set).num_args(0).default_missing_value("").help(flag.help)
            }
        });
        let puzzle = Arg::new("puzzle").value_name("PUZZLE").required(true).value_parser(NameParser);
        command
            .arg(puzzle.help(every_name()).hide_possible_values(true))
            .arg(rule("goal").value_name("POSITION|NAME").help(goal))
            .args(flags)
            .arg(
                Arg::new("encoding")
                    .long("encoding")
                    .value_name("LABEL")
                    .value_parser(Encoding::from_str)
                    .help(super::ENCODING_HELP)
                    .help_heading("Rules"),
            )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for PuzzleArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let name = matches
            .get_one("puzzle")
            .cloned()
            .ok_or_else(|| clap::Error::new(ErrorKind::MissingRequiredArgument))?;
        let names = rule_flags().into_iter().map(|flag| flag.name).chain(["goal"]);
        Ok(Self {
            name,
            encoding: matches.get_one("encoding").copied(),
            flags: names.filter_map(|flag| Some((flag.into(), matches.get_one(flag).cloned()?))).collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

/// Reads a [`PuzzleName`], and offers the built-in names to completions.
#[derive(Clone)]
pub(super) struct NameParser;

impl TypedValueParser for NameParser {
    type Value = PuzzleName;

    fn parse_ref(&self, command: &Command, _: Option<&Arg>, word: &OsStr) -> Result<PuzzleName, clap::Error> {
        let path = Path::new(word);
        let found = KINDS.iter().find_map(|&kind| match (kind.name, path.extension()) {
            (Name::Word(name), _) => (word == name).then_some(PuzzleName { kind, path: None }),
            (Name::Extension(wanted), extension) => {
                // A shell's `<(...)` is a path without an extension, which the first kind of file gets.
                let fits = extension
                    .map_or(path.is_absolute() && path.exists(), |end| end.eq_ignore_ascii_case(wanted));
                fits.then(|| PuzzleName { kind, path: Some(path.into()) })
            }
        });
        let message =
            || format!("{} is not a puzzle; choose {}", quoted(&word.to_string_lossy()), every_name());
        found.ok_or_else(|| command.clone().error(ErrorKind::InvalidValue, message()))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let words =
            KINDS.iter().filter_map(|kind| if let Name::Word(word) = kind.name { Some(word) } else { None });
        Some(Box::new(words.map(PossibleValue::new)))
    }
}
