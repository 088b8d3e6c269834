//! A program as some of its cells show it. A test of another cell passes, and a code that comes from one may be any.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_space::Length;

use crate::Cell;
use crate::operators::{Operator, Pattern, Write};

/// Tables hold costs up to this, less one. Capping a consistent bound leaves it one.
pub(super) const DEAD_END: u32 = u32::MAX;

/// Cells, each with its weight in the number of an abstract state.
pub(super) type Digits = Vec<(usize, u32)>;

pub(super) struct Projection {
    pub(super) digits: Digits,
    goals: Vec<u32>,
    /// For each state, the states that lead to it and the operator.
    incoming: Vec<Vec<(u32, u32)>>,
}

impl Projection {
    /// `None` if its transitions would use up `room`, which they are taken from.
    pub(super) fn new(
        kept: &[usize],
        cells: &[Cell],
        operators: &[Operator],
        goals: &[Pattern],
        room: &mut usize,
    ) -> Option<Self> {
        let mut size = 1;
        let digits = Digits::from_iter(kept.iter().map(|&cell| {
            size *= cells[cell].codes;
            (cell, size / cells[cell].codes)
        }));
        let allowed = |pattern: &Pattern, cell: usize| {
            pattern
                .get(&cell)
                .map_or_else(|| Vec::from_iter(0..cells[cell].codes.into()), |codes| codes.to_vec())
        };
        let weight = |cell: usize| digits.iter().find(|digit| digit.0 == cell).map(|digit| digit.1);
        let (mut incoming, mut left) =
            (vec![Vec::new(); size as usize], room.checked_sub(4 * size as usize)?);
        for (place, Operator { tests, writes, .. }) in (0..).zip(operators) {
            if !writes.iter().any(|&(cell, _)| weight(cell).is_some()) {
                continue;
            }
            // Each list is a free choice, of what it adds to the numbers before and after.
            let mut choices = Vec::<Vec<[u32; 2]>>::new();
            for &(cell, own) in &digits {
                let taker = writes.iter().find_map(|(taker, write)| match write {
                    Write::Moved { source, from, to } if *source == cell => Some((weight(*taker)?, from, to)),
                    _ => None,
                });
                let write = writes.iter().find(|write| write.0 == cell).map(|(_, write)| write);
                choices.push(match taker {
                    Some((new, from, to)) => from
                        .iter()
                        .zip(&**to)
                        .map(|(&from, &to)| [from as u32 * own, to as u32 * new])
                        .collect(),
                    None => allowed(tests, cell)
                        .iter()
                        .map(|&code| code as u32 * own)
                        .map(|term| [term, if write.is_none() { term } else { 0 }])
                        .collect(),
                });
                match write {
                    Some(&Write::Code(code)) => choices.push(vec![[0, code as u32 * own]]),
                    Some(Write::Moved { source, to, .. }) if weight(*source).is_none() => {
                        choices.push(to.iter().map(|&code| [0, code as u32 * own]).collect());
                    }
                    _ => {}
                }
            }
            left = left.checked_sub(
                choices.iter().try_fold(1_usize, |ways, choice| ways.checked_mul(choice.len()))?,
            )?;
            for [from, to] in sums(&choices).into_iter().filter(|[from, to]| from != to) {
                incoming[to as usize].push((from, place));
            }
        }
        let matching = |goal: &Pattern| {
            let terms = |&(cell, weight): &(usize, u32)| {
                allowed(goal, cell).iter().map(|&code| [code as u32 * weight; 2]).collect()
            };
            sums(&Vec::from_iter(digits.iter().map(terms)))
        };
        let goals = goals.iter().flat_map(matching).map(|[state, _]| state).collect();
        *room = left;
        Some(Self { digits, goals, incoming })
    }

    /// The cost from each state to a goal, at a cost for each operator.
    pub(super) fn distances(&self, costs: &[Length]) -> Vec<u32> {
        let mut distances = vec![DEAD_END; self.incoming.len()];
        self.goals.iter().for_each(|&goal| distances[goal as usize] = 0);
        let mut open = BinaryHeap::from_iter(
            (0..).zip(&distances).filter(|(_, distance)| **distance == 0).map(|(goal, _)| Reverse((0, goal))),
        );
        while let Some(Reverse((distance, state))) = open.pop() {
            if distance > distances[state as usize] {
                continue;
            }
            for &(from, operator) in &self.incoming[state as usize] {
                let through = costs[operator as usize]
                    .saturating_add(distance.into())
                    .min(Length::from(DEAD_END) - 1) as u32;
                if through < distances[from as usize] {
                    distances[from as usize] = through;
                    open.push(Reverse((through, from)));
                }
            }
        }
        distances
    }

    /// The least cost of each operator at which `distances` would still hold.
    pub(super) fn saturated(&self, distances: &[u32], operators: usize) -> Vec<Length> {
        let mut needed = vec![0; operators];
        for (incoming, &after) in self.incoming.iter().zip(distances).filter(|(_, after)| **after != DEAD_END)
        {
            for &(from, operator) in incoming {
                let needed = &mut needed[operator as usize];
                *needed = Length::from(distances[from as usize].saturating_sub(after)).max(*needed);
            }
        }
        needed
    }
}

/// Each sum of one pair from every list.
fn sums(choices: &[Vec<[u32; 2]>]) -> Vec<[u32; 2]> {
    choices.iter().fold(vec![[0; 2]], |sums, choice| {
        sums.iter().flat_map(|sum| choice.iter().map(|term| [sum[0] + term[0], sum[1] + term[1]])).collect()
    })
}
