//! Deals the tree out to parts, by a hash of the first moves.

use fewest_space::Part;

/// Subtrees differ by orders of magnitude, so each part gets about this many.
const SUBTREES_PER_PART: u64 = 1 << 12;
const MOST_SUBTREES: u64 = 1 << 22;

/// Tells the sequences of one part. It looks at nothing but the rules, so all parts agree.
#[derive(Clone, Copy)]
pub(crate) struct Owner {
    part: Part,
    /// The moves that decide. Shorter sequences belong to every part.
    pub(crate) depth: usize,
}

impl Owner {
    /// `moves` are legal at the start.
    pub(crate) fn new(part: Part, moves: u64) -> Self {
        let (branching, subtrees) =
            ((moves * 2 / 3).max(2), part.count.saturating_mul(SUBTREES_PER_PART).min(MOST_SUBTREES));
        Self { part, depth: (subtrees - 1).ilog(branching) as usize + 1 }
    }

    pub(crate) fn owns(self, names: &[u32]) -> bool {
        let mix = |hash: u64, &name: &u32| {
            let hash = (hash ^ u64::from(name)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            hash ^ hash >> 32
        };
        names.get(..self.depth).is_none_or(|names| self.part.has(names.iter().fold(1, mix)))
    }
}
