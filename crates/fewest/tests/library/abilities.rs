//! Every combination of abilities gives the answers of a plain search, on graphs with one-way moves.

use std::collections::VecDeque;

use fewest::{Estimate, Limit, Options, Outcome, Puzzle, Rank, Reverse, Solver};

const REVERSE: u8 = 1;
const RANK: u8 = 2;
const ESTIMATE: u8 = 4;

/// Numbers below a size, and moves that multiply and add. The goals are 0 and 1.
struct Residues {
    size: u64,
    moves: [(u64, u64); 3],
    abilities: u8,
    /// Heavy states leave breadth-first search no room, so that IDA* does the work.
    weight: usize,
    distances: Vec<Option<u64>>,
}

impl Residues {
    fn new(seed: u64, abilities: u8, weight: usize) -> Self {
        let (size, moves) = (60 + 6 * seed, [(2, seed % 4 * 2), (3 + seed % 2, seed % 3), (5, 2)]);
        let mut puzzle = Self { size, moves, abilities, weight, distances: Vec::new() };
        puzzle.distances = (0..size).map(|start| Some(puzzle.first_solution(start)?.len() as u64)).collect();
        puzzle
    }

    fn first_solution(&self, start: u64) -> Option<Vec<usize>> {
        let (mut is_seen, mut queue) =
            (vec![false; self.size as usize], VecDeque::from([(start, Vec::new())]));
        while let Some((number, path)) = queue.pop_front() {
            if self.is_goal(&number) {
                return Some(path);
            }
            if !std::mem::replace(&mut is_seen[number as usize], true) {
                self.moves(&number, |step, next| queue.push_back((next, [&path[..], &[step]].concat())));
            }
        }
        None
    }
}

impl Puzzle for Residues {
    type State = u64;
    type Move = usize;

    fn moves(&self, number: &u64, mut visit: impl FnMut(usize, u64)) {
        for (step, (factor, term)) in self.moves.into_iter().enumerate() {
            visit(step, (number * factor + term) % self.size);
        }
    }

    fn is_goal(&self, &number: &u64) -> bool {
        number < 2
    }

    fn with_reverse(&self) -> Option<&impl Reverse<u64>> {
        (self.abilities & REVERSE != 0).then_some(self)
    }

    fn with_rank(&self) -> Option<&impl Rank<u64>> {
        (self.abilities & RANK != 0).then_some(self)
    }

    fn with_estimate(&self) -> Option<&impl Estimate<u64>> {
        (self.abilities & ESTIMATE != 0).then_some(self)
    }

    fn heap_bytes(&self) -> usize {
        self.weight
    }
}

impl Reverse<u64> for Residues {
    fn goals(&self) -> Vec<u64> {
        vec![0, 1]
    }

    fn before(&self, number: &u64, visit: impl FnMut(u64)) {
        let leads_here = |other: &u64| {
            self.moves.iter().any(|(factor, term)| (other * factor + term) % self.size == *number)
        };
        (0..self.size).filter(leads_here).for_each(visit);
    }
}

impl Rank<u64> for Residues {
    fn ranks(&self) -> u64 {
        self.size
    }

    fn rank(&self, &number: &u64) -> u64 {
        number
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Estimate<u64> for Residues {
    fn estimate(&self, &number: &u64) -> u64 {
        self.distances[number as usize].map_or(u64::MAX, |distance| distance / (1 + number % 3))
    }
}

fn solver(adjust: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    adjust(&mut options);
    Solver::new(options)
}

#[test]
fn abilities_change_no_answer() {
    let solver = solver(|options| options.canonical = true);
    let light = (0..8).map(|abilities| (abilities, 0));
    for (abilities, weight) in light.chain([(ESTIMATE, 1 << 24), (ESTIMATE | REVERSE | RANK, 1 << 24)]) {
        for puzzle in (0..12).map(|seed| Residues::new(seed, abilities, weight)) {
            for start in 0..puzzle.size {
                let wanted = puzzle.first_solution(start).map_or(Outcome::Unsolvable, Outcome::Solved);
                assert_eq!(solver.solve(&puzzle, &start), wanted);
            }
        }
    }
}

#[test]
fn layers_are_the_same_in_bits_and_hashed() {
    let [hashed, dense] =
        [0, REVERSE | RANK].map(|abilities| Solver::default().explore(&Residues::new(4, abilities, 0), &7));
    assert_eq!(hashed, dense);
    assert!(hashed.stopped.is_none() && hashed.counts[..2] == [1, 3]);
}

/// The whole numbers, of which none is a goal.
struct Endless;

impl Puzzle for Endless {
    type State = u64;
    type Move = ();

    fn moves(&self, number: &u64, mut visit: impl FnMut((), u64)) {
        (1..=2).for_each(|term| visit((), number.wrapping_mul(2).wrapping_add(term)));
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }
}

#[test]
fn a_limit_is_never_called_unsolvable() {
    for (wanted, solver) in [
        (Limit::Length, solver(|options| options.max_length = Some(9))),
        (Limit::Memory, solver(|options| options.memory = Some(4 << 20))),
        (Limit::Time, solver(|options| options.timeout = Some(std::time::Duration::from_millis(20)))),
    ] {
        assert!(matches!(solver.solve(&Endless, &0), Outcome::Stopped { limit, .. } if limit == wanted));
        assert_eq!(solver.explore(&Endless, &0).stopped, Some(wanted));
    }
}

#[test]
fn bad_text_names_its_cause() {
    let solver = Solver::default();
    assert!(
        "goal = 'AB'\nmove = []"
            .parse::<fewest::Definition>()
            .unwrap_err()
            .to_string()
            .starts_with("line 2: ")
    );
    assert!(solver.tiles("1 2 3", "ordered").is_err() && solver.maze("").is_err());
    assert!(solver.cups("W*B", "W*", Default::default()).is_err());
}
