//! Every move generator against a naive model, along a random walk.

#![no_main]

mod cups;
mod maze;
mod tiles;

use fewest_fuzz::Choices;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    choices.pick(&[tiles::check, cups::check, maze::check])(choices);
});
