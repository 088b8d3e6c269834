//! Brings a case to a standard form, so that few tables serve every goal.
//!
//! Tiles are renamed after their goal cells, which leaves only the goal's blank cell to matter. Then the
//! board is turned to be no wider than it is high, with that cell as near the top left as symmetry allows.

use fewest_encoding::permutation;

use super::solvable::order_parity_flips;
use super::{BLANK, Board, Case, Direction, MoveOrder, Shape, Tiles};

/// A goal in standard form: tile `t` on the `t`-th cell that is not the blank's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The shape, with both sides at least 2.
    pub shape: Shape,
    /// The blank's cell.
    pub blank: usize,
}

impl Target {
    /// The most cells that a standard form has.
    pub const MOST_CELLS: usize = 25;

    /// The number of tiles.
    #[inline]
    pub fn tiles(self) -> usize {
        self.shape.cells() - 1
    }

    /// The cell where a tile belongs.
    #[inline]
    pub(super) fn home(self, tile: usize) -> usize {
        tile + usize::from(tile >= self.blank)
    }

    /// The goal itself.
    pub fn solved(self) -> Placement {
        Placement::new(self.blank, self.tiles(), |tile| tile)
    }

    /// The case that leads from a standard board to the goal, with tiles numbered from 1.
    pub fn case(self, start: &Placement) -> Case {
        let board = |placement: &Placement| {
            let mut tiles = Tiles::from_elem(BLANK, self.shape.cells());
            (0..self.tiles()).for_each(|tile| tiles[placement.cell(tile)] = tile as u16 + 1);
            Board::new(self.shape, tiles).expect("one cell is left blank")
        };
        Case::new(board(start), board(&self.solved())).expect("both boards hold every tile")
    }
}

/// A board in standard form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    blank: u8,
    tiles: u8,
    places: [u8; 32],
}

impl Placement {
    /// The board with the given place for each tile.
    pub fn new(blank: usize, tiles: usize, place: impl Fn(usize) -> usize) -> Self {
        let places = std::array::from_fn(|tile| if tile < tiles { place(tile) as u8 } else { 0 });
        Self { blank: blank as u8, tiles: tiles as u8, places }
    }

    /// The blank's cell.
    #[inline]
    pub fn blank(&self) -> usize {
        self.blank.into()
    }

    /// The place of each tile in the order of the tiles, read row by row without the blank.
    #[inline(always)]
    pub(super) fn places(&self) -> &[u8] {
        &self.places[..self.tiles.into()]
    }

    /// The board after the tile on the neighbouring cell `from` slides to the blank.
    pub fn slid(&self, from: usize) -> Self {
        let (old, new) = place_change(from, self.blank());
        Self::new(from, self.tiles.into(), |tile| {
            permutation::place_after(self.places[tile], old, new).into()
        })
    }

    /// The cell of a tile.
    #[inline]
    pub fn cell(&self, tile: usize) -> usize {
        usize::from(self.places[tile] + u8::from(self.places[tile] >= self.blank))
    }
}

/// The place in the order that a tile leaves, and the one that it takes, when it slides to `blank`.
#[inline]
pub(super) fn place_change(from: usize, blank: usize) -> (u8, u8) {
    ((from - usize::from(from > blank)) as u8, (blank - usize::from(blank > from)) as u8)
}

/// A way to turn or flip a board: perhaps flips, and then perhaps a transposition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Symmetry {
    flips_rows: bool,
    flips_columns: bool,
    transposes: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            flips_rows: bits & 1 != 0,
            flips_columns: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    pub(super) fn shape(self, shape: Shape) -> Shape {
        if self.transposes { shape.transposed() } else { shape }
    }

    pub(super) fn cell(self, shape: Shape, cell: usize) -> usize {
        let (row, column) = shape.locate(cell);
        let row = if self.flips_rows { shape.rows() - 1 - row } else { row };
        let column = if self.flips_columns { shape.columns() - 1 - column } else { column };
        if self.transposes { column * shape.rows() + row } else { row * shape.columns() + column }
    }

    fn direction(self, direction: Direction) -> Direction {
        use Direction::{Down, Left, Right, Up};
        let flips = if matches!(direction, Down | Up) { self.flips_rows } else { self.flips_columns };
        let flipped = if flips { direction.opposite() } else { direction };
        if self.transposes { [Right, Up, Down, Left][flipped as usize] } else { flipped }
    }
}

/// The way from the cases of one shape and goal blank to their standard form.
#[derive(Clone, Debug)]
pub struct Frame {
    symmetry: Symmetry,
    target: Target,
    /// The standard cell of each cell.
    cells: [u8; 32],
    /// The cell on which each standard tile belongs.
    homes: [u8; 32],
    /// A bit for each standard blank cell from which the order must be odd.
    odd_blanks: u32,
}

