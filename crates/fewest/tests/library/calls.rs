//! What a caller gets beside an outcome: counters, progress, cancellation, tables, and calls from a pool.

use std::sync::{Arc, Mutex};

use fewest::{
    Cancel, Estimate, Limit, Options, Outcome, Progress, Puzzle, Rank, Reverse, Solver, TextPuzzle,
};
use rayon::prelude::*;

/// A walk round a wall to the top right corner of a square field.
#[derive(Clone, Copy)]
struct Field {
    side: i32,
    is_guided: bool,
    is_ranked: bool,
}

const STEPS: [(i32, i32); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

impl Field {
    fn is_open(&self, (x, y): (i32, i32)) -> bool {
        (0..self.side).contains(&x)
            && (0..self.side).contains(&y)
            && (x != self.side / 2 || y == self.side - 1)
    }
}

impl Puzzle for Field {
    type State = (i32, i32);
    type Move = (i32, i32);

    fn moves(&self, &(x, y): &(i32, i32), mut visit: impl FnMut((i32, i32), (i32, i32))) {
        for step in STEPS.into_iter().filter(|step| self.is_open((x + step.0, y + step.1))) {
            visit(step, (x + step.0, y + step.1));
        }
    }

    fn is_goal(&self, &place: &(i32, i32)) -> bool {
        place == (self.side - 1, 0)
    }

    fn with_rank(&self) -> Option<&impl Rank<(i32, i32)>> {
        self.is_ranked.then_some(self)
    }

    fn with_estimate(&self) -> Option<&impl Estimate<(i32, i32)>> {
        self.is_guided.then_some(self)
    }
}

impl Estimate<(i32, i32)> for Field {
    fn estimate(&self, &(x, y): &(i32, i32)) -> u64 {
        (self.side - 1 - x + y) as u64
    }
}

impl Reverse<(i32, i32)> for Field {
    fn goals(&self) -> Vec<(i32, i32)> {
        vec![(self.side - 1, 0)]
    }

    fn before(&self, place: &(i32, i32), mut visit: impl FnMut((i32, i32))) {
        if self.is_open(*place) {
            self.moves(place, |_, other| visit(other));
        }
    }
}

impl Rank<(i32, i32)> for Field {
    fn ranks(&self) -> u64 {
        (self.side * self.side) as u64
    }

    fn rank(&self, &(x, y): &(i32, i32)) -> u64 {
        (y * self.side + x) as u64
    }

    fn unrank(&self, rank: u64) -> (i32, i32) {
        (rank as i32 % self.side, rank as i32 / self.side)
    }
}

fn canonical() -> Solver {
    let mut options = Options::default();
    options.canonical = true;
    Solver::new(options)
}

#[test]
fn an_estimate_costs_no_more_nodes_where_paths_meet() {
    for is_ranked in [false, true] {
        let [blind, guided] = [false, true]
            .map(|is_guided| canonical().answer(&Field { side: 300, is_guided, is_ranked }, &(0, 0)));
        assert_eq!((guided.algorithm, &guided.outcome), ("astar", &blind.outcome));
        assert!(
            guided.generated <= blind.generated * 5 / 4,
            "{} against {}",
            guided.generated,
            blind.generated
        );
    }
}

#[test]
fn a_table_of_distances_outlives_its_solver_and_agrees_with_searches() {
    for is_ranked in [false, true] {
        let field = Field { side: 12, is_guided: false, is_ranked };
        let (table, solver) = (Solver::default().distances(field).unwrap(), canonical());
        for place in (0..field.ranks()).map(|rank| field.unrank(rank)) {
            let wanted = field.is_open(place).then(|| solver.solve(&field, &place).moves().unwrap().to_vec());
            assert_eq!(table.distance(&place), wanted.as_ref().map(|moves| moves.len() as u64));
            assert_eq!(table.solution(&place), wanted);
        }
    }
}

#[test]
fn progress_is_reported_until_the_search_is_cancelled() {
    let (cancel, lengths) = (Cancel::new(), Arc::new(Mutex::new(Vec::new())));
    let (solver, heard) = (Solver::default(), lengths.clone());
    let watched = solver.with_cancel(&cancel).with_progress(move |progress| {
        if let Progress::Threshold { length, .. } = progress {
            heard.lock().unwrap().push(length);
            cancel.cancel();
        }
    });
    let hard = "0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1";
    let Ok(Outcome::Stopped { limit: Limit::Cancelled, lower_bound, .. }) = watched.tiles(hard, "ordered")
    else {
        panic!("the search was not cancelled");
    };
    assert!(lower_bound >= lengths.lock().unwrap()[0]);
    assert_eq!(solver.tiles("867254301", "ordered").unwrap().length(), Some(31));
}

#[test]
fn calls_come_to_share_a_table() {
    let (solver, tiles) = (Solver::default(), TextPuzzle::new("tiles", &[]).unwrap());
    let algorithms: Vec<_> =
        (0..40).map(|_| solver.answer_text(&tiles, "867254301", None).unwrap().algorithm).collect();
    assert_eq!((algorithms[0], algorithms[39]), ("bidirectional", "table"));
    assert!(TextPuzzle::new("tiles", &[("ring", "")]).unwrap_err().to_string().contains("only to cups"));
}

#[test]
fn calls_from_a_pool_do_not_wait_for_each_other() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for _ in 0..3 {
        let solver = Solver::default();
        let length = |_| {
            solver.tiles("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3", "blank-first").unwrap().length().unwrap()
        };
        assert_eq!(pool.install(|| (0..200).into_par_iter().map(length).sum::<usize>()), 200 * 57);
    }
}
