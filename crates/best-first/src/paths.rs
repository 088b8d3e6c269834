//! All the shortest solutions of a case, as the graph of the positions that lie on any.
//!
//! A maze with 2^200 routes has a graph of a few hundred nodes, so counting never lists.

use std::hash::Hash;

use fewest_space::{BigUint, Budget, Lease, Length, Limit, Space};
use foldhash::HashMap;

use crate::ball::Ball;

/// Node 0 is the start.
pub struct Paths<M> {
    /// For each node the cost that is left, and its moves in move order, each with the node that it leads to.
    nodes: Vec<(Length, Vec<(M, usize)>)>,
    _lease: Lease,
}

/// Lists the moves backwards from a state, where each costs 1.
pub(crate) type Before<'a, State> = &'a dyn Fn(&State, &mut dyn FnMut(State));

/// The test for a goal and, if they can be listed, the goals with the moves backwards.
type Goals<'a, State> = (&'a dyn Fn(&State) -> bool, Option<(Vec<State>, Before<'a, State>)>);

impl<M> Paths<M> {
    /// `onward` gives the moves from a position that keep to a shortest solution, each with the cost that is then
    /// left. Positions with equal keys are one node.
    pub fn new<P, K: Eq + Hash>(
        start: P,
        length: Length,
        budget: &Budget<'_>,
        mut onward: impl FnMut(&P, Length, &mut dyn FnMut(M, Length, K, P)) -> Result<(), Limit>,
    ) -> Result<Self, Limit> {
        let (mut nodes, mut numbers, mut lease) =
            (vec![(length, Vec::new())], HashMap::default(), budget.memory().empty_lease());
        let mut pending = vec![(0, start)];
        while let Some((node, position)) = pending.pop() {
            if nodes[node].0 == 0 {
                continue;
            }
            budget.check_time()?;
            onward(&position, nodes[node].0, &mut |step, left, key, child| {
                let next = *numbers.entry(key).or_insert_with(|| {
                    pending.push((nodes.len(), child));
                    nodes.push((left, Vec::new()));
                    nodes.len() - 1
                });
                nodes[node].1.push((step, next));
            })?;
            lease.cover_table::<(K, [usize; 5])>(nodes.len(), 4 * size_of::<(M, usize)>() + 32)?;
        }
        Ok(Self { nodes, _lease: lease })
    }

    /// The paths of a case whose `length` is known, by balls round the start and, with `goals`, round those.
    pub fn of_space<S: Space<Move = M>>(
        space: &S,
        start: &S::State,
        (is_goal, goals): Goals<'_, S::State>,
        length: Length,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let (mut forward, mut backward) = (Ball::new(budget.memory()), Ball::new(budget.memory()));
        forward.reach(start.clone(), 0);
        let before = goals.map(|(goals, before)| {
            goals.into_iter().for_each(|goal| backward.reach(goal, 0));
            before
        });
        while let Some((near, far)) = forward.radius().zip(before.map_or(Some(0), |_| backward.radius()))
            && near.saturating_add(far) < length
        {
            match before.filter(|_| backward.open_states < forward.open_states) {
                Some(before) => backward.grow(space.heap_bytes(), budget, |state, visit| {
                    before(state, &mut |parent| visit(1, parent))
                }),
                None => forward.grow(space.heap_bytes(), budget, |state, visit| {
                    space.successors(state, |step, child| visit(space.cost(&step), child))
                }),
            }?;
        }
        let mut lefts = backward.costs;
        let left_after = |lefts: &HashMap<S::State, Length>, left: Length, step: &M, child: &S::State| {
            left.checked_sub(space.cost(step))
                .filter(|&left| if left == 0 { is_goal(child) } else { lefts.get(child) == Some(&left) })
        };
        for (cost, states) in forward.layers.into_iter().rev() {
            budget.check_time()?;
            for state in states {
                let mut leads_on = false;
                space.successors(&state, |step, child| {
                    leads_on |= left_after(&lefts, length - cost, &step, &child).is_some()
                });
                lefts.extend(leads_on.then_some((state, length - cost)));
            }
        }
        Self::new(start.clone(), length, budget, |state, left, visit| {
            space.successors(state, |step, child| {
                if let Some(left) = left_after(&lefts, left, &step, &child) {
                    visit(step, left, child.clone(), child);
                }
            });
            Ok(())
        })
    }

    /// How many there are.
    pub fn count(&self) -> BigUint {
        let mut order: Vec<usize> = (0..self.nodes.len()).collect();
        order.sort_unstable_by_key(|&node| self.nodes[node].0);
        let (mut counts, mut total) = (vec![BigUint::ZERO; order.len()], BigUint::ZERO);
        counts[0] += 1_u32;
        // From the start on, so that each count can be dropped once it is passed on.
        for node in order.into_iter().rev() {
            let (count, (left, moves)) = (std::mem::take(&mut counts[node]), &self.nodes[node]);
            moves.iter().for_each(|&(_, next)| counts[next] += &count);
            if *left == 0 {
                total += count;
            }
        }
        total
    }

    /// Each in turn, in move order.
    pub fn list(self) -> impl Iterator<Item = Vec<M>>
    where
        M: Clone,
    {
        let (mut way, mut is_first) = (Vec::<(usize, usize)>::new(), true);
        std::iter::from_fn(move || {
            while !std::mem::take(&mut is_first) {
                let (node, place) = way.pop()?;
                if place + 1 < self.nodes[node].1.len() {
                    way.push((node, place + 1));
                    break;
                }
            }
            while let node = way.last().map_or(0, |&(node, place)| self.nodes[node].1[place].1)
                && self.nodes[node].0 > 0
            {
                way.push((node, 0));
            }
            Some(way.iter().map(|&(node, place)| self.nodes[node].1[place].0.clone()).collect())
        })
    }
}
