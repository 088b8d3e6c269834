//! A puzzle's domain joined to its text. This is all of the calls that is compiled for each puzzle: the loops over
//! plain cases, and a line or two for each search.

use std::any::Any;
use std::ops::{ControlFlow, RangeInclusive};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use fewest_engine::tables::TableInfo;
use fewest_engine::{
    Algorithm, Answer, Checkpoint, Domain, Engine, Estimate, Positions, Scope, Solver, Unsupported,
};
use fewest_formats::cases::Chunk;
use fewest_formats::record::{Format, Searched, Status, write_length};
use fewest_formats::{AnyCase, Reading, into_typed, typed};
use fewest_space::{Budget, Census, Counters, Ending, Length, Limit, Outcome};

use crate::alternatives::Ambiguity;
use crate::generate::Target;
use crate::guide::{Guide, GuidedCase, Place, SharedCase};
use crate::many::{RowLength, Rows};
use crate::pipeline::{Results, Worker};
use crate::{Cases, Result};

/// An [`Answer`] in the moves of whichever puzzle gave it.
pub(crate) struct AnyAnswer {
    pub(crate) algorithm: Algorithm,
    pub(crate) counters: Counters,
    pub(crate) whole: Box<dyn Any>,
}

impl AnyAnswer {
    fn new<M: 'static>(answer: Answer<M>) -> Self {
        Self { algorithm: answer.algorithm, counters: answer.counters, whole: Box::new(answer) }
    }
}

/// Where a count of positions starts.
pub(crate) enum Root<'a> {
    /// At the position of some text or, without that, at the goal.
    Position(Option<&'a str>),
    StartOf(AnyCase),
}

