//! Signs that a file is not what its reader takes it for.

use super::Chunk;
use super::fields::names_a_goal;
use super::json::is_object;
use super::line::{read_any_line, split_at_arrow};
use crate::text::Line;
use crate::{AnyCase, AnyText, Fault, fault};

/// Only this many entries, each shorter than this many bytes, are looked at.
const SAMPLE: (usize, usize) = (20, 1 << 12);

/// Why a file that opens with these bytes is no case file at all.
pub(super) fn foreign_file(opening: &[u8]) -> Option<Fault> {
    let mut visible = opening.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
    let is_json_document = match [visible.next(), visible.next(), visible.next()] {
        [Some(b'['), Some(b'{'), Some(b'"')] => true,
        [Some(b'{'), Some(b'"'), _] => opening.trim_ascii_start().starts_with(b"{\n"),
        _ => false,
    };
    match opening {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            Some(fault!("this is a workbook or an archive, not text; save the cases as CSV"))
        }
        [0x1F, 0x8B, ..] => Some(fault!("this file is compressed; pipe it through `gzip -dc`")),
        _ if is_json_document => Some(fault!(
            "this is one JSON document; write one object a line, as `jq -c '.[]'` does for an array"
        )),
        _ => None,
    }
}

/// The real cause of a bad line that was copied from a terminal or from a program's source.
#[cold]
pub(super) fn foreign_line(line: &[u8]) -> Option<Fault> {
    if memchr::memmem::find(line, b"\x1b[").is_some() {
        return Some(fault!("the line holds a terminal's colour codes; save the cases without colour"));
    }
    line.trim_ascii_start().starts_with(b"//").then(|| fault!("// starts no comment here; write # instead"))
}

/// Fails if the first lines of a file are likely not a case a line, and otherwise may give a hint. `has_goal` says
/// that the user gave a goal, so that lone starts are expected.
pub(super) fn check_layout(
    puzzle: &dyn AnyText,
    chunk: &Chunk,
    has_goal: bool,
) -> Result<Option<&'static str>, Fault> {
    let entries = (0..chunk.len().min(SAMPLE.0)).map(|index| chunk.text(index));
    if chunk.is_empty() || entries.clone().any(|bytes| bytes.len() >= SAMPLE.1) {
        return Ok(None);
    }
    let tidied: Vec<_> = entries.map(|bytes| Line { number: 0, bytes }.tidied()).collect();
    let lines: Vec<&str> = tidied.iter().map(|line| puzzle.comments().strip(line)).collect();
    if let Some(doubt) = puzzle.doubt_about_lines(&lines) {
        return Err(Fault::new(doubt));
    }
    let [first, second, ..] = lines[..] else { return Ok(None) };
    if is_labelled_goal(puzzle, second) {
        return Err(fault!("the second line is labelled as a goal")
            .fix("add --pairs if starts and goals alternate, and otherwise rename that case"));
    }
    // Where that line is the goal that applies anyway, no answer is wrong.
    let is_other_goal = |case: AnyCase| {
        let (mut start, mut goal) = (Vec::new(), Vec::new());
        puzzle.write_start(&*case, &mut start);
        puzzle.write_goal(&*case, &mut goal);
        start != goal
    };
    if is_labelled_goal(puzzle, first) && read_any_line(puzzle, first).case.is_ok_and(is_other_goal) {
        return Err(fault!("the first line is labelled as a goal")
            .fix("give it as --goal if it is the goal of the other lines, and otherwise rename that case"));
    }
    let are_lone = || lines.iter().all(|line| puzzle.case(line, None).is_ok());
    if !has_goal && lines.len() == 2 && are_lone() {
        return Ok(Some(
            "each line is solved as a case of its own; if starts and goals alternate, add --pairs",
        ));
    }
    if !has_goal && come_in_twos(chunk, &lines) && are_lone() {
        return Err(fault!("the lines come in twos")
            .fix("add --pairs if starts and goals alternate, or give --goal if each line is a case"));
    }
    if read_any_line(puzzle, second).case.is_err()
        && (3..=lines.len()).any(|count| puzzle.case_in_lines(&lines[..count]).is_ok())
    {
        return Err(fault!(
            "batch reads a case a line; for a board with a row a line use `fewest solve --file`"
        ));
    }
    Ok(None)
}

fn is_labelled_goal(puzzle: &dyn AnyText, line: &str) -> bool {
    !is_object(line)
        && split_at_arrow(line).is_none()
        && read_any_line(puzzle, line).id.is_some_and(|name| {
            names_a_goal(name.trim_end_matches(|last: char| last.is_ascii_digit() || last == ' '))
        })
}

/// Whether there are several twos of lines: set apart, or with every second alike though the others are not.
fn come_in_twos(chunk: &Chunk, lines: &[&str]) -> bool {
    let mut seconds = (3..lines.len()).step_by(2);
    lines.len() > 2
        && lines.len().is_multiple_of(2)
        && (seconds.clone().all(|index| lines[index] == lines[1])
            && seconds.clone().any(|index| lines[index - 1] != lines[0])
            || seconds.all(|index| {
                chunk.line(index) == chunk.line(index - 1) + 1
                    && chunk.line(index - 1) > chunk.line(index - 2) + 1
            }))
}

/// The doubt about lines of numbers that are a running number and a position as well as a position and its length.
/// A line that can only be the former settles it for all.
pub fn number_at_either_end(puzzle: &dyn AnyText, lines: &[&str]) -> Option<&'static str> {
    let ends_alike = |line: &&str| {
        let (number, rest) = puzzle.running_number(line)?;
        let is_bare = line.trim_ascii().strip_prefix(number)?.starts_with([' ', '\t', ',']);
        let (_, last) = rest.trim_ascii().rsplit_once([' ', '\t', ','])?;
        puzzle.case(rest.trim_ascii(), None).is_ok().then_some(is_bare && last == number)
    };
    lines.iter().filter_map(ends_alike).reduce(|all, this| all && this)?.then_some(
        "the first number may be the case's name, or the last its length; put : after a name, or # before a length",
    )
}
