//! A file that holds one case.

use std::io::Read;

use super::doubts::foreign_line;
use super::line::{read_line, without_comment};
use crate::text::{Lines, decode};
use crate::{Named, ReadError, Reading, fault};

/// More lines and bytes than any start and goal need.
const LARGEST_CASE: (usize, usize) = (1 << 16, 4 << 20);

/// Reads the case of a file, and the line on which it begins.
pub fn read_single<P: Reading>(
    puzzle: &P,
    source: impl Read,
) -> Result<(u64, Named<'static, P::Case>), ReadError> {
    let mut lines = Lines::new(source);
    let (mut first, mut kept, mut bytes) = (None, Vec::new(), 0);
    while let Some(line) = lines.next_line()? {
        let tidied = line.tidied();
        let text = without_comment(&tidied);
        if text.is_empty() {
            continue;
        }
        bytes += text.len();
        if kept.len() == LARGEST_CASE.0 || bytes > LARGEST_CASE.1 {
            return Err(
                fault!("the file is too long for one case; solve many with `fewest batch`").at(line.number)
            );
        }
        first.get_or_insert_with(|| (line.number, decode(line.bytes).into_owned()));
        kept.push(text.to_owned());
    }
    let Some((number, first)) = first else {
        return Err(fault!("the file holds no case").at(lines.number().max(1)));
    };
    if kept.len() == 1 {
        return Ok((number, read_line(puzzle, &first).into_owned()));
    }
    // Labels such as `start:` and `goal:` say nothing that the order does not.
    let unlabelled = kept.iter().map(|line| line.rsplit(':').next().unwrap_or(line).trim_ascii());
    let kept: Vec<&str> = unlabelled.filter(|line| !line.is_empty()).collect();
    let case = puzzle.case_in_lines(&kept).map_err(|fault| {
        let mut cases = kept.iter().filter(|line| read_line(puzzle, line).case.is_ok());
        match cases.nth(2) {
            Some(_) => fault!("the file holds several cases; solve those with `fewest batch`"),
            None => kept.iter().find_map(|line| foreign_line(line.as_bytes())).unwrap_or(fault),
        }
    });
    Ok((number, Named::anonymous(case)))
}
