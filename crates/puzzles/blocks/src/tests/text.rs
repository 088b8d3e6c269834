//! Reading, and the replay.

use fewest_formats::Reading;
use fewest_formats::cases::{read_line, read_single};

use super::{case, text};
use crate::Metric;

#[test]
fn a_case_reads_the_same_however_it_is_written() {
    let (text, wanted) = (text(Metric::Piece, false), case("#A./B.. -> #../..A", Metric::Piece));
    for file in [
        "#A./B.. .../..A",
        "name: #A./B.. -> #../..A # a comment",
        "# a comment\n#A.\nB..\n\n\n#..\n# another\n..A\n\n",
        "start:\r\n#A.\r\nB..\r\ngoal:\r\n...\r\n..A",
        "#A.\nB..\n->\n...\n..A",
        "#A./B..\n.../..A",
        "#,A,.\nB,.,.\n,,\n.,.,.\n.,.,A",
        "#;A;.\nB;.;.\n;;\n.;.;.\n.;.;A",
        r##"{"start": ["#A.", "B.."], "goal": [[".", ".", "."], [".", ".", "A"]]}"##,
    ] {
        assert_eq!(read_single(&text, file.as_bytes()).unwrap().named.case, Ok(wanted.clone()), "{file}");
    }
}

#[test]
fn rush_hour_reads_foglemans_spelling() {
    let read = |line| read_line(&text(Metric::Slide, true), line).case.unwrap();
    let wanted =
        read("....##/....../AA.B../...B../....../...... -> ....../....../....AA/....../....../......");
    for line in [
        "ooooxxooooooAAoBoooooBoooooooooooooo",
        "02 ....xx......AA.B.....B.............. 14",
        "ooooxx/oooooo/AAoBoo/oooBoo/oooooo/oooooo",
    ] {
        assert_eq!(read(line), wanted, "{line}");
    }
}

#[test]
fn a_bad_board_names_its_piece_or_row() {
    for (cars, line, words) in [
        (false, "A.A/... -> .../A.A", "'A' is in parts: row 1, column 1 is not joined to row 1, column 3"),
        (false, "AA./... -> A../A..", "'A' has another shape"),
        (false, "AA/A./.. -> ../.A/AA", "'A' has another shape"),
        (false, "A../... -> B../...", "has the piece 'B'"),
        (false, "A../.. -> ..A/..", "row 2 has 2 cells"),
        (false, "A.# -> ..A", "on the wall in row 1, column 3"),
        (false, "A.. -> .#A", "a wall in row 1, column 2"),
        (false, "A../... -> ..A", "the start is 2x3 but the goal is 1x3"),
        (false, "A..", "no goal"),
        (false, "A................ -> .A...............", "at most 16"),
        (true, "AA./B..", "'B' is no car"),
        (true, "BB./...", "no car A"),
        (true, "A../A..", "upright"),
    ] {
        let fault = read_line(&text(Metric::Piece, cars), line).case.unwrap_err().to_string();
        assert!(fault.contains(words), "{line}: {fault}");
    }
}

#[test]
fn the_replay_counts_in_the_metric_and_refuses_what_is_illegal() {
    for (metric, length) in Metric::ALL.into_iter().zip([1, 2, 3]) {
        let (text, case) = (text(metric, false), case("AB#/... -> .../..A", metric));
        assert_eq!(text.replay(&case, "A:DRR"), Ok(length));
        for moves in ["A:RDR", "A:DR", "A:DRRR", "A:UDDRR", "#:D", "C:D", "A:", "A:DXR", "ADRR", "B:R"] {
            assert!(text.replay(&case, moves).is_err(), "{moves}");
        }
    }
    let cars = text(Metric::Slide, true);
    let case = read_line(&cars, "AA./...").case.unwrap();
    assert_eq!(cars.replay(&case, "A:R"), Ok(1));
    assert!(cars.replay(&case, "A:D A:R A:U").is_err());
}
