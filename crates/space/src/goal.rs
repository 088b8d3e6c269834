//! Sets of goal states.

/// The states at which a search may end.
pub trait Goal<State>: Sync {
    /// Whether `state` is in the set.
    fn matches(&self, state: &State) -> bool;

    /// At least the size of the set. A search lists the set only if this many states are worth holding.
    fn count(&self) -> u64;

    /// Calls `visit` with each state of the set. Repeats do no harm.
    fn for_each(&self, visit: impl FnMut(State));
}

/// One goal state.
#[derive(Clone, Copy, Debug)]
pub struct Exactly<State>(pub State);

impl<State: Clone + Eq + Sync> Goal<State> for Exactly<State> {
    #[inline]
    fn matches(&self, state: &State) -> bool {
        *state == self.0
    }

    fn count(&self) -> u64 {
        1
    }

    fn for_each(&self, mut visit: impl FnMut(State)) {
        visit(self.0.clone());
    }
}

/// A short list of goal states.
#[derive(Clone, Debug)]
pub struct AnyOf<State>(pub Vec<State>);

impl<State: Clone + Eq + Sync> Goal<State> for AnyOf<State> {
    #[inline]
    fn matches(&self, state: &State) -> bool {
        self.0.contains(state)
    }

    fn count(&self) -> u64 {
        self.0.len() as u64
    }

    fn for_each(&self, visit: impl FnMut(State)) {
        self.0.iter().cloned().for_each(visit);
    }
}
