//! The searches of closures, against Bellman and Ford's method on seeded random graphs.

use std::num::NonZeroUsize;

use fewest::{Cancel, Fault, Limit, Options, Path, Solver, Stopped};
use proptest::prelude::*;

const NODES: usize = 24;

/// The cost from each node to the last.
fn to_last(edges: &[(usize, usize, u32)]) -> Vec<Option<u32>> {
    let mut left = vec![None; NODES];
    left[NODES - 1] = Some(0);
    for &(from, to, cost) in edges.iter().cycle().take(NODES * edges.len()) {
        left[from] = left[from].into_iter().chain(left[to].map(|rest| rest + cost)).min();
    }
    left
}

fn solver(adjust: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    adjust(&mut options);
    Solver::new(options)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn paths_are_cheapest_and_are_paths(edges in prop::collection::vec((0..NODES, 0..NODES, 0..200_u32), 0..70)) {
        let edges = Vec::from_iter(edges.into_iter().map(|(from, to, cost)| (from, to, cost.saturating_sub(40))));
        let moves = |&node: &usize| edges.iter().filter(move |edge| edge.0 == node).map(|&(_, to, cost)| (to, cost));
        let (left, is_last) = (to_last(&edges), |&node: &usize| node == NODES - 1);
        let replayed = |Path { states, cost }: Path<usize, u32>| {
            let cheapest = |pair: &[usize]| moves(&pair[0]).filter(|step| step.0 == pair[1]).map(|step| step.1).min();
            assert_eq!((states[0], states.last(), states.windows(2).map(cheapest).sum()), (0, Some(&(NODES - 1)), Some(cost)));
            cost
        };
        // It never overestimates, and is far from consistent.
        let heuristic = |&node: &usize| left[node].unwrap_or(1000) * (node as u32 % 2);
        assert_eq!(fewest::dijkstra(&0, moves, is_last).unwrap().map(replayed), left[0]);
        assert_eq!(fewest::astar(&0, moves, heuristic, is_last).unwrap().map(replayed), left[0]);
        let eighths = |node: &usize| moves(node).map(|(to, cost)| (to, f64::from(cost) / 8.0));
        let found = fewest::astar(&0, eighths, |node| f64::from(heuristic(node)) / 8.0, is_last).unwrap();
        assert_eq!(found.map(|path| path.cost * 8.0), left[0].map(f64::from));
        let steps = to_last(&Vec::from_iter(edges.iter().map(|&(from, to, _)| (from, to, 1))))[0];
        let found = fewest::bfs(&0, |node| moves(node).map(|step| step.0), is_last).unwrap();
        assert_eq!(found.map(|path| path.cost as u32), steps);
    }
}

#[test]
fn wide_layers_give_one_path_on_any_number_of_threads() {
    let flips = |&bits: &u32| (0..16).map(move |bit| bits ^ 1 << bit);
    for threads in [1, 2] {
        let solver = solver(|options| options.threads = NonZeroUsize::new(threads));
        let path = solver.bfs(&0, flips, |&bits| bits == 0xfff0).unwrap().unwrap();
        assert_eq!(path.states, Vec::from_iter((0..=12).map(|set| ((1 << set) - 1) << 4)));
        let all = solver.reach(&0, flips).unwrap();
        assert!(all.len() == 1 << 16 && all.iter().all(|&(bits, moves)| bits.count_ones() as usize == moves));
    }
}

#[test]
fn a_limit_is_never_a_proof() {
    let (endless, cancel) = (|&n: &u64| [n + 1], Cancel::new());
    cancel.cancel();
    for (solver, limit) in [
        (solver(|options| options.max_length = Some(9)), Limit::Length),
        (solver(|options| options.memory = Some(1 << 16)), Limit::Memory),
        (Solver::default().with_cancel(&cancel), Limit::Cancelled),
    ] {
        let goal = if limit == Limit::Length { 10 } else { u64::MAX };
        assert_eq!(solver.bfs(&0, endless, |&n| n == goal), Err(Stopped::Limit(limit)));
        assert_eq!(
            solver.dijkstra(&0, |&n: &u64| [(n + 1, 1.0)], |&n| n == goal),
            Err(Stopped::Limit(limit))
        );
    }
    assert!(solver(|options| options.max_length = Some(9)).bfs(&0, endless, |&n| n == 9).unwrap().is_some());
}

#[test]
fn a_fault_is_never_an_answer() {
    let (at, is_three) = (|cost: f64| move |&n: &u8| (n < 9).then_some((n + 1, cost)), |&n: &u8| n == 3);
    for (found, fault) in [
        (fewest::dijkstra(&0, at(-1.0), is_three), Fault::Cost),
        (fewest::dijkstra(&0, at(f64::NAN), is_three), Fault::Cost),
        (fewest::dijkstra(&0, at(f64::MAX), is_three), Fault::Overflow),
        (fewest::astar(&0, at(1.0), |_| f64::NAN, is_three), Fault::Heuristic),
        (fewest::astar(&0, at(1.0), |&n| if n == 2 { 1.5 } else { 0.0 }, is_three), Fault::Overestimate),
        (
            fewest::astar(&0, at(1.0), |&n| if n == 3 { f64::INFINITY } else { 0.0 }, is_three),
            Fault::Overestimate,
        ),
    ] {
        assert_eq!(found, Err(Stopped::Fault(fault)));
    }
    assert_eq!(
        fewest::dijkstra(&0, |&n: &u8| [(n + 1, 100_u8)], is_three),
        Err(Stopped::Fault(Fault::Overflow))
    );
    assert_eq!(
        fewest::dijkstra(&0, |&n: &u8| [(n + 1, u128::MAX)], is_three),
        Err(Stopped::Fault(Fault::Overflow))
    );
}

#[test]
fn a_panic_on_any_thread_arrives_as_it_was_raised() {
    let flips = |&bits: &u32| {
        if bits == 0x0f0f {
            std::panic::panic_any(7_u8);
        }
        (0..16).map(move |bit| bits ^ 1 << bit)
    };
    let payload = std::panic::catch_unwind(|| fewest::bfs(&0, flips, |_| false)).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&7_u8));
}
