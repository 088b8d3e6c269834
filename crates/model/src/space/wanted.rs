//! The positions that a goal with open cells matches.

use fewest_space::{ColdSort, Goal};

use crate::definition::task::binomial;
use crate::{Cells, Definition, Objective};

/// The goal of an [`Objective`], as a set of states.
#[derive(Clone, Debug)]
pub struct Wanted<const N: usize> {
    /// One of the states: that in which the open cells of each orbit ascend.
    first: Cells<N>,
    /// All ones on each cell that is not open.
    fixed: [u8; N],
    /// The open cells of each orbit that has any.
    open: Vec<Vec<usize>>,
}

impl<const N: usize> Wanted<N> {
    /// The goal of `objective`.
    pub fn new(definition: &Definition, objective: &Objective) -> Self {
        Self::merged(definition, objective, &|kind| kind)
    }

    /// The goal for positions in which `merged(kind)`, of the same orbit, stands for each kind.
    pub(crate) fn merged(definition: &Definition, objective: &Objective, merged: &dyn Fn(u8) -> u8) -> Self {
        let fixed =
            std::array::from_fn(|cell| if objective.goal.get(cell) == Some(&None) { 0 } else { u8::MAX });
        let (first, open) = first_state(definition, objective, merged);
        Self { first: Cells::new(&first), fixed, open }
    }

    /// The state, if there is just one.
    pub(crate) fn only(&self) -> Option<Cells<N>> {
        (self.count() == 1).then_some(self.first)
    }

    /// The state that follows one in [`Goal::states`].
    pub(crate) fn after(&self, mut cells: Cells<N>) -> Option<Cells<N>> {
        self.open.iter().any(|open| next_arrangement(&mut cells.0, open)).then_some(cells)
    }
}

/// The state in which the open cells of each orbit ascend, and those cells.
fn first_state(
    definition: &Definition,
    objective: &Objective,
    merged: &dyn Fn(u8) -> u8,
) -> (Vec<u8>, Vec<Vec<usize>>) {
    let mut first: Vec<u8> = objective.goal.iter().map(|kind| kind.map_or(0, merged)).collect();
    let mut open: Vec<usize> = (0..first.len()).filter(|&cell| objective.goal[cell].is_none()).collect();
    let mut spare = Vec::new();
    for (index, kind) in objective.pieces.kinds().take_while(|_| !open.is_empty()) {
        let placed = objective.goal.iter().filter(|&&wanted| wanted == Some(index)).count();
        spare.extend(std::iter::repeat_n((kind.orbit, merged(index)), usize::from(kind.count) - placed));
    }
    spare.cold_sort();
    open.cold_sort_by_key(|&cell| definition.orbit(cell));
    open.iter().zip(spare).for_each(|(&cell, (_, kind))| first[cell] = kind);
    (first, open.chunk_by(|&a, &b| definition.orbit(a) == definition.orbit(b)).map(Vec::from).collect())
}

/// Steps the bytes at `places` to their next order, or from the last to the first, which gives false.
fn next_arrangement(bytes: &mut [u8], places: &[usize]) -> bool {
    let tail = (1..places.len()).rfind(|&nth| bytes[places[nth - 1]] < bytes[places[nth]]).unwrap_or(0);
    if tail > 0 {
        let pivot = places[tail - 1];
        let successor = places[tail..].iter().rfind(|&&place| bytes[place] > bytes[pivot]);
        bytes.swap(pivot, *successor.expect("the first of the tail is greater"));
    }
    let tail_places = &places[tail..];
    for (&low, &high) in tail_places.iter().zip(tail_places.iter().rev()).take(tail_places.len() / 2) {
        bytes.swap(low, high);
    }
    tail > 0
}

impl<const N: usize> Goal<Cells<N>> for Wanted<N> {
    #[inline(always)]
    fn matches(&self, cells: &Cells<N>) -> bool {
        (0..N).fold(0, |wrong, cell| wrong | (cells.0[cell] ^ self.first.0[cell]) & self.fixed[cell]) == 0
    }

    fn count(&self) -> u64 {
        let mut ways = 1_u64;
        for open in &self.open {
            let mut cells = 0;
            for alike in open.chunk_by(|&a, &b| self.first.0[a] == self.first.0[b]) {
                cells += alike.len() as u16;
                ways = ways.saturating_mul(binomial(cells, alike.len() as u16));
            }
        }
        ways
    }

    fn states(&self) -> Box<dyn Iterator<Item = Cells<N>> + '_> {
        Box::new(std::iter::successors(Some(self.first), |&cells| self.after(cells)))
    }
}
