//! Depth-first search that edits one position.

use fewest_encoding::cpu::accelerated;
use fewest_space::{Informed, Length};

use crate::iteration::{Abandoned, NodeCounter};
use crate::split::Descent;
use crate::{Automaton, History, Probe};

/// What a walk does at a position that has no moves left, or is as deep as it was told to go.
pub(crate) enum Turn {
    Stop,
    GoOn,
}

/// Visits, in move order, each position `depth` moves away whose heuristic fits in `left` moves from here.
///
/// With `COSTS`, it also visits the goals on the way, and keeps below the best solution of the iteration.
/// `visit` is given the position, the moves to it and their cost. Unless it stops the walk, `position` ends as it began.
/// The stack is on the heap, since a solution may be as long as memory allows.
#[inline(always)]
pub(crate) fn walk<E: Informed, const COSTS: bool>(
    position: &mut E,
    (automaton, mut history): (&Automaton, History),
    (depth, left): (Length, Length),
    counter: &mut NodeCounter<'_>,
    visit: &mut dyn FnMut(&E, &[usize], Length) -> Turn,
) -> Result<Probe, Abandoned> {
    let (mut moves, mut trail) = (Vec::new(), Vec::new());
    let (mut from, mut overshoot, mut costs) = (0, Length::MAX, Vec::new());
    loop {
        let spent = if COSTS { costs.last().copied().unwrap_or(0) } else { moves.len() as Length };
        let is_deepest = moves.len() == depth as usize
            || COSTS && from == 0 && position.heuristic(0) == Some(0) && position.is_goal();
        if is_deepest {
            if let Turn::Stop = visit(position, &moves, spent) {
                return Ok(Probe::Found(moves));
            }
            if depth == left {
                overshoot = 1;
            }
        }
        let Some(step) = (!is_deepest).then(|| position.next_move(from)).flatten() else {
            let Some((step, (undo, earlier))) = moves.pop().zip(trail.pop()) else {
                return Ok(Probe::Overshot((overshoot != Length::MAX).then_some(overshoot)));
            };
            position.undo(step, undo);
            (from, history) = (step + 1, earlier);
            if COSTS {
                costs.pop();
            }
            continue;
        };
        let is_first = std::mem::replace(&mut from, step + 1) == 0;
        let later = automaton.after(history, step);
        counter.count(is_first.into(), later.is_some().into())?;
        let Some(later) = later else { continue };
        let spent = if COSTS { spent.saturating_add(position.cost(step)) } else { spent + 1 };
        let left = if COSTS {
            left.saturating_sub(counter.iteration.threshold - counter.iteration.bound(counter.task))
        } else {
            left
        };
        if COSTS && spent > left {
            overshoot = overshoot.min(spent - left);
            continue;
        }
        let (undo, left) = (position.apply(step), left - spent);
        match position.heuristic(left) {
            Some(heuristic) if heuristic <= left => {
                moves.push(step);
                if COSTS {
                    costs.push(spent);
                }
                trail.push((undo, history));
                (from, history) = (0, later);
            }
            heuristic => {
                overshoot = heuristic.map_or(overshoot, |heuristic| overshoot.min(heuristic - left));
                position.undo(step, undo);
            }
        }
    }
}

/// The descent that needs nothing but [`Informed`].
pub(crate) struct InPlaceKernel<'a>(pub(crate) &'a Automaton);

impl<E: Informed> Descent<E> for InPlaceKernel<'_> {
    fn probe(
        &self,
        position: &mut E,
        prefix: &[usize],
        history: History,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Probe, Abandoned> {
        let (iteration, task, before) = (counter.iteration, counter.task, counter.prefix_cost);
        let left = iteration.threshold - before;
        if position.has_costs() {
            let keep = |_: &E, rest: &[usize], cost| {
                iteration.offer(before + cost, task, || [prefix, rest].concat());
                Turn::GoOn
            };
            return accelerated(
                #[inline(always)]
                || walk::<E, true>(position, (self.0, history), (Length::MAX, left), counter, &mut { keep }),
            );
        }
        let stop_at_goal = |end: &E, _: &[usize], _| if end.is_goal() { Turn::Stop } else { Turn::GoOn };
        let ending = accelerated(
            #[inline(always)]
            || walk::<E, false>(position, (self.0, history), (left, left), counter, &mut { stop_at_goal }),
        );
        Ok(match ending? {
            Probe::Found(rest) => Probe::Found([prefix, &rest].concat()),
            overshot => overshot,
        })
    }
}
