//! The kernels of IDA* for a sliding puzzle: linear conflicts, and then pattern databases as they pay.

use std::sync::Arc;

use crate::{
    Case, ConflictBoard, Direction, Frame, MoveOrder, PatternSpace, Placement, Redundancy, Shape, Target,
};
use fewest_encoding::cpu::accelerated;
use fewest_ida::{Automaton, Deepening, StagedSearch};
use fewest_space::{Budget, Detail, Outcome, Proof};

use super::builder::{Partitions, TileBuilder};
use fewest_engine::tables::Tier;
use fewest_engine::{Ida, Job, Key, pays};

/// The price of finding the redundant sequences up to each length, in nodes.
const PRUNING: [(u64, u32); 4] = [(0, 6), (300_000, 10), (5_000_000, 12), (40_000_000, 14)];
/// An iteration of fewer nodes is not worth a look for stronger tables.
const TINY_ITERATION: u64 = 10_000;
/// Partitions are compared before an iteration of this many nodes, and again after this much growth.
const FIRST_CHOICE: u64 = 1 << 23;
const CHOICE_GROWTH: u64 = 256;

/// The partition in use, where the tables have several, and the forecast at which to compare them.
#[derive(Clone, Copy)]
pub(super) struct PartitionChoice {
    partition: usize,
    next: u64,
}

impl Default for PartitionChoice {
    fn default() -> Self {
        Self { partition: 0, next: FIRST_CHOICE }
    }
}

/// The deepest automaton that `nodes` of search have paid for.
fn automaton(shape: Shape, order: MoveOrder, nodes: u64, job: &Job<'_>) -> Arc<Automaton> {
    let paid = PRUNING.into_iter().rev().filter(|&(price, _)| pays(nodes, price));
    let mut made = paid.filter_map(|(price, longest)| {
        let (cache, redundancy) = (job.engine.cache(), Redundancy::new(shape, order, longest));
        let (key, make) = (Key::new(redundancy), || Automaton::new(4, redundancy.sequences()));
        if price == 0 {
            return Some(cache.get(&key, make));
        }
        // While one thread makes it, the others go on with the one before.
        let within_memory = || job.budget.memory().lease(redundancy.bytes()).ok().map(|_lease| make());
        cache.entry::<_, ()>(&key).get_or_try(within_memory)
    });
    made.next().unwrap_or_default()
}

/// The kernel for a board that has no pattern databases.
pub(super) fn with_conflicts(case: &Case, ida: &mut Ida<'_, '_>) -> Option<Outcome<Direction>> {
    let best = |ida: &Ida<'_, '_>| automaton(case.shape(), case.order(), ida.job.counters.generated, ida.job);
    let (board, automaton) = (ConflictBoard::new(case), best(ida));
    let outcome = ida.run(
        |deepening, budget, counters| deepening.iterate(&board, &automaton, budget, counters),
        |ida| Arc::ptr_eq(&best(ida), &automaton),
    );
    Some(outcome?.map(|step| case.order()[step]))
}

/// The kernel for a board that has a standard form.
pub(super) fn with_patterns(
    case: &Case,
    frame: &Frame,
    choice: &mut PartitionChoice,
    ida: &mut Ida<'_, '_>,
) -> Option<Outcome<Direction>> {
    let Some(start) = frame.place(case) else { return Some(Outcome::Unsolvable(Proof::Parity)) };
    // One automaton serves every orientation of a goal, unless the order of moves matters.
    let order =
        if ida.job.budget.detail == Detail::Canonical { frame.order(case.order()) } else { Direction::ALL };
    let (target, kernel) = (frame.target(), Kernel::best(frame.target(), order, ida));
    let outcome = match &kernel.tier {
        None => {
            let board = ConflictBoard::new(&target.case(&start).with_order(order));
            ida.run(
                |deepening, budget, counters| deepening.iterate(&board, &kernel.automaton, budget, counters),
                |ida| kernel.is_still_best(*choice, ida),
            )
        }
        Some(tier) => {
            let staged = match (tier.tables[0].len(), target.views()) {
                (2, 1) => Kernel::staged::<2, 1>,
                (2, _) => Kernel::staged::<2, 2>,
                (3, 1) => Kernel::staged::<3, 1>,
                (3, _) => Kernel::staged::<3, 2>,
                (4, 1) => Kernel::staged::<4, 1>,
                (4, _) => Kernel::staged::<4, 2>,
                (_, 1) => Kernel::staged::<5, 1>,
                (_, _) => Kernel::staged::<5, 2>,
            };
            staged(&kernel, &tier.tables, &start, choice, ida)
        }
    };
    Some(outcome?.map(|step| order[step]).map(frame.restore()))
}

