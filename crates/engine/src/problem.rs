//! What a case offers the planner. Each offer holds the code that serves it.

use fewest_space::{Budget, Length, Limit, Outcome, Proof};

use crate::planner::Search;
use crate::{Ida, Job, Key, Paths};

/// A search within the job's budget.
pub type SearchFn<'a, M> = Box<dyn FnMut(&mut Job<'_>) -> Outcome<M> + 'a>;
/// One that is told which search without a heuristic to be.
type BlindFn<'a, M> = Box<dyn FnMut(Blind, &mut Job<'_>) -> Outcome<M> + 'a>;
/// Sets up a kernel of IDA* and passes it to [`Ida::run_from`]. After `None` it is called again.
pub type IdaFn<'a, M> = Box<dyn FnMut(&mut Ida<'_, '_>) -> Option<Outcome<M>> + 'a>;
/// Finds all the solutions of a length that is known to be the least.
type PathsFn<'a, M> = Box<dyn Fn(Length, &Budget<'_>) -> Result<Paths<M>, Limit> + 'a>;
/// Finds the proof that there is no solution, if it holds and there is time.
type ProofFn<'a> = Box<dyn Fn(&Job<'_>) -> Option<Proof> + 'a>;

/// A search without a heuristic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blind {
    /// Breadth-first from the start.
    Bfs,
    /// Breadth-first from both ends, for moves that can be listed backwards.
    Bidirectional,
    /// Cheapest first, which alone allows for moves that differ in cost.
    Dijkstra,
}

/// One case, ready to be searched. Where an offer is missing, the `Err` says why, for a user who asks for it.
pub struct Problem<'a, M> {
    /// At least the positions that the start reaches, or `u64::MAX`.
    pub positions: u64,
    /// The memory that a search takes for each state, roughly.
    pub state_bytes: usize,
    /// The best of the searches without a heuristic that suit it.
    pub best_blind: Blind,
    /// Those searches.
    pub blind: BlindFn<'a, M>,
    /// A table of all distances to the goal.
    pub table: Result<TableOffer<'a, M>, &'static str>,
    /// An admissible heuristic.
    pub heuristic: Result<HeuristicOffer<'a, M>, &'static str>,
    /// What is known, or can be, without a search.
    pub solvability: Solvability<'a>,
    /// A search for all shortest solutions. Without it, they are found by solving the children.
    pub paths: Option<PathsFn<'a, M>>,
    /// Whether that is the quicker way even after a table or IDA* has solved the case.
    pub prefers_paths: bool,
    /// The length that every solution has, if counting shows that.
    pub only_length: Option<Length>,
    /// What was derived from the rules, as a clause for `--explain`.
    pub derived: Option<&'static str>,
}

/// What a table of all distances costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct TableCost {
    /// The memory of its build.
    pub bytes: u64,
    /// The time of its build, in states expanded.
    pub price: u64,
    /// What a case costs without it, where that is known before any is searched.
    pub case_cost: Option<u64>,
    /// The states that earlier cases have expanded for want of it, if the puzzle counts them in any order.
    pub spent: u64,
    /// Whether it serves moves that differ in cost.
    pub allows_costs: bool,
}

/// A table of all distances.
pub struct TableOffer<'a, M> {
    /// What the cases that would share it have in common.
    pub key: Key,
    /// What it costs.
    pub cost: TableCost,
    /// Reads it, and builds it first if need be.
    pub look_up: SearchFn<'a, M>,
}

/// The searches that a heuristic serves.
pub struct HeuristicOffer<'a, M> {
    /// Up to this many positions, a search without it is the faster.
    pub needed_above: u64,
    /// IDA*.
    pub ida: IdaFn<'a, M>,
    /// A*, unless the heuristic cannot value a state by itself.
    pub a_star: Option<SearchFn<'a, M>>,
    /// When A* gets a trial that nobody asked for.
    pub trial: Trial,
}

