//! Seeded rows of cups.

use crate::{Case, Plain, Row, Rules};
use fewest_space::{Budget, Census, Length, Limit, Space};

use super::Cups;
use fewest_engine::{COUNTABLE, Engine, Positions, Recipe, Sampler, SeededRandom, Solver, Starts, starts};

pub(super) fn rows<'a>(goal: &'a Row, rules: Rules, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Row> {
    let budget = engine.generating_budget();
    starts(Rows { solver: engine.solver(), budget, goal, rules }, recipe, budget)
}

fn uniform(goal: &Row, rules: Rules, random: &mut SeededRandom) -> Row {
    if rules.reach == 0 || !goal.cups().contains(&Row::EMPTY) {
        return goal.clone();
    }
    let mut cups = goal.cups().to_vec();
    random.shuffle(&mut cups);
    if rules.reach == 1 {
        // The gaps go anywhere, but the frogs keep their order, which on a ring may begin with any of them.
        let frogs: Vec<u8> = goal.cups().iter().copied().filter(|&cup| cup != Row::EMPTY).collect();
        let first = if rules.ring { random.below(frogs.len().max(1)) } else { 0 };
        let in_order = frogs.iter().cycle().skip(first);
        cups.iter_mut().filter(|cup| **cup != Row::EMPTY).zip(in_order).for_each(|(cup, &frog)| *cup = frog);
    }
    row(&String::from_utf8_lossy(&cups))
}

fn row(word: &str) -> Row {
    word.parse().expect("the word has the goal's cups")
}

struct Rows<'a> {
    solver: Solver<'a>,
    budget: Budget<'a>,
    goal: &'a Row,
    rules: Rules,
}

impl Sampler for Rows<'_> {
    type Position = Row;

    fn uniform(&mut self, random: &mut SeededRandom) -> Result<Row, Limit> {
        Ok(uniform(self.goal, self.rules, random))
    }

    fn goal(&self) -> Row {
        self.goal.clone()
    }

    fn before(&self, position: &Row) -> Vec<Row> {
        let mut rows = Vec::new();
        Plain(self.rules).successors(&position.to_string(), |_, word| rows.push(row(&word)));
        rows
    }

    fn distance(&mut self, position: &Row) -> Result<Length, Limit> {
        let case =
            Case::new(position.clone(), self.goal.clone(), self.rules).expect("a jump keeps the length");
        self.solver.length(&Cups(self.rules), &case, self.budget)
    }

    fn census(&self, depth: Length) -> Option<Result<Census<Row>, Limit>> {
        let is_countable = self.goal.arrangements().is_some_and(|rows| rows <= COUNTABLE);
        let budget = Budget { max_length: Some(depth), ..self.budget };
        (is_countable || !self.goal.reaches_every_arrangement(self.rules)).then(|| {
            Cups(self.rules).census(self.goal, self.solver.engine(), &budget).map_err(|_| Limit::Memory)
        })
    }
}
