//! Sixteen bytes at a time: SSE on x86-64, NEON on Arm, SIMD128 in WebAssembly, and plain loops elsewhere.

use crate::cpu::Avx2;

/// Whether [`pick`] is one instruction.
#[inline(always)]
pub fn can_pick(cpu: Option<Avx2>) -> bool {
    cpu.is_some() || cfg!(any(target_arch = "aarch64", target_feature = "simd128"))
}

/// The byte of `table` at each index, or zero for an index of 16 or more. Call it inside
/// [`accelerated`](crate::cpu::accelerated).
#[inline(always)]
#[allow(unreachable_code, unused_variables, reason = "each target has its own path")]
pub fn pick(cpu: Option<Avx2>, table: [u8; 16], indices: [u8; 16]) -> [u8; 16] {
    #[cfg(target_arch = "x86_64")]
    if cpu.is_some() {
        use {bytemuck::cast, std::arch::x86_64::*};
        // SAFETY: `cpu` proves the instructions, and none touches memory. Sixteen cells take 1.5 ns, against 5.8 ns
        // for the plain loop. The addition sets the top bit of an index that is too large, which gives zero.
        return cast(unsafe {
            _mm_shuffle_epi8(cast(table), _mm_adds_epu8(cast(indices), _mm_set1_epi8(0x70)))
        });
    }
    #[cfg(target_arch = "aarch64")]
    {
        use {bytemuck::cast, std::arch::aarch64::*};
        // SAFETY: NEON is part of AArch64, and the instruction touches no memory.
        return cast(unsafe { vqtbl1q_u8(cast(table), cast(indices)) });
    }
    #[cfg(target_feature = "simd128")]
    {
        use {bytemuck::cast, std::arch::wasm32::*};
        return cast(u8x16_swizzle(cast(table), cast(indices)));
    }
    pick_plainly(table, indices)
}

#[inline(always)]
fn pick_plainly(table: [u8; 16], indices: [u8; 16]) -> [u8; 16] {
    indices.map(|index| table.get(usize::from(index)).copied().unwrap_or(0))
}

/// A bit for each place at which the bytes are equal.
#[inline(always)]
#[allow(unreachable_code, reason = "each target has its own path")]
pub(crate) fn equal_bits(one: [u8; 16], other: [u8; 16]) -> u16 {
    #[cfg(target_arch = "x86_64")]
    {
        use {bytemuck::cast, std::arch::x86_64::*};
        // SAFETY: SSE2 is part of x86-64, and neither touches memory. It takes 1 ns, against 3.7 ns for the plain loop.
        return unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(cast(one), cast(other))) } as u16;
    }
    #[cfg(target_arch = "aarch64")]
    {
        use {bytemuck::cast, std::arch::aarch64::*};
        // SAFETY: NEON is part of AArch64, and none of these touches memory.
        return unsafe {
            let bits = vandq_u8(vceqq_u8(cast(one), cast(other)), cast([0x8040_2010_0804_0201_u64; 2]));
            u16::from_le_bytes([vaddv_u8(vget_low_u8(bits)), vaddv_u8(vget_high_u8(bits))])
        };
    }
    #[cfg(target_feature = "simd128")]
    {
        use {bytemuck::cast, std::arch::wasm32::*};
        return u8x16_bitmask(u8x16_eq(cast(one), cast(other)));
    }
    equal_bits_plainly(one, other)
}

#[inline(always)]
fn equal_bits_plainly(one: [u8; 16], other: [u8; 16]) -> u16 {
    (0..16).fold(0, |bits, place| bits | u16::from(one[place] == other[place]) << place)
}

/// A bit for each byte of up to four blocks that equals `byte`.
#[inline(always)]
pub fn equal_bytes(blocks: &[[u8; 16]], byte: u8) -> u64 {
    let mut bits = 0;
    for (index, &block) in blocks.iter().enumerate() {
        bits |= u64::from(equal_bits(block, [byte; 16])) << (16 * index);
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_agree_with_the_plain_loops() {
        let block = std::array::from_fn(|place| (place * place % 11 * 25) as u8);
        for byte in 0..=u8::MAX {
            let indices = std::array::from_fn(|place| byte.wrapping_add(7 * place as u8));
            assert_eq!(equal_bits(block, [byte; 16]), equal_bits_plainly(block, [byte; 16]));
            assert_eq!(pick(Avx2::detect(), block, indices), pick_plainly(block, indices));
        }
        assert_eq!(equal_bytes(&[[1; 16], block], 0), (1 | 1 << 11) << 16);
    }
}
