//! Turns scramble files and KPattern files into case files. A block becomes one line, and lines keep their numbers.

use std::collections::VecDeque;
use std::io::{self, Read};

use fewest_formats::text::{Lines, decode, tidy};
use fewest_formats::{ReadError, Source};

/// The lines of a block stand apart by this.
pub(super) const LINE_END: char = ';';
const LARGEST_BLOCK: usize = 1 << 20;

struct Joined<'a> {
    lines: Lines<Source<'a>>,
    ready: VecDeque<u8>,
}

pub(crate) fn as_lines(source: Source<'_>) -> Source<'_> {
    Box::new(Joined { lines: Lines::new(source), ready: VecDeque::new() })
}

/// A line less a comment in the style of cubing.js, whose colons would otherwise end a name.
pub(super) fn uncommented(line: &str) -> &str {
    let starts_word = |&(at, _): &(usize, &str)| {
        line[..at].chars().next_back().is_none_or(|before| before.is_whitespace() || before == '\'')
            && line[..at].matches('"').count().is_multiple_of(2)
    };
    line.match_indices("//").find(starts_word).map_or(line, |(at, _)| &line[..at])
}

impl Joined<'_> {
    fn next_line(&mut self) -> io::Result<Option<String>> {
        match self.lines.next_line() {
            Ok(line) => Ok(line.map(|line| uncommented(&decode(line.bytes)).to_owned())),
            Err(ReadError::Io(error)) => Err(error),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// Makes the next line ready, or the next block.
    fn join(&mut self) -> io::Result<()> {
        let Some(mut text) = self.next_line()? else { return Ok(()) };
        let (first, tidied) = (self.lines.number(), tidy(&text).into_owned());
        let (keyword, name) = tidied.trim().split_once([' ', '\t']).unwrap_or((tidied.trim(), ""));
        let is_open = |text: &str| text.matches('{').count() > text.matches('}').count();
        if ["Scramble", "ScrambleState", "StartState", "ScrambleAlg"].contains(&keyword)
            && !name.contains(LINE_END)
        {
            text = format!("{}: {keyword}", name.replace('#', ""));
            while !text.ends_with(&format!("{LINE_END}End"))
                && text.len() < LARGEST_BLOCK
                && let Some(line) = self.next_line()?
            {
                text.extend([&LINE_END.to_string(), line.split('#').next().unwrap_or_default().trim()]);
            }
        } else if keyword.starts_with('{')
            && !tidied.contains("\"start\"")
            && (is_open(&text) || text.contains("\"pieces\""))
        {
            text.insert_str(0, ": KPattern ");
            while is_open(&text)
                && text.len() < LARGEST_BLOCK / 16
                && let Some(line) = self.next_line()?
            {
                text += line.trim();
            }
        }
        self.ready.extend(text.bytes().chain((first..=self.lines.number()).map(|_| b'\n')));
        Ok(())
    }
}

impl Read for Joined<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.is_empty() {
            self.join()?;
            // A header is sought among the lines that come together.
            while !self.lines.at_hand().is_empty() {
                self.join()?;
            }
            self.ready.make_contiguous();
        }
        self.ready.read(buffer)
    }
}
