//! Notices the first line of a source whose encoding will be guessed.

use std::io::{self, Read};

use super::encodings::guess;

/// A line that is not ASCII is judged by about this much of it.
const LONGEST_HELD: usize = 1 << 16;

/// Passes a source on unchanged, and calls `warn` once with the encoding that is taken, if it is not UTF-8 or UTF-16.
pub struct Watched<R, F> {
    source: R,
    warn: Option<F>,
    is_begun: bool,
    /// The line that is not yet whole, from its first read that was not all ASCII.
    held: Vec<u8>,
}

impl<R, F: FnOnce(&str)> Watched<R, F> {
    /// Reads nothing yet.
    pub fn new(source: R, warn: F) -> Self {
        Self { source, warn: Some(warn), is_begun: false, held: Vec::new() }
    }

    fn look_at(&mut self, bytes: &[u8]) {
        if !std::mem::replace(&mut self.is_begun, true)
            && matches!(bytes, [0xFE | 0xFF] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, ..] | [_, 0, ..])
        {
            self.warn = None;
        }
        if self.warn.is_none() || self.held.is_empty() && bytes.is_ascii() {
            return;
        }
        self.held.extend_from_slice(bytes);
        let whole = match memchr::memrchr2(b'\n', b'\r', &self.held) {
            Some(end) if !bytes.is_empty() => end + 1,
            _ if bytes.is_empty() => self.held.len(),
            _ if self.held.len() > LONGEST_HELD => {
                self.held.iter().rposition(|byte| !matches!(byte, 0x80..0xC0)).unwrap_or(self.held.len())
            }
            _ => 0,
        };
        let mut lines = self.held[..whole].split(|byte| b"\r\n".contains(byte));
        if let Some(line) = lines.find(|line| str::from_utf8(line).is_err())
            && let Some(warn) = self.warn.take()
        {
            warn(guess(line).0);
        }
        self.held.drain(..whole);
    }
}

impl<R: Read, F: FnOnce(&str)> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.look_at(&buffer[..count]);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_legacy_encoding_is_reported_however_the_reads_fall() {
        for (bytes, wanted) in [
            ("a\nGröße\n".as_bytes(), ""),
            (b"\xFF\xFEa\0", ""),
            (b"a\nCaf\xE9", "windows-1252"),
            (b"\xBE\xC5\xB9\xAC: 1\n\xE9\n", "GBK"),
        ] {
            for step in 1..6 {
                let mut taken = String::new();
                let mut source = Watched::new(bytes, |name: &str| taken.push_str(name));
                while source.read(&mut vec![0; step]).unwrap() > 0 {}
                assert_eq!(taken, wanted, "{bytes:?} by {step}");
            }
        }
    }
}
