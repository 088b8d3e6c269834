//! Holds every bound against the true distances of seeded random operators.

use std::collections::BTreeMap;

use fewest_engine::{Engine, SeededRandom, Settings};
use fewest_model::Move;
use fewest_space::Length;

use super::{Counting, Partitioning, candidates};
use crate::Cell;
use crate::kernel::Layout;
use crate::operators::{Codes, Conserved, Operator, Pattern, Write};

const CELLS: usize = 5;
const CODES: u32 = 3;

fn pattern(random: &mut SeededRandom, tests: usize) -> Pattern {
    let choices: [&[i64]; 5] = [&[0], &[1], &[2], &[0, 1], &[1, 2]];
    (0..tests).map(|_| (random.below(CELLS), choices[random.below(choices.len())].into())).collect()
}

/// It sets a code or two, and may turn some cells' codes round among them.
fn operator(random: &mut SeededRandom, costs: &[Length]) -> Operator {
    let (count, mut cells) = (random.below(4), Vec::from_iter(0..CELLS));
    let tests = pattern(random, count);
    random.shuffle(&mut cells);
    let (moved, set) = cells.split_at(random.below(4).saturating_sub(1));
    let mut writes = Vec::new();
    for (&cell, &source) in moved.iter().zip(moved.iter().cycle().skip(1)) {
        let from: Codes = tests.get(&source).cloned().unwrap_or((0..CODES.into()).collect());
        let by = random.below(2) as i64;
        writes.push((
            cell,
            Write::Moved { source, to: from.iter().map(|code| (code + by) % 3).collect(), from },
        ));
    }
    writes.extend(set[..random.below(3)].iter().map(|&cell| (cell, Write::Code(random.below(3) as i64))));
    writes.sort_by_key(|write| write.0);
    Operator { step: Move(0), cost: costs[random.below(costs.len())], tests, writes }
}

fn matches(pattern: &Pattern, codes: &[u32]) -> bool {
    pattern.iter().all(|(&cell, allowed)| allowed.contains(&codes[cell].into()))
}

fn play(operator: &Operator, codes: &[u32]) -> Option<Vec<u32>> {
    let mut after = matches(&operator.tests, codes).then(|| codes.to_vec())?;
    for (cell, write) in &operator.writes {
        after[*cell] = match write {
            Write::Code(code) => *code,
            Write::Moved { source, from, to } => to[from.binary_search(&codes[*source].into()).unwrap()],
        } as u32;
    }
    Some(after)
}

#[test]
fn no_bound_is_above_a_true_distance() {
    let (cells, engine) = ([Cell { codes: CODES, family: 0 }; CELLS], Engine::new(Settings::default()));
    let positions = Vec::from_iter(
        (0..CODES.pow(CELLS as u32))
            .map(|number| Vec::from_iter((0..CELLS as u32).map(|cell| number / CODES.pow(cell) % CODES))),
    );
    let (layout, mut sums) = (Layout::new(&cells).unwrap(), [0; 3]);
    for seed in 0..300 {
        let (random, costs): (_, &[Length]) =
            (&mut SeededRandom::new(seed), if seed % 2 == 0 { &[1] } else { &[0, 1, 2, 7] });
        let operators = Vec::from_iter((0..2 + seed % 14).map(|_| operator(random, costs)));
        let goals = Vec::from_iter((0..1 + seed % 3 / 2).map(|_| pattern(random, 2 + seed as usize % 7)));
        let solved = positions.iter().filter(|codes| goals.iter().any(|goal| matches(goal, codes)));
        let (mut lengths, mut has_changed) = (BTreeMap::from_iter(solved.map(|codes| (codes, 0))), true);
        while std::mem::take(&mut has_changed) {
            for codes in &positions {
                let best = operators
                    .iter()
                    .filter_map(|step| Some(step.cost + lengths.get(&play(step, codes)?)?))
                    .min();
                if let Some(best) = best.filter(|best| lengths.get(codes).is_none_or(|known| best < known)) {
                    (has_changed, _) = (true, lengths.insert(codes, best));
                }
            }
        }
        let counting =
            Counting::new(&operators, &Conserved::new(&operators, &cells).unwrap(), &cells, &goals);
        let mut sets = candidates(&cells, &operators, &goals);
        sets.retain(|set| set.len() < CELLS);
        sets.extend([vec![0, 2, 4], vec![1, 3], vec![0]]);
        let sample = Vec::from_iter(positions.iter().step_by(9).flat_map(|codes| layout.pack(codes)));
        let partitioning =
            Partitioning::new((&cells, &layout), &operators, &goals, (sets, &sample), &engine.budget())
                .unwrap();
        for (codes, &length) in &lengths {
            let bounds = [counting.bound(codes), partitioning.bound(&layout.pack(codes)), Some(length)];
            for (sum, bound) in sums.iter_mut().zip(bounds) {
                *sum += bound
                    .filter(|&bound| bound <= length)
                    .unwrap_or_else(|| panic!("{bounds:?} at {codes:?} of seed {seed}"));
            }
            assert!(
                counting.only_length(codes).is_none_or(|only| only == length),
                "{codes:?} of seed {seed}"
            );
        }
    }
    assert!(sums[0] > sums[2] / 10 && sums[1] > sums[2] / 3, "the bounds say too little: {sums:?}");
}
