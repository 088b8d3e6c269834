//! What the calls give, as the keywords of Python's classes.

use fewest::calls::Call;
use fewest_formats::census;
use fewest_formats::record::Record;
use fewest_interface::Solved;
use fewest_space::{BigUint, Census, Limit};
use pyo3::prelude::*;

/// A longer solution comes without its positions.
const MOST_STATES: usize = 100_000;

/// Those of an `Answer`. The count is bytes, least first, since the stable ABI has no long integers.
#[derive(IntoPyObject)]
pub(crate) struct AnswerFields {
    status: &'static str,
    length: Option<u64>,
    moves: Option<Vec<String>>,
    limit: Option<&'static str>,
    lower_bound: Option<u64>,
    upper_bound: Option<u64>,
    best_moves: Option<Vec<String>>,
    solutions: Option<Vec<u8>>,
    hints: Option<Vec<(String, i128)>>,
    part: Option<String>,
    id: Option<String>,
    start: String,
    goal: String,
    reason: Option<String>,
    rules: Option<String>,
    algorithm: Option<&'static str>,
    heuristic: Option<&'static str>,
    expanded: Option<u64>,
    generated: Option<u64>,
    seconds: Option<f64>,
    svg: Option<String>,
    states: Option<Vec<String>>,
}

impl AnswerFields {
    /// `rules` is the checksum that the record of a part has.
    pub(crate) fn new(record: Record, rules: u32) -> Self {
        let (stats, hint) =
            (record.stats, |(name, left): (_, Option<u64>)| (name, left.map_or(-1, i128::from)));
        Self {
            status: record.status.name(),
            length: record.length,
            moves: record.moves,
            limit: record.limit.map(Limit::name),
            lower_bound: record.lower_bound,
            upper_bound: record.upper_bound,
            best_moves: record.best_moves,
            solutions: record.solutions.as_ref().map(BigUint::to_bytes_le),
            hints: record.hints.map(|hints| hints.into_iter().map(hint).collect()),
            part: record.part.map(|part| part.to_string()),
            id: record.id,
            start: record.start,
            goal: record.goal,
            reason: record.reason,
            rules: record.part.map(|_| format!("{rules:08x}")),
            algorithm: stats.map(|stats| stats.algorithm),
            heuristic: stats.and_then(|stats| stats.heuristic),
            expanded: stats.map(|stats| stats.counters.expanded),
            generated: stats.map(|stats| stats.counters.generated),
            seconds: stats.map(|stats| stats.elapsed.as_secs_f64()),
            svg: None,
            states: None,
        }
    }

    /// The same with the positions of its solution.
    pub(crate) fn of(solved: &Solved<'_>, call: &Call) -> Self {
        Self {
            states: solved.positions(MOST_STATES),
            ..Self::new(call.record(solved), call.puzzle.rules_checksum())
        }
    }

    pub(crate) fn with_picture(self, solved: &Solved<'_>) -> Self {
        Self { svg: solved.picture().ok(), ..self }
    }
}

/// Those of a `Census`.
#[derive(IntoPyObject)]
pub(crate) struct CensusFields {
    states: u128,
    radius: usize,
    complete: bool,
    limit: Option<&'static str>,
    layers: Vec<u64>,
    farthest: Vec<String>,
}

impl From<Census<String>> for CensusFields {
    fn from(census: Census<String>) -> Self {
        Self {
            states: census::states(&census),
            radius: census::radius(&census),
            complete: census.stopped.is_none(),
            limit: census.stopped.map(Limit::name),
            layers: census.layers,
            farthest: census.farthest,
        }
    }
}
