//! The cube and twisty files, as cubers write them.

use crate::scratch::{Scratch, feed, repository, run};

const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";

const KPUZZLE: &str = r#"{
  "orbits": [{ "orbitName": "P", "numPieces": 4, "numOrientations": 2 }],
  "defaultPattern": { "P": { "pieces": [0, 1, 2, 3], "orientation": [0, 0, 0, 0] } },
  "moves": {
    "A": { "P": { "permutation": [1, 0, 2, 3], "orientationDelta": [1, 0, 0, 0] } },
    "x": { "P": { "permutation": [1, 2, 3, 0], "orientationDelta": [0, 0, 0, 0] } }
  },
  "derivedMoves": { "C": "[x: B]", "B": "[x: A]" }
}"#;

fn with_pocket_cube() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.tws", std::fs::read(repository().join("data/puzzles/pocket-cube.tws")).unwrap());
    scratch
}

#[test]
fn seeds_give_the_starts_that_they_were_released_with() {
    let scratch = with_pocket_cube();
    let moves = "Move A\nP\n2 3 1 4 5 6\n1 0 1 0 0 0\nEnd\nMove B\nP\n1 2 4 5 6 3\nEnd\n";
    scratch.write("banned.tws", format!("Set P 6 2\nSolved\nP\n1 2 2 3 4 4\nEnd\n{moves}Illegal P 3 1\n"));
    for (arguments, start) in [
        ("p.tws", "CPOS G9613DI"),
        ("p.tws --length 3", "CPOS D962HI4"),
        ("banned.tws", "CPOS 503626"),
        ("banned.tws --length 3", "CPOS 702463"),
    ] {
        assert_eq!(scratch.run(&format!("generate {arguments} --seed 3")).success().trim(), start);
    }
}

#[test]
fn scrambles_are_read_as_they_are_pasted() {
    let cases = [
        ("R U R’ U′", 4),
        ("(R U R' U')6", 0),
        ("[R, U] R2' R2", 4),
        ("[R: U]", 3),
        ("sexy: [F: [R, U]]", 6),
        ("RUR'U'", 4),
        ("R, U", 2),
        ("3. R U", 2),
        ("R U // then: F", 2),
        ("x y z'", 0),
        ("Rw", 1),
        ("M2 E2 S2", 6),
        ("r U r'", 3),
        ("R3 R", 0),
        ("R U -> R", 1),
        (SOLVED, 0),
        ("wwgwwgwwg rrrrrrrrr ggyggyggy yybyybyyb ooooooooo wbbwbbwbb", 1),
    ];
    let (input, lengths): (String, String) =
        cases.iter().map(|(case, length)| (format!("{case}\n"), format!("{length}\n"))).unzip();
    assert_eq!(feed("batch cube --format lengths", input).success(), lengths);
    assert_eq!(run("solve cube R U --format jsonl").record()["moves"], "U' R'");
    // After a rotation, the faces are named as the cube is then held.
    assert_eq!(run("solve cube R y --format jsonl").record()["moves"], "F'");
    for (bad, why) in [
        ("R Q", "'Q' is no move"),
        ("(R U", "lacks a ')'"),
        ("R]", "no bracket"),
        (&SOLVED[1..], "this has 53"),
    ] {
        run(&format!("solve cube {bad}")).exits(2).says(why);
    }
}

#[test]
fn an_impossible_cube_has_its_reason() {
    let rearranged = |cycles: &[&[usize]]| {
        let mut facelets: Vec<char> = SOLVED.chars().collect();
        cycles.iter().for_each(|cycle| cycle[1..].iter().for_each(|&other| facelets.swap(cycle[0], other)));
        run(&format!("solve cube {} --format jsonl", String::from_iter(facelets)))
    };
    for (cycles, reason) in
        [(&[&[8, 9, 20][..]][..], "twisted"), (&[&[7, 19]], "flipped"), (&[&[10, 19]], "parity")]
    {
        assert!(rearranged(cycles).exits(0).record()["reason"].as_str().unwrap().contains(reason));
    }
    rearranged(&[&[9, 20]]).exits(2).says("no piece of a cube");
    assert_eq!(run("solve cube F --moves U,R --format lengths").success(), "-1\n");
}

