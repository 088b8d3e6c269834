//! What the searches of one objective derive from its moves.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use fewest_engine::{Engine, Key};

use crate::group::filter::Filter;
use crate::group::hash::Hasher;
use crate::group::objective::Objective;
use crate::group::permutation::Permutation;
use crate::group::pruning::Pruning;
use crate::group::symmetry::Symmetries;

/// The hash covers inverses only in a group so large that the collisions which that brings are rare.
const LEAST_WITH_INVERSES: f64 = 1e17;
/// Where positions are banned, the size of deep layers is guessed from this many positions.
const MEASURED: usize = 1 << 11;
const DEEPEST: usize = 100;
const MOST_ENTRIES: f64 = 1e12;

/// A position near the goal, and the state of the pruning there.
pub(crate) type Seed = (Vec<u8>, u32);

pub(crate) struct Analysis {
    pub(crate) objective: Objective,
    /// The moves that differ from all before them, and their numbers among all.
    pub(crate) moves: Vec<Permutation>,
    pub(crate) numbers: Vec<usize>,
    pub(crate) pruning: Pruning,
    pub(crate) hasher: Hasher,
    pub(crate) symmetries: Symmetries,
    /// Roughly the positions at each depth, one for each set of images, as deep as a filter is of use.
    pub(crate) layers: Vec<f64>,
    pub(crate) covers_inverse: bool,
    /// The filters that some tier still holds, by depth.
    pub(crate) filters: Mutex<HashMap<usize, std::sync::Weak<Filter>>>,
}

impl Analysis {
    /// That of an objective that has filters.
    pub(crate) fn of(objective: &Objective, engine: &Engine) -> Arc<Self> {
        engine.cache().get(&Key::new(objective.clone()), || Self::new(objective.clone()))
    }

    fn new(objective: Objective) -> Self {
        let mut seen = HashSet::new();
        let (numbers, moves): (Vec<_>, Vec<_>) = objective
            .moves
            .iter()
            .cloned()
            .enumerate()
            .filter(|(_, effect)| !effect.is_identity() && seen.insert(effect.clone()))
            .unzip();
        let (symmetries, arrangements, has_bans) =
            (Symmetries::new(&objective, &moves), objective.arrangements(), !objective.bans.is_empty());
        let covers_inverse = objective.is_free() && !has_bans && arrangements >= LEAST_WITH_INVERSES;
        let (pruning, hasher) =
            (Pruning::new(&moves, has_bans), Hasher::new(&objective, &moves, &symmetries, covers_inverse));
        let mut analysis = Self {
            objective,
            moves,
            numbers,
            pruning,
            hasher,
            symmetries,
            layers: Vec::new(),
            covers_inverse,
            filters: Mutex::default(),
        };
        let (images, mut layers) = (analysis.images(), Vec::new());
        if has_bans {
            analysis.seeds(DEEPEST, MEASURED, |count| layers.push(count as f64));
            while let [.., before, _, last] = layers[..]
                && last > before
                && layers.len() < DEEPEST
            {
                layers.push(last * (last / before).sqrt());
            }
        } else {
            layers
                .extend(analysis.pruning.sequences().take(DEEPEST).map(|sequences| sequences / images + 1.0));
        }
        analysis.layers = layers
            .into_iter()
            .enumerate()
            .take_while(|&(depth, count)| depth < 2 || count < MOST_ENTRIES.min(arrangements / images))
            .map(|(_, count)| count)
            .collect();
        analysis
    }

    /// The images that a position has as a rule.
    pub(crate) fn images(&self) -> f64 {
        self.symmetries.all.len() as f64
    }

    /// One position of each set of images at some depth, and that depth: the deepest up to `deepest` that is reached
    /// before a layer of about `most`. `measure` is told the size of each layer.
    pub(crate) fn seeds(
        &self,
        deepest: usize,
        most: usize,
        mut measure: impl FnMut(usize),
    ) -> (Vec<Seed>, usize) {
        let goal = &self.objective.goal;
        let (mut seen, mut layer, mut before) =
            (HashSet::from([self.symmetries.least_image(goal)]), vec![(goal.clone(), 0)], 1);
        for depth in 0.. {
            measure(layer.len());
            if depth == deepest
                || layer.is_empty()
                || layer.len() * layer.len().div_ceil(before) > most
                || seen.len() > 4 * most
            {
                return (layer, depth);
            }
            let children = layer.iter().flat_map(|(position, _)| {
                self.moves
                    .iter()
                    .enumerate()
                    .map(|(step, effect)| (effect.apply(position), self.pruning.ending_in(step)))
            });
            let next = children
                .filter(|(child, _)| {
                    self.objective.allows(|cell| child[cell])
                        && seen.insert(self.symmetries.least_image(child))
                })
                .collect();
            before = std::mem::replace(&mut layer, next).len();
        }
        unreachable!("the loop has no other end")
    }
}
