//! Manhattan distance with linear conflicts, for boards of any size and for repeated tiles.
//!
//! A tile that has no twin counts its distance from its goal. Those that are in their goal's row cannot pass
//! each other there, so all but a longest rising sequence of them must leave the row and come back, which is
//! two more moves each; and likewise for columns. Like tiles count, for each line between two rows or two
//! columns, how many more of them are before it than in the goal, since that many must cross it.

use std::sync::Arc;

use fewest_ida::Informed;
use fewest_space::Length;
use foldhash::HashMap;

use super::{BLANK, Case, Direction, MoveOrder};

/// A row and a column. An axis is an index into it.
type Point = [u8; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Piece {
    Blank,
    Single { home: Point },
    Repeated { kind: u16 },
}

/// A board that keeps its heuristic up to date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConflictBoard {
    sides: [usize; 2],
    order: MoveOrder,
    goal: Arc<[Piece]>,
    pieces: Vec<Piece>,
    blank: Point,
    /// The tiles that must leave each row, and each column.
    conflicts: [Vec<u8>; 2],
    /// For each axis, kind and line: the like tiles up to that line, less those in the goal.
    surplus: [Vec<i16>; 2],
    heuristic: u32,
}

impl ConflictBoard {
    /// The start of a case.
    pub fn new(case: &Case) -> Self {
        let shape = case.shape();
        let point = |cell| <[usize; 2]>::from(shape.locate(cell)).map(|coordinate| coordinate as u8);
        let (mut piece_of, mut kinds) = (HashMap::default(), 0);
        for (cell, &tile) in case.goal().tiles().iter().enumerate() {
            let first = if tile == BLANK { Piece::Blank } else { Piece::Single { home: point(cell) } };
            let repeat = |piece: &mut Piece| {
                if let Piece::Single { .. } = piece {
                    *piece = Piece::Repeated { kind: kinds };
                    kinds += 1;
                }
            };
            piece_of.entry(tile).and_modify(repeat).or_insert(first);
        }
        let sides = [shape.rows(), shape.columns()];
        let mut board = Self {
            sides,
            order: case.order(),
            goal: case.goal().tiles().iter().map(|tile| piece_of[tile]).collect(),
            pieces: case.start().tiles().iter().map(|tile| piece_of[tile]).collect(),
            blank: point(case.start().blank()),
            conflicts: Default::default(),
            surplus: sides.map(|side| vec![0; usize::from(kinds) * side]),
            heuristic: case.manhattan_distance() as u32,
        };
        for (axis, side) in sides.into_iter().enumerate() {
            board.conflicts[axis] = (0..side).map(|line| board.conflicts_in(axis, line as u8)).collect();
            board.heuristic += board.conflicts[axis].iter().map(|&tiles| 2 * u32::from(tiles)).sum::<u32>();
            for (pieces, sign) in [(&board.pieces[..], 1), (&board.goal[..], -1)] {
                for (cell, piece) in pieces.iter().enumerate() {
                    let Piece::Repeated { kind } = *piece else { continue };
                    let lines = &mut board.surplus[axis][usize::from(kind) * side..][..side];
                    lines[point(cell)[axis].into()..].iter_mut().for_each(|surplus| *surplus += sign);
                }
            }
        }
        board
    }

    #[inline(always)]
    fn cell(&self, [row, column]: Point) -> usize {
        usize::from(row) * self.sides[1] + usize::from(column)
    }

    /// The tiles that must leave the line whose coordinate on `axis` is `line`.
    #[inline(always)]
    fn conflicts_in(&self, axis: usize, line: u8) -> u8 {
        // A bit for the least last item of a rising sequence of each length.
        let (mut ends, mut tiles) = (0_u128, 0);
        let (first, stride) =
            if axis == 0 { (self.cell([line, 0]), 1) } else { (line.into(), self.sides[1]) };
        for place in 0..self.sides[1 - axis] {
            if let Piece::Single { home } = self.pieces[first + place * stride]
                && home[axis] == line
            {
                let bit = 1_u128 << home[1 - axis];
                let larger = ends & bit.wrapping_neg();
                ends ^= larger & larger.wrapping_neg() | bit;
                tiles += 1;
            }
        }
        tiles - ends.count_ones() as u8
    }

    /// The axis of a move, and where it takes the blank, which may be off the board.
    #[inline(always)]
    fn destination(&self, direction: Direction) -> (usize, Point) {
        let (axis, change) = [(0, 1), (1, -1), (1, 1), (0, -1)][direction as usize];
        let mut point = self.blank;
        point[axis] = point[axis].wrapping_add_signed(change);
        (axis, point)
    }

    /// Moves the blank. A line whose conflicts change gets the `known` number, if given, and its old one
    /// is returned.
    #[inline(always)]
    fn slide(&mut self, direction: Direction, known: Option<u8>) -> u8 {
        let (axis, point) = self.destination(direction);
        let (from, to) = (point[axis], self.blank[axis]);
        let (left, taken) = (self.cell(point), self.cell(self.blank));
        let piece = std::mem::replace(&mut self.pieces[left], Piece::Blank);
        (self.pieces[taken], self.blank) = (piece, point);
        match piece {
            Piece::Single { home } => {
                let line = home[axis];
                self.heuristic =
                    self.heuristic + u32::from(to.abs_diff(line)) - u32::from(from.abs_diff(line));
                if line == from || line == to {
                    let new = known.unwrap_or_else(|| self.conflicts_in(axis, line));
                    let old = std::mem::replace(&mut self.conflicts[axis][usize::from(line)], new);
                    self.heuristic = self.heuristic + 2 * u32::from(new) - 2 * u32::from(old);
                    return old;
                }
            }
            Piece::Repeated { kind } => {
                let surplus =
                    &mut self.surplus[axis][usize::from(kind) * self.sides[axis] + usize::from(from.min(to))];
                let old = std::mem::replace(surplus, *surplus + if to < from { 1 } else { -1 });
                self.heuristic =
                    self.heuristic + u32::from(surplus.unsigned_abs()) - u32::from(old.unsigned_abs());
            }
            Piece::Blank => (),
        }
        0
    }
}

impl Informed for ConflictBoard {
    type Undo = u8;

    #[inline(always)]
    fn heuristic(&self, _: Length) -> Option<Length> {
        Some(self.heuristic.into())
    }

    fn is_goal(&self) -> bool {
        self.pieces[..] == self.goal[..]
    }

    #[inline(always)]
    fn next_move(&self, from: usize) -> Option<usize> {
        (from..4).find(|&step| {
            let (axis, point) = self.destination(self.order[step]);
            usize::from(point[axis]) < self.sides[axis]
        })
    }

    #[inline(always)]
    fn apply(&mut self, step: usize) -> u8 {
        self.slide(self.order[step], None)
    }

    #[inline(always)]
    fn undo(&mut self, step: usize, conflicts: u8) {
        self.slide(self.order[step].opposite(), Some(conflicts));
    }
}
