//! Finds the symmetries of a puzzle from its moves, mirrors included.
//!
//! A symmetry renames the cells so that the moves become each other, conditions included, alike cells of the goal
//! stay alike, and bans become bans. The image of a position is then as far from the goal as it is. Choosing the
//! image of one cell and of a few moves forces all the rest, so backtracking is quick.

use std::collections::HashSet;
use std::ops::ControlFlow;

use foldhash::HashMap;

use crate::group::Permutation;
use crate::group::pieces::classes;

const MOST_SYMMETRIES: usize = 256;
const MOST_WORK: usize = 1 << 23;

/// What a symmetry must keep.
pub(crate) struct Structure<'a> {
    pub(crate) moves: &'a [Permutation],
    /// For each move, the labels that cells must hold. No two moves agree in both effect and conditions.
    pub(crate) conditions: &'a [Vec<(u8, u8)>],
    pub(crate) goal: &'a [Option<u8>],
    /// In order.
    pub(crate) bans: &'a [(u8, u8)],
    /// A cell and its image have the same class.
    pub(crate) classes: &'a [usize],
}

/// Which images of a cell are tried first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// The identity comes first.
    Ascending,
    /// The identity comes late.
    Descending,
}

impl Structure<'_> {
    /// Visits the symmetries that are soon found.
    pub(crate) fn symmetries(&self, order: Order, visit: &mut dyn FnMut(Symmetry) -> ControlFlow<()>) {
        let looks = |(effect, conditions): (&Permutation, &Vec<_>)| {
            [effect.moved().count(), effect.then(effect).moved().count(), conditions.len()]
        };
        let looks = self.moves.iter().zip(self.conditions).map(looks).collect();
        let [cells, mut labels, moves] =
            [self.goal.len(), self.goal.len(), self.moves.len()].map(Injection::new);
        let moving = &Permutation::moved_by(self.moves);
        // A cell that never moves is its own image, and so is its label.
        for &label in
            (0..self.goal.len()).filter(|cell| !moving.contains(cell)).flat_map(|cell| &self.goal[cell])
        {
            labels.set(label.into(), label.into());
        }
        Finder { structure: self, moving, order, looks, visit, work: 0 }.extend(Draft {
            cells,
            labels,
            moves,
        });
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    /// The image of each cell, of each label and of each move. Two that agree on the moves act alike.
    pub(crate) cells: Vec<u8>,
    pub(crate) labels: Vec<u8>,
    pub(crate) moves: Vec<usize>,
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
    /// Those of moves that all differ and have no conditions.
    pub(crate) fn new(moves: &[Permutation], goal: &[u8], bans: &[(u8, u8)]) -> Self {
        let (cells, goal) = (goal.len(), &Vec::from_iter(goal.iter().copied().map(Some)));
        let structure = Structure {
            moves,
            conditions: &vec![Vec::new(); moves.len()],
            goal,
            bans,
            classes: &vec![0; cells],
        };
        let same = Vec::from(Permutation::identity(cells).sources());
        let (mut all, mut generators) = (
            vec![Symmetry { cells: same.clone(), labels: same, moves: (0..moves.len()).collect() }],
            Vec::new(),
        );
        // A search that was cut short has found only some, and those need not make a group.
        structure.symmetries(Order::Ascending, &mut |symmetry| {
            if all.iter().all(|known| known.moves != symmetry.moves) {
                generators.push(symmetry);
                let Some(larger) = closure(&all[0], &generators) else { return ControlFlow::Break(()) };
                all = larger;
            }
            ControlFlow::Continue(())
        });
        let moving = Permutation::moved_by(moves);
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
        let (mut best, mut tried) = (((0, 1), vec![0; order]), HashSet::new());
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
struct Injection {
    images: Vec<Option<u16>>,
    is_taken: Vec<bool>,
}

impl Injection {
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
struct Draft {
    cells: Injection,
    labels: Injection,
    moves: Injection,
}

struct Finder<'a> {
    structure: &'a Structure<'a>,
    moving: &'a [usize],
    order: Order,
    /// What a move has in common with its images.
    looks: Vec<[usize; 3]>,
    visit: &'a mut dyn FnMut(Symmetry) -> ControlFlow<()>,
    work: usize,
}

impl Finder<'_> {
    /// Tells whether it found a symmetry.
    fn extend(&mut self, draft: Draft) -> bool {
        let (moves, moving) = (self.structure.moves, self.moving);
        let open = || (0..moves.len()).filter(|&step| draft.moves.get(step).is_none());
        let (is_whole, mut has_found) = (open().next().is_none(), false);
        self.work += moves.len();
        if let Some(step) =
            open().find(|&step| moves[step].moved().any(|cell| draft.cells.get(cell).is_some()))
        {
            for image in 0..moves.len() {
                let pairs = || {
                    draft
                        .cells
                        .pairs()
                        .map(|(cell, twin)| (moves[step].source(cell), moves[image].source(twin)))
                };
                if self.work < MOST_WORK
                    && self.looks[step] == self.looks[image]
                    && draft.moves.admits(step, image)
                    && pairs().all(|(cell, twin)| draft.cells.admits(cell, twin))
                {
                    let (mut next, pairs) = (draft.clone(), pairs().collect());
                    next.moves.set(step, image);
                    let next =
                        self.force(next, pairs).filter(|next| self.may_keep_conditions(next, step, image));
                    has_found |= next.is_some_and(|next| self.extend(next));
                }
            }
        } else if let Some(&cell) = moving.iter().find(|&&cell| draft.cells.get(cell).is_none()) {
            for place in 0..moving.len() {
                let twin =
                    moving[if self.order == Order::Ascending { place } else { moving.len() - 1 - place }];
                if self.work < MOST_WORK && !(is_whole && has_found) && draft.cells.admits(cell, twin) {
                    has_found |=
                        self.force(draft.clone(), vec![(cell, twin)]).is_some_and(|next| self.extend(next));
                }
            }
        } else if let Some(symmetry) = self.confirm(&draft) {
            has_found = true;
            if (self.visit)(symmetry).is_break() {
                self.work = MOST_WORK;
            }
        }
        has_found
    }

    /// Gives some cells their images, and so all that the moves with images lead to.
    fn force(&mut self, mut draft: Draft, mut pairs: Vec<(usize, usize)>) -> Option<Draft> {
        let Structure { moves, goal, classes, .. } = self.structure;
        self.work += self.moving.len();
        while let Some((cell, twin)) = pairs.pop() {
            self.work += 1;
            if draft.cells.set(cell, twin)? {
                match (goal[cell], goal[twin]) {
                    _ if classes[cell] != classes[twin] => return None,
                    (Some(label), Some(image)) => _ = draft.labels.set(label.into(), image.into())?,
                    (None, None) => {}
                    _ => return None,
                }
                let sources =
                    |(step, image): (usize, usize)| (moves[step].source(cell), moves[image].source(twin));
                pairs.extend(draft.moves.pairs().map(sources));
            }
        }
        Some(draft)
    }

    /// Moves of one effect may differ only in the cells that they test, so those are compared early.
    fn may_keep_conditions(&self, draft: &Draft, step: usize, image: usize) -> bool {
        let conditions = self.structure.conditions;
        let mut twins = conditions[step].iter().filter_map(|&(cell, _)| draft.cells.get(cell.into()));
        twins.all(|twin| conditions[image].iter().any(|&(cell, _)| usize::from(cell) == twin))
    }

    /// The symmetry of a whole draft, if it keeps the bans and the conditions.
    fn confirm(&self, draft: &Draft) -> Option<Symmetry> {
        let Structure { conditions, bans, .. } = self.structure;
        let (cells, labels) = (draft.cells.whole(), draft.labels.whole());
        let image = |&(cell, label): &(u8, u8)| (cells[usize::from(cell)], labels[usize::from(label)]);
        let mut moving_bans = bans.iter().filter(|ban| self.moving.contains(&ban.0.into()));
        let is_kept = moving_bans.all(|ban| bans.binary_search(&image(ban)).is_ok())
            && draft.moves.pairs().all(|(step, twin)| {
                conditions[step].iter().all(|condition| conditions[twin].contains(&image(condition)))
            });
        is_kept.then(|| Symmetry {
            cells,
            labels,
            moves: draft.moves.pairs().map(|(_, image)| image).collect(),
        })
    }
}
