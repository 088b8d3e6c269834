//! Pieces and twists as labelled cells, one for each side of each slot.

use std::ops::Range;
use std::sync::Arc;

use fewest_model::group::Permutation;
use fewest_model::{Defined, Label, Rule};
use fewest_space::ColdSort;

use crate::definition::{Definition, Effect, MOST_STICKERS, Piece, Position};

pub(crate) struct Stickers {
    /// The cells of each slot. A set whose twists are all ignored has one to a slot.
    cells: Vec<Range<usize>>,
    /// The slots of the set of each slot.
    sets: Vec<Range<usize>>,
    /// With the bans of the solved position.
    model: Defined,
}

impl Stickers {
    /// `None` if they are too many.
    pub(crate) fn new(definition: &Definition, moves: &[(String, Effect)]) -> Option<Self> {
        let (mut cells, mut sets, mut orbits) = (Vec::new(), Vec::new(), Vec::new());
        for set in &definition.sets {
            let sides = if definition.solved[set.slots.clone()].iter().all(|piece| piece.modulus == 1) {
                1
            } else {
                set.twists.into()
            };
            let first = orbits.len() as u8;
            for _ in set.slots.clone() {
                cells.push(orbits.len()..orbits.len() + sides);
                sets.push(set.slots.clone());
                orbits.resize(orbits.len() + sides, first);
            }
        }
        (1..=MOST_STICKERS).contains(&orbits.len()).then_some(())?;
        let mut model = fewest_model::Definition::twisty(orbits);
        for (name, effect) in moves {
            model.add(Rule {
                name: name.clone(),
                cycles: permutation(&cells, effect).cycles(),
                when: Vec::new(),
            });
        }
        let mut stickers = Self { cells, sets, model: Defined(model.into()) };
        stickers.model = stickers.model(definition, &definition.solved);
        Some(stickers)
    }

    pub(crate) fn permutation(&self, effect: &Effect) -> Permutation {
        permutation(&self.cells, effect)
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

    /// The puzzle in the labels of `goal`.
    pub(crate) fn model(&self, definition: &Definition, goal: &[Piece]) -> Defined {
        let (labels, mut bans) = (self.labels(goal, goal), Vec::new());
        for &(slot, kind) in &definition.bans {
            for home in self.sets[slot].clone().filter(|&home| goal[home].kind == kind) {
                for &label in &labels[self.cells[home].clone()] {
                    bans.extend(self.cells[slot].clone().map(|cell| (cell as u8, Label::numbered(label))));
                }
            }
        }
        bans.cold_sort();
        bans.dedup();
        let mut model = self.model.clone();
        if model.0.bans != bans {
            Arc::make_mut(&mut model.0).bans = bans;
        }
        model
    }
}

fn permutation(cells: &[Range<usize>], effect: &Effect) -> Permutation {
    Permutation::from_sources(effect.0.iter().flat_map(|pull| {
        let cells = cells[usize::from(pull.source)].clone();
        (0..cells.len()).map(move |side| cells.start + (side + usize::from(pull.twist)) % cells.len())
    }))
}
