//! The rules on strings, written to be obviously right.

use fewest_space::Space;

use super::{Jump, Row, Rules};

/// The frog puzzle for the baseline search. A state is the row as it is spelled.
#[derive(Clone, Copy, Debug)]
pub struct Plain(pub Rules);

impl Plain {
    fn can_jump(&self, cups: &[u8], from: usize, to: usize) -> bool {
        let Rules { reach, ring, over_empty } = self.0;
        let count = cups.len();
        let clear_upwards = |first: usize, last: usize| {
            let span = (last + count - first) % count;
            let over_frogs = || (1..span).all(|step| cups[(first + step) % count] != Row::EMPTY);
            (ring || first < last) && span <= reach && (over_empty || over_frogs())
        };
        cups[from] != Row::EMPTY && (clear_upwards(from, to) || clear_upwards(to, from))
    }
}

impl Space for Plain {
    type State = String;
    type Move = Jump;

    fn successors(&self, row: &String, mut visit: impl FnMut(Jump, String)) {
        let cups = row.as_bytes();
        let empty: Vec<usize> = (0..cups.len()).filter(|&cup| cups[cup] == Row::EMPTY).collect();
        for from in 0..cups.len() {
            for &to in empty.iter().filter(|&&to| self.can_jump(cups, from, to)) {
                let mut after = cups.to_vec();
                after.swap(from, to);
                visit(Jump { from: from as u8, to: to as u8 }, String::from_utf8(after).unwrap_or_default());
            }
        }
    }

    fn heap_bytes(&self) -> usize {
        Row::MOST_CUPS
    }
}
