//! Chooses which kinds each pattern database keeps.

use std::collections::VecDeque;
use std::fmt;

use fewest_space::ColdSort;

use crate::{Definition, Objective, PieceCounts};

/// The most ways to place the free kinds of a sum, which one thread walks without a pause.
const MOST_FREE_PLACEMENTS: u64 = 1 << 16;

/// The most tables of a maximum, each of which is read at every node.
const MOST_MAXIMISED: usize = 8;

/// The kinds that one table keeps. In each orbit the others are merged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// The table has an entry for each placement of these.
    pub(crate) counted: Vec<u8>,
    /// In a sum, the kinds that conditions name. A move costs only if it displaces a counted piece, and an
    /// entry is the least over the places of these. Without them every move costs 1.
    pub(crate) free: Vec<u8>,
}

impl Pattern {
    /// The bytes of the table.
    pub fn entries(&self, objective: &Objective) -> u64 {
        objective.pieces.placements(self.counted.iter().copied())
    }

    /// What stands for each kind in its build, and those kinds with their counts, the counted ones first.
    pub(super) fn merging(&self, pieces: &PieceCounts) -> (Vec<u8>, Vec<(u8, u16)>) {
        let mut kinds = pieces.counts(&[&self.counted[..], &self.free].concat());
        let (kept, mut merged) = (kinds.len(), Vec::new());
        for (index, kind) in pieces.kinds() {
            let is_kept = kinds[..kept].iter().any(|&(other, _)| other == index);
            match kinds[kept..].iter_mut().find(|(other, _)| pieces.kind(*other).orbit == kind.orbit) {
                _ if is_kept => merged.push(index),
                Some((other, count)) => {
                    *count += kind.count;
                    merged.push(*other);
                }
                None => {
                    kinds.push((index, kind.count));
                    merged.push(index);
                }
            }
        }
        (merged, kinds)
    }

    /// The states that its build visits.
    pub fn states(&self, objective: &Objective) -> u64 {
        objective.pieces.placements(self.counted.iter().chain(&self.free).copied())
    }
}

/// Kinds count from 1. With the digest of the objective, this says all that the entries depend on.
impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |kinds: &[u8]| kinds.iter().map(|&kind| format!(" {}", u16::from(kind) + 1)).collect::<String>();
        write!(out, "pattern{}", list(&self.counted))?;
        if self.free.is_empty() { Ok(()) } else { write!(out, ", free{}", list(&self.free)) }
    }
}

/// The patterns of one heuristic: a sum if they have free kinds, and otherwise a maximum.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collection {
    /// In a sum no kind is counted twice.
    pub patterns: Vec<Pattern>,
}

impl Collection {
    /// Patterns whose builds visit at most `most_states` each.
    pub fn new(definition: &Definition, objective: &Objective, most_states: u64) -> Self {
        let pieces = &objective.pieces;
        let all = pieces.kinds().map(|(index, _)| index);
        if pieces.arrangements() <= most_states {
            return Self { patterns: vec![Pattern { counted: all.collect(), free: Vec::new() }] };
        }
        let (guards, mut wanted): (Vec<u8>, Vec<u8>) = all
            .filter(|&kind| pieces.kind(kind).guard.is_some() || objective.goal.contains(&Some(kind)))
            .partition(|&kind| pieces.kind(kind).guard.is_some());
        wanted.retain(|&kind| pieces.placements([kind]) > 1);
        wanted.cold_sort_by_key(|&kind| pieces.kind(kind).orbit);
        let fits = |kinds: &[u8]| pieces.placements(kinds.iter().copied()) <= most_states;
        let settings = pieces.placements(guards.iter().copied());
        if !guards.is_empty()
            && settings <= MOST_FREE_PLACEMENTS
            && displaces_one_piece(definition, objective)
        {
            let groups =
                compact_groups(definition, objective, &wanted, |group| fits(&[group, &guards].concat()));
            if !groups.is_empty() {
                let patterns = groups.into_iter().map(|counted| Pattern { counted, free: guards.clone() });
                return Self { patterns: patterns.collect() };
            }
        }
        // Where the named kinds are too many to keep, a condition on a merged one holds for all that it
        // merged with.
        let (always, rest) = if settings <= most_states.isqrt() {
            (guards, wanted)
        } else {
            (Vec::new(), [guards, wanted].concat())
        };
        Self {
            patterns: runs(&always, &rest, fits)
                .map(|counted| Pattern { counted, free: Vec::new() })
                .collect(),
        }
    }

    pub(crate) fn is_sum(&self) -> bool {
        self.patterns.iter().any(|pattern| !pattern.free.is_empty())
    }
}

