//! Plays syllables in batches, to tell whether a position has a solution or to fill a filter.
//!
//! A node waits in the queue of the moves that its next syllable leaves. Its children's hashes go to the filter of two
//! moves fewer. So does its own hash, since a longer syllable leaves that much less between the ends. All that pass wait
//! in the next queue.
//!
//! Where the deepest filter lets much through, a node's last syllable is tried against it too. A solution passes from
//! both ends, so each child that passed goes on from the far end with only the syllables that passed there.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use fewest_encoding::cpu::Width;
use fewest_ida::Ended;

use super::batch::{EVERY_CHOICE, LONGER, Node, Probe, probe};
use super::{AXES, Axes, Axis, CELLS, Root};
use crate::Cells;
use crate::filters::filter::{Filter, FilterShape};

/// The nodes of a batch, which make about 1,600 probes.
const BATCH: usize = 128;
/// The smallest filter there is, with every bit set.
const PASSES_ALL: [u64; 64] = [u64::MAX; 64];
/// Above this share of false matches, probes from both ends are fewer than from one.
pub(super) const BOTH_ENDS_ABOVE: f64 = 0.12;

/// The words of a filter.
type Words<'a, W> = (FilterShape, &'a [W]);

/// One thread's queues.
pub(crate) struct AxisWalk<'a> {
    axes: &'a Axes,
    /// By the moves that are left after a node's syllable.
    queues: Vec<Vec<Node>>,
    probes: [Vec<Probe>; 2],
    inverses: Vec<Node>,
    width: Width,
}

fn holds(word: &u64, bits: u64) -> bool {
    bits & !word == 0
}

#[inline(always)]
fn child(axes: &Axes, parent: &Node, Probe { key, choice, .. }: Probe, width: Width) -> Node {
    let (choices, last) = (EVERY_CHOICE, parent.last);
    match parent.choice(axes, choice) {
        Some((syllable, axis)) => Node {
            cells: parent.cells.shuffled(width.avx2(), &syllable.sources),
            key,
            choices,
            axis,
            last,
            length: 1,
        },
        None => Node { length: parent.length + 1, choices, ..*parent },
    }
}

impl<'a> AxisWalk<'a> {
    pub(crate) fn new(axes: &'a Axes, width: Width) -> Self {
        Self { axes, queues: Vec::new(), probes: Default::default(), inverses: Vec::new(), width }
    }

    /// Hands a position's hashes to `keeps`, and queues those that it keeps for `left` moves.
    fn begin(
        &mut self,
        (position, left): (&[u8], usize),
        (barred, last): (Option<usize>, usize),
        mut keeps: impl FnMut(u64) -> bool,
    ) {
        let cells = Cells::new(position);
        self.queues.resize(self.queues.len().max(left), Vec::new());
        for axis in (0..AXES).filter(|&axis| Some(axis) != barred) {
            let key = self.axes.terms.key(&cells, [axis, last], self.width);
            if keeps(key) && left > 0 {
                self.queues[left - 1].push(Node {
                    cells,
                    key,
                    choices: EVERY_CHOICE,
                    axis: axis as u8,
                    last: last as u8,
                    length: 1,
                });
            }
        }
    }

    /// The queue that is due, and where its batch begins. Full batches come first, so that many reads are under way.
    fn due(&self) -> Option<(usize, usize)> {
        let full = self.queues.iter().position(|queue| queue.len() >= BATCH);
        let left = full.or_else(|| self.queues.iter().rposition(|queue| !queue.is_empty()))?;
        Some((left, self.queues[left].len().saturating_sub(BATCH)))
    }

    /// Plays a batch, and queues the children that pass. Returns the number of probes.
    fn play<W>(
        &mut self,
        (left, first): (usize, usize),
        filter: Words<'_, W>,
        keeps: impl Fn(&W, u64) -> bool,
    ) -> usize {
        let (axes, (shallower, deeper)) = (self.axes, self.queues.split_at_mut(left));
        let (parents, probes) = (&deeper[0][first..], &mut self.probes[0]);
        let count = self.width.run(
            #[inline(always)]
            |width| {
                let (passed, count) = probe((axes, width), (parents, left > 0), filter, keeps, probes);
                if let Some(children) = shallower.last_mut() {
                    for &probe in passed {
                        children.push(child(axes, &parents[usize::from(probe.parent)], probe, width));
                    }
                }
                count
            },
        );
        deeper[0].truncate(first);
        count
    }

