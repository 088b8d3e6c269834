//! Sliding tiles in the other metrics, and under heuristics that are asked for by name.

mod census;
mod look_ups;
mod runs;
mod summed;
mod tables;
mod text;

pub use runs::{Metric, Run};
pub use summed::Heuristic;
pub(crate) use text::RunText;

use std::rc::Rc;
use std::sync::Arc;

use fewest_engine::tables::{BuildError, TableInfo, build_ahead};
use fewest_engine::{
    Child, Domain, Effort, Encoded, Engine, HeuristicOffer, Ida, Job, Key, Positions, Problem, Recipe, Scope,
    SeededRandom, Solvability, Starts, TooLarge, Trial, Uncountable,
};
use fewest_ida::{Automaton, Informed};
use fewest_packed::{Route, StateValue, census_by_key};
use fewest_space::{
    AnyOf, Approximator, Budget, Census, Counters, Encodes, Length, Limit, Outcome, Proof, baseline,
};
use look_ups::LookUps;
use runs::{PlainRuns, Runs};
use summed::Rules;
use tables::{MetricBuilder, Subject, Table};

use crate::search::{ida::automaton, whole_frame};
use crate::{
    Board, Case, ConflictBoard, Direction, Packed, Packing, Redundancy, SlidingTiles, reachable_positions,
};

/// Evaluates `$body` with `$space` bound to a space of the boards that have the tiles of `$board`.
macro_rules! with_runs {
    ($board:expr, $order:expr, $metric:expr, |$space:ident| $body:expr) => {
        if let Some($space) = Packed::<u64>::new($board, $order).map(|packed| Runs(packed, $metric)) {
            $body
        } else {
            let $space =
                Runs(Packed::<Box<[u16]>>::new($board, $order).expect("a slice holds any board"), $metric);
            $body
        }
    };
}

/// Up to this many positions, a search without a heuristic is the faster.
const FEW_POSITIONS: u64 = 1 << 19;

/// The sliding puzzle under a metric.
#[derive(Clone, Copy, Debug)]
pub struct MetricTiles {
    /// The metric.
    pub metric: Metric,
    /// The only heuristic to use. Linear conflicts serve only single moves.
    pub heuristic: Option<Heuristic>,
}

impl Domain for MetricTiles {
    type Case = Case;
    type Move = Run;
    type Key = Board;
    type Scratch = ();

    fn key(&self, case: &Case) -> Board {
        case.start().clone()
    }

    fn are_same(one: &Run, other: &Run) -> Option<bool> {
        Some(one == other)
    }

    fn obstacle(&self, case: &Case) -> Option<Proof> {
        case.obstacle()
    }

    fn lower_bound(&self, case: &Case) -> Length {
        Rules::new(case, self.metric, Heuristic::Manhattan)
            .board(case.start())
            .heuristic(Length::MAX)
            .unwrap_or(0)
    }

    fn heuristic_name(&self) -> Option<&'static str> {
        self.heuristic.map(Heuristic::name)
    }

    fn is_small(&self, case: &Case) -> bool {
        case.shape().cells() <= 9 && self.heuristic.is_none()
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Run> {
        baseline::cheapest(
            &PlainRuns(case, self.metric),
            &case.start().tiles().into(),
            |tiles| tiles[..] == *case.goal().tiles(),
            budget,
            counters,
        )
    }

    fn problem<'a>(&'a self, case: &'a Case, (): &mut (), _: &Job<'_>) -> Encoded<'a, Run> {
        Ok(with_runs!(case.goal(), case.order(), self.metric, |space| MetricCase { domain: *self, case }
            .problem(space)))
    }

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        let child = |(step, key): (Run, Board)| Child {
            step,
            cost: step.cost.into(),
            case: case.with_start(key.clone()),
            key,
        };
        self.metric.runs(case.start(), case.order()).map(child).collect()
    }

    /// A heuristic that is named works alone.
    fn approximator<'a>(
        &'a self,
        case: &'a Case,
        engine: &Engine,
    ) -> Option<Box<dyn Approximator<Run> + 'a>> {
        let spell: crate::short::Spell<Run> = match self.metric {
            Metric::Single => |case, steps| Metric::Single.solution(case, steps),
            Metric::Multi => |case, steps| Metric::Multi.solution(case, steps),
            Metric::Heavy => |case, steps| Metric::Heavy.solution(case, steps),
        };
        (self.heuristic.is_none() || engine.settings().effort != Effort::Prove)
            .then(|| crate::short::approximator(case, spell))
    }
}

