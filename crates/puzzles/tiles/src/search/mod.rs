//! Sliding puzzles in the engine.

mod builder;
mod choice;
pub(crate) mod generate;
pub(crate) mod ida;
mod modelled;
mod small;
mod small_table;
mod swept;

use fewest_engine::tables::{BuildError, TableInfo, build_ahead};
use fewest_engine::{
    Blind, Child, Domain, Encoded, Engine, HeuristicOffer, Job, Key, Positions, Problem, Recipe, Scope,
    SeededRandom, Solvability, Starts, TableOffer, TooLarge, Trial, Uncountable,
};
use fewest_packed::{Route, census_by_key};
use fewest_space::{
    AnyOf, Approximator, Budget, Census, Counters, Encodes, Length, Outcome, Proof, Solution, baseline,
};

use crate::{
    Board, Case, Direction, Frame, Metric, OrderMoves, Packed, Packing, Plain, Tiles, WholeBoard,
    reachable_positions,
};
use small::SmallTables;

/// Evaluates `$body` with `$space` bound to the tightest [`Packed`] that holds `$board`.
macro_rules! with_packing {
    ($board:expr, $order:expr, |$space:ident| $body:expr) => {
        if let Some($space) = Packed::<u64>::new($board, $order) {
            $body
        } else if let Some($space) = Packed::<u128>::new($board, $order) {
            $body
        } else {
            let $space = Packed::<Box<[u16]>>::new($board, $order).expect("a slice holds any board");
            $body
        }
    };
}

/// Pattern databases beat a search from both ends on any board that is larger than 3x3.
const POSITIONS_WORTH_PATTERNS: u64 = 181_440;

/// The sliding puzzle.
#[derive(Clone, Copy, Debug)]
pub struct SlidingTiles;

/// The way to the standard form that tables serve, for a goal that has one.
fn frame(goal: &Board, has_distinct_tiles: bool) -> Option<Frame> {
    Frame::new(goal.shape(), goal.blank()).filter(|_| has_distinct_tiles)
}

/// The same for a board whose whole space can be swept.
pub(crate) fn whole_frame(goal: &Board) -> Option<Frame> {
    frame(goal, goal.has_distinct_tiles()).filter(|_| WholeBoard::CELLS.contains(&goal.shape().cells()))
}

impl Domain for SlidingTiles {
    type Case = Case;
    type Move = Direction;
    type Key = Board;
    type Scratch = SmallTables;

    fn key(&self, case: &Case) -> Board {
        case.start().clone()
    }

    fn are_same(one: &Direction, other: &Direction) -> Option<bool> {
        Some(one == other)
    }

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        let child = |step| {
            case.start().after(step).map(|key| Child {
                step,
                cost: 1,
                case: case.with_start(key.clone()),
                key,
            })
        };
        case.order().into_iter().filter_map(child).collect()
    }

    #[inline(always)]
    fn look_up(&self, case: &Case, small: &SmallTables, budget: &Budget<'_>) -> Option<Outcome<Direction>> {
        small.look_up(case, budget)
    }

    fn look_up_count(&self, case: &Case, small: &SmallTables) -> Option<u64> {
        small.count(case)
    }

    fn obstacle(&self, case: &Case) -> Option<Proof> {
        case.obstacle()
    }

    fn lower_bound(&self, case: &Case) -> Length {
        case.manhattan_distance()
    }

    #[inline]
    fn is_small(&self, case: &Case) -> bool {
        case.shape().cells() <= OrderMoves::MOST_CELLS
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Direction> {
        let (start, goal) = (Plain::spell(case.start()), Plain::spell(case.goal()));
        let plain = Plain { shape: case.shape(), order: case.order() };
        baseline::search(&plain, &start, |board| *board == goal, budget, counters)
    }

    fn problem<'a>(&self, case: &'a Case, small: &'a mut SmallTables, _: &Job<'_>) -> Encoded<'a, Direction> {
        let frame = frame(case.goal(), case.has_distinct_tiles());
        let (needed_above, blind) = match &frame {
            Some(frame) if self.is_small(case) => {
                (POSITIONS_WORTH_PATTERNS, small::problem(case, frame, small))
            }
            Some(frame) => (POSITIONS_WORTH_PATTERNS, swept_problem(case, frame)),
            None => (modelled::needed_above(case.goal()), packed_problem(case)),
        };

        let heuristic = HeuristicOffer {
            needed_above,
            ida: frame
                .and_then(|_| ida::on_own_tables(case.clone()))
                .unwrap_or_else(|| ida::without_frame(case)),
            a_star: Some(Box::new(|job| {
                with_packing!(case.goal(), case.order(), |space| route(space.clone(), case)
                    .a_star(|_| Ok(crate::metric::conflicts(case, space.clone())))(
                    job
                ))
            })),
            trial: Trial::Never,
        };
        Ok(Problem { heuristic: Ok(heuristic), solvability: Solvability::Solvable, ..blind })
    }

    fn approximator<'a>(&self, case: &'a Case, _: &Engine) -> Option<Box<dyn Approximator<Direction> + 'a>> {
        Some(crate::short::approximator(case, |_, steps| Solution::of(steps.to_vec())))
    }
}

