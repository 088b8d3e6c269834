//! The rules of sliding, written again as plainly as possible, so that `verify` need not trust the searches.

use fewest_formats::{Fault, fault};
use fewest_space::Length;

use super::Notation;
use crate::{Case, Metric};

pub(super) fn replay(case: &Case, moves: &str, notation: Notation, metric: Metric) -> Result<Length, Fault> {
    let (rows, columns) = (case.shape().rows() as isize, case.shape().columns() as isize);
    let mut tiles = case.start().tiles().to_vec();
    let mut blank = tiles.iter().take_while(|&&tile| tile != 0).count() as isize;
    let (mut count, mut length, mut last) = (0, 0, None);
    // `R2` is `RR`. No run is longer than a side.
    let runs = moves.char_indices().filter(|&(at, letter)| {
        !letter.is_whitespace()
            && letter != ','
            && !(letter.is_ascii_digit()
                && moves[..at].ends_with(|before: char| before.is_ascii_alphanumeric()))
    });
    let letters = runs.flat_map(|(at, letter)| {
        let digits = moves[at + letter.len_utf8()..]
            .split(|next: char| !next.is_ascii_digit())
            .next()
            .unwrap_or_default();
        std::iter::repeat_n(letter, if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) })
    });
    for letter in letters {
        count += 1;
        let (down, right) = match letter.to_ascii_uppercase() {
            'D' => (1, 0),
            'L' => (0, -1),
            'R' => (0, 1),
            'U' => (-1, 0),
            _ => return Err(fault!("move {count} is {letter:?}, which is none of D, L, R and U")),
        };
        let sign = if notation == Notation::Tile { -1 } else { 1 };
        let (row, column) = (blank / columns + sign * down, blank % columns + sign * right);
        if !(0..rows).contains(&row) || !(0..columns).contains(&column) {
            return Err(fault!("move {count}, {letter}, takes the blank off the board"));
        }
        length += match metric {
            Metric::Single => 1,
            Metric::Multi => usize::from(last.replace((down, right)) != Some((down, right))),
            Metric::Heavy => usize::from(tiles[(row * columns + column) as usize]),
        };
        tiles.swap(blank as usize, (row * columns + column) as usize);
        blank = row * columns + column;
    }
    if tiles == case.goal().tiles() {
        Ok(length as Length)
    } else {
        Err(fault!("the moves do not end at the goal"))
    }
}
