//! The distance from every state of a space to one set of goals.

use fewest_space::{Budget, Direction, Graph, Length, Limit, Outcome, Pages, Proof, Space};

use crate::two_bit::TwoBitWalk;

/// One more than the distance of each rank, so that untouched pages mean that no goal can be reached.
#[derive(Debug)]
pub struct DistanceTable {
    low_bytes: Pages<u8>,
    /// Empty unless the space is that deep. A table of half the size is likelier to stay in the cache.
    high_bytes: Pages<u8>,
}

impl DistanceTable {
    /// The fewest moves from the state that has `rank`, unless it cannot reach a goal.
    #[inline(always)]
    pub fn distance(&self, rank: u64) -> Option<Length> {
        let bytes = [self.low_bytes[rank as usize], self.high_bytes.get(rank as usize).copied().unwrap_or(0)];
        u16::from_le_bytes(bytes).checked_sub(1).map(Length::from)
    }

    /// The first shortest solution in move order. `rank` numbers the states as the table does.
    pub fn solve<S: Space>(
        &self,
        space: &S,
        start: &S::State,
        rank: &dyn Fn(&S::State) -> u64,
        budget: &Budget<'_>,
    ) -> Outcome<S::Move> {
        let Some(length) = self.distance(rank(start)) else { return Outcome::Unsolvable(Proof::Exhausted) };
        let downhill =
            || space.follow(start, length, &mut |left, child| self.distance(rank(child)) == Some(left));
        Outcome::at_distance(length, budget, downhill)
    }
}

/// A [`DistanceTable`] in the making, by a search backwards from the goals.
pub struct TableBuild {
    table: DistanceTable,
    walk: TwoBitWalk,
}

impl TableBuild {
    /// The memory that a build takes, in a space less than 255 moves deep.
    pub fn bytes(ranks: u64) -> u64 {
        ranks.saturating_add(ranks / 4)
    }

    /// Enters the goals.
    pub fn new(ranks: u64, goals: &mut dyn Iterator<Item = u64>, budget: &Budget<'_>) -> Result<Self, Limit> {
        let memory = budget.memory();
        let table =
            DistanceTable { low_bytes: Pages::zeroed(memory, ranks)?, high_bytes: Pages::zeroed(memory, 0)? };
        let mut build = Self { table, walk: TwoBitWalk::new(ranks, Direction::Backward, memory)? };
        goals.for_each(|goal| build.walk.seed(goal));
        build.enter_layer(budget).map(|()| build)
    }

    /// Goes on to the end or to a limit. Distances past 65,534 do not fit, and end as [`Limit::Memory`].
    pub fn run(&mut self, graph: &dyn Graph<u64>, budget: &Budget<'_>) -> Result<(), Limit> {
        while self.walk.len() > 0 {
            self.walk.advance(graph, budget)?;
            self.enter_layer(budget)?;
        }
        Ok(())
    }

    /// The table, once [`TableBuild::run`] has succeeded.
    pub fn finish(self) -> DistanceTable {
        self.table
    }

    fn enter_layer(&mut self, budget: &Budget<'_>) -> Result<(), Limit> {
        let [low, high] = u16::try_from(self.walk.depth() + 1).map_err(|_| Limit::Memory)?.to_le_bytes();
        let DistanceTable { low_bytes, high_bytes } = &mut self.table;
        if high > 0 && high_bytes.is_empty() {
            *high_bytes = Pages::zeroed(budget.memory(), low_bytes.len() as u64)?;
        }
        for (bytes, byte) in [(&mut **low_bytes, low), (&mut **high_bytes, high)] {
            if byte > 0 {
                self.walk.enter(bytes, byte, budget.threads());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use fewest_space::{Detail, Resources};

    use super::*;

    /// Each number leads to the one below.
    struct Countdown;

    impl Graph<u64> for Countdown {
        fn expand(
            &self,
            direction: Direction,
            numbers: &[u64],
            found: &mut Vec<u64>,
            _: Option<&mut Vec<u64>>,
        ) {
            let step = if direction == Direction::Forward { -1 } else { 1 };
            found.extend(
                numbers.iter().map(|number| number.wrapping_add_signed(step)).filter(|&number| number < 700),
            );
        }
    }

    #[test]
    fn distances_outgrow_a_byte() {
        let resources = Resources::new(1 << 20, NonZeroUsize::MIN);
        let mut build =
            TableBuild::new(700, &mut [10].into_iter(), &resources.budget(Detail::Length)).unwrap();
        build.run(&Countdown, &resources.budget(Detail::Length)).unwrap();
        let table = build.finish();
        assert!((0..700).all(|number| table.distance(number) == number.checked_sub(10)));
    }
}
