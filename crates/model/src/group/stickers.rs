//! The space of an objective, for the searches that keep their states.

use fewest_encoding::cpu::Avx2;
use fewest_space::{Encodes, Reversal, Reversible, Space};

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

    fn reversal(&self) -> Reversal {
        let is_undone = |[_, undo]: &[Cells<N>; 2]| self.sources.iter().any(|[sources, _]| sources == undo);
        if self.objective.bans.is_empty() && self.sources.iter().all(is_undone) {
            Reversal::Same
        } else {
            Reversal::Listed
        }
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
