//! Searches of a caller's closures.

mod cost;

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::{LazyLock, OnceLock};

use fewest_best_first::{AStar, SearchTree};
use fewest_space::{Budget, Counters, Outcome, Space};

use crate::{Fault, Limit, Solver};
pub use cost::Cost;

/// A fault is looked for after this many children.
const CHILDREN_PER_CHECK: u64 = 1 << 22;
/// What a state that owns memory is taken to own.
const USUAL_HEAP_BYTES: usize = 64;

/// A shortest way from the start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path<S, C> {
    /// Its states, with both ends.
    pub states: Vec<S>,
    /// What its moves cost in all.
    pub cost: C,
}

/// Why a search has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stopped {
    /// Something ran out. There may or may not be a way.
    Limit(Limit),
    /// The closures broke a rule.
    Fault(Fault),
}

impl fmt::Display for Stopped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Limit(Limit::Time) => "time ran out",
            Self::Limit(Limit::Disk | Limit::Share) => "the scratch folder stopped the search",
            Self::Limit(Limit::Memory) => "memory ran out",
            Self::Limit(Limit::Length) => "no path is within the greatest length",
            Self::Limit(Limit::Cancelled) => "the search was cancelled",
            Self::Fault(Fault::Cost) => "a cost is negative or NaN",
            Self::Fault(Fault::Heuristic) => "the heuristic gave NaN",
            Self::Fault(Fault::Overestimate) => {
                "the heuristic overestimates: it is above what is left of a solution"
            }
            Self::Fault(Fault::Overflow) => "the cost of a path does not fit its type, or 64 bits",
        })
    }
}

impl std::error::Error for Stopped {}

/// `Ok(None)` is a proof that no path exists.
type Found<S, C> = Result<Option<Path<S, C>>, Stopped>;

/// The calls without a solver share one, so that a small search asks nothing of the system.
static SHARED: LazyLock<Solver> = LazyLock::new(Solver::default);

/// The fewest moves from `start` to a state that `is_goal`. `Ok(None)` is a proof that there are none.
///
/// ```
/// let path = fewest::bfs(&1, |&n| [n + 1, 2 * n], |&n: &u32| n == 25)?.unwrap();
/// assert_eq!((path.states, path.cost), (vec![1, 2, 3, 6, 12, 24, 25], 6));
/// # Ok::<(), fewest::Stopped>(())
/// ```
///
/// # Errors
///
/// If memory runs out. For other limits, see [`Solver::bfs`].
pub fn bfs<S, I>(
    start: &S,
    successors: impl Fn(&S) -> I + Sync,
    is_goal: impl Fn(&S) -> bool + Sync,
) -> Found<S, usize>
where
    S: Clone + Eq + Hash + Send + Sync,
    I: IntoIterator<Item = S>,
{
    SHARED.bfs(start, successors, is_goal)
}

/// The cheapest moves, where `successors` gives each state with the cost of the move to it. That may be 0.
///
/// # Errors
///
/// If memory runs out, or a cost is negative or NaN, or the sum does not fit.
pub fn dijkstra<S, C, I>(
    start: &S,
    successors: impl Fn(&S) -> I + Sync,
    is_goal: impl Fn(&S) -> bool + Sync,
) -> Found<S, C>
where
    S: Clone + Eq + Hash + Send + Sync,
    C: Cost,
    I: IntoIterator<Item = (S, C)>,
{
    SHARED.dijkstra(start, successors, is_goal)
}

/// The same, guided by a `heuristic` that is never above what is left. Infinity, or `u64::MAX`, marks a dead end.
///
/// # Errors
///
/// As for [`dijkstra`], and if the heuristic is NaN, or above what is left anywhere along the path that is found.
pub fn astar<S, C, I>(
    start: &S,
    successors: impl Fn(&S) -> I + Sync,
    heuristic: impl Fn(&S) -> C + Sync,
    is_goal: impl Fn(&S) -> bool + Sync,
) -> Found<S, C>
where
    S: Clone + Eq + Hash + Send + Sync,
    C: Cost,
    I: IntoIterator<Item = (S, C)>,
{
    SHARED.astar(start, successors, heuristic, is_goal)
}

