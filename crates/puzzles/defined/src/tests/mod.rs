//! Holds the kernels and every search against the plain rules, on seeded random files.

mod derived;
mod mistakes;
mod random_psvn;
mod random_rules;

use std::collections::{BTreeMap, BTreeSet};

use fewest_engine::{Algorithm, Domain, Engine, Positions, Scope, SeededRandom, Settings};
use fewest_program::{Case, Move, Programmed, Target};
use fewest_space::{Detail, Length, Outcome};

type Codes = Vec<u32>;

/// Every position with its plain moves, and the length of each that has a solution.
struct Whole {
    moves: BTreeMap<Codes, Vec<(Move, Length, Codes)>>,
    lengths: BTreeMap<Codes, Length>,
}

impl Whole {
    fn new(puzzle: &Programmed, goal: &Target) -> Self {
        let (plain, mut positions) = (puzzle.plain(), vec![Vec::new()]);
        for cell in puzzle.program().cells() {
            let longer =
                |codes: &Codes| Vec::from_iter((0..cell.codes).map(|code| [&codes[..], &[code]].concat()));
            positions = positions.iter().flat_map(longer).collect();
        }
        let played = |codes: &Codes| {
            let steps = (0..plain.moves() as u16).map(Move);
            steps
                .filter_map(|step| plain.play(codes, step).map(|(cost, after)| (step, cost, after)))
                .collect()
        };
        positions.retain(|codes| puzzle.allows(codes));
        let moves: BTreeMap<Codes, Vec<_>> =
            positions.iter().map(|codes| (codes.clone(), played(codes))).collect();
        let goals = positions.into_iter().filter(|codes| goal.matches(codes, plain));
        let (mut lengths, mut has_changed) = (BTreeMap::from_iter(goals.map(|codes| (codes, 0))), true);
        while std::mem::take(&mut has_changed) {
            for (codes, moves) in &moves {
                let best = moves.iter().filter_map(|(_, cost, after)| Some(cost + lengths.get(after)?)).min();
                if let Some(best) = best.filter(|best| lengths.get(codes).is_none_or(|known| best < known)) {
                    lengths.insert(codes.clone(), best);
                    has_changed = true;
                }
            }
        }
        Self { moves, lengths }
    }

    fn layers<'a>(&self, positions: impl Iterator<Item = &'a Codes>) -> Vec<u64> {
        let mut layers = Vec::new();
        for &length in positions.filter_map(|codes| self.lengths.get(codes)) {
            layers.resize(layers.len().max(length as usize + 1), 0);
            layers[length as usize] += 1;
        }
        layers
    }

    fn reached(&self, start: &Codes) -> BTreeSet<Codes> {
        let (mut reached, mut pending) = (BTreeSet::from([start.clone()]), vec![start]);
        while let Some(codes) = pending.pop() {
            pending.extend(
                self.moves[codes]
                    .iter()
                    .map(|(.., after)| after)
                    .filter(|&after| reached.insert(after.clone())),
            );
        }
        reached
    }

    /// The number of cheapest solutions, where no move is free.
    fn count(&self, codes: &Codes) -> u64 {
        let onward = self.moves[codes].iter().filter(|(_, cost, after)| {
            self.lengths.get(after).map(|left| left + cost) == Some(self.lengths[codes])
        });
        if self.lengths[codes] == 0 { 1 } else { onward.map(|(.., after)| self.count(after)).sum() }
    }
}

fn pick<T: Copy>(random: &mut SeededRandom, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

/// Checks the moves of every position, the counts, and each algorithm from a few starts.
fn check(puzzle: &Programmed, text: &str, random: &mut SeededRandom) {
    let cells = puzzle.program().cells();
    let pattern = cells
        .iter()
        .map(|cell| (random.below(3) > 0).then(|| random.below(cell.codes as usize) as u32))
        .collect();
    for goal in [Target::Own, Target::Codes(pattern)] {
        let (whole, engine) = (Whole::new(puzzle, &goal), Engine::new(Settings::default()));
        let case = |start: &Codes| Case { start: start.clone(), goal: goal.clone() };
        for (codes, moves) in &whole.moves {
            let children = puzzle
                .children(&case(codes))
                .into_iter()
                .map(|child| (child.step, child.cost, child.case.start));
            assert_eq!(&Vec::from_iter(children), moves, "at {codes:?} of\n{text}");
        }
        let starts = Vec::from_iter(whole.moves.keys());
        for _ in 0..starts.len().min(4) {
            let case = case(pick(random, &starts));
            let what = format!("{case:?} of\n{text}");
            let layers = |scope| puzzle.census_to_goal(scope, &engine).unwrap().layers;
            assert_eq!(layers(Scope::Goal(&case)), whole.layers(whole.moves.keys()), "all towards {what}");
            assert_eq!(
                layers(Scope::Case(&case)),
                whole.layers(whole.reached(&case.start).iter()),
                "reached by {what}"
            );
            let counted: u64 = engine.explore(puzzle, &case).unwrap().layers.iter().sum();
            assert_eq!(counted, whole.reached(&case.start).len() as u64, "around {what}");
            check_searches(puzzle, &case, &whole, &engine, &what);
        }
    }
}

fn check_searches(puzzle: &Programmed, case: &Case, whole: &Whole, engine: &Engine, what: &str) {
    let (length, mut first) = (whole.lengths.get(&case.start).copied(), None);
    assert!(length.is_none_or(|length| puzzle.lower_bound(case) <= length), "the bound of {what}");
    // A tree is far larger than its graph.
    let is_shallow = length.is_none_or(|length| length <= 5) && !puzzle.has_free_moves()
        || whole.reached(&case.start).len() <= 10;
    for algorithm in Algorithm::ALL
        .into_iter()
        .filter(|&algorithm| algorithm != Algorithm::Ida || is_shallow && length.is_some())
    {
        for detail in [Detail::Length, Detail::Moves, Detail::Canonical] {
            let count = algorithm == Algorithm::Auto;
            let engine = engine.with(|settings| {
                (settings.algorithm, settings.detail, settings.count) = (algorithm, detail, count)
            });
            let Ok(answer) = engine.solver().solve(puzzle, case) else { continue };
            assert!(!matches!(answer.outcome, Outcome::Stopped { .. }), "{algorithm} on {what}");
            assert_eq!(answer.outcome.length(), length, "{algorithm} on {what}");
            if let Some(moves) = answer.outcome.moves() {
                let play = |(spent, codes): (Length, Codes), &step| {
                    puzzle.plain().play(&codes, step).map(|(cost, after)| (spent + cost, after))
                };
                let (spent, end) = moves.iter().try_fold((0, case.start.clone()), play).expect(what);
                assert!(
                    Some(spent) == length && case.goal.matches(&end, puzzle.plain()),
                    "the moves of {algorithm} on {what}"
                );
                if detail == Detail::Canonical && !puzzle.has_free_moves() {
                    assert_eq!(
                        first.get_or_insert(moves.to_vec()),
                        moves,
                        "the first solution of {algorithm} on {what}"
                    );
                }
            }
            if count && length.is_some() {
                let solutions = answer.findings.and_then(|findings| findings.solutions).expect(what);
                assert!(
                    puzzle.has_free_moves() || solutions == whole.count(&case.start).into(),
                    "the count of {what}"
                );
            }
        }
    }
}
