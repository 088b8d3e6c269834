//! Numbers the regions of a grid that is whole in memory, on several threads.
//!
//! Rows become bits, and the pieces of each [band](crate::band) are the nodes of a union-find. Each thread joins the
//! pieces of a strip of bands, one thread joins the strips and numbers the regions, and all write the labels.

use std::hint::select_unpredictable;
use std::num::NonZeroUsize;
use std::ops::Range;

use fewest_encoding::cpu::{Avx2, accelerated};
use fewest_encoding::{equal_bytes, ones};
use fewest_space::{Limit, Memory, Pages, ThreadLimit};

use crate::Neighbours;
use crate::band::{Band, Edge, for_each_touching, merge_rows};
use crate::bits::{Rightwards, words_for};
use crate::label_rows::write_rows;

/// Fewer cells than this do not pay for a thread.
const CELLS_PER_THREAD: usize = 1 << 16;

/// The marked cells, with an empty row below if the last band lacks one.
struct Grid<'a> {
    bits: &'a [u64],
    words: usize,
    neighbours: Neighbours,
    /// The first node of each band's pieces that reach its upper row, then of its others; and the number of nodes.
    /// So nodes are in the order of their first cells.
    firsts: Vec<u32>,
}

/// One band, taken apart.
#[derive(Default)]
struct Pieces {
    band: Vec<Band>,
    /// The node of each piece from left to right.
    nodes: Vec<u32>,
}

/// Runs `work` on each task.
fn spread<T: Send>(threads: &ThreadLimit, tasks: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
    let _permit = threads.permit();
    threads.share(tasks.collect::<Vec<_>>().into_iter(), |share| share.for_each(&work));
}

#[inline(always)]
fn pack(cells: &[u8], bits: &mut [u64]) {
    let (whole, rest) = cells.as_chunks::<64>();
    for (cells, word) in whole.iter().zip(&mut *bits) {
        *word = !equal_bytes(cells.as_chunks().0, 0);
    }
    bits[whole.len()] = rest.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(cell != 0));
}

/// For each word, the ends of all pieces and of those that reach the upper row.
#[inline(always)]
fn ends(band: &[Band]) -> impl Iterator<Item = (u64, u64)> {
    let mut from_top = Rightwards::default();
    band.iter().map(move |band| (band.ends, from_top.first_stop(band.top, band.ends)))
}

/// Joins two nodes under the earlier root (Rem's method). `parents` begins at the node `first`.
#[inline(always)]
fn join(parents: &mut [u32], first: u32, mut upper: u32, mut lower: u32) {
    let [mut above_upper, mut above_lower] = [upper, lower].map(|node| parents[(node - first) as usize]);
    // One branch for the two usual cases, since which of them holds is a coin toss.
    if (above_lower ^ lower).min(above_lower ^ above_upper) == 0 {
        return parents[(lower - first) as usize] = above_upper;
    }
    while above_upper != above_lower {
        if above_upper > above_lower {
            (upper, lower, above_upper, above_lower) = (lower, upper, above_lower, above_upper);
        }
        parents[(lower - first) as usize] = above_upper;
        if lower == above_lower {
            return;
        }
        (lower, above_lower) = (above_lower, parents[(above_lower - first) as usize]);
    }
}

impl Grid<'_> {
    #[inline(always)]
    fn rows(&self, band: usize) -> [&[u64]; 2] {
        [0, 1].map(|row| &self.bits[(2 * band + row) * self.words..][..self.words])
    }

    fn nodes(&self, bands: Range<usize>) -> Range<u32> {
        self.firsts[2 * bands.start]..self.firsts[2 * bands.end]
    }

    #[inline(always)]
    fn take_apart(&self, band: usize, pieces: &mut Pieces) {
        let [top, bottom] = self.rows(band);
        merge_rows(top, bottom, self.neighbours, &mut pieces.band);
        // Labels are read eight at a time.
        pieces.nodes.resize(self.nodes(band..band + 1).len() + 8, 0);
        let (mut high, mut low, mut place) = (self.firsts[2 * band], self.firsts[2 * band + 1], 0);
        for (all, upper) in ends(&pieces.band) {
            for is_high in ones(all).map(|bit| upper >> bit & 1 == 1) {
                pieces.nodes[place] = select_unpredictable(is_high, high, low);
                (high, low, place) = (high + u32::from(is_high), low + u32::from(!is_high), place + 1);
            }
        }
    }

    /// Joins the pieces that touch within some bands. `parents` begins at the node `first`.
    fn join_bands(&self, bands: Range<usize>, parents: &mut [u32], first: u32) {
        let (mut upper, mut lower, mut above) = (Pieces::default(), Pieces::default(), Vec::new());
        accelerated(
            #[inline(always)]
            || {
                for band in bands {
                    self.take_apart(band, &mut lower);
                    for_each_touching(
                        &above,
                        lower.band.iter().map(|band| Edge { cells: band.top, ends: band.ends }),
                        #[inline(always)]
                        |one, other| join(parents, first, upper.nodes[one], lower.nodes[other]),
                    );
                    above.clear();
                    above.extend(lower.band.iter().map(|band| Edge { cells: band.bottom, ends: band.ends }));
                    std::mem::swap(&mut upper, &mut lower);
                }
            },
        );
    }

    /// Writes the labels of the bands from `first` on, given the region of each node.
    fn write(&self, first: usize, regions: &[u32], labels: &mut [i32], columns: usize) {
        let (mut pieces, mut spare_row, cpu) = (Pieces::default(), Vec::new(), Avx2::detect());
        accelerated(
            #[inline(always)]
            || {
                for (band, labels) in (first..).zip(labels.chunks_mut(2 * columns)) {
                    self.take_apart(band, &mut pieces);
                    for node in &mut pieces.nodes[..self.nodes(band..band + 1).len()] {
                        *node = regions[*node as usize];
                    }
                    let (top, mut bottom) = labels.split_at_mut(columns);
                    if bottom.is_empty() {
                        spare_row.resize(columns, 0);
                        bottom = &mut spare_row;
                    }
                    write_rows(cpu, (&pieces.band, &pieces.nodes), self.rows(band), [top, bottom]);
                }
            },
        );
    }
}

