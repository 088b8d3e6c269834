use fewest_cups::{self as cups, Row, Rules};
use fewest_engine::{Algorithm, Engine, Settings};
use fewest_space::{Census, Detail, FARTHEST_KEPT, Limit};
use fewest_tiles::{self as tiles, Direction, NamedGoal, Shape};

use crate::support::{Random, board, plain_layers, settings};

fn engine(threads: usize, max_length: Option<u64>) -> Engine {
    Engine::new(Settings { max_length, ..settings(Algorithm::Auto, threads, Detail::Length) })
}

fn hold(explore: impl Fn(&Engine) -> Census<String>, wanted: &[Vec<String>], max_length: Option<u64>) {
    let census = explore(&engine(1, max_length));
    assert_eq!(census, explore(&engine(3, max_length)));
    assert!(census.layers.iter().copied().eq(wanted.iter().map(|layer| layer.len() as u64)));
    let last = &wanted[wanted.len() - 1];
    assert_eq!(census.farthest.len(), last.len().min(FARTHEST_KEPT));
    assert!(census.farthest.iter().all(|position| last.contains(position)));
}

#[test]
fn tile_layers_from_any_start() {
    let mut random = Random::new(3);
    let shapes = [
        (1, 5, 9, None),
        (2, 2, 9, None),
        (2, 3, 9, None),
        (4, 2, 9, None),
        (3, 3, 9, None),
        (3, 3, 4, None),
    ];
    for (rows, columns, kinds, deepest) in
        shapes.into_iter().chain([(3, 4, 99, Some(14)), (4, 4, 99, Some(11)), (6, 6, 99, Some(6))])
    {
        let tiles: Vec<u16> = (0..(rows * columns) as u16).map(|tile| tile.min(kinds)).collect();
        let start = board(rows, columns, &random.shuffled(&tiles));
        let plain = tiles::Plain { shape: start.shape(), order: Direction::ALL };
        let wanted = plain_layers(&plain, tiles::Plain::spell(&start), deepest.unwrap_or(99) as usize);
        hold(
            |engine| {
                engine
                    .explore(&fewest_tiles::SlidingTiles, &start)
                    .unwrap()
                    .map(|board| tiles::Plain::spell(&board))
            },
            &wanted,
            deepest,
        );
    }
}

#[test]
fn cup_layers_under_any_rules() {
    for (row, reach, ring) in
        [("WBWWB*BWBBWBBWW", 3, false), ("RGBY*RGBY", 2, true), ("WB*WB*WB", 3, false), ("AB*CD*", 1, true)]
    {
        let (start, rules) = (row.parse::<Row>().unwrap(), Rules { reach, ring, over_empty: false });
        let wanted = plain_layers(&cups::Plain(rules), row.to_owned(), usize::MAX);
        hold(
            |engine| engine.explore(&fewest_cups::Cups(rules), &start).unwrap().map(|row| row.to_string()),
            &wanted,
            None,
        );
    }
}

#[test]
fn wide_layers_are_scanned_and_pulled() {
    let (start, rules) = ("ABCDE*FGH".parse::<Row>().unwrap(), Rules { reach: 8, ..Rules::default() });
    let wanted = plain_layers(&cups::Plain(rules), start.to_string(), usize::MAX);
    assert!(wanted.iter().any(|layer| layer.len() > 1 << 16));
    hold(
        |engine| engine.explore(&fewest_cups::Cups(rules), &start).unwrap().map(|row| row.to_string()),
        &wanted,
        None,
    );
}

#[test]
fn the_3x4_space_has_its_published_shape() {
    let census = engine(2, None)
        .explore(&fewest_tiles::SlidingTiles, &NamedGoal::Ordered.board(Shape::new(3, 4).unwrap()))
        .unwrap();
    assert_eq!((census.layers.iter().sum::<u64>(), census.layers.len() - 1), (239_500_800, 53));
    assert_eq!((census.layers[36], census.layers[53]), (21_841_159, 18));
}

#[test]
fn a_count_is_complete_only_if_nothing_lies_deeper() {
    for (shape, radius) in [((2, 3), 21), ((2, 2), 6)] {
        let start = NamedGoal::Ordered.board(Shape::new(shape.0, shape.1).unwrap());
        assert_eq!(
            engine(1, Some(radius)).explore(&fewest_tiles::SlidingTiles, &start).unwrap().stopped,
            None
        );
        assert_eq!(
            engine(1, Some(radius - 1)).explore(&fewest_tiles::SlidingTiles, &start).unwrap().stopped,
            Some(Limit::Length)
        );
    }
}

#[test]
fn a_space_that_cannot_fit_is_refused_with_its_size() {
    let refusal = |side| {
        engine(1, None)
            .explore(&fewest_tiles::SlidingTiles, &NamedGoal::Ordered.board(Shape::new(side, side).unwrap()))
            .unwrap_err()
    };
    assert_eq!(refusal(4).states, Some(10_461_394_944_000));
    assert_eq!(refusal(128).states, None);
}
