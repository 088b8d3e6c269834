//! A guide for any space, from a function that scores whole states.

use std::hash::BuildHasher;

use fewest_space::{Budget, Length, Solution, Space};
use foldhash::quality::FixedState;

use crate::Guided;

/// One case of a space, and what is known of the way to its goal.
pub trait Scored: Sync {
    /// The space.
    type Space: Space;

    /// The space.
    fn space(&self) -> &Self::Space;

    /// The start.
    fn origin(&self) -> State<Self>;

    /// Lower nearer the goal, and `None` at a dead end.
    fn score(&self, state: &State<Self>) -> Option<i32>;

    /// Whether a solution may end here.
    fn matches(&self, state: &State<Self>) -> bool;

    /// The states on a way from `state` to a goal, that one left out, by a method that always ends.
    fn way(&self, _state: &State<Self>, _: &Budget<'_>) -> Option<Vec<State<Self>>> {
        None
    }
}

type State<S> = <<S as Scored>::Space as Space>::State;

/// A step is a move's place among those from its state.
impl<S: Scored> Guided for S {
    type Node = State<S>;
    type Step = u32;
    type Move = <S::Space as Space>::Move;

    fn start(&self) -> State<S> {
        self.origin()
    }

    #[inline(always)]
    fn children(&self, node: &State<S>, mut visit: impl FnMut(u32, i32, u64)) {
        let mut step = 0;
        self.space().successors(
            node,
            #[inline(always)]
            |_, child| {
                if let Some(score) = self.score(&child) {
                    visit(step, score, FixedState::default().hash_one(&child));
                }
                step += 1;
            },
        );
    }

    fn child(&self, node: &State<S>, step: u32, _: i32, _: u64) -> State<S> {
        nth_move(self.space(), node, step).1
    }

    fn is_goal(&self, node: &State<S>) -> bool {
        self.matches(node)
    }

    fn construct(&self, node: &State<S>, budget: &Budget<'_>) -> Option<Vec<u32>> {
        let way = self.way(node, budget)?;
        let step = |(from, to): (&State<S>, &State<S>)| {
            let (mut count, mut cheapest) = (0, None::<(Length, u32)>);
            self.space().successors(from, |step, child| {
                if child == *to {
                    cheapest = cheapest.into_iter().chain([(self.space().cost(&step), count)]).min();
                }
                count += 1;
            });
            cheapest.map(|(_, step)| step)
        };
        std::iter::once(node).chain(&way).zip(&way).filter(|(from, to)| from != to).map(step).collect()
    }

    fn solution(&self, steps: &[u32]) -> Solution<Self::Move> {
        let (mut state, mut length) = (self.origin(), Length::MIN);
        let play = |&step: &u32| {
            let (step, child) = nth_move(self.space(), &state, step);
            length = length.saturating_add(self.space().cost(&step));
            state = child;
            step
        };
        let moves = steps.iter().map(play).collect();
        Solution { length, moves }
    }

    fn heap_bytes(&self) -> usize {
        self.space().heap_bytes()
    }
}

fn nth_move<S: Space>(space: &S, state: &S::State, step: u32) -> (S::Move, S::State) {
    let mut places = 0..;
    space.first_move(state, &mut |_| places.next() == Some(step)).expect("a state always has the same moves")
}
