//! Random definitions: each algorithm agrees with the baseline, and its moves replay by the plain rules.

#![no_main]

use std::num::NonZeroUsize;
use std::sync::Arc;

use fewest_defined::DefinedText;
use fewest_defined::{
    Case, Cells, Collection, Definition, Heuristic, Move, Packed, PatternBuild, Rule, Sequences, Tables,
    Task, Wanted,
};
use fewest_engine::{Algorithm, Engine, Settings};
use fewest_formats::{Reading, Spelling};
use fewest_fuzz::Choices;
use fewest_ida::{Automaton, Deepening};
use fewest_space::{Counters, Detail, Outcome, Resources};

const LABELS: [&str; 7] = ["*", "A", "B", "C", "D", "E", "F"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let (count, padding) = (3 + choices.below(4), choices.pick(&[0, 0, 0, 0, 12, 28, 62, 250]));
    let mut names = vec!["wall"; padding];
    names.extend((0..count).map(|_| choices.pick(&LABELS)));
    let definition = definition(choices, &names, padding);
    let mut position = |open: u8| {
        let mut names = names.clone();
        choices.shuffle(&mut names[padding..]);
        names[padding..].iter_mut().filter(|_| choices.byte() & open != 0).for_each(|name| *name = "?");
        definition.position(&names).unwrap()
    };
    let case = Case::new(&definition, position(0), &position(1)).unwrap();
    let engine = |algorithm| {
        let (threads, detail) = (NonZeroUsize::MIN, Detail::Canonical);
        Engine::new(Settings {
            algorithm,
            threads,
            detail,
            memory: 1 << 30,
            timeout: None, stop: None,
            max_length: None,
            tables: None,
            observer: None,
            purge: || (),
        })
    };
    let solve = |algorithm| {
        engine(algorithm).solver().solve(&fewest_defined::Defined(definition.clone()), &case).unwrap().outcome
    };
    let (first, other) = (solve(Algorithm::Baseline), solve(choices.pick(&Algorithm::ALL)));
    assert!(other.moves() == first.moves() && !matches!(other, Outcome::Stopped { .. }), "{other:?}");
    if let Some(moves) = first.moves() {
        let (text, mut spelled) = (DefinedText::new(definition.clone(), None).unwrap(), Vec::new());
        text.write_moves(moves, &mut spelled);
        assert_eq!(text.replay(&case, str::from_utf8(&spelled).unwrap()), Ok(moves.len()));
    }
    if let Some(task) = Task::new(&definition, &case).filter(|_| definition.cells() <= 32) {
        check_small_tables(&definition, &task, choices.byte().into(), first.moves());
    }
});

/// Moves touch only the cells past the padding. Most are slides, whose tables add.
fn definition(choices: &mut Choices<'_>, names: &[&str], padding: usize) -> Arc<Definition> {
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
        definition.add(Rule { name: format!("m{index}"), cycles, when });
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
    let (root, mut deepening) = (shared.cursor(Cells::new(&task.start)), Deepening::default());
    while deepening.forecast() < 5000 && deepening.threshold() < 40 {
        if let Some(outcome) =
            deepening.iterate(&root, &Automaton::default(), &budget, &mut Counters::default())
        {
            return assert_eq!(outcome.map(shared.moves()).moves(), first);
        }
        assert!(first.is_none_or(|moves| deepening.threshold() as usize <= moves.len()));
    }
}
