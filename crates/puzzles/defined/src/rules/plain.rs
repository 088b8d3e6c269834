//! The rules evaluated as they stand, on one position at a time. `None` is the lack of a value.
//!
//! It trusts its file, which has been lowered without a mistake, and is meant to be too plain to be wrong.

use std::sync::{Arc, OnceLock};

use fewest_program::{Binary, Move, PlainRules};
use fewest_space::Length;

use super::file::File;
use super::syntax::{Assignment, Clause, Comparison, Comprehension, Expression, Form, Function, Loop, Name};
use crate::variables::{Notation, Shape, Values, Variable};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Number(i64),
    Text(Arc<str>),
    List(Arc<Vec<Value>>),
    Table(Arc<Vec<(Arc<str>, Value)>>),
}

/// Later names hide earlier ones.
#[derive(Clone, Default)]
struct Names(Vec<(Name, Value)>);

pub(super) struct Plain {
    file: File,
    variables: Vec<(Variable, Values)>,
    /// The constants, and for each move its block and the names of its loops.
    unrolled: OnceLock<(Names, Vec<(usize, Names)>)>,
}

impl Plain {
    pub(super) fn new(file: File, notation: &Notation) -> Self {
        let variables = notation.variables.iter().cloned().zip(notation.values.iter().cloned()).collect();
        Self { file, variables, unrolled: OnceLock::new() }
    }

    fn unrolled(&self) -> &(Names, Vec<(usize, Names)>) {
        self.unrolled.get_or_init(|| {
            let (mut names, mut moves) = (Names::default(), Vec::new());
            for (name, value) in &self.file.constants {
                let value = names.value(value);
                names.0.extend(value.map(|value| (name.clone(), value)));
            }
            names.run(&self.file.derived);
            let constants = names.0.len();
            for (place, block) in self.file.blocks.iter().enumerate() {
                let clauses = Vec::from_iter(block.loops.iter().cloned().map(Clause::For));
                names.each_round(&clauses, &mut |names| {
                    moves.push((place, Names(names.0[constants..].to_vec())));
                    Some(true)
                });
            }
            (names, moves)
        })
    }

    fn names(&self, codes: &[u32], of_loops: &Names) -> Names {
        fn shaped(shape: &Shape, values: &Values, codes: &mut std::slice::Iter<'_, u32>) -> Value {
            match shape {
                Shape::List(items) => list(items.iter().map(|item| shaped(item, values, codes))),
                Shape::Cell => {
                    let code = *codes.next().expect("a position has a code for each cell");
                    values
                        .number(code)
                        .map_or_else(|| Value::Text(values.words()[code as usize].clone()), Value::Number)
                }
            }
        }
        let (mut names, mut codes) = (Names([&self.unrolled().0.0[..], &of_loops.0].concat()), codes.iter());
        let value = |(variable, values): &(Variable, Values)| {
            (variable.name.clone(), shaped(&variable.shape, values, &mut codes))
        };
        names.0.extend(self.variables.iter().map(value));
        names
    }

    fn holds(&self, condition: &Expression, codes: &[u32]) -> bool {
        self.names(codes, &Names::default()).value(condition).is_some_and(|value| value.is_true())
    }
}

impl PlainRules for Plain {
    fn moves(&self) -> usize {
        self.unrolled().1.len()
    }

    fn play(&self, codes: &[u32], step: Move) -> Option<(Length, Vec<u32>)> {
        fn add_codes(value: &Value, values: &Values, codes: &mut Vec<u32>) -> Option<()> {
            let code = match value {
                Value::Text(text) => values.words().iter().position(|word| word == text)? as u32,
                Value::List(items) => {
                    return items.iter().try_for_each(|item| add_codes(item, values, codes));
                }
                number => values.code_of_number(number.number()?)?,
            };
            codes.push(code);
            Some(())
        }
        let (block, of_loops) = &self.unrolled().1[step.index()];
        let (block, mut names, mut after) =
            (&self.file.blocks[*block], self.names(codes, of_loops), Vec::new());
        names.run(&block.locals)?;
        block.when.as_ref().map_or(Some(true), |when| Some(names.value(when)?.is_true()))?.then_some(())?;
        let cost = block.cost.as_ref().map_or(Some(1), |cost| names.value(cost)?.number())?;
        names.run(&block.effects)?;
        for (variable, values) in &self.variables {
            add_codes(names.place(&variable.name)?, values, &mut after)?;
        }
        self.file.require.iter().all(|require| self.holds(require, &after)).then_some((cost as Length, after))
    }