/// Whether every move displaces at most one piece besides those that its conditions fix, so that it is paid
/// for in at most one table.
fn displaces_one_piece(definition: &Definition, objective: &Objective) -> bool {
    objective.pieces.conditions(definition).iter().all(|(name, conditions)| {
        let is_loose = |cell: &usize| conditions.iter().all(|&(tied, _)| usize::from(tied) != *cell);
        definition.effect(*name).moved().filter(is_loose).count() <= 1
    })
}

/// `always` with one run of `kinds` after another, each as long as fits. The last wraps round to the first
/// kinds.
fn runs(always: &[u8], kinds: &[u8], fits: impl Fn(&[u8]) -> bool) -> impl Iterator<Item = Vec<u8>> {
    let mut covered = 0;
    let next_run = move || {
        while covered < kinds.len() {
            let mut run = always.to_vec();
            for &kind in kinds[covered..].iter().chain(&kinds[..covered]) {
                run.push(kind);
                if !fits(&run) {
                    run.pop();
                    break;
                }
            }
            covered += (run.len() - always.len()).max(1);
            if run.len() > always.len() {
                return Some(run);
            }
        }
        None
    };
    std::iter::from_fn(next_run).take(MOST_MAXIMISED)
}

/// Parts `kinds` into groups whose goals lie close together, since those are the pieces that hinder each
/// other.
fn compact_groups(
    definition: &Definition,
    objective: &Objective,
    kinds: &[u8],
    fits: impl Fn(&[u8]) -> bool,
) -> Vec<Vec<u8>> {
    let closeness = closeness(definition, objective);
    let pull = |kind: u8, group: &[u8]| -> u64 {
        let others = group.iter().filter(|&&other| other != kind);
        others.map(|&other| closeness[usize::from(kind)][usize::from(other)]).sum()
    };
    let mut left: Vec<u8> = kinds.iter().copied().filter(|&kind| fits(&[kind])).collect();
    let mut groups = Vec::new();
    // Each group grows from the most remote kind that is left.
    while let Some(remote) = (0..left.len()).min_by_key(|&place| pull(left[place], &left)) {
        let mut group = vec![left.remove(remote)];
        while let Some(nearest) = (0..left.len()).max_by_key(|&place| pull(left[place], &group))
            && fits(&[&group[..], &[left[nearest]]].concat())
        {
            group.push(left.remove(nearest));
        }
        groups.push(group);
    }
    let places: Vec<(usize, usize)> = groups
        .iter()
        .enumerate()
        .flat_map(|(index, group)| (0..group.len()).map(move |nth| (index, nth)))
        .collect();
    let mut has_gained = true;
    while std::mem::take(&mut has_gained) {
        for (&(first, i), &(second, j)) in
            places.iter().flat_map(|one| places.iter().map(move |other| (one, other)))
        {
            let (one, other) = (groups[first][i], groups[second][j]);
            let now = pull(one, &groups[first]) + pull(other, &groups[second]) + 2 * pull(one, &[other]);
            if first < second
                && objective.pieces.kind(one) == objective.pieces.kind(other)
                && pull(one, &groups[second]) + pull(other, &groups[first]) > now
            {
                (groups[first][i], groups[second][j], has_gained) = (other, one, true);
            }
        }
    }
    groups.iter_mut().for_each(|group| group.cold_sort());
    groups
}

/// For each two kinds, a weight that falls with the square of the moves between their goals.
fn closeness(definition: &Definition, objective: &Objective) -> Vec<Vec<u64>> {
    let mut neighbours = vec![Vec::new(); definition.cells()];
    for (_, _, effect) in definition.moves() {
        for cell in effect.moved() {
            neighbours[cell].push(effect.source(cell));
            neighbours[effect.source(cell)].push(cell);
        }
    }
    let mut closeness = vec![vec![0; objective.pieces.0.len()]; objective.pieces.0.len()];
    for (home, kind) in objective.goal.iter().enumerate().filter_map(|(cell, kind)| Some((cell, (*kind)?))) {
        let (mut is_seen, mut queue) = (vec![false; neighbours.len()], VecDeque::from([(home, 0_u64)]));
        is_seen[home] = true;
        while let Some((cell, distance)) = queue.pop_front() {
            if let Some(other) = objective.goal[cell].filter(|_| cell != home) {
                closeness[usize::from(kind)][usize::from(other)] += (1 << 20) / distance.pow(2);
            }
            let fresh = neighbours[cell].iter().filter(|&&next| !std::mem::replace(&mut is_seen[next], true));
            queue.extend(fresh.map(|&next| (next, distance + 1)));
        }
    }
    closeness
}
