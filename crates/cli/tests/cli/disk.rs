//! `--scratch`, against the same search in memory.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::scratch::{Scratch, run};

const COUNT: &str = "explore tiles --size 4x4 --max-length 20 --format jsonl";
const SPILL: &str = "--memory 24M --threads 2 --scratch spill";

fn files(scratch: &Scratch) -> usize {
    let folders = fs::read_dir(scratch.path("spill")).into_iter().flatten().flatten();
    folders.map(|entry| fs::read_dir(entry.path()).map_or(1, Iterator::count)).sum()
}

#[test]
fn a_search_that_does_not_fit_gives_the_same_record() {
    let climb = "blocks ##.##/B...C/BDDEC/FDEEG/HHAII/JAAAK ##A##/.AAA./...../...../...../..... --canonical";
    for search in [
        COUNT.into(),
        "explore tiles --size 3x4 --format jsonl".into(),
        "explore tiles --size 6x6 --max-length 15 --format jsonl".into(),
        format!("solve {climb} --format jsonl"),
    ] {
        let scratch = Scratch::new();
        scratch.run(&format!("{search} --memory 24M")).exits(3);
        assert_eq!(scratch.run(&format!("{search} {SPILL}")).success(), scratch.run(&search).success());
        assert_eq!(files(&scratch), 0);
    }
}

#[test]
fn a_count_of_ranks_needs_little_memory() {
    let count = "explore cups WWWWWWWWWWW*BBBBBBBBBBBB --threads 2 --format jsonl";
    let (scratch, search) = (Scratch::new(), format!("{count} --memory 20M --scratch spill"));
    assert_eq!(scratch.run(&search).success(), run(count).success());
}

#[test]
fn a_killed_search_goes_on_and_leaves_other_files_alone() {
    let scratch = Scratch::new();
    let mut search = scratch.command(&format!("{COUNT} {SPILL}")).stdout(Stdio::null()).spawn().unwrap();
    while files(&scratch) < 20 && search.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    search.kill().and_then(|()| search.wait()).unwrap();
    scratch.write("spill/mine.txt", "mine");
    let left = files(&scratch);
    scratch.run(&format!("explore tiles --size 3x4 --max-length 9 {SPILL}")).success();
    assert_eq!(files(&scratch), left);
    assert_eq!(scratch.run(&format!("{COUNT} {SPILL}")).success(), run(COUNT).success());
    assert_eq!((files(&scratch), scratch.read("spill/mine.txt")), (1, "mine".into()));
}

#[test]
fn a_full_disk_is_a_limit_with_the_layers_so_far() {
    let (scratch, whole) = (Scratch::new(), run(COUNT).record());
    let stopped =
        scratch.shell(&format!("ulimit -f 200; fewest {COUNT} {SPILL}")).exits(3).says("cannot use").record();
    let layers = |record: &serde_json::Value| record["layers"].as_array().unwrap().clone();
    assert!(
        stopped["limit"] == "disk"
            && layers(&stopped).len() > 10
            && layers(&whole).starts_with(&layers(&stopped))
    );
    assert_eq!(scratch.run(&format!("{COUNT} {SPILL}")).record(), whole);
}

#[test]
fn parts_that_run_side_by_side_give_the_same_record() {
    let scratch = Scratch::new();
    let part = |index| scratch.run(&format!("{COUNT} {SPILL} --part {index}/2")).record();
    let round = || {
        std::thread::scope(|scope| {
            [1, 2].map(|index| scope.spawn(move || part(index))).map(|part| part.join().unwrap())
        })
    };
    let last = (0..60).flat_map(|_| round()).find(|record| record["limit"] != "share");
    assert_eq!(last, Some(run(COUNT).record()));
}

#[test]
fn a_wide_board_gets_the_moves_that_it_gets_in_memory() {
    let board = run("generate tiles --size 6x6 --length 22 --seed 1").success();
    let search = "solve tiles --file - --algorithm bidirectional --canonical --format jsonl";
    let solved = |more: &str| Scratch::new().feed(&format!("{search} {more}"), &board).success();
    assert_eq!(solved(SPILL), solved(""));
}

#[test]
fn what_stays_in_memory_is_still_answered() {
    let (scratch, heavy) = (Scratch::new(), "solve tiles 867254301 --metric heavy --format lengths");
    assert_eq!(
        scratch.run(&format!("{heavy} {SPILL}")).exits(0).says("stays in memory").output,
        run(heavy).output
    );
}

#[test]
fn what_it_cannot_serve_is_refused() {
    run("solve tiles 867254301 --quick --scratch spill").exits(2).says("cannot be used with");
    run("solve tiles 867254301 --goal ordered --goal snail --scratch spill").exits(2).says("needs one goal");
    run("explore tiles --size 2x2 --part 1/2").exits(2).says("only with --scratch");
}
