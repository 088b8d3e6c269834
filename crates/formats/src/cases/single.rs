//! A file that holds one case.

use std::io::Read;

use super::doubts::foreign_line;
use super::fields::names_a_goal;
use super::line::{read_any_line, split_at_colon};
use crate::text::{Lines, decode};
use crate::{AnyCase, AnyText, Named, ReadError, Reading, fault};

/// More lines and bytes than any start and goal need.
const LARGEST_CASE: (usize, usize) = (1 << 16, 4 << 20);

/// The case of a file.
pub struct Single<C> {
    /// The line that spoils it, or else on which it begins.
    pub line: u64,
    /// The case.
    pub named: Named<'static, C>,
    /// What the file more likely means, for which it is refused.
    pub doubt: Option<&'static str>,
}

/// Reads the case of a file.
pub fn read_single<P: Reading>(puzzle: &P, mut source: impl Read) -> Result<Single<P::Case>, ReadError> {
    let Single { line, named, doubt } = read_any_single(puzzle, &mut source)?;
    Ok(Single { line, named: named.typed(), doubt })
}

/// The same for a puzzle whose type is not known.
pub fn read_any_single(puzzle: &dyn AnyText, source: &mut dyn Read) -> Result<Single<AnyCase>, ReadError> {
    let mut lines = Lines::new(source);
    let (mut first, mut kept, mut bytes) = (None, Vec::new(), 0);
    let mut labels = Vec::new();
    while let Some(line) = lines.next_line()? {
        let tidied = line.tidied();
        let text = puzzle.row_without_comment(&tidied);
        crate::text::check_decoded(text).map_err(|fault| fault.at(line.number))?;
        if text.is_empty() {
            let is_gap = puzzle.keeps_gaps() && tidied.trim_ascii().is_empty();
            if is_gap && kept.last().is_some_and(|(_, text): &(u64, String)| !text.is_empty()) {
                kept.push((line.number, String::new()));
            }
            continue;
        }
        bytes += text.len();
        if kept.len() >= LARGEST_CASE.0 || bytes > LARGEST_CASE.1 {
            return Err(
                fault!("the file is too long for one case; solve many with `fewest batch`").at(line.number)
            );
        }
        first.get_or_insert_with(|| decode(line.bytes).into_owned());
        // The order of the lines says which is the start, so labels are dropped. A tab may stand by an empty cell.
        let text = match split_at_colon(text) {
            Some((label, rest)) if !puzzle.keeps_labels() && !text.starts_with(['|', ':']) => {
                labels.push((kept.len(), label.trim_ascii().to_lowercase()));
                rest.trim_ascii()
            }
            _ if text.contains('\t') && puzzle.comments().find(&tidied).is_none() => tidied.trim_matches(' '),
            _ => text,
        };
        kept.push((line.number, text.to_owned()));
    }
    let Some(first) = first else { return Err(fault!("the file holds no case").at(lines.number().max(1))) };
    let mut line = kept[0].0;
    if let [(0, goal), (place, start)] = &labels[..]
        && names_a_goal(goal)
        && ["start", "initial", "scramble"].iter().any(|word| start.starts_with(word))
    {
        return Err(fault!("the start follows the goal; put it first").at(kept[*place].0));
    }
    kept.pop_if(|(_, text)| puzzle.keeps_gaps() && text.is_empty());
    let is_one_line = kept.len() == 1;
    let (numbers, kept): (Vec<u64>, Vec<&str>) = kept
        .iter()
        .filter(|(_, text)| puzzle.keeps_gaps() || !text.is_empty())
        .map(|(number, text)| (*number, text.as_str()))
        .unzip();
    if is_one_line {
        return Ok(Single {
            line,
            named: read_any_line(puzzle, &first).into_owned(),
            doubt: puzzle.doubt_about_lines(&kept),
        });
    }
    let case = puzzle.case_in_lines(&kept).map_err(|fault| {
        if kept.iter().filter(|line| read_any_line(puzzle, line).case.is_ok()).nth(2).is_some() {
            return fault!("the file holds several cases; solve those with `fewest batch`");
        }
        let foreign =
            kept.iter().enumerate().find_map(|(place, line)| Some((place, foreign_line(line.as_bytes())?)));
        let (place, fault) = foreign
            .map_or_else(|| (puzzle.line_at_fault(&kept), fault), |(place, fault)| (Some(place), fault));
        line = place.map_or(line, |place| numbers[place]);
        fault
    });
    Ok(Single { line, named: Named::anonymous(case), doubt: None })
}
