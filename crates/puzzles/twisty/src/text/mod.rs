//! Twisty puzzles as text.

pub(crate) mod documents;
pub(crate) mod kpuzzle;
mod scramble;
pub(crate) mod tws;

use std::sync::Arc;

use fewest_formats::cases::{read_line, split_at_arrow};
use fewest_formats::picture::{self, Palette, Row};
use fewest_formats::text::{padding, printable, quoted};
use fewest_formats::{Fault, ReadError, Reading, Source, Spelling, fault};
use fewest_space::Length;

use crate::cube;
use crate::definition::{Piece, Position, Set};
use crate::rules::{Case, Rules};

pub(crate) use scramble::Scramble;

/// The digits of twsearch's `CPOS`.
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

pub(crate) struct TwistyText {
    rules: Arc<Rules>,
    /// The goal of cases that bring none, and whether the moves reach it from solved.
    goal: (Position, bool),
}

/// The digits of a slot in `CPOS`.
fn digits(set: &Set) -> usize {
    1 + usize::from(set.slots.len() * usize::from(set.twists) > DIGITS.len())
}

impl TwistyText {
    pub(crate) fn new(rules: Arc<Rules>, goal: Option<&str>) -> Result<Self, Fault> {
        let mut text = Self { goal: (rules.definition.solved.clone(), true), rules };
        text.goal = text.goal(goal)?;
        Ok(text)
    }

    fn goal(&self, text: Option<&str>) -> Result<(Position, bool), Fault> {
        text.map_or_else(
            || Ok(self.goal.clone()),
            |text| self.read(text).map_err(|fault| fault.within("the goal")),
        )
    }

    /// A position, and whether the moves are known to reach it from solved.
    fn read(&self, text: &str) -> Result<(Position, bool), Fault> {
        let (definition, text) = (&self.rules.definition, text.trim());
        let text = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
        let (keyword, rest) = text.split_once([' ', '\t', documents::LINE_END]).unwrap_or((text, ""));
        let state = |first| {
            tws::state(definition, first, tws::words(rest.split(documents::LINE_END))).map_err(|error| {
                match error {
                    ReadError::Input { line, fault } => {
                        fault.within(format_args!("line {} of the block", line + 1))
                    }
                    error => Fault::new(error),
                }
            })
        };
        let position = match keyword {
            "CPOS" => self.compact(rest.trim())?,
            "Scramble" => state(1)?,
            "ScrambleState" | "StartState" => state(0)?,
            "KPattern" => kpuzzle::read_pattern(definition, rest)?,
            "ScrambleAlg" => {
                let moves = rest.strip_suffix("End").ok_or_else(|| fault!("this block has no End"))?;
                return Ok(self
                    .rules
                    .scrambled(&Scramble::read(definition, &moves.replace(documents::LINE_END, " "))?));
            }
            _ if text.starts_with('{') => kpuzzle::read_pattern(definition, text)?,
            _ if self.rules.is_cube
                && let Some(position) = cube::read_facelets(text) =>
            {
                return Ok((position?, false));
            }
            _ => return Ok(self.rules.scrambled(&Scramble::read(definition, text)?)),
        };
        if self.rules.is_cube {
            return Err(fault!(
                "a position of `cube` is a scramble or 54 facelets; files of pieces go with the definition that they were written for"
            ));
        }
        self.rules
            .stickers
            .can_show(&position)
            .then_some((position, false))
            .ok_or_else(|| fault!("the pattern tells twists apart that the definition ignores"))
    }

    fn compact(&self, text: &str) -> Result<Position, Fault> {
        let (definition, mut rest, mut position) = (&self.rules.definition, text.as_bytes(), Vec::new());
        for set in &definition.sets {
            for _ in set.slots.clone() {
                let value = rest.split_off(..digits(set)).and_then(|digits| {
                    digits.iter().try_fold(0, |value, digit| {
                        Some(value * DIGITS.len() + DIGITS.iter().position(|known| known == digit)?)
                    })
                });
                let piece = |value: usize| {
                    let like = definition.solved[set.slots.clone()]
                        .iter()
                        .find(|piece| usize::from(piece.kind) == value / usize::from(set.twists))?;
                    Some(Piece { twist: 0, ..*like }.twisted(value % usize::from(set.twists)))
                };
                position.extend(value.and_then(piece));
            }
        }
        (rest.is_empty() && position.len() == definition.solved.len())
            .then_some(position)
            .ok_or_else(|| fault!("{} is no CPOS position of this puzzle", quoted(text)))
    }

    fn spell(&self, position: &[Piece]) -> String {
        if self.rules.is_cube {
            return cube::facelets(position);
        }
        let mut text = String::new();
        for set in &self.rules.definition.sets {
            for piece in &position[set.slots.clone()] {
                let value = usize::from(piece.kind) * usize::from(set.twists) + usize::from(piece.twist);
                text.extend(
                    [value / DIGITS.len(), value][2 - digits(set)..]
                        .iter()
                        .map(|digit| char::from(DIGITS[digit % DIGITS.len()])),
                );
            }
        }
        if self.compact(&text).is_ok_and(|read| read == position) {
            format!("CPOS {text}")
        } else {
            kpuzzle::write_pattern(&self.rules.definition, position)
        }
    }

