//! The states of one side, by depth. They give the path back, so no state needs a parent.

use fewest_space::{Lease, Limit, Memory};

/// States in the order of their discovery.
pub(crate) struct Layers<State> {
    states: Vec<State>,
    starts: Vec<usize>,
    states_lease: Lease,
    starts_lease: Lease,
}

impl<State> Layers<State> {
    pub(crate) fn new(memory: &Memory) -> Self {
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
        &self.states[self.starts[depth]..self.starts.get(depth + 1).copied().unwrap_or(self.states.len())]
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

    /// Empties `fresh` into the last layer.
    pub(crate) fn append(&mut self, fresh: &mut Vec<State>) {
        self.states.append(fresh);
    }
}
