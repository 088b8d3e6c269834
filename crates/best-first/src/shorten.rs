//! Shortens a solution by looking round each of its positions for a later one (Nakhost and Müller, 2010).

use fewest_space::Budget;
use foldhash::{HashMap, HashSet};

use crate::guided::{Guided, follow};

/// The solution with the shortcuts that a breadth-first search of `nodes` from each position finds.
pub(crate) fn shortened<G: Guided<Step: PartialEq>>(
    guide: &G,
    steps: &[G::Step],
    nodes: usize,
    budget: &Budget<'_>,
) -> Option<Vec<G::Step>> {
    let node_bytes = size_of::<G::Node>() + guide.heap_bytes() + 64;
    let _lease = budget.memory().lease(((steps.len() + 64 * nodes) * node_bytes) as u64).ok()?;
    let (mut path, mut places) = (vec![guide.start()], HashMap::default());
    for (place, &step) in steps.iter().enumerate() {
        let (hash, node) = follow(guide, &path[place], step)?;
        places.insert(hash, place + 1);
        path.push(node);
    }
    // For each position the fewest steps to it, the position that they come from, and the steps from there.
    let mut best: Vec<(usize, usize, Vec<G::Step>)> = (0..path.len())
        .map(|place| (place, place.saturating_sub(1), steps[place.saturating_sub(1)..place].to_vec()))
        .collect();
    let (mut seen, mut queue) = (HashSet::default(), Vec::new());
    for from in 0..steps.len() {
        let most = if budget.check_time().is_ok() { nodes.max(1) } else { 1 };
        seen.clear();
        queue.clear();
        queue.push((path[from].clone(), best[from].0, None::<(usize, G::Step)>));
        let mut next = 0;
        while next < queue.len() && (next == 0 || queue.len() < most) {
            let (node, depth, _) = queue[next].clone();
            guide.children(&node, |step, score, hash| {
                if !seen.insert(hash) {
                    return;
                }
                if let Some(&to) = places.get(&hash).filter(|&&to| to > from && depth + 1 < best[to].0) {
                    let links = std::iter::successors(Some((next, step)), |&(parent, _)| queue[parent].2);
                    best[to] = (depth + 1, from, links.map(|(_, step)| step).collect());
                }
                if queue.len() < most {
                    queue.push((guide.child(&node, step, score, hash), depth + 1, Some((next, step))));
                }
            });
            next += 1;
        }
        if best[from].0 + 1 < best[from + 1].0 {
            best[from + 1] = (best[from].0 + 1, from, vec![steps[from]]);
        }
    }
    let ends = std::iter::successors(Some(steps.len()), |&place| (place > 0).then(|| best[place].1));
    let mut shorter: Vec<G::Step> = ends.flat_map(|place| best[place].2.iter().copied()).collect();
    shorter.reverse();
    // Positions were matched by their hashes, so only a replay proves the result.
    let end = shorter.iter().try_fold(guide.start(), |node, &step| Some(follow(guide, &node, step)?.1))?;
    guide.is_goal(&end).then_some(shorter)
}
