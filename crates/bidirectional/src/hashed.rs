//! Marks for a space without a rank, or too large for a bitset.

use std::hash::BuildHasher;

use fewest_space::{Limit, Memory, Space};
use foldhash::quality::RandomState;

use crate::Side;
use crate::layers::Sides;
use crate::marks::Marks;
use crate::slots::{Lookup, Table};

pub(crate) struct Hashed {
    table: Table,
    hasher: RandomState,
    /// Those of the batch at hand.
    hashes: Vec<u64>,
    most_states: usize,
}

impl Hashed {
    pub(crate) fn new(memory: &Memory, most_states: usize) -> Result<Self, Limit> {
        Ok(Self {
            table: Table::new(memory)?,
            hasher: RandomState::default(),
            hashes: Vec::new(),
            most_states,
        })
    }
}

impl<S: Space> Marks<S> for Hashed {
    #[inline(always)]
    fn admit(
        &mut self,
        space: &S,
        batch: &mut Vec<S::State>,
        sides: &mut Sides<S::State>,
        side: Side,
    ) -> Result<bool, Limit> {
        let total = sides.count() + batch.len();
        if total > self.most_states {
            return Err(Limit::Memory);
        }
        sides[side].reserve(batch.len(), space.heap_bytes())?;
        self.table.make_room(total)?;
        let mut slots = self.table.slots_mut();
        // Every slot is asked for before the first is read, so that the reads overlap.
        self.hashes.clear();
        self.hashes.extend(batch.iter().map(|state| {
            let hash = self.hasher.hash_one(state);
            slots.prefetch(hash);
            hash
        }));
        let mut any_met = false;
        for (state, &hash) in batch.drain(..).zip(&self.hashes) {
            if let Lookup::New { vacancy, met } = slots.look_up(&state, hash, sides, side) {
                slots.fill(vacancy, hash, side, sides[side].all().len());
                sides[side].push(state);
                any_met |= met;
            }
        }
        Ok(any_met)
    }

    fn has_seen(&self, _: &S, state: &S::State, sides: &Sides<S::State>, side: Side) -> bool {
        matches!(
            self.table.slots().look_up(state, self.hasher.hash_one(state), sides, side),
            Lookup::Known(_)
        )
    }
}
