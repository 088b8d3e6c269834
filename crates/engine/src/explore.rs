//! Chooses how to count a whole space.

use fewest_puzzles::Encodes;
use fewest_puzzles::cups::{OneGap, Planes, Row, Rules};
use fewest_puzzles::maze::{Maze, Network, Walker};
use fewest_puzzles::tiles::{Board, Direction, Frame, Packed, WholeBoard, reachable_positions};
use fewest_space::{Budget, Census, Limit, Ranked, Reversible};

use crate::Engine;
use crate::cups::with_planes;
use crate::tiles::with_packing;

/// Past this many bytes of bits, a count that stops at some depth is first tried with hashed layers.
const LARGE_BITS: u128 = 128 << 20;

/// A space is known not to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge {
    /// Its positions, unless they are too many to count.
    pub states: Option<u128>,
    /// The memory that it needs.
    pub bytes: Option<u128>,
    /// The memory allowed.
    pub allowed: u64,
}

impl Engine {
    /// Counts the boards at each distance from `start`.
    pub fn explore_tiles(&self, start: &Board) -> Result<Census<Board>, TooLarge> {
        let _permit = self.resources.threads.permit();
        self.census_of_tiles(start, &self.budget())
    }

    /// Counts the rows at each distance from `start`.
    pub fn explore_cups(&self, start: &Row, rules: Rules) -> Result<Census<Row>, TooLarge> {
        let _permit = self.resources.threads.permit();
        self.census_of_cups(start, rules, &self.budget())
    }

    /// Counts the walker's states at each distance from the entrance, which is alone at depth 0.
    pub fn explore_maze(&self, maze: &Maze) -> Result<Census<Walker>, TooLarge> {
        let (_permit, budget) = (self.resources.threads.permit(), self.budget());
        let bytes = Network::bytes_to_build(maze);
        let too_large = |_| self.too_large(Some(maze.signs.len() as u128), Some(bytes.into()));
        let _lease = budget.memory().lease(bytes).map_err(too_large)?;
        let network = Network::new(maze);
        let census =
            fewest_parallel::census_ranked(&network, &network.start(), &budget).map_err(too_large)?;
        Ok(census.map(|state| network.walker(state)))
    }

    pub(crate) fn census_of_tiles(
        &self,
        start: &Board,
        budget: &Budget<'_>,
    ) -> Result<Census<Board>, TooLarge> {
        let (cells, states) = (start.shape().cells(), reachable_positions(start));
        let frame = Frame::new(start.shape(), start.blank()).filter(|_| start.has_distinct_tiles());
        with_packing!(start, Direction::ALL, |space| {
            let Some(frame) = frame.filter(|_| WholeBoard::CELLS.contains(&cells)) else {
                return self.census(&space, space.ranked().as_ref(), start, states, budget);
            };
            let swept = || {
                let whole = WholeBoard::new(frame.target());
                let census =
                    fewest_parallel::census_blocked(&whole, whole.slot(&frame.target().solved()), budget)?;
                Ok(census.map(|slot| frame.board(&whole.placement(slot), start)))
            };
            self.dense_or_hashed(
                swept,
                || hashed(&space, start, budget),
                states,
                Some(WholeBoard::bytes(cells).into()),
                budget,
            )
        })
    }

    pub(crate) fn census_of_cups(
        &self,
        start: &Row,
        rules: Rules,
        budget: &Budget<'_>,
    ) -> Result<Census<Row>, TooLarge> {
        let states = start.arrangements();
        if !start.reaches_every_arrangement(rules) {
            return Ok(with_planes!(start, rules, |space| hashed(&space, start, budget)));
        }
        match &OneGap::new(start, rules) {
            Some(space) => self.census(space, Some(space), start, states, budget),
            None => with_planes!(start, rules, |space| self.census(
                &space,
                space.ranked().as_ref(),
                start,
                states,
                budget
            )),
        }
    }

    /// Counts a space of `states` positions, in two bits each if it has a rank.
    pub(crate) fn census<P, S: Encodes<P, State: Ord>>(
        &self,
        space: &S,
        ranked: Option<&(impl Ranked + Reversible<State = S::State>)>,
        start: &P,
        states: Option<u128>,
        budget: &Budget<'_>,
    ) -> Result<Census<P>, TooLarge> {
        let dense = || {
            let census =
                fewest_parallel::census_ranked(ranked.ok_or(Limit::Memory)?, &space.encode(start), budget)?;
            Ok(census.map(|state| space.decode(&state)))
        };
        // Without a rank, the states themselves are kept.
        let each = (size_of::<S::State>() + space.heap_bytes()) as u128 * 3;
        let bytes = ranked.map_or(states.and_then(|states| states.checked_mul(each)), |ranked| {
            Some(u128::from(ranked.size()) / 4)
        });
        if ranked.is_none() && bytes.is_some_and(|bytes| bytes <= budget.memory().free().into()) {
            return Ok(hashed(space, start, budget));
        }
        self.dense_or_hashed(dense, || hashed(space, start, budget), states, bytes, budget)
    }

    fn dense_or_hashed<P>(
        &self,
        dense: impl FnOnce() -> Result<Census<P>, Limit>,
        hashed: impl FnOnce() -> Census<P>,
        states: Option<u128>,
        bytes: Option<u128>,
        budget: &Budget<'_>,
    ) -> Result<Census<P>, TooLarge> {
        let fits = bytes.is_some_and(|bytes| bytes <= budget.memory().free().into());
        let dense = || if fits { dense() } else { Err(Limit::Memory) };
        if budget.max_length.is_none() {
            return dense().map_err(|_| self.too_large(states, bytes));
        }
        if bytes.is_some_and(|bytes| bytes <= LARGE_BITS) {
            return Ok(dense().unwrap_or_else(|_| hashed()));
        }
        Ok(match hashed() {
            partial @ Census { stopped: Some(Limit::Memory), .. } => dense().unwrap_or(partial),
            census => census,
        })
    }

    fn too_large(&self, states: Option<u128>, bytes: Option<u128>) -> TooLarge {
        let kept_aside = self.settings.memory - self.settings.search_memory();
        TooLarge {
            states,
            bytes: bytes.map(|bytes| bytes + u128::from(kept_aside)),
            allowed: self.settings.memory,
        }
    }
}

fn hashed<P, S: Encodes<P, State: Ord>>(space: &S, start: &P, budget: &Budget<'_>) -> Census<P> {
    fewest_parallel::census_hashed(space, &space.encode(start), budget).map(|state| space.decode(&state))
}
