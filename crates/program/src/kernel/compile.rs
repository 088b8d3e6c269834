//! Turns actions into steps, and gives each term a register for as long as it is needed.

use fewest_encoding::low_bits;
use fewest_space::ColdSort;
use foldhash::HashMap;

use super::layout::Field;
use super::{Comparison, Computed, Cost, Kernel, Layout, Moved, Recipe, Register, Step, WINDOW_BITS};
use crate::terms::Operation;
use crate::{Action, Binary, Interval, Term, Terms};

/// A step whose registers are not chosen yet.
enum Planned<'a> {
    Term(Term),
    /// A part of a condition, and its mask.
    Test(Term, usize),
    Pick(Box<[u32]>, usize),
    Emit(&'a Action),
}

struct Compiler<'a> {
    terms: &'a Terms,
    layout: &'a Layout,
    /// By term.
    registers: Vec<Register>,
    steps: Vec<Step>,
    /// The word and the shift of the window that was last loaded.
    window: Option<(usize, u32)>,
}

impl Kernel {
    pub(crate) fn new(terms: &mut Terms, layout: &Layout, actions: &[Action]) -> Self {
        let conditions = Vec::from_iter(actions.iter().map(|action| terms.conjuncts(action.when)));
        let terms = &*terms;
        let mut compiler =
            Compiler { terms, layout, registers: vec![0; terms.len()], steps: Vec::new(), window: None };
        let (plan, masks) = compiler.plan(actions, &conditions);
        let mut last_use = vec![0; terms.len()];
        for (place, planned) in plan.iter().enumerate() {
            compiler.reads(planned).into_iter().for_each(|term| last_use[term.index()] = place);
        }
        let (mut free, mut registers, mut values) = (Vec::new(), 0, Interval::TRUTH);
        for (place, planned) in plan.iter().enumerate() {
            if let Planned::Term(term) = *planned {
                registers += usize::from(free.is_empty());
                compiler.registers[term.index()] = free.pop().unwrap_or(registers - 1);
                values = values.joined(terms.interval(term));
            }
            compiler.add(planned);
            for term in compiler.reads(planned) {
                if last_use[term.index()] == place {
                    last_use[term.index()] = usize::MAX;
                    free.push(compiler.registers[term.index()]);
                }
            }
        }
        let fits = |bytes: &usize| values.high.max(!values.low) >> (8 * bytes - 1) == 0;
        let lane_bytes = [1, 2, 4].into_iter().find(fits).unwrap_or(8);
        Self { steps: compiler.steps, registers, masks, lane_bytes, words: layout.words }
    }
}

