//! The peak memory of the whole process, as Linux reports it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::scratch::Scratch;

/// Runs a batch of `cases`, all of which end at a limit, on two threads.
fn stays_within(megabytes: u64, arguments: &str, cases: &str) {
    stays_within_in(&Scratch::new(), megabytes, arguments, cases);
}

fn stays_within_in(scratch: &Scratch, megabytes: u64, arguments: &str, cases: &str) {
    let mut command =
        scratch.command(&format!("batch {arguments} --format lengths --threads 2 --memory {megabytes}M"));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(cases.as_bytes()).unwrap();
    let count = cases.lines().count();
    let answers = BufReader::new(child.stdout.as_mut().unwrap()).lines().take(count);
    assert_eq!(answers.map(Result::unwrap).collect::<String>(), "?".repeat(count));
    // The input is still open, so the process is still there.
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!(peak.parse::<u64>().unwrap() <= megabytes << 10, "{peak} KiB");
}

#[test]
fn searches_that_each_fill_the_memory_do_not_pass_it_together() {
    let cases = Scratch::new().run("generate cups --goal AAAABBBBCCCCDDDD** --count 6 --seed 1").success();
    stays_within(64, "cups", &cases);
}

#[test]
fn a_search_that_has_earned_deeper_pruning_goes_without_if_it_does_not_fit() {
    let board = "22 18 5 21 12/6 0 17 14 4/19 13 16 10 1/9 2 15 11 7/24 3 20 23 8\n";
    stays_within(100, "tiles --max-length 96", &board.repeat(7));
}

#[test]
fn hundreds_of_moves_are_pruned_in_little_memory() {
    let swap = |(one, other): (usize, usize)| {
        let mut pieces = Vec::from_iter(1..=32);
        pieces.swap(one, other);
        pieces
    };
    let (scratch, pairs) = (Scratch::new(), (0..32).flat_map(|one| (0..one).map(move |other| (one, other))));
    scratch.write("swaps.tws", crate::limits::tws(32, pairs.map(swap), ""));
    stays_within_in(&scratch, 64, "swaps.tws --max-length 1", "M0_ M495_\n");
}

#[test]
fn a_maze_that_does_not_fit_is_not_kept() {
    let crossings = (1..=900)
        .flat_map(|row| (1..=900).map(move |column| format!("{row} {column} NLFR ELFR SLFR WLFR *\n")));
    let scratch = Scratch::new();
    scratch.write(
        "mazes",
        format!("large\n1 1 E 900 900\n{}0\nsmall\n1 1 E 1 2\n0\n", crossings.collect::<String>()),
    );
    assert_eq!(scratch.run("batch maze mazes --memory 64M --format lengths").exits(3).output, "?\n1\n");
}

#[test]
fn a_definition_that_does_not_fit_is_not_parsed() {
    let (scratch, cycle) = (Scratch::new(), Vec::from_iter(1..=256));
    let moves: String =
        (0..1000).map(|name| format!("[[moves]]\nname = 'm{name}'\ncycles = [{cycle:?}]\n")).collect();
    scratch.write("p.toml", format!("goal = '{}B'\n{moves}", "A".repeat(255)));
    scratch.run("explore p.toml --memory 64M").exits(3).says("raise --memory");
}

#[test]
fn the_default_memory_heeds_a_limit_on_addresses() {
    Scratch::new()
        .shell("ulimit -v 400000; fewest explore tiles --size 4x4 --max-length 30 --threads 2")
        .exits(3);
}
