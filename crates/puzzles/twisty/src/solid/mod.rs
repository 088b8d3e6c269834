//! The built-in puzzles: their stickers and moves from their geometry, and the ways that they can be held.

mod geometry;
mod net;
mod shapes;

pub(crate) use net::Frame;
pub(crate) use shapes::{CUBE, POCKET_CUBE, PYRAMINX, SKEWB};

use fewest_encoding::permutation::{self, factorial};
use fewest_formats::{Fault, fault};
use fewest_space::ColdSort;

use crate::definition::{Definition, Effect, Piece, Position};

/// Where a sticker is drawn.
pub(crate) struct Facelet {
    pub(crate) face: usize,
    /// Its corners in the net, in which a face's side is 1.
    outline: Vec<[f64; 2]>,
    /// Its row and column on a terminal.
    cell: (usize, usize),
}

pub(crate) struct Solid {
    pub(crate) name: &'static str,
    pub(crate) definition: Definition,
    /// The letter of each face.
    pub(crate) faces: &'static [char],
    /// Face after face.
    pub(crate) facelets: Vec<Facelet>,
    /// The facelets of each slot, in the order of its sides.
    pub(crate) slots: Vec<Vec<usize>>,
    /// The slots whose pieces say which way up it is, and whether their twists do.
    anchors: (Vec<usize>, bool),
    /// Every way to turn it as a whole. The first does nothing.
    pub(crate) rotations: Vec<Effect>,
    /// The WCA's regulation 4b3: a scramble must need at least so many moves.
    pub(crate) least_scramble: u64,
}

impl Solid {
    fn first_slot(&self, slot: usize) -> usize {
        self.definition.sets.iter().find(|set| set.slots.contains(&slot)).map_or(0, |set| set.slots.start)
    }

    /// The faces whose colours a piece shows in a slot.
    pub(crate) fn shown(&self, slot: usize, piece: Piece) -> impl Iterator<Item = usize> {
        let home = &self.slots[self.first_slot(slot) + usize::from(piece.kind)];
        (0..home.len()).map(move |side| self.facelets[home[usize::from(piece.twisted(side).twist)]].face)
    }

    /// Every piece that a slot can hold, each way round.
    pub(crate) fn pieces(&self, slot: usize) -> impl Iterator<Item = Piece> {
        let set = self.definition.sets.iter().filter(move |set| set.slots.contains(&slot));
        let pieces = set.flat_map(|set| &self.definition.solved[set.slots.clone()]);
        pieces.flat_map(|piece| (0..piece.modulus).map(|twist| Piece { twist, ..*piece }))
    }

    /// The face whose colour each facelet has.
    pub(crate) fn colours(&self, position: &[Piece]) -> Vec<usize> {
        let mut colours = vec![0; self.facelets.len()];
        for (slot, &piece) in position.iter().enumerate() {
            self.slots[slot]
                .iter()
                .zip(self.shown(slot, piece))
                .for_each(|(&facelet, face)| colours[facelet] = face);
        }
        colours
    }

    pub(crate) fn spell(&self, position: &[Piece]) -> String {
        self.colours(position).into_iter().map(|face| self.faces[face]).collect()
    }

    /// The position whose facelets have these colours, or the first slot that holds no piece or one that it has twice.
    pub(crate) fn position(&self, colour: impl Fn(usize) -> usize) -> Result<Position, usize> {
        let mut position = Position::new();
        for (slot, facelets) in self.slots.iter().enumerate() {
            let piece = self
                .pieces(slot)
                .find(|&piece| self.shown(slot, piece).eq(facelets.iter().map(|&facelet| colour(facelet))));
            let is_new = |piece: &Piece| {
                position[self.first_slot(slot)..].iter().all(|other| other.kind != piece.kind)
            };
            position.push(piece.filter(is_new).ok_or(slot)?);
        }
        Ok(position)
    }

