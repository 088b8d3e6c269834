//! A graph of operations on the cells of a position. Equal terms are one node, and each knows its interval.

mod binary;
mod logic;
mod tables;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub use binary::{Binary, Interval};

/// A whole number that may depend on the position. Its operands were all made before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    /// The number 0.
    pub const FALSE: Self = Self(0);
    /// The number 1.
    pub const TRUE: Self = Self(1);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Number(i64),
    /// The code on a cell: the place of its value among those that it may hold.
    Cell(usize),
    Binary(Binary, Term, Term),
    /// A truth, the value where it holds, and the value where it does not.
    Select(Term, Term, Term),
    /// An index that is within its table, and the number of that.
    Lookup(Term, usize),
}

impl Operation {
    pub(crate) fn operands(self) -> impl Iterator<Item = Term> {
        let (all, count) = match self {
            Self::Number(_) | Self::Cell(_) => ([Term::FALSE; 3], 0),
            Self::Lookup(index, _) => ([index; 3], 1),
            Self::Binary(_, a, b) => ([a, b, b], 2),
            Self::Select(truth, a, b) => ([truth, a, b], 3),
        };
        all.into_iter().take(count)
    }
}

/// All the terms of a program.
#[derive(Clone, Debug)]
pub struct Terms {
    nodes: Vec<(Operation, Interval)>,
    known: HashMap<Operation, Term>,
    tables: Vec<Arc<[i64]>>,
    known_tables: HashMap<Arc<[i64]>, usize>,
    table_entries: usize,
}

impl Default for Terms {
    fn default() -> Self {
        let (nodes, known, tables, known_tables, table_entries) = Default::default();
        let mut terms = Self { nodes, known, tables, known_tables, table_entries };
        assert_eq!([terms.number(0), terms.number(1)], [Term::FALSE, Term::TRUE]);
        terms
    }
}

