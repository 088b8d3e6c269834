//! The heuristics of IDA* along a random walk: each running value equals a fresh one, and none overestimates.

#![no_main]

use std::cell::RefCell;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use fewest_fuzz::Choices;
use fewest_fuzz::model::Model;
use fewest_fuzz::model::tiles::{self, Sliding};
use fewest_ida::{Deepening, Informed, Staged, StagedPosition, Tree};
use fewest_parallel::Sweep;
use fewest_space::{Counters, Detail, Outcome, Resources};
use fewest_tiles::{
    Board, Case, ConflictBoard, Database, Frame, Pattern, PatternBlocks, PatternLayout, PatternSpace,
    Redundancy, Target,
};

/// A walk of up to this many moves is solved too.
const LONGEST_SOLVED: usize = 24;

static RESOURCES: LazyLock<Resources> = LazyLock::new(|| Resources::new(1 << 30, NonZeroUsize::MIN));

type Partition = Vec<Arc<Database>>;

thread_local! {
    static PARTITIONS: RefCell<HashMap<(Target, usize), Partition>> = RefCell::default();
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    choices.pick(&[check_conflicts, check_patterns])(Sliding::draw(choices), choices);
});

/// The number of the move between two neighbouring boards.
fn step_between(model: &Sliding, pair: &[Board]) -> usize {
    let (direction, _) = model.moves(&pair[0]).into_iter().find(|(_, after)| *after == pair[1]).unwrap();
    model.0.iter().position(|&known| known == direction).unwrap()
}

/// A bit for the number of each legal move.
fn legal_steps(model: &Sliding, board: &Board) -> u8 {
    let steps = model.moves(board).into_iter().map(|(_, after)| step_between(model, &[board.clone(), after]));
    steps.map(|step| 1 << step).sum()
}

fn check_conflicts(model: Sliding, choices: &mut Choices<'_>) {
    let goal = tiles::board(tiles::shape(choices.pick(&[12, 36, 128]), choices), choices);
    let start = if choices.flag() { tiles::shuffled(&goal, choices) } else { goal.clone() };
    let fresh = |board: &Board| {
        ConflictBoard::new(&Case::new(board.clone(), goal.clone()).unwrap().with_order(model.0))
    };
    let (path, mut running, mut undos) = (model.walk(&start, 40, choices), fresh(&start), Vec::new());
    for (taken, pair) in (1..).zip(path.windows(2)) {
        let (step, before) = (step_between(&model, pair), running.clone());
        undos.push((step, running.apply(step), before));
        assert_eq!(running, fresh(&pair[1]));
        assert_eq!(running.is_goal(), pair[1] == goal);
        assert!(start != goal || running.heuristic(u64::MAX).unwrap() <= taken, "{:?}", pair[1]);
        let offered = std::iter::successors(running.next_move(0), |step| running.next_move(step + 1));
        assert_eq!(offered.map(|step| 1 << step).sum::<u8>(), legal_steps(&model, &pair[1]));
    }
    for (step, undo, before) in undos.into_iter().rev() {
        running.undo(step, undo);
        assert_eq!(running, before);
    }
}

fn check_patterns(model: Sliding, choices: &mut Choices<'_>) {
    let shape = tiles::shape(20, choices);
    let Some(frame) = Frame::new(shape, choices.below(shape.cells())) else { return };
    // There are at most five patterns, and larger ones than these take too long to build.
    let (target, most) = (frame.target(), if shape.cells() <= 10 { 8 } else { 4 });
    let largest = (2 + choices.below(most - 1)).max(target.tiles().div_ceil(5));
    let build =
        || Pattern::partition(target, largest).into_iter().map(|tiles| build(target, tiles)).collect();
    let partition =
        PARTITIONS.with_borrow_mut(|built| built.entry((target, largest)).or_insert_with(build).clone());
    let checks = [
        [check_walk::<2, 1>, check_walk::<2, 2>],
        [check_walk::<3, 1>, check_walk::<3, 2>],
        [check_walk::<4, 1>, check_walk::<4, 2>],
        [check_walk::<5, 1>, check_walk::<5, 2>],
    ];
    checks[partition.len() - 2][target.views() - 1](&model, target, &partition, choices);
}

