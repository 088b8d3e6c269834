//! The distance from every state of a space to one set of goals.

use fewest_space::{Budget, Goal, Limit, Memory, Outcome, Pages, Proof, Ranked, Reversible};

use crate::two_bit::{Direction, TwoBitWalk};

/// Two bytes for each rank.
#[derive(Debug)]
pub struct DistanceTable {
    /// One more than the distance, so that untouched pages mean that no goal can be reached.
    entries: Pages<u16>,
}

impl DistanceTable {
    /// The fewest moves from the state that has `rank`, unless it cannot reach a goal.
    #[inline]
    pub fn distance(&self, rank: u64) -> Option<u32> {
        self.entries[rank as usize].checked_sub(1).map(u32::from)
    }

    /// The first shortest solution in move order. `space` ranks as the one that the table was built on.
    #[inline]
    pub fn solve<S: Ranked>(&self, space: &S, start: &S::State, budget: &Budget<'_>) -> Outcome<S::Move> {
        let Some(length) = self.distance(space.rank(start)) else {
            return Outcome::Unsolvable(Proof::Exhausted);
        };
        if let Err(limit) = budget.check_length(length) {
            return Outcome::Stopped { limit, lower_bound: length };
        }
        let downhill =
            || space.follow(start, length, |left, child| self.distance(space.rank(child)) == Some(left));
        Outcome::Solved { length, moves: budget.wants_moves().then(downhill) }
    }
}

/// A [`DistanceTable`] in the making, by a search backwards from the goals.
pub struct TableBuild {
    entries: Pages<u16>,
    walk: TwoBitWalk,
}

impl TableBuild {
    /// The memory that a build takes.
    pub fn bytes(ranks: u64) -> u64 {
        ranks.saturating_mul(2).saturating_add(ranks / 4)
    }

    /// Enters the goals.
    pub fn new<S: Ranked>(space: &S, goal: &impl Goal<S::State>, memory: &Memory) -> Result<Self, Limit> {
        let entries = Pages::zeroed(memory, space.size())?;
        let mut build = Self { entries, walk: TwoBitWalk::new(space.size(), Direction::Backward, memory)? };
        goal.for_each(|state| build.walk.seed(space.rank(&state)));
        build.enter_layer().map(|()| build)
    }

    /// Goes on to the end or to a limit. Distances past 65,534 do not fit, and end as [`Limit::Memory`].
    pub fn run<S: Ranked + Reversible>(&mut self, space: &S, budget: &Budget<'_>) -> Result<(), Limit> {
        while self.walk.len() > 0 {
            self.walk.advance(space, budget)?;
            self.enter_layer()?;
        }
        Ok(())
    }

    /// The table, once [`TableBuild::run`] has succeeded.
    pub fn finish(self) -> DistanceTable {
        DistanceTable { entries: self.entries }
    }

    fn enter_layer(&mut self) -> Result<(), Limit> {
        let entry = u16::try_from(self.walk.depth() + 1).map_err(|_| Limit::Memory)?;
        let entries = &mut *self.entries;
        self.walk.ranks().for_each(|rank| entries[rank as usize] = entry);
        Ok(())
    }
}
