//! Pieces, their twists, and the moves that a file names.

use std::ops::Range;

use fewest_formats::text::{printable, quoted};
use fewest_formats::{Fault, ReadError, fault};

use crate::text::Scramble;

/// A search has a byte for each side of each piece.
pub(crate) const MOST_STICKERS: usize = 256;
pub(crate) const MOST_NAMES: usize = 1024;

/// Pieces that can take each other's places.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub(crate) name: String,
    pub(crate) slots: Range<usize>,
    pub(crate) twists: u8,
    /// What a `.tws` file calls each kind, counting from 0, since it may skip numbers.
    pub(crate) numbers: Vec<usize>,
}

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Piece {
    pub(crate) kind: u8,
    /// The twists that can be told apart, which is 1 where they are ignored.
    pub(crate) modulus: u8,
    pub(crate) twist: u8,
}

impl Piece {
    pub(crate) fn is_like(self, other: Self) -> bool {
        (self.kind, self.modulus) == (other.kind, other.modulus)
    }

    pub(crate) fn twisted(self, by: usize) -> Self {
        Self { twist: ((usize::from(self.twist) + by) % usize::from(self.modulus)) as u8, ..self }
    }
}

/// The piece in each slot of each set in turn.
pub(crate) type Position = Vec<Piece>;

/// Where a slot's next piece comes from, and the twist that it gains, of so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pull {
    pub(crate) source: u8,
    pub(crate) twist: u8,
    pub(crate) twists: u8,
}

/// The effect of some moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Effect(pub(crate) Vec<Pull>);

impl Effect {
    pub(crate) fn identity(sets: &[Set]) -> Self {
        Self(
            sets.iter()
                .flat_map(|set| {
                    set.slots.clone().map(|slot| Pull { source: slot as u8, twist: 0, twists: set.twists })
                })
                .collect(),
        )
    }

    pub(crate) fn apply(&self, position: &[Piece]) -> Position {
        self.0.iter().map(|pull| position[usize::from(pull.source)].twisted(pull.twist.into())).collect()
    }

    pub(crate) fn then(&self, next: &Self) -> Self {
        let both = |second: &Pull| {
            let first = self.0[usize::from(second.source)];
            Pull { twist: (first.twist + second.twist) % first.twists, ..first }
        };
        Self(next.0.iter().map(both).collect())
    }

    pub(crate) fn inverse(&self) -> Self {
        let mut undo = self.clone();
        for (slot, &Pull { source, twist, twists }) in self.0.iter().enumerate() {
            undo.0[usize::from(source)] =
                Pull { source: slot as u8, twist: (twists - twist) % twists, twists };
        }
        undo
    }

    pub(crate) fn power(&self, times: i64) -> Self {
        let (mut power, mut square) =
            (self.then(&self.inverse()), if times < 0 { self.inverse() } else { self.clone() });
        for bit in 0..u64::BITS - times.unsigned_abs().leading_zeros() {
            if times.unsigned_abs() >> bit & 1 == 1 {
                power = power.then(&square);
            }
            square = square.then(&square);
        }
        power
    }

    pub(crate) fn is_identity(&self) -> bool {
        self.0.iter().enumerate().all(|(slot, pull)| usize::from(pull.source) == slot && pull.twist == 0)
    }
}

/// A move that a scramble may name.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub(crate) name: String,
    pub(crate) effect: Effect,
    /// Whether solutions use it, unless `--moves` says which they use.
    pub(crate) is_searched: bool,
}

/// A puzzle as its file gives it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definition {
    pub(crate) sets: Vec<Set>,
    pub(crate) solved: Position,
    pub(crate) moves: Vec<Named>,
    /// No move may end with one of these kinds in its slot.
    pub(crate) bans: Vec<(usize, u8)>,
}

/// A move that is written in others, which may come later.
pub(crate) struct Recipe {
    pub(crate) line: u64,
    pub(crate) name: String,
    pub(crate) moves: String,
    pub(crate) is_alias: bool,
}

impl Definition {
    pub(crate) fn add_set(&mut self, name: &str, pieces: usize, twists: usize) -> Result<(), Fault> {
        let first = self.sets.last().map_or(0, |set| set.slots.end);
        if !(1..=255).contains(&pieces) || !(1..=127).contains(&twists) {
            return Err(fault!("a set has 1 to 255 pieces and 1 to 127 twists"));
        }
        if first + pieces > MOST_STICKERS {
            return Err(fault!("a puzzle has at most {MOST_STICKERS} pieces"));
        }
        if self.sets.iter().any(|set| set.name == name) {
            return Err(fault!("two sets are called {}; rename one", quoted(name)));
        }
        self.sets.push(Set {
            name: name.into(),
            slots: first..first + pieces,
            twists: twists as u8,
            numbers: (0..pieces).collect(),
        });
        Ok(())
    }

