//! The cost from every state of a small space to its goals, where moves differ in cost and can be undone.

use fewest_best_first::CostTable;
use fewest_engine::resume;
use fewest_space::{Budget, Length, Limit, Outcome, Pages, Proof, Ranks, Reversible};

/// The entries of a [`CostTable`] of all ranks, none of which was too great to fit.
pub(crate) struct ExactCosts(Pages<u64>);

type Rank<'a, S> = &'a dyn Fn(&<S as fewest_space::Space>::State) -> u64;

impl ExactCosts {
    /// One thread builds it, so larger spaces have none.
    pub(crate) const MOST_RANKS: u64 = 1 << 24;

    /// Costs past 16 bits end as [`Limit::Memory`], which leaves the case to a search.
    pub(crate) fn new<S: Reversible>(
        space: &S,
        Ranks { size, code, .. }: &Ranks<'_, S::State>,
        goals: &mut dyn Iterator<Item = S::State>,
        paused: &mut Option<CostTable>,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let before = |rank, parents: &mut Vec<(u64, u32)>| {
            space.successors(&code.state(&rank), |step, parent| {
                parents.push((code.key(parent), space.cost(&step).min(u16::MAX.into()) as u32));
            });
        };
        let begin = || CostTable::new(*size, 1, goals.map(|goal| code.key(goal)), budget.memory());
        let table = Self(resume(paused, begin, |table| table.run(budget, before))?.finish());
        if table.entries().contains(&u16::MAX) { Err(Limit::Memory) } else { Ok(table) }
    }

    fn entries(&self) -> &[u16] {
        bytemuck::cast_slice(&self.0)
    }

    /// The first cheapest solution in move order. No move may be free.
    pub(crate) fn solve<S: Reversible>(
        &self,
        space: &S,
        start: &S::State,
        rank: Rank<'_, S>,
        budget: &Budget<'_>,
    ) -> Outcome<S::Move> {
        let cost = |state: &S::State| self.entries()[rank(state) as usize].checked_sub(1).map(Length::from);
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
