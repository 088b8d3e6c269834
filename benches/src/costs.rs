//! Moves that have costs, beside `pathfinding`'s `astar` and `dijkstra`.

use std::cell::LazyCell;
use std::num::{NonZeroU64, NonZeroUsize};

use fewest::{Estimate, Options, Puzzle, Rank, Solver};
use fewest_engine::{Algorithm, Engine};
use fewest_space::Encodes;
use fewest_tiles::{Case, Direction, Heuristic, Metric, MetricTiles, Packed, Packing};
use pathfinding::prelude::{astar, dijkstra};
use smallvec::SmallVec;

use crate::random::Random;
use crate::suite::{Suite, engine};

pub(crate) fn bench(suite: &mut Suite) {
    terrain(suite);
    heavy_tiles(suite, &crate::tiles::pairs(12));
}

const SIDE: u32 = 1000;

/// A square that is crossed from corner to corner. Each cell costs from 1 to 9 to enter.
struct Terrain<const IS_GUIDED: bool>(Vec<u8>);

impl<const IS_GUIDED: bool> Puzzle for Terrain<IS_GUIDED> {
    type State = u32;
    type Move = u32;

    #[inline]
    fn moves(&self, &cell: &u32, mut visit: impl FnMut(u32, u32)) {
        let (row, column) = (cell / SIDE, cell % SIDE);
        let steps = [
            (row + 1 < SIDE, SIDE as i32),
            (column > 0, -1),
            (column + 1 < SIDE, 1),
            (row > 0, -(SIDE as i32)),
        ];
        for (is_inside, step) in steps {
            if is_inside {
                visit(cell.wrapping_add_signed(step), cell.wrapping_add_signed(step));
            }
        }
    }

    fn is_goal(&self, &cell: &u32) -> bool {
        cell == SIDE * SIDE - 1
    }

    fn cost(&self, &cell: &u32) -> NonZeroU64 {
        NonZeroU64::MIN.saturating_add(self.0[cell as usize].into())
    }

    fn with_rank(&self) -> Option<&impl Rank<u32>> {
        Some(self)
    }

    fn with_estimate(&self) -> Option<&impl Estimate<u32>> {
        IS_GUIDED.then_some(self)
    }
}

impl<const IS_GUIDED: bool> Rank<u32> for Terrain<IS_GUIDED> {
    fn ranks(&self) -> u64 {
        (SIDE * SIDE).into()
    }

    fn rank(&self, &cell: &u32) -> u64 {
        cell.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl<const IS_GUIDED: bool> Estimate<u32> for Terrain<IS_GUIDED> {
    fn estimate(&self, &cell: &u32) -> u64 {
        (2 * (SIDE - 1) - cell / SIDE - cell % SIDE).into()
    }
}

/// A caller's own puzzle, where both sides have the same moves and the same estimate.
fn terrain(suite: &mut Suite) {
    let mut random = Random::new();
    let blind = Terrain::<false>((0..SIDE * SIDE).map(|_| random.below(9) as u8).collect());
    let guided = Terrain::<true>(blind.0.clone());
    let moves = |cell: &u32| {
        let mut steps = SmallVec::<[_; 4]>::new();
        blind.moves(cell, |step, next| steps.push((next, blind.cost(&step).get())));
        steps
    };
    let by_dijkstra = || dijkstra(&0, moves, |cell| blind.is_goal(cell)).map(|(_, cost)| cost);
    let (cost, mut options) = (LazyCell::new(by_dijkstra), Options::default());
    options.threads = Some(NonZeroUsize::MIN);
    let solver = Solver::new(options);

    let mut group = suite.group("terrain, no estimate", 1, || *cost);
    group.time("pathfinding dijkstra", by_dijkstra);
    group.time("library", || solver.answer(&blind, &0).length);
    drop(group);

    let mut group = suite.group("terrain", 1, || *cost);
    group.time("pathfinding astar", || {
        astar(&0, moves, |cell| guided.estimate(cell), |cell| guided.is_goal(cell)).map(|(_, cost)| cost)
    });
    group.time("library", || solver.answer(&guided, &0).length);
}

/// Moving tile n costs n. `auto` keeps the tables that the cases have paid for, and `astar` has the rival's heuristic.
fn heavy_tiles(suite: &mut Suite, cases: &[Case]) {
    let all_by_rival = |is_guided| Vec::from_iter(cases.iter().map(|case| by_rival(case, is_guided)));
    let costs = LazyCell::new(|| all_by_rival(true));
    let mut group = suite.group("heavy 3x3", cases.len() as u64, || costs.clone());
    group.time("pathfinding dijkstra", || all_by_rival(false));
    group.time("pathfinding astar", || all_by_rival(true));
    for (algorithm, heuristic) in [(Algorithm::AStar, Some(Heuristic::Manhattan)), (Algorithm::Auto, None)] {
        let (engine, domain) =
            (engine(algorithm, NonZeroUsize::MIN), MetricTiles { metric: Metric::Heavy, heuristic });
        group.time(algorithm.name(), || by_engine(&engine, domain, cases));
    }
}

fn by_engine(engine: &Engine, domain: MetricTiles, cases: &[Case]) -> Vec<Option<u32>> {
    let mut solver = engine.solver();
    cases
        .iter()
        .map(|case| solver.solve(&domain, case).unwrap().outcome.length().map(|length| length as u32))
        .collect()
}

/// The rival's state carries its blank and its weighted Manhattan distance.
fn by_rival(case: &Case, is_guided: bool) -> Option<u32> {
    let (shape, space) = (case.shape(), Packed::<u64>::new(case.goal(), Direction::ALL)?);
    let neighbours: Vec<Vec<usize>> =
        (0..shape.cells()).map(|cell| shape.neighbours(cell).collect()).collect();
    let mut from_home = [[0; 16]; 16];
    for (home, &tile) in case.goal().tiles().iter().enumerate() {
        from_home[usize::from(tile)] =
            std::array::from_fn(|cell| u32::from(tile) * shape.distance(cell, home) as u32);
    }
    let (neighbours, from_home) = (&neighbours, &from_home);
    let moves = |&(board, blank, estimate): &(u64, u8, u32)| {
        let blank = usize::from(blank);
        neighbours[blank].iter().map(move |&from| {
            let tile = board.label(from);
            let distances = &from_home[usize::from(tile)];
            (
                (board.slid(from, blank), from as u8, estimate + distances[blank] - distances[from]),
                u32::from(tile),
            )
        })
    };
    let estimate =
        case.start().tiles().iter().enumerate().map(|(cell, &tile)| from_home[usize::from(tile)][cell]).sum();
    let start = (space.encode(case.start()), case.start().blank() as u8, estimate);
    let found = match is_guided {
        true => astar(&start, moves, |state| state.2, |state| state.2 == 0),
        false => dijkstra(&start, moves, |state| state.2 == 0),
    };
    found.map(|(_, cost)| cost)
}
