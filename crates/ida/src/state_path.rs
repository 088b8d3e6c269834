//! IDA* on a space that makes each state anew.

use fewest_space::{Length, Space};

use crate::Informed;

/// The states from the start to the present one, each among its siblings.
///
/// Moves are numbered among those from one state. Those that lead straight back, or nowhere, are left out, and so
/// are free moves that close a cycle.
pub struct StatePath<'a, S: Space, E, G> {
    space: &'a S,
    heuristic: &'a E,
    is_goal: &'a G,
    /// The start, its children, the children of one of those, and so on.
    states: Vec<S::State>,
    /// The move to each state but the start.
    moves: Vec<S::Move>,
    here: Spot,
    /// The places of the states before the present one, where moves have costs.
    ancestors: Vec<usize>,
    has_costs: bool,
}

/// Places in [`StatePath::states`].
#[derive(Clone, Copy)]
pub struct Spot {
    state: usize,
    parent: usize,
    /// Where the children begin, once they are listed. They run to the end.
    children: Option<usize>,
}

impl<S: Space, E, G> Clone for StatePath<'_, S, E, G> {
    fn clone(&self) -> Self {
        Self {
            states: self.states.clone(),
            moves: self.moves.clone(),
            ancestors: self.ancestors.clone(),
            ..*self
        }
    }
}

impl<'a, S: Space<Move: Sync>, E: Fn(&S::State) -> Option<Length> + Sync, G: Fn(&S::State) -> bool + Sync>
    StatePath<'a, S, E, G>
{
    /// The path that has not left `start`.
    pub fn new(space: &'a S, heuristic: &'a E, is_goal: &'a G, start: &S::State, has_costs: bool) -> Self {
        let here = Spot { state: 0, parent: 0, children: None };
        let (states, moves, ancestors) = (vec![start.clone()], Vec::new(), Vec::new());
        Self { space, heuristic, is_goal, states, moves, here, ancestors, has_costs }
    }

    /// Makes a move for good, and names it.
    pub fn play(&mut self, number: usize) -> S::Move {
        self.apply(number);
        self.moves[self.here.state - 1].clone()
    }

    #[inline(always)]
    fn leads_on(&self, step: &S::Move, child: &S::State) -> bool {
        let is_at = |&place: &usize| *child == self.states[place];
        !(is_at(&self.here.parent)
            || is_at(&self.here.state)
            || self.has_costs && self.space.cost(step) == 0 && self.ancestors.iter().any(is_at))
    }

    /// Lists the children of the present state, and tells where they begin.
    fn expand(&mut self) -> usize {
        let (first, space) = (self.states.len(), self.space);
        space.successors(&self.states[self.here.state].clone(), |step, child| {
            if self.leads_on(&step, &child) {
                self.states.push(child);
                self.moves.push(step);
            }
        });
        *self.here.children.insert(first)
    }
}

impl<S: Space<Move: Sync>, E: Fn(&S::State) -> Option<Length> + Sync, G: Fn(&S::State) -> bool + Sync>
    Informed for StatePath<'_, S, E, G>
{
    type Undo = Spot;

    #[inline(always)]
    fn heuristic(&self, _: Length) -> Option<Length> {
        (self.heuristic)(&self.states[self.here.state])
    }

    #[inline(always)]
    fn is_goal(&self) -> bool {
        (self.is_goal)(&self.states[self.here.state])
    }

    #[inline(always)]
    fn has_costs(&self) -> bool {
        self.has_costs
    }

    #[inline(always)]
    fn cost(&self, number: usize) -> Length {
        if let Some(first) = self.here.children {
            return self.space.cost(&self.moves[first + number - 1]);
        }
        let (mut places, mut cost) = (0.., 1);
        self.space.successors(&self.states[self.here.state], |step, child| {
            if self.leads_on(&step, &child) && places.next() == Some(number) {
                cost = self.space.cost(&step);
            }
        });
        cost
    }

    /// Most states are cut off by their heuristic, so children are listed only by the first move that is made.
    #[inline(always)]
    fn next_move(&self, from: usize) -> Option<usize> {
        let mut count = 0;
        match self.here.children {
            Some(first) => count = self.states.len() - first,
            None => self.space.successors(&self.states[self.here.state], |step, child| {
                count += usize::from(self.leads_on(&step, &child))
            }),
        }
        (from < count).then_some(from)
    }

    #[inline(always)]
    fn apply(&mut self, number: usize) -> Spot {
        let first = self.here.children.unwrap_or_else(|| self.expand());
        let child = Spot { state: first + number, parent: self.here.state, children: None };
        self.ancestors.extend(self.has_costs.then_some(self.here.state));
        std::mem::replace(&mut self.here, child)
    }

    #[inline(always)]
    fn undo(&mut self, _: usize, parent: Spot) {
        self.ancestors.pop();
        if let Some(first) = std::mem::replace(&mut self.here, parent).children {
            self.states.truncate(first);
            self.moves.truncate(first - 1);
        }
    }
}
