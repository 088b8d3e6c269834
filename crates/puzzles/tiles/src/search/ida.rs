//! The kernels of IDA* for a sliding puzzle: linear conflicts, and then pattern databases as they pay.

use std::sync::Arc;

use fewest_engine::tables::Tier;
use fewest_engine::{Ida, IdaFn, Job, Key, pays};
use fewest_ida::{Automaton, StagedPosition};
use fewest_space::{Detail, Outcome, Proof};

use super::builder::{Partitions, TileBuilder};

use crate::search::choice;
use crate::search::choice::Chooser;
use crate::{Case, ConflictBoard, Direction, Frame, MoveOrder, PatternSpace, Placement, Redundancy, Target};

/// The price of finding the redundant sequences up to each length, in nodes.
const PRUNING: [(u64, u32); 4] = [(0, 6), (300_000, 10), (5_000_000, 12), (40_000_000, 14)];
/// An iteration of fewer nodes is not worth a look for stronger tables.
const TINY_ITERATION: u64 = 10_000;

/// The deepest automaton that `nodes` of search have paid for.
pub(crate) fn automaton(up_to: impl Fn(u32) -> Redundancy, nodes: u64, job: &Job<'_>) -> Arc<Automaton> {
    let paid = PRUNING.into_iter().rev().filter(|&(price, _)| pays(nodes, price));
    let mut made = paid.filter_map(|(price, longest)| {
        let (cache, redundancy) = (job.engine.cache(), up_to(longest));
        let (key, make) = (Key::new(redundancy), || redundancy.automaton());
        if price == 0 {
            return Some(cache.get(&key, make));
        }
        // While one thread makes it, the others go on with the one before.
        let within_memory = || job.budget.memory().lease(redundancy.bytes()).ok().map(|_lease| make());
        cache.entry::<_, ()>(&key).get_or_try(within_memory)
    });
    made.next().unwrap_or_default()
}

/// IDA* for distinct tiles, if the board has a standard form.
pub(super) fn on_own_tables(case: Case) -> Option<IdaFn<'static, Direction>> {
    let (frame, mut chooser) = (super::frame(case.goal(), true)?, Chooser::default());
    Some(Box::new(move |ida| with_patterns(&case, &frame, &mut chooser, ida)))
}

/// IDA* for a board that has no standard form: on borrowed tables if any serve it, and else on linear conflicts.
pub(super) fn without_frame(case: &Case) -> IdaFn<'_, Direction> {
    let mut borrowed = None;
    Box::new(move |ida| {
        let engine = ida.job.engine;
        let borrow =
            || case.told_apart().and_then(on_own_tables).or_else(|| super::modelled::ida(case, engine));
        match borrowed.get_or_insert_with(|| (!case.has_distinct_tiles()).then(borrow).flatten()) {
            Some(search) if ida.may_renumber() => search(ida),
            _ => with_conflicts(case, ida),
        }
    })
}

fn with_conflicts(case: &Case, ida: &mut Ida<'_, '_>) -> Option<Outcome<Direction>> {
    let up_to = |longest| Redundancy::new(case.shape(), case.order(), longest);
    let best = |ida: &Ida<'_, '_>| automaton(up_to, ida.job.counters.generated, ida.job);
    let (board, automaton) = (ConflictBoard::new(case), best(ida));
    let outcome = ida.run_from(&board, &automaton, |ida| Arc::ptr_eq(&best(ida), &automaton));
    Some(outcome?.map(|step| case.order()[step]))
}

/// The kernel for a board that has a standard form.
fn with_patterns(
    case: &Case,
    frame: &Frame,
    chooser: &mut Chooser,
    ida: &mut Ida<'_, '_>,
) -> Option<Outcome<Direction>> {
    let Some(start) = frame.place(case) else { return Some(Outcome::Unsolvable(Proof::Parity)) };
    // One automaton serves every orientation of a goal, unless the order of moves matters.
    let order =
        if ida.job.budget.detail == Detail::Canonical { frame.order(case.order()) } else { Direction::ALL };
    let (target, equipment) = (frame.target(), Equipment::best(frame.target(), order, ida));
    let outcome = match &equipment.tier {
        None => {
            let board = ConflictBoard::new(&target.case(&start).with_order(order));
            ida.run_from(&board, &equipment.automaton, |ida| equipment.is_still_best(ida))
        }
        Some(tier) if choice::is_for(target, &tier.tables) => {
            return chooser.run(case, (frame, start, &tier.tables), &equipment, ida);
        }
        Some(tier) => {
            let staged = match (tier.tables[0].len(), target.views().max(tier.tables.len())) {
                (2, 1) => Equipment::staged::<2, 1>,
                (2, _) => Equipment::staged::<2, 2>,
                (3, 1) => Equipment::staged::<3, 1>,
                (3, _) => Equipment::staged::<3, 2>,
                (4, 1) => Equipment::staged::<4, 1>,
                (4, _) => Equipment::staged::<4, 2>,
                (_, 1) => Equipment::staged::<5, 1>,
                (_, _) => Equipment::staged::<5, 2>,
            };
            staged(&equipment, &tier.tables, &start, ida)
        }
    };
    Some(outcome?.map(|step| order[step]).map(frame.restore()))
}

/// What the iterations of a case in standard form run on.
pub(super) struct Equipment {
    target: Target,
    pub(super) order: MoveOrder,
    tier: Option<Arc<Tier<Partitions>>>,
    pub(super) automaton: Arc<Automaton>,
}

impl Equipment {
    fn best(target: Target, order: MoveOrder, ida: &mut Ida<'_, '_>) -> Self {
        let tier = ida.tables::<TileBuilder>(&target);
        let nodes = ida.shared_nodes() + ida.deepening.forecast() / 2;
        Self {
            target,
            order,
            tier,
            automaton: automaton(|longest| Redundancy::new(target.shape, order, longest), nodes, ida.job),
        }
    }

    pub(super) fn is_still_best(&self, ida: &mut Ida<'_, '_>) -> bool {
        if ida.deepening.forecast() < TINY_ITERATION
            || ida.job.budget.check_length(ida.deepening.threshold()).is_err()
        {
            return true;
        }
        let (best, index) = (Self::best(self.target, self.order, ida), |equipment: &Self| {
            equipment.tier.as_ref().map(|tier| tier.index)
        });
        index(&best) == index(self) && Arc::ptr_eq(&best.automaton, &self.automaton)
    }

    fn staged<const PARTS: usize, const VIEWS: usize>(
        &self,
        partitions: &Partitions,
        start: &Placement,
        ida: &mut Ida<'_, '_>,
    ) -> Option<Outcome<usize>> {
        let databases = |place: usize| {
            <&[_; PARTS]>::try_from(&partitions[place][..]).expect("a partition has two to five patterns")
        };
        let space =
            match self.target.symmetries_to(self.target.blank).next().filter(|_| self.target.views() < VIEWS)
            {
                Some(same) => PatternSpace::with_views(
                    self.target,
                    std::array::from_fn(|view| (databases(view), same)),
                    self.order,
                ),
                None => PatternSpace::<PARTS, VIEWS>::new(databases(0), self.order),
            };
        ida.run_from(&StagedPosition::new(&space, space.node(start)), &self.automaton, |ida| {
            self.is_still_best(ida)
        })
    }
}
