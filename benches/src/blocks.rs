//! Sliding blocks: Klotski, a board of Rush Hour, and a box that is large enough for two threads.

use std::num::NonZeroUsize;

use fewest_blocks::{Blocks, BlocksText, Case, Metric, Rules};
use fewest_engine::Algorithm::{Baseline, Bidirectional};
use fewest_engine::Engine;
use fewest_formats::cases::read_line;

use crate::suite::{Suite, engine};

const BLOCKS: Rules = Rules { metric: Metric::Piece, cars: false };
const CARS: Rules = Rules { metric: Metric::Slide, cars: true };

pub(crate) fn bench(suite: &mut Suite) {
    for (name, rules, line, length) in [
        ("Klotski", BLOCKS, "BAAC/BAAC/DEEF/DGHF/I..J -> ..../..../..../.AA./.AA.", 81),
        ("Rush Hour", CARS, "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM", 60),
    ] {
        let (case, mut group) = (case(rules, line), suite.group(name, 1, move || Some(length)));
        for algorithm in [Baseline, Bidirectional] {
            let engine = engine(algorithm, NonZeroUsize::MIN);
            group.time(algorithm.name(), || solve(&engine, &case));
        }
    }
    let climb = case(BLOCKS, "##.##/B...C/BDDEC/FDEEG/HHAII/JAAAK -> ##A##/.AAA./...../...../...../.....");
    let mut group = suite.group("Climb 12", 1, || Some(59));
    group.time_threaded(
        "bidirectional",
        |threads| engine(Bidirectional, threads),
        |engine| solve(engine, &climb),
    );
}

fn case(rules: Rules, line: &str) -> Case {
    read_line(&BlocksText::new(rules, None).unwrap(), line).case.unwrap()
}

fn solve(engine: &Engine, case: &Case) -> Option<u64> {
    engine.solver().solve(&Blocks, case).unwrap().outcome.length()
}