impl Positions for MetricTiles {
    type Position = Board;

    fn census(&self, start: &Board, engine: &Engine, budget: &Budget<'_>) -> Result<Census<Board>, TooLarge> {
        let (cells, states) = (start.shape().cells(), reachable_positions(start));
        with_runs!(start, Direction::ALL, self.metric, |space| match (self.metric, whole_frame(start)) {
            (Metric::Single, _) => SlidingTiles.census(start, engine, budget),
            (Metric::Multi, Some(frame))
                if budget.scratch.is_none() || census::bytes(cells) <= budget.room() =>
                engine.dense_or_hashed(
                    &|| census::census(start, &frame, budget),
                    &|budget| census_by_key(&space, start, budget),
                    states,
                    Some(census::bytes(cells).into()),
                    budget
                ),
            _ => fewest_packed::census(&space, start, states, engine, budget),
        })
    }

    fn census_to_goal(&self, scope: Scope<'_, Self>, engine: &Engine) -> Result<Census<Board>, Uncountable> {
        engine.explore_from_goal(self, scope, |case| case.goal().clone())
    }

    fn shuffled(&self, goal: &Board, random: &mut SeededRandom) -> Option<Board> {
        SlidingTiles.shuffled(goal, random)
    }

    fn starts<'a>(&self, goal: &'a Board, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Board> {
        crate::search::generate::boards(self.metric, goal, recipe, engine)
    }

    fn build_tables(&self, goal: &Board, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        build_ahead::<MetricBuilder>(
            engine,
            &Subject::new(goal, self.metric).ok_or(BuildError::Unsupported(NO_TABLES))?,
        )
    }
}

const NO_TABLES: &str = "pattern databases serve boards of up to 32 cells and at least two rows and columns, whose tiles all differ";

/// The heuristic of A* in single moves, where none is named.
pub(crate) fn conflicts<'a, P: Packing>(case: &'a Case, space: Packed<P>) -> StateValue<'a, P> {
    Box::new(move |state| ConflictBoard::new(&case.with_start(space.decode(state))).heuristic(Length::MAX))
}

#[derive(Clone, Copy)]
struct MetricCase<'a> {
    domain: MetricTiles,
    case: &'a Case,
}

impl<'a> MetricCase<'a> {
    fn subject(&self) -> Option<Subject> {
        Subject::new(self.case.goal(), self.domain.metric)
    }

    fn named_tables(&self, job: &Job<'_>) -> Result<Arc<Vec<Table>>, Limit> {
        let subject = self.subject().filter(|_| self.domain.heuristic == Some(Heuristic::PatternDatabase));
        subject.map_or_else(|| Ok(Arc::default()), |subject| subject.named_tables(job))
    }

