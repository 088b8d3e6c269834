//! The heuristics of IDA*, held to true distances and to their own definitions.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use fewest_engine::Algorithm::Ida;
use fewest_engine::Engine;
use fewest_ida::{AnyInformed, Deepening, Informed, Staged, StagedPosition, Tree};
use fewest_parallel::Sweep;
use fewest_space::Encodes;
use fewest_space::{Budget, Counters, Detail, Outcome, Resources};
use fewest_tiles::*;

use crate::support::{Random, board, plain_layers, settings};

fn resources(threads: usize) -> Resources {
    Resources::new(u64::MAX, NonZeroUsize::new(threads).unwrap())
}

fn databases<const PARTS: usize>(target: Target, largest: usize) -> [Arc<Database>; PARTS] {
    let resources = resources(2);
    let build = |pattern: Pattern| {
        let layout = Arc::new(PatternLayout::new(target.shape, pattern.tiles(), &resources.memory).unwrap());
        let blocks = PatternBlocks::new(layout.clone(), &resources.memory).unwrap();
        let mut sweep = Sweep::recording(&blocks, blocks.goal(pattern), &resources.memory).unwrap();
        while sweep.advance(&blocks, &resources.budget(Detail::Length)).unwrap().states > 0 {}
        let mut rows =
            fewest_tiles::PatternRows::new(&layout, sweep.into_depth_bits(), &resources.memory).unwrap();
        rows.run(&layout, &resources.budget(Detail::Length)).unwrap();
        let depth_bits = rows.finish();
        Arc::new(Database { pattern, layout, depth_bits })
    };
    Vec::from_iter(Pattern::partition(target, largest).into_iter().map(build)).try_into().unwrap()
}

fn standard(rows: usize, columns: usize, blank: usize) -> (Frame, Board) {
    let frame = Frame::new(Shape::new(rows, columns).unwrap(), blank).unwrap();
    assert_eq!(frame.target().blank, blank);
    let goal = frame.target().case(&frame.target().solved()).goal().clone();
    (frame, goal)
}

fn case(start: &Board, goal: &Board) -> Case {
    Case::new(start.clone(), goal.clone()).unwrap()
}

/// The cost of bringing home the `kept` tiles when the others move for nothing, by a search of whole boards.
fn plain_pattern_distances(goal: &Board, kept: &[u16]) -> impl Fn(&Board) -> u64 + use<> {
    const OTHER: u16 = 99;
    let kept = kept.to_vec();
    let blur = move |full: &Board| {
        let blurred =
            full.tiles().iter().map(|tile| if *tile == BLANK || kept.contains(tile) { *tile } else { OTHER });
        Board::new(full.shape(), blurred.collect()).unwrap()
    };
    let (mut distances, mut queue) = (HashMap::new(), VecDeque::from([(blur(goal), 0)]));
    while let Some((state, distance)) = queue.pop_front() {
        if distances.contains_key(state.tiles()) {
            continue;
        }
        distances.insert(state.tiles().to_vec(), distance);
        for child in Direction::ALL.into_iter().filter_map(|direction| state.after(direction)) {
            match child.tiles()[state.blank()] {
                OTHER => queue.push_front((child, distance)),
                _ => queue.push_back((child, distance + 1)),
            }
        }
    }
    move |full| distances[blur(full).tiles()]
}

fn hold_to_every_board<const PARTS: usize, const VIEWS: usize>(
    rows: usize,
    columns: usize,
    blank: usize,
    largest: usize,
) {
    let (frame, goal) = standard(rows, columns, blank);
    let databases = databases::<PARTS>(frame.target(), largest);
    let space = PatternSpace::<PARTS, VIEWS>::new(&databases, Direction::ALL);
    let tiles_of = |table: &Arc<Database>| -> Vec<u16> {
        table
            .pattern
            .to_string()
            .split(',')
            .map(|cell| goal.tiles()[cell.parse::<usize>().unwrap() - 1])
            .collect()
    };
    let plain = databases.each_ref().map(|table| plain_pattern_distances(&goal, &tiles_of(table)));
    let packed = Packed::<u64>::new(&goal, Direction::ALL).unwrap();
    for (distance, layer) in (0..).zip(plain_layers(&packed, packed.encode(&goal), usize::MAX)) {
        for start in layer.iter().map(|state| packed.decode(state)) {
            let (case, sum) =
                (case(&start, &goal), plain.iter().map(|distance| distance(&start)).sum::<u64>());
            let node = space.node(&frame.place(&case).unwrap());
            assert_eq!(u64::from(space.heuristic(&node, 0)), sum, "{start:?}");
            assert!((0..VIEWS).all(|view| space.heuristic(&node, view) <= distance), "{start:?}");
            assert!(ConflictBoard::new(&case).heuristic(0).unwrap() <= distance.into(), "{start:?}");
        }
    }
}

