//! Turns a table from the layout that builds fast into the one that reads fast.
//!
//! A sweep wants all orders of a block together. A search changes the block at every move but the order at
//! only a third of them, so it wants all blocks of an order together: then most reads fall in a page, and
//! often a cache line, that it has just used.

use fewest_encoding::transpose;
use fewest_space::{Budget, Limit, Pages};
use fewest_space::{Memory, ResumePoint};

use super::PatternLayout;

/// A cache line of each block is turned at a time.
const WORDS_PER_TASK: usize = 8;

impl PatternLayout {
    /// The words that hold one bit for each block.
    pub(super) fn row_words(&self) -> usize {
        (self.blocks[0] + self.blocks[1]).div_ceil(64)
    }

    /// The words of one table.
    pub fn words(&self) -> u64 {
        (self.row_words() * self.block_words) as u64 * 64
    }
}

/// A table with a row for each bit of a block, in the making. It can be left at a deadline and taken up again.
pub struct PatternRows {
    blocks: Pages<u64>,
    table: Pages<u64>,
    resume_point: ResumePoint,
}

impl PatternRows {
    /// Sets aside the table for the blocks of a sweep.
    pub fn new(layout: &PatternLayout, blocks: Pages<u64>, memory: &Memory) -> Result<Self, Limit> {
        Ok(Self {
            blocks,
            table: Pages::zeroed(memory, layout.words())?,
            resume_point: ResumePoint::default(),
        })
    }

    /// The table, once [`PatternRows::run`] has succeeded.
    pub fn finish(self) -> Pages<u64> {
        self.table
    }

    /// Goes on to the end or to the deadline.
    pub fn run(&mut self, layout: &PatternLayout, budget: &Budget<'_>) -> Result<(), Limit> {
        let (blocks, row_words) = (&*self.blocks, layout.row_words());
        let (_, ending) = self.resume_point.share(
            self.table.chunks_mut(WORDS_PER_TASK * 64 * row_words).enumerate(),
            budget,
            |tasks| {
                for (task, rows) in tasks {
                    for (column, blocks) in blocks.chunks(64 * layout.block_words).enumerate() {
                        for (word, rows) in (task * WORDS_PER_TASK..).zip(rows.chunks_mut(64 * row_words)) {
                            let mut square = [[0]; 64];
                            square
                                .iter_mut()
                                .zip(blocks.chunks(layout.block_words))
                                .for_each(|(bits, block)| *bits = [block[word]]);
                            transpose(&mut square);
                            rows.chunks_mut(row_words)
                                .zip(square)
                                .for_each(|(row, [bits])| row[column] = bits);
                        }
                    }
                }
            },
        );
        ending
    }
}
