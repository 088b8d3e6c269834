//! Text as people write it is read as they mean it, or refused with the cause.

use fewest_engine::{Engine, Settings};
use fewest_formats::record::{Format, Recorder};
use fewest_interface::{CaseInput, Kind, NamedSource, Rules};
use fewest_twisty::{CUBE, KPUZZLE, TWS};
use serde_json::{Value, json};

const AFTER_R: &str = "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB";
const NET_AFTER_R: &str = "      U U F\n      U U F\n      U U F\nL L L F F D R R R U B B\nL L L F F D R R R U B B\nL L L F F D R R R U B B\n      D D B\n      D D B\n      D D B\n";

/// The record of a case, or the message that refuses it.
fn record(kind: &Kind, definition: &str, case: &str, max_length: u8) -> Result<Value, String> {
    let rules = Rules { file: Some(NamedSource::of_text(definition)), ..Rules::default() };
    let engine =
        Engine::new(Settings { memory: 1 << 27, max_length: Some(max_length.into()), ..Settings::default() });
    let puzzle = (kind.open)(rules).map_err(|failure| failure.to_string())?;
    let solved = puzzle.solve(CaseInput::Line(case), &engine).map_err(|failure| failure.to_string())?;
    let mut text = Vec::new();
    solved.write(Recorder { format: Format::Jsonl, ..Recorder::default() }, None, &mut text);
    Ok(serde_json::from_slice(&text).unwrap())
}

fn cube(text: &str) -> Result<Value, String> {
    record(&CUBE, "", text, 0)
}

#[track_caller]
fn refuses(result: Result<Value, String>, words: &str) {
    assert!(result.as_ref().is_err_and(|message| message.contains(words)), "{result:?} lacks {words:?}");
}

#[test]
fn other_spellings_give_the_case_of_the_plain_one() {
    let list = format!("{:?}", AFTER_R.chars().collect::<Vec<_>>());
    let faces = |order: [(&str, usize); 6]| {
        order.map(|(name, face)| format!("{name}: {}\n", &AFTER_R[9 * face..][..9])).concat()
    };
    for (text, plain) in [
        ("D2 R': [F, U]", "D2 R' F U F' U' R D2"),
        ("one: B:[R, U]", "B R U R' U' B'"),
        ("4. B: [R, U] -> F: [U, R]", "B R U R' U' B' -> F U R U' R' F'"),
        ("UBR: [R, D]", "R D R' D'"),
        ("Rb: R U", "R U"),
        ("F2L 12: R U", "R U"),
        ("(R U) x3", "R U R U R U"),
        ("(R U)X3 (F D) * 2 (L B)^2", "R U R U R U F D F D L B L B"),
        ("(R U)x12", "(R U)12"),
        ("(R U) x2' F", "R U x2 F"),
        ("R [f'] U [d2] F", "R z' U y2 F"),
        ("[r, u]", "r u r' u'"),
        ("R Z U X2", "R z U x2"),
        ("Ri U- F² RiDi", "R' U' F2 R' D'"),
        ("R1 U3 . F2. D (4f*)", "R U' F2 D"),
        ("R U2 (2 HTM, 3q)", "R U2"),
        ("['R', \"U'\"]", "R U'"),
        ("R\tU\tF", "R U F"),
        ("2. (1:09.87+[pop: twice]) R U @2025-12-31 23:59:01", "R U"),
        ("5) (DNF(9.10)) R U", "R U"),
        ("11.52 R U", "R U"),
        ("Scramble #2: R U\n", "R U"),
        ("R U // cross\nF D // first pair\n", "R U F D"),
        ("goal: F\nstart: R U\n", "R U -> F"),
        ("uf fr ub ul df br db dl dr fl ur bl fdr fru ubl ulf brd dfl dlb bur", "R"),
        (&list, "R"),
        (&format!("{AFTER_R}\t{AFTER_R}"), "R -> R"),
        (&faces([("Up", 0), ("L", 4), ("F", 2), ("R", 1), ("back", 5), ("D", 3)]), "R"),
        (NET_AFTER_R, "R"),
        (&NET_AFTER_R.replace(' ', "").to_lowercase(), "R"),
        (&format!("+-----+\n{}+-----+\n", NET_AFTER_R.replace('\n', " |\n")), "R"),
        (&format!("start\n{NET_AFTER_R}\ngoal\n{NET_AFTER_R}"), "R -> R"),
    ] {
        let [read, wanted] = [text, plain]
            .map(|text| cube(text).map(|record| [record["start"].clone(), record["goal"].clone()]));
        assert_eq!(read, Ok(wanted.unwrap()), "{text}");
    }
}

