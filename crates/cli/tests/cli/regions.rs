//! `fewest regions`.

use serde_json::json;

use crate::scratch::{case_file, feed};

const GRID: &str = "@**@\n*@*@\n";

#[test]
fn the_grid_of_the_case_files_has_its_count() {
    let grid = case_file("grid.txt");
    for text in [grid.clone(), grid.split_once('\n').unwrap().1.into(), grid.replace('\n', "\r")] {
        assert_eq!(feed("regions", text).success(), "25\n");
    }
}

#[test]
fn flags_choose_what_counts_and_what_is_printed() {
    for (flags, output) in [
        ("", "2\n"),
        ("--neighbours 4", "3\n"),
        ("--neighbors 4 --mark *", "2\n"),
        ("--mark @*", "1\n"),
        ("--neighbours 4 --areas", "3\n1 2 1\n"),
        ("--labels", "1 0 0 2\n0 1 0 2\n"),
    ] {
        assert_eq!(feed(&format!("regions {flags}"), GRID).success(), output, "{flags}");
    }
    let record = feed("regions --format jsonl --areas --labels", GRID).record();
    assert_eq!(record, json!({"regions": 2, "labels": [[1, 0, 0, 2], [0, 1, 0, 2]], "areas": [2, 2]}));
}

#[test]
fn ragged_rows_are_refused_and_a_mark_that_no_cell_has_gets_a_hint() {
    feed("regions", "@@\n@@\n@\n").exits(2).says("line 3:");
    assert_eq!(feed("regions --mark W", "#.#\n").says("no cell is marked").success(), "0\n");
}

#[test]
fn a_background_and_equal_cells_choose_other_regions() {
    for (flags, grid, output) in [
        ("--background 0", "0234\n1000\n0056\n", "3\n"),
        ("--equal", "KKLL\nKMML\nLLKK\n", "5\n"),
        ("--equal --background 0 --areas", "[[7, 7.0, 12], [0, 7, 0]]", "2\n3 1\n"),
        ("--equal --mark red,blue --labels", "red,blue,blue\nred,grey,red\n", "1 2 2\n1 0 3\n"),
        ("--mark 1", "[[1,1,0],[0,0,0],[1,0,1]]\n", "3\n"),
        ("--mark #", "3\n#.#\n...\n##.\n", "3\n"),
    ] {
        assert_eq!(feed(&format!("regions --neighbours 4 {flags}"), grid).success(), output, "{flags}");
    }
}

#[test]
fn areas_and_labels_stop_at_the_memory() {
    let board = format!("{}\n{}\n", "@.".repeat(500), ".@".repeat(500)).repeat(500);
    for flag in ["--areas", "--labels"] {
        feed(&format!("regions --neighbours 4 {flag} --memory 4M"), &board).exits(3).says("raise --memory");
    }
    assert!(
        feed("regions --neighbours 4 --areas --memory 20M", &board).success().starts_with("500000\n1 1 1")
    );
}
