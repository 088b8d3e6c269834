//! Each algorithm, under any settings, against the baseline on small random puzzles.

#![no_main]

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Duration;

use fewest_cups as cups;
use fewest_engine::{Algorithm, Answer, Engine, Settings, TooLarge, Unsupported};
use fewest_fuzz::Choices;
use fewest_fuzz::model::cups::Jumping;
use fewest_fuzz::model::maze::Walking;
use fewest_fuzz::model::tiles::Sliding;
use fewest_fuzz::model::{self, Model};
use fewest_maze as maze;
use fewest_space::{Census, Counters, Detail, Limit, Outcome, Resources, Space, baseline};
use fewest_tiles as tiles;

/// No puzzle here may run out of this much memory.
const AMPLE_MEMORY: u64 = 1 << 30;
/// A space of up to this many positions gets any start. A larger one gets a start near its goal.
const SMALL_SPACE: u128 = 2000;
/// Larger tables would take all of the fuzzer's time.
const LARGEST_TABLE: u128 = 200_000;

/// The defaults ask the system about its memory, which is slow.
static DEFAULTS: LazyLock<Settings> = LazyLock::new(Settings::default);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let engine = Engine::new(Settings {
        algorithm: choices.pick(&Algorithm::ALL),
        threads: NonZeroUsize::new(choices.pick(&[1, 1, 2, 3])).unwrap(),
        memory: if choices.below(4) == 3 { 1 << choices.below(27) } else { AMPLE_MEMORY },
        timeout: (choices.below(8) == 7).then(|| Duration::from_micros(choices.byte().into())),
        max_length: (choices.below(4) == 3).then(|| choices.below(24) as u32),
        detail: choices.pick(&[Detail::Canonical, Detail::Moves, Detail::Length]),
        ..DEFAULTS.clone()
    });
    engine.expect_cases(choices.pick(&[0, 0, 0, 100]));
    choices.pick(&[check_tiles, check_cups, check_maze])(&engine, choices);
});

fn check_tiles(engine: &Engine, choices: &mut Choices<'_>) {
    let (model, mut solver) = (Sliding::draw(choices), engine.solver());
    let shape = model::tiles::shape(choices.pick(&[6, 9, 12, 30]), choices);
    let mut goal = model::tiles::board(shape, choices);
    let positions = tiles::reachable_positions(&goal).unwrap_or(u128::MAX);
    if engine.settings().algorithm == Algorithm::Table && positions > LARGEST_TABLE && shape.cells() != 10 {
        return;
    }
    // Later cases meet the buffers and tables that earlier ones left.
    for _ in 0..=choices.below(3) {
        let start = match positions <= SMALL_SPACE {
            true => model::tiles::shuffled(&goal, choices),
            false => model.walk(&goal, 10, choices).pop().unwrap(),
        };
        let case = tiles::Case::new(start.clone(), goal.clone()).unwrap().with_order(model.0);
        let (plain, end) = (tiles::Plain { shape, order: model.0 }, tiles::Plain::spell(&goal));
        let truth = truth(&plain, tiles::Plain::spell(&start), |board| *board == end);
        let solves = |moves: &[_]| model.play(&start, moves).as_ref() == Some(&goal);
        check_answer(engine.settings(), solver.solve(&fewest_tiles::SlidingTiles, &case), &truth, solves);
        if choices.flag() {
            goal = start;
        }
    }
    if positions <= SMALL_SPACE && choices.flag() {
        check_census(
            engine.settings(),
            engine.explore(&fewest_tiles::SlidingTiles, &goal),
            model.layers(&goal).collect(),
        );
    }
}

fn check_cups(engine: &Engine, choices: &mut Choices<'_>) {
    let (model, mut solver) = (Jumping::draw(choices), engine.solver());
    let goal = model::cups::row(choices.pick(&[6, 11, 33, cups::Row::MOST_CUPS]), choices);
    let positions = goal.arrangements().unwrap_or(u128::MAX);
    let branching = model.moves(&goal).len();
    if branching > 24 || engine.settings().algorithm == Algorithm::Table && positions > LARGEST_TABLE / 10 {
        return;
    }
    for _ in 0..=choices.below(3) {
        let start = match positions <= SMALL_SPACE {
            true if choices.flag() => goal.mirrored(),
            true => model::cups::shuffled(&goal, choices),
            false => model.walk(&goal, if branching > 6 { 2 } else { 4 }, choices).pop().unwrap(),
        };
        let (case, end) = (cups::Case::new(start.clone(), goal.clone(), model.0).unwrap(), goal.to_string());
        let truth = truth(&cups::Plain(model.0), start.to_string(), |row| *row == end);
        let solves = |moves: &[_]| model.play(&start, moves).as_ref() == Some(&goal);
        check_answer(engine.settings(), solver.solve(&fewest_cups::Cups::default(), &case), &truth, solves);
    }
    if positions <= SMALL_SPACE && choices.flag() {
        check_census(
            engine.settings(),
            engine.explore(&fewest_cups::Cups(model.0), &goal),
            model.layers(&goal).collect(),
        );
    }
}