    fn is_goal(&self, codes: &[u32]) -> bool {
        self.holds(&self.file.goal, codes)
    }
}

fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Value::List(Arc::new(items.into_iter().collect()))
}

fn truth(holds: bool) -> Value {
    Value::Number(holds.into())
}

impl Value {
    fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    fn is_true(&self) -> bool {
        self.number()
            .map_or_else(|| self.items().is_some_and(|items| !items.is_empty()), |number| number != 0)
    }

    fn items(&self) -> Option<Arc<Vec<Self>>> {
        match self {
            Self::Number(_) => None,
            Self::Text(text) => {
                Some(Arc::new(text.chars().map(|each| Self::Text(each.to_string().into())).collect()))
            }
            Self::List(items) => Some(items.clone()),
            Self::Table(entries) => {
                Some(Arc::new(entries.iter().map(|(key, _)| Self::Text(key.clone())).collect()))
            }
        }
    }

    /// A string or a list, as this is, of some of its items.
    fn like(&self, items: impl Iterator<Item = Self>) -> Self {
        let Self::Text(_) = self else { return list(items) };
        Self::Text(
            items
                .filter_map(|item| if let Self::Text(text) = item { Some(text.to_string()) } else { None })
                .collect::<String>()
                .into(),
        )
    }

    fn has(&self, item: &Self) -> Option<bool> {
        match (self, item) {
            (Self::Text(text), Self::Text(part)) => Some(text.contains(&**part)),
            _ => Some(self.items()?.contains(item)),
        }
    }
}

fn arithmetic(operation: Binary, a: &Value, b: &Value) -> Option<Value> {
    let (a, b) = match (operation, a, b) {
        (_, &Value::Number(a), &Value::Number(b)) => (i128::from(a), i128::from(b)),
        (Binary::Multiply, &Value::Number(times), items)
        | (Binary::Multiply, items, &Value::Number(times)) => {
            let once = items.items()?;
            return Some(items.like(once.iter().cloned().cycle().take(once.len() * times.max(0) as usize)));
        }
        _ => return Some(a.like(a.items()?.iter().chain(&*b.items()?).cloned())),
    };
    let quotient = || (b != 0).then(|| if b > 0 { a.div_euclid(b) } else { (-a).div_euclid(-b) });
    let result = match operation {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::FloorDivide => quotient()?,
        Binary::Modulo => a - b * quotient()?,
        Binary::Power => (b >= 0).then(|| a.checked_pow(b.min(100 + b % 2) as u32))??,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft => (b >= 0).then(|| a << b.min(64))?,
        Binary::ShiftRight => (b >= 0).then(|| a >> b.min(64))?,
        _ => return None,
    };
    result.try_into().ok().map(Value::Number)
}

fn compare(comparison: Comparison, a: &Value, b: &Value) -> Option<bool> {
    Some(match comparison {
        Comparison::Equal => a == b,
        Comparison::Unequal => a != b,
        Comparison::Less => a < b,
        Comparison::AtMost => a <= b,
        Comparison::Greater => a > b,
        Comparison::AtLeast => a >= b,
        Comparison::In => b.has(a)?,
        Comparison::NotIn => !b.has(a)?,
    })
}

fn range(first: i64, end: i64, step: i64) -> Option<impl Iterator<Item = i64>> {
    let numbers = std::iter::successors(Some(first), move |number| number.checked_add(step));
    (step != 0).then(|| numbers.take_while(move |&number| if step > 0 { number < end } else { number > end }))
}

