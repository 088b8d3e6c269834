//! Sums in 64 lanes of a byte, and a hash that their order does not change.

use bytemuck::{Pod, Zeroable};

use crate::cpu::Width;

/// One cache line, and one vector of the widest kind.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [u8; 64]);

impl Default for Lanes {
    #[inline(always)]
    fn default() -> Self {
        Self([0; 64])
    }
}

impl Lanes {
    /// The sum in each lane, which wraps.
    #[inline(always)]
    pub fn plus(mut self, other: Self) -> Self {
        // Code that is made small gets no vectors unasked.
        #[cfg(target_feature = "simd128")]
        {
            use std::arch::wasm32::{u8x16_add, v128};
            let [[a, b, c, d], [e, f, g, h]]: [[v128; 4]; 2] = [bytemuck::cast(self), bytemuck::cast(other)];
            self = bytemuck::cast([u8x16_add(a, e), u8x16_add(b, f), u8x16_add(c, g), u8x16_add(d, h)]);
        }
        #[cfg(not(target_feature = "simd128"))]
        for lane in 0..64 {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
        self
    }

    /// Two sums over the lanes, each of a product of two scrambled copies, which vectors multiply and add in one step.
    /// Call it inside [`Width::run`].
    #[inline(always)]
    pub fn unordered_hash(self, width: Width) -> u64 {
        let sums = match width {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the width proves the instructions. A cube's search takes half the time of the plain path.
            Width::Avx512(_) => unsafe { x86::avx512_sums(self) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the same.
            Width::Avx2(_) => unsafe { x86::avx2_sums(self) },
            #[cfg(target_feature = "simd128")]
            Width::Plain => simd128_sums(self),
            _ => self.plain_sums(),
        };
        let product = u128::from(sums) * 0x9E37_79B9_7F4A_7C15;
        (product >> 64) as u64 ^ product as u64
    }

    #[inline(always)]
    fn plain_sums(self) -> u64 {
        let (mut low, mut high) = (0_i32, 0_i32);
        for lane in self.0 {
            let first = i16::from(lane).wrapping_mul(FACTOR);
            let second = (first ^ MASK).wrapping_mul(first);
            low = low.wrapping_add(i32::from(first) * i32::from(second));
            high = high.wrapping_add(i32::from(second) * i32::from(second));
        }
        u64::from(high as u32) << 32 | u64::from(low as u32)
    }
}

const FACTOR: i16 = 0x6A0B;
const MASK: i16 = 0x3C6F;

/// The compiler finds NEON's long multiplications in the plain loop, but not these.
#[cfg(target_feature = "simd128")]
#[inline(always)]
fn simd128_sums(lanes: Lanes) -> u64 {
    use std::arch::wasm32::*;

    let (mut low, mut high) = (i32x4_splat(0), i32x4_splat(0));
    for bytes in bytemuck::cast::<_, [v128; 4]>(lanes) {
        for half in [v128_and(bytes, i16x8_splat(0xFF)), u16x8_shr(bytes, 8)] {
            let first = i16x8_mul(half, i16x8_splat(FACTOR));
            let second = i16x8_mul(v128_xor(first, i16x8_splat(MASK)), first);
            low = i32x4_add(low, i32x4_dot_i16x8(first, second));
            high = i32x4_add(high, i32x4_dot_i16x8(second, second));
        }
    }
    let total = |sums| u64::from(bytemuck::cast::<_, [u32; 4]>(sums).into_iter().fold(0, u32::wrapping_add));
    total(high) << 32 | total(low)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{FACTOR, Lanes, MASK};

    #[inline]
    #[target_feature(enable = "avx512bw")]
    pub(super) fn avx512_sums(lanes: Lanes) -> u64 {
        let (bytes, mut low, mut high) = (cast(lanes), _mm512_setzero_si512(), _mm512_setzero_si512());
        for half in [_mm512_and_si512(bytes, _mm512_set1_epi16(0xFF)), _mm512_srli_epi16::<8>(bytes)] {
            let first = _mm512_mullo_epi16(half, _mm512_set1_epi16(FACTOR));
            let second = _mm512_mullo_epi16(_mm512_xor_si512(first, _mm512_set1_epi16(MASK)), first);
            low = _mm512_add_epi32(low, _mm512_madd_epi16(first, second));
            high = _mm512_add_epi32(high, _mm512_madd_epi16(second, second));
        }
        let pairs = _mm512_add_epi32(_mm512_unpacklo_epi32(low, high), _mm512_unpackhi_epi32(low, high));
        total(_mm256_add_epi32(_mm512_castsi512_si256(pairs), _mm512_extracti64x4_epi64::<1>(pairs)))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn avx2_sums(lanes: Lanes) -> u64 {
        let (mut low, mut high) = (_mm256_setzero_si256(), _mm256_setzero_si256());
        for bytes in cast::<_, [__m256i; 2]>(lanes) {
            for half in [_mm256_and_si256(bytes, _mm256_set1_epi16(0xFF)), _mm256_srli_epi16::<8>(bytes)] {
                let first = _mm256_mullo_epi16(half, _mm256_set1_epi16(FACTOR));
                let second = _mm256_mullo_epi16(_mm256_xor_si256(first, _mm256_set1_epi16(MASK)), first);
                low = _mm256_add_epi32(low, _mm256_madd_epi16(first, second));
                high = _mm256_add_epi32(high, _mm256_madd_epi16(second, second));
            }
        }
        total(_mm256_add_epi32(_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high)))
    }

    /// The sum of four pairs.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn total(pairs: __m256i) -> u64 {
        let two = _mm_add_epi32(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256::<1>(pairs));
        _mm_cvtsi128_si64(_mm_add_epi32(two, _mm_unpackhi_epi64(two, two))) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_gives_one_hash_whatever_the_order() {
        let mut hashes = std::collections::HashSet::new();
        for seed in 1..2000_u64 {
            let mut lanes = Lanes(std::array::from_fn(|lane| {
                (((lane as u64 + 9).pow(3) * seed * 0x9E37_79B9) >> 30) as u8
            }));
            let plain = lanes.unordered_hash(Width::Plain);
            lanes.0.rotate_left(seed as usize % 64);
            assert!(Width::all().all(|width| lanes.unordered_hash(width) == plain) && hashes.insert(plain));
        }
    }
}
