//! Puzzle definitions, and their positions and moves, as text.

mod file;
mod replay;
mod separators;

use std::collections::HashMap;
use std::sync::Arc;

use fewest_formats::cases::{number_at_either_end, split_at_arrow};
use fewest_formats::picture::still::Still;
use fewest_formats::picture::{self, Palette};
use fewest_formats::text::{counted, printable, quoted};
use fewest_formats::{Fault, Measure, Reading, Spelling, fault, two_parts, unquoted};
use fewest_space::Length;
use replay::Frames;

use fewest_model::{Case, Definition, Move, Position};

pub use file::read_definition;
pub(crate) use file::{DefinitionFile, LARGEST_FILE, check_tokens, in_our_words};

/// Reads and writes the cases of one definition.
#[derive(Clone, Debug)]
pub struct DefinedText {
    definition: Arc<Definition>,
    goal: Position,
    /// The place of each move, by its name.
    moves: HashMap<String, usize>,
}

impl DefinedText {
    /// Cases without a goal have `goal` or, without that, the definition's.
    pub fn new(definition: Arc<Definition>, goal: Option<&str>) -> Result<Self, Fault> {
        let goal = match goal {
            Some(text) => read_position(&definition, text).map_err(|fault| fault.within("the goal"))?,
            None => definition.goal(),
        };
        let moves = definition.rules().iter().map(|rule| rule.name.clone()).zip(0..).collect();
        Ok(Self { definition, goal, moves })
    }

    /// The rules of every case.
    pub fn definition(&self) -> &Arc<Definition> {
        &self.definition
    }

    fn frames<'a>(&'a self, case: &'a Case, moves: &[Move]) -> Frames<'a> {
        Frames::new(&self.definition, case, moves)
    }
}

/// Each character of a word as a label.
pub(crate) fn characters(word: &str) -> Vec<&str> {
    word.split_inclusive(|_| true).collect()
}

fn check_printable(labels: &[&str]) -> Result<(), Fault> {
    match labels.iter().find(|label| printable(label) != **label) {
        Some(label) => Err(fault!("the label {} holds a control character", quoted(label))),
        None => Ok(()),
    }
}

/// Labels apart by spaces, or one word of single characters. Failing those, the quotes, commas, brackets and
/// slashes that people put round labels are passed over, unless the definition has them in its own.
fn read_position(definition: &Definition, text: &str) -> Result<Position, Fault> {
    let cells = definition.cells();
    let is_own = |mark: char| definition.goal().names(definition).any(|name| name.contains(mark));
    let mut labels: Vec<&str> = text.split_ascii_whitespace().take(4 * Definition::MOST_CELLS).collect();
    if labels.len() != cells || text.contains([',', ';', '/', '[', ']', '"', '\'', '`']) {
        let marks: Vec<char> = " \t\r\n,;/[]\"'`".chars().filter(|&mark| !is_own(mark)).collect();
        let bare = if is_own('"') || is_own('\'') || is_own('`') { text } else { unquoted(text) };
        labels = bare.split(marks.as_slice()).filter(|word| !word.is_empty()).collect();
        let has_spaces = bare.trim_ascii().contains([' ', '\t']);
        if labels.len() != cells
            && !has_spaces
            && labels.iter().map(|word| word.chars().count()).sum::<usize>() == cells
        {
            labels = labels.into_iter().flat_map(characters).collect();
        }
    }
    check_printable(&labels)?;
    definition.position(&labels).ok_or_else(|| {
        let count = if let [word] = labels[..] { word.chars().count() } else { labels.len() };
        fault!(
            "{} has {}, but the puzzle has {}",
            quoted(text),
            counted(count, "label"),
            counted(cells, "cell")
        )
        .fix("write a label for each cell, apart by spaces, and a case as START -> GOAL")
    })
}

pub(crate) fn write_words<'a>(words: impl Iterator<Item = &'a str>, out: &mut Vec<u8>) {
    for (index, word) in words.enumerate() {
        out.extend((index > 0).then_some(b' '));
        out.extend_from_slice(word.as_bytes());
    }
}

impl Spelling for DefinedText {
    type Case = Case;
    type Move = Move;

    fn measure(&self) -> Measure {
        if self.definition.has_costs() { Measure::Cost } else { Measure::Moves }
    }

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(case.start(), out);
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        write_words(case.goal_names(&self.definition), out);
    }

    fn write_moves(&self, _: &Case, moves: &[Move], out: &mut Vec<u8>) {
        write_words(moves.iter().map(|step| self.definition.rules()[step.index()].name.as_str()), out);
    }

    fn draw_case(&self, case: &Case) -> String {
        self.frames(case, &[]).draw_ends()
    }

    fn draw_steps(&self, case: &Case, moves: &[Move], palette: Palette) -> String {
        self.frames(case, moves).draw_steps(palette)
    }

    fn still(&self, case: &Case) -> Result<Still, Fault> {
        Ok(Still::of_labels(&self.frames(case, &[]).steps[0].labels))
    }

    fn picture(&self, case: &Case, moves: &[Move], caption: &str) -> Result<String, Fault> {
        let frames = self.frames(case, moves);
        Ok(picture::rows(&frames.steps, &frames.goal, caption))
    }
}

