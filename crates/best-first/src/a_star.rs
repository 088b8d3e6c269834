//! A* (Hart, Nilsson and Raphael, 1968).
//!
//! Nodes are expanded in order of f = g + h, where g is the cost from the start and h is an admissible
//! heuristic. The least f that is open is the threshold, and no solution is shorter. Each state is kept once,
//! so on a grid of n cells, where IDA* walks exponentially many paths, A* expands at most n nodes.
//!
//! Of nodes with one f the newest goes first, which heads for the goal. A heuristic that is not consistent may
//! give a child an f below the threshold. Those go first, in order of g, which keeps the reopening of nodes
//! polynomial (Martelli, 1977).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use fewest_space::platform::Instant;
use fewest_space::{Budget, Counters, Detail, Event, Lease, Length, Limit, Outcome, Proof, Space};
use foldhash::quality::RandomState;

use crate::buckets::Buckets;
use crate::node_index::{CACHED_NODES, MOST_NODES, NodeIndex};

/// Once the nodes outgrow the cache, this many are expanded together, which lets their reads overlap.
const BATCH: usize = 16;

const NODES_PER_CHECK: u64 = 1 << 8;
const NODES_PER_REPORT: u64 = 1 << 22;

struct Node<State> {
    state: State,
    parent: u32,
    depth: Length,
    is_open: bool,
}

/// A perfect hash: the number of ranks, and the rank of a state.
pub type RankOf<'a, State> = (u64, Box<dyn Fn(&State) -> u64 + 'a>);

/// A search from one state, which can be left and taken up again.
pub struct AStar<'a, S: Space, H, G> {
    space: S,
    heuristic: H,
    is_goal: G,
    ranking: Option<RankOf<'a, S::State>>,
    hasher: RandomState,
    index: NodeIndex,
    nodes: Vec<Node<S::State>>,
    lease: Lease,
    threshold: Length,
    /// The open nodes whose f is below the threshold, at it, and above it.
    below: BinaryHeap<Reverse<(Length, u32)>>,
    level: Vec<u32>,
    above: Buckets<u32>,
    goal: Option<u32>,
    /// The children that did not lead straight back or nowhere, and those of them that were known.
    children: u64,
    transpositions: u64,
}

