//! Ways to store a board: in one word, in two, or on the heap.

use std::hash::Hash;

use fewest_packed::Pack;

/// A label for each cell. Labels are dense, and the blank's is 0.
pub trait Packing: Pack + Clone + Ord + Hash + Send + Sync + 'static {
    /// The most cells that fit.
    const MOST_CELLS: usize;
    /// The heap memory for each cell.
    const HEAP_BYTES_PER_CELL: usize = 0;

    /// Packs a label for each cell.
    fn pack(labels: impl DoubleEndedIterator<Item = u16>) -> Self;
    /// The label on a cell.
    fn label(&self, cell: usize) -> u16;
    /// The blank's cell.
    fn blank(&self) -> usize;
    /// The board after the tile on `from` slides to `blank`.
    fn slid(&self, from: usize, blank: usize) -> Self;
}

macro_rules! packed_in_a_word {
    ($word:ty, $bits:literal) => {
        impl Packing for $word {
            const MOST_CELLS: usize = <$word>::BITS as usize / $bits;

            #[inline]
            fn pack(labels: impl DoubleEndedIterator<Item = u16>) -> Self {
                labels.rev().fold(0, |word, label| word << $bits | Self::from(label))
            }

            #[inline(always)]
            fn label(&self, cell: usize) -> u16 {
                (self >> ($bits * cell)) as u16 & ((1 << $bits) - 1)
            }

            #[inline(always)]
            fn blank(&self) -> usize {
                // Subtracting 1 from every field first borrows at the lowest field that is 0.
                const LOW_BITS: $word = (<$word>::MAX >> (<$word>::BITS % $bits)) / ((1 << $bits) - 1);
                (self.wrapping_sub(LOW_BITS) & !self & LOW_BITS << ($bits - 1)).trailing_zeros() as usize
                    / $bits
            }

            #[inline(always)]
            fn slid(&self, from: usize, blank: usize) -> Self {
                let label = Self::from(self.label(from));
                self ^ label << ($bits * from) ^ label << ($bits * blank)
            }
        }
    };
}

packed_in_a_word!(u64, 4);
packed_in_a_word!(u128, 5);

impl Packing for Box<[u16]> {
    const MOST_CELLS: usize = usize::MAX;
    const HEAP_BYTES_PER_CELL: usize = 3;

    fn pack(labels: impl DoubleEndedIterator<Item = u16>) -> Self {
        labels.collect()
    }

    fn label(&self, cell: usize) -> u16 {
        self[cell]
    }

    fn blank(&self) -> usize {
        self.iter().take_while(|&&label| label != 0).count()
    }

    fn slid(&self, from: usize, blank: usize) -> Self {
        let mut after = self.clone();
        after.swap(from, blank);
        after
    }
}
