//! The value of each form of expression.

use fewest_formats::fault;
use fewest_program::{Binary, Term};

use super::value::{Kind, Value};
use super::{Lowered, Lowering};
use crate::rules::syntax::{Clause, Comprehension, Expression, Form, Loop};

const OUTSIDE: &str = "an index is outside its list";

/// What one step of a comprehension gives.
pub(super) struct Yield {
    /// Where it is reached, and passes the conditions.
    pub(super) is_there: Term,
    /// Where nothing that it evaluates lacks a value.
    pub(super) has_value: Term,
    /// A step that only evaluates a clause gives no item.
    pub(super) item: Option<Value>,
}

impl Lowering {
    pub(super) fn evaluate(&mut self, expression: &Expression) -> Lowered {
        let outer = std::mem::replace(&mut self.span, expression.span.clone());
        self.spend(1)?;
        let value = self.value_of(expression)?;
        self.span = outer;
        Ok(value)
    }

    pub(super) fn evaluate_all(&mut self, expressions: &[Expression]) -> Lowered<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }

    fn value_of(&mut self, expression: &Expression) -> Lowered {
        match &expression.form {
            Form::Number(number) => Ok(Value::Number(*number)),
            Form::Text(text) => Ok(Value::Text(text.clone())),
            Form::Name(name) => {
                Ok(self.names.iter().rfind(|(known, _)| known == name).expect("names are checked").1.clone())
            }
            Form::List(items) => self.evaluate_all(items).and_then(|items| self.list(items)),
            Form::Table(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((key.clone(), self.evaluate(value)?)));
                entries.collect::<Lowered<_>>().map(Value::Table)
            }
            Form::Negative(operand) => self
                .evaluate(operand)
                .and_then(|value| self.arithmetic(Binary::Subtract, &Value::Number(0), &value)),
            Form::Not(_) | Form::Comparisons(..) => {
                self.condition(expression).map(|holds| self.of_term(holds))
            }
            Form::Arithmetic(first, rest) => {
                let first = self.evaluate(first)?;
                rest.iter().try_fold(first, |left, (operation, right)| {
                    self.evaluate(right).and_then(|right| self.arithmetic(*operation, &left, &right))
                })
            }
            Form::And(operands) => self.first_deciding(operands, false),
            Form::Or(operands) => self.first_deciding(operands, true),
            Form::If(parts) => {
                let holds = self.condition(&parts[0])?;
                let fails = self.terms.not(holds);
                let a = self.only_where(holds, |lowering| lowering.evaluate(&parts[1]))?;
                match (a, self.only_where(fails, |lowering| lowering.evaluate(&parts[2]))?) {
                    (Some(a), Some(b)) => self.select(holds, &a, &b),
                    (a, b) => a.or(b).map_or_else(|| self.no_value("neither case has one"), Ok),
                }
            }
            Form::Index(whole, index) => {
                let (whole, index) = (self.evaluate(whole)?, self.evaluate(index)?);
                self.index(&whole, &index)
            }
            Form::Slice(whole, bounds) => {
                let (whole, bounds) = (self.evaluate(whole)?, self.bounds(bounds)?);
                self.distribute(&whole, &mut |lowering, whole| {
                    let items = lowering.fixed_items(whole)?;
                    lowering
                        .like(whole, bounds.places(items.len()).map(|place| items[place].clone()).collect())
                })
            }
            Form::Comprehension(whole) => {
                let items = self.comprehended(whole)?;
                self.all_there(items).and_then(|items| self.list(items))
            }
            Form::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    /// Whether an expression is true. The operands of `and` and `or` may then differ in kind.
    pub(super) fn condition(&mut self, expression: &Expression) -> Lowered<Term> {
        let outer = std::mem::replace(&mut self.span, expression.span.clone());
        let holds = match &expression.form {
            Form::Not(operand) => self.condition(operand).map(|holds| self.terms.not(holds))?,
            Form::And(operands) => operands.iter().try_fold(Term::TRUE, |all, operand| {
                let holds = self.only_where(all, |lowering| lowering.condition(operand))?;
                Ok::<_, super::Stop>(self.terms.and(all, holds.unwrap_or(Term::FALSE)))
            })?,
            Form::Or(operands) => operands.iter().try_fold(Term::FALSE, |any, operand| {
                let none = self.terms.not(any);
                let holds = self.only_where(none, |lowering| lowering.condition(operand))?;
                Ok::<_, super::Stop>(self.terms.or(any, holds.unwrap_or(Term::FALSE)))
            })?,
            Form::Comparisons(first, rest) => {
                let (mut left, mut all) = (self.evaluate(first)?, Term::TRUE);
                for (comparison, right) in rest {
                    let compared = self.only_where(all, |lowering| {
                        let right = lowering.evaluate(right)?;
                        Ok((lowering.compare(*comparison, &left, &right)?, right))
                    })?;
                    let holds;
                    (holds, left) = compared.unwrap_or((Term::FALSE, left));
                    all = self.terms.and(all, holds);
                }
                all
            }
            _ => self.evaluate(expression).and_then(|value| self.truth(&value))?,
        };
        self.span = outer;
        Ok(holds)
    }

    /// The first operand whose truth is `decisive`, or else the last.
    fn first_deciding(&mut self, operands: &[Expression], decisive: bool) -> Lowered {
        let mut result = self.evaluate(&operands[0])?;
        for operand in &operands[1..] {
            let holds = self.truth(&result)?;
            let goes_on = if decisive { self.terms.not(holds) } else { holds };
            if let Some(next) = self.only_where(goes_on, |lowering| lowering.evaluate(operand))? {
                let is_plain = matches!(result, Value::Term(term) if term == holds || !decisive);
                result = self.select(
                    goes_on,
                    &next,
                    &if is_plain { Value::Number(decisive.into()) } else { result },
                )?;
            }
        }
        Ok(result)
    }

    pub(super) fn arithmetic(&mut self, operation: Binary, a: &Value, b: &Value) -> Lowered {
        match (operation, a.kind(), b.kind()) {
            (_, Kind::Number, Kind::Number) => self.of_numbers(operation, a, b),
            (Binary::Add, Kind::List, Kind::List) | (Binary::Add, Kind::Text, Kind::Text) => {
                self.distribute(a, &mut |lowering, a| {
                    lowering.distribute(b, &mut |lowering, b| {
                        let items = [lowering.fixed_items(a)?, lowering.fixed_items(b)?].concat();
                        lowering.like(a, items)
                    })
                })
            }
            (Binary::Multiply, Kind::Number, Kind::List | Kind::Text) => self.arithmetic(operation, b, a),
            (Binary::Multiply, Kind::List | Kind::Text, Kind::Number) => {
                let times =
                    usize::try_from(self.constant(b, "the number of repeats")?.max(0)).unwrap_or(usize::MAX);
                self.distribute(a, &mut |lowering, a| {
                    let once = lowering.fixed_items(a)?;
                    let count = once.len().saturating_mul(times);
                    lowering.make_room(count)?;
                    lowering.like(a, once.into_iter().cycle().take(count).collect())
                })
            }
            (_, a, b) => self.mistake(fault!("this operation does not go with {a} and {b}")),
        }
    }

    fn of_numbers(&mut self, operation: Binary, a: &Value, b: &Value) -> Lowered {
        let needed = match operation {
            Binary::FloorDivide | Binary::Modulo => Some((Binary::Unequal, "it divides by zero")),
            Binary::Power | Binary::ShiftLeft | Binary::ShiftRight => {
                Some((Binary::AtMost, "a power or a shift is negative"))
            }
            _ => None,
        };
        if let Some((comparison, reason)) = needed {
            let is_fine = self.term(b).map(|b| self.terms.binary(comparison, Term::FALSE, b))?;
            self.need(is_fine, reason)?;
        }
        let result = match (a, b) {
            (&Value::Number(a), &Value::Number(b)) => operation.apply(a, b).map(Value::Number),
            _ => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                self.terms.checked(operation, a, b).map(|result| self.of_term(result))
            }
        };
        result.map_or_else(|| self.mistake(fault!("this number may pass 64 bits")), Ok)
    }

    /// A string or a list, as `whole` is, of some of its items.
    fn like(&mut self, whole: &Value, items: Vec<Value>) -> Lowered {
        match whole.kind() {
            Kind::Text => {
                self.make_room(items.len())?;
                Ok(Value::Text(
                    String::from_iter(items.iter().filter_map(Value::text).map(|text| &**text)).into(),
                ))
            }
            Kind::Table => self.mistake(fault!("a table has no slices")),
            _ => self.list(items),
        }
    }

    fn index(&mut self, whole: &Value, index: &Value) -> Lowered {
        match (whole, whole.kind(), index, index.kind()) {
            (_, Kind::Table, _, Kind::Text) => self.distribute(whole, &mut |lowering, table| {
                lowering.distribute(index, &mut |lowering, key| {
                    let entries = if let Value::Table(entries) = table { &**entries } else { &[] };
                    lowering.spend(entries.len() / 4)?;
                    let found = entries.iter().find(|(own, _)| Some(own) == key.text());
                    found.map_or_else(
                        || lowering.no_value("a key is not in its table"),
                        |(_, value)| Ok(value.clone()),
                    )
                })
            }),
            (_, Kind::Table, _, kind) => {
                self.mistake(fault!("the keys of a table are strings, and this index is {kind}"))
            }
            (Value::List(items), _, &Value::Number(place), _) => usize::try_from(place)
                .ok()
                .and_then(|place| items.get(place))
                .map_or_else(|| self.no_value(OUTSIDE), |item| Ok(item.clone())),
            (Value::Text(text), _, &Value::Number(place), _) => {
                self.spend(text.len() / 16)?;
                let found = usize::try_from(place).ok().and_then(|place| text.chars().nth(place));
                found
                    .map_or_else(|| self.no_value(OUTSIDE), |found| Ok(Value::Text(found.to_string().into())))
            }
            (Value::Choice(..), _, Value::Number(_), _) => {
                self.distribute(whole, &mut |lowering, whole| lowering.index(whole, index))
            }
            // Both indices of a table make one, so that a table of constants is read just once.
            _ => {
                let ((row, rows), column) = (whole.options(), self.term(index)?);
                let rows = rows.iter().map(|row| self.fixed_items(row)).collect::<Lowered<Vec<_>>>()?;
                let width = rows.iter().map(Vec::len).max().unwrap_or(0);
                let is_inside = self.is_below(column, width);
                self.need(is_inside, OUTSIDE)?;
                self.spend(rows.len() * width)?;
                let (first, column) = (
                    self.terms.with(Binary::Multiply, row, width as i64),
                    self.terms.clamped(column, 0, width as i64 - 1),
                );
                let place = self.terms.binary(Binary::Add, first, column);
                self.choose(
                    place,
                    rows.iter().flat_map(|row| (0..width).map(|column| row.get(column).cloned())).collect(),
                    OUTSIDE,
                )
            }
        }
    }

    pub(super) fn bounds(&mut self, bounds: &[Option<Expression>; 3]) -> Lowered<Bounds> {
        let mut numbers = [None; 3];
        for (number, bound) in
            numbers.iter_mut().zip(bounds).filter_map(|(number, bound)| Some((number, bound.as_ref()?)))
        {
            let (value, outer) =
                (self.evaluate(bound)?, std::mem::replace(&mut self.span, bound.span.clone()));
            *number = Some(self.constant(&value, "the bound of a slice")?);
            self.span = outer;
        }
        match numbers {
            [_, _, Some(0)] => self.no_value("the step of a slice is 0"),
            [first, end, step] => Ok(Bounds { first, end, step: step.unwrap_or(1) }),
        }
    }

    /// The items of a comprehension that is evaluated to its end.
    pub(super) fn comprehended(&mut self, whole: &Comprehension) -> Lowered<Vec<(Term, Value)>> {
        let mut items = Vec::new();
        for Yield { is_there, has_value, item } in self.yields(whole)? {
            let is_fine = self.implies(is_there, has_value);
            self.need(is_fine, "one of its items has none")?;
            items.extend(item.map(|item| (is_there, item)));
        }
        Ok(items)
    }

    pub(super) fn yields(&mut self, whole: &Comprehension) -> Lowered<Vec<Yield>> {
        let mut yields = Vec::new();
        self.add_yields(&whole.item, &whole.clauses, Term::TRUE, &mut yields).map(|()| yields)
    }

    fn add_yields(
        &mut self,
        item: &Expression,
        clauses: &[Clause],
        is_there: Term,
        yields: &mut Vec<Yield>,
    ) -> Lowered<()> {
        let step = |has_value, item| Yield { is_there, has_value, item };
        match clauses.split_first() {
            _ if is_there == Term::FALSE => {}
            None => {
                let (item, has_value) = self.attempt(|lowering| lowering.evaluate(item))?;
                yields.push(step(has_value, item));
                self.make_room(if yields.len() > super::LONGEST_LIST { yields.len() } else { 1 })?;
            }
            Some((Clause::If(condition), rest)) => {
                let (holds, has_value) = self.attempt(|lowering| lowering.condition(condition))?;
                yields.extend((has_value != Term::TRUE).then(|| step(has_value, None)));
                let is_there = self.terms.and(is_there, holds.unwrap_or(Term::FALSE));
                self.add_yields(item, rest, is_there, yields)?;
            }
            Some((Clause::For(Loop { target, items }), rest)) => {
                let (items, has_value) = self.attempt(|lowering| {
                    lowering.span = items.span.clone();
                    lowering.evaluate(items).and_then(|items| lowering.items(&items))
                })?;
                yields.extend((has_value != Term::TRUE).then(|| step(has_value, None)));
                for (has_it, each) in items.unwrap_or_default() {
                    let (outer, is_there) = (self.names.len(), self.terms.and(is_there, has_it));
                    self.bind(target, each)?;
                    self.add_yields(item, rest, is_there, yields)?;
                    self.names.truncate(outer);
                }
            }
        }
        Ok(())
    }
}

/// The bounds of a slice, which never count from the end.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    first: Option<i64>,
    end: Option<i64>,
    step: i64,
}

impl Bounds {
    /// The places that the slice has of a list of some length.
    pub(super) fn places(self, length: usize) -> Box<dyn Iterator<Item = usize>> {
        let cut = |bound: i64| bound.clamp(0, length as i64) as usize;
        let stride = usize::try_from(self.step.unsigned_abs()).unwrap_or(usize::MAX);
        if self.step > 0 {
            return Box::new((self.first.map_or(0, cut)..self.end.map_or(length, cut)).step_by(stride));
        }
        let after = |bound: i64| cut(bound.saturating_add(1));
        Box::new((self.end.map_or(0, after)..self.first.map_or(length, after)).rev().step_by(stride))
    }
}
