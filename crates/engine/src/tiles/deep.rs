//! IDA* on a sliding puzzle, with the best heuristic that has paid for itself so far.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use fewest_encoding::cpu::accelerated;
use fewest_ida::{Automaton, Deepening, StagedSearch};
use fewest_puzzles::tiles::{
    Case, ConflictBoard, Direction, Frame, MoveOrder, PatternSpace, Placement, Redundancy, Shape,
};
use fewest_space::{Budget, Detail, Outcome, Proof};

use super::builder::{Partitions, TileBuilder};
use crate::tables::{self, TableSeries};
use crate::{Engine, Job, Key};

/// The longest redundant sequences to look for, after so many nodes. Finding them costs less than they save by then.
const PRUNING: [(u64, u32); 4] = [(0, 6), (300_000, 10), (5_000_000, 12), (40_000_000, 14)];

/// Partitions are compared before an iteration of this many nodes, and again after this much growth.
const FIRST_CHOICE: u64 = 1 << 23;
const CHOICE_GROWTH: u64 = 256;

/// Solves a solvable case. One that has a `frame` gets pattern databases.
pub(super) fn search(
    engine: &Engine,
    case: &Case,
    frame: Option<&Frame>,
    job: &mut Job<'_>,
) -> Outcome<Direction> {
    let Some(frame) = frame else {
        let (board, mut deepening) = (ConflictBoard::new(case), Deepening::default());
        loop {
            let automaton = automaton(engine, case.shape(), case.order(), job.counters.generated, job);
            if let Some(outcome) = deepening.iterate(&board, &automaton, &job.budget, &mut job.counters) {
                return outcome.map(|step| case.order()[step]);
            }
        }
    };
    let Some(start) = frame.place(case) else { return Outcome::Unsolvable(Proof::Parity) };
    // One automaton serves every orientation of a goal, unless the order of moves matters.
    let order =
        if job.budget.detail == Detail::Canonical { frame.order(case.order()) } else { Direction::ALL };
    let series =
        engine.cache.get(&Key::new(frame.target()), || TableSeries::<TileBuilder>::new(frame.target()));
    series.begin_case();
    let mut search = Search {
        engine,
        series: &series,
        deepening: Deepening::default(),
        job,
        start,
        order,
        partition: 0,
        next_choice: FIRST_CHOICE,
    };
    let mut setup = search.setup(None);
    loop {
        match search.run(&setup) {
            Break(outcome) => return outcome.map(|step| order[step]).map(frame.restore()),
            Continue(better) => setup = better,
        }
    }
}

/// The deepest automaton that `nodes` of search have paid for.
fn automaton(engine: &Engine, shape: Shape, order: MoveOrder, nodes: u64, job: &Job<'_>) -> Arc<Automaton> {
    let paid = PRUNING.into_iter().rev().filter(|&(after, _)| nodes >= after);
    let mut made = paid.filter_map(|(after, longest)| {
        let redundancy = Redundancy::new(shape, order, longest);
        let (key, make) = (Key::new(redundancy), || Automaton::new(4, redundancy.sequences()));
        if after == 0 {
            return Some(engine.cache.get(&key, make));
        }
        // While one thread makes it, the others go on with the one before.
        let within_memory = || job.budget.memory().lease(redundancy.bytes()).ok().map(|_lease| make());
        engine.cache.entry::<_, ()>(&key).get_or_try(within_memory)
    });
    made.next().unwrap_or_default()
}

type Tier = tables::Tier<Partitions>;

/// What a search runs on.
struct Setup {
    tier: Option<Arc<Tier>>,
    automaton: Arc<Automaton>,
}

/// The end of a search, or better setup to go on with.
type Ending = ControlFlow<Outcome<usize>, Setup>;

/// The search of a case in standard form.
struct Search<'a, 'e> {
    engine: &'a Engine,
    series: &'a TableSeries<TileBuilder>,
    deepening: Deepening,
    job: &'a mut Job<'e>,
    start: Placement,
    order: MoveOrder,
    /// The partition in use, where the tables have several, and the forecast at which to compare them.
    partition: usize,
    next_choice: u64,
}