    fn rules(&self) -> Rules<'a> {
        Rules::new(self.case, self.domain.metric, self.domain.heuristic.unwrap_or(Heuristic::Manhattan))
    }

    /// Runs have their own pruning, and a named heuristic has the textbook's.
    fn automaton(&self, ida: &Ida<'_, '_>) -> Arc<Automaton> {
        if self.domain.metric != Metric::Heavy || self.domain.heuristic.is_some() {
            return Arc::default();
        }
        let up_to = |longest| Redundancy::new(self.case.shape(), self.case.order(), longest).with_costs();
        automaton(up_to, ida.shared_nodes(), ida.job)
    }

    fn look_ups<'t>(&self, rules: &'t Rules<'t>, tables: &'t [Table]) -> Option<LookUps<'t>> {
        self.subject().filter(|_| !tables.is_empty()).map(|subject| LookUps::new(rules, &subject, tables))
    }

    fn problem<P: Packing>(self, space: Runs<P>) -> Problem<'a, Run> {
        let (MetricTiles { metric, heuristic }, case) = (self.domain, self.case);
        let (start, goal) = (space.encode(case.start()), AnyOf(vec![space.encode(case.goal())]));
        let route = Route::new(space, start, goal);
        let needed_above = match (heuristic, self.subject()) {
            (None, Some(_)) if metric != Metric::Heavy => FEW_POSITIONS,
            (None, None) => 1 << 36,
            _ => 0,
        };
        let is_missing = heuristic == Some(Heuristic::PatternDatabase) && self.subject().is_none();
        let shared = heuristic.is_none().then(|| Key::new((case.goal().clone(), metric)));
        let blind = route.problem(shared.ok_or("a heuristic is named"));
        let offer = HeuristicOffer {
            needed_above,
            ida: Box::new(move |ida| self.ida(ida)),
            a_star: Some(Box::new(move |job| self.a_star(&route, job))),
            trial: Trial::Never,
        };
        Problem {
            heuristic: if is_missing { Err(NO_TABLES) } else { Ok(offer) },
            solvability: Solvability::Solvable,
            ..blind
        }
    }

    fn a_star<P: Packing>(&self, route: &Rc<Route<Runs<P>>>, job: &mut Job<'_>) -> Outcome<Run> {
        let tables = match self.named_tables(job) {
            Ok(tables) => tables,
            Err(limit) => return Outcome::stopped(limit),
        };
        let (rules, space) = (&self.rules(), &route.space.0);
        let heuristic: StateValue<'_, P> = if let Some(look_ups) = self.look_ups(rules, &tables) {
            Box::new(move |state| look_ups.board(&space.decode(state)).heuristic(Length::MAX))
        } else if let Some(by_home) = rules.terms() {
            let (mut by_label, goal) = (by_home.clone(), space.encode(self.case.goal()));
            (0..by_home.len()).for_each(|home| by_label[usize::from(goal.label(home))] = by_home[home]);
            Box::new(move |state| {
                Some(
                    (0..by_label.len())
                        .map(|cell| Length::from(by_label[usize::from(state.label(cell))][cell]))
                        .sum(),
                )
            })
        } else if self.domain.heuristic == Some(Heuristic::LinearConflict) {
            conflicts(self.case, space.clone())
        } else {
            Box::new(|state| rules.board(&space.decode(state)).heuristic(Length::MAX))
        };
        route.a_star(|_| Ok(Box::new(&heuristic)))(job)
    }

    fn ida(&self, ida: &mut Ida<'_, '_>) -> Option<Outcome<Run>> {
        let (case, MetricTiles { metric, heuristic }) = (self.case, self.domain);
        ida.deepening.is_textbook = heuristic.is_some();
        let named = match self.named_tables(ida.job) {
            Ok(tables) => tables,
            Err(limit) => return Some(Outcome::stopped(limit)),
        };
        let tier = self
            .subject()
            .filter(|_| heuristic.is_none())
            .and_then(|subject| ida.tables::<MetricBuilder>(&subject));
        let (rules, tables) = (self.rules(), tier.as_ref().map_or(&*named, |tier| &tier.tables));
        let outcome = if heuristic == Some(Heuristic::LinearConflict) {
            let (board, automaton) =
                (ConflictBoard::new(case), Redundancy::new(case.shape(), case.order(), 2).automaton());
            ida.run_from(&board, &automaton, |_| true)
        } else if let Some(look_ups) = self.look_ups(&rules, tables) {
            let (root, automaton) = (look_ups.board(case.start()), self.automaton(ida));
            ida.run_from(&root, &automaton, |_| heuristic.is_some())
        } else {
            let (root, automaton) = (rules.board(case.start()), self.automaton(ida));
            ida.run_from(&root, &automaton, |_| heuristic.is_some())
        }?;
        let mut moves =
            metric.solution(case, &rules.steps(outcome.moves().unwrap_or_default())).moves.into_iter();
        Some(outcome.map(|_| moves.next().expect("each step is a move")))
    }
}
