//! The kernel that edits one position.

use fewest_encoding::cpu::accelerated;
use fewest_space::Length;

use crate::informed::settled;
use crate::{Ended, Informed, Searcher, Subtree};

/// The [`Informed::search`] that serves any position.
pub fn in_place(
    position: &mut impl Informed,
    subtree: &Subtree<'_>,
    searcher: &mut Searcher<'_>,
) -> Result<(), Ended> {
    accelerated(
        #[inline(always)]
        || match position.has_costs() {
            true => walk::<true>(position, subtree, searcher),
            false => walk::<false>(position, subtree, searcher),
        },
    )
}

/// Without `COSTS`, it looks for a goal only where no move is left. The stack is on the heap, since a solution may be as
/// long as memory allows.
#[inline(always)]
fn walk<const COSTS: bool>(
    position: &mut impl Informed,
    subtree: &Subtree<'_>,
    searcher: &mut Searcher<'_>,
) -> Result<(), Ended> {
    let (automaton, threshold) = (searcher.automaton(), searcher.threshold());
    let (mut moves, mut trail, mut costs) = (subtree.moves.to_vec(), Vec::new(), Vec::new());
    let (mut from, mut history, mut overshoot) = (0, subtree.history, Length::MAX);
    loop {
        let spent = if COSTS {
            costs.last().copied().unwrap_or(threshold - subtree.left)
        } else {
            moves.len() as Length
        };
        let is_deepest = if COSTS {
            from == 0 && position.heuristic(0) == Some(0) && position.is_goal()
        } else {
            spent == threshold
        };
        if is_deepest {
            overshoot = 1;
            if COSTS || position.is_goal() {
                searcher.solution(&moves, spent)?;
            }
        }
        let Some(step) = (!is_deepest).then(|| position.next_move(from)).flatten() else {
            let Some(((undo, earlier), step)) = trail.pop().zip(moves.pop()) else { break };
            position.undo(step, undo);
            (from, history) = (step + 1, earlier);
            if COSTS {
                costs.pop();
            }
            continue;
        };
        let is_first = std::mem::replace(&mut from, step + 1) == 0;
        let later = automaton.after(history, step);
        searcher.count(is_first.into(), later.is_some().into())?;
        let Some(later) = later else { continue };
        let (spent, bound) = if COSTS {
            (spent.saturating_add(position.cost(step)), searcher.bound())
        } else {
            (spent + 1, threshold)
        };
        if COSTS && spent > bound {
            overshoot = overshoot.min(spent - bound);
            continue;
        }
        let (undo, left) = (position.apply(step), bound - spent);
        match settled(position, left) {
            Some(heuristic) if heuristic <= left => {
                moves.push(step);
                trail.push((undo, history));
                if COSTS {
                    costs.push(spent);
                }
                (from, history) = (0, later);
            }
            heuristic => {
                position.undo(step, undo);
                let Some(by) = heuristic.map(|heuristic| heuristic - left) else { continue };
                overshoot = overshoot.min(by);
                if !COSTS && left < searcher.horizon.into() {
                    searcher.keep_route(&moves, step, by);
                }
            }
        }
    }
    if overshoot != Length::MAX {
        searcher.overshot(overshoot);
    }
    Ok(())
}
