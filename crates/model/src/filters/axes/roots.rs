//! The beginnings of the sequences that fill a filter: one of each set of symmetric images.

use super::{AXES, Axes};
use crate::group::Permutation;
use crate::group::symmetry::{Symmetries, Symmetry};

/// The moves below a root, which make a task of some milliseconds.
const MOST_LEFT: usize = 5;
/// Few sequences of this many moves are still symmetric.
const LEAST_PLAYED: usize = 3;

/// A sequence from the goal.
pub(crate) struct Root {
    pub(super) effect: Permutation,
    /// The axis that is free at the goal's end.
    pub(super) last: usize,
    /// The axis of its latest syllable, unless it has none.
    pub(super) latest: Option<usize>,
    /// The moves that may follow.
    pub(super) left: usize,
}

/// What a symmetry makes of an effect.
fn image(symmetry: &Symmetry, effect: &Permutation) -> Vec<u8> {
    let mut image = vec![0; symmetry.cells.len()];
    for (&cell, &source) in symmetry.cells.iter().zip(effect.sources()) {
        image[usize::from(cell)] = symmetry.cells[usize::from(source)];
    }
    image
}

/// Those of all sequences of at most `depth` moves.
pub(crate) fn roots(axes: &Axes, symmetries: &Symmetries, depth: usize) -> Vec<Root> {
    let (mut roots, mut pending) = (Vec::new(), Vec::new());
    for last in 0..AXES {
        let step = axes.of_move.iter().take_while(|&&axis| axis != last).count();
        let image = |symmetry: &Symmetry| axes.of_move[symmetry.moves[step]];
        if symmetries.all.iter().all(|symmetry| image(symmetry) >= last) {
            let keeping: Vec<_> =
                symmetries.all.iter().skip(1).filter(|symmetry| image(symmetry) == last).collect();
            pending.push((
                Root { effect: axes.all[last].faces[0][0].clone(), last, latest: None, left: depth },
                keeping,
            ));
        }
    }
    while let Some((mut root, keeping)) = pending.pop() {
        if root.left > MOST_LEFT.min(depth.saturating_sub(LEAST_PLAYED)) {
            for axis in (0..AXES).filter(|&axis| axis != root.latest.unwrap_or(root.last)) {
                for syllable in
                    axes.all[axis].syllables.iter().filter(|syllable| syllable.length <= root.left)
                {
                    let order = |symmetry: &Symmetry| {
                        image(symmetry, &syllable.effect)[..].cmp(syllable.effect.sources())
                    };
                    if keeping.iter().all(|symmetry| order(symmetry).is_ge()) {
                        let (effect, left) =
                            (root.effect.then(&syllable.effect), root.left - syllable.length);
                        let keeping =
                            keeping.iter().copied().filter(|symmetry| order(symmetry).is_eq()).collect();
                        pending.push((Root { effect, last: root.last, latest: Some(axis), left }, keeping));
                    }
                }
            }
            root.left = 0;
        }
        roots.push(root);
    }
    roots
}
