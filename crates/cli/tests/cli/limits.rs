//! Long lengths stay exact, and no search stalls or passes its limits.

use crate::scratch::Scratch;

/// A `.tws` file of one set, with each move as the pieces after it.
pub(crate) fn tws(size: usize, moves: impl Iterator<Item = Vec<usize>>, more: &str) -> String {
    let row = |pieces: Vec<usize>| pieces.iter().map(|piece| format!("{piece} ")).collect::<String>();
    let moves = moves.enumerate().map(|(name, pieces)| format!("Move M{name}_\nP\n{}\nEnd\n", row(pieces)));
    format!(
        "Set P {size} 1\nSolved\nP\n{}\nEnd\n{}{more}",
        row((1..=size).collect()),
        moves.collect::<String>()
    )
}

#[test]
fn a_length_past_32_bits_is_exact_and_verifies() {
    let (scratch, sizes) = (Scratch::new(), [4, 5, 7, 9, 11, 13]);
    let mut cells = 1..;
    let cycles = sizes.map(|size| cells.by_ref().take(size).collect::<Vec<usize>>());
    let spell =
        |cycles: &[Vec<usize>]| cycles.concat().iter().map(|cell| format!("{cell} ")).collect::<String>();
    let moves = format!("[{{ name = 'on', cost = 60000, cycles = {cycles:?} }}]");
    scratch.write("gears.toml", format!("goal = '{}'\nmoves = {moves}", spell(&cycles).trim()));
    let mut start = cycles.clone();
    start.iter_mut().for_each(|cycle| cycle.rotate_right(1));
    let ran = scratch.run(&format!("solve gears.toml '{}' --format jsonl", spell(&start))).exits(0);
    assert_eq!(ran.record()["length"], 180_179_u64 * 60_000);
    scratch.feed("verify gears.toml", &ran.output).exits(0);
    scratch.feed("verify gears.toml", ran.output.replace("10810740000", "10810740001")).exits(1);
}

#[test]
fn a_resumed_cube_moves_on_to_larger_tables() {
    let scratch = Scratch::new();
    let solve = "solve cube 'F U2 L D3 B R2 U L3 F2 D B3 R' --stats --canonical --threads 1 --format jsonl";
    let fresh = scratch.run(solve).exits(0).record();
    scratch.run(&format!("{solve} --checkpoint place --max-length 11")).exits(3);
    let resumed = scratch.run(&format!("{solve} --checkpoint place --timeout 1m")).exits(0).record();
    assert_eq!((&resumed["length"], &resumed["moves"]), (&12.into(), &fresh["moves"]));
    assert!(resumed["generated"].as_u64() < fresh["generated"].as_u64().map(|nodes| 2 * nodes));
}

#[test]
fn ida_ends_where_every_move_is_banned() {
    let scratch = Scratch::new();
    let bans = "Illegal P 2 3\nIllegal P 3 2\n";
    scratch.write("stuck.tws", tws(3, [vec![2, 1, 3], vec![1, 3, 2]].into_iter(), bans));
    scratch.run("solve stuck.tws 'M0_ M1_ M0_' --algorithm ida --timeout 100ms").exits(3);
}

#[test]
fn a_limit_on_the_folder_is_held_and_one_puzzle_can_be_removed() {
    let scratch = Scratch::new();
    scratch.write("ring.toml", "goal = 'A B C D E'\nmoves = [{ name = 'on', cycles = [[1, 2, 3, 4, 5]] }]");
    let listed = || scratch.run("tables list").success();
    scratch.run("tables build ring.toml").exits(0);
    scratch.run("tables build tiles --size 2x4").exits(0);
    assert!(scratch.run("tables remove ring.toml").success().starts_with("1 table "));
    assert!(listed().contains("tiles") && !listed().contains("definition"));
    scratch.run("tables remove cube").exits(0);
    assert!(listed().contains("tiles"));

    let limited =
        |limit, arguments| scratch.command(arguments).env("FEWEST_CACHE_LIMIT", limit).output().unwrap();
    assert!(limited("300B", "tables build ring.toml").status.success());
    assert!(!listed().contains("tiles") && listed().contains("definition"));
    assert_eq!(limited("lots", "tables build ring.toml").status.code(), Some(2));
}
