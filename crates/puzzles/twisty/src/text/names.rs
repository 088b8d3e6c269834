//! Tells the name of a case from the set-up of a conjugate, since a colon ends both.

use fewest_formats::cases::split_at_arrow;
use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};

use super::position::Shape;
use super::{Scramble, habits, timer};
use crate::rules::Rules;

/// The name that a line begins with, which may be empty, and its case.
pub(super) fn split<'a>(rules: &Rules, line: &'a str) -> Result<(&'a str, &'a str), Fault> {
    let line = timer::undated(line);
    let (number, rest) = timer::entry(line).unwrap_or(("", line));
    let mut colons = outer_colons(rest);
    while let Some(at) = colons.pop() {
        let before = &rest[colons.last().map_or(0, |colon| colon + 1)..at];
        let (before, after) =
            (split_at_arrow(before).map_or(before, |(_, goal)| goal).trim(), rest[at + 1..].trim());
        let has_moves =
            Shape::of(rules, split_at_arrow(after).map_or(after, |(start, _)| start)) == Shape::Moves;
        if has_moves && is_set_up(rules, before, after) {
            continue;
        }
        let name = &line[..line.len() - rest.len() + at];
        if has_moves && holds_moves(rules, &rest[..at], after) || holds_cube(rules, &rest[..at]) {
            return Err(fault!("{} may be the case's name, or part of the case", quoted(name))
                .fix("write START -> GOAL, or give the case a name without moves"));
        }
        return Ok((name, after));
    }
    Ok((number, rest))
}

/// The places of the colons that are neither inside brackets nor part of a link.
fn outer_colons(text: &str) -> Vec<usize> {
    let (mut colons, mut depth) = (Vec::new(), 0);
    for (at, byte) in text.split("://").next().unwrap_or(text).bytes().enumerate().rev() {
        depth += i32::from(b")]}".contains(&byte)) - i32::from(b"([{".contains(&byte));
        if byte == b':' && depth <= 0 {
            colons.push(at);
        }
    }
    colons.reverse();
    // No name has so many, and each is judged with all that follows it.
    colons.split_off(colons.len().saturating_sub(100))
}

/// Letters that run together, as in `UFR: [R, U]`, are a name, unless the moves after them run together too.
fn is_set_up(rules: &Rules, before: &str, after: &str) -> bool {
    Scramble::read(&rules.definition, before).is_ok_and(|Scramble { turns, .. }| {
        let runs_together = || !after.contains(' ') && after.len() > 3 && habits::check_word(before).is_ok();
        !turns.is_empty()
            && (turns.len() == before.split_whitespace().count()
                || !before.chars().all(char::is_alphanumeric)
                || runs_together())
    })
}

/// Whether a name has two moves in a row, or is a set-up with a mistyped move.
fn holds_moves(rules: &Rules, name: &str, after: &str) -> bool {
    let words: Vec<&str> = name.split([' ', '\t', ':', ',']).filter(|word| !word.is_empty()).collect();
    let is_move =
        |word: &str| Scramble::read(&rules.definition, word).is_ok_and(|read| read.turns.len() == 1);
    words.windows(2).any(|pair| pair.iter().all(|word| is_move(word)))
        || after.starts_with('[') && words.iter().any(|word| word.ends_with('\'') && is_move(word))
}

fn holds_cube(rules: &Rules, name: &str) -> bool {
    name.split([' ', '\t', ':', ','])
        .any(|word| word.len() == 54 && Shape::of(rules, word) == Shape::Facelets)
}
