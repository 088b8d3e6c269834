//! The searches of each type of key. Other crates reach them by pointer, and so compile none of them again.

use fewest_best_first::{AStar, Paths};
use fewest_engine::{Job, SearchFn};
use fewest_parallel::{
    CostWalk, Ends, Frontier, GoalsAmong, Hashed, Layers, Reached, Sieve, State, Transitions, UseLayers,
    hashed_sieve, in_memory_or_on_disk, key_sieve,
};
use fewest_space::{Budget, Census, Counters, Graph, Length, Limit, Reversal, Space};

use crate::Component;
use crate::edges::{Edge, Edges};
use crate::labels::search_as_keys;

/// The words of the widest key, which holds 256 blocks at 7 to a word.
pub const WIDEST: usize = 37;

/// A type of key.
pub trait Width: State + Ord + 'static {
    /// Its searches.
    fn searches() -> Searches<Self>;
}

type Store<K> = Box<dyn Layers<K> + Send>;
pub(crate) type OfKey<'a, K, T> = Box<dyn Fn(&K) -> T + 'a>;
/// The moves, the start, the heuristic and the goal test of A*.
pub(crate) type AStarParts<'a, K> = (Edges<'a, K>, K, OfKey<'a, K, Option<Length>>, OfKey<'a, K, bool>);
type BeginAStar<'a, K> = Box<dyn FnMut(&Job<'_>) -> Result<AStarParts<'a, K>, Limit> + 'a>;
/// Runs a search from some origins in whichever store it needs.
type Keep<K> = fn(&dyn Graph<K>, &[K], &Budget<'_>, UseLayers<'_, K>) -> Result<(), Limit>;
type Found<K> = Result<Paths<K>, Limit>;

/// Moves that may have costs, and the states that they are followed from.
pub struct Spread<'a, K> {
    /// The moves.
    pub moves: Transitions<'a, K>,
    /// The first states.
    pub origins: Vec<K>,
    /// The heap memory that one state owns.
    pub heap_bytes: usize,
}

