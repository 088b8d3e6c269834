use fewest_engine::Algorithm::{self, Auto, Baseline, Bfs, Bidirectional, Ida, Table};
use fewest_tiles::{Board, Case, Plain};

use crate::support::{Known, Random, agree, board};

fn check(pairs: impl Iterator<Item = (Board, Board)>, algorithms: &[Algorithm]) {
    let mut random = Random::new(1);
    let known = |(start, goal): (Board, Board)| {
        let order = random.shuffled(&fewest_tiles::Direction::ALL).try_into().unwrap();
        let (plain, from, to) =
            (Plain { shape: start.shape(), order }, Plain::spell(&start), Plain::spell(&goal));
        Known::new(Case::new(start, goal).unwrap().with_order(order), plain, from, |state| *state == to)
    };
    let cases: Vec<_> = pairs.map(known).collect();
    agree(
        &cases,
        algorithms,
        |solver, case| solver.solve(&fewest_tiles::SlidingTiles, case),
        |known, state| *state == Plain::spell(known.case.goal()),
    );
}

fn random_pairs(
    rows: usize,
    columns: usize,
    tiles: &[u16],
    count: usize,
) -> impl Iterator<Item = (Board, Board)> {
    let mut random = Random::new((rows * 100 + columns) as u64);
    (0..count).map(move |_| [(); 2].map(|()| board(rows, columns, &random.shuffled(tiles))).into())
}

fn near_pairs(rows: usize, columns: usize, kinds: u16, steps: usize) -> impl Iterator<Item = (Board, Board)> {
    let mut random = Random::new((rows * 100 + columns) as u64);
    let tiles: Vec<u16> = (0..(rows * columns) as u16).map(|cell| cell.min(1) * (cell % kinds + 1)).collect();
    (0..6).map(move |_| {
        let goal = board(rows, columns, &random.shuffled(&tiles));
        (random.walk(&goal, steps), goal)
    })
}

const EVERY: [Algorithm; 6] = [Auto, Baseline, Bidirectional, Bfs, Ida, Table];

#[test]
fn tiny_boards_and_lines() {
    for (rows, columns) in [(1, 1), (1, 4), (3, 1), (2, 2), (2, 3), (3, 2)] {
        check(random_pairs(rows, columns, &Vec::from_iter(0..(rows * columns) as u16), 60), &EVERY);
    }
}

#[test]
fn like_tiles_on_borrowed_tables() {
    check(random_pairs(2, 4, &[0, 1, 1, 2, 3, 4, 5, 6], 12), &[Ida]);
    check(random_pairs(3, 3, &[0, 1, 1, 1, 2, 2, 2, 7, 7], 12), &[Ida]);
}

#[test]
fn eight_and_nine_cells_with_any_goal() {
    check(random_pairs(2, 4, &[0, 1, 2, 3, 4, 5, 6, 7], 40), &[Auto, Ida, Bidirectional, Bfs, Table]);
    let three = random_pairs(3, 3, &[0, 1, 2, 3, 4, 5, 6, 7, 8], 8).chain(near_pairs(3, 3, 99, 40));
    check(
        Vec::from_iter(three).into_iter().cycle().take(14).chain(near_pairs(3, 3, 99, 9)),
        &[Auto, Ida, Bidirectional, Table],
    );
}

#[test]
fn tiles_may_have_any_numbers() {
    check(random_pairs(3, 2, &[0, 64, 1, 65, 0xd800, 65_535], 50), &EVERY);
}

#[test]
fn repeated_tiles() {
    check(random_pairs(2, 2, &[0, 1, 1, 2], 20), &EVERY);
    check(random_pairs(1, 5, &[0, 1, 1, 2, 2], 30), &EVERY);
    check(random_pairs(3, 3, &[0, 1, 1, 1, 2, 2, 2, 3, 4], 10), &EVERY);
}

#[test]
fn boards_that_are_swept() {
    check(near_pairs(2, 5, 99, 120).chain(near_pairs(3, 4, 99, 40)), &[Auto, Ida, Bidirectional, Bfs, Table]);
}

#[test]
fn every_packing() {
    for (rows, columns, kinds) in [(4, 4, 99), (4, 4, 3), (4, 5, 99), (5, 5, 99), (6, 7, 99), (7, 6, 5)] {
        check(near_pairs(rows, columns, kinds, 18), &[Auto, Ida, Bidirectional, Bfs]);
    }
}
