//! Rows of two colours and one gap: the judge's longest, and rows long enough for two threads.

use std::cell::LazyCell;
use std::num::NonZeroUsize;

use fewest_cups::{Case, GapState, OneGap, Row, Rules};
use fewest_engine::Algorithm::{Baseline, Bfs, Bidirectional};
use fewest_engine::Solver;
use fewest_space::Encodes;

use crate::random::Random;
use crate::rival;
use crate::suite::{Suite, engine};

pub(crate) fn bench(suite: &mut Suite) {
    judged_rows(suite);
    long_rows(suite);
}

fn judged_rows(suite: &mut Suite) {
    let cases = pairs(7, 24);
    let lengths = LazyCell::new(|| by_rival(&cases, rival::one_ended));
    let mut group = suite.group("15 cups", cases.len() as u64, || lengths.clone());
    group.time("pathfinding bfs", || by_rival(&cases, rival::one_ended));
    group.time("pathfinding bidirectional", || by_rival(&cases, rival::two_ended));
    for algorithm in [Baseline, Bfs, Bidirectional] {
        let engine = engine(algorithm, NonZeroUsize::MIN);
        let mut solver = engine.solver();
        group.time(algorithm.name(), || by_engine(&cases, &mut solver));
    }
}

fn long_rows(suite: &mut Suite) {
    let two_ended = |threads| engine(Bidirectional, threads);
    let cases = pairs(11, 6);
    let lengths = LazyCell::new(|| by_rival(&cases, rival::two_ended));
    let mut group = suite.group("23 cups", cases.len() as u64, || lengths.clone());
    group.time("pathfinding bidirectional", || by_rival(&cases, rival::two_ended));
    group.time_threaded("bidirectional", two_ended, |engine| by_engine(&cases, &mut engine.solver()));
    drop(group);

    let start = row(&sorted(11));
    let swap = [Case::new(start.clone(), start.mirrored(), Rules::default()).unwrap()];
    let mut group = suite.group("23 cups, full swap", 1, || vec![Some(98)]);
    group.time_threaded("bidirectional", two_ended, |engine| by_engine(&swap, &mut engine.solver()));
}

fn by_engine(cases: &[Case], solver: &mut Solver<'_>) -> Vec<Option<u64>> {
    cases
        .iter()
        .map(|case| solver.solve(&fewest_cups::Cups::default(), case).unwrap().outcome.length())
        .collect()
}

fn by_rival(cases: &[Case], search: fn(&OneGap, &GapState, &[GapState]) -> Option<u64>) -> Vec<Option<u64>> {
    let space = OneGap::new(cases[0].goal(), Rules::default()).unwrap();
    cases
        .iter()
        .map(|case| search(&space, &space.encode(case.start()), &[space.encode(case.goal())]))
        .collect()
}

fn sorted(frogs_a_side: usize) -> Vec<u8> {
    [vec![b'W'; frogs_a_side], vec![Row::EMPTY], vec![b'B'; frogs_a_side]].concat()
}

fn row(cups: &[u8]) -> Row {
    str::from_utf8(cups).unwrap().parse().unwrap()
}

fn pairs(frogs_a_side: usize, count: usize) -> Vec<Case> {
    let mut random = Random::new();
    let mut shuffled = || row(&random.shuffled(sorted(frogs_a_side)));
    (0..count).map(|_| Case::new(shuffled(), shuffled(), Rules::default()).unwrap()).collect()
}
