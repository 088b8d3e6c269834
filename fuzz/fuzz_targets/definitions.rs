//! Definitions as text: nothing panics, a mistake has a line, and a case reads back as it is written.

#![no_main]

use fewest_defined::{DefinedText, read_definition};
use fewest_formats::cases::read_line;
use fewest_formats::text::{decode, tidy};
use fewest_formats::{ReadError, Reading, Spelling};
use fewest_fuzz::Choices;

/// A whole definition, into which the input is spliced. Few byte strings are TOML by chance.
const MODEL: &[u8] = br#"name = "n"
goal = "A A B *"
moves = [{ name = "t", cycles = [[1, 2, 3]] },
{ name = "d", cycles = [[3, 4]], when = { 4 = "*" } }]
"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let (kept, dropped, length) = (choices.below(MODEL.len()), choices.below(MODEL.len()), choices.byte());
    let rest = choices.rest();
    let (splice, line) = rest.split_at(rest.len().min(length.into()));
    let text = [&MODEL[..kept], splice, &MODEL[MODEL.len().min(kept + dropped)..]].concat();
    match read_definition(&text[..]) {
        Ok(definition) => check_case(&DefinedText::new(definition.into(), None).unwrap(), &decode(line)),
        Err(ReadError::Input { line, fault }) => {
            assert!(
                (1..=text.len() as u64 + 1).contains(&line) && !fault.to_string().contains(char::is_control)
            );
        }
        Err(ReadError::Io(error)) => panic!("{error}"),
    }
});

fn check_case(puzzle: &DefinedText, line: &str) {
    let tidied = tidy(line);
    let _ = puzzle.case_in_lines(&tidied.lines().collect::<Vec<_>>());
    let Ok(case) = read_line(puzzle, line).case else { return };
    let (mut start, mut goal) = (Vec::new(), Vec::new());
    puzzle.write_start(&case, &mut start);
    puzzle.write_goal(&case, &mut goal);
    assert_eq!(puzzle.case(&tidy(&decode(&start)), Some(&tidy(&decode(&goal)))).as_ref(), Ok(&case));
    let _ = (puzzle.replay(&case, line), puzzle.draw_case(&case), puzzle.picture(&case, &[], line));
}
