//! All the states that some origins reach, with their moves turned round. It gives the length of each state's
//! shortest solution even where moves cannot be listed backwards.

use fewest_parallel::{GoalsAmong, Transition};
use fewest_space::{Budget, Census, Lease, Length, Limit};

use crate::{Spread, Width};

const BATCH: usize = 512;

/// A state, by its place among them all.
type Place = [u64; 1];

/// Some states, and the moves between them.
pub struct Component<K> {
    /// Ascending.
    states: Vec<K>,
    backwards: Backwards,
}

struct Backwards {
    goals: Vec<Place>,
    /// The moves into each state in turn, and where those of each state begin.
    moves: Vec<Transition>,
    firsts: Vec<usize>,
    _lease: Lease,
}

impl<K: Width> Component<K> {
    pub(crate) fn new(
        spread: Spread<'_, K>,
        goals: GoalsAmong<'_, K>,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let (moves, state_bytes) = (spread.moves, 2 * size_of::<K>() + spread.heap_bytes + 16);
        let (mut walk, mut states, mut lease) =
            (spread.walk(budget), Vec::new(), budget.memory().empty_lease());
        while let Some(layer) = walk.next_layer(budget)? {
            walk.expand(&layer, budget)?;
            layer.pieces.iter().for_each(|piece| states.extend_from_slice(piece));
            lease.grow_to((states.len() * state_bytes) as u64)?;
        }
        drop(walk);
        u32::try_from(states.len()).map_err(|_| Limit::Memory)?;
        states.sort_unstable();
        let place = |state: &K| states.partition_point(|other| other < state) as u32;
        let (mut found, mut links) = (Vec::new(), Vec::new());
        let (mut children, mut transitions) = (Vec::new(), Vec::new());
        for (first, parents) in (0..).step_by(BATCH).zip(states.chunks(BATCH)) {
            budget.check_time()?;
            goals(parents, &mut found);
            moves(parents, &mut children, &mut transitions);
            for (child, Transition { parent, cost }) in children.drain(..).zip(transitions.drain(..)) {
                links.push((place(&child), Transition { parent: first + parent, cost }));
            }
            lease.grow_to((states.len() * state_bytes + 64 * links.len()) as u64)?;
        }
        let goals = found.iter().map(|goal| [place(goal).into()]).collect();
        Ok(Self { backwards: Backwards::new(states.len(), &links, goals, lease), states })
    }

    /// Counts the states by the length of their shortest solution.
    pub fn census(&self, budget: &Budget<'_>) -> Census<K> {
        self.backwards.census(budget).map(|[place]| self.states[place as usize].clone())
    }

    /// The states that have a solution, ascending, each with its length.
    pub fn lengths(&self, budget: &Budget<'_>) -> Result<Vec<(K, Length)>, Limit> {
        let lengths = self.backwards.lengths(budget)?.into_iter().zip(&self.states);
        Ok(lengths.filter_map(|(length, state)| Some((state.clone(), length?))).collect())
    }
}

impl Backwards {
    fn new(states: usize, links: &[(u32, Transition)], goals: Vec<Place>, lease: Lease) -> Self {
        let mut firsts = vec![0; states + 1];
        links.iter().for_each(|&(child, _)| firsts[child as usize] += 1);
        (1..=states).for_each(|place| firsts[place] += firsts[place - 1]);
        let mut moves = vec![Transition { parent: 0, cost: 0 }; links.len()];
        for &(child, transition) in links {
            firsts[child as usize] -= 1;
            moves[firsts[child as usize]] = transition;
        }
        Self { goals, moves, firsts, _lease: lease }
    }

    fn with_spread<R>(&self, walk: impl FnOnce(Spread<'_, Place>) -> R) -> R {
        let moves = &|places: &[Place], before: &mut Vec<Place>, transitions: &mut Vec<Transition>| {
            for (parent, &[place]) in (0..).zip(places) {
                let moves = &self.moves[self.firsts[place as usize]..self.firsts[place as usize + 1]];
                before.extend(moves.iter().map(|step| [step.parent.into()]));
                transitions.extend(moves.iter().map(|step| Transition { parent, cost: step.cost }));
            }
        };
        walk(Spread { moves, origins: self.goals.clone(), heap_bytes: 0 })
    }

    fn census(&self, budget: &Budget<'_>) -> Census<Place> {
        self.with_spread(|spread| spread.walk(budget).census(budget))
    }

    fn lengths(&self, budget: &Budget<'_>) -> Result<Vec<Option<Length>>, Limit> {
        self.with_spread(|spread| {
            let (mut walk, mut lengths) = (spread.walk(budget), vec![None; self.firsts.len() - 1]);
            while let Some(layer) = walk.next_layer(budget)? {
                walk.expand(&layer, budget)?;
                layer.pieces.iter().flatten().for_each(|&[place]| lengths[place as usize] = Some(layer.cost));
            }
            Ok(lengths)
        })
    }
}
