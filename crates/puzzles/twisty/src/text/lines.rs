//! One case that comes in several lines, or in two words of a command line.

use fewest_formats::cases::{read_line, split_at_arrow};
use fewest_formats::text::{quoted, tidy};
use fewest_formats::{Fault, Reading, fault};

use super::position::Shape;
use super::{Scramble, TwistyText, names};
use crate::case::Case;
use crate::cube::FACES;

/// Two lines of the cube with so many moves each are more likely two scrambles than one that was wrapped.
const WHOLE_SCRAMBLE: usize = 16;

fn is_any(label: &str, words: &[&str]) -> bool {
    words.iter().any(|word| label.trim().eq_ignore_ascii_case(word))
}

fn labels_start(label: &str) -> bool {
    is_any(label, &["start", "scramble", "initial"])
}

fn labels_goal(label: &str) -> bool {
    is_any(label, &["goal", "target", "end"])
}

/// Whether a heading says what the lines below it are, so that it cannot be passed over.
pub(super) fn is_telling(label: &str) -> bool {
    labels_goal(label)
        || is_any(label, &["start", "solution", "solutions", "up", "right", "front", "down", "left", "back"])
}

/// A shell parts a scramble at its spaces, so that two words are one start. Two scrambles in quotes may be either.
pub(super) fn of_words(text: &TwistyText, first: &str, second: &str) -> Result<String, Fault> {
    let words = [first, second].map(tidy);
    let is_several_moves = |word: &str| {
        Shape::of(&text.rules, word) == Shape::Moves
            && Scramble::read_typed(&text.rules, word).is_ok_and(|read| read.turns.len() > 1)
    };
    if words.iter().any(|word| word.trim().is_empty() || text.read(word).is_err()) {
        return Ok(format!("{first} {second}"));
    }
    if words.iter().any(|word| Shape::of(&text.rules, word) != Shape::Moves) {
        return Ok(format!("{first} -> {second}"));
    }
    if words.iter().any(|word| word.trim().contains(' ')) || words.iter().all(|word| is_several_moves(word)) {
        return Err(fault!(
            "{} and {} may be one scramble, or a start and a goal",
            quoted(first),
            quoted(second)
        )
        .fix("put one scramble in one pair of quotes, or give the second as --goal"));
    }
    Ok(format!("{first} {second}"))
}

pub(super) fn case(text: &TwistyText, lines: &[&str]) -> Result<Case, Fault> {
    if let Some(facelets) = labelled_faces(lines).filter(|_| text.rules.is_cube) {
        return text.case(&facelets, None);
    }
    // Each label begins a part.
    let mut parts: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in lines {
        match (names::split(&text.rules, line.trim())?, parts.last_mut()) {
            (("", rest), Some((_, part))) => part.push(rest),
            ((label, rest), _) => parts.push((label, vec![rest])),
        }
    }
    let is_goal_of = |start: &str, goal: &str| labels_goal(goal) && (start.is_empty() || labels_start(start));
    match &parts[..] {
        [(_, part)] => read_line(text, &joined(text, part)?).case,
        [(first, start), (second, goal)] if is_goal_of(first, second) => {
            text.case(&joined(text, start)?, Some(&joined(text, goal)?))
        }
        [(first, goal), (second, start)] if is_goal_of(second, first) => {
            text.case(&joined(text, start)?, Some(&joined(text, goal)?))
        }
        _ => Err(several_cases()),
    }
}

fn several_cases() -> Fault {
    fault!("the file holds several cases; solve those with `fewest batch`")
        .fix("for one case, write its start on one line, and -> before any goal")
}

fn joined(text: &TwistyText, lines: &[&str]) -> Result<String, Fault> {
    let lines: Vec<&str> = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
    let is_scramble = |line: &&&str| Shape::of(&text.rules, line) == Shape::Moves;
    let is_whole = |line: &&str| !is_scramble(&line) && text.read(line).is_ok();
    let is_long = |line: &&&str| text.rules.is_cube && line.split_whitespace().count() >= WHOLE_SCRAMBLE;
    let arrows = lines.iter().any(|line| split_at_arrow(line).is_some());
    match lines[..] {
        [] => Err(fault!("nothing follows a label; write a position after it")),
        [start, goal] if !arrows && is_whole(&start) && is_whole(&goal) && text.rules.is_cube => {
            Ok(format!("{start} -> {goal}"))
        }
        [_, _, ..]
            if !arrows
                && (lines.iter().any(is_whole)
                    || lines.iter().filter(is_scramble).filter(is_long).count() > 1) =>
        {
            Err(several_cases())
        }
        _ => Ok(lines.join(" ")),
    }
}

/// The facelets of faces that are labelled as `U:` or `Up:`, in any order.
fn labelled_faces(lines: &[&str]) -> Option<String> {
    const NAMES: [&str; 6] = ["up", "right", "front", "down", "left", "back"];
    let (mut faces, mut face) = ([const { String::new() }; 6], None);
    for line in lines {
        let (label, cells) =
            line.split_once(':').map_or((None, *line), |(label, cells)| (Some(label), cells));
        if let Some(label) = label {
            face = (0..6).find(|&face| is_any(label, &[NAMES[face], &FACES[face].to_string()]));
        }
        faces[face?].extend(cells.chars().filter(|cell| cell.is_alphanumeric()));
    }
    faces.iter().all(|cells| cells.chars().count() == 9).then(|| faces.concat())
}
