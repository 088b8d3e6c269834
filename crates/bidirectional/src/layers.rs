//! The states of each side, by depth. They give the path back, so no state needs a parent.

use std::ops::{Index, IndexMut, Range};

use fewest_space::{Lease, Limit, Memory};

use crate::Side;

pub(crate) struct Sides<State>([Layers<State>; 2]);

impl<State> Sides<State> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self([(); 2].map(|()| Layers::new(memory)))
    }

    /// The states of both sides.
    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|side| side.all().len()).sum()
    }
}

impl<State> Index<Side> for Sides<State> {
    type Output = Layers<State>;

    #[inline(always)]
    fn index(&self, side: Side) -> &Layers<State> {
        &self.0[side as usize]
    }
}

impl<State> IndexMut<Side> for Sides<State> {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut Layers<State> {
        &mut self.0[side as usize]
    }
}

/// States in the order of their discovery.
pub(crate) struct Layers<State> {
    states: Vec<State>,
    starts: Vec<usize>,
    states_lease: Lease,
    starts_lease: Lease,
}

impl<State> Layers<State> {
    fn new(memory: &Memory) -> Self {
        Self {
            states: Vec::new(),
            starts: Vec::new(),
            states_lease: memory.empty_lease(),
            starts_lease: memory.empty_lease(),
        }
    }

    /// Whether there is a first layer.
    pub(crate) fn is_seeded(&self) -> bool {
        !self.starts.is_empty()
    }

    /// The depth of the last layer.
    pub(crate) fn depth(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub(crate) fn all(&self) -> &[State] {
        &self.states
    }

    pub(crate) fn layer(&self, depth: usize) -> &[State] {
        &self.states[self.places(depth)]
    }

    /// Where the states of a layer are among all.
    pub(crate) fn places(&self, depth: usize) -> Range<usize> {
        self.starts[depth]..self.starts.get(depth + 1).copied().unwrap_or(self.states.len())
    }

    pub(crate) fn last(&self) -> &[State] {
        self.layer(self.depth())
    }

    pub(crate) fn open_layer(&mut self) -> Result<(), Limit> {
        self.starts_lease.reserve(&mut self.starts, 1, 0)?;
        self.starts.push(self.states.len());
        Ok(())
    }

    pub(crate) fn reserve(&mut self, more: usize, heap_bytes: usize) -> Result<(), Limit> {
        self.states_lease.reserve(&mut self.states, more, heap_bytes)
    }

    /// Adds a state to the last layer.
    #[inline(always)]
    pub(crate) fn push(&mut self, state: State) {
        self.states.push(state);
    }

    /// Empties `fresh` into the last layer.
    pub(crate) fn append(&mut self, fresh: &mut Vec<State>) {
        self.states.append(fresh);
    }
}