/// What the iterations of a case in standard form run on.
struct Kernel {
    target: Target,
    order: MoveOrder,
    tier: Option<Arc<Tier<Partitions>>>,
    automaton: Arc<Automaton>,
}

impl Kernel {
    fn best(target: Target, order: MoveOrder, ida: &mut Ida<'_, '_>) -> Self {
        let tier = ida.tables::<TileBuilder>(&target);
        let nodes = ida.shared_nodes() + ida.deepening.forecast() / 2;
        Self { target, order, tier, automaton: automaton(target.shape, order, nodes, ida.job) }
    }

    fn is_still_best(&self, choice: PartitionChoice, ida: &mut Ida<'_, '_>) -> bool {
        if ida.deepening.forecast() < TINY_ITERATION
            || ida.job.budget.check_length(ida.deepening.threshold()).is_err()
        {
            return true;
        }
        let (best, index) = (Self::best(self.target, self.order, ida), |kernel: &Self| {
            kernel.tier.as_ref().map(|tier| tier.index)
        });
        index(&best) == index(self)
            && Arc::ptr_eq(&best.automaton, &self.automaton)
            && !self.is_time_to_choose(choice, ida)
    }

    fn is_time_to_choose(&self, choice: PartitionChoice, ida: &Ida<'_, '_>) -> bool {
        ida.deepening.forecast() >= choice.next
            && self.tier.as_ref().is_some_and(|tier| tier.tables.len() > 1)
    }

    fn staged<const PARTS: usize, const VIEWS: usize>(
        &self,
        partitions: &Partitions,
        start: &Placement,
        choice: &mut PartitionChoice,
        ida: &mut Ida<'_, '_>,
    ) -> Option<Outcome<usize>> {
        let prepare = |partition: usize| {
            let databases = <&[_; PARTS]>::try_from(&partitions[partition][..])
                .expect("a partition has two to five patterns");
            let space = PatternSpace::<PARTS, VIEWS>::new(databases, self.order);
            let root = accelerated(
                #[inline(always)]
                || space.node(start),
            );
            (space, root)
        };
        if self.is_time_to_choose(*choice, ida) {
            // An iteration that is two steps back costs a fiftieth of the next, and foretells it.
            let (threshold, Job { budget, counters, .. }) =
                (ida.deepening.threshold().saturating_sub(4), &mut *ida.job);
            let budget = Budget { detail: Detail::Canonical, ..*budget };
            let cost = |&partition: &usize| {
                let ((space, root), before) = (prepare(partition), counters.generated);
                StagedSearch::new(&space, root, &self.automaton).iterate(
                    &mut Deepening::at(threshold),
                    &budget,
                    counters,
                );
                counters.generated - before
            };
            choice.partition = (0..partitions.len()).min_by_key(cost).unwrap_or_default();
            choice.next = ida.deepening.forecast().saturating_mul(CHOICE_GROWTH);
        }
        let (space, root) = prepare(choice.partition);
        let mut search = StagedSearch::new(&space, root, &self.automaton);
        ida.run(
            |deepening, budget, counters| search.iterate(deepening, budget, counters),
            |ida| self.is_still_best(*choice, ida),
        )
    }
}
