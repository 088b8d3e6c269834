//! `fewest explore`.

use fewest::calls::Question;
use fewest_formats::{census, picture};
use fewest_interface::{Exit, Result, Start};
use fewest_space::Limit;

use crate::args::Explore;
use crate::input::Input;
use crate::output;

pub(super) fn run(args: &Explore) -> Result<Exit> {
    let mut request = args.limits.request(Question::Explore);
    (request.options.max_length, request.to_goal) = (args.max_length, args.to_goal);
    (request.options.scratch, request.options.part) = (args.scratch.clone(), args.part);
    let call = args.puzzle.call(request)?;
    let start = match (&args.file, &args.start) {
        (Some(path), _) => Start::File(Input::open(path)?.named(args.puzzle.encoding)),
        (None, Some(text)) => Start::Text(text),
        (None, None) => Start::Usual,
    };
    let census = call.explore(start)?;
    let draw = || Ok(picture::layers(&census.layers, &census::headline(&census)));
    output::print_and_draw(census::write(&census, args.format).as_bytes(), args.svg.as_deref(), draw)?;
    Ok(match census.stopped {
        None | Some(Limit::Length) => Exit::Answered,
        Some(_) => Exit::Limit,
    })
}