#[test]
fn text_with_two_readings_and_near_misses_are_refused() {
    let spaced = |text: &str| text.chars().flat_map(|mark| [mark, ' ']).collect::<String>();
    let by_faces = |faces: [usize; 6]| faces.map(|face| &AFTER_R[9 * face..][..9]).concat();
    let larger: String = "URFDLB".chars().flat_map(|face| [face; 16]).collect();
    for (text, words) in [
        ("F: R U", "set-up"),
        ("F: [R, U] D", "set-up"),
        ("R' Q: [R, U]", "name"),
        ("Scramble: R U Solution: U' R'", "name"),
        ("Scramble: R U\nSolution: U' R'\n", "several cases"),
        ("1. R U\n2. F D\n", "several cases"),
        ("Averages:", "nothing follows"),
        ("(R U) x2", "repeat"),
        ("R U x4", "repeat"),
        ("R [U] F", "rotation"),
        ("R-U-F", "no move"),
        ("R U\tU' R'", "columns"),
        ("[\"R U\", \"F\"]", "columns"),
        ("https://example.org/?scramble=R_U", "link"),
        ("mine: https://example.org/edit/?alg=R+U", "link"),
        ("F2L", "word"),
        ("R -> full", "word"),
        ("(UF, UR, UB)", "Reid"),
        ("UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBB", "'DBB'"),
        (&spaced(&AFTER_R[1..]), "has 53"),
        (&spaced(&AFTER_R.replacen('U', "D", 1)), "nine facelets"),
        (&spaced(&larger), "4x4x4"),
        (&by_faces([0, 3, 2, 5, 4, 1]), "order UDFBLR"),
        (&NET_AFTER_R.replacen("L L L", "L L", 1), "row 4"),
        ("  UU\n  UU\nLLFFRRBB\nLLFFRRBB\n  DD\n  DD\n", "2x2x2"),
    ] {
        refuses(cube(text), words);
    }
}

fn tws(moves: &[(&str, &str)], more: &str) -> String {
    let moves: String =
        moves.iter().map(|(name, pieces)| format!("Move {name}\nP\n{pieces}\nEnd\n")).collect();
    format!("Set P 4 1\nSolved\nP\n1 2 3 4\nEnd\n{moves}{more}")
}

#[test]
fn a_power_is_not_named_as_another_move() {
    let definition = tws(&[("t1", "2 3 4 1"), ("t12", "2 1 3 4")], "");
    for (start, moves) in [("t1 t1", "(t1)2"), ("(t1)2", "(t1)2"), ("t12", "t12")] {
        assert_eq!(record(&TWS, &definition, start, 9).unwrap()["moves"], moves);
    }
}

#[test]
fn a_partial_goal_keeps_the_pieces_that_are_banned() {
    let definition = tws(&[("A", "2 1 3 4"), ("B", "1 3 2 4"), ("C", "1 2 4 3")], "Illegal P 1 4\n");
    refuses(record(&TWS, &definition, "C -> CPOS 0001", 9), "Illegal");
    assert_eq!(record(&TWS, &definition, "C B -> CPOS 0003", 9).unwrap()["length"], 2);
    refuses(record(&TWS, &definition, "C -> CPOS 0032", 9), "other slots");
}

/// `S` swaps two pieces of `P`, `T` twists one, and `Q` has two pieces that no move touches.
fn kpuzzle() -> Value {
    let orbit = |name| json!({"orbitName": name, "numPieces": 2, "numOrientations": 3});
    let step = |permutation: [u8; 2], delta: [i8; 2]| json!({"P": {"permutation": permutation, "orientationDelta": delta}, "Q": {"permutation": [0, 1]}});
    json!({
        "orbits": [orbit("P"), orbit("Q")],
        "defaultPattern": {"P": {"pieces": [0, 1]}, "Q": {"pieces": [0, 1]}},
        "moves": {"S": step([1, 0], [0, 0]), "T": step([0, 1], [-1, 0])},
    })
}

#[test]
fn a_goal_that_ignores_twists_still_places_its_pieces() {
    let solve = |definition: &Value, start: &str, p: Value, q: [u8; 2]| {
        record(
            &KPUZZLE,
            &definition.to_string(),
            &format!("{start} -> {}", json!({"P": p, "Q": {"pieces": q}})),
            9,
        )
    };
    let mut definition = kpuzzle();
    for (start, p, q, length) in [
        ("T", json!({"pieces": [1, 0], "orientationMod": [1, 1]}), [0, 1], 1),
        ("T", json!({"pieces": [0, 1], "orientationMod": [1, 0]}), [0, 1], 0),
        ("T", json!({"pieces": [1, 0]}), [0, 0], 2),
        ("T", json!({"pieces": [0, 1], "orientation": [2, 0]}), [0, 0], 0),
        ("S", json!({"pieces": [0, 0], "orientation": [1, 0]}), [0, 1], 1),
    ] {
        assert_eq!(solve(&definition, start, p.clone(), q).unwrap()["length"], length, "{p}");
    }
    definition["defaultPattern"]["P"]["orientationMod"] = json!([1, 0]);
    let twisted = r#"KPattern {"P": {"pieces": [0, 1], "orientation": [1, 0]}, "Q": {"pieces": [0, 1]}}"#;
    assert_eq!(solve(&definition, twisted, json!({"pieces": [0, 1]}), [0, 1]).unwrap()["length"], 1);
    refuses(solve(&definition, "T", json!({"pieces": [0, 1]}), [0, 1]), "orientationMod");
}

#[test]
fn a_kpuzzle_is_read_as_cubing_js_reads_it() {
    let mut definition = kpuzzle();
    definition["derivedMoves"] = json!({"S": "_"});
    definition["moves"]["S"]["SPARE"] = json!({"permutation": [0]});
    let solve = |definition: &Value| record(&KPUZZLE, &definition.to_string(), "S T", 9);
    assert_eq!(solve(&definition).unwrap()["moves"], "T' S");
    definition["moves"]["S"].as_object_mut().unwrap().remove("Q");
    refuses(solve(&definition), "no set 'SPARE'");
    definition["orbits"][1]["numOrientations"] = json!(1.5);
    refuses(solve(&definition), "at orbits[1].numOrientations");
    refuses(solve(&definition), "expected a whole number");
}
