//! A PSVN file's rules, matched one cell at a time.

use std::collections::BTreeMap;

use fewest_program::{Move, PlainRules};
use fewest_space::Length;

use super::{Entry, File, Side};

/// The code of each variable, if the side matches.
fn bindings(side: &Side, codes: &[u32]) -> Option<BTreeMap<usize, u32>> {
    let mut bound = BTreeMap::new();
    let holds = |&(cell, entry): &(usize, Entry)| match entry {
        Entry::Code(code) => codes[cell] == code,
        Entry::Variable(variable) => *bound.entry(variable).or_insert(codes[cell]) == codes[cell],
    };
    side.iter().all(holds).then_some(bound)
}

impl PlainRules for File {
    fn moves(&self) -> usize {
        self.moves.len()
    }

    fn play(&self, codes: &[u32], step: Move) -> Option<(Length, Vec<u32>)> {
        let (outcome, rule) = (&self.moves[step.index()], &self.rules[self.moves[step.index()].rule]);
        let (mut bound, mut after) = (bindings(&rule.left, codes)?, codes.to_vec());
        bound.extend(outcome.chosen.iter().copied());
        for &(cell, entry) in &rule.right {
            after[cell] = match entry {
                Entry::Code(code) => code,
                Entry::Variable(variable) => bound[&variable],
            };
        }
        Some((rule.cost as Length, after))
    }

    fn is_goal(&self, codes: &[u32]) -> bool {
        self.goals.iter().any(|goal| bindings(goal, codes).is_some())
    }
}
