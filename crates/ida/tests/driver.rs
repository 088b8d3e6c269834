//! The driver and its general kernels, held to an enumeration of sequences on random small graphs.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use fewest_ida::{
    Automaton, Deepening, Ended, Informed, Journal, SearchProgress, Searcher, Subtree, Tree, in_batches,
};
use fewest_space::{Budget, Counters, Detail, Length, Outcome, Part, Resources};

const STATES: usize = 4000;
const MOVES: usize = 3;

/// State 0 is the goal.
struct Maze {
    edges: Vec<[(usize, Length); MOVES]>,
    distances: Vec<Option<Length>>,
    has_costs: bool,
}

impl Maze {
    fn new(mut seed: u64, has_costs: bool) -> Self {
        let mut random = |below: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % below
        };
        // Short edges make long solutions, and many of them.
        let mut edge = |from: usize| {
            (
                (from + STATES + random(300) - 170) % STATES,
                1 + random(if has_costs { 4 } else { 1 }) as Length,
            )
        };
        let edges: Vec<[_; MOVES]> = (0..STATES).map(|from| std::array::from_fn(|_| edge(from))).collect();
        let mut distances = vec![None; STATES];
        loop {
            let nearest =
                |from: usize| edges[from].iter().filter_map(|&(to, cost)| Some(distances[to]? + cost)).min();
            let next: Vec<_> =
                (0..STATES).map(|from| if from == 0 { Some(0) } else { nearest(from) }).collect();
            if next == distances {
                return Self { edges, distances, has_costs };
            }
            distances = next;
        }
    }

    /// Every solution that costs just so much, in move order. With costs, none passes the goal.
    fn solutions(&self, from: usize, cost: Length) -> Vec<Vec<usize>> {
        if self.distances[from].is_none_or(|distance| distance > cost)
            || from == 0 && (cost == 0 || self.has_costs)
        {
            return vec![Vec::new(); usize::from(from == 0 && cost == 0)];
        }
        let edges = self.edges[from].iter().enumerate().filter(|(_, edge)| edge.1 <= cost);
        let after = |(step, &(to, spent))| {
            self.solutions(to, cost - spent).into_iter().map(move |rest| [vec![step], rest].concat())
        };
        edges.flat_map(after).collect()
    }
}

#[derive(Clone, Copy)]
struct Walker<'a> {
    maze: &'a Maze,
    state: usize,
    /// The look-ups that are left. The heuristic is too high until they are done.
    stages: usize,
    is_batched: bool,
}

impl Informed for Walker<'_> {
    type Undo = Self;

    fn heuristic(&self, _: Length) -> Option<Length> {
        self.maze.distances[self.state]
            .map(|distance| distance * (1 + self.state as Length % 2) / 3 + 9 * self.stages as Length)
    }

    fn is_goal(&self) -> bool {
        self.state == 0
    }

    fn next_move(&self, from: usize) -> Option<usize> {
        (from < MOVES).then_some(from)
    }

    fn has_costs(&self) -> bool {
        self.maze.has_costs
    }

    fn cost(&self, step: usize) -> Length {
        self.maze.edges[self.state][step].1
    }

    fn apply(&mut self, step: usize) -> Self {
        let state = self.maze.edges[self.state][step].0;
        std::mem::replace(self, Self { state, stages: state % 3, ..*self })
    }

    fn look_up(&mut self, _: Length) -> bool {
        self.stages = self.stages.saturating_sub(1);
        self.stages > 0
    }

    fn undo(&mut self, _: usize, before: Self) {
        *self = before;
    }

    fn search(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        if self.is_batched {
            in_batches(self, subtree, searcher)
        } else {
            fewest_ida::in_place(self, subtree, searcher)
        }
    }
}

/// Calls `check` with both kernels, on one thread and on three, for starts that are among the farthest of their graphs.
fn for_each_case(check: impl Fn(&Walker<'_>, Length, &Budget<'_>)) {
    for (seed, has_costs) in (0..3).flat_map(|seed| [(seed, false), (seed, true)]) {
        let (maze, most) = (Maze::new(seed, has_costs), if has_costs { 30 } else { 16 });
        let state = (0..STATES)
            .max_by_key(|&state| maze.distances[state].filter(|&distance| distance <= most))
            .unwrap();
        for (is_batched, threads) in [(false, 1), (false, 3), (true, 1), (true, 3)] {
            let resources = Resources::new(1 << 28, NonZeroUsize::new(threads).unwrap());
            let root = Walker { maze: &maze, state, stages: 0, is_batched };
            check(&root, maze.distances[state].unwrap(), &resources.budget(Detail::Canonical));
        }
    }
}

