//! Moves as people write them: `R U2 R'`, `(R U)3`, `[R, U]` and `[F: [R, U]]`.

use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};

use crate::definition::{Definition, Effect};

const DEEPEST: usize = 100;
const PRIMES: [char; 5] = ['\'', '′', '´', '`', 'ʼ'];
const MARKS: [char; 6] = ['(', ')', '[', ']', ',', ':'];

pub(crate) struct Scramble {
    pub(crate) effect: Effect,
    /// Each named move that is written, by its place in the definition, and its amount.
    pub(crate) turns: Vec<(usize, i64)>,
}

struct Reader<'a> {
    definition: &'a Definition,
    rest: &'a str,
    turns: Vec<(usize, i64)>,
}

impl Scramble {
    pub(crate) fn read(definition: &Definition, text: &str) -> Result<Self, Fault> {
        let mut reader = Reader { definition, rest: text, turns: Vec::new() };
        let effect = reader.sequence(0, true)?;
        match reader.rest.chars().next() {
            None => Ok(Self { effect, turns: reader.turns }),
            Some(mark) => Err(fault!("the scramble has a {mark:?} that belongs to no bracket")),
        }
    }
}

impl Reader<'_> {
    fn takes(&mut self, marks: &[char]) -> bool {
        self.rest.strip_prefix(marks).map(|rest| self.rest = rest).is_some()
    }

    /// Reads up to a mark that ends a sequence. Outside square brackets a comma only parts moves.
    fn sequence(&mut self, depth: usize, skips_commas: bool) -> Result<Effect, Fault> {
        if depth > DEEPEST {
            return Err(fault!("the brackets are more than {DEEPEST} deep"));
        }
        let mut effect = Effect::identity(&self.definition.sets);
        loop {
            self.rest = self
                .rest
                .trim_start_matches(|mark: char| mark.is_whitespace() || mark == ',' && skips_commas);
            let next = if self.rest.starts_with("//") {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
                continue;
            } else if self.takes(&['(']) {
                let inner = self.sequence(depth + 1, true)?;
                self.close(')', &inner)?
            } else if self.takes(&['[']) {
                let first = self.sequence(depth + 1, false)?;
                let is_commutator = self.rest.starts_with(',');
                let inner = if self.takes(&[',', ':']) {
                    let second = self.sequence(depth + 1, false)?;
                    let conjugate = first.then(&second).then(&first.inverse());
                    if is_commutator { conjugate.then(&second.inverse()) } else { conjugate }
                } else {
                    first
                };
                self.close(']', &inner)?
            } else if self.rest.is_empty() || self.rest.starts_with(MARKS) {
                return Ok(effect);
            } else {
                self.turn()?
            };
            effect = effect.then(&next);
        }
    }

    fn close(&mut self, bracket: char, inner: &Effect) -> Result<Effect, Fault> {
        if !self.takes(&[bracket]) {
            return Err(fault!("the scramble lacks a {bracket:?}; write groups as (R U)3, [R, U] or [F: U]"));
        }
        // Sites write (R U)*3 and (R U)x3 too, but x alone is a move.
        if self.rest.starts_with('*')
            || self
                .rest
                .strip_prefix('x')
                .is_some_and(|rest| rest.starts_with(|digit| ('3'..='9').contains(&digit)))
        {
            self.rest = &self.rest[1..];
        }
        Ok(inner.power(self.amount()?))
    }

    /// `2`, `'`, `2'` or `'2`.
    fn amount(&mut self) -> Result<i64, Fault> {
        let is_primed = self.takes(&PRIMES);
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        let times = if digits.is_empty() {
            Ok(1)
        } else {
            digits.parse().map_err(|_| fault!("the amount {} is too large", quoted(digits)))
        }?;
        Ok(if is_primed || self.takes(&PRIMES) { -times } else { times })
    }

    fn turn(&mut self) -> Result<Effect, Fault> {
        let (text, moves) = (self.rest, &self.definition.moves);
        // Moves may run together only where that has one reading.
        let may_join = moves.iter().all(|named| matches!(named.name.as_bytes(), [_] | [_, b'w']));
        let ends_word = |mark: char| mark.is_whitespace() || MARKS.contains(&mark);
        let mut fitting: Vec<usize> =
            (0..moves.len()).filter(|&place| text.starts_with(&moves[place].name)).collect();
        fitting.sort_by_key(|&place| std::cmp::Reverse(moves[place].name.len()));
        for place in fitting {
            self.rest = &text[moves[place].name.len()..];
            let amount = self.amount()?;
            if self.rest.is_empty()
                || self.rest.starts_with(ends_word)
                || self.rest.starts_with("//")
                || may_join && self.rest.starts_with(char::is_alphabetic)
            {
                self.turns.push((place, amount));
                return Ok(moves[place].effect.power(amount));
            }
        }
        let names: Vec<&str> = moves.iter().take(30).map(|named| named.name.as_str()).collect();
        Err(fault!(
            "{} is no move of this puzzle, which has {}{}",
            quoted(text.split(ends_word).next().unwrap_or(text)),
            names.join(" "),
            if moves.len() > 30 { "..." } else { "" }
        ))
    }
}
