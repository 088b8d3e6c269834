//! Plays syllables in batches, to tell whether a position has a solution or to fill a filter.
//!
//! A node waits to play the syllables of one length on one axis, in the queue of the moves that those leave. Its
//! children's hashes go to the filter of two moves fewer. So does its own hash, since a longer syllable leaves that much
//! less between the ends. All that pass wait in the next queue.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use fewest_encoding::cpu::{Width, prefetch};
use fewest_ida::Ended;

use super::{AXES, Axes, Axis, CELLS, FACES, Root, Syllable, TURNS};
use crate::Cells;
use crate::filters::filter::{Filter, FilterShape};

/// The nodes of a batch, which make about 1,200 probes.
const BATCH: usize = 96;
/// A word is read this many probes after it was asked for, so that hashing hides the wait.
const LAG: usize = 64;
/// The smallest filter there is, with every bit set.
const PASSES_ALL: [u64; 64] = [u64::MAX; 64];

#[derive(Clone, Copy)]
struct Node {
    cells: Cells<CELLS>,
    /// Its hash, for its axis and the last.
    key: u64,
    axis: u8,
    /// That of the syllables that it plays next.
    length: u8,
}

#[derive(Clone, Copy, Default)]
struct Probe {
    key: u64,
    parent: u8,
    /// The syllable that is played, or `None` for the parent's own hash.
    syllable: Option<u8>,
    axis: u8,
}

/// One thread's queues.
pub(crate) struct AxisWalk<'a> {
    axes: &'a Axes,
    /// By the moves that are left after a node's syllable.
    queues: Vec<Vec<Node>>,
    probes: Vec<Probe>,
    width: Width,
}

impl<'a> AxisWalk<'a> {
    pub(crate) fn new(axes: &'a Axes, width: Width) -> Self {
        Self { axes, queues: Vec::new(), probes: Vec::new(), width }
    }

    /// Hands a position's hashes to `keeps`, and queues those that it keeps for `left` moves.
    fn begin(
        &mut self,
        (position, left): (&[u8], usize),
        (barred, last): (Option<usize>, usize),
        mut keeps: impl FnMut(u64) -> bool,
    ) {
        let cells = self.axes.terms.numbered(position);
        self.queues.resize(self.queues.len().max(left), Vec::new());
        for axis in (0..AXES).filter(|&axis| Some(axis) != barred) {
            let key = self.axes.terms.key(&cells, [axis, last], self.width);
            if keeps(key) && left > 0 {
                self.queues[left - 1].push(Node { cells, key, axis: axis as u8, length: 1 });
            }
        }
    }

    /// The queue that is due, and where its batch begins. Full batches come first, so that many reads are under way.
    fn due(&self) -> Option<(usize, usize)> {
        let full = self.queues.iter().position(|queue| queue.len() >= BATCH);
        let left = full.or_else(|| self.queues.iter().rposition(|queue| !queue.is_empty()))?;
        Some((left, self.queues[left].len().saturating_sub(BATCH)))
    }

    fn syllables(&self, node: &Node) -> impl Iterator<Item = &'a Syllable> + use<'a> {
        let length = usize::from(node.length);
        self.axes.all[usize::from(node.axis)]
            .syllables
            .iter()
            .filter(move |syllable| syllable.length == length)
    }

    /// Plays a batch, and queues the children whose word of a filter `keeps` them. Returns the number of probes.
    #[inline(always)]
    fn play<W>(
        &mut self,
        (left, first, last): (usize, usize, usize),
        filter: (FilterShape, &[W]),
        keeps: impl Fn(&W, u64) -> bool,
        width: Width,
    ) -> usize {
        let Self { axes, queues, probes, .. } = self;
        let (shallower, deeper) = queues.split_at_mut(left);
        let (parents, (shape, words)) = (&deeper[0][first..], filter);
        probes.resize(probes.len().max(parents.len() * AXES * TURNS.pow(FACES as u32)), Probe::default());
        let (probes, mut count, mut tested, mut kept) = (&mut probes[..], 0, 0, 0);
        for (parent, node) in (0..).zip(parents) {
            let (axis, length) = (usize::from(node.axis), usize::from(node.length));
            let played = &axes.all[axis];
            let numbers = played.starts[length]..played.starts[length + 1];
            let sums = axes.terms.after(&node.cells, [axis, last], width);
            for (number, syllable) in (numbers.start as u8..).zip(&played.syllables[numbers]) {
                for (step, sums) in (1..).zip(&sums) {
                    let key = sums.key(syllable.turns, width);
                    prefetch(words, shape.word(key));
                    probes[count] =
                        Probe { key, parent, syllable: Some(number), axis: ((axis + step) % AXES) as u8 };
                    count += 1;
                }
            }
            if length < axes.longest && left > 0 {
                prefetch(words, shape.word(node.key));
                probes[count] = Probe { key: node.key, parent, syllable: None, axis: node.axis };
                count += 1;
            }

            let due = if usize::from(parent) + 1 < parents.len() { count.saturating_sub(LAG) } else { count };
            for place in std::mem::replace(&mut tested, due)..due {
                let probe = probes[place];
                probes[kept] = probe;
                kept += usize::from(keeps(&words[shape.word(probe.key)], shape.bits(probe.key)));
            }
        }
        if let Some(children) = shallower.last_mut() {
            for &Probe { key, parent, syllable, axis } in &probes[..kept] {
                let parent = &parents[usize::from(parent)];
                children.push(match syllable {
                    Some(number) => {
                        let sources =
                            &axes.all[usize::from(parent.axis)].syllables[usize::from(number)].sources;
                        Node { cells: parent.cells.shuffled(width.avx2(), sources), key, axis, length: 1 }
                    }
                    None => Node { length: parent.length + 1, ..*parent },
                });
            }
        }
        deeper[0].truncate(first);
        count
    }

