//! Shares one iteration among threads, as subtrees in move order.

use fewest_encoding::cpu::accelerated;
use fewest_space::{Counters, Estimated};

use crate::in_place::{Turn, walk};
use crate::watch::{Abandoned, Iteration, Watch};
use crate::{Automaton, History, Probe, least};

/// A way to search a subtree for a goal that is exactly `left` moves away.
pub(crate) trait Descent<E>: Sync {
    /// Unless it finds a goal or is abandoned, it leaves `position` as it was.
    fn probe(
        position: &mut E,
        pruning: (&Automaton, History),
        left: u32,
        watch: &mut Watch<'_>,
    ) -> Result<Probe, Abandoned>;
}

/// Runs an iteration as about `tasks` subtrees.
pub(crate) fn search<E: Estimated, D: Descent<E>>(
    root: &E,
    automaton: &Automaton,
    tasks: usize,
    iteration: &Iteration<'_>,
    counters: &mut Counters,
) -> Result<Probe, Abandoned> {
    let (prefixes, mut overshoot) = prefixes(root, automaton, tasks, iteration, counters)?;
    let shares = iteration.budget.crew().share(prefixes.iter().enumerate(), |tasks| {
        let (mut position, mut watch, mut overshoot) = (root.clone(), Watch::new(iteration), None);
        for (task, prefix) in tasks.take_while(|&(task, _)| iteration.is_useful(task)) {
            watch.task = task;
            match search_below::<E, D>(&mut position, automaton, prefix, &mut watch) {
                Ok(Probe::Overshot(by)) => overshoot = least(overshoot, by),
                ending => {
                    ending.iter().for_each(|_| iteration.solved_by(task));
                    return (task, ending, watch.counters);
                }
            }
        }
        (watch.task, Ok(Probe::Overshot(overshoot)), watch.counters)
    });
    shares.iter().for_each(|&(_, _, share)| *counters += share);
    let mut endings: Vec<_> = shares.into_iter().map(|(task, ending, _)| (task, ending)).collect();
    // A solution counts as the first only if every subtree before it was searched to its end.
    let any_will_do = iteration.budget.detail != fewest_space::Detail::Canonical;
    endings.sort_by_key(|(task, ending)| (any_will_do && ending.is_err(), *task));
    for (_, ending) in endings {
        match ending? {
            Probe::Overshot(by) => overshoot = least(overshoot, by),
            found => return Ok(found),
        }
    }
    Ok(Probe::Overshot(overshoot))
}

fn search_below<E: Estimated, D: Descent<E>>(
    position: &mut E,
    automaton: &Automaton,
    prefix: &[usize],
    watch: &mut Watch<'_>,
) -> Result<Probe, Abandoned> {
    let history =
        prefix.iter().fold(automaton.start(), |history, &step| automaton.after_allowed(history, step));
    let undos: Vec<_> = prefix.iter().map(|&step| position.apply(step)).collect();
    let left = watch.iteration.bound - prefix.len() as u32;
    let ending = accelerated(
        #[inline(always)]
        || D::probe(position, (automaton, history), left, watch),
    )?;
    if let Probe::Found(rest) = ending {
        return Ok(Probe::Found([prefix, &rest].concat()));
    }
    prefix.iter().zip(undos).rev().for_each(|(&step, undo)| position.undo(step, undo));
    Ok(ending)
}

/// The moves to each position of the first depth that has `wanted` of them, and the overshoot above it.
fn prefixes<E: Estimated>(
    root: &E,
    automaton: &Automaton,
    wanted: usize,
    iteration: &Iteration<'_>,
    counters: &mut Counters,
) -> Result<(Vec<Vec<usize>>, Option<u32>), Abandoned> {
    const DEEPEST: u32 = 48;
    let (mut found, mut overshoot, mut above) = (vec![Vec::new()], None, Counters::default());
    for depth in 1..iteration.bound.min(DEEPEST) {
        if !(1..wanted).contains(&found.len()) {
            break;
        }
        let (mut deeper, mut watch) = (Vec::new(), Watch::new(iteration));
        let pruning = (automaton, automaton.start());
        let ending = walk(&mut root.clone(), pruning, (depth, iteration.bound), &mut watch, |_, moves| {
            deeper.push(moves.to_vec());
            if deeper.len() > 8 * wanted { Turn::Stop } else { Turn::GoOn }
        })?;
        let Probe::Overshot(by) = ending else { break };
        (found, overshoot, above) = (deeper, by, watch.counters);
    }
    *counters += above;
    Ok((found, overshoot))
}
