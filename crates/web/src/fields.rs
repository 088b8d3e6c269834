//! What the calls give, as JSON. A field that is null is left out by the package.

use fewest_formats::record::Record;
use fewest_formats::{census, picture};
use fewest_interface::{Exit, Failure};
use fewest_space::{Census, Limit};
use serde_json::{Value, json};

/// The count is digits, since it may be of any size.
pub(crate) fn record(record: Record) -> Value {
    let (stats, hint) =
        (record.stats, |(name, left): (String, Option<u64>)| (name, left.map_or(json!(-1), Value::from)));
    json!({
        "id": record.id,
        "start": record.start,
        "goal": record.goal,
        "status": record.status.name(),
        "length": record.length,
        "moves": record.moves,
        "reason": record.reason,
        "limit": record.limit.map(Limit::name),
        "lower_bound": record.lower_bound,
        "upper_bound": record.upper_bound,
        "best_moves": record.best_moves,
        "solutions": record.solutions.map(|count| count.to_string()),
        "hints": record.hints.map(|hints| Value::from_iter(hints.into_iter().map(hint))),
        "part": record.part.map(|part| part.to_string()),
        "algorithm": stats.map(|stats| stats.algorithm),
        "expanded": stats.map(|stats| stats.counters.expanded),
        "generated": stats.map(|stats| stats.counters.generated),
        "seconds": stats.map(|stats| stats.elapsed.as_secs_f64()),
    })
}

pub(crate) fn census(census: &Census<String>) -> Value {
    json!({
        "states": census::states(census) as f64,
        "radius": census::radius(census),
        "complete": census.stopped.is_none(),
        "limit": census.stopped.map(Limit::name),
        "layers": census.layers,
        "farthest": census.farthest,
        "svg": picture::layers(&census.layers, &census::headline(census)),
    })
}

pub(crate) fn failure(failure: &Failure) -> Value {
    let place = failure.place.as_ref();
    json!({
        "message": failure.message,
        "isLimit": failure.exit == Exit::Limit,
        "line": place.map(|place| place.line),
        "columns": place.and_then(|place| place.columns.as_ref()),
    })
}
