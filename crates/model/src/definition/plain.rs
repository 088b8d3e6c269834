//! A definition over strings, for the baseline.

use fewest_space::{Length, Space};

use crate::{Case, Definition, Label, Move};

/// Positions as strings, with a character for each label.
#[derive(Clone, Copy, Debug)]
pub struct Plain<'a>(pub &'a Definition);

impl Plain<'_> {
    /// The start of a case.
    pub fn start(case: &Case) -> String {
        case.start.cells.iter().map(|&label| character(label)).collect()
    }

    /// Whether the goal of a case matches a position.
    pub fn is_goal(case: &Case, position: &str) -> bool {
        position.chars().zip(&case.goal).all(|(held, &label)| label == Label::ANY || held == character(label))
    }
}

fn character(label: Label) -> char {
    char::from_u32(label.0.into()).expect("there are fewer labels than characters before the surrogates")
}

impl Space for Plain<'_> {
    type State = String;
    type Move = Move;

    fn successors(&self, position: &String, mut visit: impl FnMut(Move, String)) {
        let before: Vec<char> = position.chars().collect();
        for (index, rule) in (0..).zip(self.0.rules()) {
            if rule.when.iter().all(|&(cell, label)| before[usize::from(cell)] == character(label)) {
                let mut after = before.clone();
                for cycle in &rule.cycles {
                    for (place, &from) in cycle.iter().enumerate() {
                        after[usize::from(cycle[(place + 1) % cycle.len()])] = before[usize::from(from)];
                    }
                }
                if self.0.bans.iter().all(|&(cell, label)| after[usize::from(cell)] != character(label)) {
                    visit(Move(index), after.into_iter().collect());
                }
            }
        }
    }

    fn cost(&self, &step: &Move) -> Length {
        self.0.cost(step)
    }

    fn heap_bytes(&self) -> usize {
        2 * self.0.cells() + 16
    }
}
