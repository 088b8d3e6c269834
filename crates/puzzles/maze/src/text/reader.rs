//! Reads mazes one after another.

use std::io::{self, Read};

use crate::{Crossing, Heading, Maze, Sign, Turn, Walker};

use fewest_formats::text::{Line, Lines, check_decoded, decode, quoted};
use fewest_formats::{Entry, Fault, ReadError, fault};

/// A file of mazes. A bad maze does not cost the next its answer.
pub struct MazeFile<R> {
    lines: Lines<R>,
    /// The name of the next maze, when it was met while looking for the end of a bad one.
    next_name: Option<(u64, Vec<u8>)>,
    ended: bool,
    most_signs: usize,
}

impl<R: Read> MazeFile<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self { lines: Lines::new(source), next_name: None, ended: false, most_signs: usize::MAX }
    }

    /// Keeps no maze that could not be searched in this much memory.
    pub fn within(self, bytes: u64) -> Self {
        // A batch holds a few mazes at once, and a growing list is copied.
        Self {
            most_signs: usize::try_from(bytes / 4).unwrap_or(usize::MAX).max(1 << 16) / size_of::<Sign>(),
            ..self
        }
    }

    /// The next maze. `None` is `END`, or the end of the input.
    pub fn next_maze(&mut self) -> io::Result<Option<Entry<Maze>>> {
        let mut heading = None;
        let maze = match self.read(&mut heading) {
            Ok(None) => return Ok(None),
            Ok(Some(maze)) => Ok(maze),
            Err(ReadError::Io(error)) => return Err(error),
            Err(ReadError::Input { line, fault }) => Err((line, fault)),
        };
        let (line, name) = heading.unwrap_or((self.lines.number(), Vec::new()));
        if maze.is_err() {
            self.pass_over_the_rest()?;
        }
        let heap_bytes = maze.as_ref().map_or(0, |maze| maze.signs.capacity() * size_of::<Sign>());
        Ok(Some(Entry { line, name, case: maze, heap_bytes }))
    }

    fn read(&mut self, name: &mut Option<(u64, Vec<u8>)>) -> Result<Option<Maze>, ReadError> {
        *name = self.next_name.take();
        let mut builder = Builder::default();
        while !self.ended {
            let Some(line) = self.lines.next_line()? else { break };
            let text = line.tidied();
            let text = text.trim_ascii();
            if text.is_empty() {
                continue;
            }
            // A name may begin with `#` too: it is a comment only if no entrance follows.
            let after_comment = builder.is_fresh() && is_comment(name) && !is_entrance(text);
            if name.is_none() || after_comment {
                self.ended = text == "END";
                *name = (!self.ended).then(|| (line.number, name_of(line)));
                continue;
            }
            if let Some((number, name)) = name.as_ref().filter(|_| builder.is_fresh()) {
                check_decoded(&decode(name)).map_err(|fault| fault.at(*number))?;
            }
            for word in words(text) {
                check_decoded(word).map_err(|fault| fault.at(line.number))?;
                if builder.is_done() {
                    return Err(fault!("{} follows the 0 that ends the maze", quoted(word)).at(line.number));
                }
                builder.take(word).map_err(|fault| fault.at(line.number))?;
                if let Some(maze) = builder
                    .maze
                    .as_mut()
                    .filter(|maze| maze.is_too_large || maze.signs.len() > self.most_signs)
                {
                    maze.signs.clear();
                    maze.signs.shrink_to(Turn::ALL.len());
                    maze.is_too_large = true;
                }
            }
            if builder.is_done() {
                return Ok(builder.maze);
            }
        }
        let is_end = |(_, name): &(u64, Vec<u8>)| name.eq_ignore_ascii_case(b"end");
        if builder.is_fresh() && (is_comment(name) || name.as_ref().is_none_or(is_end)) {
            return Ok(None);
        }
        self.ended = true;
        Err(fault!("the input ends inside a maze; end each maze with a line that holds 0")
            .at(self.lines.number()))
    }

    /// Goes to the end of a bad maze: its `0`, `END`, or the name above the next entrance.
    fn pass_over_the_rest(&mut self) -> io::Result<()> {
        let mut previous = None;
        let mut line = self.lines.current();
        while !self.ended && line.bytes.len() <= fewest_formats::text::LONGEST_LINE {
            let text = line.tidied();
            match text.trim_ascii() {
                "" => {}
                "0" => return Ok(()),
                "END" => break,
                text if previous.is_some() && is_entrance(text) => {
                    self.next_name = previous;
                    self.lines.unread();
                    return Ok(());
                }
                _ => previous = Some((line.number, name_of(line))),
            }
            line = match self.lines.next_line() {
                Ok(Some(line)) => line,
                Ok(None) => break,
                Err(ReadError::Io(error)) => return Err(error),
                Err(ReadError::Input { line, .. }) => Line { number: line, bytes: b"" },
            };
        }
        self.ended |= self.lines.current().bytes.len() <= fewest_formats::text::LONGEST_LINE;
        Ok(())
    }
}

