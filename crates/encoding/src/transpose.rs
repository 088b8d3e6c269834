//! Squares of bits.

/// Transposes the 64 x 64 bits of each lane, by exchanging ever smaller off-diagonal squares.
#[inline(always)]
pub fn transpose<const LANES: usize>(square: &mut [[u64; LANES]; 64]) {
    #[inline(always)]
    fn exchange<const HALF: usize, const LANES: usize>(square: &mut [[u64; LANES]; 64]) {
        for pair in 0..32 {
            let upper = pair / HALF * 2 * HALF + pair % HALF;
            let (one, other) = (square[upper], square[upper + HALF]);
            let differ: [u64; LANES] = std::array::from_fn(|lane| {
                (one[lane] >> HALF ^ other[lane]) & (u64::MAX / ((1 << HALF) + 1))
            });
            square[upper] = std::array::from_fn(|lane| one[lane] ^ differ[lane] << HALF);
            square[upper + HALF] = std::array::from_fn(|lane| other[lane] ^ differ[lane]);
        }
    }
    exchange::<32, LANES>(square);
    exchange::<16, LANES>(square);
    exchange::<8, LANES>(square);
    exchange::<4, LANES>(square);
    exchange::<2, LANES>(square);
    exchange::<1, LANES>(square);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_has_its_rows_and_columns_exchanged() {
        let word =
            |row: usize, lane: usize| (2 * row as u64 + lane as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut square = std::array::from_fn(|row| [word(row, 0), word(row, 1)]);
        transpose(&mut square);
        for (row, column, lane) in (0..64 * 64 * 2).map(|place| (place / 128, place / 2 % 64, place % 2)) {
            assert_eq!(square[row][lane] >> column & 1, word(column, lane) >> row & 1);
        }
    }
}
