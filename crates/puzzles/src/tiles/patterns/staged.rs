//! A board as its patterns see it. No board is kept: each pattern knows where its own tiles are.
//!
//! Where a symmetry maps the board onto itself and fixes the goal's blank, the reflected board is as far from
//! the goal as the board itself, and gives a second view into the same tables.

use std::sync::Arc;

use fewest_encoding::cpu::prefetch;
use fewest_encoding::ones;
use fewest_space::{Pages, Staged};

use super::layout::rotation;
use super::{Pattern, PatternLayout};
use crate::tiles::frame::Symmetry;
use crate::tiles::{MoveOrder, Placement, Target};

/// The table of one pattern.
#[derive(Debug)]
pub struct Database {
    /// The tiles.
    pub pattern: Pattern,
    /// The numbering of their states.
    pub layout: Arc<PatternLayout>,
    /// Bit 1 of each state's distance.
    pub depth_bits: Pages<u64>,
}

/// The state of one pattern, but for the blank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(8))]
struct Part {
    cells: u32,
    bit: u16,
    distance: u16,
}

#[derive(Clone, Copy)]
struct Table<'a> {
    pattern: Pattern,
    layout: &'a PatternLayout,
    words: &'a [u64],
}

impl<'a> Table<'a> {
    /// The part after a slide, with its distance unchanged, and the word of its entry.
    #[inline(always)]
    fn slid(&self, part: Part, slide: Slide) -> (Part, &'a u64) {
        let bit = self.layout.rotated(part.bit, rotation(part.cells, slide.from, slide.to));
        let part = Part { cells: part.cells ^ slide.from ^ slide.to, bit, ..part };
        (part, self.word(part, slide.from.trailing_zeros() as usize))
    }

    #[inline(always)]
    fn word(&self, part: Part, blank: usize) -> &'a u64 {
        &self.words
            [self.layout.block(part.cells, blank) * self.layout.block_words + usize::from(part.bit / 64)]
    }

    /// The distance of a part, as the number of steps downhill.
    #[inline(always)]
    fn distance(&self, mut part: Part, mut blank: usize) -> u16 {
        let Pattern { homes, target } = self.pattern;
        let depth_bit = |(part, word): (Part, &u64)| word >> (part.bit % 64) & 1 == 1;
        let (mut distance, mut bit) = (0, depth_bit((part, self.word(part, blank))));
        loop {
            let region = self.layout.region(part.cells, blank);
            if part.cells == homes && part.bit == 0 && region >> target.blank & 1 == 1 {
                return distance;
            }
            // One less than an even number differs from it in bit 1, and one more does not.
            bit ^= self.layout.colour(part.cells) == self.layout.colour(homes);
            let mut children = self
                .layout
                .slides(part.cells, region)
                .map(|(from, to)| (self.slid(part, Slide { from: 1 << from, to: 1 << to }), from));
            ((part, _), blank) =
                children.find(|&(child, _)| depth_bit(child) == bit).expect("a state has a nearer neighbour");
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
    tables: [Table<'a>; PARTS],
    /// The cell that each cell appears as.
    views: [[u8; 32]; VIEWS],
    /// At `4 * blank + step`.
    slides: [[Slide; 128]; VIEWS],
    moves: [u8; 32],
}

/// A board with its distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node<const PARTS: usize, const VIEWS: usize> {
    parts: [[Part; PARTS]; VIEWS],
    estimates: [u16; VIEWS],
    blank: u8,
}

/// A part after a move.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    part: Part,
    word: &'a u64,
    table: u8,
    rises: bool,
}

impl Default for Change<'_> {
    fn default() -> Self {
        Self { part: Part::default(), word: &0, table: 0, rises: false }
    }
}

impl Target {
    /// The number of views that its tables give.
    pub fn views(self) -> usize {
        self.symmetries().take(2).count()
    }

    /// The identity, and then the others that keep the goal's blank, transpositions first.
    fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        Symmetry::all().take(1).chain(Symmetry::all().skip(4)).chain(Symmetry::all().take(4).skip(1)).filter(
            move |symmetry| {
                symmetry.shape(self.shape) == self.shape
                    && symmetry.cell(self.shape, self.blank) == self.blank
            },
        )
    }
}

