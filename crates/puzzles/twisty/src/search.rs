//! The plain rules and the cube's own methods, in front of the model.

use std::sync::Arc;

use fewest_engine::tables::{BuildError, TableInfo};
use fewest_engine::{
    Child, Domain, Encoded, Engine, GenerateError, Job, Positions, Recipe, Scope, SeededRandom, Starts,
    TooLarge, Uncountable,
};
use fewest_model::{Defined, Label, Move};
use fewest_space::{
    Approximator, Budget, Census, Counters, Length, Outcome, Proof, Solution, Space, adjusted, baseline,
};

use crate::case::Case;
use crate::cube;
use crate::definition::{Piece, Position};
use crate::rules::Rules;

#[derive(Clone)]
pub(crate) struct Twisty(pub(crate) Arc<Rules>);

impl Twisty {
    fn model_goal(&self, goal: &[Piece]) -> (Defined, fewest_model::Position) {
        let Rules { stickers, definition, .. } = &*self.0;
        (stickers.model(definition, goal), fewest_model::Position::numbered(&stickers.labels(goal, goal)))
    }

    fn model_case(&self, case: &Case) -> (Defined, fewest_model::Case) {
        let (model, goal) = self.model_goal(&case.goal);
        let (start, goal) = match &case.colours {
            Some(wanted) => {
                let label = |face: Option<usize>| face.map_or(Label::ANY, |face| Label::numbered(face as u8));
                let held = self.0.colours(&case.start).into_iter().map(Some);
                (
                    fewest_model::Position::of_labels(held.map(label).collect()),
                    fewest_model::Position::of_labels(wanted.iter().copied().map(label).collect()),
                )
            }
            None => {
                (fewest_model::Position::numbered(&self.0.stickers.labels(&case.start, &case.goal)), goal)
            }
        };
        let mut labelled =
            fewest_model::Case::new(&model.0, start, &goal).expect("both hold the same pieces");
        labelled.is_known_solvable = case.is_known_solvable;
        (model, labelled)
    }
}

/// The plain rules.
impl Space for Twisty {
    type State = Position;
    type Move = Move;

    fn successors(&self, position: &Position, mut visit: impl FnMut(Move, Position)) {
        self.0.children(position).for_each(|(step, child)| visit(step, child));
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self.0.definition.solved[..]) + 16
    }
}

impl Domain for Twisty {
    type Case = Case;
    type Move = Move;
    type Key = Position;
    type Scratch = ();

    fn key(&self, case: &Case) -> Position {
        case.start.clone()
    }

    fn are_same(one: &Move, other: &Move) -> Option<bool> {
        Some(one == other)
    }

    fn obstacle(&self, case: &Case) -> Option<Proof> {
        (self.0.is_cube && self.0.facings.len() == 1 && case.is_whole())
            .then(|| cube::obstacle(&case.start, &case.goal))?
    }

    fn is_normal(&self, _: &Case, moves: &[Move], is_whole: bool) -> bool {
        match moves.split_last() {
            _ if is_whole => !self.0.has_free_turn(moves.iter().rev()),
            Some((&last, before)) => self.0.may_follow(before, last) && !self.0.has_free_turn(moves.iter()),
            None => true,
        }
    }

    fn is_small(&self, _: &Case) -> bool {
        false
    }

    fn baseline(&self, case: &Case, budget: &Budget<'_>, counters: &mut Counters) -> Outcome<Move> {
        baseline::search(self, &case.start, |position| self.0.is_goal(case, position), budget, counters)
    }

    fn problem<'a>(&'a self, case: &'a Case, (): &mut (), job: &Job<'_>) -> Encoded<'a, Move> {
        let (model, case) = self.model_case(case);
        model.encode(&case, job)
    }

    fn children(&self, case: &Case) -> Vec<Child<Self>> {
        self.0
            .children(&case.start)
            .map(|(step, key)| Child {
                step,
                cost: 1,
                case: case.after(&self.0.moves[step.index()].1, key.clone(), &self.0),
                key,
            })
            .collect()
    }

    fn approximator<'a>(
        &'a self,
        case: &'a Case,
        engine: &'a Engine,
    ) -> Option<Box<dyn Approximator<Move> + 'a>> {
        let searches = cube::approximator(&self.0, case, engine).or_else(|| {
            let (model, case) = self.model_case(case);
            model.short_searches(&case, engine)
        })?;
        // A turn of U at an end of what is written is free, whichever variant found it.
        Some(adjusted(searches, move |Solution { length, moves }| {
            let is_free = |end: usize, step: Option<&Move>| {
                case.free[end].is_none()
                    && step.is_some_and(|step| self.0.is_free(&self.0.moves[step.index()].1))
            };
            let free = [is_free(0, moves.first()), is_free(1, moves.last())].map(Length::from);
            Solution { length: length.saturating_sub(free[0] + free[1]), moves }
        }))
    }
}

impl Positions for Twisty {
    type Position = Position;

    fn census(
        &self,
        start: &Position,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Census<Position>, TooLarge> {
        let (model, labelled) = self.model_goal(start);
        Ok(model
            .census(&labelled, engine, budget)?
            .map(|far| self.0.stickers.position(&far.numbers(), start)))
    }

    fn census_to_goal(
        &self,
        scope: Scope<'_, Self>,
        engine: &Engine,
    ) -> Result<Census<Position>, Uncountable> {
        if matches!(scope, Scope::Case(Case { colours: Some(_), .. })) {
            return Err(Uncountable::NeedsStart(
                "the goal is more than one position, even with pieces made alike",
            ));
        }
        engine.explore_from_goal(self, scope, |case| case.goal.clone())
    }

    fn shuffled(&self, goal: &Position, random: &mut SeededRandom) -> Option<Position> {
        let mut start = goal.clone();
        // The centres of a cube say which way up it is.
        for set in &self.0.definition.sets[..self.0.definition.sets.len() - usize::from(self.0.is_cube)] {
            random.shuffle(&mut start[set.slots.clone()]);
            start[set.slots.clone()]
                .iter_mut()
                .for_each(|piece| *piece = piece.twisted(random.below(set.twists.into())));
        }
        Some(start)
    }

    fn starts<'a>(&self, goal: &'a Position, recipe: Recipe, engine: &'a Engine) -> Starts<'a, Position> {
        if let Some((length, most)) = recipe.length.zip(cube::diameter(&self.0))
            && length > most
        {
            return Box::new(std::iter::repeat(Err(GenerateError::NoSuchLength { length, most })));
        }
        let ((model, labelled), rules) = (self.model_goal(goal), self.0.clone());
        let starts = model.seeded_starts(&labelled, recipe, engine);
        Box::new(starts.map(move |start| Ok(rules.stickers.position(&start?.numbers(), goal))))
    }

    fn build_tables(&self, goal: &Position, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        let (model, goal) = self.model_goal(goal);
        model.build_tables(&goal, engine)
    }
}
