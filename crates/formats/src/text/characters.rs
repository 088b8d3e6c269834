//! Characters on their way in and out.

use std::borrow::Cow;
use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

/// Replaces odd spaces, full-width forms and typographic marks by ASCII, one character for one.
pub fn tidy(text: &str) -> Cow<'_, str> {
    // No early exit, so that the test is vectorised.
    let is_odd = |byte: u8| !byte.is_ascii() | (byte == 0x0B) | (byte == 0x0C) | (byte == 0x1A);
    if text.bytes().fold(false, |odd, byte| odd | is_odd(byte)) {
        Cow::Owned(text.chars().map(ascii_twin).collect())
    } else {
        Cow::Borrowed(text)
    }
}

fn ascii_twin(character: char) -> char {
    match character {
        '\t' | '\n' => character,
        '\u{FF01}'..='\u{FF5E}' => char::from((character as u32 - 0xFEE0) as u8),
        // Invisible marks, and the end-of-file mark of DOS.
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}' | '\u{1A}' => ' ',
        '。' | '·' => '.',
        '、' => ',',
        '【' => '[',
        '】' => ']',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐'..='―' | '−' => '-',
        '∗' => '*',
        '×' => 'x',
        space if space.is_whitespace() => ' ',
        other => other,
    }
}

/// Escapes the characters that would steer a terminal or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |character: char| {
        character.is_control()
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for character in text.chars() {
        if steers(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    Cow::Owned(safe)
}

/// The columns that a terminal gives to some text.
pub fn width(text: &str) -> usize {
    text.width()
}

/// The spaces that bring `text` to a width of `columns`.
pub fn padding(text: &str, columns: usize) -> String {
    " ".repeat(columns.saturating_sub(text.width()))
}

/// A short, printable excerpt in quotes, for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("'{}...'", printable(&text[..end])),
        None => format!("'{}'", printable(text)),
    }
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let mut digits = number.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// `1 move`, `2 moves`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_forms_become_ascii() {
        assert_eq!(tidy("１２。\u{3000}－＞\u{A0}Ｗ好"), "12. -> W好");
    }

    #[test]
    fn numbers_are_grouped() {
        assert_eq!(
            [0, 999, 1000, 181_440, 1_234_567].map(grouped),
            ["0", "999", "1,000", "181,440", "1,234,567"]
        );
    }
}