#[test]
fn the_published_layers_are_counted() {
    let layers = |scratch: &Scratch, flags: &str| {
        scratch.run(&format!("explore {flags} --format lengths")).success().replace('\n', " ")
    };
    let scratch = with_pocket_cube();
    assert_eq!(layers(&scratch, "p.tws"), "1 9 54 321 1847 9992 50136 227536 870072 1887748 623800 2644 ");
    assert!(layers(&scratch, "p.tws --metric quarter").ends_with(" 90280 276 "));
    assert_eq!(layers(&scratch, "cube --max-length 4"), "1 18 243 3240 43239 ");
    scratch.run("explore cube").exits(3).says("43,252,003,274,489,856,000");
    let farthest =
        scratch.run("explore p.tws --format jsonl").record()["farthest"][7].as_str().unwrap().to_owned();
    assert_eq!(scratch.feed("batch p.tws --format lengths", farthest).success(), "11\n");
}

#[test]
fn filters_give_the_moves_of_a_search_that_keeps_its_states() {
    let scratch = Scratch::new();
    for rules in ["cube", "cube --metric quarter", "cube --moves U,R2,F2"] {
        scratch.write(
            "cases.txt",
            scratch.run(&format!("generate {rules} --length 5..8 --count 12 --seed 1")).success(),
        );
        let solve = |algorithm| {
            scratch
                .run(&format!("batch {rules} cases.txt --canonical --format jsonl --algorithm {algorithm}"))
                .success()
        };
        let records = solve("ida");
        assert_eq!(records, solve("bidirectional"));
        scratch.feed(&format!("verify {rules}"), records).success();
    }
    assert_eq!(run("solve cube 'R2 L2 U2 D2' --count --format jsonl").record()["solutions"], 8);
}

#[test]
fn a_quick_solution_of_any_cube_is_short() {
    let scratch = Scratch::new();
    scratch.write("cases.txt", scratch.run("generate cube --count 3 --seed 1").success());
    for (metric, most) in [("half", 26), ("quarter", 45)] {
        let ran = scratch
            .run(&format!("batch cube cases.txt --quick --timeout 300ms --metric {metric} --format jsonl"))
            .exits(0);
        assert!(
            ran.records().iter().all(|record| record["upper_bound"].as_u64().unwrap() <= most),
            "{}",
            ran.output
        );
        scratch.feed(&format!("verify cube --metric {metric}"), ran.output).success();
    }
}

#[test]
fn scramble_files_are_cases_with_their_lines() {
    let scratch = with_pocket_cube();
    let file = "ScrambleAlg two\n R U\n # more\n F\nEnd\n\nScramble u\nCORNER\n4 1 2 3 5 6 7\nEnd\nScrambleState twisted\nCORNER\n0 1 2 3 4 5 6\n1 0 0 0 0 0 0\nEnd\nCPOS 0369CFI\nScramble bad\nCORNER\n1 2\nEnd\n";
    let ran =
        scratch.feed("batch p.tws --format jsonl", file).exits(2).says("line 17: in line 3 of the block");
    let found: Vec<String> = ran
        .records()
        .iter()
        .map(|record| {
            format!("{} {} {} {}", record["line"], record["id"], record["status"], record["length"])
                .replace('"', "")
        })
        .collect();
    assert_eq!(
        found,
        [
            "1 two solved 3",
            "7 u solved 1",
            "11 twisted unsolvable null",
            "16 null solved 0",
            "17 bad invalid null"
        ]
    );
}

