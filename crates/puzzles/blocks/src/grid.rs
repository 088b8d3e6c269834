//! Sets of cells as bitboards, and the moves of a piece among them.
//!
//! A piece stands at its first cell in reading order, so all its other cells lie at higher bits.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use ethnum::U256;

use crate::Metric;

/// A bit for each cell.
pub(crate) trait Cells:
    'static
    + Copy
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const FIRST: Self;

    /// The same cells, which must fit.
    fn of(cells: U256) -> Self;

    fn lowest(self) -> u8;

    /// All cells between the nearest of these before and after `cell`, which is none of them.
    fn between(self, cell: u8) -> Self;

    #[inline(always)]
    fn at(cell: u8) -> Self {
        Self::FIRST << cell.into()
    }

    #[inline(always)]
    fn has(self, cell: u8) -> bool {
        self & Self::at(cell) != Self::NONE
    }

    /// The cells, ascending.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let cell = (self != Self::NONE).then(|| self.lowest())?;
            self = self ^ Self::at(cell);
            Some(cell)
        })
    }
}

/// Both types have the methods that this needs, but no trait names them.
macro_rules! between {
    () => {
        #[inline(always)]
        fn between(self, cell: u8) -> Self {
            let below = self & ((Self::FIRST << cell) - 1);
            let above = self ^ below;
            above.wrapping_sub(Self::FIRST)
                & !above
                & !Self::MAX.checked_shr(below.leading_zeros()).unwrap_or(Self::NONE)
        }
    };
}

impl Cells for u64 {
    const NONE: Self = 0;
    const FIRST: Self = 1;

    fn of(cells: U256) -> Self {
        cells.as_u64()
    }

    #[inline(always)]
    fn lowest(self) -> u8 {
        self.trailing_zeros() as u8
    }

    between!();

    #[inline(always)]
    fn each(self) -> impl Iterator<Item = u8> {
        fewest_encoding::ones(self).map(|cell| cell as u8)
    }
}

impl Cells for U256 {
    const NONE: Self = Self::ZERO;
    const FIRST: Self = Self::ONE;

    fn of(cells: U256) -> Self {
        cells
    }

    #[inline(always)]
    fn lowest(self) -> u8 {
        self.trailing_zeros() as u8
    }

    between!();
}

/// Those of `places` at which a piece that has cells at these `offsets` covers only `room`.
#[inline(always)]
pub(crate) fn fits<C: Cells>(places: C, offsets: &[u8], room: C) -> C {
    offsets.iter().fold(places, |fits, &offset| fits & room >> offset.into())
}

/// The same test, ready for one kind of piece. Up to four cells, it takes no loop.
pub(crate) struct Outline<C> {
    places: C,
    /// Its second, third and fourth cell, with repeats if it has fewer.
    near: [u8; 3],
    rest: Vec<u8>,
}

impl<C: Cells> Outline<C> {
    pub(crate) fn new(places: C, offsets: &[u8]) -> Self {
        let near = [1, 2, 3].map(|place| offsets[place % offsets.len()]);
        Self { places, near, rest: offsets.iter().copied().skip(4).collect() }
    }

    #[inline(always)]
    pub(crate) fn fits(&self, room: C) -> C {
        fits(fits(self.places & room, &self.near, room), &self.rest, room)
    }
}

/// Which cells are neighbours, and how far one move goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid<C> {
    pub(crate) columns: u32,
    /// The cells that have another on their right.
    inner: C,
    pub(crate) metric: Metric,
}

impl Grid<U256> {
    pub(crate) fn new(rows: usize, columns: usize, metric: Metric) -> Self {
        let row = (U256::ONE << (columns - 1)) - 1;
        let inner = (0..rows).fold(U256::ZERO, |inner, _| inner << columns | row);
        Self { columns: columns as u32, inner, metric }
    }

    pub(crate) fn narrowed<C: Cells>(self) -> Grid<C> {
        Grid { columns: self.columns, inner: C::of(self.inner), metric: self.metric }
    }
}

impl<C: Cells> Grid<C> {
    #[inline(always)]
    pub(crate) fn across(&self, cells: C) -> C {
        (cells & self.inner) << 1 | cells >> 1 & self.inner
    }

    #[inline(always)]
    pub(crate) fn along(&self, cells: C) -> C {
        cells << self.columns | cells >> self.columns
    }

    /// The neighbours of some cells. They may lie below the last row.
    #[inline(always)]
    pub(crate) fn around(&self, cells: C) -> C {
        self.across(cells) | self.along(cells)
    }

    /// All that steps within `fits` lead to, `from` included.
    #[inline(always)]
    pub(crate) fn flood(&self, from: C, fits: C) -> C {
        let mut reached = from | self.around(from) & fits;
        loop {
            let further = reached | self.around(reached) & fits;
            if further == reached {
                return reached;
            }
            reached = further;
        }
    }

    /// The places that one move takes a piece to.
    #[inline(always)]
    pub(crate) fn reach(&self, cell: u8, fits: C) -> C {
        let from = C::at(cell);
        match self.metric {
            Metric::Step => self.around(from) & fits,
            Metric::Piece => self.flood(from, fits) ^ from,
            Metric::Slide => {
                let extend = |(row, column): (C, C)| {
                    (row | self.across(row) & fits, column | self.along(column) & fits)
                };
                let mut lines = extend((from, from));
                loop {
                    let further = extend(lines);
                    if further == lines {
                        return lines.0 ^ lines.1;
                    }
                    lines = further;
                }
            }
        }
    }
}