#[test]
fn estimates_are_exact_for_their_patterns_and_admissible_on_3x3() {
    hold_to_every_board::<2, 2>(3, 3, 0, 5);
    hold_to_every_board::<2, 2>(3, 3, 1, 7);
    hold_to_every_board::<3, 2>(3, 3, 4, 3);
}

#[test]
fn estimates_are_exact_for_their_patterns_and_admissible_on_2x4() {
    hold_to_every_board::<2, 1>(4, 2, 0, 6);
    hold_to_every_board::<2, 1>(4, 2, 2, 5);
    hold_to_every_board::<4, 1>(4, 2, 0, 2);
}

#[test]
fn the_estimate_of_repeated_tiles_is_admissible() {
    let goal = board(3, 3, &[1, 2, 3, 1, 0, 4, 5, 5, 1]);
    let packed = Packed::<u64>::new(&goal, Direction::ALL).unwrap();
    for (distance, layer) in (0..).zip(plain_layers(&packed, packed.encode(&goal), usize::MAX)) {
        let heuristic = |state| ConflictBoard::new(&case(&packed.decode(state), &goal)).heuristic(0).unwrap();
        assert!(layer.iter().all(|state| heuristic(state) <= distance));
    }
}

fn hold_along_a_walk<const PARTS: usize, const VIEWS: usize>(
    rows: usize,
    columns: usize,
    blank: usize,
    largest: usize,
) {
    let (frame, goal) = standard(rows, columns, blank);
    let databases = databases::<PARTS>(frame.target(), largest);
    let space = PatternSpace::<PARTS, VIEWS>::new(&databases, Direction::ALL);
    let (mut random, mut now, mut node) =
        (Random::new(5), goal.clone(), space.node(&frame.target().solved()));
    for step in (0..3000).map(|_| random.below(4)) {
        let after = now.after(Direction::ALL[step]);
        assert_eq!(space.moves(&node) >> step & 1 == 1, after.is_some());
        let Some(after) = after else { continue };
        (node, now) = (space.child(&node, step), after);
        assert_eq!(node, space.node(&frame.place(&case(&now, &goal)).unwrap()));
    }
}

#[test]
fn running_pattern_distances_equal_fresh_ones() {
    hold_along_a_walk::<3, 2>(4, 4, 0, 6);
    hold_along_a_walk::<2, 2>(4, 3, 1, 8);
    hold_along_a_walk::<5, 2>(5, 5, 12, 5);
    hold_along_a_walk::<4, 1>(9, 2, 2, 5);
}

#[test]
fn running_conflicts_equal_fresh_ones() {
    let mut random = Random::new(6);
    for (rows, columns, kinds) in [(4, 4, 99), (2, 128, 999), (128, 2, 200), (5, 7, 20), (1, 6, 3)] {
        let tiles: Vec<u16> =
            (0..(rows * columns) as u16).map(|cell| cell.min(1) * (cell % kinds + 1)).collect();
        let [mut now, goal] = [(); 2].map(|()| board(rows, columns, &random.shuffled(&tiles)));
        let mut running = ConflictBoard::new(&case(&now, &goal));
        for step in (0..1000).map(|_| random.below(4)) {
            let after = now.after(Direction::ALL[step]);
            assert_eq!(running.next_move(step) == Some(step), after.is_some());
            let (Some(after), before) = (after, running.clone()) else { continue };
            let undo = running.apply(step);
            assert_eq!(running, ConflictBoard::new(&case(&after, &goal)));
            running.undo(step, undo);
            assert_eq!(running, before);
            running.apply(step);
            now = after;
        }
    }
}

fn far_boards(goal: &Board, count: usize, steps: usize) -> Vec<Board> {
    let mut random = Random::new(7);
    (0..count).map(|_| random.walk(goal, steps)).collect()
}

fn to_the_end(mut iterate: impl FnMut(&mut Deepening) -> Option<Outcome<usize>>) -> Outcome<usize> {
    let mut deepening = Deepening::default();
    std::iter::repeat_with(|| iterate(&mut deepening)).flatten().next().unwrap()
}

