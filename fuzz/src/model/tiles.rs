//! Sliding tiles.

use std::collections::{BTreeMap, HashMap, HashSet};

use fewest_tiles::{BLANK, Board, Direction, Metric, MoveOrder, Shape};

use super::Model;
use crate::Choices;

/// The sliding puzzle under one move order.
pub struct Sliding(pub MoveOrder);

impl Sliding {
    pub fn draw(choices: &mut Choices<'_>) -> Self {
        let mut order = Direction::ALL;
        choices.shuffle(&mut order);
        Self(order)
    }

    /// The least cost from `start` to `goal`, and how many sequences of moves have it.
    pub fn cheapest(&self, metric: Metric, start: &Board, goal: &Board) -> Option<(u64, u128)> {
        let (mut closed, mut open) =
            (HashSet::new(), BTreeMap::from([(0, HashMap::from([(start.clone(), 1)]))]));
        while let Some((cost, boards)) = open.pop_first() {
            for (board, ways) in boards.into_iter().filter(|(board, _)| closed.insert(board.clone())) {
                if board == *goal {
                    return Some((cost, ways));
                }
                for (direction, first) in self.moves(&board) {
                    let step = if metric == Metric::Heavy { first.tiles()[board.blank()].into() } else { 1 };
                    let onward =
                        |board: &Board| self.play(board, &[direction]).filter(|_| metric == Metric::Multi);
                    for after in std::iter::successors(Some(first), onward) {
                        *open.entry(cost + step).or_default().entry(after).or_default() += ways;
                    }
                }
            }
        }
        None
    }
}

impl Model for Sliding {
    type Position = Board;
    type Move = Direction;

    fn moves(&self, board: &Board) -> Vec<(Direction, Board)> {
        let (rows, columns) = (board.shape().rows(), board.shape().columns());
        let blank = board.tiles().iter().position(|&tile| tile == BLANK).unwrap();
        let (row, column) = (blank / columns, blank % columns);
        let slide = |direction| {
            let from = match direction {
                Direction::Down if row + 1 < rows => blank + columns,
                Direction::Left if column > 0 => blank - 1,
                Direction::Right if column + 1 < columns => blank + 1,
                Direction::Up if row > 0 => blank - columns,
                _ => return None,
            };
            let mut tiles = board.tiles().to_vec();
            tiles.swap(blank, from);
            Some((direction, Board::new(board.shape(), tiles.into()).unwrap()))
        };
        self.0.into_iter().filter_map(slide).collect()
    }
}

/// A shape of at most `most_cells`, which is 1 to 128.
pub fn shape(most_cells: usize, choices: &mut Choices<'_>) -> Shape {
    let rows = 1 + choices.below(most_cells.isqrt());
    let shape = Shape::new(rows, 1 + choices.below(most_cells / rows)).unwrap();
    if choices.flag() { shape.transposed() } else { shape }
}

/// A board whose tiles may repeat.
pub fn board(shape: Shape, choices: &mut Choices<'_>) -> Board {
    let kinds = if choices.flag() { 1 + choices.below(shape.cells()) } else { shape.cells() };
    // Numbers on both sides of a word's 64 bits, of the surrogate code points, and of the limit.
    let least = choices.pick(&[1, 1, 1, 58, 0xD7FC, u16::MAX - 128]);
    let tiles = (0..shape.cells() - 1).map(|tile| least + (tile % kinds) as u16).chain([BLANK]);
    shuffled(&Board::new(shape, tiles.collect()).unwrap(), choices)
}

/// The same tiles in any arrangement.
pub fn shuffled(board: &Board, choices: &mut Choices<'_>) -> Board {
    let mut tiles = board.tiles().to_vec();
    choices.shuffle(&mut tiles);
    Board::new(board.shape(), tiles.into()).unwrap()
}
