//! The readers, through their public interface.

mod boards;
mod case_files;
mod garbage;

use fewest_formats::Reading;
use fewest_formats::cases::{CaseFile, Parser};

/// A case as `START -> GOAL`, in the spelling of records.
fn spelled<P: Reading>(puzzle: &P, case: &P::Case) -> String {
    let mut text = Vec::new();
    puzzle.write_start(case, &mut text);
    text.extend(b" -> ");
    puzzle.write_goal(case, &mut text);
    String::from_utf8(text).unwrap()
}

/// What a case file holds.
#[derive(Debug, Default)]
struct Contents {
    lines: Vec<u64>,
    names: Vec<Option<String>>,
    /// Each case spelled, or its fault.
    cases: Vec<Result<String, String>>,
    hints: Vec<String>,
}

fn read_file<P: Reading>(puzzle: &P, bytes: impl AsRef<[u8]>, pairs: bool) -> Contents {
    let mut file = CaseFile::new(puzzle, bytes.as_ref()).in_pairs(pairs);
    let (mut parser, mut contents) = (Parser::default(), Contents::default());
    while let Some(chunk) = file.next_chunk().unwrap() {
        for index in 0..chunk.len() {
            let named = parser.read(puzzle, &chunk, index).typed();
            contents.lines.push(chunk.line(index));
            contents.names.push(named.id.map(Into::into));
            contents
                .cases
                .push(named.case.map(|case| spelled(puzzle, &case)).map_err(|fault| fault.to_string()));
        }
    }
    contents.hints = file.take_hints().into_iter().map(|hint| hint.text).collect();
    contents
}

/// Properties are seeded, so that a failure repeats.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
