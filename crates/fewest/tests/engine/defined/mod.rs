//! Puzzles from definitions.

mod parts;
pub(crate) mod samples;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use fewest_engine::Algorithm::{self, Auto, Bfs, Bidirectional, Ida, Table};
use fewest_engine::{Engine, GenerateError, Recipe, Settings};
use fewest_model::{Case, Definition, Plain, Position};
use fewest_space::{Detail, Limit, Outcome, Proof};

use crate::support::{Known, Random, agree, plain_layers, settings};
use samples::{Sample, sliding};

fn engine(algorithm: Algorithm) -> Engine {
    Engine::new(settings(algorithm, 2, Detail::Canonical))
}

fn numbered(definition: &Definition, tiles: impl IntoIterator<Item = usize>) -> Case {
    let names: Vec<String> = tiles.into_iter().map(|tile| tile.to_string()).collect();
    let start = definition.position(&names.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
    Case::new(definition, start, &definition.goal()).unwrap()
}

fn starts(
    definition: &Arc<Definition>,
    goal: &Position,
    length: Option<u64>,
    count: usize,
) -> Result<Vec<Case>, GenerateError> {
    let case = |start| Case::new(definition, start, goal).unwrap();
    let engine = engine(Auto);
    engine
        .generate(&fewest_model::Defined(definition.clone()), goal, Recipe { seed: 1, length })
        .take(count)
        .map(|start| start.map(case))
        .collect()
}

#[test]
fn every_algorithm_agrees_with_the_plain_search() {
    for seed in 0..48 {
        let (sample, random) = (Sample::new(seed), &mut Random::new(seed));
        let known = |case: Case| {
            Known::new(case.clone(), sample.plain(), Plain::start(&case), |end| Plain::is_goal(&case, end))
        };
        let cases: Vec<_> = std::iter::repeat_with(|| sample.case(random)).take(6).map(known).collect();
        agree(
            &cases,
            &[Auto, Bidirectional, Bfs, Table, Ida],
            |solver, case| solver.solve(&fewest_model::Defined(sample.definition.clone()), case),
            |known, end| Plain::is_goal(&known.case, end),
        );
    }
}

#[test]
fn bans_hold_beside_conditions_and_open_goals() {
    for seed in 0..48 {
        let random = &mut Random::new(seed);
        let sample = Sample::new(seed).with_ban(random);
        let known = |case: Case| {
            Known::new(case.clone(), sample.plain(), Plain::start(&case), |end| Plain::is_goal(&case, end))
        };
        let cases: Vec<_> = std::iter::repeat_with(|| sample.case(random)).take(4).map(known).collect();
        agree(
            &cases,
            &[Auto, Bidirectional, Bfs, Table],
            |solver, case| solver.solve(&fewest_model::Defined(sample.definition.clone()), case),
            |known, end| Plain::is_goal(&known.case, end),
        );
    }
}

#[test]
fn layers_are_those_of_the_plain_search() {
    for seed in 0..120 {
        let sample = Sample::new(seed);
        let start = Case::solved(&sample.definition, &sample.position(&mut Random::new(seed), true, false));
        let layers = plain_layers(&sample.plain(), Plain::start(&start), 1000);
        let census =
            engine(Auto).explore(&fewest_model::Defined(sample.definition.clone()), start.start()).unwrap();
        assert!(
            census.layers.iter().map(|&count| count as usize).eq(layers.iter().map(Vec::len)),
            "{sample:?}"
        );
        for far in census.farthest {
            assert!(
                layers[layers.len() - 1].contains(&Plain::start(&Case::solved(&sample.definition, &far)))
            );
        }
    }
}

#[test]
fn generated_starts_are_solvable_and_of_the_length_asked() {
    for seed in 0..40 {
        let sample = Sample::new(seed);
        let goal = sample.position(&mut Random::new(seed), false, seed % 3 == 0);
        let distances = |length| -> Result<Vec<_>, _> {
            Ok(starts(&sample.definition, &goal, length, 4)?
                .iter()
                .map(|case| sample.distance(case).unwrap() as u64)
                .collect())
        };
        let length = distances(None).unwrap().into_iter().max().unwrap();
        assert_eq!(distances(Some(length)), Ok(vec![length; 4]));
        assert!(
            matches!(distances(Some(500)), Err(GenerateError::NoSuchLength { most, .. } | GenerateError::NoneFound { most, .. }) if most >= length)
        );
    }
}

#[test]
fn generated_starts_are_uniform_and_their_stream_is_pinned() {
    let definition = sliding(2, 3);
    let cases = starts(&definition, &definition.goal(), None, 36_000).unwrap();
    let spell = |case: &Case| case.start().names(&definition).collect::<String>();
    assert_eq!(cases[..3].iter().map(spell).collect::<Vec<_>>(), ["140352", "241503", "243015"]);
    let mut counts = HashMap::<_, u64>::new();
    cases.iter().for_each(|case| *counts.entry(spell(case)).or_default() += 1);
    assert!(counts.len() == 360 && counts.values().all(|count| (55..=145).contains(count)));
}

#[test]
fn a_large_board_of_the_wrong_parity_is_proved_unsolvable() {
    for side in [4, 6] {
        let definition = sliding(side, side);
        let case = numbered(&definition, [0, 2, 1].into_iter().chain(3..usize::from(side * side)));
        for algorithm in [Auto, Bidirectional, Ida] {
            let answer =
                engine(algorithm).solver().solve(&fewest_model::Defined(definition.clone()), &case).unwrap();
            assert_eq!(answer.outcome, Outcome::Unsolvable(Proof::Group));
        }
    }
}

#[test]
fn beyond_breadth_first_reach_the_tables_agree_with_a_search_from_both_ends() {
    let definition = sliding(4, 4);
    let folder = tempfile::tempdir().unwrap();
    let with_tables = || {
        Engine::new(Settings {
            tables: Some(folder.path().into()),
            memory: 3 << 20,
            ..settings(Auto, 2, Detail::Canonical)
        })
    };
    assert_eq!(
        with_tables()
            .build_tables(&fewest_model::Defined(definition.clone()), &definition.goal())
            .unwrap()
            .len(),
        4
    );
    for case in starts(&definition, &definition.goal(), Some(28), 4).unwrap() {
        let first = engine(Bidirectional)
            .solver()
            .solve(&fewest_model::Defined(definition.clone()), &case)
            .unwrap()
            .outcome;
        assert_eq!(first.length(), Some(28));
        for engine in [engine(Auto), with_tables()] {
            let answer = engine.solver().solve(&fewest_model::Defined(definition.clone()), &case).unwrap();
            assert_eq!((&answer.outcome, answer.algorithm), (&first, Ida));
        }
    }
}

#[test]
fn a_case_too_hard_ends_at_its_limit_with_a_bound() {
    let definition = sliding(6, 6);
    let case = starts(&definition, &definition.goal(), None, 1).unwrap().remove(0);
    let timeout = Some(Duration::from_millis(300));
    for (limit, settings) in [
        (Limit::Time, Settings { timeout, ..settings(Auto, 2, Detail::Moves) }),
        (Limit::Time, Settings { timeout, memory: 1 << 10, ..settings(Auto, 2, Detail::Moves) }),
        (Limit::Length, Settings { max_length: Some(50), ..settings(Auto, 2, Detail::Moves) }),
    ] {
        let outcome = Engine::new(settings)
            .solver()
            .solve(&fewest_model::Defined(definition.clone()), &case)
            .unwrap()
            .outcome;
        assert!(
            matches!(outcome, Outcome::Stopped { limit: met, lower_bound: 1.. } if met == limit),
            "{outcome:?}"
        );
    }
}
