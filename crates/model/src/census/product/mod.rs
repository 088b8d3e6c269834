//! Breadth-first search of all combinations of some coordinates, 64 positions at a time.
//!
//! The positions form a matrix of bits, with some coordinates as its rows and the others as its columns. A move
//! rearranges both. Rows are fetched whole, and once 64 of them are transposed, a column is one word and moves whole too.
//! There may be several matrices, or blocks, if what a move does to rows and columns depends on the block.

mod disk;

use std::ops::Range;

use fewest_encoding::cpu::{accelerated, prefetch};
use fewest_encoding::ones_of;
use fewest_encoding::transpose;
use fewest_space::platform::HAS_FILES;
use fewest_space::{Budget, Census, FARTHEST_KEPT, Length, Limit, Pages};

use crate::census::coordinate::Coordinate;

/// The words of a row that are transposed together, which fill a vector.
const LANES: usize = 4;
const COLUMNS_AT_ONCE: usize = 64 * LANES;

/// The matrix. Its search starts at row 0 and column 0.
pub(crate) struct Product {
    /// For each block, where each move into it comes from.
    entries: Vec<Vec<Entry>>,
    /// The rows of a block. Each block begins at a multiple of 64.
    rows: usize,
    columns: usize,
    /// The words of a row.
    words: usize,
    /// For each coordinate of the rows, its size and, by position and move, the position that the move comes from.
    before: Vec<(usize, Vec<u32>)>,
    /// For each move, the column that each leads to.
    after: Vec<Vec<u32>>,
}

/// A move into a block.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) source: usize,
    /// The moves that it makes of the rows' coordinates, and of the columns'.
    pub(crate) steps: [usize; 2],
}

/// The positions at one depth.
struct Layer<'a> {
    bits: &'a [u64],
    words: usize,
    count: u64,
}

impl Layer<'_> {
    /// Their rows and columns, in order.
    fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.bits
            .chunks(self.words)
            .enumerate()
            .flat_map(|(row, words)| ones_of(words).map(move |column| (row, column)))
    }
}

/// The position of each coordinate in a number, of which the first is the lowest digit.
pub(crate) fn digits(mut number: usize, sizes: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    sizes.map(move |size| {
        let digit = number % size;
        number /= size;
        digit
    })
}

impl Product {
    /// The memory of a search of so many rows and columns.
    pub(crate) fn bytes(rows: u128, columns: u128) -> u128 {
        3 * rows.next_multiple_of(64) * columns.next_multiple_of(COLUMNS_AT_ONCE as u128) / 8
    }

    pub(crate) fn new(rows: &[&Coordinate], columns: &[&Coordinate]) -> Self {
        let entries = (0..rows[0].after(0).len()).map(|step| Entry { source: 0, steps: [step; 2] });
        Self::of_blocks(vec![entries.collect()], rows, columns)
    }

    pub(crate) fn of_blocks(entries: Vec<Vec<Entry>>, rows: &[&Coordinate], columns: &[&Coordinate]) -> Self {
        let (moves, count) =
            (rows[0].after(0).len(), columns.iter().map(|coordinate| coordinate.size()).product::<usize>());
        let invert = |coordinate: &&Coordinate| {
            let mut before = vec![0; coordinate.size() * moves];
            for position in 0..coordinate.size() as u32 {
                coordinate
                    .after(position)
                    .iter()
                    .enumerate()
                    .for_each(|(step, &child)| before[child as usize * moves + step] = position);
            }
            (coordinate.size(), before)
        };
        let moved = |step: usize| {
            let mut after = columns.iter().fold(vec![0], |lower: Vec<u32>, coordinate| {
                let (lower, weight) = (&lower, lower.len() as u32);
                (0..coordinate.size() as u32)
                    .flat_map(|position| {
                        lower.iter().map(move |low| low + weight * coordinate.after(position)[step])
                    })
                    .collect()
            });
            after.extend(count as u32..count.next_multiple_of(COLUMNS_AT_ONCE) as u32);
            after
        };
        Self {
            rows: rows.iter().map(|coordinate| coordinate.size()).product(),
            columns: count,
            words: count.div_ceil(COLUMNS_AT_ONCE) * LANES,
            before: rows.iter().map(invert).collect(),
            after: (0..columns.first().map_or(moves, |first| first.after(0).len())).map(moved).collect(),
            entries,
        }
    }

