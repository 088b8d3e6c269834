//! Short solutions: each replays, and the optimum lies between the bounds.

use std::time::Duration;

use fewest_engine::Algorithm::Auto;
use fewest_engine::{Domain, Effort, Engine, Recipe, Settings};
use fewest_space::{Counters, Detail, Ending, Outcome, Solution, Space};
use fewest_tiles::{Case, Metric, MetricTiles, NamedGoal, Shape, SlidingTiles};

use crate::defined::samples;
use crate::oracle::{Sample, boards, definitions, mazes, rows};
use crate::support::{Random, board, settings};

/// Stops the proof in each way, and tells how many cases had only bounds.
fn check(samples: &[Sample]) -> usize {
    let (base, mut bounded) = (Engine::new(settings(Auto, 2, Detail::Moves)), 0);
    for (sample, optimum) in samples.iter().map(|sample| (sample, sample.truth().length)) {
        let short = optimum.map(|length| length / 2);
        for (effort, micros, max_length) in [
            (Effort::Prove, Some(0), None),
            (Effort::Quick, Some(3000), short),
            (Effort::Within(50.0), Some(3000), short),
            (Effort::Within(30.0), None, None),
        ] {
            let timeout = micros.map(Duration::from_micros);
            let engine = base.with(|settings| {
                (settings.effort, settings.timeout, settings.max_length) = (effort, timeout, max_length)
            });
            let answer = sample.solve(&engine).unwrap().answer();
            let (what, findings) =
                (format!("{effort:?} on {sample:?}: {answer:?}"), answer.findings.unwrap_or_default());
            let Outcome::Stopped { lower_bound, .. } = answer.outcome else {
                assert_eq!((answer.outcome.length(), &findings.best), (optimum, &None), "{what}");
                assert_eq!(answer.outcome.moves().map(|moves| sample.replay(moves)), optimum, "{what}");
                continue;
            };
            assert!(lower_bound <= optimum.unwrap_or(u64::MAX), "{what}");
            assert!(timeout.is_some() || findings.ending == Ending::Bounded, "{what}");
            let Some(Solution { length, moves }) = findings.best else {
                assert_eq!(findings.ending, Ending::Limit, "{what}");
                continue;
            };
            assert_eq!(sample.replay(&moves), length, "{what}");
            let is_enough = match effort {
                Effort::Prove => false,
                Effort::Quick => true,
                Effort::Enough(enough) => length <= enough,
                Effort::Within(percent) => length as f64 <= lower_bound as f64 * (1.0 + percent / 100.0),
            };
            assert_eq!(findings.ending == Ending::Bounded, is_enough, "{what}");
            bounded += 1;
        }
    }
    bounded
}

#[test]
fn tiles_in_every_metric() {
    for metric in ["single", "multi", "heavy"] {
        assert!(check(&boards(&[("metric", metric)])) > 10);
    }
}

#[test]
fn cups() {
    assert!(check(&rows()) > 10);
}

#[test]
fn definitions_with_and_without_costs() {
    assert!(check(&definitions(&[1])) + check(&definitions(&[1, 4, 90])) > 10);
}

#[test]
fn arrow_mazes() {
    check(&mazes());
}

/// The solution of the method that always ends, and then those of ever wider beams, each shorter than the last.
fn solutions<D: Domain>(domain: &D, case: &D::Case, widths: &[usize]) -> Vec<Solution<D::Move>> {
    let engine = Engine::new(settings(Auto, 2, Detail::Moves));
    let (mut approximator, budget) = (domain.approximator(case, &engine).unwrap(), engine.budget());
    let mut found = vec![approximator.construct(&budget).expect("the method always ends")];
    for &width in widths {
        found.extend(approximator.search(width, &budget, &mut Counters::default()).ok().flatten());
    }
    assert!(found.is_sorted_by(|earlier, later| earlier.length > later.length));
    found
}

fn replay<S: Space<Move: PartialEq>>(space: &S, start: S::State, solution: &Solution<S::Move>) -> S::State {
    assert_eq!(solution.length as usize, solution.moves.len());
    solution.moves.iter().fold(start, |state, played| {
        let mut after = None;
        space.successors(&state, |step, child| after = after.take().or((step == *played).then_some(child)));
        after.expect("an illegal move")
    })
}