fn build(target: Target, pattern: Pattern) -> Arc<Database> {
    let (memory, budget) = (&RESOURCES.memory, RESOURCES.budget(Detail::Length));
    let layout = Arc::new(PatternLayout::new(target.shape, pattern.tiles(), memory).unwrap());
    let blocks = PatternBlocks::new(layout.clone(), memory).unwrap();
    let mut sweep = Sweep::recording(&blocks, blocks.goal(pattern), memory).unwrap();
    while sweep.advance(&blocks, &budget).unwrap().states > 0 {}
    let mut rows = fewest_tiles::PatternRows::new(&layout, sweep.into_depth_bits(), budget.memory()).unwrap();
    rows.run(&layout, &budget).unwrap();
    let depth_bits = rows.finish();
    Arc::new(Database { pattern, layout, depth_bits })
}

fn check_walk<const PARTS: usize, const VIEWS: usize>(
    model: &Sliding,
    target: Target,
    partition: &[Arc<Database>],
    choices: &mut Choices<'_>,
) {
    let space = PatternSpace::<PARTS, VIEWS>::new(partition.try_into().unwrap(), model.0);
    let frame = Frame::new(target.shape, target.blank).unwrap();
    let goal = target.case(&target.solved()).goal().clone();
    let case = |board: &Board| Case::new(board.clone(), goal.clone()).unwrap().with_order(model.0);
    let (longest_pruned, path) = (choices.below(9) as u32, model.walk(&goal, choices.below(100), choices));
    let mut node = space.node(&target.solved());
    for (taken, pair) in (1..).zip(path.windows(2)) {
        let (step, case) = (step_between(model, pair), case(&pair[1]));
        node = space.child(&node, step);
        assert_eq!(node, space.node(&frame.place(&case).unwrap()));
        assert_eq!(space.moves(&node), legal_steps(model, &pair[1]));
        let possible = case.manhattan_distance()..=taken;
        assert!((0..VIEWS).all(|view| possible.contains(&space.heuristic(&node, view).into())), "{case:?}");
    }
    if path.len() > LONGEST_SOLVED + 1 {
        return;
    }

    // Cases as easy as those of the `searches` target never earn tables, so the staged search is checked here.
    let automaton = |longest| Redundancy::new(target.shape, model.0, longest).automaton();
    let (undoing, pruning) = (automaton(2), automaton(longest_pruned.max(2)));
    let (conflicts, counters) = (ConflictBoard::new(&case(&path[path.len() - 1])), &mut Counters::default());
    let budget = RESOURCES.budget(Detail::Canonical);
    let plain = to_the_end(|search| search.iterate(&conflicts, &undoing, &budget, counters));
    assert!(plain.length().is_some_and(|length| (length as usize) < path.len()));
    for detail in [Detail::Canonical, Detail::Moves] {
        let root = StagedPosition::new(&space, node);
        let mut staged = Tree::new(&root, &pruning);
        let outcome = to_the_end(|search| staged.iterate(search, &RESOURCES.budget(detail), counters));
        let end = outcome.moves().unwrap().iter().fold(node, |node, &step| space.child(&node, step));
        assert_eq!((outcome.length(), end), (plain.length(), space.node(&target.solved())));
        assert!(detail == Detail::Moves || outcome == plain);
    }
}

fn to_the_end(mut iterate: impl FnMut(&mut Deepening) -> Option<Outcome<usize>>) -> Outcome<usize> {
    let mut deepening = Deepening::default();
    std::iter::repeat_with(|| iterate(&mut deepening)).flatten().next().unwrap()
}
