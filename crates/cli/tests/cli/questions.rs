//! `--count`, `--all`, `--hints`, `--metric`, `--heuristic`, and costs.

use std::fmt::Write;

use serde_json::json;

use crate::scratch::{Scratch, feed, run};

#[test]
fn a_record_has_the_count_and_the_hints() {
    let ran =
        feed("batch tiles --count --hints --format jsonl", "867254301\n12345678.\n21345678.\n").exits(0);
    let answers =
        Vec::from_iter(ran.records().iter().map(|record| json!([record["solutions"], record["hints"]])));
    let wanted = [
        json!([40, {"L": 30, "R": 30, "U": 30}]),
        json!([1, {"L": 1, "U": 1}]),
        json!([0, {"L": -1, "U": -1}]),
    ];
    assert_eq!(answers, wanted);
    let table = run("solve tiles 1234567.8 --count --hints --format csv").success();
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    assert!(reader.headers().unwrap().iter().skip(10).eq(["solutions", "hints"]));
    assert!(reader.records().next().unwrap().unwrap().iter().skip(10).eq(["1", r#"{"L":2,"R":0,"U":2}"#]));
}

#[test]
fn all_solutions_come_in_move_order_and_verify() {
    for algorithm in ["auto", "ida", "astar", "table"] {
        let ran =
            run(&format!("solve tiles 867254301 --all --algorithm {algorithm} --format jsonl")).exits(0);
        let records = ran.records();
        assert!(
            records.len() == 40
                && records.is_sorted_by(|one, next| one["moves"].as_str() < next["moves"].as_str())
        );
        feed("verify tiles --optimal", ran.output).exits(0);
    }
    assert_eq!(run("solve tiles 21345678. --all --format lengths").success(), "-1\n");
}

/// An open square of this side, to be crossed from one corner to the other.
fn open_maze(side: u32) -> String {
    let mut text = format!("open\n1 1 E {side} {side}\n");
    for (row, column) in (1..=side).flat_map(|row| (1..=side).map(move |column| (row, column))) {
        writeln!(text, "{row} {column} EFR SFL *").unwrap();
    }
    text + "0\n"
}

#[test]
fn a_count_may_pass_any_machine_word() {
    // After the forced step, 109 of the 217 steps go south.
    let routes = (1..=109_u32).fold(fewest::BigUint::from(1_u32), |ways, step| ways * (108 + step) / step);
    let record = feed("solve maze --file - --count --format jsonl", open_maze(110)).success();
    assert!(routes.bits() > 200 && record.contains(&format!(r#""solutions":{routes}}}"#)), "{record}");
}

#[cfg(unix)]
#[test]
fn a_list_streams() {
    let scratch = Scratch::new();
    scratch.write("maze", open_maze(110));
    let ran = scratch.shell("fewest solve maze --file maze --all --format jsonl | head -n 3").exits(0);
    assert_eq!((ran.records().len(), ran.messages.as_str()), (3, ""));
}

#[test]
fn each_metric_counts_and_spells_its_moves() {
    for (metric, length, moves) in [("single", 4, "DDRR"), ("multi", 2, "D2 R2"), ("heavy", 20, "DDRR")] {
        let ran = run(&format!("solve tiles .23156478 --metric {metric} --format jsonl")).exits(0);
        assert!(ran.record()["length"] == length && ran.record()["moves"] == moves, "{ran:?}");
        feed(&format!("verify tiles --optimal --metric {metric}"), &ran.output).exits(0);
        feed("verify tiles", &ran.output).exits(i32::from(metric != "single"));
        let cases =
            run(&format!("generate tiles --size 2x4 --metric {metric} --length 20 --count 3")).success();
        assert_eq!(
            feed(&format!("batch tiles --metric {metric} --format lengths"), cases).success(),
            "20\n".repeat(3)
        );
    }
    let census = run("explore tiles --size 3x3 --metric multi --format jsonl").record();
    assert!(census["radius"] == 24 && census["states"] == 181_440);
}

#[test]
fn runs_are_counted_in_blocks_as_they_are_one_by_one() {
    let layers = |flags: &str| {
        run(&format!("explore tiles {flags} --metric multi --format jsonl")).record()["layers"]
            .as_array()
            .unwrap()
            .clone()
    };
    // These are the counts of lightln2's SlidingTilesSolver.
    let whole = layers("--size 2x5");
    assert!(whole.len() == 37 && whole[23] == 256_305 && whole[33..] == [30, 8, 5, 1]);
    // Too little memory for the blocks leaves the hashed search.
    let start = "1,2,3,4/5,0,6,7/8,9,10,11";
    assert_eq!(
        layers(&format!("{start} --max-length 8")),
        layers(&format!("{start} --max-length 8 --memory 8M"))
    );
}

#[test]
fn a_definition_may_have_costs() {
    let scratch = Scratch::new();
    let toml = |cost| {
        format!(
            "goal = 'ABC'\nmoves = [\n{{ name = 'ends', cycles = [[1, 3]], cost = {cost} }},\n\
             {{ name = 'left', cycles = [[1, 2]] }}, {{ name = 'right', cycles = [[2, 3]], cost = 2 }}]"
        )
    };
    for (cost, length, moves, solutions) in
        [("3", 3, "ends", 1), ("4", 4, "ends", 2), ("65535", 4, "left right left", 1)]
    {
        scratch.write("p.toml", toml(cost));
        let ran = scratch.run("solve p.toml CBA --canonical --count --format jsonl");
        let record = ran.record();
        assert_eq!(
            json!([record["length"], record["moves"], record["solutions"]]),
            json!([length, moves, solutions])
        );
        scratch.feed("verify p.toml --optimal", ran.output).exits(0);
    }
    scratch.run("solve p.toml CBA --algorithm bfs").exits(2).says("differ in cost");
    for cost in ["0", "-1", "65536", "1.5", "'2'"] {
        scratch.write("p.toml", toml(cost));
        scratch.run("solve p.toml CBA").exits(2).says("line 3");
    }
}

#[test]
fn a_named_heuristic_makes_the_same_nodes_whatever_the_cache_holds() {
    let (fresh, used) = (Scratch::new(), Scratch::new());
    used.run("tables build tiles --size 3x3").exits(0);
    for algorithm in ["astar", "ida"] {
        let nodes = ["none", "misplaced", "manhattan", "linear-conflict", "pattern-database"].map(|heuristic| {
            let batch = format!("batch tiles --algorithm {algorithm} --heuristic {heuristic} --threads 1 --stats --format jsonl");
            let alone = fresh.feed(&batch, "423587061").record();
            let later = used.feed(&batch, "1234567.8\n815276403\n423587061\n").records().remove(2);
            assert!(alone["heuristic"] == heuristic && alone["algorithm"] == algorithm, "{alone}");
            assert_eq!([&alone["length"], &alone["generated"]], [&later["length"], &later["generated"]]);
            alone["generated"].as_u64().unwrap()
        });
        assert!(nodes.is_sorted_by(|weaker, stronger| weaker > stronger), "{algorithm}: {nodes:?}");
    }
}

#[test]
fn a_question_without_a_meaning_is_refused() {
    for (arguments, cause) in [
        ("tiles 12345678. --count --format lengths", "no place"),
        ("tiles 12345678. --count --quick", "cannot be used"),
        ("tiles 12345678. --within -1", "-1"),
        ("tiles 12345678. --metric half", "multi"),
        ("tiles 12345678. --metric heavy --heuristic linear-conflict", "manhattan"),
        ("tiles 11/20 10/21 --heuristic pattern-database --algorithm ida", "tiles all differ"),
        ("cups W*B mirror --metric multi", "only to tiles"),
    ] {
        assert_eq!(run(&format!("solve {arguments}")).exits(2).says(cause).output, "");
    }
}

#[test]
fn results_resume_only_under_the_same_questions() {
    let scratch = Scratch::new();
    scratch.generate_cases(2);
    let batch =
        |flags| scratch.run(&format!("batch tiles cases.txt --format jsonl --output out --resume {flags}"));
    batch("").exits(0);
    for flags in ["--count", "--hints", "--quick", "--within 5", "--metric multi", "--heuristic none"] {
        batch(flags).exits(2).says(flags);
    }
}