impl<'a, S, H, G> AStar<'a, S, H, G>
where
    S: Space,
    H: Fn(&S::State) -> Option<Length>,
    G: Fn(&S::State) -> bool,
{
    /// `heuristic` is admissible, and gives `None` only where no goal can be reached.
    pub fn new(
        space: S,
        start: &S::State,
        (heuristic, is_goal): (H, G),
        ranking: Option<RankOf<'a, S::State>>,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let mut search = Self {
            space,
            heuristic,
            is_goal,
            ranking,
            hasher: RandomState::default(),
            index: NodeIndex::new(budget.memory())?,
            nodes: Vec::new(),
            lease: budget.memory().empty_lease(),
            threshold: 0,
            below: BinaryHeap::new(),
            level: Vec::new(),
            above: Buckets::default(),
            goal: None,
            children: 0,
            transpositions: 0,
        };
        search.reach(search.key(start), start.clone(), 0, 0);
        Ok(search)
    }

    /// No solution is shorter than this.
    pub fn threshold(&self) -> Length {
        self.threshold
    }

    /// The share of the last run's children that another path had reached before.
    pub fn transposition_rate(&self) -> f64 {
        self.transpositions as f64 / self.children.max(1) as f64
    }

    /// Goes on for about `nodes` more children, and gives `None` if that was too few. A limit ends the search
    /// for good.
    pub fn run(
        &mut self,
        nodes: u64,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Option<Outcome<S::Move>>, Limit> {
        (self.children, self.transpositions) = (0, 0);
        let (mut batch, mut keys, mut made, mut checked, began) =
            (Vec::new(), Vec::new(), 0, 0, Instant::now());
        while made < nodes {
            let mut parents = if self.nodes.len() < CACHED_NODES { 1 } else { BATCH };
            while parents > 0
                && let Some(node) = self.pop()
            {
                let state = &self.nodes[node as usize].state;
                if !(self.is_goal)(state) {
                    let depth = self.nodes[node as usize].depth;
                    self.space.successors(state, |step, child| {
                        batch.push((node, self.space.sum(depth, self.space.cost(&step)), child))
                    });
                    counters.expanded += 1;
                    parents -= 1;
                } else if budget.detail == Detail::Canonical {
                    self.goal = Some(node);
                } else {
                    return Ok(Some(self.path_to(node)));
                }
            }
            if batch.is_empty() && self.level.is_empty() && self.below.is_empty() {
                if self.goal.is_some() {
                    return Ok(Some(self.first_path()));
                }
                let Some(next) = self.above.pop(&mut self.level) else {
                    return Ok(Some(Outcome::Unsolvable(Proof::Exhausted)));
                };
                self.threshold = next;
                budget.check_length(self.threshold)?;
            }
            counters.generated += batch.len() as u64;
            made += batch.len() as u64;
            self.admit(&mut batch, &mut keys, budget)?;
            if made - checked >= NODES_PER_CHECK {
                budget.check_time()?;
                if made / NODES_PER_REPORT > std::mem::replace(&mut checked, made) / NODES_PER_REPORT {
                    let nodes_per_second = (made as f64 / began.elapsed().as_secs_f64()) as u64;
                    budget.report(Event::Iteration {
                        threshold: self.threshold,
                        nodes: counters.generated,
                        nodes_per_second,
                        outlook: None,
                    });
                }
            }
        }
        Ok(None)
    }

    /// Closes the next open node that is within the threshold.
    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        loop {
            let node = self.below.pop().map(|Reverse((_, node))| node).or_else(|| self.level.pop())?;
            // A node that was reached again by a shorter path stands in the lists twice.
            if std::mem::take(&mut self.nodes[node as usize].is_open) {
                return Some(node);
            }
        }
    }

    #[inline(always)]
    fn key(&self, state: &S::State) -> u64 {
        match (&self.index, &self.ranking) {
            (NodeIndex::Ranked(_), Some((_, rank))) => rank(state),
            _ => self.hasher.hash_one(state),
        }
    }

    /// Empties a batch of children, each with its parent and depth, into the nodes.
    #[inline(always)]
    fn admit(
        &mut self,
        batch: &mut Vec<(u32, Length, S::State)>,
        keys: &mut Vec<u64>,
        budget: &Budget<'_>,
    ) -> Result<(), Limit> {
        let total = self.nodes.len() + batch.len();
        if total > MOST_NODES {
            return Err(Limit::Memory);
        }
        // A node also takes room in the lists of open nodes.
        self.lease.reserve(&mut self.nodes, batch.len(), self.space.heap_bytes() + 2 * size_of::<u32>())?;
        let known = self.ranking.iter().flat_map(|(_, rank)| self.nodes.iter().map(|node| rank(&node.state)));
        self.index.make_room(
            total,
            self.ranking.as_ref().map(|&(ranks, _)| ranks),
            known,
            budget.memory(),
        )?;
        keys.clear();
        keys.extend(batch.iter().map(|(.., child)| self.key(child)).inspect(|&key| self.index.prefetch(key)));
        for ((parent, depth, child), &key) in batch.drain(..).zip(&*keys) {
            self.reach(key, child, parent, depth);
        }
        Ok(())
    }

    #[inline(always)]
    fn reach(&mut self, key: u64, state: S::State, parent: u32, depth: Length) {
        let fresh = self.nodes.len() as u32;
        let known = self.index.find(key, |node| self.nodes[node as usize].state == state, Some(fresh));
        let node = known.unwrap_or(fresh);
        if known.is_none() {
            self.children += 1;
            self.nodes.push(Node { state, parent, depth, is_open: false });
        } else {
            let leads_on = u64::from(node != parent && node != self.nodes[parent as usize].parent);
            self.children += leads_on;
            self.transpositions += leads_on;
            if self.nodes[node as usize].depth <= depth {
                return;
            }
        }
        let entry = &mut self.nodes[node as usize];
        let Some(left) = (self.heuristic)(&entry.state) else { return };
        (entry.parent, entry.depth, entry.is_open) = (parent, depth, true);
        match self.space.sum(depth, left) {
            total if total < self.threshold => self.below.push(Reverse((depth, node))),
            total if total == self.threshold => self.level.push(node),
            total => self.above.push(total, node),
        }
    }

    /// The states of the solution that [`AStar::run`] gave, with both ends.
    pub fn states(&self) -> Vec<S::State> {
        self.way_back().iter().rev().map(|&node| self.nodes[node as usize].state.clone()).collect()
    }

    fn way_back(&self) -> Vec<u32> {
        std::iter::successors(self.goal, |&node| (node != 0).then(|| self.nodes[node as usize].parent))
            .collect()
    }

    fn path_to(&mut self, goal: u32) -> Outcome<S::Move> {
        self.goal = Some(goal);
        let way = self.way_back();
        let cheapest = |pair: &[u32]| {
            let (mut moves, [to, from]) =
                (Vec::new(), [0, 1].map(|end| &self.nodes[pair[end] as usize].state));
            self.space.successors(from, |step, child| moves.extend((child == *to).then_some(step)));
            moves
                .into_iter()
                .min_by_key(|step| self.space.cost(step))
                .expect("a node is a child of its parent")
        };
        Outcome::Solved {
            length: self.nodes[goal as usize].depth,
            moves: Some(way.windows(2).rev().map(cheapest).collect()),
        }
    }

    /// With every node within the threshold expanded, those on shortest solutions have their true depths. A
    /// depth-first walk in move order, which enters each node once, meets the first solution first.
    fn first_path(&mut self) -> Outcome<S::Move> {
        let (mut is_entered, mut pending) = (vec![false; self.nodes.len()], vec![(0, 0)]);
        let (mut children, threshold) = (Vec::new(), self.threshold);
        loop {
            let (parent, node) = pending.pop().expect("a goal is within the threshold");
            if std::mem::replace(&mut is_entered[node as usize], true) {
                continue;
            }
            self.nodes[node as usize].parent = parent;
            let Node { state, depth, .. } = &self.nodes[node as usize];
            if (self.is_goal)(state) {
                return self.path_to(node);
            }
            if *depth <= threshold {
                self.space.successors(state, |step, child| {
                    children.push((self.space.sum(*depth, self.space.cost(&step)), child))
                });
            }
            // A costly move may lead to a goal beyond the threshold.
            for (depth, child) in children.drain(..).rev().filter(|&(depth, _)| depth <= threshold) {
                let known = self.index.find(
                    self.key(&child),
                    |other| self.nodes[other as usize].state == child,
                    None,
                );
                let deeper = known.filter(|&other| self.nodes[other as usize].depth == depth);
                pending.extend(deeper.map(|other| (node, other)));
            }
        }
    }
}