#[test]
fn every_board_gets_a_solution() {
    let mut random = Random::new(21);
    let small = (1..=6).flat_map(|rows| (1..=6).map(move |columns| (rows, columns, 12)));
    for (rows, columns, count) in
        small.chain([(2, 128, 2), (128, 3, 1), (9, 11, 2), (31, 30, 2), (1, 128, 1)])
    {
        for kinds in (0..count).map(|number| [usize::MAX, 3, rows * columns / 2 + 1, 1][number % 4]) {
            let tiles =
                Vec::from_iter((0..rows * columns).map(|cell| (cell.min(1) * (cell % kinds + 1)) as u16));
            let goal = board(rows, columns, &random.shuffled(&tiles));
            let (engine, seed) = (Engine::new(settings(Auto, 1, Detail::Moves)), random.below(1000) as u64);
            let start =
                engine.generate(&SlidingTiles, &goal, Recipe { seed, length: None }).next().unwrap().unwrap();
            let case = Case::new(start.clone(), goal.clone()).unwrap();
            for Solution { length, moves } in
                solutions(&SlidingTiles, &case, if count > 2 { &[1, 30] } else { &[1] })
            {
                let (mut tiles, mut blank) = (start.tiles().to_vec(), start.blank());
                for &step in &moves {
                    let from = start.shape().step(blank, step).unwrap();
                    tiles.swap(std::mem::replace(&mut blank, from), from);
                }
                assert!(tiles == goal.tiles() && length as usize == moves.len(), "{case:?}");
                assert!(SlidingTiles.lower_bound(&case) <= length, "{case:?}");
            }
        }
    }
}

#[test]
fn every_row_gets_a_solution() {
    use fewest_cups::{Case, Cups, Plain, Rules};
    let mut random = Random::new(22);
    for frogs in ["W*", "WB*", "ABCDEFGHIJ*", "WWWBBBRRR***", &("WB".repeat(31) + "**")] {
        for (reach, ring, over_empty) in (0..12).map(|bits| (bits / 4 + 1, bits & 1 == 1, bits & 2 == 2)) {
            let (rules, engine) =
                (Rules { reach, ring, over_empty }, Engine::new(settings(Auto, 1, Detail::Moves)));
            let goal = crate::oracle::shuffled(&mut random, frogs).parse().unwrap();
            let start = engine
                .generate(&Cups(rules), &goal, Recipe { seed: 1, length: None })
                .next()
                .unwrap()
                .unwrap();
            let case = Case::new(start.clone(), goal.clone(), rules).unwrap();
            for solution in solutions(&Cups(rules), &case, &[2]) {
                assert_eq!(replay(&Plain(rules), start.to_string(), &solution), goal.to_string());
                assert!(Cups(rules).lower_bound(&case) <= solution.length);
            }
        }
    }
}

#[test]
fn every_solvable_case_of_a_group_gets_a_solution() {
    let mut solvable = 0;
    for seed in (0..200).step_by(4) {
        let (sample, random) = (samples::Sample::new(seed), &mut Random::new(seed));
        let (case, domain) = (sample.case(random), fewest_model::Defined(sample.definition.clone()));
        let Some(optimum) = sample.distance(&case) else { continue };
        for solution in solutions(&domain, &case, &[1, 20]) {
            let end = replay(&sample.plain(), fewest_model::Plain::start(&case), &solution);
            assert!(
                fewest_model::Plain::is_goal(&case, &end) && optimum <= solution.moves.len(),
                "{sample:?}"
            );
        }
        solvable += 1;
    }
    assert!(solvable > 10, "{solvable}");
}

#[test]
fn a_wider_beam_comes_close_on_4x4() {
    let (goal, engine) =
        (NamedGoal::Ordered.board(Shape::new(4, 4).unwrap()), Engine::new(settings(Auto, 2, Detail::Length)));
    let (mut least, mut found) = (0, 0);
    for start in engine.generate(&SlidingTiles, &goal, Recipe { seed: 2, length: None }).take(10) {
        let case = Case::new(start.unwrap(), goal.clone()).unwrap();
        least += engine.solver().solve(&SlidingTiles, &case).unwrap().outcome.length().unwrap();
        found += solutions(&SlidingTiles, &case, &[4000]).pop().unwrap().length;
    }
    assert!((least..least * 21 / 20).contains(&found), "{found} against {least}");
}

#[test]
fn an_upper_bound_may_pass_32_bits() {
    let tiles = Vec::from_iter((0..=u16::MAX).rev().take(40 * 40 - 1).chain([0]));
    let (goal, domain) = (board(40, 40, &tiles), MetricTiles { metric: Metric::Heavy, heuristic: None });
    let engine = Engine::new(Settings {
        timeout: Some(Duration::from_secs(3)),
        effort: fewest_engine::Effort::Quick,
        ..settings(Auto, 1, Detail::Moves)
    });
    let maker = engine.with(|settings| settings.timeout = None);
    let start = maker.generate(&domain, &goal, Recipe { seed: 1, length: None }).next().unwrap().unwrap();
    let answer = engine.solver().solve(&domain, &Case::new(start, goal).unwrap()).unwrap();
    assert!(answer.findings.unwrap().best.unwrap().length > u32::MAX.into());
}