impl Reading for DefinedText {
    type Position = Position;

    fn start_of(&self, case: Case) -> Position {
        case.start().clone()
    }

    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        write_words(position.names(&self.definition), out);
    }

    fn position(&self, text: Option<&str>) -> Result<Position, Fault> {
        text.map_or_else(|| Ok(self.goal.clone()), |text| read_position(&self.definition, text))
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        let start = read_position(&self.definition, start)?;
        let own_goal = goal.map(|goal| read_position(&self.definition, goal)).transpose();
        let own_goal = own_goal.map_err(|fault| fault.within("the goal"))?;
        Case::new(&self.definition, start, own_goal.as_ref().unwrap_or(&self.goal)).map_err(Fault::new)
    }

    fn case_without_arrow(&self, text: &str) -> Result<Case, Fault> {
        self.case(text, None).or_else(|fault| match two_parts(text) {
            Some((start, goal)) if self.position(Some(start)).is_ok() => self.case(start, Some(goal)),
            _ => Err(fault),
        })
    }

    fn running_number<'a>(&self, start: &'a str) -> Option<(&'a str, &'a str)> {
        let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        let words = start.split_ascii_whitespace();
        let cells = self.definition.cells();
        (cells > 1 && words.clone().count() == cells + 1 && words.clone().all(is_number))
            .then(|| start.trim_ascii_start().split_once([' ', '\t']))?
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        let lines: Vec<&str> = lines.iter().map(|line| line.trim_ascii()).collect();
        let whole = lines.join(" ");
        if let Some((start, goal)) = split_at_arrow(&whole) {
            return self.case(start, Some(goal));
        }
        // Rows may be words of single characters.
        let join = |rows: &[&str]| {
            rows.join(if rows.iter().any(|row| row.contains([' ', '\t'])) { " " } else { "/" })
        };
        let (start, goal) = lines.split_at(lines.len() / 2);
        if self.position(Some(&join(start))).is_ok() {
            self.case(&join(start), Some(&join(goal)))
        } else {
            self.case(&join(&lines), None)
        }
    }

    fn doubt_about_lines(&self, lines: &[&str]) -> Option<&'static str> {
        number_at_either_end(self, lines)
    }

    fn line_at_fault(&self, lines: &[&str]) -> Option<usize> {
        let is_known = |word: &str| self.definition.label(word).is_some();
        let is_sound = |line: &&str| {
            split_at_arrow(line).is_some()
                || line
                    .split_ascii_whitespace()
                    .all(|word| is_known(word) || characters(word).into_iter().all(is_known))
        };
        lines.iter().position(|line| !is_sound(line))
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<Length, Fault> {
        let rule = |name: &str| self.moves.get(name).map(|&place| &self.definition.rules()[place]);
        replay::replay(&self.definition, case, moves.split_whitespace().map(|name| (name, rule(name))))?;
        Ok(moves.split_whitespace().map(|name| self.definition.cost(Move(self.moves[name] as u16))).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn puzzle() -> DefinedText {
        let text = "goal = 'A A B *'\nmoves = [{ name = 'turn', cycles = [[1, 2, 3]] },
            { name = 'drop', cycles = [[3, 4]], when = { 4 = '*' } }]";
        DefinedText::new(read_definition(text.as_bytes()).unwrap().into(), None).unwrap()
    }

    #[test]
    fn spellings_of_one_case_agree() {
        let puzzle = puzzle();
        let case = puzzle.case("B A A *", None).unwrap();
        for line in
            ["BAA*", "BAA* AAB*", "B,A,A,*", "[\"B\", \"A\", \"A\", \"*\"]", "BA/A*", "B A / A *", "'BAA*'"]
        {
            assert_eq!(puzzle.case_without_arrow(line).as_ref(), Ok(&case), "{line}");
        }
        for lines in
            [&["B A", "A *"][..], &["BA", "A*", "AA", "B*"], &["BAA*", "->", "AAB*"], &["BAA*", "AAB*"]]
        {
            assert_eq!(puzzle.case_in_lines(lines).as_ref(), Ok(&case), "{lines:?}");
        }
    }

    #[test]
    fn a_start_must_be_able_to_match_its_goal() {
        let puzzle = puzzle();
        let complaint = |start, goal| puzzle.case(start, goal).unwrap_err().to_string();
        assert_eq!(complaint("aAB*", None), "the goal holds 2 of `A` and the start 1");
        assert!(complaint("?AB*", Some("????")).contains("only a goal may"));
        assert!(complaint("A A B", None).contains("3 labels, but the puzzle has 4 cells"));
        assert!(puzzle.case("x y z *", Some("? ? y ?")).is_ok());
    }

    #[test]
    fn replay_refuses_what_the_rules_do() {
        let puzzle = puzzle();
        let case = puzzle.case("BAA*", Some("?A*B")).unwrap();
        assert_eq!(puzzle.replay(&case, "turn turn drop"), Ok(3));
        let complaint = |moves| puzzle.replay(&case, moves).unwrap_err().to_string();
        assert!(complaint("drop drop").starts_with("move 2, drop, needs * on cell 4"));
        assert!(complaint("turn hop").starts_with("move 2 is 'hop'"));
        assert_eq!(complaint("turn"), "the moves do not end at the goal");
    }
}
