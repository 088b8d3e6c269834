//! Puzzles that come from a definition, in the engine.

mod builder;
mod explore;
mod generate;
mod short;
mod twisty;

use std::rc::Rc;
use std::sync::Arc;

use fewest_engine::tables::{BuildError, TableInfo, build_ahead, fixed};
use fewest_engine::{
    Cached, Child, Domain, Encoded, Engine, HeuristicOffer, Ida, Job, Key, Problem, Recipe, SeededRandom,
    Solvability, Starts, TooLarge,
};
use fewest_ida::Automaton;
use fewest_packed::{Pack, Route, StateValue};
use fewest_space::{Approximator, Budget, Census, Counters, Limit, Outcome, Proof, baseline};

use crate::{
    Case, Cells, Collection, Definition, Heuristic, Label, Move, Objective, Packed, PieceCounts, Plain,
    Position, RoundTrips, Sequences, Tables, Task, Wanted, with_width,
};
use builder::DefinedBuilder;

/// Up to this many arrangements, a search from both ends is quick, and ends unsolvable cases too.
const FEW_ARRANGEMENTS: u64 = 1 << 26;
/// The bytes that may be shuffled to find the group of a puzzle before a search: a few tenths of a second.
const GROUP_WORK: u64 = 1 << 28;

/// The states of each table that guides A*, which cannot change its heuristic on the way.
const STATES_FOR_A_STAR: u64 = 1 << 20;

/// The puzzle of one definition.
#[derive(Clone, Debug)]
pub struct Defined(pub Arc<Definition>);

/// Tells what is kept for one objective of one definition from all else.
#[derive(Clone, PartialEq)]
struct ObjectiveKey(Arc<Definition>, Objective);

impl ObjectiveKey {
    /// Holds `None` where the round trips are too hard to find.
    fn cached_round_trips(&self, engine: &Engine) -> Arc<Cached<Option<RoundTrips>>> {
        engine.cache().entry(&Key::new(self.clone()))
    }

    /// Half of the time is kept for a search.
    fn round_trips(&self, engine: &Engine, budget: &Budget<'_>) -> Result<Arc<Option<RoundTrips>>, Limit> {
        let budget = &budget.halved();
        self.cached_round_trips(engine)
            .get_or_build(budget, |_| RoundTrips::new(&self.0, &self.1, GROUP_WORK, budget))
    }
}

impl Defined {
    fn pieces_key(&self, pieces: &PieceCounts) -> Key {
        Key::new((self.0.clone(), pieces.clone()))
    }

    fn packed<const N: usize>(&self, pieces: &PieceCounts, engine: &Engine) -> Arc<Packed<N>> {
        engine.cache().get_counted(&self.pieces_key(pieces), || Packed::new(&self.0, pieces), Packed::bytes)
    }
}

impl Domain for Defined {
    type Case = Case;
    type Position = Position;
    type Move = Move;
    type Key = Vec<Label>;
    type Scratch = ();

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        let cells = &case.start.cells;
        let legal = (0..)
            .map(Move)
            .zip(self.0.rules())
            .filter(|(_, rule)| rule.when.iter().all(|&(cell, label)| cells[usize::from(cell)] == label));
        let child = |(step, _)| {
            let key = self.0.effect(step).apply(cells);
            Child {
                step,
                cost: self.0.cost(step),
                case: Case { start: case.start.with_cells(key.clone()), goal: case.goal.clone() },
                key,
            }
        };
        legal.map(child).collect()
    }

    fn shuffled(&self, goal: &Position, random: &mut SeededRandom) -> Option<Position> {
        let mut start = Case::solved(&self.0, goal).start;
        let cells: Vec<u8> = (0..=u8::MAX).take(self.0.cells()).collect();
        start.cells = self
            .0
            .shuffled(&cells, |orbit| random.shuffle(orbit))
            .into_iter()
            .map(|cell| start.cells[usize::from(cell)])
            .collect();
        Some(start)
    }

    fn is_small(&self, _: &Case) -> bool {
        self.0.cells() <= 9 && self.0.rules().len() <= 64
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Move> {
        let is_goal = |position: &String| Plain::is_goal(case, position);
        let search = if self.0.has_costs() { baseline::cheapest } else { baseline::search };
        search(&Plain(&self.0), &Plain::start(case), is_goal, budget, counters)
    }

    fn problem<'a>(&'a self, case: &Case, (): &mut (), job: &Job<'_>) -> Encoded<'a, Move> {
        let Task { start, objective, .. } =
            Task::new(&self.0, case).ok_or(Outcome::Unsolvable(Proof::Abstraction))?;
        let key = ObjectiveKey(self.0.clone(), objective);
        Ok(with_width!(self.0.cells(), |N| {
            let (space, goal) = (self.packed::<N>(&key.1.pieces, job.engine), Wanted::new(&self.0, &key.1));
            Rc::new(DefinedCase { domain: self, key, space, start: Cells::new(&start), goal })
                .problem(job.engine)
        }))
    }

    fn approximator<'a>(
        &'a self,
        case: &'a Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<Move> + 'a>> {
        short::approximator(self, case, engine)
    }

    /// In `start`, `?` is a label like any other.
    fn census(
        &self,
        start: &Position,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Census<Position>, TooLarge> {
        explore::census(self, start, engine, budget)
    }

    /// The open cells of `goal` are filled as [`Case::solved`] says.
    fn starts<'a>(&self, goal: &'a Position, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Position> {
        generate::positions(self, goal, recipe, engine)
    }

    fn build_tables(&self, goal: &Position, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        let task = Task::new(&self.0, &Case::solved(&self.0, goal)).expect("a solved case has its pieces");
        let key = ObjectiveKey(self.0.clone(), task.objective);
        if let Some(twisty) = &*twisty::Twisty::of(&key, engine) {
            return twisty.objective.build_tables(engine);
        }
        with_width!(self.0.cells(), |N| build_ahead::<DefinedBuilder<N>>(engine, &key))
    }
}

struct DefinedCase<'a, const N: usize> {
    domain: &'a Defined,
    key: ObjectiveKey,
    space: Arc<Packed<N>>,
    start: Cells<N>,
    goal: Wanted<N>,
}

