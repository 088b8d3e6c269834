//! Any box, as a field of bits for each piece: which of its places it is at.
//!
//! A car has five places at most, so a board of Rush Hour fits one word. Alike pieces are kept in ascending order.

use std::ops::Range;

use fewest_encoding::cpu::accelerated;
use fewest_parallel::Key;
use fewest_space::{ColdSort, Direction, Graph};

use super::Kernel;
use crate::Metric;
use crate::grid::{Cells, Grid, Outline};
use crate::layout::{Layout, Placed, Placement};

/// Where a piece is in a key. The top bit of each word stays clear.
#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline(always)]
    fn get<const N: usize>(self, key: &Key<N>) -> u8 {
        (key[self.word % N] >> self.shift & self.mask) as u8
    }

    #[inline(always)]
    fn set<const N: usize>(self, key: &mut Key<N>, value: u8) {
        key[self.word % N] ^= u64::from(self.get(key) ^ value) << self.shift;
    }
}

/// A field for each piece, kind by kind.
fn fields(layout: &Layout) -> impl Iterator<Item = Field> {
    let widths =
        layout.kinds.iter().map(|kind| (kind.places.count_ones().next_power_of_two().ilog2(), kind.count));
    widths.flat_map(|(bits, count)| std::iter::repeat_n(bits, count)).scan((0, 0), |(word, end), bits| {
        if *end + bits > 63 {
            (*word, *end) = (*word + 1, 0);
        }
        *end += bits;
        Some(Field { word: *word, shift: *end - bits, mask: (1 << bits) - 1 })
    })
}

pub(super) fn words(layout: &Layout) -> usize {
    fields(layout).last().map_or(1, |field| field.word + 1)
}

/// One kind at one place.
#[derive(Clone, Copy)]
struct Spot<C> {
    covered: C,
    /// The cells that some step would newly cover.
    ahead: C,
    cell: u8,
    is_away: bool,
}

struct Kind<C> {
    /// Its pieces.
    alike: Range<usize>,
    outline: Outline<C>,
    /// Its places, if they lie in one line along which a move goes any distance, as a car's do.
    lane: Option<C>,
    home: Option<u8>,
    /// The value of the field for each cell.
    values: [u8; 256],
}

struct Piece {
    field: Field,
    kind: usize,
    /// Where the spots of its kind begin, in the order of the field's values.
    first_spot: usize,
}

pub(super) struct Fields<C, const N: usize> {
    grid: Grid<C>,
    open: C,
    kinds: Vec<Kind<C>>,
    pieces: Vec<Piece>,
    spots: Vec<Spot<C>>,
}

impl<C: Cells, const N: usize> Fields<C, N> {
    pub(super) fn new(layout: &Layout) -> Self {
        let (grid, mut fields) = (layout.grid.narrowed::<C>(), fields(layout));
        let (mut kinds, mut pieces, mut spots) = (Vec::new(), Vec::new(), Vec::new());
        for kind in &layout.kinds {
            let (shape, places, first_spot, mut values) =
                (C::of(kind.shape), C::of(kind.places), spots.len(), [0; 256]);
            for (value, cell) in places.each().enumerate() {
                let (covered, steps) = (shape << cell.into(), (grid.around(C::at(cell)) & places).each());
                let ahead = steps.fold(covered, |cells, to| cells | shape << to.into()) ^ covered;
                spots.push(Spot {
                    covered,
                    ahead,
                    cell,
                    is_away: kind.home.is_some_and(|home| home != cell),
                });
                values[usize::from(cell)] = value as u8;
            }
            let alike = pieces.len()..pieces.len() + kind.count;
            pieces.extend(fields.by_ref().take(kind.count).map(|field| Piece {
                field,
                kind: kinds.len(),
                first_spot,
            }));
            let is_straight =
                [grid.across(places), grid.along(places)].iter().any(|&near| near & places == C::NONE);
            let lane = (is_straight && grid.metric != Metric::Step).then_some(places);
            kinds.push(Kind {
                alike,
                lane,
                outline: Outline::new(places, &kind.offsets),
                home: kind.home,
                values,
            });
        }
        Self { grid, open: C::of(layout.open), kinds, pieces, spots }
    }