    /// Whether a node's syllable and one of the last axis, of at most `left` moves, solve it.
    fn ends(&self, node: &Node, (left, last): (usize, usize), goal: &Cells<CELLS>) -> bool {
        let endings = || self.axes.all[last].syllables.iter().take_while(|ending| ending.length <= left);
        self.syllables(node).any(|syllable| {
            let child = node.cells.shuffled(None, &syllable.sources);
            endings().any(|ending| (0..CELLS).all(|cell| child.get(ending.sources.0[cell]) == goal.0[cell]))
        })
    }

    /// `false` proves that no solution of at most `left` moves and two syllables or more begins on another axis than
    /// `barred`. `count` hears of the nodes and the probes.
    pub(crate) fn may_solve(
        &mut self,
        (position, left, barred): (&[u8], usize, Option<usize>),
        filters: &[Arc<Filter>],
        count: &mut dyn FnMut(usize, usize) -> Result<(), Ended>,
    ) -> Result<bool, Ended> {
        let goal = self.goal();
        let filter_for = |left: usize| filters.get(left.saturating_sub(3));
        self.queues.iter_mut().for_each(Vec::clear);
        for last in 0..AXES {
            self.begin((position, left), (barred, last), |key| {
                filter_for(left).is_none_or(|filter| filter.may_hold(key))
            });
            count(0, AXES - usize::from(barred.is_some()))?;
            while let Some((left, first)) = self.due() {
                let batch = &self.queues[left][first..];
                if left <= self.axes.longest && batch.iter().any(|node| self.ends(node, (left, last), &goal))
                {
                    return Ok(true);
                } else if left < 2 {
                    self.queues[left].truncate(first);
                    continue;
                }
                let (nodes, filter) = (
                    batch.len(),
                    filter_for(left).map_or((FilterShape::new(0.0, 1.0), &PASSES_ALL[..]), |filter| {
                        (filter.layout, &*filter.words)
                    }),
                );
                let probes = self.width.run(
                    #[inline(always)]
                    |width| self.play((left, first, last), filter, |word, bits| bits & !word == 0, width),
                );
                count(nodes, probes)?;
            }
        }
        Ok(false)
    }

    /// The same for any solution, whatever its syllables.
    pub(crate) fn may_pass(&mut self, position: &[u8], left: usize, filters: &[Arc<Filter>]) -> bool {
        let (cells, goal) = (self.axes.terms.numbered(position), self.goal());
        let is_near = |axis: &Axis| {
            axis.syllables.iter().any(|syllable| cells.shuffled(None, &syllable.sources) == goal)
        };
        cells == goal
            || self.axes.all.iter().any(is_near)
            || self.may_solve((position, left, None), filters, &mut |_, _| Ok(())).unwrap_or(true)
    }

    fn goal(&self) -> Cells<CELLS> {
        self.axes.terms.numbered(self.axes.all[0].faces[0][0].sources())
    }

    /// Enters a root in a filter, and all that lies below it.
    pub(crate) fn fill(&mut self, root: &Root, (shape, words): (FilterShape, &[AtomicU64])) {
        let enter = |word: &AtomicU64, bits: u64| {
            Filter::enter(word, bits);
            true
        };
        let barred = (root.latest, root.last);
        self.begin((root.effect.sources(), root.left), barred, |key| {
            enter(&words[shape.word(key)], shape.bits(key))
        });
        while let Some((left, first)) = self.due() {
            self.width.run(
                #[inline(always)]
                |width| self.play((left, first, root.last), (shape, words), enter, width),
            );
        }
    }
}
