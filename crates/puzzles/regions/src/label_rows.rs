//! Spreads the labels of a band's pieces over its cells, eight columns at a time.

use fewest_encoding::cpu::Avx2;

use crate::band::Band;

/// For each byte, how many of its bits lie below each.
static BELOW: [[u32; 8]; 256] = {
    let (mut counts, mut place) = ([[0; 8]; 256], 0);
    while place < 2048 {
        counts[place / 8][place % 8] = ((place / 8) & ((1 << (place % 8)) - 1)).count_ones();
        place += 1;
    }
    counts
};

/// Writes the two rows of a band, whose marked cells are `bits`. `pieces` has the label of each from left to right,
/// and eight more. Call it inside `accelerated`.
#[inline(always)]
pub(crate) fn write_rows(
    cpu: Option<Avx2>,
    (band, pieces): (&[Band], &[u32]),
    bits: [&[u64]; 2],
    [top, bottom]: [&mut [i32]; 2],
) {
    let mut passed = 0;
    let mut write = {
        #[inline(always)]
        |word: usize, top: &mut [i32; 64], bottom: &mut [i32; 64]| {
            let (ends, marks) = (band[word].ends, [bits[0][word], bits[1][word]]);
            for byte in 0..8 {
                let (near, ends) =
                    (pieces[passed..].first_chunk().unwrap_or(&[0; 8]), (ends >> (8 * byte)) as u8);
                [top.as_chunks_mut().0[byte], bottom.as_chunks_mut().0[byte]] =
                    eight_columns(cpu, near, ends, [marks[0] >> (8 * byte), marks[1] >> (8 * byte)]);
                passed += ends.count_ones() as usize;
            }
        }
    };
    let ((top, top_rest), (bottom, bottom_rest)) = (top.as_chunks_mut(), bottom.as_chunks_mut());
    for (word, (top, bottom)) in top.iter_mut().zip(bottom).enumerate() {
        write(word, top, bottom);
    }
    let (mut last_top, mut last_bottom) = ([0; 64], [0; 64]);
    write(top.len(), &mut last_top, &mut last_bottom);
    top_rest.copy_from_slice(&last_top[..top_rest.len()]);
    bottom_rest.copy_from_slice(&last_bottom[..bottom_rest.len()]);
}

/// The labels of both rows, given those of the next pieces, where they end, and the marks in the low bits.
#[inline(always)]
fn eight_columns(cpu: Option<Avx2>, near: &[u32; 8], ends: u8, marks: [u64; 2]) -> [[i32; 8]; 2] {
    let below = &BELOW[usize::from(ends)];
    #[cfg(target_arch = "x86_64")]
    if cpu.is_some() {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        // SAFETY: `cpu` proves AVX2, and no instruction touches memory. They take a quarter off labelling.
        return unsafe {
            let (labels, bits) =
                (_mm256_permutevar8x32_epi32(cast(*near), cast(*below)), cast([1, 2, 4, 8, 16, 32, 64, 128]));
            let [top, bottom] = [_mm256_set1_epi32(marks[0] as i32), _mm256_set1_epi32(marks[1] as i32)];
            // A product with the sign of the mark's bit keeps a label or clears it.
            cast([
                _mm256_sign_epi32(labels, _mm256_and_si256(top, bits)),
                _mm256_sign_epi32(labels, _mm256_and_si256(bottom, bits)),
            ])
        };
    }
    let _ = cpu;
    marks.map(|marks| {
        std::array::from_fn(|column| near[below[column] as usize % 8] as i32 * (marks >> column & 1) as i32)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_path_agrees_with_the_portable_one() {
        let near = [3, 1, 4, 15, 9, 26, 5, i32::MAX as u32];
        for (ends, marks) in (0..=u8::MAX).flat_map(|ends| (0..256).map(move |marks| (ends, [marks, !marks])))
        {
            assert_eq!(
                eight_columns(Avx2::detect(), &near, ends, marks),
                eight_columns(None, &near, ends, marks)
            );
        }
    }
}
