//! Finds the pieces and the moves of a solid from its stickers and the planes that cut it.

use std::f64::consts::TAU;

use fewest_space::ColdSort;

use super::{Facelet, Solid, closure};
use crate::definition::{Definition, Effect, Named, Piece, Pull, Set};

/// To the right, up and to the front.
pub(super) type Vector = [f64; 3];

/// A face as a corner and two sides, in space and in the net.
pub(super) struct Face {
    pub(super) space: [Vector; 3],
    pub(super) net: [[f64; 2]; 3],
    /// The row and the column where it begins on a terminal, and whether its rows stand on their head there.
    pub(super) cell: (usize, usize, bool),
}

/// The corners of a sticker along the two sides of its face, and its row and column on a terminal.
pub(super) type Sticker = (Vec<[f64; 2]>, (usize, usize));

/// A clockwise turn about an axis, by one part of so many, of all that lies beyond a plane.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub(super) name: &'static str,
    pub(super) axis: Vector,
    pub(super) parts: u8,
    /// How far along the axis the plane is. Without one, the whole puzzle turns.
    pub(super) beyond: Option<f64>,
    pub(super) is_searched: bool,
}

fn dot(one: Vector, other: Vector) -> f64 {
    (0..3).map(|axis| one[axis] * other[axis]).sum()
}

fn cross(one: Vector, other: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(next, last)| one[next] * other[last] - one[last] * other[next])
}

fn along<const N: usize>([corner, first, second]: [[f64; N]; 3], [one, other]: [f64; 2]) -> [f64; N] {
    std::array::from_fn(|part| corner[part] + one * first[part] + other * second[part])
}

impl Turn {
    fn takes(&self, point: Vector) -> bool {
        self.beyond.is_none_or(|plane| dot(point, self.axis) > plane)
    }

    /// Where what comes to a point was, by Rodrigues's formula.
    fn source(&self, point: Vector) -> Vector {
        let (axis, (sine, cosine)) = (
            self.axis.map(|part| part / dot(self.axis, self.axis).sqrt()),
            (TAU / f64::from(self.parts)).sin_cos(),
        );
        let turned = |part: usize| {
            point[part] * cosine
                + cross(axis, point)[part] * sine
                + axis[part] * dot(axis, point) * (1.0 - cosine)
        };
        if self.takes(point) { std::array::from_fn(turned) } else { point }
    }
}

/// The stickers of each face in turn, each row by row as it is drawn, with their middles in space.
pub(super) fn facelets(faces: &[Face], stickers: &[Sticker]) -> Vec<(Facelet, Vector)> {
    let (last_row, last_column) =
        stickers.iter().fold((0, 0), |last, (_, cell)| (last.0.max(cell.0), last.1.max(cell.1)));
    let mut all = Vec::new();
    for (face, Face { space, net, cell: (top, left, is_inverted) }) in faces.iter().enumerate() {
        for (corners, (row, column)) in stickers {
            let middle = [0, 1]
                .map(|part| corners.iter().map(|corner| corner[part]).sum::<f64>() / corners.len() as f64);
            let (row, column) =
                if *is_inverted { (last_row - row, last_column - column) } else { (*row, *column) };
            let outline = corners.iter().map(|&corner| along(*net, corner)).collect();
            all.push((Facelet { face, outline, cell: (top + row, left + column) }, along(*space, middle)));
        }
    }
    all.cold_sort_by_key(|(facelet, _)| (facelet.face, facelet.cell));
    all
}

/// A solid whose sets are named by `set_of`, from the sides of a piece and the turns that take it. `anchors` are points
/// in the pieces that say which way up it is.
pub(super) fn solid(
    (name, letters, least_scramble): (&'static str, &'static [char], u64),
    stickers: Vec<(Facelet, Vector)>,
    turns: &[Turn],
    anchors: &[Vector],
    set_of: fn(usize, &[bool]) -> &'static str,
) -> Solid {
    let (facelets, middles): (Vec<_>, Vec<_>) = stickers.into_iter().unzip();
    let sides = |point: Vector| Vec::from_iter(turns.iter().map(|turn| turn.takes(point)));
    let mut slots: Vec<Vec<usize>> = Vec::new();
    for (facelet, &middle) in middles.iter().enumerate() {
        match slots.iter_mut().find(|slot| sides(middles[slot[0]]) == sides(middle)) {
            Some(slot) => slot.push(facelet),
            None => slots.push(vec![facelet]),
        }
    }
    // The sides of every corner go round it the same way.
    for slot in slots.iter_mut().filter(|slot| slot.len() == 3) {
        if dot(cross(middles[slot[0]], middles[slot[1]]), middles[slot[2]]) > 0.0 {
            slot.swap(1, 2);
        }
    }
    let set_name = |slot: &Vec<usize>| set_of(slot.len(), &sides(middles[slot[0]]));
    slots.cold_sort_by_key(set_name);
    let mut definition = Definition::default();
    for alike in slots.chunk_by(|one, other| set_name(one) == set_name(other)) {
        let (first, twists) = (definition.solved.len(), alike[0].len() as u8);
        let (slots, numbers) = (first..first + alike.len(), (0..alike.len()).collect());
        definition.sets.push(Set { name: set_name(&alike[0]).into(), slots, twists, numbers });
        definition.solved.extend((0..alike.len() as u8).map(|kind| Piece {
            kind,
            modulus: twists,
            twist: 0,
        }));
    }
    let effect = |turn: &Turn| {
        let pull = |slot: &Vec<usize>| {
            let from = turn.source(middles[slot[0]]);
            let is_there =
                |&facelet: &usize| (0..3).all(|part| (middles[facelet][part] - from[part]).abs() < 1e-6);
            (0..).zip(&slots).find_map(|(source, sides)| {
                Some(Pull { source, twist: sides.iter().position(is_there)? as u8, twists: slot.len() as u8 })
            })
        };
        Effect(slots.iter().filter_map(pull).collect())
    };
    let named =
        |turn: &Turn| Named { name: turn.name.into(), effect: effect(turn), is_searched: turn.is_searched };
    definition.moves = turns.iter().map(named).collect();
    let whole: Vec<_> = turns.iter().map(|&turn| effect(&Turn { beyond: None, ..turn })).collect();
    let rotations = closure(&definition, &whole);
    let slot_at = |&point: &Vector| slots.iter().position(|slot| sides(middles[slot[0]]) == sides(point));
    let anchors = (anchors.iter().filter_map(slot_at).collect(), anchors.len() == 1);
    Solid { name, definition, faces: letters, facelets, slots, anchors, rotations, least_scramble }
}
