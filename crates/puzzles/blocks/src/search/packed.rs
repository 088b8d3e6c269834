//! The breadth-first searches of one layout, whatever the width of its keys.

use std::sync::Arc;

use fewest_engine::{Blind, Cached, Paths, resume};
use fewest_packed::{Searches, Spread, Width};
use fewest_parallel::{Distances, DistancesBuild, Ends, Key, Reached, Transition};
use fewest_space::{
    Budget, Census, Counters, Detail, Direction, Length, Limit, Outcome, Proof, Reversal, Space,
};

use super::greedy;
use crate::Slide;
use crate::arrangements::{Arrangements, MOST_NODES, Which};
use crate::kernel::{self, Folding, Kernel, WithKernel};
use crate::layout::{Layout, Placement};

/// A layout, and a start in it.
pub(super) type Start<'a> = (&'a Layout, &'a Placement);

pub(super) trait KeyedSearches: Send + Sync {
    fn key_bytes(&self) -> usize;

    /// The states and the bytes of a table of about this many arrangements.
    fn table_size(&self, arrangements: u64) -> (u64, u64);

    fn search(
        &self,
        start: Start<'_>,
        blind: Blind,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Outcome<Slide>;

    /// Some solution of a start that is no goal, by following the least `score`.
    fn greedy(
        &self,
        start: Start<'_>,
        score: &dyn Fn(&Placement) -> u32,
        budget: &Budget<'_>,
    ) -> Option<Vec<Slide>>;

    /// All the shortest solutions of a start that has some.
    fn paths(&self, start: Start<'_>, budget: &Budget<'_>) -> Result<Paths<Slide>, Limit>;

    fn census(&self, start: &Placement, budget: &Budget<'_>) -> Census<Placement>;

    /// Counts from the goals that `start` reaches or, without one, from all.
    fn census_to_goal(
        &self,
        layout: &Layout,
        start: Option<&Placement>,
        budget: &Budget<'_>,
    ) -> Census<Placement>;

    /// Reads the table of distances, which is built first if need be.
    fn look_up(&self, start: Start<'_>, budget: &Budget<'_>) -> Outcome<Slide>;

    /// The placements that the same table has at one distance.
    fn layer(&self, layout: &Layout, distance: Length, budget: &Budget<'_>) -> Result<Layer, Limit>;
}

/// The placements at one distance from the goal.
pub(super) struct Layer {
    pub(super) count: usize,
    pub(super) get: Box<dyn Fn(usize) -> Placement>,
    /// The greatest distance that there is.
    pub(super) radius: Length,
}

pub(super) fn new(layout: &Layout, folding: Folding) -> Box<dyn KeyedSearches> {
    struct Boxing;
    impl WithKernel for Boxing {
        type Made = Box<dyn KeyedSearches>;

        fn make<const N: usize>(kernel: impl Kernel<N> + 'static) -> Self::Made
        where
            Key<N>: Width,
        {
            Box::new(Keyed { kernel: Arc::new(kernel), table: Cached::default() })
        }
    }
    kernel::choose::<Boxing>(layout, folding)
}

struct Keyed<const N: usize> {
    kernel: Arc<dyn Kernel<N>>,
    table: Cached<Distances<N>, DistancesBuild<N>>,
}

impl<const N: usize> Keyed<N>
where
    Key<N>: Width,
{
    /// The keys of the goals, unless there are more than `most`, or counting them takes more than `nodes`.
    fn goals(
        &self,
        layout: &Layout,
        (most, nodes): (usize, usize),
        budget: &Budget<'_>,
    ) -> Option<Vec<Key<N>>> {
        let goals = Arrangements::new(layout, Which::Goals, nodes, budget)
            .filter(|goals| goals.count() <= most as u128)?;
        let mut keys = Vec::with_capacity(goals.count() as usize);
        goals.for_each(|goal| keys.push(self.kernel.encode(goal)));
        Some(keys)
    }

    fn reach(
        &self,
        (layout, start): Start<'_>,
        blind: Blind,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Reached<Key<N>> {
        if layout.is_goal(start) {
            return Reached::Goal(0, None);
        }
        // Listing even one goal costs as much as a search of a small layout.
        let list = |most| (most >= 1024).then(|| self.goals(layout, (most, most / 16 + 64), budget))?;
        let ends = Ends { start: self.kernel.encode(start), goals: &list, is_two_ended: blind != Blind::Bfs };
        Key::searches().search(&*self.kernel, ends, budget, counters)
    }

    fn table(&self, layout: &Layout, budget: &Budget<'_>) -> Result<Arc<Distances<N>>, Limit> {
        self.table.get_or_build(budget, |paused| {
            let begin = || {
                let most = (budget.memory().free() / DistancesBuild::<N>::bytes(1)) as usize;
                let goals = self.goals(layout, (most, MOST_NODES), budget);
                budget.check_time()?;
                DistancesBuild::new(
                    (Key::searches().store)(Reversal::Same),
                    goals.ok_or(Limit::Memory)?,
                    budget,
                )
            };
            resume(paused, begin, |build| build.run(&*self.kernel, budget))?.finish(budget.memory())
        })
    }
}

impl<const N: usize> KeyedSearches for Keyed<N>
where
    Key<N>: Width,
{
    fn key_bytes(&self) -> usize {
        size_of::<Key<N>>()
    }

    fn table_size(&self, arrangements: u64) -> (u64, u64) {
        let states = arrangements >> Length::from(self.kernel.is_folded());
        (states, DistancesBuild::<N>::bytes(states))
    }

    fn search(
        &self,
        start: Start<'_>,
        blind: Blind,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Outcome<Slide> {
        self.reach(start, blind, budget, counters)
            .outcome(start.0, start.1, &|placement| self.kernel.encode(placement))
    }

    fn greedy(
        &self,
        (layout, start): Start<'_>,
        score: &dyn Fn(&Placement) -> u32,
        budget: &Budget<'_>,
    ) -> Option<Vec<Slide>> {
        let way = greedy::way(&*self.kernel, self.kernel.encode(start), score, budget)?;
        let length = way.len() - 1;
        Some(layout.follow(start, length as Length, &mut |left, child| {
            self.kernel.encode(child) == way[length - left as usize]
        }))
    }

    fn paths(&self, start: Start<'_>, budget: &Budget<'_>) -> Result<Paths<Slide>, Limit> {
        let canonical = &Budget { detail: Detail::Canonical, ..*budget };
        let reached = self.reach(start, Blind::Bidirectional, canonical, &mut Counters::default());
        let key = &|placement: &Placement| self.kernel.encode(placement);
        Searches::paths_along(reached, start.0, start.1, (key, &|_| true), budget)
    }

    fn census(&self, start: &Placement, budget: &Budget<'_>) -> Census<Placement> {
        Key::searches()
            .census(&*self.kernel, vec![self.kernel.encode(start)], budget)
            .map(|key| self.kernel.decode(&key))
    }

    fn census_to_goal(
        &self,
        layout: &Layout,
        start: Option<&Placement>,
        budget: &Budget<'_>,
    ) -> Census<Placement> {
        let (kernel, most) = (&*self.kernel, budget.memory().free() as usize / (4 * self.key_bytes()));
        let moves = &|parents: &[Key<N>], children: &mut Vec<Key<N>>, links: &mut Vec<Transition>| {
            for (parent, key) in (0..).zip(parents) {
                kernel.expand(Direction::Forward, std::slice::from_ref(key), children, None);
                links.resize(children.len(), Transition { parent, cost: 1 });
            }
        };
        let goals = &|keys: &[Key<N>], goals: &mut Vec<Key<N>>| {
            goals.extend(keys.iter().filter(|key| layout.is_goal(&kernel.decode(key))));
        };
        let census = match start {
            Some(start) => {
                let spread = Spread { moves, origins: vec![kernel.encode(start)], heap_bytes: 0 };
                (Key::searches().component)(spread, goals, budget).map(|all| all.census(budget))
            }
            None => (self.goals(layout, (most, MOST_NODES), budget))
                .map(|goals| Key::searches().census(kernel, goals, budget))
                .ok_or(budget.check_time().err().unwrap_or(Limit::Memory)),
        };
        census.unwrap_or_else(|limit| Census::empty(Some(limit))).map(|key| kernel.decode(&key))
    }

    fn look_up(&self, (layout, start): Start<'_>, budget: &Budget<'_>) -> Outcome<Slide> {
        let table = match self.table(layout, budget) {
            Ok(table) => table,
            Err(limit) => return Outcome::stopped(limit),
        };
        let distance = |placement: &Placement| table.get(&self.kernel.encode(placement));
        let Some(length) = distance(start) else { return Outcome::Unsolvable(Proof::Exhausted) };

        let downhill = || layout.follow(start, length, &mut |left, child| distance(child) == Some(left));
        Outcome::at_distance(length, budget, downhill)
    }

    fn layer(&self, layout: &Layout, distance: Length, budget: &Budget<'_>) -> Result<Layer, Limit> {
        let (table, kernel) = (self.table(layout, budget)?, self.kernel.clone());
        let keys = table.states_at(distance);
        Ok(Layer {
            count: keys.len(),
            get: Box::new(move |index| kernel.decode(&keys[index])),
            radius: table.radius(),
        })
    }
}
