//! Turns scramble files, patterns, nets and the exports of timers into case files. What spans lines becomes one line,
//! headings become empty, and lines keep their numbers.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;

use fewest_formats::text::{Lines, decode, is_decoded, tidy};
use fewest_formats::{ReadError, Source};

use super::{Scramble, lines, position, timer};
use crate::cube::unfolded;
use crate::rules::Rules;

/// The lines of a block stand apart by this.
pub(super) const LINE_END: char = ';';
/// The word that stands before the rows of a net.
pub(super) const NET: &str = "Net";
const LARGEST_BLOCK: usize = 1 << 20;
/// More lines than a net has, with its borders.
const LONGEST_NET: usize = 64;
/// That of three nets abreast, and less than a word of facelets.
const WIDEST_ROW: usize = 36;

struct Joined<'a> {
    rules: Arc<Rules>,
    lines: Lines<Source<'a>>,
    /// Lines that were looked at, but not yet taken.
    ahead: VecDeque<String>,
    /// The line ends that are due for the lines that were taken.
    taken: usize,
    /// Whether the lines are those above the first scramble of a timer's export.
    is_in_summary: bool,
    ready: VecDeque<u8>,
}

pub(crate) fn as_lines(rules: Arc<Rules>, source: Source<'_>) -> Source<'_> {
    let (ahead, ready) = Default::default();
    Box::new(Joined { rules, lines: Lines::new(source), ahead, taken: 0, is_in_summary: false, ready })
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
    /// The tidied line that is so many after the next one.
    fn peek(&mut self, place: usize) -> io::Result<Option<String>> {
        while self.ahead.len() <= place {
            match self.lines.next_line() {
                Ok(Some(line)) => self.ahead.push_back(uncommented(&decode(line.bytes)).to_owned()),
                Ok(None) => return Ok(None),
                Err(ReadError::Io(error)) => return Err(error),
                Err(error) => return Err(io::Error::other(error)),
            }
        }
        Ok(Some(tidy(&self.ahead[place]).into_owned()))
    }

    fn next_line(&mut self) -> io::Result<Option<String>> {
        self.taken += usize::from(self.peek(0)?.is_some());
        Ok(self.ahead.pop_front())
    }

    fn has_more_at_hand(&self, than: usize) -> bool {
        self.ahead.len() > than || !self.lines.at_hand().is_empty()
    }

    /// Makes the next line ready, or the next block.
    fn join(&mut self) -> io::Result<()> {
        let Some(tidied) = self.peek(0)? else { return Ok(()) };
        let text = match self.nets(tidied.trim())? {
            Some(nets) => nets,
            None => self.line_or_block(tidied.trim())?,
        };
        self.ready.extend(text.bytes().chain(std::iter::repeat_n(b'\n', std::mem::take(&mut self.taken))));
        Ok(())
    }

    fn line_or_block(&mut self, tidied: &str) -> io::Result<String> {
        let mut text = self.next_line()?.unwrap_or_default();
        let (keyword, name) = tidied.split_once([' ', '\t']).unwrap_or((tidied, ""));
        let is_open = |text: &str| text.matches('{').count() > text.matches('}').count();
        if self.opens_block(keyword, name)? {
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
        } else if self.is_heading(tidied) {
            text.clear();
        } else if keyword == "Scramble" && name.starts_with('#') && name.contains(':') {
            text = text.replacen('#', "", 1);
        }
        Ok(text)
    }

    /// `Scramble` also begins the names of cases and of columns, which no set's name follows.
    fn opens_block(&mut self, keyword: &str, name: &str) -> io::Result<bool> {
        if keyword != "Scramble" || name.contains(LINE_END) {
            return Ok(
                ["ScrambleState", "StartState", "ScrambleAlg"].contains(&keyword) && !name.contains(LINE_END)
            );
        }
        let is_case =
            |(_, moves): (&str, &str)| !moves.is_empty() && position::read(&self.rules, moves).is_ok();
        if name.split_once(':').is_some_and(is_case) {
            return Ok(false);
        }
        for place in 0..LONGEST_NET {
            let Some(line) = self.peek(place)? else { break };
            match line.split('#').next().unwrap_or_default().trim() {
                "" => {}
                word if word == "End" || self.rules.definition.set(word).is_ok() => return Ok(true),
                // A set's name that is mistyped is best refused as that.
                word => {
                    return Ok(!name.contains(':')
                        && word.chars().all(|mark| mark.is_alphabetic() || mark == '_')
                        && position::read(&self.rules, word).is_err());
                }
            }
        }
        Ok(false)
    }

    /// Whether a line has no case, but stands above some: a title, a rule or a timer's statistic.
    fn is_heading(&mut self, line: &str) -> bool {
        let holds_moves =
            |text: &str| Scramble::read_typed(&self.rules, text).is_ok_and(|read| !read.turns.is_empty());
        let has_case =
            || timer::entry(line).is_some() || line.split(':').any(holds_moves) || line.len() >= 54;
        let title = line.strip_suffix(':');
        if self.is_in_summary || timer::opens_export(line) {
            self.is_in_summary = !has_case() && title.is_none();
            return !has_case();
        }
        let is_rule = line.len() >= 3 && line.chars().all(|mark| "+-=_ ".contains(mark));
        let is_title = |title: &str| is_decoded(title) && !title.contains('#') && !lines::is_telling(title);
        is_rule || (title.is_some_and(is_title) || timer::is_statistic(line)) && !has_case()
    }

    /// The net that begins at the next line, perhaps under the titles that `--show` gives.
    fn nets(&mut self, first: &str) -> io::Result<Option<String>> {
        if !self.rules.is_cube {
            return Ok(None);
        }
        let titles: Vec<&str> = first.split_whitespace().take(3).collect();
        let (label, abreast) = match titles[..] {
            ["start", "goal"] => ("", 2),
            ["start" | "goal"] => (first, 1),
            // Of the steps of a solution, the first is the case.
            ["start", "1:", _] => ("start", 1 + first.matches(':').count()),
            _ => ("", 0),
        };
        let (mut rows, mut ends) = (Vec::new(), Vec::new());
        // A line that is typed or piped by itself must not wait for more, unless it is set in as a net is.
        let may_wait = abreast > 0 || self.ahead[0].starts_with([' ', '\t']);
        for place in usize::from(abreast > 0)..LONGEST_NET {
            if !may_wait && !self.has_more_at_hand(place) || widths(&rows) == [3, 3, 3, 12, 12, 12, 3, 3, 3] {
                break;
            }
            match self.peek(place)?.and_then(|line| unfolded::row(&line)) {
                Some(row) if row.is_empty() && !rows.is_empty() => {}
                Some(row) if !row.is_empty() && row.len() <= WIDEST_ROW => {
                    rows.push(row);
                    ends.push(place + 1);
                }
                _ => break,
            }
        }
        let abreast = abreast.max(1);
        let widths: Vec<usize> = widths(&rows).iter().map(|width| width / abreast).collect();
        let Some(count) = unfolded::rows_of_net(&widths) else { return Ok(None) };
        let net = |place: usize| {
            let cells =
                |row: &Vec<char>| row.chunks(row.len().div_ceil(abreast)).nth(place).map(String::from_iter);
            rows[..count]
                .iter()
                .filter_map(cells)
                .fold(NET.to_owned(), |net, row| format!("{net}{LINE_END}{row}"))
        };
        self.taken += self.ahead.drain(..ends[count - 1]).count();
        Ok(Some(match titles[..] {
            ["start", "goal"] => format!("{} -> {}", net(0), net(1)),
            _ => format!("{label}: {}", net(0)),
        }))
    }
}

fn widths(rows: &[Vec<char>]) -> Vec<usize> {
    rows.iter().map(Vec::len).collect()
}

impl Read for Joined<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.is_empty() {
            self.join()?;
            // A header is sought among the lines that come together.
            while self.has_more_at_hand(0) {
                self.join()?;
            }
            self.ready.make_contiguous();
        }
        self.ready.read(buffer)
    }
}
