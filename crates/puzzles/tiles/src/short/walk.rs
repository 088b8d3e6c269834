//! Takes one tile home by a beam, which prefers the ways that move other tiles homewards too.

use fewest_best_first::Guided;
use fewest_space::Solution;

use super::lines::Work;
use crate::Direction;
use crate::redundant::scatter;

/// What a move of the walk weighs, and a step that another tile has to take. They gave the shortest solutions on 20x20.
const MOVE_WEIGHT: i32 = 8;
const STEP_WEIGHT: i32 = 9;

pub(super) struct Walk<'a> {
    pub(super) board: &'a Work,
    pub(super) tile: usize,
    pub(super) target: usize,
}

#[derive(Clone)]
pub(super) struct Node {
    homes: Box<[u16]>,
    blank: usize,
    walker: usize,
    /// The steps that the other tiles have to take, less those at the start.
    others: i32,
    hash: u64,
}

impl Walk<'_> {
    /// The moves that are left on an open board. A step costs three after a turn, and five straight on.
    fn moves_left(&self, walker: usize, blank: usize) -> i32 {
        let [at, target, blank] = [walker, self.target, blank]
            .map(|cell| <[usize; 2]>::from(self.board.places[cell]).map(|line| line as i32));
        let by_axis = |axis: usize| {
            let (way, side) = ((target[axis] - at[axis]).signum(), 1 - axis);
            let (along, across) = ((target[axis] - at[axis]).abs() - 1, (target[side] - at[side]).abs());
            let is_behind = blank[side] == at[side] && (blank[axis] - at[axis]) * way < 0;
            let approach = (blank[axis] - at[axis] - way).abs()
                + (blank[side] - at[side]).abs()
                + 2 * i32::from(is_behind);
            let turns = 2 * along.min(across) + i32::from(across > along);
            (way != 0).then_some(approach + 1 + 5 * (along + across) - 2 * turns)
        };
        (0..2).filter_map(by_axis).min().unwrap_or(0)
    }

    /// The walker's cell and the others' steps, once the tile on `from` has slid.
    fn after(&self, node: &Node, from: usize) -> (usize, i32) {
        let steps = |cell| self.board.distance(cell, node.homes[from].into()) as i32;
        if from == node.walker {
            (node.blank, node.others)
        } else {
            (node.walker, node.others + steps(node.blank) - steps(from))
        }
    }
}

impl Guided for Walk<'_> {
    type Node = Node;
    type Step = Direction;
    type Move = Direction;

    fn start(&self) -> Node {
        let homes = self.board.homes.iter().map(|&home| home as u16).collect();
        Node { homes, blank: self.board.blank(), walker: self.board.cells[self.tile], others: 0, hash: 0 }
    }

    fn children(&self, node: &Node, mut visit: impl FnMut(Direction, i32, u64)) {
        for (way, from) in self.board.open_neighbours(node.blank) {
            let ((walker, others), tile) = (self.after(node, from), node.homes[from]);
            let hash = node.hash ^ scatter(tile, from) ^ scatter(tile, node.blank);
            visit(way, MOVE_WEIGHT * self.moves_left(walker, from) + STEP_WEIGHT * others, hash);
        }
    }

    fn child(&self, node: &Node, way: Direction, _: i32, hash: u64) -> Node {
        let from = self.board.shape.step(node.blank, way).expect("the blank stays on the board");
        let ((walker, others), mut homes) = (self.after(node, from), node.homes.clone());
        homes.swap(from, node.blank);
        Node { homes, blank: from, walker, others, hash }
    }

    fn is_goal(&self, node: &Node) -> bool {
        node.walker == self.target
    }

    fn solution(&self, steps: &[Direction]) -> Solution<Direction> {
        Solution::of(steps.to_vec())
    }

    fn heap_bytes(&self) -> usize {
        2 * self.board.homes.len()
    }
}
