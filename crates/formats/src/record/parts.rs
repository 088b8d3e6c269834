//! Joins the records of all parts of one search.

use fewest_space::{ColdSort, Length, Limit, Part};
use serde::{Deserialize, Serialize};

use crate::fault;
use crate::fault::Fault;
use crate::puzzle::Measure;
use crate::record::{Status, limit_reason};
use crate::text::Lines;

/// The record that `solve --part` writes as JSON.
#[derive(Clone, Debug, Deserialize)]
pub struct PartRecord {
    #[serde(with = "crate::spelled")]
    part: Part,
    rules: String,
    id: Option<String>,
    start: String,
    goal: String,
    limit: String,
    /// Absent where the part holds no solution.
    lower_bound: Option<Length>,
    upper_bound: Option<Length>,
    best_moves: Option<String>,
}

#[derive(Serialize)]
struct Whole<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    start: &'a str,
    goal: &'a str,
    status: &'a str,
    #[serde(flatten)]
    ending: Verdict<'a>,
    #[serde(flatten)]
    best: Option<Best<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Verdict<'a> {
    Solved { length: Length, moves: &'a str },
    Unsolvable { reason: String },
    Stopped { reason: String, limit: &'a str, lower_bound: Length },
}

#[derive(Serialize)]
struct Best<'a> {
    upper_bound: Length,
    best_moves: &'a str,
}

impl PartRecord {
    /// `None` if the text is anything but one such record.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        serde_json::from_str(&Lines::new(bytes).whole("record", usize::MAX).ok()?).ok()
    }

    /// The ordinary record that all the parts of a search make, each given with its file's name, and its status.
    pub fn merge(parts: &mut [(String, Self)]) -> Result<(String, Status), Fault> {
        parts.cold_sort_by_key(|(_, record)| record.part.index);
        let (first_name, first) = parts.first().ok_or_else(|| fault!("no part is given"))?;
        for ((before, earlier), (name, record)) in parts.iter().zip(&parts[1..]) {
            if (&record.start, &record.goal, &record.rules, record.part.count)
                != (&first.start, &first.goal, &first.rules, first.part.count)
            {
                return Err(fault!(
                    "{name} and {first_name} are parts of different searches; name the files of one"
                ));
            }
            if earlier.part == record.part {
                return Err(fault!("{before} and {name} both hold part {}; leave one out", record.part));
            }
        }
        let (count, records) = (first.part.count, || parts.iter().map(|(_, record)| record));
        if let Some(index) = (1..=count)
            .find(|&index| parts.get(index as usize - 1).is_none_or(|(_, record)| record.part.index != index))
        {
            return Err(fault!(
                "{} of {count} parts are given, and {index}/{count} is missing; name the files of all",
                parts.len()
            ));
        }
        let solutions = records().filter_map(|record| {
            Some(Best { upper_bound: record.upper_bound?, best_moves: record.best_moves.as_deref()? })
        });
        let mut best = solutions.min_by_key(|best| best.upper_bound);
        let lowest = records().filter_map(|record| Some((record.lower_bound?, record.limit.as_str()))).min();
        let (status, ending) =
            match (best.take_if(|best| lowest.is_none_or(|(bound, _)| bound >= best.upper_bound)), lowest) {
                (Some(best), _) => {
                    (Status::Solved, Verdict::Solved { length: best.upper_bound, moves: best.best_moves })
                }
                (None, None) => {
                    (Status::Unsolvable, Verdict::Unsolvable { reason: "No part holds a solution.".into() })
                }
                (None, Some((lower_bound, limit))) => {
                    let met = [Limit::Time, Limit::Memory]
                        .into_iter()
                        .find(|&met| met.name() == limit)
                        .unwrap_or(Limit::Length);
                    (
                        Status::Limit,
                        Verdict::Stopped {
                            reason: limit_reason(met, lower_bound, Measure::Unknown),
                            limit: met.name(),
                            lower_bound,
                        },
                    )
                }
            };
        let whole = Whole {
            id: first.id.as_deref(),
            start: &first.start,
            goal: &first.goal,
            status: status.name(),
            ending,
            best,
        };
        Ok((serde_json::to_string(&whole).map_err(Fault::new)? + "\n", status))
    }
}
