//! `FILE.run`, which says what the results in `FILE` are for. Its format is in docs/formats.md.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use fewest_interface::{Failure, Result};
use fewest_space::Part;
use serde::{Deserialize, Serialize};

use super::checksums::Checksums;

const VERSION: u32 = 1;

/// The contents of a `.run` file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    version: u32,
    #[serde(flatten)]
    pub(crate) purpose: Purpose,
    #[serde(with = "fewest_formats::spelled")]
    pub(crate) shard: Part,
    /// One for each input. That of a pipe is unknown until the run has finished.
    pub(crate) inputs: Vec<Option<Fingerprint>>,
    pub(crate) finished: Option<Ending>,
}

/// The choices that decide what a record says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Purpose {
    pub(crate) puzzle: String,
    pub(crate) format: String,
    /// By name, those that are not at their defaults. A flag without a value has an empty one.
    pub(crate) flags: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ending {
    /// The cases of all shards together.
    pub(crate) cases: u64,
    pub(crate) output: Fingerprint,
    /// The first release wrote none.
    pub(crate) checksums: Option<Checksums>,
}

/// Tells one file's contents from another's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub(crate) bytes: u64,
    crc32: u32,
}

impl Fingerprint {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        *self = Self { bytes: self.bytes + bytes.len() as u64, crc32: hasher.finalize() };
    }

    pub(crate) fn of_file(path: &Path) -> Result<Self> {
        File::open(path).and_then(Self::of).map_err(|error| Failure::unreadable(path.display(), error))
    }

    pub(super) fn of(mut source: impl Read) -> io::Result<Self> {
        let (mut fingerprint, mut buffer) = (Self::default(), vec![0; 1 << 17]);
        loop {
            match source.read(&mut buffer) {
                Ok(0) => return Ok(fingerprint),
                Ok(count) => fingerprint.add(&buffer[..count]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}

impl Purpose {
    /// Whether the records can be told apart and matched to their cases.
    pub(crate) fn has_records(&self) -> bool {
        self.format == "jsonl" || self.has_header()
    }

    pub(crate) fn has_header(&self) -> bool {
        self.format == "csv"
    }

    fn as_arguments(&self) -> String {
        let flags = self.flags.iter().map(|(flag, value)| format!(" --{flag} {value}").trim_end().to_owned());
        format!("{} --format {}{}", self.puzzle, self.format, flags.collect::<String>())
    }
}

/// The `.run` file beside a result file.
pub(crate) fn run_path(results: &Path) -> PathBuf {
    results.with_added_extension("run")
}

/// Where the next `.run` file is written before it takes that name.
pub(crate) fn draft_path(results: &Path) -> PathBuf {
    results.with_added_extension("run.new")
}

impl Run {
    pub(crate) fn new(purpose: Purpose, shard: Part, inputs: Vec<Option<Fingerprint>>) -> Self {
        Self { version: VERSION, purpose, shard, inputs, finished: None }
    }

    /// Reads the `.run` file beside `results`.
    pub(crate) fn load(results: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = run_path(results);
        let (name, results) = (path.display(), results.display());
        let text = fs::read(&path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Failure::usage(format_args!("{name} is missing, so nothing says what {results} is for; `fewest batch --output` writes both")),
            _ => Failure::unreadable(&name, error),
        })?;
        let damaged = |error| {
            Failure::usage(format_args!("{name} is damaged ({error}); solve {results} again with --force"))
        };
        match serde_json::from_slice(&text).map_err(damaged)? {
            Versioned { version: VERSION } => serde_json::from_slice(&text).map_err(damaged),
            Versioned { version } => Err(Failure::usage(format_args!(
                "{name} has version {version}, but this fewest reads version {VERSION}; use a newer one"
            ))),
        }
    }

    /// Replaces the `.run` file beside `results`, all at once.
    pub(super) fn save(&self, results: &Path) -> Result<()> {
        let path = run_path(results);
        // The lock on the results keeps other writers from this name.
        let draft = draft_path(results);
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())?;
            file.sync_data()?;
            fs::rename(&draft, &path)
        };
        write().map_err(|error| {
            let _ = fs::remove_file(&draft);
            Failure::unwritable(path.display(), error)
        })
    }

    /// What this run was for, where that differs from `other` in more than the shard.
    pub(crate) fn difference_from(&self, other: &Self) -> Option<String> {
        if self.purpose != other.purpose {
            return Some(format!(
                "`{}`, not `{}`",
                self.purpose.as_arguments(),
                other.purpose.as_arguments()
            ));
        }
        let mut inputs = self.inputs.iter().zip(&other.inputs);
        let same = self.inputs.len() == other.inputs.len()
            && inputs.all(|(one, other)| one.zip(*other).is_none_or(|(one, other)| one == other));
        (!same).then(|| "other cases".into())
    }
}
