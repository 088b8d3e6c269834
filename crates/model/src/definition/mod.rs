//! The rules of a puzzle, as its author gave them.

pub(crate) mod digest;
pub(crate) mod plain;
pub(crate) mod position;
pub(crate) mod task;

use fewest_space::{ColdSort, Length};

use crate::SlideSearch;
use crate::group::{Permutation, Pieces};

/// What a cell holds: an index into the names of a definition, and past those into a position's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub(crate) u16);

impl Label {
    /// `?`, which in a goal matches any label.
    pub const ANY: Self = Self(0);
    pub(crate) const ANY_NAME: &str = "?";

    /// The label that has so many others before it in the goal of its definition.
    pub fn numbered(number: u8) -> Self {
        Self(u16::from(number) + 1)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A move, by its place in the definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub u16);

impl Move {
    /// The place in [`Definition::rules`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What one move does, and when. Cells count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The move's name.
    pub name: String,
    /// What is on each cell of a cycle goes to the next. No cell stands here twice.
    pub cycles: Vec<Vec<u8>>,
    /// The labels that cells must hold. No cell stands here twice.
    pub when: Vec<(u8, Label)>,
}

/// A goal, the moves and the bans.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    labels: Vec<String>,
    goal: Vec<Label>,
    rules: Vec<Rule>,
    effects: Vec<Permutation>,
    costs: Vec<u16>,
    /// For each cell, the first of some cells that no move leads out of.
    orbits: Vec<u8>,
    /// Each orbit and label that a condition names, in order.
    guards: Vec<(u8, Label)>,
    /// No move may end with one of these labels on its cell.
    pub bans: Vec<(u8, Label)>,
    /// Whether its file speaks of pieces and twists, of which its cells are the sides.
    pub(crate) is_twisty: bool,
    /// What searches it, should its moves be slides on a grid.
    pub slide_search: Option<&'static dyn SlideSearch>,
}

impl Definition {
    /// The most cells of a puzzle.
    pub const MOST_CELLS: usize = 256;
    /// The most moves of a puzzle.
    pub const MOST_MOVES: usize = 4096;

    /// A puzzle without moves. The goal has from 1 to [`Self::MOST_CELLS`] labels.
    pub fn new(goal: &[&str]) -> Self {
        assert!((1..=Self::MOST_CELLS).contains(&goal.len()));
        let mut labels = vec![Label::ANY_NAME.to_owned()];
        let goal: Vec<Label> = goal.iter().map(|name| Label(intern(&mut labels, name) as u16)).collect();
        let orbits = (0..goal.len()).map(|cell| cell as u8).collect();
        let (rules, effects, costs, guards, bans) = Default::default();
        Self {
            labels,
            goal,
            rules,
            effects,
            costs,
            orbits,
            guards,
            bans,
            is_twisty: false,
            slide_search: None,
        }
    }

    /// A twisty puzzle without moves, with a [numbered](Label::numbered) label for each cell. `orbits` has for
    /// each cell the first of its set of pieces.
    pub fn twisty(orbits: Vec<u8>) -> Self {
        let names: Vec<String> = (0..orbits.len()).map(|cell| cell.to_string()).collect();
        Self { orbits, is_twisty: true, ..Self::new(&Vec::from_iter(names.iter().map(String::as_str))) }
    }

    /// A puzzle without moves that has every [numbered](Label::numbered) label, and leaves its goal to its cases.
    pub fn numbered(cells: usize) -> Self {
        let mut definition = Self::new(&vec![Label::ANY_NAME; cells]);
        definition.labels.extend((0..=u8::MAX).map(|number| number.to_string()));
        definition
    }

    /// Adds a move after the others. Its cells must be in range, and there must be room for it.
    pub fn add(&mut self, rule: Rule) {
        self.add_costing(rule, 1);
    }

