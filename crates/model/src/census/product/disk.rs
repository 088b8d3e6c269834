//! A product as the chunks of a sweep on disk. A chunk is a block or, if there is only one, a row.

use fewest_parallel::{Chunked, Gather, Revisits};
use fewest_space::{Budget, Census, Limit, Slot};

use super::{Product, empty_into_rows};

impl Product {
    fn chunk_rows(&self) -> usize {
        if self.entries.len() > 1 { self.block_rows() } else { 1 }
    }

    /// `None` if the count should stay in memory.
    pub(super) fn census_on_disk(
        &self,
        is_undirected: bool,
        budget: &Budget<'_>,
    ) -> Option<Result<Census<(usize, usize)>, Limit>> {
        let (rows, chunk_rows) = (self.entries.len() * self.block_rows(), self.chunk_rows());
        let tables = self.before.iter().map(|(_, before)| before).chain(&self.after);
        let chunked = Chunked {
            chunks: rows / chunk_rows,
            words: chunk_rows * self.words,
            group: 64_usize.div_ceil(chunk_rows),
            revisits: if is_undirected { Revisits::LastTwo } else { Revisits::All },
            start: Slot { block: 0, bit: 0 },
            fingerprint: tables.clone().map(|table| table[table.len() / 3].into()).collect(),
            bytes_in_memory: Self::bytes(rows as u128, self.columns as u128).try_into().unwrap_or(u64::MAX),
            bytes_to_gather: (3 * 8 * chunk_rows.max(64) * self.words.max(64 / chunk_rows)) as u64,
        };
        // The coordinates hold as much again.
        let Ok(_tables) = budget.memory().lease(tables.map(|table| 8 * table.len() as u64).sum()) else {
            return Some(Err(Limit::Memory));
        };
        let (census, bits) =
            (chunked.census_on_disk(&|| self.gather_chunks(&chunked), budget)?, 64 * self.words);
        Some(
            census.map(|census| {
                census.map(|slot| (slot.block * chunk_rows + slot.bit / bits, slot.bit % bits))
            }),
        )
    }

    fn gather_chunks(&self, chunked: &Chunked) -> Gather<'_> {
        let (words, stride, is_block) = (self.words, chunked.stride(), self.chunk_rows() > 1);
        let (group_rows, row_stride) = if is_block { (self.block_rows(), words) } else { (64, stride) };
        let (mut source, mut columns) = (vec![0; stride * chunked.group], vec![0; group_rows * words]);
        Box::new(move |group, read, reached| {
            let (block, first) = if is_block { (group, 0) } else { (0, 64 * group) };
            let (places, mut is_reached) = (self.places(first..first + group_rows), false);
            for &entry in &self.entries[block] {
                if is_block && !read(entry.source, &mut source)? {
                    continue;
                }
                for (places, columns) in
                    places.chunks(64 * self.before.len()).zip(columns.chunks_mut(64 * words))
                {
                    let mut starts = Vec::with_capacity(64);
                    for (bit, row) in self.sources(places, entry).enumerate() {
                        let start = if is_block { row - entry.source * group_rows } else { bit } * row_stride;
                        let is_live = match is_block {
                            true => source[start..][..words].iter().any(|&word| word != 0),
                            false => read(row, &mut source[start..][..stride])?,
                        };
                        starts.extend(is_live.then_some((bit, start)));
                    }
                    let row = |&(bit, start): &(usize, usize)| (bit, source[start..][..words].as_chunks().0);
                    self.move_columns(&Vec::from_iter(starts.iter().map(row)), entry, columns);
                    is_reached |= !starts.is_empty();
                }
            }
            if is_reached {
                for (columns, rows) in columns.chunks_mut(64 * words).zip(reached.chunks_mut(64 * row_stride))
                {
                    empty_into_rows(columns, rows, row_stride);
                }
            }
            Ok(is_reached)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use fewest_space::{Detail, Resources, Scratch};

    use super::*;
    use crate::census::{Coordinate, Halves};
    use crate::group::Permutation;

    /// `count` must need more than 3 MiB in memory.
    fn is_the_same_on_disk<T: PartialEq + std::fmt::Debug>(
        count: impl Fn(&Budget<'_>) -> Result<Census<T>, Limit>,
    ) {
        let home = tempfile::tempdir().unwrap();
        let scratch = Scratch { folder: home.path().into(), search: "test".into(), part: None };
        let [little, ample] =
            [3, 64].map(|megabytes| Resources::new(megabytes << 20, NonZeroUsize::new(2).unwrap()));
        let little = little.budget(Detail::Length);
        assert_eq!(count(&little), Err(Limit::Memory));
        assert_eq!(
            count(&Budget { scratch: Some(&scratch), ..little }),
            count(&ample.budget(Detail::Length))
        );
    }

    /// Moves that cannot be undone, and the same with their inverses.
    fn move_sets(cells: usize, cycles: &[Vec<Vec<u8>>]) -> [Vec<Permutation>; 2] {
        let moves = Vec::from_iter(cycles.iter().map(|cycles| Permutation::from_cycles(cells, cycles)));
        [moves.clone(), moves.iter().flat_map(|effect| [effect.clone(), effect.inverse()]).collect()]
    }

    #[test]
    fn blocks_on_disk_give_the_count_in_memory() {
        for moves in move_sets(11, &[vec![(0..11).collect()], vec![vec![0, 1]], vec![vec![2, 7, 4, 9]]]) {
            let halves = Halves::new(&moves, &[0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 7]).unwrap();
            is_the_same_on_disk(|budget| halves.census(budget));
        }
    }

    #[test]
    fn rows_on_disk_give_the_count_in_memory() {
        let turn = vec![(0..6).collect(), (6..13).collect(), vec![13, 14, 15]];
        for moves in move_sets(
            16,
            &[turn, vec![vec![0, 1], vec![7, 9, 12]], vec![vec![6, 7], vec![13, 14], vec![1, 3, 4]]],
        ) {
            let labels = Vec::from_iter(0..16);
            let [six, seven, three] = [0..6, 6..13, 13..16]
                .map(|cells| Coordinate::new(cells.collect(), &labels, &moves, 5040).unwrap());
            let product = Product::new(&[&six, &three], &[&seven]);
            is_the_same_on_disk(|budget| product.census(Permutation::all_have_inverses(&moves), budget));
        }
    }
}
