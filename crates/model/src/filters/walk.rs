//! Depth-first walks that hash the children of many nodes before they read memory for any.
//!
//! A search with `left` moves to go keeps a child only if the filter of depth `left - 1` may hold it. With filters
//! to depth 10, a cube of 17 moves is thus a walk of 7. Nearly all nodes are leaves, which are hashed but never made.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use fewest_encoding::cpu::{Avx2, accelerated, prefetch};
use fewest_ida::{Ended, History, Informed, Searcher, Seeding, Subtree};
use fewest_space::Length;

use crate::Cells;
use crate::filters::analysis::Analysis;
use crate::filters::filter::{Filter, FilterShape};

/// About this many children are hashed at a time.
const BATCH: usize = 512;

/// A walk recurses for each move, and only a space that is nearly one corridor gets deeper than this.
pub(crate) const DEEPEST: Length = 2000;

/// A position on the way.
#[derive(Clone, Copy)]
pub(crate) struct Node<const N: usize> {
    cells: Cells<N>,
    history: History,
    /// Its parent's place in their batch, and the move from there.
    parent: u16,
    step: u16,
}

/// A child that is hashed.
#[derive(Clone, Copy, Default)]
struct Probe {
    key: u64,
    history: History,
    parent: u16,
    step: u16,
}

/// The moves of an analysis, ready to play.
pub(crate) struct FilterKernel<'a, const N: usize> {
    analysis: &'a Analysis,
    /// From depth 1 on.
    filters: &'a [Arc<Filter>],
    sources: Vec<Cells<N>>,
    goal: Cells<N>,
    parents_at_once: usize,
    cpu: Option<Avx2>,
}

/// One thread's buffers.
pub(crate) struct Buffers<const N: usize> {
    probes: Vec<Probe>,
    spare: Vec<Vec<Node<N>>>,
}

impl<'a, const N: usize> FilterKernel<'a, N> {
    pub(crate) fn new(analysis: &'a Analysis, filters: &'a [Arc<Filter>]) -> Self {
        let (sources, goal) = (
            analysis.moves.iter().map(|effect| Cells::new(effect.sources())).collect(),
            Cells::new(&analysis.goal),
        );
        Self {
            analysis,
            filters,
            sources,
            goal,
            parents_at_once: BATCH.div_ceil(analysis.moves.len()),
            cpu: Avx2::detect(),
        }
    }

    pub(crate) fn buffers(&self) -> Buffers<N> {
        Buffers {
            probes: vec![Probe::default(); self.parents_at_once * self.sources.len() + 1],
            spare: Vec::new(),
        }
    }

    pub(crate) fn node(&self, position: &[u8], history: History) -> Node<N> {
        Node { cells: Cells::new(position), history, parent: 0, step: 0 }
    }

    #[inline(always)]
    fn allows(&self, parent: &Node<N>, step: usize) -> bool {
        self.analysis.allows(|cell| parent.cells.get(self.sources[step].0[cell]))
    }

    #[inline(always)]
    fn child(&self, parents: &[Node<N>], parent: u16, step: u16, history: History) -> Node<N> {
        Node {
            cells: parents[usize::from(parent)].cells.shuffled(self.cpu, &self.sources[usize::from(step)]),
            history,
            parent,
            step,
        }
    }

    #[inline(always)]
    fn make_all(&self, parents: &[Node<N>], children: &mut Vec<Node<N>>) {
        for (place, parent) in (0..).zip(parents) {
            for (step, history) in self.analysis.pruning.automaton.row(parent.history).iter().enumerate() {
                if let Some(history) = history.allowed()
                    && self.allows(parent, step)
                {
                    children.push(self.child(parents, place, step as u16, history));
                }
            }
        }
    }

