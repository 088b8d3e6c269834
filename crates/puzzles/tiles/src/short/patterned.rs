//! A beam for a 5x5 board that pattern databases both scorer and prune.
//!
//! The sum of their heuristics and the tuned score finds solutions as short as either does alone in a beam ten times
//! as wide. A solution at the threshold of IDA* is optimal, and spares the last iteration.

use fewest_best_first::{Guided, approximator};
use fewest_ida::Staged;
use fewest_space::{Budget, Counters, Length, Solution};

use super::scorer::{self, Scorer};
use crate::Direction;
use crate::frame::{Placement, Target};
use crate::patterns::{self, PatternSpace};

const CELLS: usize = Target::MOST_CELLS;
/// What a move of each view's heuristic adds to a score.
const WEIGHT: i32 = 48;

struct Patterned<'a, const PARTS: usize> {
    scorer: Scorer<'a, u8, CELLS>,
    space: &'a PatternSpace<'a, PARTS, 2>,
    root: patterns::Node<PARTS, 2>,
    length: u32,
}

#[derive(Clone)]
struct Node<const PARTS: usize> {
    board: scorer::Node<u8, CELLS>,
    patterns: patterns::Node<PARTS, 2>,
    left: u32,
}

impl<const PARTS: usize> Patterned<'_, PARTS> {
    /// The heuristics after a step that has these rises.
    #[inline(always)]
    fn heuristics(&self, node: &Node<PARTS>, rises: u8) -> [i32; 2] {
        let after = |view: usize| {
            self.space.heuristic(&node.patterns, view) as i32 + 2 * i32::from(rises >> view & 1) - 1
        };
        [after(0), after(1)]
    }
}

impl<const PARTS: usize> Guided for Patterned<'_, PARTS> {
    type Node = Node<PARTS>;
    /// With a bit for each view whose heuristic rises.
    type Step = (Direction, u8);
    type Move = Direction;

    fn start(&self) -> Node<PARTS> {
        Node { board: self.scorer.start(), patterns: self.root, left: self.length }
    }

    #[inline(always)]
    fn children(&self, node: &Node<PARTS>, mut visit: impl FnMut(Self::Step, i32, u64)) {
        let back = node.board.came.map_or(0, |came| 1 << came.opposite() as u8);
        let rises = self.space.rises(&node.patterns, self.space.moves(&node.patterns) & !back);
        self.scorer.children(
            &node.board,
            #[inline(always)]
            |way, score, hash| {
                let [first, second] = self.heuristics(node, rises[way as usize]);
                if first.max(second) < node.left as i32 {
                    visit((way, rises[way as usize]), score + WEIGHT * (first + second), hash);
                }
            },
        );
    }

    #[inline(always)]
    fn child(&self, node: &Node<PARTS>, (way, rises): Self::Step, score: i32, hash: u64) -> Node<PARTS> {
        let [first, second] = self.heuristics(node, rises);
        Node {
            board: self.scorer.child(&node.board, way, score - WEIGHT * (first + second), hash),
            patterns: self.space.known_child(&node.patterns, way as usize, rises),
            left: node.left - 1,
        }
    }

    #[inline(always)]
    fn is_goal(&self, node: &Node<PARTS>) -> bool {
        self.scorer.is_goal(&node.board)
    }

    fn solution(&self, steps: &[Self::Step]) -> Solution<Direction> {
        Solution::of(steps.iter().map(|&(way, _)| way).collect())
    }
}

/// A solution of at most `length` moves, if a beam of `width` finds one. `space` has the moves of [`Direction::ALL`].
pub(crate) fn solution_within<const PARTS: usize>(
    (target, start): (Target, &Placement),
    space: &PatternSpace<'_, PARTS, 2>,
    (length, width): (u32, usize),
    budget: &Budget<'_>,
) -> Option<Vec<Direction>> {
    let case = target.case(start);
    let scorer = || Patterned {
        scorer: Scorer::new(&case, Box::new(|steps| steps.len() as Length)),
        space,
        root: space.node(start),
        length,
    };
    Some(approximator(scorer).search(width, budget, &mut Counters::default()).ok()??.moves)
}
