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
    let (mut moves, mut trail) = (subtree.moves.to_vec(), Vec::new());
    let (mut from, mut history, mut spent) = (0, subtree.history, threshold - subtree.left);
    loop {
        let is_deepest = if COSTS {
            from == 0 && position.heuristic(0) == Some(0) && position.is_goal()
        } else {
            spent == threshold
        };
        if is_deepest {
            searcher.overshot(1);
            if COSTS || position.is_goal() {
                searcher.solution(&moves, spent)?;
            }
        }
        let Some(step) = (!is_deepest).then(|| position.next_move(from)).flatten() else {
            let Some(((undo, earlier, before), step)) = trail.pop().zip(moves.pop()) else { return Ok(()) };
            position.undo(step, undo);
            (from, history, spent) = (step + 1, earlier, before);
            continue;
        };
        let is_first = std::mem::replace(&mut from, step + 1) == 0;
        let later = automaton.after(history, step);
        searcher.count(is_first.into(), later.is_some().into())?;
        let Some(later) = later else { continue };
        let (after, bound): (Length, _) = if COSTS {
            (spent.saturating_add(position.cost(step)), searcher.bound())
        } else {
            (spent + 1, threshold)
        };
        if COSTS && after > bound {
            searcher.overshot(after - bound);
            continue;
        }
        let (undo, left) = (position.apply(step), bound - after);
        match settled(position, left) {
            Some(heuristic) if heuristic <= left => {
                moves.push(step);
                trail.push((undo, history, spent));
                (from, history, spent) = (0, later, after);
            }
            heuristic => {
                position.undo(step, undo);
                let Some(by) = heuristic.map(|heuristic| heuristic - left) else { continue };
                if !COSTS && searcher.wants_route(left, by) {
                    searcher.keep_route(&moves, step);
                }
                searcher.overshot(by);
            }
        }
    }
}
