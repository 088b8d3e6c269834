//! The faces, the stickers and the WCA's moves of each built-in puzzle.

use std::sync::LazyLock;

use super::geometry::{Face, Sticker, Turn, Vector, facelets, solid};
use super::{Solid, closure};
use crate::cube::{self, FACES};

const NORMALS: [Vector; 6] =
    [[0., 1., 0.], [1., 0., 0.], [0., 0., 1.], [0., -1., 0.], [-1., 0., 0.], [0., 0., -1.]];

/// U above, then L F R B side by side, then D, with so many rows and columns each on a terminal.
fn cube_faces(rows: usize, columns: usize) -> Vec<Face> {
    let [up, right, front, down, left, back] = NORMALS;
    let faces = [
        (right, front, 0, 1),
        (back, down, 1, 2),
        (right, down, 1, 1),
        (right, back, 2, 1),
        (front, down, 1, 0),
        (left, down, 1, 3),
    ];
    let face = |(normal, (across, along, row, column)): (Vector, (Vector, Vector, usize, usize))| Face {
        space: [
            std::array::from_fn(|part| normal[part] - across[part] - along[part]),
            across.map(|part| 2.0 * part),
            along.map(|part| 2.0 * part),
        ],
        net: [[column as f64 * 1.06, row as f64 * 1.06], [1.0, 0.0], [0.0, 1.0]],
        cell: (row * rows, column * columns, false),
    };
    [up, right, front, down, left, back].into_iter().zip(faces).map(face).collect()
}

fn squares(side: usize) -> Vec<Sticker> {
    let square = |(row, column): (usize, usize)| {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
            .map(|(x, y)| [column + x, row + y].map(|part| part as f64 / side as f64));
        (corners.into(), (row, 2 * column))
    };
    (0..side * side).map(|place| square((place / side, place % side))).collect()
}

fn rotations() -> impl Iterator<Item = Turn> {
    let rotation = |(name, face): (_, usize)| Turn {
        name,
        axis: NORMALS[face],
        parts: 4,
        beyond: None,
        is_searched: false,
    };
    [("x", 1), ("y", 0), ("z", 2)].into_iter().map(rotation)
}

/// Its slots have the order that its tables and seeds depend on.
pub(crate) static CUBE: LazyLock<Solid> = LazyLock::new(|| {
    let definition = cube::definition();
    let whole: Vec<_> = definition.moves.iter().rev().take(3).map(|named| named.effect.clone()).collect();
    Solid {
        name: "cube",
        faces: &FACES,
        facelets: facelets(&cube_faces(3, 6), &squares(3)).into_iter().map(|(facelet, _)| facelet).collect(),
        slots: cube::SLOTS.clone(),
        anchors: (cube::CENTRES.collect(), false),
        rotations: closure(&definition, &whole),
        least_scramble: 2,
        definition,
    }
});

/// Solutions leave the corner at D, L and B where it is.
pub(crate) static POCKET_CUBE: LazyLock<Solid> = LazyLock::new(|| {
    let face = |(face, name): (usize, _)| Turn {
        name,
        axis: NORMALS[face],
        parts: 4,
        beyond: Some(0.0),
        is_searched: face < 3,
    };
    let turns: Vec<_> =
        ["U", "R", "F", "D", "L", "B"].into_iter().enumerate().map(face).chain(rotations()).collect();
    solid(
        ("2x2x2", &FACES, 4),
        facelets(&cube_faces(2, 4), &squares(2)),
        &turns,
        &[[-1.0; 3]],
        |_, _| "CORNERS",
    )
});

/// It is held with the corner at U, F and R towards you, which no move turns.
pub(crate) static SKEWB: LazyLock<Solid> = LazyLock::new(|| {
    let corner = |[x, y]: [f64; 2]| (vec![[x, y], [0.5, y], [x, 0.5]], (2 * y as usize, 4 * x as usize));
    let mut stickers: Vec<Sticker> = [[0., 0.], [1., 0.], [0., 1.], [1., 1.]].map(corner).into();
    stickers.push((vec![[0.5, 0.], [1., 0.5], [0.5, 1.], [0., 0.5]], (1, 2)));
    let axes = [("R", [1., -1., -1.]), ("U", [-1., 1., -1.]), ("L", [-1., -1., 1.]), ("B", [-1., -1., -1.])];
    let turns = axes.map(|(name, axis)| Turn { name, axis, parts: 3, beyond: Some(0.0), is_searched: true });
    let turns: Vec<_> = turns.into_iter().chain(rotations()).collect();
    let set_of = |sides, _: &[bool]| if sides == 3 { "CORNERS" } else { "CENTRES" };
    solid(("skewb", &FACES, 7), facelets(&cube_faces(3, 6), &stickers), &turns, &[[1.0; 3]], set_of)
});

pub(crate) static PYRAMINX: LazyLock<Solid> = LazyLock::new(|| {
    let corners @ [up, left, right, back]: [Vector; 4] =
        [[1., 1., 1.], [-1., -1., 1.], [1., -1., -1.], [-1., 1., -1.]];
    let height = 0.75_f64.sqrt();
    // A face is its apex, and the two sides from there. F stands upright in the middle of the net, and the rest hang.
    let face = |[apex, first, second]: [Vector; 3], [x, y]: [f64; 2], cell: (usize, usize, bool)| {
        let (side, sign) =
            (|to: Vector| std::array::from_fn(|part| to[part] - apex[part]), if cell.2 { -1.0 } else { 1.0 });
        Face {
            space: [apex, side(first), side(second)],
            net: [[x, y], [-0.5 * sign, height * sign], [0.5 * sign, height * sign]],
            cell,
        }
    };
    let faces = [
        face([up, left, right], [1.08, 0.0], (0, 7, false)),
        face([left, up, back], [0.5, height], (0, 0, true)),
        face([right, back, up], [1.66, height], (0, 14, true)),
        face([back, right, left], [1.08, 2.0 * height + 0.07], (3, 7, true)),
    ];
    let triangle = |(row, place): (usize, usize)| {
        let (second, first) = (place / 2, row - place.div_ceil(2));
        let corners = if place % 2 == 0 { [(0, 0), (1, 0), (0, 1)] } else { [(1, 1), (1, 0), (0, 1)] };
        let corners = corners.map(|(one, other)| [first + one, second + other].map(|part| part as f64 / 3.0));
        (corners.into(), (row, 2 * (2 - row + place)))
    };
    let stickers: Vec<Sticker> =
        (0..3).flat_map(|row| (0..=2 * row).map(move |place| (row, place))).map(triangle).collect();
    let turn = |(place, name): (usize, _)| Turn {
        name,
        axis: corners[place % 4],
        parts: 3,
        beyond: Some([1.0, 5.0][place / 4] / 3.0),
        is_searched: true,
    };
    let turns: Vec<_> = ["U", "L", "R", "B", "u", "l", "r", "b"].into_iter().enumerate().map(turn).collect();
    let set_of = |sides, turns: &[bool]| match sides {
        2 => "EDGES",
        _ if turns[4..].contains(&true) => "TIPS",
        _ => "CENTRES",
    };
    solid(
        ("pyraminx", &['F', 'L', 'R', 'D'], 6),
        facelets(&faces, &stickers),
        &turns,
        &corners.map(|corner| corner.map(|part| part / 3.0)),
        set_of,
    )
});
