//! One case.

use std::path::Path;
use std::time::Duration;

use fewest_engine::{Answer, Domain, Engine, Settings};
use fewest_formats::cases::{Single, read_line, read_single};
use fewest_formats::picture::Palette;
use fewest_formats::record::{
    Format, Origin, Recorder, Searched, Stats, Status, drawn_moves, headline, write_answer,
};
use fewest_formats::text::{decode, tidy};
use fewest_formats::{Fault, Named, OwnFormat, Reading, Source, Spelling};
use fewest_space::platform::Instant;
use fewest_space::{Findings, Limit, Outcome, Solution};

use crate::puzzle::Typed;
use crate::{Exit, Failure, Result, located};

/// A file, or other text.
pub struct NamedSource<'a> {
    /// What messages call it, or nothing.
    pub name: String,
    /// Its bytes.
    pub source: Source<'a>,
    /// Whether a read may wait, as on a pipe.
    pub may_wait: bool,
}

impl<'a> NamedSource<'a> {
    /// Text that has no name.
    pub fn of_text(text: &'a str) -> Self {
        Self { name: String::new(), source: Box::new(text.as_bytes()), may_wait: false }
    }
}

/// The ways to give one case.
pub enum CaseInput<'a> {
    /// A start, and perhaps a goal.
    Parts(&'a str, Option<&'a str>),
    /// Two words of a command line.
    Words(&'a str, &'a str),
    /// A line of a case file.
    Line(&'a str),
    /// A file that holds one case.
    File(NamedSource<'a>),
}

impl<'a> CaseInput<'a> {
    /// A start and a goal or, without a goal, perhaps all that a file holds.
    pub fn of_text(start: &'a str, goal: Option<&'a str>) -> Self {
        if goal.is_none() && start.trim().contains(['\n', '\r']) {
            Self::File(NamedSource::of_text(start))
        } else {
            Self::Parts(start, goal)
        }
    }
}

/// A case and its answer.
pub trait Solved {
    /// How it ended.
    fn status(&self) -> Status;

    /// How it ends a command.
    fn exit(&self) -> Exit;

    /// The answer, with each move spelled.
    fn answer(&self) -> Answer<String>;

    /// Appends the record or, as text, the answer for people, with every step if a palette is given.
    fn write(&self, recorder: Recorder, steps: Option<Palette>, out: &mut Vec<u8>);

    /// Calls `visit` with the same case under each of its shortest solutions in move order, or with itself if it
    /// is not solved.
    fn for_each_solution(
        &mut self,
        engine: &Engine,
        visit: &mut dyn FnMut(&dyn Solved) -> Result<()>,
    ) -> Result<()>;

    /// The moves of the solution, on one line.
    fn write_moves(&self, out: &mut Vec<u8>);

    /// An SVG picture of the solution.
    fn picture(&self) -> Result<String, Fault>;
}

struct Answered<'p, D, T: Spelling> {
    domain: &'p D,
    text: &'p T,
    id: Option<String>,
    case: T::Case,
    answer: Answer<T::Move>,
    elapsed: Duration,
    heuristic: Option<&'static str>,
}

/// An answer as a record wants it. It has statistics if its time is given.
#[inline(always)]
pub(crate) fn searched<'a, T: Spelling>(
    case: &'a T::Case,
    answer: &'a Answer<T::Move>,
    elapsed: Option<Duration>,
    heuristic: Option<&'static str>,
) -> Searched<'a, T> {
    let stats =
        |elapsed| Stats { algorithm: answer.algorithm.name(), heuristic, counters: answer.counters, elapsed };
    Searched {
        case,
        outcome: &answer.outcome,
        findings: answer.findings.as_deref(),
        stats: elapsed.map(stats),
    }
}

impl<D, T: Spelling> Answered<'_, D, T> {
    fn searched(&self, with_stats: bool) -> Searched<'_, T> {
        searched(&self.case, &self.answer, with_stats.then_some(self.elapsed), self.heuristic)
    }
}