impl Compiler<'_> {
    /// The terms that a child takes from registers. Constants and whole cells need none.
    fn results(&self, action: &Action) -> Vec<Term> {
        let is_computed =
            |&code: &Term| !matches!(self.terms.operation(code), Operation::Number(_) | Operation::Cell(_));
        let codes = action.writes.iter().map(|&(_, code)| code).filter(is_computed);
        codes.chain(self.terms.constant(action.cost).is_none().then_some(action.cost)).collect()
    }

    fn reads(&self, planned: &Planned<'_>) -> Vec<Term> {
        match *planned {
            Planned::Term(term) => self.terms.operation(term).operands().collect(),
            Planned::Test(truth, _) => self.comparison(truth).1.into(),
            Planned::Pick(..) => Vec::new(),
            Planned::Emit(action) => self.results(action),
        }
    }

    /// A truth as a comparison of two terms.
    fn comparison(&self, truth: Term) -> (Comparison, [Term; 2]) {
        let (is_order, is_negated, operands) = match self.terms.operation(truth) {
            Operation::Binary(Binary::Equal, a, b) => (false, false, [a, b]),
            Operation::Binary(Binary::Unequal, a, b) => (false, true, [a, b]),
            Operation::Binary(Binary::Less, a, b) => (true, false, [a, b]),
            Operation::Binary(Binary::AtMost, a, b) => (true, true, [b, a]),
            _ => (false, true, [truth, Term::FALSE]),
        };
        (Comparison { is_order, is_negated }, operands)
    }

    /// All cells come first. What only one action's results need comes after its pick, so that it can be skipped.
    /// It also gives the number of masks.
    fn plan<'a>(&self, actions: &'a [Action], conditions: &[Vec<Term>]) -> (Vec<Planned<'a>>, usize) {
        let terms = self.terms;
        let compared =
            |truths: &[Term]| Vec::from_iter(truths.iter().flat_map(|&truth| self.comparison(truth).1));
        let mut is_shared = vec![false; terms.len()];
        terms.below(compared(&conditions.concat())).iter().for_each(|term| is_shared[term.index()] = true);
        let mut is_needed = is_shared.clone();
        for action in actions {
            for term in terms.below_where(self.results(action), &mut |term| !is_shared[term.index()]) {
                is_shared[term.index()] = std::mem::replace(&mut is_needed[term.index()], true);
            }
        }
        let mut cells = terms.cells();
        cells.retain(|(_, term)| is_needed[term.index()]);
        let (mut is_planned, mut masks) = (vec![false; terms.len()], HashMap::default());
        cells.iter().for_each(|(_, term)| is_planned[term.index()] = true);
        let mut plan = Vec::from_iter(cells.into_iter().rev().map(|(_, term)| Planned::Term(term)));
        let mut fresh = |roots: Vec<Term>| {
            terms.below_where(roots, &mut |term| !std::mem::replace(&mut is_planned[term.index()], true))
        };
        for (action, truths) in actions.iter().zip(conditions) {
            for &truth in truths {
                let next = masks.len();
                masks.entry(truth).or_insert_with(|| {
                    plan.extend(fresh(compared(&[truth])).into_iter().map(Planned::Term));
                    plan.push(Planned::Test(truth, next));
                    next as u32
                });
            }
            let (shared, own): (Vec<Term>, Vec<Term>) =
                fresh(self.results(action)).iter().partition(|term| is_shared[term.index()]);
            plan.extend(shared.into_iter().map(Planned::Term));
            plan.push(Planned::Pick(truths.iter().map(|truth| masks[truth]).collect(), own.len() + 1));
            plan.extend(own.into_iter().map(Planned::Term));
            plan.push(Planned::Emit(action));
        }
        (plan, masks.len())
    }

    fn add(&mut self, planned: &Planned<'_>) {
        let at = |term: Term| self.registers[term.index()];
        let step = match *planned {
            Planned::Test(truth, mask) => {
                let (comparison, [a, b]) = self.comparison(truth);
                Step::Test { mask, comparison, a: at(a), b: at(b) }
            }
            Planned::Pick(ref masks, skip) => Step::Pick { masks: masks.clone(), skip },
            Planned::Emit(action) => Step::Emit(Box::new(self.recipe(action))),
            Planned::Term(term) => match (at(term), self.terms.operation(term)) {
                (to, Operation::Number(value)) => Step::Fill { to, value },
                (to, Operation::Cell(cell)) => self.load(to, self.layout.fields[cell]),
                (to, Operation::Binary(operation, a, b)) => {
                    Step::Binary { to, operation, a: at(a), b: at(b) }
                }
                (to, Operation::Select(truth, a, b)) => {
                    Step::Select { to, truth: at(truth), a: at(a), b: at(b) }
                }
                (to, Operation::Lookup(index, table)) => {
                    Step::Lookup { to, index: at(index), table: self.terms.table(table).clone() }
                }
            },
        };
        self.steps.push(step);
    }

    fn load(&mut self, to: Register, field: Field) -> Step {
        if field.bits > WINDOW_BITS {
            return Step::WideField { to, field };
        }
        let (_, shift) = self.window.filter(|&window| is_in_window(field, window)).unwrap_or_else(|| {
            self.steps.push(Step::Window { word: field.word, shift: field.shift });
            *self.window.insert((field.word, field.shift))
        });
        Step::Field { to, shift: field.shift - shift, mask: low_bits(field.bits as usize) as u16 }
    }

    fn recipe(&self, action: &Action) -> Recipe {
        let at = |term: Term| self.registers[term.index()];
        let cost = self
            .terms
            .constant(action.cost)
            .map_or(Cost::In(at(action.cost)), |cost| Cost::Fixed(cost as u64));
        let (mut words, mut writes) = (vec![(u64::MAX, 0); self.layout.words], action.writes.clone());
        let (mut moved, mut computed) = (Vec::<Moved>::new(), Vec::<Computed>::new());
        writes.cold_sort();
        for (field, code) in writes.into_iter().rev().map(|(cell, code)| (self.layout.fields[cell], code)) {
            words[field.word].0 &= !field.mask();
            match self.terms.operation(code) {
                Operation::Number(code) => words[field.word].1 |= (code as u64) << field.shift & field.mask(),
                Operation::Cell(source) => {
                    let source = self.layout.fields[source];
                    let way = (source.word, field.word, field.shift.wrapping_sub(source.shift) % u64::BITS);
                    let mask = low_bits(source.bits.min(field.bits) as usize) << field.shift;
                    match moved.iter_mut().find(|moved| (moved.from, moved.to, moved.rotation) == way) {
                        Some(moved) => moved.mask |= mask,
                        None => moved.push(Moved { from: way.0, to: way.1, rotation: way.2, mask }),
                    }
                }
                _ => match computed.last_mut().filter(|last| is_in_window(field, (last.word, last.shift))) {
                    Some(last) => last.parts.push((at(code), field.shift - last.shift)),
                    None => computed.push(Computed {
                        word: field.word,
                        shift: field.shift,
                        parts: vec![(at(code), 0)],
                    }),
                },
            }
        }
        Recipe { step: action.step, cost, words, moved, computed }
    }
}

fn is_in_window(field: Field, (word, shift): (usize, u32)) -> bool {
    field.word == word && field.shift >= shift && field.shift + field.bits.max(1) <= shift + WINDOW_BITS
}
