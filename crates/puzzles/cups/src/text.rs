//! Rows of cups as text.

use fewest_formats::cases::split_at_arrow;
use fewest_formats::picture::still::Still;
use fewest_formats::picture::{Look, Palette, Scene};
use fewest_formats::text::quoted;
use fewest_formats::{Fault, Reading, Spelling, fault, two_parts, unquoted};
use fewest_space::Length;

use crate::{Case, Jump, Row, Rules};

/// Reads and writes rows under one set of rules.
#[derive(Clone, Debug, Default)]
pub struct CupsText {
    rules: Rules,
    goal: Option<Goal>,
}

#[derive(Clone, Debug)]
enum Goal {
    Mirror,
    Row(Row),
}

impl Goal {
    fn read(text: &str) -> Result<Self, Fault> {
        if unquoted(text).eq_ignore_ascii_case("mirror") {
            return Ok(Self::Mirror);
        }
        read_row(text).map(Self::Row).map_err(|fault| fault.within("the goal"))
    }
}

/// A row whose frogs are not told apart by letter case.
fn read_row(text: &str) -> Result<Row, Fault> {
    let row = read_cups(text)?;
    let has_capital =
        |small: &u8| small.is_ascii_lowercase() && text.as_bytes().contains(&small.to_ascii_uppercase());
    if let Some(small) = text.bytes().find(has_capital).map(char::from) {
        return Err(fault!(
            "the row has both {small} and {}, which would be alike",
            small.to_ascii_uppercase()
        )
        .fix("give different frogs different letters, and write frogs that are alike in one letter case"));
    }
    Ok(row)
}

/// A row in which no frog can jump most likely has its empty cup spelled as a frog.
fn check_gap(row: &Row) -> Result<(), Fault> {
    match row.cups().contains(&Row::EMPTY) {
        true => Ok(()),
        false => Err(fault!(
            "the row has no empty cup, since every letter and digit is a frog; write an empty cup as *"
        )),
    }
}

/// One word, or single cups apart by spaces or commas.
fn read_cups(text: &str) -> Result<Row, Fault> {
    let text = unquoted(text);
    text.parse().or_else(|error| {
        let cups = text.trim_matches(['[', ']']).split([' ', '\t', ',']).map(unquoted);
        if cups.clone().all(|cup| cup.len() <= 1) {
            cups.collect::<String>().parse().map_err(Fault::new)
        } else if text.contains([' ', '\t']) {
            Err(fault!("{} is not a row; write a row as one word, and a case as START -> GOAL", quoted(text)))
        } else {
            Err(Fault::new(error))
        }
    })
}

impl CupsText {
    /// Cases without a goal have `goal`, a row or `mirror`.
    pub fn new(rules: Rules, goal: Option<&str>) -> Result<Self, Fault> {
        Ok(Self { rules, goal: goal.map(Goal::read).transpose()? })
    }
}

fn scene(case: &Case, moves: &[Jump]) -> Scene {
    let frogs = |row: &Row| {
        row.cups().iter().map(|&cup| (cup != Row::EMPTY).then(|| char::from(cup).into())).collect()
    };
    let mut scene =
        Scene::new(Look::Discs, case.start().cups().len(), frogs(case.start()), frogs(case.goal()));
    for jump in moves {
        scene.push_step(jump.to_string(), jump.from.into(), jump.to.into());
    }
    scene
}

impl Spelling for CupsText {
    type Case = Case;
    type Move = Jump;

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(case.start(), out);
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(case.goal(), out);
    }

    fn write_moves(&self, _: &Case, moves: &[Jump], out: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        for (index, jump) in moves.iter().enumerate() {
            out.extend((index > 0).then_some(b' '));
            out.extend(digits.format(jump.from + 1).bytes());
            out.push(b'>');
            out.extend(digits.format(jump.to + 1).bytes());
        }
    }

    fn draw_case(&self, case: &Case) -> String {
        format!("{}  ->  {}\n", case.start(), case.goal())
    }

    fn draw_steps(&self, case: &Case, moves: &[Jump], palette: Palette) -> String {
        scene(case, moves).draw_steps(palette)
    }

    fn still(&self, case: &Case) -> Result<Still, Fault> {
        Ok(scene(case, &[]).still())
    }

    fn picture(&self, case: &Case, moves: &[Jump], caption: &str) -> Result<String, Fault> {
        Ok(scene(case, moves).animation(caption))
    }
}