    /// Hashes the children in move order, and asks for their words of a filter.
    #[inline(always)]
    fn hash_all<'p, W>(
        &self,
        parents: &[Node<N>],
        (layout, words): (FilterShape, &[W]),
        probes: &'p mut [Probe],
    ) -> &'p [Probe] {
        let (Analysis { pruning, hasher, .. }, mut count) = (self.analysis, 0);
        for (place, parent) in (0..).zip(parents) {
            let (histories, sums) =
                (pruning.automaton.row(parent.history), hasher.sums(parent.cells.bytes()));
            for bundle in &hasher.bundles {
                let histories = &histories[bundle.moves.clone()];
                if histories.iter().all(|history| history.allowed().is_none()) {
                    continue;
                }
                for (turn, sums) in hasher.after(bundle, &parent.cells, sums).into_iter().enumerate() {
                    if let Some(history) = histories.get(turn).and_then(|history| history.allowed()) {
                        probes[count] = Probe {
                            key: sums.key(),
                            history,
                            parent: place,
                            step: (bundle.moves.start + turn) as u16,
                        };
                        count += 1;
                    }
                }
            }
        }
        // A prefetch that misses the TLB holds up what follows it, so many are under way only if nothing is between them.
        probes[..count].iter().for_each(|probe| prefetch(words, layout.word(probe.key)));
        &probes[..count]
    }

    /// Hands in the solutions that have `left` moves after one of `nodes`. `route` gives the moves to each of those.
    fn descend(
        &self,
        nodes: &[Node<N>],
        (route, left): (&dyn Fn(usize) -> Vec<usize>, usize),
        buffers: &mut Buffers<N>,
        searcher: &mut Searcher<'_>,
    ) -> Result<(), Ended> {
        if left == 0 {
            let mut goals = (0..nodes.len()).filter(|&place| nodes[place].cells == self.goal);
            return goals.try_for_each(|place| searcher.solution(&route(place), searcher.threshold()));
        }
        let (mut children, filter) = (
            buffers.spare.pop().unwrap_or_default(),
            left.checked_sub(2).and_then(|place| self.filters.get(place)),
        );
        for (batch, parents) in nodes.chunks(self.parents_at_once).enumerate() {
            children.clear();
            let generated = accelerated(
                #[inline(always)]
                || {
                    let Some(filter) = filter else {
                        self.make_all(parents, &mut children);
                        return children.len();
                    };
                    let (layout, words) = (filter.layout, &*filter.words);
                    let probes = self.hash_all(parents, (layout, words), &mut buffers.probes);
                    for &Probe { key, history, parent, step } in probes {
                        if layout.bits(key) & !words[layout.word(key)] == 0
                            && self.allows(&parents[usize::from(parent)], step.into())
                        {
                            children.push(self.child(parents, parent, step, history));
                        }
                    }
                    probes.len()
                },
            );
            searcher.count(parents.len(), generated)?;
            let longer = |place: usize| {
                let Node { parent, step, .. } = children[place];
                [route(batch * self.parents_at_once + usize::from(parent)), vec![step.into()]].concat()
            };
            if !children.is_empty() {
                self.descend(&children, (&longer, left - 1), buffers, searcher)?;
            }
        }
        buffers.spare.push(children);
        Ok(())
    }

    /// Enters all that lies `left` moves below `nodes` in a filter.
    pub(crate) fn fill(
        &self,
        nodes: &[Node<N>],
        left: usize,
        (layout, words): (FilterShape, &[AtomicU64]),
        buffers: &mut Buffers<N>,
    ) {
        let enter = |key: u64| Filter::enter(&words[layout.word(key)], layout.bits(key));
        if left == 0 {
            return nodes.iter().for_each(|node| enter(self.analysis.hasher.sums(node.cells.bytes()).key()));
        }
        let mut children = buffers.spare.pop().unwrap_or_default();
        for parents in nodes.chunks(self.parents_at_once) {
            children.clear();
            accelerated(
                #[inline(always)]
                || {
                    if left > 1 {
                        return self.make_all(parents, &mut children);
                    }
                    for probe in self.hash_all(parents, (layout, words), &mut buffers.probes) {
                        if self.allows(&parents[usize::from(probe.parent)], probe.step.into()) {
                            enter(probe.key);
                        }
                    }
                },
            );
            if left > 1 {
                self.fill(&children, left - 1, (layout, words), buffers);
            }
        }
        buffers.spare.push(children);
    }
}

/// A position for IDA* on filters. Down to a subtree, the driver keeps its history.
#[derive(Clone)]
pub(crate) struct Filtered<'a, const N: usize>(pub(crate) &'a FilterKernel<'a, N>, pub(crate) Node<N>);

impl<const N: usize> Informed for Filtered<'_, N> {
    type Undo = Node<N>;

    /// A position that is nearer than `enough` may be pruned too, since an earlier iteration had all its solutions.
    fn heuristic(&self, enough: Length) -> Option<Length> {
        let (Self(walk, node), filter) =
            (self, (enough as usize).checked_sub(1).and_then(|place| self.0.filters.get(place)));
        let is_pruned = filter
            .is_some_and(|filter| !filter.may_hold(walk.analysis.hasher.sums(node.cells.bytes()).key()));
        Some(if is_pruned { enough + 1 } else { (!self.is_goal()).into() })
    }

    fn is_goal(&self) -> bool {
        self.1.cells == self.0.goal
    }

    fn next_move(&self, from: usize) -> Option<usize> {
        (from..self.0.sources.len()).find(|&step| self.0.allows(&self.1, step))
    }

    fn apply(&mut self, step: usize) -> Node<N> {
        let child = self.0.child(&[self.1], 0, step as u16, History::default());
        std::mem::replace(&mut self.1, child)
    }

    fn undo(&mut self, _: usize, before: Node<N>) {
        self.1 = before;
    }

    fn search(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        searcher.overshot(1);
        self.0.descend(
            &[Node { history: subtree.history, ..self.1 }],
            (&|_| subtree.moves.to_vec(), subtree.left as usize),
            &mut self.0.buffers(),
            searcher,
        )
    }

    fn seeding(&self) -> Seeding {
        Seeding::None
    }
}
