//! What a search that moves dense blocks of states asks of a puzzle.

/// The bit that stands for one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// The block.
    pub block: usize,
    /// The bit within the block.
    pub bit: usize,
}

/// A space laid out in equal blocks of bits, such that a move takes a whole block to a whole block.
///
/// Every move can be undone, and leads from one of two colours of blocks to the other. Blocks are numbered
/// with all those of the first colour first.
pub trait Blocked: Sync {
    /// The number of blocks of each colour.
    fn blocks(&self) -> [usize; 2];

    /// The words in a block.
    fn block_words(&self) -> usize;

    /// The bits of a block that stand for states.
    fn block_states(&self) -> u32;

    /// The number of moves from each state of a block.
    fn degree(&self, block: usize) -> usize;

    /// Sets in `into` each state of `block` that has a move to a set bit of a block that `source` gives.
    /// Tells whether it gave any.
    fn gather<'a>(&self, block: usize, source: impl Fn(usize) -> Option<&'a [u64]>, into: &mut [u64])
    -> bool;

    /// The number of states.
    fn states(&self) -> u64 {
        self.blocks().iter().sum::<usize>() as u64 * u64::from(self.block_states())
    }

    /// The words in all blocks.
    fn words(&self) -> u64 {
        self.blocks().iter().sum::<usize>() as u64 * self.block_words() as u64
    }
}
