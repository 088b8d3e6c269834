//! A crowded box of up to 64 cells, as the kinds of its pieces in reading order.
//!
//! The first cell that nothing covers yet is either empty or the first cell of the next piece, so that order tells
//! where each piece stands. A key has a bit for each piece and empty cell, which says which of the two comes next,
//! and above those a prefix code for the kind of each piece. `BAAC/BAAC/DEEF/DGHF/I..J` is tall, large, tall, tall,
//! wide, tall, small, small, small, empty, empty, small: 12 bits and 18. Where the word has room, a bit
//! for each cell takes the place of the first part. A move takes one code out and puts it back elsewhere,
//! in the position and in its mirror image, and the lesser key stands for both.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use fewest_encoding::cpu::{FastDeposit, accelerated};
use fewest_encoding::low_bits;
use fewest_parallel::Key;
use fewest_space::{Direction, Graph};

use super::Kernel;
use super::huffman::{self, PrefixCode};
use super::mirror::Mirror;
use crate::grid::{Cells, Grid, Outline};
use crate::layout::{Layout, Placed, Placement};

const CELLS: usize = 64;
/// No code is longer, since 9 bits would take 89 pieces.
const CODE_BITS: u32 = 8;

/// Children are gathered this many at a time, where the compiler can see that they overwrite no table.
const LOT: usize = 256;

fn code_bits(layout: &Layout) -> usize {
    let codes = huffman::codes(layout.kinds.iter().map(|kind| kind.count));
    codes.iter().zip(&layout.kinds).map(|(code, kind)| code.length as usize * kind.count).sum()
}

/// The words of a key, if the box is small enough.
pub(super) fn words(layout: &Layout) -> Option<usize> {
    (layout.cells <= CELLS).then(|| (layout.pieces() + layout.gaps() + code_bits(layout)) / 64 + 1)
}

/// How the low bits of a key tell the empty cells. The last two give the same bits.
#[derive(Clone, Copy)]
enum Gaps {
    /// A bit for each cell, which is the fastest where it fits.
    ByCell,
    /// A bit for each piece and empty cell.
    Extracted(FastDeposit),
    Counted,
}

/// A key as one number.
pub(super) trait Word:
    Copy
    + Ord
    + Send
    + Sync
    + From<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn low(self) -> u64;

    #[inline(always)]
    fn pack<const N: usize>(self) -> Key<N> {
        std::array::from_fn(|word| (self >> (64 * word as u32)).low())
    }

    #[inline(always)]
    fn unpack<const N: usize>(key: &Key<N>) -> Self {
        (0..N).fold(0.into(), |number, word| number | Self::from(key[word]) << (64 * word as u32))
    }
}

impl Word for u64 {
    #[inline(always)]
    fn low(self) -> u64 {
        self
    }
}

impl Word for u128 {
    #[inline(always)]
    fn low(self) -> u64 {
        self as u64
    }
}

/// A piece at a place, as an index of [`Sequence::spots`].
type SpotIndex = u32;

/// What is known of one kind at one place.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Spot {
    /// For each step, the cells that must be empty: all, if the box forbids it.
    needs: [u64; 4],
    covered: u64,
    code: PrefixCode,
    image: SpotIndex,
    is_away: bool,
}

/// What the next bits of a key stand for.
#[derive(Clone, Copy, Default)]
struct Token {
    shape: u64,
    length: u32,
    first_spot: SpotIndex,
}

struct Kind {
    outline: Outline<u64>,
    home: u64,
}

pub(super) struct Sequence<W> {
    grid: Grid<u64>,
    open: u64,
    pieces: usize,
    gaps: usize,
    kinds: Vec<Kind>,
    spots: Vec<Spot>,
    /// By the next bits of the codes. The second of each two stands for an empty cell.
    tokens: Box<[[Token; 2]; 1 << CODE_BITS]>,
    code_mask: u8,
    form: Gaps,
    gap_bits: u32,
    is_folded: bool,
    word: std::marker::PhantomData<W>,
}

/// A position, or its mirror image, ready for moves.
struct View<W> {
    firsts: u64,
    empty: u64,
    codes: W,
    /// In reading order, and one more for where the last code ends.
    pieces: [Entry; 256],
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// A mirror image leaves it out.
    spot: SpotIndex,
    /// Where its code begins.
    start: u32,
}

