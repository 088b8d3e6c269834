//! Breadth-first search in the nodes that A* keeps: each state once, with its parent, in the order that it was met.
//!
//! It suits moves that are a caller's and dear, since the way back needs none of them again. On a wide layer every core
//! makes children and drops the known ones, and one then enters the rest. So the order does not depend on the threads.

use std::hash::BuildHasher;
use std::ops::Range;

use fewest_encoding::cpu::prefetch;
use fewest_space::{Budget, ColdSort, Counters, Lease, Length, Limit, Space};
use foldhash::quality::RandomState;

use crate::node_index::{CACHED_NODES, MOST_NODES, NodeIndex};

/// The parents whose children are looked up together, and those of one thread's task and of one round of tasks.
const BATCH: usize = 32;
const TASK: usize = 512;
const ROUND: usize = 1 << 14;
/// The slots in which a task remembers its children.
const RECENT: usize = 1 << 13;
const NODES_PER_PARENT: usize = 16;
/// A child's slot is asked for this many children before it is read.
const AHEAD: usize = 24;

/// An allocator is quickest where few of its blocks are freed at a time.
fn batch_size(space: &impl Space) -> usize {
    if space.heap_bytes() > 0 { 2 } else { BATCH }
}

struct Child<State> {
    hash: u64,
    parent: u32,
    state: State,
}

/// The states round a start.
pub struct SearchTree<State> {
    /// Each state and the place of its parent.
    nodes: Vec<(State, u32)>,
    /// Where each layer that is whole ends.
    layer_ends: Vec<usize>,
    hasher: RandomState,
    index: NodeIndex,
    lease: Lease,
}

impl<State: Clone + Eq + std::hash::Hash + Send + Sync> SearchTree<State> {
    /// A tree that is still empty.
    pub fn new(budget: &Budget<'_>) -> Result<Self, Limit> {
        let (index, lease) = (NodeIndex::new(budget.memory())?, budget.memory().empty_lease());
        Ok(Self {
            nodes: Vec::new(),
            layer_ends: Vec::with_capacity(32),
            hasher: RandomState::default(),
            index,
            lease,
        })
    }

    /// No goal is nearer than this.
    pub fn radius(&self) -> Length {
        self.layer_ends.len() as Length
    }