/// The methods of [`Domain`], [`Solver`] and [`Engine`] of the same names, on cases that the puzzle's text has read.
pub(crate) trait AnyPuzzle: Send + Sync + RefUnwindSafe {
    fn text(&self) -> &dyn fewest_formats::AnyText;
    fn is_small(&self, case: &dyn Any) -> bool;
    fn heuristic_name(&self) -> Option<&'static str>;
    fn solve(&self, solver: &mut Solver<'_>, case: &dyn Any) -> Result<AnyAnswer, Unsupported>;
    fn resume(
        &self,
        solver: &mut Solver<'_>,
        case: &dyn Any,
        from: Option<Arc<Checkpoint>>,
    ) -> Result<AnyAnswer, Unsupported>;
    fn solve_within<'e>(&self, solver: &mut Solver<'e>, case: &dyn Any, budget: Budget<'e>) -> Outcome<()>;
    fn is_unsolvable<'e>(
        &self,
        solver: &mut Solver<'e>,
        case: &dyn Any,
        budget: Budget<'e>,
    ) -> Result<bool, Limit>;
    fn estimate(&self, solver: &mut Solver<'_>, case: &dyn Any) -> Result<Estimate, Unsupported>;
    fn explore(&self, root: Root<'_>, engine: &Engine) -> Result<Census<String>>;
    /// Counts the positions that the start of a case reaches or, without one, all that can reach the goal.
    fn explore_to_goal(&self, case: Option<&dyn Any>, engine: &Engine) -> Result<Census<String>>;
    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>>;

    /// The cost and the case after each move.
    fn children(&self, case: &dyn Any) -> Vec<(Length, SharedCase)>;
    /// The same, each with the name of its move.
    fn named_children(&self, case: &dyn Any) -> Vec<(String, Length, SharedCase)>;
    fn write_start(&self, case: &dyn Any, out: &mut Vec<u8>);
    fn is_solved(&self, case: &dyn Any, engine: &Engine) -> bool;
    /// The moves of an answer, unless `children` does not list them or they are more than `most`.
    fn places(&self, case: &dyn Any, answer: &AnyAnswer, most: usize) -> Option<Vec<Place>>;
    /// A solution by the puzzle's method that always ends, or by its beam of some width.
    fn short_solution(
        &self,
        case: &dyn Any,
        width: Option<usize>,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Option<Vec<Place>>;
    fn solve_guided(
        &self,
        solver: &mut Solver<'_>,
        case: &dyn Any,
        guide: Guide<'_>,
    ) -> Result<AnyAnswer, Unsupported>;

    /// An answer as records want it.
    fn searched<'a>(&'a self, case: &'a dyn Any, answer: &'a AnyAnswer) -> Searched<'a>;

    /// Gives `visit` an answer for each solution of a case that is solved.
    fn for_each_solution<'e>(
        &self,
        solver: &mut Solver<'e>,
        solved: (&dyn Any, &AnyAnswer),
        within: (RangeInclusive<Length>, Budget<'e>),
        visit: &mut dyn FnMut(AnyAnswer) -> ControlFlow<()>,
    ) -> Result<(), Limit>;

    /// Why the longer solutions of a case cannot be listed.
    fn refuses_longer(&self, case: &dyn Any) -> Option<&'static str>;

    /// Each text and case that a record of this case may be written by.
    fn readings<'a>(&'a self, case: &'a dyn Any) -> Vec<(&'a dyn fewest_formats::AnyText, &'a dyn Any)> {
        vec![(self.text(), case)]
    }

    /// Why some call has no meaning, for a puzzle whose cases stand for several.
    fn ambiguity(&self) -> Option<Ambiguity> {
        None
    }

    /// Gives `generate` the goal that has these pieces or, without any, that of the rules.
    fn with_target(
        &self,
        pieces: Option<&str>,
        engine: &Engine,
        generate: &mut dyn FnMut(Target<'_>) -> Result<()>,
    ) -> Result<()>;

    /// Answers a run of the `lines` of `cases`.
    fn answer_lines(
        &self,
        cases: &Cases<'_>,
        lines: &Chunk,
        worker: &mut Worker<'_>,
        results: &mut Results<'_, '_>,
    );

    /// Answers a run of `rows`.
    fn answer_rows(&self, rows: &Rows<'_>, solver: &mut Solver<'_>, results: &mut Results<'_, '_>);
}

/// The one implementation of [`AnyPuzzle`].
pub(crate) struct Joined<D, T> {
    pub(crate) domain: D,
    pub(crate) text: T,
}

impl<D, T: Reading> Joined<D, T> {
    fn spell(&self, position: &T::Position) -> Vec<u8> {
        let mut text = Vec::with_capacity(128);
        self.text.write_position(position, &mut text);
        text
    }

    fn spell_farthest(&self, census: Census<T::Position>) -> Census<String> {
        census.map(|position| String::from_utf8_lossy(&self.spell(&position)).into_owned())
    }

    #[inline(always)]
    fn is_doubted(&self, case: &T::Case, outcome: &Outcome<T::Move>) -> bool {
        self.text.doubt(case, matches!(outcome, Outcome::Unsolvable(_))).is_some()
    }
}

fn places<D: Domain<Move: PartialEq>>(domain: &D, case: &D::Case, moves: &[D::Move]) -> Option<Vec<Place>> {
    let mut case = case.clone();
    let play = |step: &D::Move| {
        let (place, child) =
            domain.children(&case).into_iter().enumerate().find(|(_, child)| child.step == *step)?;
        case = child.case;
        Some(place)
    };
    moves.iter().map(play).collect()
}

impl<D, T> AnyPuzzle for Joined<D, T>
where
    D: Positions<Case: Send + Sync + 'static, Move: PartialEq + 'static> + Send + RefUnwindSafe,
    T: Reading<Case = D::Case, Move = D::Move, Position = D::Position> + Send + RefUnwindSafe,
{
    fn text(&self) -> &dyn fewest_formats::AnyText {
        &self.text
    }

    fn is_small(&self, case: &dyn Any) -> bool {
        self.domain.is_small(typed(case))
    }

    fn heuristic_name(&self) -> Option<&'static str> {
        self.domain.heuristic_name()
    }

    fn solve(&self, solver: &mut Solver<'_>, case: &dyn Any) -> Result<AnyAnswer, Unsupported> {
        Ok(AnyAnswer::new(solver.solve(&self.domain, typed(case))?))
    }

    fn resume(
        &self,
        solver: &mut Solver<'_>,
        case: &dyn Any,
        from: Option<Arc<Checkpoint>>,
    ) -> Result<AnyAnswer, Unsupported> {
        Ok(AnyAnswer::new(solver.resume(&self.domain, typed(case), from)?))
    }

    fn solve_within<'e>(&self, solver: &mut Solver<'e>, case: &dyn Any, budget: Budget<'e>) -> Outcome<()> {
        solver.solve_within(&self.domain, typed(case), budget).map(drop)
    }

