//! Finds starts that need an exact number of moves.
//!
//! From a position at a known distance, a random walk of as many moves as are missing cannot overshoot.
//! Its end is solved, and kept unless it lost ground. Only lengths steer the climb, so threads, tables and
//! memory never change what it finds.

use fewest_space::{Census, Length, Limit};

use super::GenerateError;
use super::random::SeededRandom;

/// Walks in a row that gain nothing before a climb counts as stuck.
const PATIENCE: u32 = 200;

/// With costs some lengths never occur, and in a large space nothing else would tell.
const MOST_COSTLY_CLIMBS: u32 = 200;

/// What `generate` asks of a puzzle, for one goal.
pub trait Sampler {
    /// An arrangement of the pieces.
    type Position: Clone + PartialEq;

    /// A start that is uniform over the solvable ones. What it draws from `random` may never change.
    fn uniform(&mut self, random: &mut SeededRandom) -> Result<Self::Position, Limit>;

    /// A position that matches the goal.
    fn goal(&self) -> Self::Position;

    /// The positions that have a move to `position`, in a fixed order.
    fn before(&self, position: &Self::Position) -> Vec<Self::Position>;

    /// The fewest moves from a position that can reach the goal.
    fn distance(&mut self, position: &Self::Position) -> Result<Length, Limit>;

    /// The layers around the goal up to `depth`, if the space is small enough to count.
    fn census(&self, depth: Length) -> Option<Result<Census<Self::Position>, Limit>>;

    /// The most that a move costs.
    fn greatest_cost(&self) -> Length {
        1
    }

    /// A distance that no position exceeds, if one is known.
    fn greatest_distance(&self) -> Option<Length> {
        None
    }
}

pub(crate) struct Climb<T: Sampler> {
    length: Length,
    /// Positions of the right length from a census, for when climbs get stuck.
    known: Vec<T::Position>,
}

impl<T: Sampler> Climb<T> {
    pub(crate) fn new(length: Length) -> Self {
        Self { length, known: Vec::new() }
    }

    pub(crate) fn next(
        &mut self,
        sampler: &mut T,
        random: &mut SeededRandom,
    ) -> Result<T::Position, GenerateError> {
        let length = self.length;
        if let Some(most) = sampler.greatest_distance().filter(|&most| length > most) {
            return Err(GenerateError::NoSuchLength { length, most });
        }
        for climbs in 0.. {
            if climbs == MOST_COSTLY_CLIMBS && sampler.greatest_cost() > 1 {
                break;
            }
            if let Some(start) = self.climb(sampler, random).map_err(GenerateError::Stopped)? {
                return Ok(start);
            }
            if self.known.is_empty()
                && let Some(census) = sampler.census(length)
            {
                self.known = match census.map_err(GenerateError::Stopped)? {
                    Census { layers, farthest, .. } if layers.len() > length as usize => farthest,
                    Census { stopped: Some(Limit::Length), .. } => {
                        return Err(GenerateError::NoSuchCost(length));
                    }
                    Census { stopped: Some(limit), .. } => return Err(GenerateError::Stopped(limit)),
                    Census { layers, .. } => {
                        return Err(GenerateError::NoSuchLength { length, most: layers.len() as Length - 1 });
                    }
                };
            }
            if !self.known.is_empty() {
                return Ok(self.known[random.below(self.known.len())].clone());
            }
        }
        Err(GenerateError::NoSuchCost(length))
    }

    fn climb(&self, sampler: &mut T, random: &mut SeededRandom) -> Result<Option<T::Position>, Limit> {
        let (mut position, mut distance) = (sampler.goal(), 0);
        let (mut best, mut idle) = (0, 0);
        while distance < self.length {
            let end = Self::walk(
                sampler,
                &position,
                ((self.length - distance) / sampler.greatest_cost()).clamp(1, 1000),
                random,
            );
            // Only a costly move can overshoot.
            let reached = Some(sampler.distance(&end)?).filter(|&reached| reached <= self.length);
            // Giving up a little now and then is what gets a climb off a local summit.
            if let Some(reached) = reached
                && (reached >= distance || random.below(8) == 0)
            {
                (position, distance) = (end, reached);
            }
            (best, idle) =
                reached.filter(|&reached| reached > best).map_or((best, idle + 1), |reached| (reached, 0));
            if idle > PATIENCE {
                return Ok(None);
            }
        }
        Ok(Some(position))
    }

    /// Walks backwards, and turns round only at a dead end.
    fn walk(sampler: &T, from: &T::Position, steps: Length, random: &mut SeededRandom) -> T::Position {
        let (mut previous, mut position) = (from.clone(), from.clone());
        for _ in 0..steps {
            let mut choices = sampler.before(&position);
            if choices.iter().any(|choice| *choice != previous) {
                choices.retain(|choice| *choice != previous);
            }
            if choices.is_empty() {
                break;
            }
            previous = std::mem::replace(&mut position, choices.swap_remove(random.below(choices.len())));
        }
        position
    }
}
