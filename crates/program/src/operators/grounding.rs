//! Splits an action into operators, by cases on the cells that its terms read.
//!
//! Each case allows some codes on each cell. Under it a term is a number, a function of one cell, or neither. A case is
//! split on a function of one cell until the condition and the cost are numbers, and each new code is a number or comes
//! from one cell. `when = "peg[1] != 2 and peg[0] not in (peg[1], 2)"` so becomes a case for each other peg of disc 1.

use std::collections::BTreeMap;

use fewest_space::ColdSort;

use super::{Codes, Operator, Write};
use crate::terms::Operation;
use crate::{Action, Binary, Program, Term};

/// Cells of more codes than this are not split on.
const MOST_CODES: u32 = 1 << 12;
/// The values that may be worked out, for the smallest spaces and for the largest: up to some tenths of a second.
const WORK: (u64, u64) = (1 << 18, 1 << 26);

/// A term under a case.
#[derive(Clone)]
enum Form {
    Number(i64),
    /// A cell, and a value for each code that the case allows there. They are not all equal.
    Unary(usize, Codes),
    /// It depends on several cells. Functions of the first two that it is made of come with it.
    Mixed([(usize, Codes); 2]),
}

/// The codes that a case allows on the cells that it narrows.
type Allowed = BTreeMap<usize, Codes>;

enum Verdict {
    Illegal,
    Narrow(Allowed),
    Split(usize, Codes),
    Done(Operator),
}

/// The work that is left for one program.
pub(crate) struct Grounding<'a> {
    program: &'a mut Program,
    /// By term.
    forms: Vec<Form>,
    every_code: BTreeMap<u32, Codes>,
    work: u64,
}

impl<'a> Grounding<'a> {
    pub(crate) fn new(program: &'a mut Program) -> Self {
        let work =
            program.positions().saturating_mul(4).clamp(WORK.0, WORK.1) + 64 * program.terms.len() as u64;
        Self { program, forms: Vec::new(), every_code: BTreeMap::new(), work }
    }

    /// The operators of each action in turn, of which no two for one action apply at once. `None` if there are too many.
    pub(crate) fn of_all(&mut self, actions: &[Action]) -> Option<Vec<Operator>> {
        let mut operators = Vec::new();
        for action in actions {
            let conjuncts = self.program.terms.conjuncts(action.when);
            let tested = self.program.terms.below(conjuncts.iter().copied());
            let results = self
                .program
                .terms
                .below_where(action.terms().skip(1), &mut |term| tested.binary_search(&term).is_err());
            self.forms.resize(self.program.terms.len(), Form::Number(0));
            let mut cases = vec![Allowed::new()];
            while let Some(allowed) = cases.pop() {
                self.evaluate(&tested, &allowed)?;
                let verdict = match self.judge_condition(&conjuncts, &allowed) {
                    Some(verdict) => verdict,
                    None => {
                        self.evaluate(&results, &allowed).map(|()| self.judge_results(action, &allowed))?
                    }
                };
                match verdict {
                    Verdict::Illegal => {}
                    Verdict::Narrow(narrower) => cases.push(narrower),
                    Verdict::Split(cell, values) => {
                        let mut parts = BTreeMap::<i64, Vec<i64>>::new();
                        let codes = self.codes(cell, &allowed);
                        values
                            .iter()
                            .zip(&*codes)
                            .for_each(|(&value, &code)| parts.entry(value).or_default().push(code));
                        self.work = self.work.checked_sub((parts.len() * (allowed.len() + 16)) as u64)?;
                        for codes in parts.into_values().rev() {
                            cases.push_mut(allowed.clone()).insert(cell, codes.into());
                        }
                    }
                    Verdict::Done(operator) => operators.push(operator),
                }
                if operators.len() > Operator::most(actions.len()) {
                    return None;
                }
            }
        }
        Some(operators)
    }

    fn codes(&mut self, cell: usize, allowed: &Allowed) -> Codes {
        let count = self.program.cells()[cell].codes;
        let every = || self.every_code.entry(count).or_insert_with(|| (0..count.into()).collect()).clone();
        allowed.get(&cell).cloned().unwrap_or_else(every)
    }

    fn evaluate(&mut self, terms: &[Term], allowed: &Allowed) -> Option<()> {
        for &term in terms {
            let form = |term: Term| &self.forms[term.index()];
            let form = match self.program.terms.operation(term) {
                Operation::Number(value) => Form::Number(value),
                Operation::Cell(cell) if self.program.cells()[cell].codes > MOST_CODES => return None,
                Operation::Cell(cell) => Form::of(cell, self.codes(cell, allowed)),
                Operation::Lookup(index, table) => {
                    let table = self.program.terms.table(table);
                    Form::joined([form(index)], |[index]| table[index as usize])
                }
                Operation::Select(truth, a, b) => match form(truth) {
                    Form::Number(truth) => form(if *truth == 1 { a } else { b }).clone(),
                    truth => Form::joined(
                        [truth, form(a), form(b)],
                        |[truth, a, b]| if truth == 1 { a } else { b },
                    ),
                },
                Operation::Binary(operation, a, b) => {
                    let is_truth = self.program.terms.interval(term) == crate::Interval::TRUTH;
                    match (operation, form(a), form(b)) {
                        (Binary::And | Binary::Multiply, Form::Number(0), _)
                        | (Binary::And | Binary::Multiply, _, Form::Number(0)) => Form::Number(0),
                        (Binary::Or, Form::Number(1), _) | (Binary::Or, _, Form::Number(1)) if is_truth => {
                            Form::Number(1)
                        }
                        (_, a, b) => Form::joined([a, b], |[a, b]| operation.apply(a, b).unwrap_or(0)),
                    }
                }
            };
            let work = if let Form::Unary(_, values) = &form { 4 + values.len() / 4 } else { 1 };
            self.work = self.work.checked_sub(work as u64)?;
            self.forms[term.index()] = form;
        }
        Some(())
    }

