//! One case.

use std::any::Any;
use std::ops::ControlFlow;
use std::time::Duration;

use fewest_engine::{Answer, Effort, Engine, Settings, Solver};
use fewest_formats::picture::Palette;
use fewest_formats::record::{Format, Origin, Record, Recorder, Searched, Status, write_answer};
use fewest_formats::{AnyCase, Fault};
use fewest_space::platform::Instant;
use fewest_space::{Findings, Outcome, Solution};

use crate::guide::{self, Guide, SharedCase};
use crate::joined::AnyAnswer;
use crate::pipeline::Results;
use crate::{CaseInput, Exit, Failure, Puzzle, Result};

impl Puzzle {
    /// Solves one case.
    pub fn solve(&self, input: CaseInput<'_>, engine: &Engine) -> Result<Solved<'_>> {
        let (id, case) = self.read_case(input, engine)?;
        let named = self.with_scratch(engine, || format!("solve {}", self.joined.text().spell(&*case)))?;
        self.solve_named((id, case), &mut named.as_ref().unwrap_or(engine).solver())
    }

    /// The same with beams that follow `guide`.
    pub fn solve_guided(
        &self,
        input: CaseInput<'_>,
        guide: Guide<'_>,
        engine: &Engine,
    ) -> Result<Solved<'_>> {
        let ((id, case), began, mut text) = (self.read_case(input, engine)?, Instant::now(), Vec::new());
        self.joined.write_start(&*case, &mut text);
        let Settings { effort, count, hints, part, .. } = engine.settings();
        self.refuse_ambiguity("a guide")?;
        if *effort == Effort::Prove || *count || *hints || part.is_some() {
            return Err(Failure::usage(
                "a guide steers only the beams; give quick or within, and no count, hints or part",
            ));
        }
        guide::numbers(&text, &mut Vec::new())
            .ok_or_else(|| Failure::usage("a guide serves only puzzles whose cells are numbers"))?;
        let answer = self.joined.solve_guided(&mut engine.solver(), &*case, guide).map_err(Failure::usage)?;
        Ok(Solved { puzzle: self, id, case: case.into(), answer, elapsed: began.elapsed() })
    }

    /// The same on a worker of the pipeline.
    pub(crate) fn solve_among_others(
        &self,
        input: CaseInput<'_>,
        solver: &mut Solver<'_>,
        results: &mut Results<'_, '_>,
    ) -> Result<Solved<'_>> {
        let (id, case) = self.read_case(input, solver.engine())?;
        if !self.joined.is_small(&*case) {
            results.make_way();
        }
        self.solve_named((id, case), solver)
    }

    fn solve_named(
        &self,
        (id, case): (Option<String>, AnyCase),
        solver: &mut Solver<'_>,
    ) -> Result<Solved<'_>> {
        let resumes = !matches!(solver.engine().settings(), Settings { checkpoints: None, part: None, .. });
        let began = Instant::now();
        let answer = self.search(solver, &*case, resumes)?;
        let solved = Solved { puzzle: self, id, case: case.into(), answer, elapsed: began.elapsed() };
        if let Some(doubt) = solved.searched(false).doubt() {
            self.report_doubt(doubt, None, solver.engine());
        }
        Ok(solved)
    }
}

/// A case and its answer.
pub struct Solved<'p> {
    puzzle: &'p Puzzle,
    id: Option<String>,
    case: SharedCase,
    answer: AnyAnswer,
    elapsed: Duration,
}

