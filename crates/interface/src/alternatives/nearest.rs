//! Finds the alternative that has the shortest solution, and joins the answers to the other questions.
//!
//! One goal may be near and another out of reach, so none is searched far beyond the bound that the others have proved.

use std::ops::{ControlFlow, RangeInclusive};

use fewest_engine::{Effort, Engine, Settings, Unsupported};
use fewest_formats::record::Searched;
use fewest_space::{Budget, ColdSort, Counters, Detail, Ending, Findings, Hints, Length, Limit, Outcome};

use super::Alternative;
use crate::joined::AnyAnswer;

/// A smaller search says nothing of how the work grows.
const TELLING_NODES: u64 = 20_000;
/// A space that is still so cheap at this depth grows slowly.
const TELLING_LENGTH: Length = 64;

/// The answer of one alternative, and what the others change in it.
pub(super) struct Chosen {
    pub(super) place: usize,
    pub(super) answer: AnyAnswer,
    /// What is proved, if that is less than the alternative's own answer says.
    stopped: Option<(Limit, Length, Ending)>,
    findings: Option<Findings<()>>,
    hints: Option<Hints<String>>,
}

impl Chosen {
    fn new(place: usize, answer: AnyAnswer) -> Self {
        Self { place, answer, stopped: None, findings: None, hints: None }
    }

    fn into_any(self, counters: Counters) -> AnyAnswer {
        AnyAnswer { algorithm: self.answer.algorithm, counters, whole: Box::new(self) }
    }

    pub(super) fn searched<'a>(&'a self, all: &'a [Alternative]) -> Searched<'a> {
        let mut searched = all[self.place].searched(&self.answer);
        if let Some(findings) = &self.findings {
            (searched.findings, searched.hints) = (Some(findings.clone().into()), self.hints.clone());
        }
        if let Some((limit, lower_bound, ending)) = self.stopped {
            searched.stop(limit, lower_bound, ending);
        }
        searched
    }
}

/// How far the search of one alternative has come.
#[derive(Default)]
struct Standing {
    answer: Option<AnyAnswer>,
    /// It is `Length::MAX` where there is no solution.
    lower: Length,
    upper: Option<Length>,
    /// What ended it for good before its bounds met.
    ending: Option<(Limit, Ending)>,
    /// The searches in a row that took less than twice the one before.
    slow_steps: u32,
}

impl Alternative {
    fn searched<'a>(&'a self, answer: &'a AnyAnswer) -> Searched<'a> {
        self.puzzle.searched(&*self.case, answer)
    }

    /// Solves it within the time of `budget`, with no other question unless `adjust` asks one.
    fn solve(
        &self,
        engine: &Engine,
        budget: &Budget<'_>,
        adjust: impl FnOnce(&mut Settings),
    ) -> Result<AnyAnswer, Unsupported> {
        let engine = engine.with(|settings| {
            (settings.count, settings.hints, settings.timeout) = (false, false, budget.time_left());
            settings.detail = budget.detail;
            adjust(settings);
        });
        self.puzzle.solve(&mut engine.solver(), &*self.case)
    }
}

impl Standing {
    fn take(&mut self, alternative: &Alternative, answer: AnyAnswer, is_last: bool) {
        let Searched { outcome, findings, .. } = alternative.searched(&answer);
        let (best, ending) =
            findings.map_or((None, Ending::Limit), |findings| (findings.best, findings.ending));
        (self.lower, self.upper, self.ending) = match outcome {
            Outcome::Solved { length, .. } => (length, Some(length), None),
            Outcome::Unsolvable(_) => (Length::MAX, None, None),
            Outcome::Stopped { limit, lower_bound } => {
                let is_final = is_last || limit != Limit::Length || lower_bound <= self.lower;
                (
                    lower_bound.max(self.lower),
                    best.map(|best| best.length),
                    is_final.then_some((limit, ending)),
                )
            }
        };
        let (nodes, before) =
            (answer.counters.generated, self.answer.as_ref().map_or(0, |last| last.counters.generated));
        let is_slow = (nodes >= TELLING_NODES || self.lower > TELLING_LENGTH) && nodes <= 2 * before;
        (self.slow_steps, self.answer) = (if is_slow { self.slow_steps + 1 } else { 0 }, Some(answer));
    }
}

