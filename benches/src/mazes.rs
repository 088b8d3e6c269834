//! Random arrow mazes with a route from corner to corner. Every contender starts from the list of signs.

use std::cell::LazyCell;
use std::num::NonZeroUsize;

use fewest_engine::Algorithm::{self, Baseline, Bfs, Bidirectional};
use fewest_maze::{Crossing, Heading, Maze, Network, Sign, Turn, Walker};

use crate::random::Random;
use crate::rival;
use crate::suite::{Suite, engine};

pub(crate) fn bench(suite: &mut Suite) {
    race(suite, "mazes 9x9", 9, 200, &[Baseline, Bfs, Bidirectional]);
    // The baseline would take a minute here.
    race(suite, "maze 1000x1000", 1000, 1, &[Bfs, Bidirectional]);
}

fn race(suite: &mut Suite, name: &str, side: u16, count: usize, algorithms: &[Algorithm]) {
    let mazes = LazyCell::new(|| {
        let mut random = Random::new();
        let mazes = std::iter::repeat_with(|| maze(side, &mut random));
        mazes.filter(|maze| by_rival(maze, rival::one_ended).is_some()).take(count).collect::<Vec<_>>()
    });
    let all_by_rival = |search| mazes.iter().map(|maze| by_rival(maze, search)).collect::<Vec<_>>();
    let lengths = LazyCell::new(|| all_by_rival(rival::one_ended));
    let mut group = suite.group(name, count as u64, || lengths.clone());
    group.time("pathfinding bfs", || all_by_rival(rival::one_ended));
    group.time("pathfinding bidirectional", || all_by_rival(rival::two_ended));
    for &algorithm in algorithms {
        let engine = engine(algorithm, NonZeroUsize::MIN);
        let mut solver = engine.solver();
        group.time(algorithm.name(), || {
            mazes
                .iter()
                .map(|maze| solver.solve(&fewest_maze::Mazes, maze).unwrap().outcome.length())
                .collect()
        });
    }
}

fn by_rival(maze: &Maze, search: fn(&Network, &u32, &[u32]) -> Option<u64>) -> Option<u64> {
    let network = Network::new(maze);
    search(&network, &network.start(), &network.goal().0)
}

/// Each turn is allowed with a chance of 3 in 5.
fn maze(side: u16, random: &mut Random) -> Maze {
    let crossings = (1..=side).flat_map(|row| (1..=side).map(move |column| Crossing { row, column }));
    let arrivals = crossings.flat_map(|at| Heading::ALL.map(|heading| Walker { at, heading }));
    let signs = arrivals.flat_map(|arrival| Turn::ALL.map(|turn| Sign { arrival, turn }));
    Maze {
        is_too_large: false,
        entrance: Walker { at: Crossing { row: 1, column: 1 }, heading: Heading::East },
        goal: Crossing { row: side, column: side },
        signs: signs.filter(|_| random.below(5) < 3).collect(),
    }
}
