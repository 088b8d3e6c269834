//! Rows of bits, and ways to move information along them a word at a time.
//!
//! Column `x` is bit `x % 64` of word `x / 64`, so "right" is towards the high bits.

/// The words in a row of `width` cells. At least one column is spare, so every run ends inside it.
pub(crate) fn words_for(width: usize) -> usize {
    width / 64 + 1
}

/// Moves a row one column to the right. It is fed the row's words from left to right.
#[derive(Default)]
pub(crate) struct Shift {
    carry: u64,
}

impl Shift {
    #[inline(always)]
    pub(crate) fn right(&mut self, word: u64) -> u64 {
        word << 1 | std::mem::replace(&mut self.carry, word >> 63)
    }
}

/// Sends signals to the right. It is fed the row's words from left to right.
///
/// The signals are the carries of an addition: a column where both terms have a one starts a carry,
/// one where a single term has passes it on, and one where neither has absorbs it.
#[derive(Default)]
pub(crate) struct Rightwards {
    carry: bool,
}

impl Rightwards {
    /// Starts with a signal that enters from the left of the row.
    pub(crate) fn from_edge() -> Self {
        Self { carry: true }
    }

    /// The columns after each source, up to and including the next stop.
    #[inline(always)]
    pub(crate) fn after(&mut self, sources: u64, stops: u64) -> u64 {
        let open = !stops | sources;
        let sum;
        (sum, self.carry) = open.carrying_add(sources, self.carry);
        sum ^ open ^ sources
    }

    /// The first stop at or after each source.
    #[inline(always)]
    pub(crate) fn first_stop(&mut self, sources: u64, stops: u64) -> u64 {
        let sum;
        (sum, self.carry) = (!stops).carrying_add(sources & !stops, self.carry);
        (sum | sources) & stops
    }
}

/// Sends signals to the left. It is fed the row's words from right to left.
///
/// No carry runs this way, so signals jump 1, 2, 4, ... 32 columns, wherever the whole jump is open.
#[derive(Default)]
pub(crate) struct Leftwards {
    carry: u64,
}

impl Leftwards {
    /// The sources, and the unbroken `open` columns to the left of each.
    #[inline(always)]
    pub(crate) fn spread(&mut self, sources: u64, mut open: u64) -> u64 {
        let mut reached = sources | (self.carry << 63 & open);
        // A signal leaves from as far as the first closed column. Asking so, rather than reading the
        // result, lets the next word start before these jumps are done.
        self.carry = u64::from(reached & (open ^ open.wrapping_add(1)) != 0);
        for jump in [1, 2, 4, 8, 16, 32] {
            reached |= reached >> jump & open;
            open &= open >> jump;
        }
        reached
    }
}
