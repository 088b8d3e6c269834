//! Records held against the rules, and against a second search.

use fewest_formats::Measure;
use fewest_formats::record::{Claim, Status, Unconfirmed, limit_reason};
use fewest_space::{Budget, Outcome};

use crate::pipeline::{Block, Results, Worker};
use crate::{Exit, Failure, Puzzle, Result, located};

/// Lines of records to verify.
pub struct Records<'p> {
    /// Their puzzle.
    pub puzzle: &'p Puzzle,
    /// What messages call their file.
    pub file: &'p str,
    /// Whether each case is solved again.
    pub optimal: bool,
    /// Each with its number.
    pub lines: Vec<(u64, Vec<u8>)>,
}

impl Block for Records<'_> {
    fn cases(&self) -> usize {
        self.lines.len()
    }

    fn bytes(&self) -> usize {
        self.lines.iter().map(|record| size_of_val(record) + record.1.len()).sum()
    }

    fn work(&self, worker: &mut Worker<'_>, results: &mut Results<'_, '_>) {
        results.for_each(|index, results| {
            let (line, record) = &self.lines[index];
            if let Err(Failure { exit, message, .. }) =
                self.puzzle.verify(record, self.optimal, worker, results)
            {
                results.complain(exit, located(self.file, *line, message));
            }
        });
    }
}

impl Puzzle {
    /// Replays a JSON Lines record and, if it should be `optimal`, solves its case again.
    fn verify(
        &self,
        record: &[u8],
        optimal: bool,
        worker: &mut Worker<'_>,
        results: &mut Results<'_, '_>,
    ) -> Result<()> {
        let claim = Claim::read(record)?;
        let verdict = claim.replay(self.joined.text()).map_err(|fault| Failure::new(Exit::Fault, fault))?;
        if let Some((case, unconfirmed)) =
            verdict.filter(|&(_, claim)| optimal && claim != Unconfirmed::AtLeast(0))
        {
            if !self.joined.is_small(&*case) {
                results.make_way();
            }
            let outcome = match unconfirmed {
                // The case may be too hard to solve, and only what is shorter matters.
                Unconfirmed::AtLeast(bound) if claim.status != Status::Solved => {
                    let budget = Budget { max_length: Some(bound - 1), ..worker.solver.engine().budget() };
                    self.joined.solve_within(&mut worker.solver, &*case, budget)
                }
                _ => self.joined.searched(&*case, &self.joined.solve(&mut worker.solver, &*case)?).outcome,
            };
            compare(unconfirmed, outcome, self.joined.text().measure())?;
        }
        results.count(claim.status);
        Ok(())
    }
}

fn compare(claim: Unconfirmed, outcome: Outcome<()>, measure: Measure) -> Result<()> {
    let said = match claim {
        Unconfirmed::AtLeast(bound) => format!("that it takes at least {}", measure.of(bound)),
        Unconfirmed::Unsolvable => "that there is no solution".into(),
    };
    match (claim, outcome) {
        (_, Outcome::Unsolvable(_)) => Ok(()),
        (
            Unconfirmed::AtLeast(bound),
            Outcome::Stopped { lower_bound: proved, .. } | Outcome::Solved { length: proved, .. },
        ) if proved >= bound => Ok(()),
        (_, Outcome::Stopped { limit, lower_bound }) => Err(Failure::new(
            Exit::Limit,
            format!("not confirmed. {}", limit_reason(limit, lower_bound, measure)),
        )),
        (_, Outcome::Solved { length, .. }) => Err(Failure::new(
            Exit::Fault,
            format!("the record says {said}, but solving again gives {}", measure.of(length)),
        )),
    }
}
