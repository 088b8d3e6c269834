//! Records read back, to be checked.

use serde::Deserialize;

use super::Status;
use crate::text::{counted, decode, tidy};
use crate::{Fault, Reading, fault};

/// What a JSON record claims.
#[derive(Clone, Debug, Deserialize)]
pub struct Claim {
    /// How the case ended.
    pub status: Status,
    start: Option<String>,
    goal: Option<String>,
    length: Option<u32>,
    moves: Option<String>,
}

/// A claim that replaying has not refuted.
#[derive(Clone, Debug)]
pub struct Verdict<C> {
    /// The case.
    pub case: C,
    /// The length of its solution, or `None` if it is said to have none.
    pub length: Option<u32>,
}

impl Claim {
    /// Reads one line.
    pub fn read(line: &[u8]) -> Result<Self, Fault> {
        let text = decode(line);
        serde_json::from_str(text.trim_matches(|edge: char| edge.is_whitespace() || edge == '\u{FEFF}')).map_err(|error| {
            let error = error.to_string().replace(" at line 1 column", " at column");
            fault!("the line is not a record ({error}); verify reads what `fewest batch --format jsonl` writes")
        })
    }

    /// Replays a solved record. A record that claims no answer gives `None`, and a false one a fault.
    pub fn replay<P: Reading>(&self, puzzle: &P) -> Result<Option<Verdict<P::Case>>, Fault> {
        if matches!(self.status, Status::Limit | Status::Invalid) {
            return Ok(None);
        }
        let start = self.start.as_deref().ok_or_else(|| fault!("the record has no start"))?;
        let case = puzzle.case(&tidy(start), self.goal.as_deref().map(tidy).as_deref())?;
        if self.status == Status::Unsolvable {
            return Ok(Some(Verdict { case, length: None }));
        }
        let (Some(length), Some(moves)) = (self.length, &self.moves) else {
            return Err(fault!("the record is solved, but lacks its length or its moves"));
        };
        match puzzle.replay(&case, moves)? {
            count if count == length as usize => Ok(Some(Verdict { case, length: Some(length) })),
            count => Err(fault!("the record has {}, but its length is {length}", counted(count, "move"))),
        }
    }
}
