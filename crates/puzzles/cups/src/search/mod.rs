//! Rows of cups in the engine.

mod generate;
mod short;

use fewest_engine::{
    Capabilities, Child, Domain, Encoded, Engine, Graph, Job, Key, Paths, Problem, Recipe, Search,
    SeededRandom, Starts, TooLarge, census_hashed,
};
use fewest_space::{
    Approximator, Budget, Census, Counters, Encodes, Exactly, Length, Limit, MaybeRanked, Outcome, Proof,
    Space, baseline,
};

use crate::{Case, GapState, Jump, OneGap, Plain, Planes, Row, Rules};

/// Evaluates `$body` with `$space` bound to the narrowest [`Planes`] that holds the frogs of `$row`.
macro_rules! with_planes {
    ($row:expr, $rules:expr, |$space:ident| $body:expr) => {
        if let Some($space) = Planes::<2>::new($row, $rules) {
            $body
        } else if let Some($space) = Planes::<4>::new($row, $rules) {
            $body
        } else {
            let $space = Planes::<6>::new($row, $rules).expect("there are 36 kinds of frogs");
            $body
        }
    };
}

/// The frog puzzle. The rules are those of positions that come without a case.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cups(pub Rules);

impl Domain for Cups {
    type Case = Case;
    type Position = Row;
    type Move = Jump;
    type Key = Row;
    type Scratch = ();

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

    fn shuffled(&self, goal: &Row, random: &mut SeededRandom) -> Option<Row> {
        let mut cups = goal.cups().to_vec();
        random.shuffle(&mut cups);
        (!goal.reaches_every_arrangement(self.0)).then(|| goal.refilled(|cup| cups[cup]))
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
            Some(space) => Box::new(InWords(graph(space, case))),
            None => with_planes!(goal, rules, |space| Box::new(graph(space, case))),
        })
    }

    fn lower_bound(&self, case: &Case) -> Length {
        short::lower_bound(case)
    }

    fn approximator<'a>(&self, case: &'a Case, _: &Engine) -> Option<Box<dyn Approximator<Jump> + 'a>> {
        Some(fewest_best_first::approximator(|| short::Guide::new(case)))
    }

    fn census(&self, start: &Row, engine: &Engine, budget: &Budget<'_>) -> Result<Census<Row>, TooLarge> {
        let (states, rules) = (start.arrangements(), self.0);
        if !start.reaches_every_arrangement(rules) {
            return Ok(with_planes!(start, rules, |space| census_hashed(&space, start, budget)));
        }
        match OneGap::new(start, rules) {
            Some(space) => engine.census(&space, start, states, budget),
            None => with_planes!(start, rules, |space| engine.census(&space, start, states, budget)),
        }
    }

    fn starts<'a>(&self, goal: &'a Row, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Row> {
        generate::rows(goal, self.0, recipe, engine)
    }
}

fn graph<S: MaybeRanked + Encodes<Row>>(space: S, case: &Case) -> Graph<S, Exactly<S::State>> {
    let (start, goal) = (space.encode(case.start()), Exactly(space.encode(case.goal())));
    Graph::new(space, start, goal, Ok(Key::new((case.goal().clone(), case.rules()))))
}

/// A row of one gap and two colours, whose search from both ends moves a word of states at a time.
struct InWords(Graph<OneGap, Exactly<GapState>>);

impl Problem<Jump> for InWords {
    fn capabilities(&self) -> Capabilities {
        self.0.capabilities()
    }

    fn table_key(&self) -> Option<Key> {
        self.0.table_key()
    }

    fn paths(&self, length: Length, budget: &Budget<'_>) -> Option<Result<Paths<Jump>, Limit>> {
        self.0.paths(length, budget)
    }

    fn search(&mut self, search: Search, job: &mut Job<'_>) -> Outcome<Jump> {
        let Graph { space, start, goal, .. } = &self.0;
        match search {
            Search::Bidirectional => {
                fewest_bidirectional::laned(space, *start, goal.0, &job.budget, &mut job.counters)
            }
            _ => self.0.search(search, job),
        }
    }
}
