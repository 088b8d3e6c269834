//! The variables: from their declarations to cells, and between codes and values.

use std::collections::BTreeSet;
use std::sync::Arc;

use fewest_formats::fault;
use fewest_formats::text::{counted, grouped, printable, quoted, tidy};
use fewest_program::{Binary, Cell, Program, Term};

use super::value::Value;
use super::{Lowered, Lowering};
use crate::rules::file::File;
use crate::rules::syntax::{DEEPEST, Expression, Form, Function};
use crate::variables::{Shape, Values, Variable};

/// Values that span at most this many numbers are turned into codes by a table.
const LONGEST_TABLE: u64 = 1 << 16;

pub(super) struct State {
    /// Its terms are those of the lowering until the end.
    pub(super) program: Program,
    pub(super) variables: Vec<Variable>,
    pub(super) values: Vec<Values>,
    /// The value of each variable at any position, and the code on each cell.
    unknown: Vec<Value>,
    codes: Vec<Term>,
}

impl Lowering {
    pub(super) fn declare(&mut self, file: &File) -> Lowered<State> {
        let (mut variables, mut values, mut cells, mut start) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (family, declaration) in file.variables.iter().enumerate() {
            let (own, first) =
                (values.push_mut(self.values(&declaration.values)?), self.evaluate(&declaration.start)?);
            self.span = declaration.start.span.clone();
            variables.push(Variable {
                name: declaration.name.clone(),
                shape: self.shape(&first, own, 0, &mut start)?,
            });
            cells.resize(start.len(), Cell { codes: own.count(), family });
        }
        let mut program = match Program::new(cells) {
            Some(program) if !start.is_empty() => program,
            Some(_) => return self.mistake(fault!("[state] has no cell")),
            None => {
                return self
                    .mistake(fault!("a position takes more than {} bits", grouped(Program::MOST_BITS)));
            }
        };
        program.terms = std::mem::take(&mut self.terms);
        let codes = Vec::from_iter((0..start.len()).map(|cell| program.code(cell)));
        (self.terms, program.start) = (std::mem::take(&mut program.terms), Some(start));
        let mut next = codes.iter().copied();
        let unknown = variables.iter().zip(&values).map(|(variable, values)| {
            let words = values.words().iter().cloned().map(Value::Text).collect();
            self.unknown(&variable.shape, (values, &words), &mut next)
        });
        Ok(State { program, unknown: unknown.collect::<Lowered<_>>()?, variables, values, codes })
    }

    fn values(&mut self, given: &Expression) -> Lowered<Values> {
        self.span = given.span.clone();
        // A long range is never listed.
        if let Form::Call(Function::Range, bounds) = &given.form
            && let (low, 1, count @ 1..) = self.evaluate_all(bounds).and_then(|bounds| self.range(&bounds))?
        {
            let too_many = |_| self.mistake(fault!("a cell may hold at most {} values", grouped(u32::MAX)));
            return u32::try_from(count).map_or_else(too_many, |count| Ok(Values::Range { low, count }));
        }
        let (mut numbers, mut words) = (BTreeSet::new(), BTreeSet::new());
        for item in self.evaluate(given).and_then(|value| self.fixed_items(&value))? {
            match item {
                Value::Number(number) => numbers.insert(number),
                Value::Text(word) if is_one_word(&word) && tidy(&word) != "?" => words.insert(word),
                Value::Text(word) => {
                    return self.mistake(fault!(
                        "{} cannot be a value; write one word, other than ?",
                        quoted(&word)
                    ));
                }
                other => {
                    return self.mistake(fault!("a cell holds a number or a string, not {}", other.kind()));
                }
            };
        }
        let count = numbers.len() as u32;
        match (numbers.first().zip(numbers.last()), words.len()) {
            (None, 0) => self.mistake(fault!("there are no values")),
            (None, count) if BTreeSet::from_iter(words.iter().map(|word| tidy(word))).len() < count => {
                self.mistake(fault!("two of these values read alike in a position"))
            }
            (None, _) => Ok(Values::Words(words.into_iter().collect())),
            (Some((&low, high)), 0) if high.abs_diff(low) < count.into() => Ok(Values::Range { low, count }),
            (Some(_), 0) => Ok(Values::Numbers(numbers.into_iter().collect())),
            (Some(_), _) => self.mistake(fault!("the values of a variable are all numbers or all strings")),
        }
    }

    /// The shape of a start, whose codes are added to `codes`.
    fn shape(
        &mut self,
        start: &Value,
        values: &Values,
        depth: usize,
        codes: &mut Vec<u32>,
    ) -> Lowered<Shape> {
        self.spend(1)?;
        let (code, name) = match start {
            _ if depth > DEEPEST => {
                return self.mistake(fault!("its lists are nested more than {DEEPEST} deep"));
            }
            Value::List(items) => {
                return items
                    .iter()
                    .map(|item| self.shape(item, values, depth + 1, codes))
                    .collect::<Lowered<_>>()
                    .map(Shape::List);
            }
            &Value::Number(number) => (values.code_of_number(number), number.to_string()),
            Value::Text(word) => {
                (values.words().binary_search(word).ok().map(|place| place as u32), quoted(word))
            }
            other => (None, other.kind().to_string()),
        };
        match code {
            _ if codes.len() == Program::MOST_CELLS => {
                self.mistake(fault!("a position has at most {}", counted(Program::MOST_CELLS, "cell")))
            }
            Some(code) => {
                codes.push(code);
                Ok(Shape::Cell)
            }
            None => self.mistake(fault!("the start holds {name}, which is not among the variable's values")),
        }
    }

