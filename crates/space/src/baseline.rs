//! The plain method: a queue and a set. Every other search is tested against it.

use std::collections::{BTreeMap, HashSet, VecDeque};

use crate::{Budget, Counters, Length, Limit, Outcome, Proof, Space};

/// Finds the first shortest solution in move order.
pub fn search<S: Space>(
    space: &S,
    start: &S::State,
    is_goal: impl Fn(&S::State) -> bool,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    let mut lower_bound = 0;
    run(space, start, is_goal, budget, counters, &mut lower_bound)
        .unwrap_or_else(|limit| Outcome::Stopped { limit, lower_bound })
}

/// A move in the tree of first discoveries, and the move before it.
struct Link<M> {
    step: M,
    previous: Option<usize>,
}

fn run<S: Space>(
    space: &S,
    start: &S::State,
    is_goal: impl Fn(&S::State) -> bool,
    budget: &Budget<'_>,
    counters: &mut Counters,
    lower_bound: &mut Length,
) -> Result<Outcome<S::Move>, Limit> {
    if is_goal(start) {
        return Ok(Outcome::solved(Vec::new()));
    }
    let mut seen = HashSet::from([start.clone()]);
    let mut queue = VecDeque::from([(start.clone(), 0, None)]);
    let (mut links, mut children) = (Vec::new(), Vec::new());
    let mut lease = budget.memory().empty_lease();
    while let Some((state, depth, previous)) = queue.pop_front() {
        *lower_bound = depth + 1;
        budget.check_length(depth + 1)?;
        budget.check_time()?;
        space.successors(&state, |step, child| children.push((step, child)));
        *counters += Counters { expanded: 1, generated: children.len() as u64 };
        // A state may stand in the set, the queue and the tree at once.
        lease.cover_table::<(S::State, (S::State, Length, Option<usize>), Link<S::Move>)>(
            seen.len() + children.len(),
            2 * space.heap_bytes(),
        )?;
        for (step, child) in children.drain(..) {
            if seen.insert(child.clone()) {
                links.push(Link { step, previous });
                if is_goal(&child) {
                    return Ok(Outcome::solved(path_to_last(&links)));
                }
                queue.push_back((child, depth + 1, Some(links.len() - 1)));
            }
        }
    }
    Ok(Outcome::Unsolvable(Proof::Exhausted))
}

fn path_to_last<M: Clone>(links: &[Link<M>]) -> Vec<M> {
    let backwards = std::iter::successors(links.last(), |link| link.previous.map(|index| &links[index]));
    let mut moves: Vec<M> = backwards.map(|link| link.step.clone()).collect();
    moves.reverse();
    moves
}

/// The same where moves have costs, by Dijkstra's method. Of equal costs the first path in move order goes first.
pub fn cheapest<S: Space>(
    space: &S,
    start: &S::State,
    is_goal: impl Fn(&S::State) -> bool,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Outcome<S::Move> {
    let (mut seen, mut lease, mut steps) = (HashSet::new(), budget.memory().empty_lease(), 0);
    let mut queue = BTreeMap::from([((Length::MIN, Vec::<usize>::new()), start.clone())]);
    while let Some(((length, path), state)) = queue.pop_first() {
        if !seen.insert(state.clone()) {
            continue;
        }
        steps = steps.max(path.len());
        let room = lease.cover_table::<(Length, Vec<usize>, S::State)>(
            seen.len() + queue.len(),
            space.heap_bytes() + 8 * steps,
        );
        if let Err(limit) = budget.check_length(length).and(budget.check_time()).and(room) {
            return Outcome::Stopped { limit, lower_bound: length };
        }
        if is_goal(&state) {
            let mut places = path.iter().flat_map(|&place| (0..=place).rev());
            return Outcome::Solved {
                length,
                moves: Some(space.follow(start, path.len() as Length, &mut |_, _| places.next() == Some(0))),
            };
        }
        let mut place = 0;
        space.successors(&state, |step, child| {
            queue.insert((length.saturating_add(space.cost(&step)), [&path[..], &[place]].concat()), child);
            place += 1;
        });
        *counters += Counters { expanded: 1, generated: place as u64 };
    }
    Outcome::Unsolvable(Proof::Exhausted)
}
