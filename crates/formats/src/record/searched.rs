//! A case and what its search found, in one form for all puzzles.

use std::any::Any;

use fewest_space::{BigUint, Ending, Findings, Hints, Length, Limit, Outcome, Part, Solution};

use super::{Stats, Status, prose};
use crate::picture::Palette;
use crate::{AnyText, Fault, Reading, Spelling};

/// A case that was searched. Its outcome and findings only count the moves, which the puzzle spells when asked.
pub struct Searched<'a> {
    pub(super) puzzle: &'a dyn AnyText,
    pub(super) case: &'a dyn Any,
    /// How the search ended.
    pub outcome: Outcome<()>,
    /// What else it found, but for the hints.
    pub findings: Option<Box<Findings<()>>>,
    /// Each first move by its name, with the length that is left after it.
    pub hints: Option<Hints<String>>,
    /// The shortest solution that is known, proved or not, and the number of its moves.
    moves: Option<(&'a dyn Any, usize)>,
    /// What it cost, if that was asked for.
    pub stats: Option<Stats>,
}

/// The fields of a record as values. Each is absent where the record lacks it.
#[derive(Clone)]
#[expect(missing_docs, reason = "docs/formats.md has each")]
pub struct Record {
    pub id: Option<String>,
    pub start: String,
    pub goal: String,
    pub status: Status,
    pub length: Option<Length>,
    pub moves: Option<Vec<String>>,
    pub reason: Option<String>,
    pub limit: Option<Limit>,
    pub lower_bound: Option<Length>,
    pub upper_bound: Option<Length>,
    pub best_moves: Option<Vec<String>>,
    pub solutions: Option<BigUint>,
    pub hints: Option<Hints<String>>,
    pub part: Option<Part>,
    pub stats: Option<Stats>,
}

impl<'a> Searched<'a> {
    /// A search of `case`, without statistics.
    #[inline]
    pub fn new<P: Reading>(
        puzzle: &'a P,
        case: &'a P::Case,
        outcome: &'a Outcome<P::Move>,
        findings: Option<&'a Findings<P::Move>>,
    ) -> Self {
        let (outcome, moves) = match *outcome {
            Outcome::Solved { length, ref moves } => {
                let counted = moves.as_ref().map(|moves| vec![(); moves.len()]);
                (Outcome::Solved { length, moves: counted }, moves.as_ref().map(any_moves))
            }
            Outcome::Unsolvable(proof) => (Outcome::Unsolvable(proof), None),
            Outcome::Stopped { limit, lower_bound } => (Outcome::Stopped { limit, lower_bound }, None),
        };
        let mut searched = Self { puzzle, case, outcome, findings: None, hints: None, moves, stats: None };
        if let Some(findings) = findings {
            searched.add(puzzle, case, findings);
        }
        searched
    }

    #[cold]
    fn add<P: Reading>(&mut self, puzzle: &P, case: &P::Case, findings: &'a Findings<P::Move>) {
        let Findings { ref best, ending, ref solutions, counted, ref hints, unanswered } = *findings;
        self.moves = self.moves.or(best.as_ref().map(|best| any_moves(&best.moves)));
        let best =
            best.as_ref().map(|best| Solution { length: best.length, moves: vec![(); best.moves.len()] });
        self.findings = Some(Box::new(Findings {
            best,
            ending,
            solutions: solutions.clone(),
            counted,
            hints: None,
            unanswered,
        }));
        if let Some(hints) = hints {
            let named = self.hints.insert(Vec::new());
            for (step, left) in hints {
                named.push((Spelling::move_names(puzzle, case, std::slice::from_ref(step)).concat(), *left));
            }
        }
    }

    /// Makes its solution, if it has one, the best of a search that stopped.
    pub fn stop(&mut self, limit: Limit, lower_bound: Length, ending: Ending) {
        let findings = self.findings.get_or_insert_default();
        if let Outcome::Solved { length, moves } =
            std::mem::replace(&mut self.outcome, Outcome::Stopped { limit, lower_bound })
        {
            findings.best = moves.map(|moves| Solution { length, moves });
        }
        findings.ending = ending;
    }

    /// How it ended.
    #[inline]
    pub fn status(&self) -> Status {
        Status::with(&self.outcome, self.findings.as_deref())
    }

