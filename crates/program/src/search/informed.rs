//! The searches of one case that derived bounds guide.

use std::cell::OnceCell;
use std::rc::Rc;

use fewest_best_first::AStar;
use fewest_engine::{HeuristicOffer, Ida, Job, Trial};
use fewest_ida::{Automaton, StatePath};
use fewest_space::{Budget, Counters, Detail, Direction, Length, Limit, Outcome, Space};

use super::Programmed;
use super::problem::Instance;
use crate::bounds::{Partitioning, candidates};
use crate::evaluator::{Played, State};

/// IDA* never ends on a case without a solution, so a search of this many states looks for that first.
const STATES_BEFORE_IDA: u64 = 1 << 18;
/// Up to this many positions, a blind search ends within seconds.
const FEW_POSITIONS: u64 = 1 << 28;
/// The positions of a walk from the start, on which bounds are compared.
const SAMPLE: usize = 64;

pub(super) const DERIVED: &str =
    "the bound is a sum of projections onto a few cells, which share each move's cost";

/// A case, and its bound once a search has needed it. A program without operators has none.
struct Guided {
    instance: Rc<Instance>,
    partitioning: OnceCell<Option<Partitioning>>,
}

pub(super) fn offer(instance: Rc<Instance>) -> HeuristicOffer<'static, Played> {
    let has_bound = instance.objective.operators_and_goals().is_some();
    let for_ida = Rc::new(Guided { instance, partitioning: OnceCell::new() });
    let (guided, mut is_first) = (for_ida.clone(), true);
    let a_star = fewest_engine::a_star(move |job: &Job<'_>| {
        guided.derive(&job.budget)?;
        let (valued, instance) = (guided.clone(), guided.instance.clone());
        let guides =
            (move |key: &State| valued.bound(key), move |key: &State| instance.objective.is_goal(key));
        AStar::new(
            Moves(guided.instance.objective.puzzle.clone()),
            &guided.instance.start,
            guides,
            None,
            &job.budget,
        )
    });
    HeuristicOffer {
        needed_above: if has_bound { FEW_POSITIONS } else { u64::MAX },
        ida: Box::new(move |ida| {
            std::mem::take(&mut is_first)
                .then(|| for_ida.disprove(ida.job))
                .flatten()
                .or_else(|| for_ida.deepen(ida))
        }),
        a_star: has_bound.then_some(a_star),
        trial: if has_bound { Trial::AfterBlind } else { Trial::Never },
    }
}

impl Guided {
    fn derive(&self, budget: &Budget<'_>) -> Result<Option<&Partitioning>, Limit> {
        if let Some(derived) = self.partitioning.get() {
            return Ok(derived.as_ref());
        }
        let (objective, evaluator) = (&self.instance.objective, self.instance.evaluator());
        let derive = |(operators, goals)| {
            let (mut random, cells) =
                (fewest_engine::SeededRandom::new(0), objective.puzzle.program().cells());
            let walk = std::iter::successors(Some(self.instance.start.clone()), |key| {
                let mut children = evaluator.neighbours(Direction::Forward, key);
                (!children.is_empty()).then(|| children.swap_remove(random.below(children.len())).1)
            });
            let sample = Vec::from_iter(walk.take(SAMPLE).flatten());
            Partitioning::new(
                (cells, &evaluator.layout),
                operators,
                goals,
                (candidates(cells, operators, goals), &sample),
                budget,
            )
        };
        let derived = objective.operators_and_goals().map(derive).transpose()?;
        Ok(self.partitioning.get_or_init(|| derived).as_ref())
    }

    fn bound(&self, key: &State) -> Option<Length> {
        self.partitioning.get().and_then(Option::as_ref).map_or(Some(0), |derived| derived.bound(key))
    }

    fn disprove(&self, job: &Job<'_>) -> Option<Outcome<Played>> {
        let budget =
            Budget { detail: Detail::Length, ..job.budget.halved().with_most_states(STATES_BEFORE_IDA) };
        let outcome = self.instance.search(self.instance.best_blind(), &budget, &mut Counters::default());
        matches!(outcome, Outcome::Unsolvable(_)).then_some(outcome)
    }

    fn deepen(&self, ida: &mut Ida<'_, '_>) -> Option<Outcome<Played>> {
        let (evaluator, objective) = (self.instance.evaluator(), &self.instance.objective);
        let derived = self.derive(&ida.job.budget).ok().flatten();
        let heuristic = |key: &State| derived.map_or(Some(0), |derived| derived.bound(key));
        let is_goal = |key: &State| objective.is_goal(key);
        let mut path =
            StatePath::new(evaluator, &heuristic, &is_goal, &self.instance.start, evaluator.has_costs());
        Some(ida.run_from(&path, &Automaton::default(), |_| true)?.map(|number| path.play(number)))
    }
}

/// A program's moves, for a search that must own them.
struct Moves(Programmed);

impl Space for Moves {
    type State = State;
    type Move = Played;

    fn successors(&self, key: &State, visit: impl FnMut(Played, State)) {
        self.0.0.evaluator.successors(key, visit);
    }

    fn cost(&self, played: &Played) -> Length {
        played.cost
    }

    fn has_costs(&self) -> bool {
        self.0.0.evaluator.has_costs()
    }

    fn heap_bytes(&self) -> usize {
        self.0.0.evaluator.heap_bytes()
    }
}
