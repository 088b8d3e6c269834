//! Random definitions: each algorithm agrees with the baseline, and every solution replays by the plain rules.

#![no_main]

use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use fewest_defined::DefinedText;
use fewest_engine::{Algorithm, Answer, Domain, Engine, Settings};
use fewest_formats::{Reading, Spelling};
use fewest_fuzz::Choices;
use fewest_ida::{Automaton, Deepening};
use fewest_model::{
    Case, Cells, Collection, Defined, Definition, Heuristic, Move, Packed, PatternBuild, Plain, Rule,
    Sequences, Tables, Task, Wanted,
};
use fewest_space::{Counters, Detail, Outcome, Resources, Space};

const LABELS: [&str; 7] = ["*", "A", "B", "C", "D", "E", "F"];

/// The defaults ask the system about its memory, which is slow.
static DEFAULTS: LazyLock<Settings> = LazyLock::new(Settings::default);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let (count, padding) = (3 + choices.below(4), choices.pick(&[0, 0, 0, 0, 12, 28, 62, 250]));
    let mut names = vec!["wall"; padding];
    names.extend((0..count).map(|_| choices.pick(&LABELS)));
    let greatest_cost = choices.pick(&[1, 1, 3, 50]);
    let definition = definition(choices, &names, padding, greatest_cost);
    let mut position = |open: u8| {
        let mut names = names.clone();
        choices.shuffle(&mut names[padding..]);
        names[padding..].iter_mut().filter(|_| choices.byte() & open != 0).for_each(|name| *name = "?");
        definition.position(&names).unwrap()
    };
    let case = Case::new(&definition, position(0), &position(1)).unwrap();
    let (domain, text) = (Defined(definition.clone()), DefinedText::new(definition.clone(), None).unwrap());
    let engine = |algorithm| {
        let (threads, detail) = (NonZeroUsize::MIN, Detail::Canonical);
        Engine::new(Settings {
            algorithm,
            threads,
            detail,
            memory: 1 << 30,
            count: true,
            hints: true,
            ..DEFAULTS.clone()
        })
    };
    let replay = |moves: &[Move]| {
        let mut spelled = Vec::new();
        text.write_moves(&case, moves, &mut spelled);
        text.replay(&case, str::from_utf8(&spelled).unwrap()).unwrap() as u64
    };
    let Answer { outcome: first, findings, .. } =
        engine(Algorithm::Baseline).solver().solve(&domain, &case).unwrap();
    assert_eq!(first.moves().map(replay), first.length());
    let has_costs = greatest_cost > 1;
    match engine(choices.pick(&Algorithm::ALL)).solver().solve(&domain, &case) {
        Ok(other) => {
            assert!(!matches!(other.outcome, Outcome::Stopped { .. }), "{other:?}");
            assert_eq!((other.outcome.length(), other.outcome.moves()), (first.length(), first.moves()));
            assert_eq!(other.findings, findings);
        }
        Err(refusal) => assert!(has_costs, "{refusal}"),
    }
    let solutions = first.length().map_or(0, |length| walks(&definition, &case, length));
    assert_eq!(findings.unwrap().solutions, Some(solutions.into()));

    let engine = engine(Algorithm::Auto);
    if let Some(mut approximator) = domain.approximator(&case, &engine).filter(|_| first.length().is_some()) {
        let budget = engine.budget();
        let built = approximator.construct(&budget);
        let searched = approximator.search(1 + choices.below(9), &budget, &mut Counters::default()).unwrap();
        for solution in built.into_iter().chain(searched) {
            assert!(replay(&solution.moves) == solution.length && first.length() <= Some(solution.length));
        }
    }
    if let Some(task) = Task::new(&definition, &case).filter(|_| definition.cells() <= 32 && !has_costs) {
        check_small_tables(&definition, &task, choices.byte().into(), first.moves());
    }
});

/// How many sequences of moves reach a goal for `length`, which is the least that any costs.
fn walks(definition: &Definition, case: &Case, length: u64) -> u128 {
    let (mut closed, mut open) =
        (HashSet::new(), BTreeMap::from([(0, HashMap::from([(Plain::start(case), 1)]))]));
    while let Some(layer) = open.first_entry().filter(|layer| *layer.key() < length) {
        let (cost, positions) = layer.remove_entry();
        for (position, ways) in positions.into_iter().filter(|(position, _)| closed.insert(position.clone()))
        {
            Plain(definition).successors(&position, |step, after| {
                *open.entry(cost + definition.cost(step)).or_default().entry(after).or_default() += ways;
            });
        }
    }
    open[&length].iter().filter(|(end, _)| Plain::is_goal(case, end)).map(|(_, ways)| ways).sum()
}

/// Moves touch only the cells past the padding. Most are slides, whose tables add.
fn definition(
    choices: &mut Choices<'_>,
    names: &[&str],
    padding: usize,
    greatest_cost: usize,
) -> Arc<Definition> {
    let mut definition = Definition::new(names);
    let mut cells: Vec<u8> = (padding..names.len()).map(|cell| cell as u8).collect();
    let labels: Vec<_> = names[padding..].iter().map(|name| definition.label(name).unwrap()).collect();
    for index in 0..choices.below(32) {
        choices.shuffle(&mut cells);
        let (cycles, when) = if choices.below(4) < 3 {
            (vec![cells[..2].to_vec()], vec![(cells[0], labels[0])])
        } else {
            let cycles =
                cells[choices.below(cells.len())..].chunks(2 + choices.below(5)).map(Vec::from).collect();
            (cycles, cells[..choices.below(3)].iter().map(|&cell| (cell, choices.pick(&labels))).collect())
        };
        definition.add_costing(
            Rule { name: format!("m{index}"), cycles, when },
            1 + choices.below(greatest_cost) as u16,
        );
    }
    definition.into()
}

fn check_small_tables(definition: &Definition, task: &Task, most_states: u64, first: Option<&[Move]>) {
    let (objective, resources) = (&task.objective, Resources::new(1 << 19, NonZeroUsize::MIN));
    let (budget, collection) =
        (resources.budget(Detail::Canonical), Collection::new(definition, objective, most_states));
    let build = |pattern| {
        let mut build = PatternBuild::<32>::new(definition, objective, pattern, budget.memory()).unwrap();
        build.run("", &budget).map(|()| build.finish()).unwrap()
    };
    let tables =
        Tables::new(definition, objective, &collection, collection.patterns.iter().map(build).collect());
    let (space, goal) =
        (Packed::<32>::new(definition, &objective.pieces), Wanted::new(definition, objective));
    let sequences = Sequences::new(definition, &objective.pieces, budget.memory());
    let shared = Heuristic::new(&space, &sequences, &goal, &tables);
    let (root, mut deepening) = (shared.start(Cells::new(&task.start)), Deepening::default());
    while deepening.forecast() < 5000 && deepening.threshold() < 40 {
        if let Some(outcome) =
            deepening.iterate(&root, &Automaton::default(), &budget, &mut Counters::default())
        {
            return assert_eq!(outcome.map(shared.moves()).moves(), first);
        }
        assert!(first.is_none_or(|moves| deepening.threshold() as usize <= moves.len()));
    }
}
