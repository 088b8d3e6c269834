//! The distance to a set of goals from every state that has one, in a space without a rank.

use fewest_space::Direction::Forward;
use fewest_space::{Budget, Counters, Detail, Graph, Length, Limit, Memory, Pages};

use crate::frontier::hash;
use crate::{Growth, Key, Layers, Until};

/// A hash table with half as many slots again as states.
pub struct Distances<const N: usize> {
    keys: Pages<Key<N>>,
    /// One more than the distance, so that 0 marks an empty slot.
    depths: Pages<u32>,
    radius: Length,
}

impl<const N: usize> Distances<N> {
    fn slot(keys: &[Key<N>], depths: &[u32], key: &Key<N>) -> usize {
        let mut slot = ((u128::from(hash(key)) * keys.len() as u128) >> 64) as usize;
        while depths[slot] != 0 && keys[slot] != *key {
            slot = if slot + 1 == keys.len() { 0 } else { slot + 1 };
        }
        slot
    }

    /// The fewest moves from a state, unless it cannot reach a goal.
    pub fn get(&self, key: &Key<N>) -> Option<Length> {
        self.depths[Self::slot(&self.keys, &self.depths, key)].checked_sub(1).map(Length::from)
    }

    /// The greatest distance.
    pub fn radius(&self) -> Length {
        self.radius
    }

    /// The states at one distance, ascending.
    pub fn states_at(&self, distance: Length) -> Vec<Key<N>> {
        let slots = self.depths.iter().zip(self.keys.iter());
        let found = slots.filter(|&(depth, _)| Length::from(*depth).checked_sub(1) == Some(distance));
        let mut keys: Vec<Key<N>> = found.map(|(_, key)| *key).collect();
        keys.sort_unstable();
        keys
    }
}

/// [`Distances`] in the making, which can be left at a deadline and taken up again.
pub struct DistancesBuild<const N: usize> {
    layers: Box<dyn Layers<Key<N>> + Send>,
    depth: Length,
    states: u64,
}

impl<const N: usize> DistancesBuild<N> {
    /// The most memory that a build takes.
    pub fn bytes(states: u64) -> u64 {
        states.saturating_mul(3 * size_of::<Key<N>>() as u64 + 6)
    }

    /// Enters the goals of a graph whose moves can be undone in an empty store.
    pub fn new(
        mut layers: Box<dyn Layers<Key<N>> + Send>,
        goals: Vec<Key<N>>,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        layers.seed(Forward, goals, &Budget { detail: Detail::Canonical, ..*budget })?;
        Ok(Self { states: layers.width(Forward) as u64, layers, depth: 0 })
    }

    /// Goes on to the end or to a limit.
    pub fn run(&mut self, graph: &dyn Graph<Key<N>>, budget: &Budget<'_>) -> Result<(), Limit> {
        while self.layers.width(Forward) > 0 {
            let growth = Growth { graph, direction: Forward, until: Until::End, budget };
            self.layers.grow(&growth, &mut Counters::default())?;
            let width = self.layers.width(Forward) as u64;
            (self.depth, self.states) = (self.depth + 1, self.states + width);
            budget.report_layer(self.depth, width, self.states, None);
        }
        Ok(())
    }

    /// The table, once [`DistancesBuild::run`] has succeeded.
    pub fn finish(self, memory: &Memory) -> Result<Distances<N>, Limit> {
        let slots = self.states + self.states / 2 + 1;
        let (keys, depths) = (Pages::zeroed(memory, slots)?, Pages::zeroed(memory, slots)?);
        let mut table = Distances { keys, depths, radius: self.depth.saturating_sub(1) };
        let (keys, depths) = (&mut *table.keys, &mut *table.depths);
        for depth in 0..self.depth {
            for key in self.layers.layer(Forward, depth).into_iter().flatten().flatten() {
                let slot = Distances::slot(keys, depths, key);
                (keys[slot], depths[slot]) = (*key, depth as u32 + 1);
            }
        }
        Ok(table)
    }
}
