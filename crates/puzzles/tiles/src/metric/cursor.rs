//! A board for IDA* in any metric, with the textbook heuristics.

use fewest_space::Informed;
use foldhash::HashMap;

use super::tables::{MOST_CELLS, Table};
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
    tables: &'a [Table],
    names: HashMap<u16, u16>,
    goal: Vec<u16>,
    places: Vec<[u8; 2]>,
    /// For each tile, the least and the greatest row and column of its homes, and its table in a sum.
    homes: Vec<([[u8; 2]; 2], usize)>,
    /// For each cell and each direction in move order, how far a move may take the blank.
    room: Vec<[u8; 4]>,
    strides: [isize; 4],
    /// A move's number is its direction's place in the order, above this many bits for its length.
    shift: u32,
}

impl<'a> Rules<'a> {
    pub(super) fn new(case: &'a Case, metric: Metric, heuristic: Heuristic, tables: &'a [Table]) -> Self {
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
        let table_of =
            |tile: usize| tables.iter().position(|table| table.homes.contains(&(tile as u8))).unwrap_or(0);
        let mut homes: Vec<_> = (0..goal.len()).map(|tile| ([places[tile]; 2], table_of(tile))).collect();
        for (&tile, place) in goal.iter().zip(&places) {
            let [least, most] = &mut homes[usize::from(tile)].0;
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
            tables,
            names,
            goal,
            room: places.iter().map(room).collect(),
            places,
            homes,
            strides,
            shift: longest.next_power_of_two().ilog2(),
        }
    }

    pub(super) fn cursor(&self, board: &Board) -> Cursor<'_> {
        let tiles: Tiles = board.tiles().iter().map(|tile| self.names[tile]).collect();
        let mut state =
            State { cells: [0; MOST_CELLS], blank: board.blank(), came: None, sums: [0; 2], total: 0 };
        for (cell, &tile) in tiles.iter().enumerate() {
            state.cells[usize::from(tile) % MOST_CELLS] = cell as u8;
            let shares = if cell == state.blank { [0; 2] } else { self.shares(tile, cell) };
            (0..2).for_each(|axis| state.sums[axis] += shares[axis]);
        }
        let mut values = [0; MOST_CELLS / 2];
        if self.metric != Metric::Multi {
            values
                .iter_mut()
                .zip(self.tables)
                .for_each(|(value, table)| *value = table.value(&state.cells, tiles.len()));
            state.total = values.iter().sum();
        }
        Cursor { rules: self, tiles, state, values }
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
        let is_a_sum = self.tables.is_empty()
            && self.metric != Metric::Multi
            && self.heuristic != Heuristic::LinearConflict;
        (is_a_sum && cells <= MOST_CELLS).then(|| self.goal.iter().enumerate().map(terms).collect())
    }

    /// What a tile adds to the sum of each axis.
    #[inline(always)]
    fn shares(&self, tile: u16, cell: usize) -> [u64; 2] {
        let ([least, most], place) = (self.homes[usize::from(tile)].0, self.places[cell]);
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
    fn length(&self, step: usize) -> usize {
        step % (1 << self.shift) + 1
    }
}

#[derive(Clone, Copy)]
pub(super) struct State {
    /// The cell of each tile, on a board that has tables.
    cells: [u8; MOST_CELLS],
    blank: usize,
    came: Option<Direction>,
    sums: [u64; 2],
    /// The sum of the tables.
    total: u32,
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    rules: &'a Rules<'a>,
    tiles: Tiles,
    state: State,
    values: [u32; MOST_CELLS / 2],
}

impl Informed for Cursor<'_> {
    type Undo = State;

    #[inline(always)]
    fn heuristic(&self, enough: u32) -> Option<u32> {
        let (rules, [down, across]) = (self.rules, self.state.sums);
        if rules.metric != Metric::Multi {
            return Some(((down + across).min(u64::from(u32::MAX / 2)) as u32).max(self.state.total));
        }
        let [rows, columns] =
            [rules.case.shape().rows(), rules.case.shape().columns()].map(|side| (side as u32 - 1).max(1));
        let mut most = (down as u32).div_ceil(if rules.heuristic == Heuristic::Misplaced {
            rows.max(columns)
        } else {
            rows
        }) + (across as u32).div_ceil(columns);
        for table in rules.tables {
            if most > enough {
                break;
            }
            most = most.max(table.value(&self.state.cells, self.tiles.len()));
        }
        Some(most)
    }

    fn is_goal(&self) -> bool {
        self.tiles[..] == self.rules.goal
    }

    /// No shortest solution takes a step back, or has two runs in a row along one line.
    #[inline(always)]
    fn next_move(&self, from: usize) -> Option<usize> {
        let rules = self.rules;
        let is_worthwhile = |way: Direction| {
            self.state.came != Some(way.opposite())
                && (rules.metric != Metric::Multi || self.state.came != Some(way))
        };
        let steps = (from >> rules.shift..4).map(|place| (place, from.max(place << rules.shift)));
        steps
            .filter(|&(place, step)| {
                rules.length(step) <= rules.room[self.state.blank][place].into()
                    && is_worthwhile(rules.case.order()[place])
            })
            .map(|(_, step)| step)
            .next()
    }

    #[inline(always)]
    fn has_costs(&self) -> bool {
        self.rules.metric == Metric::Heavy
    }

    #[inline(always)]
    fn cost(&self, step: usize) -> u32 {
        self.rules.cost(
            self.tiles[self.state.blank.wrapping_add_signed(self.rules.strides[step >> self.rules.shift])],
        )
    }

    #[inline(always)]
    fn apply(&mut self, step: usize) -> State {
        let (rules, before, state, tiles) = (self.rules, self.state, &mut self.state, &mut self.tiles[..]);
        for _ in 0..rules.length(step) {
            let (to, from) =
                (state.blank, state.blank.wrapping_add_signed(rules.strides[step >> rules.shift]));
            let tile = tiles[from];
            tiles.swap(from, to);
            (
                state.cells[usize::from(tile) % MOST_CELLS],
                state.cells[usize::from(tiles[from]) % MOST_CELLS],
                state.blank,
            ) = (to as u8, from as u8, from);
            if rules.tables.is_empty() {
                let (gained, lost) = (rules.shares(tile, to), rules.shares(tile, from));
                (0..2).for_each(|axis| state.sums[axis] = state.sums[axis] + gained[axis] - lost[axis]);
            } else if rules.metric != Metric::Multi {
                let table = rules.homes[usize::from(tile)].1;
                let value = rules.tables[table].value(&state.cells, tiles.len());
                state.total = state.total + value - std::mem::replace(&mut self.values[table], value);
            }
        }
        // The sums add little to tables, and are then left out.
        state.sums = if rules.tables.is_empty() { state.sums } else { [0; 2] };
        state.came = Some(rules.case.order()[step >> rules.shift]);
        before
    }

    #[inline(always)]
    fn undo(&mut self, step: usize, before: State) {
        let (stride, tiles) = (self.rules.strides[step >> self.rules.shift], &mut self.tiles[..]);
        (0..self.rules.length(step)).fold(self.state.blank, |blank, _| {
            tiles.swap(blank, blank.wrapping_add_signed(-stride));
            blank.wrapping_add_signed(-stride)
        });
        let value = &mut self.values[self.rules.homes[usize::from(tiles[self.state.blank])].1];
        *value = *value + before.total - self.state.total;
        self.state = before;
    }
}
