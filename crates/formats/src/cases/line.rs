//! `[ID:] START [-> GOAL]`.

use std::borrow::Cow;

use super::json;
use crate::text::tidy;
use crate::{Comments, Named, Reading, fault};

/// Reads one line of a case file that is neither empty nor a comment.
pub fn read_line<'a, P: Reading>(puzzle: &P, line: &'a str) -> Named<'a, P::Case> {
    let tidied = tidy(line);
    if json::is_object(&tidied) {
        // Names keep their characters, unless the punctuation itself needs tidying.
        return json::read(puzzle, line.trim_start_matches('\u{FEFF}'))
            .or_else(|_| json::read(puzzle, &tidied).map(Named::into_owned))
            .unwrap_or_else(|fault| Named::anonymous(Err(fault)));
    }
    let (mut id, body) = split_name(line, &tidied, P::COMMENTS);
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
        None => puzzle.case_without_arrow(start),
    };
    Named { id, case }
}

/// Reads a start line and a goal line.
pub(super) fn read_pair<'a, P: Reading>(puzzle: &P, start: &'a str, goal: &str) -> Named<'a, P::Case> {
    let (tidied_start, tidied_goal) = (tidy(start), tidy(goal));
    let ((id, start), (_, goal)) =
        (split_name(start, &tidied_start, P::COMMENTS), split_name(goal, &tidied_goal, P::COMMENTS));
    let case = match split_at_arrow(start).or(split_at_arrow(goal)) {
        Some(_) => Err(fault!("a line has an arrow; leave out --pairs when each line is a whole case")),
        None => puzzle.case(start, Some(goal)),
    };
    Named { id, case }
}

/// The name as `line` has it, and the case as its tidied twin has it.
fn split_name<'a, 'b>(line: &'a str, tidied: &'b str, comments: Comments) -> (Option<Cow<'a, str>>, &'b str) {
    let Some((name, body)) = split_at_colon(comments.strip(tidied)) else {
        return (None, comments.strip(tidied));
    };
    let offset = |characters| line.char_indices().nth(characters).map_or(line.len(), |(offset, _)| offset);
    let indent = tidied.len() - tidied.trim_ascii_start().len();
    let name = &line[offset(indent)..offset(indent + name.trim_ascii_end().chars().count())];
    ((!name.is_empty()).then_some(Cow::Borrowed(name)), body.trim_ascii())
}

/// What stands before and after the first `->`, `-->`, `=>` or `→`.
pub fn split_at_arrow(text: &str) -> Option<(&str, &str)> {
    let (at, head) = text
        .match_indices(['>', '→', '⇒', '⟶', '➔', '\u{F0E0}'])
        .find(|&(at, head)| head != ">" || text[..at].ends_with(['-', '=']))?;
    Some((text[..at].trim_end_matches(['-', '=']).trim_ascii(), text[at + head.len()..].trim_ascii()))
}

/// What stands before and after the last colon that is not inside brackets.
pub(super) fn split_at_colon(text: &str) -> Option<(&str, &str)> {
    let (last, mut depth) = (text.rfind(':')?, 0);
    let is_outside = |byte| {
        depth += i32::from(b")]}".contains(&byte)) - i32::from(b"([{".contains(&byte));
        byte == b':' && depth <= 0
    };
    let at = if text[..last].contains(['(', '[', '{']) { text.bytes().rposition(is_outside)? } else { last };
    Some((&text[..at], &text[at + 1..]))
}
