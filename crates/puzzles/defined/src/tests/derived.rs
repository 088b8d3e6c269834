//! The searches that derived bounds guide, against searches that have none.

use std::fmt::Write;

use fewest_engine::{Algorithm, Answer, Engine, SeededRandom, Settings};
use fewest_program::{Case, Move, Programmed, Target};
use fewest_space::Detail;

use super::{check, pick};

fn rules(text: &str) -> Programmed {
    crate::rules::read(text, "", u64::MAX).expect(text).expect(text).puzzle
}

fn words(all: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(all.into_iter().map(|word| word.to_string())).join(" ")
}

/// A PSVN file of moves that give each cell the code of a source, each perhaps only while a cell holds 0.
fn rearranging(goal: &[u32], moves: &[(Vec<usize>, Option<usize>)]) -> Programmed {
    let mut text = format!("{}\n{}\n", goal.len(), words(vec![goal.len(); goal.len()]));
    for (sources, blank) in moves {
        let name = |&cell: &usize| if Some(cell) == *blank { "0".into() } else { format!("x{cell}") };
        writeln!(
            text,
            "{} => {}",
            words((0..goal.len()).map(|cell| name(&cell))),
            words(sources.iter().map(name))
        )
        .unwrap();
    }
    crate::psvn::read(&format!("{text}GOAL {}", words(goal)), u64::MAX).expect(&text).puzzle
}

fn walk(puzzle: &Programmed, from: &[u32], length: usize, random: &mut SeededRandom) -> Case {
    let (plain, mut start) = (puzzle.plain(), from.to_vec());
    for _ in 0..length {
        let mut children =
            Vec::from_iter((0..plain.moves() as u16).filter_map(|step| plain.play(&start, Move(step))));
        start = children.swap_remove(random.below(children.len())).1;
    }
    Case { start, goal: Target::Own }
}

/// Solves a case, and replays the answer by the plain rules.
fn solve(puzzle: &Programmed, case: &Case, engine: &Engine) -> Answer<Move> {
    let answer = engine.solver().solve(puzzle, case).unwrap();
    let play = |(spent, codes): (u64, Vec<u32>), &step| {
        puzzle.plain().play(&codes, step).map(|(cost, after)| (spent + cost, after))
    };
    let (spent, end) =
        answer.outcome.moves().unwrap().iter().try_fold((0, case.start.clone()), play).unwrap();
    assert!(puzzle.plain().is_goal(&end) && answer.outcome.length() == Some(spent));
    answer
}

/// Holds `auto` against a search from both ends, and tells whether it used IDA*.
fn agrees(puzzle: &Programmed, case: &Case, engine: &Engine) -> bool {
    let with = |algorithm, detail| {
        let engine = engine.with(|settings| {
            (settings.algorithm, settings.detail, settings.count) = (algorithm, detail, true)
        });
        let answer = solve(puzzle, case, &engine);
        (answer.outcome, answer.findings.unwrap().solutions.unwrap(), answer.algorithm)
    };
    let (first, count, _) = with(Algorithm::Bidirectional, Detail::Canonical);
    let (canonical, any) = (with(Algorithm::Auto, Detail::Canonical), with(Algorithm::Auto, Detail::Moves));
    assert_eq!(
        (&canonical.0, &canonical.1, any.0.length(), &any.1),
        (&first, &count, first.length(), &count),
        "{case:?}"
    );
    any.2 == Algorithm::Ida
}

fn engine() -> Engine {
    Engine::new(Settings { tables: None, detail: Detail::Moves, ..Settings::default() })
}

#[test]
fn gaps_guide_reversals_of_prefixes_of_suffixes_and_of_any_part() {
    let mut guided = [0; 3];
    for seed in 0..18 {
        let (random, family) = (&mut SeededRandom::new(seed), seed as usize % 3);
        let goal = Vec::from_iter((0..9).map(|cell| if seed % 2 == 0 { cell } else { cell.min(7) }));
        let parts = (0..9).flat_map(|first| (first + 2..=9).map(move |end| first..end));
        let reversed = |part| {
            let mut sources = Vec::from_iter(0..9);
            <[usize]>::reverse(&mut sources[part]);
            (sources, None)
        };
        let mut moves =
            Vec::from_iter(parts.filter(|part| [part.start == 0, part.end == 9, true][family]).map(reversed));
        random.shuffle(&mut moves);
        moves.truncate(moves.len() - random.below(2));
        let (puzzle, engine) = (rearranging(&goal, &moves), engine());
        guided[family] +=
            (0..4).filter(|_| agrees(&puzzle, &walk(&puzzle, &goal, 40, random), &engine)).count();
    }
    assert!(guided.iter().all(|&cases| cases >= 8), "{guided:?}");
}

