//! Numbers one aspect of a position, such as where the corners are or how they are turned.
//!
//! An aspect is a relabelling that has few positions. They are listed once with a table of their moves, which also
//! finds any law that ties them together, as that the twists of a cube's corners add up to nothing.

use foldhash::HashMap;

use crate::group::Permutation;

/// The positions that moves reach from one labelling of some cells. The first is number 0.
#[derive(Debug)]
pub struct Coordinate {
    cells: Vec<usize>,
    numbers: HashMap<Box<[u8]>, u32>,
    /// The labels of each position in turn.
    positions: Vec<u8>,
    /// The result of each move from each position, at `position * moves + move`.
    after: Vec<u32>,
    moves: usize,
    /// The positions at each distance from the first, which is their order too.
    pub(crate) layers: Vec<u64>,
}

impl Coordinate {
    /// Looks at `labels` on `cells`, which the moves keep among themselves. `None` if there are more than `most`.
    pub fn new(cells: Vec<usize>, labels: &[u8], moves: &[Permutation], most: usize) -> Option<Self> {
        let place = |cell: usize| cells.iter().take_while(|&&other| other != cell).count();
        let sources: Vec<Vec<usize>> = moves
            .iter()
            .map(|effect| cells.iter().map(|&cell| place(effect.source(cell))).collect())
            .collect();
        let mut positions: Vec<u8> = cells.iter().map(|&cell| labels[cell]).collect();
        let (mut numbers, mut child) =
            (HashMap::from_iter([(positions.clone().into(), 0)]), positions.clone());
        let (mut after, mut layers, mut done) = (Vec::new(), Vec::new(), 0);
        while done < numbers.len() {
            layers.push((numbers.len() - done) as u64);
            for position in std::mem::replace(&mut done, numbers.len())..done {
                for sources in &sources {
                    let parent = &positions[position * cells.len()..][..cells.len()];
                    child.iter_mut().zip(sources).for_each(|(label, &source)| *label = parent[source]);
                    after.push(numbers.get(&child[..]).copied().unwrap_or_else(|| {
                        positions.extend_from_slice(&child);
                        numbers.insert(Box::<[u8]>::from(&child[..]), numbers.len() as u32);
                        numbers.len() as u32 - 1
                    }));
                }
                if numbers.len() > most {
                    return None;
                }
            }
        }
        Some(Self { cells, numbers, positions, after, moves: moves.len(), layers })
    }

    /// The number of positions.
    pub fn size(&self) -> usize {
        self.numbers.len()
    }

    /// The results of all moves from a position.
    #[inline]
    pub fn after(&self, position: u32) -> &[u32] {
        &self.after[position as usize * self.moves..][..self.moves]
    }

    /// The number of the position that has `label(cell)` on each of its cells, if moves reach that.
    pub fn number(&self, label: impl Fn(usize) -> u8) -> Option<u32> {
        let mut labels = [0; 256];
        labels.iter_mut().zip(&self.cells).for_each(|(held, &cell)| *held = label(cell));
        self.numbers.get(&labels[..self.cells.len()]).copied()
    }

    /// Each of its cells, with its label in a position.
    pub(crate) fn labels(&self, position: usize) -> impl Iterator<Item = (usize, u8)> {
        self.cells.iter().copied().zip(self.positions[position * self.cells.len()..].iter().copied())
    }
}
