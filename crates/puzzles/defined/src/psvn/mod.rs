//! The files of PSVN (Holte, Arneson and Burch, 2014). Their format is in docs/psvn.md.

mod parser;
mod plain;

use std::sync::Arc;

use fewest_model::Digest;
use fewest_program::{Action, Binary, Cell, Move, Program, Programmed, Term};
use fewest_tiles::SlidingTiles;
use foldhash::HashMap;

use crate::mistake::Refusal;
use crate::variables::{Compiled, Notation, Shape, Values, Variable};

/// What a side of a rule says of one cell, unless that is a dash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Entry {
    Code(u32),
    /// The variables of one rule count from 0.
    Variable(usize),
}

/// Some cells, ascending, and what is said of each.
type Side = Vec<(usize, Entry)>;

struct Rule {
    left: Side,
    right: Side,
    cost: i64,
}

/// One result of a rule.
struct Outcome {
    name: String,
    rule: usize,
    /// The code of each variable that only the right side has.
    chosen: Vec<(usize, u32)>,
}

struct File {
    cells: Vec<Cell>,
    values: Vec<Values>,
    rules: Vec<Rule>,
    /// In move order.
    moves: Vec<Outcome>,
    goals: Vec<Side>,
    /// The goals as they are written.
    goal_text: String,
}

/// Reads a file within some bytes of memory.
pub(crate) fn read(text: &str, memory: u64) -> Result<Compiled, Refusal> {
    if text.len() as u64 * 40 > memory {
        return Err(Refusal::Memory);
    }
    let words = parser::words(text)?;
    let (file, mut program) = parser::parse(&words, text.len())?;
    let mut bytes = 0;
    for (step, outcome) in (0..=u16::MAX).map(Move).zip(&file.moves) {
        let Rule { left, right, cost } = &file.rules[outcome.rule];
        let (when, mut bound) = matching(&mut program, left);
        bound.extend(
            outcome.chosen.iter().map(|&(variable, code)| (variable, program.terms.number(code.into()))),
        );
        let mut writes = Vec::new();
        for &(cell, entry) in right {
            let code = match entry {
                Entry::Code(code) => program.terms.number(code.into()),
                Entry::Variable(variable) => bound[&variable],
            };
            writes.extend((code != program.code(cell)).then_some((cell, code)));
        }
        bytes += 1024 + 256 * (left.len() + right.len()) as u64;
        if bytes + program.terms.bytes() > memory {
            return Err(Refusal::Memory);
        }
        program.actions.push(Action { step, when, cost: program.terms.number(*cost), writes });
    }
    for goal in &file.goals {
        let matches = matching(&mut program, goal).0;
        program.goal = program.terms.or(program.goal, matches);
    }
    let notation = Notation {
        variables: vec![Variable {
            name: "".into(),
            shape: Shape::List(vec![Shape::Cell; file.cells.len()]),
        }],
        values: file.values.clone(),
        moves: file.moves.iter().map(|outcome| outcome.name.clone()).collect(),
        goal: file.goal_text.clone(),
        is_in_capitals: true,
    };
    let digest = Digest::of_texts(words.iter().map(|word| word.text.as_str()));
    Ok(Compiled { puzzle: Programmed::new(program, Arc::new(file), &SlidingTiles), notation, digest })
}

/// Whether a left side matches, and the code that each of its variables then has.
fn matching(program: &mut Program, side: &Side) -> (Term, HashMap<usize, Term>) {
    let (mut matches, mut bound) = (Term::TRUE, HashMap::default());
    for &(cell, entry) in side {
        let held = program.code(cell);
        let wanted = match entry {
            Entry::Code(code) => program.terms.number(code.into()),
            Entry::Variable(variable) => *bound.entry(variable).or_insert(held),
        };
        let is_held = program.terms.binary(Binary::Equal, held, wanted);
        matches = program.terms.and(matches, is_held);
    }
    (matches, bound)
}
