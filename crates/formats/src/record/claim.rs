//! Records read back, to be checked.

use fewest_space::Length;
use serde::Deserialize;

use super::Status;
use crate::cases::json_cause;
use crate::cases::without_nan;
use crate::text::{check_decoded, counted, decode, tidy};
use crate::{AnyCase, AnyText, Fault, fault};

/// What a JSON record claims.
#[derive(Clone, Debug, Deserialize)]
pub struct Claim {
    /// How the case ended.
    pub status: Status,
    start: Option<String>,
    goal: Option<String>,
    length: Option<Whole>,
    moves: Option<String>,
    lower_bound: Option<Whole>,
    upper_bound: Option<Whole>,
    best_moves: Option<String>,
}

/// A length, which a data frame writes as `2.0` in a column that has gaps.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "serde_json::Number")]
struct Whole(Length);

impl TryFrom<serde_json::Number> for Whole {
    type Error = String;

    fn try_from(number: serde_json::Number) -> Result<Self, String> {
        // Past 2^53 a float no longer tells one length from the next.
        let exact = |float: &f64| float.fract() == 0.0 && (0.0..=2_f64.powi(53)).contains(float);
        let length = number.as_u64().or(number.as_f64().filter(exact).map(|float| float as Length));
        length.map(Self).ok_or_else(|| format!("{number} is no length"))
    }
}

/// What only a search can confirm of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unconfirmed {
    /// No solution is shorter than this.
    AtLeast(Length),
    /// There is no solution.
    Unsolvable,
}

impl Claim {
    /// Reads one line.
    pub fn read(line: &[u8]) -> Result<Self, Fault> {
        let text = decode(line);
        check_decoded(&text)?;
        let text = text.trim_matches(|edge: char| edge.is_whitespace() || edge == '\u{FEFF}');
        let mended = |error| without_nan(text).map_or(Err(error), |text| serde_json::from_str(&text));
        serde_json::from_str(text).or_else(mended).map_err(|error| {
            fault!("the line is not a record ({})", json_cause(error))
                .fix("verify reads what `fewest batch --format jsonl` writes")
        })
    }

    /// Replays the moves of a record. One that claims nothing gives `None`, and a false one a fault.
    pub fn replay(&self, puzzle: &dyn AnyText) -> Result<Option<(AnyCase, Unconfirmed)>, Fault> {
        if self.status == Status::Invalid
            || self.status == Status::Limit
                && self.best_moves.is_none()
                && self.upper_bound.is_none()
                && (self.lower_bound.is_none() || self.start.is_none())
        {
            return Ok(None);
        }
        let start = self.start.as_deref().ok_or_else(|| fault!("the record has no start"))?;
        let case = puzzle.case(&tidy(start), self.goal.as_deref().map(tidy).as_deref())?;
        let lower_bound = self.lower_bound.map_or(0, |Whole(bound)| bound);
        match (self.upper_bound, &self.best_moves) {
            (None, None) if self.status != Status::Bounded => {}
            (Some(Whole(upper)), Some(moves)) => match puzzle.replay(&*case, moves)? {
                length if length != upper => {
                    return Err(fault!(
                        "the record's best moves have the length {length}, but its upper bound is {upper}"
                    ));
                }
                _ if lower_bound > upper && self.status != Status::Part
                    || self.status == Status::Unsolvable =>
                {
                    return Err(fault!("the record's best moves are shorter than it says is possible"));
                }
                _ => {}
            },
            _ => return Err(fault!("the record lacks its upper bound or its best moves")),
        }
        let unconfirmed = match (self.status, self.length, &self.moves) {
            (Status::Unsolvable, ..) => Unconfirmed::Unsolvable,
            (Status::Part, ..) => Unconfirmed::AtLeast(0),
            (Status::Solved, Some(Whole(length)), Some(moves)) => match puzzle.replay(&*case, moves)? {
                count if count != length => {
                    return Err(fault!(
                        "the record has {} by its metric, but its length is {length}",
                        counted(count, "move")
                    ));
                }
                _ if lower_bound > length => {
                    return Err(fault!("the record's lower bound is above its length"));
                }
                _ => Unconfirmed::AtLeast(length),
            },
            (Status::Solved, ..) => {
                return Err(fault!("the record is solved, but lacks its length or its moves"));
            }
            _ => Unconfirmed::AtLeast(lower_bound),
        };
        Ok(Some((case, unconfirmed)))
    }
}
