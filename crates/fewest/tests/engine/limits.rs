use std::time::Duration;

use fewest_cups::{self as cups, Row, Rules};
use fewest_engine::Algorithm::{Auto, Baseline, Bfs, Bidirectional, Table};
use fewest_engine::{Engine, Settings};
use fewest_space::{Detail, Limit, Outcome};
use fewest_tiles::{Case, NamedGoal};

use crate::support::{board, settings};

fn eighty_moves() -> Case {
    let start = board(4, 4, &[0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 5, 6, 4, 8, 2, 1]);
    Case::new(start.clone(), NamedGoal::Ordered.board(start.shape())).unwrap()
}

fn full_swap(frogs: usize) -> cups::Case {
    let start: Row = ("W".repeat(frogs) + "*" + &"B".repeat(frogs)).parse().unwrap();
    cups::Case::new(start.clone(), start.mirrored(), Rules::default()).unwrap()
}

#[test]
fn running_out_is_a_limit_with_a_true_lower_bound() {
    let case = eighty_moves();
    for algorithm in [Auto, Baseline, Bidirectional, Bfs] {
        let roomy = settings(algorithm, 2, Detail::Moves);
        let mut tight =
            vec![(Settings { timeout: Some(Duration::from_millis(1)), ..roomy.clone() }, Limit::Time)];
        tight.extend((algorithm != Auto).then_some((Settings { memory: 20 << 20, ..roomy }, Limit::Memory)));
        for (settings, wanted) in tight {
            let outcome =
                Engine::new(settings).solver().solve(&fewest_tiles::SlidingTiles, &case).unwrap().outcome;
            let Outcome::Stopped { limit, lower_bound } = outcome else { panic!("{algorithm}: {outcome:?}") };
            assert_eq!(limit, wanted);
            assert!((case.manhattan_distance()..=80).contains(&lower_bound));
        }
    }
}

#[test]
fn a_table_build_goes_on_across_cases() {
    let engine = Engine::new(Settings {
        timeout: Some(Duration::from_millis(5)),
        ..settings(Table, 2, Detail::Length)
    });
    let (mut solver, case) = (engine.solver(), full_swap(9));
    let mut outcomes =
        std::iter::repeat_with(|| solver.solve(&fewest_cups::Cups::default(), &case).unwrap().outcome)
            .take(100_000);
    assert_eq!(outcomes.find_map(|outcome| outcome.length()), Some(68));
}

#[test]
fn cases_that_fit_only_alone_are_all_solved() {
    let engine = Engine::new(Settings { memory: 36 << 20, ..settings(Bidirectional, 4, Detail::Moves) });
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert_eq!(
                    engine
                        .solver()
                        .solve(&fewest_cups::Cups::default(), &full_swap(11))
                        .unwrap()
                        .outcome
                        .length(),
                    Some(98)
                )
            });
        }
    });
}
