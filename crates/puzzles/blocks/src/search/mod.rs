//! Sliding blocks in the engine.

mod generate;
mod greedy;
mod heuristic;
mod packed;
mod shared;
mod short;

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use fewest_best_first::AStar;
use fewest_engine::{
    Blind, Child, Domain, Encoded, Engine, HeuristicOffer, Ida, Job, Positions, Problem, Recipe, Scope,
    SeededRandom, Solvability, Starts, TableOffer, TooLarge, Uncountable,
};
use fewest_ida::{Automaton, StatePath};
use fewest_space::{Approximator, Budget, Census, Counters, Length, Outcome, Proof, Space, baseline};

use crate::board::WALL;
use crate::kernel::Folding;
use crate::layout::{Layout, Placement};
use crate::plain::Plain;
use crate::{Case, Slide};
use generate::Pieces;
use heuristic::Heuristic;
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
    type Move = Slide;
    type Key = Placement;
    type Scratch = ();

    fn key(&self, case: &Case) -> Placement {
        Layout::of(case).1
    }

    fn are_same(one: &Slide, other: &Slide) -> Option<bool> {
        Some(one == other)
    }

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        let ((layout, start), mut children) = (Layout::of(case), Vec::new());
        layout.successors(&start, |step, key| {
            children.push(Child { step, cost: 1, case: case.after(step), key })
        });
        children
    }

    /// Two moves of one piece begin on other cells once they are exchanged, so the ways that they go are compared.
    fn are_exchanged(&self, [first, second]: [&Slide; 2], [third, fourth]: [&Slide; 2]) -> bool {
        let way = |slide: &Slide| slide.to.wrapping_sub(slide.from);
        let is_one_piece = first.to == second.from && third.to == fourth.from && first.from == third.from;
        (first, second) == (fourth, third)
            || is_one_piece && (way(first), way(second)) == (way(fourth), way(third))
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
        Ok(Rc::new(Start { shared, start }).problem(job))
    }

    fn approximator<'a>(
        &self,
        case: &'a Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<Slide> + 'a>> {
        Some(fewest_best_first::approximator(|| short::BoxGuide::new(case, engine)))
    }
}

impl Positions for Blocks {
    type Position = Position;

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

    fn census_to_goal(
        &self,
        scope: Scope<'_, Self>,
        engine: &Engine,
    ) -> Result<Census<Position>, Uncountable> {
        let (case, is_reached) = match scope {
            Scope::Goal(position) => (&position.case, false),
            Scope::Case(case) => (case, true),
        };
        let (layout, start) = Layout::of(case);
        let searches = packed::new(&layout, Folding::Forbidden);
        let census = engine
            .on_one_core(|budget| searches.census_to_goal(&layout, is_reached.then_some(&start), budget));
        Ok(census.map(|far| Case { start: layout.draw(&far, (&case.start, &start)), ..case.clone() }.into()))
    }

    fn shuffled(&self, drawn: &Position, random: &mut SeededRandom) -> Option<Position> {
        let pieces = drawn.few_pieces.get_or_init(|| Pieces::at_little_cost(&drawn.case));
        Some(pieces.case(&drawn.case, &pieces.shuffled(random)).into())
    }

    fn starts<'a>(&self, drawn: &'a Position, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Position> {
        generate::boards(drawn, recipe, engine)
    }
}

/// In a crowded box nearly all moves go to make room, which the heuristic does not see.
fn heuristic_needed_above(layout: &Layout) -> u64 {
    if 2 * layout.gaps() >= layout.open.count_ones() as usize { 1 << 22 } else { u64::MAX }
}

/// One start in a layout.
struct Start {
    shared: Arc<Shared>,
    start: Placement,
}

impl Start {
    fn problem(self: Rc<Self>, job: &Job<'_>) -> Problem<'static, Slide> {
        let Shared { layout, packed, key, .. } = &*self.shared;
        let [searched, tabled, counted, deepened, guided] = [(); 5].map(|()| self.clone());
        let (positions, needed_above) = (layout.most_positions(), heuristic_needed_above(layout));
        let a_star = fewest_engine::a_star(move |job| {
            let (estimate, shared) = (guided.shared.clone(), guided.shared.clone());
            let heuristic = move |placement: &Placement| Some(estimate.heuristic(placement).into());
            let is_goal = move |placement: &Placement| shared.layout.is_goal(placement);
            AStar::new(guided.shared.layout.clone(), &guided.start, (heuristic, is_goal), None, &job.budget)
        });
        Problem {
            prefers_paths: false,
            only_length: None,
            derived: None,
            positions,
            state_bytes: packed.key_bytes(),
            best_blind: Blind::Bidirectional,
            blind: Box::new(move |blind, job| searched.breadth_first(blind, job)),
            table: self.shared.table_cost(job).map(|cost| TableOffer {
                key: key.clone(),
                cost,
                look_up: Box::new(move |job| tabled.shared.packed.look_up(tabled.in_layout(), &job.budget)),
            }),
            heuristic: Ok(HeuristicOffer {
                needed_above,
                ida: Box::new(move |ida| deepened.ida(ida)),
                a_star: Some(a_star),
                trial: fewest_engine::Trial::BesideIda,
            }),
            solvability: Solvability::Unknown,
            paths: (positions <= needed_above).then(|| {
                Box::new(move |_, budget: &Budget<'_>| {
                    counted.shared.packed.paths(counted.in_layout(), budget)
                }) as _
            }),
        }
    }

    fn in_layout(&self) -> packed::Start<'_> {
        (&self.shared.layout, &self.start)
    }

    fn breadth_first(&self, blind: Blind, job: &mut Job<'_>) -> Outcome<Slide> {
        let before = job.counters.expanded;
        let outcome = self.shared.packed.search(self.in_layout(), blind, &job.budget, &mut job.counters);
        self.shared.work.fetch_add(job.counters.expanded - before, Relaxed);
        outcome
    }

    fn ida(&self, ida: &mut Ida<'_, '_>) -> Option<Outcome<Slide>> {
        let (layout, estimate) = (&self.shared.layout, &*self.shared);
        let heuristic = |placement: &Placement| Some(estimate.heuristic(placement).into());
        let is_goal = |placement: &Placement| layout.is_goal(placement);
        let (mut path, automaton) =
            (StatePath::new(layout, &heuristic, &is_goal, &self.start, false), Automaton::default());
        let outcome = ida.run_from(&path, &automaton, |_| true);
        Some(outcome?.map(|number| path.play(number)))
    }
}