    /// The same from both ends. The children are queued as their inverses.
    fn play_both_ends(&mut self, (left, first): (usize, usize), filter: Words<'_, u64>) -> usize {
        let Self { axes, queues, probes: [near, far], inverses, width } = self;
        let [children, queue] = queues.get_disjoint_mut([left - 1, left]).expect("both queues are there");
        let parents = &queue[first..];
        let count = width.run(
            #[inline(always)]
            |width| {
                let (passed, count) = probe((axes, width), (parents, true), filter, holds, near);
                let families = || passed.chunk_by(|one, other| one.parent == other.parent);
                let is_large = |family: &[Probe]| family.get(1).is_some_and(|second| second.choice != LONGER);
                inverses.clear();
                for family in families().filter(|family| is_large(family)) {
                    inverses.push(parents[usize::from(family[0].parent)].inverse());
                }
                let (passed_far, more) = probe((axes, width), (inverses, false), filter, holds, far);
                let (mut choices, mut place) = ([0; BATCH], 0);
                passed_far.iter().for_each(|probe| choices[usize::from(probe.parent)] |= 1 << probe.choice);
                for family in families() {
                    let (parent, far_end) =
                        (&parents[usize::from(family[0].parent)], is_large(family).then_some(place));
                    // A longer last syllable leaves as little between the ends as a longer first one.
                    let may_be_longer = family[family.len() - 1].choice == LONGER
                        || usize::from(parent.length) >= axes.longest;
                    place += usize::from(far_end.is_some());
                    for &probe in family {
                        children.push(match far_end.zip(parent.choice(axes, probe.choice)) {
                            Some((far_end, (syllable, axis))) => Node {
                                cells: syllable.targets.shuffled(width.avx2(), &inverses[far_end].cells),
                                key: probe.key,
                                choices: choices[far_end] | u32::from(may_be_longer) << LONGER,
                                last: axis,
                                ..inverses[far_end]
                            },
                            None => child(axes, parent, probe, width),
                        });
                    }
                }
                count + more
            },
        );
        queue.truncate(first);
        count
    }

    /// Whether a syllable of an axis, of at most `left` moves, solves a position.
    fn is_one_from_goal(cells: &Cells<CELLS>, axis: &Axis, left: usize) -> bool {
        axis.syllables.iter().any(|syllable| syllable.length <= left && syllable.targets == *cells)
    }

    /// `false` proves that no shortest solution has just `left` moves and two syllables or more, and begins on another
    /// axis than `barred`. `count` hears of the nodes and the probes.
    pub(crate) fn may_solve(
        &mut self,
        (position, left, barred): (&[u8], usize, Option<usize>),
        filters: &[Arc<Filter>],
        count: &mut dyn FnMut(usize, usize) -> Result<(), Ended>,
    ) -> Result<bool, Ended> {
        let (axes, filter_for) = (self.axes, |left: usize| filters.get(left.saturating_sub(3)));
        let both_ends_at = filters
            .last()
            .filter(|deepest| deepest.passing_share > BOTH_ENDS_ABOVE)
            .map(|_| filters.len() + 2);
        self.queues.iter_mut().for_each(Vec::clear);
        for last in 0..AXES {
            self.begin((position, left), (barred, last), |key| {
                filter_for(left).is_none_or(|filter| filter.may_hold(key))
            });
        }
        count(0, AXES * (AXES - usize::from(barred.is_some())))?;
        while let Some(due @ (left, first)) = self.due() {
            let ends = |node: &Node| {
                let mut children =
                    node.syllables(axes).iter().map(|syllable| node.cells.shuffled(None, &syllable.sources));
                children.any(|child| Self::is_one_from_goal(&child, &axes.all[usize::from(node.last)], left))
            };
            let batch = &self.queues[left][first..];
            if left <= axes.longest && batch.iter().any(ends) {
                return Ok(true);
            } else if left < 2 {
                self.queues[left].truncate(first);
                continue;
            }
            let filter = filter_for(left).map_or((FilterShape::new(0.0, 1.0), &PASSES_ALL[..]), |filter| {
                (filter.layout, &*filter.words)
            });
            count(
                batch.len(),
                if Some(left) == both_ends_at {
                    self.play_both_ends(due, filter)
                } else {
                    self.play(due, filter, holds)
                },
            )?;
        }
        Ok(false)
    }

    /// The same for any shortest solution, whatever its syllables.
    pub(crate) fn may_pass(&mut self, position: &[u8], left: usize, filters: &[Arc<Filter>]) -> bool {
        let cells = Cells::new(position);
        cells == Cells::new(&[])
            || self.axes.all.iter().any(|axis| Self::is_one_from_goal(&cells, axis, left))
            || self.may_solve((position, left, None), filters, &mut |_, _| Ok(())).unwrap_or(true)
    }

    /// Enters a root in a filter, and all that lies below it.
    pub(crate) fn fill(&mut self, root: &Root, filter @ (shape, words): Words<'_, AtomicU64>) {
        let enter = |word: &AtomicU64, bits: u64| {
            Filter::enter(word, bits);
            true
        };
        let barred = (root.latest, root.last);
        self.begin((root.effect.sources(), root.left), barred, |key| {
            enter(&words[shape.word(key)], shape.bits(key))
        });
        while let Some(due) = self.due() {
            self.play(due, filter, enter);
        }
    }
}
