//! What a breadth-first search asks of a puzzle. It asks once for a batch of states, so it is compiled once for
//! each type of state and not for each puzzle.

use std::ops::Deref;
use std::sync::Arc;

use fewest_encoding::cpu::accelerated;

use crate::{Goal, Reversible};

/// Which way moves are followed, and so the end of a search that follows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the start.
    Forward,
    /// From the goals.
    Backward,
}

impl Direction {
    /// The other one.
    pub fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

/// How the moves backwards relate to those forwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reversal {
    /// They cannot be listed.
    Unknown,
    /// They can be listed.
    Listed,
    /// Every move can be undone, so they are the same.
    Same,
}

/// States of type `K`, and the moves between them.
pub trait Graph<K>: Sync {
    /// Appends the neighbours of `parents` to `children`. Those that are goals, and whose parent is none, also go
    /// to `goals`.
    fn expand(&self, direction: Direction, parents: &[K], children: &mut Vec<K>, goals: Option<&mut Vec<K>>);

    /// What is known of its moves backwards.
    fn reversal(&self) -> Reversal {
        Reversal::Same
    }

    /// The heap memory that one state owns.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// With fewer parents than this in a batch, each costs more.
    fn least_batch(&self) -> usize {
        1
    }

    /// Keeps the states that have a neighbour which is `wanted`.
    fn retain_adjacent(&self, direction: Direction, states: &mut Vec<K>, wanted: &dyn Fn(&K) -> bool) {
        let mut neighbours = Vec::new();
        states.retain(|state| {
            neighbours.clear();
            self.expand(direction, std::slice::from_ref(state), &mut neighbours, None);
            neighbours.iter().any(wanted)
        });
    }
}

/// A one-to-one code of states: a packing or a perfect hash.
pub trait Code<State>: Send + Sync {
    /// What stands for a state.
    type Key;

    /// The key of a state.
    fn key(&self, state: State) -> Self::Key;

    /// The state of a key.
    fn state(&self, key: &Self::Key) -> State;
}

/// A space as a [`Graph`] of keys.
pub struct Coded<'a, S: Reversible, C> {
    /// The moves.
    pub space: &'a S,
    /// The goals.
    pub goal: &'a dyn Goal<S::State>,
    /// A pointer to the code.
    pub code: C,
}

impl<S: Reversible, C: Code<S::State>, P: Deref<Target = C>> Coded<'_, S, P> {
    #[inline(always)]
    fn neighbours(&self, direction: Direction, key: &C::Key, mut visit: impl FnMut(S::State)) {
        let state = self.code.state(key);
        match direction {
            Direction::Backward if !S::IS_UNDIRECTED => self.space.predecessors(&state, visit),
            _ => self.space.successors(
                &state,
                #[inline(always)]
                |_, child| visit(child),
            ),
        }
    }
}

impl<S: Reversible, C: Code<S::State, Key: Clone>, P: Deref<Target = C> + Sync> Graph<C::Key>
    for Coded<'_, S, P>
{
    fn expand(
        &self,
        direction: Direction,
        parents: &[C::Key],
        children: &mut Vec<C::Key>,
        mut goals: Option<&mut Vec<C::Key>>,
    ) {
        accelerated(
            #[inline(always)]
            || {
                for parent in parents {
                    self.neighbours(
                        direction,
                        parent,
                        #[inline(always)]
                        |child| {
                            let is_goal = goals.is_some() && self.goal.matches(&child);
                            let key = children.push_mut(self.code.key(child));
                            if is_goal && let Some(goals) = &mut goals {
                                keep(goals, key);
                            }
                        },
                    );
                }
            },
        );
    }

    fn reversal(&self) -> Reversal {
        self.space.reversal()
    }

    fn heap_bytes(&self) -> usize {
        if std::mem::needs_drop::<C::Key>() { self.space.heap_bytes() } else { 0 }
    }

    /// It codes no neighbour after the first that is wanted, since a rank may cost more than a move.
    fn retain_adjacent(
        &self,
        direction: Direction,
        keys: &mut Vec<C::Key>,
        wanted: &dyn Fn(&C::Key) -> bool,
    ) {
        let mut kept = 0;
        accelerated(
            #[inline(always)]
            || {
                for place in 0..keys.len() {
                    let mut has_one = false;
                    self.neighbours(
                        direction,
                        &keys[place],
                        #[inline(always)]
                        |neighbour| has_one = has_one || wanted(&self.code.key(neighbour)),
                    );
                    keys.swap(kept, place);
                    kept += usize::from(has_one);
                }
            },
        );
        keys.truncate(kept);
    }
}

#[cold]
#[inline(never)]
fn keep<K: Clone>(goals: &mut Vec<K>, key: &K) {
    goals.push(key.clone());
}

/// States as their own keys.
pub struct Unpacked;

impl<State: Clone> Code<State> for Unpacked {
    type Key = State;

    #[inline(always)]
    fn key(&self, state: State) -> State {
        state
    }

    #[inline(always)]
    fn state(&self, key: &State) -> State {
        key.clone()
    }
}

/// A perfect hash of a space, and its moves between the ranks.
pub struct Ranks<'a, State> {
    /// The number of ranks. Some may belong to states that cannot be reached.
    pub size: u64,
    /// The rank of each state.
    pub code: Arc<dyn Code<State, Key = u64> + 'a>,
    /// The moves.
    pub graph: Box<dyn Graph<u64> + 'a>,
}

impl<'a, State> Ranks<'a, State> {
    /// The keys of `code` are below `size`.
    pub fn new<S: Reversible<State = State>>(
        space: &'a S,
        goal: &'a dyn Goal<State>,
        size: u64,
        code: impl Code<State, Key = u64> + 'a,
    ) -> Self {
        let code = Arc::new(code);
        Self { size, code: code.clone(), graph: Box::new(Coded { space, goal, code }) }
    }
}