impl Positions for SlidingTiles {
    type Position = Board;

    fn census(&self, start: &Board, engine: &Engine, budget: &Budget<'_>) -> Result<Census<Board>, TooLarge> {
        let (cells, states) = (start.shape().cells(), reachable_positions(start));
        with_packing!(start, Direction::ALL, |space| match whole_frame(start) {
            None => fewest_packed::census(&space, start, states, engine, budget),
            Some(frame) => engine.dense_or_hashed(
                &|| swept::census(start, &frame, budget),
                &|budget| census_by_key(&space, start, budget),
                states,
                Some(WholeBoard::bytes(cells).into()),
                budget
            ),
        })
    }

    fn census_to_goal(&self, scope: Scope<'_, Self>, engine: &Engine) -> Result<Census<Board>, Uncountable> {
        engine.explore_from_goal(self, scope, |case| case.goal().clone())
    }

    fn shuffled(&self, goal: &Board, random: &mut SeededRandom) -> Option<Board> {
        let mut tiles = Tiles::from_slice(goal.tiles());
        random.shuffle(&mut tiles);
        Board::new(goal.shape(), tiles).ok().filter(|_| goal.shape().is_line() || goal.has_distinct_tiles())
    }

    fn starts<'a>(&self, goal: &'a Board, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Board> {
        generate::boards(Metric::Single, goal, recipe, engine)
    }

    fn build_tables(&self, goal: &Board, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        let reason =
            "they serve boards of up to 25 cells and at least two rows and columns, whose tiles all differ";
        let frame = frame(goal, goal.has_distinct_tiles()).ok_or(BuildError::Unsupported(reason))?;
        let mut tables = build_ahead::<builder::TileBuilder>(engine, &frame.target())?;
        choice::build_backward_tables(frame.target(), engine, &mut tables).map(|()| tables)
    }
}

fn route<P: Packing>(space: Packed<P>, case: &Case) -> std::rc::Rc<Route<Packed<P>>> {
    let (start, goal) = (space.encode(case.start()), space.encode(case.goal()));
    Route::new(space, start, AnyOf(vec![goal]))
}

/// The searches without a heuristic that any board has.
fn packed_problem(case: &Case) -> Problem<'static, Direction> {
    with_packing!(case.goal(), case.order(), |space| route(space, case)
        .problem(Ok(Key::new(case.goal().clone()))))
}

/// The same for distinct tiles, with sweeps where the board is small enough.
fn swept_problem<'a>(case: &'a Case, frame: &Frame) -> Problem<'a, Direction> {
    let (mut problem, cells) = (Problem { paths: None, ..packed_problem(case) }, case.shape().cells());
    if cells <= swept::MOST_CELLS_FOR_ONE_CASE {
        let (mut packed, frame) = (problem.blind, frame.clone());
        problem.blind = Box::new(move |blind, job| {
            if blind == Blind::Bfs && job.budget.scratch.is_none() {
                swept::search(case, &frame, job)
            } else {
                packed(blind, job)
            }
        });
    }
    if let Ok(TableOffer { look_up, .. }) = &mut problem.table
        && WholeBoard::CELLS.contains(&cells)
    {
        let frame = frame.clone();
        *look_up = Box::new(move |job| swept::look_up(case, &frame, job));
    }
    problem
}
