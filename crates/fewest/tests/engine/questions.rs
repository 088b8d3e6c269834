//! Counts, lists, hints, metrics and costs, against the whole graph.

use std::ops::ControlFlow;

use fewest_engine::Algorithm::{self, AStar, Auto, Baseline, Bfs, Bidirectional, Ida, Table};
use fewest_engine::{Engine, Recipe, Settings};
use fewest_space::{BigUint, Detail, Encodes, Limit, Outcome};
use fewest_tiles::{Case, Direction, Metric, MetricTiles, NamedGoal, Packed, Shape, SlidingTiles};

use crate::oracle::{Sample, boards, definitions, mazes, rows};
use crate::support::{Random, plain_layers, settings};

const WITH_COSTS: [Algorithm; 4] = [Auto, Baseline, Ida, AStar];

fn check(samples: &[Sample], algorithms: &[Algorithm]) {
    let asking = |&algorithm: &Algorithm| {
        Engine::new(Settings { count: true, hints: true, ..settings(algorithm, 2, Detail::Canonical) })
    };
    let (engines, mut solvable) = (Vec::from_iter(algorithms.iter().map(asking)), 0);
    for (sample, truth) in samples.iter().map(|sample| (sample, sample.truth())) {
        solvable += usize::from(truth.length.is_some());
        for (engine, algorithm) in engines.iter().zip(algorithms) {
            // IDA* alone need not end without a solution.
            if *algorithm == Ida && truth.length.is_none() {
                continue;
            }
            let (solved, what) = (sample.solve(engine).unwrap(), format!("{algorithm} on {sample:?}"));
            let (answer, mut listed) = (solved.answer(), Vec::new());
            assert!(!matches!(answer.outcome, Outcome::Stopped { .. }), "{what}");
            assert_eq!(answer.outcome.length(), truth.length, "{what}");
            assert_eq!(answer.outcome.moves(), truth.solutions.first().map(Vec::as_slice), "{what}");
            let findings = answer.findings.unwrap();
            assert_eq!(findings.solutions, Some(truth.solutions.len().into()), "{what}");
            assert_eq!(findings.hints.as_ref(), Some(&truth.hints), "{what}");
            let ending = solved.for_each_solution(engine, |solved| {
                listed.extend(solved.answer().outcome.moves().map(<[_]>::to_vec));
                ControlFlow::<()>::Continue(())
            });
            assert!(ending.unwrap().is_continue(), "{what}");
            assert_eq!(listed, truth.solutions, "{what}");
        }
    }
    assert!(solvable > samples.len() / 4, "{solvable} of {}", samples.len());
}

#[test]
fn tiles_in_single_moves_and_in_runs() {
    check(&boards(&[]), &Algorithm::ALL);
    check(&boards(&[("metric", "multi")]), &Algorithm::ALL);
}

#[test]
fn heavy_tiles() {
    check(&boards(&[("metric", "heavy")]), &WITH_COSTS);
}

#[test]
fn every_named_heuristic_in_every_metric() {
    for metric in ["single", "multi", "heavy"] {
        for heuristic in ["none", "misplaced", "manhattan", "pattern-database"] {
            let samples = boards(&[("metric", metric), ("heuristic", heuristic)]);
            // Lines and repeated tiles have no tables, and IDA* without a good heuristic is slow on the rest.
            check(&samples[10..25], &[Ida, AStar]);
        }
    }
    check(&boards(&[("heuristic", "linear-conflict")]), &[Ida, AStar]);
}

#[test]
fn cups() {
    check(&rows(), &[Auto, Baseline, Bidirectional, Bfs, Table, AStar]);
}

#[test]
fn arrow_mazes() {
    check(&mazes(), &[Auto, Baseline, Bidirectional, Bfs, AStar]);
}

#[test]
fn definitions_without_costs() {
    check(&definitions(&[1]), &Algorithm::ALL);
}

#[test]
fn definitions_with_costs() {
    check(&definitions(&[1, 2, 3]), &WITH_COSTS);
    check(&definitions(&[7, 1000, 30_000, 65_535]), &[Auto, Baseline, AStar]);
}

#[test]
fn a_greatest_length_counts_in_costs() {
    for sample in boards(&[("metric", "heavy")]).into_iter().chain(definitions(&[2, 3, 7])) {
        let Some(length @ 1..) = sample.truth().length else { continue };
        for algorithm in WITH_COSTS {
            let within = |most| {
                let engine =
                    Engine::new(Settings { max_length: Some(most), ..settings(algorithm, 1, Detail::Moves) });
                sample.solve(&engine).unwrap().answer().outcome
            };
            assert_eq!(
                within(length).moves().map(|moves| sample.replay(moves)),
                Some(length),
                "{algorithm} {sample:?}"
            );
            let stopped = Outcome::Stopped { limit: Limit::Length, lower_bound: length };
            assert_eq!(within(length - 1), stopped, "{algorithm} {sample:?}");
        }
    }
}

