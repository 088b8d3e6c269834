//! The space of an objective, for the searches that keep their states.

use fewest_encoding::cpu::Avx2;
use fewest_space::{Encodes, MaybeRanked, Ranked, Reversible, Space};

use crate::group::cells::Cells;
use crate::group::objective::Objective;

pub(crate) struct Stickers<const N: usize> {
    objective: Objective,
    /// The sources of each move, and of what undoes it.
    sources: Vec<[Cells<N>; 2]>,
    cpu: Option<Avx2>,
}

impl<const N: usize> Stickers<N> {
    pub(crate) fn new(objective: &Objective) -> Self {
        let sources = objective
            .moves
            .iter()
            .map(|effect| [Cells::new(effect.sources()), Cells::new(effect.inverse().sources())])
            .collect();
        Self { objective: objective.clone(), sources, cpu: Avx2::detect() }
    }
}

impl<const N: usize> Space for Stickers<N> {
    type State = Cells<N>;
    type Move = usize;

    #[inline(always)]
    fn successors(&self, cells: &Cells<N>, mut visit: impl FnMut(usize, Cells<N>)) {
        for (step, [sources, _]) in self.sources.iter().enumerate() {
            if self.objective.allows(|cell| cells.get(sources.0[cell])) {
                visit(step, cells.shuffled(self.cpu, sources));
            }
        }
    }
}

impl<const N: usize> Reversible for Stickers<N> {
    #[inline(always)]
    fn predecessors(&self, cells: &Cells<N>, mut visit: impl FnMut(Cells<N>)) {
        if self.objective.allows(|cell| cells.0[cell]) {
            self.sources.iter().for_each(|[_, sources]| visit(cells.shuffled(self.cpu, sources)));
        }
    }
}

impl<const N: usize> MaybeRanked for Stickers<N> {
    fn ranked(&self) -> Option<impl Ranked + Reversible<State = Cells<N>, Move = usize>> {
        None::<Unranked<N>>
    }
}

impl<const N: usize> Encodes<Vec<u8>> for Stickers<N> {
    fn encode(&self, labels: &Vec<u8>) -> Cells<N> {
        Cells::new(labels)
    }

    fn decode(&self, cells: &Cells<N>) -> Vec<u8> {
        cells.0[..self.objective.goal.len()].to_vec()
    }
}

/// It has no value, so the searches by rank compile to nothing.
enum Unranked<const N: usize> {}

impl<const N: usize> Space for Unranked<N> {
    type State = Cells<N>;
    type Move = usize;

    fn successors(&self, _: &Cells<N>, _: impl FnMut(usize, Cells<N>)) {}
}

impl<const N: usize> Reversible for Unranked<N> {
    fn predecessors(&self, _: &Cells<N>, _: impl FnMut(Cells<N>)) {}
}

impl<const N: usize> Ranked for Unranked<N> {
    fn size(&self) -> u64 {
        match *self {}
    }

    fn rank(&self, _: &Cells<N>) -> u64 {
        match *self {}
    }

    fn unrank(&self, _: u64) -> Cells<N> {
        match *self {}
    }
}
