//! Seeded boards.

use fewest_engine::{COUNTABLE, Engine, Positions, Recipe, Sampler, SeededRandom, Solver, Starts, starts};
use fewest_space::{Budget, Census, Length, Limit};

use super::SlidingTiles;
use crate::{BLANK, Board, Case, Direction, Metric, MetricTiles, Tiles, reachable_positions};

/// The greatest distance from a goal whose blank is in a corner, by the shorter and the longer side: as
/// `explore` counts it for 2x7, and as Korf and Schultze (2005) did for 4x4.
const KNOWN_RADII: [([usize; 2], u32); 2] = [([2, 7], 108), ([4, 4], 80)];

pub(crate) fn boards<'a>(
    metric: Metric,
    goal: &'a Board,
    recipe: Recipe,
    engine: &'a Engine,
) -> Starts<'a, Board> {
    let budget = engine.generating_budget();
    starts(Boards { solver: engine.solver(), budget, goal, metric }, recipe, budget)
}

fn uniform(goal: &Board, random: &mut SeededRandom) -> Board {
    let mut tiles = Tiles::from_slice(goal.tiles());
    if goal.shape().is_line() {
        tiles.remove(goal.blank());
        tiles.insert(random.below(goal.shape().cells()), BLANK);
    } else {
        random.shuffle(&mut tiles);
    }
    let board = Board::new(goal.shape(), tiles).expect("a shuffle keeps the blank");
    if case(&board, goal).obstacle().is_none() {
        return board;
    }
    // Exchanging the first two tiles pairs the unsolvable boards with the solvable ones.
    board.with_other_parity()
}

fn case(start: &Board, goal: &Board) -> Case {
    Case::new(start.clone(), goal.clone()).expect("the start has the goal's tiles")
}

struct Boards<'a> {
    solver: Solver<'a>,
    budget: Budget<'a>,
    goal: &'a Board,
    metric: Metric,
}

impl Sampler for Boards<'_> {
    type Position = Board;

    fn uniform(&mut self, random: &mut SeededRandom) -> Result<Board, Limit> {
        Ok(uniform(self.goal, random))
    }

    fn goal(&self) -> Board {
        self.goal.clone()
    }

    fn before(&self, board: &Board) -> Vec<Board> {
        self.metric.runs(board, Direction::ALL).map(|(_, board)| board).collect()
    }

    fn distance(&mut self, board: &Board) -> Result<Length, Limit> {
        match self.metric {
            Metric::Single => self.solver.length(&SlidingTiles, &case(board, self.goal), self.budget),
            metric => self.solver.length(
                &MetricTiles { metric, heuristic: None },
                &case(board, self.goal),
                self.budget,
            ),
        }
    }

    fn greatest_cost(&self) -> Length {
        self.goal.tiles().iter().map(|&tile| self.metric.cost(tile)).max().unwrap_or(1).max(1).into()
    }

    fn census(&self, depth: Length) -> Option<Result<Census<Board>, Limit>> {
        reachable_positions(self.goal).filter(|&positions| positions <= COUNTABLE)?;
        let budget = Budget { max_length: Some(depth), ..self.budget };
        Some(
            MetricTiles { metric: self.metric, heuristic: None }
                .census(self.goal, self.solver.engine(), &budget)
                .map_err(|_| Limit::Memory),
        )
    }

    fn greatest_distance(&self) -> Option<Length> {
        let (shape, (row, column)) = (self.goal.shape(), self.goal.shape().locate(self.goal.blank()));
        let sides = [shape.rows().min(shape.columns()), shape.rows().max(shape.columns())];
        let (_, radius) =
            KNOWN_RADII.into_iter().find(|&(known, _)| known == sides && self.metric != Metric::Heavy)?;
        Some(
            Length::from(radius)
                + (row.min(shape.rows() - 1 - row) + column.min(shape.columns() - 1 - column)) as Length,
        )
    }
}