    /// The same for a move that has a cost, from 1.
    pub fn add_costing(&mut self, rule: Rule, cost: u16) {
        self.costs.push(cost);
        assert!(self.rules.len() < Self::MOST_MOVES);
        for cycle in &rule.cycles {
            let joined: Vec<u8> = cycle.iter().map(|&cell| self.orbit(cell.into())).collect();
            let Some(&first) = joined.iter().min() else { continue };
            let orbits = self.orbits.iter_mut().chain(self.guards.iter_mut().map(|(orbit, _)| orbit));
            orbits.filter(|orbit| joined.contains(orbit)).for_each(|orbit| *orbit = first);
        }
        self.guards.extend(rule.when.iter().map(|&(cell, label)| (self.orbits[usize::from(cell)], label)));
        self.guards.cold_sort();
        self.guards.dedup();
        self.effects.push(Permutation::from_cycles(self.cells(), &rule.cycles));
        self.rules.push(rule);
    }

    /// What a move costs.
    pub fn cost(&self, step: Move) -> Length {
        self.costs[step.index()].into()
    }

    /// The most that a move costs.
    pub(crate) fn greatest_cost(&self) -> Length {
        self.costs.iter().copied().max().unwrap_or(1).into()
    }

    /// Whether any move costs more than 1.
    pub fn has_costs(&self) -> bool {
        self.greatest_cost() > 1
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.goal.len()
    }

    /// The moves, in move order.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The label of the goal that has this name.
    pub fn label(&self, name: &str) -> Option<Label> {
        self.labels.iter().position(|known| known == name).map(|index| Label(index as u16))
    }

    /// The name of a label of the goal.
    pub fn label_name(&self, label: Label) -> &str {
        &self.labels[label.index()]
    }

    /// `contents` after `shuffle` has had those of each set of cells that moves connect.
    pub fn shuffled(&self, contents: &[u8], mut shuffle: impl FnMut(&mut [u8])) -> Vec<u8> {
        let mut cells: Vec<usize> = (0..self.cells()).collect();
        cells.cold_sort_by_key(|&cell| self.orbit(cell));
        let mut shuffled = contents.to_vec();
        for orbit in cells.chunk_by(|&a, &b| self.orbit(a) == self.orbit(b)) {
            let mut held: Vec<u8> = orbit.iter().map(|&cell| contents[cell]).collect();
            shuffle(&mut held);
            orbit.iter().zip(held).for_each(|(&cell, content)| shuffled[cell] = content);
        }
        shuffled
    }

    pub(crate) fn labels(&self) -> &[String] {
        &self.labels
    }

    pub(crate) fn goal_labels(&self) -> &[Label] {
        &self.goal
    }

    /// The moves that do something, each with its effect.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (Move, &Rule, &Permutation)> {
        let all = self.rules.iter().zip(&self.effects).enumerate();
        all.map(|(index, (rule, effect))| (Move(index as u16), rule, effect))
            .filter(|(_, _, effect)| !effect.is_identity())
    }

    /// The effects of those moves, if any may be played at any time.
    pub(crate) fn generators(&self) -> Option<Vec<Permutation>> {
        (self.guards.is_empty() && self.bans.is_empty()).then(|| self.effects())
    }

    pub(crate) fn effects(&self) -> Vec<Permutation> {
        self.moves().map(|(_, _, effect)| effect.clone()).collect()
    }

    /// Whether its moves turn pieces, and have no conditions or costs.
    pub(crate) fn turns_pieces(&self) -> bool {
        self.guards.is_empty()
            && !self.has_costs()
            && (self.is_twisty || Pieces::new(&self.effects()).have_sides())
    }

    pub(crate) fn allows(&self, cells: &[Label]) -> bool {
        self.bans.iter().all(|&(cell, label)| cells[usize::from(cell)] != label)
    }

    pub(crate) fn effect(&self, step: Move) -> &Permutation {
        &self.effects[step.index()]
    }

    /// Names the cells that the piece on `cell` can ever visit, by the first of them.
    pub(crate) fn orbit(&self, cell: usize) -> u8 {
        self.orbits[cell]
    }

    pub(crate) fn guards(&self) -> &[(u8, Label)] {
        &self.guards
    }
}

/// The place of `name` in `names`, where it is added if need be.
pub(crate) fn intern(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.into());
        names.len() - 1
    })
}