impl Search<'_, '_> {
    /// The setup for the next iteration.
    fn setup(&self, from: Option<&Tier>) -> Setup {
        let Self { engine, series, deepening, job, .. } = self;
        let tier = series.climb(engine, from, deepening.forecast(), &job.budget);
        let nodes = series.nodes() + deepening.forecast() / 2;
        Setup { tier, automaton: automaton(engine, series.subject.shape, self.order, nodes, job) }
    }

    fn run(&mut self, setup: &Setup) -> Ending {
        let Some(tier) = &setup.tier else {
            let board = ConflictBoard::new(&self.series.subject.case(&self.start).with_order(self.order));
            return self.repeat(setup, |deepening, job| {
                deepening.iterate(&board, &setup.automaton, &job.budget, &mut job.counters)
            });
        };
        match (tier.tables[0].len(), self.series.subject.views()) {
            (2, 1) => self.staged::<2, 1>(setup, tier),
            (2, _) => self.staged::<2, 2>(setup, tier),
            (3, 1) => self.staged::<3, 1>(setup, tier),
            (3, _) => self.staged::<3, 2>(setup, tier),
            (4, 1) => self.staged::<4, 1>(setup, tier),
            (4, _) => self.staged::<4, 2>(setup, tier),
            (_, 1) => self.staged::<5, 1>(setup, tier),
            (_, _) => self.staged::<5, 2>(setup, tier),
        }
    }

    fn staged<const PARTS: usize, const VIEWS: usize>(&mut self, setup: &Setup, tier: &Tier) -> Ending {
        let (start, order) = (self.start, self.order);
        let prepare = |databases| {
            let databases = <&[_; PARTS]>::try_from(databases).expect("a partition has two to five patterns");
            let space = PatternSpace::<PARTS, VIEWS>::new(databases, order);
            let root = accelerated(
                #[inline(always)]
                || space.node(&start),
            );
            (space, root)
        };
        if self.is_time_to_choose(setup) {
            // An iteration that is two steps back costs a fiftieth of the next, and foretells it.
            let (bound, Job { budget, counters, .. }) =
                (self.deepening.threshold().saturating_sub(4), &mut *self.job);
            let budget = Budget { detail: Detail::Canonical, ..*budget };
            let cost = |&partition: &usize| {
                let ((space, root), before) = (prepare(&tier.tables[partition][..]), counters.generated);
                StagedSearch::new(&space, root, &setup.automaton).iterate(
                    &mut Deepening::at(bound),
                    &budget,
                    counters,
                );
                counters.generated - before
            };
            self.partition = (0..tier.tables.len()).min_by_key(cost).unwrap_or_default();
            self.next_choice = self.deepening.forecast().saturating_mul(CHOICE_GROWTH);
        }
        let (space, root) = prepare(&tier.tables[self.partition][..]);
        let mut search = StagedSearch::new(&space, root, &setup.automaton);
        self.repeat(setup, |deepening, job| search.iterate(deepening, &job.budget, &mut job.counters))
    }

    fn is_time_to_choose(&self, setup: &Setup) -> bool {
        self.deepening.forecast() >= self.next_choice
            && setup.tier.as_ref().is_some_and(|tier| tier.tables.len() > 1)
    }

    fn repeat(
        &mut self,
        setup: &Setup,
        mut iterate: impl FnMut(&mut Deepening, &mut Job<'_>) -> Option<Outcome<usize>>,
    ) -> Ending {
        loop {
            let before = self.job.counters.generated;
            let outcome = iterate(&mut self.deepening, self.job);
            self.series.spend(setup.tier.as_deref(), self.job.counters.generated - before);
            if let Some(outcome) = outcome {
                return Break(outcome);
            }
            // A tiny iteration is worth no new setup, and nor is one that the greatest length forbids.
            if self.deepening.forecast() < 10_000
                || self.job.budget.check_length(self.deepening.threshold()).is_err()
            {
                continue;
            }
            let next = self.setup(setup.tier.as_deref());
            let index = |setup: &Setup| setup.tier.as_ref().map(|tier| tier.index);
            if index(&next) != index(setup)
                || self.is_time_to_choose(setup)
                || !Arc::ptr_eq(&next.automaton, &setup.automaton)
            {
                return Continue(next);
            }
        }
    }
}
