//! Short solutions for a defined puzzle.

use std::sync::Arc;

use fewest_best_first::Scored;
use fewest_engine::{Engine, Key};
use fewest_group::ChainSolver;
use fewest_space::{Approximator, Budget, Encodes, Goal};

use crate::{Case, Cells, Defined, Move, Packed, Task, Wanted, with_width};

pub(super) fn approximator<'a>(
    domain: &'a Defined,
    case: &Case,
    engine: &'a Engine,
) -> Option<Box<dyn Approximator<Move> + 'a>> {
    let Task { start, objective, .. } = Task::new(&domain.0, case)?;
    Some(with_width!(domain.0.cells(), |N| fewest_best_first::approximator(move || {
        let effects = || domain.0.moves().map(|(_, _, effect)| effect.clone()).collect::<Vec<_>>();
        let chain = || engine.cache().get(&Key::new(domain.0.clone()), || ChainSolver::new(effects()));
        Guided::<N> {
            space: domain.packed(&objective.pieces, engine),
            start: Cells::new(&start),
            wanted: Wanted::new(&domain.0, &objective),
            guide: fewest_group::Guide::new(&effects(), &objective.goal),
            chain: domain.0.guards().is_empty().then(chain),
            goal: objective.goal,
        }
    })))
}

struct Guided<const N: usize> {
    space: Arc<Packed<N>>,
    start: Cells<N>,
    wanted: Wanted<N>,
    goal: Vec<Option<u8>>,
    guide: fewest_group::Guide,
    /// Moves that have conditions make no group.
    chain: Option<Arc<ChainSolver>>,
}

impl<const N: usize> Scored for Guided<N> {
    type Space = Packed<N>;

    fn space(&self) -> &Packed<N> {
        &self.space
    }

    fn origin(&self) -> Cells<N> {
        self.start
    }

    #[inline(always)]
    fn score(&self, cells: &Cells<N>) -> Option<i32> {
        Some(self.guide.score(cells.bytes()))
    }

    fn matches(&self, cells: &Cells<N>) -> bool {
        self.wanted.matches(cells)
    }

    fn way(&self, cells: &Cells<N>, budget: &Budget<'_>) -> Option<Vec<Cells<N>>> {
        let (chain, mut kinds) = (self.chain.as_ref()?, self.space.decode(cells));
        let moves = chain.solve(&kinds, &self.goal, budget)?;
        let _lease = budget.memory().lease((moves.len() * N) as u64).ok()?;
        let play = |step: usize| {
            kinds = chain.moves()[step].apply(&kinds);
            Cells::new(&kinds)
        };
        Some(moves.into_iter().map(play).collect())
    }
}
