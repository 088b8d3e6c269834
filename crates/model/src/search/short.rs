//! Short solutions for a defined puzzle.

use crate::group::{ChainSolver, ShortSearch};
use fewest_engine::{Engine, Key};
use fewest_space::Approximator;

use crate::{Case, Cells, Defined, Move, Packed, Task, with_width};

pub(super) fn approximator<'a>(
    domain: &'a Defined,
    case: &Case,
    engine: &'a Engine,
) -> Option<Box<dyn Approximator<Move> + 'a>> {
    let Task { start, objective, .. } = Task::new(&domain.0, case)?;
    Some(with_width!(domain.0.cells(), |N| fewest_best_first::approximator(move || {
        let effects = || domain.0.moves().map(|(_, _, effect)| effect.clone()).collect::<Vec<_>>();
        let chain = || engine.cache().get(&Key::new(domain.0.clone()), || ChainSolver::new(effects()));
        ShortSearch {
            space: Packed::<N>::new(&domain.0, &objective.pieces),
            start: Cells::new(&start),

            guide: crate::group::Guide::new(&effects(), &objective.goal),
            chain: domain.0.guards().is_empty().then(chain),
            goal: objective.goal,
        }
    })))
}
