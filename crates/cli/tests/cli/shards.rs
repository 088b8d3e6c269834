//! `--shard` and `fewest merge`.

use crate::scratch::Scratch;

fn write_shard(scratch: &Scratch, shard: &str, name: &str, flags: &str) {
    scratch
        .run(&format!("batch tiles cases.txt --canonical --shard {shard} --output {name} {flags}"))
        .exits(0);
}

#[test]
fn merged_shards_equal_the_single_run() {
    for (cases, format) in [(100, "jsonl"), (100, "csv"), (2, "jsonl"), (2, "csv")] {
        let scratch = Scratch::new();
        scratch.generate_cases(cases);
        for index in 1..=3 {
            write_shard(&scratch, &format!("{index}/3"), &index.to_string(), &format!("--format {format}"));
        }
        let single = scratch.run(&format!("batch tiles cases.txt --canonical --format {format}")).success();
        assert_eq!(scratch.run("merge 3 1 1.run 2").success(), single);
    }
}

#[test]
fn a_shard_counts_cases_and_not_lines() {
    let cases = "# title\n12345678.\n\n1234567.8\n123456.78\n# note\n123.56478\n";
    assert_eq!(Scratch::new().feed("batch tiles --shard 2/2 --format lengths", cases).success(), "1\n3\n");
}

#[test]
fn merge_refuses_what_is_not_one_whole_run() {
    let scratch = Scratch::new();
    scratch.generate_cases(10);
    write_shard(&scratch, "1/2", "one", "--format jsonl");
    write_shard(&scratch, "2/2", "two", "--format jsonl");
    write_shard(&scratch, "2/3", "third", "--format jsonl");
    write_shard(&scratch, "2/2", "turned", "--format jsonl --notation tile");
    write_shard(&scratch, "1/1", "prose", "");
    write_shard(&scratch, "2/2", "cut", "--format jsonl");
    scratch.write("cut", scratch.read("cut").split_once('\n').unwrap().1);
    scratch.generate_cases(11);
    write_shard(&scratch, "2/2", "later", "--format jsonl");
    for (files, cause) in [
        ("one", "2/2 is missing"),
        ("one two two", "both hold"),
        ("one third", "different runs"),
        ("one turned", "different runs"),
        ("one later", "other cases"),
        ("one cut", "has changed"),
        ("prose", "--format jsonl"),
        ("cases.txt", ".run is missing"),
    ] {
        assert_eq!(scratch.run(&format!("merge {files}")).exits(2).says(cause).output, "");
    }
    scratch.run("merge one absent").exits(1);
    for shard in ["0/3", "4/3", "1/0", "2"] {
        scratch.run(&format!("batch tiles --shard {shard}")).exits(2).says("I/N");
    }
}