    /// The best solution of a search that stopped.
    pub(super) fn best(&self) -> Option<&Solution<()>> {
        self.findings.as_ref()?.best.as_ref()
    }

    /// What ran out before the count or the hints of a solved case were whole.
    #[inline]
    pub fn unanswered(&self) -> Option<Limit> {
        self.findings.as_ref()?.unanswered
    }

    pub(super) fn ending(&self) -> Ending {
        self.findings.as_ref().map_or(Ending::Limit, |findings| findings.ending)
    }

    /// The fields `limit` and `lower_bound`.
    pub(super) fn limit_and_bound(&self) -> (Option<Limit>, Option<Length>) {
        match self.outcome {
            Outcome::Solved { .. } => (self.unanswered(), None),
            Outcome::Unsolvable(_) => (None, None),
            Outcome::Stopped { limit, lower_bound } => (
                Some(limit).filter(|_| self.status() != Status::Bounded),
                Some(lower_bound).filter(|&bound| bound != Part::NO_SOLUTION),
            ),
        }
    }

    /// What a user may have meant instead of the case.
    pub fn doubt(&self) -> Option<&'static str> {
        self.puzzle.doubt(self.case, matches!(self.outcome, Outcome::Unsolvable(_)))
    }

    /// Appends the shortest solution that is known, on one line.
    pub fn write_moves(&self, out: &mut Vec<u8>) {
        if let Some((moves, _)) = self.moves {
            self.puzzle.write_moves(self.case, moves, out);
        }
    }

    /// The name of each of those moves.
    pub fn move_names(&self) -> Option<Vec<String>> {
        self.moves.map(|(moves, _)| self.puzzle.move_names(self.case, moves))
    }

    /// How many of the first moves can be drawn in a few megabytes, and how many follow them.
    fn drawn(&self) -> (usize, usize) {
        const MOST_BYTES: usize = 4 << 20;
        let (mut start, count) = (Vec::new(), self.moves.map_or(0, |(_, count)| count));
        self.puzzle.write_start(self.case, &mut start);
        let drawn = count.min(MOST_BYTES / (start.len() + 64));
        (drawn, count - drawn)
    }

    /// Each position of the solution in turn, and the number of moves that are left out.
    pub(super) fn draw_steps(&self, palette: Palette) -> Option<(String, usize)> {
        let ((moves, _), (drawn, rest)) = (self.moves?, self.drawn());
        Some((self.puzzle.draw_steps(self.case, moves, drawn, palette), rest))
    }

    /// An SVG picture of the solution, under the case's name and its result.
    pub fn picture(&self, id: Option<&str>) -> Result<String, Fault> {
        let (name, (drawn, rest)) = (id.map(|id| format!("{id}: ")).unwrap_or_default(), self.drawn());
        let rest = if rest > 0 { format!("; the first {drawn} are drawn") } else { String::new() };
        let caption = name + &prose::headline(self) + &rest;
        self.puzzle.picture(self.case, self.moves.map(|(moves, _)| moves), drawn, &caption)
    }

    /// Its record.
    pub fn into_record(self, id: Option<String>) -> Record {
        let (mut start, mut goal) = (Vec::new(), Vec::new());
        self.puzzle.write_start(self.case, &mut start);
        self.puzzle.write_goal(self.case, &mut goal);
        let (status, (limit, lower_bound), mut names) =
            (self.status(), self.limit_and_bound(), self.move_names());
        Record {
            id,
            start: String::from_utf8_lossy(&start).into_owned(),
            goal: String::from_utf8_lossy(&goal).into_owned(),
            status,
            length: self.outcome.length(),
            moves: names.take_if(|_| status == Status::Solved),
            reason: prose::reason(&self),
            limit,
            lower_bound,
            upper_bound: self.best().map(|best| best.length),
            best_moves: names,
            part: if let Ending::Part(part) = self.ending() { Some(part) } else { None },
            solutions: self.findings.and_then(|findings| findings.solutions),
            hints: self.hints,
            stats: self.stats,
        }
    }
}

#[expect(clippy::ptr_arg, reason = "a slice cannot be an `Any`")]
fn any_moves<M: 'static>(moves: &Vec<M>) -> (&dyn Any, usize) {
    (moves, moves.len())
}