fn call(function: Function, arguments: &[Value]) -> Option<Value> {
    let number = |place: usize, absent| arguments.get(place).map_or(Some(absent), Value::number);
    let items =
        || if arguments.len() > 1 { Some(Arc::new(arguments.to_vec())) } else { arguments[0].items() };
    Some(match (function, arguments) {
        (Function::Abs, _) => Value::Number(number(0, 0)?.checked_abs()?),
        (Function::All, _) => truth(items()?.iter().all(Value::is_true)),
        (Function::Any, _) => truth(items()?.iter().any(Value::is_true)),
        (Function::Len, _) => Value::Number(items()?.len() as i64),
        (Function::Max, _) => items()?.iter().max()?.clone(),
        (Function::Min, _) => items()?.iter().min()?.clone(),
        (Function::Reversed, _) => list(items()?.iter().rev().cloned()),
        (Function::Sorted, _) => {
            let mut sorted = items()?.to_vec();
            sorted.sort();
            list(sorted)
        }
        (Function::Range, [_]) => list(range(0, number(0, 0)?, 1)?.map(Value::Number)),
        (Function::Range, _) => list(range(number(0, 0)?, number(1, 0)?, number(2, 1)?)?.map(Value::Number)),
        (Function::Enumerate, _) => list(
            arguments[0]
                .items()?
                .iter()
                .zip(number(1, 0)?..=i64::MAX)
                .map(|(item, place)| list([Value::Number(place), item.clone()])),
        ),
        (Function::Sum, _) => {
            let first = arguments.get(1).cloned().unwrap_or(Value::Number(0));
            arguments[0].items()?.iter().try_fold(first, |sum, item| arithmetic(Binary::Add, &sum, item))?
        }
        (Function::Zip, _) => {
            let lists = arguments.iter().map(Value::items).collect::<Option<Vec<_>>>()?;
            list(
                (0..lists.iter().map(|items| items.len()).min()?)
                    .map(|place| list(lists.iter().map(|items| items[place].clone()))),
            )
        }
        (Function::Count, [Value::Text(text), Value::Text(part)]) => {
            Value::Number(text.matches(&**part).count() as i64)
        }
        (Function::Index, [Value::Text(text), Value::Text(part)]) => {
            Value::Number(text[..text.find(&**part)?].chars().count() as i64)
        }
        (Function::Count, _) => {
            Value::Number(arguments[0].items()?.iter().filter(|&item| *item == arguments[1]).count() as i64)
        }
        (Function::Index, _) => {
            Value::Number(arguments[0].items()?.iter().position(|item| *item == arguments[1])? as i64)
        }
    })
}

impl Names {
    fn place(&mut self, name: &Name) -> Option<&mut Value> {
        self.0.iter_mut().rfind(|(known, _)| known == name).map(|(_, value)| value)
    }

    fn value(&mut self, expression: &Expression) -> Option<Value> {
        match &expression.form {
            Form::Number(number) => Some(Value::Number(*number)),
            Form::Text(text) => Some(Value::Text(text.clone())),
            Form::Name(name) => self.place(name).cloned(),
            Form::List(items) => self.values(items).map(list),
            Form::Table(entries) => {
                let entries = entries.iter().map(|(key, value)| Some((key.clone(), self.value(value)?)));
                Some(Value::Table(Arc::new(entries.collect::<Option<_>>()?)))
            }
            Form::Negative(operand) => self.value(operand)?.number()?.checked_neg().map(Value::Number),
            Form::Not(operand) => Some(truth(!self.value(operand)?.is_true())),
            Form::Arithmetic(first, rest) => {
                let first = self.value(first)?;
                rest.iter().try_fold(first, |left, (operation, right)| {
                    arithmetic(*operation, &left, &self.value(right)?)
                })
            }
            Form::Comparisons(first, rest) => {
                let mut left = self.value(first)?;
                for (comparison, right) in rest {
                    let right = self.value(right)?;
                    if !compare(*comparison, &std::mem::replace(&mut left, right.clone()), &right)? {
                        return Some(truth(false));
                    }
                }
                Some(truth(true))
            }
            Form::And(operands) | Form::Or(operands) => {
                let (last, others) = operands.split_last()?;
                for operand in others {
                    let value = self.value(operand)?;
                    if value.is_true() == matches!(expression.form, Form::Or(_)) {
                        return Some(value);
                    }
                }
                self.value(last)
            }
            Form::If(parts) => {
                let holds = self.value(&parts[0])?.is_true();
                self.value(&parts[if holds { 1 } else { 2 }])
            }
            Form::Index(whole, index) => match (self.value(whole)?, self.value(index)?) {
                (Value::Table(entries), Value::Text(key)) => {
                    Some(entries.iter().find(|(own, _)| *own == key)?.1.clone())
                }
                (whole, index) => whole.items()?.get(usize::try_from(index.number()?).ok()?).cloned(),
            },
            Form::Slice(whole, bounds) => {
                let (whole, places) = (self.value(whole)?, self.slice(bounds)?);
                let items = whole.items()?;
                Some(whole.like(places(items.len())?.into_iter().map(|place| items[place].clone())))
            }
            Form::Comprehension(whole) => self.comprehend(whole, None).map(list),
            Form::Call(function, arguments) => match (function, &arguments[0].form) {
                (Function::All | Function::Any, Form::Comprehension(whole)) if whole.is_lazy => {
                    call(*function, &[list(self.comprehend(whole, Some(*function == Function::Any))?)])
                }
                _ => call(*function, &self.values(arguments)?),
            },
        }
    }

