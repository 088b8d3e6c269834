//! Records for programs: the same fields in the same order, as JSON or as CSV.

use std::any::Any;
use std::fmt::Display;
use std::io::Write;

use fewest_space::{Ending, Limit, Outcome};

use super::{Origin, Recorder, Searched, Status};
use crate::text::{needs_guard, printable};
use crate::{AnyText, Fault};

/// The punctuation of a format. Each field is followed by a comma, and the last comma is replaced.
pub(super) trait Syntax {
    const OPENING: &'static str;
    const CLOSING: &'static str;
    /// Whether absent fields keep their place, and `file` comes after the fields that are always there.
    const HAS_COLUMNS: bool;
    const QUOTE: &'static str;

    fn key(name: &str, out: &mut Vec<u8>);

    /// Makes the text from `start` on safe, where it is not. `is_name` is false for positions and moves.
    fn escape(out: &mut Vec<u8>, start: usize, is_name: bool);
}

pub(super) struct Json;

impl Syntax for Json {
    const OPENING: &'static str = "{";
    const CLOSING: &'static str = "}\n";
    const HAS_COLUMNS: bool = false;
    const QUOTE: &'static str = "\"";

    #[inline(always)]
    fn key(name: &str, out: &mut Vec<u8>) {
        out.push(b'"');
        out.extend_from_slice(name.as_bytes());
        out.extend_from_slice(b"\":");
    }

    #[inline]
    fn escape(out: &mut Vec<u8>, start: usize, _: bool) {
        if out[start..]
            .iter()
            .fold(false, |odd, &byte| odd | (byte < b' ') | (byte == b'"') | (byte == b'\\'))
        {
            let quoted = serde_json::Value::from(String::from_utf8_lossy(&out.split_off(start))).to_string();
            out.extend_from_slice(&quoted.as_bytes()[1..quoted.len() - 1]);
        }
    }
}

pub(super) struct Csv;

impl Syntax for Csv {
    const OPENING: &'static str = "";
    const CLOSING: &'static str = "\n";
    const HAS_COLUMNS: bool = true;
    const QUOTE: &'static str = "";

    fn key(_: &str, _: &mut Vec<u8>) {}

    fn escape(out: &mut Vec<u8>, start: usize, is_name: bool) {
        let text = &out[start..];
        let is_guarded = if is_name { needs_guard(text) } else { is_formula_or_value(text) };
        // Semicolons too, since they part the cells in many a country's spreadsheets.
        let needs_quotes =
            text.iter().fold(false, |odd, &byte| odd | matches!(byte, b',' | b';' | b'"' | ..b' ' | 0x7F..));
        if is_guarded || needs_quotes {
            let text = String::from_utf8_lossy(&out.split_off(start)).into_owned();
            let (guard, quote) = (if is_guarded { "'" } else { "" }, if needs_quotes { "\"" } else { "" });
            out.extend(format!("{quote}{guard}{}{quote}", printable(&text).replace('"', "\"\"")).bytes());
        }
    }
}

/// A position such as 1234, 1E5 or MAR1 would become a number or a date.
fn is_formula_or_value(position: &[u8]) -> bool {
    position.first().is_some_and(|first| b"=+-@".contains(first))
        || position.iter().all(u8::is_ascii_alphanumeric)
            && (position.iter().any(u8::is_ascii_digit) || needs_guard(position))
        || position.len() < 10 && position.iter().any(u8::is_ascii_alphabetic) && needs_guard(position)
}

struct Fields<'a, S> {
    out: &'a mut Vec<u8>,
    syntax: std::marker::PhantomData<S>,
}

impl<'a, S: Syntax> Fields<'a, S> {
    /// Begins a record with the fields that say which case it is about.
    #[inline(always)]
    fn begin(out: &'a mut Vec<u8>, origin: Origin<'_>, case: Option<(&dyn AnyText, &dyn Any)>) -> Self {
        out.extend_from_slice(S::OPENING.as_bytes());
        let mut fields = Self { out, syntax: std::marker::PhantomData };
        fields.number("line", origin.line);
        if !S::HAS_COLUMNS {
            fields.name("file", origin.file);
        }
        fields.name("id", origin.id);
        fields.text(
            "start",
            false,
            case.map(|(puzzle, case)| move |out: &mut _| puzzle.write_start(case, out)),
        );
        fields.text(
            "goal",
            false,
            case.map(|(puzzle, case)| move |out: &mut _| puzzle.write_goal(case, out)),
        );
        fields
    }

    #[inline(always)]
    fn field(&mut self, key: &str, value: Option<impl FnOnce(&mut Vec<u8>)>) {
        if let Some(write) = value {
            S::key(key, self.out);
            write(self.out);
            self.out.push(b',');
        } else if S::HAS_COLUMNS {
            self.out.push(b',');
        }
    }

