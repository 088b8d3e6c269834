use fewest_cups::{Case, Plain, Row, Rules};
use fewest_engine::Algorithm::{self, Auto, Baseline, Bfs, Bidirectional, Table};
use fewest_engine::Engine;
use fewest_space::Detail;

use crate::support::{Known, Random, agree, settings};

fn check(pairs: impl Iterator<Item = (Row, Row)>, rules: Rules, algorithms: &[Algorithm]) {
    let known = |(start, goal): (Row, Row)| {
        let (from, to) = (start.to_string(), goal.to_string());
        Known::new(Case::new(start, goal, rules).unwrap(), Plain(rules), from, |state| *state == to)
    };
    let cases: Vec<_> = pairs.map(known).collect();
    agree(
        &cases,
        algorithms,
        |solver, case| solver.solve(&fewest_cups::Cups::default(), case),
        |known, state| *state == known.case.goal().to_string(),
    );
}

fn rows(frogs: &str) -> impl Iterator<Item = Row> {
    let mut random = Random::new(frogs.len() as u64);
    std::iter::repeat_with(move || {
        String::from_utf8(random.shuffled(frogs.as_bytes())).unwrap().parse().unwrap()
    })
}

fn pairs(frogs: &str, count: usize) -> impl Iterator<Item = (Row, Row)> {
    rows(frogs).zip(rows(frogs).skip(count)).take(count)
}

fn reach(reach: usize) -> Rules {
    Rules { reach, ..Rules::default() }
}

#[test]
fn every_rule_on_short_rows() {
    for frogs in ["*", "WB", "W*B", "WWWBBB*", "WWBB***", "RRGB**", "12345*"] {
        for (reach, ring, over_empty) in (0..24).map(|bits| (bits / 4 + 1, bits & 1 == 1, bits & 2 == 2)) {
            check(pairs(frogs, 5), Rules { reach, ring, over_empty }, &[Auto, Baseline, Bfs, Table]);
        }
    }
}

#[test]
fn one_gap_at_every_reach() {
    for rules in [2, 3, 4, 9, 99].map(reach) {
        check(pairs("WWWWWWBBBBB*", 12), rules, &[Bidirectional]);
    }
}

#[test]
fn goals_that_are_images_of_their_starts() {
    let recoloured = |row: &Row| row.to_string().replace('W', "b").replace('B', "w").parse::<Row>().unwrap();
    let images = |row: Row| {
        [row.mirrored(), recoloured(&row), recoloured(&row.mirrored())].map(|goal| (row.clone(), goal))
    };
    check(rows("WWWWWBBBBB*").take(30).flat_map(images), reach(3), &[Bidirectional]);
}

#[test]
fn the_widest_rows() {
    for frogs in [29, 30, 61].map(|white| "W".repeat(white) + "BB*") {
        check(pairs(&frogs, 2), reach(31), &[Auto, Bfs]);
    }
    check(pairs(&("W".repeat(62) + "B*"), 3), Rules { ring: true, ..reach(2) }, &[Auto, Table]);
    let many: Row = "0123456789ABCDEFGH*JKLMNOPQRSTUVWXYZ".parse().unwrap();
    check([(many.swapped(18, 16).swapped(16, 15).swapped(15, 17), many)].into_iter(), reach(3), &[Auto, Bfs]);
}

#[test]
fn the_full_swap_has_its_published_lengths_on_any_threads() {
    for (frogs, length) in (1..).zip([3, 5, 10, 16, 24, 33, 44, 55, 68, 83, 98]) {
        let start: Row = ("W".repeat(frogs) + "*" + &"B".repeat(frogs)).parse().unwrap();
        let case = Case::new(start.clone(), start.mirrored(), reach(3)).unwrap();
        let [alone, shared] = [1, 3].map(|threads| {
            Engine::new(settings(Auto, threads, Detail::Canonical))
                .solver()
                .solve(&fewest_cups::Cups::default(), &case)
                .unwrap()
        });
        assert_eq!(alone.outcome.length(), Some(length));
        assert_eq!(alone.outcome, shared.outcome);
    }
}

#[test]
fn long_rows_agree_with_the_one_ended_search() {
    let [two_ended, one_ended] =
        [Bidirectional, Bfs].map(|algorithm| Engine::new(settings(algorithm, 2, Detail::Canonical)));
    for (start, goal) in pairs("WWWWWWWWWWBBBBBBBBB*", 6) {
        let case = Case::new(start, goal, reach(3)).unwrap();
        assert_eq!(
            two_ended.solver().solve(&fewest_cups::Cups::default(), &case).unwrap().outcome,
            one_ended.solver().solve(&fewest_cups::Cups::default(), &case).unwrap().outcome
        );
    }
}

#[test]
fn auto_takes_to_a_table_when_one_goal_keeps_coming() {
    let engine = Engine::new(settings(Auto, 1, Detail::Length));
    let (mut solver, goal) = (engine.solver(), "WWWW*BBBB".parse::<Row>().unwrap());
    let mut solve = |start| {
        solver
            .solve(&fewest_cups::Cups::default(), &Case::new(start, goal.clone(), reach(3)).unwrap())
            .unwrap()
            .algorithm
    };
    let used: Vec<_> = rows("WWWW*BBBB").take(50).map(&mut solve).collect();
    assert_eq!((used[0], used[49]), (Bidirectional, Table));
}