/// A [`View`] with one piece taken out.
#[derive(Clone, Copy)]
struct Lifted<W> {
    from: u8,
    firsts: u64,
    room: u64,
    codes: W,
}

#[inline(always)]
fn cell_of(spot: SpotIndex) -> u8 {
    (spot as usize % CELLS) as u8
}

impl<W: Word> View<W> {
    fn new() -> Self {
        Self { firsts: 0, empty: 0, codes: 0.into(), pieces: [Entry::default(); 256] }
    }

    /// Where the code of the first piece at or after a cell begins.
    #[inline(always)]
    fn start(&self, cell: u8) -> u32 {
        self.pieces[(self.firsts & ((1 << cell) - 1)).count_ones() as usize].start
    }
}

impl<W: Word> Sequence<W> {
    pub(super) fn new(layout: &Layout, mirror: Option<Mirror>) -> Self {
        let (grid, codes) =
            (layout.grid.narrowed::<u64>(), huffman::codes(layout.kinds.iter().map(|kind| kind.count)));
        let mut tokens = Box::new([[Token { shape: 1, ..Token::default() }; 2]; 1 << CODE_BITS]);
        let (mut kinds, mut spots) = (Vec::new(), vec![Spot::default(); CELLS * layout.kinds.len()]);
        for (index, (kind, &code)) in layout.kinds.iter().zip(&codes).enumerate() {
            let (shape, places) = (u64::of(kind.shape), u64::of(kind.places));
            for [token, _] in tokens[code.bits as usize..].iter_mut().step_by(1 << code.length) {
                *token = Token { shape, length: code.length, first_spot: (index * CELLS) as SpotIndex };
            }
            for cell in places.each() {
                let (piece, covered, mut needs) =
                    (Placed { cell, kind: index as u8 }, shape << cell, [u64::MAX; 4]);
                for (needs, to) in needs.iter_mut().zip((grid.around(1 << cell) & places).each()) {
                    *needs = shape << to & !covered;
                }
                let image = Self::index(mirror.as_ref().map_or(piece, |mirror| mirror.image(layout, piece)));
                let is_away = kind.home.is_some_and(|home| home != cell);
                spots[Self::index(piece) as usize] = Spot { needs, covered, code, image, is_away };
            }
            kinds.push(Kind {
                outline: Outline::new(places, &kind.offsets),
                home: kind.home.map_or(0, u64::at),
            });
        }
        let (form, gap_bits) = match layout.cells + code_bits(layout) < 8 * size_of::<W>() {
            true => (Gaps::ByCell, layout.cells),
            false => (
                FastDeposit::detect().map_or(Gaps::Counted, Gaps::Extracted),
                layout.pieces() + layout.gaps(),
            ),
        };
        Self {
            grid,
            open: u64::of(layout.open),
            pieces: layout.pieces(),
            gaps: layout.gaps(),
            kinds,
            spots,
            tokens,
            code_mask: codes.iter().fold(0, |mask, code| mask | low_bits(code.length as usize) as u8),
            form,
            gap_bits: gap_bits as u32,
            is_folded: mirror.is_some(),
            word: std::marker::PhantomData,
        }
    }

    #[cfg(test)]
    pub(super) fn compact(self, pext: Option<FastDeposit>) -> Self {
        Self {
            form: pext.map_or(Gaps::Counted, Gaps::Extracted),
            gap_bits: (self.pieces + self.gaps) as u32,
            ..self
        }
    }

    fn index(piece: Placed) -> SpotIndex {
        SpotIndex::from(piece.kind) * CELLS as SpotIndex + SpotIndex::from(piece.cell)
    }

    #[inline(always)]
    fn spot(&self, index: SpotIndex) -> &Spot {
        &self.spots[index as usize]
    }

