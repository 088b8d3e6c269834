//! `--quick`, `--within`, and the best solution of a case that is stopped.

use serde_json::{Value, json};

use crate::scratch::{Scratch, feed, run};

/// Board 1 of Korf and Felner (2002), which needs 95 moves.
const HARD: &str = "'14 5 9 2 18 8 23 19 12 17 15 0 10 20 4 6 11 21 1 7 24 3 16 22 13' --goal blank-first";

/// The bounds of a record that has no length.
fn bounds(record: &Value) -> [u64; 2] {
    assert!(record["length"].is_null() && record["moves"].is_null(), "{record}");
    ["lower_bound", "upper_bound"].map(|key| record[key].as_u64().unwrap_or_else(|| panic!("{record}")))
}

#[test]
fn a_stopped_case_has_a_solution_and_true_bounds() {
    for (flags, status, code) in [
        ("--timeout 0s", "limit", 3),
        ("--timeout 30ms", "limit", 3),
        ("--memory 30M --algorithm bidirectional", "limit", 3),
        ("--quick --timeout 30ms", "bounded", 0),
        ("--within 60", "bounded", 0),
        ("--within 1 --timeout 30ms", "limit", 3),
    ] {
        let ran = run(&format!("solve tiles {HARD} {flags} --format jsonl")).exits(code);
        let [lower, upper] = bounds(&ran.record());
        assert!(ran.record()["status"] == status && (lower..=upper).contains(&95), "{flags}: {ran:?}");
        assert!(flags != "--within 60" || 10 * upper <= 16 * lower, "{ran:?}");
        feed("verify tiles", ran.output).exits(0);
    }
}

#[test]
fn an_easy_case_is_still_proved() {
    for flags in ["--quick --timeout 10m", "--within 0", "--timeout 10m"] {
        let record = run(&format!("solve tiles 867254301 {flags} --format jsonl")).exits(0).record();
        assert!(record["length"] == 31 && record["upper_bound"].is_null(), "{record}");
        assert_eq!(run(&format!("solve tiles 21345678. {flags} --format lengths")).success(), "-1\n");
    }
}

#[test]
fn no_format_calls_a_bound_the_fewest() {
    let solve = |flags: &str| run(&format!("solve tiles {HARD} --within 900 {flags}")).success();
    let lengths = solve("--format lengths");
    let (lower, upper) = lengths.trim().split_once("..").unwrap();
    assert!((lower.parse().unwrap()..=upper.parse().unwrap()).contains(&95));
    assert!(solve("--format csv").lines().next().unwrap().ends_with("lower_bound,upper_bound,best_moves"));
    for text in [solve(""), solve("--show")] {
        assert!(text.contains("not proved shortest") && !text.contains("fewest"), "{text}");
    }
}

#[test]
fn a_long_solution_is_drawn_in_part() {
    let scratch = Scratch::new();
    scratch.write("case", scratch.run("generate tiles --size 40x40").success());
    let text = scratch.run("solve tiles --file case --quick --timeout 10ms --show --svg long.svg").success();
    assert!(text.contains("more") && text.len() < 16 << 20);
    assert!(scratch.read("long.svg").contains("are drawn") && scratch.read("long.svg").len() < 16 << 20);
}

#[test]
fn large_cases_of_every_puzzle_get_solutions_that_verify() {
    let scratch = Scratch::new();
    let flip = |top: usize| {
        let pairs = Vec::from_iter((1..=top / 2).map(|cell| [cell, top + 1 - cell]));
        format!("[[moves]]\nname = 'flip{top}'\ncycles = {pairs:?}\n")
    };
    let goal = Vec::from_iter((1..=20).map(|pancake| pancake.to_string())).join(" ");
    // The exchange spoils the bound of gaps, which would prove the case at once.
    let moves = String::from_iter((2..=20).map(flip)) + "[[moves]]\nname = 'swap'\ncycles = [[4, 12]]";
    scratch.write("pancakes.toml", format!("goal = '{goal}'\n{moves}"));
    for puzzle in [
        "tiles --size 9x7 --goal snail",
        "tiles --size 6x6 --metric multi",
        "tiles --size 6x6 --metric heavy --notation tile",
        "cups --goal ABCDEFGHIJKLMNOPQRST*",
        "pancakes.toml",
    ] {
        let cases = scratch.run(&format!("generate {puzzle} --count 2")).success();
        let ran = scratch.feed(&format!("batch {puzzle} --within 1000000 --format jsonl"), cases).exits(0);
        assert!(ran.records().iter().all(|record| bounds(record).is_sorted()));
        assert!(
            scratch
                .feed(&format!("verify {puzzle}"), ran.output)
                .success()
                .starts_with("2 records, no fault")
        );
    }
}

#[test]
fn verify_holds_both_bounds_to_account() {
    let record = |lower, upper, moves| {
        json!({"start": "123456.78", "status": "bounded", "lower_bound": lower, "upper_bound": upper, "best_moves": moves}).to_string()
    };
    feed("verify tiles --optimal", record(2, 4, "RLRR")).exits(0);
    feed("verify tiles", record(3, 4, "RLRR")).exits(0);
    feed("verify tiles --optimal", record(3, 4, "RLRR")).exits(1).says("gives 2 moves");
    feed("verify tiles", record(1, 3, "RLRR")).exits(1).says("upper bound");
    feed("verify tiles", record(1, 3, "RLR")).exits(1).says("goal");
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_best_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let scratch = Scratch::new();
    scratch.write("case", scratch.run("generate tiles --size 7x7").success());
    let mut command = scratch.command("solve tiles --file case --explain --threads 1 --format jsonl");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(messages.next().unwrap().unwrap().starts_with("plan: "));
    scratch.shell(&format!("kill -INT {}", child.id())).exits(0);
    let done = child.wait_with_output().unwrap();
    assert_eq!(done.status.code(), Some(130));
    assert!(bounds(&serde_json::from_slice(&done.stdout).unwrap()).is_sorted());
    assert!(String::from_utf8_lossy(&done.stdout).contains("The search was interrupted;"));
    scratch.feed("verify tiles", done.stdout).exits(0);
}
