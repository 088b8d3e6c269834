//! What users stored with a release opens whole. The files are in `tests/released`.

use std::fs;
use std::path::Path;

use crate::scratch::Scratch;

/// Each result file, and the arguments of the batch that wrote it.
const RESULTS: [(&str, &str); 6] = [
    ("1.jsonl", "tiles cases.txt --notation tile --format jsonl --shard 1/2"),
    ("2.jsonl", "tiles cases.txt --notation tile --format jsonl --shard 2/2"),
    ("1.csv", "tiles cases.txt --notation tile --format csv --shard 1/2"),
    ("2.csv", "tiles cases.txt --notation tile --format csv --shard 2/2"),
    ("ring.jsonl", "ring.toml ring.txt --format jsonl"),
    ("cups.csv", "cups cups.txt --goal mirror --reach 2 --ring --format csv"),
];

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

fn stored() -> Scratch {
    let scratch = Scratch::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"), &scratch.path(""));
    scratch
}

#[test]
fn results_resume_to_the_same_records() {
    let scratch = stored();
    for (name, arguments) in RESULTS {
        let whole = scratch.read(name);
        scratch.write(name, &whole[..whole.len() - 9]);
        let ran = scratch.run(&format!("batch {arguments} --canonical --output {name} --resume"));
        assert_eq!(scratch.read(name), whole, "{ran:?}");
    }
}

#[test]
fn results_merge_and_verify() {
    let scratch = stored();
    assert_eq!(scratch.run("merge 1.csv 2.csv").success().lines().count(), 7);
    let merged = scratch.run("merge 1.jsonl 2.jsonl").success();
    assert!(
        scratch.feed("verify tiles --notation tile --optimal", merged).success().starts_with("6 records")
    );
    assert!(scratch.run("verify ring.toml ring.jsonl --optimal").success().starts_with("3 records"));
}

#[test]
#[cfg(target_endian = "little")]
fn tables_are_read_and_not_built_again() {
    let scratch = stored();
    let listed = scratch.run("tables list").success();
    assert!(scratch.run("tables check").success().contains("no fault"));
    for puzzle in ["tiles --size 2x4", "ring.toml"] {
        assert_eq!(scratch.run(&format!("tables build {puzzle}")).exits(0).messages, "");
    }
    assert_eq!(scratch.run("tables list").success(), listed);
}
