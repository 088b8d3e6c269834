//! `--svg`.

use crate::scratch::{Scratch, case_file};

fn picture(arguments: &str, input: &str) -> String {
    let scratch = Scratch::new();
    scratch.feed(&format!("{arguments} --svg picture.svg"), input).exits(0);
    let svg = scratch.read("picture.svg");
    assert!(svg.starts_with("<svg xmlns=") && svg.ends_with("</svg>\n"), "{svg}");
    let tags = || svg.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0);
    let mut open = Vec::new();
    for tag in tags().filter(|tag| !tag.ends_with('/')) {
        match tag.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name), "{svg}"),
            None => open.extend(tag.split(' ').next()),
        }
    }
    assert!(open.is_empty(), "{svg}");
    svg
}

#[test]
fn a_solution_plays_each_move_even_when_only_its_length_is_printed() {
    for case in ["tiles 12345678. 123.46758", "cups W*B mirror"] {
        let svg = picture(&format!("solve {case} --format lengths"), "");
        assert!(svg.contains("<animateTransform") && svg.contains("move 3 of 3"), "{svg}");
    }
    assert!(!picture("solve tiles 21345678.", "").contains("<animate"));
}

#[test]
fn charts_have_a_shape_for_each_region_and_depth() {
    assert_eq!(picture("regions", &case_file("grid.txt")).matches("<path").count(), 25);
    assert_eq!(picture("explore tiles --size 2x2", "").matches("<title>depth").count(), 7);
}

#[test]
fn names_stay_text() {
    let name = "<script>&\x01";
    for (puzzle, case) in
        [("tiles", format!("{name}: 1234567.8")), ("maze", format!("{name}\n1 1 E 1 2\n0\n"))]
    {
        let svg = picture(&format!("solve {puzzle} --file -"), &case);
        assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script") && !svg.contains('\x01'));
    }
}

#[test]
fn what_is_too_large_to_draw_is_refused() {
    let grid = format!("{}\n", "@".repeat(2048)).repeat(2049);
    Scratch::new().feed("regions --svg grid.svg", grid).exits(2).says("leave out --svg");
    let maze = "Far\n1 1 E 60000 60000\n0\n";
    Scratch::new().feed("solve maze --file - --svg maze.svg", maze).exits(2).says("leave out --svg");
}