fn check_maze(engine: &Engine, choices: &mut Choices<'_>) {
    let mut solver = engine.solver();
    for _ in 0..=choices.below(2) {
        let maze = model::maze::maze(choices);
        let (model, plain) = (Walking(&maze), maze::Plain::new(&maze));
        let truth = truth(&plain, maze::Plain::START.to_owned(), |state| plain.is_goal(state));
        let solves = |moves: &[_]| model.play(&None, moves).flatten().is_some_and(|end| end.at == maze.goal);
        check_answer(engine.settings(), solver.solve(&fewest_maze::Mazes, &maze), &truth, solves);
        let walkers = |layer: Vec<Option<_>>| layer.iter().map(|at| at.unwrap_or(maze.entrance)).collect();
        check_census(
            engine.settings(),
            engine
                .explore(&fewest_maze::Mazes, &maze.clone().into())
                .map(|census| census.map(|place| place.walker)),
            model.layers(&None).map(walkers).collect(),
        );
    }
}

/// The canonical solution, if there is one. It bypasses the engine, so that its proofs are tested too.
fn truth<S: Space>(space: &S, start: S::State, is_goal: impl Fn(&S::State) -> bool) -> Option<Vec<S::Move>> {
    let resources = Resources::new(AMPLE_MEMORY, NonZeroUsize::MIN);
    let budget = resources.budget(Detail::Canonical);
    match baseline::search(space, &start, is_goal, &budget, &mut Counters::default()) {
        Outcome::Solved { moves, .. } => moves,
        Outcome::Unsolvable(_) => None,
        Outcome::Stopped { .. } => panic!("the puzzle is too large for the baseline"),
    }
}

fn check_answer<M: PartialEq + std::fmt::Debug>(
    settings: &Settings,
    answer: Result<Answer<M>, Unsupported>,
    truth: &Option<Vec<M>>,
    solves: impl Fn(&[M]) -> bool,
) {
    let Ok(Answer { outcome, .. }) = answer else {
        return assert!(matches!(settings.algorithm, Algorithm::Ida | Algorithm::Table), "{answer:?}");
    };
    let fewest = truth.as_ref().map(|moves| moves.len() as u32);
    match outcome {
        Outcome::Solved { length, moves } => {
            assert_eq!(Some(length), fewest);
            assert!(settings.max_length.is_none_or(|most| length <= most));
            match &moves {
                Some(moves) => assert!(moves.len() == length as usize && solves(moves), "{moves:?}"),
                None => assert_eq!(settings.detail, Detail::Length),
            }
            if settings.detail == Detail::Canonical {
                assert_eq!(moves, *truth);
            }
        }
        Outcome::Unsolvable(proof) => assert_eq!(fewest, None, "{proof}"),
        Outcome::Stopped { limit, lower_bound } => {
            assert!(fewest.is_none_or(|fewest| lower_bound <= fewest), "{lower_bound} exceeds {fewest:?}");
            assert!(could_meet(settings, limit, lower_bound), "{limit:?} at {lower_bound}");
        }
    }
}

fn check_census<P: PartialEq>(settings: &Settings, census: Result<Census<P>, TooLarge>, truth: Vec<Vec<P>>) {
    let Ok(Census { layers, farthest, stopped }) = census else {
        return assert!(could_meet(settings, Limit::Memory, 0));
    };
    let sizes: Vec<u64> = truth.iter().map(|layer| layer.len() as u64).collect();
    assert!(sizes.starts_with(&layers), "{layers:?} against {sizes:?}");
    assert!(!farthest.is_empty() && farthest.iter().all(|far| truth[layers.len() - 1].contains(far)));
    match stopped {
        Some(limit) => assert!(could_meet(settings, limit, layers.len() as u32), "{limit:?}"),
        None => assert_eq!(layers, sizes),
    }
}

/// Whether the settings give a search cause to stop so.
fn could_meet(settings: &Settings, limit: Limit, lower_bound: u32) -> bool {
    match limit {
        Limit::Time => settings.timeout.is_some(),
        Limit::Memory => settings.memory < AMPLE_MEMORY,
        Limit::Length => settings.max_length.is_some_and(|most| lower_bound > most),
    }
}
