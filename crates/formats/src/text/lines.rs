//! Numbered lines, whatever ends them.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use memchr::memchr;

use super::encodings::READ_SIZE;
use super::{Decoded, check_decoded, decode, is_decoded, tidy};
use crate::{Comments, Fault, ReadError, fault};

/// The most bytes that a line may hold.
pub const LONGEST_LINE: usize = 16 << 20;

/// One line, without its end.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: u64,
    /// UTF-8, unless the file is not: see [`decode`] and [`check_decoded`].
    pub bytes: &'a [u8],
}

impl<'a> Line<'a> {
    /// The line after [`decode`] and [`tidy`].
    pub fn tidied(self) -> Cow<'a, str> {
        match decode(self.bytes) {
            Cow::Borrowed(text) => tidy(text),
            Cow::Owned(text) => Cow::Owned(tidy(&text).into_owned()),
        }
    }
}

/// Whether a line opens or closes a block of code in Markdown.
pub fn is_fence(line: &[u8]) -> bool {
    line.strip_prefix(b"```").is_some_and(|language| language.trim_ascii().iter().all(u8::is_ascii_lowercase))
}

/// Text that was pasted from a page, tidied, and with its fences emptied.
pub fn unpasted(text: &str) -> String {
    tidy(text).lines().flat_map(|line| [if is_fence(line.as_bytes()) { "" } else { line }, "\n"]).collect()
}

/// Splits a source at LF, CRLF and CR. It never waits for more than the line that it was asked for.
pub struct Lines<R> {
    source: Decoded<R>,
    buffer: Vec<u8>,
    /// Decoded text in which every line ends in LF.
    text: Vec<u8>,
    /// Where the next line begins.
    next: usize,
    /// Where the last whole line ends.
    whole: usize,
    current: Range<usize>,
    number: u64,
    after_return: bool,
    /// Whether the rest of an overlong line is still to be dropped.
    dropping: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self {
            source: Decoded::new(source, None),
            buffer: vec![0; READ_SIZE],
            text: Vec::new(),
            next: 0,
            whole: 0,
            current: 0..0,
            number: 0,
            after_return: false,
            dropping: false,
            ended: false,
        }
    }

    /// The next line. After the error for an overlong line, reading may go on with the one after it.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        if !self.wait()? {
            return Ok(None);
        }
        let rest = &self.text[self.next..self.whole];
        let length = memchr(b'\n', rest).unwrap_or(rest.len());
        self.current = self.next..self.next + length;
        self.next += length + 1;
        self.number += 1;
        if length > LONGEST_LINE {
            return Err(too_long().at(self.number));
        }
        Ok(Some(self.current()))
    }

    /// All that is left, decoded, with LF after each line. `what` names it in the error for more than `most_bytes`.
    /// Only what follows a `#` may be bytes that are no text.
    pub fn whole(self, what: &str, most_bytes: usize) -> Result<String, ReadError> {
        let text = self.whole_unchecked(what, most_bytes)?;
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !is_decoded(line)) {
            check_decoded(Comments::AtAnyHash.strip(&tidy(line))).map_err(|fault| fault.at(number))?;
        }
        Ok(text)
    }

    /// The same for a format with other comments, whose reader must [check](check_decoded) what lies outside them.
    pub fn whole_unchecked(mut self, what: &str, most_bytes: usize) -> Result<String, ReadError> {
        let mut text = String::new();
        while let Some(line) = self.next_line()? {
            if text.len() + line.bytes.len() > most_bytes {
                return Err(fault!("the {what} is longer than {} MiB", most_bytes >> 20).at(line.number));
            }
            text.extend([&decode(line.bytes), "\n"]);
        }
        Ok(text)
    }

    /// The line that was read last.
    #[inline]
    pub fn current(&self) -> Line<'_> {
        Line { number: self.number, bytes: &self.text[self.current.clone()] }
    }

    /// Makes the line that was just read the next one again.
    pub fn unread(&mut self) {
        self.next = self.current.start;
        self.number -= 1;
    }

    /// The number of lines read.
    #[inline]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The whole lines that can be read without waiting, each ended by LF.
    #[inline]
    pub fn at_hand(&self) -> &[u8] {
        &self.text[self.next..self.whole]
    }

    /// Passes over all that is at hand, which the caller has counted as so many `lines`.
    pub(crate) fn pass_at_hand(&mut self, lines: u64) {
        (self.next, self.number) = (self.whole, self.number + lines);
    }

    /// Waits until a line is at hand, and tells whether one came.
    #[inline]
    pub(crate) fn wait(&mut self) -> io::Result<bool> {
        if self.next == self.whole {
            self.refill()?;
        }
        Ok(self.next < self.whole)
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.text.drain(..self.next);
        self.text.shrink_to(1 << 20);
        (self.next, self.whole, self.current) = (0, 0, 0..0);
        while self.whole == 0 && !self.ended {
            let held = self.text.len();
            if held > 1 << 20 {
                // Doubling would copy a long line, and so hold it twice.
                self.text.reserve_exact((LONGEST_LINE + (1 << 20)).saturating_sub(held));
            }
            self.ended = self.read()? == 0;
            self.unify_line_ends(held);
            if self.dropping {
                let end = memchr(b'\n', &self.text);
                self.dropping = end.is_none();
                self.text.drain(..end.map_or(self.text.len(), |end| end + 1));
            }
            if self.ended && self.text.last().is_some_and(|&last| last != b'\n') {
                self.text.push(b'\n');
            }
            if let Some(last) = memchr::memrchr(b'\n', &self.text[held..]) {
                self.whole = held + last + 1;
            } else if self.text.len() > LONGEST_LINE {
                self.text.push(b'\n');
                (self.whole, self.dropping) = (self.text.len(), true);
            }
        }
        Ok(())
    }

    /// Appends what one read brings.
    fn read(&mut self) -> io::Result<usize> {
        let count = self.source.read(&mut self.buffer)?;
        self.text.extend_from_slice(&self.buffer[..count]);
        Ok(count)
    }

    /// Turns CRLF and CR into LF. A CR ends its line at once, so that nobody waits to see what follows it.
    fn unify_line_ends(&mut self, from: usize) {
        let (mut read, mut written) = (from, from);
        while read < self.text.len() {
            if std::mem::take(&mut self.after_return) && self.text[read] == b'\n' {
                read += 1;
            }
            let found = memchr(b'\r', &self.text[read..]);
            let end = found.map_or(self.text.len(), |offset| read + offset + 1);
            if read != written {
                self.text.copy_within(read..end, written);
            }
            written += end - read;
            read = end;
            if found.is_some() {
                self.text[written - 1] = b'\n';
                self.after_return = true;
            }
        }
        self.text.truncate(written);
    }
}

