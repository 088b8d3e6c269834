//! Where each cell lies in a key.

use fewest_encoding::low_bits;
use fewest_packed::WIDEST;

use crate::Cell;

/// The bits of one cell, which never pass the end of a word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) word: usize,
    pub(crate) shift: u32,
    pub(crate) bits: u32,
    pub(crate) codes: u32,
}

impl Field {
    /// Its bits, in their word.
    pub(crate) fn mask(self) -> u64 {
        low_bits(self.bits as usize) << self.shift
    }

    #[inline(always)]
    pub(crate) fn get(self, key: &[u64]) -> u32 {
        ((key[self.word] & self.mask()) >> self.shift) as u32
    }
}

/// Earlier cells have the higher bits, so keys are in the order of their positions.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) fields: Vec<Field>,
    /// One of the widths that the searches are compiled for.
    pub(crate) words: usize,
}

impl Layout {
    pub(crate) fn new(cells: &[Cell]) -> Option<Self> {
        let (mut fields, mut word, mut used, mut total) = (Vec::new(), 0, 0, 0);
        for &Cell { codes, .. } in cells.iter().rev() {
            let bits = u32::BITS - (codes - 1).leading_zeros();
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            fields.push(Field { word, shift: used % u64::BITS, bits, codes });
            (used, total) = (used + bits, total + bits as usize);
        }
        // No key may be all ones.
        let words = [1, 2, 4, 8, WIDEST].into_iter().find(|&words| word < words && total < 64 * words)?;
        fields.reverse();
        fields.iter_mut().for_each(|field| field.word = word - field.word);
        Some(Self { fields, words })
    }

    pub(crate) fn pack(&self, codes: &[u32]) -> Box<[u64]> {
        let mut key = vec![0; self.words];
        self.fields
            .iter()
            .zip(codes)
            .for_each(|(field, &code)| key[field.word] |= u64::from(code) << field.shift);
        key.into()
    }

    pub(crate) fn unpack(&self, key: &[u64]) -> Vec<u32> {
        self.fields.iter().map(|field| field.get(key)).collect()
    }

    /// Whether every key up to the greatest is a position, and so its own rank.
    pub(crate) fn is_dense(&self) -> bool {
        self.words == 1 && self.fields.iter().all(|field| field.codes.is_power_of_two())
    }

    /// The place of a key among all, if those are fewer than 2^64.
    pub(crate) fn rank(&self, key: &[u64]) -> u64 {
        self.fields.iter().fold(0, |rank, field| rank * u64::from(field.codes) + u64::from(field.get(key)))
    }

    /// Appends the key of a rank.
    pub(crate) fn unrank(&self, mut rank: u64, keys: &mut Vec<u64>) {
        let first = keys.len();
        keys.resize(first + self.words, 0);
        for field in self.fields.iter().rev() {
            keys[first + field.word] |= (rank % u64::from(field.codes)) << field.shift;
            rank /= u64::from(field.codes);
        }
    }
}