    /// Whether marks are facelets or a near miss of them. A scramble of so many letters has primes and amounts.
    pub(crate) fn has_shape(&self, marks: &[char]) -> bool {
        let is_plain = marks.iter().all(|mark| mark.is_alphabetic() || *mark == '?')
            || marks.iter().all(char::is_ascii_digit);
        is_plain && marks.len().abs_diff(self.facelets.len()) <= 1
    }

    /// Reads facelets in any marks, for a puzzle that has no centres to say which is which.
    pub(crate) fn read(&self, marks: &[char]) -> Result<Position, Fault> {
        let (name, each) = (self.name, self.facelets.len() / self.faces.len());
        let mut colours = marks.to_vec();
        colours.cold_sort();
        if marks.len() != self.facelets.len() || colours.chunk_by(char::eq).any(|alike| alike.len() != each) {
            let (count, faces) = (self.facelets.len(), self.faces.len());
            return Err(fault!("a {name} has {count} facelets, {each} of each of {faces} colours")
                .fix("if these are moves, put them in parentheses"));
        }
        colours.dedup();
        let order = |rank| {
            let mut faces = vec![0; colours.len()];
            permutation::unrank(rank, &mut faces);
            faces
        };
        // Most often each mark is the letter of its face.
        let named = colours
            .iter()
            .map(|mark| Some(self.faces.iter().position(|face| face == mark)? as u8))
            .collect::<Option<_>>();
        let upright =
            named.into_iter().chain((0..factorial(colours.len())).map(order)).find_map(|faces: Vec<u8>| {
                let position = self
                    .position(|facelet| faces[colours.partition_point(|&mark| mark < marks[facelet])].into());
                position.ok().filter(|position| self.is_upright(position))
            });
        upright.ok_or_else(|| {
            let order = String::from_iter(self.faces.iter().flat_map(|&face| [' ', face]));
            fault!("the facelets make no {name}")
                .fix(format_args!("list the faces in the order{order}, each as --show draws it, row by row"))
        })
    }

    fn is_upright(&self, position: &[Piece]) -> bool {
        let ((slots, has_twists), solved) = (&self.anchors, &self.definition.solved);
        slots.iter().all(|&slot| {
            position[slot] == solved[slot] || !has_twists && position[slot].kind == solved[slot].kind
        })
    }

    /// Whether an effect leaves the puzzle facing another way.
    pub(crate) fn is_turned_by(&self, effect: &Effect) -> bool {
        !self.is_upright(&effect.apply(&self.definition.solved))
    }

    /// A scramble's effect on a puzzle that was held so that it ends upright. Solutions are thus for the puzzle as the
    /// scramble leaves it in the hands.
    pub(crate) fn upright(&self, effect: &Effect) -> Effect {
        let mut ways = self.rotations.iter().map(|rotation| rotation.then(effect));
        ways.find(|way| !self.is_turned_by(way)).expect("some rotation brings the anchors home")
    }

    /// The rotations by which some moves can leave it turned.
    pub(crate) fn facings(&self, moves: &[&Effect]) -> Vec<Effect> {
        let (mut all, mut next) = (vec![self.rotations[0].clone()], 0);
        while let Some(facing) = all.get(next).cloned() {
            for after in moves.iter().map(|step| facing.then(step)) {
                let rotation = self.turned_back(&after).inverse().then(&after);
                all.extend((!all.contains(&rotation)).then_some(rotation));
            }
            next += 1;
        }
        all
    }

    /// An effect, and then the rotation that makes the puzzle face as it did.
    pub(crate) fn turned_back(&self, effect: &Effect) -> Effect {
        let mut ways = self.rotations.iter().map(|rotation| effect.then(rotation));
        ways.find(|way| !self.is_turned_by(way)).expect("some rotation brings the anchors home")
    }
}

/// All that some rotations make.
fn closure(definition: &Definition, generators: &[Effect]) -> Vec<Effect> {
    let (mut all, mut next) = (vec![Effect::identity(&definition.sets)], 0);
    while let Some(known) = all.get(next).cloned() {
        for product in generators.iter().map(|generator| known.then(generator)) {
            all.extend((!all.contains(&product)).then_some(product));
        }
        next += 1;
    }
    all
}
