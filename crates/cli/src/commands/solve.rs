//! `fewest solve`.

use std::io;

use fewest_formats::record::Format;
use fewest_interface::{CaseInput, Exit, Failure, Result};

use crate::args::Solve;
use crate::input::Input;
use crate::output::Output;
use crate::{console, output, signals};

pub(super) fn run(args: &Solve) -> Result<Exit> {
    let (puzzle, format, line) =
        (args.puzzle.open(&args.search.limits)?, args.search.format, args.case.join(" "));
    args.search.check()?;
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
    let engine = args.search.engine(args.svg.is_some());
    let mut solved = puzzle.solve(input, &engine)?;
    let recorder = args.search.recorder(&puzzle);
    let mut text = recorder.header().into_bytes();
    let palette = args.show.then(|| console::palette(&io::stdout()));
    if args.all {
        let (mut output, mut is_first) = (Output::standard(), true);
        let ending = solved.for_each_solution(&engine, &mut |solved| {
            // For people the case is drawn once, and each further solution is a line.
            if std::mem::take(&mut is_first) || format != Format::Text || args.show {
                console::clear();
                solved.write(recorder, palette, &mut text);
            } else {
                solved.write_moves(&mut text);
                text.push(b'\n');
            }
            output.write_if_full(&mut text)
        });
        return output.write(&text).and(ending).map(|()| solved.exit());
    }
    solved.write(recorder, palette, &mut text);
    let printed = output::print(text);
    if let Some(path) = &args.svg {
        output::save(path, &solved.picture()?)?;
    }
    printed.map(|()| solved.exit())
}
