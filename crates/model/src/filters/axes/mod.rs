//! Filters of double cosets, for puzzles whose moves turn about a few axes.
//!
//! Moves that commute, such as the cube's U and D, make an axis, and a run of them is a syllable. Write a solution as
//! `a T b`, where `a` and `b` are its first and last syllables. For each pair of axes there is a hash that neither `a`
//! nor `b` changes, so a filter of the `T` of at most 10 moves rules out 12 moves in six probes, and not in 178.

mod batch;
mod kernel;
mod roots;
mod terms;
mod walk;

pub(crate) use kernel::AxisPosition;
pub(crate) use roots::{Root, roots};
pub(crate) use walk::AxisWalk;

use crate::Cells;
use crate::group::symmetry::Symmetries;
use crate::group::{Permutation, Pieces};
use terms::Terms;

/// The inner loop is unrolled for these. A smaller axis is padded.
const FACES: usize = 2;
const TURNS: usize = 4;
/// With more axes, the pairs of them cost more probes than the free syllables spare.
const AXES: usize = 3;
const CELLS: usize = 64;

/// What some moves of one axis do together.
struct Syllable {
    effect: Permutation,
    sources: Cells<CELLS>,
    /// The sources of its inverse.
    targets: Cells<CELLS>,
    /// Its turn of each face.
    turns: [usize; FACES],
    /// The fewest moves that it takes.
    length: usize,
}

struct Axis {
    /// All the turns of each face, of which the first does nothing. The faces share no cell.
    faces: Vec<Vec<Permutation>>,
    /// Shortest first, without the one that does nothing.
    syllables: Vec<Syllable>,
    /// Where those of each length begin.
    starts: Vec<usize>,
}

pub(crate) struct Axes {
    all: Vec<Axis>,
    /// The axis of each move.
    of_move: Vec<usize>,
    /// The moves of the longest syllable.
    longest: usize,
    terms: Terms,
}

fn share_cells(one: &Permutation, other: &Permutation) -> bool {
    one.moved().any(|cell| other.source(cell) != cell)
}

/// All that some moves make, nearest first and with its length, unless that is more than `most`.
fn group(moves: &[&Permutation], most: usize) -> Option<Vec<(Permutation, usize)>> {
    let (mut all, mut next) = (vec![(Permutation::identity(moves[0].sources().len()), 0)], 0);
    while let Some((effect, length)) = all.get(next).cloned() {
        for longer in moves.iter().map(|step| effect.then(step)) {
            if all.iter().all(|(known, _)| *known != longer) {
                all.push((longer, length + 1));
            }
        }
        next += 1;
        (all.len() <= most).then_some(())?;
    }
    Some(all)
}

impl Axis {
    /// `None` unless the moves commute, and are made of the turns of at most two faces.
    fn new(moves: &[&Permutation]) -> Option<Self> {
        let is_within =
            |one: &Permutation, other: &Permutation| one.moved().all(|cell| other.source(cell) != cell);
        let mut faces: Vec<Vec<Permutation>> = Vec::new();
        for &step in moves {
            let is_least = moves.iter().all(|other| !is_within(other, step) || is_within(step, other));
            if is_least && !faces.iter().any(|turns| turns.contains(step)) {
                let alike: Vec<_> = moves.iter().copied().filter(|other| is_within(other, step)).collect();
                faces.iter().all(|turns| !share_cells(&turns[1], step)).then_some(())?;
                faces.push(group(&alike, TURNS)?.into_iter().map(|(effect, _)| effect).collect());
            }
        }
        (faces.len() <= FACES).then_some(())?;
        let syllable = |(effect, length): (Permutation, usize)| {
            let (mut turns, mut product) = ([0; FACES], faces[0][0].clone());
            for (turn, face) in turns.iter_mut().zip(&faces) {
                let agrees =
                    |turn: &Permutation| face[1].moved().all(|cell| turn.source(cell) == effect.source(cell));
                *turn = face.iter().position(agrees)?;
                product = product.then(&face[*turn]);
            }
            (product == effect).then(|| Syllable {
                sources: Cells::new(effect.sources()),
                targets: Cells::new(effect.inverse().sources()),
                effect,
                turns,
                length,
            })
        };
        let syllables = group(moves, TURNS.pow(FACES as u32))?.into_iter().skip(1).map(syllable);
        let syllables = syllables.collect::<Option<Vec<_>>>()?;
        let start = |length: usize| syllables.partition_point(|syllable| syllable.length < length);
        Some(Self { starts: (0..=TURNS.pow(FACES as u32)).map(start).collect(), syllables, faces })
    }
}

impl Axes {
    /// Those of a puzzle whose goal has each cell's number on it, if its moves make any.
    pub(crate) fn new(moves: &[Permutation], pieces: &Pieces, symmetries: &Symmetries) -> Option<Self> {
        (moves[0].sources().len() <= CELLS && moves.len() <= AXES * TURNS.pow(FACES as u32)).then_some(())?;
        let commute = |one: &Permutation, other: &Permutation| one.then(other) == other.then(one);
        let (mut sorted, mut of_move) = (Vec::<Vec<&Permutation>>::new(), Vec::new());
        for step in moves {
            let axis = sorted.iter().position(|axis| axis.iter().all(|other| commute(step, other)));
            of_move.push(axis.unwrap_or(sorted.len()));
            match axis {
                Some(axis) => sorted[axis].push(step),
                None => sorted.push(vec![step]),
            }
        }
        (sorted.len() == AXES).then_some(())?;
        let all = sorted.iter().map(|moves| Axis::new(moves)).collect::<Option<Vec<_>>>()?;
        // Moves of different axes may commute too, and a symmetry may then split an axis.
        let keeps_axes = symmetries.all.iter().all(|symmetry| {
            let image = |step: usize| of_move[symmetry.moves[step]];
            (0..moves.len()).all(|one| {
                (0..one).all(|other| (of_move[one] == of_move[other]) == (image(one) == image(other)))
            })
        });
        let longest = all.iter().flat_map(|axis| &axis.syllables).map(|syllable| syllable.length).max()?;
        let terms = keeps_axes.then(|| Terms::new(&all, moves, pieces, symmetries))??;
        Some(Self { all, of_move, longest, terms })
    }

    /// Tells this hash from any other, for the files that depend on it.
    pub(crate) fn checksum(&self) -> u32 {
        self.terms.checksum()
    }

    /// The hashes that a sequence enters: one for each pair of axes that it may stand between.
    pub(crate) const PAIRS: f64 = ((AXES - 1) * (AXES - 1)) as f64;
}

#[cfg(test)]
mod tests;
