//! Costs, counts, hints and bounds of a caller's own puzzle.

use std::num::NonZeroU64;
use std::time::Duration;

use fewest::{BigUint, Cancel, Estimate, Limit, Options, Outcome, Puzzle, Reverse, Solver, TextPuzzle};

/// One-way roads between numbered towns, which lead to town 0. A move is a road's place and its cost.
struct Roads {
    /// For each town, where its roads lead and what they cost.
    roads: Vec<Vec<(usize, u64)>>,
    lengths: Vec<Option<u64>>,
    is_guided: bool,
    /// Heavy states leave A* no room, so that IDA* does the work.
    weight: usize,
}

impl Roads {
    fn new(roads: Vec<Vec<(usize, u64)>>, is_guided: bool, weight: usize) -> Self {
        let mut lengths = vec![None; roads.len()];
        lengths[0] = Some(0);
        for town in (1..roads.len()).cycle().take(roads.len().pow(2)) {
            lengths[town] = roads[town].iter().filter_map(|&(next, cost)| Some(lengths[next]? + cost)).min();
        }
        Self { roads, lengths, is_guided, weight }
    }

    fn seeded(seed: usize, is_guided: bool, weight: usize) -> Self {
        let road = |town: usize, factor: usize| {
            ((town * factor + seed + factor / 3) % 41, [1, 1, 1, 2, 1, 5][(town + factor * seed) % 6])
        };
        Self::new(
            (0..41).map(|town| [2, 3, 7].map(|factor| road(town, factor)).into()).collect(),
            is_guided,
            weight,
        )
    }

    fn solutions(&self, town: usize) -> Vec<Vec<(usize, u64)>> {
        let mut all = Vec::from_iter((town == 0).then(Vec::new));
        self.moves(&town, |step, next| {
            if self.lengths[next].is_some_and(|left| Some(left + step.1) == self.lengths[town]) {
                all.extend(self.solutions(next).into_iter().map(|rest| [vec![step], rest].concat()));
            }
        });
        all
    }

    fn replay(&self, start: usize, moves: &[(usize, u64)]) -> u64 {
        assert_eq!(moves.iter().fold(start, |town, &(place, _)| self.roads[town][place].0), 0);
        moves.iter().map(|(_, cost)| cost).sum()
    }
}

impl Puzzle for Roads {
    type State = usize;
    type Move = (usize, u64);

    fn moves(&self, &town: &usize, mut visit: impl FnMut((usize, u64), usize)) {
        self.roads[town].iter().enumerate().for_each(|(place, &(next, cost))| visit((place, cost), next));
    }

    fn is_goal(&self, &town: &usize) -> bool {
        town == 0
    }

    fn cost(&self, &(_, cost): &(usize, u64)) -> NonZeroU64 {
        NonZeroU64::new(cost).unwrap()
    }

    fn with_reverse(&self) -> Option<&impl Reverse<usize>> {
        Some(self)
    }

    fn with_estimate(&self) -> Option<&impl Estimate<usize>> {
        self.is_guided.then_some(self)
    }

    fn heap_bytes(&self) -> usize {
        self.weight
    }
}

impl Reverse<usize> for Roads {
    fn goals(&self) -> Vec<usize> {
        vec![0]
    }

    fn before(&self, town: &usize, visit: impl FnMut(usize)) {
        (0..self.roads.len())
            .filter(|&other| self.roads[other].iter().any(|(next, _)| next == town))
            .for_each(visit);
    }
}

impl Estimate<usize> for Roads {
    fn estimate(&self, &town: &usize) -> u64 {
        self.lengths[town].map_or(u64::MAX, |length| length / (1 + town as u64 % 3))
    }
}

fn solver(adjust: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    options.memory = Some(1 << 30);
    adjust(&mut options);
    Solver::new(options)
}

#[test]
fn the_cheapest_solution_is_found_whichever_search_runs() {
    let solver = solver(|options| options.canonical = true);
    for (is_guided, weight) in [(false, 0), (true, 0), (true, 1 << 26)] {
        for puzzle in (0..12).map(|seed| Roads::seeded(seed, is_guided, weight)) {
            for start in 0..puzzle.roads.len() {
                let (answer, first) =
                    (solver.answer(&puzzle, &start), puzzle.solutions(start).into_iter().next());
                assert_eq!(answer.outcome, first.map_or(Outcome::Unsolvable, Outcome::Solved));
                assert_eq!(answer.length, puzzle.lengths[start]);
            }
        }
    }
}

