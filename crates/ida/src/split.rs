//! Shares one iteration among threads, as subtrees in move order.

use fewest_space::{Counters, Informed};

use crate::in_place::{Turn, walk};
use crate::iteration::{Abandoned, Iteration, NodeCounter};
use crate::{Automaton, History, Probe, least};

/// A way to search the subtree at the end of `prefix`.
pub(crate) trait Descent<E>: Sync {
    /// Unless it finds a goal or is abandoned, it leaves `position` as it was.
    fn probe(
        &self,
        position: &mut E,
        prefix: &[usize],
        history: History,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Probe, Abandoned>;
}

/// Runs an iteration from `root`.
pub(crate) fn search<E: Informed>(
    descent: &impl Descent<E>,
    root: &E,
    automaton: &Automaton,
    iteration: &Iteration<'_>,
    counters: &mut Counters,
) -> Result<Probe, Abandoned> {
    let (prefixes, above) = prefixes(root, automaton, iteration, counters)?;
    let below = share(
        prefixes.iter(),
        iteration,
        counters,
        || root.clone(),
        |position, prefix, counter| {
            let history = prefix
                .iter()
                .fold(automaton.start(), |history, &step| automaton.after_allowed(history, step));
            counter.prefix_cost = 0;
            let apply = |&step: &usize| {
                counter.prefix_cost += position.cost(step);
                position.apply(step)
            };
            let undos: Vec<_> = prefix.iter().map(apply).collect();
            let ending = descent.probe(position, prefix, history, counter)?;
            if let Probe::Overshot(_) = ending {
                prefix.iter().zip(undos).rev().for_each(|(&step, undo)| position.undo(step, undo));
            }
            Ok(ending)
        },
    );
    Ok(match below? {
        Probe::Overshot(by) => Probe::Overshot(least(above, by)),
        found => found,
    })
}

/// Runs `probe` on each task, with a state for each thread, until one finds a goal.
pub(crate) fn share<T, State>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    iteration: &Iteration<'_>,
    counters: &mut Counters,
    state: impl Fn() -> State + Sync,
    probe: impl Fn(&mut State, T, &mut NodeCounter<'_>) -> Result<Probe, Abandoned> + Sync,
) -> Result<Probe, Abandoned> {
    let mut shares = iteration.budget.threads().share(tasks.enumerate(), |tasks| {
        let (mut state, mut counter, mut overshoot) = (state(), NodeCounter::new(iteration), None);
        for (number, task) in tasks.take_while(|&(number, _)| iteration.is_useful(number)) {
            counter.task = number;
            match probe(&mut state, task, &mut counter) {
                Ok(Probe::Overshot(by)) => overshoot = least(overshoot, by),
                ending => {
                    ending.iter().for_each(|_| iteration.solved_by(number));
                    return (number, ending, counter.counters);
                }
            }
        }
        (counter.task, Ok(Probe::Overshot(overshoot)), counter.counters)
    });
    shares.iter().for_each(|&(_, _, share)| *counters += share);
    // A solution counts as the first only if every subtree before it was searched to its end.
    shares.sort_by_key(|(task, ending, _)| (ending.is_err() && !iteration.wants_first(), *task));
    let mut overshoot = None;
    for (_, ending, _) in shares {
        match ending? {
            Probe::Overshot(by) => overshoot = least(overshoot, by),
            found => return Ok(found),
        }
    }
    Ok(Probe::Overshot(overshoot))
}

/// The moves to each position of the first depth that has enough of them, and the overshoot above it.
fn prefixes<E: Informed>(
    root: &E,
    automaton: &Automaton,
    iteration: &Iteration<'_>,
    counters: &mut Counters,
) -> Result<(Vec<Vec<usize>>, Option<u32>), Abandoned> {
    const DEEPEST: u32 = 48;
    let wanted = iteration.tasks;
    let (mut found, mut overshoot, mut above) = (vec![Vec::new()], None, Counters::default());
    for depth in 1..iteration.threshold.min(DEEPEST) {
        if !(1..wanted).contains(&found.len()) {
            break;
        }
        let (mut deeper, mut counter) = (Vec::new(), NodeCounter::new(iteration));
        let pruning = (automaton, automaton.start());
        let walk = if root.has_costs() { walk::<E, true> } else { walk::<E, false> };
        let ending = walk(
            &mut root.clone(),
            pruning,
            (depth, iteration.threshold),
            &mut counter,
            &mut |_: &E, moves: &[usize], _| {
                deeper.push(moves.to_vec());
                if deeper.len() > 8 * wanted { Turn::Stop } else { Turn::GoOn }
            },
        )?;
        let Probe::Overshot(by) = ending else { break };
        (found, overshoot, above) = (deeper, by, counter.counters);
    }
    *counters += above;
    Ok((found, overshoot))
}