    fn values(&mut self, expressions: &[Expression]) -> Option<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    /// What gives the places of a slice in a list of some length.
    fn slice(
        &mut self,
        bounds: &[Option<Expression>; 3],
    ) -> Option<impl Fn(usize) -> Option<Vec<usize>> + use<>> {
        let [first, end, step] = bounds
            .each_ref()
            .map(|bound| bound.as_ref().map_or(Some(None), |bound| self.value(bound)?.number().map(Some)));
        let (first, end, step) = (first?, end?, step?.unwrap_or(1));
        Some(move |length: usize| {
            let last = length as i64 - 1;
            let (first, end) = match step > 0 {
                true => (first.unwrap_or(0).max(0), end.unwrap_or(i64::MAX).min(last + 1)),
                false => (first.unwrap_or(last).min(last), end.unwrap_or(-1).max(-1)),
            };
            Some(range(first, end, step)?.map(|place| place as usize).collect())
        })
    }

    /// The items, up to the first whose truth is `last`.
    fn comprehend(&mut self, whole: &Comprehension, last: Option<bool>) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        self.each_round(&whole.clauses, &mut |names| {
            Some(Some(items.push_mut(names.value(&whole.item)?).is_true()) != last)
        })?;
        Some(items)
    }

    /// Calls `visit` until it gives false, and tells whether it never did.
    fn each_round(
        &mut self,
        clauses: &[Clause],
        visit: &mut dyn FnMut(&mut Self) -> Option<bool>,
    ) -> Option<bool> {
        match clauses.split_first() {
            None => visit(self),
            Some((Clause::If(condition), rest)) => {
                if self.value(condition)?.is_true() {
                    self.each_round(rest, visit)
                } else {
                    Some(true)
                }
            }
            Some((Clause::For(Loop { target, items }), rest)) => {
                let (items, outer) = (self.value(items)?.items()?, self.0.len());
                for item in items.iter() {
                    self.assign(target, item.clone(), true)?;
                    let goes_on = self.each_round(rest, visit)?;
                    self.0.truncate(outer);
                    if !goes_on {
                        return Some(false);
                    }
                }
                Some(true)
            }
        }
    }

    fn run(&mut self, assignments: &[Assignment]) -> Option<()> {
        assignments.iter().try_for_each(|Assignment { targets, value }| {
            let value = self.value(value)?;
            targets.iter().try_for_each(|target| self.assign(target, value.clone(), false))
        })
    }

    fn assign(&mut self, target: &Expression, value: Value, hides: bool) -> Option<()> {
        match &target.form {
            Form::Name(name) => match self.place(name).filter(|_| !hides) {
                Some(place) => *place = value,
                None => self.0.push((name.clone(), value)),
            },
            Form::List(targets) => {
                let items = value.items().filter(|items| items.len() == targets.len())?;
                targets
                    .iter()
                    .zip(&*items)
                    .try_for_each(|(target, item)| self.assign(target, item.clone(), hides))?;
            }
            Form::Index(whole, index) => {
                let (mut items, index) = (self.value(whole)?.items()?.to_vec(), self.value(index)?.number()?);
                *items.get_mut(usize::try_from(index).ok()?)? = value;
                self.assign(whole, list(items), false)?;
            }
            Form::Slice(whole, bounds) => {
                let mut items = self.value(whole)?.items()?.to_vec();
                self.slice(bounds)?(items.len())?
                    .into_iter()
                    .zip(&*value.items()?)
                    .for_each(|(place, item)| items[place] = item.clone());
                self.assign(whole, list(items), false)?;
            }
            _ => return None,
        }
        Some(())
    }
}