/// Whether A* takes turns with other searches. If so it must go on from where it was left, as one from
/// [`a_star`](crate::a_star) does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    /// It does not.
    Never,
    /// It does with IDA*, since the heuristic values a state quickly.
    BesideIda,
    /// It does once a blind search, whose states cost far less, has found the case hard.
    AfterBlind,
}

/// Whether a case is known to have a solution.
pub enum Solvability<'a> {
    /// It has one, so IDA* will end.
    Solvable,
    /// A proof may rule it out, after some work that the cases of one goal share.
    Provable {
        /// Whether that work is done.
        is_ready: bool,
        /// The proof.
        prove: ProofFn<'a>,
    },
    /// Only a search can tell.
    Unknown,
}

impl<'a, M> Problem<'a, M> {
    /// A case that offers nothing but searches without a heuristic.
    pub fn new(state_bytes: usize, best_blind: Blind, blind: BlindFn<'a, M>) -> Self {
        Self {
            positions: u64::MAX,
            state_bytes,
            best_blind,
            blind,
            table: Err("it has too many positions to number"),
            heuristic: Err("the puzzle has no heuristic for the moves left"),
            solvability: Solvability::Unknown,
            paths: None,
            prefers_paths: false,
            only_length: None,
            derived: None,
        }
    }

    /// The same offers, with other names for the moves.
    pub fn map_moves<N: 'a>(self, name: impl Fn(M) -> N + Clone + 'a) -> Problem<'a, N>
    where
        M: 'a,
    {
        let Self { mut blind, table, heuristic, solvability, paths, .. } = self;
        let renamed = |mut search: SearchFn<'a, M>| -> SearchFn<'a, N> {
            let name = name.clone();
            Box::new(move |job| search(job).map(&name))
        };
        let table = table.map(|TableOffer { key, cost, look_up }| TableOffer {
            key,
            cost,
            look_up: renamed(look_up),
        });
        let [for_ida, for_paths, for_blind] = [(); 3].map(|()| name.clone());
        let heuristic = heuristic.map(|HeuristicOffer { needed_above, mut ida, a_star, trial }| {
            let ida: IdaFn<'a, N> = Box::new(move |search| Some(ida(search)?.map(&for_ida)));
            HeuristicOffer { needed_above, ida, a_star: a_star.map(renamed), trial }
        });
        let paths = paths.map(|paths| -> PathsFn<'a, N> {
            Box::new(move |length, budget| Ok(paths(length, budget)?.map(&for_paths)))
        });
        let blind: BlindFn<'a, N> = Box::new(move |kind, job| blind(kind, job).map(&for_blind));
        let Self { positions, state_bytes, best_blind, prefers_paths, only_length, derived, .. } = self;
        Problem {
            positions,
            state_bytes,
            best_blind,
            blind,
            table,
            heuristic,
            solvability,
            paths,
            prefers_paths,
            only_length,
            derived,
        }
    }

    /// Runs a search or, where it is not offered, the best one without a heuristic.
    pub(crate) fn search(&mut self, search: Search, job: &mut Job<'_>) -> Outcome<M> {
        match (search, &mut self.table, &mut self.heuristic) {
            (Search::Blind(blind), ..) => (self.blind)(blind, job),
            (Search::Table, Ok(table), _) => (table.look_up)(job),
            (Search::AStar, _, Ok(HeuristicOffer { a_star: Some(a_star), .. })) => a_star(job),
            _ => (self.blind)(self.best_blind, job),
        }
    }

    /// The same for IDA*.
    pub(crate) fn ida(&mut self, ida: &mut Ida<'_, '_>) -> Option<Outcome<M>> {
        match &mut self.heuristic {
            Ok(heuristic) => (heuristic.ida)(ida),
            Err(_) => Some((self.blind)(self.best_blind, ida.job)),
        }
    }

    pub(crate) fn prove(&self, job: &Job<'_>) -> Option<Proof> {
        if let Solvability::Provable { prove, .. } = &self.solvability { prove(job) } else { None }
    }
}
