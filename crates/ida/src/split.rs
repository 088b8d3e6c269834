//! Shares one iteration among threads and parts, as subtrees in move order.

use fewest_space::{Counters, Length};

use crate::any_informed::{AnyInformed, Branch, names};
use crate::iteration::Iteration;
use crate::owner::Owner;
use crate::place::Watermark;
use crate::{Ended, Searcher, Subtree};

/// Runs an iteration from `root`.
pub(crate) fn search(root: &dyn AnyInformed, iteration: &Iteration<'_>, counters: &mut Counters) {
    let Ok(prefixes) = prefixes(root, iteration, counters) else { return };
    let (automaton, threshold) = (iteration.automaton, iteration.threshold);
    let legal_moves = || root.after(&[]).0.children(automaton, automaton.start(), threshold, &mut Vec::new());
    let owner = iteration.deepening.part.map(|part| Owner::new(part, legal_moves()));
    let owner = owner.filter(|owner| owner.depth < threshold as usize);
    let watermark = Watermark::new(iteration, root, &prefixes);
    iteration.share(watermark.prefixes.len(), counters, &|searcher| {
        let moves = &watermark.prefixes[searcher.task];
        let (mut position, cost) = root.after(moves);
        let subtree = Subtree { moves, history: automaton.history(moves), left: threshold - cost };
        let depth = owner.map_or(0, |owner| owner.depth.saturating_sub(moves.len()));
        let mut names = owner.map_or_else(Vec::new, |_| names(root, moves));
        walk(
            &mut *position,
            &subtree,
            (depth, &mut names),
            searcher,
            &mut |position, subtree, names, searcher| match subtree.left {
                _ if owner.is_some_and(|owner| !owner.owns(names)) => Ok(()),
                0 if !iteration.has_costs => {
                    searcher.overshot(1);
                    if position.is_solved() { searcher.solution(subtree.moves, threshold) } else { Ok(()) }
                }
                _ => position.descend(subtree, searcher),
            },
        )?;
        watermark.pass(searcher.task, searcher.overshoot);
        Ok(())
    });
    // What was done at a greater reach says only that nothing lies within this one.
    if let Some(mark) = &iteration.deepening.place.mark {
        iteration.overshot(if mark.reach > threshold { Some(1) } else { mark.overshoot });
    }
}

/// Takes a position at the end of a walk, and the names of the moves to it.
type Visit<'a> =
    &'a mut dyn FnMut(&mut dyn AnyInformed, &Subtree<'_>, &[u32], &mut Searcher<'_>) -> Result<(), Ended>;

/// Visits, in move order, each position `depth` moves away whose heuristic fits. With costs, it visits nearer goals too.
fn walk(
    position: &mut dyn AnyInformed,
    here: &Subtree<'_>,
    (depth, names): (usize, &mut Vec<u32>),
    searcher: &mut Searcher<'_>,
    visit: Visit<'_>,
) -> Result<(), Ended> {
    if depth == 0 || searcher.iteration.has_costs && position.is_solved() {
        return visit(position, here, names, searcher);
    }
    let mut children = Vec::new();
    let legal = position.children(searcher.automaton(), here.history, here.left, &mut children);
    searcher.count((legal > 0).into(), children.len())?;
    for Branch { step, cost, history, needed } in children {
        match needed {
            Some(needed) if needed <= here.left => {
                let subtree =
                    Subtree { moves: &[here.moves, &[step]].concat(), history, left: here.left - cost };
                names.push(position.name_of(step));
                walk(&mut *position.after(&[step]).0, &subtree, (depth - 1, names), searcher, visit)?;
                names.pop();
            }
            Some(needed) => searcher.overshot(needed - here.left),
            None => {}
        }
    }
    Ok(())
}

/// The moves to each position of the first depth that has enough of them.
fn prefixes(
    root: &dyn AnyInformed,
    iteration: &Iteration<'_>,
    counters: &mut Counters,
) -> Result<Vec<Vec<usize>>, Ended> {
    const DEEPEST: Length = 48;
    let (wanted, mut found, mut above) = (iteration.tasks, vec![Vec::new()], Searcher::new(iteration));
    let start = Subtree { moves: &[], history: iteration.automaton.start(), left: iteration.threshold };
    for depth in 1..iteration.threshold.min(DEEPEST) as usize {
        if !(1..wanted).contains(&found.len()) {
            break;
        }
        let (mut deeper, mut searcher) = (Vec::new(), Searcher::new(iteration));
        let walked = walk(
            &mut *root.after(&[]).0,
            &start,
            (depth, &mut Vec::new()),
            &mut searcher,
            &mut |_, end, _, _| {
                deeper.push(end.moves.to_vec());
                if deeper.len() > 8 * wanted { Err(Ended) } else { Ok(()) }
            },
        );
        if deeper.len() > 8 * wanted {
            break;
        }
        walked?;
        (found, above) = (deeper, searcher);
    }
    *counters += above.counters;
    iteration.overshot(above.overshoot);
    Ok(found)
}
