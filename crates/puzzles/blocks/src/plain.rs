//! The rules on strings, written to be obviously right.

use fewest_space::Space;

use crate::board::{Board, EMPTY, STEPS, WALL};
use crate::{Case, Metric, Slide};

/// Sliding blocks for the baseline search. A state is the cells, with the pieces that the goal does not draw
/// named anew in reading order, so that those of one shape are alike.
pub(crate) struct Plain<'a> {
    case: &'a Case,
    spare_names: Vec<char>,
}

impl<'a> Plain<'a> {
    pub(crate) fn new(case: &'a Case) -> Self {
        let mut spare_names = case.start.names();
        spare_names.retain(|name| !case.goal.cells.contains(name));
        Self { case, spare_names }
    }

    pub(crate) fn state(&self, board: &Board) -> String {
        let mut spare = board.names();
        spare.retain(|name| self.spare_names.contains(name));
        let renamed = |name: &char| {
            spare.iter().position(|other| other == name).map_or(*name, |place| self.spare_names[place])
        };
        board.cells.iter().map(renamed).collect()
    }

    pub(crate) fn is_goal(&self, state: &str) -> bool {
        state.chars().zip(&self.case.goal.cells).all(|(cell, &wanted)| [cell, EMPTY, WALL].contains(&wanted))
    }
}

/// The places to which one move takes the piece whose first cell is `from`, nearest first, each with its steps.
pub(crate) fn ways(board: &Board, from: usize, case: &Case) -> Vec<(usize, String)> {
    let (name, shape) = (board.cells[from], board.shape_of(board.cells[from]));
    let is_free = |cell: usize| [EMPTY, name].contains(&board.cells[cell]);
    let fits = |&place: &usize| {
        shape.iter().all(|&(down, right)| board.beside(place, down, right).is_some_and(is_free))
    };
    let mut ways = vec![(from, String::new())];
    for next in 0.. {
        let Some((place, steps)) = ways.get(next).cloned() else { break };
        for (letter, down, right) in STEPS {
            let is_one_move = match case.rules.metric {
                Metric::Piece => true,
                Metric::Slide => steps.chars().all(|step| step == letter),
                Metric::Step => steps.is_empty(),
            };
            if is_one_move
                && (!case.rules.cars || shape[1] == (down.abs(), right.abs()))
                && let Some(to) = board.beside(place, down, right).filter(fits)
                && ways.iter().all(|&(known, _)| known != to)
            {
                ways.push((to, format!("{steps}{letter}")));
            }
        }
    }
    ways.split_off(1)
}

impl Space for Plain<'_> {
    type State = String;
    type Move = Slide;

    fn successors(&self, state: &String, mut visit: impl FnMut(Slide, String)) {
        let board = Board { columns: self.case.start.columns, cells: state.chars().collect() };
        for from in board.names().into_iter().filter_map(|name| board.cells_of(name).next()) {
            let mut ways = ways(&board, from, self.case);
            ways.sort_unstable();
            for slide in ways.into_iter().map(|(to, _)| Slide { from: from as u8, to: to as u8 }) {
                visit(slide, self.state(&board.after(slide)));
            }
        }
    }

    fn heap_bytes(&self) -> usize {
        2 * self.case.start.cells.len()
    }
}
