//! A hash that is the same for all symmetric images of a position, and that a move updates in a few vector additions.
//!
//! A Zobrist hash adds a random term for what each cell holds. Here there are eight such sums, each over the images
//! under one coset of symmetries. A symmetry only permutes the sums, so any symmetric function of them is invariant,
//! and no image is ever made. Where a position is as far from the goal as its inverse, each term is also symmetric in
//! its cell and its label, which covers the inverse for free. Positions that collide only cost time.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use crate::Cells;
use crate::group::Permutation;
use crate::group::pieces::Pieces;
use crate::group::symmetry::Symmetries;

const LANES: usize = 8;
/// Up to this many moves in a row that change the same pieces, such as the turns of a face, are hashed together.
pub(crate) const BUNDLE: usize = 4;

/// The sums of a position, or what something adds to them.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Sums([u16; LANES]);

/// What each move of a bundle adds, in one cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct Changes([Sums; BUNDLE]);

impl Sums {
    #[inline(always)]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane].wrapping_add(other.0[lane])))
    }

    fn negated(self) -> Self {
        Self(self.0.map(u16::wrapping_neg))
    }

    /// The hash.
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        // Two lanes to a word, which is how a vector multiplies them.
        let square = |sum: u64| (sum & 0xFFFF_FFFF) * ((sum ^ 0x9E37_79B9) & 0xFFFF_FFFF);
        let spread = self.0.map(|sum| u32::from(sum).wrapping_mul(0x85EB_CA6B));
        let total = bytemuck::cast::<_, [u64; LANES / 2]>(spread)
            .into_iter()
            .fold(0_u64, |total, pair| total.wrapping_add(square(pair)).wrapping_add(square(pair >> 32)));
        (total ^ total >> 32).wrapping_mul(0xBF58_476D_1CE4_E5B9)
    }
}

/// Moves that are hashed together.
pub(crate) struct Bundle {
    pub(crate) moves: Range<usize>,
    /// The first cell of each piece that they change, and where the changes for its labels begin.
    pieces: Vec<(u8, u32)>,
}

pub(crate) struct Hasher {
    /// The first cell of each piece, and the piece's term by the label there.
    terms: Vec<(usize, Vec<Sums>)>,
    pub(crate) bundles: Vec<Bundle>,
    changes: Vec<Changes>,
}

/// For each piece and each label that its first cell can have, the labels of all its cells.
type Contents = Vec<BTreeMap<u8, Vec<u8>>>;

impl Hasher {
    pub(crate) fn new(
        goal: &[u8],
        moves: &[Permutation],
        symmetries: &Symmetries,
        covers_inverse: bool,
    ) -> Self {
        let mut pieces = Pieces::new(moves).0.concat();
        let contents = contents(&pieces, goal, moves).unwrap_or_else(|| {
            pieces = pieces.concat().into_iter().map(|cell| vec![cell]).collect();
            contents(&pieces, goal, moves).expect("a lone cell's label is all its content")
        });
        let (count, cosets) = symmetries.cosets(LANES);
        let term = |cell: usize, label: u8| {
            let mut sums = Sums::default();
            for (symmetry, &coset) in symmetries.all.iter().zip(&cosets) {
                let (cell, label) = (symmetry.cells[cell], symmetry.labels[usize::from(label)]);
                let pair = if covers_inverse { [cell.min(label), cell.max(label)] } else { [cell, label] };
                for round in 0..LANES / count {
                    let sum = &mut sums.0[round * count + coset];
                    *sum = sum.wrapping_add(random(u32::from_le_bytes([pair[0], pair[1], round as u8, 1])));
                }
            }
            sums
        };
        let terms_of = |(cells, contents): (&Vec<usize>, &BTreeMap<u8, Vec<u8>>)| {
            let mut terms = vec![Sums::default(); goal.len()];
            for (&first, labels) in contents {
                terms[usize::from(first)] = cells
                    .iter()
                    .zip(labels)
                    .fold(Sums::default(), |sums, (&cell, &label)| sums.plus(term(cell, label)));
            }
            (cells[0], terms)
        };
        let mut hasher = Self {
            terms: pieces.iter().zip(&contents).map(terms_of).collect(),
            bundles: Vec::new(),
            changes: Vec::new(),
        };
        for alike in
            moves.chunk_by(|one, other| one.moved().eq(other.moved())).flat_map(|alike| alike.chunks(BUNDLE))
        {
            hasher.add_bundle(alike, &pieces, &contents);
        }
        hasher
    }

