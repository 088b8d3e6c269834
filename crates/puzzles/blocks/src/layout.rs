//! A box and its pieces without their names. Cases that agree in these share their kernel and their table.

use ethnum::U256;
use fewest_space::{ColdSort, Space};
use smallvec::SmallVec;

use crate::board::{Board, WALL};
use crate::grid::{Cells, Grid, fits};
use crate::{Case, Slide};

/// Pieces that nothing tells apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    /// The cells of one that stands at cell 0, as bits and as a list.
    pub(crate) shape: U256,
    pub(crate) offsets: Vec<u8>,
    /// Where it could go if it were alone in the box.
    pub(crate) places: U256,
    /// Where the goal has it.
    pub(crate) home: Option<u8>,
    pub(crate) count: usize,
}

/// A piece at a place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placed {
    pub(crate) cell: u8,
    pub(crate) kind: u8,
}

/// Every piece, ascending.
pub(crate) type Placement = SmallVec<[Placed; 16]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) cells: usize,
    /// The cells that are no walls.
    pub(crate) open: U256,
    pub(crate) grid: Grid<U256>,
    pub(crate) kinds: Vec<Kind>,
}

impl Layout {
    /// The layout of a case, and its start.
    pub(crate) fn of(case: &Case) -> (Self, Placement) {
        let Case { start, goal, rules } = case;
        let (cells, grid) = (start.cells.len(), Grid::new(start.rows(), start.columns, rules.metric));
        let open = U256::MAX >> (256 - cells) ^ start.mask_of(WALL);
        let piece = |name| {
            let (mask, shape) = (start.mask_of(name), start.shape_of(name));
            let (cell, offsets) = (mask.lowest(), (mask >> mask.trailing_zeros()).each().collect::<Vec<_>>());
            let (left, right) = shape
                .iter()
                .fold((0, 0), |(left, right), &(_, column)| (column.min(left), column.max(right)));
            let (row, column) = start.locate(cell.into());
            let (mut rows, mut columns) =
                (0..start.rows(), left.unsigned_abs()..start.columns - right as usize);
            match (rules.cars, right) {
                (false, _) => {}
                (true, 0) => columns = column..column + 1,
                (true, _) => rows = row..row + 1,
            }
            let line = U256::from((1_u32 << columns.end) - (1 << columns.start));
            let within = rows.fold(U256::ZERO, |within, row| within | line << (row * start.columns));
            let places = grid.flood(U256::at(cell), fits(within, &offsets, open));
            let home = goal.cells_of(name).next().map(|home| home as u8);
            (Kind { shape: mask >> cell, offsets, places, home, count: 1 }, cell)
        };
        let mut pieces: Vec<(Kind, u8)> = start.names().into_iter().map(piece).collect();
        pieces.cold_sort();
        let (mut kinds, mut placement) = (Vec::new(), Placement::new());
        for alike in pieces.chunk_by(|one, other| one.0 == other.0) {
            placement.extend(alike.iter().map(|&(_, cell)| Placed { cell, kind: kinds.len() as u8 }));
            kinds.push(Kind { count: alike.len(), ..alike[0].0.clone() });
        }
        placement.sort_unstable();
        (Self { cells, open, grid, kinds }, placement)
    }

    pub(crate) fn kind(&self, piece: Placed) -> &Kind {
        &self.kinds[usize::from(piece.kind)]
    }

    pub(crate) fn covered(&self, piece: Placed) -> U256 {
        self.kind(piece).shape << piece.cell
    }

    pub(crate) fn pieces(&self) -> usize {
        self.kinds.iter().map(|kind| kind.count).sum()
    }

    /// The number of empty cells.
    pub(crate) fn gaps(&self) -> usize {
        self.open.count_ones() as usize
            - self.kinds.iter().map(|kind| kind.count * kind.offsets.len()).sum::<usize>()
    }

    pub(crate) fn empty_cells(&self, placement: &[Placed]) -> U256 {
        placement.iter().fold(self.open, |empty, &piece| empty ^ self.covered(piece))
    }

    pub(crate) fn is_goal(&self, placement: &[Placed]) -> bool {
        placement.iter().all(|&piece| self.kind(piece).home.is_none_or(|home| home == piece.cell))
    }

    /// Whether some piece could not reach its goal even if it were alone.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.kinds.iter().any(|kind| kind.home.is_some_and(|home| !kind.places.has(home)))
    }

    /// At least the number of positions: the ways to place each kind, as if the others were not there.
    pub(crate) fn most_positions(&self) -> u64 {
        let ways = |kind: &Kind| {
            let places = f64::from(kind.places.count_ones());
            (0..kind.count).map(|placed| (places - placed as f64) / (placed + 1) as f64).product::<f64>()
        };
        self.kinds.iter().map(ways).product::<f64>().ceil() as u64
    }

    /// Draws a placement with the names that `board` gives to the pieces of `named`, in reading order among alike ones.
    pub(crate) fn draw(&self, placement: &[Placed], (board, named): (&Board, &[Placed])) -> Board {
        let (mut drawn, mut unused) = (board.emptied(), named.to_vec());
        for &piece in placement {
            let twin =
                unused.iter().position(|other| other.kind == piece.kind).expect("both have the same pieces");
            let name = board.cells[usize::from(unused.remove(twin).cell)];
            self.covered(piece).each().for_each(|cell| drawn.cells[usize::from(cell)] = name);
        }
        drawn
    }

    /// The placement after a legal move.
    pub(crate) fn after(placement: &Placement, Slide { from, to }: Slide) -> Placement {
        let mut after = Placement::from_slice(placement);
        after.iter_mut().filter(|piece| piece.cell == from).for_each(|piece| piece.cell = to);
        after.sort_unstable();
        after
    }
}

/// The rules on whole placements. The kernels list the same moves faster, but name none and keep no order.
impl Space for Layout {
    type State = Placement;
    type Move = Slide;

    fn successors(&self, placement: &Placement, mut visit: impl FnMut(Slide, Placement)) {
        let empty = self.empty_cells(placement);
        let near_a_gap = self.grid.around(empty);
        for &piece in placement.iter().filter(|&&piece| self.covered(piece) & near_a_gap != 0) {
            let Kind { places, offsets, .. } = self.kind(piece);
            for to in self.grid.reach(piece.cell, fits(*places, offsets, empty | self.covered(piece))).each()
            {
                let slide = Slide { from: piece.cell, to };
                visit(slide, Self::after(placement, slide));
            }
        }
    }

    fn heap_bytes(&self) -> usize {
        if self.pieces() > Placement::new().inline_size() { self.pieces() * size_of::<Placed>() } else { 0 }
    }
}
