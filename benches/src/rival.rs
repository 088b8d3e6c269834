//! The `pathfinding` crate at its best: it gets our packed states and move generators, and no allocation for
//! a state's moves.

use fewest_space::{Reversible, Space};
use pathfinding::prelude::{bfs, bfs_bidirectional, bfs_reach};
use smallvec::SmallVec;

type Neighbours<State> = SmallVec<[State; 12]>;

#[inline]
fn children<S: Space>(space: &S, state: &S::State) -> Neighbours<S::State> {
    let mut children = Neighbours::new();
    space.successors(state, |_, child| children.push(child));
    children
}

#[inline]
fn parents<S: Reversible>(space: &S, state: &S::State) -> Neighbours<S::State> {
    let mut parents = Neighbours::new();
    space.predecessors(state, |parent| parents.push(parent));
    parents
}

fn moves<State>(path: Vec<State>) -> u64 {
    path.len() as u64 - 1
}

/// The fewest moves, by `bfs`.
pub(crate) fn one_ended<S: Space>(space: &S, start: &S::State, goals: &[S::State]) -> Option<u64> {
    bfs(start, |state| children(space, state), |state| goals.contains(state)).map(moves)
}

/// The fewest moves, by `bfs_bidirectional`.
pub(crate) fn two_ended<S: Reversible>(space: &S, start: &S::State, goals: &[S::State]) -> Option<u64> {
    let goals: pathfinding::NodeRefs<'_, _> = goals.iter().collect();
    bfs_bidirectional(start, goals, |state| children(space, state), |state| parents(space, state)).map(moves)
}

/// The number of states that `start` reaches, by `bfs_reach`.
pub(crate) fn reachable<S: Space>(space: &S, start: S::State) -> u64 {
    bfs_reach(start, |state| children(space, state)).count() as u64
}
