//! The solutions of a case that are longer than the shortest.
//!
//! A walk in move order goes on wherever the fewest moves that are left still fit, which the solver tells. It keeps to
//! paths that meet no position twice, and ends each at its first goal.

use std::ops::{ControlFlow, RangeInclusive};

use fewest_encoding::union_find::{join, root};
use fewest_space::{Budget, Detail, Lease, Length, Limit, Outcome, Solution};
use foldhash::HashMap;

use crate::{Domain, Solver};

/// Takes solutions until it breaks.
pub type Visit<'a, M> = &'a mut dyn FnMut(Solution<M>) -> ControlFlow<()>;

/// Takes the moves of a solution, and its positions.
type Found<'a, M> = &'a mut dyn FnMut(&[M], &[usize]) -> Result<ControlFlow<()>, Limit>;

/// What is known of the fewest moves from a position.
#[derive(Clone, Copy)]
enum Distance {
    Exactly(Length),
    AtLeast(Length),
}

struct Node<D: Domain> {
    /// It gives way to the moves once those are listed.
    case: Option<D::Case>,
    moves: Vec<(D::Move, Length, usize)>,
    distance: Distance,
    is_on_the_way: bool,
}

/// The positions that have been met. The first is the start.
pub(crate) struct Walk<'a, 'e, D: Domain> {
    solver: &'a mut Solver<'e>,
    domain: &'a D,
    start: &'a D::Case,
    budget: Budget<'e>,
    nodes: Vec<Node<D>>,
    numbers: HashMap<D::Key, usize>,
    lease: Lease,
}

impl<'a, 'e, D: Domain> Walk<'a, 'e, D> {
    pub(crate) fn new(
        solver: &'a mut Solver<'e>,
        domain: &'a D,
        start: &'a D::Case,
        shortest: Length,
        budget: Budget<'e>,
    ) -> Self {
        let (distance, numbers) = (Distance::Exactly(shortest), HashMap::from_iter([(domain.key(start), 0)]));
        let nodes =
            vec![Node { case: Some(start.clone()), moves: Vec::new(), distance, is_on_the_way: false }];
        Self { solver, domain, start, budget, nodes, numbers, lease: budget.memory().empty_lease() }
    }

    fn expand(&mut self, node: usize) -> Result<(), Limit> {
        let Some(case) = self.nodes[node].case.take() else { return Ok(()) };
        for child in self.domain.children(&case) {
            let next = *self.numbers.entry(child.key).or_insert_with(|| {
                let (case, distance) = (Some(child.case), Distance::AtLeast(0));
                self.nodes.push(Node { case, moves: Vec::new(), distance, is_on_the_way: false });
                self.nodes.len() - 1
            });
            self.nodes[node].moves.push((child.step, child.cost, next));
        }
        self.lease.cover_table::<(D::Key, Node<D>)>(self.nodes.len(), 512)
    }

    /// The fewest moves from a position that has at least `least`, or else a bound above `most`.
    fn distance(&mut self, node: usize, least: Length, most: Length) -> Result<Length, Limit> {
        let (least, case) = match &self.nodes[node] {
            Node { distance: Distance::AtLeast(known), case: Some(case), .. } => (least.max(*known), case),
            Node { distance: Distance::Exactly(known) | Distance::AtLeast(known), .. } => return Ok(*known),
        };
        if least > most {
            return Ok(least);
        }
        let budget = Budget { max_length: Some(most), detail: Detail::Length, ..self.budget };
        self.nodes[node].distance = match self.solver.solve_from(self.domain, case, least, budget) {
            Outcome::Solved { length, .. } => Distance::Exactly(length),
            Outcome::Stopped { limit, lower_bound } if lower_bound <= most => return Err(limit),
            Outcome::Stopped { lower_bound, .. } => Distance::AtLeast(lower_bound),
            Outcome::Unsolvable(_) => Distance::AtLeast(Length::MAX),
        };
        let (Distance::Exactly(known) | Distance::AtLeast(known)) = self.nodes[node].distance;
        Ok(known)
    }

