//! A hash that is the same for a whole double coset, and for its symmetric images and their inverses.
//!
//! An anchor is a piece of a face, from which the face's cells are counted round. A lane has one anchor on the first
//! axis for the cells, and one on the last axis for the labels, and sums a random term for what each piece holds as
//! those two see it. A turn at either end only permutes the 64 lanes, as a symmetry does, so any symmetric function of
//! them is invariant and no position is ever normalised.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fewest_encoding::Lanes;
use fewest_encoding::cpu::Width;

use super::{AXES, Axis, CELLS, FACES, TURNS};
use crate::Cells;
use crate::filters::hash::{contents, random};
use crate::group::symmetry::Symmetries;
use crate::group::{Permutation, Pieces};

const ANCHORS: usize = 8;
const FACE_PIECES: usize = 8;
/// The terms of one pair of axes fit the first cache.
const TERMS: usize = 512;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Table([Lanes; TERMS]);

/// Where the terms of a piece begin, and the cell whose label chooses among them.
#[derive(Clone, Copy)]
struct Source {
    first: u16,
    cell: u8,
}

impl Source {
    #[inline(always)]
    fn place(self, position: &Cells<CELLS>) -> usize {
        (usize::from(self.first) + usize::from(position.get(self.cell))) % TERMS
    }
}

/// The pieces of an axis, which its faces sum apart.
struct Sources {
    still: Vec<Source>,
    /// The sources of the pieces of each turn of each face.
    cells: Cells<CELLS>,
    firsts: [u16; CELLS],
}

pub(super) struct Terms {
    /// By the last axis, and then by the first.
    tables: Vec<Table>,
    sources: Vec<Sources>,
    pieces: Vec<Source>,
    /// Each label's number within its family.
    numbers: Cells<CELLS>,
}

/// The sums of a position after each turn of each face. The first face's include the pieces that stay.
#[derive(Clone, Copy)]
pub(super) struct TurnSums([Lanes; FACES * TURNS]);

impl TurnSums {
    /// The hash after a syllable.
    #[inline(always)]
    pub(super) fn key(&self, [one, other]: [usize; FACES], width: Width) -> u64 {
        self.0[one % TURNS].plus(self.0[TURNS + other % TURNS]).unordered_hash(width)
    }
}

/// Numbers the orbits of `count` items. `images` lists where an item can go.
fn orbits(count: usize, images: impl Fn(usize, &mut Vec<usize>)) -> Vec<usize> {
    let (mut numbers, mut next, mut pending) = (vec![None; count], 0, Vec::new());
    for first in 0..count {
        let is_new = numbers[first].is_none();
        pending.push(first);
        while let Some(item) = pending.pop() {
            if numbers[item].is_none() {
                numbers[item] = Some(next);
                images(item, &mut pending);
            }
        }
        next += usize::from(is_new);
    }
    numbers.into_iter().flatten().collect()
}

/// How the anchors see the cells.
struct Views {
    /// The anchors of each axis.
    anchors: Vec<Range<usize>>,
    /// For each anchor and cell, a number that turns of the anchor's axis keep.
    views: Vec<usize>,
    count: usize,
    /// For each two such numbers, one that symmetries and their exchange keep too.
    pairs: Vec<usize>,
}

impl Views {
    fn new(axes: &[Axis], family: &[Vec<usize>], symmetries: &Symmetries) -> Option<Self> {
        let (mut all, mut anchors) = (Vec::new(), Vec::new());
        for axis in axes {
            let first = all.len();
            for turns in &axis.faces {
                let moved = family.iter().filter(|piece| turns[1].source(piece[0]) != piece[0]);
                all.extend(moved.map(|piece| (axis, &turns[1], piece)));
            }
            anchors.push(first..all.len());
        }
        anchors.iter().all(|anchors| (1..=ANCHORS).contains(&anchors.len())).then_some(())?;
        let cells = all[0].1.sources().len();
        let carried = |map: &[u8], anchor: usize| {
            let (_, face, piece) = all[anchor];
            all.iter().position(|(_, other, cells)| {
                cells.contains(&map[piece[0]].into())
                    && face.moved().all(|cell| other.sources()[usize::from(map[cell])] != map[cell])
            })
        };
        let turned = |anchor: usize| {
            let turns = all[anchor].0.faces.iter().flatten().map(Permutation::sources);
            turns.map(|turn| Some((carried(turn, anchor)?, turn))).collect::<Option<Vec<_>>>()
        };
        let turned = (0..all.len()).map(turned).collect::<Option<Vec<_>>>()?;
        let views = orbits(all.len() * cells, |item, images| {
            let turns = turned[item / cells].iter();
            images.extend(turns.map(|(anchor, turn)| anchor * cells + usize::from(turn[item % cells])));
        });
        let (count, mut mirrored) = (views.iter().max()? + 1, Vec::new());
        for symmetry in &symmetries.all {
            let mut images = vec![0; count];
            for anchor in 0..all.len() {
                let image = &views[carried(&symmetry.cells, anchor)? * cells..];
                for (&view, &cell) in views[anchor * cells..].iter().zip(&symmetry.cells) {
                    images[view] = image[usize::from(cell)];
                }
            }
            mirrored.push(images);
        }
        let pairs = orbits(count * count, |pair, images| {
            let (one, other) = (pair / count, pair % count);
            images.push(other * count + one);
            images.extend(mirrored.iter().map(|image| image[one] * count + image[other]));
        });
        let views = views.chunks(cells).flat_map(|row| (0..CELLS).map(|cell| row[cell % cells])).collect();
        Some(Self { anchors, views, count, pairs })
    }

