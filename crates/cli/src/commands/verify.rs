//! `fewest verify`.

use fewest::calls::{Call, Question};
use fewest_formats::ReadError;
use fewest_formats::Source;
use fewest_formats::record::Status;
use fewest_formats::text::{Lines, counted, grouped};
use fewest_interface::pipeline::Tally;
use fewest_interface::{Exit, Failure, Records, Result};

use crate::args::Verify;
use crate::input::Input;
use crate::output::{self, Output};
use crate::sink;

pub(super) fn run(args: &Verify) -> Result<Exit> {
    let Call { puzzle, engine, .. } = &args.puzzle.call(args.limits.request(Question::Lengths))?;
    puzzle.require_lines("verify")?;
    let input = Input::open(&args.file)?.named(args.puzzle.encoding);
    let file = &input.name.clone();
    let tally = sink::run(engine, Output::standard(), |feeder| {
        let push = |lines, count| {
            engine.expect_cases(count);
            feeder.push(Records { puzzle, file, optimal: args.optimal, lines });
        };
        read_records(input.source, push).map_err(|error| Failure::reading(file, error))
    });
    if tally.worst_error() == Exit::Answered {
        if tally.cases() == 0 {
            return Err(Failure::usage(format_args!("{file} holds no record, so nothing was checked")));
        }
        output::print(summary(tally, args.optimal))?;
    }
    Ok(tally.worst_error())
}

/// Gives `push` the lines that each read brings, and the number of lines so far.
fn read_records(input: Source<'_>, push: impl Fn(Vec<(u64, Vec<u8>)>, u64)) -> Result<(), ReadError> {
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
            push(std::mem::take(&mut records), lines.number());
        }
        if !goes_on? {
            return Ok(());
        }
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
        (tally.of(Status::Bounded), "bounded, whose best moves replay"),
        (tally.of(Status::Unsolvable), unsolvable),
        (tally.of(Status::Limit) + tally.of(Status::Invalid), "without an answer"),
    ] {
        if count > 0 {
            text += &format!(", {} {words}", grouped(count));
        }
    }
    text + "\n"
}