    /// Gives `found` the moves and the positions of each solution of just this length. Unless that breaks, returns the
    /// next length that one may have.
    fn of_length(
        &mut self,
        length: Length,
        found: Found<'_, D::Move>,
    ) -> Result<ControlFlow<(), Length>, Limit> {
        let (mut moves, mut positions, mut next_length) = (Vec::new(), vec![0], Length::MAX);
        // For each position on the way, its next move and the cost that is left.
        let mut way = vec![(0, length)];
        while let Some((&node, (place, left))) = positions.last().zip(way.pop()) {
            self.budget.check_time()?;
            let distance = self.distance(node, 0, left)?;
            if distance > 0 {
                self.expand(node)?;
            } else if left == 0
                && self.domain.is_normal(self.start, &moves, true)
                && found(&moves, &positions)?.is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
            let onward = self.nodes[node].moves.get(place).cloned();
            self.nodes[node].is_on_the_way = onward.is_some();
            let Some((step, cost, child)) = onward else {
                positions.pop();
                moves.pop();
                continue;
            };
            way.push((place + 1, left));
            moves.push(step);
            if !self.nodes[child].is_on_the_way && self.domain.is_normal(self.start, &moves, false) {
                let needed = self
                    .distance(child, distance.saturating_sub(cost), left.saturating_sub(cost))?
                    .saturating_add(cost);
                if needed <= left {
                    positions.push(child);
                    way.push((0, left - cost));
                    continue;
                }
                next_length = next_length.min((length - left).saturating_add(needed));
            }
            moves.pop();
        }
        Ok(ControlFlow::Continue(next_length))
    }

    /// Gives `visit` the solutions of some lengths, shortest first and then in move order.
    pub(crate) fn list(
        &mut self,
        lengths: RangeInclusive<Length>,
        up_to_order: bool,
        visit: Visit<'_, D::Move>,
    ) -> Result<(), Limit> {
        let (mut length, mut lease) = (*lengths.start(), self.budget.memory().empty_lease());
        while length <= *lengths.end() && length < Length::MAX {
            let mut all = Vec::new();
            let next = self.of_length(length, &mut |moves, positions| {
                if !up_to_order {
                    return Ok(visit(Solution { length, moves: moves.into() }));
                }
                all.push((moves.to_vec(), positions.to_vec()));
                lease
                    .grow_to((all.len() * (moves.len() + 4) * (size_of::<D::Move>() + 24)) as u64)
                    .map(ControlFlow::Continue)
            })?;
            let mut links = self.classes(&all)?;
            let mut firsts =
                all.into_iter().enumerate().filter(|&(place, _)| root(&mut links, place) == place);
            let ending = firsts.try_for_each(|(_, (moves, _))| visit(Solution { length, moves }));
            let (ControlFlow::Continue(next), ControlFlow::Continue(())) = (next, ending) else { break };
            length = next;
        }
        Ok(())
    }

    /// Joins the solutions that differ only by an exchange.
    fn classes(&self, all: &[(Vec<D::Move>, Vec<usize>)]) -> Result<Vec<usize>, Limit> {
        let mut links: Vec<usize> = (0..all.len()).collect();
        for at in 0..all.iter().map(|(moves, _)| moves.len()).max().unwrap_or(0) {
            self.budget.check_time()?;
            let mut alike = HashMap::<_, Vec<usize>>::default();
            for (place, (moves, positions)) in
                all.iter().enumerate().filter(|(_, (moves, _))| at + 1 < moves.len())
            {
                let others = alike.entry((&positions[..=at], &positions[at + 2..])).or_default();
                for &other in &*others {
                    let theirs = &all[other].0;
                    // Two moves may join the same positions, so the rest is compared too.
                    let agrees = |step: usize| {
                        (at..at + 2).contains(&step)
                            || D::are_same(&moves[step], &theirs[step]) != Some(false)
                    };
                    if self.domain.are_exchanged([&moves[at], &moves[at + 1]], [&theirs[at], &theirs[at + 1]])
                        && (0..moves.len()).all(agrees)
                    {
                        join(&mut links, place, other);
                    }
                }
                others.push(place);
            }
        }
        Ok(links)
    }
}
