//! The one list of puzzles.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use fewest_formats::text::quoted;
use fewest_interface::{Failure, Judge, Kind, Name, Puzzle, Result, RuleFlag, Rules};

/// Those whose features are on.
pub const KINDS: &[&Kind] = &[
    #[cfg(feature = "tiles")]
    &fewest_tiles::KIND,
    #[cfg(feature = "cups")]
    &fewest_cups::KIND,
    #[cfg(feature = "maze")]
    &fewest_maze::KIND,
    #[cfg(feature = "blocks")]
    &fewest_blocks::BLOCKS,
    #[cfg(feature = "blocks")]
    &fewest_blocks::RUSH_HOUR,
    #[cfg(feature = "twisty")]
    &fewest_twisty::CUBE,
    #[cfg(feature = "twisty")]
    &fewest_twisty::POCKET_CUBE,
    #[cfg(feature = "twisty")]
    &fewest_twisty::PYRAMINX,
    #[cfg(feature = "twisty")]
    &fewest_twisty::SKEWB,
    #[cfg(feature = "defined")]
    &fewest_defined::TOML,
    #[cfg(feature = "defined")]
    &fewest_defined::PSVN,
    #[cfg(feature = "twisty")]
    &fewest_twisty::TWS,
    #[cfg(feature = "twisty")]
    &fewest_twisty::KPUZZLE,
];

/// Every problem of an online judge.
pub fn judges() -> impl Iterator<Item = &'static Judge> {
    let judges = KINDS.iter().flat_map(|kind| kind.judges);
    #[cfg(feature = "regions")]
    let judges = judges.chain(&fewest_regions::JUDGES);
    judges
}

/// The rule flags of all puzzles, `goal` aside. Several may have one name.
pub fn rule_flags() -> impl Iterator<Item = &'static RuleFlag> + Clone {
    KINDS.iter().flat_map(|kind| kind.flags)
}

/// What a user may write for a puzzle, in words.
pub fn every_name() -> String {
    let (words, files): (Vec<&Kind>, Vec<&Kind>) =
        KINDS.iter().partition(|kind| matches!(kind.name, Name::Word(_)));
    let list = |kinds: Vec<&Kind>, between| {
        kinds.iter().map(|kind| kind.name.to_string()).collect::<Vec<_>>().join(between)
    };
    format!("{}, or the path of {}", list(words, ", "), list(files, " or "))
}

/// A puzzle as a user names it.
#[derive(Clone)]
pub struct PuzzleName {
    kind: &'static Kind,
    /// The file that defines it, which the caller opens.
    pub definition: Option<PathBuf>,
}

impl PuzzleName {
    /// Reads a built-in name, or the path of a definition.
    pub fn read(word: &OsStr) -> Result<Self> {
        let path = Path::new(word);
        let found = KINDS.iter().find_map(|&kind| match (kind.name, path.extension()) {
            (Name::Word(name), _) => (word == name).then_some(Self { kind, definition: None }),
            (Name::Extension(wanted), extension) => {
                // A shell's `<(...)` is a path without an extension, which the first kind of file gets.
                let fits = extension
                    .map_or(path.is_absolute() && path.exists(), |end| end.eq_ignore_ascii_case(wanted));
                fits.then(|| Self { kind, definition: Some(path.into()) })
            }
        });
        found.ok_or_else(|| {
            let word = word.to_string_lossy();
            Failure::usage(format_args!("{} is not a puzzle; choose {}", quoted(&word), every_name()))
        })
    }

    pub(super) fn open(&self, rules: Rules<'_>) -> Result<Puzzle> {
        self.kind.open_among(KINDS, rules)
    }
}
