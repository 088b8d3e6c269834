//! Each mistake is named, and pointed at.

use crate::mistake::{Refusal, pointed};

/// The message, and the text under the carets.
fn complaint(text: &str, refusal: Option<Refusal>) -> (String, &str) {
    let Some(Refusal::Mistake(mistake)) = refusal else { panic!("no mistake in\n{text}") };
    let marked = &text[mistake.0.clone()];
    (pointed("f", text, mistake).to_string(), marked)
}

const HEAD: &str = "goal = 'jug[2] == 2'\n[state]\njug = { values = 'range(3)', start = [0, 0, 0] }\n[[moves]]\nname = 'm{k}'\nfor = ['k in range(3)']\n";

#[test]
fn mistakes_in_rules_point_at_their_place() {
    let deep = format!("do = 'jug[k] = {}1{}'", "(".repeat(9999), ")".repeat(9999));
    for (line, cause, place) in [
        ("do = 'jgu[k] += 1'", "did you mean 'jug'?", "jgu"),
        (r#"do = "\u006Aug[k] += 0 if True else nothing""#, "'nothing' is unknown", "nothing"),
        ("do = 'jug[-1] += 1'", "negative index", "-1"),
        ("do = 'jug[k] +='", "a value is missing", ""),
        ("do = 'jug[k] = jug[k] / 2'", "divided by //", "/"),
        ("do = 'jug[:jug[0]] = [1]'", "may not depend on the position", "jug[0]"),
        ("do = 'jug = [x for x in jug if x]'", "length of this list depends", "[x for x in jug if x]"),
        ("do = 'jug = [1, 2]'", "change a shape", "jug"),
        ("do = 'k = 1'", "only to the variables", "k"),
        ("do = 'jug[k] = mxa(1, 2)'", "did you mean 'max'?", "mxa"),
        (
            "do = \"jug[k] += jug[k] == 'one'\"",
            "a number cannot be compared with a string",
            "jug[k] == 'one'",
        ),
        ("do = 'jug[k] = jug[0] << 70'", "may pass 64 bits", "jug[0] << 70"),
        ("do = 'jug[k] = sum(range(10 ** 12))'", "at most 1,048,576 items", "range(10 ** 12)"),
        (&deep, "nested more than 64 deep", "("),
        ("cost = 'jug[k] - 1'\ndo = 'jug[k] += 1'", "may be below 0", "jug[k] - 1"),
        ("when = 'jug[k] > 2'\ndo = 'jug[k] = 0'", "can ever be legal", "jug[k] > 2"),
        ("whem = 'k > 0'\ndo = 'jug[k] += 1'", "did you mean 'when'?", "whem"),
        ("let = 'jug = 1'\ndo = 'jug[k] += 1'", "is taken", "jug"),
    ] {
        let text = format!("{HEAD}{line}\n");
        let (message, marked) = complaint(&text, crate::rules::read(&text, "", u64::MAX).err());
        assert!(
            message.starts_with("f, line 7: ") && message.contains(cause) && message.contains('^'),
            "{message}"
        );
        assert_eq!(marked, place, "{message}");
    }
}

#[test]
fn a_cost_that_its_condition_keeps_from_going_below_zero_is_sound() {
    let text = format!("{HEAD}when = 'jug[k] > 0'\ncost = 'jug[k] - 1'\ndo = 'jug[k] += 1'");
    assert!(crate::rules::read(&text, "", u64::MAX).is_ok());
}

#[test]
fn unrolling_keeps_to_the_memory() {
    let text = format!("{HEAD}do = 'jug[k] = len([[0] * 1000 for _ in range(1000)]) % 3'");
    assert!(matches!(crate::rules::read(&text, "", 8 << 20), Err(Refusal::Memory)));
}

#[test]
fn the_traps_of_psvn_are_refused() {
    for (text, cause, place) in [
        ("2 3 3\n3 - => - 1\nGOAL 0 1", "not in the domain of cell 1", "3"),
        ("2 3 3\n0 => - 1\nGOAL 0 1", "has 1 word before '=>'", "=>"),
        ("2 3 3\n0 - => - 1 COST 2 LABEL a\nGOAL 0 1", "before 'LABEL'", "LABEL"),
        ("2 3 3\n0 - => - 1 COST -2\nGOAL 0 1", "from 0", "-2"),
        ("DOMAIN tile 2 a b\n1 tlie\nGOAL a", "did you mean 'TILE'?", "tlie"),
        ("2 3 3\n0 - => - 1\n", "no GOAL", ""),
        ("3 99 99 99\n- - - => x y z\nGOAL 0 0 0", "more than 65,535", "-"),
    ] {
        let (message, marked) = complaint(text, crate::psvn::read(text, u64::MAX).err());
        assert!(message.contains(cause) && marked == place, "{message}");
    }
}
