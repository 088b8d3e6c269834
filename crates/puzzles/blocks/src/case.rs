//! The rules of sliding, and a start and a goal under them.

use fewest_formats::{Fault, fault};

use crate::board::{Board, STEPS, WALL};

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// Any path of one piece.
    Piece,
    /// A straight one.
    Slide,
    /// One cell.
    Step,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 3] = [Self::Piece, Self::Slide, Self::Step];

    /// Its spelling after `--metric`.
    pub fn name(self) -> &'static str {
        ["piece", "slide", "step"][self as usize]
    }
}

/// How pieces move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// What counts as one move.
    pub metric: Metric,
    /// Whether they move only along their length.
    pub cars: bool,
}

/// A move of one piece. Cells are counted in reading order, and moves are ordered by `from` and then by `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    /// The piece's first cell before the move.
    pub from: u8,
    /// The same after it.
    pub to: u8,
}

/// A board, and where some of its pieces must go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub(crate) start: Board,
    /// It has the walls of the start.
    pub(crate) goal: Board,
    pub(crate) rules: Rules,
}

impl Case {
    /// A board whose pieces may end anywhere.
    pub(crate) fn without_goal(start: Board, rules: Rules) -> Result<Self, Fault> {
        for name in start.names() {
            check_whole(&start, name)?;
            if rules.cars && !is_car(&start, name) {
                return Err(fault!(
                    "the piece {name:?} is no car, which is a straight line of two cells or more"
                )
                .fix("write a wall as #, or use `blocks`"));
            }
        }
        Ok(Self { goal: start.emptied(), start, rules })
    }

    /// The same start with a goal, which need not draw the walls.
    pub(crate) fn with_goal(mut self, goal: &Board) -> Result<Self, Fault> {
        let start = &self.start;
        if (goal.rows(), goal.columns) != (start.rows(), start.columns) {
            let [start, goal] = [start, goal].map(|board| format!("{}x{}", board.rows(), board.columns));
            return Err(fault!("the start is {start} but the goal is {goal}; draw both in the same box"));
        }
        if let Some(cell) = goal.cells_of(WALL).find(|&cell| start.cells[cell] != WALL) {
            return Err(fault!("the goal has a wall in {}, but the start has none", spell(start, cell)));
        }
        let names = goal.names();
        if names.is_empty() {
            return Err(fault!("the goal has no piece; draw those that matter where they must end"));
        }
        for name in names {
            if !start.cells.contains(&name) {
                return Err(fault!("the goal has the piece {name:?}, but the start has not")
                    .fix("write . where any piece may end"));
            }
            check_whole(goal, name).map_err(|fault| fault.within("the goal"))?;
            if goal.shape_of(name) != start.shape_of(name) {
                return Err(fault!("the piece {name:?} has another shape in the goal than in the start")
                    .fix("pieces slide, but never turn"));
            }
            // A wall before the exit is a fair board of Rush Hour, which has no solution.
            if let Some(cell) =
                goal.cells_of(name).find(|&cell| start.cells[cell] == WALL && !self.rules.cars)
            {
                return Err(fault!("the goal has the piece {name:?} on the wall in {}", spell(start, cell)));
            }
            goal.cells_of(name).for_each(|cell| self.goal.cells[cell] = name);
        }
        Ok(self)
    }

    pub(crate) fn after(&self, slide: Slide) -> Self {
        Self { start: self.start.after(slide), goal: self.goal.clone(), rules: self.rules }
    }
}

fn spell(board: &Board, cell: usize) -> String {
    let (row, column) = board.locate(cell);
    format!("row {}, column {}", row + 1, column + 1)
}

/// Whether the cells of a name make one straight line, and more than a square.
pub(crate) fn is_car(board: &Board, name: char) -> bool {
    let shape = board.shape_of(name);
    let runs = |(down, right): (isize, isize)| {
        (0_isize..).zip(&shape).all(|(far, &cell)| cell == (far * down, far * right))
    };
    shape.len() > 1 && (runs((0, 1)) || runs((1, 0)))
}

pub(crate) fn check_whole(board: &Board, name: char) -> Result<(), Fault> {
    let mut joined: Vec<usize> = board.cells_of(name).take(1).collect();
    for next in 0.. {
        let Some(&cell) = joined.get(next) else { break };
        for near in STEPS.iter().filter_map(|&(_, down, right)| board.beside(cell, down, right)) {
            if board.cells[near] == name && !joined.contains(&near) {
                joined.push(near);
            }
        }
    }
    let Some(apart) = board.cells_of(name).find(|cell| !joined.contains(cell)) else { return Ok(()) };
    let advice = match name {
        '0' | '_' | '-' | '@' | '*' | 'o' => {
            "write an empty cell as . and give each piece a character of its own"
        }
        _ => "give each piece a character of its own",
    };
    let (first, apart) = (spell(board, joined[0]), spell(board, apart));
    Err(fault!("the piece {name:?} is in parts: {first} is not joined to {apart}; {advice}"))
}
