//! The moves of a definition in one direction, and an index of those that a position may allow.

use std::collections::BTreeSet;

use fewest_encoding::cpu::Avx2;
use fewest_encoding::ones;
use fewest_encoding::ones_of;
use smallvec::SmallVec;

use crate::group::Permutation;
use crate::{Cells, Definition, Move};

/// An index is worth its upkeep only if it spares more tests than this.
const FEW_TESTS: usize = 12;

/// One move, ready to play.
#[derive(Clone, Debug)]
pub(crate) struct Step<const N: usize> {
    pub(crate) sources: Cells<N>,
    pub(crate) name: Move,
    /// A cell whose piece moves: if there is any such cell without a condition, then one of those.
    pub(crate) loose_cell: u8,
    /// The kinds that cells must hold.
    conditions: Box<[(u8, u8)]>,
}

impl<const N: usize> Step<N> {
    pub(crate) fn new(name: Move, effect: &Permutation, conditions: Vec<(u8, u8)>) -> Self {
        let is_tied = |cell: &usize| conditions.iter().any(|&(tied, _)| usize::from(tied) == *cell);
        let loose_cell = effect.moved().min_by_key(is_tied).unwrap_or(0) as u8;
        Self { sources: Cells::new(effect.sources()), name, loose_cell, conditions: conditions.into() }
    }

    /// The move that leads from each result of this one back to where it came from.
    pub(crate) fn backwards(name: Move, effect: &Permutation, conditions: &[(u8, u8)]) -> Self {
        let undo = effect.inverse();
        let after = conditions.iter().map(|&(cell, kind)| (undo.source(cell.into()) as u8, kind));
        Self::new(name, &undo, after.collect())
    }

    #[inline(always)]
    pub(crate) fn is_legal(&self, cells: &Cells<N>) -> bool {
        self.conditions.iter().all(|&(cell, kind)| cells.get(cell) == kind)
    }
}

/// Lists of moves, in move order, that hold every legal one.
#[derive(Clone, Debug)]
enum Index {
    /// One list of all.
    None(Box<[u16]>),
    /// A list for each cell of the only piece of a kind.
    OnePiece { kind: u8, by_cell: Vec<Box<[u16]>> },
    /// A list for each cell of each kind that a first condition names, to be merged with the moves that have
    /// none.
    Merged { always: Box<MoveBits>, by_kind_and_cell: Vec<(u8, Vec<Vec<u16>>)> },
}

type MoveBits = [u64; Definition::MOST_MOVES / 64];

/// Moves in move order.
#[derive(Clone, Debug)]
pub(crate) struct Moves<const N: usize> {
    pub(crate) steps: Vec<Step<N>>,
    index: Index,
    /// Whether every move that the index lists is legal.
    index_decides: bool,
    pub(crate) cpu: Option<Avx2>,
}

impl<const N: usize> Moves<N> {
    /// What the moves do and when, whatever their names and order.
    pub(crate) fn effects(&self) -> BTreeSet<(Cells<N>, BTreeSet<(u8, u8)>)> {
        self.steps.iter().map(|step| (step.sources, step.conditions.iter().copied().collect())).collect()
    }

    /// Moves for positions that hold `counts[kind]` of each kind.
    pub(crate) fn new(steps: Vec<Step<N>>, counts: &[u16]) -> Self {
        let index = match Self::by_one_piece(&steps, counts) {
            Some(index) => index,
            None if steps.iter().filter(|step| !step.conditions.is_empty()).count() > 2 * FEW_TESTS => {
                Self::merged(&steps)
            }
            None => Index::None((0..steps.len() as u16).collect()),
        };
        let indexed = |kind: u8| matches!(index, Index::OnePiece { kind: key, .. } if key == kind);
        let index_decides = steps.iter().flat_map(|step| &step.conditions).all(|&(_, kind)| indexed(kind));
        Self { steps, index, index_decides, cpu: Avx2::detect() }
    }

    pub(crate) fn bytes(&self) -> usize {
        let index = match &self.index {
            Index::None(_) => 0,
            Index::OnePiece { by_cell, .. } => by_cell.iter().map(|list| size_of_val(&**list)).sum(),
            Index::Merged { by_kind_and_cell, .. } => by_kind_and_cell.len() * N * size_of::<Vec<u16>>(),
        };
        index
            + self
                .steps
                .iter()
                .map(|step| 2 * size_of_val(step) + size_of_val(&*step.conditions))
                .sum::<usize>()
    }

    fn by_one_piece(steps: &[Step<N>], counts: &[u16]) -> Option<Index> {
        let mut named = vec![0; counts.len()];
        steps.iter().flat_map(|step| &step.conditions).for_each(|&(_, kind)| named[usize::from(kind)] += 1);
        let kind = (0..counts.len()).filter(|&kind| counts[kind] == 1).max_by_key(|&kind| named[kind])?;
        let conditional = steps.iter().filter(|step| !step.conditions.is_empty()).count();
        let allows = |step: &Step<N>, cell: usize| {
            step.conditions.iter().all(|&(tied, to)| usize::from(to) != kind || usize::from(tied) == cell)
        };
        let list =
            |cell| (0..steps.len() as u16).filter(|&step| allows(&steps[usize::from(step)], cell)).collect();
        (named[kind] > 0 && conditional <= named[kind] + FEW_TESTS)
            .then(|| Index::OnePiece { kind: kind as u8, by_cell: (0..N).map(list).collect() })
    }

    fn merged(steps: &[Step<N>]) -> Index {
        let (mut always, mut lists) = (Box::new([0; _]), std::collections::BTreeMap::new());
        for (place, step) in steps.iter().enumerate() {
            match step.conditions.iter().min_by_key(|&&(_, kind)| kind) {
                None => always[place / 64] |= 1 << (place % 64),
                Some(&(cell, kind)) => {
                    lists.entry(kind).or_insert_with(|| vec![Vec::new(); N])[usize::from(cell)]
                        .push(place as u16);
                }
            }
        }
        Index::Merged { always, by_kind_and_cell: lists.into_iter().collect() }
    }

    /// Calls `visit` with each legal move, in move order.
    #[inline(always)]
    pub(crate) fn for_each_legal(&self, cells: &Cells<N>, mut visit: impl FnMut(&Step<N>)) {
        let merged;
        let candidates: &[u16] = match &self.index {
            Index::None(all) => all,
            Index::OnePiece { kind, by_cell } => &by_cell[cells.find(*kind)],
            Index::Merged { always, by_kind_and_cell } => {
                merged = self.merge(cells, **always, by_kind_and_cell);
                &merged
            }
        };
        for &place in candidates {
            let step = &self.steps[usize::from(place)];
            if self.index_decides || step.is_legal(cells) {
                visit(step);
            }
        }
    }

    #[inline(never)]
    fn merge(
        &self,
        cells: &Cells<N>,
        mut bits: MoveBits,
        lists: &[(u8, Vec<Vec<u16>>)],
    ) -> SmallVec<[u16; 128]> {
        for (kind, by_cell) in lists {
            for word in 0..Cells::<N>::WORDS {
                for &place in ones(cells.holding(*kind, word)).flat_map(|bit| &by_cell[64 * word + bit]) {
                    bits[usize::from(place / 64)] |= 1 << (place % 64);
                }
            }
        }
        ones_of(&bits[..self.steps.len().div_ceil(64)]).map(|place| place as u16).collect()
    }

    #[inline(always)]
    pub(crate) fn play(&self, cells: &Cells<N>, step: &Step<N>) -> Cells<N> {
        cells.shuffled(self.cpu, &step.sources)
    }
}
