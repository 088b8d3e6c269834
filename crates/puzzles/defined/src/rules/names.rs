//! Checks that every name is known where it stands, even in what is never evaluated, and may be assigned to.

use fewest_formats::fault;
use fewest_formats::text::quoted;

use super::file::File;
use super::syntax::{Assignment, Clause, Expression, FUNCTIONS, Form, Loop, Name};
use crate::mistake::{Mistake, with_nearest};

/// The most names that are known at one place.
const MOST_NAMES: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A constant, or the name of a loop.
    Fixed,
    Variable,
    /// A name of the `let` at hand.
    Local,
}

struct Scope<'a> {
    names: Vec<(&'a Name, Role)>,
    file: &'a File,
}

pub(super) fn check(file: &File) -> Result<(), Mistake> {
    let mut scope = Scope { names: Vec::new(), file };
    file.constants.iter().try_for_each(|(name, value)| scope.add(name, Role::Fixed, value))?;
    scope.assignments(&file.derived, Role::Local)?;
    let constants = scope.names.len();
    for variable in &file.variables {
        [&variable.values, &variable.start].into_iter().try_for_each(|part| scope.expression(part))?;
        if scope.role(&variable.name).is_some() {
            return Err((variable.span.clone(), fault!("{} is a constant already", quoted(&variable.name))));
        }
    }
    scope.add_variables()?;
    [&file.goal].into_iter().chain(&file.require).try_for_each(|condition| scope.expression(condition))?;
    for block in &file.blocks {
        scope.names.truncate(constants);
        block.loops.iter().try_for_each(|each| scope.one_loop(each, true))?;
        block.name.iter().try_for_each(|piece| scope.expression(piece))?;
        scope.add_variables()?;
        scope.assignments(&block.locals, Role::Local)?;
        block.when.iter().chain(&block.cost).try_for_each(|part| scope.expression(part))?;
        scope.assignments(&block.effects, Role::Variable)?;
    }
    Ok(())
}

impl<'a> Scope<'a> {
    fn role(&self, name: &str) -> Option<Role> {
        self.names.iter().rfind(|(known, _)| ***known == *name).map(|&(_, role)| role)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.file.variables.iter().any(|variable| *variable.name == *name)
    }

    fn add(&mut self, name: &'a Name, role: Role, place: &Expression) -> Result<(), Mistake> {
        self.names.push((name, role));
        if self.names.len() > MOST_NAMES {
            Err((place.span.clone(), fault!("there are more than {MOST_NAMES} names")))
        } else {
            Ok(())
        }
    }

    fn add_variables(&mut self) -> Result<(), Mistake> {
        self.file
            .variables
            .iter()
            .try_for_each(|variable| self.add(&variable.name, Role::Variable, &variable.start))
    }

    fn expression(&mut self, expression: &'a Expression) -> Result<(), Mistake> {
        match &expression.form {
            Form::Name(name) if self.role(name).is_none() => {
                let fault = match &**name {
                    _ if self.is_variable(name) => {
                        fault!("only constants can stand here, and {} is a variable", quoted(name))
                    }
                    _ if FUNCTIONS.iter().any(|signature| signature.0 == &**name) => {
                        fault!("`{name}` is a function; write {name}(...)")
                    }
                    _ => {
                        let known =
                            self.names.iter().rev().map(|(known, _)| &***known).chain(["True", "False"]);
                        with_nearest(fault!("the name {} is unknown", quoted(name)), name, known)
                    }
                };
                Err((expression.span.clone(), fault))
            }
            Form::Comprehension(whole) => {
                let outer = self.names.len();
                whole.clauses.iter().try_for_each(|clause| match clause {
                    Clause::For(each) => self.one_loop(each, false),
                    Clause::If(condition) => self.expression(condition),
                })?;
                self.expression(&whole.item).map(|()| self.names.truncate(outer))
            }
            _ => expression.parts().into_iter().try_for_each(|part| self.expression(part)),
        }
    }

    fn one_loop(&mut self, Loop { target, items }: &'a Loop, makes_moves: bool) -> Result<(), Mistake> {
        self.expression(items)?;
        let mut pending = vec![target];
        while let Some(target) = pending.pop() {
            match &target.form {
                Form::List(targets) => pending.extend(targets),
                Form::Name(name) if !(makes_moves && self.is_variable(name)) => {
                    self.add(name, Role::Fixed, target)?
                }
                _ => return Err((target.span.clone(), fault!("a loop needs a name of its own here"))),
            }
        }
        Ok(())
    }

    /// They may assign only to names of one role. Locals are made by their first assignment.
    fn assignments(&mut self, assignments: &'a [Assignment], role: Role) -> Result<(), Mistake> {
        for Assignment { targets, value } in assignments {
            self.expression(value)?;
            targets.iter().try_for_each(|target| self.target(target, role))?;
        }
        self.names
            .iter_mut()
            .filter(|(_, role)| *role == Role::Local)
            .for_each(|(_, role)| *role = Role::Fixed);
        Ok(())
    }

    fn target(&mut self, target: &'a Expression, role: Role) -> Result<(), Mistake> {
        let root = target.root();
        let fault = match (&target.form, &root.form) {
            (Form::List(targets), _) => {
                return targets.iter().try_for_each(|target| self.target(target, role));
            }
            (Form::Name(name), _) if role == Role::Local && (&**name == "_" || self.role(name).is_none()) => {
                return self.add(name, role, target);
            }
            (Form::Index(list, _) | Form::Slice(list, _), _) if has_slice(list) => {
                fault!("a slice is a copy, so nothing can be assigned to a part of it")
            }
            (_, Form::Name(name)) if self.role(name).is_none_or(|own| own == role) => {
                return self.expression(target);
            }
            (_, Form::Name(name)) if role == Role::Local => {
                fault!("`let` makes new names, and {} is taken", quoted(name))
            }
            (_, Form::Name(name)) => {
                fault!("`do` assigns only to the variables of [state], and {} is none", quoted(name))
            }
            _ => fault!("nothing can be assigned to this"),
        };
        Err((root.span.clone(), fault))
    }
}

fn has_slice(target: &Expression) -> bool {
    matches!(&target.form, Form::Slice(..)) || matches!(&target.form, Form::Index(list, _) if has_slice(list))
}
