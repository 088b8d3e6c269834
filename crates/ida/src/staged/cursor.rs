//! A staged space for the parts of a search that take one move at a time.

use fewest_encoding::ones;
use fewest_space::{Informed, Length, Staged};

pub(super) struct Cursor<'a, S: Staged> {
    pub(super) space: &'a S,
    pub(super) node: S::Node,
}

impl<S: Staged> Clone for Cursor<'_, S> {
    fn clone(&self) -> Self {
        Self { space: self.space, node: self.node }
    }
}

impl<S: Staged> Informed for Cursor<'_, S> {
    type Undo = S::Node;

    #[inline(always)]
    fn heuristic(&self, _: Length) -> Option<Length> {
        (0..S::VIEWS).map(|view| self.space.heuristic(&self.node, view)).max().map(Length::from)
    }

    fn is_goal(&self) -> bool {
        self.space.heuristic(&self.node, 0) == 0
    }

    #[inline(always)]
    fn next_move(&self, from: usize) -> Option<usize> {
        ones(self.space.moves(&self.node).into()).find(|&step| step >= from)
    }

    #[inline(always)]
    fn apply(&mut self, step: usize) -> S::Node {
        let child = self.space.child(&self.node, step);
        std::mem::replace(&mut self.node, child)
    }

    #[inline(always)]
    fn undo(&mut self, _: usize, before: S::Node) {
        self.node = before;
    }
}
