//! Twisty puzzles as text.

pub(crate) mod documents;
mod habits;
pub(crate) mod kpuzzle;
mod lines;
mod names;
mod played;
mod position;
mod scramble;
mod timer;
pub(crate) mod tws;

use std::sync::Arc;

use fewest_formats::picture::still::Still;
use fewest_formats::picture::{self, Palette, Row};
use fewest_formats::text::{padding, printable};
use fewest_formats::{Fault, Reading, Scrambling, Source, Spelling, fault, two_parts};
use fewest_model::Move;
use fewest_space::Length;

use crate::case::{Case, Goal};
use crate::cube::mask::Mask;
use crate::cube::{self, facelets};
use crate::definition::{Piece, Position, Set};
use crate::rules::Rules;
use crate::solid::{Frame, Solid};
use position::Shape;

pub(crate) use scramble::Scramble;

const LONGEST_SCRAMBLE: Length = 21;
/// The scrambles of a puzzle with more arrangements than this are not the shortest.
const MOST_SOLVED_EXACTLY: f64 = 1e15;

pub(crate) struct TwistyText {
    rules: Arc<Rules>,
    /// The goal of cases that bring none.
    goal: Goal,
}

impl TwistyText {
    pub(crate) fn new(rules: Arc<Rules>, goal: Option<&str>) -> Result<Self, Fault> {
        let mut text = Self { goal: Goal::Position(rules.definition.solved.clone(), true), rules };
        text.goal = text.goal(goal)?;
        Ok(text)
    }

    fn goal(&self, text: Option<&str>) -> Result<Goal, Fault> {
        let Some(text) = text else { return Ok(self.goal.clone()) };
        let mask = match facelets::marks(text) {
            _ if !self.rules.is_cube => None,
            marks if marks.len() == 54 && marks.contains(&'?') => Some(Mask::read(&marks)),
            marks if marks.contains(&'?') => {
                Some(Err(fault!("a cube has 54 facelets, but this has {}", marks.len())))
            }
            _ => Mask::step(text.trim()).map(Ok),
        };
        let position = || self.read(text).map(|(position, is_reached)| Goal::Position(position, is_reached));
        mask.map_or_else(position, |mask| Ok(Goal::Mask(mask?.into())))
            .map_err(|fault| fault.within("the goal"))
    }

    fn spell_goal(&self, goal: &Goal) -> String {
        match goal {
            Goal::Position(goal, _) => position::spell(&self.rules, goal),
            Goal::Mask(mask) => mask.text.clone(),
        }
    }

    fn read(&self, text: &str) -> Result<(Position, bool), Fault> {
        position::read(&self.rules, text)
    }

