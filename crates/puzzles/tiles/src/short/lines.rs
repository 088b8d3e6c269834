//! Solves a board a line at a time (Parberry, 1995), in a number of moves of the order of the optimum.
//!
//! The open part of the board is a rectangle round the goal's blank. Each round fills one of its shorter
//! edges: every tile but the last two walks home, diagonally where it can, and those two are brought near and
//! finished by a search of a few cells.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::ops::Range;

use fewest_space::ColdSort;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::walk::Walk;
use crate::{Direction, Shape};

/// Gives the first steps of a tile's walk, or all of them.
pub(super) type Planner<'a> = &'a mut dyn FnMut(&Walk<'_>) -> Vec<Direction>;

/// The blank's steps that take each tile to its home. The board must be solvable.
pub(super) fn solve(shape: Shape, homes: Vec<usize>, goal_blank: usize) -> Vec<Direction> {
    solve_with(shape, homes, goal_blank, &mut |_| Vec::new())
}

/// The same with walks that are planned.
pub(super) fn solve_with(
    shape: Shape,
    homes: Vec<usize>,
    goal_blank: usize,
    plan: Planner<'_>,
) -> Vec<Direction> {
    let mut cells = vec![0; homes.len()];
    homes.iter().enumerate().for_each(|(cell, &home)| cells[home] = cell);
    let places = (0..homes.len()).map(|cell| shape.locate(cell)).collect();
    let mut board = Work {
        shape,
        places,
        is_fixed: vec![false; homes.len()],
        ways: vec![None; homes.len()],
        homes,
        cells,
        goal_blank,
        moves: Vec::new(),
    };
    if shape.is_line() {
        board.bring_blank(goal_blank);
        return board.moves;
    }
    let (mut open, blank) =
        ([0..shape.rows(), 0..shape.columns()], <[usize; 2]>::from(shape.locate(goal_blank)));
    while open[0].len() > 2 || open[1].len() > 2 {
        let axis = usize::from(open[1].len() > open[0].len());
        let lines = &mut open[axis];
        let is_first = blank[axis] - lines.start >= lines.end - 1 - blank[axis];
        let line = if is_first { lines.start } else { lines.end - 1 };
        *lines = if is_first { line + 1..lines.end } else { lines.start..line };
        let cell = |inwards: usize, along: usize| {
            let line = if is_first { line + inwards } else { line - inwards };
            if axis == 0 { line * shape.columns() + along } else { along * shape.columns() + line }
        };
        board.fill(open[1 - axis].clone(), cell, plan);
    }
    let last: Vec<usize> = (0..shape.cells()).filter(|&cell| !board.is_fixed[cell]).collect();
    board.finish(&last, &last);
    board.moves
}

/// A tile is named by its home.
pub(super) struct Work {
    pub(super) shape: Shape,
    pub(super) places: Vec<(usize, usize)>,
    pub(super) homes: Vec<usize>,
    pub(super) cells: Vec<usize>,
    is_fixed: Vec<bool>,
    /// The step by which the blank's search came to each cell. All are `None` between searches.
    ways: Vec<Option<Direction>>,
    goal_blank: usize,
    moves: Vec<Direction>,
}

impl Work {
    pub(super) fn blank(&self) -> usize {
        self.cells[self.goal_blank]
    }

    pub(super) fn distance(&self, one: usize, other: usize) -> usize {
        let (one, other) = (self.places[one], self.places[other]);
        one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
    }

    pub(super) fn open_neighbours(&self, cell: usize) -> impl Iterator<Item = (Direction, usize)> {
        let ((row, column), columns) = (self.places[cell], self.shape.columns());
        let sides = [
            (row + 1 < self.shape.rows(), cell + columns),
            (column > 0, cell.wrapping_sub(1)),
            (column + 1 < columns, cell + 1),
            (row > 0, cell.wrapping_sub(columns)),
        ];
        Direction::ALL
            .into_iter()
            .zip(sides)
            .filter(|&(_, (exists, next))| exists && !self.is_fixed[next])
            .map(|(way, (_, next))| (way, next))
    }

    fn slide(&mut self, direction: Direction) {
        let blank = self.blank();
        let from = self.shape.step(blank, direction).expect("the blank stays on the board");
        self.homes.swap(blank, from);
        (self.cells[self.homes[blank]], self.cells[self.goal_blank]) = (blank, from);
        if self.moves.pop_if(|last| *last == direction.opposite()).is_none() {
            self.moves.push(direction);
        }
    }

    /// Takes the blank round the fixed cells, and tells whether there is a way. Of equal steps it takes the one
    /// that moves a tile homewards.
    fn bring_blank(&mut self, target: usize) -> bool {
        while let blank = self.blank()
            && self.distance(blank, target) > 2
        {
            let nearer = self
                .open_neighbours(blank)
                .filter(|&(_, next)| self.distance(next, target) < self.distance(blank, target));
            let Some((way, _)) = nearer.min_by_key(|&(_, next)| {
                self.distance(blank, self.homes[next]) > self.distance(next, self.homes[next])
            }) else {
                break;
            };
            self.slide(way);
        }
        let (mut queue, mut next) = (SmallVec::<[usize; 64]>::from_slice(&[target]), 0);
        while next < queue.len() && self.blank() != target && self.ways[self.blank()].is_none() {
            for (way, cell) in self.open_neighbours(queue[next]).collect::<SmallVec<[_; 4]>>() {
                if cell != target && self.ways[cell].is_none() {
                    self.ways[cell] = Some(way.opposite());
                    queue.push(cell);
                }
            }
            next += 1;
        }
        while let Some(way) = self.ways[self.blank()] {
            self.slide(way);
        }
        queue.into_iter().for_each(|cell| self.ways[cell] = None);
        self.blank() == target
    }

    /// Walks a tile towards `target` until it `is_near`.
    fn bring(&mut self, tile: usize, target: usize, is_near: impl Fn(usize) -> bool) {
        while let cell = self.cells[tile]
            && !is_near(cell)
        {
            let mut nearer: SmallVec<[_; 2]> = self
                .open_neighbours(cell)
                .filter(|&(_, next)| self.distance(next, target) < self.distance(cell, target))
                .collect();
            // The blank is nearer to the side of a tile than to its front, which makes the walk diagonal.
            let is_behind = |next: usize| self.blank() + next == 2 * cell;
            nearer.sort_by_key(|&(_, next)| (self.distance(self.blank(), next), is_behind(next)));
            self.is_fixed[cell] = true;
            let (way, _) = nearer
                .into_iter()
                .find(|&(_, next)| self.bring_blank(next))
                .expect("the open cells leave a way round a tile");
            self.is_fixed[cell] = false;
            self.slide(way.opposite());
        }
    }

    /// Fills the line whose cells are `cell(0, along)`.
    fn fill(&mut self, along: Range<usize>, cell: impl Fn(usize, usize) -> usize, plan: Planner<'_>) {
        let mut walk = |board: &mut Self, tile, target| {
            if board.cells[tile] != target {
                plan(&Walk { board, tile, target }).into_iter().for_each(|step| board.slide(step));
            }
            board.bring(tile, target, |cell| cell == target);
        };
        for home in (along.start..along.end - 2).map(|along| cell(0, along)) {
            walk(self, home, home);
            self.is_fixed[home] = true;
        }
        let window: Vec<usize> =
            (0..3).flat_map(|inwards| [cell(inwards, along.end - 2), cell(inwards, along.end - 1)]).collect();
        let [first, last, below] = [window[0], window[1], window[3]];
        if self.cells[first] != first || self.cells[last] != last {
            walk(self, first, last);
            self.is_fixed[last] = true;
            self.bring(last, below, |cell| window.contains(&cell));
            let held = self.cells[last];
            self.is_fixed[held] = true;
            if !window.contains(&self.blank()) {
                let mut entries: Vec<usize> =
                    window.iter().copied().filter(|&cell| !self.is_fixed[cell]).collect();
                entries.cold_sort_by_key(|&cell| self.distance(cell, self.blank()));
                entries.into_iter().any(|cell| self.bring_blank(cell));
            }
            (self.is_fixed[held], self.is_fixed[last]) = (false, false);
            self.finish(&window, &[first, last]);
        }
        (self.is_fixed[first], self.is_fixed[last]) = (true, true);
    }

    /// Brings some tiles home by the fewest moves within a window that holds them and the blank.
    fn finish(&mut self, window: &[usize], tiles: &[usize]) {
        let start: Vec<usize> = [self.goal_blank].iter().chain(tiles).map(|&tile| self.cells[tile]).collect();
        let (mut ways, mut queue) =
            (HashMap::from_iter([(start.clone(), Vec::new())]), VecDeque::from([start]));
        while let Some(cells) = queue.pop_front() {
            let way = ways[&cells].clone();
            if cells[1..] == *tiles {
                return way.into_iter().for_each(|step| self.slide(step));
            }
            for (step, from) in self.open_neighbours(cells[0]).filter(|(_, next)| window.contains(next)) {
                let after = cells
                    .iter()
                    .map(|&cell| {
                        if cell == from {
                            cells[0]
                        } else if cell == cells[0] {
                            from
                        } else {
                            cell
                        }
                    })
                    .collect();
                if let Entry::Vacant(entry) = ways.entry(after) {
                    queue.push_back(entry.key().clone());
                    entry.insert([&way[..], &[step]].concat());
                }
            }
        }
        unreachable!(
            "a window of six cells reaches every placement of two tiles, and the last four are solvable"
        )
    }
}
