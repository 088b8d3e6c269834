//! A board for IDA* in any metric, with the textbook heuristics.

use fewest_ida::Informed;
use fewest_space::Length;
use foldhash::HashMap;

use super::tables::MOST_CELLS;
use crate::{Board, Case, Direction, Metric, Tiles};

/// A heuristic that can be asked for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    /// Always 0.
    None,
    /// The tiles that are not home.
    Misplaced,
    /// The tiles' distances from home.
    Manhattan,
    /// The same, and two moves for each tile that must leave its line to let others pass.
    LinearConflict,
    /// Pattern databases of a fixed size.
    PatternDatabase,
}

impl Heuristic {
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("none", Self::None),
        ("misplaced", Self::Misplaced),
        ("manhattan", Self::Manhattan),
        ("linear-conflict", Self::LinearConflict),
        ("pattern-database", Self::PatternDatabase),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// What the boards of one search share. A tile is named by the first of its homes.
pub(super) struct Rules<'a> {
    case: &'a Case,
    metric: Metric,
    heuristic: Heuristic,
    names: HashMap<u16, u16>,
    goal: Vec<u16>,
    places: Vec<[u8; 2]>,
    /// For each tile, the least and the greatest row and column of its homes.
    homes: Vec<[[u8; 2]; 2]>,
    /// For each cell and each direction in move order, how far a move may take the blank.
    room: Vec<[u8; 4]>,
    strides: [isize; 4],
    /// A move's number is its direction's place in the order, above this many bits for its length.
    shift: u32,
}

impl<'a> Rules<'a> {
    pub(super) fn new(case: &'a Case, metric: Metric, heuristic: Heuristic) -> Self {
        let (shape, mut names) = (case.shape(), HashMap::default());
        let goal: Vec<u16> = case
            .goal()
            .tiles()
            .iter()
            .zip(0..)
            .map(|(&tile, home)| *names.entry(tile).or_insert(home))
            .collect();
        let places: Vec<[u8; 2]> = (0..shape.cells())
            .map(|cell| <[usize; 2]>::from(shape.locate(cell)).map(|place| place as u8))
            .collect();
        let mut homes: Vec<_> = (0..goal.len()).map(|tile| [places[tile]; 2]).collect();
        for (&tile, place) in goal.iter().zip(&places) {
            let [least, most] = &mut homes[usize::from(tile)];
            (0..2).for_each(|axis| {
                (least[axis], most[axis]) = (least[axis].min(place[axis]), most[axis].max(place[axis]))
            });
        }
        let room = |&[row, column]: &[u8; 2]| {
            case.order().map(|way| {
                [shape.rows() as u8 - 1 - row, column, shape.columns() as u8 - 1 - column, row][way as usize]
                    .min(metric.longest_run())
            })
        };
        let (columns, longest) =
            (shape.columns() as isize, shape.rows().max(shape.columns()).min(metric.longest_run().into()));
        let strides = case.order().map(|way| [columns, -1, 1, -columns][way as usize]);
        Self {
            case,
            metric,
            heuristic,
            names,
            goal,
            room: places.iter().map(room).collect(),
            places,
            homes,
            strides,
            shift: longest.next_power_of_two().ilog2(),
        }
    }

