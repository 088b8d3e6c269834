//! Chooses a symmetry of the moves and the goal, under which the same tables give a second heuristic.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use super::{Collection, Pattern};
use crate::group::Permutation;
use crate::group::pieces::classes;
use crate::group::symmetry::{Order, Structure};
use crate::{Definition, Objective};

/// The finder recurses once for each move.
const MOST_MOVES: usize = 1024;

/// A position is as far from the goal as its image, which has on each cell the twin of what its source holds.
#[derive(Clone, Debug)]
pub(super) struct Mirror {
    pub(crate) sources: Permutation,
    /// For each kind, the kind whose twin it is. Kinds that conditions name are their own.
    pub(crate) originals: Vec<u8>,
}

impl Mirror {
    /// A symmetry that shows the patterns of `collection` other pieces, if one is soon found.
    pub(super) fn new(
        definition: &Definition,
        objective: &Objective,
        collection: &Collection,
    ) -> Option<Self> {
        let Objective { pieces, goal } = objective;
        let is_whole = |pattern: &Pattern| pattern.counted.len() == pieces.0.len();
        if definition.has_costs() || collection.patterns.iter().all(is_whole) {
            return None;
        }
        let (mut seen, mut distinct) = (HashSet::new(), pieces.conditions(definition));
        distinct.retain(|(name, conditions)| seen.insert((definition.effect(*name), conditions.clone())));
        if distinct.len() > MOST_MOVES {
            return None;
        }
        let (moves, conditions): &(Vec<_>, Vec<_>) = &distinct
            .into_iter()
            .map(|(name, conditions)| (definition.effect(name).clone(), conditions))
            .unzip();
        // A table ranks a kind by its orbit and its count, so its twin must have the same.
        let class = |cell: usize| (definition.orbit(cell), goal[cell].map(|kind| pieces.kind(kind)));
        let classes = &classes((0..goal.len()).map(class));
        let mut mirror = None;
        Structure { moves, conditions, goal, bans: &[], classes }.symmetries(
            Order::Descending,
            &mut |symmetry| {
                let is_seen = |pattern: &Pattern| {
                    let twins = pattern.counted.iter().map(|&kind| symmetry.labels[usize::from(kind)]);
                    collection
                        .patterns
                        .iter()
                        .any(|other| twins.clone().all(|twin| other.counted.contains(&twin)))
                };
                if collection.patterns.iter().all(is_seen) {
                    return Continue(());
                }
                let sources = Permutation::from_sources(symmetry.cells.iter().map(|&cell| cell.into()));
                mirror = Some(Self { sources, originals: symmetry.labels });
                Break(())
            },
        );
        mirror
    }
}
