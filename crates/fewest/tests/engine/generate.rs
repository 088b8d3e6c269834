use std::collections::HashMap;
use std::time::Duration;

use fewest_cups::{self as cups, Row, Rules};
use fewest_engine::{Algorithm, Engine, GenerateError, Recipe, Settings};
use fewest_space::{Detail, Limit};
use fewest_tiles::{self as tiles, Board, NamedGoal, Shape};

use crate::support::{plain_layers, settings};

fn engine(threads: usize) -> Engine {
    Engine::new(settings(Algorithm::Auto, threads, Detail::Length))
}

fn ordered(rows: usize, columns: usize) -> Board {
    NamedGoal::Ordered.board(Shape::new(rows, columns).unwrap())
}

const UNIFORM: Recipe = Recipe { seed: 1, length: None };

/// Every release must make these starts from this seed.
#[test]
fn the_stream_is_pinned() {
    let (engine, goal, row) = (engine(1), ordered(3, 3), "WWW*BBB".parse().unwrap());
    let boards: Vec<_> = engine
        .generate(&fewest_tiles::SlidingTiles, &goal, UNIFORM)
        .take(3)
        .map(|board| board.unwrap().tiles().to_vec())
        .collect();
    let rows: Vec<_> = engine
        .generate(&fewest_cups::Cups(Rules::default()), &row, UNIFORM)
        .take(3)
        .map(|row| row.unwrap().to_string())
        .collect();
    assert_eq!(
        boards,
        [[4, 2, 6, 3, 8, 5, 1, 0, 7], [5, 0, 4, 8, 7, 2, 3, 1, 6], [1, 3, 5, 7, 0, 6, 8, 2, 4]]
    );
    assert_eq!(rows, ["BWBW*BW", "BW*BWWB", "BBW*WBW"]);
}

fn assert_uniform(starts: impl Iterator<Item = String>, solvable: Vec<Vec<String>>) {
    let mut counts: HashMap<_, _> = solvable.into_iter().flatten().map(|start| (start, 0)).collect();
    starts
        .take(400 * counts.len())
        .for_each(|start| *counts.get_mut(&start).expect("an unsolvable start") += 1);
    assert!(counts.values().all(|count| (310..490).contains(count)), "{counts:?}");
}

#[test]
fn starts_are_uniform_over_the_solvable_ones() {
    let engine = engine(1);
    for goal in [ordered(1, 4), ordered(2, 2), ordered(3, 2)] {
        let plain = tiles::Plain { shape: goal.shape(), order: tiles::Direction::ALL };
        let starts = engine
            .generate(&fewest_tiles::SlidingTiles, &goal, UNIFORM)
            .map(|board| tiles::Plain::spell(&board.unwrap()));
        assert_uniform(starts, plain_layers(&plain, tiles::Plain::spell(&goal), usize::MAX));
    }
    for (goal, reach, ring) in
        [("AB*C*", 2, false), ("AB*C*", 1, false), ("ABAB*C", 1, true), ("AB", 3, false)]
    {
        let (row, rules) = (goal.parse::<Row>().unwrap(), Rules { reach, ring, over_empty: false });
        let starts =
            engine.generate(&fewest_cups::Cups(rules), &row, UNIFORM).map(|row| row.unwrap().to_string());
        assert_uniform(starts, plain_layers(&cups::Plain(rules), goal.to_owned(), usize::MAX));
    }
}

#[test]
fn exact_lengths_are_exact_on_any_threads() {
    for (goal, length) in [(ordered(3, 3), 0), (ordered(3, 3), 20), (ordered(3, 3), 31), (ordered(4, 4), 26)]
    {
        let recipe = Recipe { seed: 5, length: Some(length) };
        let [starts, again] = [1, 2].map(|threads| {
            engine(threads).generate(&fewest_tiles::SlidingTiles, &goal, recipe).take(4).collect::<Vec<_>>()
        });
        assert_eq!(starts, again);
        for start in starts {
            let case = tiles::Case::new(start.unwrap(), goal.clone()).unwrap();
            let checker = Engine::new(settings(Algorithm::Bidirectional, 1, Detail::Length));
            assert_eq!(
                checker.solver().solve(&fewest_tiles::SlidingTiles, &case).unwrap().outcome.length(),
                Some(length)
            );
        }
    }
}

#[test]
fn a_length_that_cannot_exist_is_an_error_and_a_rare_one_is_a_limit() {
    let first = |engine: Engine, goal, length| {
        engine
            .generate(&fewest_tiles::SlidingTiles, &goal, Recipe { seed: 1, length: Some(length) })
            .next()
            .unwrap()
    };
    assert_eq!(
        first(engine(1), ordered(3, 3), 32),
        Err(GenerateError::NoSuchLength { length: 32, most: 31 })
    );
    assert_eq!(
        first(engine(1), ordered(4, 4), 81),
        Err(GenerateError::NoSuchLength { length: 81, most: 80 })
    );
    let hurried =
        Engine::new(Settings { timeout: Some(Duration::from_millis(50)), ..engine(1).settings().clone() });
    assert_eq!(first(hurried, ordered(4, 4), 80), Err(GenerateError::Stopped(Limit::Time)));
}