/// From town 3 one road of cost 1 and one of cost 4 lead to the goal, and so do six of cost 1.
#[test]
fn a_cost_that_the_first_moves_do_not_show_is_not_missed() {
    let next = |town| vec![(town, 1)];
    let roads = vec![vec![], next(0), next(1), next(6), next(2), next(4), vec![(0, 4), (5, 1)]];
    let answer = solver(|_| ()).answer(&Roads::new(roads, true, 1 << 26), &3);
    assert_eq!((answer.length, answer.algorithm), (Some(5), "ida"));
}

#[test]
fn counts_lists_and_hints_are_those_of_the_whole_graph() {
    let solver = solver(|options| (options.count, options.hints) = (true, true));
    for puzzle in (0..12).map(|seed| Roads::seeded(seed, seed % 2 == 0, 0)) {
        for start in 0..puzzle.roads.len() {
            let (answer, all, mut hints) =
                (solver.answer(&puzzle, &start), puzzle.solutions(start), Vec::new());
            puzzle.moves(&start, |step, next| hints.push((step, puzzle.lengths[next])));
            assert_eq!((answer.solutions, answer.hints), (Some(all.len().into()), Some(hints)));
            assert_eq!(Vec::from_iter(solver.solutions(&puzzle, &start).unwrap()), all);
        }
    }
}

#[test]
fn counting_does_not_list_and_listing_streams() {
    let puzzle =
        Roads::new((0..=200_usize).map(|town| vec![(town.saturating_sub(1), 1); 2]).collect(), false, 0);
    let solver = solver(|options| options.count = true);
    assert_eq!(solver.answer(&puzzle, &200).solutions, Some(BigUint::from(1_u64) << 200));
    assert_eq!(solver.solutions(&puzzle, &200).unwrap().nth(2).unwrap()[197..], [(0, 1), (1, 1), (0, 1)]);
}

#[test]
fn the_cheapest_solution_lies_between_the_bounds() {
    let solver = solver(|options| {
        (options.quick, options.max_length, options.timeout) =
            (true, Some(2), Some(Duration::from_millis(3)));
    });
    let mut bounded = 0;
    for puzzle in (0..6).map(|seed| Roads::seeded(seed, true, 0)) {
        for (start, &length) in puzzle.lengths.iter().enumerate() {
            let answer = solver.answer(&puzzle, &start);
            assert_eq!(answer.best_moves.map(|moves| puzzle.replay(start, &moves)), answer.upper_bound);
            match answer.outcome {
                Outcome::Bounded { lower_bound, upper_bound, .. } => {
                    assert!((lower_bound..=upper_bound).contains(&length.unwrap()));
                    assert_eq!((answer.length, answer.upper_bound), (None, Some(upper_bound)));
                    bounded += 1;
                }
                Outcome::Stopped { lower_bound, .. } => assert!(lower_bound <= length.unwrap_or(u64::MAX)),
                outcome => assert_eq!(outcome.moves().map(|moves| puzzle.replay(start, moves)), length),
            }
        }
    }
    assert!(bounded > 0);
}

#[test]
fn text_puzzles_give_the_same_answers() {
    let hard = "0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1";
    let (tiles, cancel) = (TextPuzzle::new("tiles", &[]).unwrap(), Cancel::new());
    let answer = solver(|options| options.within = Some(100.0)).answer_text(&tiles, hard, None).unwrap();
    assert!(
        matches!(answer.outcome, Outcome::Bounded { lower_bound, upper_bound, .. } if upper_bound <= 2 * lower_bound)
    );
    cancel.cancel();
    let answer = solver(|_| ()).with_cancel(&cancel).answer_text(&tiles, hard, None).unwrap();
    assert!(matches!(answer.outcome, Outcome::Stopped { limit: Limit::Cancelled, .. }));
    assert_eq!(answer.best_moves.unwrap().len() as u64, answer.upper_bound.unwrap());

    let (solver, mut listed) = (solver(|options| options.count = true), 0);
    assert_eq!(solver.answer_text(&tiles, "867254301", None).unwrap().solutions, Some(40_u64.into()));
    let visit = |moves: &[String]| {
        listed += 1;
        moves.len() == 31 && listed < 7
    };
    solver.solutions_text(&tiles, "867254301", None, visit).unwrap();
    assert_eq!(listed, 7);
}
