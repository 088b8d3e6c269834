//! Cases that stand for several, any of which will do: one for each goal, and for each variant that the rules allow.
//!
//! This is compiled once, over puzzles that know nothing of it.

mod nearest;
mod text;

use std::any::Any;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use fewest_engine::tables::TableInfo;
use fewest_engine::{Checkpoint, Effort, Engine, Estimate, Solver, Unsupported};
use fewest_formats::cases::Chunk;
use fewest_formats::record::Searched;
use fewest_formats::{AnyText, typed};
use fewest_space::{Budget, Census, Length, Limit, Outcome};

use crate::generate::Target;
use crate::guide::{Guide, Place, SharedCase};
use crate::joined::{AnyAnswer, AnyPuzzle, Root};
use crate::many::Rows;
use crate::pipeline::{Results, Worker};
use crate::{Cases, Failure, Result};
use nearest::Chosen;

/// Why a case stands for several.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ambiguity {
    Goals,
    Variants,
}

impl Ambiguity {
    pub(crate) fn refusal(self, what: &str) -> Failure {
        Failure::usage(match self {
            Self::Goals => format!("{what} needs one goal; give --goal once"),
            Self::Variants => format!(
                "{what} needs one start and one goal, which free turns and moves that turn the whole puzzle do not leave; leave out --auf and such moves"
            ),
        })
    }
}

/// A puzzle for each goal.
pub(crate) struct Alternatives(pub(crate) Vec<Arc<dyn AnyPuzzle>>);

/// A case is a list of these.
#[derive(Clone)]
struct Alternative {
    puzzle: Arc<dyn AnyPuzzle>,
    case: SharedCase,
    /// Variants of one case have the same.
    goal: usize,
}

impl Alternative {
    /// A case whose only alternative is this one from another start.
    fn with_case(&self, case: SharedCase) -> SharedCase {
        Arc::new(vec![Self { case, ..self.clone() }])
    }
}

fn listed(case: &dyn Any) -> &[Alternative] {
    typed::<Vec<Alternative>>(case)
}

/// The calls that [`Ambiguity`] refuses are those of the first alternative.
impl AnyPuzzle for Alternatives {
    fn text(&self) -> &dyn AnyText {
        self
    }

    fn ambiguity(&self) -> Option<Ambiguity> {
        Some(if self.0.len() > 1 { Ambiguity::Goals } else { Ambiguity::Variants })
    }