/// The solutions are longer than the 32 moves that a node of the batched search carries.
#[test]
fn the_first_solution_is_the_same_whatever_the_estimate_pruning_and_threads() {
    let (frame, goal) = standard(4, 4, 0);
    let databases = databases::<3>(frame.target(), 5);
    for order in [Direction::ALL, [Direction::Right, Direction::Down, Direction::Up, Direction::Left]] {
        let space = PatternSpace::<3, 2>::new(&databases, order);
        let [undoing, deep] =
            [2, 12].map(|longest| Redundancy::new(goal.shape(), order, longest).automaton());
        for start in far_boards(&goal, 12, 260) {
            let (case, counters) = (case(&start, &goal).with_order(order), &mut Counters::default());
            let (conflicts, root) = (ConflictBoard::new(&case), space.node(&frame.place(&case).unwrap()));
            let one = resources(1);
            let plain = to_the_end(|search| {
                search.iterate(&conflicts, &undoing, &one.budget(Detail::Canonical), counters)
            });
            for threads in [1, 4].map(resources) {
                let budget = threads.budget(Detail::Canonical);
                assert_eq!(to_the_end(|search| search.iterate(&conflicts, &deep, &budget, counters)), plain);
                for detail in [Detail::Canonical, Detail::Moves] {
                    let root = StagedPosition::new(&space, root);
                    let mut staged = Tree::new(&root, &deep);
                    let outcome =
                        to_the_end(|search| staged.iterate(search, &threads.budget(detail), counters));
                    let end = outcome
                        .moves()
                        .unwrap()
                        .iter()
                        .try_fold(start.clone(), |now, &step| now.after(order[step]));
                    assert_eq!((outcome.length(), end.as_ref()), (plain.length(), Some(&goal)));
                    assert!(detail == Detail::Moves || outcome == plain);
                }
            }
        }
    }
}

#[test]
fn a_sink_gets_the_same_solutions_from_pattern_databases_as_from_conflicts() {
    let (frame, goal) = standard(4, 4, 0);
    let (databases, resources) = (databases::<3>(frame.target(), 5), resources(3));
    let space = PatternSpace::<3, 2>::new(&databases, Direction::ALL);
    let automaton = Redundancy::new(goal.shape(), Direction::ALL, 6).automaton();
    let (budget, counters) = (resources.budget(Detail::Moves), &mut Counters::default());
    let mut longest = 0;
    for case in far_boards(&goal, 2, 260).iter().map(|start| case(start, &goal)) {
        let staged = StagedPosition::new(&space, space.node(&frame.place(&case).unwrap()));
        let length =
            to_the_end(|search| search.iterate(&staged, &automaton, &budget, counters)).length().unwrap();
        let [one, other] = [&staged as &dyn AnyInformed, &ConflictBoard::new(&case)].map(|root| {
            let (seen, budget) = (Mutex::new(Vec::new()), Budget { max_length: Some(length + 2), ..budget });
            let keep = |moves: &[usize], _| {
                seen.lock().unwrap().push(moves.to_vec());
                ControlFlow::Continue(())
            };
            let mut tree = Tree::new(root, &automaton);
            tree.sink = Some(&keep);
            to_the_end(|search| tree.iterate(search, &budget, counters));
            let mut seen = seen.lock().unwrap().clone();
            seen.sort();
            seen
        });
        assert!(!one.is_empty() && one == other);
        longest = longest.max(length);
    }
    assert!(longest > 32, "a node of the staged search carries 32 moves");
}

/// A change to these figures is a change to the search, to its tables or to the rule that picks them.
#[test]
fn node_counts_on_one_thread_are_pinned() {
    let totals = [(4, 4, 20, 4000), (5, 3, 10, 1000), (6, 6, 5, 90)].map(|(rows, columns, count, steps)| {
        let goal = NamedGoal::Ordered.board(Shape::new(rows, columns).unwrap());
        let engine = Engine::new(settings(Ida, 1, Detail::Moves));
        let answers = far_boards(&goal, count, steps)
            .into_iter()
            .map(|start| engine.solver().solve(&fewest_tiles::SlidingTiles, &case(&start, &goal)).unwrap());
        answers.fold((0, 0), |(moves, nodes), answer| {
            (moves + answer.outcome.length().unwrap(), nodes + answer.counters.generated)
        })
    });
    assert_eq!(totals, [(988, 1_773_216), (466, 1_067_152), (129, 3826)]);
}
