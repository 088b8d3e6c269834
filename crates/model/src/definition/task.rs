//! A case with its labels renamed for the search.
//!
//! Labels become kinds. A label whose pieces lie in several orbits is a kind in each. The labels that neither
//! a condition, a ban nor the goal names are one kind. Kinds that conditions name come first, and the others follow
//! in the order of the goal, so that cases which differ only in their names share spaces and tables.

use crate::{Case, Definition, Label, Position};

/// Pieces that the search cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub(crate) orbit: u8,
    pub(crate) count: u16,
    /// The label, if a condition names it.
    pub(crate) guard: Option<Label>,
    /// The label, if a ban names it.
    banned: Option<Label>,
}

/// The pieces of a case, by kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PieceCounts(pub(crate) Vec<Kind>);

impl PieceCounts {
    /// The kind that meets a condition, if there is any.
    pub(crate) fn meeting(&self, definition: &Definition, (cell, label): (u8, Label)) -> Option<u8> {
        let orbit = definition.orbit(cell.into());
        self.0.iter().position(|kind| kind.guard == Some(label) && kind.orbit == orbit).map(|kind| kind as u8)
    }

    /// The conditions of each move that does something and that these pieces allow, in kinds.
    pub(crate) fn conditions(&self, definition: &Definition) -> Vec<(crate::Move, Vec<(u8, u8)>)> {
        let resolve = |when: &[(u8, Label)]| -> Option<Vec<(u8, u8)>> {
            when.iter().map(|&condition| Some((condition.0, self.meeting(definition, condition)?))).collect()
        };
        definition.moves().filter_map(|(step, rule, _)| Some((step, resolve(&rule.when)?))).collect()
    }

    /// The bans in kinds.
    pub(crate) fn bans(&self, definition: &Definition) -> Vec<(u8, u8)> {
        let resolve = |&(cell, label): &(u8, Label)| {
            let is_it =
                |kind: &Kind| kind.banned == Some(label) && kind.orbit == definition.orbit(cell.into());
            Some((cell, self.0.iter().position(is_it)? as u8))
        };
        definition.bans.iter().filter_map(resolve).collect()
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = (u8, &Kind)> + Clone {
        self.0.iter().enumerate().map(|(index, kind)| (index as u8, kind))
    }

    pub(crate) fn kind(&self, kind: u8) -> &Kind {
        &self.0[usize::from(kind)]
    }

    /// Roughly the number of moves from a position.
    pub fn branching(&self, definition: &Definition) -> f64 {
        let share = |&(_, kind): &(u8, u8)| f64::from(self.kind(kind).count) / definition.cells() as f64;
        self.conditions(definition)
            .iter()
            .map(|(_, conditions)| conditions.iter().map(share).product::<f64>())
            .sum::<f64>()
            .max(1.0)
    }

    /// Each of `kinds` with its count.
    pub(crate) fn counts(&self, kinds: &[u8]) -> Vec<(u8, u16)> {
        kinds.iter().map(|&kind| (kind, self.kind(kind).count)).collect()
    }

    /// The number of ways to place `kinds`, or `u64::MAX` if that is no fewer.
    pub(crate) fn placements(&self, kinds: impl IntoIterator<Item = u8>) -> u64 {
        let mut free = [0_u16; 256];
        self.0.iter().for_each(|kind| free[usize::from(kind.orbit)] += kind.count);
        kinds.into_iter().map(|kind| self.kind(kind)).fold(1_u64, |ways, kind| {
            let free = &mut free[usize::from(kind.orbit)];
            *free -= kind.count;
            ways.saturating_mul(binomial(*free + kind.count, kind.count))
        })
    }

    /// The number of arrangements, or `u64::MAX` if that is no fewer. Moves need not reach them all.
    pub fn arrangements(&self) -> u64 {
        self.placements(self.kinds().map(|(kind, _)| kind))
    }
}

/// Whether no cell holds a kind that is banned from it.
#[inline(always)]
pub(crate) fn allows(bans: &[(u8, u8)], kind: impl Fn(usize) -> u8) -> bool {
    bans.iter().all(|&(cell, banned)| kind(cell.into()) != banned)
}

/// Saturates at `u64::MAX`.
pub(crate) fn binomial(from: u16, chosen: u16) -> u64 {
    let Some(left) = from.checked_sub(chosen) else { return 0 };
    let grow =
        |ways: u64, nth| u64::try_from(u128::from(ways) * u128::from(from - nth) / u128::from(nth + 1)).ok();
    (0..chosen.min(left)).try_fold(1, grow).unwrap_or(u64::MAX)
}

/// Some pieces, and where they are wanted. Tables are made for one of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Objective {
    /// The pieces.
    pub pieces: PieceCounts,
    /// The kind that each cell should hold, unless any will do.
    pub goal: Vec<Option<u8>>,
}

