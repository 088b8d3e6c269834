//! Searches, counts and generated starts.

use std::collections::HashSet;

use fewest_engine::{Algorithm, Domain, Effort, Engine, GenerateError, Recipe, SeededRandom, Settings};
use fewest_formats::{Reading, Spelling};
use fewest_space::{Detail, Length, Limit, Outcome};

use super::{KLOTSKI, case, random_case, text};
use crate::arrangements::{Arrangements, MOST_NODES, Which};
use crate::layout::Layout;
use crate::{Blocks, Case, Metric, Position, Slide};

fn engine(algorithm: Algorithm, detail: Detail, threads: usize) -> Engine {
    Engine::new(Settings { algorithm, detail, threads: threads.try_into().unwrap(), ..Settings::default() })
}

fn solve(engine: &Engine, case: &Case) -> Outcome<Slide> {
    engine.solver().solve(&Blocks, case).unwrap().outcome
}

fn replayed(case: &Case, moves: &[Slide]) -> u64 {
    let text = text(case.rules.metric, case.rules.cars);
    text.replay(case, &text.move_names(case, moves).join(" ")).unwrap()
}

#[test]
fn every_search_agrees_with_the_baseline() {
    use Algorithm::*;
    let (random, plain) = (&mut SeededRandom::new(3), engine(Baseline, Detail::Canonical, 1));
    let (mut solved, mut unsolvable) = (0, 0);
    for case in std::iter::repeat_with(|| random_case(5, random)).take(700) {
        if Layout::of(&case).0.most_positions() > 20_000 {
            continue;
        }
        let (wanted, name) =
            (solve(&plain, &case), format!("{} -> {} {:?}", case.start, case.goal, case.rules));
        (solved, unsolvable) = (
            solved + Length::from(wanted.length() > Some(1)),
            unsolvable + Length::from(wanted.length().is_none()),
        );
        assert!(Blocks.lower_bound(&case) <= wanted.length().unwrap_or(Length::MAX), "{name}");
        let is_short = wanted.length().is_some_and(|length| length < 6);
        for algorithm in [Auto, Bfs, Table, AStar].into_iter().chain(is_short.then_some(Ida)) {
            for detail in [Detail::Length, Detail::Moves, Detail::Canonical] {
                let found = solve(
                    &plain.with(|settings| (settings.algorithm, settings.detail) = (algorithm, detail)),
                    &case,
                );
                assert!(!matches!(found, Outcome::Stopped { .. }), "{name} {algorithm}");
                assert_eq!(found.length(), wanted.length(), "{name} {algorithm}");
                assert!(found.moves().is_none_or(|moves| Some(replayed(&case, moves)) == wanted.length()));
                assert!(detail != Detail::Canonical || found.moves() == wanted.moves(), "{name} {algorithm}");
            }
        }
    }
    assert!(solved > 40 && unsolvable > 5, "{solved} {unsolvable}");
}

#[test]
fn layers_in_shards_and_from_both_ends_give_the_same_solutions() {
    for line in
        ["HFG/BED/CA. -> ABC/DEF/GH.", "ABC./DEF./.... -> ..../.FED/.CBA", "HFG/BED/CA. -> .../FED/CBA"]
    {
        let case = case(line, Metric::Step);
        let first = solve(&engine(Algorithm::Table, Detail::Canonical, 2), &case);
        let any = solve(&engine(Algorithm::Bidirectional, Detail::Moves, 1), &case);
        assert_eq!(any.moves().map(|moves| replayed(&case, moves)), first.length(), "{line}");
        assert_eq!(solve(&engine(Algorithm::Bidirectional, Detail::Moves, 3), &case), any, "{line}");
        for algorithm in [Algorithm::Bfs, Algorithm::Bidirectional] {
            assert_eq!(solve(&engine(algorithm, Detail::Canonical, 3), &case), first, "{line}");
        }
    }
}

#[test]
fn klotski_has_its_published_numbers() {
    let engine = engine(Algorithm::Auto, Detail::Moves, 2);
    for (metric, length) in Metric::ALL.into_iter().zip([81, 90, 116]) {
        let case = case(KLOTSKI, metric);
        assert_eq!(replayed(&case, solve(&engine, &case).moves().unwrap()), length);
        let all = Arrangements::new(&Layout::of(&case).0, Which::All, MOST_NODES, &engine.budget());
        assert_eq!(all.unwrap().count(), 65_880);
        assert_eq!(engine.explore(&Blocks, &case.into()).unwrap().layers.iter().sum::<u64>(), 25_955);
    }
}

#[test]
fn a_search_and_a_table_count_the_same_solutions() {
    for line in [KLOTSKI, "A../.../... -> .../.../..A", ".A./BCD/.E. -> .../.../.A."] {
        let [searched, read] = [Algorithm::Bidirectional, Algorithm::Table].map(|algorithm| {
            let engine = engine(algorithm, Detail::Moves, 1).with(|settings| settings.count = true);
            engine
                .solver()
                .solve(&Blocks, &case(line, Metric::Step))
                .unwrap()
                .findings
                .unwrap()
                .solutions
                .unwrap()
        });
        assert_eq!(searched, read, "{line}");
        assert!(!line.starts_with('A') || read == 6_u64.into());
    }
}

#[test]
fn limits_give_true_bounds() {
    let case = case("HFG/BED/CA. -> .../FED/CBA", Metric::Step);
    let length = solve(&engine(Algorithm::Auto, Detail::Length, 1), &case).length().unwrap();
    let shallow = Engine::new(Settings { max_length: Some(length - 1), ..Settings::default() });
    assert_eq!(solve(&shallow, &case), Outcome::Stopped { limit: Limit::Length, lower_bound: length });
    let small = Engine::new(Settings { memory: 1 << 20, algorithm: Algorithm::Bfs, ..Settings::default() });
    assert!(
        matches!(solve(&small, &case), Outcome::Stopped { limit: Limit::Memory, lower_bound } if lower_bound <= length)
    );

    let quick = Engine::new(Settings { effort: Effort::Quick, max_length: Some(3), ..Settings::default() });
    let best = quick.solver().solve(&Blocks, &case).unwrap().findings.unwrap().best.unwrap();
    assert!(replayed(&case, &best.moves) == best.length && best.length >= length);
}

#[test]
fn generated_starts_have_their_length() {
    let (engine, drawn) =
        (engine(Algorithm::Auto, Detail::Length, 1), Position::from(case(KLOTSKI, Metric::Piece)));
    let starts = |length| engine.generate(&Blocks, &drawn, Recipe { seed: 1, length });
    let cases: Vec<Case> = starts(Some(60)).take(10).map(|start| start.ok().unwrap().case).collect();
    assert!(cases.iter().all(|case| solve(&engine, case).length() == Some(60)));
    assert!(cases.iter().map(|case| case.start.to_string()).collect::<HashSet<_>>().len() > 5);
    assert!(starts(None).take(10).all(|start| solve(&engine, &start.ok().unwrap().case).length().is_some()));
    assert!(matches!(starts(Some(500)).next(), Some(Err(GenerateError::NoSuchLength { .. }))));

    let rows = "ABCDEFG./".to_owned() + &["........"; 7].join("/");
    let roomy = Position::from(case(&format!("{rows} -> {rows}"), Metric::Step));
    let start = engine.generate(&Blocks, &roomy, Recipe { seed: 1, length: Some(7) }).next().unwrap();
    assert_eq!(solve(&engine, &start.ok().unwrap().case).length(), Some(7));
}
