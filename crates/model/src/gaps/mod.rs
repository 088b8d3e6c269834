//! A counting bound from neighbours (Helmert, 2010).
//!
//! Some pairs of cells are links. A gap is a link whose two kinds no link of the goal has. A move carries most links to
//! links, so if none makes more than k new ones, the gaps over k are a bound. That holds for any set of links. The ones
//! tried are the cells in their order, as a ring or as a row with a fixed cell beyond either end.

mod kernel;

use fewest_ida::Automaton;

use foldhash::HashSet;

use crate::group::Permutation;
use crate::{Definition, Move, Objective};
pub(crate) use kernel::GapKernel;

/// The cells beyond the ends. Each holds its own number, as the padding of `Cells` does.
const END_CELLS: usize = 2;
/// With more moves than this, their pairs are not examined.
const MOST_PAIRED_MOVES: usize = 512;

/// Two cells, the lower first.
type Link = [u8; 2];

/// What a move does to the links, in the cells before it.
struct Change {
    broken: Vec<Link>,
    joined: Vec<Link>,
}

pub(crate) struct Gaps {
    goal: Vec<u8>,
    links: Vec<Link>,
    /// The most links that a move makes.
    most_joined: usize,
    /// For each kind, those that it is linked with in the goal.
    partners: Vec<Vec<u8>>,
    pub(crate) names: Vec<Move>,
    effects: Vec<Permutation>,
    changes: Vec<Change>,
    pub(crate) automaton: Automaton,
}

impl Gaps {
    pub(crate) const DERIVED: &str = "the bound counts the neighbours that the goal does not have";

    /// `None` unless the bound is likely to beat tables.
    pub(crate) fn strong(definition: &Definition, objective: &Objective) -> Option<Self> {
        let gaps = Self::new(definition, objective)?;
        let breakable = HashSet::from_iter(gaps.changes.iter().flat_map(|change| &change.broken)).len();
        let log_factorial = |count: usize| (1..=count).map(|factor| (factor as f64).ln()).sum::<f64>();
        let alike: f64 = objective.pieces.kinds().map(|(_, kind)| log_factorial(kind.count.into())).sum();
        // Most positions are about this far at least, or there would be too few sequences to reach them.
        let depth = (log_factorial(definition.cells()) - alike) / (gaps.names.len() as f64).ln();
        let partners: usize = gaps.partners.iter().map(Vec::len).sum();
        let share_of_gaps = 1.0 - partners as f64 / gaps.partners.len().pow(2) as f64;
        let is_strong = match gaps.most_joined {
            1 => 2 * breakable >= gaps.links.len() && share_of_gaps > 0.6,
            most => share_of_gaps * breakable as f64 / most as f64 >= 0.8 * depth,
        };
        is_strong.then(|| Self { automaton: pair_automaton(&gaps.effects), ..gaps })
    }

    fn new(definition: &Definition, objective: &Objective) -> Option<Self> {
        let (effects, goal) = (definition.generators()?, objective.exact_goal()?);
        let differ = HashSet::from_iter(&effects).len() == effects.len();
        (differ && !definition.has_costs() && !definition.is_twisty).then_some(())?;
        let [_, after, before] =
            [u8::try_from(goal.len() + END_CELLS).ok()?, goal.len() as u8, goal.len() as u8 + 1];
        let row = Vec::from_iter((1..after).map(|cell| [cell - 1, cell]));
        let (ring, last, first) = ([0, after - 1], [after - 1, after], [0, before]);
        let ends: [&[Link]; 5] = [&[], &[ring], &[last], &[first], &[first, last]];
        let layouts = ends.into_iter().filter(|_| after > 2).map(|ends| {
            let links = [&row, ends].concat();
            let changes = Vec::from_iter(effects.iter().map(|effect| change(&links, effect)));
            (changes.iter().map(|change| change.joined.len()).max().unwrap_or(0), links, changes)
        });
        let (most_joined, links, changes) = layouts
            .filter(|(most, ..)| *most > 0)
            .min_by_key(|(most, links, _)| (*most, usize::MAX - links.len()))?;
        let mut partners = vec![Vec::new(); goal.len() + END_CELLS];
        for link in &links {
            let [one, other] = link.map(|cell| kind_on(&goal, cell));
            for (kind, partner) in [(one, other), (other, one)] {
                if !partners[usize::from(kind)].contains(&partner) {
                    partners[usize::from(kind)].push(partner);
                }
            }
        }
        let names = definition.moves().map(|(name, ..)| name).collect();
        Some(Self {
            goal,
            links,
            most_joined,
            partners,
            names,
            effects,
            changes,
            automaton: Automaton::default(),
        })
    }

