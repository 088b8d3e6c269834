//! Reads the cube from its 54 facelets.

use std::collections::BTreeSet;

use fewest_formats::{Fault, fault};

use super::{FACES, SLOTS};
use crate::definition::Position;
use crate::solid::CUBE;

/// Other orders in which programs list the faces.
const OTHER_ORDERS: [&str; 6] = ["ULFRBD", "UDFBLR", "UDLRFB", "UFRBLD", "URFLBD", "FRBLUD"];
const ORDER: &str = "list the faces in the order U R F D L B, each row by row";

fn is_separator(mark: char) -> bool {
    mark.is_whitespace() || ",;/|[]".contains(mark)
}

pub(crate) fn marks(text: &str) -> Vec<char> {
    text.chars().filter(|&mark| !is_separator(mark)).collect()
}

fn has_six_colours(marks: &[char]) -> bool {
    marks.len() == 54
        && marks.iter().all(|mark| marks.iter().filter(|&other| other == mark).count() == 9)
        && marks.iter().skip(4).step_by(9).collect::<BTreeSet<_>>().len() == 6
}

/// Whether text is facelets or a near miss of them. Letters of faces are moves too, but a scramble of so many has
/// primes and amounts.
pub(crate) fn has_shape(text: &str) -> bool {
    let marks = marks(text);
    let count = |test: fn(&char) -> bool| marks.iter().filter(|mark| test(mark)).count();
    let odd = marks.len() - count(|mark| mark.is_alphabetic()).max(count(char::is_ascii_digit));
    let is_varied = marks.iter().collect::<BTreeSet<_>>().len() >= 5;
    let is_long_word = |word: &str| word.len() >= 40 && word.chars().all(char::is_alphabetic);
    match marks.len() {
        _ if text.contains('(') => false,
        40.. if count(|&mark| mark == '?') > 2 => true,
        _ if text.split(is_separator).any(is_long_word) => true,
        54 if has_six_colours(&marks) && marks.iter().all(|mark| mark.is_alphanumeric()) => true,
        40.. => odd <= 2 && is_varied || odd == 0 && 2 * text.split_whitespace().count() < marks.len(),
        23..=25 if odd == 0 && is_varied => true,
        9.. => {
            odd == 0
                && text
                    .as_bytes()
                    .windows(4)
                    .any(|run| run[0] != b' ' && run.iter().all(|&mark| mark == run[0]))
        }
        _ => false,
    }
}

pub(crate) fn read(text: &str) -> Result<Position, Fault> {
    let marks = marks(text);
    let if_moves = "if these are moves, put them in parentheses";
    if marks.contains(&'?') {
        return Err(fault!("the facelets hold a `?`, which only those of a goal may"));
    }
    if marks.len() != 54 {
        let side = (2..=9).find(|side| 6 * side * side == marks.len());
        let other =
            side.map(|side| format!(", as a {side}x{side}x{side} does, which needs a definition file"));
        return Err(fault!(
            "a cube has 54 facelets, but this has {}{}",
            marks.len(),
            other.unwrap_or_default()
        )
        .fix(if_moves));
    }
    position(&marks).map_err(|fault| {
        let is_cube = |order: &&str| {
            let faces = FACES.iter().filter_map(|&face| order.find(face));
            position(&faces.flat_map(|face| &marks[9 * face..][..9]).copied().collect::<Vec<_>>()).is_ok()
        };
        match OTHER_ORDERS.into_iter().find(is_cube) {
            Some(order) => {
                fault!("the facelets make a cube only if their faces are in the order {order}").fix(ORDER)
            }
            None if has_six_colours(&marks) => fault.fix(ORDER),
            None => fault.fix(ORDER).fix(if_moves),
        }
    })
}

/// Any six marks will do, since the centres say which is which. There are 54 of them.
pub(super) fn position(marks: &[char]) -> Result<Position, Fault> {
    let count = |mark: &char| marks.iter().filter(|&other| other == mark).count();
    if let Some(mark) = marks.iter().filter(|mark| count(mark) != 9).min_by_key(|mark| count(mark)) {
        return Err(fault!("each of six colours needs nine facelets, but {mark:?} has {}", count(mark)));
    }
    if !has_six_colours(marks) {
        return Err(fault!("two centres have the same colour"));
    }
    let face = |&facelet: &usize| (0..6).take_while(|face| marks[9 * face + 4] != marks[facelet]).count();
    CUBE.position(|facelet| face(&facelet)).map_err(|slot| {
        let place: String = SLOTS[slot].iter().map(|facelet| FACES[facelet / 9]).collect();
        let colours: String = SLOTS[slot].iter().flat_map(|&facelet| marks[facelet].escape_debug()).collect();
        fault!(
            "the facelets at {place} show {colours}, which is no piece of a cube, or one that it has twice"
        )
    })
}
