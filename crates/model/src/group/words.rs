//! Writes any element of a group as a sequence of its generators (Minkwitz, 1998).
//!
//! A stabiliser chain gives each element as one choice from each level. Here each choice also has a word. Words
//! are sifted down the chain as elements are, and a shorter one takes the place of a longer, which is sifted on.
//! Dropping words above a slowly rising length keeps them from doubling at every level.

use std::collections::BTreeMap;

use fewest_space::{Budget, Lease, Limit, Memory};
use foldhash::HashMap;

use crate::group::Permutation;

/// A generator's number, twice, plus 1 for its inverse.
type Letter = u16;

/// Longer solutions are of no use.
const MOST_MOVES: usize = 1 << 22;

#[derive(Clone)]
struct Spelled {
    effect: Permutation,
    letters: Vec<Letter>,
}

/// A table of words in the making. It can be left at a deadline and taken up again.
pub(crate) struct Words {
    /// For each letter its effect, the letter that undoes it, and the generator and the power that play it.
    letters: Vec<(Permutation, Letter, (usize, usize))>,
    /// By level, and by the cell that is brought there, the word that takes it back.
    table: Vec<BTreeMap<usize, Spelled>>,
    /// The level and the cell of each entry.
    entries: Vec<(usize, usize)>,
    longest: usize,
    seed: u64,
    lease: Lease,
}

impl Words {
    /// An empty table for the group that `generators` make.
    pub(crate) fn new(cells: usize, generators: &[Permutation], memory: &Memory) -> Self {
        let numbers: HashMap<&Permutation, usize> = generators.iter().zip(0..).collect();
        let mut letters = Vec::new();
        for (number, generator) in generators.iter().enumerate() {
            let (undo, own) = (generator.inverse(), 2 * number as Letter);

            let (other, spelled) = match numbers.get(&undo) {
                Some(&other) => (2 * other as Letter, (other, 1)),
                None => (
                    own + 1,
                    (
                        number,
                        generator.powers().take(MOST_MOVES).take_while(|power| !power.is_identity()).count(),
                    ),
                ),
            };
            letters.extend([(generator.clone(), other, (number, 1)), (undo, own, spelled)]);
        }
        Self {
            letters,
            table: vec![BTreeMap::new(); cells],
            entries: Vec::new(),
            longest: 8,
            seed: 1,
            lease: memory.empty_lease(),
        }
    }

    /// The numbers of the generators that make an element of the group.
    pub(crate) fn spell(&mut self, element: &Permutation, budget: &Budget<'_>) -> Result<Vec<usize>, Limit> {
        loop {
            if let Some(letters) = self.factor(element) {
                let plays = letters.into_iter().map(|letter| self.letters[usize::from(letter)].2);
                let is_short = plays.clone().map(|(_, power)| power).sum::<usize>() < MOST_MOVES;
                return is_short
                    .then(|| plays.flat_map(|(number, power)| std::iter::repeat_n(number, power)).collect())
                    .ok_or(Limit::Memory);
            }
            self.improve(budget)?;
        }
    }

    fn factor(&self, element: &Permutation) -> Option<Vec<Letter>> {
        let mut rest = Spelled { effect: element.clone(), letters: Vec::new() };
        for (level, words) in self.table.iter().enumerate() {
            if rest.effect.source(level) != level {
                rest = self.join(words.get(&rest.effect.source(level))?, &rest);
            }
        }
        Some(self.inverse(&rest).letters)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) as usize % bound
    }

    fn letter(&mut self) -> Spelled {
        let letter = self.below(self.letters.len());
        Spelled { effect: self.letters[letter].0.clone(), letters: vec![letter as Letter] }
    }

    /// Sifts one round of short words, and of products of two entries from nearby levels.
    fn improve(&mut self, budget: &Budget<'_>) -> Result<(), Limit> {
        let (known, tries) = (self.entries.len(), 200 + self.entries.len() / 2 + self.letters.len());
        self.lease.grow_to(((known + tries) * (self.table.len() + 2 * self.longest + 128)) as u64)?;
        for attempt in 0..tries {
            if attempt % 64 == 0 {
                budget.check_time()?;
            }
            let word = if attempt % 3 == 0 || self.entries.is_empty() {
                let (first, more) = (self.letter(), self.below(self.longest.min(24)));
                (0..more).fold(first, |word, _| {
                    let letter = self.letter();
                    self.join(&word, &letter)
                })
            } else {
                let first = self.below(self.entries.len());
                let (level, cell) = self.entries[first];
                let others =
                    [(); 4].map(|()| self.below(self.entries.len())).map(|place| self.entries[place]);
                let (other_level, other_cell) = others
                    .into_iter()
                    .min_by_key(|&(other, _)| other.abs_diff(level))
                    .unwrap_or((level, cell));
                self.join(&self.table[level][&cell], &self.table[other_level][&other_cell])
            };
            self.sift(word);
        }
        if self.entries.len() - known <= known / 32 {
            self.longest = (self.longest * 5 / 4).min(MOST_MOVES);
        }
        Ok(())
    }

    fn sift(&mut self, mut word: Spelled) {
        for level in 0..self.table.len() {
            let cell = word.effect.source(level);
            if word.letters.len() > self.longest {
                return;
            }
            if cell == level {
                continue;
            }
            let known = self.table[level].get(&cell);
            let rest = known.map(|known| self.join(known, &word));
            if known.is_none_or(|known| word.letters.len() < known.letters.len()) {
                let undo = self.inverse(&word);
                self.table[level].insert(cell, undo);
            }
            let Some(rest) = rest else { return self.entries.push((level, cell)) };
            word = rest;
        }
    }

    fn inverse(&self, word: &Spelled) -> Spelled {
        Spelled {
            effect: word.effect.inverse(),
            letters: word.letters.iter().rev().map(|&letter| self.letters[usize::from(letter)].1).collect(),
        }
    }

    fn join(&self, first: &Spelled, second: &Spelled) -> Spelled {
        let pairs = first.letters.iter().rev().zip(&second.letters);
        let cancelled = pairs.take_while(|&(&one, &other)| self.letters[usize::from(one)].1 == other).count();
        Spelled {
            effect: first.effect.then(&second.effect),
            letters: [&first.letters[..first.letters.len() - cancelled], &second.letters[cancelled..]]
                .concat(),
        }
    }
}
