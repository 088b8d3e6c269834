//! Comparisons, and sorting by them.

use fewest_formats::fault;
use fewest_program::{Binary, Term};

use super::value::{Item, Kind, Value};
use super::{Lowered, Lowering};
use crate::rules::syntax::Comparison;

impl Lowering {
    pub(super) fn compare(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Lowered<Term> {
        let holds = match comparison {
            Comparison::Equal | Comparison::Unequal => self.equal(a, b),
            Comparison::Less | Comparison::AtLeast => self.less(a, b),
            Comparison::Greater | Comparison::AtMost => self.less(b, a),
            Comparison::In | Comparison::NotIn => self.contains(b, a),
        }?;
        let is_opposite = matches!(
            comparison,
            Comparison::Unequal | Comparison::AtLeast | Comparison::AtMost | Comparison::NotIn
        );
        Ok(if is_opposite { self.terms.not(holds) } else { holds })
    }

    /// Compares two numbers or two strings. Two lists give `None`.
    fn of_single_values(&mut self, comparison: Binary, a: &Value, b: &Value) -> Lowered<Option<Term>> {
        self.spend(1)?;
        let holds = |holds| Ok(Some(if holds { Term::TRUE } else { Term::FALSE }));
        let is_equal = comparison == Binary::Equal;
        let terms = match (a, b, a.kind(), b.kind()) {
            (Value::Number(a), Value::Number(b), ..) => return holds(if is_equal { a == b } else { a < b }),
            (Value::Text(a), Value::Text(b), ..) => return holds(if is_equal { a == b } else { a < b }),
            (.., Kind::Number, Kind::Number) => vec![self.term(a)?, self.term(b)?],
            (.., Kind::Text, Kind::Text) => self.ranks(&[a.clone(), b.clone()])?.0,
            (.., Kind::List, Kind::List) => return Ok(None),
            (.., a, b) => return self.mistake(fault!("{a} cannot be compared with {b}")),
        };
        Ok(Some(self.terms.binary(comparison, terms[0], terms[1])))
    }

    fn equal(&mut self, a: &Value, b: &Value) -> Lowered<Term> {
        if let Some(holds) = self.of_single_values(Binary::Equal, a, b)? {
            return Ok(holds);
        }
        let (a, b) = (self.items(a)?, self.items(b)?);
        let has =
            |items: &[Item], place: usize| items.get(place).map_or(Term::FALSE, |&(is_there, _)| is_there);
        let mut all = Term::TRUE;
        for place in 0..a.len().max(b.len()) {
            let are_as_long = self.terms.binary(Binary::Equal, has(&a, place), has(&b, place));
            all = self.terms.and(all, are_as_long);
        }
        for ((is_there, a), (_, b)) in a.iter().zip(&b) {
            if all != Term::FALSE {
                let is_equal = self.equal(a, b).map(|is_equal| self.implies(*is_there, is_equal))?;
                all = self.terms.and(all, is_equal);
            }
        }
        Ok(all)
    }

    pub(super) fn less(&mut self, a: &Value, b: &Value) -> Lowered<Term> {
        if let Some(holds) = self.of_single_values(Binary::Less, a, b)? {
            return Ok(holds);
        }
        let (a, b) = (self.fixed_items(a)?, self.fixed_items(b)?);
        let mut is_less = if a.len() < b.len() { Term::TRUE } else { Term::FALSE };
        for (a, b) in a.iter().zip(&b).rev() {
            let is_tied = if is_less == Term::FALSE { is_less } else { self.equal(a, b)? };
            let (decides, later) = (self.less(a, b)?, self.terms.and(is_tied, is_less));
            is_less = self.terms.or(decides, later);
        }
        Ok(is_less)
    }

    fn contains(&mut self, whole: &Value, part: &Value) -> Lowered<Term> {
        if whole.kind() == Kind::Text {
            let holds = self.of_texts(whole, part, |whole, part| Some(whole.contains(part).into()))?;
            return self.term(&holds);
        }
        Ok(self.matches(whole, part)?.into_iter().fold(Term::FALSE, |any, is_it| self.terms.or(any, is_it)))
    }

    /// For each item of a list, whether it is there and equals a value. A list may hold other kinds too.
    pub(super) fn matches(&mut self, list: &Value, wanted: &Value) -> Lowered<Vec<Term>> {
        let items = self.items(list)?;
        let has_its_kind = items.iter().any(|(_, item)| item.kind() == wanted.kind());
        let is_it = |(is_there, item): &Item| match has_its_kind && item.kind() != wanted.kind() {
            true => Ok(Term::FALSE),
            false => self.equal(wanted, item).map(|is_equal| self.terms.and(*is_there, is_equal)),
        };
        items.iter().map(is_it).collect()
    }

    /// A number that a string and a part of it decide.
    pub(super) fn of_texts(
        &mut self,
        whole: &Value,
        part: &Value,
        function: fn(&str, &str) -> Option<i64>,
    ) -> Lowered {
        self.distribute(whole, &mut |lowering, whole| {
            lowering.distribute(part, &mut |lowering, part| match whole.text().zip(part.text()) {
                Some((whole, part)) => {
                    lowering.spend(1 + whole.len() / 16)?;
                    function(whole, part).map_or_else(
                        || lowering.no_value("an item is not there"),
                        |number| Ok(Value::Number(number)),
                    )
                }
                None => lowering.mistake(fault!("{} cannot be compared with a string", part.kind())),
            })
        })
    }

    /// The lesser and the greater of two values.
    pub(super) fn ordered(&mut self, a: &Value, b: &Value) -> Lowered<(Value, Value)> {
        if (a.kind(), b.kind()) == (Kind::Number, Kind::Number) {
            self.spend(1)?;
            return Ok((self.arithmetic(Binary::Min, a, b)?, self.arithmetic(Binary::Max, a, b)?));
        }
        let is_reversed = self.less(b, a)?;
        Ok((self.select(is_reversed, b, a)?, self.select(is_reversed, a, b)?))
    }

    /// Sorts by merge exchange (Batcher, 1968), whose comparisons do not depend on the items.
    pub(super) fn sort(&mut self, items: &mut [Value]) -> Lowered<()> {
        let powers =
            |most: usize| (0..usize::BITS).map(|bits| 1 << bits).take_while(move |&power| power <= most);
        for run in powers(items.len().saturating_sub(1)) {
            for gap in Vec::from_iter(powers(run)).into_iter().rev() {
                for low in (gap % run..items.len()).step_by(2 * gap).flat_map(|first| first..first + gap) {
                    if low + gap < items.len() && low / (2 * run) == (low + gap) / (2 * run) {
                        (items[low], items[low + gap]) = self.ordered(&items[low], &items[low + gap])?;
                    }
                }
            }
        }
        Ok(())
    }
}
