//! Cases as JSON Lines.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::text::tidy;
use crate::{Fault, Named, Reading, fault};

/// Values stay raw, so that an array goes to the puzzle's own reader.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow, alias = "Id", alias = "ID")]
    id: Option<&'a RawValue>,
    #[serde(borrow, alias = "Start", alias = "START")]
    start: Option<&'a RawValue>,
    #[serde(borrow, alias = "Goal", alias = "GOAL")]
    goal: Option<&'a RawValue>,
    #[serde(borrow, alias = "Target")]
    target: Option<&'a RawValue>,
    #[serde(borrow, alias = "End")]
    end: Option<&'a RawValue>,
}

/// Tells an object from a board in braces.
pub(super) fn is_object(line: &str) -> bool {
    line.trim_ascii_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(['"', '\'', '}']))
}

/// Fails only if the line is not JSON.
pub(super) fn read<'a, P: Reading>(puzzle: &P, line: &'a str) -> Result<Named<'a, P::Case>, Fault> {
    let line = line.trim_end().trim_end_matches(',');
    let object: Object = match serde_json::from_str(line) {
        Ok(object) => object,
        Err(error) => {
            return without_nan(line)
                .map_or_else(|| Err(not_json(error)), |line| read(puzzle, &line).map(Named::into_owned));
        }
    };
    let [id, start, goal] =
        [object.id, object.start, object.goal].map(|value| value.map(text_of).transpose());
    let (id, start, goal) = (id?, start?, goal?);
    // Solving to the default goal would answer another question than the one that was asked.
    let stray_goal = |start: &str| {
        let is_goal = |value| text_of(value).is_ok_and(|goal| puzzle.case(start, Some(&tidy(&goal))).is_ok());
        let keys = [("target", object.target), ("end", object.end)];
        keys.into_iter().find(|(_, value)| value.is_some_and(is_goal)).map(|(key, _)| key)
    };
    let case = match start {
        Some(start)
            if goal.is_none()
                && let Some(key) = stray_goal(&tidy(&start)) =>
        {
            Err(fault!("\"{key}\" holds a position, but only \"goal\" is read as the goal; rename it"))
        }
        Some(start) => puzzle
            .case(&tidy(&start), goal.as_deref().map(tidy).as_deref().filter(|goal| !goal.trim().is_empty())),
        None => Err(fault!("the object has no \"start\"")),
    };
    Ok(Named { id: id.filter(|id| !id.is_empty()), case })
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
