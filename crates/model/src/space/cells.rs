//! A byte for each cell, moved by vector shuffles.

use std::hash::{Hash, Hasher};

use fewest_encoding::cpu::Avx2;
use fewest_encoding::equal_bytes;
use fewest_encoding::vector::{can_pick, pick};

/// The kind on each cell, for `N` a multiple of 16.
///
/// A cell past the puzzle's last holds its own number, which is no kind. So the same type holds a
/// permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(16))]
pub struct Cells<const N: usize>(pub [u8; N]);

macro_rules! packs_into {
    ($($cells:literal => $words:expr),*) => {$(
        fewest_packed::packs_as!(Cells<$cells>, [u64; $words], |cells| to_words(&cells.0), |key| Cells(from_words(key)));
    )*};
}

// A position has no more kinds than cells, so half a byte holds each of 16.
fewest_packed::packs_as!(Cells<16>, [u64; 1], |cells| [to_nibbles(to_words(&cells.0))], |key| Cells(
    from_words(&from_nibbles(key[0]))
));
packs_into!(32 => 4, 64 => 8, 256 => fewest_packed::WIDEST);

/// Big-endian, so that keys are in the order of their cells.
#[inline(always)]
fn to_words<const WORDS: usize>(bytes: &[u8]) -> [u64; WORDS] {
    std::array::from_fn(|word| bytes.as_chunks().0.get(word).map_or(0, |&bytes| u64::from_be_bytes(bytes)))
}

#[inline(always)]
fn from_words<const N: usize>(words: &[u64]) -> [u8; N] {
    let mut bytes = [0; N];
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_be_bytes());
    bytes
}

#[inline(always)]
fn to_nibbles(words: [u64; 2]) -> u64 {
    let [high, low] = words.map(|bytes| {
        let pairs = (bytes | bytes >> 4) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
        (fours | fours >> 16) & 0xffff_ffff
    });
    high << 32 | low
}

#[inline(always)]
fn from_nibbles(nibbles: u64) -> [u64; 2] {
    [nibbles >> 32, nibbles & 0xffff_ffff].map(|half| {
        let fours = (half | half << 16) & 0x0000_ffff_0000_ffff;
        let pairs = (fours | fours << 8) & 0x00ff_00ff_00ff_00ff;
        (pairs | pairs << 4) & 0x0f0f_0f0f_0f0f_0f0f
    })
}

/// Evaluates `$body` with the constant `$width` set to the narrowest [`Cells`] that has `$cells` cells.
#[macro_export]
macro_rules! with_width {
    ($cells:expr, |$width:ident| $body:expr) => {
        match $cells {
            ..=16 => {
                const $width: usize = 16;
                $body
            }
            17..=32 => {
                const $width: usize = 32;
                $body
            }
            33..=64 => {
                const $width: usize = 64;
                $body
            }
            _ => {
                const $width: usize = 256;
                $body
            }
        }
    };
}

impl<const N: usize> Hash for Cells<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.blocks().iter().for_each(|&block| hasher.write_u128(u128::from_le_bytes(block)));
    }
}

impl<const N: usize> Cells<N> {
    /// The words in a set of cells.
    pub const WORDS: usize = N.div_ceil(64);

    /// Pads at most `N` bytes.
    pub fn new(bytes: &[u8]) -> Self {
        let mut cells = std::array::from_fn(|cell| cell as u8);
        cells[..bytes.len()].copy_from_slice(bytes);
        Self(cells)
    }

    /// The bytes, padding included.
    pub fn bytes(&self) -> &[u8; N] {
        &self.0
    }

    /// What a cell holds.
    #[inline(always)]
    pub fn get(&self, cell: u8) -> u8 {
        self.0[usize::from(cell) % N]
    }

    #[inline(always)]
    fn blocks(&self) -> &[[u8; 16]] {
        self.0.as_chunks().0
    }

    /// Gives each cell what its source holds. Call it inside `accelerated`.
    ///
    /// A vector picks from one block of 16, so each block of the result joins a pick from every block.
    #[inline(always)]
    pub fn shuffled(&self, cpu: Option<Avx2>, sources: &Self) -> Self {
        if N <= 64 && can_pick(cpu) {
            let mut result = [0; N];
            for (out, sources) in result.as_chunks_mut::<16>().0.iter_mut().zip(sources.blocks()) {
                for (index, &block) in self.blocks().iter().enumerate() {
                    let picked = pick(cpu, block, xor(*sources, [16 * index as u8; 16]));
                    *out = xor(*out, picked);
                }
            }
            return Self(result);
        }
        Self(std::array::from_fn(|cell| self.get(sources.0[cell])))
    }

    /// A bit for each of the cells from `64 * word` on that holds `kind`.
    #[inline(always)]
    pub fn holding(&self, kind: u8, word: usize) -> u64 {
        equal_bytes(&self.blocks()[4 * word..][..(N / 16).min(4)], kind)
    }

    /// The first cell that holds `kind`, which one must.
    #[inline(always)]
    pub fn find(&self, kind: u8) -> usize {
        let mut word = 0;
        while word + 1 < Self::WORDS && self.holding(kind, word) == 0 {
            word += 1;
        }
        64 * word + self.holding(kind, word).trailing_zeros() as usize
    }
}

#[inline(always)]
fn xor(mut one: [u8; 16], other: [u8; 16]) -> [u8; 16] {
    for place in 0..16 {
        one[place] ^= other[place];
    }
    one
}

#[cfg(test)]
mod tests {
    use fewest_packed::Pack;

    use super::*;

    #[test]
    fn keys_keep_the_cells_and_their_order() {
        fn check<const N: usize>()
        where
            Cells<N>: Pack,
        {
            let cells =
                |seed: usize| Cells::<N>(std::array::from_fn(|cell| ((cell + seed) * seed / 3 % N) as u8));
            for (one, other) in (0..200).map(|seed| (cells(seed), cells(seed + 1))) {
                assert_eq!(Cells::unpack_key(&one.pack_key()), one);
                assert_eq!(one.pack_key().cmp(&other.pack_key()), one.cmp(&other));
            }
        }
        [check::<16>, check::<32>, check::<64>, check::<256>].iter().for_each(|check| check());
    }

    fn check<const N: usize>() {
        let cells = Cells::<N>(std::array::from_fn(|cell| (cell * cell % 251) as u8));
        for stride in (1..N).step_by(2) {
            let sources = Cells(std::array::from_fn(|cell| ((cell * stride + 3) % N) as u8));
            let wanted = Cells(sources.0.map(|source| cells.0[usize::from(source)]));
            assert_eq!(cells.shuffled(None, &sources), wanted);
            assert_eq!(cells.shuffled(Avx2::detect(), &sources), wanted);
            assert_eq!(Some(sources.find(5)), sources.0.iter().position(|&source| source == 5));
        }
    }

    #[test]
    fn vector_and_portable_paths_agree_at_every_width() {
        for cells in [16, 32, 64, 256] {
            with_width!(cells, |N| check::<N>());
        }
    }
}
