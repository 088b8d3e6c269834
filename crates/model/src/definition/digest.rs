//! A short name for some content, the same on every machine and in every release.

use std::fmt;

use crate::{Definition, Objective};

/// The 128-bit FNV-1a hash of a sequence of numbers. It displays in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest(u128);

impl Digest {
    const EMPTY: Self = Self(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d);
    const PRIME: u128 = 1 << 88 | 0x13b;

    /// The digest of some texts in a row.
    pub fn of_texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut digest = Self::EMPTY;
        texts.into_iter().for_each(|text| digest.list(text.bytes()));
        digest
    }

    /// Takes in a list and its length, so that lists in a row cannot be confused.
    fn list<T: Into<u32>>(&mut self, items: impl IntoIterator<Item = T, IntoIter: Clone>) {
        let items = items.into_iter();
        let numbers = [items.clone().count() as u32].into_iter().chain(items.map(T::into));
        for byte in numbers.flat_map(u32::to_le_bytes) {
            self.0 = (self.0 ^ u128::from(byte)).wrapping_mul(Self::PRIME);
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

impl Definition {
    /// Tells apart any two definitions whose records could differ.
    pub fn digest(&self) -> Digest {
        let mut digest = Digest::EMPTY;
        digest.list(self.goal_labels().iter().map(|label| label.0));
        self.labels().iter().for_each(|name| digest.list(name.bytes()));
        for (index, rule) in (0..).zip(self.rules()) {
            digest.list(rule.name.bytes());
            digest.list(self.effect(crate::Move(index)).sources().iter().copied());
            digest.list(rule.when.iter().flat_map(|&(cell, label)| [cell.into(), label.0]));
            // Definitions without costs keep the digests that they were released with.
            if self.has_costs() {
                digest.list([self.cost(crate::Move(index)) as u32]);
            }
        }
        self.bans.iter().for_each(|&(cell, label)| digest.list([cell.into(), label.0]));
        digest
    }
}

impl Objective {
    /// Tells apart any two objectives whose tables could differ. Names play no part.
    pub fn digest(&self, definition: &Definition) -> Digest {
        let mut digest = Digest::EMPTY;
        digest.list((0..definition.cells()).map(|cell| definition.orbit(cell)));
        digest.list(self.pieces.0.iter().flat_map(|kind| [kind.orbit.into(), kind.count]));
        digest.list(self.goal.iter().map(|kind| kind.map_or(u16::MAX, u16::from)));
        for (name, conditions) in self.pieces.conditions(definition) {
            digest.list(definition.effect(name).sources().iter().copied());
            digest.list(conditions.iter().flat_map(|&(cell, kind)| [cell, kind]));
            if definition.has_costs() {
                digest.list([definition.cost(name) as u32]);
            }
        }
        digest
    }
}