    fn is_unsolvable<'e>(
        &self,
        solver: &mut Solver<'e>,
        case: &dyn Any,
        budget: Budget<'e>,
    ) -> Result<bool, Limit> {
        solver.is_unsolvable(&self.domain, typed(case), budget)
    }

    fn estimate(&self, solver: &mut Solver<'_>, case: &dyn Any) -> Result<Estimate, Unsupported> {
        solver.estimate(&self.domain, typed(case))
    }

    fn explore(&self, root: Root<'_>, engine: &Engine) -> Result<Census<String>> {
        let start = match root {
            Root::Position(text) => self.text.position(text)?,
            Root::StartOf(case) => self.text.start_of(into_typed(case)),
        };
        let census = engine.explore(&self.domain, &start)?;
        Ok(self.spell_farthest(census))
    }

    fn explore_to_goal(&self, case: Option<&dyn Any>, engine: &Engine) -> Result<Census<String>> {
        let scope = match case {
            Some(case) => Scope::Case(typed(case)),
            None => Scope::Goal(&self.text.position(None)?),
        };
        Ok(self.spell_farthest(self.domain.census_to_goal(scope, engine)?))
    }

    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>> {
        Ok(engine.build_tables(&self.domain, &self.text.position(None)?)?)
    }

    fn children(&self, case: &dyn Any) -> Vec<(Length, SharedCase)> {
        self.domain
            .children(typed(case))
            .into_iter()
            .map(|child| (child.cost, Arc::new(child.case) as SharedCase))
            .collect()
    }

    fn named_children(&self, case: &dyn Any) -> Vec<(String, Length, SharedCase)> {
        let name = |step| self.text.move_names(typed(case), &[step]).concat();
        let children = self.domain.children(typed(case)).into_iter();
        children.map(|child| (name(child.step), child.cost, Arc::new(child.case) as SharedCase)).collect()
    }

    fn write_start(&self, case: &dyn Any, out: &mut Vec<u8>) {
        self.text.write_position(&self.text.start_of(typed::<D::Case>(case).clone()), out);
    }

    fn is_solved(&self, case: &dyn Any, engine: &Engine) -> bool {
        let (case, budget) = (typed(case), Budget { max_length: Some(0), ..engine.budget() });
        self.domain.lower_bound(case) == 0
            && self.domain.baseline(case, &budget, &mut Counters::default()).length().is_some()
    }

    fn places(&self, case: &dyn Any, answer: &AnyAnswer, most: usize) -> Option<Vec<Place>> {
        let Answer::<D::Move> { outcome, findings, .. } = typed(&*answer.whole);
        let moves = outcome.moves().or_else(|| Some(&findings.as_ref()?.best.as_ref()?.moves))?;
        places(&self.domain, typed(case), Some(moves).filter(|moves| moves.len() <= most)?)
    }

    fn short_solution(
        &self,
        case: &dyn Any,
        width: Option<usize>,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Option<Vec<Place>> {
        let mut searches = self.domain.approximator(typed(case), engine)?;
        let built = searches.construct(budget);
        let better = width.and_then(|width| searches.search(width, budget, &mut Counters::default()).ok()?);
        places(&self.domain, typed(case), &better.or(built)?.moves)
    }

    fn solve_guided(
        &self,
        solver: &mut Solver<'_>,
        case: &dyn Any,
        guide: Guide<'_>,
    ) -> Result<AnyAnswer, Unsupported> {
        let case: &D::Case = typed(case);
        let guided = GuidedCase {
            puzzle: self,
            start: Arc::new(case.clone()),
            guide,
            engine: solver.engine(),
            best: Length::MAX,
        };
        let searches = fewest_space::respelled(Box::new(guided), |places| {
            let mut case = case.clone();
            let play = |place| {
                let child = self.domain.children(&case).swap_remove(place);
                case = child.case;
                child.step
            };
            places.into_iter().map(play).collect()
        });
        Ok(AnyAnswer::new(solver.solve_beside(&self.domain, case, searches)?))
    }

    fn searched<'a>(&'a self, case: &'a dyn Any, answer: &'a AnyAnswer) -> Searched<'a> {
        let Answer { outcome, findings, .. } = typed(&*answer.whole);
        Searched::new(&self.text, typed(case), outcome, findings.as_deref())
    }

    fn for_each_solution<'e>(
        &self,
        solver: &mut Solver<'e>,
        (case, answer): (&dyn Any, &AnyAnswer),
        within: (RangeInclusive<Length>, Budget<'e>),
        visit: &mut dyn FnMut(AnyAnswer) -> ControlFlow<()>,
    ) -> Result<(), Limit> {
        let answer @ Answer { outcome, algorithm, counters, findings }: &Answer<D::Move> =
            typed(&*answer.whole);
        let shortest = outcome.length().unwrap_or(0);
        solver.for_each_solution(&self.domain, typed(case), answer, within, &mut |solution| {
            let (outcome, mut findings) =
                (Outcome::Stopped { limit: Limit::Length, lower_bound: shortest }, findings.clone());
            let outcome = if solution.length == shortest {
                Outcome::Solved { length: shortest, moves: Some(solution.moves) }
            } else {
                let findings = findings.get_or_insert_default();
                (findings.best, findings.ending) = (Some(solution), Ending::Bounded);
                outcome
            };
            visit(AnyAnswer::new(Answer { outcome, algorithm: *algorithm, counters: *counters, findings }))
        })
    }

    fn refuses_longer(&self, case: &dyn Any) -> Option<&'static str> {
        let forced = self.domain.forced_move(typed(case)).map(|_| "its positions are not listed one by one");
        forced.or(self.domain.has_free_moves().then_some("some of its moves may cost nothing"))
    }

    fn with_target(
        &self,
        pieces: Option<&str>,
        engine: &Engine,
        generate: &mut dyn FnMut(Target<'_>) -> Result<()>,
    ) -> Result<()> {
        let goal = &pieces
            .map_or_else(|| self.text.position(None), |pieces| self.text.target_with_pieces(pieces))?;
        let mut text = Vec::new();
        self.text.write_target(goal, &mut text);
        generate(Target {
            text: &text,
            starts: &|recipe| {
                Box::new(engine.generate(&self.domain, goal, recipe).map(|start| Ok(self.spell(&start?))))
            },
            census: &|engine| Ok(self.spell_farthest(self.domain.census_to_goal(Scope::Goal(goal), engine)?)),
            shuffled: &|random| Some(self.spell(&self.domain.shuffled(goal, random)?)),
        })
    }

    fn answer_lines(
        &self,
        cases: &Cases<'_>,
        lines: &Chunk,
        worker: &mut Worker<'_>,
        results: &mut Results<'_, '_>,
    ) {
        let (wants_lengths, is_timed) = (cases.recorder.format == Format::Lengths, cases.recorder.with_stats);
        results.for_each(
            #[inline(always)]
            |index, results| {
                // Both stay where they are made, since moving a case costs as much as reading it.
                if let Some(case) = &lines.plain_case(&self.text, index)
                    && self.domain.is_small(case)
                    && !is_timed
                    && let Ok(Answer { outcome, findings, .. }) = &worker.solver.solve(&self.domain, case)
                {
                    if wants_lengths && findings.is_none() && !self.is_doubted(case, outcome) {
                        results.count(Status::of(outcome));
                        return write_length(outcome, results.records());
                    }
                    let searched = Searched::new(&self.text, case, outcome, findings.as_deref());
                    return cases.record(lines.line(index), None, &searched, worker.solver.engine(), results);
                }
                cases.answer(index, worker, results);
            },
        );
    }

    fn answer_rows(&self, rows: &Rows<'_>, solver: &mut Solver<'_>, results: &mut Results<'_, '_>) {
        results.for_each(
            #[inline(always)]
            |index, results| {
                if let Some(case) = &self.text.plain_cells(rows.positions.get(index))
                    && self.domain.is_small(case)
                    && let Ok(Answer { outcome, .. }) = &solver.solve(&self.domain, case)
                    && !self.is_doubted(case, outcome)
                {
                    return (rows.take)(index, RowLength::of(outcome));
                }
                rows.answer(index, solver, results);
            },
        );
    }
}
