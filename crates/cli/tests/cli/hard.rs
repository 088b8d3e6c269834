//! One hard case: predicted, taken up again from a checkpoint, and split into parts.

use serde_json::Value;

use crate::scratch::{Scratch, repository};

/// It needs 40 moves, which the Manhattan distance proves in some millions of nodes.
fn board(scratch: &Scratch) -> String {
    format!("tiles '{}'", scratch.run("generate tiles --size 4x4 --length 40 --seed 3").success().trim())
}

fn merged(scratch: &Scratch, case: &str, parts: usize) -> Value {
    let names: Vec<String> = (1..=parts).map(|part| format!("{part}.part")).collect();
    for (part, name) in (1..).zip(&names) {
        let ran = scratch
            .run(&format!(
                "solve {case} --part {part}/{parts} --threads {} --memory {}M --format jsonl",
                part % 2 + 1,
                64 * part
            ))
            .exits(0);
        assert_eq!((&ran.record()["status"], ran.record().get("length")), (&"part".into(), None));
        scratch.write(name, &ran.output);
    }
    let ran = scratch.run(&format!("merge {}", names.join(" ")));
    scratch.write("whole.jsonl", &ran.output);
    ran.record()
}

#[test]
fn parts_merge_into_the_answer_of_one_search() {
    let (scratch, puzzles) = (Scratch::new(), repository().join("data/puzzles"));
    let pancakes = format!("'{}'", puzzles.join("pancakes.toml").display());
    let start = scratch.run(&format!("generate {pancakes} --seed 2")).success();
    let cases = [
        ("tiles", board(&scratch)),
        ("tiles --metric heavy", "tiles --metric heavy 867254301".into()),
        ("cube", "cube 'R U F2 L D B R2 U'".into()),
        (&pancakes, format!("{pancakes} '{}'", start.trim())),
    ];
    for (puzzle, case) in cases {
        let length: u64 =
            scratch.run(&format!("solve {case} --format lengths")).success().trim().parse().unwrap();
        assert_eq!(
            merged(&scratch, &format!("{case} --max-length {}", length + 1), 3)["length"],
            length,
            "{case}"
        );
        scratch.run(&format!("verify {puzzle} whole.jsonl")).success();
        let short = merged(&scratch, &format!("{case} --max-length {}", length - 1), 2);
        assert_eq!((&short["status"], &short["lower_bound"]), (&"limit".into(), &length.into()), "{case}");
    }
    assert_eq!(merged(&scratch, "tiles 213456780", 2)["status"], "unsolvable");
}

#[test]
fn merge_refuses_parts_that_are_not_one_whole() {
    let scratch = Scratch::new();
    merged(&scratch, "tiles 867254301", 3);
    scratch.run("merge 1.part 3.part").exits(2).says("2/3 is missing");
    scratch.run("merge 1.part 2.part 3.part 2.part").exits(2).says("both hold part 2/3");
    for other in ["tiles 123456708", "tiles 867254301 --metric multi"] {
        scratch.write(
            "3.part",
            scratch.run(&format!("solve {other} --part 3/3 --max-length 3 --format jsonl")).success(),
        );
        scratch.run("merge 1.part 2.part 3.part").exits(2).says("different searches");
    }
    scratch.write("3.part", "");
    scratch.run("merge 1.part 2.part 3.part").exits(2).says("holds no record of a part");
    scratch.run("solve cups 'W*B' mirror --part 1/2 --canonical").exits(2);
}

#[test]
fn a_search_in_many_short_turns_gives_the_first_shortest_solution() {
    let scratch = Scratch::new();
    for rules in ["--heuristic manhattan", "--heuristic misplaced --metric heavy"] {
        let case = if rules.contains("heavy") { "tiles 867254301".into() } else { board(&scratch) };
        let solve = format!("solve {case} {rules} --canonical --format jsonl");
        let (whole, mut bound) = (scratch.run(&solve).exits(0).record(), 0);
        let turn = |number: u32| {
            let record = scratch
                .run(&format!(
                    "{solve} --checkpoint place --timeout {}ms --threads {}",
                    10 + 5 * number,
                    number % 3 + 1
                ))
                .record();
            let proved = record.get("length").unwrap_or(&record["lower_bound"]).as_u64().unwrap();
            assert!(std::mem::replace(&mut bound, proved) <= proved, "a turn lost ground");
            Some(record).filter(|record| record["status"] == "solved")
        };
        assert_eq!((0..).find_map(turn), Some(whole));
        std::fs::remove_file(scratch.path("place")).unwrap();
    }
}

#[test]
fn a_checkpoint_spares_the_work_that_is_done() {
    let scratch = Scratch::new();
    let solve = format!(
        "solve {} --heuristic manhattan --max-length 38 --stats --format jsonl --checkpoint place",
        board(&scratch)
    );
    let nodes = || scratch.run(&solve).exits(3).record()["generated"].as_u64().unwrap();
    assert!(nodes() > 10_000 && nodes() == 0);
}

#[test]
fn a_checkpoint_that_is_not_ours_is_left_alone() {
    let scratch = Scratch::new();
    let solve = |flags: &str| {
        scratch.run(&format!("solve tiles 867254301 --algorithm ida --checkpoint place {flags}"))
    };
    solve("--max-length 27").exits(3);
    let saved = scratch.read("place");
    for flags in ["--goal blank-first", "--canonical", "--part 1/2", "--metric multi"] {
        solve(flags).exits(2).says("another case");
        assert_eq!(scratch.read("place"), saved);
    }
    let damaged = saved.replace("\"threshold\":29", "\"threshold\":33");
    for (text, why) in [
        (damaged, "is damaged"),
        (saved.replace("checkpoint 1", "checkpoint 2"), "newer"),
        ("notes".into(), "is no checkpoint"),
    ] {
        scratch.write("place", &text);
        solve("").exits(2).says(why);
        assert_eq!(scratch.read("place"), text);
    }
    scratch.run("solve tiles 867254301 --checkpoint missing/place").exits(1);
}

#[cfg(unix)]
#[test]
fn a_batch_keeps_checkpoints_until_it_is_whole() {
    let scratch = Scratch::new();
    scratch.write("cases.txt", scratch.run("generate tiles --size 6x6 --seed 1").success());
    let batch = "batch tiles cases.txt --output out.jsonl --format jsonl --resume --checkpoint-every 10ms";
    let mut child = scratch.command(batch).spawn().unwrap();
    while !scratch.path("out.jsonl.checkpoints").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    scratch.run(&format!("{batch} --timeout 50ms")).exits(3);
    let left = std::fs::read_dir(scratch.path("out.jsonl.checkpoints")).into_iter().flatten().flatten();
    assert_eq!(left.filter(|file| file.path().extension().is_some_and(|end| end == "checkpoint")).count(), 0);
}

#[test]
fn a_prediction_is_close_to_the_real_search() {
    let scratch = Scratch::new();
    let start = scratch.run("generate tiles --size 4x4 --length 58 --seed 1").success();
    let case = format!("tiles '{}' --heuristic manhattan --max-length 54 --format jsonl", start.trim());
    let told = scratch.run(&format!("estimate {case}")).exits(0).record()["bounds"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()
        .clone();
    let real = scratch.run(&format!("solve {case} --stats")).exits(3).record()["generated"].as_f64().unwrap();
    assert_eq!(told["bound"], 54);
    assert!((0.5..2.0).contains(&(told["generated"].as_f64().unwrap() / real)), "{told} against {real}");
}
