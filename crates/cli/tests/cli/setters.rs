//! The wishes of `generate`, and `judge --generate` and `--check`.

use std::collections::BTreeSet;

use fewest::calls::judges;

use crate::scratch::{Scratch, feed, run};

#[test]
fn generated_cases_meet_every_wish() {
    let scratch = Scratch::new();
    scratch.write("p.toml", "goal = 'ABCDEF'\nmoves = [{ name = 'a', cycles = [[1, 2, 3]] }, { name = 'b', cycles = [[2, 3, 4, 5, 6]] }]");
    for puzzle in
        ["tiles --size 3x3", "tiles --size 2x4 --metric multi", "cups --goal ABC*DE --reach 2", "p.toml"]
    {
        let cases =
            scratch.run(&format!("generate {puzzle} --count 20 --length 5..8 --unique --distinct")).success();
        let records =
            scratch.feed(&format!("batch {puzzle} --count --format jsonl"), &cases).exits(0).records();
        let lengths = BTreeSet::from_iter(records.iter().map(|record| record["length"].as_u64().unwrap()));
        assert!(
            lengths.len() > 1 && lengths.iter().all(|length| (5..=8).contains(length)),
            "{puzzle}: {lengths:?}"
        );
        assert!(records.iter().all(|record| record["solutions"] == 1), "{puzzle}");
        assert_eq!(BTreeSet::from_iter(cases.lines()).len(), 20, "{puzzle}");
    }
    for puzzle in ["tiles --size 5x5", "tiles --size 1x4", "cups --goal ABC*DE --reach 1", "p.toml"] {
        let cases = scratch.run(&format!("generate {puzzle} --count 9 --unsolvable --distinct")).success();
        assert_eq!(
            scratch.feed(&format!("batch {puzzle} --format lengths"), cases).success(),
            "-1\n".repeat(9)
        );
    }
}

#[test]
fn wishes_change_no_seed() {
    let cases = |flags| run(&format!("generate tiles --size 4x4 --count 5 --seed 3 {flags}")).success();
    assert_eq!(cases("--distinct"), cases(""));
    assert_eq!(cases("--length 12..12"), cases("--length 12"));
    assert_eq!(cases("--length 9..14 --unique --threads 1"), cases("--length 9..14 --unique --threads 3"));
}

#[test]
fn a_wish_that_cannot_be_met_is_refused() {
    assert_eq!(run("generate tiles --size 2x2 --count 12 --distinct").success().lines().count(), 12);
    for (arguments, cause) in [
        ("tiles --size 2x2 --count 13 --distinct", "only 12"),
        ("tiles --size 2x2 --length 6 --unique", "only 0"),
        ("tiles --size 2x2 --length 7..9", "more than 6"),
        ("tiles --size 2x2 --length 9..7", "range"),
        ("tiles --goal 11/20 --unsolvable", "can be solved"),
        ("cups --goal WW*BB --unsolvable", "can be solved"),
    ] {
        run(&format!("generate {arguments}")).exits(2).says(cause);
    }
}

#[test]
fn every_problem_checks_the_answers_to_its_own_inputs() {
    let scratch = Scratch::new();
    for name in judges().map(|problem| problem.name) {
        let generate =
            |flags| scratch.run(&format!("judge {name} --generate --seed 4 --count 6 {flags}")).success();
        let input = generate("--threads 1");
        assert_eq!(input, generate("--threads 2"), "{name}");
        scratch.write("input", input);
        let answers = scratch.run(&format!("judge {name} input")).success();
        let check = |output: &str| scratch.feed(&format!("judge {name} input --check -"), output);
        check(&answers).exits(0);
        check(&(answers.replace('\n', " \r\n") + "\r\n")).exits(0);
        check(&format!("9{answers}")).exits(1).says("case 1 ");
        check(&format!("{}9", answers.trim_end())).exits(1).says("case 6 ");
        check(&format!("{answers}\n9\n")).exits(1).says("nothing should follow");
        check("").exits(1);
    }
    assert_eq!(judges().count(), 13);
}

#[test]
fn generated_inputs_have_the_edge_cases_and_keep_the_limits() {
    let answers = |name| {
        feed(&format!("judge {name}"), run(&format!("judge {name} --generate --count 12")).success())
            .success()
    };
    for (name, present, absent) in [
        ("eight-puzzle", &["0", "-1"][..], ""),
        ("leetcode773", &["0", "-1", "21"], ""),
        ("luogu1379", &["0", "30"], "-1"),
        ("alds1-13", &["0"], "-1"),
        ("frog-cups", &["0"], "-1"),
        ("hdu3567", &["Case 2: 0"], "Case 4: -1"),
        ("poj1077", &["", "unsolvable"], "?"),
        ("oil-deposits", &["0", "1"], ""),
        ("abbott", &["  No Solution Possible"], ""),
    ] {
        let answers = answers(name);
        let has = |wanted: &str| answers.lines().any(|line| line == wanted);
        assert!(present.iter().all(|line| has(line)) && !has(absent), "{name}: {answers}");
    }
    assert_eq!(answers("uva10181").lines().map(str::len).max(), Some(45));
    run("judge hdu3567 --generate --count 201").exits(2).says("200");
}

#[test]
fn the_checker_takes_what_the_statement_allows() {
    let near = "1\n1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 0 15\n";
    for (name, input, output, code) in [
        ("poj1077", "1 2 3 4 5 6 7 x 8", "udr", 0),
        ("poj1077", "1 2 3 4 5 6 7 x 8", "dur", 1),
        ("poj1077", "1 2 3 4 5 6 7 x 8", "R", 1),
        ("poj1077", "1 2 3 4 5 6 7 x 8", "unsolvable", 1),
        ("uva652", "2\n1 2 3 4 5 6 7 x 8\n2 1 3 4 5 6 7 8 x", "lrr\n\nunsolvable", 0),
        ("uva652", "2\n1 2 3 4 5 6 7 x 8\n2 1 3 4 5 6 7 8 x", "lrr\nunsolvable", 1),
        ("uva10181", near, &("LR".repeat(24) + "R"), 0),
        ("uva10181", near, &("LR".repeat(25) + "R"), 1),
        ("hdu3567", "1\n1234567X8\n12345678X", "Case 1: 3\nlrr", 1),
        ("nine-grid", "12345678.", "0", 2),
    ] {
        let scratch = Scratch::new();
        scratch.write("input", input);
        scratch.feed(&format!("judge {name} input --check -"), output).exits(code);
    }
}
