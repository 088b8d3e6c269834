//! The judges that take any solution.

use fewest_formats::text::quoted;
use fewest_formats::{Fault, ReadError, Reading, Source, fault};
use fewest_interface::wrong_case;

use super::{Reply, TilesCases, TilesFormat};
use crate::TilesText;

/// What the statement about 4x4 boards allows.
const MOST_4X4_MOVES: usize = 50;

impl TilesFormat {
    /// The first fault in a contestant's lines.
    pub(super) fn check(self, source: Source<'_>, given: &[String]) -> Result<Option<Fault>, ReadError> {
        let (letters, unsolvable, most) = match self.reply {
            Reply::UpperCase => ("DLRU", "This puzzle is not solvable.", MOST_4X4_MOVES),
            _ => ("dlru", "unsolvable", usize::MAX),
        };
        let pitch = if self.reply == (Reply::LowerCase { apart: true }) { 2 } else { 1 };
        let (mut cases, mut number) = (TilesCases::new(self, source), 0);
        let line = |place: usize| given.get(place).map_or("", String::as_str);
        while let Some((_, case)) = cases.next_case()? {
            let (place, answer) = (pitch * number, line(pitch * number));
            number += 1;
            if pitch == 2 && place > 0 && !line(place - 1).is_empty() {
                return Ok(Some(wrong_case(number, place - 1, given, "an empty line parts two answers")));
            }
            let why = match case.obstacle() {
                Some(_) => (answer != unsolvable).then(|| fault!("the answer is {}", quoted(unsolvable))),
                None if answer == unsolvable => Some(fault!("the board has a solution")),
                None if !answer.chars().all(|letter| letters.contains(letter)) => {
                    Some(fault!("moves are written with the letters {letters}"))
                }
                None if answer.len() > most => Some(fault!("a solution has at most {most} moves")),
                None => TilesText::default().replay(&case, answer).err(),
            };
            if let Some(why) = why {
                return Ok(Some(wrong_case(number, place, given, why)));
            }
        }
        let extra =
            ((pitch * number + 1).saturating_sub(pitch)..given.len()).find(|&place| !line(place).is_empty());
        Ok(extra.map(|place| wrong_case(number.max(1), place, given, "nothing should follow it")))
    }
}
