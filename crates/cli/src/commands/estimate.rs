//! `fewest estimate`.

use fewest_interface::{Exit, Result, write_estimate};

use crate::args::Estimate;
use crate::{output, process};

pub(super) fn run(args: &Estimate) -> Result<Exit> {
    let puzzle = args.case.puzzle.open(&args.limits)?;
    let engine =
        process::engine(&puzzle.identity, &args.limits, |settings| settings.max_length = args.max_length)?;
    let estimate = args.case.read(|input| puzzle.estimate(input, &engine))?;
    output::print(write_estimate(&estimate, args.format)).map(|()| Exit::Answered)
}
