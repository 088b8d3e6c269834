//! Assignments. A value is never changed in place: its name gets a new one.

use fewest_formats::fault;
use fewest_formats::text::counted;
use fewest_program::{Binary, Term};

use super::expression::Bounds;
use super::value::{Kind, Value};
use super::{Lowered, Lowering};
use crate::rules::syntax::{Assignment, DEEPEST, Expression, Form};

/// One step from a name to a part of its value.
enum Subscript {
    Index(Term),
    Slice(Bounds),
}

impl Lowering {
    /// Runs the assignments of a `let`.
    pub(super) fn run(&mut self, assignments: &[Assignment]) -> Lowered<()> {
        self.run_all(assignments, false)
    }

    /// Runs assignments, which may have to keep the shape of each name.
    pub(super) fn run_all(&mut self, assignments: &[Assignment], keeps_shapes: bool) -> Lowered<()> {
        for Assignment { targets, value } in assignments {
            let value = self.evaluate(value)?;
            targets.iter().try_for_each(|target| self.assign(target, value.clone(), keeps_shapes))?;
        }
        Ok(())
    }

    /// Gives the names of a loop their values.
    pub(super) fn bind(&mut self, target: &Expression, value: Value) -> Lowered<()> {
        match &target.form {
            Form::Name(name) => self.names.push((name.clone(), value)),
            _ => self
                .unpacked(target, &value)?
                .into_iter()
                .try_for_each(|(target, item)| self.bind(target, item))?,
        }
        Ok(())
    }

    fn unpacked<'a>(
        &mut self,
        target: &'a Expression,
        value: &Value,
    ) -> Lowered<Vec<(&'a Expression, Value)>> {
        let outer = std::mem::replace(&mut self.span, target.span.clone());
        let (targets, items) = (target.parts(), self.fixed_items(value)?);
        if targets.len() != items.len() {
            return self.mistake(fault!(
                "there are {} here for {}",
                counted(targets.len(), "place"),
                counted(items.len(), "item")
            ));
        }
        self.span = outer;
        Ok(targets.into_iter().zip(items).collect())
    }

    fn assign(&mut self, target: &Expression, value: Value, keeps_shapes: bool) -> Lowered<()> {
        let Form::Name(name) = &target.root().form else {
            let parts = self.unpacked(target, &value)?;
            return parts.into_iter().try_for_each(|(target, item)| self.assign(target, item, keeps_shapes));
        };
        self.span = target.span.clone();
        let (path, place) = (self.path(target)?, self.names.iter().rposition(|(known, _)| known == name));
        match place {
            Some(place) if keeps_shapes || !path.is_empty() => {
                self.names[place].1 = self.stored(&self.names[place].1.clone(), &path, &value, Term::TRUE)?;
            }
            _ => {
                self.check_depth(&value, 0)?;
                self.names.extend(place.is_none().then(|| (name.clone(), Value::Number(0))));
                let last = self.names.len() - 1;
                self.names[place.unwrap_or(last)].1 = value;
            }
        }
        Ok(())
    }

    fn check_depth(&mut self, value: &Value, depth: usize) -> Lowered<()> {
        match value {
            _ if depth > DEEPEST => self.mistake(fault!("its lists are nested more than {DEEPEST} deep")),
            Value::List(items) | Value::Choice(_, items) => {
                self.spend(items.len() / 4 + 1)?;
                items.iter().try_for_each(|item| self.check_depth(item, depth + 1))
            }
            _ => Ok(()),
        }
    }

    fn path(&mut self, target: &Expression) -> Lowered<Vec<Subscript>> {
        let (Form::Index(whole, _) | Form::Slice(whole, _)) = &target.form else { return Ok(Vec::new()) };
        let mut path = self.path(whole)?;
        match &target.form {
            Form::Index(_, index) => {
                path.push(Subscript::Index(self.evaluate(index).and_then(|index| self.term(&index))?))
            }
            Form::Slice(_, bounds) => path.push(Subscript::Slice(self.bounds(bounds)?)),
            _ => {}
        }
        Ok(path)
    }

    /// `old` with `new` at the end of a path, where a truth holds.
    fn stored(&mut self, old: &Value, path: &[Subscript], new: &Value, applies: Term) -> Lowered {
        let mut items = match (path, old.kind(), new.kind()) {
            ([], Kind::List, Kind::List) | ([_, ..], Kind::List, _) => self.fixed_items(old)?,
            ([], before, after) if before == after => return self.select(applies, new, old),
            ([], before, after) => {
                return self
                    .mistake(fault!("this would change a shape: {after} would take the place of {before}"));
            }
            (_, kind, _) => return self.mistake(fault!("nothing can be assigned to a part of {kind}")),
        };
        let places = match path.first() {
            None => Vec::from_iter(0..items.len()),
            Some(Subscript::Slice(bounds)) => bounds.places(items.len()).collect(),
            Some(&Subscript::Index(index)) => {
                let is_inside = self.is_below(index, items.len());
                let is_fine = self.implies(applies, is_inside);
                self.need(is_fine, "an index is outside its list")?;
                let (interval, last) = (self.terms.interval(index), items.len() as i64 - 1);
                for place in interval.low.max(0)..=interval.high.min(last) {
                    let is_it = self.terms.with(Binary::Equal, index, place);
                    let (item, applies) = (&mut items[place as usize], self.terms.and(applies, is_it));
                    *item = self.stored(item, &path[1..], new, applies)?;
                }
                return Ok(Value::List(items.into()));
            }
        };
        let parts = self.fixed_items(new)?;
        if parts.len() != places.len() {
            return self.mistake(fault!(
                "this would change a shape: {} would take the place of {}",
                counted(parts.len(), "item"),
                places.len()
            ));
        }
        for (place, part) in places.into_iter().zip(parts) {
            items[place] = self.stored(&items[place], &[], &part, applies)?;
        }
        Ok(Value::List(items.into()))
    }
}
