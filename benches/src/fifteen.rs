//! Moderate 4x4 boards, which `pathfinding` can solve with the Manhattan distance or from both ends. Our tables
//! are ready.

use std::cell::LazyCell;

use fewest_engine::Algorithm;
use fewest_space::Encodes;
use fewest_tiles::{Board, Case, Direction, NamedGoal, Packed, Packing, Shape};
use pathfinding::prelude::idastar;

use crate::random::Random;
use crate::rival;
use crate::suite::Suite;
use crate::tiles::race;

const BOARDS: usize = 12;
const HASHED_BOARDS: usize = 2;
const SCRAMBLE_MOVES: usize = 44;

pub(crate) fn bench(suite: &mut Suite) {
    let (goal, mut random) = (NamedGoal::Ordered.board(Shape::new(4, 4).unwrap()), Random::new());
    let cases: Vec<_> =
        (0..BOARDS).map(|_| Case::new(scrambled(&goal, &mut random), goal.clone()).unwrap()).collect();
    let all_by_rival = || cases.iter().map(by_rival).collect::<Vec<_>>();
    let lengths = LazyCell::new(all_by_rival);
    let mut group = suite.group("4x4", BOARDS as u64, || lengths.clone());
    group.time("pathfinding idastar", all_by_rival);
    race(&mut group, &[Algorithm::Ida], &cases);
    drop(group);

    // Too many positions for a bitset, so both contenders hash.
    let space = Packed::<u64>::new(&goal, Direction::ALL).unwrap();
    let few = &cases[..HASHED_BOARDS];
    let mut group = suite.group("4x4 from both ends", few.len() as u64, || lengths[..few.len()].to_vec());
    group.time("pathfinding bidirectional", || {
        few.iter()
            .map(|case| rival::two_ended(&space, &space.encode(case.start()), &[space.encode(&goal)]))
            .collect()
    });
    race(&mut group, &[Algorithm::Bidirectional], few);
}

/// A random walk that never undoes its last move.
fn scrambled(goal: &Board, random: &mut Random) -> Board {
    let (mut board, mut last) = (goal.clone(), None);
    for _ in 0..SCRAMBLE_MOVES {
        let onwards = Direction::ALL.into_iter().filter(|way| Some(way.opposite()) != last);
        let mut moves: Vec<_> = onwards.filter_map(|way| Some((board.after(way)?, Some(way)))).collect();
        (board, last) = moves.swap_remove(random.below(moves.len()));
    }
    board
}

/// A packed board with what the rival would otherwise work out again at every node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    board: u64,
    blank: u8,
    estimate: u8,
}

fn by_rival(case: &Case) -> Option<u64> {
    let (shape, space) = (case.shape(), Packed::<u64>::new(case.goal(), Direction::ALL)?);
    let neighbours: Vec<Vec<usize>> = (0..16).map(|cell| shape.neighbours(cell).collect()).collect();
    let mut from_home = [[0; 16]; 16];
    for (home, &tile) in case.goal().tiles().iter().enumerate() {
        from_home[usize::from(tile)] = std::array::from_fn(|cell| shape.distance(cell, home) as u8);
    }
    let (neighbours, from_home) = (&neighbours, &from_home);
    let moves = |&Node { board, blank, estimate }: &Node| {
        let blank = usize::from(blank);
        neighbours[blank].iter().map(move |&from| {
            let distances = &from_home[usize::from(board.label(from))];
            let estimate = estimate + distances[blank] - distances[from];
            (Node { board: board.slid(from, blank), blank: from as u8, estimate }, 1)
        })
    };
    let (start, estimate) = (case.start(), case.manhattan_distance() as u8);
    let start = Node { board: space.encode(start), blank: start.blank() as u8, estimate };
    idastar(&start, moves, |node| node.estimate.into(), |node| node.estimate == 0).map(|(_, length)| length)
}
