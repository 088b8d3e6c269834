//! `fewest solve`.

use std::io;

use fewest_engine::{Algorithm, CheckpointHome, Settings};
use fewest_formats::record::Format;
use fewest_interface::{Exit, Failure, Result};

use crate::args::Solve;
use crate::output::Output;
use crate::{console, output, process, signals};

impl Solve {
    /// Fails if flags do not go together.
    pub(crate) fn check(&self) -> Result<()> {
        let format = self.search.format;
        self.search.check()?;
        if self.part.is_some() && matches!(format, Format::Csv | Format::Lengths) {
            return Err(Failure::usage("--part needs --format jsonl, which `fewest merge` reads"));
        }
        if (self.part.is_some() || self.checkpoint.is_some())
            && !matches!(self.search.algorithm, Algorithm::Auto | Algorithm::Ida)
        {
            return Err(Failure::usage("--part and --checkpoint serve only IDA*; leave out --algorithm"));
        }
        if self.show && format != Format::Text {
            return Err(Failure::usage("--show draws for people, so it needs --format text"));
        }

        Ok(())
    }

    pub(crate) fn adjust(&self, settings: &mut Settings) {
        self.search.adjust(settings, self.svg.is_some(), self.checkpoint.clone().map(CheckpointHome::File));
        settings.part = self.part;
    }
}

pub(super) fn run(args: &Solve) -> Result<Exit> {
    let (puzzle, format) = (args.case.puzzle.open(&args.search.limits)?, args.search.format);
    args.check()?;
    let _answering = signals::answer_first();
    let engine = process::engine(&puzzle.identity, &args.search.limits, |settings| args.adjust(settings))?;
    let mut solved = args.case.read(|input| puzzle.solve(input, &engine))?;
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
