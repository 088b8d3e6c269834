//! Moves as people write them: `R U2 R'`, `(R U)3`, `[R, U]` and `[F: [R, U]]`.

use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};
use fewest_space::ColdSort;

use super::habits;
use crate::definition::{Definition, Effect};
use crate::rules::Rules;

const DEEPEST: usize = 100;
const PRIMES: [char; 5] = ['\'', '′', '´', '`', 'ʼ'];
const MARKS: [char; 6] = ['(', ')', '[', ']', ',', ':'];
const CUBE_AMOUNTS: [(&str, i64); 8] =
    [("i", -1), ("-1", -1), ("^-1", -1), ("⁻¹", -1), ("-", -1), ("+", 1), ("²", 2), ("^2", 2)];

pub(crate) struct Scramble {
    pub(crate) effect: Effect,
    /// Each named move that is written, by its place in the definition, and its amount.
    pub(crate) turns: Vec<(usize, i64)>,
}

/// Who wrote some moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    /// A definition or a flag, which keeps to the grammar.
    Strict,
    /// A person, who marks repeats and pauses in many ways.
    Typed,
    /// The same, with the other spellings that turns of the cube have.
    Cube,
}

struct Reader<'a> {
    definition: &'a Definition,
    dialect: Dialect,
    rest: &'a str,
    /// Whether `rest` runs on from the last move.
    is_in_word: bool,
    turns: Vec<(usize, i64)>,
}

impl Scramble {
    pub(crate) fn read(definition: &Definition, text: &str) -> Result<Self, Fault> {
        Reader { definition, dialect: Dialect::Strict, rest: text, is_in_word: false, turns: Vec::new() }
            .whole()
    }

    /// The moves of a start or a goal.
    pub(super) fn read_typed(rules: &Rules, text: &str) -> Result<Self, Fault> {
        let dialect = if rules.is_cube { Dialect::Cube } else { Dialect::Typed };
        Reader { definition: &rules.definition, dialect, rest: text, is_in_word: false, turns: Vec::new() }
            .whole()
    }
}

fn ends_word(mark: char) -> bool {
    mark.is_whitespace() || MARKS.contains(&mark)
}

fn count(digits: &str) -> Result<i64, Fault> {
    digits.parse().map_err(|_| fault!("the amount {} is too large", quoted(digits)))
}

impl<'a> Reader<'a> {
    fn whole(mut self) -> Result<Scramble, Fault> {
        let effect = self.conjugate(0)?;
        match self.rest.chars().next() {
            None => Ok(Scramble { effect, turns: self.turns }),
            Some(mark) => Err(fault!("the scramble has a {mark:?} that belongs to no bracket")),
        }
    }

    fn takes(&mut self, marks: &[char]) -> bool {
        self.rest.strip_prefix(marks).map(|rest| self.rest = rest).is_some()
    }

    /// Moves, or `F: [R, U]`, as blindfold solvers write a conjugate of a commutator.
    fn conjugate(&mut self, depth: usize) -> Result<Effect, Fault> {
        let text = self.rest;
        let set_up = self.sequence(depth, true)?;
        let written = text[..text.len() - self.rest.len()].trim();
        if self.dialect == Dialect::Strict || !self.takes(&[':']) {
            return Ok(set_up);
        }
        self.rest = self.rest.trim_start();
        if self.rest.starts_with('[') {
            let inner = self.item(depth)?;
            if self.rest.trim().is_empty() {
                self.rest = "";
                return Ok(set_up.then(&inner).then(&set_up.inverse()));
            }
        }
        Err(fault!("{} may be the case's name, or the set-up of a conjugate", quoted(written))
            .fix("put brackets round a conjugate, as in [F: R U], or choose a name that is no move"))
    }

