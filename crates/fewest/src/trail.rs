//! A user's puzzle as a position for IDA*.

use fewest_space::Informed;

use crate::{Estimate, Puzzle};

/// The states from the start to the present one, each among its siblings.
///
/// Moves are numbered among those from one state. Those that lead straight back, or nowhere, are left out.
pub(crate) struct Trail<'a, P: Puzzle, E> {
    puzzle: &'a P,
    estimate: &'a E,
    /// The start, its children, the children of one of those, and so on.
    states: Vec<P::State>,
    /// The move to each state but the start.
    moves: Vec<P::Move>,
    here: Place,
}

/// Places in [`Trail::states`].
#[derive(Clone, Copy)]
pub(crate) struct Place {
    state: usize,
    parent: usize,
    /// Where the children begin, once they are listed. They run to the end.
    children: Option<usize>,
}

impl<P: Puzzle, E> Clone for Trail<'_, P, E> {
    fn clone(&self) -> Self {
        Self { states: self.states.clone(), moves: self.moves.clone(), ..*self }
    }
}

impl<'a, P: Puzzle, E: Estimate<P::State>> Trail<'a, P, E> {
    pub(crate) fn new(puzzle: &'a P, estimate: &'a E, start: &P::State) -> Self {
        let here = Place { state: 0, parent: 0, children: None };
        Self { puzzle, estimate, states: vec![start.clone()], moves: Vec::new(), here }
    }

    /// Makes a move for good, and names it.
    pub(crate) fn play(&mut self, number: usize) -> P::Move {
        self.apply(number);
        self.moves[self.here.state - 1].clone()
    }

    #[inline(always)]
    fn leads_on(&self, child: &P::State) -> bool {
        *child != self.states[self.here.parent] && *child != self.states[self.here.state]
    }

    /// Lists the children of the present state, and tells where they begin.
    fn expand(&mut self) -> usize {
        let (first, puzzle) = (self.states.len(), self.puzzle);
        puzzle.moves(&self.states[self.here.state].clone(), |step, child| {
            if self.leads_on(&child) {
                self.states.push(child);
                self.moves.push(step);
            }
        });
        *self.here.children.insert(first)
    }
}

impl<P: Puzzle, E: Estimate<P::State>> Informed for Trail<'_, P, E> {
    type Undo = Place;

    #[inline(always)]
    fn heuristic(&self, _: u32) -> Option<u32> {
        Some(self.estimate.estimate(&self.states[self.here.state])).filter(|&moves| moves < u32::MAX)
    }

    #[inline(always)]
    fn is_goal(&self) -> bool {
        self.puzzle.is_goal(&self.states[self.here.state])
    }

    /// Most states are cut off by their estimate, so children are listed only by the first move that is made.
    #[inline(always)]
    fn next_move(&self, from: usize) -> Option<usize> {
        let mut count = 0;
        match self.here.children {
            Some(first) => count = self.states.len() - first,
            None => self
                .puzzle
                .moves(&self.states[self.here.state], |_, child| count += usize::from(self.leads_on(&child))),
        }
        (from < count).then_some(from)
    }

    #[inline(always)]
    fn apply(&mut self, number: usize) -> Place {
        let first = self.here.children.unwrap_or_else(|| self.expand());
        let child = Place { state: first + number, parent: self.here.state, children: None };
        std::mem::replace(&mut self.here, child)
    }

    #[inline(always)]
    fn undo(&mut self, _: usize, parent: Place) {
        if let Some(first) = std::mem::replace(&mut self.here, parent).children {
            self.states.truncate(first);
            self.moves.truncate(first - 1);
        }
    }
}
