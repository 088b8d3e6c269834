//! Positions, cases and moves of a puzzle with variables, as text.

use std::borrow::Cow;

use fewest_formats::cases::split_at_arrow;
use fewest_formats::picture::Palette;
use fewest_formats::picture::still::Still;
use fewest_formats::text::{counted, quoted, tidy};
use fewest_formats::{Comments, Fault, Measure, Reading, Spelling, fault, two_parts};
use fewest_program::{Case, Move, Programmed, Target};
use fewest_space::Length;
use foldhash::HashMap;

use super::draw::Frames;
use super::{Notation, Values};
use crate::mistake::with_nearest;
use crate::text::{characters, write_words};

/// These part values, unless a value has one.
const SEPARATORS: &str = " \t\r\n,;/[]()\"'`";
const ANY: &str = "?";

/// Reads and writes the cases of one program.
pub(crate) struct VariableText {
    puzzle: Programmed,
    pub(super) notation: Notation,
    goal: Target,
    moves: HashMap<String, Move>,
    /// The code of each word of each family, tidied as positions are.
    codes: Vec<HashMap<String, u32>>,
    separators: Vec<char>,
    /// Whether every value is one character.
    may_be_one_word: bool,
}

impl VariableText {
    /// Cases without a goal have `goal` or, without that, the file's.
    pub(crate) fn new(puzzle: Programmed, notation: Notation, goal: Option<&str>) -> Result<Self, Fault> {
        let of_family =
            |values: &Values| values.words().iter().map(|word| tidy(word).into_owned()).zip(0..).collect();
        let codes: Vec<HashMap<String, u32>> = notation.values.iter().map(of_family).collect();
        let is_own = |mark: char| codes.iter().flat_map(HashMap::keys).any(|word| word.contains(mark));
        let is_short =
            |values: &Values| (0..values.count()).all(|code| values.name(code).chars().count() == 1);
        let mut text = Self {
            separators: SEPARATORS.chars().filter(|&mark| !is_own(mark)).collect(),
            may_be_one_word: notation.values.iter().all(is_short),
            moves: notation.moves.iter().cloned().zip((0..=u16::MAX).map(Move)).collect(),
            goal: Target::Own,
            puzzle,
            notation,
            codes,
        };
        text.goal = text.target(goal)?;
        Ok(text)
    }

    pub(super) fn values(&self, cell: usize) -> &Values {
        &self.notation.values[self.puzzle.program().cells()[cell].family]
    }

    pub(super) fn name(&self, cell: usize, code: Option<u32>) -> Cow<'_, str> {
        code.map_or(ANY.into(), |code| self.values(cell).name(code))
    }

    /// In a file a lone `#` would begin a comment.
    pub(super) fn guarded(&self, name: Cow<'_, str>) -> String {
        if name == "#" && self.separators.contains(&'\'') { "'#'".into() } else { name.into_owned() }
    }

    fn write_codes(&self, codes: impl Iterator<Item = Option<u32>>, out: &mut Vec<u8>) {
        let names = Vec::from_iter(codes.enumerate().map(|(cell, code)| self.guarded(self.name(cell, code))));
        write_words(names.iter().map(String::as_str), out);
    }

    /// The code on each cell, or `None` for `?`.
    fn read(&self, text: &str) -> Result<Vec<Option<u32>>, Fault> {
        let cells = self.puzzle.program().cells().len();
        let mut words: Vec<&str> = text.split(&self.separators[..]).filter(|word| !word.is_empty()).collect();
        if self.may_be_one_word && words.iter().map(|word| word.chars().count()).sum::<usize>() == cells {
            words = words.into_iter().flat_map(characters).collect();
        }
        if words.len() != cells {
            let count = if let ([word], true) = (&words[..], self.may_be_one_word) {
                word.chars().count()
            } else {
                words.len()
            };
            let (count, cells) = (counted(count, "value"), counted(cells, "cell"));
            return Err(fault!("{} has {count}, but the puzzle has {cells}", quoted(text))
                .fix("write a value for each cell, apart by spaces, and a case as START -> GOAL"));
        }
        words
            .into_iter()
            .enumerate()
            .map(|(cell, word)| (word != ANY).then(|| self.code(cell, word)).transpose())
            .collect()
    }

    fn code(&self, cell: usize, word: &str) -> Result<u32, Fault> {
        let (values, words) = (self.values(cell), &self.codes[self.puzzle.program().cells()[cell].family]);
        let number = match word {
            "True" | "true" => Some(1),
            "False" | "false" => Some(0),
            _ => word.parse().ok(),
        };
        let spelled = if self.notation.is_in_capitals { word.to_uppercase() } else { word.into() };
        number.and_then(|number| values.code_of_number(number)).or(words.get(&spelled).copied()).ok_or_else(
            || {
                let allowed = match values.count() {
                    count @ ..=8 => Vec::from_iter((0..count).map(|code| values.name(code))).join(" "),
                    count => format!("{} {} ... {}", values.name(0), values.name(1), values.name(count - 1)),
                };
                fault!("value {} is {}, but that cell holds one of {allowed}", cell + 1, quoted(word))
            },
        )
    }

    fn start(&self, text: &str) -> Result<Vec<u32>, Fault> {
        let codes: Option<Vec<u32>> = self.read(text)?.into_iter().collect();
        let codes = codes.ok_or_else(|| fault!("the start holds `?`, which only a goal may"))?;
        if self.puzzle.allows(&codes) {
            Ok(codes)
        } else {
            Err(fault!("the start breaks the definition's `require`"))
        }
    }

    fn target(&self, text: Option<&str>) -> Result<Target, Fault> {
        match text {
            None => Ok(self.goal.clone()),
            Some(text) => match self.read(text) {
                _ if text.split_whitespace().eq(tidy(&self.notation.goal).split_whitespace()) => {
                    Ok(Target::Own)
                }
                codes => Ok(Target::Codes(codes.map_err(|fault| fault.within("the goal"))?.into())),
            },
        }
    }

    fn frames<'a>(&'a self, case: &'a Case, moves: &[Move]) -> Frames<'a> {
        let after = |codes: &mut Vec<u32>, &step: &Move| {
            *codes = self.puzzle.plain().play(codes, step)?.1;
            Some((self.notation.moves[step.index()].as_str(), codes.clone()))
        };
        Frames { text: self, case, steps: moves.iter().scan(case.start.clone(), after).collect() }
    }
}