impl<D: Domain, T: Spelling<Case = D::Case, Move = D::Move>> Solved for Answered<'_, D, T> {
    fn for_each_solution(
        &mut self,
        engine: &Engine,
        visit: &mut dyn FnMut(&dyn Solved) -> Result<()>,
    ) -> Result<()> {
        let budget = engine.budget();
        let budget = engine
            .settings()
            .timeout
            .map_or(budget, |timeout| budget.at_most(timeout.saturating_sub(self.elapsed)));
        let stopped = |limit: Limit| {
            let cause = match budget.is_interrupted() {
                true => "the search was interrupted".into(),
                false => format!("{} ran out", limit.name()),
            };
            Failure::new(Exit::Limit, format_args!("{cause} before all solutions were listed"))
        };
        let paths = engine.solver().paths(self.domain, &self.case, &self.answer, budget).map_err(stopped)?;
        let Some((paths, length)) = paths.zip(self.answer.outcome.length()) else { return visit(self) };
        paths.list().try_for_each(|moves| {
            budget.check_time().map_err(stopped)?;
            self.answer.outcome = Outcome::Solved { length, moves: Some(moves) };
            visit(self)
        })
    }

    fn status(&self) -> Status {
        self.searched(false).status()
    }

    fn exit(&self) -> Exit {
        let is_unanswered =
            self.answer.findings.as_ref().is_some_and(|findings| findings.unanswered.is_some());
        if is_unanswered || self.status() == Status::Limit { Exit::Limit } else { Exit::Answered }
    }

    fn answer(&self) -> Answer<String> {
        let names = |moves: &[T::Move]| self.text.move_names(&self.case, moves);
        let outcome = match self.answer.outcome {
            Outcome::Solved { length, ref moves } => {
                Outcome::Solved { length, moves: moves.as_deref().map(names) }
            }
            Outcome::Unsolvable(proof) => Outcome::Unsolvable(proof),
            Outcome::Stopped { limit, lower_bound } => Outcome::Stopped { limit, lower_bound },
        };
        let findings = self.answer.findings.as_deref().map(|findings| {
            Box::new(Findings {
                best: findings
                    .best
                    .as_ref()
                    .map(|best| Solution { length: best.length, moves: names(&best.moves) }),
                hints: findings.hints.as_ref().map(|hints| {
                    hints
                        .iter()
                        .map(|(step, left)| (names(std::slice::from_ref(step)).concat(), *left))
                        .collect()
                }),
                solutions: findings.solutions.clone(),
                ending: findings.ending,
                unanswered: findings.unanswered,
            })
        });
        Answer { outcome, findings, algorithm: self.answer.algorithm, counters: self.answer.counters }
    }

    fn write(&self, recorder: Recorder, steps: Option<Palette>, out: &mut Vec<u8>) {
        let (id, searched) = (self.id.as_deref(), self.searched(recorder.with_stats));
        match recorder.format {
            Format::Text => write_answer(self.text, id, searched, steps, out),
            _ => recorder.write(self.text, Origin { id, ..Origin::default() }, Ok(searched), out),
        }
    }

    fn write_moves(&self, out: &mut Vec<u8>) {
        self.text.write_moves(&self.case, self.searched(false).moves().unwrap_or_default(), out);
    }

    fn picture(&self) -> Result<String, Fault> {
        let caption = self.id.as_ref().map(|id| format!("{id}: ")).unwrap_or_default()
            + &headline(self.text, &self.searched(false));
        let moves = self.searched(false).moves().unwrap_or_default();
        let drawn = drawn_moves(self.text, &self.case, moves);
        let rest = (drawn.len() < moves.len()).then(|| format!("; the first {} are drawn", drawn.len()));
        self.text.picture(&self.case, drawn, &(caption + &rest.unwrap_or_default()))
    }
}

