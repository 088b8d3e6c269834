//! The moves of a solution as hands make them, and their replay by the plain rules.

use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};
use fewest_model::Move;
use fewest_space::Length;

use crate::case::{Case, Goal};
use crate::definition::Effect;
use crate::rules::Rules;

/// Each name that a solution may hold, free turns last, with what hands do for it.
fn in_hands(rules: &Rules) -> impl Iterator<Item = (&str, &Effect)> {
    let moves = rules.moves.iter().enumerate();
    let moves = moves
        .map(|(place, (name, effect))| (&**name, rules.in_hands.as_ref().map_or(effect, |all| &all[place])));
    moves.chain(rules.free_turns.iter().map(|(name, effect)| (&**name, effect)))
}

/// The moves of a search with the free turns round them. After a slice of the slice metric, faces have other names.
pub(super) fn played<'a>(rules: &'a Rules, case: &Case, moves: &[Move]) -> Vec<(&'a str, &'a Effect)> {
    let [before, after] = case.free.map(|turn| turn.map(|turn| &rules.free_turns[turn]));
    let searched = before.into_iter().chain(moves.iter().map(|step| &rules.moves[step.index()])).chain(after);
    let Some(solid) = rules.solid.filter(|_| rules.in_hands.is_some()) else {
        return searched.map(|(name, effect)| (&**name, effect)).collect();
    };
    let mut facing = solid.rotations[0].clone();
    let rename = |(_, effect): &(String, Effect)| {
        let undone = effect.inverse().then(&facing);
        let mut moves = in_hands(rules).map(|step| (undone.then(step.1), step));
        let (turned, step) = moves
            .find(|(turned, _)| solid.rotations.contains(turned))
            .expect("the moves are alike every way up");
        facing = turned;
        step
    };
    searched.map(rename).collect()
}

pub(super) fn replay(rules: &Rules, case: &Case, moves: &str) -> Result<Length, Fault> {
    let (names, goal): (Vec<&str>, _) = (moves.split_whitespace().collect(), case.given_goal());
    let (mut position, mut length, still) =
        (case.given_start().clone(), 0, [Effect::identity(&rules.definition.sets)]);
    let mut so_far = still[0].clone();
    for (count, name) in (1..).zip(&names) {
        let unknown = || fault!("move {count} is {}, which is not one move under these rules", quoted(name));
        let (place, (_, effect)) =
            in_hands(rules).enumerate().find(|(_, (known, _))| known == name).ok_or_else(unknown)?;
        let after = so_far.then(effect);
        // Under the slice metric, U is the face that has the U centre.
        let turn = rules
            .solid
            .filter(|_| rules.in_hands.is_some())
            .map(|solid| solid.turned_back(&so_far).inverse().then(&solid.turned_back(&after)));
        let is_free = (count == 1 || count == names.len()) && rules.is_free(turn.as_ref().unwrap_or(effect));
        if !is_free && place >= rules.moves.len() {
            return Err(unknown());
        }
        (position, length, so_far) = (effect.apply(&position), length + Length::from(!is_free), after);
        if !rules.definition.allows(&position) {
            return Err(fault!("move {count}, {name}, leads to an illegal position"));
        }
    }
    let rotations = rules.solid.filter(|_| rules.turns_anchors).map_or(&still[..], |solid| &solid.rotations);
    let is_met = rotations.iter().map(|rotation| rotation.apply(&position)).any(|position| match &goal {
        Goal::Position(goal, _) => position == *goal,
        Goal::Mask(mask) => mask.is_met(&position),
    });
    if is_met { Ok(length) } else { Err(fault!("the moves do not end at the goal")) }
}