    fn readings<'a>(&'a self, case: &'a dyn Any) -> Vec<(&'a dyn AnyText, &'a dyn Any)> {
        listed(case).iter().map(|each| (each.puzzle.text(), &*each.case as _)).collect()
    }

    fn is_small(&self, case: &dyn Any) -> bool {
        listed(case).iter().all(|each| each.puzzle.is_small(&*each.case))
    }

    fn heuristic_name(&self) -> Option<&'static str> {
        self.0[0].heuristic_name()
    }

    fn solve(&self, solver: &mut Solver<'_>, case: &dyn Any) -> Result<AnyAnswer, Unsupported> {
        nearest::solve(listed(case), solver.engine(), solver.engine().budget())
    }

    fn resume(
        &self,
        solver: &mut Solver<'_>,
        case: &dyn Any,
        _: Option<Arc<Checkpoint>>,
    ) -> Result<AnyAnswer, Unsupported> {
        self.solve(solver, case)
    }

    fn solve_within<'e>(&self, solver: &mut Solver<'e>, case: &dyn Any, budget: Budget<'e>) -> Outcome<()> {
        let plain = solver.engine().with(|settings| {
            (settings.algorithm, settings.effort) = (Default::default(), Effort::Prove);
            (settings.count, settings.hints) = (false, false);
        });
        let answer = nearest::solve(listed(case), &plain, budget).expect("`auto` serves every puzzle");
        self.searched(case, &answer).outcome
    }

    fn is_unsolvable<'e>(
        &self,
        solver: &mut Solver<'e>,
        case: &dyn Any,
        budget: Budget<'e>,
    ) -> Result<bool, Limit> {
        listed(case).iter().try_fold(true, |so_far, each| {
            Ok(so_far && each.puzzle.is_unsolvable(solver, &*each.case, budget)?)
        })
    }

    fn estimate(&self, solver: &mut Solver<'_>, case: &dyn Any) -> Result<Estimate, Unsupported> {
        self.0[0].estimate(solver, &*listed(case)[0].case)
    }

    fn explore(&self, root: Root<'_>, engine: &Engine) -> Result<Census<String>> {
        let Root::StartOf(case) = root else { return self.0[0].explore(root, engine) };
        let mut start = Vec::new();
        AnyPuzzle::write_start(self, &*case, &mut start);
        self.0[0].explore(Root::Position(Some(&String::from_utf8_lossy(&start))), engine)
    }

    fn explore_to_goal(&self, case: Option<&dyn Any>, engine: &Engine) -> Result<Census<String>> {
        self.0[0].explore_to_goal(case.map(|case| &*listed(case)[0].case as _), engine)
    }

    fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>> {
        let each = self.0.iter().map(|puzzle| puzzle.build_tables(engine));
        Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn children(&self, case: &dyn Any) -> Vec<(Length, SharedCase)> {
        let first = &listed(case)[0];
        first
            .puzzle
            .children(&*first.case)
            .into_iter()
            .map(|(cost, case)| (cost, first.with_case(case)))
            .collect()
    }

    fn named_children(&self, case: &dyn Any) -> Vec<(String, Length, SharedCase)> {
        let first = &listed(case)[0];
        let children = first.puzzle.named_children(&*first.case).into_iter();
        children.map(|(name, cost, case)| (name, cost, first.with_case(case))).collect()
    }

    fn write_start(&self, case: &dyn Any, out: &mut Vec<u8>) {
        self.0[0].write_start(&*listed(case)[0].case, out);
    }

    fn is_solved(&self, case: &dyn Any, engine: &Engine) -> bool {
        listed(case).iter().any(|each| each.puzzle.is_solved(&*each.case, engine))
    }

    fn places(&self, case: &dyn Any, answer: &AnyAnswer, most: usize) -> Option<Vec<Place>> {
        let Chosen { place, answer, .. } = typed(&*answer.whole);
        let Alternative { puzzle, case, .. } = &listed(case)[*place];
        puzzle.places(&**case, answer, most)
    }

    fn short_solution(
        &self,
        _: &dyn Any,
        _: Option<usize>,
        _: &Engine,
        _: &Budget<'_>,
    ) -> Option<Vec<Place>> {
        None
    }

    fn solve_guided(
        &self,
        solver: &mut Solver<'_>,
        case: &dyn Any,
        _: Guide<'_>,
    ) -> Result<AnyAnswer, Unsupported> {
        self.solve(solver, case)
    }

    fn searched<'a>(&'a self, case: &'a dyn Any, answer: &'a AnyAnswer) -> Searched<'a> {
        typed::<Chosen>(&*answer.whole).searched(listed(case))
    }

    fn for_each_solution<'e>(
        &self,
        solver: &mut Solver<'e>,
        (case, _): (&dyn Any, &AnyAnswer),
        within: (RangeInclusive<Length>, Budget<'e>),
        visit: &mut dyn FnMut(AnyAnswer) -> ControlFlow<()>,
    ) -> Result<(), Limit> {
        nearest::for_each_solution(listed(case), solver.engine(), within, visit)
    }

    fn refuses_longer(&self, case: &dyn Any) -> Option<&'static str> {
        self.0[0].refuses_longer(&*listed(case)[0].case)
    }

    fn with_target(
        &self,
        pieces: Option<&str>,
        engine: &Engine,
        generate: &mut dyn FnMut(Target<'_>) -> Result<()>,
    ) -> Result<()> {
        self.0[0].with_target(pieces, engine, generate)
    }

    fn answer_lines(
        &self,
        cases: &Cases<'_>,
        _: &Chunk,
        worker: &mut Worker<'_>,
        results: &mut Results<'_, '_>,
    ) {
        results.for_each(|index, results| cases.answer(index, worker, results));
    }

    fn answer_rows(&self, rows: &Rows<'_>, solver: &mut Solver<'_>, results: &mut Results<'_, '_>) {
        results.for_each(|index, results| rows.answer(index, solver, results));
    }
}
