//! What filters derive from the moves and the goal of an objective.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use crate::definition::task;
use crate::filters::axes::Axes;
use crate::filters::filter::Filter;
use crate::filters::hash::Hasher;
use crate::filters::pruning::Pruning;
use crate::group::symmetry::Symmetries;
use crate::group::{Permutation, Pieces};
use crate::{Definition, Move, Objective, Wanted};
use fewest_ida::History;
use fewest_space::ColdSort;

/// More moves than this, or a larger table of their hashes, would cost more than filters gain.
const MOST_MOVES: usize = 512;
const MOST_TERMS: usize = 1 << 19;
/// The hash covers inverses only in a group so large that the collisions which that brings are rare.
const LEAST_WITH_INVERSES: f64 = 1e17;
/// Where positions are banned, the size of deep layers is guessed from this many positions.
const MEASURED: usize = 1 << 11;
const DEEPEST: usize = 100;
const MOST_ENTRIES: f64 = 1e12;

/// A position near the goal, and the history of the pruning there.
pub(crate) type Seed = (Vec<u8>, History);

pub(crate) struct Analysis {
    pieces: Pieces,
    /// The goal in kinds.
    kinds: Vec<u8>,
    /// The label of each kind, where a file has told the pieces apart already.
    labels: Option<Vec<u8>>,
    /// The goal in the labels of [`Analysis::relabel`], and the bans in order.
    pub(crate) goal: Vec<u8>,
    pub(crate) bans: Vec<(u8, u8)>,
    /// At least the number of positions.
    pub(crate) arrangements: f64,
    /// The moves that differ from all before them, and their names.
    pub(crate) moves: Vec<Permutation>,
    pub(crate) names: Vec<Move>,
    pub(crate) pruning: Pruning,
    pub(crate) hasher: Hasher,
    pub(crate) symmetries: Symmetries,
    /// Roughly the positions at each depth, one for each set of images, as deep as a filter is of use.
    pub(crate) layers: Vec<f64>,
    pub(crate) covers_inverse: bool,
    /// Where there are any, the filters hold double cosets.
    pub(crate) axes: Option<Axes>,
    /// The filters that some tier still holds, by depth.
    pub(crate) filters: Mutex<HashMap<usize, std::sync::Weak<Filter>>>,
}

impl Analysis {
    /// The `Err` says why filters cannot guide the searches of `objective`.
    pub(crate) fn new(definition: &Definition, objective: &Objective) -> Result<Self, &'static str> {
        if !definition.turns_pieces() {
            return Err("its moves turn no pieces");
        }
        let mut seen = HashSet::new();
        let distinct = definition.moves().filter(|&(_, _, effect)| seen.insert(effect));
        let (names, moves): (Vec<_>, Vec<_>) =
            distinct.map(|(name, _, effect)| (name, effect.clone())).unzip();
        let moved: usize = moves.iter().map(|effect| effect.moved().count()).sum();
        if moves.len() > MOST_MOVES || moved * definition.cells() > 3 * MOST_TERMS {
            return Err("it has too many moves");
        }
        if moves.is_empty() || !moves.iter().all(|effect| seen.contains(&effect.inverse())) {
            return Err("its moves do nothing, or cannot be undone by others");
        }
        let kinds =
            Wanted::<256>::new(definition, objective).only().ok_or("its goal is more than one position")?;
        let (pieces, kinds) = (Pieces::new(&moves), kinds.0[..definition.cells()].to_vec());
        let goal = pieces.relabel(&kinds, &kinds).expect("a goal has its own pieces");
        let mut labels = vec![0; kinds.len()];
        kinds.iter().zip(&goal).for_each(|(&kind, &label)| labels[usize::from(kind)] = label);
        let is_one_to_one = kinds.iter().zip(&goal).all(|(&kind, &label)| labels[usize::from(kind)] == label);
        let mut bans = Vec::new();
        for (cell, banned) in objective.pieces.bans(definition) {
            let labels = kinds.iter().zip(&goal).filter(|(kind, _)| **kind == banned);
            bans.extend(labels.map(|(_, &label)| (cell, label)));
        }
        bans.cold_sort();
        bans.dedup();
        let arrangements = pieces.arrangements(&goal);
        let (symmetries, has_bans) = (Symmetries::new(&moves, &goal, &bans), !bans.is_empty());
        let all_differ = goal.iter().enumerate().all(|(cell, &label)| usize::from(label) == cell);
        let covers_inverse = all_differ && !has_bans && arrangements >= LEAST_WITH_INVERSES;
        let (pruning, hasher) =
            (Pruning::new(&moves, has_bans), Hasher::new(&goal, &moves, &symmetries, covers_inverse));
        let mut analysis = Self {
            axes: covers_inverse.then(|| Axes::new(&moves, &pieces, &symmetries)).flatten(),
            pieces,
            kinds,
            labels: (definition.is_twisty && is_one_to_one).then_some(labels),
            goal,
            bans,
            arrangements,
            moves,
            names,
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
            layers.extend(
                analysis.pruning.automaton.counts().take(DEEPEST).map(|sequences| sequences / images + 1.0),
            );
        }
        analysis.layers = layers
            .into_iter()
            .enumerate()
            .take_while(|&(depth, count)| depth < 2 || count < MOST_ENTRIES.min(arrangements / images))
            .map(|(_, count)| count)
            .collect();
        Ok(analysis)
    }

    /// A position in labels that tell its pieces apart, unless it has a piece that the goal lacks.
    pub(crate) fn relabel(&self, kinds: &[u8]) -> Option<Vec<u8>> {
        match &self.labels {
            Some(labels) => Some(kinds.iter().map(|&kind| labels[usize::from(kind)]).collect()),
            None => self.pieces.relabel(kinds, &self.kinds),
        }
    }

    #[inline(always)]
    pub(crate) fn allows(&self, label: impl Fn(usize) -> u8) -> bool {
        task::allows(&self.bans, label)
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
        let goal = &self.goal;
        let (mut seen, mut layer, mut before) = (
            HashSet::from([self.symmetries.least_image(goal)]),
            vec![(goal.clone(), self.pruning.automaton.start())],
            1,
        );
        let mut depth = 0;
        loop {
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
                    .map(|(step, effect)| (effect.apply(position), self.pruning.ending_in[step]))
            });
            let next = children
                .filter(|(child, _)| {
                    self.allows(|cell| child[cell]) && seen.insert(self.symmetries.least_image(child))
                })
                .collect();
            before = std::mem::replace(&mut layer, next).len();
            depth += 1;
        }
    }
}
