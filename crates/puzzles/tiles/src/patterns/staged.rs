//! A board as its patterns see it. No board is kept: each pattern knows where its own tiles are.
//!
//! Where a symmetry maps the board onto itself and fixes the goal's blank, the reflected board is as far from
//! the goal as the board itself, and gives a second view into the same tables.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use fewest_encoding::cpu::{accelerated, prefetch};
use fewest_encoding::ones;
use fewest_ida::Staged;
use fewest_space::Pages;
use smallvec::SmallVec;

use super::layout::{Index, rotation};
use super::{Pattern, PatternLayout};
use crate::frame::Symmetry;
use crate::{MoveOrder, Placement, Target};

/// The table of one pattern.
#[derive(Debug)]
pub struct Database {
    /// The tiles.
    pub pattern: Pattern,
    /// The numbering of their states.
    pub layout: Arc<PatternLayout>,
    /// Bit 1 of each state's distance, from [`PatternRows`](super::PatternRows).
    pub depth_bits: Pages<u64>,
}

impl Database {
    /// The goal that a partition is for, whose blank is on the cell that no pattern has.
    pub(crate) fn goal_of(partition: &[Arc<Self>]) -> Target {
        let homes: u32 = partition.iter().map(|database| database.pattern.homes).sum();
        Target { blank: homes.trailing_ones() as usize, ..partition[0].pattern.target }
    }
}

/// The state of one pattern but for the blank: its cells, then its bit, then its distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
struct Part(u64);

impl Part {
    const DISTANCE: u32 = 48;

    #[inline(always)]
    fn new(cells: u32, bit: u16, distance: u16) -> Self {
        Self(u64::from(cells) | u64::from(bit) << 32 | u64::from(distance) << Self::DISTANCE)
    }

    #[inline(always)]
    fn cells(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn bit(self) -> u16 {
        (self.0 >> 32) as u16
    }

    #[inline(always)]
    fn distance(self) -> u16 {
        (self.0 >> Self::DISTANCE) as u16
    }
}

/// Where a table has a part's bit.
#[derive(Clone, Copy)]
struct Entry<'a> {
    word: &'a u64,
    block: u32,
}

impl Entry<'_> {
    #[inline(always)]
    fn depth_bit(self) -> bool {
        self.word >> (self.block % 64) & 1 == 1
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Table<'a> {
    index: Index<'a>,
    row_words: usize,
    words: &'a [u64],
    database: &'a Database,
}

impl<'a> Table<'a> {
    #[inline(never)]
    fn new(database: &'a Database) -> Self {
        Self {
            index: database.layout.index(),
            row_words: database.layout.row_words(),
            words: &database.depth_bits,
            database,
        }
    }

    /// The part after a slide, with its distance unchanged.
    #[inline(always)]
    fn slid(&self, part: Part, slide: Slide) -> Part {
        let bit = self.index.rotated(part.bit(), rotation(part.cells(), slide.from, slide.to));
        Part(part.0 ^ u64::from(slide.from ^ slide.to) ^ u64::from(bit ^ part.bit()) << 32)
    }

    /// A part's entry, which starts to load.
    #[inline(always)]
    fn entry(&self, part: Part, rank: u32, blank: usize) -> Entry<'a> {
        let block = self.index.block(rank, blank);
        let word = &self.words[usize::from(part.bit()) * self.row_words + block / 64];
        prefetch(std::slice::from_ref(word), 0);
        Entry { word, block: block as u32 }
    }

    /// The part of the tiles whose cells are listed by their homes. It is compiled once, for any number of tables.
    #[inline(never)]
    fn part(&self, cell_by_home: &[u8; 32], blank: usize) -> Part {
        let tile_cells: SmallVec<[u8; 8]> =
            ones(self.database.pattern.homes.into()).map(|home| cell_by_home[home]).collect();
        let (cells, bit) = PatternLayout::locate(&tile_cells);
        let distance = accelerated(
            #[inline(always)]
            || self.distance(Part::new(cells, bit, 0), blank),
        );
        Part::new(cells, bit, distance)
    }

    /// The distance of a part, as the number of steps downhill.
    #[inline(always)]
    fn distance(&self, mut part: Part, mut blank: usize) -> u16 {
        let Database { pattern: Pattern { homes, target }, layout, .. } = self.database;
        let entry = |part: Part, blank| self.entry(part, self.index.rank(part.cells()), blank);
        let (mut distance, mut depth_bit) = (0, entry(part, blank).depth_bit());
        let mut children = SmallVec::<[_; 32]>::new();
        loop {
            let region = layout.region(part.cells(), blank);
            if part.cells() == *homes && part.bit() == 0 && region >> target.blank & 1 == 1 {
                return distance;
            }
            // One less than an even number differs from it in bit 1, and one more does not.
            depth_bit ^= layout.colour(part.cells()) == layout.colour(*homes);
            children.clear();
            for (from, to) in layout.slides(part.cells(), region) {
                let child = self.slid(part, Slide { from: 1 << from, to: 1 << to });
                children.push((child, from, entry(child, from)));
            }
            let nearer = children.iter().find(|(_, _, entry)| entry.depth_bit() == depth_bit);
            (part, blank, _) = *nearer.expect("a state has a nearer neighbour");
            distance += 1;
        }
    }
}

