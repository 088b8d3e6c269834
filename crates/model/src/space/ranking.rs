//! A perfect hash of where some kinds stand.
//!
//! Each kind in turn chooses its cells among those of its orbit that are still free. The rank of that
//! combination is one digit, and the first kind's is the most significant.

use fewest_encoding::cpu::FastDeposit;
use fewest_encoding::ones;

use crate::definition::task::binomial;
use crate::{Cells, Definition, PieceCounts};

type CellBits = [u64; Definition::MOST_CELLS / 64];

#[derive(Clone, Debug)]
struct Digit {
    kind: u8,
    count: u16,
    /// The number of its values, which is at least 2.
    choices: u64,
    orbit: CellBits,
    /// The number of cells that it chooses from.
    free: usize,
    /// What the piece that has `nth` others before it adds on a free cell, at `nth * free + cell`.
    binomials: Box<[u64]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Ranking<const N: usize> {
    digits: Vec<Digit>,
    /// On each cell, the kind that takes what is left of its orbit.
    background: Cells<N>,
    size: u64,
    cpu: Option<FastDeposit>,
}

impl<const N: usize> Ranking<N> {
    /// Ranks kinds that have the given counts, unless that takes more than 62 bits.
    /// [`Ranking::unrank`] needs counts that fill every cell.
    pub(crate) fn new(definition: &Definition, pieces: &PieceCounts, kinds: &[(u8, u16)]) -> Option<Self> {
        let mut background = Cells::new(&[]);
        let (digits, size) = digits(definition, pieces, kinds, &mut background.0)?;
        Some(Self { digits, background, size, cpu: FastDeposit::detect() })
    }

    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    /// The same ranking for positions in which `rename(kind)` stands for each kind.
    pub(crate) fn renamed(&self, rename: impl Fn(u8) -> u8) -> Self {
        let mut renamed = self.clone();
        renamed.digits.iter_mut().for_each(|digit| digit.kind = rename(digit.kind));
        renamed
    }

    #[inline(always)]
    pub(crate) fn rank(&self, cells: &Cells<N>) -> u64 {
        self.rank_after(0, CellBits::default(), cells)
    }

    /// How many digits belong to `kinds`.
    pub(crate) fn digits_of(&self, kinds: &[u8]) -> usize {
        self.digits.iter().filter(|digit| kinds.contains(&digit.kind)).count()
    }

    /// The cells of the first few digits.
    #[inline(always)]
    pub(crate) fn taken_by(&self, digits: usize, cells: &Cells<N>) -> CellBits {
        let mut taken = CellBits::default();
        for digit in &self.digits[..digits] {
            for (word, taken) in taken[..Cells::<N>::WORDS].iter_mut().enumerate() {
                *taken |= cells.holding(digit.kind, word);
            }
        }
        taken
    }

    /// What the digits after the first few add to the rank, given the cells that those have `taken`.
    #[inline(always)]
    pub(crate) fn rank_after(&self, digits: usize, mut taken: CellBits, cells: &Cells<N>) -> u64 {
        let mut rank = 0;
        for digit in &self.digits[digits..] {
            rank *= digit.choices;
            if N <= 64 && digit.count == 1 {
                let held = cells.holding(digit.kind, 0);
                rank += u64::from((digit.orbit[0] & !taken[0] & held.wrapping_sub(1)).count_ones());
                taken[0] |= held;
                continue;
            }
            // The place in the binomials of the first free cell of the word, for the next piece.
            let mut first = 0;
            for (word, taken) in taken[..Cells::<N>::WORDS].iter_mut().enumerate() {
                let (held, free) = (cells.holding(digit.kind, word), digit.orbit[word] & !*taken);
                for bit in ones(held) {
                    rank += digit.binomials[first + (free & ((1 << bit) - 1)).count_ones() as usize];
                    first += digit.free;
                }
                first += free.count_ones() as usize;
                *taken |= held;
            }
        }
        rank
    }

    #[inline(always)]
    pub(crate) fn unrank(&self, mut rank: u64) -> Cells<N> {
        let mut values = [0; N];
        for (value, digit) in values.iter_mut().zip(&self.digits).rev() {
            (rank, *value) = (rank / digit.choices, rank % digit.choices);
        }
        let (mut cells, mut taken) = (self.background, CellBits::default());
        for (digit, &(mut value)) in self.digits.iter().zip(&values) {
            // Later pieces go first, so that a cell taken does not shift the places of the others.
            let mut place = digit.free;
            for nth in (0..usize::from(digit.count)).rev() {
                if nth == 0 {
                    place = value as usize;
                } else {
                    let binomials = &digit.binomials[nth * digit.free..][..place];
                    place = binomials.partition_point(|&binomial| binomial <= value) - 1;
                    value -= binomials[place];
                }
                let cell = self.free_cell(&digit.orbit, &taken, place as u32);
                cells.0[cell % N] = digit.kind;
                taken[cell % N / 64] |= 1 << (cell % 64);
            }
        }
        cells
    }

    /// The cell of `orbit` that is not taken and has `before` such cells before it.
    #[inline(always)]
    fn free_cell(&self, orbit: &CellBits, taken: &CellBits, mut before: u32) -> usize {
        let mut word = 0;
        while word + 1 < Cells::<N>::WORDS && (orbit[word] & !taken[word]).count_ones() <= before {
            before -= (orbit[word] & !taken[word]).count_ones();
            word += 1;
        }
        64 * word + nth_one(self.cpu, orbit[word] & !taken[word], before) as usize
    }
}

/// The digits of a [`Ranking`] and its size. Kinds that need no digit go to `background`.
fn digits(
    definition: &Definition,
    pieces: &PieceCounts,
    kinds: &[(u8, u16)],
    background: &mut [u8],
) -> Option<(Vec<Digit>, u64)> {
    let (mut digits, mut size) = (Vec::new(), 1_u64);
    let mut taken = [0; Definition::MOST_CELLS];
    for &(kind, count) in kinds {
        let first = pieces.kind(kind).orbit;
        let cells = (0..definition.cells()).filter(|&cell| definition.orbit(cell) == first);
        let free = cells.clone().count() as u16 - taken[usize::from(first)];
        taken[usize::from(first)] += count;
        if count == free {
            cells.for_each(|cell| background[cell] = kind);
            continue;
        }
        let (choices, mut orbit) = (binomial(free, count), CellBits::default());
        size = size.checked_mul(choices).filter(|&size| size < 1 << 62)?;
        cells.for_each(|cell| orbit[cell / 64] |= 1 << (cell % 64));
        let binomials = (1..=count).flat_map(|nth| (0..free).map(move |cell| binomial(cell, nth))).collect();
        digits.push(Digit { kind, count, choices, orbit, free: free.into(), binomials });
    }
    Some((digits, size))
}

#[inline(always)]
fn nth_one(cpu: Option<FastDeposit>, bits: u64, before: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if cpu.is_some() {
        // SAFETY: `cpu` proves BMI2, and the instruction touches no memory. It takes 1.3 ns, against
        // 2.8 ns for the loop below.
        return unsafe { std::arch::x86_64::_pdep_u64(1 << before, bits) }.trailing_zeros();
    }
    let _ = cpu;
    (0..before).fold(bits, |bits, _| bits & (bits - 1)).trailing_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_paths_find_the_same_bit() {
        let bits = 0x9e37_79b9_7f4a_7c15;
        for (before, bit) in (0..).zip(ones(bits)) {
            assert_eq!([None, FastDeposit::detect()].map(|cpu| nth_one(cpu, bits, before)), [bit as u32; 2]);
        }
    }
}
