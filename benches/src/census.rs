//! Counting whole spaces: in blocks of bits, in two bits a ranked state, in layers of keys, and over dashmap.

use std::num::NonZeroUsize;

use fewest_engine::{Algorithm, Engine, Settings};
use fewest_packed::census_by_key;
use fewest_parallel::{Hashed, census, census_ranked};
use fewest_space::{AnyOf, Census, Coded, Detail, Encodes, Resources, Reversible, Unpacked};
use fewest_tiles::{Board, Direction, NamedGoal, Packed, Shape};

use crate::rival;
use crate::suite::{Suite, engine};

/// Published facts about the layers from a board whose blank is in a corner.
#[derive(Debug, PartialEq)]
struct Layers {
    states: u64,
    depth: usize,
    widest: u64,
    last: u64,
}

const ALL_OF_2X5: Layers = Layers { states: 1_814_400, depth: 55, widest: 133_107, last: 2 };
const ALL_OF_3X4: Layers = Layers { states: 239_500_800, depth: 53, widest: 21_841_159, last: 18 };
const NEAR_4X4: Layers = Layers { states: 3_418_020, depth: 20, widest: 1_637_383, last: 1_637_383 };

impl Layers {
    /// The number of states of a census, which must agree in more than its total.
    fn confirm<S>(&self, Census { layers, .. }: Census<S>) -> u64 {
        let (depth, widest) = (layers.len() - 1, layers.iter().copied().fold(0, u64::max));
        let found = Self { states: layers.iter().sum(), depth, widest, last: layers[depth] };
        assert_eq!(found, *self);
        found.states
    }
}

pub(crate) fn bench(suite: &mut Suite) {
    every_way(suite);
    let start = ordered(3, 4);
    suite.group("explore 3x4", ALL_OF_3X4.states, || ALL_OF_3X4.states).time_threaded(
        "blocks",
        |threads| engine(Algorithm::Auto, threads),
        |engine| ALL_OF_3X4.confirm(engine.explore(&fewest_tiles::SlidingTiles, &start).unwrap()),
    );
    // No memory holds a bit for each 4x4 board, so the engine keeps the states themselves.
    let (start, max_length) = (ordered(4, 4), Some(NEAR_4X4.depth as u64));
    suite.group("explore 4x4, 20 deep", NEAR_4X4.states, || NEAR_4X4.states).time_threaded(
        "keys",
        |threads| Engine::new(Settings { threads, max_length, ..Settings::default() }),
        |engine| NEAR_4X4.confirm(engine.explore(&fewest_tiles::SlidingTiles, &start).unwrap()),
    );
}

fn every_way(suite: &mut Suite) {
    let board = ordered(2, 5);
    let space = Packed::<u64>::new(&board, Direction::ALL).unwrap();
    let (goal, start) = (&AnyOf(Vec::new()), space.encode(&board));
    let (ranks, graph) = (space.ranks(goal).unwrap(), Coded { space: &space, goal, code: &Unpacked });
    let resources = |threads: NonZeroUsize| Resources::new(1 << 30, threads);
    let mut group = suite.group("explore 2x5", ALL_OF_2X5.states, || ALL_OF_2X5.states);
    group.time("pathfinding bfs_reach", || rival::reachable(&space, start));
    group.time_threaded("dashmap", resources, |resources| {
        let _permit = resources.threads.permit();
        ALL_OF_2X5.confirm(census(
            &graph,
            &mut Hashed::default(),
            vec![start],
            &resources.budget(Detail::Length),
        ))
    });
    group.time_threaded("keys", resources, |resources| {
        let _permit = resources.threads.permit();
        ALL_OF_2X5.confirm(census_by_key(&space, &board, &resources.budget(Detail::Length)))
    });
    group.time_threaded("two bits", resources, |resources| {
        let _permit = resources.threads.permit();
        ALL_OF_2X5.confirm(
            census_ranked(
                &*ranks.graph,
                ranks.size,
                ranks.code.key(start),
                &resources.budget(Detail::Length),
            )
            .unwrap(),
        )
    });
    group.time_threaded(
        "blocks",
        |threads| engine(Algorithm::Auto, threads),
        |engine| ALL_OF_2X5.confirm(engine.explore(&fewest_tiles::SlidingTiles, &board).unwrap()),
    );
}

fn ordered(rows: usize, columns: usize) -> Board {
    NamedGoal::Ordered.board(Shape::new(rows, columns).unwrap())
}
