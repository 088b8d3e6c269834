//! Ranks, groups and heuristics, each on its own, with tables forced small.

use std::num::NonZeroUsize;

use fewest_ida::{Automaton, Deepening, Informed};
use fewest_model::{
    Case, Cells, Collection, Heuristic, Packed, PatternBuild, Plain, RoundTrips, Sequences, Tables, Task,
    Wanted, with_width,
};
use fewest_space::{Counters, Detail, Goal, Outcome, Resources, Reversible, Space, baseline};

use super::samples::Sample;
use crate::support::Random;

fn resources() -> Resources {
    Resources::new(1 << 30, NonZeroUsize::new(2).unwrap())
}

/// Calls `check` with each case whose pieces can reach their cells, and holds the others to be unsolvable.
fn for_each_task(seeds: std::ops::Range<u64>, mut check: impl FnMut(&Sample, &Case, &Task)) {
    for seed in seeds {
        let (sample, random) = (Sample::new(seed), &mut Random::new(seed));
        for case in std::iter::repeat_with(|| sample.case(random)).take(3) {
            match Task::new(&sample.definition, &case) {
                Some(task) => check(&sample, &case, &task),
                None => assert_eq!(sample.distance(&case), None),
            }
        }
    }
}

#[test]
fn ranks_moves_and_goals_are_consistent() {
    for_each_task(0..60, |sample, _, task| with_width!(task.start.len(), |N| check_space::<N>(sample, task)));
}

fn check_space<const N: usize>(sample: &Sample, task: &Task) {
    let space = Packed::<N>::new(&sample.definition, &task.objective.pieces);
    let goal = Wanted::<N>::new(&sample.definition, &task.objective);
    let ranks = space.ranks(&goal).unwrap();
    assert_eq!(ranks.size, task.objective.pieces.arrangements());
    let (mut forwards, mut backwards, mut goals) = (Vec::new(), Vec::new(), Vec::new());
    for rank in 0..ranks.size {
        let cells = ranks.code.state(&rank);
        assert_eq!(ranks.code.key(cells), rank);
        goals.extend(goal.matches(&cells).then_some(rank));
        space.successors(&cells, |_, after| forwards.push((rank, ranks.code.key(after))));
        space.predecessors(&cells, |before| backwards.push((ranks.code.key(before), rank)));
    }
    let mut listed: Vec<u64> = goal.states().map(|cells| ranks.code.key(cells)).collect();
    forwards.sort();
    backwards.sort();
    listed.sort();
    assert_eq!(forwards, backwards);
    assert_eq!((goal.count(), listed), (goals.len() as u64, goals));
}

#[test]
fn the_group_never_misjudges_a_start() {
    let (resources, mut verdicts) = (resources(), [0; 2]);
    for_each_task(100..400, |sample, case, task| {
        let round_trips =
            RoundTrips::new(&sample.definition, &task.objective, u64::MAX, &resources.budget(Detail::Length));
        if let Some(verdict) = round_trips
            .unwrap()
            .and_then(|round_trips| round_trips.is_solvable(&task.start, &task.objective.goal))
        {
            assert_eq!(verdict, sample.distance(case).is_some(), "{sample:?} {case:?}");
            verdicts[usize::from(verdict)] += 1;
        }
    });
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

#[test]
fn small_tables_never_overestimate_and_keep_the_first_solution() {
    let mut solved = 0;
    for_each_task(400..520, |sample, case, task| {
        solved += u64::from(with_width!(task.start.len(), |N| check_tables::<N>(sample, case, task)));
    });
    assert!(solved > 100, "{solved}");
}

/// Tells whether the case has a solution.
fn check_tables<const N: usize>(sample: &Sample, case: &Case, task: &Task) -> bool {
    let (definition, objective, resources) = (&*sample.definition, &task.objective, resources());
    let (budget, counters) = (resources.budget(Detail::Canonical), &mut Counters::default());
    let is_goal = |position: &String| Plain::is_goal(case, position);
    let first = baseline::search(&sample.plain(), &Plain::start(case), is_goal, &budget, counters);
    let (space, goal) =
        (Packed::<N>::new(definition, &objective.pieces), Wanted::<N>::new(definition, objective));
    let (ranks, sequences) =
        (space.ranks(&goal).unwrap(), Sequences::new(definition, &objective.pieces, budget.memory()));
    let mut exact = fewest_parallel::TableBuild::new(
        ranks.size,
        &mut goal.states().map(|goal| ranks.code.key(goal)),
        &budget,
    )
    .unwrap();
    exact.run(&*ranks.graph, &budget).unwrap();
    let exact = exact.finish();
    for most_states in [8, 50, 220, 1000] {
        let collection = Collection::new(definition, objective, most_states);
        let build = |pattern| {
            let mut build = PatternBuild::<N>::new(definition, objective, pattern, budget.memory()).unwrap();
            build.run("", &budget).map(|()| build.finish()).unwrap()
        };
        let tables =
            Tables::new(definition, objective, &collection, collection.patterns.iter().map(build).collect());
        let shared = Heuristic::new(&space, &sequences, &goal, &tables);
        for (rank, distance) in (0..ranks.size).filter_map(|rank| Some((rank, exact.distance(rank)?))) {
            let heuristic = shared.start(ranks.code.state(&rank)).heuristic(u64::MAX);
            assert!(heuristic.is_some_and(|moves| moves <= distance), "{sample:?} {case:?} {collection:?}");
        }
        let (root, mut deepening) = (shared.start(Cells::new(&task.start)), Deepening::default());
        let mut outcome = None;
        // Without a solution IDA* need not end.
        while outcome.is_none() && deepening.forecast() < 30_000 && deepening.threshold() < 60 {
            outcome = deepening.iterate(&root, &Automaton::default(), &budget, counters);
        }
        match outcome.map(|outcome| outcome.map(shared.moves())) {
            Some(Outcome::Stopped { .. }) => panic!("there is no limit"),
            Some(outcome) => assert_eq!(outcome.moves(), first.moves(), "{sample:?} {case:?} {collection:?}"),
            None => assert!(first.length().is_none_or(|length| deepening.threshold() <= length)),
        }
    }
    first.length().is_some()
}
