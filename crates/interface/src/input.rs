//! The ways to give one case.

use std::path::Path;

use fewest_engine::Engine;
use fewest_formats::cases::{Single, read_any_line, read_any_single};
use fewest_formats::text::{decode, tidy};
use fewest_formats::{AnyCase, CellNumbers, Entries, Named, Source};

use crate::{Failure, Puzzle, Result, located};

/// A file, or other text.
pub struct NamedSource<'a> {
    /// What messages call it, or nothing.
    pub name: String,
    /// Its bytes.
    pub source: Source<'a>,
    /// Whether a read may wait, as on a pipe.
    pub may_wait: bool,
}

impl<'a> NamedSource<'a> {
    /// Text that has no name.
    pub fn of_text(text: &'a str) -> Self {
        Self { name: String::new(), source: Box::new(text.as_bytes()), may_wait: false }
    }
}

/// The ways to give one case.
pub enum CaseInput<'a> {
    /// A start, and perhaps a goal.
    Parts(&'a str, Option<&'a str>),
    /// The start that the puzzle's definition gives.
    Own,
    /// A start as numbers.
    Cells(CellNumbers<'a>),
    /// Two words of a command line.
    Words(&'a str, &'a str),
    /// A line of a case file.
    Line(&'a str),
    /// A file that holds one case.
    File(NamedSource<'a>),
}

impl<'a> CaseInput<'a> {
    /// A start and a goal or, without a goal, perhaps all that a file holds.
    pub fn of_text(start: &'a str, goal: Option<&'a str>) -> Self {
        if goal.is_none() && start.trim().contains(['\n', '\r']) {
            Self::File(NamedSource::of_text(start))
        } else {
            Self::Parts(start, goal)
        }
    }

    /// A whole line of a case file, or all that a file holds.
    pub fn of_line(text: &'a str) -> Self {
        match Self::of_text(text, None) {
            Self::Parts(line, None) => Self::Line(line),
            input => input,
        }
    }
}

impl Puzzle {
    /// The name, if any, and the case.
    pub(crate) fn read_case(
        &self,
        input: CaseInput<'_>,
        engine: &Engine,
    ) -> Result<(Option<String>, AnyCase)> {
        let text = self.joined.text();
        match input {
            CaseInput::File(NamedSource { name, source, .. }) => {
                let source = match text.own_entries(source, engine.settings().search_memory()) {
                    Ok(entries) => return only_entry(entries, &name, text.own_noun().unwrap_or("case")),
                    Err(source) => source,
                };
                let Single { line, named, doubt } = read_any_single(text, &mut text.as_case_lines(source))
                    .map_err(|error| Failure::reading(&name, error))?;
                let case = named.case.map_err(|fault| Failure::usage(located(&name, line, fault)))?;
                match doubt {
                    Some(doubt) => Err(Failure::usage(located(&name, line, doubt))),
                    None => Ok((named.id.map(Into::into), case)),
                }
            }
            CaseInput::Words(first, second) if text.words_make_one_start() => {
                self.read_case(CaseInput::Line(&text.line_of_words(first, second)?), engine)
            }
            CaseInput::Words(start, goal) => self.read_case(CaseInput::Parts(start, Some(goal)), engine),
            CaseInput::Line(lines) if text.words_make_one_start() && lines.contains('\n') => {
                self.read_case(CaseInput::File(NamedSource::of_text(lines)), engine)
            }
            CaseInput::Own => match text.own_start() {
                Some(start) => Ok((None, text.case(&start, None)?)),
                None => {
                    Err(Failure::usage("no case is given; write a start and perhaps a goal, or give --file"))
                }
            },
            CaseInput::Cells(cells) => Ok((None, text.case(&cells.spell(), None)?)),
            CaseInput::Parts(start, goal) => Ok((None, text.case(&tidy(start), goal.map(tidy).as_deref())?)),
            CaseInput::Line(line) => match read_any_line(text, text.without_own_comment(line)) {
                Named { id, case: Ok(case) } => match text.doubt_about_lines(&[&tidy(line)]) {
                    Some(doubt) => Err(Failure::usage(doubt)),
                    None => Ok((id.map(Into::into), case)),
                },
                _ if Path::new(line).is_file() => Err(Failure::usage(format_args!(
                    "{line} is a file, not a position; put --file before it"
                ))),
                Named { case: Err(fault), .. } => Err(fault.into()),
            },
        }
    }
}

fn only_entry(mut next: Entries<'_, AnyCase>, name: &str, noun: &str) -> Result<(Option<String>, AnyCase)> {
    let entry = next().map_err(|error| Failure::unreadable(name, error))?;
    let whole = if name.is_empty() { "the text" } else { name };
    let entry = entry.ok_or_else(|| Failure::usage(format_args!("{whole} holds no {noun}")))?;
    let case = entry.case.map_err(|(line, fault)| Failure::usage(located(name, line, fault)))?;
    if let Some(second) = next().map_err(|error| Failure::unreadable(name, error))? {
        let cause = format_args!("more follows the first {noun}; solve several with `fewest batch`");
        return Err(Failure::usage(located(name, second.line, cause)));
    }
    Ok((Some(decode(&entry.name).into_owned()), case))
}
