//! Sliding blocks in the engine.

mod generate;
mod greedy;
mod heuristic;
mod packed;
mod shared;
mod short;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use fewest_best_first::AStar;
use fewest_engine::{
    AStarRun, Capabilities, Child, Domain, Encoded, Engine, HeuristicOffer, Ida, Job, Key, Paths, Problem,
    Recipe, Search, SeededRandom, Solvability, Starts, TableOffer, TooLarge,
};
use fewest_ida::{Automaton, StatePath};
use fewest_space::{Approximator, Budget, Census, Counters, Length, Limit, Outcome, Proof, Space, baseline};

use crate::board::WALL;
use crate::kernel::Folding;
use crate::layout::{Layout, Placement};
use crate::plain::Plain;
use crate::{Case, Slide};
use generate::Pieces;
use heuristic::Heuristic;
use packed::Growth;
use shared::Shared;

/// `blocks` and `rush-hour`. Each case brings its rules.
#[derive(Clone, Copy, Debug)]
pub struct Blocks;

/// A board, with the goal that says which of its pieces are told apart.
pub struct Position {
    pub(crate) case: Case,
    pieces: OnceLock<Pieces>,
    /// The same for calls that have no budget.
    few_pieces: OnceLock<Pieces>,
}

impl From<Case> for Position {
    fn from(case: Case) -> Self {
        Self { case, pieces: OnceLock::new(), few_pieces: OnceLock::new() }
    }
}

impl Position {
    fn pieces(&self, budget: &Budget<'_>) -> &Pieces {
        self.pieces.get_or_init(|| Pieces::new(&self.case, budget))
    }
}

impl Domain for Blocks {
    type Case = Case;
    type Position = Position;
    type Move = Slide;
    type Key = Placement;
    type Scratch = ();

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        let ((layout, start), mut children) = (Layout::of(case), Vec::new());
        layout.successors(&start, |step, key| {
            children.push(Child { step, cost: 1, case: case.after(step), key })
        });
        children
    }

    fn shuffled(&self, drawn: &Position, random: &mut SeededRandom) -> Option<Position> {
        let pieces = drawn.few_pieces.get_or_init(|| Pieces::at_little_cost(&drawn.case));
        Some(pieces.case(&drawn.case, &pieces.shuffled(random)).into())
    }

    fn lower_bound(&self, case: &Case) -> Length {
        let (layout, start) = Layout::of(case);
        Heuristic::new(&layout, &layout.grid).of(&start).into()
    }

    fn is_small(&self, case: &Case) -> bool {
        case.start.cells.iter().filter(|&&cell| cell != WALL).count() <= 8
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Slide> {
        let plain = Plain::new(case);
        baseline::search(&plain, &plain.state(&case.start), |state| plain.is_goal(state), budget, counters)
    }

    fn problem<'a>(&self, case: &'a Case, (): &mut (), job: &Job<'_>) -> Encoded<'a, Slide> {
        let (layout, start) = Layout::of(case);
        if layout.is_hopeless() {
            return Err(Outcome::Unsolvable(Proof::Abstraction));
        }
        let shared = Shared::of(layout, Folding::Allowed, job.engine);
        Ok(Box::new(Start { table: shared.table_offer(job), shared, start, a_star: AStarRun::NotBegun }))
    }

    fn approximator<'a>(
        &self,
        case: &'a Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<Slide> + 'a>> {
        Some(fewest_best_first::approximator(|| short::Guide::new(case, engine)))
    }

    fn census(
        &self,
        Position { case, .. }: &Position,
        _: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Census<Position>, TooLarge> {
        let (layout, start) = Layout::of(case);
        let census = packed::new(&layout, Folding::Forbidden).census(&start, budget);
        Ok(census.map(|far| Case { start: layout.draw(&far, (&case.start, &start)), ..case.clone() }.into()))
    }

    fn starts<'a>(&self, drawn: &'a Position, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Position> {
        generate::boards(drawn, recipe, engine)
    }
}

/// In a crowded box nearly all moves go to make room, which the heuristic does not see.
fn heuristic_needed_above(layout: &Layout) -> u64 {
    if 2 * layout.gaps() >= layout.open.count_ones() as usize { 1 << 22 } else { u64::MAX }
}

type Rule<T> = Box<dyn Fn(&Placement) -> T>;

/// One start in a layout.
struct Start {
    shared: Arc<Shared>,
    start: Placement,
    table: Result<TableOffer, &'static str>,
    a_star: AStarRun<AStar<'static, Layout, Rule<Option<Length>>, Rule<bool>>>,
}

impl Problem<Slide> for Start {
    fn capabilities(&self) -> Capabilities {
        let layout = &self.shared.layout;
        Capabilities {
            positions: layout.most_positions(),
            state_bytes: self.shared.packed.key_bytes(),
            is_reversible: true,
            has_costs: false,
            table: self.table,
            heuristic: Ok(HeuristicOffer {
                needed_above: heuristic_needed_above(layout),
                serves_a_star: true,
            }),
            solvability: Solvability::Unknown,
        }
    }

    fn table_key(&self) -> Option<Key> {
        Some(self.shared.key.clone())
    }

    fn shared_work(&self) -> u64 {
        self.shared.work.load(Relaxed)
    }

    fn paths(&self, _: Length, budget: &Budget<'_>) -> Option<Result<Paths<Slide>, Limit>> {
        let layout = &self.shared.layout;
        (layout.most_positions() <= heuristic_needed_above(layout))
            .then(|| self.shared.packed.paths((layout, &self.start), budget))
    }

    fn search(&mut self, search: Search, job: &mut Job<'_>) -> Outcome<Slide> {
        let Shared { layout, packed, work, .. } = &*self.shared;
        let growth = match search {
            Search::Table => return packed.look_up((layout, &self.start), &job.budget),
            Search::AStar | Search::Dijkstra => {
                let (estimate, shared) = (self.shared.clone(), self.shared.clone());
                let heuristic: Rule<_> =
                    Box::new(move |placement| Some(estimate.heuristic(placement).into()));
                let is_goal: Rule<_> = Box::new(move |placement| shared.layout.is_goal(placement));
                return self.a_star.turn(job, |budget| {
                    AStar::new(layout.clone(), &self.start, (heuristic, is_goal), None, budget)
                });
            }
            Search::Bfs => Growth::FromStart,
            Search::Bidirectional => Growth::FromBothEnds,
        };
        let before = job.counters.expanded;
        let outcome = packed.search((layout, &self.start), growth, &job.budget, &mut job.counters);
        work.fetch_add(job.counters.expanded - before, Relaxed);
        outcome
    }

    fn transposition_rate(&self) -> f64 {
        self.a_star.transposition_rate()
    }

    fn ida(&mut self, ida: &mut Ida<'_, '_>) -> Option<Outcome<Slide>> {
        let (layout, estimate) = (&self.shared.layout, &*self.shared);
        let heuristic = |placement: &Placement| Some(estimate.heuristic(placement).into());
        let is_goal = |placement: &Placement| layout.is_goal(placement);
        let (mut path, automaton) =
            (StatePath::new(layout, &heuristic, &is_goal, &self.start, false), Automaton::default());
        let outcome = ida.run_from(&path, &automaton, |_| true);
        Some(outcome?.map(|number| path.play(number)))
    }
}
