//! A blocked space on disk, with a chunk for each block.

use std::cell::RefCell;

use fewest_encoding::cpu::accelerated;
use fewest_space::{Blocked, Budget, Census, Limit, Slot};

use super::sweep::{Chunked, Gather, Revisits};

/// `None` if the count should stay in memory.
pub(crate) fn census_blocked(
    space: &impl Blocked,
    start: Slot,
    budget: &Budget<'_>,
) -> Option<Result<Census<Slot>, Limit>> {
    let ([first, second], words) = (space.blocks(), space.block_words());
    let chunked = Chunked {
        chunks: first + second,
        words,
        group: 1,
        revisits: Revisits::OtherColour { first },
        start,
        fingerprint: vec![first as u64],
        bytes_in_memory: 9 * space.words(),
        bytes_to_gather: 8 * words as u64,
    };
    let gather = || -> Gather<'_> {
        let (mut bits, sources) = (vec![0; chunked.stride()], RefCell::new(Vec::new()));
        Box::new(move |block, read, reached| {
            let (reached, mut is_reached) = (&mut reached[..words], false);
            let list = |source| {
                sources.borrow_mut().push(source);
                None
            };
            space.gather(block, list, reached);
            // One source at a time stays in the cache.
            for source in sources.take() {
                if read(source, &mut bits)? {
                    let only = |wanted| (wanted == source).then(|| &bits[..words]);
                    is_reached |= accelerated(
                        #[inline(always)]
                        || space.gather(block, only, reached),
                    );
                }
            }
            Ok(is_reached)
        })
    };
    chunked.census_on_disk(&gather, budget)
}
