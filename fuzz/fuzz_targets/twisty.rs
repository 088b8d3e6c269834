//! Twisty puzzles: no file or scramble panics, a mistake has a line, and every search agrees with the plain one.

#![no_main]

#[path = "../../crates/puzzles/twisty/tests/model/mod.rs"]
mod model;

use fewest_engine::{Engine, Settings};
use fewest_formats::record::{Format, Recorder};
use fewest_fuzz::Choices;
use fewest_interface::{CaseInput, NamedSource, Rules};
use fewest_twisty::{CUBE, KPUZZLE, TWS};

/// Whole files, into which the input is spliced. Few byte strings are one by chance.
const DEFINITIONS: [&str; 2] = [
    "Set P 3 3\nSolved\nP\n1 1 3\n? ? 1\nEnd\nMove A\nP\n2 3 1\n1 0 0\nEnd\nMoveSequence S A C\nMoveAlias C A'\nIllegal P 1 2\n",
    r#"{"orbits":[{"orbitName":"P","numPieces":3,"numOrientations":4}],"defaultPattern":{"P":{"pieces":[0,1,2],"orientation":[0,0,0],"orientationMod":[0,2,1]}},"moves":{"A":{"P":{"permutation":[1,2,0],"orientationDelta":[1,0,0]}}},"derivedMoves":{"B":"[A,A2]"}}"#,
];
const CASES: [&str; 5] = [
    "n: [A, (A2 A')3] -> [A: A] // c",
    "Scramble s\nP\n1 3 1\n? 2 ?\nEnd\n",
    "{\"P\":\n{\"pieces\":[1,0,2],\"orientation\":[0,1,0]}}",
    "CPOS 048",
    "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB -> x Rw M2",
];

fn spliced(model: &str, choices: &mut Choices<'_>) -> String {
    let (kept, dropped) = (choices.below(model.len()), choices.below(4));
    let splice: Vec<u8> = (0..choices.below(8)).map(|_| choices.byte()).collect();
    String::from_utf8_lossy(
        &[&model.as_bytes()[..kept], &splice, &model.as_bytes()[model.len().min(kept + dropped)..]].concat(),
    )
    .into()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let place = choices.below(16);
    if place == 15 {
        return model::check(&mut |bound| choices.below(bound));
    }
    let (kind, text) =
        ([TWS, KPUZZLE, CUBE].map(|kind| kind.open)[place % 3], spliced(DEFINITIONS[place % 3 % 2], choices));
    let puzzle = match kind(Rules { file: Some(NamedSource::of_text(&text)), ..Rules::default() }) {
        Ok(puzzle) => puzzle,
        Err(failure) => return assert!(!failure.to_string().contains(char::is_control)),
    };
    let case = spliced(CASES[choices.below(CASES.len())], choices) + &String::from_utf8_lossy(choices.rest());
    let engine = Engine::new(Settings { memory: 1 << 27, max_length: Some(1), ..Settings::default() });
    if let Ok(solved) = puzzle.solve(CaseInput::File(NamedSource::of_text(&case)), &engine) {
        let (mut record, recorder) = (Vec::new(), Recorder { format: Format::Jsonl, ..Recorder::default() });
        solved.write(recorder, None, &mut record);
        let again = puzzle.solve(CaseInput::Line(&String::from_utf8(record).unwrap()), &engine).unwrap();
        assert_eq!(again.status(), solved.status());
        solved.picture().unwrap();
    }
});
