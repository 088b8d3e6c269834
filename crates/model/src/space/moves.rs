//! The moves of a definition in one direction, and an index of those that a position may allow.

use fewest_encoding::cpu::Avx2;
use fewest_encoding::{ones, ones_of};
use fewest_space::{ColdSort, Direction};
use foldhash::HashSet;
use smallvec::SmallVec;

use crate::group::Permutation;
use crate::{Cells, Definition, Move, PieceCounts};

/// An index is worth its upkeep only if it spares more tests than this.
const FEW_TESTS: usize = 12;

/// A move in kinds, for any width.
pub(crate) struct Listed {
    pub(crate) name: Move,
    pub(crate) effect: Permutation,
    /// The kinds that cells must hold.
    pub(crate) conditions: Vec<(u8, u8)>,
}

/// The moves that some pieces allow. Backwards, each leads from a result of its move to where that came from.
pub(crate) fn list(definition: &Definition, pieces: &PieceCounts, direction: Direction) -> Vec<Listed> {
    let directed = |(name, mut conditions): (Move, Vec<(u8, u8)>)| {
        let mut effect = definition.effect(name).clone();
        if direction == Direction::Backward {
            effect = effect.inverse();
            conditions.iter_mut().for_each(|(cell, _)| *cell = effect.source((*cell).into()) as u8);
        }
        Listed { name, effect, conditions }
    };
    pieces.conditions(definition).into_iter().map(directed).collect()
}

/// Whether two lists do the same at the same positions, whatever their names and order.
pub(crate) fn are_alike(one: &[Listed], other: &[Listed]) -> bool {
    let unnamed = |Listed { effect, conditions, .. }: &Listed| {
        let mut conditions = conditions.clone();
        conditions.cold_sort();
        (effect.clone(), conditions)
    };
    HashSet::from_iter(one.iter().map(unnamed)) == HashSet::from_iter(other.iter().map(unnamed))
}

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
    fn new(Listed { name, effect, conditions }: Listed) -> Self {
        let is_tied = |cell: &usize| conditions.iter().any(|&(tied, _)| usize::from(tied) == *cell);
        let loose_cell = effect.moved().min_by_key(is_tied).unwrap_or(0) as u8;
        Self { sources: Cells::new(effect.sources()), name, loose_cell, conditions: conditions.into() }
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

impl Index {
    fn new(moves: &[Listed], counts: &[u16]) -> Self {
        let (cells, mut named) = (counts.iter().sum::<u16>().into(), vec![0; counts.len()]);
        moves.iter().flat_map(|step| &step.conditions).for_each(|&(_, kind)| named[usize::from(kind)] += 1);
        let (all, conditional) =
            (0..moves.len() as u16, moves.iter().filter(|step| !step.conditions.is_empty()).count());
        match (0..counts.len()).filter(|&kind| counts[kind] == 1).max_by_key(|&kind| named[kind]) {
            Some(kind) if named[kind] > 0 && conditional <= named[kind] + FEW_TESTS => {
                let allows = |step: u16, cell: usize| {
                    let mut conditions = moves[usize::from(step)].conditions.iter();
                    conditions.all(|&(tied, to)| usize::from(to) != kind || usize::from(tied) == cell)
                };
                let list = |cell| all.clone().filter(|&step| allows(step, cell)).collect();
                Self::OnePiece { kind: kind as u8, by_cell: (0..cells).map(list).collect() }
            }
            _ if conditional > 2 * FEW_TESTS => Self::merged(moves, cells),
            _ => Self::None(all.collect()),
        }
    }

    fn merged(moves: &[Listed], cells: usize) -> Self {
        let (mut always, mut by_kind) = (Box::new([0; _]), vec![Vec::new(); cells]);
        for (place, Listed { conditions, .. }) in moves.iter().enumerate() {
            match conditions.iter().min_by_key(|&&(_, kind)| kind) {
                None => always[place / 64] |= 1 << (place % 64),
                Some(&(cell, kind)) => {
                    let by_cell = &mut by_kind[usize::from(kind)];
                    by_cell.resize(cells, Vec::new());
                    by_cell[usize::from(cell)].push(place as u16);
                }
            }
        }
        let lists = (0..=u8::MAX).zip(by_kind).filter(|(_, by_cell)| !by_cell.is_empty());
        Self::Merged { always, by_kind_and_cell: lists.collect() }
    }

    /// Whether every move that it lists is legal.
    fn decides(&self, moves: &[Listed]) -> bool {
        let is_indexed = |kind: u8| matches!(*self, Self::OnePiece { kind: key, .. } if key == kind);
        moves.iter().flat_map(|step| &step.conditions).all(|&(_, kind)| is_indexed(kind))
    }
}

/// Moves in move order.
#[derive(Clone, Debug)]
pub(crate) struct Moves<const N: usize> {
    pub(crate) steps: Vec<Step<N>>,
    index: Index,
    index_decides: bool,
    pub(crate) cpu: Option<Avx2>,
}

impl<const N: usize> Moves<N> {
    /// Moves for positions that hold `counts[kind]` of each kind.
    pub(crate) fn new(moves: Vec<Listed>, counts: &[u16]) -> Self {
        let index = Index::new(&moves, counts);
        let index_decides = index.decides(&moves);
        Self { steps: moves.into_iter().map(Step::new).collect(), index, index_decides, cpu: Avx2::detect() }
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