/// The answer of the alternative that is nearest, under the settings of `engine`.
pub(super) fn solve(
    all: &[Alternative],
    engine: &Engine,
    budget: Budget<'_>,
) -> Result<AnyAnswer, Unsupported> {
    let (mut standings, mut counters) =
        (Vec::from_iter(all.iter().map(|_| Standing::default())), Counters::default());
    let (effort, wants_first) = (engine.settings().effort, budget.detail == Detail::Canonical);
    let budget = effort.timed(budget);
    loop {
        let best = standings.iter().filter_map(|standing| standing.upper).min();
        let most = best.map(|best| best.checked_sub((!wants_first).into())).unwrap_or(Some(Length::MAX));
        let is_open = |&place: &usize| {
            let Standing { answer, lower, upper, ending, .. } = &standings[place];
            let may_gain =
                most.is_some_and(|most| *lower <= most && *lower < Length::MAX) && *upper != Some(*lower);
            ending.is_none() && may_gain && (answer.is_none() || budget.check_length(*lower).is_ok())
        };
        let open: Vec<usize> = (0..all.len()).filter(is_open).collect();
        let is_enough = matches!((effort, best), (Effort::Enough(enough), Some(best)) if best <= enough);
        let Some(&place) = open.iter().min_by_key(|&&place| standings[place].lower).filter(|_| !is_enough)
        else {
            break;
        };
        let (alternative, standing) = (&all[place], &mut standings[place]);
        let is_whole =
            open.len() == 1 || effort != Effort::Prove || alternative.puzzle.is_small(&*alternative.case);
        let step = standing.lower.saturating_add((1 << (standing.slow_steps / 2).min(62)) - 1);
        let limits =
            [budget.max_length, most.filter(|&most| most < Length::MAX), (!is_whole).then_some(step)];
        let share =
            budget.time_left().filter(|_| effort != Effort::Prove).map(|left| left / open.len() as u32);
        let answer =
            alternative.solve(engine, &share.map_or(budget, |share| budget.at_most(share)), |settings| {
                settings.max_length = limits.into_iter().flatten().min();
            })?;
        counters += answer.counters;
        standing.take(alternative, answer, effort != Effort::Prove);
    }
    let lower = standings.iter().map(|standing| standing.lower).min().unwrap_or(0);
    let first_moves = |place: usize| {
        let Alternative { puzzle, case, .. } = &all[place];
        standings[place]
            .answer
            .as_ref()
            .filter(|_| wants_first)
            .and_then(|answer| puzzle.places(&**case, answer, usize::MAX))
    };
    let rank = |&place: &usize| {
        let Standing { answer, lower, upper, .. } = &standings[place];
        (answer.is_none(), upper.unwrap_or(Length::MAX), *upper != Some(*lower), *lower, first_moves(place))
    };
    let place = (0..all.len()).min_by_key(rank).unwrap_or(0);
    let (upper, is_solved) = (standings[place].upper, standings[place].upper == Some(standings[place].lower));
    // A tie that is not ruled out may come first in move order.
    let is_in_the_way =
        |standing: &&Standing| upper.is_none_or(|upper| standing.lower < upper + Length::from(wants_first));
    let endings = || standings.iter().filter(is_in_the_way).filter_map(|standing| standing.ending);
    let met = endings().find(|&(limit, ending)| limit != Limit::Length && ending != Ending::Bounded);
    let is_proved = met.is_none() && (is_solved && upper == Some(lower) || lower == Length::MAX);
    let is_content = upper.is_some_and(|upper| effort.accepts(upper, lower));
    let (limit, ending) = met.unwrap_or((Limit::Length, Ending::Limit));
    let mut chosen =
        Chosen::new(place, standings[place].answer.take().expect("the first alternative is always searched"));
    if !is_proved {
        chosen.stopped = Some((limit, lower, if is_content { Ending::Bounded } else { ending }));
    } else if engine.settings().count || engine.settings().hints {
        let mut findings = Findings { counted: engine.settings().wanted, ..Findings::default() };
        findings.unanswered =
            answer_questions(all, (upper, engine, budget), &mut findings, &mut chosen.hints).err();
        chosen.findings = Some(findings);
    }
    Ok(chosen.into_any(counters))
}

/// The limit that left an answer without its length, count or hints.
fn limit_of(searched: &Searched<'_>) -> Option<Limit> {
    if let Outcome::Stopped { limit, .. } = searched.outcome { Some(limit) } else { searched.unanswered() }
}

/// Each alternative that has a solution of at most `most`, with its answer and its length.
fn within(
    all: &[Alternative],
    most: Length,
    engine: &Engine,
    budget: &Budget<'_>,
) -> Result<Vec<(usize, AnyAnswer, Length)>, Limit> {
    let mut near = Vec::new();
    for (place, alternative) in all.iter().enumerate() {
        let answer = alternative
            .solve(engine, budget, |settings| settings.max_length = Some(most))
            .map_err(|_| Limit::Memory)?;
        match alternative.searched(&answer).outcome {
            Outcome::Solved { length, .. } => near.push((place, answer, length)),
            Outcome::Stopped { limit, lower_bound } if lower_bound <= most => return Err(limit),
            _ => {}
        }
    }
    Ok(near)
}

