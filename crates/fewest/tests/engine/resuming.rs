//! A build that is stopped again and again, within its layers, gives the table of one that never is.

use std::time::{Duration, Instant};

use fewest_cups::{OneGap, Row, Rules};
use fewest_model::{Case, Collection, PatternBuild, Task};
use fewest_parallel::{Sweep, TableBuild};
use fewest_space::Encodes;
use fewest_space::{AnyOf, Budget, Detail, Limit, Resources, Reversible};
use fewest_tiles::{Shape, Target, WholeBoard};

use crate::defined::samples::sliding;

/// Compares what `finish` makes of two builds that `run` takes to their end, one of them in short slices.
fn check<B, T: PartialEq>(
    begin: impl Fn(&Resources) -> B,
    run: impl Fn(&mut B, &Budget<'_>) -> Result<(), Limit>,
    finish: impl Fn(B) -> T,
) {
    let resources = Resources::new(1 << 30, 2.try_into().unwrap());
    let (budget, mut whole, mut sliced) =
        (resources.budget(Detail::Length), begin(&resources), begin(&resources));
    let _permit = budget.threads().permit();
    run(&mut whole, &budget).unwrap();
    let slice = || Budget { deadline: Some(Instant::now() + Duration::from_micros(50)), ..budget };
    let stops = std::iter::repeat_with(|| run(&mut sliced, &slice())).take_while(Result::is_err).count();
    assert!(stops > 0 && finish(sliced) == finish(whole), "after {stops} stops");
}

#[test]
fn distances() {
    let goal: Row = "WWWWWWWWW*BBBBBBBBB".parse().unwrap();
    let space = OneGap::new(&goal, Rules::default()).unwrap();
    let no_goal = AnyOf(Vec::new());
    let ranks = space.ranks(&no_goal).unwrap();
    check(
        |resources| {
            TableBuild::new(
                ranks.size,
                &mut [ranks.code.key(space.encode(&goal))].into_iter(),
                &resources.budget(Detail::Length),
            )
            .unwrap()
        },
        |build, budget| build.run(&*ranks.graph, budget),
        |build| {
            let table = build.finish();
            Vec::from_iter((0..ranks.size).map(|rank| table.distance(rank)))
        },
    );
}

#[test]
fn sweeps() {
    let target = Target { shape: Shape::new(4, 3).unwrap(), blank: 0 };
    let space = WholeBoard::new(target);
    check(
        |resources| Sweep::recording(&space, space.slot(&target.solved()), &resources.memory).unwrap(),
        |sweep, budget| {
            while sweep.advance(&space, budget)?.states > 0 {}
            Ok(())
        },
        |sweep| (sweep.states(), sweep.depth(), sweep.into_depth_bits().to_vec()),
    );
}

#[test]
fn derived_patterns() {
    let definition = sliding(4, 4);
    let objective = Task::new(&definition, &Case::solved(&definition, &definition.goal())).unwrap().objective;
    let pattern = &Collection::new(&definition, &objective, 1 << 20).patterns[0];
    check(
        |resources| PatternBuild::<16>::new(&definition, &objective, pattern, &resources.memory).unwrap(),
        |build, budget| build.run("", budget),
        |build| build.finish().to_vec(),
    );
}
