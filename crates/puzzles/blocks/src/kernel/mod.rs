//! Positions packed into words, and their moves listed fast.

mod fields;
mod huffman;
mod mirror;
mod sequence;
#[cfg(test)]
mod tests;

use ethnum::U256;
use fewest_packed::{WIDEST, Width};
use fewest_parallel::Key;
use fewest_space::Graph;

use crate::layout::{Layout, Placed, Placement};
use fields::Fields;
use mirror::Mirror;
use sequence::Sequence;

/// One packing of the positions of a layout.
pub(crate) trait Kernel<const N: usize>: Graph<Key<N>> + Send {
    fn encode(&self, placement: &[Placed]) -> Key<N>;

    /// A placement that has this key.
    fn decode(&self, key: &Key<N>) -> Placement;

    /// Whether a position and its mirror image have one key.
    fn is_folded(&self) -> bool {
        false
    }
}

/// Whether mirror images may be taken for one position. They are equally far from the goal, but not from a start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Folding {
    Allowed,
    Forbidden,
}

/// Makes something of a kernel of any width.
pub(crate) trait WithKernel {
    type Made;

    fn make<const N: usize>(kernel: impl Kernel<N> + 'static) -> Self::Made
    where
        Key<N>: Width;
}

/// The kernel with the narrowest keys and, of two, the faster.
pub(crate) fn choose<W: WithKernel>(layout: &Layout, folding: Folding) -> W::Made {
    fn fields<W: WithKernel, const N: usize>(layout: &Layout) -> W::Made
    where
        Key<N>: Width,
    {
        match layout.cells {
            ..=64 => W::make(Fields::<u64, N>::new(layout)),
            _ => W::make(Fields::<U256, N>::new(layout)),
        }
    }
    let mirror = (folding == Folding::Allowed).then(|| Mirror::of(layout)).flatten();
    let (field_words, sequence_words) =
        (fields::words(layout), sequence::words(layout).unwrap_or(usize::MAX));
    // A sequence pays for each empty cell at each move, and fields for each piece that has a twin.
    let is_dense = layout.gaps() <= layout.pieces() && layout.kinds.len() + 2 < layout.pieces();
    let is_better =
        sequence_words < field_words || sequence_words == field_words && (is_dense || mirror.is_some());
    match (is_better.then_some(sequence_words), field_words) {
        (Some(1), _) => W::make::<1>(Sequence::<u64>::new(layout, mirror)),
        (Some(2), _) => W::make::<2>(Sequence::<u128>::new(layout, mirror)),
        (_, 1) => fields::<W, 1>(layout),
        (_, 2) => fields::<W, 2>(layout),
        (_, ..=4) => fields::<W, 4>(layout),
        (_, ..=8) => W::make(Fields::<U256, 8>::new(layout)),
        _ => W::make(Fields::<U256, WIDEST>::new(layout)),
    }
}
