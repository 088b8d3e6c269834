//! Finds a symmetry of the moves and the goal, under which the same tables give a second heuristic.

use crate::group::Permutation;
use foldhash::HashSet;

use super::Collection;
use crate::{Definition, Objective};

/// The most cells that the search for a symmetry may look at.
const MOST_WORK: usize = 1 << 22;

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
        if definition.has_costs()
            || collection.patterns.iter().all(|pattern| pattern.counted.len() == objective.pieces.0.len())
        {
            return None;
        }
        let (cells, mut moves) = (definition.cells(), HashSet::default());
        let mut links = vec![vec![0; cells]; cells];
        for (name, conditions) in objective.pieces.conditions(definition) {
            let effect = definition.effect(name);
            if moves.insert((effect.clone(), conditions)) {
                effect.moved().for_each(|cell| links[cell][effect.source(cell)] += 1);
            }
        }
        Search { definition, objective, collection, moves, links, sources: Vec::new(), work: 0 }.extend()
    }
}

struct Search<'a> {
    definition: &'a Definition,
    objective: &'a Objective,
    collection: &'a Collection,
    moves: HashSet<(Permutation, Vec<(u8, u8)>)>,
    /// How many moves bring to each cell what is on each other one.
    links: Vec<Vec<u16>>,
    /// The sources of the first cells.
    sources: Vec<usize>,
    work: usize,
}

impl Search<'_> {
    fn extend(&mut self) -> Option<Mirror> {
        let cells = self.links.len();
        if self.sources.len() == cells {
            return self.confirm();
        }
        // From the last cell down, so that the identity comes late.
        for source in (0..cells).rev() {
            self.work += 1 + self.sources.len();
            if self.work < MOST_WORK && self.may_follow(source) {
                self.sources.push(source);
                if let Some(mirror) = self.extend() {
                    return Some(mirror);
                }
                self.sources.pop();
            }
        }
        None
    }

    fn may_follow(&self, source: usize) -> bool {
        let (cell, links) = (self.sources.len(), &self.links);
        let looks = |cell: usize| {
            let kind = self.objective.goal[cell].map(|kind| self.objective.pieces.kind(kind));
            (
                self.definition.orbit(cell),
                kind,
                links[cell].iter().map(|&count| u32::from(count)).sum::<u32>(),
            )
        };
        let keeps_links = |(other, &image): (usize, &usize)| {
            image != source
                && links[cell][other] == links[source][image]
                && links[other][cell] == links[image][source]
        };
        self.sources.iter().enumerate().all(keeps_links) && looks(cell) == looks(source)
    }

    fn confirm(&mut self) -> Option<Mirror> {
        self.work += self.sources.len() * self.moves.len();
        let sources = Permutation::from_sources(self.sources.iter().copied());
        let mut originals: Vec<u8> = self.objective.pieces.kinds().map(|(index, _)| index).collect();
        let pairs = || {
            self.objective
                .goal
                .iter()
                .zip(sources.apply(&self.objective.goal))
                .filter_map(|(twin, kind)| twin.zip(kind))
        };
        pairs().for_each(|(twin, kind)| originals[usize::from(twin)] = kind);
        let targets = sources.inverse();
        let has_image = |(effect, conditions): &(Permutation, Vec<(u8, u8)>)| {
            let mut conditions: Vec<_> =
                conditions.iter().map(|&(cell, kind)| (targets.source(cell.into()) as u8, kind)).collect();
            conditions.sort();
            self.moves.contains(&(targets.then(effect).then(&sources), conditions))
        };
        let is_new = |kinds: &Vec<u8>| {
            let is_same =
                |other: &Vec<u8>| kinds.iter().all(|&kind| other.contains(&originals[usize::from(kind)]));
            !self.collection.patterns.iter().any(|pattern| is_same(&pattern.counted))
        };
        let is_sound = pairs().all(|(twin, kind)| originals[usize::from(twin)] == kind)
            && originals.iter().collect::<HashSet<_>>().len() == originals.len()
            && self.moves.iter().all(has_image);
        (is_sound && self.collection.patterns.iter().any(|pattern| is_new(&pattern.counted)))
            .then_some(Mirror { sources, originals })
    }
}
