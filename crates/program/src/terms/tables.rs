//! Terms that look a number up. A look-up reads one position at a time, so most are turned back into arithmetic.

use std::sync::Arc;

use super::{Binary, Interval, Operation, Term, Terms};

/// An operation is worked out ahead for at most this many values of its operand.
const MOST_TABULATED: usize = 1 << 12;

impl Terms {
    pub(crate) fn table(&self, number: usize) -> &Arc<[i64]> {
        &self.tables[number]
    }

    /// The entry of a table that is not empty. An index outside it gives the nearest entry.
    pub fn lookup(&mut self, index: Term, table: &[i64]) -> Term {
        let index = self.clamped(index, 0, table.len() as i64 - 1);
        let Interval { low, high } = self.interval(index);
        let entry = |place: i64| table[place.clamp(low, high) as usize];
        match (self.operation(index), self.offset(index)) {
            (Operation::Lookup(inner, number), _) => {
                let composed = Vec::from_iter(self.tables[number].iter().map(|&place| entry(place)));
                self.lookup(inner, &composed)
            }
            (_, (base, by)) if by != 0 && (0..MOST_TABULATED as i64).contains(&self.interval(base).low) => {
                let shifted = Vec::from_iter((0..=high - by).map(|place| entry(place + by)));
                self.lookup(base, &shifted)
            }
            _ => self.as_arithmetic(index, &table[low as usize..=high as usize]).unwrap_or_else(|| {
                let entries: Arc<[i64]> = (0..=high).map(entry).collect();
                let interval =
                    entries.iter().fold(Interval::of(entries[0]), |all, &one| all.joined(Interval::of(one)));
                let number = *self.known_tables.entry(entries.clone()).or_insert_with(|| {
                    self.table_entries += entries.len();
                    self.tables.push(entries);
                    self.tables.len() - 1
                });
                self.node(Operation::Lookup(index, number), interval)
            }),
        }
    }

    /// `entries` are those of the values that `index` may have.
    fn as_arithmetic(&mut self, index: Term, entries: &[i64]) -> Option<Term> {
        let (low, first) = (self.interval(index).low, entries[0]);
        let has_slope = |slope| entries.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(slope));
        let place_of =
            |wanted| entries.iter().position(|&entry| entry == wanted).map(|place| low + place as i64);
        let count = |wanted| entries.iter().filter(|&&entry| entry == wanted).count();
        let (operation, a, b) = match (count(0), count(1)) {
            _ if has_slope(0) => return Some(self.number(first)),
            _ if has_slope(1) => (Binary::Add, index, self.number(first.checked_sub(low)?)),
            (zeros, ones) if zeros + ones < entries.len() && has_slope(-1) => {
                (Binary::Subtract, self.number(first.checked_add(low)?), index)
            }
            (zeros, ones) if zeros + ones < entries.len() => return None,
            (_, 1) => (Binary::Equal, index, self.number(place_of(1)?)),
            (1, _) => (Binary::Unequal, index, self.number(place_of(0)?)),
            _ if entries.is_sorted() => (Binary::AtMost, self.number(place_of(1)?), index),
            _ if entries.iter().rev().is_sorted() => (Binary::Less, index, self.number(place_of(0)?)),
            _ => return None,
        };
        self.checked(operation, a, b)
    }

    /// A function of a term that has few values, as a table.
    pub(super) fn tabulated(&mut self, term: Term, function: impl Fn(i64) -> Option<i64>) -> Option<Term> {
        let Interval { low, high } = Some(self.interval(term))
            .filter(|interval| interval.high.abs_diff(interval.low) < MOST_TABULATED as u64)?;
        let (table, by) = ((low..=high).map(function).collect::<Option<Vec<_>>>()?, low.checked_neg()?);
        let index = self.with(Binary::Add, term, by);
        Some(self.lookup(index, &table))
    }

    /// An operation on a look-up and a constant, or on two look-ups of one index, as one look-up.
    pub(super) fn folded_into_table(&mut self, operation: Binary, a: Term, b: Term) -> Option<Term> {
        let (index, length) = [a, b].into_iter().find_map(|term| match self.operation(term) {
            Operation::Lookup(index, number) => Some((index, self.tables[number].len())),
            _ => None,
        })?;
        let entry = |term, place: usize| match self.operation(term) {
            Operation::Number(value) => Some(value),
            Operation::Lookup(own, number) if own == index && length <= MOST_TABULATED => {
                Some(self.tables[number][place])
            }
            _ => None,
        };
        let table: Option<Vec<_>> =
            (0..length).map(|place| operation.apply(entry(a, place)?, entry(b, place)?)).collect();
        Some(self.lookup(index, &table?))
    }
}