    pub(super) fn board(&self, board: &Board) -> SummedBoard<'_> {
        let tiles: Tiles = board.tiles().iter().map(|&tile| self.name(tile)).collect();
        let mut state = State { blank: board.blank(), came: None, sums: [0; 2] };
        for (cell, &tile) in tiles.iter().enumerate().filter(|&(cell, _)| cell != board.blank()) {
            let shares = self.shares(tile, cell);
            (0..2).for_each(|axis| state.sums[axis] += shares[axis]);
        }
        SummedBoard { rules: self, tiles, state }
    }

    pub(super) fn name(&self, tile: u16) -> u16 {
        self.names[&tile]
    }

    /// What the tile of each goal cell adds on each cell, if the board is small and the heuristic is just their sum.
    pub(super) fn terms(&self) -> Option<Vec<[u32; MOST_CELLS]>> {
        let cells = self.goal.len();
        let terms = |(home, &tile): (usize, &u16)| {
            let counts = |cell| cell < cells && home != self.case.goal().blank();
            std::array::from_fn(|cell| {
                if counts(cell) { self.shares(tile, cell).iter().sum::<u64>() as u32 } else { 0 }
            })
        };
        let is_a_sum = self.metric != Metric::Multi && self.heuristic != Heuristic::LinearConflict;
        (is_a_sum && cells <= MOST_CELLS).then(|| self.goal.iter().enumerate().map(terms).collect())
    }

    /// What a tile adds to the sum of each axis.
    #[inline(always)]
    fn shares(&self, tile: u16, cell: usize) -> [u64; 2] {
        let ([least, most], place) = (self.homes[usize::from(tile)], self.places[cell]);
        let steps = match self.heuristic {
            Heuristic::None => [0; 2],
            Heuristic::Misplaced => [u8::from(self.goal[cell] != tile), 0],
            _ => [0, 1]
                .map(|axis| least[axis].saturating_sub(place[axis]) + place[axis].saturating_sub(most[axis])),
        };
        steps.map(|steps| u64::from(steps) * u64::from(self.cost(tile)))
    }

    #[inline(always)]
    fn cost(&self, tile: u16) -> u32 {
        self.metric.cost(self.case.goal().tiles()[usize::from(tile)])
    }

    /// The blank's steps in a solution.
    pub(super) fn steps(&self, moves: &[usize]) -> Vec<Direction> {
        moves
            .iter()
            .flat_map(|&step| std::iter::repeat_n(self.case.order()[step >> self.shift], self.length(step)))
            .collect()
    }

    #[inline(always)]
    pub(super) fn length(&self, step: usize) -> usize {
        step % (1 << self.shift) + 1
    }

    /// The place of a move's direction in the move order.
    #[inline(always)]
    pub(super) fn place(&self, step: usize) -> usize {
        step >> self.shift
    }

    #[inline(always)]
    pub(super) fn stride(&self, step: usize) -> isize {
        self.strides[self.place(step) % 4]
    }

    /// Every move's number is below this.
    #[inline(always)]
    pub(super) fn moves(&self) -> usize {
        4 << self.shift
    }

    #[inline(always)]
    pub(super) fn has_costs(&self) -> bool {
        self.metric == Metric::Heavy
    }

    #[inline(always)]
    pub(super) fn is_legal(&self, blank: usize, step: usize) -> bool {
        self.length(step) <= self.room[blank][self.place(step)].into()
    }

    /// No shortest solution takes a step back, or has two runs in a row along one line.
    #[inline(always)]
    pub(super) fn may_follow(&self, last_place: usize, step: usize) -> bool {
        let (came, way) = (self.case.order()[last_place], self.case.order()[self.place(step)]);
        came != way.opposite() && (self.metric != Metric::Multi || came != way)
    }
}

#[derive(Clone, Copy)]
pub(super) struct State {
    blank: usize,
    /// The place of the last move's direction.
    came: Option<usize>,
    sums: [u64; 2],
}

#[derive(Clone)]
pub(super) struct SummedBoard<'a> {
    rules: &'a Rules<'a>,
    tiles: Tiles,
    state: State,
}

impl Informed for SummedBoard<'_> {
    type Undo = State;

    #[inline(always)]
    fn heuristic(&self, _: Length) -> Option<Length> {
        let (rules, [down, across]) = (self.rules, self.state.sums);
        if rules.metric != Metric::Multi {
            return Some(down + across);
        }
        let [rows, columns] =
            [rules.case.shape().rows(), rules.case.shape().columns()].map(|side| (side as u32 - 1).max(1));
        let longest = if rules.heuristic == Heuristic::Misplaced { rows.max(columns) } else { rows };
        Some(down.div_ceil(longest.into()) + across.div_ceil(columns.into()))
    }

    fn is_goal(&self) -> bool {
        self.tiles[..] == self.rules.goal
    }

    #[inline(always)]
    fn next_move(&self, mut step: usize) -> Option<usize> {
        let (rules, State { blank, came, .. }) = (self.rules, self.state);
        while step < rules.moves() {
            if rules.is_legal(blank, step) && came.is_none_or(|came| rules.may_follow(came, step)) {
                return Some(step);
            }
            step = (rules.place(step) + 1) << rules.shift;
        }
        None
    }

    #[inline(always)]
    fn has_costs(&self) -> bool {
        self.rules.has_costs()
    }

    #[inline(always)]
    fn cost(&self, step: usize) -> Length {
        self.rules.cost(self.tiles[self.state.blank.wrapping_add_signed(self.rules.stride(step))]).into()
    }

    #[inline(always)]
    fn apply(&mut self, step: usize) -> State {
        let (rules, before, state, tiles) = (self.rules, self.state, &mut self.state, &mut self.tiles[..]);
        for _ in 0..rules.length(step) {
            let (to, from) = (state.blank, state.blank.wrapping_add_signed(rules.stride(step)));
            let (gained, lost) = (rules.shares(tiles[from], to), rules.shares(tiles[from], from));
            (0..2).for_each(|axis| state.sums[axis] = state.sums[axis] + gained[axis] - lost[axis]);
            tiles.swap(from, to);
            state.blank = from;
        }
        state.came = Some(rules.place(step));
        before
    }

    #[inline(always)]
    fn undo(&mut self, step: usize, before: State) {
        let (stride, tiles) = (self.rules.stride(step), &mut self.tiles[..]);
        (0..self.rules.length(step)).fold(self.state.blank, |blank, _| {
            tiles.swap(blank, blank.wrapping_add_signed(-stride));
            blank.wrapping_add_signed(-stride)
        });
        self.state = before;
    }
}
