//! Chooses how to count the positions of a puzzle.

use fewest_engine::{Engine, TooLarge};
use fewest_packed::{Pack, Route, census_by_key, census_from, census_over};
use fewest_space::{AnyOf, Budget, Census, Encodes, Goal, Limit, Reversible, Space};

use super::ObjectiveKey;
use crate::census::{Halves, Numbering};
use crate::{Cells, Packed, Wanted, with_width};

/// A count in so few bytes of bits is quicker than finding the size of the space.
const SMALL_BITS: u128 = 16 << 20;

/// From this many on, a count by [`Halves`] pays for its coordinates.
const MANY_ARRANGEMENTS: u64 = 1 << 20;

type Counted = Result<Census<Vec<u8>>, TooLarge>;

/// A count of the positions round one, all in kinds.
pub(super) struct Count<'a> {
    pub(super) key: &'a ObjectiveKey,
    pub(super) start: &'a Vec<u8>,
    pub(super) engine: &'a Engine,
    pub(super) budget: &'a Budget<'a>,
}

impl Count<'_> {
    /// By their distance from the start.
    pub(super) fn forwards(&self) -> Counted {
        let Self { key, engine, budget, .. } = self;
        let size = || key.ask_round_trips(engine, budget, |trips| trips.positions(&key.1.pieces));
        self.by_pieces().or_else(|| self.by_halves(&size)).unwrap_or_else(|| {
            with_width!(self.start.len(), |N| self.of_space(&key.packed::<N>(engine), &size))
        })
    }

    /// By their distance to it.
    pub(super) fn backwards(&self) -> Counted {
        with_width!(self.start.len(), |N| self
            .of_space(&self.key.packed::<N>(self.engine).reversed(), &|| None))
    }

    /// Those that the start reaches, by their distance to the goal.
    pub(super) fn reached_to_goal(&self) -> Census<Vec<u8>> {
        with_width!(self.start.len(), |N| {
            let (space, goal) = (self.key.packed::<N>(self.engine), Wanted::new(&self.key.0, &self.key.1));
            let route = Route::<Packed<N>>::new(space, Cells::new(self.start), goal);
            route.census_to_goal(self.budget).map(|cells| route.space.decode(&cells))
        })
    }

    /// All that can reach the goal, which the start matches, by their distance to it.
    pub(super) fn all_to_goal(&self) -> Counted {
        if self.key.1.exact_goal().is_some() {
            return self.backwards();
        }
        Ok(with_width!(self.start.len(), |N| {
            let (space, goal) =
                (self.key.packed::<N>(self.engine).reversed(), Wanted::<N>::new(&self.key.0, &self.key.1));
            match self.budget.memory().lease(goal.count().saturating_mul(3 * N as u64)) {
                Ok(_lease) => census_from(&space, goal.states().collect(), self.budget)
                    .map(|cells| space.decode(&cells)),
                Err(limit) => Census::empty(Some(limit)),
            }
        }))
    }

    /// `None` unless the moves turn pieces, whose coordinates fit.
    pub(super) fn by_pieces(&self) -> Option<Counted> {
        let (definition, budget) = (&self.key.0, self.budget);
        let moves = definition.generators().filter(|_| definition.turns_pieces())?;
        let numbering = Numbering::new(&moves, self.start, budget.memory())?;
        self.dense(&|| numbering.census(budget), numbering.size, numbering.bytes)
    }

    /// `None` unless free moves reach a fair share of many arrangements.
    fn by_halves(&self, known_size: &dyn Fn() -> Option<u128>) -> Option<Counted> {
        let (definition, budget, arrangements) = (&self.key.0, self.budget, self.key.1.pieces.arrangements());
        let suits = !definition.has_costs()
            && arrangements >= MANY_ARRANGEMENTS
            && (budget.scratch.is_some() || arrangements / 3 < budget.memory().free());
        let halves = Halves::new(&definition.generators().filter(|_| suits)?, self.start)?;
        known_size().is_none_or(|size| size.saturating_mul(8) >= halves.size).then_some(())?;
        self.dense(&|| halves.census(budget), halves.size, halves.bytes)
    }

    /// `None` if `count` has neither the memory nor a scratch folder.
    fn dense(
        &self,
        count: &dyn Fn() -> Result<Census<Vec<u8>>, Limit>,
        size: u128,
        bytes: u128,
    ) -> Option<Counted> {
        let (budget, hashed) = (self.budget, &|budget: &Budget<'_>| self.hashed(budget));
        (budget.scratch.is_some() || bytes <= budget.memory().free().into())
            .then(|| self.engine.dense_or_hashed(count, hashed, Some(size), Some(bytes), budget))
    }

    pub(super) fn hashed(&self, budget: &Budget<'_>) -> Census<Vec<u8>> {
        with_width!(self.start.len(), |N| census_by_key(
            &*self.key.packed::<N>(self.engine),
            self.start,
            budget
        ))
    }

    /// Moves may reach few of the arrangements, so a count is refused only for a size that is known.
    fn of_space<const N: usize>(&self, space: &Packed<N>, known_size: &dyn Fn() -> Option<u128>) -> Counted
    where
        Cells<N>: Pack,
    {
        let (&Self { start, engine, budget, .. }, no_goal) = (self, AnyOf(Vec::new()));
        let (ranks, free) = (space.ranks(&no_goal), u128::from(budget.memory().free()));
        let bits = ranks.as_ref().map(|ranks| u128::from(ranks.size / 4));
        let is_small = bits.is_some_and(|bits| bits <= free.min(SMALL_BITS));
        let size =
            if is_small || budget.max_length.is_some() || space.has_costs() { None } else { known_size() };
        let listed = size.and_then(|size| size.checked_mul(3 * N as u128));
        let ranks = ranks.filter(|_| listed.is_none_or(|listed| bits <= Some(listed)));
        if size.is_none() && bits.is_none_or(|bits| bits + (2 << 20) > free) && !is_small {
            return Ok(census_by_key(space, start, budget));
        }
        let states = size.or(ranks.as_ref().map(|ranks| ranks.size.into()));
        census_over(space, ranks, start, states.filter(|&states| states < u128::MAX), engine, budget)
    }
}
