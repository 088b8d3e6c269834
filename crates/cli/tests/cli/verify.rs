//! `fewest verify`.

use serde_json::json;

use crate::scratch::{case_file, feed, run};

/// A true record, and then one with these claims.
fn claim(start: &str, goal: &str, length: u32, moves: &str) -> String {
    let record = |goal, length, moves| json!({"start": start, "goal": goal, "status": "solved", "length": length, "moves": moves});
    format!("{}\n{}\n", record(start, 0, ""), record(goal, length, moves))
}

#[test]
fn what_batch_writes_passes() {
    for (puzzle, name) in [("tiles --notation tile", "tiles-3x3.txt"), ("cups --ring --reach 2", "cups.txt")]
    {
        let records = feed(&format!("batch {puzzle} --format jsonl"), case_file(name)).success();
        let summary = feed(&format!("verify {puzzle} --optimal"), &records).success();
        assert!(summary.starts_with(&format!("{} records, no fault", records.lines().count())), "{summary}");
        let without_rules = puzzle.split(' ').next().unwrap();
        feed(&format!("verify {without_rules}"), records).exits(1);
    }
}

#[test]
fn false_claims_fail_by_line() {
    for (puzzle, records, cause) in [
        ("tiles", claim("1234567.8", "12345678.", 1, "D"), "off the board"),
        ("tiles", claim("12.345678", "123.45678", 1, "R"), "off the board"),
        ("tiles", claim("1234567.8", "12345678.", 1, "L"), "goal"),
        ("tiles", claim("1234567.8", "12345678.", 2, "R"), "length"),
        ("cups", claim("WBBB*", "*BBBW", 1, "1>5"), "no legal jump"),
        ("cups", claim("W**", "**W", 1, "1>3"), "no legal jump"),
        ("cups", claim("W*", "*W", 1, "1>9"), "FROM>TO"),
    ] {
        feed(&format!("verify {puzzle}"), records).exits(1).says("line 2:").says(cause);
    }
}

#[test]
fn only_optimal_catches_a_detour_or_a_false_unsolvable() {
    let unsolvable = json!({"start": "1234567.8", "status": "unsolvable"}).to_string();
    for records in [claim("1234567.8", "12345678.", 3, "LRR"), unsolvable] {
        feed("verify tiles", &records).exits(0);
        feed("verify tiles --optimal", records).exits(1).says("gives 1 move");
    }
}

#[test]
fn other_input_is_refused() {
    feed("verify tiles", "1234567.8\n").exits(2).says("--format jsonl");
    run("verify maze").exits(2).says("a whole maze");
}