    /// Reads up to a mark that ends a sequence. Outside square brackets, commas and tabs may part single moves.
    fn sequence(&mut self, depth: usize, skips_commas: bool) -> Result<Effect, Fault> {
        if depth > DEEPEST {
            return Err(fault!("the brackets are more than {DEEPEST} deep"));
        }
        let mut effect = Effect::identity(&self.definition.sets);
        let (first, mut is_parted, mut is_joined) = (self.turns.len(), false, false);
        loop {
            let text = self.rest;
            self.rest =
                text.trim_start_matches(|mark: char| mark.is_whitespace() || mark == ',' && skips_commas);
            if self.rest.starts_with("//") {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            } else if self.rest.is_empty() || self.rest.starts_with([')', ']', ',', ':']) {
                return Ok(effect);
            } else if !self.skips_remark() {
                if self.turns.len() > first && skips_commas && self.dialect != Dialect::Strict {
                    let is_gap = text[..text.len() - self.rest.len()].contains([',', '\t']);
                    (is_parted, is_joined) = (is_parted || is_gap, is_joined || !is_gap);
                }
                if is_parted && is_joined {
                    return Err(fault!("a comma or a tab parts groups of moves, which may be columns, a commutator or one scramble")
                        .fix("give columns a header such as start,goal, write a commutator as [A, B], or part all moves by spaces"));
                }
                effect = effect.then(&self.item(depth)?);
            }
        }
    }

    /// Passes over a dot that marks a pause, or a solver's count of the moves.
    fn skips_remark(&mut self) -> bool {
        let rest = match self.dialect {
            Dialect::Strict => None,
            _ if self.rest.starts_with('.') && self.fitting(self.rest).is_empty() => Some(&self.rest[1..]),
            Dialect::Typed => None,
            Dialect::Cube => habits::after_length(self.rest),
        };
        rest.map(|rest| self.rest = rest).is_some()
    }

    /// A move or a group.
    fn item(&mut self, depth: usize) -> Result<Effect, Fault> {
        if let Some((face, amount, rest)) =
            habits::bracketed_face(self.rest).filter(|_| self.dialect == Dialect::Cube)
        {
            return self.rotation(face, amount, rest);
        }
        let (closing, inner) = if self.takes(&['(']) {
            (')', self.sequence(depth + 1, true)?)
        } else if self.takes(&['[']) {
            let first = self.sequence(depth + 1, false)?;
            let is_commutator = self.rest.starts_with(',');
            if self.takes(&[',', ':']) {
                let second = self.sequence(depth + 1, false)?;
                let conjugate = first.then(&second).then(&first.inverse());
                (']', if is_commutator { conjugate.then(&second.inverse()) } else { conjugate })
            } else {
                (']', first)
            }
        } else {
            return self.turn();
        };
        if !self.takes(&[closing]) {
            return Err(fault!("the scramble lacks a {closing:?}; write groups as (R U)3, [R, U] or [F: U]"));
        }
        Ok(inner.power(self.repeats()?))
    }

    /// The rotation of the cube that the WCA once wrote as `[u]`.
    fn rotation(&mut self, face: char, amount: &'a str, rest: &'a str) -> Result<Effect, Fault> {
        let Some(place) = "rufldb".find(face) else {
            return Err(fault!("[{face}{amount}] may be a turn of that face, or a rotation of the cube")
                .fix("leave out the brackets, or write the rotation with x, y or z"));
        };
        self.rest = amount;
        let amount = self.amount()? * if place < 3 { 1 } else { -1 };
        if !self.rest.is_empty() {
            return Err(fault!("the rotation [{face}] has two amounts"));
        }
        self.rest = rest;
        let place = self.fitting(["x", "y", "z"][place % 3])[0];
        self.turns.push((place, amount));
        Ok(self.definition.moves[place].effect.power(amount))
    }

