//! Positions and cases, in the labels that people gave them.

use crate::definition::intern;
use crate::{Definition, Label};

/// A label for each cell of a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) cells: Vec<Label>,
    /// The names of labels that the definition lacks.
    foreign: Vec<String>,
}

impl Definition {
    /// The goal of cases that bring none.
    pub fn goal(&self) -> Position {
        Position { cells: self.goal_labels().to_vec(), foreign: Vec::new() }
    }

    /// The position that has these labels, if there is one for each cell.
    pub fn position(&self, names: &[&str]) -> Option<Position> {
        (names.len() == self.cells()).then(|| {
            let mut position = Position { cells: Vec::new(), foreign: Vec::new() };
            position.cells = names.iter().map(|name| position.label(self, name)).collect();
            position
        })
    }
}

impl Position {
    /// The position that has these [numbered](Label::numbered) labels.
    pub fn numbered(numbers: &[u8]) -> Self {
        Self::of_labels(numbers.iter().copied().map(Label::numbered).collect())
    }

    /// The position that has these labels of its definition.
    pub fn of_labels(cells: Vec<Label>) -> Self {
        Self { cells, foreign: Vec::new() }
    }

    /// What [`Position::numbered`] makes it from.
    pub fn numbers(&self) -> Vec<u8> {
        self.cells.iter().map(|label| (label.0 - 1) as u8).collect()
    }

    /// The name of the label on each cell.
    pub fn names<'a>(&'a self, definition: &'a Definition) -> impl Iterator<Item = &'a str> {
        self.cells.iter().map(|&label| self.name(definition, label))
    }

    fn name<'a>(&'a self, definition: &'a Definition, label: Label) -> &'a str {
        let known = definition.labels();
        known.get(label.index()).unwrap_or_else(|| &self.foreign[label.index() - known.len()])
    }

    fn label(&mut self, definition: &Definition, name: &str) -> Label {
        let foreign = || Label((definition.labels().len() + intern(&mut self.foreign, name)) as u16);
        definition.label(name).unwrap_or_else(foreign)
    }

    pub(crate) fn label_count(&self, definition: &Definition) -> usize {
        definition.labels().len() + self.foreign.len()
    }

    pub(crate) fn with_cells(&self, cells: Vec<Label>) -> Self {
        Self { cells, foreign: self.foreign.clone() }
    }

    fn filled(&self, definition: &Definition, may_fill: impl Fn(Label) -> bool) -> Self {
        let placed = |cells: &[Label]| -> Vec<(u8, Label)> {
            let labels = cells.iter().enumerate().filter(|(_, label)| **label != Label::ANY);
            labels.map(|(cell, &label)| (definition.orbit(cell), label)).collect()
        };
        let mut spare = placed(definition.goal_labels());
        for used in placed(&self.cells) {
            spare.iter().position(|&piece| piece == used).map(|place| spare.remove(place));
        }
        spare.retain(|&(_, label)| may_fill(label));
        let mut filler = String::from("_");
        while definition.labels().contains(&filler) || self.foreign.contains(&filler) {
            filler.push('_');
        }
        let mut filled = self.clone();
        for cell in (0..self.cells.len()).filter(|&cell| self.cells[cell] == Label::ANY) {
            filled.cells[cell] = match spare.iter().position(|&(orbit, _)| orbit == definition.orbit(cell)) {
                Some(place) => spare.remove(place).1,
                None => filled.label(definition, &filler),
            };
        }
        filled
    }
}

/// Why a start and a goal make no case.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// Only goals may leave cells open.
    #[error("the start holds `?`, which only a goal may")]
    OpenStart,
    /// No rearrangement of the start matches the goal.
    #[error("the goal holds {wanted} of `{label}` and the start {held}")]
    TooFew {
        /// The label's name.
        label: String,
        /// How many the goal holds.
        wanted: usize,
        /// How many the start holds.
        held: usize,
    },
}

/// A start, and a goal that some rearrangement of it matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub(crate) start: Position,
    /// In the labels of the start.
    pub(crate) goal: Vec<Label>,
    /// Whether it was made by moves that can be taken back, so that it needs no proof.
    pub is_known_solvable: bool,
}

impl Case {
    /// Joins two positions of `definition`.
    pub fn new(definition: &Definition, mut start: Position, goal: &Position) -> Result<Self, Mismatch> {
        if start.cells.contains(&Label::ANY) {
            return Err(Mismatch::OpenStart);
        }
        let goal: Vec<Label> = if goal.foreign.is_empty() {
            goal.cells.clone()
        } else {
            goal.names(definition).map(|name| start.label(definition, name)).collect()
        };
        let mut surplus = vec![0_i16; start.label_count(definition)];
        start.cells.iter().for_each(|label| surplus[label.index()] += 1);
        goal.iter().for_each(|label| surplus[label.index()] -= 1);
        match goal.iter().find(|&&label| label != Label::ANY && surplus[label.index()] < 0) {
            None => Ok(Self { start, goal, is_known_solvable: false }),
            Some(&label) => {
                let count = |cells: &[Label]| cells.iter().filter(|&&other| other == label).count();
                let (wanted, held) = (count(&goal), count(&start.cells));
                Err(Mismatch::TooFew { label: start.name(definition, label).into(), wanted, held })
            }
        }
    }

    /// The case whose start is `goal` with its open cells filled. Each takes a label of the definition's goal
    /// that can reach it and that `goal` leaves over or, when those run out, one that nothing else names.
    pub fn solved(definition: &Definition, goal: &Position) -> Self {
        Self::filled_with(definition, goal, |_| true)
    }

    /// The same with only some of the definition's labels.
    pub(crate) fn filled_with(
        definition: &Definition,
        goal: &Position,
        may_fill: impl Fn(Label) -> bool,
    ) -> Self {
        Self { start: goal.filled(definition, may_fill), goal: goal.cells.clone(), is_known_solvable: true }
    }

    /// The start.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The name of the label that each cell should hold, or `?`.
    pub fn goal_names<'a>(&'a self, definition: &'a Definition) -> impl Iterator<Item = &'a str> {
        self.goal.iter().map(|&label| self.start.name(definition, label))
    }
}
