//! A definition under a metric and a choice of moves.

use fewest_formats::{Fault, fault};
use fewest_model::Move;

use crate::definition::{Definition, Effect, MOST_STICKERS, Named, Piece, Position, is_rotation};
use crate::solid::Solid;
use crate::stickers::Stickers;
use crate::text::Scramble;

const MOST_MOVES: usize = 4096;
const MOST_FREE_TURNS: usize = 11;

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metric {
    /// Every power of a move.
    Half,
    /// A move or its inverse.
    Quarter,
    /// Every power of a face or a slice of the cube.
    Slice,
}

pub(crate) struct Rules {
    pub(crate) definition: Definition,
    /// The moves of solutions, in move order.
    pub(crate) moves: Vec<(String, Effect)>,
    /// For each named move, the least power of it that solutions use, if any.
    strides: Vec<Option<usize>>,
    /// The moves that solutions do not use only because they are named as rotations.
    pub(crate) left_out: Vec<String>,
    pub(crate) stickers: Stickers,
    pub(crate) solid: Option<&'static Solid>,
    pub(crate) is_cube: bool,
    /// For each of the moves, the named move of which it is a power.
    faces: Vec<usize>,
    /// Whether some move leaves the puzzle facing another way.
    pub(crate) turns_anchors: bool,
    /// The ways that a search may end facing.
    pub(crate) facings: Vec<Effect>,
    /// Under the slice metric the cube is searched as its centres see it, and these are the moves as hands make them.
    pub(crate) in_hands: Option<Vec<Effect>>,
    /// What `--auf` allows at each end.
    pub(crate) free_turns: Vec<(String, Effect)>,
}

/// The powers of an effect until the identity, or more than a puzzle may have.
fn powers(effect: &Effect) -> Vec<Effect> {
    let powers = std::iter::successors(Some(effect.clone()), |power| Some(power.then(effect)));
    powers.take_while(|power| !power.is_identity()).take(MOST_MOVES + 1).collect()
}

impl Rules {
    /// `chosen` is the value of `--moves`.
    pub(crate) fn new(
        definition: Definition,
        metric: Metric,
        chosen: Option<&str>,
        solid: Option<&'static Solid>,
    ) -> Result<Self, Fault> {
        let is_cube = solid.is_some_and(|solid| solid.name == "cube");
        if metric == Metric::Slice && !is_cube {
            return Err(fault!(
                "the slice metric applies only to cube; name a definition's slices in --moves"
            ));
        }
        let mut wanted: Vec<(usize, i64)> = definition
            .moves
            .iter()
            .enumerate()
            .filter(|(_, named)| {
                named.is_searched || metric == Metric::Slice && ["M", "E", "S"].contains(&&*named.name)
            })
            .map(|(place, _)| (place, 1))
            .collect();
        if let Some(chosen) = chosen {
            wanted = Scramble::read(&definition, chosen.trim_matches(['<', '>', ' ']))
                .map_err(|fault| fault.within("--moves"))?
                .turns;
        }
        let (mut moves, mut faces, mut strides) =
            (Vec::new(), Vec::new(), vec![None; definition.moves.len()]);
        for (place, named) in definition
            .moves
            .iter()
            .enumerate()
            .filter(|(place, _)| wanted.iter().any(|(used, _)| used == place))
        {
            let powers = powers(&named.effect);
            let (order, amounts) = (powers.len() + 1, wanted.iter().filter(|&&(used, _)| used == place));
            let amounts: Vec<usize> =
                amounts.map(|&(_, amount)| amount.rem_euclid(order as i64) as usize).collect();
            let stride = (1..=order)
                .rev()
                .find(|stride| order % stride == 0 && amounts.iter().all(|amount| amount % stride == 0))
                .unwrap_or(1);
            let counts = |times: usize| {
                if metric != Metric::Quarter {
                    times.is_multiple_of(stride)
                } else {
                    amounts.contains(&times) || amounts.contains(&(order - times))
                }
            };
            moves.extend(
                (1..).zip(powers).filter(|&(times, _)| counts(times)).map(|(times, power)| {
                    (power_name(&definition, &named.name, (times, order), &power), power)
                }),
            );
            strides[place] = Some(stride);
            faces.resize(moves.len(), place);
            if moves.len().max(order) > MOST_MOVES {
                return Err(fault!(
                    "the moves have more than {MOST_MOVES} powers in all; keep fewer with --moves"
                ));
            }
        }
        if moves.is_empty() {
            return Err(fault!(
                "there is no move to search, since rotations do not count; name some with --moves"
            ));
        }
        let turns_anchors =
            solid.is_some_and(|solid| moves.iter().any(|(_, effect)| solid.is_turned_by(effect)));
        let (mut facings, mut in_hands) = (vec![Effect::identity(&definition.sets)], None);
        match solid.filter(|_| turns_anchors) {
            Some(solid) if chosen.is_none() => {
                in_hands = Some(
                    moves
                        .iter_mut()
                        .map(|(_, effect)| std::mem::replace(effect, solid.turned_back(effect)))
                        .collect(),
                );
            }
            Some(solid) => facings = solid.facings(&Vec::from_iter(moves.iter().map(|(_, effect)| effect))),
            None => {}
        }
        let stickers = Stickers::new(&definition, &moves).ok_or_else(|| {
            fault!("the pieces have more than {MOST_STICKERS} sides in all, which is the most")
        })?;
        let left_out = definition
            .moves
            .iter()
            .filter(|named| solid.is_none() && chosen.is_none() && is_rotation(&named.name))
            .map(|named| named.name.clone())
            .collect();
        Ok(Self {
            definition,
            moves,
            strides,
            left_out,
            stickers,
            solid,
            is_cube,
            faces,
            turns_anchors,
            facings,
            in_hands,
            free_turns: Vec::new(),
        })
    }

