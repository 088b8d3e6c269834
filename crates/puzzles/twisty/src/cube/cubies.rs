//! Reads the cube in Michael Reid's notation, which names the piece in each of twenty places.

use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};

use super::{FACES, SLOTS, facelets};
use crate::definition::Position;

const SOLVED: &str = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR";

fn words(text: &str) -> Vec<String> {
    let is_separator = |mark: char| mark.is_whitespace() || ",()[]".contains(mark);
    text.split(is_separator).filter(|word| !word.is_empty()).map(str::to_ascii_uppercase).collect()
}

/// The facelets of the place that a word names, in the order of its letters.
fn place(word: &str) -> Option<Vec<usize>> {
    let on = |slot: &[usize], face: char| slot.iter().copied().find(|facelet| FACES[facelet / 9] == face);
    SLOTS
        .iter()
        .filter(|slot| slot.len() > 1 && slot.len() == word.len())
        .filter(|slot| slot.iter().all(|facelet| word.contains(FACES[facelet / 9])))
        .find_map(|slot| word.chars().map(|face| on(slot, face)).collect())
}

/// Whether text is names of pieces, all or nearly all. Their letters would also be moves that run together.
pub(crate) fn has_shape(text: &str) -> bool {
    let words = words(text);
    let pieces = words.iter().filter(|word| place(word).is_some()).count();
    let has_edges_and_corners = [2, 3].iter().all(|&length| words.iter().any(|word| word.len() == length));
    pieces == words.len() && (pieces >= 3 || pieces == 2 && text.starts_with('('))
        || pieces >= 12 && 4 * pieces >= 3 * words.len() && has_edges_and_corners
}

pub(crate) fn read(text: &str) -> Result<Position, Fault> {
    let words = words(text);
    if words.len() != 20 {
        return Err(fault!("a cube in Reid's notation names 20 pieces, but this names {}", words.len())
            .fix("if these are moves, put spaces between them"));
    }
    let mut marks: Vec<char> = FACES.iter().flat_map(|&face| [face; 9]).collect();
    for (name, word) in SOLVED.split(' ').zip(&words) {
        if word.len() != name.len() || place(word).is_none() {
            return Err(fault!("{} is no piece for the place {name}", quoted(word))
                .fix(format_args!("Reid's notation names the pieces at {SOLVED}")));
        }
        place(name).into_iter().flatten().zip(word.chars()).for_each(|(facelet, face)| marks[facelet] = face);
    }
    facelets::position(&marks).map_err(|_| {
        fault!("in Reid's notation each piece comes once, and a corner's faces go round it as in {SOLVED}")
    })
}
