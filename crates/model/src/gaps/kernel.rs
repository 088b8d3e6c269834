//! IDA* under the bound of gaps. It knows what a move does to them before it makes it, and where a gap must close, it
//! looks only at the moves that would bring partners together.

use fewest_encoding::cpu::{Avx2, accelerated};
use fewest_encoding::ones;
use fewest_ida::{Ended, History, Informed, Searcher, Subtree};
use fewest_space::Length;

use super::{Gaps, Link};
use crate::Cells;

pub(crate) struct GapKernel<const N: usize> {
    gaps: std::sync::Arc<Gaps>,
    sources: Vec<Cells<N>>,
    /// For each move, `most_joined` pairs of a link that it breaks and one that it makes.
    trades: Vec<[Link; 2]>,
    /// For each two kinds, 1 if they make a gap.
    is_gap: Box<[[u8; N]; N]>,
    /// Cells of which every new link has one. Each lists the moves that link it, by the other cell.
    hubs: Vec<(u8, Vec<Vec<u16>>)>,
    goal: Cells<N>,
    cpu: Option<Avx2>,
}

/// A position and its gaps.
#[derive(Clone, Copy)]
pub(crate) struct GapPosition<'a, const N: usize> {
    kernel: &'a GapKernel<N>,
    cells: Cells<N>,
    gaps: u32,
}

/// A move that has passed the bound, and waits to be made.
#[derive(Clone, Copy, Default)]
struct Waiting {
    depth: u32,
    step: u16,
    gaps: u16,
    history: History,
}

impl<const N: usize> GapKernel<N> {
    pub(crate) fn new(gaps: std::sync::Arc<Gaps>) -> Self {
        let mut is_gap = Box::new([[1; N]; N]);
        for (row, partners) in is_gap.iter_mut().zip(&gaps.partners) {
            partners.iter().for_each(|&partner| row[usize::from(partner)] = 0);
        }
        let mut trades = Vec::new();
        for change in &gaps.changes {
            let real = change.broken.iter().zip(&change.joined).map(|(&broken, &joined)| [broken, joined]);
            trades.extend(real.chain(std::iter::repeat([[0; 2]; 2])).take(gaps.most_joined));
        }
        let sources = gaps.effects.iter().map(|effect| Cells::new(effect.sources())).collect();
        Self {
            sources,
            trades,
            is_gap,
            hubs: hubs(&gaps, N),
            goal: Cells::new(&gaps.goal),
            cpu: Avx2::detect(),
            gaps,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        N * (N + self.sources.len() + 32 * self.hubs.len())
    }

    pub(crate) fn start(&self, kinds: &[u8]) -> GapPosition<'_, N> {
        GapPosition { kernel: self, cells: Cells::new(kinds), gaps: self.gaps.count(kinds) as u32 }
    }

    #[inline(always)]
    fn gaps_after(&self, cells: &Cells<N>, gaps: u32, step: usize, most_joined: usize) -> u32 {
        let gap = |[one, other]: Link| {
            u32::from(self.is_gap[usize::from(cells.get(one)) % N][usize::from(cells.get(other)) % N])
        };
        let trades = &self.trades[step * most_joined..][..most_joined];
        trades.iter().fold(gaps, |gaps, &[broken, joined]| gaps + gap(joined) - gap(broken))
    }