fn answer_questions(
    all: &[Alternative],
    (length, engine, budget): (Option<Length>, &Engine, Budget<'_>),
    findings: &mut Findings<()>,
    hints: &mut Option<Hints<String>>,
) -> Result<(), Limit> {
    let &Settings { count, wanted, .. } = engine.settings();
    if let Some(length) = length.filter(|_| count) {
        let near = within(all, length, engine, &budget)?;
        if let ([(only, ..)], None) = (&near[..], wanted.extra) {
            let answer = all[*only]
                .solve(engine, &budget, |settings| settings.count = true)
                .map_err(|_| Limit::Memory)?;
            let searched = all[*only].searched(&answer);
            limit_of(&searched).map_or(Ok(()), Err)?;
            findings.solutions = searched.findings.and_then(|findings| findings.solutions);
        } else {
            // One sequence may reach two goals, so the counts do not add.
            let (lengths, mut total) = (length..=length.saturating_add(wanted.extra.unwrap_or(0)), 0_u64);
            for_each_solution(all, engine, (lengths, budget), &mut |_| {
                total += 1;
                ControlFlow::Continue(())
            })?;
            findings.solutions = Some(total.into());
        }
    } else if count {
        findings.solutions = Some(0_u8.into());
    }
    let mut least: Option<Hints<String>> = None;
    for alternative in all.iter().filter(|_| engine.settings().hints) {
        let ask = |settings: &mut Settings| (settings.hints, settings.max_length) = (true, None);
        let answer = alternative.solve(engine, &budget, ask).map_err(|_| Limit::Memory)?;
        let searched = alternative.searched(&answer);
        limit_of(&searched).map_or(Ok(()), Err)?;
        let own = searched.hints.unwrap_or_default();
        for ((_, left), (_, other)) in least.get_or_insert_with(|| own.clone()).iter_mut().zip(own) {
            *left = left.iter().copied().chain(other).min();
        }
    }
    *hints = least;
    Ok(())
}

/// Gives `visit` the solutions of all alternatives, shortest first and then in move order. The lengths begin at the least.
pub(super) fn for_each_solution(
    all: &[Alternative],
    engine: &Engine,
    (lengths, budget): (RangeInclusive<Length>, Budget<'_>),
    visit: &mut dyn FnMut(AnyAnswer) -> ControlFlow<()>,
) -> Result<(), Limit> {
    let (shortest, budget) = (*lengths.start(), Budget { detail: Detail::Moves, ..budget });
    for length in lengths {
        let (mut found, mut lease, mut is_full) = (Vec::new(), budget.memory().empty_lease(), false);
        for (place, answer, _) in within(all, length, engine, &budget)? {
            let (Alternative { puzzle, case, goal }, mut solver) = (&all[place], engine.solver());
            let budget = Budget { deadline: budget.deadline, ..engine.budget() };
            puzzle.for_each_solution(
                &mut solver,
                (&**case, &answer),
                (length..=length, budget),
                &mut |answer| {
                    let names = all[place].searched(&answer).move_names().unwrap_or_default();
                    let others = || all.iter().filter(|other| other.goal != *goal && length > shortest);
                    let is_met = |count: usize| others().any(|other| other.reaches_goal(&names[..count]));
                    if !(0..names.len()).any(is_met) {
                        found.push((puzzle.places(&**case, &answer, usize::MAX), names, place, answer));
                    }
                    is_full = lease
                        .grow_to(
                            found.len() as u64
                                * (400 + 100 * found.last().map_or(0, |last| last.1.len()) as u64),
                        )
                        .is_err();
                    if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            )?;
            (!is_full).then_some(()).ok_or(Limit::Memory)?;
        }
        found.cold_sort_by(|one, other| (&one.0, &one.1).cmp(&(&other.0, &other.1)));
        found.dedup_by(|later, earlier| later.1 == earlier.1);
        for (.., place, answer) in found {
            let (counters, mut chosen) = (answer.counters, Chosen::new(place, answer));
            chosen.stopped = (length > shortest).then_some((Limit::Length, shortest, Ending::Bounded));
            if visit(chosen.into_any(counters)).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

impl Alternative {
    /// Puzzles write their moves apart by spaces, or run together.
    fn reaches_goal(&self, names: &[String]) -> bool {
        [names.join(" "), names.concat()]
            .iter()
            .any(|moves| self.puzzle.text().replay(&*self.case, moves).is_ok())
    }
}
