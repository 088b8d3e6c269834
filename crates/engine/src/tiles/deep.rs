//! IDA* on a sliding puzzle, with the best estimate that has paid for itself so far.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, Mutex, OnceLock};

use fewest_encoding::cpu::accelerated;
use fewest_ida::{Automaton, Deepening, StagedSearch};
use fewest_puzzles::tiles::{
    Case, ConflictBoard, Direction, Frame, MoveOrder, PatternSpace, Placement, Redundancy, Shape,
};
use fewest_space::{Budget, Detail, Outcome, Proof};

use super::works::{Partitions, TileWorks};
use crate::tables::{self, Ladder};
use crate::{Engine, Job};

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
    let ladder = engine.shelf.get(frame.target(), || Ladder::<TileWorks>::new(frame.target()));
    ladder.begin_case();
    let mut search = Search {
        engine,
        ladder: &ladder,
        deepening: Deepening::default(),
        job,
        start,
        order,
        partition: 0,
        next_choice: FIRST_CHOICE,
    };
    let mut gear = search.gear(None);
    loop {
        match search.run(&gear) {
            Break(outcome) => return outcome.map(|step| order[step]).map(frame.restore()),
            Continue(better) => gear = better,
        }
    }
}

#[derive(Default)]
struct AutomatonSite {
    automaton: OnceLock<Arc<Automaton>>,
    making: Mutex<()>,
}

/// The deepest automaton that `nodes` of search have paid for.
fn automaton(engine: &Engine, shape: Shape, order: MoveOrder, nodes: u64, job: &Job<'_>) -> Arc<Automaton> {
    let paid = PRUNING.into_iter().rev().filter(|&(after, _)| nodes >= after);
    let mut made = paid.filter_map(|(after, longest)| {
        let redundancy = Redundancy::new(shape, order, longest);
        let site = engine.shelf.get(redundancy, AutomatonSite::default);
        if let Some(automaton) = site.automaton.get() {
            return Some(automaton.clone());
        }
        // While one thread makes it, the others go on with the one before.
        let _claims = match after {
            0 => None,
            _ => Some((site.making.try_lock().ok()?, job.budget.memory().lease(redundancy.bytes()).ok()?)),
        };
        Some(site.automaton.get_or_init(|| Arc::new(Automaton::new(4, redundancy.sequences()))).clone())
    });
    made.next().unwrap_or_default()
}

type Rung = tables::Rung<Partitions>;

/// What a search runs on.
struct Gear {
    rung: Option<Arc<Rung>>,
    automaton: Arc<Automaton>,
}

/// The end of a search, or better gear to go on with.
type Ending = ControlFlow<Outcome<usize>, Gear>;

/// The search of a case in standard form.
struct Search<'a, 'e> {
    engine: &'a Engine,
    ladder: &'a Ladder<TileWorks>,
    deepening: Deepening,
    job: &'a mut Job<'e>,
    start: Placement,
    order: MoveOrder,
    /// The partition in use, where the tables have several, and the forecast at which to compare them.
    partition: usize,
    next_choice: u64,
}

impl Search<'_, '_> {
    /// The gear for the next iteration.
    fn gear(&self, from: Option<&Rung>) -> Gear {
        let Self { engine, ladder, deepening, job, .. } = self;
        let rung = ladder.climb(engine, from, deepening.forecast(), &job.budget);
        let nodes = ladder.nodes() + deepening.forecast() / 2;
        Gear { rung, automaton: automaton(engine, ladder.subject.shape, self.order, nodes, job) }
    }

    fn run(&mut self, gear: &Gear) -> Ending {
        let Some(rung) = &gear.rung else {
            let board = ConflictBoard::new(&self.ladder.subject.case(&self.start).with_order(self.order));
            return self.repeat(gear, |deepening, job| {
                deepening.iterate(&board, &gear.automaton, &job.budget, &mut job.counters)
            });
        };
        match (rung.tables[0].len(), self.ladder.subject.views()) {
            (2, 1) => self.staged::<2, 1>(gear, rung),
            (2, _) => self.staged::<2, 2>(gear, rung),
            (3, 1) => self.staged::<3, 1>(gear, rung),
            (3, _) => self.staged::<3, 2>(gear, rung),
            (4, 1) => self.staged::<4, 1>(gear, rung),
            (4, _) => self.staged::<4, 2>(gear, rung),
            (_, 1) => self.staged::<5, 1>(gear, rung),
            (_, _) => self.staged::<5, 2>(gear, rung),
        }
    }

    fn staged<const PARTS: usize, const VIEWS: usize>(&mut self, gear: &Gear, rung: &Rung) -> Ending {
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
        if self.is_time_to_choose(gear) {
            // An iteration that is two steps back costs a fiftieth of the next, and foretells it.
            let (bound, Job { budget, counters, .. }) =
                (self.deepening.bound().saturating_sub(4), &mut *self.job);
            let budget = Budget { detail: Detail::Canonical, ..*budget };
            let cost = |&partition: &usize| {
                let ((space, root), before) = (prepare(&rung.tables[partition][..]), counters.generated);
                StagedSearch::new(&space, root, &gear.automaton).iterate(
                    &mut Deepening::at(bound),
                    &budget,
                    counters,
                );
                counters.generated - before
            };
            self.partition = (0..rung.tables.len()).min_by_key(cost).unwrap_or_default();
            self.next_choice = self.deepening.forecast().saturating_mul(CHOICE_GROWTH);
        }
        let (space, root) = prepare(&rung.tables[self.partition][..]);
        let mut search = StagedSearch::new(&space, root, &gear.automaton);
        self.repeat(gear, |deepening, job| search.iterate(deepening, &job.budget, &mut job.counters))
    }

    fn is_time_to_choose(&self, gear: &Gear) -> bool {
        self.deepening.forecast() >= self.next_choice
            && gear.rung.as_ref().is_some_and(|rung| rung.tables.len() > 1)
    }

    fn repeat(
        &mut self,
        gear: &Gear,
        mut iterate: impl FnMut(&mut Deepening, &mut Job<'_>) -> Option<Outcome<usize>>,
    ) -> Ending {
        loop {
            let before = self.job.counters.generated;
            let outcome = iterate(&mut self.deepening, self.job);
            self.ladder.spend(gear.rung.as_deref(), self.job.counters.generated - before);
            if let Some(outcome) = outcome {
                return Break(outcome);
            }
            // A tiny iteration is worth no new gear, and nor is one that the greatest length forbids.
            if self.deepening.forecast() < 10_000
                || self.job.budget.check_length(self.deepening.bound()).is_err()
            {
                continue;
            }
            let next = self.gear(gear.rung.as_deref());
            let level = |gear: &Gear| gear.rung.as_ref().map(|rung| rung.level);
            if level(&next) != level(gear)
                || self.is_time_to_choose(gear)
                || !Arc::ptr_eq(&next.automaton, &gear.automaton)
            {
                return Continue(next);
            }
        }
    }
}