    #[inline(always)]
    fn spot(&self, piece: &Piece, key: &Key<N>) -> &Spot<C> {
        &self.spots[piece.first_spot + usize::from(piece.field.get(key))]
    }

    /// The key after the piece at `index` has gone to a cell, and past the alike ones on its way.
    #[inline(always)]
    fn moved(&self, mut key: Key<N>, kind: &Kind<C>, mut index: usize, to: u8) -> Key<N> {
        let (Kind { alike, values, .. }, field) = (kind, |index: usize| self.pieces[index].field);
        let value = values[usize::from(to)];
        field(index).set(&mut key, value);
        loop {
            let passed = match index {
                _ if index > alike.start && field(index - 1).get(&key) > value => index - 1,
                _ if index + 1 < alike.end && field(index + 1).get(&key) < value => index + 1,
                _ => return key,
            };
            let other = field(passed).get(&key);
            field(index).set(&mut key, other);
            field(passed).set(&mut key, value);
            index = passed;
        }
    }

    #[inline(always)]
    fn expand_all(&self, parents: &[Key<N>], children: &mut Vec<Key<N>>, goals: &mut Vec<Key<N>>) {
        let (mut aheads, mut movable) = (vec![C::NONE; self.pieces.len()], [0_u8; 256]);
        for parent in parents {
            let (mut empty, mut away, mut count) = (self.open, 0, 0);
            for (piece, ahead) in self.pieces.iter().zip(&mut aheads) {
                let spot = self.spot(piece, parent);
                (empty, away, *ahead) = (empty ^ spot.covered, away + u32::from(spot.is_away), spot.ahead);
            }
            // No branch on whether a piece may move, which is a coin toss.
            for (index, &ahead) in aheads.iter().enumerate() {
                movable[count % 256] = index as u8;
                count += usize::from(ahead & empty != C::NONE);
            }
            for index in movable[..count].iter().copied().map(usize::from) {
                let piece = &self.pieces[index];
                let (kind, spot, field) = (&self.kinds[piece.kind], self.spot(piece, parent), piece.field);
                let fits = kind.outline.fits(empty | spot.covered);
                let reach = match kind.lane {
                    Some(lane) => (lane ^ fits).between(spot.cell) & lane ^ C::at(spot.cell),
                    None => self.grid.reach(spot.cell, fits),
                };
                if kind.alike.len() > 1 {
                    for to in reach.each() {
                        children.push(self.moved(*parent, kind, index, to));
                    }
                    continue;
                }
                for to in reach.each() {
                    let mut child = *parent;
                    field.set(&mut child, kind.values[usize::from(to)]);
                    children.push(child);
                }
                if let Some(home) = kind.home.filter(|&home| reach.has(home) && away == 1) {
                    goals.push(self.moved(*parent, kind, index, home));
                }
            }
        }
    }
}

impl<C: Cells, const N: usize> Graph<Key<N>> for Fields<C, N> {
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
            || self.expand_all(parents, children, goals),
        );
    }
}

impl<C: Cells, const N: usize> Kernel<N> for Fields<C, N> {
    fn encode(&self, placement: &[Placed]) -> Key<N> {
        let (mut by_kind, mut key) = (Placement::from_slice(placement), [0; N]);
        by_kind.cold_sort_by_key(|placed| (placed.kind, placed.cell));
        for (piece, placed) in self.pieces.iter().zip(by_kind) {
            piece.field.set(&mut key, self.kinds[piece.kind].values[usize::from(placed.cell)]);
        }
        key
    }

    fn decode(&self, key: &Key<N>) -> Placement {
        let placed = |piece: &Piece| Placed { cell: self.spot(piece, key).cell, kind: piece.kind as u8 };
        let mut placement: Placement = self.pieces.iter().map(placed).collect();
        placement.sort_unstable();
        placement
    }
}
