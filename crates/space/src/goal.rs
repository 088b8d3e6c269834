//! Sets of goal states.

/// The states at which a search may end.
pub trait Goal<State>: Sync {
    /// Whether `state` is in the set.
    fn matches(&self, state: &State) -> bool;

    /// At least the size of the set. A search lists the set only if this many states are worth holding.
    fn count(&self) -> u64;

    /// The states of the set. Repeats do no harm.
    fn states(&self) -> Box<dyn Iterator<Item = State> + '_>;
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

    fn states(&self) -> Box<dyn Iterator<Item = State> + '_> {
        Box::new(self.0.iter().cloned())
    }
}
