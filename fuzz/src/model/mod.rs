//! The rules written once more, sharing no move generator with the product, and random puzzles under them.

pub mod cups;
pub mod maze;
pub mod tiles;

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::hash::Hash;

use crate::Choices;

/// The rules of a puzzle.
pub trait Model {
    type Position: Clone + Debug + Eq + Hash;
    type Move: Clone + Debug + PartialEq;

    /// Every legal move and its result, in move order.
    fn moves(&self, position: &Self::Position) -> Vec<(Self::Move, Self::Position)>;

    /// `start`, and the positions of up to `steps` chosen moves from it.
    fn walk(&self, start: &Self::Position, steps: usize, choices: &mut Choices<'_>) -> Vec<Self::Position> {
        let mut path = vec![start.clone()];
        while path.len() <= steps && !choices.is_spent() {
            let mut moves = self.moves(&path[path.len() - 1]);
            if moves.is_empty() {
                break;
            }
            path.push(moves.swap_remove(choices.below(moves.len().min(256))).1);
        }
        path
    }

    /// Where `moves` lead, if all are legal.
    fn play(&self, start: &Self::Position, moves: &[Self::Move]) -> Option<Self::Position> {
        moves.iter().try_fold(start.clone(), |position, played| {
            self.moves(&position).into_iter().find_map(|(legal, after)| (legal == *played).then_some(after))
        })
    }

    /// How many sequences of `length` moves lead from `start` to a goal.
    fn walks(&self, start: &Self::Position, length: u64, is_goal: impl Fn(&Self::Position) -> bool) -> u128 {
        let ends = (0..length).fold(HashMap::from([(start.clone(), 1)]), |ways, _| {
            let mut longer = HashMap::new();
            for (position, count) in ways {
                self.moves(&position)
                    .into_iter()
                    .for_each(|(_, after)| *longer.entry(after).or_default() += count);
            }
            longer
        });
        ends.into_iter().filter(|(end, _)| is_goal(end)).map(|(_, count)| count).sum()
    }

    /// The positions at each distance from `start`.
    fn layers(&self, start: &Self::Position) -> impl Iterator<Item = Vec<Self::Position>> {
        let mut seen = HashSet::from([start.clone()]);
        std::iter::successors(Some(vec![start.clone()]), move |layer| {
            let children = layer.iter().flat_map(|position| self.moves(position)).map(|(_, child)| child);
            let next: Vec<_> = children.filter(|child| seen.insert(child.clone())).collect();
            (!next.is_empty()).then_some(next)
        })
    }
}
