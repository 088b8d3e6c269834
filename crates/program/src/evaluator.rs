//! A program, compiled: its moves both ways and its goal, on batches of keys.

use std::cell::RefCell;

use fewest_model::Move;
use fewest_parallel::Transition;
use fewest_space::{Direction, Length, Reversal, Space};

use crate::kernel::{Children, Kernel, Layout, Wanted};
use crate::operators::{self, Operator};
use crate::{Action, Program, Term};

thread_local! {
    static SPARE: RefCell<Vec<Children>> = const { RefCell::new(Vec::new()) };
}

/// Gives `take` what a kernel makes of some keys.
pub(crate) fn with_results<R>(
    kernel: &Kernel,
    keys: &[u64],
    wanted: Wanted,
    take: impl FnOnce(&mut Children) -> R,
) -> R {
    let mut children = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
    kernel.run(keys, wanted, &mut children);
    let result = take(&mut children);
    SPARE.with_borrow_mut(|spare| spare.push(children));
    result
}

pub(crate) struct Evaluator {
    pub(crate) layout: Layout,
    forward: Kernel,
    /// It is absent unless the moves backwards are listed.
    backward: Option<Kernel>,
    pub(crate) reversal: Reversal,
    /// What every move does last, and the test of what every position keeps. They are run on all children together.
    finish: Option<Kernel>,
    pub(crate) require: Option<Kernel>,
    pub(crate) goal: Kernel,
    has_costs: bool,
}

impl Evaluator {
    pub(crate) fn new(program: &mut Program, operators: Option<&[Operator]>) -> Self {
        let layout = Layout::new(program.cells()).expect("a program's cells fit");
        let compiled =
            |program: &mut Program, actions: Vec<Action>| Kernel::new(&mut program.terms, &layout, &actions);
        let of_operators = |program: &mut Program, operators: &[Operator]| {
            let actions = operators.iter().map(|operator| operator.action(program)).collect();
            compiled(program, actions)
        };
        let written = compiled(program, program.actions.clone());
        let grounded = operators.map(|operators| of_operators(program, operators));
        let forward = grounded.filter(|grounded| grounded.work() < written.work()).unwrap_or(written);
        let (reversal, backward) = match operators.and_then(|all| operators::inverses(all, program.cells())) {
            None => (Reversal::Unknown, None),
            Some(inverses) if operators::are_own_inverses(&inverses, program.cells()) => {
                (Reversal::Same, None)
            }
            Some(inverses) => (Reversal::Listed, Some(of_operators(program, &inverses))),
        };
        let last = Action { writes: program.finish.clone(), ..Action::testing(Term::TRUE) };
        let finish = (!last.writes.is_empty()).then(|| compiled(program, vec![last]));
        let require = (program.require != Term::TRUE)
            .then(|| compiled(program, vec![Action::testing(program.require)]));
        let (goal, has_costs) = (compiled(program, vec![Action::testing(program.goal)]), program.has_costs());
        Self { layout, forward, backward, reversal, finish, require, goal, has_costs }
    }

    /// Gives `take` the neighbours of some keys. Those of one key are in move order.
    pub(crate) fn expand(
        &self,
        direction: Direction,
        keys: &[u64],
        wanted: Wanted,
        take: &mut dyn FnMut(&Children),
    ) {
        let kernel =
            self.backward.as_ref().filter(|_| direction == Direction::Backward).unwrap_or(&self.forward);
        with_results(kernel, keys, wanted, |children| {
            for kernel in self.finish.iter().chain(&self.require) {
                let Children { keys, transitions, steps } = children;
                let mut results = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
                kernel.run(keys, wanted, &mut results);
                std::mem::swap(keys, &mut results.keys);
                for (place, &Transition { parent, .. }) in results.transitions.iter().enumerate() {
                    (transitions[place], steps[place]) =
                        (transitions[parent as usize], steps[parent as usize]);
                }
                transitions.truncate(results.transitions.len());
                steps.truncate(results.transitions.len());
                SPARE.with_borrow_mut(|spare| spare.push(results));
            }
            take(children);
        });
    }

    /// Whether a key keeps what every position must.
    pub(crate) fn allows(&self, key: &[u64]) -> bool {
        self.require
            .as_ref()
            .is_none_or(|require| with_results(require, key, Wanted::Keys, |kept| !kept.keys.is_empty()))
    }

    /// The neighbours of one key, each with its move.
    pub(crate) fn neighbours(&self, direction: Direction, key: &[u64]) -> Vec<(Played, State)> {
        let mut found = Vec::new();
        self.expand(direction, key, Wanted::KeysAndMoves, &mut |Children { keys, transitions, steps }| {
            let moves =
                steps.iter().zip(transitions).map(|(&step, &Transition { cost, .. })| Played { step, cost });
            found.extend(moves.zip(keys.chunks(key.len()).map(State::from)));
        });
        found
    }
}

/// A key of any width.
pub(crate) type State = Box<[u64]>;

/// A move, and what it cost where it was made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Played {
    pub(crate) step: Move,
    pub(crate) cost: Length,
}

/// One position at a time, for what follows a path.
impl Space for Evaluator {
    type State = State;
    type Move = Played;

    fn successors(&self, key: &State, mut visit: impl FnMut(Played, State)) {
        self.neighbours(Direction::Forward, key).into_iter().for_each(|(played, child)| visit(played, child));
    }

    fn cost(&self, played: &Played) -> Length {
        played.cost
    }

    fn has_costs(&self) -> bool {
        self.has_costs
    }

    fn heap_bytes(&self) -> usize {
        8 * self.layout.words + 8
    }
}