    /// Calls `visit` with each layer after the first, until one is empty or it fails.
    fn sweep(
        &self,
        budget: &Budget<'_>,
        visit: &mut dyn FnMut(Layer<'_>) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let (strip, matrix) = (64 * self.words, || {
            Pages::<u64>::zeroed(
                budget.memory(),
                (self.entries.len() * self.block_rows() * self.words) as u64,
            )
        });
        let (mut seen, mut last, mut next) = (matrix()?, matrix()?, matrix()?);
        (seen[0], last[0]) = (1, 1);
        let strips =
            (0..self.rows).step_by(64).map(|first| ((self.rows - first).min(64) * self.columns) as u64);
        let mut unseen = Vec::from_iter(strips).repeat(self.entries.len());
        unseen[0] -= 1;
        loop {
            let (strips, source) =
                (seen.chunks_mut(strip).zip(next.chunks_mut(strip)).zip(&mut unseen).enumerate(), &*last);
            let is_live: Vec<bool> =
                source.chunks(self.words).map(|row| row.iter().any(|&word| word != 0)).collect();
            let counts = budget.threads().share(strips, |strips| {
                let (mut columns, mut count) = (vec![0; strip], 0);
                for (number, ((seen, next), unseen)) in strips {
                    budget.check_time()?;
                    if *unseen == 0 {
                        next.fill(0);
                        continue;
                    }
                    self.gather(64 * number, (source, &is_live), &mut columns);
                    let fresh = self.keep_fresh(&mut columns, seen, next);
                    (count, *unseen) = (count + fresh, *unseen - fresh);
                }
                Ok(count)
            });
            match counts.into_iter().sum::<Result<u64, Limit>>()? {
                0 => return Ok(()),
                count => visit(Layer { bits: &next, words: self.words, count })?,
            }
            std::mem::swap(&mut last, &mut next);
        }
    }

    /// The positions at each distance, as rows and columns. It fails at once if the memory cannot be had.
    pub(crate) fn census(
        &self,
        is_undirected: bool,
        budget: &Budget<'_>,
    ) -> Result<Census<(usize, usize)>, Limit> {
        if HAS_FILES
            && budget.scratch.is_some()
            && let Some(census) = self.census_on_disk(is_undirected, budget)
        {
            return census;
        }
        count_layers(budget, &|add| self.sweep(budget, &mut |layer| add(layer.count, &mut layer.positions())))
    }

    /// The rows from one block to the next.
    fn block_rows(&self) -> usize {
        self.rows.next_multiple_of(64)
    }

    /// The positions of the coordinates of each of some rows of a block.
    fn places(&self, rows: Range<usize>) -> Vec<usize> {
        let rows = rows.start..rows.end.min(self.rows);
        rows.flat_map(|row| digits(row, self.before.iter().map(|&(size, _)| size))).collect()
    }

    /// The row that a move brings to each row of those `places`.
    #[inline(always)]
    fn sources(&self, places: &[usize], entry: Entry) -> impl Iterator<Item = usize> {
        let (moves, first) = (self.before[0].1.len() / self.before[0].0, entry.source * self.block_rows());
        places.chunks(self.before.len()).map(move |digits| {
            let digits = self.before.iter().zip(digits).rev();
            first
                + digits.fold(0, |row, ((size, before), digit)| {
                    row * size + before[digit * moves + entry.steps[0]] as usize
                })
        })
    }

    /// Sets in `columns` what the moves bring to the 64 rows from `first` on.
    fn gather(&self, first: usize, (source, is_live): (&[u64], &[bool]), columns: &mut [u64]) {
        let (row, mut rows) = (first % self.block_rows(), Vec::with_capacity(64));
        let places = self.places(row..row + 64);
        for &entry in &self.entries[first / self.block_rows()] {
            let live = self.sources(&places, entry).enumerate().filter(|&(_, row)| is_live[row]);
            rows.clear();
            rows.extend(live.map(|(bit, row)| (bit, source[row * self.words..][..self.words].as_chunks().0)));
            self.move_columns(&rows, entry, columns);
        }
    }

    /// Adds some rows of a strip to its `columns`, as a move rearranges those.
    #[inline(never)]
    fn move_columns(&self, rows: &[(usize, &[[u64; LANES]])], entry: Entry, columns: &mut [u64]) {
        let after =
            if rows.is_empty() { &[] } else { self.after[entry.steps[1]].as_chunks::<COLUMNS_AT_ONCE>().0 };
        accelerated(
            #[inline(always)]
            || {
                for (block, after) in after.iter().enumerate() {
                    let (mut square, mut any) = ([[0; LANES]; 64], [0; LANES]);
                    for &(bit, words) in rows {
                        prefetch(words, block + 4);
                        square[bit % 64] = words[block];
                        (0..LANES).for_each(|lane| any[lane] |= words[block][lane]);
                    }
                    if any != [0; LANES] {
                        transpose(&mut square);
                        for (lane, after) in after.as_chunks::<64>().0.iter().enumerate() {
                            for bit in 0..64 {
                                columns[after[bit] as usize] |= square[bit][lane];
                            }
                        }
                    }
                }
            },
        );
    }

    /// Empties `columns` into a strip of the next layer, and counts what is new.
    fn keep_fresh(&self, columns: &mut [u64], seen: &mut [u64], next: &mut [u64]) -> u64 {
        empty_into_rows(columns, next, self.words);
        accelerated(
            #[inline(always)]
            || {
                let mut count = 0;
                for (seen, next) in seen.iter_mut().zip(next) {
                    (*next, *seen) = (*next & !*seen, *next | *seen);
                    count += u64::from(next.count_ones());
                }
                count
            },
        )
    }
}