    /// The term of a piece whose cells hold these labels, in each lane of two axes.
    fn term(&self, [first, last]: [usize; 2], cells: &[usize], labels: &[u8]) -> Lanes {
        let mut lanes = Lanes::default();
        for (row, one) in lanes.0.chunks_mut(ANCHORS).zip(self.anchors[first].clone()) {
            for (lane, other) in row.iter_mut().zip(self.anchors[last].clone()) {
                let pair = |(cell, &label): (&usize, &u8)| {
                    let views =
                        [one * CELLS + cell, other * CELLS + usize::from(label)].map(|at| self.views[at]);
                    self.pairs[views[0] * self.count + views[1]]
                };
                *lane = random(cells.iter().zip(labels).map(pair).min().unwrap_or(0) as u32 + 1) as u8;
            }
        }
        lanes
    }
}

impl Terms {
    /// `None` if the pieces are too many.
    pub(super) fn new(
        axes: &[Axis],
        moves: &[Permutation],
        pieces: &Pieces,
        symmetries: &Symmetries,
    ) -> Option<Self> {
        let views = pieces.0.iter().find_map(|family| Views::new(axes, family, symmetries))?;
        let (mut numbers, mut firsts, mut used, mut widest) = ([0; CELLS], Vec::new(), 0, 0);
        for family in &pieces.0 {
            let labels = family.concat();
            (0..).zip(&labels).for_each(|(number, &label)| numbers[label] = number);
            firsts.extend((0..family.len()).map(|piece| used + piece * labels.len()));
            (used, widest) = (used + family.len() * labels.len(), widest.max(labels.len()));
        }
        // The terms past those in use are zeros, which pad a small face.
        (used + widest <= TERMS).then_some(())?;
        let (pieces, goal) = (pieces.0.concat(), Permutation::identity(moves[0].sources().len()));
        let (contents, mut tables) =
            (contents(&pieces, goal.sources(), moves)?, bytemuck::zeroed_vec(AXES * AXES));
        for (place, Table(terms)) in tables.iter_mut().enumerate() {
            for ((cells, contents), first) in pieces.iter().zip(&contents).zip(&firsts) {
                for (&label, labels) in contents {
                    terms[first + usize::from(numbers[usize::from(label)])] =
                        views.term([place % AXES, place / AXES], cells, labels);
                }
            }
        }
        let read = |turn: &Permutation, is_read: &dyn Fn(usize) -> bool| -> Vec<Source> {
            let chosen = pieces.iter().zip(&firsts).filter(|(cells, _)| is_read(cells[0]));
            chosen
                .map(|(cells, &first)| Source { first: first as u16, cell: turn.sources()[cells[0]] })
                .collect()
        };
        let sources = |axis: &Axis| {
            let mut turned = [[[Source { first: used as u16, cell: 0 }; FACE_PIECES]; TURNS]; FACES];
            for (turned, turns) in turned.iter_mut().zip(&axis.faces) {
                for (turned, turn) in turned.iter_mut().zip(turns) {
                    let sources = read(turn, &|cell| turns[1].source(cell) != cell);
                    turned.get_mut(..sources.len())?.copy_from_slice(&sources);
                }
            }
            let still = read(&goal, &|cell| axis.faces.iter().all(|turns| turns[1].source(cell) == cell));
            let turned = turned.as_flattened().as_flattened();
            Some(Sources {
                still,
                cells: Cells(from_fn(|at| turned[at].cell)),
                firsts: from_fn(|at| turned[at].first),
            })
        };
        Some(Self {
            tables,
            sources: axes.iter().map(sources).collect::<Option<_>>()?,
            pieces: read(&goal, &|_| true),
            numbers: Cells(numbers),
        })
    }

    /// The hash of a position between two axes.
    pub(super) fn key(&self, position: &Cells<CELLS>, [first, last]: [usize; 2], width: Width) -> u64 {
        let (Table(terms), position) =
            (&self.tables[last * AXES + first], &self.numbers.shuffled(width.avx2(), position));
        let sum = |sum: Lanes, source: &Source| sum.plus(terms[source.place(position)]);
        self.pieces.iter().fold(Lanes::default(), sum).unordered_hash(width)
    }

    /// The sums after each turn of `axis`, between each of the axes that follow it and the last.
    #[inline(always)]
    pub(super) fn after(
        &self,
        position: &Cells<CELLS>,
        [axis, last]: [usize; 2],
        width: Width,
    ) -> [TurnSums; 2] {
        let [Table(one), Table(other)] = [1, 2].map(|step| &self.tables[last * AXES + (axis + step) % AXES]);
        let Sources { still, cells, firsts } = &self.sources[axis];
        let position = &self.numbers.shuffled(width.avx2(), position);
        let (labels, mut places) = (position.shuffled(width.avx2(), cells), *firsts);
        for (place, label) in places.iter_mut().zip(labels.0) {
            *place += u16::from(label);
        }
        let plus = |[first, second]: [Lanes; 2], place: usize| {
            [first.plus(one[place % TERMS]), second.plus(other[place % TERMS])]
        };
        let mut base = [Lanes::default(); 2];
        for source in still {
            base = plus(base, source.place(position));
        }
        let mut sums = [TurnSums([Lanes::default(); FACES * TURNS]); 2];
        for (turn, places) in places.as_chunks::<FACE_PIECES>().0.iter().enumerate() {
            let mut totals = if turn < TURNS { base } else { [Lanes::default(); 2] };
            for &place in places {
                totals = plus(totals, place.into());
            }
            [sums[0].0[turn], sums[1].0[turn]] = totals;
        }
        sums
    }

    pub(super) fn checksum(&self) -> u32 {
        let keys: Vec<u64> = self
            .tables
            .iter()
            .flat_map(|table| table.0)
            .map(|term| term.unordered_hash(Width::Plain))
            .collect();
        crc32fast::hash(bytemuck::cast_slice(&keys))
    }
}