impl Terms {
    /// Roughly the memory that they take by the time that they are compiled.
    pub fn bytes(&self) -> u64 {
        (400 * self.nodes.len() + 16 * self.table_entries) as u64
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn operation(&self, term: Term) -> Operation {
        self.nodes[term.index()].0
    }

    /// Bounds on a term's value at any position.
    pub fn interval(&self, term: Term) -> Interval {
        self.nodes[term.index()].1
    }

    /// The value of a term that plainly does not depend on the position.
    pub fn constant(&self, term: Term) -> Option<i64> {
        if let Operation::Number(value) = self.operation(term) { Some(value) } else { None }
    }

    fn node(&mut self, operation: Operation, interval: Interval) -> Term {
        let operation =
            if interval.low == interval.high { Operation::Number(interval.low) } else { operation };
        *self.known.entry(operation).or_insert_with(|| {
            self.nodes.push((operation, interval));
            Term(self.nodes.len() as u32 - 1)
        })
    }

    /// A constant.
    pub fn number(&mut self, value: i64) -> Term {
        self.node(Operation::Number(value), Interval::of(value))
    }

    pub(crate) fn cell(&mut self, cell: usize, codes: u32) -> Term {
        self.node(Operation::Cell(cell), Interval { low: 0, high: i64::from(codes) - 1 })
    }

    /// Each cell that has a term, ascending, with that.
    pub(crate) fn cells(&self) -> Vec<(usize, Term)> {
        let of_cell = |cell| Some((cell, *self.known.get(&Operation::Cell(cell))?));
        (0..crate::Program::MOST_CELLS).filter_map(of_cell).collect()
    }

    /// The result of an operation, unless it may pass 64 bits.
    pub fn checked(&mut self, operation: Binary, mut a: Term, mut b: Term) -> Option<Term> {
        if operation.commutes() && (self.constant(a).is_some(), a) > (self.constant(b).is_some(), b) {
            (a, b) = (b, a);
        }
        let interval = operation.interval(self.interval(a), self.interval(b))?;
        if interval.low == interval.high {
            return Some(self.number(interval.low));
        }
        let simpler = self.simpler(operation, a, b).or_else(|| self.folded_into_table(operation, a, b));
        Some(simpler.unwrap_or_else(|| self.node(Operation::Binary(operation, a, b), interval)))
    }

    /// The result of an operation that cannot pass 64 bits.
    pub fn binary(&mut self, operation: Binary, a: Term, b: Term) -> Term {
        self.checked(operation, a, b).expect("the caller knows the intervals")
    }

    /// The same with a constant on the right.
    pub fn with(&mut self, operation: Binary, a: Term, b: i64) -> Term {
        let b = self.number(b);
        self.binary(operation, a, b)
    }

    /// The nearest value to a term's from `low` to `high`.
    pub fn clamped(&mut self, term: Term, low: i64, high: i64) -> Term {
        let raised = self.with(Binary::Max, term, low);
        self.with(Binary::Min, raised, high)
    }

    /// A term as another and a constant that is added to it.
    fn offset(&self, term: Term) -> (Term, i64) {
        match self.operation(term) {
            Operation::Binary(Binary::Add, base, by) if let Some(by) = self.constant(by) => (base, by),
            _ => (term, 0),
        }
    }

    fn simpler(&mut self, operation: Binary, a: Term, b: Term) -> Option<Term> {
        use Binary::*;
        let (of_a, of_b, (base, by)) = (self.interval(a), self.interval(b), self.offset(a));
        let is_truth = of_a.is_within(Interval::TRUTH);
        let mut with = |operation, a, b: i64| {
            let b = self.number(b);
            self.checked(operation, a, b)
        };
        match (operation, (of_b.low == of_b.high).then_some(of_b.low)) {
            (And | Or | Min | Max, _) if a == b => Some(a),
            (Equal | AtMost, _) if a == b => Some(Term::TRUE),
            (Subtract | Xor | Unequal | Less, _) if a == b => Some(Term::FALSE),
            (Min, _) if of_a.high <= of_b.low || of_b.high <= of_a.low => {
                Some(if of_a.high <= of_b.low { a } else { b })
            }
            (Max, _) if of_a.high <= of_b.low || of_b.high <= of_a.low => {
                Some(if of_a.high <= of_b.low { b } else { a })
            }
            (Modulo, _) if of_a.low >= 0 && of_a.high < of_b.low => Some(a),
            (Add | Or | Xor | ShiftLeft | ShiftRight, Some(0))
            | (Multiply | FloorDivide | Power, Some(1)) => Some(a),
            (And | Equal, Some(1)) | (Unequal, Some(0)) if is_truth => Some(a),
            (Or, Some(1)) if is_truth => Some(Term::TRUE),
            (Unequal, Some(1)) if is_truth => with(Equal, a, 0),
            (Subtract, Some(b)) => with(Add, a, b.checked_neg()?),
            (Add, Some(b)) if by != 0 => with(Add, base, by.checked_add(b)?),
            (Equal | Unequal | Less | AtMost, Some(b)) if by != 0 => {
                with(operation, base, b.checked_sub(by)?)
            }
            (ShiftLeft, Some(b @ 1..62)) => with(Multiply, a, 1 << b),
            (Modulo, Some(b @ 1..)) if b.count_ones() == 1 => with(And, a, b - 1),
            (FloorDivide, Some(b @ 1..)) if b.count_ones() == 1 => with(ShiftRight, a, b.ilog2().into()),
            (FloorDivide | Modulo | Power, Some(b)) => self.tabulated(a, |a| operation.apply(a, b)),
            (Equal, Some(0)) => self.opposite(a),
            (Equal | Unequal | Less | AtMost, None) if by != 0 && self.offset(b).1 == by => {
                self.checked(operation, base, self.offset(b).0)
            }
            _ => None,
        }
    }

    /// `a` where a truth holds, and `b` elsewhere.
    pub fn select(&mut self, truth: Term, a: Term, b: Term) -> Term {
        let interval = self.interval(a).joined(self.interval(b));
        let ((base_a, by), (base_b, by_b)) = (self.offset(a), self.offset(b));
        match (truth, a, b) {
            (Term::TRUE, ..) => a,
            (Term::FALSE, ..) => b,
            _ if a == b => a,
            (_, _, Term::FALSE) if interval == Interval::TRUTH => self.and(truth, a),
            (_, Term::TRUE, _) if interval == Interval::TRUTH => self.or(truth, b),
            _ if by != 0 && by == by_b => {
                let base = self.select(truth, base_a, base_b);
                self.with(Binary::Add, base, by)
            }
            _ => self.node(Operation::Select(truth, a, b), interval),
        }
    }

    /// Some terms and all that they are made of, operands first.
    pub(crate) fn below(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        self.below_where(roots, &mut |_| true)
    }

    /// The same without those that are not `wanted`, or that only those lead to.
    pub(crate) fn below_where(
        &self,
        roots: impl IntoIterator<Item = Term>,
        wanted: &mut dyn FnMut(Term) -> bool,
    ) -> Vec<Term> {
        let (mut pending, mut seen, mut found) = (Vec::from_iter(roots), HashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            if seen.insert(term) && wanted(term) {
                found.push(term);
                pending.extend(self.operation(term).operands());
            }
        }
        found.sort_unstable();
        found
    }
}
