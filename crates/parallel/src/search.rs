//! The search for a shortest path, from one end or from two.
//!
//! Each round grows the end whose last layer is the smaller by a whole layer, so the first meeting lies on a shortest
//! path (Pohl, 1971). With 3 moves from each state and a solution of 20, two ends keep 2 * 3^10 states and one 3^20.

use fewest_space::Direction::{Backward, Forward};
use fewest_space::{Budget, Counters, Graph, Length, Limit, Outcome, Proof, Space};

use crate::{Growth, Layers, State, Until, Ways};

/// All the goals, if there are at most so many and listing them costs less than expanding as many states.
pub type GoalList<'a, K> = &'a dyn Fn(usize) -> Option<Vec<K>>;

/// Where a search begins and ends.
pub struct Ends<'a, K> {
    /// The start, which is no goal.
    pub start: K,
    /// Until the goals are listed, they are a test on each new state.
    pub goals: GoalList<'a, K>,
    /// Whether it may grow from the goals too.
    pub is_two_ended: bool,
}

/// The end of a search, whose moves are not yet named.
pub enum Reached<K> {
    /// The fewest moves, and their states if moves are wanted.
    Goal(Length, Option<Ways<K>>),
    /// One end ran out of states.
    Nothing,
    /// A limit, and a length that no solution is shorter than.
    Limit(Limit, Length),
}

impl<K: State> Reached<K> {
    /// Names the moves, by following them from the start in a space whose states have these keys.
    pub fn outcome<S: Space>(
        self,
        space: &S,
        start: &S::State,
        key: &dyn Fn(&S::State) -> K,
    ) -> Outcome<S::Move> {
        match self {
            Self::Goal(0, _) => Outcome::solved(Vec::new()),
            Self::Goal(length, ways) => {
                let follow = |ways: Ways<K>| {
                    space.follow(start, length, &mut |left, child| ways.has(left, &key(child)))
                };
                Outcome::Solved { length, moves: ways.map(follow) }
            }
            Self::Nothing => Outcome::Unsolvable(Proof::Exhausted),
            Self::Limit(limit, lower_bound) => Outcome::Stopped { limit, lower_bound },
        }
    }
}

/// Searches in an empty store.
pub fn search<K: State>(
    graph: &dyn Graph<K>,
    layers: &mut dyn Layers<K>,
    ends: Ends<'_, K>,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Reached<K> {
    let mut depths = [0; 2];
    let run = || {
        layers.seed(Forward, vec![ends.start], budget)?;
        let (mut until, mut next_offer, mut states) = (Until::Goal, 0, 1);
        loop {
            // The goals are asked for whenever the layer has grown fourfold.
            let width = layers.width(Forward);
            if until == Until::Goal && width > next_offer && (ends.is_two_ended || next_offer == 0) {
                next_offer = 4 * width - 1;
                if let Some(goals) = (ends.goals)(width.clamp(4, layers.most_seeds())) {
                    layers.seed(Backward, goals, budget)?;
                    until = Until::Meeting;
                }
            }
            let direction = if ends.is_two_ended && until == Until::Meeting && layers.width(Backward) < width
            {
                Backward
            } else {
                Forward
            };
            if layers.width(direction) == 0 {
                return Ok(Reached::Nothing);
            }
            depths[direction as usize] += 1;
            let length = depths[0] + depths[1];
            budget.check_length(length)?;
            let found = layers.grow(&Growth { graph, direction, until, budget }, counters)?;
            if !found.is_empty() {
                let ways =
                    budget.wants_moves().then(|| Ways::in_layers(graph, layers, found, depths, budget));
                return Ok(Reached::Goal(length, ways.transpose()?));
            }
            states += layers.width(direction) as u64;
            budget.report_layer(length, layers.width(direction) as u64, states, None);
        }
    };
    run().unwrap_or_else(|limit| Reached::Limit(limit, depths[0] + depths[1]))
}
