//! Unrolls the rules into a program, by evaluating them once on a position whose cells are unknown.
//!
//! Whatever does not depend on the position is worked out on the way, so a list always has a known length. Both sides of a
//! choice that does depend on it are evaluated. Each lack of a value goes into one truth, which a move needs to be legal.

mod assign;
mod calls;
mod compare;
mod expression;
mod moves;
mod state;
mod value;

use fewest_formats::text::grouped;
use fewest_formats::{Fault, fault};
use fewest_program::{Program, Term, Terms};

use super::file::File;
use super::syntax::{Expression, Form, Name};
use crate::mistake::{Mistake, Refusal, Span};
use crate::variables::Notation;
use value::Value;

/// The most items of a list.
const LONGEST_LIST: usize = 1 << 20;
/// The most steps of unrolling, which take a second or two.
const MOST_STEPS: u64 = 1 << 25;
/// The most that terms and moves may take, whatever memory is allowed.
const MOST_BYTES: u64 = 1 << 30;

/// Why an evaluation ends without a result.
enum Stop {
    /// At no position has it a value. The reason is kept for where that is a mistake.
    NoValue(Span, &'static str),
    Refused(Refusal),
}

impl From<Mistake> for Stop {
    fn from(mistake: Mistake) -> Self {
        Self::Refused(mistake.into())
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::NoValue(span, reason) => Self::Mistake((span, fault!("this has no value, since {reason}"))),
            Stop::Refused(refusal) => refusal,
        }
    }
}

type Lowered<T = Value> = Result<T, Stop>;

struct Lowering {
    terms: Terms,
    /// Later names hide earlier ones.
    names: Vec<(Name, Value)>,
    /// Whether all that was evaluated so far has a value.
    has_value: Term,
    /// What is being evaluated.
    span: Span,
    steps: u64,
    /// The bytes of the moves, and of the lists that may still be held.
    held: u64,
    memory: u64,
}

/// The program of a file and its notation, made within some bytes of memory.
pub(super) fn lower(file: &File, memory: u64) -> Result<(Program, Notation), Refusal> {
    let (terms, names, span, steps, held) = Default::default();
    let mut lowering = Lowering { terms, names, has_value: Term::TRUE, span, steps, held, memory };
    for (name, value) in &file.constants {
        let value = lowering.evaluate(value)?;
        lowering.names.push((name.clone(), value));
    }
    lowering.run(&file.derived)?;
    let mut state = lowering.declare(file)?;
    let mut condition = |condition: &Expression| {
        let holds = lowering
            .at_any_position(&state, |lowering| lowering.assume(condition).map(|()| lowering.has_value));
        match holds {
            Err(Stop::NoValue(span, reason)) => {
                Err((span, fault!("this condition can never hold, since {reason}")).into())
            }
            holds => holds.map_err(Refusal::from),
        }
    };
    let (goal, require) = (condition(&file.goal)?, file.require.as_ref().map_or(Ok(Term::TRUE), condition)?);
    let moves = lowering.add_moves(file, &mut state)?;
    let state::State { mut program, variables, values, .. } = state;
    (program.terms, program.goal, program.require) = (lowering.terms, goal, require);
    Ok((program, Notation { variables, values, moves, goal: file.goal_text.clone(), is_in_capitals: false }))
}

impl Lowering {
    fn mistake<T>(&self, fault: Fault) -> Lowered<T> {
        Err((self.span.clone(), fault).into())
    }

    fn no_value<T>(&self, reason: &'static str) -> Lowered<T> {
        Err(Stop::NoValue(self.span.clone(), reason))
    }

    /// Counts some steps against the limits.
    fn spend(&mut self, steps: usize) -> Lowered<()> {
        self.steps += steps as u64;
        let bytes = self.held + self.terms.bytes();
        if self.steps > MOST_STEPS || bytes > MOST_BYTES {
            return self.mistake(fault!(
                "the rules are too large: unrolling them may take {} steps and 1 GiB",
                grouped(MOST_STEPS)
            ));
        }
        if bytes > self.memory { Err(Stop::Refused(Refusal::Memory)) } else { Ok(()) }
    }

    /// Counts a list before it is made.
    fn make_room(&mut self, items: usize) -> Lowered<()> {
        if items > LONGEST_LIST {
            return self.mistake(fault!("a list has at most {} items", grouped(LONGEST_LIST)));
        }
        self.held += (items * size_of::<Value>()) as u64;
        self.spend(items)
    }

    /// From here on there is a value only where a truth holds.
    fn need(&mut self, truth: Term, reason: &'static str) -> Lowered<()> {
        self.has_value = self.terms.and(self.has_value, truth);
        if self.has_value == Term::FALSE { self.no_value(reason) } else { Ok(()) }
    }

    /// The result of an evaluation, unless it never has one, and where it has.
    fn attempt<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(Option<T>, Term)> {
        let (outer, names, span) =
            (std::mem::replace(&mut self.has_value, Term::TRUE), self.names.len(), self.span.clone());
        let result = evaluate(self);
        let has_value = std::mem::replace(&mut self.has_value, outer);
        self.names.truncate(names);
        self.span = span;
        match result {
            Ok(result) => Ok((Some(result), has_value)),
            Err(Stop::NoValue(..)) => Ok((None, Term::FALSE)),
            Err(refused) => Err(refused),
        }
    }

    /// Evaluates what is reached only where a truth holds. `None` means that it is never reached with a value.
    fn only_where<T>(
        &mut self,
        truth: Term,
        evaluate: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<Option<T>> {
        match truth {
            Term::FALSE => Ok(None),
            Term::TRUE => evaluate(self).map(Some),
            _ => {
                let (result, has_value) = self.attempt(evaluate)?;
                let is_fine = self.implies(truth, has_value);
                self.need(is_fine, "none of its cases has one").map(|()| result)
            }
        }
    }

    fn implies(&mut self, one: Term, other: Term) -> Term {
        if other == Term::TRUE {
            return other;
        }
        let unless = self.terms.not(one);
        self.terms.or(unless, other)
    }

    /// Makes a condition part of having a value, since a false one and one without a value end alike.
    fn assume(&mut self, condition: &Expression) -> Lowered<()> {
        if let Form::And(parts) = &condition.form {
            return parts.iter().try_for_each(|part| self.assume(part));
        }
        let holds = self.condition(condition)?;
        self.span = condition.span.clone();
        self.need(holds, "this is false for all the values that it may meet")
    }
}