    /// Grows it from `start`, and gives the states of the first shortest solution in move order, if there is any.
    pub fn search<S: Space<State = State>>(
        &mut self,
        space: &S,
        start: &State,
        is_goal: impl Fn(&State) -> bool,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Option<Vec<State>>, Limit> {
        let mut children = Vec::with_capacity(BATCH);
        children.push(Child { hash: self.hasher.hash_one(start), parent: 0, state: start.clone() });
        let (mut next, mut is_found) = (0, self.admit(&mut children, space.heap_bytes(), &is_goal, budget)?);
        while !is_found && next < self.nodes.len() {
            if self.layer_ends.last().is_none_or(|&end| end == next) {
                budget.report_layer(
                    self.radius(),
                    (self.nodes.len() - next) as u64,
                    self.nodes.len() as u64,
                    None,
                );
                self.layer_ends.push(self.nodes.len());
                budget.check_length(self.radius())?;
            }
            let left = self.layer_ends[self.layer_ends.len() - 1] - next;
            let is_shared = left >= 4 * TASK && budget.threads().has_idle_core();
            // A small search waits for no memory, and a batch might go well past its goal.
            let batch = (self.nodes.len() / NODES_PER_PARENT).clamp(1, batch_size(space));
            let parents = next..next + left.min(if is_shared { ROUND } else { batch });
            (next, counters.expanded) = (parents.end, counters.expanded + parents.len() as u64);
            budget.check_time()?;
            if is_shared {
                for (_, generated, mut children) in self.unknown_children(space, parents, budget)? {
                    counters.generated += generated;
                    is_found = is_found || self.admit(&mut children, space.heap_bytes(), &is_goal, budget)?;
                }
            } else {
                counters.generated += self.expand(space, parents, &mut children);
                is_found = self.admit(&mut children, space.heap_bytes(), &is_goal, budget)?;
            }
        }
        Ok(is_found.then(|| self.way_to_last()))
    }

    #[inline(always)]
    fn expand<S: Space<State = State>>(
        &self,
        space: &S,
        parents: Range<usize>,
        children: &mut Vec<Child<State>>,
    ) -> u64 {
        let (before, is_large) = (children.len(), self.nodes.len() > CACHED_NODES);
        for parent in parents {
            space.successors(
                &self.nodes[parent].0,
                #[inline(always)]
                |_, state| {
                    let hash = self.hasher.hash_one(&state);
                    if is_large {
                        self.index.prefetch(hash);
                    }
                    children.push(Child { hash, parent: parent as u32, state });
                },
            );
        }
        (children.len() - before) as u64
    }

    /// For each task in order: its first parent, the number of its children, and those that are not in the tree.
    #[expect(clippy::type_complexity, reason = "it is taken apart at once")]
    fn unknown_children<S: Space<State = State>>(
        &self,
        space: &S,
        parents: Range<usize>,
        budget: &Budget<'_>,
    ) -> Result<Vec<(usize, u64, Vec<Child<State>>)>, Limit> {
        let shares = budget.threads().share(parents.clone().step_by(TASK), |tasks| {
            let (mut done, mut batch, mut lease) = (Vec::new(), Vec::new(), budget.memory().empty_lease());
            let (mut held, mut recent) = (0, vec![0_u32; RECENT]);
            for first in tasks {
                let (mut generated, mut unknown, end) =
                    (0, Vec::with_capacity(2 * TASK), parents.end.min(first + TASK));
                for first in (first..end).step_by(batch_size(space)) {
                    budget.check_time()?;
                    generated += self.expand(space, first..end.min(first + batch_size(space)), &mut batch);
                    // States on the heap are compared by calls, which hide no miss of the cache behind another.
                    for child in batch.iter().filter(|_| space.heap_bytes() > 0) {
                        self.index.has(child.hash, |node| {
                            prefetch(&self.nodes, node as usize);
                            true
                        });
                    }
                    for child in batch.drain(..) {
                        // Parents that are near in a layer share many children.
                        let last = &mut recent[child.hash as usize % RECENT];
                        let is_twin =
                            |other: &Child<State>| other.hash == child.hash && other.state == child.state;
                        if !unknown.get(*last as usize).is_some_and(is_twin)
                            && !self.index.has(child.hash, |node| self.nodes[node as usize].0 == child.state)
                        {
                            *last = unknown.len() as u32;
                            unknown.push(child);
                        }
                    }
                }
                held += unknown.capacity() * size_of::<Child<State>>() + unknown.len() * space.heap_bytes();
                lease.grow_to(held as u64)?;
                done.push((first, generated, unknown));
            }
            Ok(done)
        });
        let mut tasks =
            Vec::from_iter(shares.into_iter().collect::<Result<Vec<_>, Limit>>()?.into_iter().flatten());
        tasks.cold_sort_by_key(|task| task.0);
        Ok(tasks)
    }

    /// Enters the children that are new, up to the first goal, and tells whether there was one.
    #[inline(always)]
    fn admit(
        &mut self,
        children: &mut Vec<Child<State>>,
        heap_bytes: usize,
        is_goal: &impl Fn(&State) -> bool,
        budget: &Budget<'_>,
    ) -> Result<bool, Limit> {
        let total = self.nodes.len() + children.len();
        budget.check_states(self.nodes.len() as u64)?;
        (total <= MOST_NODES).then_some(()).ok_or(Limit::Memory)?;
        self.lease.reserve(&mut self.nodes, children.len(), heap_bytes)?;
        self.index.make_room(total, None, std::iter::empty(), budget.memory())?;
        let (is_long, mut children) = (children.len() > 8 * BATCH, children.drain(..));
        while let Some(Child { hash, parent, state }) = children.next() {
            if is_long && let Some(later) = children.as_slice().get(AHEAD) {
                self.index.prefetch(later.hash);
            }
            let fresh = Some(self.nodes.len() as u32);
            if self.index.find(hash, |node| self.nodes[node as usize].0 == state, fresh).is_none()
                && is_goal(&self.nodes.push_mut((state, parent)).0)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn way_to_last(&self) -> Vec<State> {
        let back = std::iter::successors(self.nodes.last(), |&(_, parent)| self.nodes.get(*parent as usize));
        let mut states = Vec::with_capacity(self.layer_ends.len() + 1);
        states.extend(back.take(self.layer_ends.len() + 1).map(|(state, _)| state.clone()));
        states.reverse();
        states
    }

    /// Each state with its distance, nearest first.
    pub fn into_distances(self) -> impl Iterator<Item = (State, usize)> {
        let ends = self.layer_ends;
        self.nodes
            .into_iter()
            .enumerate()
            .map(move |(place, (state, _))| (state, ends.partition_point(|&end| end <= place)))
    }
}
