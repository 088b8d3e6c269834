//! `fewest solve`.

use std::io;
use std::ops::ControlFlow;

use fewest::calls::Question;
use fewest_formats::record::Format;
use fewest_interface::{Exit, Failure, Result};

use crate::args::Solve;
use crate::output::Output;
use crate::{console, output, signals};

/// Fails if the format has no place for what is asked.
fn check_format(args: &Solve) -> Result<()> {
    let format = args.search.format;
    args.search.check_format()?;
    if args.part.is_some() && args.scratch.is_none() && matches!(format, Format::Csv | Format::Lengths) {
        return Err(Failure::usage("--part needs --format jsonl, which `fewest merge` reads"));
    }
    if args.show && format != Format::Text {
        return Err(Failure::usage("--show draws for people, so it needs --format text"));
    }
    Ok(())
}

pub(super) fn run(args: &Solve) -> Result<Exit> {
    let mut request = args.search.request(if args.all { Question::Solutions } else { Question::Solve });
    (request.options.checkpoint, request.options.part) = (args.checkpoint.clone(), args.part);
    request.options.scratch.clone_from(&args.scratch);
    let call =
        args.case.puzzle.call(request)?.with(|settings| args.search.adjust(settings, args.svg.is_some()));
    check_format(args)?;
    let _answering = signals::answer_first();
    let solved = args.case.read(|input| call.solve(input))?;
    let (recorder, format) = (args.search.recorder(&call.puzzle), args.search.format);
    let mut text = recorder.header().into_bytes();
    let palette = args.show.then(|| console::palette(&io::stdout()));
    if args.all {
        let (mut output, mut is_first) = (Output::standard(), true);
        let ending = solved.for_each_solution(&call.engine, |solved| {
            // For people the case is drawn once, and each further solution is a line.
            if std::mem::take(&mut is_first) || format != Format::Text || args.show {
                console::clear();
                solved.write(recorder, palette, &mut text);
            } else {
                solved.write_moves(&mut text);
                text.push(b'\n');
            }
            // The next longer solution may be long in coming.
            let written = match args.search.extra {
                Some(_) => output.write(&std::mem::take(&mut text)),
                None => output.write_if_full(&mut text),
            };
            written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        if let Ok(ControlFlow::Break(unwritten)) = ending {
            return Err(unwritten);
        }
        return output.write(&text).and(ending).map(|_| solved.exit());
    }
    solved.write(recorder, palette, &mut text);
    output::print_and_draw(&text, args.svg.as_deref(), || Ok(solved.picture()?))?;
    Ok(solved.exit())
}
