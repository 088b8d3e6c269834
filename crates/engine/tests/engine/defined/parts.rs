//! Ranks, groups and estimates, each on its own, with tables forced small.

use std::num::NonZeroUsize;

use fewest_defined::{
    Case, Cells, Guide, Loops, Packed, PatternBuild, Plain, Plan, Sequences, Tables, Task, Wanted, with_width,
};
use fewest_ida::{Automaton, Deepening};
use fewest_space::{
    Counters, Detail, Estimated, Goal, Outcome, Ranked, Resources, Reversible, Space, baseline,
};

use super::samples::Sample;
use crate::support::Random;

fn resources() -> Resources {
    Resources::new(1 << 30, NonZeroUsize::new(2).unwrap(), None)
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
    let space = Packed::<N>::new(&sample.definition, &task.aim.stock);
    let (ranked, goal) = (space.ranked().unwrap(), Wanted::<N>::new(&sample.definition, &task.aim));
    assert_eq!(ranked.size(), task.aim.stock.arrangements());
    let (mut forwards, mut backwards, mut goals) = (Vec::new(), Vec::new(), Vec::new());
    for rank in 0..ranked.size() {
        let cells = ranked.unrank(rank);
        assert_eq!(ranked.rank(&cells), rank);
        goals.extend(goal.matches(&cells).then_some(rank));
        space.successors(&cells, |_, after| forwards.push((rank, ranked.rank(&after))));
        space.predecessors(&cells, |before| backwards.push((ranked.rank(&before), rank)));
    }
    let mut listed: Vec<u64> = goal.states().map(|cells| ranked.rank(&cells)).collect();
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
        let loops = Loops::new(&sample.definition, &task.aim, u64::MAX, &resources.budget(Detail::Length));
        if let Some(verdict) = loops.unwrap().and_then(|loops| loops.is_solvable(&task.start)) {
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
        solved += u32::from(with_width!(task.start.len(), |N| check_tables::<N>(sample, case, task)));
    });
    assert!(solved > 100, "{solved}");
}

/// Tells whether the case has a solution.
fn check_tables<const N: usize>(sample: &Sample, case: &Case, task: &Task) -> bool {
    let (definition, aim, resources) = (&*sample.definition, &task.aim, resources());
    let (budget, counters) = (resources.budget(Detail::Canonical), &mut Counters::default());
    let is_goal = |position: &String| Plain::is_goal(case, position);
    let first = baseline::search(&sample.plain(), &Plain::start(case), is_goal, &budget, counters);
    let (space, goal) = (Packed::<N>::new(definition, &aim.stock), Wanted::<N>::new(definition, aim));
    let (ranked, sequences) =
        (space.ranked().unwrap(), Sequences::new(definition, &aim.stock, budget.memory()));
    let mut exact = fewest_parallel::TableBuild::new(&ranked, &goal, budget.memory()).unwrap();
    exact.run(&ranked, &budget).unwrap();
    let exact = exact.finish();
    for most_states in [8, 50, 220, 1000] {
        let plan = Plan::new(definition, aim, most_states);
        let build = |pattern| {
            let mut build = PatternBuild::<N>::new(definition, aim, pattern, budget.memory()).unwrap();
            build.run("", &budget).map(|()| build.finish()).unwrap()
        };
        let tables = Tables::new(definition, aim, &plan, plan.patterns.iter().map(build).collect());
        let guide = Guide::new(&space, &sequences, &goal, &tables);
        for (rank, distance) in (0..ranked.size()).filter_map(|rank| Some((rank, exact.distance(rank)?))) {
            let estimate = guide.cursor(ranked.unrank(rank)).estimate(u32::MAX);
            assert!(estimate.is_some_and(|moves| moves <= distance), "{sample:?} {case:?} {plan:?}");
        }
        let (root, mut deepening) = (guide.cursor(Cells::new(&task.start)), Deepening::default());
        let mut outcome = None;
        // Without a solution IDA* need not end.
        while outcome.is_none() && deepening.forecast() < 30_000 && deepening.bound() < 60 {
            outcome = deepening.iterate(&root, &Automaton::default(), &budget, counters);
        }
        match outcome.map(|outcome| outcome.map(guide.moves())) {
            Some(Outcome::Stopped { .. }) => panic!("there is no limit"),
            Some(outcome) => assert_eq!(outcome.moves(), first.moves(), "{sample:?} {case:?} {plan:?}"),
            None => assert!(first.length().is_none_or(|length| deepening.bound() <= length)),
        }
    }
    first.length().is_some()
}
