//! Numbers the regions of a grid that is whole in memory, on several threads.
//!
//! Rows become bits, and a run of marked cells is known by how many runs begin before it. Each thread joins the
//! runs of a band of rows, one thread joins the bands and numbers the regions, and all write the labels.

use std::num::NonZeroUsize;

use fewest_encoding::cpu::accelerated;
use fewest_encoding::{equal_bytes, ones};

use crate::Neighbours;

/// The marked cells of each row, and the number of the first run of each row and of none.
struct Runs {
    bits: Vec<u64>,
    words: usize,
    firsts: Vec<u32>,
}

/// Runs `work` on each task, each on a thread of its own.
fn spread<T: Send>(tasks: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        let (mut tasks, work) = (tasks.peekable(), &work);
        while let Some(task) = tasks.next() {
            if tasks.peek().is_none() {
                return work(task);
            }
            scope.spawn(move || work(task));
        }
    });
}

/// Each word of a row, with the bits that follow a marked cell.
#[inline(always)]
fn with_followers(row: &[u64]) -> impl Iterator<Item = (u64, u64)> {
    row.iter().scan(0, |carry, &word| Some((word, word << 1 | std::mem::replace(carry, word >> 63))))
}

/// Joins two runs under the earlier root (Rem's method). `parents` begins at the run `first`.
#[inline(always)]
fn join(parents: &mut [u32], first: u32, mut one: u32, mut other: u32) {
    loop {
        let [above_one, above_other] = [one, other].map(|run| parents[(run - first) as usize]);
        if above_one == above_other {
            return;
        }
        let (later, above) = if above_one > above_other { (one, above_one) } else { (other, above_other) };
        parents[(later - first) as usize] = above_one.min(above_other);
        if later == above {
            return;
        }
        (one, other) = (above, one ^ other ^ later);
    }
}

impl Runs {
    fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.words..][..self.words]
    }

    /// Joins the runs of a row to those above. Two runs first touch where the later one begins.
    #[inline(always)]
    fn join_rows(&self, row: usize, neighbours: Neighbours, parents: &mut [u32], first: u32) {
        let (mut upper_runs, mut lower_runs) = (self.firsts[row - 1], self.firsts[row]);
        for ((upper, after_upper), (lower, after_lower)) in
            with_followers(self.row(row - 1)).zip(with_followers(self.row(row)))
        {
            let (upper_starts, lower_starts) = (upper & !after_upper, lower & !after_lower);
            let contacts = match neighbours {
                Neighbours::Four => upper & lower & (upper_starts | lower_starts),
                Neighbours::Eight => lower_starts & (upper | after_upper) | upper_starts & after_lower,
            };
            for bit in ones(contacts) {
                let run = |before: u32, starts: u64| before + (starts << (63 - bit)).count_ones() - 1;
                join(parents, first, run(upper_runs, upper_starts), run(lower_runs, lower_starts));
            }
            (upper_runs, lower_runs) =
                (upper_runs + upper_starts.count_ones(), lower_runs + lower_starts.count_ones());
        }
    }

    /// Writes a row's labels, which are all 0 so far.
    #[inline(always)]
    fn write(&self, row: usize, regions: &[u32], labels: &mut [i32]) {
        /// For each byte of starts, how many there are up to each of its bits.
        const COUNTS: [[u8; 8]; 256] = {
            let (mut counts, mut place) = ([[0; 8]; 256], 0);
            while place < 2048 {
                counts[place / 8][place % 8] = ((place / 8) & ((2 << (place % 8)) - 1)).count_ones() as u8;
                place += 1;
            }
            counts
        };
        let mut before = self.firsts[row] as usize;
        for ((word, after), labels) in
            with_followers(self.row(row)).zip(labels.chunks_mut(64)).filter(|((word, _), _)| *word != 0)
        {
            let starts = word & !after;
            if word == u64::MAX {
                before += starts.count_ones() as usize;
                labels.fill(regions[before] as i32);
                continue;
            }
            let mut all = [0; 64];
            for (byte, out) in all.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let (near, counts) =
                    (&regions[before..before + 8], &COUNTS[usize::from((starts >> (8 * byte)) as u8)]);
                let marks = (word >> (8 * byte)) as i32;
                *out = std::array::from_fn(|cell| {
                    near[usize::from(counts[cell]) % 8] as i32 & -(marks >> cell & 1)
                });
                before += usize::from(counts[7]);
            }
            labels.copy_from_slice(&all[..labels.len()]);
        }
    }
}