impl Reading for CupsText {
    type Position = Row;

    fn start_of(&self, case: Case) -> Row {
        case.start().clone()
    }

    fn write_position(&self, row: &Row, out: &mut Vec<u8>) {
        out.extend_from_slice(row.cups());
    }

    fn position(&self, text: Option<&str>) -> Result<Row, Fault> {
        let row = match (text, &self.goal) {
            (Some(text), _) => read_row(text)?,
            (None, Some(Goal::Row(row))) => row.clone(),
            (None, _) => return Err(fault!("no row is given; write one, as in --goal 'WWW*BBB'")),
        };
        check_gap(&row).map(|()| row)
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        let start = read_row(start)?;
        let goal = match goal.map(Goal::read).transpose()?.or_else(|| self.goal.clone()) {
            Some(Goal::Row(row)) => row,
            Some(Goal::Mirror) => start.mirrored(),
            None => {
                return Err(fault!("the row has no goal")
                    .fix("add a row or `mirror` after it, give --goal, or use --pairs if goals have lines of their own"));
            }
        };
        let case = Case::new(start, goal, self.rules)
            .map_err(|error| Fault::new(error).fix("both must be equally long"))?;
        if case.start() != case.goal() {
            check_gap(case.start())?;
            check_gap(case.goal()).map_err(|fault| fault.within("the goal"))?;
        }
        Ok(case)
    }

    fn line_at_fault(&self, lines: &[&str]) -> Option<usize> {
        lines.iter().position(|line| split_at_arrow(line).is_none() && Goal::read(line).is_err())
    }

    fn case_without_arrow(&self, text: &str) -> Result<Case, Fault> {
        match two_parts(text) {
            Some((start, goal)) => self.case(start, Some(goal)),
            None => self.case(text.trim_end_matches([',', ';']), None),
        }
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        match (lines, split_at_arrow(&lines.join(" "))) {
            ([_, _] | [_, "->", _], Some((start, goal))) => self.case(start, Some(goal)),
            ([start, goal], None) => self.case(start, Some(goal)),
            _ => Err(fault!(
                "the file holds more than a start and a goal; solve many cases with `fewest batch cups`"
            )),
        }
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<Length, Fault> {
        let mut cups = case.start().cups().to_vec();
        let mut count = 0;
        for word in moves.split_whitespace() {
            count += 1;
            let cup =
                |number: &str| number.parse::<usize>().ok()?.checked_sub(1).filter(|&cup| cup < cups.len());
            let Some((from, to)) = word.split_once('>').and_then(|(from, to)| cup(from).zip(cup(to))) else {
                return Err(fault!(
                    "move {count} is {}, not FROM>TO with cups from 1 to {}",
                    quoted(word),
                    cups.len()
                ));
            };
            if !is_legal(&cups, from, to, case.rules()) {
                return Err(fault!(
                    "move {count}, {word}, is no legal jump in {}",
                    String::from_utf8_lossy(&cups)
                ));
            }
            cups.swap(from, to);
        }
        if cups == case.goal().cups() { Ok(count) } else { Err(fault!("the moves do not end at the goal")) }
    }
}

/// The rules of jumping, written again as plainly as possible, so that `verify` need not trust the searches.
fn is_legal(cups: &[u8], from: usize, to: usize, rules: Rules) -> bool {
    let (low, high) = (from.min(to), from.max(to));
    let can_pass =
        |passed: &[u8]| passed.len() < rules.reach && (rules.over_empty || !passed.contains(&b'*'));
    cups[from] != b'*'
        && cups[to] == b'*'
        && (can_pass(&cups[low + 1..high])
            || rules.ring && can_pass(&[&cups[high + 1..], &cups[..low]].concat()))
}
