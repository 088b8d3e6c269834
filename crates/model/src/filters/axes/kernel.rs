//! A position for IDA* on filters of double cosets.
//!
//! It walks the top of a subtree in move order, and asks of each node below whether it has a solution at all. Only the
//! rare node that has one is opened, so solutions come in move order although the batches keep none.

use std::sync::Arc;

use fewest_encoding::cpu::Width;
use fewest_ida::{Ended, History, Informed, Searcher, Seeding, Subtree};
use fewest_space::Length;

use super::walk::BOTH_ENDS_ABOVE;
use super::{AXES, Axes, AxisWalk, CELLS};
use crate::Cells;
use crate::filters::analysis::Analysis;
use crate::filters::filter::Filter;

/// A node is asked about once it is this many moves beyond the deepest filter: some 50,000 probes, which fill many
/// batches and are soon made again where there is a solution.
const BEYOND: usize = 5;

#[derive(Clone)]
pub(crate) struct AxisPosition<'a> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) axes: &'a Axes,
    /// From depth 1 on.
    pub(crate) filters: &'a [Arc<Filter>],
    pub(crate) cells: Cells<CELLS>,
}

impl AxisPosition<'_> {
    fn labels(&self) -> &[u8] {
        &self.cells.0[..self.analysis.goal.len()]
    }

    fn descend(
        &mut self,
        (moves, history, left): (&mut Vec<usize>, History, usize),
        walk: &mut AxisWalk<'_>,
        searcher: &mut Searcher<'_>,
    ) -> Result<(), Ended> {
        if left == 0 {
            return if self.is_goal() { searcher.solution(moves, searcher.threshold()) } else { Ok(()) };
        }
        let latest = moves.last().map(|&step| self.axes.of_move[step]);
        let is_open = left <= self.axes.longest
            || left > self.filters.len() + BEYOND
            || walk.may_solve((self.labels(), left, latest), self.filters, &mut |nodes, probes| {
                searcher.count(nodes, probes)
            })?;
        for (step, history) in self.analysis.pruning.automaton.row(history).iter().enumerate() {
            if let Some(history) =
                history.allowed().filter(|_| is_open || Some(self.axes.of_move[step]) == latest)
            {
                searcher.count(0, 1)?;
                let before = self.apply(step);
                moves.push(step);
                self.descend((moves, history, left - 1), walk, searcher)?;
                moves.pop();
                self.undo(step, before);
            }
        }
        Ok(())
    }
}

impl Informed for AxisPosition<'_> {
    type Undo = Cells<CELLS>;

    fn heuristic(&self, enough: Length) -> Option<Length> {
        let left = enough as usize;
        let is_pruned = (2..=self.filters.len() + 2).contains(&left)
            && !AxisWalk::new(self.axes, Width::detect()).may_pass(self.labels(), left, self.filters);
        Some(if is_pruned { enough + 1 } else { (!self.is_goal()).into() })
    }

    fn is_goal(&self) -> bool {
        self.labels() == self.analysis.goal
    }

    fn next_move(&self, from: usize) -> Option<usize> {
        (from < self.analysis.moves.len()).then_some(from)
    }

    fn apply(&mut self, step: usize) -> Cells<CELLS> {
        let child = self.cells.shuffled(None, &Cells::new(self.analysis.moves[step].sources()));
        std::mem::replace(&mut self.cells, child)
    }

    fn undo(&mut self, _: usize, before: Cells<CELLS>) {
        self.cells = before;
    }

    fn search(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        searcher.overshot(1);
        let here = (&mut subtree.moves.to_vec(), subtree.history, subtree.left as usize);
        self.descend(here, &mut AxisWalk::new(self.axes, Width::detect()), searcher)
    }

    fn seeding(&self) -> Seeding {
        Seeding::None
    }

    /// A leaf is a probe for each pair of axes, and each that passes by chance has its children.
    fn work_per_node(&self) -> f64 {
        let children = (self.analysis.moves.len() * (AXES - 1) / AXES + 1) as f64;
        let below = self.filters.iter().fold(1.0, |below, filter| match filter.passing_share {
            share @ ..=BOTH_ENDS_ABOVE => 1.0 + share * children * below,
            share => 2.0 + share * (share + 0.1) * children * below,
        });
        (AXES * (AXES - 1)) as f64 * below
    }
}