/// The cells that a tile leaves and takes, as bits.
#[derive(Clone, Copy, Default)]
struct Slide {
    from: u32,
    to: u32,
}

/// The boards of one standard goal under `PARTS` tables and `VIEWS` views.
pub struct PatternSpace<'a, const PARTS: usize, const VIEWS: usize> {
    target: Target,
    tables: [[Table<'a>; PARTS]; VIEWS],
    /// The cell that each cell appears as.
    views: [[u8; 32]; VIEWS],
    /// At `4 * blank + step`. Here and in a node, the blank is where the first view sees it.
    slides: [[Slide; 128]; VIEWS],
    moves: [u8; 32],
}

/// A board with its distances. It has no padding; only `packed` lets the derive see that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Node<const PARTS: usize, const VIEWS: usize> {
    parts: [[Part; PARTS]; VIEWS],
    heuristics: [u16; 2],
    blank: u32,
}

/// A part after a move.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Change<'a> {
    part: Part,
    entry: Entry<'a>,
    rank: u32,
    blank: u8,
    table: u8,
    /// 1 or -1.
    rise: i16,
}

impl Default for Change<'_> {
    fn default() -> Self {
        Self {
            part: Part::default(),
            entry: Entry { word: &0, block: 0 },
            rank: 0,
            blank: 0,
            table: 0,
            rise: 0,
        }
    }
}

impl Target {
    /// The number of views that its tables give.
    pub fn views(self) -> usize {
        self.symmetries_to(self.blank).take(2).count()
    }

    /// The cell that each cell appears as in one view. Fills in its slides and the legal moves, by the blank's cell in the
    /// first view.
    #[inline(never)]
    fn view(
        self,
        [first, own]: [Symmetry; 2],
        order: MoveOrder,
        slides: &mut [Slide; 128],
        moves: &mut [u8; 32],
    ) -> [u8; 32] {
        let shape = self.shape;
        let view = std::array::from_fn(|cell| own.cell(shape, cell % shape.cells()) as u8);
        for blank in 0..shape.cells() {
            for (step, direction) in order.into_iter().enumerate() {
                let Some(from) = shape.step(blank, direction) else { continue };
                moves[first.cell(shape, blank)] |= 1 << step;
                slides[4 * first.cell(shape, blank) + step] =
                    Slide { from: 1 << view[from], to: 1 << view[blank] };
            }
        }
        view
    }

    /// The symmetries that take the goal's blank to `blank`: the identity first, and then transpositions.
    pub(crate) fn symmetries_to(self, blank: usize) -> impl Iterator<Item = Symmetry> {
        Symmetry::all().take(1).chain(Symmetry::all().skip(4)).chain(Symmetry::all().take(4).skip(1)).filter(
            move |symmetry| {
                symmetry.shape(self.shape) == self.shape && symmetry.cell(self.shape, self.blank) == blank
            },
        )
    }
}

impl<'a, const PARTS: usize, const VIEWS: usize> PatternSpace<'a, PARTS, VIEWS> {
    /// `databases` are those of one partition, and `VIEWS` is at most their goal's [`Target::views`].
    pub fn new(databases: &'a [Arc<Database>; PARTS], order: MoveOrder) -> Self {
        let target = Database::goal_of(databases);
        let mut symmetries = target.symmetries_to(target.blank);
        Self::with_views(
            target,
            std::array::from_fn(|_| (databases, symmetries.next().expect("the goal has this many views"))),
            order,
        )
    }

