//! `fewest generate`.

use fewest::calls::{Question, Request};
use fewest_interface::{Exit, Result, Wishes};

use crate::args::Generate;
use crate::output::Output;

pub(super) fn run(args: &Generate) -> Result<Exit> {
    let &Generate { seed, count, unique, distinct, unsolvable, scrambles, .. } = args;
    let (pieces, lengths) = (args.pieces.clone(), args.length.clone());
    let wishes = Wishes { seed, pieces, count, lengths, unique, distinct, unsolvable, scrambles };
    let mut request = Request { wishes, ..args.limits.request(Question::Generate) };
    request.options.up_to_order = args.up_to_order;
    let call = args.puzzle.call(request)?;
    let (mut output, mut text) = (Output::standard(), Vec::new());
    let ending = call.generate(&mut |line| {
        text.extend_from_slice(line);
        text.push(b'\n');
        // The next case of an exact length may be long in coming.
        match args.length {
            Some(_) => output.write(&std::mem::take(&mut text)),
            None => output.write_if_full(&mut text),
        }
    });
    output.write(&text).and(ending).map(|()| Exit::Answered)
}
