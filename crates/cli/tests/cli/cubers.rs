//! Steps, algorithms, scrambles and levels, held against the plain search and the replay.

use std::collections::HashSet;

use crate::scratch::{Scratch, feed, run};

const CARS: &str = "B..CC/B..D./AA.D./.EE.F/....F";

#[test]
fn each_question_has_the_length_of_the_plain_search_and_replays() {
    let scratch = Scratch::new();
    let mask = "????U????????R???????FF?F??D??DD?D?????LLLLLL????BB??B";
    let steps = ["cross", "xcross", "f2l", "oll", "eo", "dr", mask].map(|goal| format!("cube --goal {goal}"));
    let others =
        ["cube --goal eo --goal cross", "cube --auf", "cube --metric stm", "2x2x2", "pyraminx", "skewb"];
    for rules in steps.iter().map(String::as_str).chain(others) {
        let cases = "R U' L\nL' B R'\nU R U'\nR L'\n";
        let lengths =
            |flags| scratch.feed(&format!("batch {rules} --format lengths {flags}"), cases).success();
        assert_eq!(lengths(""), lengths("--algorithm baseline"), "{rules}");
        let records = scratch.feed(&format!("batch {rules} --format jsonl"), cases).success();
        assert!(scratch.feed(&format!("verify {rules}"), records).success().contains("4 records, no fault"));
    }
}

#[test]
fn free_turns_and_slices_shorten_a_solution() {
    for (case, length) in [
        ("cube 'U R U2' --auf", 1),
        ("cube 'M2 E2 S2' --metric slice", 3),
        ("cube 'M2 U M2' --moves M,U", 3),
        ("cube 'r U' --moves r,U", 2),
        ("2x2x2 'R L3'", 0),
        ("pyraminx 'u r U'", 3),
    ] {
        assert_eq!(run(&format!("solve {case} --format jsonl")).record()["length"], length, "{case}");
    }
}

#[test]
fn longer_solutions_come_shortest_first_and_once_and_replay() {
    for (puzzle, case) in
        [("cube --moves R,U", "'R U R3 U R U2 R3' --extra 6"), ("tiles", "'0 1 2/4 5 3' --extra 12")]
    {
        let listed = run(&format!("solve {puzzle} {case} --all --format jsonl"));
        let (records, mut seen) = (listed.records(), HashSet::new());
        let field = |record: &serde_json::Value, names: [&str; 2]| {
            names.iter().find_map(|name| record.get(name)).cloned()
        };
        assert!(
            records
                .iter()
                .map(|record| field(record, ["length", "upper_bound"]).unwrap().as_u64())
                .is_sorted()
        );
        assert!(
            records
                .iter()
                .all(|record| seen.insert(field(record, ["moves", "best_moves"]).unwrap().to_string()))
        );
        assert_eq!(records.last().unwrap()["status"], "bounded");
        assert_eq!(
            run(&format!("solve {puzzle} {case} --count --format jsonl")).record()["solutions"],
            records.len()
        );
        feed(&format!("verify {puzzle}"), listed.output).success();
    }
}

#[test]
fn independent_moves_count_once_up_to_order() {
    let count =
        |flags| run(&format!("solve rush-hour ..BC/AABC/..../.... --count --format jsonl {flags}")).record();
    assert_eq!([&count("")["solutions"], &count("--up-to-order")["solutions"]], [2, 1]);
    run("solve tiles 123456708 --up-to-order").exits(2).says("needs --count");
}

#[test]
fn scrambles_are_short_repeatable_and_not_too_easy() {
    let scratch = Scratch::new();
    let cubes = scratch.run("generate cube --scrambles --count 4 --seed 1").success();
    assert!(cubes.lines().all(|line| (10..=21).contains(&line.split(' ').count())), "{cubes}");
    assert_eq!(scratch.run("generate cube --scrambles --count 4 --seed 1 --threads 1").success(), cubes);
    let [one, other] = [(); 2].map(|()| scratch.run("generate 2x2x2 --scrambles --count 20").success());
    assert_ne!(one, other);
    let lengths = scratch.feed("batch 2x2x2 --format lengths", one).success();
    assert!(lengths.lines().all(|length| length.parse::<u32>().unwrap() >= 4));
}

#[test]
fn the_hardest_start_is_as_far_as_the_last_layer() {
    for (puzzle, pieces) in [("tiles --size 2x4", ""), ("rush-hour", CARS)] {
        let hardest = run(&format!("generate {puzzle} {pieces} --length max")).success();
        let length = feed(&format!("batch {puzzle} --format jsonl"), &hardest).record()["length"].clone();
        let census = run(&format!("explore {puzzle} '{}' --to-goal --format jsonl", hardest.trim())).record();
        assert_eq!(length, census["radius"], "{puzzle}");
    }
    let climbed = run("generate tiles --size 5x5 --length max --timeout 300ms").exits(3);
    assert!(climbed.output.lines().count() <= 1);
}

#[test]
fn the_record_names_the_nearest_of_several_goals() {
    let record = run("solve tiles 123456708 --goal 123405786 --goal 123456780 --format jsonl").record();
    assert_eq!((&record["length"], &record["goal"]), (&1.into(), &"1 2 3/4 5 6/7 8 0".into()));
}

#[test]
fn short_help_is_a_part_of_the_long() {
    let [short, long] = ["-h", "--help"].map(|flag| run(&format!("solve {flag}")).success());
    assert!(!short.contains("--checkpoint") && long.contains("--checkpoint") && short.contains("--goal"));
}
