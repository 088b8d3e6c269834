//! All the shortest solutions of a case, as the graph of the positions that lie on any.
//!
//! A maze with 2^200 routes has a graph of a few hundred nodes, so counting never lists. Where the cheapest solutions can
//! go round a cycle of free moves they are endless, and only those with the fewest moves are kept.

use std::collections::VecDeque;
use std::hash::Hash;

use fewest_space::{BigUint, Budget, Lease, Length, Limit, Space};
use foldhash::HashMap;

use crate::ball::Ball;

/// Node 0 is the start.
pub struct Paths<M> {
    /// For each node its moves in move order, each with the node that it leads to. A goal has none.
    pub(crate) nodes: Vec<Vec<(M, usize)>>,
    pub(crate) lease: Lease,
}

impl<M> Paths<M> {
    /// `onward` gives the moves from a position that keep to a shortest solution, each with the cost that is then
    /// left, and none from a goal. Positions with equal keys are one node.
    pub fn new<P, K: Eq + Hash>(
        start: P,
        length: Length,
        budget: &Budget<'_>,
        mut onward: impl FnMut(&P, Length, &mut dyn FnMut(M, Length, K, P)) -> Result<(), Limit>,
    ) -> Result<Self, Limit> {
        let (mut nodes, mut numbers, mut lease) =
            (vec![Vec::new()], HashMap::default(), budget.memory().empty_lease());
        let (mut pending, mut has_free_moves) = (vec![(0, length, start)], false);
        while let Some((node, before, position)) = pending.pop() {
            budget.check_time()?;
            onward(&position, before, &mut |step, left, key, child| {
                let next = *numbers.entry(key).or_insert_with(|| {
                    pending.push((nodes.len(), left, child));
                    nodes.push(Vec::new());
                    nodes.len() - 1
                });
                nodes[node].push((step, next));
                has_free_moves |= left == before;
            })?;
            lease.cover_table::<(K, [usize; 5])>(nodes.len(), 4 * size_of::<(M, usize)>() + 32)?;
        }
        let mut paths = Self { nodes, lease };
        if has_free_moves && paths.in_order().len() < paths.nodes.len() {
            paths.keep_fewest_moves();
        }
        Ok(paths)
    }

    /// The nodes, each after all that lead to it. Those on or behind a cycle are missing.
    pub(crate) fn in_order(&self) -> Vec<usize> {
        let mut parents = vec![0; self.nodes.len()];
        self.nodes.iter().flatten().for_each(|&(_, next)| parents[next] += 1);
        let (mut order, mut done) =
            (Vec::from_iter((0..parents.len()).filter(|&node| parents[node] == 0)), 0);
        while let Some(&node) = order.get(done) {
            for &(_, next) in &self.nodes[node] {
                parents[next] -= 1;
                order.extend((parents[next] == 0).then_some(next));
            }
            done += 1;
        }
        order
    }

    fn keep_fewest_moves(&mut self) {
        let mut parents = vec![Vec::new(); self.nodes.len()];
        for (node, moves) in self.nodes.iter().enumerate() {
            moves.iter().for_each(|&(_, next)| parents[next].push(node));
        }
        let mut queue = VecDeque::from_iter((0..parents.len()).filter(|&node| self.nodes[node].is_empty()));
        let mut moves_left: Vec<_> = self.nodes.iter().map(|moves| moves.is_empty().then_some(0)).collect();
        while let Some(node) = queue.pop_front() {
            for &parent in &parents[node] {
                if moves_left[parent].is_none() {
                    moves_left[parent] = moves_left[node].map(|left| left + 1);
                    queue.push_back(parent);
                }
            }
        }
        for (node, moves) in self.nodes.iter_mut().enumerate() {
            moves.retain(|&(_, next)| moves_left[next].is_some() && moves_left[next] < moves_left[node]);
        }
    }

    /// The paths of a space. `is_on_a_way` tells the states that they pass with so much left, and `is_goal` is asked
    /// only where nothing is left.
    pub fn along<S: Space<Move = M>>(
        space: &S,
        start: &S::State,
        length: Length,
        is_on_a_way: &dyn Fn(Length, &S::State) -> bool,
        is_goal: &dyn Fn(&S::State) -> bool,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        Self::new(start.clone(), length, budget, |state, left, visit| {
            if left > 0 || !is_goal(state) {
                space.successors(state, |step, child| {
                    let left = left.checked_sub(space.cost(&step));
                    if let Some(left) = left.filter(|&left| is_on_a_way(left, &child)) {
                        visit(step, left, child.clone(), child);
                    }
                });
            }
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
        let is_on_a_way = |lefts: &HashMap<S::State, Length>, left: Length, state: &S::State| {
            if left == 0 { is_goal(state) } else { lefts.get(state) == Some(&left) }
        };
        for (cost, states) in forward.layers.into_iter().rev() {
            budget.check_time()?;
            for state in states {
                let mut leads_on = false;
                space.successors(&state, |step, child| {
                    let left = (length - cost).checked_sub(space.cost(&step));
                    leads_on |= left.is_some_and(|left| is_on_a_way(&lefts, left, &child));
                });
                lefts.extend(leads_on.then_some((state, length - cost)));
            }
        }
        Self::along(space, start, length, &|left, state| is_on_a_way(&lefts, left, state), is_goal, budget)
    }

    /// The same paths with other names for their moves. `play` names a move from a position, and gives its result.
    pub fn respell<P, N>(self, start: P, mut play: impl FnMut(&P, M) -> (N, P)) -> Paths<N> {
        let mut positions: Vec<Option<P>> = self.nodes.iter().map(|_| None).collect();
        positions[0] = Some(start);
        // A node is numbered when a node before it first leads there.
        let respell = |(node, moves): (usize, Vec<(M, usize)>)| {
            let position = positions[node].take().expect("a node follows its first parent");
            let name = |(step, next): (M, usize)| {
                let (name, child) = play(&position, step);
                positions[next].get_or_insert(child);
                (name, next)
            };
            moves.into_iter().map(name).collect()
        };
        Paths { nodes: self.nodes.into_iter().enumerate().map(respell).collect(), lease: self.lease }
    }

    /// The same where a name does not depend on the position.
    pub fn map<N>(self, name: impl Fn(M) -> N) -> Paths<N> {
        let named =
            |moves: Vec<(M, usize)>| moves.into_iter().map(|(step, next)| (name(step), next)).collect();
        Paths { nodes: self.nodes.into_iter().map(named).collect(), lease: self.lease }
    }

    /// How many there are.
    pub fn count(&self) -> BigUint {
        let (mut counts, mut total) = (vec![BigUint::ZERO; self.nodes.len()], BigUint::ZERO);
        counts[0] += 1_u32;
        // From the start on, so that each count can be dropped once it is passed on.
        for node in self.in_order() {
            let (count, moves) = (std::mem::take(&mut counts[node]), &self.nodes[node]);
            moves.iter().for_each(|&(_, next)| counts[next] += &count);
            if moves.is_empty() {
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
                if place + 1 < self.nodes[node].len() {
                    way.push((node, place + 1));
                    break;
                }
            }
            while let node = way.last().map_or(0, |&(node, place)| self.nodes[node][place].1)
                && !self.nodes[node].is_empty()
            {
                way.push((node, 0));
            }
            Some(way.iter().map(|&(node, place)| self.nodes[node][place].0.clone()).collect())
        })
    }
}
