//! A reflection that takes the box, the set of pieces and the goal to themselves.

use ethnum::U256;

use crate::grid::Cells;
use crate::layout::{Kind, Layout, Placed};

#[derive(Clone)]
pub(super) struct Mirror {
    /// The image of each cell.
    cells: Vec<u8>,
    /// The image of each kind.
    kinds: Vec<u8>,
}

impl Mirror {
    /// Left for right or, failing that, top for bottom.
    pub(super) fn of(layout: &Layout) -> Option<Self> {
        let (cells, columns) = (layout.cells, layout.grid.columns as usize);
        let sideways = |cell: usize| cell - cell % columns + (columns - 1 - cell % columns);
        let upside_down = |cell: usize| sideways(cells - 1 - cell);
        [&sideways as &dyn Fn(usize) -> usize, &upside_down].into_iter().find_map(|image| {
            let mut mirror =
                Self { cells: (0..cells).map(|cell| image(cell) as u8).collect(), kinds: Vec::new() };
            if mirror.reflect(layout.open) != layout.open || mirror.cells.is_sorted() {
                return None;
            }
            mirror.kinds =
                layout.kinds.iter().map(|kind| mirror.twin(layout, kind)).collect::<Option<_>>()?;
            Some(mirror)
        })
    }

    fn reflect(&self, cells: U256) -> U256 {
        cells.each().fold(U256::ZERO, |image, cell| image | U256::at(self.cells[usize::from(cell)]))
    }

    fn twin(&self, layout: &Layout, kind: &Kind) -> Option<u8> {
        let place = |cell: u8| self.reflect(kind.shape << cell).lowest();
        let shape = self.reflect(kind.shape << kind.places.lowest()) >> place(kind.places.lowest());
        let places = kind.places.each().fold(U256::ZERO, |places, cell| places | U256::at(place(cell)));
        let image = (shape, places, kind.home.map(place), kind.count);
        let twin = layout
            .kinds
            .iter()
            .position(|other| (other.shape, other.places, other.home, other.count) == image);
        twin.map(|twin| twin as u8)
    }

    pub(super) fn image(&self, layout: &Layout, piece: Placed) -> Placed {
        Placed {
            cell: self.reflect(layout.covered(piece)).lowest(),
            kind: self.kinds[usize::from(piece.kind)],
        }
    }
}
