//! The space of a definition, for one set of pieces.

use fewest_space::{Code, ColdSort, Direction, Encodes, Goal, Length, Ranks, Reversal, Reversible, Space};

use crate::definition::task::allows;
use crate::group::Pieces;
use crate::space::lehmer;
use crate::space::moves::{self, Moves};
use crate::space::ranking::Ranking;
use crate::{Cells, Definition, Move, PieceCounts};

/// The arrangements of those pieces, a byte a cell.
#[derive(Clone, Debug)]
pub struct Packed<const N: usize> {
    pub(crate) forward: Moves<N>,
    pub(crate) backward: Moves<N>,
    /// The kinds that cells may not hold before a move, and after it.
    bans: [Vec<(u8, u8)>; 2],
    cells: usize,
    /// By move. It is empty where all are 1.
    pub(crate) costs: Vec<Length>,
    ranking: Option<Ranking<N>>,
    /// Whether the pieces all differ, and are few enough for [`lehmer`].
    is_permutation: bool,
    reversal: Reversal,
}

impl<const N: usize> Packed<N> {
    /// The space of a definition that has at most `N` cells.
    pub fn new(definition: &Definition, pieces: &PieceCounts) -> Self {
        let counts: Vec<u16> = pieces.0.iter().map(|kind| kind.count).collect();
        let mut kinds: Vec<(u8, u16)> = (0..=u8::MAX).zip(counts.clone()).collect();
        // The last kind of an orbit costs nothing to rank.
        kinds.cold_sort_by_key(|&(_, count)| count);
        let [forward, backward] =
            [Direction::Forward, Direction::Backward].map(|way| moves::list(definition, pieces, way));
        let bans = pieces.bans(definition);
        // Next to no arrangement of the sides of pieces can be reached.
        let is_sparse = definition.is_twisty && Pieces::new(&definition.effects()).have_sides();
        Self {
            reversal: if bans.is_empty() && moves::are_alike(&forward, &backward) {
                Reversal::Same
            } else {
                Reversal::Listed
            },
            forward: Moves::new(forward, &counts),
            backward: Moves::new(backward, &counts),
            bans: [Vec::new(), bans],
            cells: definition.cells(),
            costs: (0..definition.rules().len() as u16)
                .filter(|_| definition.has_costs())
                .map(|step| definition.cost(Move(step)))
                .collect(),
            ranking: Ranking::new(definition, pieces, &kinds).filter(|_| !is_sparse),
            is_permutation: N == lehmer::LONGEST
                && pieces.0.iter().all(|kind| kind.count == 1 && kind.orbit == 0),
        }
    }

    /// Roughly the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.forward.bytes() + self.backward.bytes()
    }

    /// The space in which every move runs the other way.
    pub fn reversed(&self) -> Self {
        let mut reversed = self.clone();
        std::mem::swap(&mut reversed.forward, &mut reversed.backward);
        reversed.bans.reverse();
        reversed
    }
}

#[inline(always)]
fn play_all<const N: usize>(
    moves: &Moves<N>,
    [banned_here, banned_next]: [&[(u8, u8)]; 2],
    cells: &Cells<N>,
    mut visit: impl FnMut(Move, Cells<N>),
) {
    if allows(banned_here, |cell| cells.get(cell as u8)) {
        moves.for_each_legal(
            cells,
            #[inline(always)]
            |step| {
                if allows(banned_next, |cell| cells.get(step.sources.get(cell as u8))) {
                    visit(step.name, moves.play(cells, step));
                }
            },
        );
    }
}

impl<const N: usize> Space for Packed<N> {
    type State = Cells<N>;
    type Move = Move;

    #[inline(always)]
    fn successors(&self, cells: &Cells<N>, visit: impl FnMut(Move, Cells<N>)) {
        play_all(&self.forward, [&self.bans[0], &self.bans[1]], cells, visit);
    }

    #[inline(always)]
    fn cost(&self, step: &Move) -> Length {
        self.costs.get(step.index()).copied().unwrap_or(1)
    }

    fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }
}

impl<const N: usize> Reversible for Packed<N> {
    #[inline(always)]
    fn predecessors(&self, cells: &Cells<N>, mut visit: impl FnMut(Cells<N>)) {
        play_all(
            &self.backward,
            [&self.bans[1], &self.bans[0]],
            cells,
            #[inline(always)]
            |_, before| visit(before),
        );
    }

    fn reversal(&self) -> Reversal {
        self.reversal
    }

    fn ranks<'a>(&'a self, goal: &'a dyn Goal<Cells<N>>) -> Option<Ranks<'a, Cells<N>>> {
        let ranking = self.ranking.as_ref()?;
        Some(Ranks::new(self, goal, ranking.size(), RankedCells { packed: self, ranking }))
    }
}

impl<const N: usize> Encodes<Vec<u8>> for Packed<N> {
    fn encode(&self, kinds: &Vec<u8>) -> Cells<N> {
        Cells::new(kinds)
    }

    fn decode(&self, cells: &Cells<N>) -> Vec<u8> {
        cells.0[..self.cells].to_vec()
    }
}

struct RankedCells<'a, const N: usize> {
    packed: &'a Packed<N>,
    ranking: &'a Ranking<N>,
}

impl<const N: usize> Code<Cells<N>> for RankedCells<'_, N> {
    type Key = u64;

    #[inline(always)]
    fn key(&self, cells: Cells<N>) -> u64 {
        match cells.0[..].try_into() {
            Ok(items) if self.packed.is_permutation => lehmer::rank(self.packed.forward.cpu, items),
            _ => self.ranking.rank(&cells),
        }
    }

    #[inline(always)]
    fn state(&self, &rank: &u64) -> Cells<N> {
        if N == lehmer::LONGEST && self.packed.is_permutation {
            let mut cells = [0; N];
            cells[..lehmer::LONGEST].copy_from_slice(&lehmer::unrank(rank));
            Cells(cells)
        } else {
            self.ranking.unrank(rank)
        }
    }
}