    /// `None` if the condition holds throughout the case.
    fn judge_condition(&mut self, conjuncts: &[Term], allowed: &Allowed) -> Option<Verdict> {
        let (mut narrower, mut splits) = (None::<Allowed>, Vec::new());
        for conjunct in conjuncts {
            match self.forms[conjunct.index()].clone() {
                Form::Number(0) => return Some(Verdict::Illegal),
                Form::Number(_) => {}
                Form::Mixed(both) => splits.extend(both),
                Form::Unary(cell, truths) => {
                    let narrower = narrower.get_or_insert_with(|| allowed.clone());
                    let (codes, left) = (self.codes(cell, allowed), self.codes(cell, narrower));
                    let holding =
                        codes.iter().zip(&*truths).filter(|(_, truth)| **truth != 0).map(|(&code, _)| code);
                    let kept: Codes = holding.filter(|code| left.binary_search(code).is_ok()).collect();
                    if kept.is_empty() {
                        return Some(Verdict::Illegal);
                    }
                    narrower.insert(cell, kept);
                }
            }
        }
        // The cell that most conditions read settles the most.
        let mut readers = BTreeMap::<usize, usize>::new();
        splits.iter().for_each(|&(cell, _)| *readers.entry(cell).or_default() += 1);
        let split = splits.into_iter().rev().max_by_key(|(cell, _)| readers[cell]);
        narrower.map(Verdict::Narrow).or(split.map(|(cell, values)| Verdict::Split(cell, values)))
    }

    fn judge_results(&mut self, action: &Action, allowed: &Allowed) -> Verdict {
        let cost = match self.forms[action.cost.index()].clone() {
            Form::Number(cost) => cost as u64,
            Form::Unary(cell, values) | Form::Mixed([(cell, values), _]) => {
                return Verdict::Split(cell, values);
            }
        };
        let mut writes = Vec::new();
        for &(cell, code) in &action.writes {
            match self.forms[code.index()].clone() {
                Form::Number(code) if allowed.get(&cell).is_some_and(|codes| **codes == [code]) => {}
                Form::Number(_) if self.program.cells()[cell].codes == 1 => {}
                Form::Number(code) => writes.push((cell, Write::Code(code))),
                Form::Unary(source, to) => match self.codes(source, allowed) {
                    from if source == cell && from == to => {}
                    from => writes.push((cell, Write::Moved { source, from, to })),
                },
                Form::Mixed([(cell, values), _]) => return Verdict::Split(cell, values),
            }
        }
        writes.cold_sort_by_key(|&(cell, _)| cell);
        // A code that is copied, or that two become, could not be told from the result.
        let mut is_taken = vec![false; writes.len()];
        for (_, write) in &writes {
            if let Write::Moved { source, to, .. } = write {
                let place = writes.binary_search_by_key(source, |&(cell, _)| cell);
                let is_moved = place.is_ok_and(|place| !std::mem::replace(&mut is_taken[place], true));
                if !is_moved || super::ascending(to).windows(2).any(|pair| pair[0] == pair[1]) {
                    return Verdict::Split(*source, to.clone());
                }
            }
        }
        Verdict::Done(Operator { step: action.step, cost, tests: allowed.clone(), writes })
    }
}

impl Form {
    fn of(cell: usize, values: Codes) -> Self {
        if values.iter().all(|&value| value == values[0]) {
            Self::Number(values[0])
        } else {
            Self::Unary(cell, values)
        }
    }

    fn joined<const N: usize>(operands: [&Self; N], function: impl Fn([i64; N]) -> i64) -> Self {
        let mut parts = operands
            .into_iter()
            .flat_map(|operand| match operand {
                Self::Number(_) => [None, None],
                Self::Unary(cell, values) => [Some((*cell, values)), None],
                Self::Mixed(both) => both.each_ref().map(|(cell, values)| Some((*cell, values))),
            })
            .flatten();
        let at = |place: usize| {
            function(operands.map(|operand| match operand {
                Self::Number(value) => *value,
                Self::Unary(_, values) | Self::Mixed([(_, values), _]) => values[place],
            }))
        };
        let Some((cell, values)) = parts.next() else { return Self::Number(at(0)) };
        match parts.find(|&(other, _)| other != cell) {
            Some((other, its_values)) => Self::Mixed([(cell, values.clone()), (other, its_values.clone())]),
            None => Self::of(cell, (0..values.len()).map(at).collect()),
        }
    }
}