/// Gives each cell that is not 0 the number of its region, from 1 in the order of their first cells, and the others 0.
/// Returns the number of regions. `labels` has a place for each of fewer than 2^31 cells in rows of `columns`.
pub fn label_array(
    cells: &[u8],
    columns: usize,
    neighbours: Neighbours,
    labels: &mut [i32],
    threads: NonZeroUsize,
) -> Result<u32, Limit> {
    let Some(rows) = cells.len().checked_div(columns).filter(|&rows| rows > 0) else { return Ok(0) };
    let (words, bands, memory) = (words_for(columns), rows.div_ceil(2), Memory::new(u64::MAX));
    let threads =
        &ThreadLimit::new(threads.min(NonZeroUsize::MIN.saturating_add(cells.len() / CELLS_PER_THREAD)));
    let strip = bands.div_ceil(threads.count());
    let (mut bits, mut firsts) =
        (Pages::zeroed(&memory, (2 * bands * words) as u64)?, vec![0; 2 * bands + 1]);
    let strips = cells.chunks(2 * strip * columns).zip(bits.chunks_mut(2 * strip * words));
    spread(threads, strips.zip(firsts[1..].chunks_mut(2 * strip)), |((cells, bits), counts)| {
        let (bands, mut band) = (cells.chunks(2 * columns).zip(bits.chunks_mut(2 * words)), Vec::new());
        accelerated(
            #[inline(always)]
            || {
                for ((cells, bits), counts) in bands.zip(counts.chunks_mut(2)) {
                    for (cells, bits) in cells.chunks(columns).zip(bits.chunks_mut(words)) {
                        pack(cells, bits);
                    }
                    merge_rows(&bits[..words], &bits[words..], neighbours, &mut band);
                    for (all, upper) in ends(&band) {
                        counts[0] += upper.count_ones();
                        counts[1] += (all ^ upper).count_ones();
                    }
                }
            },
        );
    });
    (1..firsts.len()).for_each(|place| firsts[place] += firsts[place - 1]);
    let grid = Grid { bits: &bits, words, neighbours, firsts };

    let mut pages = Pages::zeroed(&memory, grid.nodes(0..bands).end.into())?;
    let (parents, strips) = (&mut *pages, (0..bands).step_by(strip).map(|top| top..bands.min(top + strip)));
    let mut rest = &mut *parents;
    let shares = strips
        .clone()
        .filter_map(|bands| Some((rest.split_off_mut(..grid.nodes(bands.clone()).len())?, bands)));
    spread(threads, shares, |(parents, bands)| {
        let nodes = grid.nodes(bands.clone());
        parents.iter_mut().zip(nodes.clone()).for_each(|(parent, node)| *parent = node);
        grid.join_bands(bands, parents, nodes.start);
    });
    strips.skip(1).for_each(|bands| grid.join_bands(bands.start - 1..bands.start + 1, parents, 0));

    let mut count = 0;
    for node in 0..parents.len() {
        let (is_root, above) = (parents[node] as usize == node, parents[parents[node] as usize]);
        count += u32::from(is_root);
        parents[node] = select_unpredictable(is_root, count, above);
    }
    spread(threads, labels.chunks_mut(2 * strip * columns).enumerate(), |(number, labels)| {
        grid.write(number * strip, parents, labels, columns);
    });
    Ok(count)
}