#[test]
fn a_kpuzzle_takes_patterns_as_starts_and_as_goals() {
    let scratch = Scratch::new();
    scratch.write("k.json", KPUZZLE);
    scratch.write(
        "start.json",
        "{\n \"P\": {\n  \"pieces\": [1, 0, 2, 3],\n  \"orientation\": [1, 0, 0, 0]\n }\n}\n",
    );
    scratch.write(
        "goal.json",
        r#"{"P": {"pieces": [0, 0, 1, 1], "orientation": [0, 0, 0, 0], "orientationMod": [1, 1, 1, 1]}}"#,
    );
    assert_eq!(scratch.run("solve k.json --file start.json --format jsonl").record()["moves"], "A'");
    let masked = scratch.feed("batch k.json --goal goal.json --format jsonl", "A\nA B\n").exits(0);
    assert_eq!(masked.records().iter().map(|record| record["length"].clone()).collect::<Vec<_>>(), [0, 1]);
    scratch.feed("verify k.json --optimal", masked.output).success();
    for (from, to, why) in [
        ("[x: A]", "[x: C]", "line 8"),
        ("[1, 2, 3, 0]", "[1, 2, 3, 3]", "line 6"),
        ("\"numPieces\": 4", "\"numPieces\": -4", "line 2"),
    ] {
        scratch.write("k.json", KPUZZLE.replace(from, to));
        scratch.run("explore k.json").exits(2).says(why);
    }
}

#[test]
fn a_mistake_in_a_definition_has_its_line() {
    let scratch = with_pocket_cube();
    let text = scratch.read("p.tws");
    for (from, to, line) in [
        ("7 3", "7 128", 3),
        ("3 0 1 2", "3 3 1 2", 12),
        ("2 0 0 1 1", "2 0 0 1 3", 18),
        ("MoveTransformation F", "Moves F", 21),
        ("MoveTransformation F", "MoveTransformation U", 21),
    ] {
        scratch.write("p.tws", text.replace(from, to));
        scratch.run("explore p.tws").exits(2).says(&format!("line {line}:"));
    }
}

#[test]
fn headings_and_statistics_are_no_cases() {
    let export = "Generated By csTimer on 2025-06-07\nsolves/total: 2/3\n\nsingle\n  best: 8.01\n\navg of 5\n  current: 9.50 (σ = 0.40)\n\nTime List:\n1. (8.01)   R U   @2025-06-07 10:11:12 \n2. 11.00+[lock-up]   F \n3. (DNF(7.77))   D B2 L \n";
    for (file, lengths) in [
        (export, "2\n1\n3\n"),
        ("Round one:\n-----\nScramble 1: R U\nScramble 2: F\nScramble 3: D\nao5: 12.00\n", "2\n1\n1\n"),
        ("Scramble\nR U\nF\nD\n", "2\n1\n1\n"),
    ] {
        assert_eq!(feed("batch cube --format lengths", file).success(), lengths);
    }
}

#[test]
fn the_nets_that_are_printed_are_read_back() {
    for (flags, length) in [("--show", "2\n"), ("--goal R", "1\n")] {
        let printed = run(&format!("solve cube R U {flags}")).success();
        let nets: String = printed.lines().take(10).flat_map(|line| [line, "\n"]).collect();
        assert_eq!(feed("batch cube --format lengths", nets).success(), length);
    }
}

#[test]
fn a_start_before_a_colon_is_not_taken_for_a_name() {
    for line in ["1234567.8: 12345678.", "start: 123456.78 goal: 1234567.8"] {
        feed("batch tiles", line).exits(2).says("START -> GOAL");
    }
    feed("solve tiles --file -", "goal: 1234567.8\nstart: 123456.78\n").exits(2).says("put it first");
}

#[test]
fn two_quoted_scrambles_are_not_joined() {
    run("solve cube 'R U' 'R F'").exits(2).says("a start and a goal");
    assert_eq!(run(&format!("solve cube R {SOLVED} --format lengths")).success(), "1\n");
}

#[test]
fn an_unsolvable_case_names_the_rotations_that_were_left_out() {
    let scratch = Scratch::new();
    scratch.write("p.tws", "Set P 3 1\nSolved\nEnd\nMove y\nP\n3 2 1\nEnd\nMove A\nP\n2 1 3\nEnd\n");
    let record = scratch.run("solve p.tws y --format jsonl").record();
    assert!(record["reason"].as_str().unwrap().ends_with("(y); to use them, list all moves in --moves."));
    assert_eq!(scratch.run("solve p.tws y --moves y,A --format lengths").success(), "1\n");
}
