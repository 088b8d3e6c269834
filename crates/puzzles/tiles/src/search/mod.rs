//! Sliding puzzles in the engine.

mod builder;
mod choice;
pub(crate) mod generate;
pub(crate) mod ida;
mod small;
mod small_table;
mod swept;

use fewest_engine::tables::{BuildError, TableInfo, build_ahead};
use fewest_engine::{
    Capabilities, Child, Domain, Encoded, Engine, Graph, HeuristicOffer, Ida, Job, Key, Paths, Problem,
    Recipe, Search, SeededRandom, Solvability, Starts, TooLarge, census_hashed,
};
use fewest_space::{
    Approximator, Budget, Census, Counters, Detail, Encodes, Exactly, Length, Limit, Outcome, Proof,
    Solution, baseline,
};

use crate::{
    Board, Case, Direction, Frame, Metric, OrderMoves, Packed, Plain, Tiles, WholeBoard, reachable_positions,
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
/// Linear conflicts do so only from here on, because with like tiles so many paths lead to the same board.
const POSITIONS_WORTH_CONFLICTS: u64 = 1 << 36;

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
    type Position = Board;
    type Move = Direction;
    type Key = Board;
    type Scratch = SmallTables;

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

    fn shuffled(&self, goal: &Board, random: &mut SeededRandom) -> Option<Board> {
        let mut tiles = Tiles::from_slice(goal.tiles());
        random.shuffle(&mut tiles);
        Board::new(goal.shape(), tiles).ok().filter(|_| goal.shape().is_line() || goal.has_distinct_tiles())
    }

    #[inline(always)]
    fn look_up(&self, case: &Case, small: &SmallTables, budget: &Budget<'_>) -> Option<Outcome<Direction>> {
        small.look_up(case, budget)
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
        Ok(Box::new(TilesProblem { case, frame, small, chooser: choice::Chooser::default() }))
    }

    fn approximator<'a>(&self, case: &'a Case, _: &Engine) -> Option<Box<dyn Approximator<Direction> + 'a>> {
        Some(crate::short::approximator(case, |_, steps| Solution::of(steps.to_vec())))
    }

    fn census(&self, start: &Board, engine: &Engine, budget: &Budget<'_>) -> Result<Census<Board>, TooLarge> {
        let (cells, states) = (start.shape().cells(), reachable_positions(start));
        with_packing!(start, Direction::ALL, |space| match whole_frame(start) {
            None => engine.census(&space, start, states, budget),
            Some(frame) => {
                let (swept, hashed) =
                    (|| swept::census(start, &frame, budget), || census_hashed(&space, start, budget));
                engine.dense_or_hashed(swept, hashed, states, Some(WholeBoard::bytes(cells).into()), budget)
            }
        })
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

/// A case that has no obstacle, and so has a solution.
struct TilesProblem<'a> {
    case: &'a Case,
    frame: Option<Frame>,
    small: &'a mut SmallTables,
    chooser: choice::Chooser,
}

impl TilesProblem<'_> {
    fn is_small(&self) -> bool {
        self.frame.is_some() && SlidingTiles.is_small(self.case)
    }

    /// The case as any board has it.
    fn packed(&self) -> Box<dyn Problem<Direction>> {
        let (start, goal) = (self.case.start(), self.case.goal());
        with_packing!(goal, self.case.order(), |space| {
            let (start, key, goal) =
                (space.encode(start), Key::new(goal.clone()), Exactly(space.encode(goal)));
            Box::new(Graph::<Packed<_>, _>::new(space, start, goal, Ok(key)))
        })
    }
}

impl Problem<Direction> for TilesProblem<'_> {
    fn capabilities(&self) -> Capabilities {
        let needed_above =
            if self.frame.is_some() { POSITIONS_WORTH_PATTERNS } else { POSITIONS_WORTH_CONFLICTS };
        let (heuristic, solvability) =
            (Ok(HeuristicOffer { needed_above, serves_a_star: false }), Solvability::Solvable);
        if self.is_small() {
            let (positions, table) = (POSITIONS_WORTH_PATTERNS, Ok(small::OFFER));
            return Capabilities {
                positions,
                state_bytes: 8,
                is_reversible: true,
                has_costs: false,
                table,
                heuristic,
                solvability,
            };
        }
        Capabilities { heuristic, solvability, ..self.packed().capabilities() }
    }

    /// Small boards of one shape pay for their tables together, since a few serve every goal.
    fn table_key(&self) -> Option<Key> {
        Some(if self.is_small() { Key::new(self.case.shape()) } else { Key::new(self.case.goal().clone()) })
    }

    fn search(&mut self, search: Search, job: &mut Job<'_>) -> Outcome<Direction> {
        let (case, cells) = (self.case, self.case.shape().cells());
        if search == Search::AStar {
            return crate::metric::a_star_by_conflicts(case, job);
        }
        let outcome = self.frame.as_ref().and_then(|frame| match search {
            _ if cells <= OrderMoves::MOST_CELLS => {
                // It costs next to nothing here, and keeps the moves the same whichever way is taken.
                if job.budget.wants_moves() {
                    job.budget.detail = Detail::Canonical;
                }
                self.small.search(search, case, frame, job)
            }
            Search::Bfs if cells <= swept::MOST_CELLS_FOR_ONE_CASE => Some(swept::search(case, frame, job)),
            Search::Table if WholeBoard::CELLS.contains(&cells) => Some(swept::look_up(case, frame, job)),
            _ => None,
        });
        outcome.unwrap_or_else(|| self.packed().search(search, job))
    }

    fn paths(&self, length: Length, budget: &Budget<'_>) -> Option<Result<Paths<Direction>, Limit>> {
        self.frame.is_none().then(|| self.packed().paths(length, budget))?
    }

    fn ida(&mut self, ida: &mut Ida<'_, '_>) -> Option<Outcome<Direction>> {
        match &self.frame {
            Some(frame) => ida::with_patterns(self.case, frame, &mut self.chooser, ida),
            None => ida::with_conflicts(self.case, ida),
        }
    }
}
