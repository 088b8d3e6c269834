//! Rearrangements of cells, for the analysis of a puzzle. Searches use [`Cells`](crate::Cells).

use fewest_encoding::permutation::takes_odd_exchanges;

/// For each cell, the cell that its content comes from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Permutation(Box<[u8]>);

impl Permutation {
    /// What leaves everything where it is.
    pub fn identity(cells: usize) -> Self {
        Self::from_sources(0..cells)
    }

    /// The one that has these sources.
    pub fn from_sources(sources: impl Iterator<Item = usize>) -> Self {
        Self(sources.map(|cell| cell as u8).collect())
    }

    /// What is on each cell of a cycle goes to the next.
    pub fn from_cycles(cells: usize, cycles: &[Vec<u8>]) -> Self {
        let Self(mut sources) = Self::identity(cells);
        for cycle in cycles {
            for (&from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                sources[usize::from(to)] = from;
            }
        }
        Self(sources)
    }

    /// What [`Permutation::from_cycles`] makes it from.
    pub fn cycles(&self) -> Vec<Vec<u8>> {
        let (targets, mut is_seen) = (self.inverse(), vec![false; self.0.len()]);
        let cycle = |first: usize| {
            let cells = std::iter::successors(Some(first), |&cell| Some(targets.source(cell)));
            cells
                .take_while(|&cell| !std::mem::replace(&mut is_seen[cell], true))
                .map(|cell| cell as u8)
                .collect()
        };
        self.moved().map(cycle).filter(|cycle: &Vec<u8>| !cycle.is_empty()).collect()
    }

    /// The source of each cell.
    pub fn sources(&self) -> &[u8] {
        &self.0
    }

    /// The source of one cell.
    pub fn source(&self, cell: usize) -> usize {
        self.0[cell].into()
    }

    /// The cells whose content changes.
    pub fn moved(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&cell| self.source(cell) != cell)
    }

    /// The cells that any of `all` changes.
    pub(crate) fn moved_by(all: &[Self]) -> Vec<usize> {
        let cells = all.first().map_or(0, |first| first.0.len());
        (0..cells).filter(|&cell| all.iter().any(|each| each.source(cell) != cell)).collect()
    }

    /// Whether the inverse of each is among them.
    pub(crate) fn all_have_inverses(all: &[Self]) -> bool {
        all.iter().all(|each| all.contains(&each.inverse()))
    }

    /// Whether nothing moves.
    pub fn is_identity(&self) -> bool {
        self.moved().next().is_none()
    }

    /// Whether it is an even number of exchanges.
    pub fn is_even(&self) -> bool {
        !takes_odd_exchanges(self.0.iter().map(|&source| source.into()))
    }

    /// The contents after it.
    pub fn apply<T: Copy>(&self, contents: &[T]) -> Vec<T> {
        self.0.iter().map(|&source| contents[usize::from(source)]).collect()
    }

    /// This rearrangement followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self(next.apply(&self.0).into())
    }

    /// It, its square, and so on without end.
    pub(crate) fn powers(&self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self.clone()), |power| Some(power.then(self)))
    }

    /// What undoes it.
    pub fn inverse(&self) -> Self {
        let mut targets = self.0.clone();
        (0..self.0.len()).for_each(|cell| targets[self.source(cell)] = cell as u8);
        Self(targets)
    }
}