    fn add_bundle(&mut self, moves: &[Permutation], pieces: &[Vec<usize>], contents: &Contents) {
        let (first, places) = (self.bundles.last().map_or(0, |bundle| bundle.moves.end), places(pieces));
        let mut bundle = Bundle { moves: first..first + moves.len(), pieces: Vec::new() };
        let mut offsets = HashMap::default();
        for (turn, effect) in moves.iter().enumerate() {
            for (to, cells) in
                pieces.iter().enumerate().filter(|(_, cells)| effect.source(cells[0]) != cells[0])
            {
                let (from, side) = places[effect.source(cells[0])];
                let offset = *offsets.entry(from).or_insert_with(|| {
                    let offset = self.changes.len();
                    self.changes.resize(offset + self.terms[0].1.len(), Default::default());
                    bundle.pieces.push((pieces[from][0] as u8, offset as u32));
                    offset
                });
                for (&label, labels) in &contents[from] {
                    self.changes[offset + usize::from(label)].0[turn] = self.terms[to].1
                        [usize::from(labels[side])]
                    .plus(self.terms[from].1[usize::from(label)].negated());
                }
            }
        }
        self.bundles.push(bundle);
    }

    #[inline(always)]
    pub(crate) fn sums(&self, position: &[u8]) -> Sums {
        self.terms
            .iter()
            .fold(Sums::default(), |sums, (cell, terms)| sums.plus(terms[usize::from(position[*cell])]))
    }

    /// The sums after each move of a bundle.
    #[inline(always)]
    pub(crate) fn after<const N: usize>(
        &self,
        bundle: &Bundle,
        position: &Cells<N>,
        sums: Sums,
    ) -> [Sums; BUNDLE] {
        let (mut all, changes): ([u16; BUNDLE * LANES], _) =
            (bytemuck::cast([sums; BUNDLE]), &self.changes[..]);
        for &(cell, offset) in &bundle.pieces {
            let change: &[u16; BUNDLE * LANES] =
                bytemuck::cast_ref(&changes[offset as usize + usize::from(position.get(cell))]);
            all = std::array::from_fn(|lane| all[lane].wrapping_add(change[lane]));
        }
        bytemuck::cast(all)
    }

    /// Tells this hash from any other, for the files that depend on it.
    pub(crate) fn checksum(&self) -> u32 {
        let keys: Vec<u64> = self.terms.iter().flat_map(|(_, terms)| terms).map(|term| term.key()).collect();
        crc32fast::hash(bytemuck::cast_slice(&keys))
    }
}

pub(super) fn random(seed: u32) -> u16 {
    let mixed = u64::from(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    ((mixed ^ mixed >> 32).wrapping_mul(0x94D0_49BB_1331_11EB) >> 48) as u16
}

/// The piece of each cell, and its place there.
fn places(pieces: &[Vec<usize>]) -> Vec<(usize, usize)> {
    let mut places = vec![(0, 0); 256];
    for (piece, cells) in pieces.iter().enumerate() {
        cells.iter().enumerate().for_each(|(side, &cell)| places[cell] = (piece, side));
    }
    places
}

/// `None` if a first label does not always tell the others.
pub(super) fn contents(pieces: &[Vec<usize>], goal: &[u8], moves: &[Permutation]) -> Option<Contents> {
    let (places, undos): (_, Vec<Permutation>) =
        (places(pieces), moves.iter().map(Permutation::inverse).collect());
    let mut pending: Vec<(usize, Vec<u8>)> =
        pieces.iter().map(|cells| cells.iter().map(|&cell| goal[cell]).collect()).enumerate().collect();
    let mut contents = vec![BTreeMap::new(); pieces.len()];
    while let Some((piece, labels)) = pending.pop() {
        if let Some(known) = contents[piece].insert(labels[0], labels.clone()) {
            (known == labels).then_some(())?;
            continue;
        }
        for (effect, undo) in
            moves.iter().zip(&undos).filter(|(effect, _)| effect.source(pieces[piece][0]) != pieces[piece][0])
        {
            let (to, _) = places[undo.source(pieces[piece][0])];
            pending
                .push((to, pieces[to].iter().map(|&cell| labels[places[effect.source(cell)].1]).collect()));
        }
    }
    Some(contents)
}
