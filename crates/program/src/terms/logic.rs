//! Terms that are truths: 1 or 0.

use foldhash::HashSet;

use super::{Binary, Interval, Operation, Term, Terms};

impl Terms {
    /// Whether a term is other than 0.
    pub fn truth(&mut self, term: Term) -> Term {
        self.with(Binary::Unequal, term, 0)
    }

    /// Whether a term is 0.
    pub fn not(&mut self, term: Term) -> Term {
        self.with(Binary::Equal, term, 0)
    }

    /// Whether two truths hold.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.binary(Binary::And, a, b)
    }

    /// Whether either of two truths holds.
    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.binary(Binary::Or, a, b)
    }

    /// The comparison that holds just where `term`, which is one, does not.
    pub(super) fn opposite(&mut self, term: Term) -> Option<Term> {
        match self.operation(term) {
            Operation::Binary(Binary::Equal, a, b) => self.checked(Binary::Unequal, a, b),
            Operation::Binary(Binary::Unequal, a, b) => self.checked(Binary::Equal, a, b),
            Operation::Binary(Binary::Less, a, b) => self.checked(Binary::AtMost, b, a),
            Operation::Binary(Binary::AtMost, a, b) => self.checked(Binary::Less, b, a),
            _ => None,
        }
    }

    /// The two truths that `operation` joins into `term`.
    fn joined_by(&self, operation: Binary, term: Term) -> Option<[Term; 2]> {
        let Operation::Binary(own, a, b) = self.operation(term) else { return None };
        let are_truths = self.interval(a).joined(self.interval(b)).is_within(Interval::TRUTH);
        (own == operation && are_truths).then_some([a, b])
    }

    /// Truths that all hold just where `truth` does, ascending.
    pub(crate) fn conjuncts(&mut self, truth: Term) -> Vec<Term> {
        let (mut pending, mut seen, mut found) = (vec![truth], HashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            if !seen.insert(term) || term == Term::TRUE {
                continue;
            }
            match (self.joined_by(Binary::And, term), self.operation(term)) {
                (Some(both), _) => pending.extend(both),
                (_, Operation::Binary(Binary::Equal, either, Term::FALSE))
                    if let Some(neither) = self.joined_by(Binary::Or, either) =>
                {
                    pending.extend(neither.map(|each| self.not(each)));
                }
                _ => found.push(term),
            }
        }
        found.sort_unstable();
        found
    }
}
