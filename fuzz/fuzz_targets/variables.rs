//! Rules and PSVN files as text: nothing panics, a mistake has a line, and the search agrees with the plain one.

#![no_main]

use std::time::Duration;

use fewest_engine::{Algorithm, Engine, Settings};
use fewest_formats::text::decode;
use fewest_fuzz::Choices;
use fewest_interface::{CaseInput, Exit, Kind, NamedSource, Rules};
use fewest_space::Outcome;

/// Whole files, into which the input is spliced, each with a start.
const MODELS: [(&Kind, &str, &str); 4] = [
    (&fewest_defined::TOML, include_str!("../../data/puzzles/jugs.toml"), "0 0"),
    (&fewest_defined::TOML, include_str!("../../data/puzzles/ferry.toml"), "near near near near"),
    (&fewest_defined::TOML, include_str!("../../data/puzzles/bridge.toml"), "00000"),
    (&fewest_defined::PSVN, include_str!("../../data/puzzles/sidings.psvn"), "b c a . ."),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let (kind, model, start) = MODELS[choices.below(MODELS.len())];
    let (kept, dropped) =
        ((usize::from(choices.byte()) << 8 | usize::from(choices.byte())) % model.len(), choices.below(8));
    let model = model.as_bytes();
    let bytes = [&model[..kept], choices.rest(), &model[model.len().min(kept + dropped)..]].concat();
    let text = decode(&bytes);
    let puzzle = match (kind.open)(Rules {
        file: Some(NamedSource::of_text(&text)),
        memory: Some(1 << 24),
        ..Rules::default()
    }) {
        Ok(puzzle) => puzzle,
        Err(failure) => {
            assert!(failure.exit == Exit::Limit || failure.message.starts_with("line "), "{failure}");
            return assert!(!failure.to_string().contains(|each: char| each.is_control() && each != '\n'));
        }
    };
    let [fast, plain] = [Algorithm::Auto, Algorithm::Baseline].map(|algorithm| {
        let engine = Engine::new(Settings {
            algorithm,
            timeout: Some(Duration::from_millis(100)),
            ..Settings::default()
        });
        let solved = puzzle.solve(CaseInput::Parts(start, None), &engine).ok()?;
        solved.picture().ok()?;
        Some(solved.answer().outcome).filter(|outcome| !matches!(outcome, Outcome::Stopped { .. }))
    });
    if let Some((fast, plain)) = fast.zip(plain) {
        assert_eq!(fast.length(), plain.length(), "{text}");
    }
});
