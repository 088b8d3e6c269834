//! How a puzzle is named, and which rules it takes.

use std::collections::BTreeMap;
use std::io::Read;

use fewest_formats::text::{quoted, tidy};
use fewest_formats::{Fault, fault};

use crate::{Failure, Judge, NamedSource, Puzzle, Result};

/// All that the faces know of a puzzle before it is opened.
pub struct Kind {
    /// What stands for it as the argument `PUZZLE`.
    pub name: Name,
    /// Its rule flags, `--goal` aside. Kinds may share one.
    pub flags: &'static [RuleFlag],
    /// The goals that have names.
    pub goal_names: &'static [&'static str],
    /// The online judges' problems that it answers.
    pub judges: &'static [Judge],
    /// The puzzle under some rules, which hold no flag but its own.
    pub open: fn(Rules<'_>) -> Result<Puzzle>,
}

/// How a user names a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// By a word.
    Word(&'static str),
    /// By the path of a definition that has this extension.
    Extension(&'static str),
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Extension(extension) => write!(out, "a .{extension} definition"),
        }
    }
}

/// A flag that changes the rules or their spelling.
#[derive(Clone, Copy, Debug)]
pub struct RuleFlag {
    /// Its name, without dashes before it.
    pub name: &'static str,
    /// What help calls its value, unless it is a switch.
    pub value: Option<&'static str>,
    /// A line of help.
    pub help: &'static str,
}

/// A goal may take several lines, and no command line can hold this.
const BETWEEN_GOALS: char = '\0';
/// Each puzzle's own limit is lower.
const MOST_DEFINITION_BYTES: u64 = 1 << 28;

/// What a user chose.
#[derive(Default)]
pub struct Rules<'a> {
    /// The value of each flag that was given, `goal` included. That of a switch is empty.
    pub flags: BTreeMap<String, String>,
    /// The definition, for a kind that is named by one.
    pub file: Option<NamedSource<'a>>,
    /// The memory that reading the definition may take.
    pub memory: Option<u64>,
}

impl Rules<'_> {
    /// The flags that may be given several times. Their values stand one to a line, but for those of `goal`.
    pub const REPEATABLE: [&'static str; 2] = ["set", "goal"];

    /// Enters a flag among `flags`, after its earlier values if it may be repeated.
    pub fn add(flags: &mut BTreeMap<String, String>, flag: &str, value: &str) {
        let earlier = flags.get(flag).filter(|_| Self::REPEATABLE.contains(&flag));
        let between = if flag == "goal" { BETWEEN_GOALS } else { '\n' };
        let value = earlier.map_or(value.into(), |earlier| format!("{earlier}{between}{value}"));
        flags.insert(flag.into(), value);
    }

    /// The goal of cases that bring none.
    pub fn goal(&self) -> Option<String> {
        self.flags.get("goal").map(|goal| tidy(goal).into_owned())
    }

    /// Whether a flag was given.
    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains_key(flag)
    }

    /// The value of a flag, if it was given.
    pub fn read<T>(&self, flag: &str, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<Option<T>> {
        let value = self.flags.get(flag).map(|text| read(text)).transpose();
        Ok(value.map_err(|fault| fault.within(format_args!("--{flag}")))?)
    }

    /// The value of a flag that is one of a few words, of which the first is the default.
    pub fn choice<T: Copy>(&self, flag: &str, choices: &[(&str, T)]) -> Result<T> {
        let find = |text: &str| {
            let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" or ");
            let found = choices.iter().find(|(name, _)| *name == text);
            found
                .map(|&(_, value)| value)
                .ok_or_else(|| fault!("{} is no choice; write {}", quoted(text), names()))
        };
        Ok(self.read(flag, find)?.unwrap_or(choices[0].1))
    }
}

impl Kind {
    fn open_for_each_goal(&self, rules: Rules<'_>) -> Result<Puzzle> {
        let Some(goals) = rules.flags.get("goal").filter(|goals| goals.contains(BETWEEN_GOALS)) else {
            return Ok((self.open)(rules)?.or_any_of(Vec::new()));
        };
        let mut bytes = Vec::new();
        let name = rules.file.map(|NamedSource { name, source, .. }| {
            source
                .take(MOST_DEFINITION_BYTES)
                .read_to_end(&mut bytes)
                .map_err(|error| Failure::unreadable(&name, error))?;
            Ok::<_, Failure>(name)
        });
        let name = name.transpose()?;
        let open = |goal: &str| {
            let mut flags = rules.flags.clone();
            flags.insert("goal".into(), goal.into());
            let file =
                name.clone().map(|name| NamedSource { name, source: Box::new(&bytes[..]), may_wait: false });
            (self.open)(Rules { flags, file, memory: rules.memory })
        };
        let mut puzzles = goals.split(BETWEEN_GOALS).map(open).collect::<Result<Vec<_>>>()?;
        Ok(puzzles.remove(0).or_any_of(puzzles))
    }

    /// Opens the puzzle. A rule that it would ignore is more likely a mistake, and the other `kinds` say whose
    /// it is.
    pub fn open_among(&self, kinds: &[&Self], rules: Rules<'_>) -> Result<Puzzle> {
        let takes = |kind: &Self, name: &str| kind.flags.iter().any(|flag| flag.name == name);
        let Some(foreign) = rules.flags.keys().find(|&name| name != "goal" && !takes(self, name)) else {
            return self.open_for_each_goal(rules);
        };
        let owners: Vec<_> =
            kinds.iter().filter(|kind| takes(kind, foreign)).map(|kind| kind.name.to_string()).collect();
        Err(Failure::usage(match owners.is_empty() {
            true => format!("no puzzle has the rule {}", quoted(foreign)),
            false => format!("--{foreign} applies only to {}; leave it out", owners.join(" and ")),
        }))
    }
}