fn name_of(line: Line<'_>) -> Vec<u8> {
    std::str::from_utf8(line.bytes)
        .map_or(line.bytes.trim_ascii_end(), |name| name.trim_end().as_bytes())
        .to_vec()
}

fn is_comment(name: &Option<(u64, Vec<u8>)>) -> bool {
    name.as_ref().is_some_and(|(_, name)| name.trim_ascii_start().starts_with(b"#"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
}

fn is_entrance(text: &str) -> bool {
    let mut builder = Builder::default();
    words(text).take(6).all(|word| builder.take(word).is_ok())
        && builder.maze.is_some()
        && builder.next == Next::Row
}

/// Takes the words of one maze in turn, however they are spread over lines.
#[derive(Default)]
struct Builder {
    next: Next,
    maze: Option<Maze>,
}

/// The word that comes next, with what has been read towards it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Next {
    #[default]
    EntranceRow,
    EntranceColumn(u16),
    FirstHeading(Crossing),
    GoalRow(Walker),
    GoalColumn(Walker, u16),
    Row,
    Column(u16),
    Sign(Crossing),
    Nothing,
}

impl Builder {
    fn is_fresh(&self) -> bool {
        self.next == Next::EntranceRow
    }

    fn is_done(&self) -> bool {
        self.next == Next::Nothing
    }

    fn take(&mut self, word: &str) -> Result<(), Fault> {
        let in_entrance =
            |fault: Fault| fault.fix("after its name a maze has ROW COLUMN HEADING GOAL-ROW GOAL-COLUMN");
        let in_crossing =
            |fault: Fault| fault.fix("write a crossing as `2 2 NLF ER *`, and end the maze with 0");
        self.next = match self.next {
            Next::EntranceRow => Next::EntranceColumn(coordinate(word, "row").map_err(in_entrance)?),
            Next::EntranceColumn(row) => {
                Next::FirstHeading(Crossing { row, column: coordinate(word, "column").map_err(in_entrance)? })
            }
            Next::FirstHeading(at) => match (word.len(), word.bytes().next().and_then(heading)) {
                (1, Some(heading)) => Next::GoalRow(Walker { at, heading }),
                _ => return Err(fault!("{} is not a heading; write N, E, S or W", quoted(word))),
            },
            Next::GoalRow(entrance) => {
                Next::GoalColumn(entrance, coordinate(word, "row").map_err(in_entrance)?)
            }
            Next::GoalColumn(entrance, row) => {
                let goal = Crossing { row, column: coordinate(word, "column").map_err(in_entrance)? };
                self.maze = Some(Maze { entrance, goal, signs: Vec::new(), is_too_large: false });
                Next::Row
            }
            Next::Row if word == "0" => Next::Nothing,
            Next::Row => Next::Column(coordinate(word, "row").map_err(in_crossing)?),
            Next::Column(row) => {
                Next::Sign(Crossing { row, column: coordinate(word, "column").map_err(in_crossing)? })
            }
            Next::Sign(_) if word == "*" => Next::Row,
            Next::Sign(at) => {
                let sign = word.strip_suffix('*').unwrap_or(word);
                self.post(at, sign).ok_or_else(|| {
                    fault!("{} is not a sign", quoted(word))
                        .fix("write a heading (N E S W) and then turns (L F R), and end each crossing with *")
                })?;
                if sign == word { Next::Sign(at) } else { Next::Row }
            }
            Next::Nothing => Next::Nothing,
        };
        Ok(())
    }

    fn post(&mut self, at: Crossing, sign: &str) -> Option<()> {
        let (&first, turns) = sign.as_bytes().split_first()?;
        let arrival = Walker { at, heading: heading(first)? };
        let mut allowed = [false; 3];
        for letter in turns {
            allowed[b"FLR".iter().position(|turn| turn.eq_ignore_ascii_case(letter))?] = true;
        }
        let turns = Turn::ALL.into_iter().zip(allowed).filter(|&(_, allowed)| allowed);
        self.maze.as_mut()?.signs.extend(turns.map(|(turn, _)| Sign { arrival, turn }));
        Some(())
    }
}

fn coordinate(word: &str, what: &str) -> Result<u16, Fault> {
    word.parse()
        .ok()
        .filter(|&number| number > 0)
        .ok_or_else(|| fault!("{} is not a {what} from 1 to 65535", quoted(word)))
}

fn heading(letter: u8) -> Option<Heading> {
    Heading::ALL.into_iter().find(|heading| heading.letter() as u8 == letter.to_ascii_uppercase())
}
