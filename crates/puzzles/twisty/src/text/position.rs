//! A position on one line. Its shape decides its spelling, and a near miss of a spelling is an error in that one.

use fewest_formats::text::quoted;
use fewest_formats::{Fault, ReadError, fault};

use super::documents::{LINE_END, NET};
use super::{Scramble, habits, kpuzzle, timer, tws};
use crate::cube::{cubies, facelets, unfolded};
use crate::definition::{Piece, Position, Set};
use crate::rules::Rules;

/// The digits of twsearch's `CPOS`.
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The spellings of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// twsearch's `CPOS`.
    Compact,
    /// A block of a scramble file, whose pieces count from this number.
    Block(usize),
    /// A block `ScrambleAlg`.
    BlockOfMoves,
    Pattern,
    Link,
    /// The rows of a net of the cube.
    Net,
    /// The cube in Reid's notation.
    Cubies,
    Facelets,
    Moves,
}

impl Shape {
    pub(super) fn of(rules: &Rules, text: &str) -> Self {
        match keyword(text).0 {
            "CPOS" => Self::Compact,
            "Scramble" => Self::Block(1),
            "ScrambleState" | "StartState" => Self::Block(0),
            "ScrambleAlg" => Self::BlockOfMoves,
            "KPattern" => Self::Pattern,
            _ if text.starts_with('{') => Self::Pattern,
            _ if habits::is_link(text) => Self::Link,
            _ if rules
                .solid
                .is_some_and(|solid| !rules.is_cube && solid.has_shape(&facelets::marks(text))) =>
            {
                Self::Facelets
            }
            _ if !rules.is_cube => Self::Moves,
            NET => Self::Net,
            _ if cubies::has_shape(text) => Self::Cubies,
            _ if facelets::has_shape(text) => Self::Facelets,
            _ => Self::Moves,
        }
    }
}

/// The first word, and the rest.
fn keyword(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t', LINE_END]).unwrap_or((text, ""))
}

/// A position, and whether the moves are known to reach it from solved.
pub(super) fn read(rules: &Rules, text: &str) -> Result<(Position, bool), Fault> {
    let (definition, text) = (&rules.definition, timer::undated(text.trim()));
    let text = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    let list = habits::unquoted_list(text);
    let text = list.as_deref().unwrap_or(text);
    let rest = keyword(text).1;
    let position = match Shape::of(rules, text) {
        Shape::Moves => return Ok(rules.scrambled(&Scramble::read_typed(rules, text)?)),
        Shape::BlockOfMoves => {
            let moves = rest.strip_suffix("End").ok_or_else(|| fault!("this block has no End"))?;
            return Ok(rules.scrambled(&Scramble::read_typed(rules, &moves.replace(LINE_END, " "))?));
        }
        // A link has a set-up, moves and an anchor, and which of them make the position differs from site to site.
        Shape::Link => {
            Err(fault!("{} is a link, not a position; copy the scramble from its page", quoted(text)))
        }
        Shape::Net => {
            unfolded::read(&rest.split(LINE_END).map(|row| row.chars().collect()).collect::<Vec<_>>())
        }
        Shape::Cubies => cubies::read(text),
        Shape::Facelets if let Some(solid) = rules.solid.filter(|_| !rules.is_cube) => {
            solid.read(&facelets::marks(text))
        }
        Shape::Facelets => facelets::read(text),
        Shape::Compact | Shape::Block(_) | Shape::Pattern if let Some(solid) = rules.solid => Err(fault!(
            "a position of `{}` is a scramble or {} facelets; files of pieces go with the definition that they were written for",
            solid.name,
            solid.facelets.len()
        )),
        Shape::Compact => compact(rules, rest.trim()),
        Shape::Block(first) => {
            tws::state(definition, first, tws::words(rest.split(LINE_END))).map_err(|error| match error {
                ReadError::Input { line, fault } => {
                    fault.within(format_args!("line {} of the block", line + 1))
                }
                error => Fault::new(error),
            })
        }
        Shape::Pattern => kpuzzle::read_pattern(definition, text.strip_prefix("KPattern").unwrap_or(text)),
    };
    Ok((position?, false))
}

/// The digits of a slot in `CPOS`.
fn digits(set: &Set) -> usize {
    1 + usize::from(set.slots.len() * usize::from(set.twists) > DIGITS.len())
}

fn compact(rules: &Rules, text: &str) -> Result<Position, Fault> {
    let (definition, mut rest, mut position) = (&rules.definition, text.as_bytes(), Vec::new());
    for set in &definition.sets {
        for _ in set.slots.clone() {
            let value = rest.split_off(..digits(set)).and_then(|digits| {
                digits.iter().try_fold(0, |value, digit| {
                    Some(value * DIGITS.len() + DIGITS.iter().position(|known| known == digit)?)
                })
            });
            let piece = |value: usize| {
                let like = definition.solved[set.slots.clone()]
                    .iter()
                    .find(|piece| usize::from(piece.kind) == value / usize::from(set.twists))?;
                Some(Piece { twist: 0, ..*like }.twisted(value % usize::from(set.twists)))
            };
            position.extend(value.and_then(piece));
        }
    }
    (rest.is_empty() && position.len() == definition.solved.len())
        .then_some(position)
        .ok_or_else(|| fault!("{} is no CPOS position of this puzzle", quoted(text)))
}

pub(super) fn spell(rules: &Rules, position: &[Piece]) -> String {
    if let Some(solid) = rules.solid {
        return solid.spell(position);
    }
    let mut text = String::new();
    for set in &rules.definition.sets {
        for piece in &position[set.slots.clone()] {
            let value = usize::from(piece.kind) * usize::from(set.twists) + usize::from(piece.twist);
            text.extend(
                [value / DIGITS.len(), value][2 - digits(set)..]
                    .iter()
                    .map(|digit| char::from(DIGITS[digit % DIGITS.len()])),
            );
        }
    }
    if compact(rules, &text).is_ok_and(|read| read == position) {
        format!("CPOS {text}")
    } else {
        kpuzzle::write_pattern(&rules.definition, position)
    }
}
