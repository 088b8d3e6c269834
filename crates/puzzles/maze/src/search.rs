//! Mazes in the engine.

use std::sync::Arc;

use fewest_engine::{
    Blind, Child, Domain, Encoded, Engine, Job, Positions, Problem, Recipe, Scope, Starts, TooLarge,
    Uncountable,
};
use fewest_packed::Route;
use fewest_space::{AnyOf, Budget, Census, Counters, Length, Limit, Outcome, Reversible, baseline};

use crate::{Heading, Maze, Network, Plain, Walker};

/// Abbott's arrow mazes.
#[derive(Clone, Copy, Debug)]
pub struct Mazes;

/// A walker in a maze.
#[derive(Clone, Debug)]
pub struct Place {
    /// The maze.
    pub maze: Arc<Maze>,
    /// Where the walker stands.
    pub walker: Walker,
}

impl From<Maze> for Place {
    fn from(maze: Maze) -> Self {
        Self { walker: maze.entrance, maze: Arc::new(maze) }
    }
}

/// More than any memory, for a maze that was not kept.
fn sign_bytes(maze: &Maze) -> u64 {
    if maze.is_too_large { 1 << 56 } else { size_of_val(maze.signs.as_slice()) as u64 }
}

impl Domain for Mazes {
    type Case = Maze;
    type Move = Heading;
    type Key = ();
    type Scratch = ();

    fn key(&self, _: &Maze) {}

    fn are_same(one: &Heading, other: &Heading) -> Option<bool> {
        Some(one == other)
    }

    fn children(&self, _: &Maze) -> Vec<Child<Self>> {
        Vec::new()
    }

    fn forced_move(&self, maze: &Maze) -> Option<Heading> {
        maze.entrance.at.step(maze.entrance.heading).map(|_| maze.entrance.heading)
    }

    /// The first step is forced.
    fn lower_bound(&self, _: &Maze) -> Length {
        1
    }

    fn is_small(&self, maze: &Maze) -> bool {
        maze.signs.len() <= 100_000
    }

    fn baseline(&self, maze: &Maze, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Heading> {
        budget.memory().lease(sign_bytes(maze) * 32).map_or_else(Outcome::stopped, |_lease| {
            let plain = Plain::new(maze);
            baseline::search(&plain, &Plain::START.to_owned(), |state| plain.is_goal(state), budget, counters)
        })
    }

    fn problem<'a>(&self, maze: &'a Maze, (): &mut (), job: &Job<'_>) -> Encoded<'a, Heading> {
        let lease = job
            .budget
            .memory()
            .lease(sign_bytes(maze) + Network::bytes_to_build(maze))
            .map_err(Outcome::stopped)?;
        let network = Network::new(maze);
        let (start, goal) = (network.start(), network.goal());
        let route = Route::new(network, start, goal);
        let offers = route.problem(Err("a maze has one start, so a table would be read once"));
        // A state is its own rank, so a bitset is the best store at any size.
        let search = move |blind, job: &mut Job<'_>| match (route.space.ranks(&*route.goal), &lease) {
            (Some(ranks), _) if blind != Blind::Dijkstra => {
                route.instance().solve_by_rank(blind, &ranks, job)
            }
            _ => route.search(blind, job),
        };
        Ok(Problem { blind: Box::new(search), ..offers })
    }
}

impl Positions for Mazes {
    type Position = Place;

    /// The count begins at the entrance, which is alone at depth 0.
    fn census(
        &self,
        Place { maze, .. }: &Place,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Census<Place>, TooLarge> {
        if maze.is_too_large {
            return Ok(Census { layers: vec![1], farthest: Vec::new(), stopped: Some(Limit::Memory) });
        }
        let bytes = sign_bytes(maze) + Network::bytes_to_build(maze);
        let too_large = |_| engine.too_large(Some(maze.signs.len() as u128), Some(bytes.into()));
        let _lease = budget.memory().lease(bytes).map_err(too_large)?;
        let network = Network::new(maze);
        let no_goal = AnyOf(Vec::new());
        let ranks = network.ranks(&no_goal).ok_or(Limit::Memory).map_err(too_large)?;
        let census =
            fewest_parallel::census_ranked(&*ranks.graph, ranks.size, network.start().into(), budget);
        Ok(census
            .map_err(too_large)?
            .map(|rank| Place { maze: maze.clone(), walker: network.walker(rank as u32) }))
    }

    fn census_to_goal(&self, scope: Scope<'_, Self>, engine: &Engine) -> Result<Census<Place>, Uncountable> {
        let maze = match scope {
            Scope::Goal(place) => place.maze.clone(),
            Scope::Case(maze) => Arc::new(maze.clone()),
        };
        engine.on_one_core(|budget| {
            let Ok(_lease) = budget.memory().lease(sign_bytes(&maze) + Network::bytes_to_build(&maze)) else {
                return Ok(Census::empty(Some(Limit::Memory)));
            };
            let network = Network::new(&maze);
            let (start, goal) = (network.start(), network.goal());
            let route = Route::new(network, start, goal);
            let place = |state| Place { maze: maze.clone(), walker: route.space.walker(state) };
            Ok(route.census_to_goal(budget).map(place))
        })
    }

    fn starts<'a>(&self, _: &'a Place, _: Recipe, _: &'a Engine) -> Starts<'a, Place> {
        Box::new(std::iter::empty())
    }
}
