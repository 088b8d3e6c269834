//! Buffers that deal children into the bins of a file.

use std::io;
use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice_mut};

use super::bins::{BinWriter, CHUNK_WORDS};

pub(super) struct Buckets<T> {
    words: Vec<u64>,
    /// The items that each buffer has, and that it holds.
    counts: Vec<usize>,
    length: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Buckets<T> {
    /// So many items fill whole words.
    const STEP: usize = 8_usize.div_ceil(size_of::<T>());

    /// The items of a buffer, if all are to take about two thirds of `room` words.
    fn length(buckets: usize, room: u64) -> usize {
        let words = ((room * 2 / 3) as usize / buckets).clamp(CHUNK_WORDS.0, CHUNK_WORDS.1);
        // An odd length keeps the buffers' ends apart in the cache.
        ((8 * words).div_ceil(Self::STEP * size_of::<T>()) | 1) * Self::STEP
    }

    /// The memory that [`Self::new`] takes.
    pub(super) fn bytes(buckets: usize, room: u64) -> u64 {
        buckets as u64 * (Self::length(buckets, room) * size_of::<T>()) as u64
    }

    pub(super) fn new(buckets: usize, room: u64) -> Self {
        let (words, length) = (vec![0; Self::bytes(buckets, room) as usize / 8], Self::length(buckets, room));
        Self { words, counts: vec![0; buckets], length, item: PhantomData }
    }

    /// Adds each item to its bucket.
    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        items: impl Iterator<Item = (usize, T)>,
        out: &mut BinWriter,
    ) -> io::Result<()> {
        let (waiting, counts, length) =
            (cast_slice_mut::<_, T>(&mut self.words), &mut self.counts[..], self.length);
        for (bucket, item) in items {
            waiting[bucket * length + counts[bucket]] = item;
            counts[bucket] += 1;
            if counts[bucket] == length {
                counts[bucket] = 0;
                out.add(bucket, cast_slice_mut(&mut waiting[bucket * length..][..length]))?;
            }
        }
        Ok(())
    }

    /// Writes what is left. The last item is repeated to fill a word.
    pub(super) fn flush(&mut self, out: &mut BinWriter) -> io::Result<()> {
        let buffers = cast_slice_mut::<_, T>(&mut self.words).chunks_mut(self.length);
        for (bucket, (waiting, count)) in buffers.zip(&mut self.counts).enumerate() {
            if let Some(last) = std::mem::take(count).checked_sub(1) {
                let (item, waiting) =
                    (waiting[last], &mut waiting[..(last + 1).next_multiple_of(Self::STEP)]);
                waiting[last..].fill(item);
                out.add(bucket, cast_slice_mut(waiting))?;
            }
        }
        Ok(())
    }
}
