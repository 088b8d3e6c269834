//! `fewest solve`, its flags, and the exit codes.

use serde_json::json;

use crate::scratch::{Scratch, case_file, feed, run};

#[test]
fn a_record_has_its_fields_in_order() {
    assert_eq!(
        run("solve tiles 12345678. 123.46758 --format jsonl").success(),
        concat!(
            r#"{"start":"1 2 3/4 5 6/7 8 0","goal":"1 2 3/0 4 6/7 5 8","#,
            r#""status":"solved","length":3,"moves":"LUL"}"#,
            "\n"
        )
    );
}

#[test]
fn tile_notation_turns_the_letters_of_the_same_solution() {
    let record = run("solve tiles 12345678. 123.46758 --notation tile --format jsonl").record();
    assert_eq!(record["moves"], "RDR");
}

#[test]
fn canonical_moves_do_not_depend_on_the_search() {
    for case in ["tiles 087654321", "cups WWW*BBB mirror"] {
        let moves = |flags: &str| run(&format!("solve {case} --canonical --format jsonl {flags}")).success();
        let expected = moves("--algorithm baseline");
        for algorithm in ["auto", "bidirectional", "bfs", "table"] {
            for threads in [1, 3] {
                assert_eq!(moves(&format!("--algorithm {algorithm} --threads {threads}")), expected);
            }
        }
    }
}

#[test]
fn rule_flags_change_the_rules() {
    for (case, length) in [
        ("cups *12345678 *87654321 --ring --reach 2", "20"),
        ("cups W*** ***W", "3"),
        ("cups W*** ***W --over-empty", "1"),
        ("cups W*B B*W --reach 1", "-1"),
        ("tiles 123405 --size 2x3", "1"),
    ] {
        assert_eq!(run(&format!("solve {case} --format lengths")).success().trim(), length, "{case}");
    }
}

#[test]
fn a_board_may_come_unquoted_or_from_a_file() {
    assert_eq!(run("solve tiles 1 2 3 4 5 6 7 0 8 --format lengths").success(), "1\n");
    assert_eq!(feed("solve tiles --file - --format lengths", case_file("board-4x4.txt")).success(), "9\n");
}

#[test]
fn a_maze_record_has_its_name_and_headings() {
    let first: String = case_file("mazes.txt").split_inclusive("\n0\n").take(1).collect();
    let ran = feed("solve maze --file - --format jsonl", first);
    let expected = json!({"id": "Long way round", "start": "3 1 N", "goal": "3 4", "status": "solved",
        "length": 13, "moves": "NESENWWNEESSE"});
    assert_eq!(ran.exits(0).record(), expected);
}

#[test]
fn each_limit_is_named_and_gives_a_true_bound() {
    for (flags, limit, least) in
        [("--max-length 25", "length", 26), ("--memory 1K --algorithm bidirectional", "memory", 21)]
    {
        let record = run(&format!("solve tiles 867254301 --format jsonl {flags}")).exits(3).record();
        assert_eq!(record["limit"], limit);
        assert!((least..=31).contains(&record["lower_bound"].as_u64().unwrap()), "{record}");
    }
    assert_eq!(run("solve tiles 867254301 --max-length 31 --format lengths").success(), "31\n");
}

#[test]
fn stats_name_the_algorithm_and_count_states() {
    let record = run("solve tiles 087654321 --algorithm bidirectional --stats --format jsonl").record();
    assert_eq!(record["algorithm"], "bidirectional");
    assert!(record["generated"].as_u64() > record["expanded"].as_u64() && record["seconds"].is_f64());
}

#[test]
fn show_marks_the_piece_that_moved_without_colour_in_a_pipe() {
    let text = run("solve tiles 1234567.8 --show").success();
    assert!(text.contains("7[8].") && !text.contains('\x1b'), "{text}");
}

#[test]
fn bad_usage_is_only_a_message_with_the_fix() {
    let scratch = Scratch::new();
    scratch.write("cases.txt", case_file("tiles-3x3.txt"));
    for (arguments, fix) in [
        ("tiles", "--file"),
        ("tiles 123405", "--size 2x3"),
        ("tiles cases.txt", "put --file before it"),
        ("tiles --file cases.txt", "fewest batch"),
        ("tiles 12345678. --ring", "only to cups"),
        ("tiles 12345678. --goal spiral", "snail"),
        ("tiles 12345678. --show --format csv", "--format text"),
        ("tiles 12345678. --memory lots", "512M"),
        ("tiles 12345678. --threads 0", "from 1"),
        ("tiles 12345678. --size 129x1", "128"),
        ("tiles 12345678. --svg -", "name a file"),
        ("cups W*B", "mirror"),
        ("cups W*B W*BB", "equally long"),
        ("cups W*B mirror --algorithm ida", "bidirectional"),
        ("maze", "--file"),
    ] {
        assert_eq!(scratch.run(&format!("solve {arguments}")).exits(2).says(fix).output, "");
    }
}

#[test]
fn a_file_that_cannot_be_read_or_written_exits_1() {
    run("solve tiles --file absent.txt").exits(1).says("absent.txt");
    run("solve tiles 12345678. --svg absent/picture.svg").exits(1).says("cannot write");
}

#[test]
fn help_version_and_completions_are_there() {
    for command in
        ["", "solve", "batch", "judge", "regions", "explore", "generate", "verify", "merge", "tables"]
    {
        assert!(run(&format!("{command} --help")).success().contains("Example"), "{command}");
    }
    assert_eq!(run("--version").success().trim(), concat!("fewest ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&format!("completions {shell}")).success().contains("max-length"), "{shell}");
    }
}
