//! Rows of cups in the engine.

mod generate;
mod short;

use std::rc::Rc;

use fewest_engine::{
    Blind, Child, Domain, Encoded, Engine, Job, Key, Positions, Problem, Recipe, Scope, SeededRandom, Starts,
    TooLarge, Uncountable,
};
use fewest_packed::{Pack, Route, census, census_by_key};
use fewest_space::{
    AnyOf, Approximator, Budget, Census, Counters, Encodes, Length, Outcome, Proof, Reversible, Space,
    baseline,
};

use crate::{Case, Jump, OneGap, Plain, Planes, Row, Rules};

/// Evaluates `$body` with `$space` bound to the narrowest [`Planes`] that holds the frogs of `$row`.
macro_rules! with_planes {
    ($row:expr, $rules:expr, |$space:ident| $body:expr) => {
        if let Some($space) = Planes::<2, 1>::new($row, $rules) {
            $body
        } else if let Some($space) = Planes::<4, 1>::new($row, $rules) {
            $body
        } else if let Some($space) = Planes::<4, 2>::new($row, $rules) {
            $body
        } else if let Some($space) = Planes::<2, 2>::new($row, $rules) {
            $body
        } else {
            let $space =
                Planes::<8, 8>::new($row, $rules).expect("there are 36 kinds of frogs, in at most 64 cups");
            $body
        }
    };
}

/// The frog puzzle. The rules are those of positions that come without a case.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cups(pub Rules);

impl Domain for Cups {
    type Case = Case;
    type Move = Jump;
    type Key = Row;
    type Scratch = ();

    fn key(&self, case: &Case) -> Row {
        case.start().clone()
    }

    fn are_same(one: &Jump, other: &Jump) -> Option<bool> {
        Some(one == other)
    }

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        let mut children = Vec::new();
        Plain(case.rules()).successors(&case.start().to_string(), |step, _| {
            let key = case.start().swapped(step.from.into(), step.to.into());
            children.extend(Case::new(key.clone(), case.goal().clone(), case.rules()).map(|case| Child {
                step,
                cost: 1,
                case,
                key,
            }));
        });
        children
    }

    fn obstacle(&self, case: &Case) -> Option<Proof> {
        case.obstacle()
    }

    fn is_small(&self, case: &Case) -> bool {
        case.start().arrangements().is_some_and(|rows| rows <= 200_000)
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Jump> {
        let (start, goal) = (case.start().to_string(), case.goal().to_string());
        baseline::search(&Plain(case.rules()), &start, |row| *row == goal, budget, counters)
    }

    fn problem<'a>(&self, case: &'a Case, (): &mut (), _: &Job<'_>) -> Encoded<'a, Jump> {
        let (goal, rules) = (case.goal(), case.rules());
        Ok(match OneGap::new(goal, rules) {
            Some(space) => in_lanes(space, case),
            None => with_planes!(goal, rules, |space| route(space, case).problem(Ok(table_key(case)))),
        })
    }

    fn lower_bound(&self, case: &Case) -> Length {
        short::lower_bound(case)
    }

    fn approximator<'a>(&self, case: &'a Case, _: &Engine) -> Option<Box<dyn Approximator<Jump> + 'a>> {
        Some(fewest_best_first::approximator(|| short::RowGuide::new(case)))
    }
}

impl Positions for Cups {
    type Position = Row;

    fn census(&self, start: &Row, engine: &Engine, budget: &Budget<'_>) -> Result<Census<Row>, TooLarge> {
        let (states, rules) = (start.arrangements(), self.0);
        if !start.reaches_every_arrangement(rules) {
            return Ok(with_planes!(start, rules, |space| census_by_key(&space, start, budget)));
        }
        match OneGap::new(start, rules) {
            Some(space) => census(&space, start, states, engine, budget),
            None => with_planes!(start, rules, |space| census(&space, start, states, engine, budget)),
        }
    }

    fn census_to_goal(&self, scope: Scope<'_, Self>, engine: &Engine) -> Result<Census<Row>, Uncountable> {
        engine.explore_from_goal(self, scope, |case| case.goal().clone())
    }

    fn shuffled(&self, goal: &Row, random: &mut SeededRandom) -> Option<Row> {
        let mut cups = goal.cups().to_vec();
        random.shuffle(&mut cups);
        (!goal.reaches_every_arrangement(self.0)).then(|| goal.refilled(|cup| cups[cup]))
    }

    fn starts<'a>(&self, goal: &'a Row, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Row> {
        generate::rows(goal, self.0, recipe, engine)
    }
}

fn route<S: Reversible<State: Pack> + Encodes<Row> + Send + 'static>(space: S, case: &Case) -> Rc<Route<S>> {
    let (start, goal) = (space.encode(case.start()), space.encode(case.goal()));
    Route::new(space, start, AnyOf(vec![goal]))
}

fn table_key(case: &Case) -> Key {
    Key::new((case.goal().clone(), case.rules()))
}

/// A row of one gap and two colours, whose search from both ends moves a word of states at a time.
fn in_lanes(space: OneGap, case: &Case) -> Problem<'static, Jump> {
    let (goal, route) = (space.encode(case.goal()), route(space, case));
    let offers = route.problem(Ok(table_key(case)));
    let search = move |blind, job: &mut Job<'_>| {
        let (space, start) = (&*route.space, route.start);
        let mut by_key = |budget: &Budget<'_>, counters: &mut Counters| {
            route.reach(blind, budget, counters).outcome(space, &start, &|state| state.pack_key())
        };
        match blind {
            Blind::Bidirectional if job.budget.scratch.is_none() => {
                fewest_bidirectional::laned(space, start, goal, &mut by_key, &job.budget, &mut job.counters)
            }
            _ => route.search(blind, job),
        }
    };
    Problem { blind: Box::new(search), ..offers }
}
