//! Puzzles from definitions, through every command.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::{Scratch, repository};

/// A folder that holds the shipped definitions.
fn with_puzzles() -> Scratch {
    let scratch = Scratch::new();
    for file in fs::read_dir(repository().join("data/puzzles")).unwrap().map(Result::unwrap) {
        scratch.write(&file.file_name().to_string_lossy(), fs::read(file.path()).unwrap());
    }
    scratch
}

#[test]
fn the_shipped_puzzles_have_their_published_layers() {
    let scratch = with_puzzles();
    let explore =
        |arguments: &str| scratch.run(&format!("explore {arguments} --format jsonl")).exits(0).record();
    let cube = json!([1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]);
    assert_eq!(explore("cube-2x2x2.toml")["layers"], cube);
    assert_eq!(explore("pancakes.toml --max-length 5")["layers"], json!([1, 10, 90, 809, 6429, 43891]));
    assert_eq!(
        explore("topspin.toml --max-length 11")["layers"],
        json!([1, 3, 6, 12, 24, 48, 95, 188, 373, 737, 1449, 2851])
    );
    let lrx = explore("lrx.toml");
    assert_eq!(
        [&lrx["states"], &lrx["radius"], &lrx["layers"][30]],
        [3_628_800, 45, 316_158].map(Value::from).each_ref()
    );
}

#[test]
fn the_farthest_cubes_need_as_many_moves_as_their_layer_says() {
    let scratch = with_puzzles();
    let report = scratch.run("explore cube-2x2x2.toml").success();
    let is_cube = |line: &&str| line.split_whitespace().count() == 24;
    let cubes: Vec<&str> = report.lines().filter(is_cube).collect();
    let lengths = scratch.feed("batch cube-2x2x2.toml --format lengths", cubes.join("\n")).success();
    assert!(!cubes.is_empty() && lengths == "11\n".repeat(cubes.len()), "{report}{lengths}");
}

#[test]
fn generated_cases_are_solved_and_verified() {
    let scratch = with_puzzles();
    for puzzle in ["cross", "cube-2x2x2", "lrx", "pancakes", "three-in-a-row", "topspin"] {
        let cases = scratch.run(&format!("generate {puzzle}.toml --count 3 --seed 2")).success();
        let records = scratch.feed(&format!("batch {puzzle}.toml --format jsonl"), cases).success();
        let report = scratch.feed(&format!("verify {puzzle}.toml"), &records).success();
        assert!(report.contains("3 solutions replayed"), "{puzzle}: {report}");
    }
}

#[test]
fn a_twisted_corner_is_unsolvable() {
    let twisted = with_puzzles().run("solve cube-2x2x2.toml UUURFRRRFUFFDDDDLLLLBBBB --format jsonl");
    assert_eq!(twisted.exits(0).record()["status"], "unsolvable");
}

#[test]
fn mistakes_name_the_file_and_the_line() {
    let scratch = with_puzzles();
    scratch.write("bad.toml", "goal = 'A B'\nmoves = [\n  { name = 'm', cycles = [[1, 3]] },\n]\n");
    scratch.run("explore bad.toml").exits(2).says("bad.toml, line 3: in move 'm', there is no cell 3");
    scratch.run("explore absent.toml").exits(1).says("cannot read absent.toml");
    scratch.run("explore tile").exits(2).says("the path of a .toml definition");
    scratch.run("explore lrx.toml --ring").exits(2).says("--ring applies only to cups");
    scratch.run("solve three-in-a-row.toml ABB*").exits(2).says("the goal holds 2 of `A`");
    scratch.run("explore topspin.toml --memory 32M").exits(3).says("479,001,600 positions need");
}

#[test]
fn results_resume_under_the_same_rules_only() {
    let scratch = with_puzzles();
    let rules = scratch.read("three-in-a-row.toml");
    scratch.write("cases.txt", "BAA*\n*AAB\n");
    scratch.write("moved.toml", format!("# The same rules.\n{rules}"));
    let batch = |file| scratch.run(&format!("batch {file} cases.txt --format jsonl --output out --resume"));
    batch("three-in-a-row.toml").exits(0);
    batch("moved.toml").exits(0);
    scratch.write("three-in-a-row.toml", rules.replace("[[1, 2, 3]]", "[[3, 2, 1]]"));
    batch("three-in-a-row.toml").exits(2).says("definition-");
}

#[test]
fn tables_are_built_ahead_and_change_no_answer() {
    let scratch = with_puzzles();
    let solve = || scratch.run("solve cross.toml BCADEFGHIJK* --canonical --format jsonl").success();
    let before = solve();
    assert!(scratch.run("tables build cross.toml --memory 2M").success().contains("definition of 12 cells"));
    scratch.run("tables check").exits(0);
    assert_eq!(solve(), before);
}

#[test]
fn a_length_that_a_spare_piece_would_shorten_is_still_generated() {
    let scratch = Scratch::new();
    scratch.write("p.toml", "goal = 'A A B'\nmoves = [{ name = 'a', cycles = [[1, 2]] }]");
    let cases = scratch.run("generate p.toml --goal A?? --length 1").success();
    assert_eq!(scratch.feed("batch p.toml --format lengths", cases).success(), "1\n");
    scratch.run("generate p.toml --goal A?? --length 2").exits(2).says("more than 1");
}

#[test]
fn a_constant_is_set_from_the_command_line() {
    let scratch = with_puzzles();
    let length = |flags: &str| scratch.run(&format!("solve jugs.toml {flags} --format lengths")).success();
    assert_eq!(
        [length(""), length("--set wanted=1"), length("--set holds=[2,6] --set wanted=3")],
        ["6\n", "4\n", "-1\n"]
    );
}

#[test]
fn moves_that_can_be_undone_have_the_same_layers_towards_the_goal() {
    let scratch = with_puzzles();
    for puzzle in ["tiles --size 2x3", "cube-2x2x2.toml --max-length 4"] {
        let layers = |flag| {
            scratch.run(&format!("explore {puzzle} {flag} --format jsonl")).exits(0).record()["layers"]
                .clone()
        };
        assert_eq!(layers("--to-goal"), layers(""), "{puzzle}");
    }
}
