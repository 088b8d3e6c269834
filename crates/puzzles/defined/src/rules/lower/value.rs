//! Values that may depend on the position, and choices among them.

use std::collections::BTreeSet;
use std::sync::Arc;

use fewest_formats::fault;
use fewest_program::{Binary, Interval, Term};

use super::{Lowered, Lowering};

#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(i64),
    /// A number that depends on the position.
    Term(Term),
    Text(Arc<str>),
    List(Arc<[Value]>),
    Table(Arc<[(Arc<str>, Value)]>),
    /// The one of some strings, lists or tables that an index picks. None of them is a choice itself.
    Choice(Term, Arc<[Value]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Text,
    List,
    Table,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(["a number", "a string", "a list", "a table"][*self as usize])
    }
}

/// An item of a list, and where the list has it.
pub(super) type Item = (Term, Value);

impl Value {
    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Number(_) | Self::Term(_) => Kind::Number,
            Self::Text(_) => Kind::Text,
            Self::List(_) => Kind::List,
            Self::Table(_) => Kind::Table,
            Self::Choice(_, options) => options[0].kind(),
        }
    }

    /// The index that picks it, and the options. Any other value is its own only option.
    pub(super) fn options(&self) -> (Term, &[Self]) {
        if let Self::Choice(index, options) = self {
            (*index, options)
        } else {
            (Term::FALSE, std::slice::from_ref(self))
        }
    }

    pub(super) fn text(&self) -> Option<&Arc<str>> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl Lowering {
    pub(super) fn of_term(&self, term: Term) -> Value {
        self.terms.constant(term).map_or(Value::Term(term), Value::Number)
    }

    pub(super) fn term(&mut self, value: &Value) -> Lowered<Term> {
        match *value {
            Value::Number(number) => Ok(self.terms.number(number)),
            Value::Term(term) => Ok(term),
            _ => self.mistake(fault!("a number is needed here, not {}", value.kind())),
        }
    }

    /// A number that may not depend on the position.
    pub(super) fn constant(&mut self, value: &Value, what: &str) -> Lowered<i64> {
        match *value {
            Value::Number(number) => Ok(number),
            _ => self.term(value).and_then(|_| {
                self.mistake(
                    fault!("{what} may not depend on the position, since a length would")
                        .fix("go through all the items, and choose with `if`"),
                )
            }),
        }
    }

    pub(super) fn truth(&mut self, value: &Value) -> Lowered<Term> {
        match *value {
            Value::Number(number) => Ok(if number == 0 { Term::FALSE } else { Term::TRUE }),
            Value::Term(term) => Ok(self.terms.truth(term)),
            _ => Ok(self.items(value)?.first().map_or(Term::FALSE, |&(is_there, _)| is_there)),
        }
    }

    /// The items of a list, the characters of a string or the keys of a table.
    pub(super) fn items(&mut self, value: &Value) -> Lowered<Vec<Item>> {
        let items: Vec<Value> = match value {
            Value::Number(_) | Value::Term(_) => {
                return self.mistake(fault!("a list is needed here, not a number"));
            }
            Value::Text(text) => text.chars().map(|each| Value::Text(each.to_string().into())).collect(),
            Value::List(items) => items.to_vec(),
            Value::Table(entries) => entries.iter().map(|(key, _)| Value::Text(key.clone())).collect(),
            Value::Choice(index, options) => {
                let lists =
                    options.iter().map(|option| self.fixed_items(option)).collect::<Lowered<Vec<_>>>()?;
                let item =
                    |place| self.pick(*index, lists.iter().map(|items| items.get(place).cloned()).collect());
                let items = (0..lists.iter().map(Vec::len).max().unwrap_or(0))
                    .map(item)
                    .collect::<Lowered<Vec<_>>>()?;
                return Ok(items.into_iter().flatten().collect());
            }
        };
        self.spend(items.len())?;
        Ok(items.into_iter().map(|item| (Term::TRUE, item)).collect())
    }

    /// The same for a use that needs to know how many there are.
    pub(super) fn fixed_items(&mut self, value: &Value) -> Lowered<Vec<Value>> {
        let items = self.items(value)?;
        self.all_there(items)
    }

    pub(super) fn all_there(&self, items: Vec<Item>) -> Lowered<Vec<Value>> {
        if items.iter().any(|&(is_there, _)| is_there != Term::TRUE) {
            return self.mistake(
                fault!("the length of this list depends on the position")
                    .fix("such a list can only go straight into all, any, sum, min or max"),
            );
        }
        Ok(items.into_iter().map(|(_, item)| item).collect())
    }

    pub(super) fn list(&mut self, items: Vec<Value>) -> Lowered {
        self.make_room(items.len()).map(|()| Value::List(items.into()))
    }

    /// The option at an index, and where the index has one. `None` if it never has.
    fn pick(&mut self, index: Term, mut options: Vec<Option<Value>>) -> Lowered<Option<Item>> {
        self.spend(options.len())?;
        let Interval { low, high } = self.terms.interval(index);
        (0..)
            .zip(&mut options)
            .filter(|(place, _)| !(low..=high).contains(place))
            .for_each(|(_, option)| *option = None);
        let Some(filler) = options.iter().flatten().next().cloned() else { return Ok(None) };
        if let Some(other) = options.iter().flatten().find(|other| other.kind() != filler.kind()) {
            return self.mistake(fault!(
                "this is {} at some positions and {} at others",
                filler.kind(),
                other.kind()
            ));
        }
        let is_inside = self.is_below(index, options.len());
        let has_option =
            self.terms.lookup(index, &Vec::from_iter(options.iter().map(|option| option.is_some().into())));
        let is_there = self.terms.and(is_inside, has_option);
        let value = if options.iter().flatten().count() == 1 {
            filler
        } else if filler.kind() == Kind::Number {
            self.pick_number(index, &options)?
        } else {
            self.pick_other(
                index,
                options.into_iter().map(|option| option.unwrap_or(filler.clone())).collect(),
            )?
        };
        Ok(Some((is_there, value)))
    }

    /// Whether an index is from 0 and below a length.
    pub(super) fn is_below(&mut self, index: Term, length: usize) -> Term {
        let (from_zero, below) = (
            self.terms.binary(Binary::AtMost, Term::FALSE, index),
            self.terms.with(Binary::Less, index, length as i64),
        );
        self.terms.and(from_zero, below)
    }

    /// The constants make a table, and each other option is a choice on top of that.
    fn pick_number(&mut self, index: Term, options: &[Option<Value>]) -> Lowered {
        let constant = |option: &Option<Value>| {
            if let Some(Value::Number(number)) = option { Some(*number) } else { None }
        };
        let mut picked = options.iter().find_map(constant).map(|filler| {
            self.terms.lookup(
                index,
                &Vec::from_iter(options.iter().map(|option| constant(option).unwrap_or(filler))),
            )
        });
        for (place, option) in (0..options.len() as i64).zip(options).collect::<Vec<_>>().into_iter().rev() {
            if let Some(Value::Term(term)) = *option {
                let is_it = self.terms.with(Binary::Equal, index, place);
                picked = Some(picked.map_or(term, |other| self.terms.select(is_it, term, other)));
            }
        }
        Ok(self.of_term(picked.unwrap_or(Term::FALSE)))
    }

    fn pick_other(&mut self, index: Term, options: Vec<Value>) -> Lowered {
        if !options.iter().any(|option| matches!(option, Value::Choice(..))) {
            return Ok(Value::Choice(self.terms.clamped(index, 0, options.len() as i64 - 1), options.into()));
        }
        let (places, all) = match options[0].kind() {
            Kind::Text => self.ranks(&options)?,
            _ => {
                let (mut places, mut all) = (Vec::new(), Vec::new());
                for (inner, own) in options.iter().map(Value::options) {
                    places.push(self.terms.with(Binary::Add, inner, all.len() as i64));
                    all.extend_from_slice(own);
                    self.make_room(own.len())?;
                }
                (places, all)
            }
        };
        let place = self
            .pick_number(index, &Vec::from_iter(places.into_iter().map(|place| Some(self.of_term(place)))))?;
        Ok(match place {
            Value::Number(place) => all[place as usize].clone(),
            _ => Value::Choice(self.term(&place)?, all.into()),
        })
    }

    /// For each of some strings, its place among all that they may be, which come in order.
    pub(super) fn ranks(&mut self, texts: &[Value]) -> Lowered<(Vec<Term>, Vec<Value>)> {
        let words =
            |text: &'_ Value| Vec::from_iter(text.options().1.iter().filter_map(Value::text).cloned());
        let all = Vec::from_iter(BTreeSet::from_iter(texts.iter().flat_map(words)));
        self.spend(texts.iter().map(|text| text.options().1.len()).sum())?;
        let rank = |text: &Value| {
            let places = Vec::from_iter(
                words(text).iter().map(|word| all.partition_point(|other| other < word) as i64),
            );
            self.terms.lookup(text.options().0, &places)
        };
        Ok((texts.iter().map(rank).collect(), all.iter().cloned().map(Value::Text).collect()))
    }

    /// The option at an index. Where there is none, there is no value.
    pub(super) fn choose(
        &mut self,
        index: Term,
        options: Vec<Option<Value>>,
        reason: &'static str,
    ) -> Lowered {
        let Some((is_there, value)) = self.pick(index, options)? else { return self.no_value(reason) };
        self.need(is_there, reason).map(|()| value)
    }

    /// A function of each option of a value.
    pub(super) fn distribute(
        &mut self,
        value: &Value,
        function: &mut dyn FnMut(&mut Self, &Value) -> Lowered,
    ) -> Lowered {
        let Value::Choice(index, options) = value else { return function(self, value) };
        let (mut results, mut have_values) = (Vec::new(), Vec::new());
        for option in options.iter() {
            let (result, has_value) = self.attempt(|lowering| function(lowering, option))?;
            results.push(result);
            have_values.push(Some(self.of_term(has_value)));
        }
        let has_value = self.pick_number(*index, &have_values).and_then(|has_value| self.term(&has_value))?;
        const REASON: &str = "none of its cases has one";
        self.need(has_value, REASON).and_then(|()| self.choose(*index, results, REASON))
    }

    /// `a` where a truth holds, and `b` elsewhere.
    pub(super) fn select(&mut self, truth: Term, a: &Value, b: &Value) -> Lowered {
        self.spend(1)?;
        match (truth, a, b) {
            (Term::TRUE, ..) => Ok(a.clone()),
            (Term::FALSE, ..) => Ok(b.clone()),
            (_, Value::Number(_) | Value::Term(_), Value::Number(_) | Value::Term(_)) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                let selected = self.terms.select(truth, a, b);
                Ok(self.of_term(selected))
            }
            (_, Value::List(a), Value::List(b)) if a.len() == b.len() => {
                let items =
                    a.iter().zip(&**b).map(|(a, b)| self.select(truth, a, b)).collect::<Lowered<_>>()?;
                self.list(items)
            }
            _ => self.choose(truth, vec![Some(b.clone()), Some(a.clone())], "neither case has one"),
        }
    }
}