    /// The start and the position after each move, with their titles.
    fn frames(&self, case: &Case, moves: &[usize]) -> Vec<(String, Position)> {
        let mut frames = vec![("start".into(), case.start.clone())];
        for (name, effect) in moves.iter().map(|&step| &self.rules.moves[step]) {
            frames.push((format!("{}: {name}", frames.len()), effect.apply(&frames[frames.len() - 1].1)));
        }
        frames
    }

    /// Each piece's number from 1, and its twist if it has one.
    fn labels(position: &[Piece]) -> Vec<String> {
        position
            .iter()
            .map(|&Piece { kind, twist, .. }| {
                format!(
                    "{}{}",
                    usize::from(kind) + 1,
                    if twist > 0 { format!("+{twist}") } else { String::new() }
                )
            })
            .collect()
    }

    fn draw(&self, frames: &[(String, Position)], palette: Palette) -> String {
        if self.rules.is_cube {
            return cube::draw(frames, palette);
        }
        let (sets, width) = (
            &self.rules.definition.sets,
            frames.iter().map(|(title, _)| fewest_formats::text::width(title)).max().unwrap_or(0),
        );
        let lines = frames.iter().flat_map(|(title, position)| {
            sets.iter().map(move |set| {
                let title = if set.slots.start == 0 { title } else { "" };
                format!(
                    "{title}{}  {} {}\n",
                    padding(title, width),
                    printable(&set.name),
                    Self::labels(&position[set.slots.clone()]).join(" ")
                )
            })
        });
        lines.collect()
    }
}

impl Spelling for TwistyText {
    type Case = Case;
    type Move = usize;

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(&case.start, out);
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(&case.goal, out);
    }

    fn write_moves(&self, _: &Case, moves: &[usize], out: &mut Vec<u8>) {
        out.extend(
            moves.iter().map(|&step| self.rules.moves[step].0.as_str()).collect::<Vec<_>>().join(" ").bytes(),
        );
    }

    fn draw_case(&self, case: &Case) -> String {
        self.draw(&[("start".into(), case.start.clone()), ("goal".into(), case.goal.clone())], Palette::Plain)
    }

    fn draw_steps(&self, case: &Case, moves: &[usize], palette: Palette) -> String {
        self.draw(&self.frames(case, moves), palette)
    }

    fn picture(&self, case: &Case, moves: &[usize], caption: &str) -> Result<String, Fault> {
        let frames = self.frames(case, moves);
        if self.rules.is_cube {
            return Ok(cube::picture(&frames, caption));
        }
        let labels: Vec<_> = frames
            .iter()
            .map(|(title, position)| (title.as_str(), Self::labels(position)))
            .chain([("goal", Self::labels(&case.goal))])
            .collect();
        let rows: Vec<Row<'_>> = labels
            .iter()
            .map(|(title, labels)| Row {
                title: (*title).into(),
                labels: labels.iter().map(String::as_str).collect(),
            })
            .collect();
        Ok(picture::rows(&rows[..frames.len()], &rows[frames.len()], caption))
    }
}

impl Reading for TwistyText {
    type Position = Position;

    const WORDS_MAKE_ONE_START: bool = true;

    fn as_case_lines<'a>(&self, source: Source<'a>) -> Source<'a> {
        documents::as_lines(source)
    }

    fn without_own_comment<'a>(&self, line: &'a str) -> &'a str {
        documents::uncommented(line)
    }

    fn start_of(&self, case: Case) -> Position {
        case.start
    }

    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        out.extend(self.spell(position).bytes());
    }

    fn write_target(&self, goal: &Position, out: &mut Vec<u8>) {
        if *goal != self.rules.definition.solved {
            self.write_position(goal, out);
        }
    }

    fn position(&self, text: Option<&str>) -> Result<Position, Fault> {
        text.map_or_else(|| Ok(self.goal.0.clone()), |text| Ok(self.read(text)?.0))
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        self.rules.case(self.read(start)?, self.goal(goal)?)
    }

    /// Timers number their scrambles as `1.` or `1)`.
    fn running_number<'a>(&self, start: &'a str) -> Option<(&'a str, &'a str)> {
        start.split_once(['.', ')']).filter(|(number, _)| number.parse::<u32>().is_ok())
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        let is_whole = |line: &&str| {
            line.starts_with(['S', 'C', 'K'])
                && self.read(line).is_ok()
                && Scramble::read(&self.rules.definition, line).is_err()
        };
        if lines.len() > 1
            && lines.iter().any(is_whole)
            && !lines.iter().any(|line| split_at_arrow(line).is_some())
        {
            return Err(fault!("the file holds several cases; solve those with `fewest batch`"));
        }
        read_line(self, &lines.join(" ")).case
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<Length, Fault> {
        let (mut position, mut count) = (case.start.clone(), 0);
        for name in moves.split_whitespace() {
            count += 1;
            let (_, effect) = self.rules.moves.iter().find(|(known, _)| known == name).ok_or_else(|| {
                fault!("move {count} is {}, which is not one move under these rules", quoted(name))
            })?;
            position = effect.apply(&position);
            if !self.rules.definition.allows(&position) {
                return Err(fault!("move {count}, {name}, leads to an illegal position"));
            }
        }
        if position == case.goal { Ok(count) } else { Err(fault!("the moves do not end at the goal")) }
    }
}