impl<'a, const PARTS: usize, const VIEWS: usize> PatternSpace<'a, PARTS, VIEWS> {
    /// `databases` are those of one partition, and `VIEWS` is at most their goal's [`Target::views`].
    pub fn new(databases: &'a [Arc<Database>; PARTS], order: MoveOrder) -> Self {
        let target = databases[0].pattern.target;
        let (shape, mut symmetries) = (target.shape, target.symmetries());
        let views = std::array::from_fn(|_| {
            let symmetry = symmetries.next().expect("the goal has this many views");
            std::array::from_fn(|cell| symmetry.cell(shape, cell % shape.cells()) as u8)
        });
        let tables = databases.each_ref().map(|database| Table {
            pattern: database.pattern,
            layout: &database.layout,
            words: &database.depth_bits,
        });
        let mut space = Self { tables, views, slides: [[Slide::default(); 128]; VIEWS], moves: [0; 32] };
        for blank in 0..shape.cells() {
            for (step, direction) in order.into_iter().enumerate() {
                let Some(from) = shape.step(blank, direction) else { continue };
                space.moves[blank] |= 1 << step;
                for (slides, view) in space.slides.iter_mut().zip(&views) {
                    slides[4 * blank + step] = Slide { from: 1 << view[from], to: 1 << view[blank] };
                }
            }
        }
        space
    }

    /// The node of a solvable board.
    #[inline(always)]
    pub fn node(&self, board: &Placement) -> Node<PARTS, VIEWS> {
        let target = self.tables[0].pattern.target;
        let mut node = Node {
            parts: [[Part::default(); PARTS]; VIEWS],
            estimates: [0; VIEWS],
            blank: board.blank() as u8,
        };
        for ((view, parts), estimate) in self.views.iter().zip(&mut node.parts).zip(&mut node.estimates) {
            let mut cell_by_home = [0; 32];
            for tile in 0..target.tiles() {
                cell_by_home[usize::from(view[target.home(tile)])] = view[board.cell(tile)];
            }
            for (part, table) in parts.iter_mut().zip(&self.tables) {
                let tile_cells: Vec<u8> =
                    ones(table.pattern.homes.into()).map(|home| cell_by_home[home]).collect();
                (part.cells, part.bit) = PatternLayout::locate(&tile_cells);
                part.distance = table.distance(*part, view[board.blank()].into());
                *estimate += part.distance;
            }
        }
        node
    }
}

impl<'a, const PARTS: usize, const VIEWS: usize> Staged for PatternSpace<'a, PARTS, VIEWS> {
    type Node = Node<PARTS, VIEWS>;
    type Change = Change<'a>;

    const VIEWS: usize = VIEWS;

    #[inline(always)]
    fn moves(&self, node: &Self::Node) -> u8 {
        self.moves[usize::from(node.blank % 32)]
    }

    #[inline(always)]
    fn estimate(&self, node: &Self::Node, view: usize) -> u32 {
        node.estimates[view].into()
    }

    #[inline(always)]
    fn begin(&self, node: &Self::Node, step: usize, view: usize) -> Change<'a> {
        let (slide, parts) =
            (self.slides[view][(4 * usize::from(node.blank) + step) % 128], &node.parts[view]);
        let table =
            (1..PARTS).map(|table| table * usize::from(parts[table].cells & slide.from != 0)).sum::<usize>();
        let (part, word) = self.tables[table].slid(parts[table], slide);
        prefetch(std::slice::from_ref(word), 0);
        Change { part, word, table: table as u8, rises: false }
    }

    #[inline(always)]
    fn finish(&self, change: &mut Change<'a>) -> bool {
        let Part { bit, distance, .. } = change.part;
        change.rises = (change.word >> (bit % 64) ^ u64::from((distance + 1) >> 1)) & 1 == 0;
        change.rises
    }

    #[inline(always)]
    fn apply(&self, node: &mut Self::Node, step: usize, changes: [&Change<'a>; 2]) {
        for ((parts, estimate), change) in node.parts.iter_mut().zip(&mut node.estimates).zip(changes) {
            let rise = 2 * u16::from(change.rises);
            parts[usize::from(change.table)] =
                Part { distance: change.part.distance + rise - 1, ..change.part };
            *estimate = *estimate + rise - 1;
        }
        node.blank = self.slides[0][(4 * usize::from(node.blank) + step) % 128].from.trailing_zeros() as u8;
    }
}
