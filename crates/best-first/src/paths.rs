//! All the shortest solutions of a case, as the graph of the positions that lie on any.
//!
//! A maze with 2^200 routes has a graph of a few hundred nodes, so counting never lists.

use std::hash::Hash;

use fewest_space::{BigUint, Budget, Lease, Length, Limit, Space};
use foldhash::HashMap;

use crate::ball::Ball;

/// The cost that is left after a move, from what was left before, if the move keeps to a shortest solution.
type LeftAfter<'a, M, State> = &'a dyn Fn(Length, &M, &State) -> Option<Length>;

/// Node 0 is the start.
pub struct Paths<M> {
    /// For each node the cost that is left, and its moves in move order, each with the node that it leads to.
    nodes: Vec<(Length, Vec<(M, usize)>)>,
    _lease: Lease,
}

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

    /// The paths of a space without costs. `is_on_a_way` tells the states that they pass with so many moves left.
    pub fn along<S: Space<Move = M>>(
        space: &S,
        start: &S::State,
        length: Length,
        is_on_a_way: &dyn Fn(Length, &S::State) -> bool,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        Self::keeping(
            space,
            start,
            length,
            &|left, _, child| is_on_a_way(left - 1, child).then_some(left - 1),
            budget,
        )
    }

    fn keeping<S: Space<Move = M>>(
        space: &S,
        start: &S::State,
        length: Length,
        left_after: LeftAfter<'_, M, S::State>,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        Self::new(start.clone(), length, budget, |state, left, visit| {
            space.successors(state, |step, child| {
                if let Some(left) = left_after(left, &step, &child) {
                    visit(step, left, child.clone(), child);
                }
            });
            Ok(())
        })
    }

    /// The paths of a case whose `length` is known, by a ball round the start. It allows for costs.
    pub fn of_space<S: Space<Move = M>>(
        space: &S,
        start: &S::State,
        is_goal: &dyn Fn(&S::State) -> bool,
        length: Length,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let (mut forward, mut lefts) = (Ball::new(budget.memory()), HashMap::default());
        forward.reach(start.clone(), 0);
        while forward.radius().is_some_and(|radius| radius < length) {
            forward.grow(space, budget)?;
        }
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
        Self::keeping(
            space,
            start,
            length,
            &|left, step, child| left_after(&lefts, left, step, child),
            budget,
        )
    }

    /// The same paths with other names for their moves. `play` names a move from a position, and gives its result.
    pub fn respell<P, N>(self, start: P, mut play: impl FnMut(&P, M) -> (N, P)) -> Paths<N> {
        let mut positions: Vec<Option<P>> = self.nodes.iter().map(|_| None).collect();
        positions[0] = Some(start);
        // A node is numbered when a node before it first leads there.
        let respell = |(node, (left, moves)): (usize, (Length, Vec<(M, usize)>))| {
            let position = positions[node].take().expect("a node follows its first parent");
            let name = |(step, next): (M, usize)| {
                let (name, child) = play(&position, step);
                positions[next].get_or_insert(child);
                (name, next)
            };
            (left, moves.into_iter().map(name).collect())
        };
        Paths { nodes: self.nodes.into_iter().enumerate().map(respell).collect(), _lease: self._lease }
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