    /// The cells that its kernel needs.
    pub(crate) fn width(&self) -> usize {
        self.partners.len()
    }

    fn count(&self, kinds: &[u8]) -> usize {
        let is_gap = |link: &&Link| {
            let [one, other] = link.map(|cell| kind_on(kinds, cell));
            !self.partners[usize::from(one)].contains(&other)
        };
        self.links.iter().filter(is_gap).count()
    }
}

fn kind_on(kinds: &[u8], cell: u8) -> u8 {
    kinds.get(usize::from(cell)).copied().unwrap_or(cell)
}

fn change(links: &[Link], effect: &Permutation) -> Change {
    let source = |link: &Link| {
        let [one, other] = link.map(|cell| kind_on(effect.sources(), cell));
        [one.min(other), one.max(other)]
    };
    let sources = Vec::from_iter(links.iter().map(source));
    let without = |all: &[Link], some: &[Link]| {
        let some = HashSet::from_iter(some);
        all.iter().copied().filter(|link| !some.contains(link)).collect()
    };
    Change { broken: without(links, &sources), joined: without(&sources, links) }
}

/// Refuses a move that undoes the last, or that commutes with it and could have come first.
fn pair_automaton(effects: &[Permutation]) -> Automaton {
    if effects.len() > MOST_PAIRED_MOVES {
        return Automaton::default();
    }
    let is_redundant = |&[first, second]: &[usize; 2]| {
        let (one, other) = (&effects[first], &effects[second]);
        let (mut cells, source) = (0..one.sources().len(), |cell| one.source(other.source(cell)));
        cells.clone().all(|cell| source(cell) == cell)
            || second < first && cells.all(|cell| source(cell) == other.source(one.source(cell)))
    };
    let pairs = (0..effects.len()).flat_map(|first| (0..effects.len()).map(move |second| [first, second]));
    Automaton::new(effects.len(), pairs.filter(is_redundant))
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use fewest_engine::SeededRandom;

    use super::*;
    use crate::{Rule, Task};

    #[test]
    fn gaps_are_never_above_a_true_distance() {
        let mut exact = 0;
        for seed in 0..200 {
            let random = &mut SeededRandom::new(seed);
            let labels = Vec::from_iter((0..6).map(|cell| {
                ["A", "B", "C", "D", "E", "F"][if seed % 3 == 0 { random.below(4) } else { cell }]
            }));
            let mut definition = Definition::new(&labels);
            for _ in 0..2 + random.below(4) {
                let (mut sources, first) =
                    (Vec::from_iter(0..6), if seed % 2 == 0 { 0 } else { random.below(4) });
                let part = &mut sources[first..first + 2 + random.below(5 - first)];
                match random.below(6) {
                    0 => part.rotate_left(1),
                    1 => random.shuffle(part),
                    _ => part.reverse(),
                }
                let cycles = Permutation::from_sources(sources.into_iter()).cycles();
                definition.add(Rule { name: String::new(), cycles, when: Vec::new() });
            }
            let task = Task::of_position(&definition, &definition.goal());
            let Some(gaps) = Gaps::new(&definition, &task.objective) else { continue };
            let (mut seen, mut queue) = (HashSet::default(), VecDeque::from([(task.start, 0)]));
            while let Some((kinds, distance)) = queue.pop_front() {
                if seen.insert(kinds.clone()) {
                    let bound = gaps.count(&kinds).div_ceil(gaps.most_joined);
                    assert!(bound <= distance, "{kinds:?} of seed {seed}");
                    exact += usize::from(bound == distance && distance > 2);
                    queue.extend(
                        gaps.effects.iter().map(|effect| (effect.inverse().apply(&kinds), distance + 1)),
                    );
                }
            }
        }
        assert!(exact > 500);
    }
}