#[test]
fn slides_on_a_grid_are_found_however_its_cells_are_numbered() {
    for (seed, columns) in (0..).zip([2, 3, 4, 6, 4, 3]) {
        let (random, mut cells, mut moves) =
            (&mut SeededRandom::new(seed), Vec::from_iter(0..12), Vec::new());
        let mut goal = Vec::from_iter((0..12).map(|tile| if seed == 4 { tile.min(10) } else { tile }));
        random.shuffle(&mut cells);
        random.shuffle(&mut goal);
        for (from, to) in (0..12_usize).flat_map(|from| (0..12).map(move |to| (from, to))) {
            // The last board has a slide that no grid has.
            if (from / columns).abs_diff(to / columns) + (from % columns).abs_diff(to % columns) == 1
                || (seed, from, to) == (5, 1, 10)
            {
                let mut sources = Vec::from_iter(0..12);
                sources.swap(cells[from], cells[to]);
                moves.push((sources, Some(cells[from])));
            }
        }
        let (puzzle, engine) = (rearranging(&goal, &moves), engine());
        for _ in 0..3 {
            assert!(agrees(&puzzle, &walk(&puzzle, &goal, 90, random), &engine) || seed == 5);
        }
    }
}

#[test]
fn moves_that_only_add_are_solved_as_the_plain_search_solves_them() {
    for seed in 0..120 {
        let random = &mut SeededRandom::new(seed);
        let sizes = [(); 3].map(|()| pick(random, &[2, 2, 3, 4, 6]));
        let mut text =
            format!("goal = \"a == 1 and b == 0{}\"\n[state]\n", pick(random, &["", " and c == 1"]));
        for (name, size) in ["a", "b", "c"].iter().zip(sizes) {
            writeln!(text, "{name} = {{ values = \"range({size})\", start = 0 }}").unwrap();
        }
        for name in 0..1 + random.below(5) {
            let sums = ["a", "b", "c"]
                .iter()
                .zip(sizes)
                .map(|(cell, size)| format!("({cell} + {}) % {size}", random.below(size)));
            let (sums, cost) = (Vec::from_iter(sums).join(", "), 1 + random.below(1 + seed as usize % 3));
            writeln!(text, "[[moves]]\nname = \"m{name}\"\ncost = {cost}\ndo = \"a, b, c = {sums}\"")
                .unwrap();
        }
        check(&rules(&text), &text, random);
    }
}

#[test]
fn spaces_past_any_blind_search_are_solved_by_what_is_derived() {
    let row = |goal: &str, values: &str, moves: &str| {
        format!(
            "goal = \"{goal}\"\n[state]\nv = {{ values = {values}, start = \"[0] * 60\" }}\n[[moves]]\nname = \"m{{i}}\"\nfor = [\"i in range(60)\"]\n{moves}"
        )
    };
    let flips = "do = \"v = [v[k] ^ ((k - i) % 60 < 3) for k in range(60)]\"";
    for (text, algorithm, length) in [
        (row("all(v)", "[0, 1]", flips), Some(Algorithm::Table), 20),
        (row("all(v)", "[0, 1]", "when = \"not v[i]\"\ndo = \"v[i] = 1\""), None, 60),
        (
            row("all(x == 2 for x in v)", "[0, 1, 2]", "when = \"v[i] < 2\"\ndo = \"v[i] += 1\""),
            Some(Algorithm::AStar),
            120,
        ),
    ] {
        let answer = solve(&rules(&text), &Case { start: vec![0; 60], goal: Target::Own }, &engine());
        assert_eq!(answer.outcome.length(), Some(length));
        assert!(algorithm.is_none_or(|algorithm| algorithm == answer.algorithm));
    }
}
