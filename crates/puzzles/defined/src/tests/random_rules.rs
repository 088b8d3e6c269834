//! Random definitions that use every form of expression.

use fewest_engine::SeededRandom;

use super::{check, pick};

/// In each form, `N` stands for a number, `B` for a truth, `L` for a list of three numbers and `W` for a word.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "(N // N)",
    "(N % N)",
    "(N % 3)",
    "(N ** (N % 4))",
    "(N & N)",
    "(N | N)",
    "(N ^ N)",
    "(N << N % 5)",
    "(N >> N)",
    "(-N)",
    "abs(N)",
    "min(N, N)",
    "max(L)",
    "sum(L)",
    "(N if B else N)",
    "(N and N)",
    "(N or N)",
    "L[(N) + 0]",
    "L.count(N)",
    "L.index(N)",
    "grid[(N) + 0][(N) + 0]",
    "worth[W]",
    "len(grid[(N) + 0])",
    "'pqr'.index(W)",
    "B",
    "min(x for x in L if x > N)",
    "sum(x * y for x, y in zip(L, L) if B)",
    "sum(i * x for i, x in enumerate(L))",
    "max([x for x in grid[(N) + 0]])",
    "(N * 1000)",
];
const TRUTHS: &[&str] = &[
    "(N < N)",
    "(N == N)",
    "(N != N)",
    "(N <= N < N)",
    "(N >= N)",
    "(not B)",
    "(B and B)",
    "(B or B)",
    "(N in L)",
    "(N not in grid[(N) + 0])",
    "(W == W)",
    "(W < W)",
    "(W in 'pq')",
    "(L == L)",
    "(L < L)",
    "all(L[x] > N for x in L)",
    "any(N // x for x in L if B)",
    "all([N // x for x in L])",
    "any(L)",
];
const LISTS: &[&str] = &[
    "[N, N, N]",
    "sorted(L)",
    "reversed(L)",
    "L[::-1]",
    "(L[1:] + L[:1])",
    "[x + N for x in L]",
    "(L if B else L)",
    "([N] * 3)",
    "sorted([L, L])[0]",
    "[L, L][(N) + 0]",
    "(L + L)[4:0:-1][:3]",
];
const WORDS: &[&str] = &[
    "'pqr'[(N) + 0]",
    "(W if B else W)",
    "max(W, W)",
    "sorted([W, W, W])[1]",
    "['qp', 'rpq'][(N) + 0][(N) + 0]",
];
const EFFECTS: &[&str] = &[
    "a[k] = N",
    "a[(N) + 0] = N % 3",
    "a[k] += 1",
    "a[k] = (a[k] + 1) % 3",
    "a = L",
    "a[0], a[k] = a[k], a[0]",
    "n = N",
    "n = -n",
    "w = W",
    "a[1:] = L[:2]",
    "a = sorted(a)",
    "a[:k + 1] = reversed(a[:k + 1])",
    "a[(N) + 0], a[(N) + 0] = N % 3, 0",
];

fn filled(form: &str, depth: usize, random: &mut SeededRandom) -> String {
    let fill = |symbol: char| {
        let (forms, leaves): (_, &[&str]) = match symbol {
            'N' => (NUMBERS, &["a[0]", "a[1]", "a[2]", "a[k]", "n", "k", "0", "1", "2"]),
            'B' => (TRUTHS, &["(a[k] > 0)", "(a[1] != 2)", "(w != 'q')", "(n < 2)"]),
            'L' => (LISTS, &["a", "a", "[2, 0, 1]"]),
            'W' => (WORDS, &["w", "w", "'p'", "'r'"]),
            other => return other.to_string(),
        };
        if random.below(4) >= depth {
            pick(random, leaves).into()
        } else {
            filled(pick(random, forms), depth - 1, random)
        }
    };
    form.chars().map(fill).collect()
}

fn definition(random: &mut SeededRandom) -> String {
    let depth = random.below(4);
    let mut text = format!(
        "goal = \"{}\"\n",
        filled(pick(random, &["B", "a == [2, 1, 0] and B", "N == 2 and B"]), depth, random)
    );
    if random.below(4) == 0 {
        text += &format!("require = \"{}\"\n", filled("B or B", depth, random));
    }
    text += "[constants]\nk = 1\ngrid = [[1, 0, 2], [2], [0, -1]]\nworth = { p = 2, q = 0 }\n[state]\n\
        a = { values = 'range(3)', start = [0, 0, 0] }\nn = { values = [-2, 0, 2], start = 0 }\n\
        w = { values = ['r', 'p', 'q'], start = \"'p'\" }\n";
    let (cost, ending) = (
        pick(random, &["1", "1", "1", "k + 1", "abs(N) % 3", "a[k]"]),
        pick(random, &["", "", "", "; a = sorted(a)"]),
    );
    for block in 0..1 + random.below(3) {
        let effects = Vec::from_iter((0..1 + random.below(2)).map(|_| pick(random, EFFECTS))).join("; ");
        let body = format!(
            "when = \"{}\"\ncost = \"{cost}\"\ndo = \"{effects}{ending}\"\n",
            pick(random, &["1", "B"])
        );
        text += &format!(
            "[[moves]]\nname = 'm{block}.{{k}}'\nfor = ['k in range(3)']\n{}",
            filled(&body, depth, random)
        );
    }
    text
}

#[test]
fn random_rules_mean_what_they_say() {
    let mut checked = 0;
    for seed in 0..400 {
        let random = &mut SeededRandom::new(seed);
        let text = definition(random);
        if let Ok(Some(compiled)) = crate::rules::read(&text, "", u64::MAX) {
            check(&compiled.puzzle, &text, random);
            checked += 1;
        }
    }
    assert!(checked > 200, "only {checked} were sound");
}

#[test]
fn wide_positions_and_rearranging_moves_agree_too() {
    let slides = "goal = 'c == [0, 1, 2, 3]'\n[state]\nc = { values = 'range(4)', start = [0, 1, 2, 3] }\n[[moves]]\n\
        name = 'm{d}'\nfor = ['d in (1, 2, -1)']\nlet = 'b = c.index(0)'\ndo = 'c[b], c[b + d] = c[b + d], 0'";
    check(
        &crate::rules::read(slides, "", u64::MAX).unwrap().unwrap().puzzle,
        slides,
        &mut SeededRandom::new(0),
    );
    for cells in [2, 3, 5, 9, 20] {
        let text = format!(
            "goal = 'c[{0}] == 10 ** 9'\n[state]\nc = {{ values = 'range(2 ** 32 - 1)', start = '[0] * {cells}' }}\n[[moves]]\n\
            name = 'up'\ndo = 'c[0] += 10 ** 8'\n[[moves]]\nname = 'on'\ndo = 'c = [0] + c[:{0}]'",
            cells - 1
        );
        let puzzle = crate::rules::read(&text, "", u64::MAX).unwrap().unwrap().puzzle;
        let mut case = fewest_program::Case { start: vec![0; cells], goal: fewest_program::Target::Own };
        case.start[cells.max(4) - 4] = 1_000_000_000;
        let engine = fewest_engine::Engine::new(fewest_engine::Settings::default());
        assert_eq!(
            engine.solver().solve(&puzzle, &case).unwrap().outcome.length(),
            Some(cells.min(4) as u64 - 1)
        );
    }
}