/// Turns the columns of a strip into its rows, which are `stride` words apart.
#[inline(never)]
fn empty_into_rows(columns: &mut [u64], rows: &mut [u64], stride: usize) {
    accelerated(
        #[inline(always)]
        || {
            for (block, columns) in columns.as_chunks_mut::<COLUMNS_AT_ONCE>().0.iter_mut().enumerate() {
                let mut square = [[0; LANES]; 64];
                for (column, word) in columns.iter_mut().enumerate() {
                    square[column % 64][column / 64] = std::mem::take(word);
                }
                transpose(&mut square);
                for (row, words) in square.iter().enumerate() {
                    rows[row * stride + block * LANES..][..LANES].copy_from_slice(words);
                }
            }
        },
    );
}

/// Takes the size of a layer, and its rows and columns.
type AddLayer<'a> = &'a mut dyn FnMut(u64, &mut dyn Iterator<Item = (usize, usize)>) -> Result<(), Limit>;

/// The census of the layers that `sweep` adds after the first. It fails if the memory cannot be had.
pub(crate) fn count_layers(
    budget: &Budget<'_>,
    sweep: &dyn Fn(AddLayer<'_>) -> Result<(), Limit>,
) -> Result<Census<(usize, usize)>, Limit> {
    let mut census = Census { layers: vec![1], farthest: vec![(0, 0)], stopped: None };
    let ending = sweep(&mut |count, positions| {
        budget.check_length(census.layers.len() as Length)?;
        census.layers.push(count);
        census.farthest = positions.take(FARTHEST_KEPT).collect();
        budget.report_layer(census.layers.len() as Length - 1, count, census.layers.iter().sum(), None);
        Ok(())
    });
    match ending {
        Err(Limit::Memory) => Err(Limit::Memory),
        ending => Ok(Census { stopped: ending.err(), ..census }),
    }
}

/// The distance of each pair of positions from the first of both, at `row * columns.size() + column`.
pub fn distances(rows: &Coordinate, columns: &Coordinate, budget: &Budget<'_>) -> Result<Pages<u8>, Limit> {
    let (mut table, mut depth) =
        (Pages::zeroed(budget.memory(), (rows.size() * columns.size()) as u64)?, 0_u8);
    Product::new(&[rows], &[columns]).sweep(budget, &mut |layer| {
        let table = &mut *table;
        depth = depth.saturating_add(1);
        layer.positions().for_each(|(row, column)| table[row * columns.size() + column] = depth);
        Ok(())
    })?;
    Ok(table)
}
