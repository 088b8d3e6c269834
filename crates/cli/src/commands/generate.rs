//! `fewest generate`.

use fewest_interface::{Exit, Result, Wishes};

use crate::args::Generate;
use crate::output::Output;
use crate::process;

impl Generate {
    pub(crate) fn wishes(&self) -> Wishes {
        let &Self { seed, count, unique, distinct, unsolvable, .. } = self;
        Wishes {
            seed,
            pieces: self.pieces.clone(),
            count,
            lengths: self.length.clone(),
            unique,
            distinct,
            unsolvable,
        }
    }
}

pub(super) fn run(args: &Generate) -> Result<Exit> {
    let puzzle = args.puzzle.open(&args.limits)?;
    let engine = process::engine(&puzzle.identity, &args.limits, |_| {})?;
    let (mut output, mut text) = (Output::standard(), Vec::new());

    let ending = puzzle.generate(&args.wishes(), &engine, &mut |line| {
        // The next case of an exact length may be long in coming.
        if args.length.is_some() {
            return output.write(line);
        }
        text.extend_from_slice(line);
        output.write_if_full(&mut text)
    });
    output.write(&text).and(ending).map(|()| Exit::Answered)
}
