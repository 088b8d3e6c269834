//! A start and a goal as a user gives them, and the cases that are searched for them.

use std::sync::Arc;

use fewest_formats::Fault;
use fewest_space::ColdSort;

use crate::cube::mask::Mask;
use crate::cube::{self, CENTRES};
use crate::definition::{Effect, Piece, Position};
use crate::goal;
use crate::rules::Rules;

#[derive(Clone, Debug)]
pub(crate) enum Goal {
    /// A position, and whether the moves are known to reach it from solved.
    Position(Position, bool),
    Mask(Arc<Mask>),
}

/// A start and a goal that hold the same pieces.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) start: Position,
    pub(crate) goal: Position,
    /// In place of `goal`, where no one position is it: the colour that each side of each slot must show.
    pub(crate) colours: Option<Arc<[Option<usize>]>>,
    /// Whether it was made by moves that can be taken back.
    pub(crate) is_known_solvable: bool,
    /// The start and the goal as they are written, if those differ from the ones that are searched.
    pub(crate) given: Option<Arc<(Position, Goal)>>,
    /// The free turns before the solution and after it, by their places in [`Rules::free_turns`].
    pub(crate) free: [Option<usize>; 2],
}

impl Case {
    pub(crate) fn given_start(&self) -> &Position {
        self.given.as_ref().map_or(&self.start, |given| &given.0)
    }

    pub(crate) fn given_goal(&self) -> Goal {
        self.given.as_ref().map_or_else(|| Goal::Position(self.goal.clone(), false), |given| given.1.clone())
    }

    /// Whether the goal of a built-in puzzle tells all pieces and twists apart.
    pub(crate) fn is_whole(&self) -> bool {
        !matches!(self.given.as_deref(), Some((_, Goal::Mask(_))))
    }

    /// The case after a move.
    pub(crate) fn after(&self, effect: &Effect, start: Position, rules: &Rules) -> Self {
        let given = self.given.as_deref().map(|(start, goal)| {
            let start =
                self.free[0].map_or_else(|| start.clone(), |turn| rules.free_turns[turn].1.apply(start));
            Arc::new((effect.apply(&start), goal.clone()))
        });
        Self {
            start,
            given,
            goal: self.goal.clone(),
            colours: self.colours.clone(),
            free: [None, self.free[1]],
            ..*self
        }
    }

    /// The same with its goal after an effect.
    fn with_goal_after(&self, effect: &Effect, rules: &Rules) -> Self {
        let colours =
            self.colours.as_ref().map(|colours| rules.stickers.permutation(effect).apply(colours).into());
        Self {
            goal: effect.apply(&self.goal),
            colours,
            is_known_solvable: self.is_known_solvable && effect.is_identity(),
            ..self.clone()
        }
    }
}

impl Rules {
    /// Where the goal tells fewer pieces or twists apart than the start does, the start is seen as the goal sees it.
    pub(crate) fn case(&self, (start, is_reached): (Position, bool), goal: Goal) -> Result<Case, Fault> {
        let plain = |start, goal, is_known_solvable| Case {
            start,
            goal,
            colours: None,
            is_known_solvable,
            given: None,
            free: [None; 2],
        };
        let mask = match goal {
            Goal::Position(goal, goal_is_reached) => {
                self.check_twists(&goal).map_err(|fault| fault.within("the goal"))?;
                return Ok(plain(
                    goal::seen_from(&self.definition, start, &goal)?,
                    goal,
                    is_reached && goal_is_reached,
                ));
            }
            Goal::Mask(mask) => mask,
        };
        let solved = &self.definition.solved;
        let is_reached =
            is_reached || cube::turns_every_face(self) && cube::obstacle(&start, solved).is_none();
        let mut case = plain(mask.seen(&start), solved.clone(), is_reached && mask.is_met(solved));
        match &mask.view {
            Some((_, goal)) => case.goal.clone_from(goal),
            None => {
                case.colours =
                    Some(cube::SLOTS.concat().into_iter().map(|facelet| mask.colours[facelet]).collect())
            }
        }
        Ok(Case { given: Some(Arc::new((start, Goal::Mask(mask)))), ..case })
    }

    /// The colour on each side of each slot of a built-in puzzle.
    pub(crate) fn colours(&self, position: &[Piece]) -> Vec<usize> {
        let solid = self.solid.iter();
        solid
            .flat_map(|solid| position.iter().enumerate().flat_map(|(slot, &piece)| solid.shown(slot, piece)))
            .collect()
    }

    /// Whether a position of a search is its goal.
    pub(crate) fn is_goal(&self, case: &Case, position: &[Piece]) -> bool {
        match &case.colours {
            Some(wanted) => self
                .colours(position)
                .into_iter()
                .zip(&**wanted)
                .all(|(face, wanted)| wanted.is_none_or(|wanted| wanted == face)),
            None => position == case.goal,
        }
    }

    pub(crate) fn has_variants(&self) -> bool {
        self.turns_anchors || !self.free_turns.is_empty()
    }

    /// The rotations by which the pieces of a mask may be off its open centres. Only slices and wide moves do that.
    fn slips<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = Effect> {
        let mask = case
            .given
            .as_deref()
            .and_then(|given| if let Goal::Mask(mask) = &given.1 { Some(mask) } else { None });
        let rotations =
            self.solid.zip(mask).filter(|_| self.turns_anchors).into_iter().flat_map(|(solid, mask)| {
                let stays = |rotation: &Effect, slot: usize| usize::from(rotation.0[slot].source) == slot;
                let is_allowed = move |rotation: &&Effect| {
                    CENTRES
                        .into_iter()
                        .all(|slot| stays(rotation, slot) || mask.colours[cube::SLOTS[slot][0]].is_none())
                };
                solid.rotations[1..].iter().filter(is_allowed)
            });
        let still = Effect::identity(&self.definition.sets);
        [still.clone()].into_iter().chain(
            rotations.map(move |rotation| Effect([&rotation.0[..CENTRES.start], &still.0[CENTRES]].concat())),
        )
    }

    /// The case under each choice of free turns and each way that it may end up facing, those with fewer free turns first.
    pub(crate) fn variants(&self, case: &Case) -> Vec<Case> {
        let case =
            Case { given: Some(Arc::new((case.given_start().clone(), case.given_goal()))), ..case.clone() };
        let choices = || [None].into_iter().chain((0..self.free_turns.len()).map(Some));
        let mut frees: Vec<_> =
            choices().flat_map(|before| choices().map(move |after| [before, after])).collect();
        frees.cold_sort_by_key(|free| free.iter().flatten().count());
        let ends: Vec<Effect> = self
            .slips(&case)
            .flat_map(|slip| self.facings.iter().map(move |facing| slip.then(facing)))
            .collect();
        let (mut variants, mut seen) = (Vec::new(), Vec::new());
        for (free @ [before, after], end) in
            frees.into_iter().flat_map(|free| ends.iter().map(move |end| (free, end)))
        {
            let end = after.map_or_else(|| end.clone(), |turn| end.then(&self.free_turns[turn].1.inverse()));
            let mut variant = Case { free, ..case.with_goal_after(&end, self) };
            if let Some(turn) = before {
                (variant.start, variant.is_known_solvable) =
                    (self.free_turns[turn].1.apply(&case.start), false);
            }
            let looks = (
                [&variant.start, &variant.goal].map(|position| self.stickers.labels(position, &variant.goal)),
                variant.colours.clone(),
            );
            if !seen.contains(&looks) {
                seen.push(looks);
                variants.push(variant);
            }
        }
        variants
    }
}
