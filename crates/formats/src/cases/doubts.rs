//! Signs that a file is not what its reader takes it for.

use super::Chunk;
use super::line::read_line;
use crate::text::Line;
use crate::{Fault, Reading, fault};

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

/// A likelier meaning of the first lines of a file than a case a line. `has_goal` says that the user gave one.
pub(super) fn other_layout<P: Reading>(puzzle: &P, chunk: &Chunk, has_goal: bool) -> Option<&'static str> {
    let entries = (0..chunk.len().min(SAMPLE.0)).map(|index| chunk.text(index));
    if chunk.is_empty() || entries.clone().any(|bytes| bytes.len() >= SAMPLE.1) {
        return None;
    }
    let tidied: Vec<_> = entries.map(|bytes| Line { number: 0, bytes }.tidied()).collect();
    let lines: Vec<&str> = tidied.iter().map(|line| P::COMMENTS.strip(line)).collect();
    if let Some(doubt) = puzzle.doubt_about_lines(&lines) {
        return Some(doubt);
    }
    let second = read_line(puzzle, lines.get(1)?);
    if second.id.is_some_and(|name| names_a_goal(&name)) || !has_goal && come_in_twos(puzzle, chunk, &lines) {
        return Some("each line is solved as a case of its own; if starts and goals alternate, add --pairs");
    }
    let is_one_case =
        second.case.is_err() && (3..=lines.len()).any(|count| puzzle.case_in_lines(&lines[..count]).is_ok());
    is_one_case
        .then_some("batch reads a case a line; for a board with a row a line use `fewest solve --file`")
}

/// Whether a label or a column's name is one that people give to goals.
pub(super) fn names_a_goal(name: &str) -> bool {
    let name = name.to_lowercase();
    ["goal", "target", "end", "final", "finish", "目标", "终点", "终态"]
        .iter()
        .any(|word| name.starts_with(word))
}

/// Whether the lines are lone positions that come in twos: just two, set apart, or every second alike.
fn come_in_twos<P: Reading>(puzzle: &P, chunk: &Chunk, lines: &[&str]) -> bool {
    let mut seconds = (3..lines.len()).step_by(2);
    lines.len().is_multiple_of(2)
        && lines.iter().all(|line| puzzle.case(line, None).is_ok())
        && (seconds.clone().all(|index| lines[index] == lines[1])
            || seconds.all(|index| {
                chunk.line(index) == chunk.line(index - 1) + 1
                    && chunk.line(index - 1) > chunk.line(index - 2) + 1
            }))
}
