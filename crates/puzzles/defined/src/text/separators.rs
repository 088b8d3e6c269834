//! Marks in a definition's goal that were meant to part its labels. A goal such as `1,2,3` has five cells.

use fewest_formats::text::{counted, quoted};
use fewest_formats::{Fault, fault};

use fewest_model::{Definition, Rule};

/// These part labels even where they have spaces round them.
const SEPARATORS: &str = ",;/|";

/// People write these for an empty cell or a wall, so they part labels only if one follows each.
const BLANKS: &str = "*._#@";

fn is_mark(name: &str) -> bool {
    name != "?" && name.chars().all(|mark| mark.is_ascii_punctuation() || "•→".contains(mark))
}

/// Fails if the moves would fit the goal without a mark that stands between its labels, and no condition names it.
pub(super) fn check(definition: &Definition, is_one_word: bool) -> Result<(), Fault> {
    let goal = definition.goal();
    let names: Vec<&str> = goal.names(definition).collect();
    let is_label = |name: &&str| !is_mark(name);
    let Some((first, last)) = names.iter().position(is_label).zip(names.iter().rposition(is_label)) else {
        return Ok(());
    };
    let inner = &names[first..=last];
    let may_part = |mark: &str| match is_one_word {
        true if BLANKS.contains(mark) => {
            inner.len() > 3 && inner.iter().skip(1).step_by(2).all(|&name| name == mark)
        }
        true => true,
        false => SEPARATORS.contains(mark),
    };
    let is_unused = |mark: &str| {
        let cells = names.iter().filter(|&&name| name != mark).count();
        definition.rules().iter().all(|rule: &Rule| {
            rule.cycles.iter().flatten().all(|&cell| usize::from(cell) < cells)
                && rule.when.iter().all(|&(_, label)| definition.label_name(label) != mark)
        })
    };
    let Some(mark) = inner.iter().find(|name| is_mark(name) && may_part(name) && is_unused(name)) else {
        return Ok(());
    };
    Err(fault!("the goal has {}, since each {} is a cell too", counted(names.len(), "cell"), quoted(mark))
        .fix("if that only parts the labels, write a space for it, and otherwise a letter"))
}