    /// Unpacks a key, without a branch on what it holds.
    #[inline(always)]
    fn read(&self, key: W, view: &mut View<W>, form: Gaps) {
        let (mut gaps, mut codes) = (key.low(), key >> self.gap_bits);
        if let Gaps::ByCell = form {
            (view.codes, view.empty) = (codes, gaps & self.open);
            let (mut free, mut firsts, mut start) = (self.open ^ view.empty, 0, 0);
            for entry in &mut view.pieces[..self.pieces] {
                let (cell, [token, _]) =
                    (free.trailing_zeros(), &self.tokens[usize::from(codes.low() as u8 & self.code_mask)]);
                *entry = Entry { spot: token.first_spot + cell, start };
                (firsts, free) = (firsts | 1 << cell, free ^ token.shape << cell);
                (codes, start) = (codes >> token.length, start + token.length);
            }
            (view.firsts, view.pieces[self.pieces].start) = (firsts, start);
            return;
        }
        view.codes = codes;
        let (mut free, mut tokens, mut empty, mut count, mut start) = (self.open, 0, 0, 0_u8, 0);
        for _ in 0..self.pieces + self.gaps {
            let (is_gap, cell) = (gaps & 1, free.trailing_zeros());
            let token = &self.tokens[usize::from(codes.low() as u8 & self.code_mask)][is_gap as usize];
            view.pieces[usize::from(count)] = Entry { spot: token.first_spot + cell, start };
            (tokens, empty, free) = (tokens | 1 << cell, empty | is_gap << cell, free ^ token.shape << cell);
            (gaps, codes, start) = (gaps >> 1, codes >> token.length, start + token.length);
            count += 1 - is_gap as u8;
        }
        view.pieces[usize::from(count)].start = start;
        (view.firsts, view.empty) = (tokens ^ empty, empty);
    }

    /// The view of some pieces that come in any order.
    #[inline(always)]
    fn gather(
        &self,
        pieces: impl Iterator<Item = SpotIndex>,
        by_cell: &mut [PrefixCode; CELLS],
        view: &mut View<W>,
    ) {
        let (mut firsts, mut empty) = (0, self.open);
        for piece in pieces {
            let Spot { covered, code, .. } = *self.spot(piece);
            by_cell[usize::from(cell_of(piece))] = code;
            (firsts, empty) = (firsts | 1 << cell_of(piece), empty ^ covered);
        }
        (view.firsts, view.empty) = (firsts, empty);
        let (mut codes, mut end) = (W::from(0), 0);
        for Entry { start, .. } in &mut view.pieces[1..=self.pieces] {
            let code = by_cell[firsts.trailing_zeros() as usize % CELLS];
            (codes, end) = (codes | W::from(code.bits.into()) << end, end + code.length);
            (*start, firsts) = (end, firsts & firsts.wrapping_sub(1));
        }
        view.codes = codes;
    }

    #[inline(always)]
    fn key(&self, firsts: u64, empty: u64, codes: W, form: Gaps) -> W {
        let gaps = match form {
            Gaps::ByCell => empty,
            Gaps::Extracted(pext) => pext.extract(empty, firsts | empty),
            Gaps::Counted => {
                let (mut rest, mut gaps) = (empty, 0);
                for _ in 0..self.gaps {
                    gaps |= 1 << ((firsts | empty) & rest.wrapping_sub(1) & !rest).count_ones();
                    rest &= rest.wrapping_sub(1);
                }
                gaps
            }
        };
        codes << self.gap_bits | gaps.into()
    }

    #[inline(always)]
    fn lift(&self, view: &View<W>, piece: SpotIndex) -> Lifted<W> {
        let (from, spot) = (cell_of(piece), self.spot(piece));
        let start = view.start(from);
        let above = view.codes >> start;
        let codes = view.codes ^ (above ^ above >> spot.code.length) << start;
        Lifted { from, firsts: view.firsts ^ 1 << from, room: view.empty | spot.covered, codes }
    }

    #[inline(always)]
    fn put(&self, view: &View<W>, lifted: Lifted<W>, piece: SpotIndex, form: Gaps) -> W {
        let (to, Spot { covered, code, .. }) = (cell_of(piece), *self.spot(piece));
        let start = view.start(to) - code.length * u32::from(to > lifted.from);
        let above = lifted.codes >> start;
        let codes = lifted.codes ^ (above ^ (above << code.length | u64::from(code.bits).into())) << start;
        self.key(lifted.firsts | 1 << to, lifted.room ^ covered, codes, form)
    }

