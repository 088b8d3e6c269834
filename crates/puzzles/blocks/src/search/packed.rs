//! The breadth-first searches of one layout, whatever the width of its keys.

use std::sync::Arc;

use fewest_engine::{Cached, Paths, resume};
use fewest_parallel::frontier::{self, Distances, DistancesBuild, Ends, Key, Ways};
use fewest_space::{Budget, Census, Counters, Detail, Length, Limit, Outcome, Proof, Space};

use super::greedy;
use crate::Slide;
use crate::arrangements::{Arrangements, MOST_NODES, Which};
use crate::kernel::{self, Folding, Kernel, WithKernel};
use crate::layout::{Layout, Placement};

/// From where a search grows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Growth {
    FromStart,
    /// From the goals too, once they are fewer than the states of a layer.
    FromBothEnds,
}

/// A layout, and a start in it.
pub(super) type Start<'a> = (&'a Layout, &'a Placement);

pub(super) trait Packed: Send + Sync {
    fn key_bytes(&self) -> u64;

    /// The states and the bytes of a table of about this many arrangements.
    fn table_size(&self, arrangements: u64) -> (u64, u64);

    fn search(
        &self,
        start: Start<'_>,
        growth: Growth,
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

pub(super) fn new(layout: &Layout, folding: Folding) -> Box<dyn Packed> {
    struct Boxing;
    impl WithKernel for Boxing {
        type Made = Box<dyn Packed>;

        fn make<const N: usize>(kernel: impl Kernel<N> + 'static) -> Self::Made {
            Box::new(Keyed { kernel: Arc::new(kernel), table: Cached::default() })
        }
    }
    kernel::choose::<Boxing>(layout, folding)
}

struct Keyed<const N: usize> {
    kernel: Arc<dyn Kernel<N>>,
    table: Cached<Distances<N>, DistancesBuild<N>>,
}

impl<const N: usize> Keyed<N> {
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

    fn ways(
        &self,
        (layout, start): Start<'_>,
        growth: Growth,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<(Length, Option<Ways<N>>), Outcome<Slide>> {
        if layout.is_goal(start) {
            return Ok((0, None));
        }
        let goals = &|most| {
            (growth == Growth::FromBothEnds).then(|| self.goals(layout, (most, most / 16 + 64), budget))?
        };
        frontier::search(&*self.kernel, Ends { start: self.kernel.encode(start), goals }, budget, counters)
    }

    fn table(&self, layout: &Layout, budget: &Budget<'_>) -> Result<Arc<Distances<N>>, Limit> {
        self.table.get_or_build(budget, |paused| {
            let begin = || {
                let most = (budget.memory().free() / DistancesBuild::<N>::bytes(1)) as usize;
                let goals = self.goals(layout, (most, MOST_NODES), budget);
                budget.check_time()?;
                DistancesBuild::new(goals.ok_or(Limit::Memory)?, budget.memory())
            };
            resume(paused, begin, |build| build.run(&*self.kernel, budget))?.finish(budget.memory())
        })
    }
}

impl<const N: usize> Packed for Keyed<N> {
    fn key_bytes(&self) -> u64 {
        size_of::<Key<N>>() as u64
    }

    fn table_size(&self, arrangements: u64) -> (u64, u64) {
        let states = arrangements >> Length::from(self.kernel.is_folded());
        (states, DistancesBuild::<N>::bytes(states))
    }

    fn search(
        &self,
        start: Start<'_>,
        growth: Growth,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Outcome<Slide> {
        match self.ways(start, growth, budget, counters) {
            Ok((0, _)) => Outcome::solved(Vec::new()),
            Ok((length, ways)) => {
                let follow = |ways: Ways<N>| {
                    start.0.follow(start.1, length, |left, child| {
                        ways.contains(left, &self.kernel.encode(child))
                    })
                };
                Outcome::Solved { length, moves: ways.map(follow) }
            }
            Err(outcome) => outcome,
        }
    }

    fn greedy(
        &self,
        (layout, start): Start<'_>,
        score: &dyn Fn(&Placement) -> u32,
        budget: &Budget<'_>,
    ) -> Option<Vec<Slide>> {
        let way = greedy::way(&*self.kernel, self.kernel.encode(start), score, budget)?;
        let length = way.len() - 1;
        Some(layout.follow(start, length as Length, |left, child| {
            self.kernel.encode(child) == way[length - left as usize]
        }))
    }

    fn paths(&self, start: Start<'_>, budget: &Budget<'_>) -> Result<Paths<Slide>, Limit> {
        let budget = &Budget { detail: Detail::Canonical, ..*budget };
        let (length, ways) = match self.ways(start, Growth::FromBothEnds, budget, &mut Counters::default()) {
            Ok(found) => found,
            Err(Outcome::Stopped { limit, .. }) => return Err(limit),
            Err(_) => unreachable!("the case was solved before"),
        };
        Paths::new(start.1.clone(), length, budget, |placement, left, visit| {
            start.0.successors(placement, |slide, child| {
                if ways.as_ref().is_some_and(|ways| ways.contains(left - 1, &self.kernel.encode(&child))) {
                    visit(slide, left - 1, child.clone(), child);
                }
            });
            Ok(())
        })
    }

    fn census(&self, start: &Placement, budget: &Budget<'_>) -> Census<Placement> {
        frontier::census(&*self.kernel, self.kernel.encode(start), budget).map(|key| self.kernel.decode(&key))
    }

    fn look_up(&self, (layout, start): Start<'_>, budget: &Budget<'_>) -> Outcome<Slide> {
        let table = match self.table(layout, budget) {
            Ok(table) => table,
            Err(limit) => return Outcome::stopped(limit),
        };
        let distance = |placement: &Placement| table.get(&self.kernel.encode(placement));
        let Some(length) = distance(start) else { return Outcome::Unsolvable(Proof::Exhausted) };

        let downhill = || layout.follow(start, length, |left, child| distance(child) == Some(left));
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
