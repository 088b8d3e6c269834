//! A folder in which to run the command, and what a run leaves behind.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_fewest");

/// The folder of `data`, `docs` and the README. A packaged crate has its own copies.
pub(crate) fn repository() -> PathBuf {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    own.join(if own.join("README.md").exists() { "." } else { "../.." })
}

/// The text of a file under `data/cases`.
pub(crate) fn case_file(name: &str) -> String {
    fs::read_to_string(repository().join("data/cases").join(name)).unwrap()
}

/// A working folder with a table folder of its own, `cache`.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        // A shell has its background jobs ignore SIGINT, and the command would inherit that. A handler is not inherited.
        #[cfg(unix)]
        {
            static ONCE: std::sync::Once = std::sync::Once::new();
            ONCE.call_once(|| {
                signal_hook::flag::register_conditional_default(
                    libc::SIGINT,
                    std::sync::Arc::new(true.into()),
                )
                .unwrap();
            });
        }
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, in this folder.
    pub(crate) fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("FEWEST_CACHE_DIR", self.path("cache"));
        command
    }

    /// `fewest` with these arguments, which are split at spaces outside single quotes.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        for (index, part) in arguments.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(part);
            } else {
                command.args(part.split_whitespace());
            }
        }
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    /// Runs with `input` on standard input.
    pub(crate) fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut file: File = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        Ran::of(self.command(arguments).stdin(file))
    }

    /// Runs a line of `sh`, in which `fewest` is the command under test.
    #[cfg(unix)]
    pub(crate) fn shell(&self, line: &str) -> Ran {
        let folder = Path::new(BINARY).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap_or_default());
        Ran::of(self.program("sh").env("PATH", path).args(["-c", line]))
    }

    /// Seeded 3x3 cases, which are also saved as `cases.txt`.
    pub(crate) fn generate_cases(&self, count: usize) -> String {
        let cases = self.run(&format!("generate tiles --size 3x3 --seed 1 --count {count}")).success();
        self.write("cases.txt", &cases);
        cases
    }
}

/// Runs in a fresh folder.
pub(crate) fn run(arguments: &str) -> Ran {
    Scratch::new().run(arguments)
}

/// Runs in a fresh folder, with `input` on standard input.
pub(crate) fn feed(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    Scratch::new().feed(arguments, input)
}

/// A finished run.
#[derive(Debug)]
pub(crate) struct Ran {
    command: String,
    code: Option<i32>,
    pub(crate) output: String,
    pub(crate) messages: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let done = command.output().unwrap();
        let [output, messages] = [done.stdout, done.stderr].map(|text| String::from_utf8_lossy(&text).into());
        Self { command: format!("{:?}", command.get_args()), code: done.status.code(), output, messages }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}: {}", self.command, self.messages);
        self
    }

    /// Asserts that standard error holds `words`.
    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(self.messages.contains(words), "{}: {words:?} is not in {:?}", self.command, self.messages);
        self
    }

    /// The output of a run that must have succeeded.
    #[track_caller]
    pub(crate) fn success(self) -> String {
        self.exits(0).output
    }

    /// The output as JSON Lines.
    #[track_caller]
    pub(crate) fn records(&self) -> Vec<Value> {
        self.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The only record.
    #[track_caller]
    pub(crate) fn record(&self) -> Value {
        serde_json::from_str(&self.output).unwrap()
    }
}