    /// The amount of a group: that of a move, or one such as `x3` or `*3`.
    fn repeats(&mut self) -> Result<i64, Fault> {
        let Some((mark, digits, rest)) = habits::repeat(self.rest) else { return self.amount() };
        let is_move =
            self.dialect == Dialect::Cube && mark == 'X' || !self.fitting(self.rest.trim_start()).is_empty();
        let times = count(digits)?;
        let is_plain_move = match self.dialect {
            Dialect::Strict => times <= 2 || self.rest.starts_with(' '),
            Dialect::Typed | Dialect::Cube => times <= 2 && rest.starts_with(PRIMES),
        };
        if is_move && is_plain_move {
            return Ok(1);
        }
        // Nobody rotates by more than two, but a move that solutions use may have any amount.
        let is_rotation = self.dialect == Dialect::Cube || mark == 'x';
        if is_move && (times <= 2 || !is_rotation) {
            return Err(fault!(
                "{mark}{digits} after a bracket may repeat the group, or be a move or a rotation"
            )
            .fix(format_args!("write (...){digits} to repeat, or ({mark}{digits}) to turn")));
        }
        self.rest = rest;
        Ok(if self.takes(&PRIMES) { -times } else { times })
    }

    /// `2`, `'`, `2'` or `'2`.
    fn amount(&mut self) -> Result<i64, Fault> {
        let is_primed = self.takes(&PRIMES);
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        let times = if digits.is_empty() { 1 } else { count(digits)? };
        Ok(if is_primed || self.takes(&PRIMES) { -times } else { times })
    }

    /// The amount of a move, which for the cube may also be written as in `Ri`, `R-` or `R²`.
    fn amount_of_turn(&mut self) -> Result<i64, Fault> {
        let spelled = |&(spelling, amount): &(&str, i64)| {
            let rest = self.rest.strip_prefix(spelling).filter(|_| self.dialect == Dialect::Cube)?;
            // A sign between two moves may only part them.
            (!["-", "+"].contains(&spelling) || rest.is_empty() || rest.starts_with(ends_word))
                .then_some((rest, amount))
        };
        let Some((rest, amount)) = CUBE_AMOUNTS.iter().find_map(spelled) else { return self.amount() };
        self.rest = rest;
        Ok(amount)
    }

    /// The places of the moves whose names begin `text`, the longest first.
    fn fitting(&self, text: &str) -> Vec<usize> {
        let moves = &self.definition.moves;
        let mut places: Vec<usize> =
            (0..moves.len()).filter(|&place| text.starts_with(&moves[place].name)).collect();
        places.cold_sort_by_key(|&place| std::cmp::Reverse(moves[place].name.len()));
        places
    }

    fn turn(&mut self) -> Result<Effect, Fault> {
        let (text, moves, is_cube) = (self.rest, &self.definition.moves, self.dialect == Dialect::Cube);
        let word = || quoted(text.split(ends_word).next().unwrap_or(text));
        if is_cube && !self.is_in_word {
            habits::check_word(text.split(ends_word).next().unwrap_or(text))?;
        }
        // Moves may run together only where that has one reading.
        let may_join = moves.iter().all(|named| matches!(named.name.as_bytes(), [_] | [_, b'w']));
        let is_capital_rotation = is_cube && text.starts_with(['X', 'Y', 'Z']);
        let fitting =
            if is_capital_rotation { self.fitting(&text[..1].to_lowercase()) } else { self.fitting(text) };
        for place in fitting {
            self.rest = &text[moves[place].name.len()..];
            let amount = self.amount_of_turn()?;
            if is_cube && moves[place].name == "x" && amount > 2 {
                return Err(fault!("{} may be a rotation, or repeat the moves before it", word())
                    .fix(format_args!("to repeat them, write (...){amount}")));
            }
            let is_joined = may_join && self.rest.starts_with(char::is_alphabetic);
            if is_joined
                || self.rest.is_empty()
                || self.rest.starts_with(ends_word)
                || self.rest.starts_with("//")
                || self.dialect != Dialect::Strict && self.rest.starts_with('.')
            {
                self.is_in_word = is_joined;
                self.turns.push((place, amount));
                return Ok(moves[place].effect.power(amount));
            }
        }
        let names: Vec<&str> = moves.iter().take(30).map(|named| named.name.as_str()).collect();
        Err(fault!(
            "{} is no move of this puzzle, which has {}{}",
            word(),
            names.join(" "),
            if moves.len() > 30 { "..." } else { "" }
        ))
    }
}
