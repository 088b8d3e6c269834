//! A puzzle as cells, and terms for what its moves do to them.

use fewest_model::Move;

use crate::kernel::Layout;
use crate::operators::Grounding;
use crate::{Term, Terms};

/// One variable of a position. It holds a code from 0, which its file gives a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// How many codes it may hold, from 1.
    pub codes: u32,
    /// The cells of one family give their codes the same meanings.
    pub family: usize,
}

/// What a move does. All its terms are of the position before it.
#[derive(Clone, Debug)]
pub struct Action {
    /// The move.
    pub step: Move,
    /// Whether it is legal, as far as that does not depend on [`Program::require`].
    pub when: Term,
    /// What it costs where it is legal, from 0.
    pub cost: Term,
    /// Some cells, each once, and their new codes, which are valid where it is legal.
    pub writes: Vec<(usize, Term)>,
}

impl Action {
    /// One that only tests a truth.
    pub(crate) fn testing(when: Term) -> Self {
        Self { step: Move(0), when, cost: Term::TRUE, writes: Vec::new() }
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> {
        [self.when, self.cost].into_iter().chain(self.writes.iter().map(|&(_, code)| code))
    }
}

/// A puzzle with variables.
#[derive(Clone, Debug)]
pub struct Program {
    /// What everything else is written in.
    pub terms: Terms,
    cells: Vec<Cell>,
    /// In move order.
    pub actions: Vec<Action>,
    /// What every move does last, such as sorting pieces that are alike: cells and their new codes.
    pub finish: Vec<(usize, Term)>,
    /// What every position keeps.
    pub require: Term,
    /// Whether a position is a goal.
    pub goal: Term,
    /// The start that its file gives.
    pub start: Option<Vec<u32>>,
}

impl Program {
    /// The most moves of a puzzle.
    pub const MOST_MOVES: usize = u16::MAX as usize;
    /// The most cells of a position.
    pub const MOST_CELLS: usize = 2048;
    /// Positions of up to this many bits fit, if no cell has more than 8.
    pub const MOST_BITS: usize = 2048;

    /// A puzzle without moves or goals, unless its positions take too many bits.
    pub fn new(cells: Vec<Cell>) -> Option<Self> {
        Layout::new(&cells)?;
        let (terms, actions, finish, start) = Default::default();
        Some(Self { terms, cells, actions, finish, require: Term::TRUE, goal: Term::FALSE, start })
    }

    /// The cells.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The code on a cell.
    pub fn code(&mut self, cell: usize) -> Term {
        self.terms.cell(cell, self.cells[cell].codes)
    }

    /// False only if a truth holds at no position.
    pub fn may_hold(&mut self, truth: Term) -> bool {
        Grounding::new(self).of_all(&[Action::testing(truth)]).is_none_or(|cases| !cases.is_empty())
    }

    /// Whether some move may cost other than 1.
    pub fn has_costs(&self) -> bool {
        self.actions.iter().any(|action| action.cost != Term::TRUE)
    }

    /// The number of ways to fill the cells, or `u64::MAX` if that is no fewer.
    pub(crate) fn positions(&self) -> u64 {
        self.cells.iter().fold(1_u64, |ways, cell| ways.saturating_mul(cell.codes.into()))
    }
}
