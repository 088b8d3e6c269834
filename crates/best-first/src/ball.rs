//! The states within some cost of an origin, by Dijkstra's method.

use std::hash::Hash;

use fewest_space::{Budget, Lease, Length, Limit, Memory, Space};
use foldhash::HashMap;

use crate::buckets::Buckets;

pub(crate) struct Ball<State> {
    /// The least cost found for each state. Those below [`Ball::radius`] are final.
    costs: HashMap<State, Length>,
    /// The states whose moves were followed, by their cost.
    pub(crate) layers: Vec<(Length, Vec<State>)>,
    open: Buckets<State>,
    lease: Lease,
}

impl<State: Clone + Eq + Hash> Ball<State> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self {
            costs: HashMap::default(),
            layers: Vec::new(),
            open: Buckets::default(),
            lease: memory.empty_lease(),
        }
    }

    pub(crate) fn reach(&mut self, state: State, cost: Length) {
        if self.costs.get(&state).is_none_or(|&known| cost < known) {
            self.costs.insert(state.clone(), cost);
            self.open.push(cost, state);
        }
    }

    /// Every state of at most this cost is known, and those below it are in the layers.
    pub(crate) fn radius(&self) -> Option<Length> {
        self.open.peek()
    }

    /// Follows the moves of the states at the radius.
    pub(crate) fn grow(
        &mut self,
        space: &impl Space<State = State>,
        budget: &Budget<'_>,
    ) -> Result<(), Limit> {
        let mut states = Vec::new();
        let Some(cost) = self.open.pop(&mut states) else { return Ok(()) };
        states.retain(|state| self.costs[state] == cost);
        for states in states.chunks(256) {
            budget.check_time()?;
            states.iter().for_each(|state| {
                space.successors(state, |step, child| {
                    self.reach(child, cost.saturating_add(space.cost(&step)))
                })
            });
            self.lease.cover_table::<(State, State, Length)>(
                self.costs.len() + self.costs.len() / 8,
                2 * space.heap_bytes(),
            )?;
        }
        self.layers.extend((!states.is_empty()).then_some((cost, states)));
        Ok(())
    }
}
