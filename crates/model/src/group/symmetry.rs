//! Finds the symmetries of a puzzle from its moves, mirrors included.
//!
//! A symmetry renames the cells so that the moves become each other, alike cells of the goal stay alike, and bans
//! become bans. The image of a position is then as far from the goal as it is. Choosing the image of one cell and
//! of a few moves forces all the rest, so backtracking is quick.

use std::collections::{BTreeSet, HashSet};

use foldhash::HashMap;

use crate::group::objective::Objective;
use crate::group::permutation::Permutation;
use crate::group::pieces::classes;

const MOST_SYMMETRIES: usize = 256;
const MOST_WORK: usize = 1 << 23;

#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    /// The image of each cell, of each label and of each move. Two that agree on the moves act alike.
    pub(crate) cells: Vec<u8>,
    pub(crate) labels: Vec<u8>,
    moves: Vec<usize>,
}

impl Symmetry {
    fn then(&self, next: &Self) -> Self {
        let both =
            |first: &[u8], second: &[u8]| first.iter().map(|&image| second[usize::from(image)]).collect();
        Self {
            cells: both(&self.cells, &next.cells),
            labels: both(&self.labels, &next.labels),
            moves: self.moves.iter().map(|&image| next.moves[image]).collect(),
        }
    }
}

/// A group of symmetries. The first is the identity.
pub(crate) struct Symmetries {
    pub(crate) all: Vec<Symmetry>,
    /// The cells that some move changes.
    moving: Vec<usize>,
    /// For each symmetry, the cell whose image each of those is.
    sources: Vec<Vec<u8>>,
}

impl Symmetries {
    /// `moves` all differ.
    pub(crate) fn new(objective: &Objective, moves: &[Permutation]) -> Self {
        let cells = objective.goal.len();
        let moving: Vec<usize> =
            moves.iter().flat_map(Permutation::moved).collect::<BTreeSet<_>>().into_iter().collect();
        let looks = moves
            .iter()
            .map(|effect| [effect.moved().count(), effect.then(effect).moved().count()])
            .collect();
        let mut search = Search { objective, moves, moving: &moving, looks, found: Vec::new(), work: 0 };
        search.extend(Partial {
            cells: Map::new(cells),
            labels: Map::new(cells),
            moves: Map::new(moves.len()),
        });
        let same = Vec::from(Permutation::identity(cells).sources());
        let (mut all, mut generators) = (
            vec![Symmetry { cells: same.clone(), labels: same, moves: (0..moves.len()).collect() }],
            Vec::new(),
        );
        // A search that was cut short has found only some, and those need not make a group.
        for symmetry in search.found {
            if all.iter().all(|known| known.moves != symmetry.moves) {
                generators.push(symmetry);
                match closure(&all[0], &generators) {
                    Some(larger) => all = larger,
                    None => break,
                }
            }
        }
        let sources = |symmetry: &Symmetry| {
            let undo = Permutation::from_sources(symmetry.cells.iter().map(|&image| image.into())).inverse();
            moving.iter().map(|&cell| undo.source(cell) as u8).collect()
        };
        Self { sources: all.iter().map(sources).collect(), all, moving }
    }

    /// The least image of a position that the goal reaches, on the cells that move.
    pub(crate) fn least_image(&self, position: &[u8]) -> Vec<u8> {
        let mut least: Vec<u8> = self.moving.iter().map(|&cell| position[cell]).collect();
        for (symmetry, sources) in self.all.iter().zip(&self.sources).skip(1) {
            let image = sources.iter().map(|&cell| symmetry.labels[usize::from(position[usize::from(cell)])]);
            if image.clone().lt(least.iter().copied()) {
                least = image.collect();
            }
        }
        least
    }

    /// The number of cosets of a subgroup that has at most `most`, and the coset of each symmetry. Following all
    /// symmetries by any one only permutes the cosets. The subgroup is chosen so that few symmetries permute none.
    pub(crate) fn cosets(&self, most: usize) -> (usize, Vec<usize>) {
        let (order, numbers): (_, HashMap<&[usize], usize>) =
            (self.all.len(), self.all.iter().map(|symmetry| &symmetry.moves[..]).zip(0..).collect());
        let product = |one: &Symmetry, other: &Symmetry| {
            numbers[&one.moves.iter().map(|&image| other.moves[image]).collect::<Vec<_>>()[..]]
        };
        let then: Vec<Vec<usize>> =
            self.all.iter().map(|one| self.all.iter().map(|other| product(one, other)).collect()).collect();
        let (mut best, mut tried) = (((0, 1), vec![0; order]), BTreeSet::new());
        for generators in (0..order).flat_map(|one| (one..order).map(move |other| [one, other])) {
            let (mut members, mut is_member, mut next) = (vec![0], [false; MOST_SYMMETRIES], 0);
            is_member[0] = true;
            while next < members.len() {
                members.extend(
                    generators
                        .map(|generator| then[members[next]][generator])
                        .into_iter()
                        .filter(|&member| !std::mem::replace(&mut is_member[member], true)),
                );
                next += 1;
            }
            if order > most * members.len() || !tried.insert(is_member) {
                continue;
            }
            let cosets = classes(
                (0..order).map(|symmetry| members.iter().map(|&member| then[symmetry][member]).min()),
            );
            let idle = members
                .iter()
                .filter(|&&member| {
                    (0..order).all(|symmetry| cosets[then[member][symmetry]] == cosets[symmetry])
                })
                .count();
            best = best.max(((order - idle, order / members.len()), cosets));
        }
        (best.0.1, best.1)
    }
}

