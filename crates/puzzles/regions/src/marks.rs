//! Turns a row of bytes into a row of bits.

/// The bytes that belong to regions.
#[derive(Clone, Debug)]
pub struct Marks {
    /// Bit `byte / 16 % 8` of `table[byte / 128][byte % 16]`: the shape that a byte shuffle reads.
    table: [[u8; 16]; 2],
    /// The mark, if there is just one: a comparison is cheaper than the table.
    only: Option<u8>,
}

impl Marks {
    /// The set of these bytes.
    pub fn new(bytes: &[u8]) -> Self {
        let mut table = [[0; 16]; 2];
        for &byte in bytes {
            table[usize::from(byte / 128)][usize::from(byte % 16)] |= 1 << (byte / 16 % 8);
        }
        let only = bytes.first().copied().filter(|first| bytes.iter().all(|byte| byte == first));
        Self { table, only }
    }

    pub(crate) fn contains(&self, byte: u8) -> bool {
        self.table[usize::from(byte / 128)][usize::from(byte % 16)] >> (byte / 16 % 8) & 1 == 1
    }

    /// Fills `bits`, of `words_for(row.len())` words, with the marked cells of `row`, and tells
    /// whether the row is all visible ASCII.
    pub(crate) fn pack(&self, row: &[u8], bits: &mut [u64]) -> bool {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, which is all that the function requires.
            // It takes about a quarter off the time to count a random file.
            return unsafe { avx2::pack(self, row, bits) };
        }
        self.pack_portably(row, bits)
    }

    pub(crate) fn pack_portably(&self, row: &[u8], bits: &mut [u64]) -> bool {
        match self.only {
            Some(mark) => pack_blocks(row, bits, |block| gather(block.map(|byte| byte == mark))),
            None => pack_blocks(row, bits, |block| gather(block.map(|byte| self.contains(byte)))),
        }
        row.iter().fold(true, |visible, byte| visible & byte.is_ascii_graphic())
    }
}

/// Packs 64 cells at a time. The last block is padded with a visible byte, whose bits are dropped.
#[inline(always)]
fn pack_blocks(row: &[u8], bits: &mut [u64], mut pack: impl FnMut(&[u8; 64]) -> u64) {
    let (blocks, rest) = row.as_chunks();
    let mut padded = [b'.'; 64];
    padded[..rest.len()].copy_from_slice(rest);
    for (word, block) in bits.iter_mut().zip(blocks) {
        *word = pack(block);
    }
    bits[blocks.len()] = pack(&padded) & ((1 << rest.len()) - 1);
}

/// A bit for each flag. One multiplication moves the low bits of eight bytes into the top byte.
#[inline(always)]
fn gather(flags: [bool; 64]) -> u64 {
    let (eights, _) = flags.as_chunks::<8>();
    eights.iter().rev().fold(0, |word, eight| {
        let spread = u64::from_le_bytes(eight.map(u8::from));
        word << 8 | spread.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Marks, pack_blocks};

    /// A shuffle looks a byte's low four bits up in a table, and gives zero if its top bit is set.
    /// So two shuffles fetch the byte's entry of the marks, and a third the bit to test in it.
    #[target_feature(enable = "avx2")]
    pub(super) fn pack(marks: &Marks, row: &[u8], bits: &mut [u64]) -> bool {
        if let Some(mark) = marks.only {
            let mark = _mm256_set1_epi8(mark.cast_signed());
            return pack_by(row, bits, |cells| _mm256_cmpeq_epi8(cells, mark));
        }
        let [low, high] = marks.table.map(|half| vector([half; 2].as_flattened()));
        let powers = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
        pack_by(row, bits, |cells| {
            let flipped = _mm256_xor_si256(cells, _mm256_set1_epi8(i8::MIN));
            let entry = _mm256_or_si256(_mm256_shuffle_epi8(low, cells), _mm256_shuffle_epi8(high, flipped));
            let place = _mm256_and_si256(_mm256_srli_epi16::<4>(cells), _mm256_set1_epi8(7));
            let bit = _mm256_shuffle_epi8(powers, place);
            _mm256_cmpeq_epi8(_mm256_and_si256(entry, bit), bit)
        })
    }

    /// Adding one makes DEL and nearly all non-ASCII bytes negative, and the last of them zero, so
    /// one signed minimum shows whether any byte is not visible.
    #[target_feature(enable = "avx2")]
    fn pack_by(row: &[u8], bits: &mut [u64], is_marked: impl Fn(__m256i) -> __m256i) -> bool {
        let mut least = _mm256_set1_epi8(i8::MAX);
        pack_blocks(row, bits, |block| {
            let mut half = |bytes| {
                let cells = vector(bytes);
                least = _mm256_min_epi8(least, _mm256_add_epi8(cells, _mm256_set1_epi8(1)));
                u64::from(_mm256_movemask_epi8(is_marked(cells)).cast_unsigned())
            };
            half(&block[..32]) | half(&block[32..]) << 32
        });
        let space = _mm256_set1_epi8(b' '.cast_signed() + 1);
        _mm256_movemask_epi8(_mm256_cmpgt_epi8(least, space)) == -1
    }

    /// The first 32 bytes. This compiles to one load.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn vector(bytes: &[u8]) -> __m256i {
        let (eights, _) = bytes.as_chunks();
        let lane = |index: usize| i64::from_le_bytes(eights[index]);
        _mm256_setr_epi64x(lane(0), lane(1), lane(2), lane(3))
    }
}
