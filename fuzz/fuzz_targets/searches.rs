//! Each algorithm, under any settings, against the baseline on small random puzzles.

#![no_main]

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Duration;

use fewest_cups as cups;
use fewest_engine::{Algorithm, Answer, Effort, Engine, Settings, TooLarge, Unsupported};
use fewest_fuzz::Choices;
use fewest_fuzz::model::cups::Jumping;
use fewest_fuzz::model::maze::Walking;
use fewest_fuzz::model::tiles::Sliding;
use fewest_fuzz::model::{self, Model};
use fewest_maze as maze;
use fewest_space::{Census, Counters, Detail, Ending, Findings, Limit, Outcome, Resources, Space, baseline};
use fewest_tiles as tiles;
use fewest_tiles::{Heuristic, Metric, MetricTiles};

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
    let effort = choices.pick(&[Effort::Prove, Effort::Prove, Effort::Quick, Effort::Within(40.0)]);
    let engine = Engine::new(Settings {
        effort,
        count: choices.flag(),
        hints: choices.flag(),
        algorithm: choices.pick(&Algorithm::ALL),
        threads: NonZeroUsize::new(choices.pick(&[1, 1, 2, 3])).unwrap(),
        memory: if choices.below(4) == 3 { 1 << choices.below(27) } else { AMPLE_MEMORY },
        // A search for a short solution takes all the time that it is given.
        timeout: (choices.below(8) == 7 || effort != Effort::Prove)
            .then(|| Duration::from_micros(8 * u64::from(choices.byte()))),
        max_length: (choices.below(4) == 3).then(|| choices.below(24) as u64),
        detail: choices.pick(&[Detail::Canonical, Detail::Moves, Detail::Length]),
        ..DEFAULTS.clone()
    });
    engine.expect_cases(choices.pick(&[0, 0, 0, 100]));
    choices.pick(&[check_tiles, check_metric, check_cups, check_maze])(&engine, choices);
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
        let answer = solver.solve(&fewest_tiles::SlidingTiles, &case);
        check_answer(engine.settings(), answer, &truth, (&model, &start), |board| *board == goal);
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

/// Runs and heavy tiles, under any heuristic.
fn check_metric(engine: &Engine, choices: &mut Choices<'_>) {
    let (model, metric) =
        (Sliding::draw(choices), choices.pick(&[Metric::Single, Metric::Multi, Metric::Heavy]));
    let goal = model::tiles::board(model::tiles::shape(6, choices), choices);
    let start = model::tiles::shuffled(&goal, choices);
    let case = tiles::Case::new(start.clone(), goal.clone()).unwrap().with_order(model.0);
    let named = [Heuristic::None, Heuristic::Misplaced, Heuristic::Manhattan, Heuristic::PatternDatabase];
    let domain = MetricTiles { metric, heuristic: choices.flag().then(|| choices.pick(&named)) };
    let Ok(Answer { outcome, findings, .. }) = engine.solver().solve(&domain, &case) else { return };
    let (cheapest, findings) = (model.cheapest(metric, &start, &goal), findings.unwrap_or_default());
    let optimum = cheapest.map(|(cost, _)| cost);
    match outcome {
        Outcome::Stopped { lower_bound, .. } => assert!(lower_bound <= optimum.unwrap()),
        outcome => assert_eq!(outcome.length(), optimum),
    }
    assert!(findings.best.is_none_or(|best| optimum.unwrap() <= best.length));
    assert!(findings.solutions.is_none_or(|count| count == cheapest.map_or(0, |(_, count)| count).into()));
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
        let answer = solver.solve(&fewest_cups::Cups::default(), &case);
        check_answer(engine.settings(), answer, &truth, (&model, &start), |row| *row == goal);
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
        let is_goal = |walker: &Option<maze::Walker>| walker.is_some_and(|end| end.at == maze.goal);
        check_answer(
            engine.settings(),
            solver.solve(&fewest_maze::Mazes, &maze),
            &truth,
            (&model, &None),
            is_goal,
        );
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

fn check_answer<M: Model>(
    settings: &Settings,
    answer: Result<Answer<M::Move>, Unsupported>,
    truth: &Option<Vec<M::Move>>,
    (model, start): (&M, &M::Position),
    is_goal: impl Fn(&M::Position) -> bool,
) {
    let Ok(Answer { outcome, findings, .. }) = answer else {
        return assert!(matches!(settings.algorithm, Algorithm::Ida | Algorithm::Table), "{answer:?}");
    };
    let fewest = truth.as_ref().map(|moves| moves.len() as u64);
    let solves = |moves: &[M::Move]| model.play(start, moves).is_some_and(|end| is_goal(&end));
    let Findings { best, ending, solutions, hints, unanswered, .. } = *findings.unwrap_or_default();
    if let Some(best) = &best {
        assert!(matches!(outcome, Outcome::Stopped { .. }));
        assert!(best.moves.len() == best.length as usize && solves(&best.moves), "{best:?}");
    }
    match unanswered {
        Some(limit) => assert!(could_meet(settings, limit, 0), "{limit:?}"),
        None if matches!(outcome, Outcome::Stopped { .. }) => {}
        None => assert_eq!([solutions.is_some(), hints.is_some()], [settings.count, settings.hints]),
    }
    if let Some(solutions) = solutions {
        assert_eq!(solutions, fewest.map_or(0, |length| model.walks(start, length, &is_goal)).into());
    }
    if let Some(hints) = hints {
        let left =
            |after| fewest.and_then(|_| model.layers(&after).position(|layer| layer.iter().any(&is_goal)));
        let wanted =
            model.moves(start).into_iter().map(|(step, after)| (step, left(after).map(|left| left as u64)));
        assert_eq!(hints, Vec::from_iter(wanted));
    }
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
            match ending {
                Ending::Bounded => assert!(settings.effort != Effort::Prove && best.is_some()),
                _ => assert!(could_meet(settings, limit, lower_bound), "{limit:?} at {lower_bound}"),
            }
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
        Some(limit) => assert!(could_meet(settings, limit, layers.len() as u64), "{limit:?}"),
        None => assert_eq!(layers, sizes),
    }
}

/// Whether the settings give a search cause to stop so.
fn could_meet(settings: &Settings, limit: Limit, lower_bound: u64) -> bool {
    match limit {
        Limit::Time => settings.timeout.is_some(),
        Limit::Memory => settings.memory < AMPLE_MEMORY,
        Limit::Disk | Limit::Share => false,
        Limit::Length => settings.max_length.is_some_and(|most| lower_bound > most),
    }
}
