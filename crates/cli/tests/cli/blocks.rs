//! Sliding blocks, where they touch the readers and the commands.

use crate::scratch::{feed, repository, run};

fn case_file(name: &str) -> String {
    std::fs::read_to_string(repository().join("data/cases").join(name)).unwrap()
}

#[test]
fn the_classics_have_their_published_lengths_and_replay() {
    let ran = feed("batch blocks --format jsonl", case_file("blocks.txt"));
    let lengths: String = ran.records().iter().map(|record| format!("{}\n", record["length"])).collect();
    assert_eq!(lengths, case_file("blocks.lengths"));
    feed("verify blocks", ran.success()).exits(0);
}

#[test]
fn a_wall_begins_no_comment() {
    for cases in ["# walls\n#A./#.. -> #../#.A # two\n", "start,goal\n# walls\n#A./#..,#../#.A\n"] {
        assert_eq!(feed("batch blocks --metric step --format lengths", cases).success(), "2\n");
    }
}

#[test]
fn explore_needs_no_goal_and_generate_takes_pieces() {
    assert_eq!(feed("explore blocks --file - --format jsonl", "AB\n..\n").record()["states"], 6);
    let cases = run("generate rush-hour AA.B/...B/.CC./.... --length 2 --count 3").success();
    assert_eq!(feed("batch rush-hour --format lengths", cases).success(), "2\n2\n2\n");
    run("generate tiles 12345678.").exits(2).says("--goal");
}

#[test]
fn unsolvable_starts_of_a_large_box_need_little_memory() {
    // Swapping two labelled squares makes a start unsolvable, but the proof is out of reach.
    let squares = "ABCDEF/GHIJKL/MNOPQR/STUVW.";
    run(&format!("generate blocks {squares},{squares} --unsolvable --memory 32M --timeout 200ms")).exits(3);
    let cases = run("generate blocks ABC/DE.,ABC/DE. --unsolvable --count 3").success();
    assert_eq!(feed("batch blocks --format lengths", cases).success(), "-1\n-1\n-1\n");
}
