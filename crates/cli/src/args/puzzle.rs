//! The argument `PUZZLE` and the rule flags, as the list of puzzles gives them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use fewest::calls::{Call, KINDS, PuzzleName, Request, every_name, rule_flags};
use fewest_formats::text::Encoding;
use fewest_interface::{Name, Result, RuleFlag, Rules};

use crate::input::Input;
use crate::{allocator, process};

/// A puzzle and its rules.
pub(crate) struct PuzzleArgs {
    name: PuzzleName,
    flags: BTreeMap<String, String>,
    pub(crate) encoding: Option<Encoding>,
}

impl PuzzleArgs {
    /// The puzzle under its usual rules.
    pub(crate) fn plain(name: PuzzleName) -> Self {
        Self { name, flags: BTreeMap::new(), encoding: None }
    }

    /// Starts the process's engine, and opens the puzzle on it.
    pub(crate) fn call(&self, request: Request) -> Result<Call> {
        let mut request = Request { rules: self.flags.clone(), ..request };
        let engine = process::engine(&mut request)?;
        let file = self.definition().map(Input::open).transpose()?.map(|file| file.named(self.encoding));
        let call = Call::open(&self.name, file, request, &engine)?;
        if self.definition().is_some() {
            allocator::purge();
        }
        Ok(call)
    }

    pub(crate) fn definition(&self) -> Option<&Path> {
        self.name.definition.as_deref()
    }

    pub(crate) fn has_goal(&self) -> bool {
        self.flags.contains_key("goal")
    }
}

/// Each flag once.
fn distinct_flags() -> Vec<&'static RuleFlag> {
    let all = || rule_flags().enumerate();
    all()
        .filter(|(place, flag)| all().take(*place).all(|(_, earlier)| earlier.name != flag.name))
        .map(|(_, flag)| flag)
        .collect()
}

/// What each puzzle that takes a flag says of it.
fn help_of(name: &str) -> String {
    let mut lines: Vec<&str> = rule_flags().filter(|flag| flag.name == name).map(|flag| flag.help).collect();
    lines.dedup();
    lines.join("\n")
}

impl Args for PuzzleArgs {
    fn augment_args(command: Command) -> Command {
        let named = KINDS.iter().filter(|kind| !kind.goal_names.is_empty());
        let names: Vec<_> =
            named.map(|kind| format!("{} ({})", kind.goal_names.join(", "), kind.name)).collect();
        let goal = format!(
            "The goal of cases that bring none: a position, or {}. Repeat it if any of several will do",
            names.join(" or ")
        );
        let rule = |name: &'static str| Arg::new(name).long(name).help_heading("Rules");
        let flags = distinct_flags().into_iter().map(|flag| match flag.value {
            Some(value) => {
                let action =
                    if Rules::REPEATABLE.contains(&flag.name) { ArgAction::Append } else { ArgAction::Set };
                rule(flag.name).action(action).value_name(value).help(help_of(flag.name))
            }
            None => {
                rule(flag.name).action(ArgAction::Set).num_args(0).default_missing_value("").help(flag.help)
            }
        });
        let puzzle = Arg::new("puzzle").value_name("PUZZLE").required(true).value_parser(NameParser);
        command
            .arg(puzzle.help(every_name()).hide_possible_values(true))
            .arg(rule("goal").action(ArgAction::Append).value_name("POSITION|NAME").help(goal))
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
        let names = distinct_flags().into_iter().map(|flag| flag.name).chain(["goal"]);
        let mut flags = BTreeMap::new();
        for flag in names {
            let values = matches.get_many::<String>(flag).into_iter().flatten();
            values.for_each(|value| Rules::add(&mut flags, flag, value));
        }
        Ok(Self { name, encoding: matches.get_one("encoding").copied(), flags })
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
        PuzzleName::read(word).map_err(|failure| command.clone().error(ErrorKind::InvalidValue, failure))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let words =
            KINDS.iter().filter_map(|kind| if let Name::Word(word) = kind.name { Some(word) } else { None });
        Some(Box::new(words.map(PossibleValue::new)))
    }
}