fn closure(identity: &Symmetry, generators: &[Symmetry]) -> Option<Vec<Symmetry>> {
    let (mut all, mut seen, mut next) = (vec![identity.clone()], HashSet::from([identity.moves.clone()]), 0);
    while next < all.len() && all.len() <= MOST_SYMMETRIES {
        let products: Vec<Symmetry> = generators.iter().map(|generator| all[next].then(generator)).collect();
        all.extend(products.into_iter().filter(|product| seen.insert(product.moves.clone())));
        next += 1;
    }
    (all.len() <= MOST_SYMMETRIES).then_some(all)
}

/// A one-to-one map in the making.
#[derive(Clone)]
struct Map {
    images: Vec<Option<u16>>,
    is_taken: Vec<bool>,
}

impl Map {
    fn new(size: usize) -> Self {
        Self { images: vec![None; size], is_taken: vec![false; size] }
    }

    fn get(&self, item: usize) -> Option<usize> {
        self.images[item].map(usize::from)
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.images.len()).filter_map(|item| Some((item, self.get(item)?)))
    }

    fn admits(&self, item: usize, image: usize) -> bool {
        self.get(item).map_or(!self.is_taken[image], |known| known == image)
    }

    /// Whether the pair is new, unless it contradicts another.
    fn set(&mut self, item: usize, image: usize) -> Option<bool> {
        self.admits(item, image).then(|| {
            self.is_taken[image] = true;
            self.images[item].replace(image as u16).is_none()
        })
    }

    /// What has no image is its own.
    fn whole(&self) -> Vec<u8> {
        (0..self.images.len()).map(|item| self.get(item).unwrap_or(item) as u8).collect()
    }
}

#[derive(Clone)]
struct Partial {
    cells: Map,
    labels: Map,
    moves: Map,
}

struct Search<'a> {
    objective: &'a Objective,
    moves: &'a [Permutation],
    moving: &'a [usize],
    /// What a move has in common with its images.
    looks: Vec<[usize; 2]>,
    found: Vec<Symmetry>,
    work: usize,
}

impl Search<'_> {
    /// Tells whether it found a symmetry.
    fn extend(&mut self, partial: Partial) -> bool {
        let open = || (0..self.moves.len()).filter(|&step| partial.moves.get(step).is_none());
        let is_whole = open().next().is_none();
        let mut has_found = false;
        if let Some(step) =
            open().find(|&step| self.moves[step].moved().any(|cell| partial.cells.get(cell).is_some()))
        {
            for image in 0..self.moves.len() {
                let pairs = || {
                    partial
                        .cells
                        .pairs()
                        .map(|(cell, twin)| (self.moves[step].source(cell), self.moves[image].source(twin)))
                };
                if self.work < MOST_WORK
                    && self.looks[step] == self.looks[image]
                    && partial.moves.admits(step, image)
                    && pairs().all(|(cell, twin)| partial.cells.admits(cell, twin))
                {
                    let (mut next, pairs) = (partial.clone(), pairs().collect());
                    next.moves.set(step, image);
                    has_found |= self.force(next, pairs).is_some_and(|next| self.extend(next));
                }
            }
        } else if let Some(&cell) = self.moving.iter().find(|&&cell| partial.cells.get(cell).is_none()) {
            for &twin in self.moving {
                if self.work < MOST_WORK && !(is_whole && has_found) && partial.cells.admits(cell, twin) {
                    has_found |=
                        self.force(partial.clone(), vec![(cell, twin)]).is_some_and(|next| self.extend(next));
                }
            }
        } else {
            let (cells, labels, bans) = (partial.cells.whole(), partial.labels.whole(), &self.objective.bans);
            let image = |&(cell, label): &(u8, u8)| (cells[usize::from(cell)], labels[usize::from(label)]);
            has_found = bans
                .iter()
                .filter(|ban| self.moving.contains(&ban.0.into()))
                .all(|ban| bans.binary_search(&image(ban)).is_ok());
            self.found.extend(has_found.then(|| Symmetry {
                cells,
                labels,
                moves: partial.moves.pairs().map(|(_, image)| image).collect(),
            }));
        }
        has_found
    }

    /// Gives some cells their images, and so all that the moves with images lead to.
    fn force(&mut self, mut partial: Partial, mut pairs: Vec<(usize, usize)>) -> Option<Partial> {
        self.work += self.moving.len();
        while let Some((cell, twin)) = pairs.pop() {
            self.work += 1;
            if partial.cells.set(cell, twin)? {
                partial.labels.set(self.objective.goal[cell].into(), self.objective.goal[twin].into())?;
                pairs.extend(
                    partial
                        .moves
                        .pairs()
                        .map(|(step, image)| (self.moves[step].source(cell), self.moves[image].source(twin))),
                );
            }
        }
        Some(partial)
    }
}
