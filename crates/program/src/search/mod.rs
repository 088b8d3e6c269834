//! The one domain of every program.

/// Evaluates `$body` with the constant `$width` set to the words of a layout.
macro_rules! with_words {
    ($words:expr, |$width:ident| $body:expr) => {
        with_words!($words, $width, $body, 1 2 4 8)
    };
    ($words:expr, $width:ident, $body:expr, $($each:literal)*) => {
        match $words {
            $($each => {
                const $width: usize = $each;
                $body
            })*
            _ => {
                const $width: usize = fewest_packed::WIDEST;
                $body
            }
        }
    };
}

mod explore;
mod generate;
mod graphs;
mod informed;
mod objective;
mod problem;
mod short;

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use fewest_engine::tables::{BuildError, TableInfo};
use fewest_engine::{
    Child, Domain, Encoded, Engine, Job, Positions, Recipe, Scope, SeededRandom, Starts, TooLarge,
    Uncountable,
};
use fewest_model::{Move, SlideSearch};
use fewest_space::{Approximator, Budget, Census, Counters, Direction, Length, Outcome, Space, baseline};

use crate::evaluator::{Evaluator, Played};
use crate::operators::{Conserved, Grounding, Operator, Pattern};
use crate::permuting::Permuting;
use crate::{Action, Program};
use objective::Objective;

/// A file's own meaning, evaluated by code that shares nothing with a [`Program`].
pub trait PlainRules: Send + Sync + RefUnwindSafe {
    /// The number of moves, which count from 0 in move order.
    fn moves(&self) -> usize;

    /// The cost of a move and the codes after it, if it is legal.
    fn play(&self, codes: &[u32], step: Move) -> Option<(Length, Vec<u32>)>;

    /// Whether the file's goal holds.
    fn is_goal(&self, codes: &[u32]) -> bool;
}

/// Where a case ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// At the goal of the file.
    Own,
    /// At these codes, where `None` matches any.
    Codes(Arc<[Option<u32>]>),
}

impl Target {
    /// Whether a position is a goal, by the plain rules.
    pub fn matches(&self, codes: &[u32], plain: &dyn PlainRules) -> bool {
        match self {
            Self::Own => plain.is_goal(codes),
            Self::Codes(wanted) => {
                wanted.iter().zip(codes).all(|(wanted, &code)| wanted.is_none_or(|own| own == code))
            }
        }
    }
}

/// A start and a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The code on each cell.
    pub start: Vec<u32>,
    /// The goal.
    pub goal: Target,
}

/// A program, and all that is derived from it.
struct Derived {
    program: Program,
    plain: Arc<dyn PlainRules>,
    evaluator: Evaluator,
    operators: Option<Vec<Operator>>,
    /// The file's goal, as patterns of which no position matches two.
    goals: Option<Vec<Pattern>>,
    conserved: Option<Conserved>,
    permuting: Option<Permuting>,
}

/// The puzzle of one program. Clones share all that is derived from it.
#[derive(Clone)]
pub struct Programmed(Arc<Derived>);

impl PartialEq for Programmed {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Programmed {
    /// Compiles a program, which `plain` means the same as. `slides` searches it if its moves slide tiles.
    pub fn new(mut program: Program, plain: Arc<dyn PlainRules>, slides: &'static dyn SlideSearch) -> Self {
        let (actions, goal) = (program.actions.clone(), Action::testing(program.goal));
        // What a sort has put in order cannot be told from its result.
        let operators =
            program.finish.is_empty().then(|| Grounding::new(&mut program).of_all(&actions)).flatten();
        let goals = operators.as_ref().and_then(|_| Grounding::new(&mut program).of_all(&[goal]));
        let goals = goals.map(|goals| goals.into_iter().map(|goal| goal.tests).collect());
        let evaluator = Evaluator::new(&mut program, operators.as_deref());
        let conserved = operators.as_ref().and_then(|operators| Conserved::new(operators, program.cells()));
        let permuting = operators.as_ref().and_then(|operators| Permuting::new(&program, operators, slides));
        Self(Arc::new(Derived { program, plain, evaluator, operators, goals, conserved, permuting }))
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// The plain rules.
    pub fn plain(&self) -> &dyn PlainRules {
        &*self.0.plain
    }

    /// Whether a position keeps what every position must.
    pub fn allows(&self, codes: &[u32]) -> bool {
        self.0.evaluator.allows(&self.0.evaluator.layout.pack(codes))
    }

    /// The file's start or, if it has none, a goal.
    pub fn usual_start(&self, goal: &Target) -> Option<Vec<u32>> {
        self.0.program.start.clone().or_else(|| Objective::new(self, goal).first_goal())
    }

    /// The case as one of the definition that has the same moves, on the terms of [`Permuting::case`].
    fn permuted(&self, case: &Case) -> Option<(&Permuting, Option<fewest_model::Case>)> {
        let (permuting, objective) = (self.0.permuting.as_ref()?, Objective::new(self, &case.goal));
        let [goal] = objective.patterns()? else { return None };
        Some((permuting, permuting.case(&case.start, goal)?))
    }
}

/// The plain rules as a space.
struct Plain<'a>(&'a dyn PlainRules, usize);

impl Space for Plain<'_> {
    type State = Vec<u32>;
    type Move = Played;

