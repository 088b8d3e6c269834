//! `fewest explore` and `fewest generate`.

use serde_json::json;

use crate::scratch::{feed, run};

#[test]
fn explore_counts_the_whole_3x3_space() {
    let census = run("explore tiles --size 3x3 --format jsonl").exits(0).record();
    assert!(census["states"] == 181_440 && census["radius"] == 31 && census["complete"] == true, "{census}");
}

#[test]
fn explore_is_complete_only_if_nothing_lies_deeper() {
    let to_depth =
        |depth| run(&format!("explore cups W*B --format jsonl --max-length {depth}")).exits(0).record();
    assert!(to_depth(2)["layers"] == json!([1, 2, 2]) && to_depth(2)["complete"] == false);
    assert!(to_depth(3)["layers"] == json!([1, 2, 2, 1]) && to_depth(3)["complete"] == true);
}

#[test]
fn explore_refuses_a_space_that_cannot_fit() {
    assert_eq!(run("explore tiles --size 4x4 --memory 1G").exits(3).says("need").output, "");
}

#[test]
fn generated_cases_have_the_length_that_was_asked_for() {
    for (puzzle, goal) in [("tiles", "--size 3x3 --goal snail"), ("cups", "--goal WWWW*BBBB")] {
        let cases = run(&format!("generate {puzzle} {goal} --count 5 --length 11")).success();
        assert_eq!(feed(&format!("batch {puzzle} --format lengths"), cases).success(), "11\n".repeat(5));
    }
}

#[test]
fn the_seed_alone_decides_the_cases() {
    let cases = |flags| run(&format!("generate tiles --size 4x4 --count 20 {flags}")).success();
    assert_eq!(cases("--seed 7 --threads 1"), cases("--seed 7 --threads 3"));
    assert_ne!(cases("--seed 7"), cases("--seed 8"));
}

#[test]
fn generate_refuses_what_cannot_exist() {
    run("generate tiles --size 3x3 --length 32").exits(2).says("31");
    run("generate maze").exits(2).says("a whole maze");
}
