//! Seeded positions, and the comparison that all puzzles share.

use std::collections::HashSet;
use std::fmt::Debug;
use std::num::NonZeroUsize;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use fewest_engine::{Algorithm, Answer, Engine, Settings, Solver, Unsupported};
use fewest_space::{Counters, Detail, Limit, Outcome, Resources, Space, baseline};
use fewest_tiles::{Board, Direction, Shape};

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0.next_u64() as usize % bound
    }

    pub(crate) fn shuffled<T: Clone>(&mut self, items: &[T]) -> Vec<T> {
        let mut items = items.to_vec();
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
        items
    }

    pub(crate) fn walk(&mut self, from: &Board, steps: usize) -> Board {
        (0..steps).fold(from.clone(), |board, _| board.after(Direction::ALL[self.below(4)]).unwrap_or(board))
    }
}

pub(crate) fn board(rows: usize, columns: usize, tiles: &[u16]) -> Board {
    Board::new(Shape::new(rows, columns).unwrap(), tiles.into()).unwrap()
}

pub(crate) fn settings(algorithm: Algorithm, threads: usize, detail: Detail) -> Settings {
    let threads = NonZeroUsize::new(threads).unwrap();
    Settings { algorithm, threads, detail, memory: 2 << 30, ..Settings::default() }
}

/// A case, with what the plain search says of it, unaided by any test of solvability.
pub(crate) struct Known<C, S: Space> {
    pub(crate) case: C,
    plain: S,
    start: S::State,
    first: Option<Vec<S::Move>>,
}

impl<C, S: Space<Move: PartialEq>> Known<C, S> {
    pub(crate) fn new(case: C, plain: S, start: S::State, is_goal: impl Fn(&S::State) -> bool) -> Self {
        let resources = Resources::new(u64::MAX, NonZeroUsize::MIN);
        let outcome = baseline::search(
            &plain,
            &start,
            is_goal,
            &resources.budget(Detail::Moves),
            &mut Counters::default(),
        );
        Self { case, plain, start, first: outcome.moves().map(<[_]>::to_vec) }
    }

    fn replay(&self, moves: &[S::Move]) -> S::State {
        moves.iter().fold(self.start.clone(), |state, wanted| {
            let mut after = None;
            self.plain.successors(&state, |step, child| {
                after = after.take().or((step == *wanted).then_some(child))
            });
            after.expect("an illegal move")
        })
    }
}

/// Holds each algorithm to the plain search: its verdict, its length, its moves and its lower bounds.
pub(crate) fn agree<C: Debug, S: Space<Move: PartialEq + Debug>>(
    cases: &[Known<C, S>],
    algorithms: &[Algorithm],
    solve: impl Fn(&mut Solver<'_>, &C) -> Result<Answer<S::Move>, Unsupported>,
    is_goal: impl Fn(&Known<C, S>, &S::State) -> bool,
) {
    const CUT: u64 = 7;
    let runs = [
        (Detail::Length, 1, None),
        (Detail::Moves, 2, None),
        (Detail::Canonical, 3, None),
        (Detail::Moves, 1, Some(CUT)),
    ];
    for (&algorithm, (detail, threads, max_length)) in
        algorithms.iter().flat_map(|algorithm| runs.map(|run| (algorithm, run)))
    {
        let engine = Engine::new(Settings { max_length, ..settings(algorithm, threads, detail) });
        let mut solver = engine.solver();
        for known in cases {
            let outcome = solve(&mut solver, &known.case).unwrap().outcome;
            let what = format!("{algorithm} {detail:?} {max_length:?} on {:?} gave {outcome:?}", known.case);
            let length = known.first.as_ref().map(|first| first.len() as u64);
            if let Outcome::Stopped { limit, lower_bound } = outcome {
                assert_eq!((limit, max_length), (Limit::Length, Some(CUT)), "{what}");
                assert!(CUT < lower_bound && lower_bound <= length.unwrap_or(u64::MAX), "{what}");
                continue;
            }
            assert_eq!(outcome.length(), length, "{what}");
            assert!(length.zip(max_length).is_none_or(|(length, most)| length <= most), "{what}");
            match detail {
                Detail::Canonical => assert_eq!(outcome.moves(), known.first.as_deref(), "{what}"),
                Detail::Moves if length.is_some() => {
                    assert_eq!(outcome.moves().map(|moves| moves.len() as u64), length, "{what}");
                    assert!(is_goal(known, &known.replay(outcome.moves().unwrap())), "{what}");
                }
                _ => (),
            }
        }
    }
}

impl<C, S: Space> Known<C, S> {
    pub(crate) fn plain(&self) -> &S {
        &self.plain
    }
}

/// The states at each depth, by the plain method.
pub(crate) fn plain_layers<S: Space>(space: &S, start: S::State, deepest: usize) -> Vec<Vec<S::State>> {
    let (mut seen, mut layers) = (HashSet::from([start.clone()]), vec![vec![start]]);
    while layers.len() <= deepest {
        let mut next = Vec::new();
        for state in &layers[layers.len() - 1] {
            space.successors(state, |_, child| next.extend(seen.insert(child.clone()).then_some(child)));
        }
        if next.is_empty() {
            break;
        }
        layers.push(next);
    }
    layers
}
