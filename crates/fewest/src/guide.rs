//! Short solutions of a user's puzzle, guided by its estimate.

use fewest_best_first::Scored;
use fewest_space::Approximator;

use crate::adapter::{Adapted, adapted};
use crate::{Estimate, Puzzle};

pub(crate) fn approximator<'a, P: Puzzle>(
    puzzle: &'a P,
    start: &'a P::State,
) -> Option<Box<dyn Approximator<P::Move> + 'a>> {
    let estimate = puzzle.with_estimate()?;
    estimate.if_present(|| {
        Some(fewest_best_first::approximator(move || EstimateGuide {
            space: adapted(puzzle),
            estimate,
            start,
        }))
    })
}

struct EstimateGuide<'a, P: Puzzle, B: Sync, E> {
    space: Adapted<'a, P, B>,
    estimate: &'a E,
    start: &'a P::State,
}

impl<'a, P: Puzzle, B: Sync, E: Estimate<P::State>> Scored for EstimateGuide<'a, P, B, E> {
    type Space = Adapted<'a, P, B>;

    fn space(&self) -> &Self::Space {
        &self.space
    }

    fn origin(&self) -> P::State {
        self.start.clone()
    }

    fn score(&self, state: &P::State) -> Option<i32> {
        self.estimate.estimate(state).try_into().ok()
    }

    fn matches(&self, state: &P::State) -> bool {
        self.space.puzzle.is_goal(state)
    }
}
