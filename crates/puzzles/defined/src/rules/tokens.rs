//! The tokens of an expression, each with its place in the definition's file.

use std::sync::Arc;

use fewest_formats::fault;
use fewest_formats::text::{quoted, tidy};

use crate::mistake::{Mistake, Span};

/// Longer ones come first.
const MARKS: [&str; 46] = [
    "**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=", "*=", "%=", "&=",
    "|=", "^=", "/=", "&&", "||", "+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "=", "(", ")", "[", "]",
    "{", "}", ",", ":", ";", ".", "!", "~", "?",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(i64),
    Text(Arc<str>),
    /// A name or a keyword.
    Word(Arc<str>),
    Mark(&'static str),
    /// The end of a line outside brackets.
    Break,
    End,
}

/// A TOML string.
#[derive(Clone, Copy)]
pub(super) struct Quoted<'a> {
    /// What it says.
    pub(super) text: &'a str,
    /// How it is written, and where that begins.
    pub(super) written: &'a str,
    pub(super) start: usize,
}

impl Quoted<'_> {
    /// The place in the file of each character, and of the end.
    fn places(self) -> Vec<usize> {
        let opening =
            if self.written.starts_with("\"\"\"") || self.written.starts_with("'''") { 3 } else { 1 };
        let (has_escapes, mut rest) =
            (self.written.starts_with('"'), self.written.get(opening..).unwrap_or(""));
        rest = rest.strip_prefix('\n').filter(|_| opening == 3).unwrap_or(rest);
        let place = |rest: &str| self.start + self.written.len() - rest.len();
        let mut places = Vec::new();
        for character in self.text.chars() {
            while let Some(joined) = rest
                .strip_prefix('\\')
                .filter(|joined| has_escapes && joined.starts_with(char::is_whitespace))
            {
                rest = joined.trim_start();
            }
            places.push(place(rest));
            let length = match rest.as_bytes() {
                [b'\\', kind, ..] if has_escapes => {
                    2 + [(b'x', 2), (b'u', 4), (b'U', 8)]
                        .iter()
                        .find(|(own, _)| own == kind)
                        .map_or(0, |&(_, digits)| digits)
                }
                _ => character.len_utf8(),
            };
            rest = rest.get(length..).unwrap_or("");
        }
        places.push(place(rest));
        places
    }
}

/// The tokens of a string, of which the last is [`Token::End`].
pub(super) fn tokens(source: Quoted<'_>) -> Result<Vec<(Token, Span)>, Mistake> {
    // Strings keep their own characters. Elsewhere, those of other keyboards stand for their plain twins.
    let (own, plain): (Vec<char>, Vec<char>) =
        (source.text.chars().collect(), tidy(source.text).chars().collect());
    let (places, mut tokens, mut at, mut depth) = (source.places(), Vec::new(), 0, 0_usize);
    let end_of_run = |from: usize, belongs: fn(char) -> bool| {
        from + plain[from..].iter().take_while(|&&each| belongs(each)).count()
    };
    while let Some(&first) = plain.get(at) {
        let start = at;
        let mistake = |end: usize, fault| (places[start]..places[end], fault);
        at += 1;
        let token = match first {
            '\n' if depth == 0 => Token::Break,
            '\\' if plain.get(at) == Some(&'\n') => {
                at += 1;
                continue;
            }
            '#' => {
                at = end_of_run(at, |each| each != '\n');
                continue;
            }
            _ if first.is_whitespace() => continue,
            '\'' | '"' => {
                let (text, length) = string(&own[at..], &plain[at..], own[start], first)
                    .map_err(|fault| mistake(at, fault))?;
                at += length;
                Token::Text(text.into())
            }
            '0'..='9' => {
                at = end_of_run(at, |each| each.is_alphanumeric() || each == '_' || each == '.');
                Token::Number(
                    number(&String::from_iter(&plain[start..at])).map_err(|fault| mistake(at, fault))?,
                )
            }
            _ if own[start] != '×' && (first.is_alphabetic() || first == '_') => {
                at = end_of_run(at, |each| each.is_alphanumeric() || each == '_');
                Token::Word(String::from_iter(&own[start..at]).into())
            }
            _ => {
                let mark = MARKS
                    .into_iter()
                    .find(|mark| mark.chars().eq(plain[start..].iter().copied().take(mark.len())));
                let mark = mark.ok_or_else(|| {
                    mistake(at, fault!("{} has no meaning here", quoted(&own[start].to_string())))
                })?;
                depth = (depth + usize::from(["(", "["].contains(&mark)))
                    .saturating_sub([")", "]"].contains(&mark).into());
                at = start + mark.len();
                Token::Mark(mark)
            }
        };
        tokens.push((token, places[start]..places[at]));
    }
    let end = places[source.text.trim_end().chars().count()];
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

/// What a string says, and its length from after its opening quote. A plain quote is closed only by its like.
fn string(
    own: &[char],
    plain: &[char],
    opening: char,
    quote: char,
) -> Result<(String, usize), fewest_formats::Fault> {
    let (mut text, mut characters) = (String::new(), own.iter().zip(plain).enumerate());
    while let Some((place, (&character, &twin))) = characters.next() {
        match character {
            _ if character == quote || opening != quote && twin == quote => return Ok((text, place + 1)),
            '\n' => break,
            '\\' => match characters.next().map(|(_, (&next, _))| next) {
                Some(kept @ ('\\' | '\'' | '"')) => text.push(kept),
                Some('n') => text.push('\n'),
                Some('t') => text.push('\t'),
                _ => return Err(fault!(r#"a string may have only the escapes \\ \' \" \n and \t"#)),
            },
            _ => text.push(character),
        }
    }
    Err(fault!("this string is not closed"))
}

fn number(word: &str) -> Result<i64, fewest_formats::Fault> {
    let digits = word.replace('_', "").to_lowercase();
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((&digits, 10));
    i64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => fault!("this number passes 64 bits"),
        _ => fault!("{} is no whole number", quoted(word)),
    })
}
