//! IDA* on a sliding puzzle, with the best estimate that has paid for itself so far.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, OnceLock};

use fewest_encoding::cpu::accelerated;
use fewest_ida::{Automaton, Deepening, StagedSearch};
use fewest_puzzles::tiles::{
    Case, ConflictBoard, Database, Direction, Frame, MoveOrder, PatternSpace, Placement, Redundancy, Shape,
};
use fewest_space::{Detail, Outcome, Proof};

use super::works::TileWorks;
use crate::tables::{self, Ladder};
use crate::{Engine, Job};

/// The longest redundant sequences to look for, after so many nodes. Finding them costs less than they save by then.
const PRUNING: [(u64, u32); 4] = [(0, 6), (300_000, 10), (5_000_000, 12), (40_000_000, 14)];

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
    let mut search = Search { engine, ladder: &ladder, deepening: Deepening::default(), job, start, order };
    let mut gear = search.gear(None);
    loop {
        match search.run(&gear) {
            Break(outcome) => return outcome.map(|step| order[step]).map(frame.restore()),
            Continue(better) => gear = better,
        }
    }
}

/// The deepest automaton that `nodes` of search have paid for.
fn automaton(engine: &Engine, shape: Shape, order: MoveOrder, nodes: u64, job: &Job<'_>) -> Arc<Automaton> {
    let paid = PRUNING.into_iter().rev().filter(|&(after, _)| nodes >= after);
    let mut made = paid.filter_map(|(after, longest)| {
        let redundancy = Redundancy::new(shape, order, longest);
        let site = engine.shelf.get(redundancy, OnceLock::<Arc<Automaton>>::new);
        let _lease = match site.get() {
            None if after > 0 => Some(job.budget.memory().lease(redundancy.bytes()).ok()?),
            _ => None,
        };
        Some(site.get_or_init(|| Arc::new(Automaton::new(4, redundancy.sequences()))).clone())
    });
    made.next().unwrap_or_default()
}

type Rung = tables::Rung<Vec<Arc<Database>>>;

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
        match (rung.tables.len(), self.ladder.subject.views()) {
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
        let databases: &[Arc<Database>; PARTS] =
            rung.tables[..].try_into().expect("a partition has two to five patterns");
        let space = PatternSpace::<PARTS, VIEWS>::new(databases, self.order);
        let root = accelerated(
            #[inline(always)]
            || space.node(&self.start),
        );
        let mut search = StagedSearch::new(&space, root, &gear.automaton);
        self.repeat(gear, |deepening, job| search.iterate(deepening, &job.budget, &mut job.counters))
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
            if level(&next) != level(gear) || !Arc::ptr_eq(&next.automaton, &gear.automaton) {
                return Continue(next);
            }
        }
    }
}
