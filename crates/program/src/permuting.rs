//! Operators that only move codes about, as a [`Definition`]. That gives them its shuffles, ranks, groups and tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use fewest_model::{Case, Defined, Definition, Label, Move, Position, Rule, SlideSearch};

use crate::operators::{Operator, Pattern, Write};
use crate::{Cell, Program, Term};

/// A definition with a move for each operator, and a label for each code.
pub(crate) struct Permuting {
    pub(crate) domain: Defined,
    /// The program's move for each of the definition's.
    steps: Arc<[Move]>,
    /// Each code that is asked to be on one cell and on none of some others, which is one test if it occurs once.
    lone_codes: Vec<i64>,
}

impl Permuting {
    pub(crate) fn new(
        program: &Program,
        operators: &[Operator],
        slides: &'static dyn SlideSearch,
    ) -> Option<Self> {
        let cells = program.cells();
        let fits = cells.len() <= Definition::MOST_CELLS
            && cells.iter().all(|cell| cell.codes <= 256)
            && operators.len() <= Definition::MOST_MOVES;
        (fits && program.require == Term::TRUE).then_some(())?;
        let (mut definition, mut lone_codes) = (Definition::numbered(cells.len()), Vec::new());
        for (place, operator) in operators.iter().enumerate() {
            let when = condition(&operator.tests, cells, &mut lone_codes)?;
            let cycles = cycles(operator, when)?;
            let when = Vec::from_iter(when.map(|(cell, code)| (cell as u8, Label::numbered(code as u8))));
            let cost = u16::try_from(operator.cost).ok().filter(|&cost| cost > 0)?;
            definition.add_costing(Rule { name: place.to_string(), cycles, when }, cost);
        }
        definition.slide_search = Some(slides);
        let steps = operators.iter().map(|operator| operator.step).collect();
        Some(Self { domain: Defined(Arc::new(definition)), steps, lone_codes })
    }

    /// What gives the program's name for a move of the definition.
    pub(crate) fn namer(&self) -> impl Fn(Move) -> Move + Clone + use<> {
        let steps = self.steps.clone();
        move |step| steps[step.index()]
    }

    /// A position, unless the definition does not have the program's moves there.
    pub(crate) fn position(&self, codes: &[u32]) -> Option<Position> {
        let is_lone = |&lone: &i64| codes.iter().filter(|&&code| i64::from(code) == lone).count() == 1;
        self.lone_codes
            .iter()
            .all(is_lone)
            .then(|| Position::numbered(&Vec::from_iter(codes.iter().map(|&code| code as u8))))
    }

    /// A case, unless the definition cannot say it. The inner `None` means that the start lacks the goal's pieces.
    pub(crate) fn case(&self, start: &[u32], goal: &Pattern) -> Option<Option<Case>> {
        let label = |cell| match goal.get(&cell).map(|codes| &**codes) {
            None => Some(Label::ANY),
            Some(&[only]) => Some(Label::numbered(only as u8)),
            Some(_) => None,
        };
        let goal = Position::of_labels((0..start.len()).map(label).collect::<Option<_>>()?);
        Some(Case::new(&self.domain.0, self.position(start)?, &goal).ok())
    }
}

/// The one cell that must hold a code, if any. Operators with more tests are better served by a kernel.
fn condition(tests: &Pattern, cells: &[Cell], lone_codes: &mut Vec<i64>) -> Option<Option<(usize, i64)>> {
    let Some((&cell, codes)) = tests.iter().find(|(_, codes)| codes.len() == 1) else {
        return tests.is_empty().then_some(None);
    };
    for (&other, allowed) in tests.iter().filter(|&(&other, _)| other != cell) {
        (allowed.len() > 1
            && allowed.len() + 1 == cells[other].codes as usize
            && !allowed.contains(&codes[0]))
        .then_some(())?;
        if !lone_codes.contains(&codes[0]) {
            lone_codes.push(codes[0]);
        }
    }
    Some(Some((cell, codes[0])))
}

fn cycles(operator: &Operator, when: Option<(usize, i64)>) -> Option<Vec<Vec<u8>>> {
    let mut destinations = BTreeMap::new();
    for (cell, write) in &operator.writes {
        let source = match write {
            Write::Moved { source, from, to } => (from == to).then_some(*source),
            Write::Code(code) => when.filter(|(_, held)| held == code).map(|(source, _)| source),
        };
        destinations.insert(source?, *cell).is_none().then_some(())?;
    }
    let mut cycles = Vec::new();
    while let Some((first, mut next)) = destinations.pop_first() {
        let cycle = cycles.push_mut(vec![first as u8]);
        while next != first {
            cycle.push(next as u8);
            next = destinations.remove(&next)?;
        }
    }
    Some(cycles)
}
