//! CSV and JSON Lines: safe to open, and good as input.

use serde_json::{Value, json};

use crate::scratch::feed;

const NAMES: [&str; 12] =
    ["=1+1", "+1", "-2", "@x", "'=quoted", "007", "1-2", "MAR1", "7", "a, \"b\"; c", "九宫", "back\\slash"];

fn named_cases() -> String {
    NAMES.map(|id| json!({"id": id, "start": "1234567.8"}).to_string() + "\n").concat()
}

fn rows(text: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn records_read_back_as_the_same_cases() {
    let tiles = named_cases() + "[[1,2,0]]\n[[1],[0],[2]]\n1 2 3/4 0 5\n1 1/2 0 -> 0 1/1 2\n21345678.\n";
    for (puzzle, cases) in [("tiles", tiles.as_str()), ("cups", "1E5 -> 1E5\nTRUE -> TRUE\nw.b -> b_w\n")] {
        let without_lines = |input: &str| -> Vec<Value> {
            let mut records =
                feed(&format!("batch {puzzle} --canonical --format jsonl"), input).exits(0).records();
            records.iter_mut().for_each(|record| record["line"] = Value::Null);
            records
        };
        for format in ["csv", "jsonl"] {
            let written = feed(&format!("batch {puzzle} --format {format} --stats"), cases).success();
            assert_eq!(without_lines(&written), without_lines(cases), "{written}");
        }
    }
}

#[test]
fn csv_guards_what_a_spreadsheet_would_change() {
    let text = feed("batch tiles --format csv", named_cases()).success();
    assert!(text.starts_with("line,id,start,goal,status,length,moves,reason,limit,lower_bound\n"));
    for (index, row) in rows(&text).iter().enumerate() {
        assert_eq!(&row[1], format!("{}{}", if index < 8 { "'" } else { "" }, NAMES[index]));
    }
    assert_eq!(&rows(&feed("batch cups --format csv", "1E5 -> 1E5\n").success())[0][2], "'1E5");
}

#[test]
fn every_status_fills_the_same_columns_on_one_line() {
    let cases = "1234567.8\n21345678.\n867254301\n{\"id\":\"two\\nlines\",\"start\":\"\\\"?\"}\n";
    let text = feed("batch tiles --format csv --stats --max-length 9", cases).exits(2).output;
    let statuses: Vec<String> = rows(&text).iter().map(|row| row[4].into()).collect();
    assert_eq!(statuses, ["solved", "unsolvable", "limit", "invalid"]);
    assert_eq!(text.lines().count(), 5);
}