fn finish(tree: &mut Tree<'_>, mut deepening: Deepening, budget: &Budget<'_>) -> Outcome<usize> {
    std::iter::repeat_with(|| tree.iterate(&mut deepening, budget, &mut Counters::default()))
        .flatten()
        .next()
        .unwrap()
}

fn solve(root: &Walker<'_>, deepening: Deepening, budget: &Budget<'_>) -> Outcome<usize> {
    finish(&mut Tree::new(root, &Automaton::default()), deepening, budget)
}

#[test]
fn a_solution_is_shortest_and_if_asked_the_first() {
    for_each_case(|root, length, budget| {
        let all = root.maze.solutions(root.state, length);
        assert_eq!(solve(root, Deepening::default(), budget).moves(), Some(&all[0][..]));
        let any = solve(root, Deepening::default(), &Budget { detail: Detail::Moves, ..*budget });
        assert!(any.length() == Some(length) && all.contains(&any.moves().unwrap().to_vec()));
    });
}

#[test]
fn both_kernels_count_the_nodes_of_the_textbook_alike() {
    for_each_case(|root, _, budget| {
        if root.is_batched && !root.has_costs() && budget.threads().count() == 1 {
            let [one, other] = [*root, Walker { is_batched: false, ..*root }].map(|root| {
                let (mut deepening, mut counters) = (Deepening::default(), Counters::default());
                deepening.is_textbook = true;
                let budget = Budget { detail: Detail::Moves, ..*budget };
                while deepening.iterate(&root, &Automaton::default(), &budget, &mut counters).is_none() {}
                (counters.expanded, counters.generated)
            });
            assert_eq!(one, other);
        }
    });
}

#[test]
fn a_sink_sees_each_solution_once_until_it_breaks() {
    for_each_case(|root, length, budget| {
        let (seen, automaton) = (Mutex::new(Vec::new()), Automaton::default());
        let keep = |moves: &[usize], cost| {
            seen.lock().unwrap().push((cost, moves.to_vec()));
            ControlFlow::Continue(())
        };
        let mut tree = Tree::new(root, &automaton);
        tree.sink = Some(&keep);
        let outcome =
            finish(&mut tree, Deepening::default(), &Budget { max_length: Some(length + 1), ..*budget });
        let all = (length..=length + 1).flat_map(|cost| {
            root.maze.solutions(root.state, cost).into_iter().map(move |moves| (cost, moves))
        });
        seen.lock().unwrap().sort();
        assert!(outcome.length().is_none() && seen.lock().unwrap().iter().cloned().eq(all));
        tree.sink = Some(&|_, _| ControlFlow::Break(()));
        assert!(finish(&mut tree, Deepening::default(), budget).length() >= Some(length));
    });
}

#[test]
fn parts_share_the_solutions_without_overlap() {
    for_each_case(|root, length, budget| {
        let (seen, automaton) = (Mutex::new(Vec::new()), Automaton::default());
        let keep = |moves: &[usize], _| {
            seen.lock().unwrap().push(moves.to_vec());
            ControlFlow::Continue(())
        };
        for index in 1..=2 {
            let (mut tree, mut deepening) = (Tree::new(root, &automaton), Deepening::at(length));
            tree.sink = Some(&keep);
            deepening.part = Some(Part { index, count: 2 });
            finish(&mut tree, deepening, &Budget { max_length: Some(length), ..*budget });
        }
        // Two parts of three moves are told apart by 13 moves, and shorter sequences belong to both.
        let copies = |moves: Vec<usize>| vec![moves.clone(); if moves.len() < 13 { 2 } else { 1 }];
        seen.lock().unwrap().sort();
        assert!(
            seen.lock().unwrap().iter().cloned().eq(root
                .maze
                .solutions(root.state, length)
                .into_iter()
                .flat_map(copies))
        );
    });
}

#[derive(Debug, Default)]
struct Notes(Mutex<Vec<SearchProgress>>);

impl Journal for Notes {
    fn note(&self, place: SearchProgress) {
        self.0.lock().unwrap().push(place);
    }

    fn place(&self) -> SearchProgress {
        SearchProgress::default()
    }

    fn is_asked_for(&self) -> bool {
        true
    }
}

#[test]
fn the_other_kernel_finds_the_first_solution_from_a_checkpoint() {
    for_each_case(|root, _, budget| {
        // The only part is split as finely as a long iteration.
        let (notes, mut deepening) = (Arc::new(Notes::default()), Deepening::default());
        deepening.journal = Some(notes.clone());
        deepening.part = Some(Part { index: 1, count: 1 });
        let (first, places) = (solve(root, deepening, budget), notes.0.lock().unwrap());
        for place in places.iter().rev().step_by(37).take(3) {
            let other = Walker { is_batched: !root.is_batched, ..*root };
            assert_eq!(solve(&other, Deepening::resume(place.clone(), 0), budget), first);
        }
    });
}
