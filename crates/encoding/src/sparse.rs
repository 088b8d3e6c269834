//! Packs an array of bits that is mostly zero.
//!
//! Bytes that are zero are left out, and a mask with a bit for each byte says which. The masks are packed alike. It
//! runs at the speed of memory, which no general compressor does.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::cpu::{Avx2, accelerated};
use crate::vector::{equal_bits, pick};

/// A vector may be read or written this many words past the last byte that is kept.
const SLACK: usize = 8;

/// Packs and unpacks arrays of one length.
pub struct Packer {
    masks: Vec<u64>,
    packed: Vec<u64>,
    has_avx512: bool,
}

impl Packer {
    /// Arrays have a multiple of so many words.
    pub const STEP: usize = 64;

    /// One for arrays of `words`.
    pub fn new(words: usize) -> Self {
        assert!(words.is_multiple_of(Self::STEP));
        #[cfg(target_arch = "x86_64")]
        let has_avx512 = is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("popcnt");
        #[cfg(not(target_arch = "x86_64"))]
        let has_avx512 = false;
        Self {
            masks: vec![0; words / 8],
            packed: vec![0; words / 64 + 1 + words + words / 8 + SLACK],
            has_avx512,
        }
    }

    /// The masks of the masks, the number of bytes that are kept, those bytes, and the masks that are kept.
    pub fn pack(&mut self, words: &[u64]) -> &[u64] {
        let (top, kept) = self.packed.split_at_mut(words.len() / 64);
        let kept: &mut [u8] = cast_slice_mut(kept);
        let bytes = squeeze(self.has_avx512, words, &mut self.masks, &mut kept[8..]);
        let masks = squeeze(self.has_avx512, &self.masks, top, &mut kept[8 + bytes..]);
        kept[..8].copy_from_slice(&(bytes as u64).to_ne_bytes());
        &self.packed[..words.len() / 64 + 1 + (bytes + masks).div_ceil(8) + SLACK]
    }

    /// Fills `words` with what was packed.
    pub fn unpack(&mut self, packed: &[u64], words: &mut [u64]) {
        let (top, rest) = packed.split_at(words.len() / 64);
        let (bytes, kept): (_, &[u8]) = (rest[0] as usize, cast_slice(&rest[1..]));
        spread(self.has_avx512, &kept[bytes..], top, &mut self.masks);
        spread(self.has_avx512, kept, &self.masks, words);
    }
}

/// For each mask, the places of its set bits in order; or, for each place, its rank among those.
const fn picks(spreads: bool) -> [[u8; 16]; 256] {
    let (mut table, mut index) = ([[16; 16]; 256], 0);
    while index < 256 * 8 {
        let (mask, place) = (index / 8, index % 8);
        let rank = (mask & ((1_usize << place) - 1)).count_ones() as usize;
        if mask >> place & 1 == 1 && spreads {
            table[mask][place] = rank as u8;
        } else if mask >> place & 1 == 1 {
            table[mask][rank] = place as u8;
        }
        index += 1;
    }
    table
}

/// Gives the number of bytes that were kept.
fn squeeze(has_avx512: bool, words: &[u64], masks: &mut [u64], kept: &mut [u8]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if has_avx512 {
        // SAFETY: the flag proves the instructions.
        return unsafe { avx512::squeeze(words, masks, kept) };
    }
    static PICKS: [[u8; 16]; 256] = picks(false);
    let (cpu, mut end, _) = (Avx2::detect(), 0, has_avx512);
    accelerated(
        #[inline(always)]
        || {
            for (&word, mask) in words.iter().zip(cast_slice_mut::<_, u8>(masks)) {
                let bytes = bytemuck::cast([word, 0]);
                *mask = !equal_bits(bytes, [0; 16]) as u8;
                kept[end..][..8].copy_from_slice(&pick(cpu, bytes, PICKS[usize::from(*mask)])[..8]);
                end += mask.count_ones() as usize;
            }
            end
        },
    )
}

fn spread(has_avx512: bool, kept: &[u8], masks: &[u64], words: &mut [u64]) {
    #[cfg(target_arch = "x86_64")]
    if has_avx512 {
        // SAFETY: the flag proves the instructions.
        return unsafe { avx512::spread(kept, masks, words) };
    }
    static PICKS: [[u8; 16]; 256] = picks(true);
    let (cpu, mut next, _) = (Avx2::detect(), 0, has_avx512);
    accelerated(
        #[inline(always)]
        || {
            for (word, &mask) in words.iter_mut().zip(cast_slice::<_, u8>(masks)) {
                let bytes = *kept[next..].first_chunk().expect("slack follows the bytes");
                *word = bytemuck::cast::<_, [u64; 2]>(pick(cpu, bytes, PICKS[usize::from(mask)]))[0];
                next += mask.count_ones() as usize;
            }
        },
    );
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;

    use bytemuck::{bytes_of, cast, pod_read_unaligned};

    #[target_feature(enable = "avx512vbmi2,popcnt")]
    pub(super) fn squeeze(words: &[u64], masks: &mut [u64], kept: &mut [u8]) -> usize {
        let mut end = 0;
        for (&line, mask) in words.as_chunks::<8>().0.iter().zip(masks) {
            *mask = _mm512_test_epi8_mask(cast(line), cast(line));
            kept[end..][..64].copy_from_slice(bytes_of(&_mm512_maskz_compress_epi8(*mask, cast(line))));
            end += mask.count_ones() as usize;
        }
        end
    }

    #[target_feature(enable = "avx512vbmi2,popcnt")]
    pub(super) fn spread(kept: &[u8], masks: &[u64], words: &mut [u64]) {
        let mut next = 0;
        for (line, &mask) in words.as_chunks_mut::<8>().0.iter_mut().zip(masks) {
            *line = cast(_mm512_maskz_expand_epi8(mask, pod_read_unaligned(&kept[next..][..64])));
            next += mask.count_ones() as usize;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_path_unpacks_what_any_has_packed() {
        let mut packers = [Packer::new(192), Packer { has_avx512: false, ..Packer::new(192) }];
        for rarity in [0, 1, 4, 7, 40] {
            let random =
                |seed: u64| (seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_pow(3).rotate_left(29);
            let words = Vec::from_iter(
                (0..192)
                    .map(|place| (0..rarity).fold(u64::MAX, |word, turn| word & random(64 * place + turn))),
            );
            for (from, to) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let (packed, mut unpacked) = (packers[from].pack(&words).to_vec(), vec![7; 192]);
                packers[to].unpack(&packed, &mut unpacked);
                assert!(unpacked == words && (rarity < 7 || packed.len() < 64), "{rarity}: {}", packed.len());
            }
        }
    }
}