impl Objective {
    /// The kinds that conditions name, which come first.
    pub(crate) fn guards(&self) -> &[Kind] {
        &self.pieces.0[..self.pieces.0.partition_point(|kind| kind.guard.is_some())]
    }

    /// The goal, if it leaves no cell open.
    pub fn exact_goal(&self) -> Option<Vec<u8>> {
        self.goal.iter().copied().collect()
    }
}

/// A start and an objective.
#[derive(Clone, Debug)]
pub struct Task {
    /// The kind on each cell.
    pub start: Vec<u8>,
    /// The pieces and the goal.
    pub objective: Objective,
    /// A label of each kind.
    labels: Vec<Label>,
}

impl Task {
    /// `None` if the goal wants a piece on a cell that no moves could take it to.
    pub fn new(definition: &Definition, case: &Case) -> Option<Self> {
        Self::with_unnamed(definition, case, |_| Label::ANY)
    }

    /// The same with every label kept apart, so that [`Task::position`] can name what the search finds.
    pub fn unmerged(definition: &Definition, case: &Case) -> Option<Self> {
        Self::with_unnamed(definition, case, |label| label)
    }

    /// A position as its own goal. Here `?` is a label like any other.
    pub fn of_position(definition: &Definition, position: &Position) -> Self {
        let case = Case { start: position.clone(), goal: position.cells.clone(), is_known_solvable: true };
        Self::unmerged(definition, &case).expect("a position holds its own pieces")
    }

    fn with_unnamed(definition: &Definition, case: &Case, unnamed: impl Fn(Label) -> Label) -> Option<Self> {
        let piece = |(cell, &label): (usize, &Label)| (definition.orbit(cell), label);
        let held: Vec<(u8, Label)> = case.start.cells.iter().enumerate().map(piece).collect();
        let mut pieces: Vec<_> =
            definition.guards().iter().copied().filter(|guard| held.contains(guard)).collect();
        let guards = pieces.len();
        let mut wanted = Vec::with_capacity(held.len());
        for piece in case.goal.iter().enumerate().map(piece) {
            wanted.push((piece.1 != Label::ANY).then(|| place_of(&mut pieces, piece)));
        }
        let banned = |label| definition.bans.iter().any(|ban| ban.1 == label).then_some(label);
        let kind_of = |&(orbit, label): &(u8, Label)| {
            let named = pieces.iter().position(|&piece| piece == (orbit, label));
            named.unwrap_or_else(|| place_of(&mut pieces, (orbit, banned(label).unwrap_or(unnamed(label)))))
        };
        let start: Vec<usize> = held.iter().map(kind_of).collect();

        let new_kind = |(index, &(orbit, label))| Kind {
            orbit,
            count: 0,
            guard: (index < guards).then_some(label),
            banned: banned(label),
        };
        let mut kinds: Vec<Kind> = pieces.iter().enumerate().map(new_kind).collect();
        start.iter().for_each(|&kind| kinds[kind].count += 1);
        let mut left: Vec<u16> = kinds.iter().map(|kind| kind.count).collect();
        for &kind in wanted.iter().flatten() {
            left[kind] = left[kind].checked_sub(1)?;
        }
        // Every kind has a piece by now, so there are no more kinds than cells.
        let goal = wanted.into_iter().map(|kind| kind.map(|kind| kind as u8)).collect();
        Some(Self {
            start: start.into_iter().map(|kind| kind as u8).collect(),
            objective: Objective { pieces: PieceCounts(kinds), goal },
            labels: pieces.into_iter().map(|(_, label)| label).collect(),
        })
    }

    /// The position that has these kinds, in the labels of the start that the task was made from.
    pub fn position(&self, start: &Position, kinds: &[u8]) -> Position {
        start.with_cells(kinds.iter().map(|&kind| self.labels[usize::from(kind)]).collect())
    }
}

fn place_of<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
