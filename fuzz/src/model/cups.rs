//! Frogs and cups.

use std::collections::BTreeSet;

use fewest_cups::{Jump, Row, Rules};

use super::Model;
use crate::Choices;

/// The frog puzzle under one set of rules.
pub struct Jumping(pub Rules);

impl Jumping {
    pub fn draw(choices: &mut Choices<'_>) -> Self {
        let reach = choices.pick(&[3, 1, 2, 4, 5, 31, 63, 64, usize::MAX]);
        Self(Rules { reach, ring: choices.flag(), over_empty: choices.flag() })
    }
}

impl Model for Jumping {
    type Position = Row;
    type Move = Jump;

    fn moves(&self, row: &Row) -> Vec<(Jump, Row)> {
        let (cups, Rules { reach, ring, over_empty }) = (row.cups(), self.0);
        let count = cups.len() as isize;
        let mut jumps = BTreeSet::new();
        for from in (0..count).filter(|&from| cups[from as usize] != Row::EMPTY) {
            for stride in [-1, 1] {
                let passed = (1..count).take(reach).map(|span| from + span * stride);
                for cup in passed.take_while(|cup| ring || (0..count).contains(cup)) {
                    let to = cup.rem_euclid(count) as usize;
                    if cups[to] == Row::EMPTY {
                        jumps.insert(Jump { from: from as u8, to: to as u8 });
                        if !over_empty {
                            break;
                        }
                    }
                }
            }
        }
        jumps.into_iter().map(|jump| (jump, row.swapped(jump.from.into(), jump.to.into()))).collect()
    }
}

/// A row of at most `most_cups`. Half have one gap and two colours, which have a space of their own.
pub fn row(most_cups: usize, choices: &mut Choices<'_>) -> Row {
    const FROGS: &[u8] = b"WBACDEFGHIJKLMNOPQRSTUVXYZ0123456789";
    let cups = 1 + choices.below(most_cups);
    let (gaps, colours) = match choices.flag() {
        true => (choices.below(cups + 1), 1 + choices.below(FROGS.len())),
        false => (1, 2),
    };
    let mut row: Vec<u8> =
        (0..cups).map(|cup| if cup < gaps { Row::EMPTY } else { choices.pick(&FROGS[..colours]) }).collect();
    choices.shuffle(&mut row);
    spelled(&row)
}

/// The same frogs in any arrangement.
pub fn shuffled(row: &Row, choices: &mut Choices<'_>) -> Row {
    let mut cups = row.cups().to_vec();
    choices.shuffle(&mut cups);
    spelled(&cups)
}

fn spelled(cups: &[u8]) -> Row {
    str::from_utf8(cups).unwrap().parse().unwrap()
}
