//! `fewest verify`.

use fewest_engine::Solver;
use fewest_formats::ReadError;
use fewest_formats::record::{Claim, Status, Verdict, limit_reason};
use fewest_formats::text::{Lines, counted, grouped};
use fewest_space::{Detail, Outcome};

use crate::args::{PuzzleArgs, Verify};
use crate::failure::{Exit, Failure, Result, located};
use crate::input::Input;
use crate::output::{self, Output};
use crate::pipeline::{self, Block, Feeder, Results, Tally};
use crate::puzzle::{Puzzle, PuzzleCommand};
use crate::{console, process};

/// Lines of records, each with its number.
struct Records(Vec<(u64, Vec<u8>)>);

impl Block for Records {
    fn cases(&self) -> usize {
        self.0.len()
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|record| size_of_val(record) + record.1.len()).sum()
    }
}

impl PuzzleCommand for Verify {
    fn puzzle_args(&self) -> &PuzzleArgs {
        &self.puzzle
    }

    fn run_on<P: Puzzle>(&self, puzzle: &P) -> Result<Exit> {
        let input = Input::open(&self.file)?;
        let name = &input.name.clone();
        let engine = process::engine(&self.limits, |settings| settings.detail = Detail::Length);
        let read = |feeder: Feeder<'_, _>| {
            let push = |records, lines| {
                engine.expect_cases(lines);
                feeder.push(records);
            };
            read_records(input, push).map_err(|error| Failure::reading(name, error))
        };
        let tally = pipeline::run(engine.settings().threads, &mut Output::standard(), read, || {
            let mut solver = self.optimal.then(|| engine.solver());
            move |records: &Records, index, results: &mut Results<'_, _>| {
                let (line, record) = &records.0[index];
                match check(puzzle, record, solver.as_mut(), results) {
                    Ok(status) => results.count(status),
                    Err((exit, message)) => results.complain(exit, located(name, *line, message)),
                }
            }
        });
        if tally.worst_error() == Exit::Answered {
            if tally.cases() == 0 {
                console::hint(format_args!("{name} holds no record, so nothing was checked"));
            }
            output::print(summary(tally, self.optimal))?;
        }
        Ok(tally.worst_error())
    }

    fn run_on_mazes(&self) -> Result<Exit> {
        Err(Failure::usage(
            "the record of a maze holds no signs, so it cannot be replayed; solve the maze again and compare",
        ))
    }
}

/// Gives `push` the lines that each read brings, and the number of lines so far.
fn read_records(input: Input, push: impl Fn(Records, u64)) -> Result<(), ReadError> {
    let (mut lines, mut records) = (Lines::new(input), Vec::new());
    loop {
        let goes_on = lines.next_line().map(|line| {
            let is_record = |text: &str| !text.is_empty() && !text.starts_with('#');
            records.extend(
                line.filter(|line| is_record(line.tidied().trim_ascii()))
                    .map(|line| (line.number, line.bytes.to_vec())),
            );
            line.is_some()
        });
        if lines.at_hand().is_empty() || goes_on.is_err() {
            push(Records(std::mem::take(&mut records)), lines.number());
        }
        if !goes_on? {
            return Ok(());
        }
    }
}

/// Replays a record and, with a solver, solves its case again.
fn check<P: Puzzle>(
    puzzle: &P,
    record: &[u8],
    solver: Option<&mut Solver<'_>>,
    results: &mut Results<'_, Records>,
) -> Result<Status, (Exit, String)> {
    let claim = Claim::read(record).map_err(|fault| (Exit::BadInput, fault.to_string()))?;
    let verdict = claim.replay(puzzle).map_err(|fault| (Exit::Fault, fault.to_string()))?;
    let (Some(Verdict { case, length }), Some(solver)) = (verdict, solver) else { return Ok(claim.status) };
    if !puzzle.is_small(&case) {
        results.make_way();
    }
    let outcome = puzzle.solve(solver, &case).map_err(|error| (Exit::BadInput, error.to_string()))?.outcome;
    let spell = |length: Option<u32>| length.map_or("no solution".into(), |length| counted(length, "move"));
    match outcome {
        // The moves are legal, so a bound that reaches their length proves them the fewest.
        Outcome::Stopped { lower_bound, .. } if length == Some(lower_bound) => Ok(claim.status),
        Outcome::Stopped { limit, lower_bound } => {
            Err((Exit::Limit, format!("not confirmed. {}", limit_reason(limit, lower_bound))))
        }
        _ if outcome.length() == length => Ok(claim.status),
        _ => Err((
            Exit::Fault,
            format!("the record says {}, but solving again gives {}", spell(length), spell(outcome.length())),
        )),
    }
}

fn summary(tally: Tally, optimal: bool) -> String {
    let mut text = format!(
        "{}, no fault: {} replayed",
        counted(tally.cases(), "record"),
        counted(tally.of(Status::Solved), "solution")
    );
    if optimal {
        text += " and confirmed shortest";
    }
    let unsolvable =
        if optimal { "confirmed unsolvable" } else { "unsolvable (checked only with --optimal)" };
    for (count, words) in [
        (tally.of(Status::Unsolvable), unsolvable),
        (tally.of(Status::Limit) + tally.of(Status::Invalid), "without an answer"),
    ] {
        if count > 0 {
            text += &format!(", {} {words}", grouped(count));
        }
    }
    text + "\n"
}
