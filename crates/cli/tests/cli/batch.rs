//! `fewest batch`: answers, their order, and bad lines.

use crate::scratch::{Scratch, case_file, feed};

#[test]
fn the_case_files_have_their_answers() {
    for (puzzle, name) in
        [("tiles", "tiles-3x3"), ("tiles", "tiles-4x4"), ("cups", "cups"), ("maze", "mazes")]
    {
        let ran = feed(&format!("batch {puzzle} --format lengths"), case_file(&format!("{name}.txt")));
        assert!(ran.messages.lines().all(|line| line.contains("--goal blank-first")), "{name}");
        assert_eq!(ran.success(), case_file(&format!("{name}.lengths")), "{name}");
    }
    assert_eq!(feed("batch tiles --format lengths", case_file("tiles-3x3.csv")).success(), "1\n4\n31\n-1\n");
}

#[test]
fn records_keep_input_order_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let cases = scratch.generate_cases(20_000);
    let on = |threads| {
        scratch.run(&format!("batch tiles cases.txt --canonical --format jsonl --threads {threads}"))
    };
    let one = on(1).exits(0);
    assert_eq!(one.records().len(), 20_000);
    for ((line, case), record) in (1..).zip(cases.lines()).zip(one.records()) {
        assert!(record["line"] == line && case.starts_with(record["start"].as_str().unwrap()), "{record}");
    }
    assert!(on(5).success() == one.output);
}

#[test]
fn a_bad_line_costs_only_itself() {
    let ran = feed("batch tiles --format jsonl", b"1234567.8\nbad: 1234\xFF678.\n\n123456.78\n");
    let records = ran.exits(2).says("standard input, line 2:").records();
    let statuses: Vec<_> = records.iter().map(|record| record["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["solved", "invalid", "solved"]);
    assert!(records[1]["id"] == "bad" && records[2]["line"] == 4);
}

#[test]
fn a_bad_maze_costs_only_itself() {
    let mazes = "A\n1 1 E 1 3\n1 2 EQ *\n0\nB\n1 1 E 1 2\n0\n";
    assert_eq!(feed("batch maze --format lengths", mazes).exits(2).says("line 3:").output, "?\n1\n");
}

#[test]
fn the_lowest_exit_code_that_applies_wins() {
    let scratch = Scratch::new();
    scratch.write("deep.txt", "867254301\n");
    scratch.write("bad.txt", "86725430\n");
    let batch = |files| scratch.run(&format!("batch tiles {files} --max-length 5 --format lengths"));
    batch("deep.txt").exits(3);
    batch("deep.txt bad.txt").exits(2);
    assert_eq!(batch("absent.txt deep.txt bad.txt").exits(1).says("absent.txt").output, "?\n?\n");
}

#[test]
fn records_of_several_files_name_their_file() {
    let scratch = Scratch::new();
    scratch.write("one.txt", "1234567.8\n");
    scratch.write("two.csv", "start\n123456.78\n");
    let records = scratch.run("batch tiles one.txt two.csv --format jsonl").exits(0).records();
    assert!(records[0]["file"] == "one.txt" && records[1]["file"] == "two.csv" && records[1]["line"] == 2);
}

#[test]
fn a_goal_in_the_line_beats_the_flag() {
    let ran = feed("batch tiles --goal blank-first --format lengths", "1.2345678\n1234567.8 -> ordered\n");
    assert_eq!(ran.success(), "1\n1\n");
}

#[test]
fn alternating_lines_get_a_hint_and_pairs_reads_them() {
    let lines = "12345678.\n123.46758\n";
    feed("batch tiles", lines).exits(0).says("add --pairs");
    assert_eq!(feed("batch tiles --pairs --format lengths", lines).success(), "3\n");
}

#[test]
fn empty_input_gets_a_hint() {
    for command in ["batch tiles", "judge nine-grid"] {
        feed(command, "").exits(0).says("hint: ");
    }
}

#[test]
fn names_cannot_steer_the_terminal() {
    let ran = feed("batch tiles", "\x1b]0;title\x07: 1234567.8\n\x07\n").exits(2);
    assert!(ran.output.contains("title") && !(ran.output + &ran.messages).contains(['\x1b', '\x07']));
}