/// A closure as a space. A move is the code of its cost.
struct Moves<'a, S, C, F> {
    successors: F,
    fault: &'a OnceLock<Fault>,
    types: PhantomData<fn(&S) -> C>,
}

impl<'a, S, C, F> Moves<'a, S, C, F> {
    fn new(successors: F, fault: &'a OnceLock<Fault>) -> Self {
        Self { successors, fault, types: PhantomData }
    }
}

/// Notes a fault, which then stands for an endless cost.
#[inline(always)]
fn noting(code: Result<Option<u64>, Fault>, fault: &OnceLock<Fault>) -> Option<u64> {
    code.map_err(|met| fault.set(met)).ok()?
}

impl<S, C, F, I> Space for Moves<'_, S, C, F>
where
    S: Clone + Eq + Hash + Send + Sync,
    C: Cost,
    F: Fn(&S) -> I + Sync,
    I: IntoIterator<Item = (S, C)>,
{
    type State = S;
    type Move = u64;

    #[inline(always)]
    fn successors(&self, state: &S, mut visit: impl FnMut(u64, S)) {
        (self.successors)(state).into_iter().for_each(
            #[inline(always)]
            |(child, cost)| {
                if let Some(code) = noting(cost.code(), self.fault) {
                    visit(code, child);
                }
            },
        );
    }

    #[inline(always)]
    fn cost(&self, &code: &u64) -> u64 {
        code
    }

    #[inline(always)]
    fn sum(&self, one: u64, other: u64) -> u64 {
        C::sum(one, other)
    }

    fn heap_bytes(&self) -> usize {
        if std::mem::needs_drop::<S>() { USUAL_HEAP_BYTES } else { 0 }
    }
}

impl Solver {
    fn stopped(&self, limit: fewest_space::Limit) -> Stopped {
        Stopped::Limit(Limit::of(limit, self.engine.settings()))
    }

    /// A tree, and the states of its first solution.
    fn grow<S, I>(
        &self,
        start: &S,
        successors: impl Fn(&S) -> I + Sync,
        is_goal: impl Fn(&S) -> bool,
    ) -> Result<(SearchTree<S>, Option<Vec<S>>), Stopped>
    where
        S: Clone + Eq + Hash + Send + Sync,
        I: IntoIterator<Item = S>,
    {
        let (fault, at_one) = (OnceLock::new(), |child| (child, 1_u8));
        let space = Moves::new(|state: &S| successors(state).into_iter().map(at_one), &fault);
        let grown = self.engine.on_one_core(|budget| {
            let mut tree = SearchTree::new(budget)?;
            tree.search(&space, start, is_goal, budget, &mut Counters::default()).map(|states| (tree, states))
        });
        grown.map_err(|limit| self.stopped(limit))
    }

    /// [`bfs`] within this solver's limits. The path is the first of the shortest, in the order of `successors`.
    ///
    /// # Errors
    ///
    /// If a limit comes first.
    pub fn bfs<S, I>(
        &self,
        start: &S,
        successors: impl Fn(&S) -> I + Sync,
        is_goal: impl Fn(&S) -> bool + Sync,
    ) -> Found<S, usize>
    where
        S: Clone + Eq + Hash + Send + Sync,
        I: IntoIterator<Item = S>,
    {
        Ok(self.grow(start, successors, is_goal)?.1.map(|states| Path { cost: states.len() - 1, states }))
    }

