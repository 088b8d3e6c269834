//! IDA* on a sliding puzzle, with the best estimate that has paid for itself so far.

use std::sync::{Arc, OnceLock};

use fewest_encoding::cpu::accelerated;
use fewest_ida::{Automaton, Deepening};
use fewest_puzzles::tiles::{
    Case, ConflictBoard, Database, Direction, Frame, MoveOrder, PatternSpace, Placement, Redundancy, Shape,
};
use fewest_space::{Detail, Outcome, Proof};

use super::ladder::{Ladder, Rung};
use crate::{Engine, Job};

/// The longest redundant sequences to look for, after so many nodes. Finding them costs a tenth of that.
const PRUNING: [(u64, u32); 4] = [(0, 6), (500_000, 10), (15_000_000, 12), (150_000_000, 14)];

/// Solves a solvable case. One that has a `frame` gets pattern databases.
pub(super) fn search(
    engine: &Engine,
    case: &Case,
    frame: Option<&Frame>,
    job: &mut Job<'_>,
) -> Outcome<Direction> {
    let mut deepening = Deepening::default();
    let Some(frame) = frame else {
        let board = ConflictBoard::new(case);
        loop {
            let automaton = automaton(engine, case.shape(), case.order(), job.counters.generated, job);
            if let Some(outcome) = deepening.iterate(&board, &automaton, &job.budget, &mut job.counters) {
                return outcome.map(|step| case.order()[step]);
            }
        }
    };
    let Some(start) = frame.place(case) else { return Outcome::Unsolvable(Proof::Parity) };
    let (target, order) = (frame.target(), frame.order(case.order()));
    // One automaton serves every orientation of a goal, as long as the moves do not matter.
    let order = if job.budget.detail == Detail::Length { Direction::ALL } else { order };
    let ladder = engine.shelf.get(target, || Ladder::new(target));
    ladder.begin_case();
    let mut rung = ladder.climb(engine, 0, &job.budget);
    loop {
        let search = Search { engine, ladder: &ladder, deepening: &mut deepening, job, order };
        let ending = match &rung {
            Some(rung) => search.on_tables(rung, &start),
            None => search.on_conflicts(&ConflictBoard::new(&target.case(&start).with_order(order))),
        };
        match ending {
            Ending::Outcome(outcome) => return outcome.map(|step| order[step]).map(frame.restore()),
            Ending::Climbed(higher) => rung = Some(higher),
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

enum Ending {
    Outcome(Outcome<usize>),
    Climbed(Arc<Rung>),
}

/// The part of a search that runs on one estimate.
struct Search<'a, 'e> {
    engine: &'a Engine,
    ladder: &'a Ladder,
    deepening: &'a mut Deepening,
    job: &'a mut Job<'e>,
    order: MoveOrder,
}

impl Search<'_, '_> {
    fn on_conflicts(self, board: &ConflictBoard) -> Ending {
        self.run(None, |deepening, automaton, job| {
            deepening.iterate(board, automaton, &job.budget, &mut job.counters)
        })
    }

    fn on_tables(self, rung: &Rung, start: &Placement) -> Ending {
        match (rung.databases.len(), self.ladder.target.views()) {
            (2, 1) => self.staged::<2, 1>(rung, start),
            (2, _) => self.staged::<2, 2>(rung, start),
            (3, 1) => self.staged::<3, 1>(rung, start),
            (3, _) => self.staged::<3, 2>(rung, start),
            (4, 1) => self.staged::<4, 1>(rung, start),
            (4, _) => self.staged::<4, 2>(rung, start),
            (_, 1) => self.staged::<5, 1>(rung, start),
            (_, _) => self.staged::<5, 2>(rung, start),
        }
    }

    fn staged<const PARTS: usize, const VIEWS: usize>(self, rung: &Rung, start: &Placement) -> Ending {
        let databases: &[Arc<Database>; PARTS] =
            rung.databases[..].try_into().expect("a partition has two to five patterns");
        let space = PatternSpace::<PARTS, VIEWS>::new(databases, self.order);
        let root = accelerated(
            #[inline(always)]
            || space.node(start),
        );
        self.run(Some(rung), |deepening, automaton, job| {
            deepening.iterate_staged(&space, root, automaton, &job.budget, &mut job.counters)
        })
    }

    fn run(
        self,
        rung: Option<&Rung>,
        iterate: impl Fn(&mut Deepening, &Automaton, &mut Job<'_>) -> Option<Outcome<usize>>,
    ) -> Ending {
        let Self { engine, ladder, deepening, job, order } = self;
        loop {
            let nodes = ladder.nodes() + deepening.forecast() / 2;
            let (automaton, before) =
                (automaton(engine, ladder.target.shape, order, nodes, job), job.counters.generated);
            let outcome = iterate(deepening, &automaton, job);
            ladder.spend(rung, job.counters.generated - before);
            if let Some(outcome) = outcome {
                return Ending::Outcome(outcome);
            }
            // An iteration that the greatest length forbids is worth no tables.
            if job.budget.check_length(deepening.bound()).is_ok()
                && let Some(higher) = ladder.climb(engine, deepening.forecast(), &job.budget)
                && rung.is_none_or(|rung| higher.largest > rung.largest)
            {
                return Ending::Climbed(higher);
            }
        }
    }
}
