//! `fewest explore`.

use fewest_formats::{census, picture};
use fewest_interface::{Exit, Result, Start};
use fewest_space::Limit;

use crate::args::Explore;
use crate::input::Input;
use crate::{output, process};

pub(super) fn run(args: &Explore) -> Result<Exit> {
    let puzzle = args.puzzle.open(&args.limits)?;
    let start = match (&args.file, &args.start) {
        (Some(path), _) => Start::File(Input::open(path)?.named(args.puzzle.encoding)),
        (None, Some(text)) => Start::Text(text),
        (None, None) => Start::Goal,
    };
    let census = puzzle.explore(
        start,
        &process::engine(&puzzle.identity, &args.limits, |settings| settings.max_length = args.max_length)?,
    )?;
    let printed = output::print(census::write(&census, args.format));
    if let Some(path) = &args.svg {
        output::save(path, &picture::layers(&census.layers, &census::headline(&census)))?;
    }
    printed.map(|()| match census.stopped {
        None | Some(Limit::Length) => Exit::Answered,
        Some(Limit::Time | Limit::Memory) => Exit::Limit,
    })
}
