//! A position as the driver sees it, without its type.

use fewest_space::Length;

use crate::informed::settled;
use crate::{Automaton, Ended, History, Informed, Searcher, Seeding, Seeds, Subtree};

/// What the driver needs to know of a start.
#[derive(Clone, Copy)]
pub struct StartFacts {
    pub(crate) heuristic: Option<Length>,
    pub(crate) has_costs: bool,
    pub(crate) seeding: Seeding,
    pub(crate) work_per_node: f64,
}

/// A move that passes the automaton.
#[derive(Clone, Copy)]
pub struct Branch {
    pub(crate) step: usize,
    pub(crate) cost: Length,
    pub(crate) history: History,
    /// Its cost and the heuristic after it, unless it leads to no solution.
    pub(crate) needed: Option<Length>,
}

/// Every [`Informed`] position is one.
pub trait AnyInformed: Sync {
    /// The facts of this position.
    fn facts(&self) -> StartFacts;

    /// Whether this is a goal.
    fn is_solved(&self) -> bool;

    /// Replaces the list with the children, for a search that has `left` to spend. Returns the number of legal moves.
    fn children(
        &mut self,
        automaton: &Automaton,
        history: History,
        left: Length,
        list: &mut Vec<Branch>,
    ) -> u64;

    /// The position after some moves, and what they cost.
    fn after<'a>(&self, moves: &[usize]) -> (Box<dyn AnyInformed + 'a>, Length)
    where
        Self: 'a;

    /// [`Informed::name`].
    fn name_of(&self, step: usize) -> u32;

    /// [`Informed::search`].
    fn descend(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended>;

    /// [`Informed::search_seeds`].
    fn descend_from(&self, seeds: &Seeds<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended>;
}

impl<E: Informed> AnyInformed for E {
    fn facts(&self) -> StartFacts {
        StartFacts {
            heuristic: self.heuristic(Length::MAX),
            has_costs: self.has_costs(),
            seeding: self.seeding(),
            work_per_node: self.work_per_node(),
        }
    }

    fn is_solved(&self) -> bool {
        self.heuristic(0) == Some(0) && self.is_goal()
    }

    fn children(
        &mut self,
        automaton: &Automaton,
        history: History,
        left: Length,
        list: &mut Vec<Branch>,
    ) -> u64 {
        let (mut from, mut legal) = (0, 0);
        list.clear();
        while let Some(step) = self.next_move(from) {
            (from, legal) = (step + 1, legal + 1);
            let Some(history) = automaton.after(history, step) else { continue };
            let (cost, undo) = (self.cost(step), self.apply(step));
            let needed = settled(self, left.saturating_sub(cost)).map(|rest| rest.saturating_add(cost));
            self.undo(step, undo);
            list.push(Branch { step, cost, history, needed });
        }
        legal
    }

    fn after<'a>(&self, moves: &[usize]) -> (Box<dyn AnyInformed + 'a>, Length)
    where
        Self: 'a,
    {
        let (mut position, mut cost) = (Box::new(self.clone()), 0);
        for &step in moves {
            cost += position.cost(step);
            position.apply(step);
            while position.look_up(Length::MAX) {}
        }
        (position, cost)
    }

    fn name_of(&self, step: usize) -> u32 {
        self.name(step)
    }

    fn descend(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        self.search(subtree, searcher)
    }

    fn descend_from(&self, seeds: &Seeds<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        self.search_seeds(seeds, searcher)
    }
}

/// The names of some moves from `root`.
pub(crate) fn names(root: &dyn AnyInformed, moves: &[usize]) -> Vec<u32> {
    let mut position = root.after(&[]).0;
    let name = |&step: &usize| {
        let name = position.name_of(step);
        position = position.after(&[step]).0;
        name
    };
    moves.iter().map(name).collect()
}
