//! Shares one iteration among threads, as subtrees in move order.

use fewest_space::{Counters, Informed, Length};

use crate::in_place::{Turn, walk};
use crate::iteration::{Abandoned, Iteration, NodeCounter};
use crate::owner::Owner;
use crate::place::{Watermark, names};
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
    let owner = iteration
        .part
        .map(|part| Owner::new(part, root))
        .filter(|owner| owner.depth < iteration.threshold as usize);
    let watermark = Watermark::new(iteration, root, &prefixes);
    let below = share(
        watermark.prefixes.iter(),
        iteration,
        counters,
        || root.clone(),
        |position, prefix, counter| {
            let history = after(automaton, automaton.start(), prefix);
            counter.prefix_cost = 0;
            let apply = |&step: &usize| {
                counter.prefix_cost += position.cost(step);
                position.apply(step)
            };
            let undos: Vec<_> = prefix.iter().map(apply).collect();
            let ending = match owner {
                None => descent.probe(position, prefix, history, counter)?,
                Some(owner) => probe_own(
                    descent,
                    (owner, names(root, prefix)),
                    position,
                    prefix,
                    (automaton, history),
                    counter,
                )?,
            };
            if let Probe::Overshot(by) = ending {
                prefix.iter().zip(undos).rev().for_each(|(&step, undo)| position.undo(step, undo));
                watermark.pass(counter.task, by);
            }
            Ok(ending)
        },
    );
    // What was done at a greater reach says only that nothing lies within this one.
    let earlier = iteration
        .place
        .mark
        .as_ref()
        .and_then(|mark| if mark.reach > iteration.threshold { Some(1) } else { mark.overshoot });
    Ok(match below? {
        Probe::Overshot(by) => Probe::Overshot(least(least(above, earlier), by)),
        found => found,
    })
}

fn after(automaton: &Automaton, history: History, moves: &[usize]) -> History {
    moves.iter().fold(history, |history, &step| automaton.after_allowed(history, step))
}

/// Searches those subtrees below `prefix`, whose moves have the names `above`, that belong to one part.
fn probe_own<E: Informed>(
    descent: &impl Descent<E>,
    (owner, above): (Owner, Vec<u32>),
    position: &mut E,
    prefix: &[usize],
    (automaton, history): (&Automaton, History),
    counter: &mut NodeCounter<'_>,
) -> Result<Probe, Abandoned> {
    let (spent, mut walker) = (counter.prefix_cost, NodeCounter::new(counter.iteration));
    let (depth, left) =
        (owner.depth.saturating_sub(prefix.len()) as Length, counter.iteration.threshold - spent);
    let (walk, mut ending) =
        (if position.has_costs() { walk::<E, true> } else { walk::<E, false> }, Ok(Probe::Overshot(None)));
    walker.task = counter.task;
    let walked = walk(
        &mut position.clone(),
        (automaton, history),
        (depth, left),
        &mut walker,
        &mut |end: &E, rest: &[usize], cost| {
            if let Ok(Probe::Overshot(before)) = ending
                && owner.owns(&[&above[..], &names(position, rest)].concat())
            {
                counter.prefix_cost = spent + cost;
                ending = descent
                    .probe(
                        &mut end.clone(),
                        &[prefix, rest].concat(),
                        after(automaton, history, rest),
                        counter,
                    )
                    .map(|probe| match probe {
                        Probe::Overshot(by) => Probe::Overshot(least(before, by)),
                        found => found,
                    });
            }
            if matches!(ending, Ok(Probe::Overshot(_))) { Turn::GoOn } else { Turn::Stop }
        },
    );
    counter.counters += walker.counters;
    Ok(match (ending?, walked?) {
        (Probe::Overshot(below), Probe::Overshot(above)) => Probe::Overshot(least(below, above)),
        (found, _) => found,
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
) -> Result<(Vec<Vec<usize>>, Option<Length>), Abandoned> {
    const DEEPEST: Length = 48;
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
