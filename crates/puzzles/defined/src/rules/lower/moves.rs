//! From each round of a block's loops to an action.

use fewest_formats::fault;
use fewest_formats::text::{counted, quoted};
use fewest_program::{Action, Binary, Move, Program, Term};
use foldhash::HashSet;

use super::state::{State, is_one_word};
use super::value::Value;
use super::{Lowered, Lowering, Stop};
use crate::mistake::Span;
use crate::rules::file::{Block, File};
use crate::rules::syntax::{Assignment, Expression, Form, Function, Loop};

/// The longest name of a move, in bytes.
const LONGEST_NAME: usize = 256;

/// The moves so far.
#[derive(Default)]
struct Unrolled {
    names: Vec<String>,
    taken: HashSet<String>,
    actions: Vec<Action>,
    /// Why the last move of the block at hand that is never legal is not.
    obstacle: Option<(Span, &'static str)>,
}

impl Lowering {
    /// Gives the program its actions, and returns the names of all moves.
    pub(super) fn add_moves(&mut self, file: &File, state: &mut State) -> Lowered<Vec<String>> {
        let (sorts, mut unrolled) = (self.common_sorts(file, state)?, Unrolled::default());
        for block in &file.blocks {
            let (first, effects) = (unrolled.actions.len(), &block.effects[..block.effects.len() - sorts]);
            unrolled.obstacle = None;
            self.each_round(&block.loops, &mut |lowering| {
                lowering.add_move(block, effects, state, &mut unrolled)
            })?;
            if unrolled.actions.len() == first {
                let (span, reason) =
                    unrolled.obstacle.unwrap_or((block.name_span.clone(), "its loops have no rounds"));
                return Err((span, fault!("no move of this block can ever be legal, since {reason}")).into());
            }
            if let Some(cost) = &block.cost
                && self.may_cost_below_zero(&unrolled.actions[first..], &mut state.program)
            {
                let fault = fault!("this cost may be below 0; rule that out in `when`, or write max(0, ...)");
                return Err((cost.span.clone(), fault).into());
            }
        }
        state.program.actions = unrolled.actions;
        Ok(unrolled.names)
    }

    fn may_cost_below_zero(&mut self, actions: &[Action], program: &mut Program) -> bool {
        std::mem::swap(&mut self.terms, &mut program.terms);
        let may = actions.iter().any(|action| {
            let is_negative = program.terms.binary(Binary::Less, action.cost, Term::FALSE);
            let happens = program.terms.and(action.when, is_negative);
            happens != Term::FALSE && program.may_hold(happens)
        });
        std::mem::swap(&mut self.terms, &mut program.terms);
        may
    }

    /// The number of sorts that every block ends in. They become the program's finish, which is compiled just once.
    fn common_sorts(&mut self, file: &File, state: &mut State) -> Lowered<usize> {
        let ending = &file.blocks[0].effects;
        let is_common = |&count: &usize| {
            let sort = &ending[ending.len() - count];
            is_sort(sort, file)
                && file.blocks.iter().all(|block| block.effects.iter().nth_back(count - 1) == Some(sort))
        };
        let count = (1..=ending.len()).take_while(is_common).count();
        let finish = self.at_any_position(state, |lowering| {
            lowering.attempt(|lowering| {
                lowering.run_all(&ending[ending.len() - count..], true).and_then(|()| lowering.writes(state))
            })
        })?;
        let (Some(writes), Term::TRUE) = finish else { return Ok(0) };
        state.program.finish = writes;
        Ok(count)
    }

    fn each_round(&mut self, loops: &[Loop], visit: &mut dyn FnMut(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let Some((Loop { target, items }, rest)) = loops.split_first() else { return visit(self) };
        self.span = items.span.clone();
        for item in self.evaluate(items).and_then(|items| self.fixed_items(&items))? {
            let outer = self.names.len();
            self.bind(target, item).and_then(|()| self.each_round(rest, visit))?;
            self.names.truncate(outer);
        }
        Ok(())
    }

    fn add_move(
        &mut self,
        block: &Block,
        effects: &[Assignment],
        state: &State,
        unrolled: &mut Unrolled,
    ) -> Lowered<()> {
        let (step, name) = (Move(unrolled.names.len() as u16), self.move_name(block)?);
        if unrolled.names.len() == Program::MOST_MOVES {
            return self.mistake(fault!("a puzzle has at most {}", counted(Program::MOST_MOVES, "move")));
        } else if !unrolled.taken.insert(name.clone()) {
            return self.mistake(fault!(
                "two moves are called {}; put each loop's name in braces, with a mark between numbers",
                quoted(&name)
            ));
        }
        unrolled.names.push(name);
        let action = self.at_any_position(state, |lowering| {
            lowering.run(&block.locals)?;
            block.when.iter().try_for_each(|when| lowering.assume(when))?;
            let cost = block.cost.as_ref().map_or(Ok(Term::TRUE), |cost| {
                lowering.span = cost.span.clone();
                lowering.evaluate(cost).and_then(|cost| lowering.term(&cost))
            })?;
            lowering.run_all(effects, true)?;
            let writes = lowering.writes(state)?;
            Ok(Action { step, when: lowering.has_value, cost, writes })
        });
        match action {
            Ok(action) => self.held += 256 * (4 + unrolled.actions.push_mut(action).writes.len()) as u64,
            Err(Stop::NoValue(span, reason)) => unrolled.obstacle = Some((span, reason)),
            Err(refused) => return Err(refused),
        }
        Ok(())
    }

    fn move_name(&mut self, block: &Block) -> Lowered<String> {
        self.span = block.name_span.clone();
        let mut name = String::new();
        for piece in self.evaluate_all(&block.name)? {
            match piece {
                Value::Number(number) => name += &number.to_string(),
                Value::Text(text) if name.len() + text.len() <= LONGEST_NAME => name += &text,
                Value::Text(_) => {
                    return self.mistake(fault!("a move's name has at most {LONGEST_NAME} bytes"));
                }
                other => {
                    return self
                        .mistake(fault!("a move's name can hold numbers and strings, not {}", other.kind()));
                }
            }
        }
        if is_one_word(&name) {
            Ok(name)
        } else {
            self.mistake(fault!("{} cannot name a move; solutions need one word", quoted(&name)))
        }
    }
}

/// Whether an assignment sorts a part of a variable that is the same for every move.
fn is_sort(Assignment { targets, value }: &Assignment, file: &File) -> bool {
    fn has_name(expression: &Expression, is_it: &dyn Fn(&Expression) -> bool) -> bool {
        matches!(expression.form, Form::Name(_)) && is_it(expression)
            || expression.parts().into_iter().any(|part| has_name(part, is_it))
    }
    let of_moves = || {
        let of_loops = file.blocks.iter().flat_map(|block| &block.loops).map(|each| &each.target);
        of_loops.chain(file.blocks.iter().flat_map(|block| &block.locals).flat_map(|local| &local.targets))
    };
    let is_of_a_move = |name: &Expression| of_moves().any(|target| has_name(target, &|own| own == name));
    // An index that read a cell would read it before the move's cells are known to be valid.
    let is_other_cell = |name: &Expression| {
        !std::ptr::eq(name, targets[0].root())
            && file.variables.iter().any(|variable| name.form == Form::Name(variable.name.clone()))
    };
    matches!(&value.form, Form::Call(Function::Sorted, sorted) if sorted == targets)
        && !matches!(targets[0].form, Form::List(_))
        && !has_name(&targets[0], &|name| is_of_a_move(name) || is_other_cell(name))
}
