//! Pieces and twists as labelled cells, one for each side of each slot.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use fewest_model::group::{Objective, Permutation};

use crate::definition::{Definition, Effect, MOST_STICKERS, Piece, Position};

pub(crate) struct Stickers {
    /// The cells of each slot. A set whose twists are all ignored has one to a slot.
    cells: Vec<Range<usize>>,
    /// The slots of the set of each slot.
    sets: Vec<Range<usize>>,
    moves: Arc<[Permutation]>,
}

impl Stickers {
    /// `None` if they are too many.
    pub(crate) fn new(definition: &Definition, moves: &[(String, Effect)]) -> Option<Self> {
        let mut stickers = Self { cells: Vec::new(), sets: Vec::new(), moves: Arc::default() };
        for set in &definition.sets {
            let sides = if definition.solved[set.slots.clone()].iter().all(|piece| piece.modulus == 1) {
                1
            } else {
                set.twists.into()
            };
            for _ in set.slots.clone() {
                let first = stickers.cells.last().map_or(0, |cells| cells.end);
                stickers.cells.push(first..first + sides);
                stickers.sets.push(set.slots.clone());
            }
        }
        stickers.cells.last().filter(|cells| cells.end <= MOST_STICKERS)?;
        stickers.moves = moves.iter().map(|(_, effect)| stickers.permutation(effect)).collect();
        Some(stickers)
    }

    pub(crate) fn permutation(&self, effect: &Effect) -> Permutation {
        Permutation::from_sources(effect.0.iter().flat_map(|pull| {
            let cells = self.cells[usize::from(pull.source)].clone();
            (0..cells.len()).map(move |side| cells.start + (side + usize::from(pull.twist)) % cells.len())
        }))
    }

    /// Whether the cells can show every twist that a position tells apart.
    pub(crate) fn can_show(&self, position: &[Piece]) -> bool {
        position.iter().zip(&self.cells).all(|(piece, cells)| cells.len() % usize::from(piece.modulus) == 0)
    }

    /// A label is the first cell of `goal` that has it.
    pub(crate) fn labels(&self, position: &[Piece], goal: &[Piece]) -> Vec<u8> {
        let sides = |(slot, &piece): (usize, &Piece)| {
            let home = self.sets[slot]
                .clone()
                .find(|&home| goal[home].is_like(piece))
                .expect("both hold the same pieces");
            let (first, turn) = (self.cells[home].start, usize::from(piece.modulus - goal[home].twist));
            (0..self.cells[slot].len())
                .map(move |side| (first + usize::from(piece.twisted(side + turn).twist)) as u8)
        };
        position.iter().enumerate().flat_map(sides).collect()
    }

    pub(crate) fn position(&self, labels: &[u8], goal: &[Piece]) -> Position {
        let piece = |cells: &Range<usize>| {
            let label = usize::from(labels[cells.start]);
            let home = self.cells.partition_point(|cells| cells.end <= label);
            goal[home].twisted(label - self.cells[home].start)
        };
        self.cells.iter().map(piece).collect()
    }

    pub(crate) fn objective(&self, definition: &Definition, goal: &[Piece]) -> Objective {
        let (labels, mut bans) = (self.labels(goal, goal), BTreeSet::new());
        for &(slot, kind) in &definition.bans {
            for home in self.sets[slot].clone().filter(|&home| goal[home].kind == kind) {
                bans.extend(self.cells[slot].clone().flat_map(|cell| {
                    labels[self.cells[home].clone()].iter().map(move |&label| (cell as u8, label))
                }));
            }
        }
        Objective { moves: self.moves.clone(), goal: labels, bans: bans.into_iter().collect() }
    }
}
