//! Short solutions for boxes that are too large to search whole.

use std::sync::Arc;

use ethnum::U256;
use fewest_best_first::Scored;
use fewest_engine::Engine;
use fewest_space::Budget;

use super::heuristic::Heuristic;
use super::shared::Shared;
use crate::grid::Cells;
use crate::kernel::Folding;
use crate::layout::{Layout, Placed, Placement};
use crate::{Case, Metric};

/// What a step that a piece of the goal still has to take weighs, against a cell in its way.
pub(super) const STEP_WEIGHT: u32 = 4;
/// The states that the greedy search gets to finish the way of a beam that is stuck.
const STATES_AFTER_BEAM: u64 = 1 << 16;

/// Scores a position by the steps that the pieces of the goal have left, and by what stands in their way.
pub(super) struct BoxGuide {
    shared: Arc<Shared>,
    start: Placement,
    steps: Heuristic,
    /// For each kind and place, the cells that each step towards the goal would newly cover.
    ahead: Vec<Vec<Vec<U256>>>,
}

impl BoxGuide {
    pub(super) fn new(case: &Case, engine: &Engine) -> Self {
        let (layout, start) = Layout::of(case);
        let mut grid = layout.grid;
        grid.metric = Metric::Step;
        let steps = Heuristic::new(&layout, &grid);
        let ahead_of = |piece: Placed| {
            let next =
                grid.reach(piece.cell, layout.kind(piece).places).each().map(|cell| Placed { cell, ..piece });
            let nearer = next.filter(|&next| steps.of_piece(next) < steps.of_piece(piece));
            nearer.map(|next| layout.covered(next) & !layout.covered(piece)).collect()
        };
        let of_kind =
            |kind| (0..layout.cells).map(|cell| ahead_of(Placed { cell: cell as u8, kind })).collect();
        let ahead = (0..layout.kinds.len()).map(|kind| of_kind(kind as u8)).collect();
        Self { shared: Shared::of(layout, Folding::Allowed, engine), start, steps, ahead }
    }

    fn weigh(&self, placement: &Placement) -> u32 {
        let taken = !self.shared.layout.empty_cells(placement);
        let weigh = |&piece: &Placed| {
            let ahead = &self.ahead[usize::from(piece.kind)][usize::from(piece.cell)];
            let in_the_way = ahead.iter().map(|cells| (cells & taken).count_ones()).min();
            in_the_way.map_or(0, |cells| STEP_WEIGHT * self.steps.of_piece(piece) + cells)
        };
        placement.iter().map(weigh).sum()
    }
}

impl Scored for BoxGuide {
    type Space = Layout;

    fn space(&self) -> &Layout {
        &self.shared.layout
    }

    fn origin(&self) -> Placement {
        self.start.clone()
    }

    fn score(&self, placement: &Placement) -> Option<i32> {
        Some(self.weigh(placement) as i32)
    }

    fn matches(&self, placement: &Placement) -> bool {
        self.space().is_goal(placement)
    }

    fn way(&self, from: &Placement, budget: &Budget<'_>) -> Option<Vec<Placement>> {
        let layout = self.space();
        if layout.is_hopeless() || layout.is_goal(from) {
            return layout.is_goal(from).then(Vec::new);
        }
        let budget = Budget { most_states: (*from != self.start).then_some(STATES_AFTER_BEAM), ..*budget };
        let moves = self.shared.packed.greedy((layout, from), &|placement| self.weigh(placement), &budget)?;
        let play = |placement: &mut Placement, &slide| {
            *placement = Layout::after(placement, slide);
            Some(placement.clone())
        };
        Some(moves.iter().scan(from.clone(), play).collect())
    }
}
