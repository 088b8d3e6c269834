//! The functions and methods.

use fewest_program::{Binary, Term};

use super::expression::Yield;
use super::value::{Item, Kind, Value};
use super::{Lowered, Lowering, Stop};
use crate::rules::syntax::{Expression, Form, Function};

impl Lowering {
    pub(super) fn call(&mut self, function: Function, arguments: &[Expression]) -> Lowered {
        match function {
            Function::All | Function::Any => self.quantify(function == Function::Any, &arguments[0]),
            Function::Min | Function::Max if arguments.len() > 1 => {
                let items =
                    self.evaluate_all(arguments)?.into_iter().map(|item| (Term::TRUE, item)).collect();
                self.extreme(function, items)
            }
            Function::Min | Function::Max => {
                self.reduced(&arguments[0]).and_then(|items| self.extreme(function, items))
            }
            Function::Sum => {
                let items = self.reduced(&arguments[0])?;
                let first = arguments.get(1).map_or(Ok(Value::Number(0)), |first| self.evaluate(first))?;
                items.iter().try_fold(first, |sum, (is_there, item)| {
                    let nothing =
                        if item.kind() == Kind::List { Value::List([].into()) } else { Value::Number(0) };
                    self.select(*is_there, item, &nothing)
                        .and_then(|item| self.arithmetic(Binary::Add, &sum, &item))
                })
            }
            _ => self.evaluate_all(arguments).and_then(|arguments| self.of_values(function, &arguments)),
        }
    }

    /// The items that go into `all`, `any`, `sum`, `min` or `max`, which need not be there at every position.
    fn reduced(&mut self, argument: &Expression) -> Lowered<Vec<Item>> {
        match &argument.form {
            Form::Comprehension(whole) => self.comprehended(whole),
            _ => self.evaluate(argument).and_then(|value| self.items(&value)),
        }
    }

    /// `any`, or else `all`. Of a lazy comprehension, nothing after the item that decides needs a value.
    fn quantify(&mut self, is_any: bool, argument: &Expression) -> Lowered {
        let yields = match &argument.form {
            Form::Comprehension(whole) if whole.is_lazy => self.yields(whole)?,
            _ => {
                let plain = |(is_there, item)| Yield { is_there, has_value: Term::TRUE, item: Some(item) };
                self.reduced(argument)?.into_iter().map(plain).collect()
            }
        };
        let mut is_open = Term::TRUE;
        for Yield { is_there, has_value, item } in yields {
            if has_value != Term::TRUE {
                let is_reached = self.terms.and(is_open, is_there);
                let is_fine = self.implies(is_reached, has_value);
                self.need(is_fine, "one of its items has none")?;
            }
            if let Some(item) = item {
                let holds = self.truth(&item)?;
                let leaves_open = if is_any { self.terms.not(holds) } else { holds };
                let leaves_open = self.implies(is_there, leaves_open);
                is_open = self.terms.and(is_open, leaves_open);
            }
        }
        let result = if is_any { self.terms.not(is_open) } else { is_open };
        Ok(self.of_term(result))
    }

    fn extreme(&mut self, function: Function, items: Vec<Item>) -> Lowered {
        const REASON: &str = "it is the least or the greatest of nothing";
        let mut items = items.into_iter();
        let Some((mut has_any, mut best)) = items.next() else { return self.no_value(REASON) };
        for (is_there, item) in items {
            let (least, greatest) = self.ordered(&best, &item)?;
            let better =
                self.select(has_any, if function == Function::Min { &least } else { &greatest }, &item)?;
            (best, has_any) = (self.select(is_there, &better, &best)?, self.terms.or(has_any, is_there));
        }
        self.need(has_any, REASON).map(|()| best)
    }

    fn count(&mut self, truths: impl IntoIterator<Item = Term>) -> Value {
        let (always, sometimes): (Vec<Term>, Vec<Term>) =
            truths.into_iter().partition(|&truth| truth == Term::TRUE);
        let sum =
            sometimes.into_iter().fold(Term::FALSE, |sum, truth| self.terms.binary(Binary::Add, sum, truth));
        let count = self.terms.with(Binary::Add, sum, always.len() as i64);
        self.of_term(count)
    }

