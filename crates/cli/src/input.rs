//! Files and standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use crate::console;
use fewest_formats::Source;
use fewest_formats::text::{Decoded, Encoding};
use fewest_interface::{Failure, NamedSource, Result};

/// An open source of text.
pub(crate) struct Input {
    /// What messages call it.
    pub(crate) name: String,
    /// `None` is a standard input that cannot be had as a file.
    file: Option<File>,
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let name = name_of(path);
        if !is_standard(path) {
            let file = File::open(path).map_err(|error| Failure::unreadable(&name, error))?;
            return Ok(Self { name, file: Some(file) });
        }
        if io::stdin().is_terminal() {
            console::hint("reading from the keyboard; end with Ctrl-D, or name a file");
        }
        Ok(Self { name, file: as_file(&io::stdin()) })
    }

    /// The file, if it is a regular one: such a file has a length, and never keeps a reader waiting.
    pub(crate) fn regular_file(&self) -> Option<&File> {
        self.file.as_ref().filter(|file| is_regular(file))
    }

    /// The input as the puzzles read it.
    pub(crate) fn named(self, encoding: Option<Encoding>) -> NamedSource<'static> {
        NamedSource {
            name: self.name.clone(),
            may_wait: self.regular_file().is_none(),
            source: as_text(self, encoding),
        }
    }

    /// The length of a regular file.
    pub(crate) fn length(&self) -> Option<u64> {
        Some(self.regular_file()?.metadata().ok()?.len())
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.file {
            Some(file) => file.read(buffer),
            None => io::stdin().read(buffer),
        }
    }
}

/// The source in UTF-8. Without a named encoding, the readers do all that is needed.
pub(crate) fn as_text(source: impl Read + Send + 'static, encoding: Option<Encoding>) -> Source<'static> {
    if encoding.is_some() { Box::new(Decoded::new(source, encoding)) } else { Box::new(source) }
}

pub(crate) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn name_of(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

pub(crate) fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

/// A standard stream as an unbuffered file.
#[cfg(unix)]
pub(crate) fn as_file(stream: &impl std::os::fd::AsFd) -> Option<File> {
    stream.as_fd().try_clone_to_owned().ok().map(File::from)
}

/// Elsewhere the standard library converts a console's text, so its streams are used as they are.
#[cfg(not(unix))]
pub(crate) fn as_file<T>(_stream: &T) -> Option<File> {
    None
}