    pub(crate) fn set(&self, name: &str) -> Result<&Set, Fault> {
        self.sets
            .iter()
            .find(|set| set.name == name)
            .ok_or_else(|| fault!("the puzzle has no set {}", quoted(name)))
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Named> {
        self.moves.iter().find(|known| known.name == name)
    }

    pub(crate) fn add_move(&mut self, name: &str, effect: Effect, is_alias: bool) -> Result<(), Fault> {
        if name.is_empty()
            || name.contains(|mark: char| mark.is_whitespace() || "()[]{},:#".contains(mark))
            || printable(name) != name
        {
            return Err(fault!("{} cannot name a move, since no scramble could hold it", quoted(name)));
        }
        if self.named(name).is_some() {
            return Err(fault!("two moves are called {}; rename one", quoted(name)));
        }
        if self.moves.len() == MOST_NAMES {
            return Err(fault!("a puzzle names at most {MOST_NAMES} moves"));
        }
        self.moves.push(Named { name: name.into(), effect, is_searched: !is_alias && !is_rotation(name) });
        Ok(())
    }

    /// Adds moves after the others, in their order.
    pub(crate) fn add_recipes(&mut self, recipes: &[Recipe]) -> Result<(), ReadError> {
        let first = self.moves.len();
        for Recipe { line, name, is_alias, .. } in recipes {
            self.add_move(name, Effect::identity(&self.sets), *is_alias).map_err(|fault| fault.at(*line))?;
        }
        let read = |definition: &Self, recipe: &Recipe| {
            Scramble::read(definition, &recipe.moves).map_err(|fault| fault.at(recipe.line))
        };
        let mut open = (first..)
            .zip(recipes)
            .map(|(place, recipe)| Ok((place, recipe, read(self, recipe)?.turns)))
            .collect::<Result<Vec<_>, ReadError>>()?;
        let mut is_ready: Vec<bool> = (0..self.moves.len()).map(|place| place < first).collect();
        while let Some(next) =
            open.iter().position(|(.., turns)| turns.iter().all(|&(used, _)| is_ready[used]))
        {
            let (place, recipe, _) = open.remove(next);
            (self.moves[place].effect, is_ready[place]) = (read(self, recipe)?.effect, true);
        }
        open.first().map_or(Ok(()), |(_, recipe, _)| {
            Err(fault!("{} is defined in a circle of moves that need each other", quoted(&recipe.name))
                .at(recipe.line))
        })
    }

    pub(crate) fn allows(&self, position: &[Piece]) -> bool {
        self.bans.iter().all(|&(slot, kind)| position[slot].kind != kind)
    }

    /// Tells apart two definitions whose records could differ.
    pub(crate) fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.solved.iter().for_each(|piece| hasher.update(&[piece.kind, piece.modulus, piece.twist]));
        self.bans.iter().for_each(|&(slot, kind)| hasher.update(&[slot as u8, kind]));
        for Named { name, effect, is_searched } in &self.moves {
            hasher.update(&[name.as_bytes(), &[u8::from(*is_searched)]].concat());
            effect.0.iter().for_each(|pull| hasher.update(&[pull.source, pull.twist, pull.twists]));
        }
        hasher.finalize()
    }
}

/// Whether a name is one that twsearch gives to turns of the whole puzzle.
pub(crate) fn is_rotation(name: &str) -> bool {
    name.strip_suffix('v').is_some_and(|face| {
        !face.is_empty() && face.bytes().all(|letter| letter.is_ascii_uppercase() || letter == b'_')
    }) || matches!(name.as_bytes(), [b'x'..=b'z'] | [b'x'..=b'z', b'2' | b'\''])
}

/// The effect on one set of a move that pulls from `sources`, counted within the set, and twists by slot.
pub(crate) fn pulls(set: &Set, sources: &[usize], twists: &[usize]) -> Result<Vec<Pull>, Fault> {
    let count = set.slots.len();
    if sources.len() != count || (0..count).any(|slot| !sources.contains(&slot)) {
        return Err(fault!("a move must name each of the {count} pieces of {} once", quoted(&set.name)));
    }
    if twists.len() != count || twists.iter().any(|&twist| twist >= set.twists.into()) {
        return Err(fault!("{} needs {count} twists from 0 to {}", quoted(&set.name), set.twists - 1));
    }
    Ok(sources
        .iter()
        .zip(twists)
        .map(|(&source, &twist)| Pull {
            source: (set.slots.start + source) as u8,
            twist: twist as u8,
            twists: set.twists,
        })
        .collect())
}