impl Frame {
    /// `None` for a line, and for a board of more than [`Target::MOST_CELLS`].
    pub fn new(shape: Shape, goal_blank: usize) -> Option<Self> {
        if shape.is_line() || shape.cells() > Target::MOST_CELLS {
            return None;
        }
        let symmetry = Symmetry::all()
            .min_by_key(|symmetry| (symmetry.shape(shape).columns(), symmetry.cell(shape, goal_blank)))?;
        let target = Target { shape: symmetry.shape(shape), blank: symmetry.cell(shape, goal_blank) };
        let cells = std::array::from_fn(|cell| symmetry.cell(shape, cell % shape.cells()) as u8);
        let mut homes = [0; 32];
        for cell in (0..shape.cells()).filter(|&cell| cell != goal_blank) {
            homes[usize::from(cells[cell]) - usize::from(usize::from(cells[cell]) > target.blank)] =
                cell as u8;
        }
        let is_odd = |&blank: &usize| order_parity_flips(target.shape, blank, target.blank);
        let odd_blanks = (0..shape.cells()).filter(is_odd).fold(0, |bits, blank| bits | 1 << blank);
        Some(Self { symmetry, target, cells, homes, odd_blanks })
    }

    /// The standard goal.
    #[inline]
    pub fn target(&self) -> Target {
        self.target
    }

    /// The standard start of a case with distinct tiles, unless its parity makes it unsolvable.
    pub fn place(&self, case: &Case) -> Option<Placement> {
        let (start, goal) = (case.start().tiles(), case.goal().tiles());
        let blank = self.cells[case.start().blank()];
        let placement = Placement::new(blank.into(), self.target.tiles(), |tile| {
            let number = goal[usize::from(self.homes[tile])];
            let cell = self.cells[start.iter().take_while(|&&other| other != number).count()];
            usize::from(cell - u8::from(cell > blank))
        });
        self.is_solvable(blank.into(), permutation::is_odd(placement.places())).then_some(placement)
    }

    /// The blank's cell and the rank of the places that [`Frame::place`] gives, for a numbered case of `CELLS`
    /// cells. It keeps the whole board in registers.
    #[inline(always)]
    pub(super) fn rank<const CELLS: usize>(&self, case: &Case) -> Option<(u32, u32)> {
        let (start, goal) = (&case.start().tiles()[..CELLS], &case.goal().tiles()[..CELLS]);
        let mut cell_by_number = 0_u64;
        for (&number, &cell) in start.iter().zip(&self.cells) {
            cell_by_number |= u64::from(cell) << (4 * (number % 16));
        }
        let blank = cell_by_number as u32 % 16;
        let (mut unranked, mut rank, mut inversions) = (!(1_u32 << blank), 0, 0);
        // The last tile has no choice.
        for tile in 0..CELLS - 2 {
            let cell = (cell_by_number >> (4 * (goal[usize::from(self.homes[tile])] % 16))) % 16;
            let digit = (unranked & ((1 << cell) - 1)).count_ones();
            (rank, inversions) = (rank * (CELLS - 1 - tile) as u32 + digit, inversions + digit);
            unranked ^= 1 << cell;
        }
        self.is_solvable(blank, inversions % 2 == 1).then_some((blank, rank))
    }

    #[inline(always)]
    fn is_solvable(&self, blank: u32, is_odd: bool) -> bool {
        is_odd == (self.odd_blanks >> blank & 1 == 1)
    }

    /// The board whose standard form, on the way to `goal`, is `placement`.
    pub fn board(&self, placement: &Placement, goal: &Board) -> Board {
        let mut on_standard_cell = [BLANK; 32];
        for (tile, &home) in self.homes[..self.target.tiles()].iter().enumerate() {
            on_standard_cell[placement.cell(tile)] = goal.tiles()[usize::from(home)];
        }
        let blank = self.cells.iter().take_while(|&&cell| usize::from(cell) != placement.blank()).count();
        goal.refilled(blank, |cell| on_standard_cell[usize::from(self.cells[cell])])
    }

    /// A move order in standard directions.
    #[inline]
    pub fn order(&self, order: MoveOrder) -> MoveOrder {
        order.map(|direction| self.symmetry.direction(direction))
    }

    /// The way back from standard directions.
    #[inline]
    pub fn restore(&self) -> impl Fn(Direction) -> Direction + use<> {
        let mut original = Direction::ALL;
        for direction in Direction::ALL {
            original[self.symmetry.direction(direction) as usize] = direction;
        }
        move |direction| original[direction as usize]
    }
}
