//! `fewest judge`, and the mistakes that other solvers have made.

use fewest::calls::judges;

use crate::scratch::{Scratch, case_file, feed, run};

#[test]
fn every_problem_answers_its_case_file_under_every_name() {
    let scratch = Scratch::new();
    for problem in judges() {
        let [input, answers] = ["in", "out"].map(|end| case_file(&format!("judges/{}.{end}", problem.name)));
        for name in [problem.name].iter().chain(problem.aliases) {
            assert_eq!(scratch.feed(&format!("judge {name}"), &input).success(), answers, "{name}");
        }
    }
}

#[test]
fn every_problem_reads_a_file_saved_on_windows() {
    let scratch = Scratch::new();
    for problem in judges() {
        let [input, answers] = ["in", "out"].map(|end| case_file(&format!("judges/{}.{end}", problem.name)));
        let text = format!("\u{FEFF}{}", input.trim_end().replace('\n', " \r\n"));
        scratch.write("input", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
        assert_eq!(scratch.run(&format!("judge {} input", problem.name)).success(), answers);
    }
}

#[test]
fn bad_input_names_its_line_after_the_earlier_answers() {
    for (problem, input, answers, line) in [
        ("nine-grid", "12345678.\n1234567.8\n12345678.\n", "1\n", 3),
        ("nine-grid", "12345677.\n12345677.\n", "", 1),
        ("frog-cups", "W*\n*W\nW*R\nR*W\n", "1\n", 3),
        ("eight-puzzle", "1 2 3 4 5 6 7 8 0\n1 2 3 4 5 6 7 9 0\n", "", 2),
        ("oil-deposits", "1 1\n@\n2 2\n@@\n@\n", "1\n", 5),
        ("abbott", "A\n1 1 E 1 2\n0\nB\n1 1 Q 1 2\n0\nEND\n", "A\n  (1,1) (1,2)\n", 5),
        ("uva652", "2\n1 2 3 4 5 6 7 x 8\n", "r\n", 2),
        ("leetcode773", "[[1,2,3],[4,0,5]]\n1 2 3\n", "1\n", 2),
    ] {
        let ran = feed(&format!("judge {problem}"), input).exits(2).says(&format!("line {line}:"));
        assert_eq!(ran.output, answers, "{problem}");
    }
}

#[test]
fn known_traps_have_their_right_lengths_by_every_algorithm() {
    let scratch = Scratch::new();
    for (case, length) in [
        ("tiles '1 0/3 2'", "1"),
        ("tiles 283104765 123804765", "4"),
        ("tiles 087654321", "28"),
        ("tiles 102345678 blank-first", "1"),
        ("tiles 12.345678 123.45678", "11"),
        ("cups *BWB B*BW", "3"),
        ("cups *WWWW* *WWW*W", "1"),
    ] {
        for algorithm in ["auto", "baseline", "bidirectional", "bfs", "table", "ida"] {
            if algorithm == "ida" && case.starts_with("cups") {
                continue;
            }
            let ran = scratch.run(&format!("solve {case} --algorithm {algorithm} --format lengths"));
            assert_eq!(ran.success().trim(), length, "{case} by {algorithm}");
        }
    }
}

#[test]
fn parity_refutes_a_board_too_large_to_search() {
    assert_eq!(run("solve tiles '2 1 3 4/5 6 7 8/9 10 11 12/13 14 15 0' --format lengths").success(), "-1\n");
}

#[test]
fn a_repeated_tile_is_noticed() {
    run("solve tiles 12345677. 12345678.").exits(2).says("tile 7");
}

#[test]
fn the_first_path_is_the_first_from_the_start() {
    assert_eq!(feed("judge hdu3567", "1\n1X2853476\n12345678X\n").success(), "Case 1: 9\ndldruurdd\n");
}

#[test]
fn signs_at_the_entrance_do_not_steer_the_first_step() {
    let answer = feed("judge abbott", "X\n2 2 N 2 3\n2 2 NR *\n0\nEND\n").success();
    assert_eq!(answer, "X\n  No Solution Possible\n");
}

#[test]
fn two_signs_for_one_heading_add_up_and_nothing_after_end_is_read() {
    let answer = feed("judge abbott", "X\n3 2 N 2 1\n2 2 NL NR *\n0\nEND\nnot a maze\n").success();
    assert_eq!(answer, "X\n  (3,2) (2,2) (2,1)\n");
}

#[test]
fn a_region_of_a_million_cells_needs_no_deep_stack() {
    let grid = format!("1000 1000\n{}0 0\n", format!("{}\n", "@".repeat(1000)).repeat(1000));
    assert_eq!(feed("judge oil-deposits", grid).success(), "1\n");
}

#[test]
fn giving_up_is_not_reported_as_no_solution() {
    let farthest = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1";
    let record = run(&format!("solve tiles '{farthest}' --timeout 1ms --format jsonl")).exits(3).record();
    assert_eq!((&record["status"], &record["limit"]), (&"limit".into(), &"time".into()));
    assert!((58..=80).contains(&record["lower_bound"].as_u64().unwrap()), "{record}");
    assert_eq!(feed("judge uva10181 --timeout 1ms", format!("1\n{farthest}\n")).exits(3).output, "?\n");
}
