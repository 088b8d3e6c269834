//! `--output`, `--resume` and `--force`.

use std::fs;

use crate::scratch::Scratch;

const BATCH: &str = "batch tiles cases.txt --canonical --output out";

#[test]
fn a_file_cut_anywhere_is_mended() {
    let scratch = Scratch::new();
    scratch.write("cases.txt", "a, b: 1234567.8\n# note\nbad\n21345678.\n867254301\n");
    for format in ["jsonl", "csv"] {
        let whole = scratch.run(&format!("batch tiles cases.txt --canonical --format {format}")).output;
        scratch.run(&format!("{BATCH} --format {format} --force")).exits(2);
        let line_ends = whole.match_indices('\n').flat_map(|(end, _)| [end, end + 1]);
        for length in (0..whole.len()).step_by(37).chain(line_ends) {
            scratch.write("out", &whole[..length]);
            scratch.run(&format!("{BATCH} --format {format} --resume")).exits(2);
            assert_eq!(scratch.read("out"), whole, "{format} cut at {length}");
        }
    }
}

#[test]
fn resume_starts_a_missing_file_and_keeps_limit_records() {
    let scratch = Scratch::new();
    scratch.write("cases.txt", "867254301\n");
    scratch.run(&format!("{BATCH} --format jsonl --resume --max-length 5")).exits(3);
    let stopped = scratch.read("out");
    scratch.run(&format!("{BATCH} --format jsonl --resume")).exits(3).says("1 at a limit");
    assert!(stopped.contains("lower_bound") && scratch.read("out") == stopped);
}

#[test]
fn a_refused_run_touches_nothing() {
    let scratch = Scratch::new();
    let cases = scratch.generate_cases(5);
    scratch.write("other.txt", "1234567.8\n");
    scratch.run(&format!("{BATCH} --format jsonl")).exits(0);
    let files = || ["out", "out.run", "cases.txt"].map(|name| scratch.read(name));
    let before = files();
    for (arguments, cause) in [
        (format!("{BATCH} --format jsonl"), "--force"),
        (format!("{BATCH} --resume"), "needs --format"),
        (format!("{BATCH} --resume --format csv"), "--format jsonl"),
        (format!("{BATCH} --resume --format jsonl --notation tile"), "--notation tile"),
        (format!("{BATCH} --resume --format jsonl --shard 1/2"), "shard 1/1"),
        ("batch tiles other.txt --canonical --output out --resume --format jsonl".into(), "other cases"),
        ("batch tiles cases.txt --output cases.txt --force".into(), "is an input"),
    ] {
        scratch.run(&arguments).exits(2).says(cause);
        assert_eq!(files(), before, "{arguments}");
    }
    for (piped, cause) in [("1234567.8\n".into(), "another case"), (cases.repeat(2), "fewer cases")] {
        scratch
            .feed("batch tiles --canonical --output out --resume --format jsonl", piped)
            .exits(2)
            .says(cause);
        assert_eq!(files(), before);
    }
}

#[test]
fn a_foreign_file_is_not_resumed() {
    let scratch = Scratch::new();
    scratch.generate_cases(1);
    scratch.write("out", "somebody's notes\n");
    let resume = || scratch.run(&format!("{BATCH} --format jsonl --resume")).exits(2);
    resume().says("out.run is missing");
    scratch.write("out.run", "{");
    resume().says("damaged");
    scratch.write("out.run", r#"{"version":99}"#);
    resume().says("version 99");
    assert_eq!(scratch.read("out"), "somebody's notes\n");
}

#[test]
fn two_runs_never_write_one_file() {
    let scratch = Scratch::new();
    scratch.generate_cases(1);
    let held = fs::File::create(scratch.path("out")).unwrap();
    held.lock().unwrap();
    scratch.run(&format!("{BATCH} --format jsonl --resume")).exits(2).says("another run");
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_answer() {
    let scratch = Scratch::new();
    scratch.generate_cases(300);
    let batch = format!("{BATCH} --format jsonl --algorithm bidirectional --resume");
    scratch.shell(&format!("ulimit -f 8; fewest {batch}")).exits(1).says("cannot write out");
    assert!((1..300).contains(&scratch.read("out").lines().count()));
    scratch.run(&batch).exits(0);
    assert_eq!(
        scratch.read("out"),
        scratch.run("batch tiles cases.txt --canonical --format jsonl").success()
    );
}

#[test]
fn an_edited_file_is_refused_with_its_line_and_a_way_on() {
    let scratch = Scratch::new();
    scratch.write("cases.txt", "1234567.8\n867254301\n123456.78\n");
    let resume = || scratch.run(&format!("{BATCH} --format jsonl --resume"));
    resume().exits(0);
    let (whole, run) = (scratch.read("out"), scratch.read("out.run"));
    let (edited, first_line) =
        (whole.replace(r#""length":31"#, r#""length":7"#), whole.split_inclusive('\n').next().unwrap());
    for text in [&edited[..], &edited[..edited.len() - 20]] {
        scratch.write("out", text);
        resume().exits(2).says("on line 2").says("head -n 1 out");
        scratch.run("merge out").exits(2).says("--force");
        assert_eq!([scratch.read("out"), scratch.read("out.run")], [text, &run]);
    }
    // The first release wrote no checksums of stretches.
    scratch.write("out.run", run.replace("checksums", "unknown"));
    scratch.write("out", &edited);
    resume().exits(2).says("has changed");
    scratch.write("out.run", run.replace("finished", "unknown"));
    scratch.write("out", whole.replace("31", "\0\0"));
    resume().exits(2).says("damaged on line 2");
    scratch.write("out", first_line);
    resume().exits(0);
    assert_eq!(scratch.read("out"), whole);
}

#[test]
fn a_name_that_an_earlier_release_left_unguarded_still_resumes() {
    let scratch = Scratch::new();
    scratch.write("cases.txt", "TRUE: 1234567.8\n123456.78\n");
    let resume = || scratch.run(&format!("{BATCH} --format csv --resume")).exits(0);
    resume();
    let whole = scratch.read("out").replace("'TRUE", "TRUE");
    scratch.write("out.run", scratch.read("out.run").replace("finished", "unknown"));
    scratch.write("out", &whole[..whole.len() - 5]);
    resume();
    assert_eq!(scratch.read("out"), whole);
}