    /// Each view is a partition, and a symmetry that takes `target` to its goal.
    pub(crate) fn with_views(
        target: Target,
        views: [(&'a [Arc<Database>; PARTS], Symmetry); VIEWS],
        order: MoveOrder,
    ) -> Self {
        let tables = views.map(|(databases, _)| databases.each_ref().map(|database| Table::new(database)));
        let (mut slides, mut moves, symmetries) =
            ([[Slide::default(); 128]; VIEWS], [0; 32], views.map(|(_, symmetry)| symmetry));
        let views = std::array::from_fn(|view| {
            target.view([symmetries[0], symmetries[view]], order, &mut slides[view], &mut moves)
        });
        Self { target, tables, views, slides, moves }
    }

    /// The node of a solvable board.
    pub fn node(&self, board: &Placement) -> Node<PARTS, VIEWS> {
        let target = self.target;
        let mut node = Node { blank: self.views[0][board.blank()].into(), ..Node::zeroed() };
        for (index, view) in self.views.iter().enumerate() {
            let mut cell_by_home = [0; 32];
            for tile in 0..target.tiles() {
                cell_by_home[usize::from(view[target.home(tile)])] = view[board.cell(tile)];
            }
            for (place, table) in self.tables[index].iter().enumerate() {
                let part = table.part(&cell_by_home, view[board.blank()].into());
                node.parts[index][place] = part;
                node.heuristics[index] += part.distance();
            }
        }
        node
    }

    /// For each of `steps`, a bit for each view whose heuristic it raises. The reads overlap.
    #[inline(always)]
    pub(crate) fn rises(&self, node: &Node<PARTS, VIEWS>, steps: u8) -> [u8; 4] {
        let (mut changes, mut rises) = ([[Change::default(); VIEWS]; 4], [0; 4]);
        for step in ones(steps.into()) {
            for (view, change) in changes[step].iter_mut().enumerate() {
                self.begin(node, step, view, change);
            }
        }
        for step in ones(steps.into()) {
            for change in &mut changes[step] {
                self.fetch(change);
            }
        }
        for step in ones(steps.into()) {
            for (view, change) in changes[step].iter_mut().enumerate() {
                rises[step] |= u8::from(self.finish(change)) << view;
            }
        }
        rises
    }

    /// The child of a step whose [`PatternSpace::rises`] are known, which reads no table.
    #[inline(always)]
    pub(crate) fn known_child(
        &self,
        parent: &Node<PARTS, VIEWS>,
        step: usize,
        rises: u8,
    ) -> Node<PARTS, VIEWS> {
        let (mut child, mut changes) = (*parent, [Change::default(); 2]);
        for (view, change) in changes.iter_mut().enumerate().take(VIEWS) {
            self.begin(parent, step, view, change);
            change.rise = 2 * i16::from(rises >> view & 1) - 1;
        }
        self.apply(&mut child, parent, changes.each_ref());
        child
    }
}

impl<'a, const PARTS: usize, const VIEWS: usize> Staged for PatternSpace<'a, PARTS, VIEWS> {
    type Node = Node<PARTS, VIEWS>;
    type Change = Change<'a>;

    const VIEWS: usize = VIEWS;

    #[inline(always)]
    fn moves(&self, node: &Self::Node) -> u8 {
        self.moves[node.blank as usize % 32]
    }

    #[inline(always)]
    fn heuristic(&self, node: &Self::Node, view: usize) -> u32 {
        node.heuristics[view].into()
    }

    #[inline(always)]
    fn begin(&self, node: &Self::Node, step: usize, view: usize, change: &mut Change<'a>) {
        let slide = self.slides[view][(4 * node.blank as usize + step) % 128];
        let holds = |table: usize| usize::from(node.parts[view][table].cells() & slide.from != 0);
        let table = (1..PARTS).map(|table| table * holds(table)).sum::<usize>();
        change.part = self.tables[view][table].slid(node.parts[view][table], slide);
        change.rank = self.tables[view][table].index.rank(change.part.cells());
        (change.table, change.blank) = ((view * PARTS + table) as u8, slide.from.trailing_zeros() as u8);
    }

    #[inline(always)]
    fn fetch(&self, change: &mut Change<'a>) {
        change.entry = self.tables.as_flattened()[change.table as usize].entry(
            change.part,
            change.rank,
            change.blank as usize,
        );
    }

    #[inline(always)]
    fn finish(&self, change: &mut Change<'a>) -> bool {
        let rises = change.entry.depth_bit() == ((change.part.distance() + 1) & 2 != 0);
        change.rise = 2 * i16::from(rises) - 1;
        rises
    }

    #[inline(always)]
    fn apply(&self, node: &mut Self::Node, parent: &Self::Node, changes: [&Change<'a>; 2]) {
        node.parts = parent.parts;
        for (view, change) in changes.into_iter().enumerate().take(VIEWS) {
            let part = change.part.0.wrapping_add_signed(i64::from(change.rise) << Part::DISTANCE);
            node.parts[view][change.table as usize - view * PARTS] = Part(part);
            node.heuristics[view] = parent.heuristics[view].wrapping_add_signed(change.rise);
        }
        node.blank = changes[0].blank.into();
    }
}
