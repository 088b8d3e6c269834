//! Rubik's cube: its pieces and moves from its geometry, and what makes a cube impossible.

pub(crate) mod cubies;
pub(crate) mod facelets;
pub(crate) mod mask;
mod phases;
mod two_phase;
pub(crate) mod unfolded;

pub(crate) use two_phase::approximator;

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use fewest_model::group::Permutation;
use fewest_space::{ColdSort, Length, Proof};

use crate::definition::{Definition, Effect, Named, Piece, Pull, Set};
use crate::rules::Rules;

/// In Kociemba's order, which is also the move order.
pub(crate) const FACES: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];
/// The quarter and half turns of all faces.
pub(crate) const TURNS: usize = 18;
const EDGES: Range<usize> = 0..12;
const CORNERS: Range<usize> = 12..20;
pub(crate) const CENTRES: Range<usize> = 20..26;

/// To the right, up and to the front.
type Vector = [i8; 3];

const NORMALS: [Vector; 6] = [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, -1, 0], [-1, 0, 0], [0, 0, -1]];

/// The place of a facelet's piece, and the way that the facelet looks.
fn locate(facelet: usize) -> [Vector; 2] {
    let (row, column) = ((facelet / 3 % 3) as i8 - 1, (facelet % 3) as i8 - 1);
    let places = [
        [column, 1, row],
        [1, -row, -column],
        [column, -row, 1],
        [column, -1, -row],
        [-1, -row, column],
        [-column, -row, -1],
    ];
    [places[facelet / 9], NORMALS[facelet / 9]]
}

fn dot(one: Vector, other: Vector) -> i8 {
    (0..3).map(|axis| one[axis] * other[axis]).sum()
}

fn cross(one: Vector, other: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(next, last)| one[next] * other[last] - one[last] * other[next])
}

/// The facelets of each slot: that on U or D first, else that on F or B, and then clockwise.
pub(crate) static SLOTS: LazyLock<Vec<Vec<usize>>> = LazyLock::new(|| {
    let mut facelets: Vec<usize> = (0..54).collect();
    facelets.cold_sort_by_key(|&facelet| (locate(facelet)[0], [0, 2, 1][facelet / 9 % 3]));
    let mut slots: Vec<Vec<usize>> =
        facelets.chunk_by(|&one, &other| locate(one)[0] == locate(other)[0]).map(Vec::from).collect();
    for slot in &mut slots {
        if let [first, second, third] = slot[..]
            && dot(cross(locate(first)[1], locate(second)[1]), locate(third)[1]) > 0
        {
            slot.swap(1, 2);
        }
    }
    slots.cold_sort_by_key(|slot| [2, 0, 1][slot.len() - 1]);
    slots
});

/// A clockwise quarter turn about a face, of the layers that are so far towards it.
fn turn(face: usize, layers: RangeInclusive<i8>) -> Effect {
    let axis = NORMALS[face];
    let turned_back = |vector: Vector| {
        std::array::from_fn(|part| dot(vector, axis) * axis[part] + cross(axis, vector)[part])
    };
    let pull = |slot: &Vec<usize>| {
        let (here, twists) = (locate(slot[0]), slot.len() as u8);
        let from = if layers.contains(&dot(here[0], axis)) { here.map(turned_back) } else { here };
        (0..).zip(SLOTS.iter()).find_map(|(source, sides)| {
            Some(Pull {
                source,
                twist: sides.iter().position(|&facelet| locate(facelet) == from)? as u8,
                twists,
            })
        })
    };
    Effect(SLOTS.iter().filter_map(pull).collect())
}

pub(crate) fn definition() -> Definition {
    let set = |(name, slots, twists): (&str, Range<usize>, u8)| Set {
        name: name.into(),
        numbers: (0..slots.len()).collect(),
        slots,
        twists,
    };
    let sets = Vec::from([("EDGES", EDGES, 2), ("CORNERS", CORNERS, 3), ("CENTRES", CENTRES, 1)].map(set));
    let solved = sets
        .iter()
        .flat_map(|set| (0..set.slots.len() as u8).map(|kind| Piece { kind, modulus: set.twists, twist: 0 }))
        .collect();
    let faces = (0..6).map(|face| (FACES[face].to_string(), face, 1..=1));
    let wide = (0..6).flat_map(|face| {
        [format!("{}w", FACES[face]), FACES[face].to_lowercase().to_string()].map(|name| (name, face, 0..=1))
    });
    let others = [
        ("M", 4, 0..=0),
        ("E", 3, 0..=0),
        ("S", 2, 0..=0),
        ("x", 1, -1..=1),
        ("y", 0, -1..=1),
        ("z", 2, -1..=1),
    ]
    .map(|(name, face, layers)| (name.into(), face, layers));
    let moves = faces
        .chain(wide)
        .chain(others)
        .map(|(name, face, layers)| Named {
            name,
            is_searched: *layers.start() == 1,
            effect: turn(face, layers),
        })
        .collect();
    Definition { sets, solved, moves, bans: Vec::new() }
}

/// Whether solutions may use the quarter turns of all faces.
pub(crate) fn turns_every_face(rules: &Rules) -> bool {
    rules.is_cube
        && rules.facings.len() == 1
        && FACES.iter().all(|&face| rules.moves.iter().any(|(name, _)| name.chars().eq([face])))
}

/// Rokicki and others proved it for the whole cube, in both metrics.
pub(crate) fn diameter(rules: &Rules) -> Option<Length> {
    turns_every_face(rules).then_some(if rules.moves.len() >= TURNS { 20 } else { 26 })
}

/// For two whole cubes whose centres agree.
pub(crate) fn obstacle(start: &[Piece], goal: &[Piece]) -> Option<Proof> {
    let laws = |position: &[Piece]| {
        let twists = |slots: Range<usize>| position[slots].iter().map(|piece| piece.twist).sum::<u8>();
        let is_even = |slots: Range<usize>| {
            Permutation::from_sources(position[slots].iter().map(|piece| piece.kind.into())).is_even()
        };
        [twists(CORNERS) % 3, twists(EDGES) % 2, (is_even(CORNERS) == is_even(EDGES)).into()]
    };
    let (start, goal) = (laws(start), laws(goal));
    (0..3).find(|&law| start[law] != goal[law]).map(|law| [Proof::Twist, Proof::Flip, Proof::Parity][law])
}
