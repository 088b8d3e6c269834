//! Cases as JSON Lines.

use std::borrow::Cow;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::fields::{Fields, check_passed_over, with_goal_field};
use crate::text::{quoted, tidy};
use crate::{AnyCase, AnyText, Fault, Named, fault};

/// The keys and values that are not `null`. Values stay raw, so that an array goes to the puzzle's own reader.
struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(Self(Vec::with_capacity(8)))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((Key(key), value)) = map.next_entry::<_, Option<_>>()? {
            self.0.extend(value.map(|value| (key, value)));
        }
        Ok(self)
    }
}

impl Object<'_> {
    fn case(&self, puzzle: &dyn AnyText, fields: Fields) -> Result<AnyCase, Fault> {
        let start = self.0[fields.start.ok_or_else(|| fault!("the object has no \"start\""))?].1;
        let goal = fields.goal.map(|place| &self.0[place]);
        let goal = goal.filter(|(_, goal)| !text_of(goal).is_ok_and(|goal| tidy(&goal).trim().is_empty()));
        if let Some((key, goal)) = goal {
            return case_of(puzzle, start, Some(goal)).map_err(|fault| with_goal_field(fault, key));
        }
        for (_, (key, value)) in self.0.iter().enumerate().filter(|&(place, _)| fields.passes_over(place)) {
            if let Ok(value) = text_of(value) {
                check_passed_over(puzzle, &tidy(&text_of(start)?), key, &value)?;
            }
        }
        case_of(puzzle, start, None)
    }
}

/// A list of strings is its words apart by spaces, or else what the puzzle makes of a list, such as its rows.
fn case_of(puzzle: &dyn AnyText, start: &RawValue, goal: Option<&RawValue>) -> Result<AnyCase, Fault> {
    let read = |start: &str, goal: Option<&str>| puzzle.case(&tidy(start), goal.map(tidy).as_deref());
    let (start_text, goal_text) = (text_of(start)?, goal.map(text_of).transpose()?);
    let as_written = read(&start_text, goal_text.as_deref());
    let (start_words, goal_words) = (words_of(start), goal.and_then(words_of));
    if start_words.is_none() && goal_words.is_none() {
        return as_written;
    }
    let as_words =
        read(start_words.as_deref().unwrap_or(&start_text), goal_words.as_deref().or(goal_text.as_deref()));
    let spelled = |case: &AnyCase| puzzle.spell(&**case);
    match (as_written, as_words) {
        (Ok(one), Ok(other)) if spelled(&one) != spelled(&other) => Err(fault!(
            "the list may mean {} or {}; write the position as one string",
            quoted(&spelled(&one)),
            quoted(&spelled(&other))
        )),
        (Ok(case), _) => Ok(case),
        (Err(_), as_words) => as_words,
    }
}

fn words_of(value: &RawValue) -> Option<String> {
    let list = value.get();
    list.strip_prefix('[').filter(|items| items.trim_ascii_start().starts_with('"'))?;
    serde_json::from_str::<Vec<String>>(list).ok().map(|words| words.join(" "))
}

/// Tells an object from a board in braces.
pub(super) fn is_object(line: &str) -> bool {
    line.trim_ascii_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(['"', '\'', '}']))
}

/// Fails only if the line is not JSON.
pub(super) fn read<'a>(puzzle: &dyn AnyText, line: &'a str) -> Result<Named<'a, AnyCase>, Fault> {
    let line = line.trim_end().trim_end_matches(',');
    let object: Object = match serde_json::from_str(line) {
        Ok(object) => object,
        Err(error) => {
            return without_nan(line)
                .map_or_else(|| Err(not_json(error)), |line| read(puzzle, &line).map(Named::into_owned));
        }
    };
    let fields = match Fields::of(object.0.iter().map(|(key, _)| &**key)) {
        Ok(fields) => fields,
        Err(fault) => return Ok(Named::anonymous(Err(fault))),
    };
    let id = fields.id.map(|place| text_of(object.0[place].1)).transpose()?;
    Ok(Named { id: id.filter(|id| !id.is_empty()), case: object.case(puzzle, fields) })
}

/// Python writes `NaN` and `Infinity`, which JSON lacks, for values that are missing. If there are any, the line with
/// `null` for each.
pub(crate) fn without_nan(line: &str) -> Option<String> {
    let (mut mended, mut rest) = (String::new(), line);
    while let Some(first) = rest.chars().next() {
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let odd = ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| rest.starts_with(word));
        let length = if first == '"' {
            strings.next()?.ok().map(|_| strings.byte_offset())?
        } else {
            odd.map_or(first.len_utf8(), str::len)
        };
        mended += odd.map_or(&rest[..length], |_| "null");
        rest = &rest[length..];
    }
    (mended != line).then_some(mended)
}

fn text_of(value: &RawValue) -> Result<Cow<'_, str>, Fault> {
    let raw = value.get();
    match raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(escaped) if escaped.contains('\\') => {
            serde_json::from_str(raw).map(Cow::Owned).map_err(not_json)
        }
        Some(plain) => Ok(Cow::Borrowed(plain)),
        None => Ok(Cow::Borrowed(raw)),
    }
}

/// What is wrong with JSON that is one line of a file.
pub(crate) fn json_cause(error: serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column", " at column")
}

fn not_json(error: serde_json::Error) -> Fault {
    let error = json_cause(error);
    fault!("the line is not a JSON object ({error}); write one whole object a line")
}