    /// The position that a scramble leads to, and whether the moves of solutions can take it back.
    pub(crate) fn scrambled(&self, scramble: &Scramble) -> (Position, bool) {
        let is_searched = |&(place, amount): &(usize, i64)| {
            self.strides[place].is_some_and(|stride| amount % stride as i64 == 0)
        };
        let effect =
            self.solid.map_or_else(|| scramble.effect.clone(), |solid| solid.upright(&scramble.effect));
        (
            effect.apply(&self.definition.solved),
            self.definition.bans.is_empty()
                && self.facings.len() == 1
                && scramble.turns.iter().all(is_searched),
        )
    }

    /// The turns of U that `--auf` makes free.
    pub(crate) fn with_free_turns(mut self) -> Result<Self, Fault> {
        let Named { name, effect, .. } =
            self.definition.named("U").ok_or_else(|| fault!("--auf needs a move that is called U"))?;
        let powers = powers(effect);
        if !self.definition.bans.is_empty() || powers.len() > MOST_FREE_TURNS {
            return Err(fault!(
                "--auf needs a puzzle without Illegal lines, whose U has at most {MOST_FREE_TURNS} powers"
            ));
        }
        let order = powers.len() + 1;
        self.free_turns = (1..)
            .zip(powers)
            .map(|(times, power)| (power_name(&self.definition, name, (times, order), &power), power))
            .collect();
        Ok(self)
    }

    /// Whether a move may follow others in a longer solution. It may not if it commutes with all that lie between it and
    /// a later move in move order, or another turn of its own face.
    pub(crate) fn may_follow(&self, before: &[Move], step: Move) -> bool {
        let effect = |step: Move| &self.moves[step.index()].1;
        let commutes =
            |other: &&Move| effect(**other).then(effect(step)) == effect(step).then(effect(**other));
        // Where only quarter turns count, a half turn is two of them.
        let is_repeat = |&other: &Move| {
            other == step && !self.moves.iter().any(|known| known.1 == effect(step).then(effect(step)))
        };
        let repeats = before.iter().rev().take_while(|other| is_repeat(other)).count();
        let is_spared = |other: &Move| {
            self.faces[other.index()] == self.faces[step.index()]
                || self.definition.bans.is_empty() && *other > step
        };
        2 * (repeats + 1) <= powers(effect(step)).len() + 1
            && !before.iter().rev().skip(repeats).take_while(commutes).any(is_spared)
    }

    /// Whether a solution that has these moves at one end, outermost first, could leave a turn there to `--auf`.
    pub(crate) fn has_free_turn<'a>(&self, moves: impl Iterator<Item = &'a Move>) -> bool {
        let Some((_, free)) = self.free_turns.first() else { return false };
        let effects = moves.map(|step| &self.moves[step.index()].1);
        effects.take_while(|effect| effect.then(free) == free.then(effect)).any(|effect| self.is_free(effect))
    }

    pub(crate) fn is_free(&self, effect: &Effect) -> bool {
        self.free_turns.iter().any(|(_, free)| free == effect)
    }

    /// Searches keep no twists for a set whose twists the definition ignores.
    pub(crate) fn check_twists(&self, position: &[Piece]) -> Result<(), Fault> {
        self.stickers.can_show(position).then_some(()).ok_or_else(|| {
            fault!("the pattern tells twists apart that the definition ignores")
                .fix("give it the definition's orientationMod, since an absent one counts every twist")
        })
    }

    /// The legal moves from a position, by the plain rules.
    pub(crate) fn children<'a>(&'a self, position: &'a [Piece]) -> impl Iterator<Item = (Move, Position)> {
        (0..)
            .map(Move)
            .zip(self.moves.iter().map(|(_, effect)| effect.apply(position)))
            .filter(|(_, child)| self.definition.allows(child))
    }
}

/// X, X2, X2', X'. Where that spells another move, as `a1` twice would `a12`, it is `(a1)2`.
fn power_name(definition: &Definition, name: &str, (times, order): (usize, usize), power: &Effect) -> String {
    let (count, prime) = if times <= order - times { (times, "") } else { (order - times, "'") };
    let amount = format!("{}{prime}", if count == 1 { String::new() } else { count.to_string() });
    let plain = format!("{name}{amount}");
    let may_clash =
        definition.moves.iter().any(|other| other.name.len() > name.len() && plain.starts_with(&other.name));
    if may_clash && !Scramble::read(definition, &plain).is_ok_and(|read| read.effect == *power) {
        return format!("({name}){amount}");
    }
    plain
}