/// Gives each cell that is not 0 the number of its region, from 1 in the order of their first cells, and returns
/// the number of regions. `labels` is all 0, and has a place for each of fewer than 2^31 cells in rows of `columns`.
pub fn label_array(
    cells: &[u8],
    columns: usize,
    neighbours: Neighbours,
    labels: &mut [i32],
    threads: NonZeroUsize,
) -> u32 {
    let Some(rows) = cells.len().checked_div(columns).filter(|&rows| rows > 0) else { return 0 };
    let (words, band) = (columns.div_ceil(64), rows.div_ceil(threads.get().min(cells.len() / (1 << 16) + 1)));
    let mut runs = Runs { bits: vec![0; rows * words], words, firsts: vec![0; rows + 1] };
    spread(
        cells
            .chunks(band * columns)
            .zip(runs.bits.chunks_mut(band * words))
            .zip(runs.firsts[1..].chunks_mut(band)),
        |((cells, bits), counts)| {
            accelerated(
                #[inline(always)]
                || {
                    for ((cells, bits), count) in
                        cells.chunks(columns).zip(bits.chunks_mut(words)).zip(counts)
                    {
                        let (whole, rest) = cells.as_chunks::<64>();
                        for (cells, word) in whole.iter().zip(&mut *bits) {
                            *word = !equal_bytes(cells.as_chunks().0, 0);
                        }
                        rest.iter()
                            .enumerate()
                            .for_each(|(bit, &cell)| bits[words - 1] |= u64::from(cell != 0) << bit);
                        *count = with_followers(bits).map(|(word, after)| (word & !after).count_ones()).sum();
                    }
                },
            );
        },
    );
    (0..rows).for_each(|row| runs.firsts[row + 1] += runs.firsts[row]);
    // With a place before the first run and some after the last, writing needs no test for either end.
    let mut regions = vec![0; runs.firsts[rows] as usize + 9];
    let (runs, parents) = (&runs, &mut regions[1..=runs.firsts[rows] as usize]);
    let (bands, mut rest) = ((0..rows).step_by(band).map(|top| top..rows.min(top + band)), &mut *parents);
    spread(
        bands.clone().filter_map(|rows| {
            Some((rest.split_off_mut(..(runs.firsts[rows.end] - runs.firsts[rows.start]) as usize)?, rows))
        }),
        |(parents, rows)| {
            accelerated(
                #[inline(always)]
                || {
                    let first = runs.firsts[rows.start];
                    for row in rows.clone() {
                        (runs.firsts[row]..runs.firsts[row + 1])
                            .for_each(|run| parents[(run - first) as usize] = run);
                        if row > rows.start {
                            runs.join_rows(row, neighbours, parents, first);
                        }
                    }
                },
            );
        },
    );
    bands.skip(1).for_each(|rows| runs.join_rows(rows.start, neighbours, parents, 0));
    let mut count = 0;
    for run in 0..parents.len() {
        let (is_root, above) = (parents[run] as usize == run, parents[parents[run] as usize]);
        count += u32::from(is_root);
        parents[run] = std::hint::select_unpredictable(is_root, count, above);
    }
    spread(labels.chunks_mut(band * columns).enumerate(), |(number, labels)| {
        accelerated(
            #[inline(always)]
            || {
                (number * band..).zip(labels.chunks_mut(columns)).for_each(
                    #[inline(always)]
                    |(row, labels)| runs.write(row, &regions, labels),
                )
            },
        );
    });
    count
}
