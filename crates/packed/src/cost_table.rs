//! The cost from every state of a small space to its goals, where moves differ in cost and can be undone.

use std::collections::BTreeMap;

use fewest_space::{Budget, Length, Limit, Outcome, Pages, Proof, Reversible};

/// One more than the cost of each rank, so that untouched pages mean that no goal can be reached.
pub(crate) struct CostTable(Pages<u32>);

type Rank<'a, S> = &'a dyn Fn(&<S as fewest_space::Space>::State) -> u64;

impl CostTable {
    /// One thread builds it, and cannot take it up again, so larger spaces have none.
    pub(crate) const MOST_RANKS: u64 = 1 << 24;

    /// The memory of its build.
    pub(crate) fn bytes<S: Reversible>(ranks: u64) -> u64 {
        ranks.saturating_mul(4 + 2 * size_of::<S::State>() as u64)
    }

    /// Dijkstra's method from the goals. Costs past 32 bits end as [`Limit::Memory`].
    pub(crate) fn new<S: Reversible>(
        space: &S,
        (ranks, rank): (u64, Rank<'_, S>),
        goals: Vec<S::State>,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let mut entries = Pages::<u32>::zeroed(budget.memory(), ranks)?;
        let _lease = budget.memory().lease(Self::bytes::<S>(ranks) - 4 * ranks)?;
        goals.iter().for_each(|goal| entries[rank(goal) as usize] = 1);
        let (mut open, mut fits) = (BTreeMap::from([(1_u32, goals)]), true);
        while let Some((entry, states)) = open.pop_first().filter(|_| fits) {
            budget.check_time()?;
            for state in states {
                if entries[rank(&state) as usize] < entry {
                    continue;
                }
                space.successors(&state, |step, parent| {
                    let Ok(through) = u32::try_from(space.cost(&step).saturating_add(entry.into())) else {
                        return fits = false;
                    };
                    let known = &mut entries[rank(&parent) as usize];
                    if *known == 0 || through < *known {
                        *known = through;
                        open.entry(through).or_default().push(parent);
                    }
                });
            }
        }
        if fits { Ok(Self(entries)) } else { Err(Limit::Memory) }
    }

    /// The first cheapest solution in move order. No move may be free.
    pub(crate) fn solve<S: Reversible>(
        &self,
        space: &S,
        start: &S::State,
        rank: Rank<'_, S>,
        budget: &Budget<'_>,
    ) -> Outcome<S::Move> {
        let cost = |state: &S::State| self.0[rank(state) as usize].checked_sub(1).map(Length::from);
        let Some(length) = cost(start) else { return Outcome::Unsolvable(Proof::Exhausted) };
        let downhill = || {
            let (mut moves, mut state, mut left) = (Vec::new(), start.clone(), length);
            while left > 0 {
                let mut first = None;
                space.successors(&state, |step, child| {
                    let rest =
                        cost(&child).filter(|rest| rest + space.cost(&step) == left && first.is_none());
                    first = rest.map(|rest| (step, child, rest)).or(first.take());
                });
                let step;
                (step, state, left) = first.expect("a cheapest path has a next state");
                moves.push(step);
            }
            moves
        };
        Outcome::at_distance(length, budget, downhill)
    }
}
