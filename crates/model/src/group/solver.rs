//! A solution of any solvable position, by a method that always ends.

use std::sync::Mutex;

use fewest_space::{Budget, lock};

use crate::group::words::Words;
use crate::group::{Group, Permutation};

/// How many choices a position with repeated labels may try.
const TRIES: u32 = 1 << 20;

/// The stabiliser chain of some moves and its words, made as they are needed and kept from case to case.
pub(crate) struct ChainSolver {
    moves: Vec<Permutation>,
    tables: Mutex<Option<(Group, Words)>>,
}

impl ChainSolver {
    /// It does no work yet.
    pub(crate) fn new(moves: Vec<Permutation>) -> Self {
        Self { moves, tables: Mutex::default() }
    }

    /// The moves.
    pub(crate) fn moves(&self) -> &[Permutation] {
        &self.moves
    }

    /// The numbers of moves that make `start` match `goal`, if there are any and they are found in time.
    pub(crate) fn solve(&self, start: &[u8], goal: &[Option<u8>], budget: &Budget<'_>) -> Option<Vec<usize>> {
        let mut tables = lock(&self.tables);
        if tables.is_none() && !self.moves.is_empty() {
            let group = Group::new(start.len(), &self.moves, &mut || budget.check_time()).ok()?;
            *tables = Some((group, Words::new(start.len(), &self.moves, budget.memory())));
        }
        let (group, words) = tables.as_mut()?;
        words.spell(&group.matching(start, goal, &mut { TRIES })??, budget).ok()
    }
}
