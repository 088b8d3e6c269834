//! The `PUZZLE` argument: a built-in puzzle, or the path of a definition.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use fewest_defined::Definition;
use fewest_formats::defined::read_definition;
use fewest_formats::text::quoted;

use crate::failure::{Failure, Result};
use crate::input::Input;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleName {
    Tiles,
    Cups,
    Maze,
    Defined(DefinitionFile),
}

const BUILT_IN: [(&str, PuzzleName); 3] =
    [("tiles", PuzzleName::Tiles), ("cups", PuzzleName::Cups), ("maze", PuzzleName::Maze)];

impl PuzzleName {
    /// What tells these rules from all others. A definition may be moved, but not changed.
    pub(crate) fn identity(&self) -> Result<String> {
        Ok(match self {
            Self::Tiles => "tiles".into(),
            Self::Cups => "cups".into(),
            Self::Maze => "maze".into(),
            Self::Defined(file) => format!("definition-{}", file.read()?.digest()),
        })
    }
}

/// A definition that is read once, when it is first needed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DefinitionFile {
    path: PathBuf,
    definition: OnceLock<Arc<Definition>>,
}

impl DefinitionFile {
    pub(crate) fn read(&self) -> Result<Arc<Definition>> {
        if let Some(definition) = self.definition.get() {
            return Ok(definition.clone());
        }
        let input = Input::open(&self.path)?;
        let name = input.name.clone();
        let definition = read_definition(input).map_err(|error| Failure::reading(&name, error))?;
        Ok(self.definition.get_or_init(|| definition.into()).clone())
    }
}

/// Reads a [`PuzzleName`], and offers the built-in names to help and completions.
#[derive(Clone)]
pub(crate) struct PuzzleNameParser;

impl TypedValueParser for PuzzleNameParser {
    type Value = PuzzleName;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<PuzzleName, clap::Error> {
        if let Some((_, name)) = BUILT_IN.into_iter().find(|(name, _)| word == *name) {
            return Ok(name);
        }
        let path = Path::new(word);
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        // A shell's `<(...)` is a path without an extension.
        if is_toml || path.extension().is_none() && path.is_absolute() && path.exists() {
            return Ok(PuzzleName::Defined(DefinitionFile {
                path: path.into(),
                definition: OnceLock::new(),
            }));
        }
        let word = quoted(&word.to_string_lossy());
        let message =
            format!("{word} is not a puzzle; choose tiles, cups, maze, or the path of a .toml definition");
        Err(command.clone().error(ErrorKind::InvalidValue, message))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(BUILT_IN.into_iter().map(|(name, _)| PossibleValue::new(name))))
    }
}