    #[inline(always)]
    fn expand_all<const N: usize, const FOLDED: bool>(
        &self,
        parents: &[Key<N>],
        children: &mut Vec<Key<N>>,
        goals: &mut Vec<Key<N>>,
        form: Gaps,
    ) {
        let (mut view, mut image) = (View::<W>::new(), View::<W>::new());
        let (mut movable, mut by_cell) = ([0; CELLS], [PrefixCode::default(); CELLS]);
        let (mut lot, mut made) = ([[0; N]; LOT], 0);
        for parent in parents {
            self.read(W::unpack(parent), &mut view, form);
            let (pieces, mut count, mut away) =
                (view.pieces[..self.pieces].iter().map(|entry| entry.spot), 0, 0);
            for piece in pieces.clone() {
                let spot = self.spot(piece);
                movable[count % CELLS] = piece;
                count +=
                    usize::from(spot.needs.iter().fold(false, |can, needs| can | (needs & !view.empty == 0)));
                away += u32::from(spot.is_away);
            }
            if FOLDED {
                self.gather(pieces.map(|piece| self.spot(piece).image), &mut by_cell, &mut image);
            }
            for &piece in &movable[..count] {
                let (kind, lifted) = (&self.kinds[piece as usize / CELLS], self.lift(&view, piece));
                let mirrored = if FOLDED { self.lift(&image, self.spot(piece).image) } else { lifted };
                let reach = self.grid.reach(lifted.from, kind.outline.fits(lifted.room));
                for to in reach.each() {
                    let moved = piece - SpotIndex::from(lifted.from) + SpotIndex::from(to);
                    let mut key = self.put(&view, lifted, moved, form);
                    if FOLDED {
                        key = key.min(self.put(&image, mirrored, self.spot(moved).image, form));
                    }
                    lot[made % LOT] = key.pack();
                    made += 1;
                }
                if reach & kind.home != 0 && away == 1 {
                    goals.push(lot[made - (reach & !(kind.home - 1)).count_ones() as usize]);
                }
                if made > LOT - CELLS {
                    children.extend_from_slice(&lot[..std::mem::take(&mut made)]);
                }
            }
        }
        children.extend_from_slice(&lot[..made]);
    }
}

impl<W: Word, const N: usize> Graph<Key<N>> for Sequence<W> {
    fn expand(
        &self,
        _: Direction,
        parents: &[Key<N>],
        children: &mut Vec<Key<N>>,
        goals: Option<&mut Vec<Key<N>>>,
    ) {
        let mut unwanted = Vec::new();
        let goals = goals.unwrap_or(&mut unwanted);
        accelerated(
            #[inline(always)]
            // Each arm has its form as a constant, and so is compiled for it alone.
            || match (self.is_folded, self.form) {
                (true, Gaps::ByCell) => self.expand_all::<N, true>(parents, children, goals, Gaps::ByCell),
                (false, Gaps::ByCell) => self.expand_all::<N, false>(parents, children, goals, Gaps::ByCell),
                (true, Gaps::Extracted(pext)) => {
                    self.expand_all::<N, true>(parents, children, goals, Gaps::Extracted(pext))
                }
                (false, Gaps::Extracted(pext)) => {
                    self.expand_all::<N, false>(parents, children, goals, Gaps::Extracted(pext))
                }
                (true, Gaps::Counted) => self.expand_all::<N, true>(parents, children, goals, Gaps::Counted),
                (false, Gaps::Counted) => {
                    self.expand_all::<N, false>(parents, children, goals, Gaps::Counted)
                }
            },
        );
    }
}

impl<W: Word, const N: usize> Kernel<N> for Sequence<W> {
    fn encode(&self, placement: &[Placed]) -> Key<N> {
        let (mut view, mut by_cell) = (View::new(), [PrefixCode::default(); CELLS]);
        let keys = [false, true].map(|is_mirrored| {
            let pieces = placement.iter().map(|&piece| Self::index(piece));
            let pieces = pieces.map(|piece| if is_mirrored { self.spot(piece).image } else { piece });
            self.gather(pieces, &mut by_cell, &mut view);
            self.key(view.firsts, view.empty, view.codes, self.form)
        });
        keys[0].min(keys[1]).pack()
    }

    fn decode(&self, key: &Key<N>) -> Placement {
        let mut view = View::new();
        self.read(W::unpack(key), &mut view, self.form);
        let placed = |&Entry { spot: piece, .. }: &Entry| Placed {
            cell: cell_of(piece),
            kind: (piece as usize / CELLS) as u8,
        };
        view.pieces[..self.pieces].iter().map(placed).collect()
    }

    fn is_folded(&self) -> bool {
        self.is_folded
    }
}
