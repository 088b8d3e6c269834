//! `fewest estimate`.

use fewest::calls::Question;
use fewest_interface::{Exit, Result, write_estimate};

use crate::args::Estimate;
use crate::output;

pub(super) fn run(args: &Estimate) -> Result<Exit> {
    let mut request = args.limits.request(Question::Estimate);
    request.options.max_length = args.max_length;
    let call = args.case.puzzle.call(request)?;
    let estimate = args.case.read(|input| call.estimate(input))?;
    output::print(write_estimate(&estimate, args.format)).map(|()| Exit::Answered)
}