    fn unknown(
        &mut self,
        shape: &Shape,
        values: (&Values, &Arc<[Value]>),
        codes: &mut dyn Iterator<Item = Term>,
    ) -> Lowered {
        if let Shape::List(items) = shape {
            return items
                .iter()
                .map(|item| self.unknown(item, values, codes))
                .collect::<Lowered<_>>()
                .map(Value::List);
        }
        let code = codes.next().expect("each cell has a code");
        let number = match values {
            (Values::Words(_), words) if words.len() == 1 => return Ok(words[0].clone()),
            (Values::Words(_), words) => return Ok(Value::Choice(code, words.clone())),
            (&Values::Range { low, .. }, _) => self.terms.with(Binary::Add, code, low),
            (Values::Numbers(numbers), _) => {
                self.spend(numbers.len()).map(|()| self.terms.lookup(code, numbers))?
            }
        };
        Ok(self.of_term(number))
    }

    /// Evaluates something with the variables at a position that is not known.
    pub(super) fn at_any_position<T>(
        &mut self,
        state: &State,
        evaluate: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let (outer, held) = (self.names.len(), self.held);
        self.names.extend(
            state.variables.iter().map(|variable| variable.name.clone()).zip(state.unknown.iter().cloned()),
        );
        let result = evaluate(self);
        self.names.truncate(outer);
        (self.has_value, self.held) = (Term::TRUE, held);
        result
    }

    /// The cells that the variables now differ in from the position, with their codes. Those must be among the values.
    pub(super) fn writes(&mut self, state: &State) -> Lowered<Vec<(usize, Term)>> {
        let mut codes = Vec::new();
        for ((variable, values), before) in state.variables.iter().zip(&state.values).zip(&state.unknown) {
            let after = self
                .names
                .iter()
                .rfind(|(name, _)| *name == variable.name)
                .expect("variables are in scope")
                .1
                .clone();
            self.add_codes(before, &after, values, &mut codes)?;
        }
        self.spend(codes.len() / 4)?;
        let changed = |(cell, code): (usize, Option<Term>)| {
            Some((cell, code.filter(|&code| code != state.codes[cell])?))
        };
        Ok(codes.into_iter().enumerate().filter_map(changed).collect())
    }

    /// Adds the code of each cell, or `None` where it is plainly as before.
    fn add_codes(
        &mut self,
        before: &Value,
        after: &Value,
        values: &Values,
        codes: &mut Vec<Option<Term>>,
    ) -> Lowered<()> {
        match (before, after) {
            (Value::List(before), Value::List(after)) => {
                return before
                    .iter()
                    .zip(&**after)
                    .try_for_each(|(before, after)| self.add_codes(before, after, values, codes));
            }
            (Value::Term(before), Value::Term(after)) if before == after => codes.push(None),
            (Value::Choice(before, words), Value::Choice(after, own))
                if before == after && Arc::ptr_eq(words, own) =>
            {
                codes.push(None)
            }
            _ => codes.push(Some(self.code(after, values)?)),
        }
        Ok(())
    }

    fn code(&mut self, value: &Value, values: &Values) -> Lowered<Term> {
        const REASON: &str = "a cell would end outside its values";
        let known = |code: Option<usize>| code.map(|code| Value::Number(code as i64));
        let code = match values {
            Values::Words(words) => {
                let (index, options) = value.options();
                self.choose(
                    index,
                    options.iter().map(|option| known(words.binary_search(option.text()?).ok())).collect(),
                    REASON,
                )?
            }
            &Values::Range { low, count } => {
                let (value, high) = (self.term(value)?, low + i64::from(count - 1));
                let (least, code) = (self.terms.number(low), self.terms.clamped(value, low, high));
                for is_inside in [
                    self.terms.binary(Binary::AtMost, least, value),
                    self.terms.with(Binary::AtMost, value, high),
                ] {
                    self.need(is_inside, REASON)?;
                }
                return Ok(self.terms.binary(Binary::Subtract, code, least));
            }
            Values::Numbers(numbers) if numbers[numbers.len() - 1].abs_diff(numbers[0]) < LONGEST_TABLE => {
                let place = self
                    .arithmetic(Binary::Subtract, value, &Value::Number(numbers[0]))
                    .and_then(|place| self.term(&place))?;
                let codes = (numbers[0]..=numbers[numbers.len() - 1])
                    .map(|number| known(numbers.binary_search(&number).ok()));
                self.choose(place, codes.collect(), REASON)?
            }
            Values::Numbers(numbers) => {
                let (value, mut code, mut is_valid) = (self.term(value)?, Term::FALSE, Term::FALSE);
                for (place, &number) in (0..).zip(numbers) {
                    let (is_it, place) =
                        (self.terms.with(Binary::Equal, value, number), self.terms.number(place));
                    (code, is_valid) =
                        (self.terms.select(is_it, place, code), self.terms.or(is_valid, is_it));
                    self.spend(1)?;
                }
                return self.need(is_valid, REASON).map(|()| code);
            }
        };
        self.term(&code)
    }
}

pub(super) fn is_one_word(text: &str) -> bool {
    !text.is_empty() && !tidy(text).contains(char::is_whitespace) && printable(text) == text
}
