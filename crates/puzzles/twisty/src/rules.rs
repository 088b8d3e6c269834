//! A definition under a metric and a choice of moves.

use fewest_formats::{Fault, fault};
use fewest_model::Move;

use crate::definition::{Definition, Effect, MOST_STICKERS, Piece, Position, is_rotation};
use crate::stickers::Stickers;
use crate::text::Scramble;
use crate::{cube, goal};

const MOST_MOVES: usize = 4096;

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metric {
    /// Every power of a move.
    Half,
    /// A move or its inverse.
    Quarter,
}

/// A start and a goal that hold the same pieces.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) start: Position,
    pub(crate) goal: Position,
    /// Whether it was made by moves that can be taken back.
    pub(crate) is_known_solvable: bool,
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
    pub(crate) is_cube: bool,
}

impl Rules {
    /// `chosen` is the value of `--moves`.
    pub(crate) fn new(
        definition: Definition,
        metric: Metric,
        chosen: Option<&str>,
        is_cube: bool,
    ) -> Result<Self, Fault> {
        let mut wanted: Vec<(usize, i64)> = definition
            .moves
            .iter()
            .enumerate()
            .filter(|(_, named)| named.is_searched)
            .map(|(place, _)| (place, 1))
            .collect();
        if let Some(chosen) = chosen {
            wanted = Scramble::read(&definition, chosen.trim_matches(['<', '>', ' ']))
                .map_err(|fault| fault.within("--moves"))?
                .turns;
        }
        let (mut moves, mut strides) = (Vec::new(), vec![None; definition.moves.len()]);
        for (place, named) in definition
            .moves
            .iter()
            .enumerate()
            .filter(|(place, _)| wanted.iter().any(|(used, _)| used == place))
        {
            if is_cube && cube::moves_centres(&named.effect) {
                return Err(fault!(
                    "solutions of `cube` turn only faces, and {} moves the centres; use a definition of the cube for that",
                    named.name
                ));
            }
            let powers: Vec<Effect> =
                std::iter::successors(Some(named.effect.clone()), |power| Some(power.then(&named.effect)))
                    .take_while(|power| !power.is_identity())
                    .take(MOST_MOVES + 1)
                    .collect();
            let (order, amounts) = (powers.len() + 1, wanted.iter().filter(|&&(used, _)| used == place));
            let amounts: Vec<usize> =
                amounts.map(|&(_, amount)| amount.rem_euclid(order as i64) as usize).collect();
            let stride = (1..=order)
                .rev()
                .find(|stride| order % stride == 0 && amounts.iter().all(|amount| amount % stride == 0))
                .unwrap_or(1);
            let counts = |times: usize| {
                if metric == Metric::Half {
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
        let stickers = Stickers::new(&definition, &moves).ok_or_else(|| {
            fault!("the pieces have more than {MOST_STICKERS} sides in all, which is the most")
        })?;
        let left_out = definition
            .moves
            .iter()
            .filter(|named| !is_cube && chosen.is_none() && is_rotation(&named.name))
            .map(|named| named.name.clone())
            .collect();
        Ok(Self { definition, moves, strides, left_out, stickers, is_cube })
    }

    /// The position that a scramble leads to, and whether the moves of solutions can take it back.
    pub(crate) fn scrambled(&self, scramble: &Scramble) -> (Position, bool) {
        let is_searched = |&(place, amount): &(usize, i64)| {
            self.strides[place].is_some_and(|stride| amount % stride as i64 == 0)
        };
        let effect = if self.is_cube {
            cube::upright(&self.definition, &scramble.effect)
        } else {
            scramble.effect.clone()
        };
        (
            effect.apply(&self.definition.solved),
            self.definition.bans.is_empty() && scramble.turns.iter().all(is_searched),
        )
    }

    /// Where the goal tells fewer pieces or twists apart than the start does, the start is seen as the goal sees it.
    pub(crate) fn case(
        &self,
        (start, start_is_reached): (Position, bool),
        (goal, goal_is_reached): (Position, bool),
    ) -> Result<Case, Fault> {
        self.check_twists(&goal).map_err(|fault| fault.within("the goal"))?;
        let start = goal::seen_from(&self.definition, start, &goal)?;
        Ok(Case { start, goal, is_known_solvable: start_is_reached && goal_is_reached })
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