    fn successors(&self, codes: &Vec<u32>, mut visit: impl FnMut(Played, Vec<u32>)) {
        for step in (0..self.0.moves() as u16).map(Move) {
            self.0
                .play(codes, step)
                .into_iter()
                .for_each(|(cost, after)| visit(Played { step, cost }, after));
        }
    }

    fn cost(&self, played: &Played) -> Length {
        played.cost
    }

    fn heap_bytes(&self) -> usize {
        4 * self.1 + 16
    }
}

impl Domain for Programmed {
    type Case = Case;
    type Move = Move;
    type Key = Box<[u64]>;
    type Scratch = ();

    fn key(&self, case: &Case) -> Box<[u64]> {
        self.0.evaluator.layout.pack(&case.start)
    }

    fn are_same(one: &Move, other: &Move) -> Option<bool> {
        Some(one == other)
    }

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        let evaluator = &self.0.evaluator;
        let child = |(Played { step, cost }, key): (Played, Self::Key)| Child {
            step,
            cost,
            case: Case { start: evaluator.layout.unpack(&key), goal: case.goal.clone() },
            key,
        };
        evaluator
            .neighbours(Direction::Forward, &evaluator.layout.pack(&case.start))
            .into_iter()
            .map(child)
            .collect()
    }

    fn lower_bound(&self, case: &Case) -> Length {
        Objective::new(self, &case.goal)
            .counting()
            .and_then(|counting| counting.bound(&case.start))
            .unwrap_or(0)
    }

    fn has_free_moves(&self) -> bool {
        let Program { actions, terms, .. } = &self.0.program;
        actions.iter().any(|action| terms.interval(action.cost).low <= 0)
    }

    fn is_small(&self, _: &Case) -> bool {
        self.0.program.positions().saturating_mul(self.0.program.terms.len() as u64) <= 1 << 20
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Move> {
        let is_goal = |codes: &Vec<u32>| case.goal.matches(codes, self.plain());
        let search = if self.0.program.has_costs() { baseline::cheapest } else { baseline::search };
        search(&Plain(self.plain(), case.start.len()), &case.start, is_goal, budget, counters)
            .map(|played| played.step)
    }

    fn problem<'a>(&'a self, case: &Case, (): &mut (), job: &Job<'_>) -> Encoded<'a, Move> {
        self.encode(case, job)
    }

    fn approximator<'a>(
        &'a self,
        case: &'a Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<Move> + 'a>> {
        self.short_searches(case, engine)
    }
}

/// A position comes with the goal that it is counted or generated for.
impl Positions for Programmed {
    type Position = Case;

    fn census(&self, start: &Case, engine: &Engine, budget: &Budget<'_>) -> Result<Census<Case>, TooLarge> {
        let census = self.count_from(&start.start, engine, budget)?;
        Ok(census.map(|far| Case { start: far, goal: start.goal.clone() }))
    }

    fn census_to_goal(&self, scope: Scope<'_, Self>, engine: &Engine) -> Result<Census<Case>, Uncountable> {
        let (census, goal) = match scope {
            Scope::Goal(Case { goal, .. }) => (self.count_all_to(goal, engine)?, goal),
            Scope::Case(case) => (engine.on_one_core(|budget| self.count_reached(case, budget)), &case.goal),
        };
        Ok(census.map(|far| Case { start: far, goal: goal.clone() }))
    }

    fn shuffled(&self, like: &Case, random: &mut SeededRandom) -> Option<Case> {
        const TRIES: usize = 1000;
        let cells = self.0.program.cells();
        let draw = || Vec::from_iter(cells.iter().map(|cell| random.below(cell.codes as usize) as u32));
        let start = std::iter::repeat_with(draw).take(TRIES).find(|codes| self.allows(codes));
        Some(Case { start: start.unwrap_or_else(|| like.start.clone()), goal: like.goal.clone() })
    }

    fn starts<'a>(&self, like: &'a Case, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Case> {
        generate::starts(self.clone(), like, recipe, engine)
    }

    fn build_tables(&self, like: &Case, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        let Some((permuting, Some(case))) = self.permuted(like) else {
            return Err(BuildError::Unsupported("only moves that rearrange cells have tables on disk"));
        };
        permuting.domain.build_tables_for(&case, engine)
    }
}