    #[inline(always)]
    fn walk(
        &self,
        root: &GapPosition<'_, N>,
        most_joined: usize,
        subtree: &Subtree<'_>,
        searcher: &mut Searcher<'_>,
    ) -> Result<(), Ended> {
        let (automaton, depths) = (&self.gaps.automaton, subtree.left as usize);
        let (mut line, mut steps) = (vec![root.cells; depths + 1], vec![0; depths]);
        let (mut waiting, mut node) =
            (Vec::new(), Waiting { gaps: root.gaps as u16, history: subtree.history, ..Waiting::default() });
        searcher.overshot(1);
        loop {
            let (depth, gaps, before) = (node.depth as usize, u32::from(node.gaps), waiting.len());
            let cells = &line[depth];
            if depth == depths {
                if *cells == self.goal {
                    let moves = [subtree.moves, &steps].concat();
                    searcher.solution(&moves, moves.len() as Length)?;
                }
            } else {
                let most = ((depths - depth - 1) * most_joined) as u32;
                let mut consider = |step: usize| {
                    let gaps = self.gaps_after(cells, gaps, step, most_joined);
                    if gaps <= most
                        && let Some(history) = automaton.after(node.history, step)
                    {
                        waiting.push(Waiting {
                            depth: node.depth + 1,
                            step: step as u16,
                            gaps: gaps as u16,
                            history,
                        });
                    }
                };
                if gaps <= most || self.hubs.is_empty() {
                    (0..self.sources.len()).rev().for_each(consider);
                } else {
                    for (hub, by_cell) in &self.hubs {
                        for &partner in &self.gaps.partners[usize::from(cells.get(*hub))] {
                            for word in 0..Cells::<N>::WORDS {
                                for cell in ones(cells.holding(partner, word)) {
                                    by_cell[64 * word + cell].iter().for_each(|&step| consider(step.into()));
                                }
                            }
                        }
                    }
                    put_in_order(&mut waiting, before);
                }
                searcher.count(1, (waiting.len() - before).max(1))?;
            }
            let Some(next) = waiting.pop() else { return Ok(()) };
            let (depth, step) = (next.depth as usize, usize::from(next.step));
            line[depth] = line[depth - 1].shuffled(self.cpu, &self.sources[step]);
            (steps[depth - 1], node) = (step, next);
        }
    }
}

/// Leaves each move from `first` on once, the earliest last.
#[inline(always)]
fn put_in_order(waiting: &mut Vec<Waiting>, first: usize) {
    let mut end = first;
    for place in first..waiting.len() {
        let child = waiting[place];
        let at = first + waiting[first..end].iter().take_while(|other| other.step > child.step).count();
        if at == end || waiting[at].step != child.step {
            (at..end).rev().for_each(|later| waiting[later + 1] = waiting[later]);
            (waiting[at], end) = (child, end + 1);
        }
    }
    waiting.truncate(end);
}

/// None where trying every move is as quick.
fn hubs(gaps: &Gaps, width: usize) -> Vec<(u8, Vec<Vec<u16>>)> {
    let made = (0..)
        .zip(&gaps.changes)
        .flat_map(|(step, change)| change.joined.iter().map(move |&link| (step, link)));
    let (mut left, mut hubs) = (Vec::<(u16, Link)>::from_iter(made), Vec::new());
    while !left.is_empty() {
        let mut links_on = vec![0; width];
        left.iter().flat_map(|(_, link)| link).for_each(|&cell| links_on[usize::from(cell)] += 1);
        let hub = (0..width).max_by_key(|&cell| links_on[cell]).unwrap_or(0) as u8;
        let mut by_cell = vec![Vec::new(); width];
        for (step, [one, other]) in left.extract_if(.., |(_, link)| link.contains(&hub)) {
            by_cell[usize::from(one ^ other ^ hub)].push(step);
        }
        hubs.push((hub, by_cell));
    }
    if 4 * hubs.len() > gaps.changes.len() { Vec::new() } else { hubs }
}

impl<const N: usize> Informed for GapPosition<'_, N> {
    type Undo = Self;

    fn heuristic(&self, _: Length) -> Option<Length> {
        Some(self.gaps.div_ceil(self.kernel.gaps.most_joined as u32).into())
    }

    fn is_goal(&self) -> bool {
        self.cells == self.kernel.goal
    }

    fn next_move(&self, from: usize) -> Option<usize> {
        (from < self.kernel.sources.len()).then_some(from)
    }

    fn apply(&mut self, step: usize) -> Self {
        let Self { kernel, cells, gaps } = *self;
        let gaps = kernel.gaps_after(&cells, gaps, step, kernel.gaps.most_joined);
        std::mem::replace(self, Self { kernel, cells: cells.shuffled(None, &kernel.sources[step]), gaps })
    }

    fn undo(&mut self, _: usize, before: Self) {
        *self = before;
    }

    fn search(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        accelerated(
            #[inline(always)]
            || match self.kernel.gaps.most_joined {
                1 => self.kernel.walk(self, 1, subtree, searcher),
                most => self.kernel.walk(self, most, subtree, searcher),
            },
        )
    }
}