    /// The start and the position after each move, with their titles.
    fn frames(&self, case: &Case, moves: &[Move]) -> Vec<(String, Position)> {
        let mut frames = vec![("start".into(), case.given_start().clone())];
        for (name, effect) in played::played(&self.rules, case, moves) {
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
        if let Some(solid) = self.rules.solid {
            return solid.draw(&coloured(solid, frames), palette);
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

fn coloured(solid: &Solid, frames: &[(String, Position)]) -> Vec<Frame> {
    frames
        .iter()
        .map(|(title, position)| (title.clone(), solid.colours(position).into_iter().map(Some).collect()))
        .collect()
}

impl Spelling for TwistyText {
    type Case = Case;
    type Move = Move;

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        out.extend(position::spell(&self.rules, case.given_start()).bytes());
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        out.extend(self.spell_goal(&case.given_goal()).bytes());
    }

    fn write_moves(&self, case: &Case, moves: &[Move], out: &mut Vec<u8>) {
        out.extend(self.move_names(case, moves).join(" ").bytes());
    }

    fn move_names(&self, case: &Case, moves: &[Move]) -> Vec<String> {
        played::played(&self.rules, case, moves).into_iter().map(|(name, _)| name.into()).collect()
    }

    fn unsolvable_advice(&self, _: &Case) -> Option<String> {
        let names = &self.rules.left_out;
        (!names.is_empty()).then(|| {
            let names = names[..names.len().min(10)].join(" ");
            format!("Moves that are named as rotations were left out ({names}); to use them, list all moves in --moves.")
        })
    }

    fn draw_case(&self, case: &Case) -> String {
        let start = ("start".into(), case.given_start().clone());
        match case.given_goal() {
            Goal::Position(goal, _) => self.draw(&[start, ("goal".into(), goal)], Palette::Plain),
            Goal::Mask(mask) => {
                let title =
                    if mask.text.contains('?') { "goal".into() } else { format!("goal: {}", mask.text) };
                let (solid, goal) = (&*crate::solid::CUBE, (title, mask.colours.clone()));
                solid.draw(&[coloured(solid, &[start]), vec![goal]].concat(), Palette::Plain)
            }
        }
    }

    fn draw_steps(&self, case: &Case, moves: &[Move], palette: Palette) -> String {
        self.draw(&self.frames(case, moves), palette)
    }

    fn still(&self, case: &Case) -> Result<Still, Fault> {
        Ok(match self.rules.solid {
            Some(solid) => solid.still(&solid.colours(case.given_start())),
            // Its labels are no spelling of a position, so it has no cells to change.
            None => {
                let labels = Self::labels(case.given_start());
                Still {
                    cells: Vec::new(),
                    ..Still::of_labels(&Vec::from_iter(labels.iter().map(String::as_str)))
                }
            }
        })
    }

    fn picture(&self, case: &Case, moves: &[Move], caption: &str) -> Result<String, Fault> {
        let frames = self.frames(case, moves);
        if let Some(solid) = self.rules.solid {
            return Ok(solid.picture(&coloured(solid, &frames), caption));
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

    /// Under a mask that all cases have, positions are counted as that sees them.
    fn start_of(&self, case: Case) -> Position {
        match &self.goal {
            Goal::Mask(mask) => mask.seen(case.given_start()),
            Goal::Position(..) => case.given_start().clone(),
        }
    }

    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        let whole = if let Goal::Mask(mask) = &self.goal { &mask.whole(position) } else { position };
        out.extend(position::spell(&self.rules, whole).bytes());
    }

    fn write_target(&self, goal: &Position, out: &mut Vec<u8>) {
        if *goal != self.rules.definition.solved {
            out.extend(self.spell_goal(&self.goal).bytes());
        }
    }

    fn position(&self, text: Option<&str>) -> Result<Position, Fault> {
        let position = match (text, &self.goal) {
            (Some(text), Goal::Mask(mask)) => mask.seen(&self.read(text)?.0),
            (Some(text), _) => self.read(text)?.0,
            (None, Goal::Position(goal, _)) => goal.clone(),
            (None, Goal::Mask(mask)) => mask.view.clone().map(|(_, goal)| goal).ok_or_else(|| {
                fault!("this call needs a goal that is one position once pieces are made alike, and the mask is none")
            })?,
        };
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

    fn has_variants(&self) -> bool {
        self.rules.has_variants()
    }

    fn variants(&self, case: &Case) -> Vec<Case> {
        self.rules.variants(case)
    }

    fn scrambling(&self) -> Option<Scrambling> {
        let Rules { definition, solid, moves, free_turns, .. } = &*self.rules;
        let ways = |set: &Set| {
            (1..=set.slots.len()).map(|count| count as f64 * f64::from(set.twists)).product::<f64>()
        };
        let enough = match solid {
            _ if cube::turns_every_face(&self.rules) => {
                Some(if moves.len() < cube::TURNS { Length::MAX } else { LONGEST_SCRAMBLE })
            }
            Some(_) if !self.rules.is_cube => None,
            _ => (definition.sets.iter().map(ways).product::<f64>() > MOST_SOLVED_EXACTLY)
                .then_some(Length::MAX),
        };
        let (solved, least) =
            (position::spell(&self.rules, &definition.solved), solid.map_or(1, |solid| solid.least_scramble));
        free_turns.is_empty().then_some(Scrambling { solved, least, enough })
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<Length, Fault> {
        played::replay(&self.rules, case, moves)
    }
}