fn too_long() -> Fault {
    fault!(
        "the line is longer than {} MiB; check that this is a text file with line ends",
        LONGEST_LINE >> 20
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Hands out a few bytes at a time, as a pipe may.
    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..self.1])
        }
    }

    proptest! {
        #[test]
        fn any_encoding_line_end_and_read_size_give_the_same_lines(
            wanted in prop::collection::vec("[a1 好😀]{1,5}", 0..6),
            end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
            last_end: bool,
            encoding in 0..4,
            size in 1..9_usize,
        ) {
            let text = wanted.join(end) + if last_end && !wanted.is_empty() { end } else { "" };
            let marked = format!("\u{feff}{text}");
            let bytes = match encoding {
                0 => text.into_bytes(),
                1 => marked.into_bytes(),
                2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            let (mut lines, mut found) = (Lines::new(Trickle(&bytes, size)), Vec::new());
            while let Some(line) = lines.next_line().unwrap() {
                found.push(String::from_utf8(line.bytes.to_vec()).unwrap());
            }
            prop_assert_eq!(found, wanted);
        }
    }

    #[test]
    fn an_overlong_line_costs_only_itself() {
        let long = io::repeat(b'1').take(2 * LONGEST_LINE as u64);
        let mut lines = Lines::new(long.chain(&b"\nnext"[..]));
        assert!(matches!(lines.next_line(), Err(ReadError::Input { line: 1, .. })));
        let line = lines.next_line().unwrap().unwrap();
        assert_eq!((line.number, line.bytes), (2, &b"next"[..]));
        assert!(lines.next_line().unwrap().is_none());
    }
}
