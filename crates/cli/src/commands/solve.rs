//! `fewest solve`.

use std::io;

use fewest_formats::record::Format;
use fewest_interface::{CaseInput, Exit, Failure, Result};

use crate::args::Solve;
use crate::input::Input;
use crate::{console, output, signals};

pub(super) fn run(args: &Solve) -> Result<Exit> {
    let (puzzle, format, line) =
        (args.puzzle.open(&args.search.limits)?, args.search.format, args.case.join(" "));
    if args.show && format != Format::Text {
        return Err(Failure::usage("--show draws for people, so it needs --format text"));
    }
    let input = match (&args.file, args.case.as_slice()) {
        (Some(path), _) => CaseInput::File(Input::open(path)?.named(args.puzzle.encoding)),
        (None, []) => {
            return Err(Failure::usage("no case is given; write a start and perhaps a goal, or give --file"));
        }
        (None, [start, goal]) => CaseInput::Parts(start, Some(goal)),
        // A board that was typed without quotes arrives as many words.
        (None, _) => CaseInput::Line(&line),
    };
    let _answering = signals::answer_first();
    let solved = puzzle.solve(input, &args.search.engine(args.svg.is_some()))?;
    let recorder = args.search.recorder(&puzzle);
    let mut text = recorder.header().into_bytes();
    solved.write(recorder, args.show.then(|| console::palette(&io::stdout())), &mut text);
    let printed = output::print(text);
    if let Some(path) = &args.svg {
        output::save(path, &solved.picture()?)?;
    }
    printed.map(|()| solved.exit())
}
