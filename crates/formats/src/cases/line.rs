//! `[ID:] START [-> GOAL]`.

use std::borrow::Cow;

use super::json;
use crate::text::{quoted, tidy};
use crate::{AnyCase, AnyText, Fault, Named, Reading, fault};

/// Reads one line of a case file that is neither empty nor a comment.
pub fn read_line<'a, P: Reading>(puzzle: &P, line: &'a str) -> Named<'a, P::Case> {
    read_any_line(puzzle, line).typed()
}

/// The same for a puzzle whose type is not known.
pub fn read_any_line<'a>(puzzle: &dyn AnyText, line: &'a str) -> Named<'a, AnyCase> {
    let tidied = tidy(line);
    if json::is_object(&tidied) {
        // Names keep their characters, unless the punctuation itself needs tidying.
        return json::read(puzzle, line.trim_start_matches('\u{FEFF}'))
            .or_else(|_| json::read(puzzle, &tidied).map(Named::into_owned))
            .unwrap_or_else(|fault| Named::anonymous(Err(fault)));
    }
    let (mut id, body) = match split_name(puzzle, line, &tidied) {
        Ok(parts) => parts,
        Err(fault) => return Named::anonymous(Err(fault)),
    };
    let (mut start, goal) = split_at_arrow(body).map_or((body, None), |(start, goal)| (start, Some(goal)));
    if let Some((number, rest)) = puzzle.running_number(start).filter(|_| id.is_none()) {
        (id, start) = (Some(Cow::Owned(number.into())), rest.trim_ascii());
    }
    let case = match goal {
        Some("") => Err(fault!("nothing follows the arrow; write the goal there")),
        Some(goal) if split_at_arrow(goal).is_some() => {
            Err(fault!("the line has two arrows; write one case a line"))
        }
        Some(goal) => puzzle.case(start, Some(goal)),
        None if start.is_empty() && id.is_some() => {
            Err(fault!("nothing follows the name; write a start after it"))
        }
        None => puzzle.case_without_arrow(start),
    };
    Named { id, case }
}

/// Reads a start line and a goal line.
pub(super) fn read_pair<'a>(puzzle: &dyn AnyText, start: &'a str, goal: &str) -> Named<'a, AnyCase> {
    let (tidied_start, tidied_goal) = (tidy(start), tidy(goal));
    let ((id, start), (_, goal)) =
        match (split_name(puzzle, start, &tidied_start), split_name(puzzle, goal, &tidied_goal)) {
            (Ok(start), Ok(goal)) => (start, goal),
            (Err(fault), _) | (_, Err(fault)) => return Named::anonymous(Err(fault)),
        };
    let case = match split_at_arrow(start).or(split_at_arrow(goal)) {
        Some(_) => Err(fault!("a line has an arrow; leave out --pairs when each line is a whole case")),
        None => puzzle.case(start, Some(goal)),
    };
    Named { id, case }
}

/// The name as `line` has it, and the case as its tidied twin has it.
fn split_name<'a, 'b>(
    puzzle: &dyn AnyText,
    line: &'a str,
    tidied: &'b str,
) -> Result<(Option<Cow<'a, str>>, &'b str), Fault> {
    let text = puzzle.comments().strip(tidied);
    let (name, body) = puzzle.name_and_case(text).unwrap_or_else(|| name_before_colon(puzzle, text))?;
    if name.is_empty() {
        return Ok((None, body.trim_ascii()));
    }
    let offset = |characters| line.char_indices().nth(characters).map_or(line.len(), |(offset, _)| offset);
    let indent = tidied.len() - tidied.trim_ascii_start().len();
    let name = &line[offset(indent)..offset(indent + name.trim_ascii_end().chars().count())];
    Ok((Some(Cow::Borrowed(name)), body.trim_ascii()))
}

/// The name and the case of a line, unless what stands before its colon is as well a start for the goal after it.
fn name_before_colon<'a>(puzzle: &dyn AnyText, line: &'a str) -> Result<(&'a str, &'a str), Fault> {
    let Some((name, body)) = split_at_colon(line) else { return Ok(("", line)) };
    let goal = body.trim_ascii();
    // The start may stand between two labels, as in `start: ... goal: ...`.
    let whole = name.rsplit(':').next().unwrap_or(name).trim_ascii();
    let unlabelled =
        whole.rsplit_once([' ', '\t']).map(|(start, _)| start.trim_end_matches([' ', '\t', ',', ';']));
    let is_start = |start: &&str| are_spelled_alike(start, goal) && puzzle.case(start, Some(goal)).is_ok();
    match [whole].into_iter().chain(unlabelled).find(is_start) {
        Some(start) => Err(fault!(
            "{} may be part of the case's name, or a start whose goal follows the colon",
            quoted(start)
        )
        .fix("write START -> GOAL, or give the case another name")),
        None => Ok((name, body)),
    }
}

/// Whether two texts have the same characters in some order, or as many in rows. Some puzzles take any word for a
/// position, so that their readers cannot tell.
fn are_spelled_alike(one: &str, other: &str) -> bool {
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort_unstable();
        bytes
    };
    !one.is_empty()
        && one.len() == other.len()
        && (one.contains('/') && other.contains('/') || sorted(one) == sorted(other))
}

/// What stands before and after the first `->`, `-->`, `=>` or `→`.
pub fn split_at_arrow(text: &str) -> Option<(&str, &str)> {
    let (at, head) = text
        .match_indices(['>', '→', '⇒', '⟶', '➔', '\u{F0E0}'])
        .find(|&(at, head)| head != ">" || text[..at].ends_with(['-', '=']))?;
    Some((text[..at].trim_end_matches(['-', '=']).trim_ascii(), text[at + head.len()..].trim_ascii()))
}

/// What stands before and after the last colon that is neither inside brackets nor part of a link.
pub(super) fn split_at_colon(text: &str) -> Option<(&str, &str)> {
    let head = &text[..text
        .match_indices(':')
        .map(|(at, _)| at)
        .find(|&at| text[at..].starts_with("://"))
        .unwrap_or(text.len())];
    let last = head.rfind(':')?;
    let mut depth = 0;
    let is_outside = |byte| {
        depth += i32::from(b")]}".contains(&byte)) - i32::from(b"([{".contains(&byte));
        byte == b':' && depth <= 0
    };
    let at = if text[..last].contains(['(', '[', '{']) { head.bytes().rposition(is_outside)? } else { last };
    Some((&text[..at], &text[at + 1..]))
}
