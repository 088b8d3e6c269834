//! Short solutions: beams, and behind them the stabiliser chain.

use std::sync::Arc;

use fewest_best_first::Scored;
use fewest_engine::{Engine, Key};
use fewest_space::{Approximator, Budget, Goal};

use super::scorer::BeamScorer;
use crate::group::ChainSolver;
use crate::{Case, Cells, Defined, Move, Packed, Task, Wanted, with_width};

impl Defined {
    /// The searches for short solutions of a case.
    pub fn short_searches<'a>(
        &self,
        case: &Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<Move> + 'a>> {
        let Task { start, objective, .. } = Task::new(&self.0, case)?;
        let definition = self.0.clone();
        Some(with_width!(start.len(), |N| fewest_best_first::approximator(move || {
            let chain = |moves| engine.cache().get(&Key::new(definition.clone()), || ChainSolver::new(moves));
            BeamCase::<N> {
                space: Packed::new(&definition, &objective.pieces),
                start: Cells::new(&start),
                wanted: Wanted::new(&definition, &objective),
                scorer: BeamScorer::new(&definition.effects(), &objective.goal),
                chain: definition.generators().map(chain),
                goal: objective.goal,
            }
        })))
    }
}

struct BeamCase<const N: usize> {
    space: Packed<N>,
    start: Cells<N>,
    wanted: Wanted<N>,
    goal: Vec<Option<u8>>,
    scorer: BeamScorer,
    /// Moves under conditions or bans make no group.
    chain: Option<Arc<ChainSolver>>,
}

impl<const N: usize> Scored for BeamCase<N> {
    type Space = Packed<N>;

    fn space(&self) -> &Packed<N> {
        &self.space
    }

    fn origin(&self) -> Cells<N> {
        self.start
    }

    fn score(&self, cells: &Cells<N>) -> Option<i32> {
        Some(self.scorer.score(cells.bytes()))
    }

    fn matches(&self, cells: &Cells<N>) -> bool {
        self.wanted.matches(cells)
    }

    fn way(&self, cells: &Cells<N>, budget: &Budget<'_>) -> Option<Vec<Cells<N>>> {
        let (chain, mut kinds) = (self.chain.as_ref()?, cells.0[..self.goal.len()].to_vec());
        let moves = chain.solve(&kinds, &self.goal, budget)?;
        let _lease = budget.memory().lease((moves.len() * N) as u64).ok()?;
        let play = |step: usize| {
            kinds = chain.moves()[step].apply(&kinds);
            Cells::new(&kinds)
        };
        Some(moves.into_iter().map(play).collect())
    }
}
