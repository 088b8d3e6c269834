//! A pattern database whose moves have costs, by Dijkstra's method backwards from the goals.

use fewest_encoding::cpu::prefetch;
use fewest_space::{Budget, Lease, Limit, Memory, Pages};

use crate::buckets::Buckets;

/// A table in the making, which can be left at a deadline and taken up again.
///
/// States are numbered, and each run of `block` of them shares an entry of 16 bits: one more than their least
/// cost, or 0 where no goal can be reached. A cost that does not fit is entered as the greatest that does.
pub struct CostTable {
    costs: Pages<u16>,
    entries: Pages<u64>,
    block: usize,
    open: Buckets<u32>,
    layer: Vec<u32>,
    cost: u32,
    _lease: Lease,
}

impl CostTable {
    /// The memory of a build.
    pub fn bytes(states: u64) -> u64 {
        states.saturating_mul(6)
    }

    /// A table that holds just its goals.
    pub fn new(
        states: u64,
        block: u64,
        goals: impl Iterator<Item = u64>,
        memory: &Memory,
    ) -> Result<Self, Limit> {
        u32::try_from(states).map_err(|_| Limit::Memory)?;
        let (mut costs, entries) =
            (Pages::zeroed(memory, states)?, Pages::zeroed(memory, (states / block).div_ceil(4))?);
        let layer = goals.inspect(|&goal| costs[goal as usize] = 1).map(|goal| goal as u32).collect();
        Ok(Self {
            costs,
            entries,
            block: block as usize,
            open: Buckets::default(),
            layer,
            cost: 1,
            _lease: memory.lease(2 * states)?,
        })
    }

    /// Goes on to the end or to the deadline. `before` lists the states that have a move to one, with its cost.
    #[inline(always)]
    pub fn run(
        &mut self,
        budget: &Budget<'_>,
        before: impl Fn(u64, &mut Vec<(u64, u32)>),
    ) -> Result<(), Limit> {
        const BATCH: usize = 64;
        let (costs, entries, mut parents) =
            (&mut *self.costs, bytemuck::cast_slice_mut::<u64, u16>(&mut self.entries), Vec::new());
        loop {
            while !self.layer.is_empty() {
                budget.check_time()?;
                for state in
                    self.layer.drain(self.layer.len().saturating_sub(BATCH)..).map(|state| state as usize)
                {
                    if u32::from(costs[state]) == self.cost {
                        let (entry, known) = (&mut entries[state / self.block], parents.len());
                        *entry = if *entry == 0 { self.cost as u16 } else { *entry };
                        before(state as u64, &mut parents);
                        parents[known..].iter().for_each(|&(parent, _)| prefetch(costs, parent as usize));
                    }
                }
                for (parent, step) in parents.drain(..) {
                    let (known, cost) =
                        (&mut costs[parent as usize], (self.cost + step).min(u16::MAX.into()));
                    if *known == 0 || cost < u32::from(*known) {
                        *known = cost as u16;
                        self.open.push(cost.into(), parent as u32);
                    }
                }
            }
            let Some(cost) = self.open.pop(&mut self.layer) else { return Ok(()) };
            // States in order have their parents near each other.
            self.layer.sort_unstable();
            self.cost = cost as u32;
        }
    }

    /// The entries, four to a word, once [`CostTable::run`] has succeeded.
    pub fn finish(self) -> Pages<u64> {
        self.entries
    }
}