/// Reinefeld, "Complete solution of the eight-puzzle and the benefit of node ordering in IDA*", 1993.
#[test]
fn the_3x3_boards_have_their_published_solutions() {
    let goal = NamedGoal::BlankFirst.board(Shape::new(3, 3).unwrap());
    let space = Packed::<u64>::new(&goal, Direction::ALL).unwrap();
    let engine = Engine::new(Settings { count: true, ..settings(Auto, 1, Detail::Length) });
    let (mut solver, layers) = (engine.solver(), plain_layers(&space, space.encode(&goal), usize::MAX));
    let count = |state: &u64| {
        let case = Case::new(space.decode(state), goal.clone()).unwrap();
        solver.solve(&SlidingTiles, &case).unwrap().findings.unwrap().solutions.unwrap()
    };
    let counts = Vec::from_iter(layers[1..].iter().flatten().map(count));
    assert_eq!(
        (counts.iter().sum::<BigUint>(), counts.iter().max()),
        (500_880_u64.into(), Some(&64_u64.into()))
    );
}

#[test]
fn runs_of_tiles_have_their_published_layers() {
    let published: [(usize, usize, &[u64]); 4] = [
        (2, 2, &[1, 2, 2, 2, 2, 2, 1]),
        (2, 3, &[1, 3, 4, 6, 8, 12, 15, 18, 22, 30, 36, 45, 42, 30, 28, 24, 18, 9, 5, 3, 1]),
        (
            2,
            4,
            &[
                1, 4, 6, 12, 18, 36, 53, 96, 136, 232, 324, 544, 728, 1064, 1366, 1928, 2321, 2780, 2884,
                2436, 1825, 800, 368, 140, 50, 8,
            ],
        ),
        (
            3,
            3,
            &[
                1, 4, 8, 16, 32, 64, 127, 244, 454, 856, 1576, 2854, 5117, 8588, 13466, 19739, 26558, 31485,
                30985, 23494, 11751, 3390, 589, 41, 1,
            ],
        ),
    ];
    let (engine, runs) = (
        Engine::new(settings(Auto, 2, Detail::Length)),
        MetricTiles { metric: Metric::Multi, heuristic: None },
    );
    for (rows, columns, layers) in published {
        let goal = NamedGoal::Ordered.board(Shape::new(rows, columns).unwrap());
        assert_eq!(engine.explore(&runs, &goal).unwrap().layers, layers);
    }
}

/// These boards are hard enough to earn pattern databases, and to split an iteration among threads.
#[test]
fn tables_of_a_metric_agree_with_a_search_that_has_none() {
    let goal = NamedGoal::Snail.board(Shape::new(2, 5).unwrap());
    for (metric, blind) in [(Metric::Multi, Bidirectional), (Metric::Heavy, AStar)] {
        let [informed, blind] =
            [Ida, blind].map(|algorithm| Engine::new(settings(algorithm, 3, Detail::Canonical)));
        let domain = MetricTiles { metric, heuristic: None };
        for start in informed.generate(&domain, &goal, Recipe { seed: 1, length: None }).take(3) {
            let case = Case::new(start.unwrap(), goal.clone()).unwrap();
            let [found, wanted] =
                [&informed, &blind].map(|engine| engine.solver().solve(&domain, &case).unwrap().outcome);
            assert!(found.length().is_some() && found == wanted, "{found:?} against {wanted:?}");
        }
    }
}

#[test]
fn pruning_by_automaton_loses_no_solution_of_a_count() {
    let (goal, mut random) = (NamedGoal::Ordered.board(Shape::new(4, 4).unwrap()), Random::new(9));
    let [pruned, plain] = [Ida, Bidirectional]
        .map(|algorithm| Engine::new(Settings { count: true, ..settings(algorithm, 2, Detail::Length) }));
    // Half a turn of a square can be made either way round, and the automaton drops one of the two.
    let turned = "ULDRUL".chars().fold(goal.clone(), |board, letter| {
        board.after(Direction::ALL["DLRU".find(letter).unwrap()]).unwrap()
    });
    let count = |engine: &Engine, case: &Case| {
        engine.solver().solve(&SlidingTiles, case).unwrap().findings.unwrap().solutions
    };
    assert_eq!(count(&pruned, &Case::new(turned.clone(), goal.clone()).unwrap()), Some(2_u64.into()));
    for _ in 0..10 {
        let case = Case::new(random.walk(&turned, 30), goal.clone()).unwrap();
        assert_eq!(count(&pruned, &case), count(&plain, &case));
    }
}