impl<D: Domain, T: Reading<Case = D::Case, Move = D::Move>> Typed<D, T> {
    pub(crate) fn solve_one<'p>(
        &'p self,
        input: CaseInput<'_>,
        engine: &Engine,
    ) -> Result<Box<dyn Solved + 'p>> {
        let ((id, case), began) = (self.read_case(input, engine)?, Instant::now());
        let answer = match engine.settings() {
            Settings { checkpoints: None, part: None, .. } => engine.solver().solve(&self.domain, &case)?,
            _ => self.resume(&mut engine.solver(), &case)?,
        };
        if let Some(doubt) = self.text.doubt(&case, Status::of(&answer.outcome) == Status::Unsolvable) {
            self.report_doubt(doubt, None, engine);
        }
        Ok(Box::new(Answered {
            domain: &self.domain,
            text: &self.text,
            id,
            case,
            answer,
            elapsed: began.elapsed(),
            heuristic: self.domain.heuristic_name(),
        }))
    }

    /// The name, if any, and the case.
    pub(crate) fn read_case(
        &self,
        input: CaseInput<'_>,
        engine: &Engine,
    ) -> Result<(Option<String>, T::Case)> {
        match (input, T::OWN_FORMAT) {
            (CaseInput::File(file), Some(format)) => first_entry(file, &format, engine),
            (CaseInput::File(NamedSource { name, source, .. }), None) => {
                let Single { line, named, doubt } = read_single(&self.text, self.text.as_case_lines(source))
                    .map_err(|error| Failure::reading(&name, error))?;
                let case = named.case.map_err(|fault| Failure::usage(located(&name, line, fault)))?;
                match doubt {
                    Some(doubt) => Err(Failure::usage(located(&name, line, doubt))),
                    None => Ok((named.id.map(Into::into), case)),
                }
            }
            (CaseInput::Words(first, second), _) if T::WORDS_MAKE_ONE_START => {
                self.read_case(CaseInput::Line(&self.text.line_of_words(first, second)?), engine)
            }
            (CaseInput::Words(start, goal), _) => self.read_case(CaseInput::Parts(start, Some(goal)), engine),
            (CaseInput::Line(text), None) if T::WORDS_MAKE_ONE_START && text.contains('\n') => {
                self.read_case(CaseInput::File(NamedSource::of_text(text)), engine)
            }
            (CaseInput::Parts(start, goal), _) => {
                Ok((None, self.text.case(&tidy(start), goal.map(tidy).as_deref())?))
            }
            (CaseInput::Line(line), _) => match read_line(&self.text, self.text.without_own_comment(line)) {
                Named { id, case: Ok(case) } => match self.text.doubt_about_lines(&[&tidy(line)]) {
                    Some(doubt) => Err(Failure::usage(doubt)),
                    None => Ok((id.map(Into::into), case)),
                },
                _ if Path::new(line).is_file() => Err(Failure::usage(format_args!(
                    "{line} is a file, not a position; put --file before it"
                ))),
                Named { case: Err(fault), .. } => Err(fault.into()),
            },
        }
    }
}

fn first_entry<C>(
    file: NamedSource<'_>,
    format: &OwnFormat<C>,
    engine: &Engine,
) -> Result<(Option<String>, C)> {
    let (name, noun, mut next) =
        (file.name, format.noun, (format.open)(file.source, engine.settings().search_memory()));
    let entry = next().map_err(|error| Failure::unreadable(&name, error))?;
    let whole = if name.is_empty() { "the text" } else { &name };
    let entry = entry.ok_or_else(|| Failure::usage(format_args!("{whole} holds no {noun}")))?;
    let case = entry.case.map_err(|(line, fault)| Failure::usage(located(&name, line, fault)))?;
    if let Some(second) = next().map_err(|error| Failure::unreadable(&name, error))? {
        let cause = format_args!("more follows the first {noun}; solve several with `fewest batch`");
        return Err(Failure::usage(located(&name, second.line, cause)));
    }
    Ok((Some(decode(&entry.name).into_owned()), case))
}
