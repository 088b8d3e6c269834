//! Twisty puzzles as text.

pub(crate) mod documents;
mod habits;
pub(crate) mod kpuzzle;
mod lines;
mod names;
mod position;
mod scramble;
mod timer;
pub(crate) mod tws;

use std::sync::Arc;

use fewest_formats::picture::{self, Palette, Row};
use fewest_formats::text::{padding, printable, quoted};
use fewest_formats::{Fault, Reading, Source, Spelling, fault, two_parts};
use fewest_model::Move;
use fewest_space::Length;

use crate::cube;
use crate::definition::{Piece, Position};
use crate::rules::{Case, Rules};
use position::Shape;

pub(crate) use scramble::Scramble;

pub(crate) struct TwistyText {
    rules: Arc<Rules>,
    /// The goal of cases that bring none, and whether the moves reach it from solved.
    goal: (Position, bool),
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

    fn read(&self, text: &str) -> Result<(Position, bool), Fault> {
        position::read(&self.rules, text)
    }

    /// The start and the position after each move, with their titles.
    fn frames(&self, case: &Case, moves: &[Move]) -> Vec<(String, Position)> {
        let mut frames = vec![("start".into(), case.start.clone())];
        for (name, effect) in moves.iter().map(|&step| &self.rules.moves[step.index()]) {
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
    type Move = Move;

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(&case.start, out);
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(&case.goal, out);
    }

    fn write_moves(&self, _: &Case, moves: &[Move], out: &mut Vec<u8>) {
        out.extend(
            moves
                .iter()
                .map(|&step| self.rules.moves[step.index()].0.as_str())
                .collect::<Vec<_>>()
                .join(" ")
                .bytes(),
        );
    }

    fn unsolvable_advice(&self, _: &Case) -> Option<String> {
        let names = &self.rules.left_out;
        (!names.is_empty()).then(|| {
            let names = names[..names.len().min(10)].join(" ");
            format!("Moves that are named as rotations were left out ({names}); to use them, list all moves in --moves.")
        })
    }

    fn draw_case(&self, case: &Case) -> String {
        self.draw(&[("start".into(), case.start.clone()), ("goal".into(), case.goal.clone())], Palette::Plain)
    }

    fn draw_steps(&self, case: &Case, moves: &[Move], palette: Palette) -> String {
        self.draw(&self.frames(case, moves), palette)
    }

    fn picture(&self, case: &Case, moves: &[Move], caption: &str) -> Result<String, Fault> {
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
    const KEEPS_LABELS: bool = true;

    fn name_and_case<'a>(&self, line: &'a str) -> Option<Result<(&'a str, &'a str), Fault>> {
        Some(names::split(&self.rules, line))
    }

    fn line_of_words(&self, first: &str, second: &str) -> Result<String, Fault> {
        lines::of_words(self, first, second)
    }

    fn as_case_lines<'a>(&self, source: Source<'a>) -> Source<'a> {
        documents::as_lines(self.rules.clone(), source)
    }

    fn without_own_comment<'a>(&self, line: &'a str) -> &'a str {
        documents::uncommented(line)
    }

    fn start_of(&self, case: Case) -> Position {
        case.start
    }

    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        out.extend(position::spell(&self.rules, position).bytes());
    }

    fn write_target(&self, goal: &Position, out: &mut Vec<u8>) {
        if *goal != self.rules.definition.solved {
            self.write_position(goal, out);
        }
    }

    fn position(&self, text: Option<&str>) -> Result<Position, Fault> {
        let position = text.map_or_else(|| Ok(self.goal.clone()), |text| self.read(text))?.0;
        self.rules.check_twists(&position).map(|()| position)
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        self.rules.case(self.read(start)?, self.goal(goal)?)
    }

    /// Two words of facelets are a start and a goal.
    fn case_without_arrow(&self, text: &str) -> Result<Case, Fault> {
        let is_whole = |word: &str| word.len() == 54 && Shape::of(&self.rules, word) == Shape::Facelets;
        match two_parts(text).filter(|(start, goal)| is_whole(start) && is_whole(goal)) {
            Some((start, goal)) => self.case(start, Some(goal)),
            None => self.case(text, None),
        }
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        lines::case(self, lines)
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
