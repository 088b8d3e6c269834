//! The kernel that copies positions, and makes many children before it reads a table entry for any.
//!
//! A plain search waits for memory at every read. Here a batch of children ask for their first entries, then all read
//! them, and those that still fit ask for their next. So dozens of reads overlap.
//!
//! The stack stays sorted, with the first sequence in move order on top. A goal waits there until all before it is done,
//! so solutions come in move order.

use fewest_encoding::cpu::accelerated;
use fewest_space::Length;

use crate::{Ended, History, Informed, Searcher, Subtree};

const BATCH: usize = 48;

#[derive(Clone)]
struct Entry<E> {
    position: E,
    history: History,
    /// On the stack, its link and the first move not yet tried. In a batch, its parent's link and the move from there.
    link: u32,
    step: u32,
    spent: Length,
    heuristic: Length,
}

/// For each node that is on the stack or above one, its parent's link and the move from there. The first is the subtree's.
struct Links(Vec<(u32, u32)>);

impl Links {
    /// Replaces `moves` with those from the start to a node.
    fn trace(&self, subtree: &Subtree<'_>, mut link: u32, moves: &mut Vec<usize>) {
        moves.clear();
        moves.extend(subtree.moves);
        while link != 0 {
            let (parent, step) = self.0[link as usize];
            moves.push(step as usize);
            link = parent;
        }
        moves[subtree.moves.len()..].reverse();
    }
}

/// An [`Informed::search`] for positions that are cheap to copy, and whose moves ask for table entries.
pub fn in_batches(
    position: &impl Informed,
    subtree: &Subtree<'_>,
    searcher: &mut Searcher<'_>,
) -> Result<(), Ended> {
    accelerated(
        #[inline(always)]
        || run(position, subtree, searcher),
    )
}

#[inline(always)]
fn run<E: Informed>(root: &E, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
    let (automaton, threshold, has_costs) = (searcher.automaton(), searcher.threshold(), root.has_costs());
    let Some(heuristic) = root.heuristic(subtree.left) else { return Ok(()) };
    let (history, spent) = (subtree.history, threshold - subtree.left);
    let mut stack = vec![Entry { position: root.clone(), history, link: 0, step: 0, spent, heuristic }];
    let (mut batch, mut links, mut moves) = (Vec::with_capacity(BATCH), Links(vec![(0, 0)]), Vec::new());
    let most = if searcher.iteration.deepening.is_textbook { 1 } else { BATCH };
    while let Some(top) = stack.last() {
        // Links rise with the place on the stack, so those after the top's serve no node.
        links.0.truncate(top.link as usize + 1);
        batch.clear();
        let (bound, mut expanded) = (if has_costs { searcher.bound() } else { threshold }, 0);
        'filling: while let Some(parent) = stack.last_mut() {
            let is_deepest = parent.heuristic == 0
                && if has_costs { parent.position.is_goal() } else { parent.spent == threshold };
            if is_deepest {
                searcher.overshot(1);
                if has_costs || parent.position.is_goal() {
                    if batch.is_empty() {
                        links.trace(subtree, parent.link, &mut moves);
                        searcher.solution(&moves, parent.spent)?;
                        stack.pop();
                    }
                    break;
                }
            } else if parent.spent + parent.heuristic <= bound {
                while let Some(step) = parent.position.next_move(parent.step as usize) {
                    if batch.len() == most {
                        break 'filling;
                    }
                    expanded += usize::from(std::mem::replace(&mut parent.step, step as u32 + 1) == 0);
                    let Some(history) = automaton.after(parent.history, step) else { continue };
                    let spent =
                        parent.spent.saturating_add(if has_costs { parent.position.cost(step) } else { 1 });
                    batch
                        .push_mut(Entry { history, step: step as u32, spent, ..parent.clone() })
                        .position
                        .apply(step);
                }
            }
            stack.pop();
        }
        searcher.count(expanded, batch.len())?;
        let (mut waiting, mut count): ([u8; BATCH], _) =
            (std::array::from_fn(|place| place as u8), batch.len());
        while count > 0 {
            for place in 0..std::mem::take(&mut count) {
                let child = &mut batch[usize::from(waiting[place])];
                waiting[count] = waiting[place];
                count += usize::from(child.position.look_up(bound.saturating_sub(child.spent)));
            }
        }
        for child in batch.iter().rev() {
            let left = bound.saturating_sub(child.spent);
            let Some(heuristic) = child.position.heuristic(left) else { continue };
            let by = child.spent.saturating_add(heuristic).saturating_sub(bound);
            if by == 0 {
                stack.push(Entry { link: links.0.len() as u32, step: 0, heuristic, ..child.clone() });
                links.0.push((child.link, child.step));
                continue;
            }
            if left < searcher.horizon.into() {
                links.trace(subtree, child.link, &mut moves);
                searcher.keep_route(&moves, child.step as usize, by);
            }
            searcher.overshot(by);
        }
    }
    Ok(())
}
