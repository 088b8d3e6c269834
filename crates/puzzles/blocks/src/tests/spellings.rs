//! The spellings of other programs: each is read as it is meant, or refused.

use fewest_formats::cases::read_single;

use super::text;
use crate::Metric;

/// The case of a file in our own spelling, or the error.
fn read(cars: bool, file: &str) -> String {
    match read_single(&text(Metric::Slide, cars), file.as_bytes()).unwrap().named.case {
        Ok(case) => {
            let line = format!("{} -> {}", case.start, case.goal);
            let again = read_single(&text(Metric::Slide, cars), line.as_bytes()).unwrap().named.case;
            assert_eq!(again, Ok(case), "{line} does not read back");
            line
        }
        Err(fault) => fault.to_string(),
    }
}

#[test]
fn empty_cells_separators_and_sizes_are_read() {
    for file in [
        "112/3__ -> ___/_11",
        "112/3@@ .../.11",
        "112/3-- -> ---/-11",
        "112/3.. -> 000/011",
        "[[1,1,2],[3,0,0]] [[0,0,0],[0,1,1]]",
        "[[1, 1, 2], [3, 0, 0]] -> [[0, 0, 0], [0, 1, 1]]",
        "[[1 1 2]\n [3 0 0]]\n\n[[0 0 0]\n [0 1 1]]",
        "1 1 2 / 3 . . -> . . . / . 1 1",
        " 1 1 2\n 3 . .\n\n . . .\n . 1 1",
        "1\t1\t2\n3\t0\t0\n\t\t\n0\t0\t0\n0\t1\t1",
        "2 3\n112\n3..\n\n...\n.11",
        "3 2\n\n1 1 2\n3 0 0\n\n3 2\n0 0 0\n0 1 1",
        "2x3\n112\n3..\n\n...\n.11",
        "2,3\n112/3.. -> .../.11",
    ] {
        assert_eq!(read(false, file), "112/3.. -> .../.11", "{file}");
    }
}

#[test]
fn a_wall_among_spaced_cells_begins_no_comment() {
    for file in [
        "# # # #\n# A A .\n# . . #",
        "# a 3 x 4 box\n3 4\n# # # # # the top\n# A A . # the exit\n# . . #",
        "#\t#\t#\t#\n#\tA\tA\t.\n#\t.\t.\t#",
        "# 1\n# - - -\n####\n#AA.\n#..#",
        "# 1\n####/#AA./#..#",
        "# # # # / # A A . / # . . #\n\n..../..AA/....",
    ] {
        assert_eq!(read(true, file), "####/#AA./#..# -> ####/#.AA/#..#", "{file}");
    }
    assert!(read(true, ". . . #\nA A . #").starts_with("...#/AA.# ->"));
}

#[test]
fn a_mark_names_a_piece_where_another_is_the_empty_cell() {
    assert_eq!(read(false, "0@/.. -> ../.0"), "0@/.. -> ../.0");
    assert_eq!(read(false, "_0_/1__ -> __0/___"), ".0./1.. -> ..0/...");
    assert_eq!(read(true, "AA0/oo0/000"), "AA./oo./... -> .AA/.../...");
    assert_eq!(read(true, "xx./AA. -> .xx/..."), "xx./AA. -> .xx/...");
    assert_eq!(read(false, "1 2\n3 0\n\n0 0\n0 1"), "12/3. -> ../.1");
    assert_eq!(read(false, "2 2\n1 0\n3 0\n\n0 0\n0 1"), "1./3. -> ../.1");
    assert_eq!(read(false, "AB -> A."), "AB -> A.");
}

#[test]
fn the_red_car_of_the_toy_lies_along_the_third_row() {
    for (rows, goal) in [
        ("AA..../....../.XX...", "....../....../....XX"),
        ("....../...A../XXXA..", "....../....../...XXX"),
        ("XX..../....../.AA...", "....../....../....AA"),
        ("....../....../XX....", "....../....../....XX"),
    ] {
        let rest = "/......".repeat(3);
        assert_eq!(read(true, &format!("{rows}{rest}")), format!("{rows}{rest} -> {goal}{rest}"));
    }
    assert_eq!(read(true, "AA../..../XX../...."), "AA../..../XX../.... -> ..AA/..../..../....");
}

#[test]
fn foglemans_links_are_read() {
    let word = "xoooooooooBooAAoBooooooooooooooooooo";
    let wanted = read(true, word);
    assert!(wanted.starts_with("#...../....B./.AA.B./"), "{wanted}");
    for link in [
        format!("https://www.michaelfogleman.com/static/rush/#{word}/2"),
        format!("michaelfogleman.com/static/rush/#{word}"),
        format!("#{word}/2"),
        format!("{word}/2"),
        format!("6\n{word}"),
    ] {
        assert_eq!(read(true, &link), wanted, "{link}");
    }
}

#[test]
fn a_near_miss_or_a_second_reading_is_refused() {
    for (cars, file, words) in [
        (false, "A0/__ -> ../.A", "either '0' or '_'"),
        (false, "AB/** -> ../.A", "no empty cell"),
        (false, "A0/00 -> 0./.A", "has the piece '0'"),
        (false, "2 2\n1 0\n3 0\n\n../.1", "size or its first row"),
        (false, "3 3\nA..\n...\n\n...\n..A", "says 3x3, but the board is 2x3"),
        (false, "A . .\n. BB\n\n...\n..A", "is no row"),
        (false, "A\t\t.\n.\t\t.\n\n..\n.A", "is no row"),
        (false, "A .    . .\n. .    . A", "different widths"),
        (false, "[1,0,2,0] -> [0,0,0,1]", "no rows"),
        (false, "michaelfogleman.com/static/rush/#AAoo/1", "use `rush-hour`"),
        (true, "A A . # / . . . .", "begins a comment"),
        (true, "A A . / # . .", "begins a comment"),
        (true, "AAx/..x/...", "may be walls"),
        (true, "AAx/..x/... -> .AA/.../...", "may be walls"),
        (true, "....oo......AA......................", "may be empty"),
        (true, "AA..../....../rr..../....../....../......", "draw a goal"),
        (true, "michaelfogleman.com/static/rush/", "#BOARD"),
        (true, "michaelfogleman.com/static/rush/#AAooo/1", "has 5 cells"),
    ] {
        let fault = read(cars, file);
        assert!(fault.contains(words), "{file}: {fault}");
    }
}
