//! `fewest generate`.

use fewest_interface::{Exit, Result, Wishes};

use crate::args::Generate;
use crate::output::Output;
use crate::process;

pub(super) fn run(args: &Generate) -> Result<Exit> {
    let (puzzle, engine) = (args.puzzle.open(&args.limits)?, process::engine(&args.limits, |_| {}));
    let (mut output, mut text) = (Output::standard(), Vec::new());
    let &Generate { seed, count, unique, distinct, unsolvable, .. } = args;
    let wishes = Wishes { seed, count, lengths: args.length.clone(), unique, distinct, unsolvable };
    let ending = puzzle.generate(&wishes, &engine, &mut |line| {
        // The next case of an exact length may be long in coming.
        if args.length.is_some() {
            return output.write(line);
        }
        text.extend_from_slice(line);
        output.write_if_full(&mut text)
    });
    output.write(&text).and(ending).map(|()| Exit::Answered)
}
