//! Random solvable pairs of 3x3 boards. Only `table` and `auto` keep distances from one case to the next.

use std::cell::LazyCell;
use std::num::NonZeroUsize;

use fewest_engine::Algorithm::{self, Auto, Baseline, Bfs, Bidirectional, Table};
use fewest_space::Encodes;
use fewest_tiles::{Board, Case, Direction, Packed, Shape};

use crate::random::Random;
use crate::rival;
use crate::suite::{Group, Suite, engine};

pub(crate) fn bench(suite: &mut Suite) {
    let cases = pairs(1000);
    let space = Packed::<u64>::new(cases[0].goal(), Direction::ALL).unwrap();
    let by_rival = |cases: &[Case], search: fn(&Packed<u64>, &u64, &[u64]) -> Option<u64>| -> Vec<_> {
        cases
            .iter()
            .map(|case| search(&space, &space.encode(case.start()), &[space.encode(case.goal())]))
            .collect()
    };
    let lengths = LazyCell::new(|| by_rival(&cases, rival::two_ended));

    // The baseline has time for only a few cases, which the fast contenders would hold in their caches.
    let few = &cases[..12];
    let mut group = suite.group("3x3", few.len() as u64, || lengths[..few.len()].to_vec());
    race(&mut group, &[Baseline], few);
    group.time("pathfinding bfs", || by_rival(few, rival::one_ended));
    group.time("pathfinding bidirectional", || by_rival(few, rival::two_ended));
    race(&mut group, &[Bfs, Bidirectional, Table], few);
    drop(group);

    let mut group = suite.group("3x3 in bulk", cases.len() as u64, || lengths.clone());
    group.time("pathfinding bidirectional", || by_rival(&cases, rival::two_ended));
    race(&mut group, &[Bidirectional, Auto], &cases);
}

/// Times each algorithm on one thread, as in the middle of a long batch.
pub(crate) fn race(group: &mut Group<'_, Vec<Option<u64>>>, algorithms: &[Algorithm], cases: &[Case]) {
    for &algorithm in algorithms {
        let engine = engine(algorithm, NonZeroUsize::MIN);
        engine.expect_cases(1000);
        let mut solver = engine.solver();
        group.time(algorithm.name(), || {
            cases
                .iter()
                .map(|case| solver.solve(&fewest_tiles::SlidingTiles, case).unwrap().outcome.length())
                .collect()
        });
    }
}

pub(crate) fn pairs(count: usize) -> Vec<Case> {
    let (shape, mut random) = (Shape::new(3, 3).unwrap(), Random::new());
    let mut board = || Board::new(shape, random.shuffled((0..9).collect()).into()).unwrap();
    let cases = std::iter::repeat_with(|| Case::new(board(), board()).unwrap());
    cases.filter(|case| case.obstacle().is_none()).take(count).collect()
}
