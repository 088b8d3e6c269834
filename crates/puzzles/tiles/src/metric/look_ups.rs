//! A board for IDA* on the pattern databases of a metric.

use fewest_encoding::cpu::prefetch;
use fewest_ida::{Ended, Informed, Searcher, Subtree, in_batches};
use fewest_space::Length;

use super::summed::Rules;
use super::tables::{MOST_CELLS, Subject, Table, rank};
use crate::{Board, Metric};

/// As many as there are patterns of two tiles.
const MOST_VIEWS: usize = MOST_CELLS / 2;

/// A table, and the way that it sees a board: as it is, or in a mirror.
struct View<'a> {
    entries: &'a [u16],
    tiles: Vec<u8>,
    cells: [u8; MOST_CELLS],
}

/// What the boards of one search share. A tile is named by its home, and moves are numbered as [`Rules`] does.
pub(super) struct LookUps<'a> {
    rules: &'a Rules<'a>,
    views: Vec<View<'a>>,
    /// Whether each tile is in one view, so that they add up.
    is_additive: bool,
    count: usize,
    /// For each tile, its cost and a view that has it.
    tiles: [(u32, usize); MOST_CELLS],
    /// A bit for each move from each cell, and for each that may follow a move in each direction.
    legal: [u64; MOST_CELLS],
    onward: [u64; 4],
}

/// A position on the way.
#[derive(Clone, Copy)]
pub(super) struct TabledBoard<'a> {
    shared: &'a LookUps<'a>,
    /// The cell of each tile, and the tile on each cell.
    cells: [u8; MOST_CELLS],
    tiles: [u8; MOST_CELLS],
    moves: u64,
    blank: usize,
    /// In a sum, what each view adds.
    values: [u16; MOST_VIEWS],
    /// The heuristic, by the entries read so far.
    total: u32,
    /// The view and the entry that are on their way from memory.
    view: u32,
    entry: &'a u16,
}

impl<'a> LookUps<'a> {
    pub(super) fn new(rules: &'a Rules<'a>, subject: &Subject, tables: &'a [Table]) -> Self {
        let (Subject(goal, metric), identity) = (subject, std::array::from_fn(|cell| cell as u8));
        let views = std::iter::once(identity).chain(subject.mirror()).flat_map(|cells| {
            tables.iter().map(move |table| {
                let tiles = table.homes.iter().map(|&home| cells[usize::from(home)]).collect();
                View { entries: table.entries(), tiles, cells }
            })
        });
        let count = goal.shape().cells();
        let tile = |home: usize| {
            let view = tables.iter().position(|table| table.homes.contains(&(home as u8)));
            (metric.cost(goal.tiles()[home % count]), view.unwrap_or(0))
        };
        let set =
            |has: &dyn Fn(usize) -> bool| (0..rules.moves()).map(|step| u64::from(has(step)) << step).sum();
        Self {
            rules,
            views: views.collect(),
            is_additive: *metric != Metric::Multi,
            count,
            tiles: std::array::from_fn(tile),
            legal: std::array::from_fn(|cell| set(&|step| rules.is_legal(cell % count, step))),
            onward: std::array::from_fn(|place| set(&|step| rules.may_follow(place, step))),
        }
    }

    /// A board that no search has led to.
    pub(super) fn board(&self, board: &Board) -> TabledBoard<'_> {
        let (blank, cells, values) = (board.blank(), [0; MOST_CELLS], [0; MOST_VIEWS]);
        let moves = self.legal[blank];
        let mut node = TabledBoard {
            shared: self,
            cells,
            tiles: cells,
            moves,
            blank,
            values,
            total: 0,
            view: 0,
            entry: &0,
        };
        for (cell, &tile) in board.tiles().iter().enumerate() {
            let home = self.rules.name(tile);
            (node.cells[usize::from(home)], node.tiles[cell]) = (cell as u8, home as u8);
        }
        for view in 0..self.views.len() {
            node.ask(view);
            node.enter();
        }
        node
    }
}

impl TabledBoard<'_> {
    #[inline(always)]
    fn ask(&mut self, index: usize) {
        let view = &self.shared.views[index];
        let seen =
            |&tile: &u8| view.cells[usize::from(self.cells[usize::from(tile) % MOST_CELLS]) % MOST_CELLS];
        let rank = rank(view.tiles.iter().map(seen), self.shared.count) as usize;
        prefetch(view.entries, rank);
        (self.view, self.entry) = (index as u32, &view.entries[rank]);
    }

    #[inline(always)]
    fn enter(&mut self) {
        let value = self.entry.saturating_sub(1);
        self.total = match self.shared.is_additive {
            true => {
                self.total + u32::from(value)
                    - u32::from(std::mem::replace(&mut self.values[self.view as usize % MOST_VIEWS], value))
            }
            false => self.total.max(value.into()),
        };
    }
}

impl Informed for TabledBoard<'_> {
    type Undo = Self;

    #[inline(always)]
    fn heuristic(&self, _: Length) -> Option<Length> {
        Some(self.total.into())
    }

    fn is_goal(&self) -> bool {
        self.tiles[..self.shared.count].is_sorted()
    }

    #[inline(always)]
    fn next_move(&self, from: usize) -> Option<usize> {
        let later = self.moves.unbounded_shr(from as u32);
        (later != 0).then_some(from + later.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn has_costs(&self) -> bool {
        self.shared.rules.has_costs()
    }

    #[inline(always)]
    fn cost(&self, step: usize) -> Length {
        let tile = self.tiles[self.blank.wrapping_add_signed(self.shared.rules.stride(step)) % MOST_CELLS];
        self.shared.tiles[usize::from(tile) % MOST_CELLS].0.into()
    }

    #[inline(always)]
    fn apply(&mut self, step: usize) -> Self {
        let (before, shared) = (*self, self.shared);
        let (stride, gap, mut tile) = (shared.rules.stride(step), self.tiles[self.blank % MOST_CELLS], 0);
        for _ in 0..shared.rules.length(step) {
            let (to, from) = (self.blank % MOST_CELLS, self.blank.wrapping_add_signed(stride) % MOST_CELLS);
            tile = self.tiles[from];
            (self.tiles[to], self.cells[usize::from(tile) % MOST_CELLS], self.blank) = (tile, to as u8, from);
        }
        (self.tiles[self.blank % MOST_CELLS], self.cells[usize::from(gap) % MOST_CELLS]) =
            (gap, self.blank as u8);
        self.moves = shared.legal[self.blank % MOST_CELLS] & shared.onward[shared.rules.place(step) % 4];
        self.total *= u32::from(shared.is_additive);
        self.ask(if shared.is_additive { shared.tiles[usize::from(tile) % MOST_CELLS].1 } else { 0 });
        before
    }

    #[inline(always)]
    fn look_up(&mut self, enough: Length) -> bool {
        self.enter();
        let (shared, next) = (self.shared, self.view as usize + 1);
        let goes_on = !shared.is_additive && next < shared.views.len() && Length::from(self.total) <= enough;
        if goes_on {
            self.ask(next);
        }
        goes_on
    }

    #[inline(always)]
    fn undo(&mut self, _: usize, before: Self) {
        *self = before;
    }

    fn search(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        in_batches(self, subtree, searcher)
    }
}