impl Solved<'_> {
    pub(crate) fn searched(&self, with_stats: bool) -> Searched<'_> {
        self.puzzle.searched(&*self.case, &self.answer, with_stats.then_some(self.elapsed))
    }

    /// How it ended.
    pub fn status(&self) -> Status {
        self.searched(false).status()
    }

    /// How it ends a command.
    pub fn exit(&self) -> Exit {
        let searched = self.searched(false);
        if searched.unanswered().is_some() || searched.status() == Status::Limit {
            Exit::Limit
        } else {
            Exit::Answered
        }
    }

    /// The answer, with each move spelled.
    pub fn answer(&self) -> Answer<String> {
        let searched = self.searched(false);
        let mut names = searched.move_names();
        let outcome = match searched.outcome {
            Outcome::Solved { length, .. } => Outcome::Solved { length, moves: names.take() },
            other => other.map(|()| String::new()),
        };
        let findings = searched.findings.map(|findings| {
            let Findings { best, ending, solutions, counted, unanswered, .. } = *findings;
            let best = best.map(|best| Solution { length: best.length, moves: names.unwrap_or_default() });
            Box::new(Findings { best, ending, solutions, counted, hints: searched.hints, unanswered })
        });
        Answer { outcome, findings, algorithm: self.answer.algorithm, counters: self.answer.counters }
    }

    /// The fields of its record.
    pub fn record(&self, with_stats: bool) -> Record {
        self.searched(with_stats).into_record(self.id.clone())
    }

    /// Appends the record or, as text, the answer for people, with every step if a palette is given.
    pub fn write(&self, recorder: Recorder, steps: Option<Palette>, out: &mut Vec<u8>) {
        let (id, searched) = (self.id.as_deref(), self.searched(recorder.with_stats));
        match recorder.format {
            Format::Text => write_answer(id, &searched, steps, out),
            _ => recorder.write(Origin { id, ..Origin::default() }, Ok(&searched), out),
        }
    }

    /// Appends the moves of the solution, on one line.
    pub fn write_moves(&self, out: &mut Vec<u8>) {
        self.searched(false).write_moves(out);
    }

    /// The positions of a proved solution of at most `most` moves, with both ends. A maze has none.
    pub fn positions(&self, most: usize) -> Option<Vec<String>> {
        let (puzzle, mut last) = (&self.puzzle.joined, None::<SharedCase>);
        let spell = |case: &dyn Any| {
            let mut text = Vec::new();
            puzzle.write_start(case, &mut text);
            String::from_utf8_lossy(&text).into_owned()
        };
        let (places, searched) = (puzzle.places(&*self.case, &self.answer, most)?, self.searched(false));
        // Turns that are free are no moves of the search.
        searched
            .outcome
            .length()
            .zip(searched.move_names())
            .filter(|(_, names)| names.len() == places.len())?;
        let later = places.into_iter().map(|place| {
            let case = last.as_deref().map_or(&*self.case as &dyn Any, |case| case);
            let child = puzzle.children(case).swap_remove(place).1;
            spell(&**last.insert(child))
        });
        Some(std::iter::once(spell(&*self.case)).chain(later).collect())
    }

    /// An SVG picture of the solution.
    pub fn picture(&self) -> Result<String, Fault> {
        self.searched(false).picture(self.id.as_deref())
    }

    /// Calls `visit` with the same case under each of its solutions in turn, or with itself if it is not solved, until
    /// that breaks.
    pub fn for_each_solution<B>(
        &self,
        engine: &Engine,
        mut visit: impl FnMut(&Self) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let Some(length) = self.searched(false).outcome.length() else { return Ok(visit(self)) };
        let (budget, &Settings { timeout, wanted, .. }) = (engine.budget(), engine.settings());
        let budget = timeout.map_or(budget, |timeout| budget.at_most(timeout.saturating_sub(self.elapsed)));
        let (lengths, mut ending) =
            (length..=length.saturating_add(wanted.extra.unwrap_or(0)), ControlFlow::Continue(()));
        let solved = (&*self.case as _, &self.answer);
        let listed = self.puzzle.joined.for_each_solution(
            &mut engine.solver(),
            solved,
            (lengths, budget),
            &mut |answer| {
                ending = visit(&Self { id: self.id.clone(), case: self.case.clone(), answer, ..*self });
                if ending.is_break() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        listed.map(|()| ending).map_err(|limit| {
            let cause = match budget.is_interrupted() {
                true => "the search was interrupted".into(),
                false => format!("{} ran out", limit.name()),
            };
            Failure::new(Exit::Limit, format_args!("{cause} before all solutions were listed"))
        })
    }
}
