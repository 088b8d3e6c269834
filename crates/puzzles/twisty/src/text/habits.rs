//! What people and their programs write in scrambles beyond the grammar of cubing.js, and what only looks like moves.

use std::sync::LazyLock;

use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};
use regex_lite::Regex;

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a valid constant")
}

pub(super) fn is_link(text: &str) -> bool {
    text.starts_with("www.")
        || text.contains("://")
        || text.split_once("/?").is_some_and(|(_, query)| query.contains('='))
}

/// The items of a list of strings as Python or JSON prints it, apart by commas.
pub(super) fn unquoted_list(text: &str) -> Option<String> {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|'[^']*'"#));
    const MARKS: [char; 7] = ['[', ']', '(', ')', ',', ' ', '\t'];
    let is_list = text.starts_with(['[', '('])
        && text.trim_start_matches(MARKS).starts_with(['"', '\''])
        && ITEM.split(text).all(|between| between.trim_matches(MARKS).is_empty());
    is_list.then(|| {
        ITEM.find_iter(text).map(|item| &text[item.start() + 1..item.end() - 1]).collect::<Vec<_>>().join(",")
    })
}

/// What follows the length that a solver puts after its moves: `(18f)`, `(20f*, 24q)` or `(12 HTM)`.
pub(super) fn after_length(text: &str) -> Option<&str> {
    static LENGTH: LazyLock<Regex> = LazyLock::new(|| {
        let length = r"\d+ ?(?:[fqhs]|(?i:[a-z]{1,2}tm|moves?|turns?))\*?";
        pattern(&format!(r"^[(\[]{length}(?:[,/ ]+{length})*[)\]]"))
    });
    let may_be = text.starts_with(['(', '[']) && text[1..].starts_with(|next: char| next.is_ascii_digit());
    Some(&text[may_be.then(|| LENGTH.find(text))??.end()..])
}

/// The mark and the digits of a repeat such as `x3`, ` * 3` or `^3` after a bracket, and what follows them.
pub(super) fn repeat(text: &str) -> Option<(char, &str, &str)> {
    let marked = text.trim_start();
    let mark = marked.chars().next().filter(|mark| "xX*^".contains(*mark))?;
    let number = marked[1..].trim_start();
    let (digits, rest) = number.split_at(number.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then_some((mark, digits, rest))
}

/// The face and the amount in a rotation of the cube in old notation, such as `[u']`, and what follows it.
pub(super) fn bracketed_face(text: &str) -> Option<(char, &str, &str)> {
    let (inner, rest) = text.strip_prefix('[')?.split_once(']')?;
    let face = inner.trim().chars().next().filter(|face| "urfdlbURFDLB".contains(*face))?;
    let amount = &inner.trim()[1..];
    amount.chars().all(|mark| "23'′´`ʼ".contains(mark)).then_some((face, amount, rest))
}

/// Fails on a word that is the name of a step, or plain English, though its letters are moves of the cube.
pub(super) fn check_word(word: &str) -> Result<(), Fault> {
    static STEP: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[FL]2[LB]\d*|LL|DR|FB|BLD)$"));
    // Wide moves and slices do not run together with others unless a prime shows that they are moves.
    let is_word = word.chars().filter(|mark| mark.is_alphabetic() && !"wi".contains(*mark)).count() > 1
        && word.chars().all(char::is_alphanumeric)
        && word.chars().all(|mark| mark.is_ascii_digit() || "URFDLBMESurfdlbxyzXYZwi".contains(mark))
        && (word.contains(|mark| "urfdlbES".contains(mark)) || STEP.is_match(word));
    if is_word {
        return Err(fault!("{} is a word and no position", quoted(word))
            .fix("if it is moves, put spaces between them"));
    }
    Ok(())
}
