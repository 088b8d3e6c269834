//! Where results go. An interrupt lets a write finish, so that what was written is whole records.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use fewest_space::lock;

use crate::input::{as_file, is_regular};
use crate::{console, process, signals};
use fewest_interface::{Exit, Failure, Result};

/// A pipe takes this much whole or not at all (`PIPE_BUF` on Linux), even if its reader has stalled.
const ATOMIC_BYTES: usize = 4096;

static SILENCED: AtomicBool = AtomicBool::new(false);
static WRITING_FILE: Mutex<()> = Mutex::new(());
static WRITING_STREAM: Mutex<()> = Mutex::new(());

/// Standard output or a file, unbuffered.
pub(crate) struct Output {
    name: String,
    sink: Box<dyn Write + Send>,
    is_file: bool,
    is_terminal: bool,
}

impl Output {
    pub(crate) fn standard() -> Self {
        let (name, is_terminal) = ("standard output".into(), io::stdout().is_terminal());
        match as_file(&io::stdout()) {
            Some(file) => Self::to_file(name, file),
            None => Self { name, sink: Box::new(io::stdout()), is_file: false, is_terminal },
        }
    }

    pub(crate) fn to_file(name: String, file: File) -> Self {
        Self { name, is_file: is_regular(&file), is_terminal: file.is_terminal(), sink: Box::new(file) }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Writes whole records. If their reader has had enough, which is no error, the command ends here.
    pub(crate) fn write(&mut self, records: &[u8]) -> Result<()> {
        self.write_and(records, || Ok(()))
    }

    /// The same, with `more` to do whether or not anybody reads the records.
    fn write_and(&mut self, records: &[u8], more: impl FnOnce() -> Result<()>) -> Result<()> {
        let written = match self.is_terminal {
            true => console::without_progress(|| self.write_slices(records)),
            false => self.write_slices(records),
        };
        // Not while the terminal is held, which the thread that ends the process needs.
        while SILENCED.load(Ordering::Relaxed) {
            thread::park();
        }
        more()?;
        if written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            signals::give_way();
            process::quit(Exit::Answered.code());
        }
        written.map_err(|error| Failure::unwritable(&self.name, error))
    }

    /// Writes and empties a buffer of whole records once it is worth a write.
    pub(crate) fn write_if_full(&mut self, records: &mut Vec<u8>) -> Result<()> {
        if records.len() >= 1 << 16 {
            self.write(records)?;
            records.clear();
        }
        Ok(())
    }

    fn write_slices(&mut self, mut rest: &[u8]) -> io::Result<()> {
        while !rest.is_empty() && !SILENCED.load(Ordering::Relaxed) {
            let line_end =
                || memchr::memrchr(b'\n', rest.get(..ATOMIC_BYTES)?).or_else(|| memchr::memchr(b'\n', rest));
            let length = if self.is_file { rest.len() } else { line_end().map_or(rest.len(), |end| end + 1) };
            let gate = if self.is_file { &WRITING_FILE } else { &WRITING_STREAM };
            let _writing = lock(gate);
            if SILENCED.load(Ordering::Relaxed) {
                break;
            }
            self.sink.write_all(&rest[..length])?;
            rest = &rest[length..];
        }
        self.sink.flush()
    }
}

/// Writes the whole result of a command.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    console::clear();
    Output::standard().write(text.as_ref())
}

/// The same, and then saves a picture if it has a path.
pub(crate) fn print_and_draw(
    text: &[u8],
    path: Option<&Path>,
    draw: impl FnOnce() -> Result<String>,
) -> Result<()> {
    console::clear();
    Output::standard().write_and(text, || path.map_or(Ok(()), |path| save(path, &draw()?)))
}

pub(crate) fn save(path: &Path, text: &str) -> Result<()> {
    let file = File::create(path).map_err(|error| Failure::unwritable(path.display(), error))?;
    Output::to_file(path.display().to_string(), file).write(text.as_bytes())
}

/// Stops all output for good, after the write that is under way. A stalled pipe is not waited for long.
pub(crate) fn silence() -> MutexGuard<'static, ()> {
    SILENCED.store(true, Ordering::Relaxed);
    for _ in 0..100 {
        if WRITING_STREAM.try_lock().is_ok() {
            break;
        }
        thread::sleep(Duration::from_millis(1));
    }
    lock(&WRITING_FILE)
}