impl<'a, const N: usize> DefinedCase<'a, N>
where
    Cells<N>: Pack,
{
    fn problem(self: Rc<Self>, engine: &Engine) -> Problem<'a, Move> {
        let route = Route::new(self.space.clone(), self.start, self.goal.clone());
        let (has_costs, [deepened, guided, proved]) =
            (self.key.0.has_costs(), [(); 3].map(|()| self.clone()));
        Problem {
            heuristic: Ok(HeuristicOffer {
                needed_above: if has_costs { FEW_ARRANGEMENTS >> 8 } else { FEW_ARRANGEMENTS },
                ida: Box::new(move |ida| deepened.ida(ida)),
                a_star: Some(Route::<Packed<N>>::a_star(&route, move |job| guided.fixed_heuristic(job))),
                races_a_star: has_costs,
            }),
            solvability: Solvability::Provable {
                is_ready: self.key.cached_round_trips(engine).get().is_some(),
                prove: Box::new(move |job| proved.prove(job)),
            },
            ..route.problem(Ok(Key::new(self.key.clone())))
        }
    }

    fn sequences(&self, job: &Job<'_>) -> Arc<Sequences> {
        let ObjectiveKey(definition, Objective { pieces, .. }) = &self.key;
        job.engine.cache().get_counted(
            &self.domain.pieces_key(pieces),
            || Sequences::new(definition, pieces, job.budget.memory()),
            Sequences::bytes,
        )
    }

    fn fixed_heuristic(&self, job: &Job<'_>) -> Result<StateValue<'a, Cells<N>>, Limit> {
        let ObjectiveKey(definition, objective) = &self.key;
        let (collection, has_costs) =
            (Collection::new(definition, objective, STATES_FOR_A_STAR), definition.has_costs());
        let tables = match fixed::<DefinedBuilder<N>>(job.engine, &self.key, collection, &job.budget) {
            Err(Limit::Memory) => {
                Tables::new(definition, objective, &Collection::default(), Vec::new()).into()
            }
            tables => tables?,
        };
        Ok(Box::new(move |cells| tables.value(cells, has_costs)))
    }

    fn prove(&self, job: &Job<'_>) -> Option<Proof> {
        let round_trips = self.key.round_trips(job.engine, &job.budget).ok()?;
        let is_solvable =
            Option::as_ref(&round_trips)?.is_solvable(&self.start.bytes()[..self.key.0.cells()])?;
        (!is_solvable).then_some(Proof::Group)
    }

    fn ida(&self, ida: &mut Ida<'_, '_>) -> Option<Outcome<Move>> {
        let Self { key: ObjectiveKey(definition, objective), space, start, goal, .. } = self;
        if let Some(twisty) = &*twisty::Twisty::of(&self.key, ida.job.engine) {
            return twisty.ida(definition, &start.0[..definition.cells()], ida);
        }
        let sequences = self.sequences(ida.job);
        let (tier, no_tables);
        tier = ida.tables::<DefinedBuilder<N>>(&self.key);
        let tables = match &tier {
            Some(tier) => &tier.tables,
            None => {
                no_tables = Tables::new(definition, objective, &Collection::default(), Vec::new());
                &no_tables
            }
        };
        let heuristic = Heuristic::new(space, &sequences, goal, tables);
        let (root, automaton) = (heuristic.cursor(*start), Automaton::default());
        let outcome = ida.run_from(&root, &automaton, |_| false);
        Some(outcome?.map(heuristic.moves()))
    }
}