impl Spelling for VariableText {
    type Case = Case;
    type Move = Move;

    fn measure(&self) -> Measure {
        if self.puzzle.program().has_costs() { Measure::Cost } else { Measure::Moves }
    }

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_codes(case.start.iter().copied().map(Some), out);
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        match &case.goal {
            Target::Own => out.extend(self.notation.goal.bytes()),
            Target::Codes(codes) => self.write_codes(codes.iter().copied(), out),
        }
    }

    fn write_moves(&self, _: &Case, moves: &[Move], out: &mut Vec<u8>) {
        write_words(moves.iter().map(|step| self.notation.moves[step.index()].as_str()), out);
    }

    fn draw_case(&self, case: &Case) -> String {
        self.frames(case, &[]).draw_ends()
    }

    fn draw_steps(&self, case: &Case, moves: &[Move], palette: Palette) -> String {
        self.frames(case, moves).draw_steps(palette)
    }

    fn still(&self, case: &Case) -> Result<Still, Fault> {
        Ok(self.frames(case, &[]).still())
    }

    fn picture(&self, case: &Case, moves: &[Move], caption: &str) -> Result<String, Fault> {
        Ok(self.frames(case, moves).picture(caption))
    }
}

impl Reading for VariableText {
    type Position = Case;

    const WORDS_MAKE_ONE_START: bool = true;
    const COMMENTS: Comments = Comments::AtLoneHash;

    fn start_of(&self, case: Case) -> Case {
        case
    }

    fn write_position(&self, position: &Case, out: &mut Vec<u8>) {
        self.write_start(position, out);
    }

    fn write_target(&self, position: &Case, out: &mut Vec<u8>) {
        if position.goal != Target::Own {
            self.write_goal(position, out);
        }
    }

    fn position(&self, text: Option<&str>) -> Result<Case, Fault> {
        let usual =
            || self.puzzle.usual_start(&self.goal).ok_or_else(|| fault!("the file has no start; give one"));
        Ok(Case { start: text.map_or_else(usual, |text| self.start(text))?, goal: self.goal.clone() })
    }

    fn own_start(&self) -> Option<String> {
        let mut text = Vec::new();
        self.write_codes(self.puzzle.program().start.as_ref()?.iter().copied().map(Some), &mut text);
        Some(tidy(&String::from_utf8_lossy(&text)).into_owned())
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        Ok(Case { start: self.start(start)?, goal: self.target(goal)? })
    }

    /// PSVN would pass over what follows a state, so there it is never taken for a goal.
    fn case_without_arrow(&self, text: &str) -> Result<Case, Fault> {
        self.case(text, None).or_else(|fault| match two_parts(text) {
            Some((start, goal)) if !self.notation.is_in_capitals && self.read(start).is_ok() => {
                self.case(start, Some(goal))
            }
            _ => Err(fault),
        })
    }

    fn line_of_words(&self, first: &str, second: &str) -> Result<String, Fault> {
        let is_start = self.read(&tidy(first)).is_ok() || first.trim().contains(' ');
        Ok(format!("{first} {}{second}", if is_start { "-> " } else { "" }))
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        let (whole, (start, goal)) = (lines.join(" "), lines.split_at(lines.len() / 2));
        match split_at_arrow(&whole) {
            Some((start, goal)) => self.case(start, Some(goal)),
            None if self.read(&start.join(" ")).is_ok() => self.case(&start.join(" "), Some(&goal.join(" "))),
            None => self.case(&whole, None),
        }
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<Length, Fault> {
        let (plain, mut codes, mut length) = (self.puzzle.plain(), case.start.clone(), Length::MIN);
        for (number, name) in (1..).zip(moves.split_whitespace()) {
            let step = self.moves.get(name).ok_or_else(|| {
                let fault = fault!("move {number} is {}, which the definition lacks", quoted(name));
                with_nearest(fault, name, self.notation.moves.iter().map(String::as_str))
            })?;
            let (cost, after) = plain
                .play(&codes, *step)
                .ok_or_else(|| fault!("move {number}, {name}, is not legal there"))?;
            (codes, length) = (after, length.saturating_add(cost));
        }
        if case.goal.matches(&codes, plain) {
            Ok(length)
        } else {
            Err(fault!("the moves do not end at the goal"))
        }
    }
}