    /// Each state that `start` reaches, with the fewest moves to it, nearest first.
    ///
    /// # Errors
    ///
    /// If a limit comes first.
    pub fn reach<S, I>(
        &self,
        start: &S,
        successors: impl Fn(&S) -> I + Sync,
    ) -> Result<Vec<(S, usize)>, Stopped>
    where
        S: Clone + Eq + Hash + Send + Sync,
        I: IntoIterator<Item = S>,
    {
        Ok(self.grow(start, successors, |_| false)?.0.into_distances().collect())
    }

    /// [`dijkstra`] within this solver's limits.
    ///
    /// # Errors
    ///
    /// As for that, and if a limit comes first.
    pub fn dijkstra<S, C, I>(
        &self,
        start: &S,
        successors: impl Fn(&S) -> I + Sync,
        is_goal: impl Fn(&S) -> bool + Sync,
    ) -> Found<S, C>
    where
        S: Clone + Eq + Hash + Send + Sync,
        C: Cost,
        I: IntoIterator<Item = (S, C)>,
    {
        self.cheapest(start, successors, |_| Ok(Some(0)), is_goal)
    }

    /// [`astar`] within this solver's limits.
    ///
    /// # Errors
    ///
    /// As for that, and if a limit comes first.
    pub fn astar<S, C, I>(
        &self,
        start: &S,
        successors: impl Fn(&S) -> I + Sync,
        heuristic: impl Fn(&S) -> C + Sync,
        is_goal: impl Fn(&S) -> bool + Sync,
    ) -> Found<S, C>
    where
        S: Clone + Eq + Hash + Send + Sync,
        C: Cost,
        I: IntoIterator<Item = (S, C)>,
    {
        self.cheapest(start, successors, |state| heuristic(state).code_of_estimate(), is_goal)
    }

    fn cheapest<S, C, I>(
        &self,
        start: &S,
        successors: impl Fn(&S) -> I + Sync,
        heuristic: impl Fn(&S) -> Result<Option<u64>, Fault>,
        is_goal: impl Fn(&S) -> bool,
    ) -> Found<S, C>
    where
        S: Clone + Eq + Hash + Send + Sync,
        C: Cost,
        I: IntoIterator<Item = (S, C)>,
    {
        let fault = OnceLock::new();
        // A goal that is called a dead end would never be looked at.
        let estimate = |state: &S| match noting(heuristic(state), &fault) {
            None if is_goal(state) => noting(Err(Fault::Overestimate), &fault),
            code => code,
        };
        let ending = self.engine.on_one_core(|budget| {
            let (max_length, observer) =
                (budget.max_length.map(C::code_of_whole), budget.observer.filter(|_| C::IS_WHOLE));
            let budget = &Budget { max_length, observer, ..*budget };
            let mut search =
                AStar::new(Moves::new(successors, &fault), start, (&estimate, &is_goal), None, budget)?;
            while fault.get().is_none() {
                match search.run(CHILDREN_PER_CHECK, budget, &mut Counters::default())? {
                    Some(Outcome::Solved { length, moves }) => {
                        return Ok(Some((length, moves.unwrap_or_default(), search.states())));
                    }
                    Some(_) => break,
                    None => {}
                }
            }
            Ok(None)
        });
        let faulty = |fault| Err(Stopped::Fault(fault));
        let (length, costs, states) = match (fault.get(), ending) {
            (Some(&fault), _) => return faulty(fault),
            (_, Err(fewest_space::Limit::Length)) if self.engine.settings().max_length.is_none() => {
                return faulty(Fault::Overflow);
            }
            (_, Err(limit)) => return Err(self.stopped(limit)),
            (_, Ok(None)) => return Ok(None),
            (_, Ok(Some(found))) => found,
        };
        let mut left = 0;
        for (state, &cost) in states.iter().rev().zip([0].iter().chain(costs.iter().rev())) {
            left = C::sum(left, cost);
            if estimate(state).is_none_or(|estimate| C::is_above(estimate, left)) {
                return faulty(Fault::Overestimate);
            }
        }
        C::of_code(length).map_or(faulty(Fault::Overflow), |cost| Ok(Some(Path { states, cost })))
    }
}