/// The searches of one type of key.
#[expect(clippy::type_complexity, reason = "each is the signature of a function below")]
pub struct Searches<K> {
    /// Makes an empty store for a graph.
    pub store: fn(Reversal) -> Store<K>,
    pub(crate) keep: Keep<K>,
    sieve: fn(usize) -> Sieve<K>,
    search: fn(&dyn Graph<K>, &mut dyn Layers<K>, Ends<'_, K>, &Budget<'_>, &mut Counters) -> Reached<K>,
    census: fn(&dyn Graph<K>, &mut dyn Layers<K>, Vec<K>, &Budget<'_>) -> Census<K>,
    /// Finds the cheapest goal.
    pub cheapest: fn(Spread<'_, K>, GoalsAmong<'_, K>, &Budget<'_>, &mut Counters) -> Reached<K>,
    /// Counts the keys at each cost.
    pub census_by_cost: fn(Spread<'_, K>, &Budget<'_>) -> Census<K>,
    /// Finds all that can be reached, and the moves between them.
    pub component: fn(Spread<'_, K>, GoalsAmong<'_, K>, &Budget<'_>) -> Result<Component<K>, Limit>,
    pub(crate) a_star: for<'a> fn(BeginAStar<'a, K>) -> SearchFn<'a, Edge>,
    pub(crate) paths: fn(&Edges<'_, K>, &K, Reached<K>, &Budget<'_>) -> Found<Edge>,
}

impl<'a, K: Width> Spread<'a, K> {
    pub(crate) fn walk(self, budget: &Budget<'_>) -> CostWalk<'a, K> {
        let sieve = (K::searches().sieve)(self.heap_bytes);
        CostWalk::new(self.moves, (sieve, self.heap_bytes), self.origins, budget)
    }
}

impl<K: Width> Searches<K> {
    fn new(store: fn(Reversal) -> Store<K>, keep: Keep<K>, sieve: fn(usize) -> Sieve<K>) -> Self {
        Self {
            store,
            keep,
            sieve,
            search: fewest_parallel::search,
            census: fewest_parallel::census,
            cheapest: |spread, goals, budget, counters| spread.walk(budget).search(goals, budget, counters),
            census_by_cost: |spread, budget| spread.walk(budget).census(budget),
            component: Component::new,
            a_star,
            paths: |edges, start, reached, budget| {
                Self::paths_along(reached, edges, start, (&K::clone, &|_| true), budget)
            },
        }
    }

    /// Finds a shortest path.
    pub fn search(
        &self,
        graph: &dyn Graph<K>,
        ends: Ends<'_, K>,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Reached<K> {
        let (mut reached, mut proved) = (Reached::Nothing, 0);
        let kept = (self.keep)(graph, std::slice::from_ref(&ends.start), budget, &mut |layers| {
            reached =
                (self.search)(graph, layers, Ends { start: ends.start.clone(), ..ends }, budget, counters);
            let Reached::Limit(limit, lower_bound) = &mut reached else { return None };
            proved = proved.max(*lower_bound);
            *lower_bound = proved;
            Some(*limit)
        });
        kept.map_or_else(|limit| Reached::Limit(limit, proved), |()| reached)
    }

    /// Counts the keys at each distance from some that all differ.
    pub fn census(&self, graph: &dyn Graph<K>, origins: Vec<K>, budget: &Budget<'_>) -> Census<K> {
        // A search that cannot move to disk need not keep a copy of many origins.
        if budget.scratch.is_none() && origins.len() > 1 {
            return (self.census)(graph, &mut *(self.store)(graph.reversal()), origins, budget);
        }
        let mut deepest = Census::empty(None);
        let kept = (self.keep)(graph, &origins, budget, &mut |layers| {
            let census = (self.census)(graph, layers, origins.clone(), budget);
            deepest.stopped = census.stopped;
            if census.layers.len() >= deepest.layers.len() {
                deepest = census;
            }
            deepest.stopped
        });
        Census { stopped: kept.err().or(deepest.stopped), ..deepest }
    }

    /// The solutions that a search has passed, in a space whose states have these keys. A search for the canonical
    /// solution passes all. `is_goal` matters only where moves may be free.
    #[expect(clippy::type_complexity, reason = "they are two plain functions of a state")]
    pub fn paths_along<S: Space>(
        reached: Reached<K>,
        space: &S,
        start: &S::State,
        (key, is_goal): (&dyn Fn(&S::State) -> K, &dyn Fn(&S::State) -> bool),
        budget: &Budget<'_>,
    ) -> Found<S::Move> {
        let (length, ways) = match reached {
            Reached::Goal(length, ways) => (length, ways),
            Reached::Limit(limit, _) => return Err(limit),
            Reached::Nothing => return Err(Limit::Length),
        };
        let is_on_a_way =
            |left, state: &S::State| ways.as_ref().is_some_and(|ways| ways.has(left, &key(state)));
        Paths::along(space, start, length, &is_on_a_way, is_goal, budget)
    }
}

fn a_star<'a, K: Width>(mut begin: BeginAStar<'a, K>) -> SearchFn<'a, Edge> {
    fewest_engine::a_star(move |job| {
        let (edges, start, heuristic, is_goal) = begin(job)?;
        AStar::new(edges, &start, (heuristic, is_goal), None, &job.budget)
    })
}

macro_rules! widths {
    ($($words:expr),*) => {$(
        impl Width for [u64; $words] {
            #[inline(never)]
            fn searches() -> Searches<Self> {
                Searches::new(|reversal| Box::new(Frontier::new(reversal)), in_memory_or_on_disk, |_| key_sieve())
            }
        }
    )*};
}

widths!(1, 2, 4, 8, WIDEST);

impl Width for Box<[u16]> {
    #[inline(never)]
    fn searches() -> Searches<Self> {
        let keep: Keep<Self> = |graph, origins, budget, search| {
            search_as_keys(graph, origins, budget, search).unwrap_or_else(|| {
                search(&mut Hashed::default());
                Ok(())
            })
        };
        Searches::new(|_| Box::new(Hashed::default()), keep, hashed_sieve)
    }
}