    #[inline(always)]
    fn number(&mut self, key: &str, value: Option<impl itoa::Integer>) {
        self.field(
            key,
            value.map(|value| {
                move |out: &mut Vec<u8>| out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes())
            }),
        );
    }

    #[inline(always)]
    fn text(&mut self, key: &str, is_name: bool, value: Option<impl FnOnce(&mut Vec<u8>)>) {
        let quoted = value.map(|write| {
            move |out: &mut Vec<u8>| {
                out.extend_from_slice(S::QUOTE.as_bytes());
                let start = out.len();
                write(out);
                S::escape(out, start, is_name);
                out.extend_from_slice(S::QUOTE.as_bytes());
            }
        });
        self.field(key, quoted);
    }

    #[inline(always)]
    fn name(&mut self, key: &str, value: Option<&str>) {
        self.text(key, true, value.map(|value| |out: &mut Vec<u8>| out.extend_from_slice(value.as_bytes())));
    }

    /// The fields that only some flags bring.
    fn findings(&mut self, recorder: Recorder, searched: Option<&Searched<'_>>) {
        let columns = recorder.columns;
        if columns.bounds || !S::HAS_COLUMNS {
            let best = searched.and_then(|searched| Some((searched, searched.best()?)));
            self.number("upper_bound", best.map(|(_, best)| best.length));
            self.text("best_moves", false, best.map(|(searched, _)| |out: &mut _| searched.write_moves(out)));
        }
        if columns.count || !S::HAS_COLUMNS {
            let count = searched.and_then(|searched| searched.findings.as_ref()?.solutions.as_ref());
            self.field("solutions", count.map(|count| move |out: &mut Vec<u8>| drop(write!(out, "{count}"))));
        }
        if columns.hints || !S::HAS_COLUMNS {
            let hints = searched.and_then(|searched| searched.hints.as_ref());
            let entry = |(name, left): &(String, Option<u64>)| {
                format!("{}:{}", serde_json::Value::from(&**name), left.map_or(-1, i128::from))
            };
            let object =
                hints.map(|hints| format!("{{{}}}", hints.iter().map(entry).collect::<Vec<_>>().join(",")));
            match S::HAS_COLUMNS {
                true => self.name("hints", object.as_deref()),
                false => self
                    .field("hints", object.map(|object| |out: &mut Vec<u8>| out.extend(object.into_bytes()))),
            }
        }
        if columns.heuristic || !S::HAS_COLUMNS {
            self.name("heuristic", searched.and_then(|searched| searched.stats?.heuristic));
        }
        if let Some(Ending::Part(part)) = searched.map(Searched::ending)
            && !S::HAS_COLUMNS
        {
            self.sentence("part", Some(&part));
            self.sentence("rules", Some(&format_args!("{:08x}", recorder.rules)));
        }
    }

    #[inline(always)]
    fn sentence(&mut self, key: &str, value: Option<&dyn Display>) {
        self.text(key, true, value.map(|value| move |out: &mut Vec<u8>| drop(write!(out, "{value}"))));
    }
}

pub(super) fn write<S: Syntax>(
    recorder: Recorder,
    origin: Origin<'_>,
    result: Result<&Searched<'_>, &Fault>,
    out: &mut Vec<u8>,
) {
    let searched = result.ok();
    let mut fields =
        Fields::<S>::begin(out, origin, searched.map(|searched| (searched.puzzle, searched.case)));
    fields.name("status", Some(searched.map_or(Status::Invalid, Searched::status).name()));
    fields.number("length", searched.and_then(|searched| searched.outcome.length()));
    let solved = searched.filter(|searched| searched.outcome.moves().is_some());
    fields.text("moves", false, solved.map(|searched| |out: &mut _| searched.write_moves(out)));
    match result {
        // The commonest reasons need no string of their own.
        Ok(Searched { outcome: Outcome::Solved { .. }, findings: None, .. }) => {
            fields.sentence("reason", None)
        }
        Ok(searched @ Searched { outcome: Outcome::Unsolvable(proof), .. })
            if super::prose::advice(searched).is_empty() =>
        {
            fields.sentence("reason", Some(proof))
        }
        Ok(searched) => fields.name("reason", super::prose::reason(searched).as_deref()),
        Err(fault) => fields.name("reason", Some(&super::prose::sentence(fault))),
    }
    let (limit, lower) = searched.map(Searched::limit_and_bound).unwrap_or_default();
    fields.name("limit", limit.map(Limit::name));
    fields.number("lower_bound", lower);
    if S::HAS_COLUMNS && recorder.with_file {
        fields.name("file", origin.file);
    }
    let stats = searched.and_then(|searched| searched.stats);
    if recorder.with_stats || stats.is_some() {
        fields.name("algorithm", stats.map(|stats| stats.algorithm));
        fields.number("expanded", stats.map(|stats| stats.counters.expanded));
        fields.number("generated", stats.map(|stats| stats.counters.generated));
        fields.field(
            "seconds",
            stats.map(|stats| {
                move |out: &mut Vec<u8>| drop(write!(out, "{:.9}", stats.elapsed.as_secs_f64()))
            }),
        );
    }
    if S::HAS_COLUMNS || stats.is_some() || searched.is_some_and(|searched| searched.findings.is_some()) {
        fields.findings(recorder, searched);
    }
    out.pop();
    out.extend_from_slice(S::CLOSING.as_bytes());
}

pub(super) fn status_in<S: Syntax>(
    record: &[u8],
    puzzle: &dyn AnyText,
    origin: Origin<'_>,
    case: Option<&dyn Any>,
) -> Option<Status> {
    let mut opening = Vec::with_capacity(record.len());
    Status::ALL.into_iter().find(|&status| {
        opening.clear();
        let case = case.filter(|_| status != Status::Invalid).map(|case| (puzzle, case));
        Fields::<S>::begin(&mut opening, origin, case).name("status", Some(status.name()));
        // An earlier release guarded fewer names.
        let is_text = |byte: &&u8| **byte != b'\'';
        let mut found = record.iter().filter(is_text);
        record.starts_with(&opening)
            || S::HAS_COLUMNS && opening.iter().filter(is_text).all(|byte| found.next() == Some(byte))
    })
}
