//! Moves in the form that planners and PSVN have: each tests single cells, and sets codes or moves them about.
//!
//! In that form a move can be turned round, and what it does to any count of cells can be read off.

mod goals;
mod grounding;

use std::collections::BTreeMap;
use std::sync::Arc;

use fewest_model::Move;
use fewest_space::{ColdSort, Length};
use foldhash::HashSet;

use crate::{Action, Cell, Program, Term};
pub(crate) use goals::{Conserved, Pattern, Piece, Reachable, for_each_match};
pub(crate) use grounding::Grounding;

const FEW_EXCLUDED: usize = 8;

/// Codes, or a number for each of some codes.
pub(crate) type Codes = Arc<[i64]>;

fn ascending(codes: &[i64]) -> Codes {
    let mut codes = codes.to_vec();
    codes.sort_unstable();
    codes.into()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Write {
    Code(i64),
    /// Each code of `from`, which are all that `source` may hold, becomes another of `to`. The source is written too,
    /// and is the source of nothing else.
    Moved {
        source: usize,
        from: Codes,
        to: Codes,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Operator {
    pub(crate) step: Move,
    pub(crate) cost: Length,
    pub(crate) tests: Pattern,
    /// By ascending cell.
    pub(crate) writes: Vec<(usize, Write)>,
}

impl Operator {
    /// More operators than this, for so many moves, would cost more to evaluate than they save.
    fn most(moves: usize) -> usize {
        (1 << 14) + 4 * moves
    }

    /// The written cells whose old codes go nowhere.
    pub(crate) fn overwritten(&self) -> Vec<usize> {
        let mut cells = BTreeMap::from_iter(self.writes.iter().map(|&(cell, _)| (cell, ())));
        for (_, write) in &self.writes {
            if let Write::Moved { source, .. } = write {
                cells.remove(source);
            }
        }
        cells.into_keys().collect()
    }

    /// The operators that lead from each of this one's results to each position that it may come from.
    fn add_inverses(&self, cells: &[Cell], most: usize, inverses: &mut Vec<Self>) -> Option<()> {
        let (mut tests, mut moved) = (self.tests.clone(), Vec::new());
        for (cell, write) in &self.writes {
            let codes = match write {
                Write::Code(code) => [*code].into(),
                Write::Moved { source, from, to } => {
                    let back = BTreeMap::from_iter(to.iter().copied().zip(from.iter().copied()));
                    let (from, to): (Codes, Codes) =
                        (back.keys().copied().collect(), back.into_values().collect());
                    moved.push((*source, Write::Moved { source: *cell, from: from.clone(), to }));
                    from
                }
            };
            tests.insert(*cell, codes);
        }
        tests.retain(|&cell, codes| codes.len() < cells[cell].codes as usize);
        let mut choices = vec![moved];
        for cell in self.overwritten() {
            let count = self.tests.get(&cell).map_or(cells[cell].codes as usize, |codes| codes.len());
            (inverses.len() + choices.len().saturating_mul(count) <= most).then_some(())?;
            let with_code = |writes: &Vec<_>, place: usize| {
                let code = self.tests.get(&cell).map_or(place as i64, |codes| codes[place]);
                let is_new = tests.get(&cell).is_none_or(|codes| **codes != [code]);
                writes.iter().cloned().chain(is_new.then_some((cell, Write::Code(code)))).collect()
            };
            choices =
                choices.iter().flat_map(|writes| (0..count).map(|place| with_code(writes, place))).collect();
        }
        for mut writes in choices.into_iter().filter(|writes| !writes.is_empty()) {
            writes.cold_sort_by_key(|&(cell, _)| cell);
            inverses.push(Self { tests: tests.clone(), writes, ..*self });
        }
        Some(())
    }

    /// The same move as terms.
    pub(crate) fn action(&self, program: &mut Program) -> Action {
        let table =
            |program: &mut Program, cell: usize, entries: &mut dyn Iterator<Item = (i64, i64)>, is_truth| {
                let (code, codes) = (program.code(cell), i64::from(program.cells()[cell].codes));
                // Codes that cannot occur keep their values, which leaves a plain copy plain.
                let mut table = Vec::from_iter((0..codes).map(|code| if is_truth { 0 } else { code }));
                entries.for_each(|(code, entry)| table[code as usize] = entry);
                program.terms.lookup(code, &table)
            };
        let mut when = Term::TRUE;
        for (&cell, codes) in &self.tests {
            let test = match **codes {
                [only] => {
                    let code = program.code(cell);
                    program.terms.with(crate::Binary::Equal, code, only)
                }
                // A few comparisons cost less than a look-up.
                _ if program.cells()[cell].codes as usize - codes.len() <= FEW_EXCLUDED => {
                    let (code, all) = (program.code(cell), 0..program.cells()[cell].codes.into());
                    all.filter(|other| !codes.contains(other)).fold(Term::TRUE, |test, other| {
                        let is_not = program.terms.with(crate::Binary::Unequal, code, other);
                        program.terms.and(test, is_not)
                    })
                }
                _ => table(program, cell, &mut codes.iter().map(|&code| (code, 1)), true),
            };
            when = program.terms.and(when, test);
        }
        let term = |(cell, write): &(usize, Write)| match write {
            Write::Code(code) => (*cell, program.terms.number(*code)),
            Write::Moved { source, from, to } => {
                (*cell, table(program, *source, &mut from.iter().copied().zip(to.iter().copied()), false))
            }
        };
        let writes = self.writes.iter().map(term).collect();
        Action { step: self.step, when, cost: program.terms.number(self.cost as i64), writes }
    }
}

/// The moves backwards, unless there are too many. They are exact, but for [`Program::require`].
pub(crate) fn inverses(operators: &[Operator], cells: &[Cell]) -> Option<Vec<Operator>> {
    let (mut inverses, most) = (Vec::new(), Operator::most(operators.len()));
    operators.iter().try_for_each(|operator| operator.add_inverses(cells, most, &mut inverses))?;
    Some(inverses)
}

/// True only if some moves backwards are the moves forwards, at the same costs.
pub(crate) fn are_own_inverses(backwards: &[Operator], cells: &[Cell]) -> bool {
    // Turning a move round splits it into cases, so those forwards are compared after two turns.
    let Some(forwards) = inverses(backwards, cells) else { return false };
    let [one, other] = [&forwards[..], backwards].map(|operators| {
        HashSet::from_iter(
            operators.iter().map(|operator| (operator.cost, &operator.tests, &operator.writes)),
        )
    });
    one == other
}