    /// The first number of a range, its step and its count.
    pub(super) fn range(&mut self, arguments: &[Value]) -> Lowered<(i64, i64, usize)> {
        let numbers = arguments
            .iter()
            .map(|bound| self.constant(bound, "the bound of a range"))
            .collect::<Lowered<Vec<_>>>()?;
        let (first, end, step) = if let [end] = numbers[..] {
            (0, end, 1)
        } else {
            (numbers[0], numbers[1], numbers.get(2).copied().unwrap_or(1))
        };
        let count = match step {
            0 => return self.no_value("the step of a range is 0"),
            _ if (first < end) == (step > 0) => end.abs_diff(first).div_ceil(step.unsigned_abs()),
            _ => 0,
        };
        Ok((first, step, usize::try_from(count).unwrap_or(usize::MAX)))
    }

    fn of_values(&mut self, function: Function, arguments: &[Value]) -> Lowered {
        let first = &arguments[0];
        match function {
            Function::Abs => {
                let negative = self.arithmetic(Binary::Subtract, &Value::Number(0), first)?;
                let greater = self.arithmetic(Binary::Max, first, &negative)?;
                // That it is never negative would not show in its interval.
                self.arithmetic(Binary::Max, &greater, &Value::Number(0))
            }
            Function::Len if let Value::List(items) = first => Ok(Value::Number(items.len() as i64)),
            Function::Len => {
                self.items(first).map(|items| self.count(items.into_iter().map(|(is_there, _)| is_there)))
            }
            Function::Range => {
                let (first, step, count) = self.range(arguments)?;
                self.make_room(count)?;
                Ok(Value::List(
                    (0..count as i64)
                        .map(|place| Value::Number(first.wrapping_add(place.wrapping_mul(step))))
                        .collect(),
                ))
            }
            Function::Count if first.kind() == Kind::Text => {
                self.of_texts(first, &arguments[1], |whole, part| Some(whole.matches(part).count() as i64))
            }
            Function::Index if first.kind() == Kind::Text => {
                self.of_texts(first, &arguments[1], |whole, part| {
                    Some(whole[..whole.find(part)?].chars().count() as i64)
                })
            }
            Function::Count => self.matches(first, &arguments[1]).map(|matches| self.count(matches)),
            Function::Index => {
                let (mut is_found, mut found) = (Term::FALSE, None);
                for (place, is_it) in self
                    .matches(first, &arguments[1])?
                    .into_iter()
                    .enumerate()
                    .rev()
                    .filter(|&(_, is_it)| is_it != Term::FALSE)
                {
                    let place = self.terms.number(place as i64);
                    found = Some(found.map_or(place, |later| self.terms.select(is_it, place, later)));
                    is_found = self.terms.or(is_found, is_it);
                }
                self.need(is_found, "an item is not there")
                    .map(|()| self.of_term(found.unwrap_or(Term::FALSE)))
            }
            _ => self.rearranged(function, arguments).and_then(|items| self.list(items)),
        }
    }

    /// `enumerate`, `zip`, `reversed` or `sorted`.
    fn rearranged(&mut self, function: Function, arguments: &[Value]) -> Lowered<Vec<Value>> {
        let mut items = self.fixed_items(&arguments[0])?;
        match function {
            Function::Enumerate => (0..)
                .zip(items)
                .map(|(place, item)| {
                    let number = self.arithmetic(
                        Binary::Add,
                        arguments.get(1).unwrap_or(&Value::Number(0)),
                        &Value::Number(place),
                    )?;
                    self.list(vec![number, item])
                })
                .collect(),
            Function::Zip => {
                let lists =
                    arguments.iter().map(|list| self.fixed_items(list)).collect::<Result<Vec<_>, Stop>>()?;
                let count = lists.iter().map(Vec::len).min().unwrap_or(0);
                (0..count)
                    .map(|place| self.list(lists.iter().map(|list| list[place].clone()).collect()))
                    .collect()
            }
            Function::Reversed => Ok(items.into_iter().rev().collect()),
            _ => self.sort(&mut items).map(|()| items),
        }
    }
}
