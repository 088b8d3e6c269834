//! Short solutions, by beams that count the parts of the goal that do not hold yet.

use std::hash::BuildHasher;

use fewest_best_first::{Guided, approximator};
use fewest_engine::Engine;
use fewest_model::Move;
use fewest_space::{Approximator, Direction, Length, Solution, Space};
use foldhash::quality::FixedState;

use super::objective::Objective;
use super::{Case, Programmed};
use crate::evaluator::{Played, State, with_results};
use crate::kernel::{Kernel, Wanted};
use crate::operators::Operator;
use crate::{Action, Binary, Term};

impl Programmed {
    pub(super) fn short_searches<'a>(
        &self,
        case: &Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<Move> + 'a>> {
        if let Some((permuting, permuted)) = self.permuted(case) {
            return Some(fewest_space::renamed(
                permuting.domain.short_searches(&permuted?, engine)?,
                permuting.namer(),
            ));
        }
        let (objective, start) =
            (Objective::new(self, &case.goal), self.0.evaluator.layout.pack(&case.start));
        Some(approximator(move || GoalCount { score: score_kernel(&objective), objective, start }))
    }
}

/// Its one action costs the score.
fn score_kernel(objective: &Objective) -> Kernel {
    let mut program = objective.puzzle.0.program.clone();
    let goal = match objective.patterns() {
        Some([tests]) if !objective.is_own() => {
            Operator { step: Move(0), cost: 1, tests: tests.clone(), writes: Vec::new() }
                .action(&mut program)
                .when
        }
        _ => program.goal,
    };
    let (terms, mut cost) = (&mut program.terms, Term::FALSE);
    for part in terms.conjuncts(goal) {
        let is_missing = terms.not(part);
        cost = terms.binary(Binary::Add, cost, is_missing);
    }
    Kernel::new(
        terms,
        &objective.puzzle.0.evaluator.layout,
        &[Action { cost, ..Action::testing(Term::TRUE) }],
    )
}

struct GoalCount {
    objective: Objective,
    start: State,
    score: Kernel,
}

impl GoalCount {
    fn after(&self, key: &State, step: Move) -> (Played, State) {
        let children = self.objective.puzzle.0.evaluator.neighbours(Direction::Forward, key);
        children
            .into_iter()
            .find(|(played, _)| played.step == step)
            .expect("a position always has the same moves")
    }
}

impl Guided for GoalCount {
    type Node = State;
    type Step = Move;
    type Move = Move;

    fn start(&self) -> State {
        self.start.clone()
    }

    fn children(&self, key: &State, mut visit: impl FnMut(Move, i32, u64)) {
        self.objective.puzzle.0.evaluator.expand(
            Direction::Forward,
            key,
            Wanted::KeysAndMoves,
            &mut |made| {
                with_results(&self.score, &made.keys, Wanted::KeysAndMoves, |scored| {
                    for ((&step, score), child) in
                        made.steps.iter().zip(&scored.transitions).zip(made.keys.chunks(key.len()))
                    {
                        visit(step, score.cost as i32, FixedState::default().hash_one(child));
                    }
                });
            },
        );
    }

    fn child(&self, key: &State, step: Move, _: i32, _: u64) -> State {
        self.after(key, step).1
    }

    fn is_goal(&self, key: &State) -> bool {
        self.objective.is_goal(key)
    }

    fn solution(&self, steps: &[Move]) -> Solution<Move> {
        let play = |(length, key): (Length, State), &step: &Move| {
            let (played, child) = self.after(&key, step);
            (length.saturating_add(played.cost), child)
        };
        Solution { length: steps.iter().fold((0, self.start()), play).0, moves: steps.to_vec() }
    }

    fn heap_bytes(&self) -> usize {
        self.objective.puzzle.0.evaluator.heap_bytes()
    }
}
