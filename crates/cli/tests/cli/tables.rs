//! `fewest tables`.

use std::fs;
use std::path::PathBuf;

use crate::scratch::{Scratch, run};

const BUILD: &str = "tables build tiles --size 3x4 --memory 256M";
const SOLVE: &str = "solve tiles '0 3 2 1/8 7 6 5/4 11 10 9' --algorithm ida --memory 256M --format lengths";

fn table_files(scratch: &Scratch) -> Vec<PathBuf> {
    let paths = fs::read_dir(scratch.path("cache")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "fewest-table")).collect()
}

#[test]
fn built_tables_are_listed_checked_and_removed_alone() {
    let scratch = Scratch::new();
    assert!(scratch.run("tables list").success().starts_with("0 tables"));
    assert!(scratch.run(BUILD).success().contains("ready in"));
    let count = table_files(&scratch).len();
    assert!(count > 0);
    assert_eq!(scratch.run("tables list").success().lines().count(), count + 1);
    assert!(scratch.run("tables check").success().contains("no fault"));

    scratch.write("cache/notes.txt", "not ours");
    assert!(scratch.run("tables remove").success().starts_with(&format!("{count} table")));
    assert_eq!(fs::read_dir(scratch.path("cache")).unwrap().count(), 1);
    assert_eq!(scratch.read("cache/notes.txt"), "not ours");
}

#[test]
fn a_damaged_table_fails_the_check_and_is_built_again() {
    let scratch = Scratch::new();
    scratch.run(BUILD).exits(0);
    for path in table_files(&scratch) {
        let mut bytes = fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 4;
        fs::write(path, bytes).unwrap();
    }
    scratch.run("tables check").exits(1).says("checksum");
    assert_eq!(scratch.run(SOLVE).success(), "53\n");
    scratch.run(BUILD).exits(0);
    scratch.run("tables check").exits(0);
}

#[test]
fn a_folder_that_cannot_be_written_fails_a_build_but_not_a_search() {
    let scratch = Scratch::new();
    scratch.write("cache", "a file in the way");
    scratch.run(BUILD).exits(1).says("FEWEST_CACHE_DIR");
    assert_eq!(scratch.run(SOLVE).success(), "53\n");
}

#[test]
fn a_build_that_cannot_be_done_says_why() {
    run("tables build tiles").exits(2).says("--size");
    run("tables build tiles --size 6x6").exits(2).says("25 cells");
    run("tables build cups --goal W*B").exits(2).says("no tables");
    run("tables build maze").exits(2).says("a whole maze");
    run("tables build tiles --size 5x5 --timeout 0s").exits(3).says("--timeout");
}
