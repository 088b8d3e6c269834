//! A board for IDA* on the pattern databases of a metric.
//!
//! All the children of a position are made at once, and their entries start to load before any is read.

use fewest_encoding::cpu::prefetch;
use fewest_space::{Informed, Length};

use super::cursor::Rules;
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

#[derive(Clone, Copy)]
struct Node {
    ranks: [u32; MOST_VIEWS],
    /// The cell of each tile, and the tile on each cell.
    cells: [u8; MOST_CELLS],
    tiles: [u8; MOST_CELLS],
    moves: u64,
    blank: usize,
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

    pub(super) fn cursor(&self, board: &Board) -> Cursor<'_> {
        Cursor { shared: self, nodes: vec![self.node(board)], here: Place { node: 0, children: None } }
    }

    /// The heuristic of a board that no search has led to.
    pub(super) fn heuristic(&self, board: &Board) -> u32 {
        self.value(&self.node(board), u32::MAX)
    }

    fn node(&self, board: &Board) -> Node {
        let (blank, cells) = (board.blank(), [0; MOST_CELLS]);
        let mut node = Node { ranks: [0; MOST_VIEWS], cells, tiles: cells, moves: self.legal[blank], blank };
        for (cell, &tile) in board.tiles().iter().enumerate() {
            let home = self.rules.name(tile);
            (node.cells[usize::from(home)], node.tiles[cell]) = (cell as u8, home as u8);
        }
        (0..self.views.len()).for_each(|view| self.fetch(&mut node, view));
        node
    }

    #[inline(always)]
    fn fetch(&self, node: &mut Node, index: usize) {
        let view = &self.views[index];
        let seen =
            |&tile: &u8| view.cells[usize::from(node.cells[usize::from(tile) % MOST_CELLS]) % MOST_CELLS];
        let rank = rank(view.tiles.iter().map(seen), self.count);
        prefetch(view.entries, rank as usize);
        node.ranks[index % MOST_VIEWS] = rank as u32;
    }

    #[inline(always)]
    fn value(&self, node: &Node, enough: u32) -> u32 {
        let mut total = 0;
        for (view, &rank) in self.views.iter().zip(&node.ranks) {
            let value = u32::from(view.entries[rank as usize]).saturating_sub(1);
            total = if self.is_additive { total + value } else { total.max(value) };
            if !self.is_additive && total > enough {
                break;
            }
        }
        total
    }

    #[inline(always)]
    fn play(&self, node: &mut Node, step: usize) {
        let (stride, gap, mut tile) = (self.rules.stride(step), node.tiles[node.blank % MOST_CELLS], 0);
        for _ in 0..self.rules.length(step) {
            let (to, from) = (node.blank % MOST_CELLS, node.blank.wrapping_add_signed(stride) % MOST_CELLS);
            tile = node.tiles[from];
            (node.tiles[to], node.cells[usize::from(tile) % MOST_CELLS], node.blank) = (tile, to as u8, from);
        }
        (node.tiles[node.blank % MOST_CELLS], node.cells[usize::from(gap) % MOST_CELLS]) =
            (gap, node.blank as u8);
        node.moves = self.legal[node.blank % MOST_CELLS] & self.onward[self.rules.place(step) % 4];
        if self.is_additive {
            return self.fetch(node, self.tiles[usize::from(tile) % MOST_CELLS].1);
        }
        for view in 0..self.views.len() {
            self.fetch(node, view);
        }
    }
}

/// The start, its children, the children of one of those, and so on.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    shared: &'a LookUps<'a>,
    nodes: Vec<Node>,
    here: Place,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    node: usize,
    /// Where its children begin, once they are made.
    children: Option<usize>,
}

impl Informed for Cursor<'_> {
    type Undo = Place;

    #[inline(always)]
    fn heuristic(&self, enough: Length) -> Option<Length> {
        Some(self.shared.value(&self.nodes[self.here.node], enough.try_into().unwrap_or(u32::MAX)).into())
    }

    fn is_goal(&self) -> bool {
        self.nodes[self.here.node].tiles[..self.shared.count].is_sorted()
    }

    #[inline(always)]
    fn next_move(&self, from: usize) -> Option<usize> {
        let later = self.nodes[self.here.node].moves.unbounded_shr(from as u32);
        (later != 0).then_some(from + later.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn has_costs(&self) -> bool {
        self.shared.rules.has_costs()
    }

    #[inline(always)]
    fn cost(&self, step: usize) -> Length {
        let node = &self.nodes[self.here.node];
        let tile = node.tiles[node.blank.wrapping_add_signed(self.shared.rules.stride(step)) % MOST_CELLS];
        self.shared.tiles[usize::from(tile) % MOST_CELLS].0.into()
    }

    #[inline(always)]
    fn apply(&mut self, step: usize) -> Place {
        let moves = self.nodes[self.here.node].moves;
        let mut unmade = if self.here.children.is_none() { moves } else { 0 };
        let first = *self.here.children.get_or_insert(self.nodes.len());
        while unmade != 0 {
            let child = self.nodes.push_mut(self.nodes[self.here.node]);
            self.shared.play(child, unmade.trailing_zeros() as usize);
            unmade &= unmade - 1;
        }
        let node = first + (moves & ((1 << step) - 1)).count_ones() as usize;
        std::mem::replace(&mut self.here, Place { node, children: None })
    }

    #[inline(always)]
    fn undo(&mut self, _: usize, parent: Place) {
        if let Some(first) = std::mem::replace(&mut self.here, parent).children {
            self.nodes.truncate(first);
        }
    }
}
