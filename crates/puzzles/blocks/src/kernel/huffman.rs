//! The shortest prefix code for the kinds of pieces (Huffman, 1952).

use std::cmp::Reverse;

use fewest_space::ColdSort;

/// A code word, read from its lowest bit.
#[derive(Clone, Copy, Default)]
pub(super) struct PrefixCode {
    pub(super) bits: u32,
    pub(super) length: u32,
}

/// A word for each of some symbols, given how often each occurs.
pub(super) fn codes(counts: impl Iterator<Item = usize>) -> Vec<PrefixCode> {
    let mut trees: Vec<_> = counts.enumerate().map(|(symbol, count)| (count, vec![symbol])).collect();
    let mut codes = vec![PrefixCode::default(); trees.len()];
    while trees.len() > 1 {
        trees.cold_sort_by_key(|&(count, _)| Reverse(count));
        let (mut count, mut symbols) = (0, Vec::new());
        for (bit, rarest) in (0..).zip(trees.split_off(trees.len() - 2)) {
            for &symbol in &rarest.1 {
                codes[symbol] =
                    PrefixCode { bits: codes[symbol].bits << 1 | bit, length: codes[symbol].length + 1 };
            }
            count += rarest.0;
            symbols.extend(rarest.1);
        }
        trees.push((count, symbols));
    }
    codes
}
