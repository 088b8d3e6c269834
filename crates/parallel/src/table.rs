//! The distance from every state of a space to one set of goals.

use fewest_space::{Budget, Goal, Limit, Outcome, Pages, Proof, Ranked, Reversible};

use crate::two_bit::{self, Direction, TwoBitWalk};

/// Two bytes for each rank.
#[derive(Debug)]
pub struct DistanceTable {
    /// One more than the distance, so that untouched pages mean that no goal can be reached.
    entries: Pages<u16>,
}

impl DistanceTable {
    /// The memory that a build takes.
    pub fn bytes_to_build(ranks: u64) -> u64 {
        ranks.saturating_mul(2).saturating_add(ranks / 4)
    }

    /// Searches backwards from the goals. Distances past 65,534 do not fit, and end as [`Limit::Memory`].
    pub fn build<S: Ranked + Reversible>(
        space: &S,
        goal: &impl Goal<S::State>,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let mut entries = Pages::zeroed(budget.memory(), space.size())?;
        let mut cells = two_bit::cells(space.size(), budget)?;
        let mut walk = TwoBitWalk::new(space, Direction::Backward, cells.atomic(), budget);
        goal.for_each(|state| walk.seed(&state));
        let mut entry = 0_u16;
        while walk.len() > 0 {
            entry = entry.checked_add(1).ok_or(Limit::Memory)?;
            let slots = &mut *entries;
            walk.ranks().for_each(|rank| slots[rank as usize] = entry);
            walk.advance()?;
        }
        Ok(Self { entries })
    }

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
