//! The questions that follow a length: how many solutions have it, which they are, and what each first move leaves.
//!
//! Each is answered by solving more cases, or by a plain search, so no pruning of equal sequences touches it.

use std::ops::{ControlFlow, RangeInclusive};

use fewest_space::{BigUint, Budget, Detail, Hints, Length, Limit, Outcome, Solution};
use foldhash::HashMap;

use crate::longer::{Visit, Walk};
use crate::{Algorithm, Answer, COUNTABLE, Child, Domain, Job, Paths, Problem, Solvability, Solver};

impl<'e> Solver<'e> {
    /// Adds the count and the hints that the settings ask for.
    pub(crate) fn answer_questions<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        answer: &mut Answer<D::Move>,
        budget: Budget<'e>,
    ) {
        if let Outcome::Stopped { .. } = answer.outcome {
            return;
        }
        let settings = self.engine().settings();
        let mut ask = || {
            if settings.count {
                let count = match (settings.wanted.extra, answer.outcome.length()) {
                    (Some(extra), Some(length)) => {
                        let mut count = 0_u64;
                        let lengths = length..=length.saturating_add(extra);
                        self.for_each_solution(domain, case, answer, (lengths, budget), &mut |_| {
                            count += 1;
                            ControlFlow::Continue(())
                        })?;
                        count.into()
                    }
                    _ => {
                        self.paths(domain, case, answer, budget)?.map_or(BigUint::ZERO, |paths| paths.count())
                    }
                };
                (answer.findings_mut().solutions, answer.findings_mut().counted) =
                    (Some(count), settings.wanted);
            }
            if settings.hints {
                answer.findings_mut().hints =
                    Some(self.hints(domain, case, answer.outcome.length(), budget)?);
            }
            Ok(())
        };
        let ending = ask();
        answer.findings_mut().unanswered = ending.err();
    }

    /// Gives `visit` the solutions that the settings want, shortest first and then in move order. With extra moves, they
    /// are those of some lengths.
    pub fn for_each_solution<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        answer: &Answer<D::Move>,
        (lengths, budget): (RangeInclusive<Length>, Budget<'e>),
        visit: Visit<'_, D::Move>,
    ) -> Result<(), Limit> {
        let (Some(length), wanted) = (answer.outcome.length(), self.engine().settings().wanted) else {
            return Ok(());
        };
        if wanted.extra.is_some() {
            return Walk::new(self, domain, case, length, budget).list(lengths, wanted.up_to_order, visit);
        }
        for moves in self.paths(domain, case, answer, budget)?.into_iter().flat_map(Paths::list) {
            budget.check_time()?;
            if visit(Solution { length, moves }).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The shortest solutions of a case, if its answer is that it is solved: all, or the first of each order.
    pub fn paths<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        answer: &Answer<D::Move>,
        budget: Budget<'e>,
    ) -> Result<Option<Paths<D::Move>>, Limit> {
        match self.all_paths(domain, case, answer, budget)? {
            Some(paths) if self.engine().settings().wanted.up_to_order => {
                paths.up_to_order(&|one, other| domain.are_exchanged(one, other), &budget).map(Some)
            }
            paths => Ok(paths),
        }
    }

    fn all_paths<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        answer: &Answer<D::Move>,
        budget: Budget<'e>,
    ) -> Result<Option<Paths<D::Move>>, Limit> {
        let Some(length) = answer.outcome.length() else { return Ok(None) };
        // What a table or IDA* has solved, it solves a child of for less than a ball costs.
        let suits = !matches!(answer.algorithm, Algorithm::Ida | Algorithm::Table) || domain.has_free_moves();
        let search = |problem: &mut Problem<'_, D::Move>, job: &mut Job<'_>| {
            Some(problem.paths.as_ref().filter(|_| suits || problem.prefers_paths)?(length, &job.budget))
        };
        if let Some(Some(paths)) = self.inspect(domain, case, budget, search)
            && (paths.is_ok() || domain.forced_move(case).is_some() || domain.has_free_moves())
        {
            return paths.map(Some);
        }
        // With each case goes one of its solutions, last move first, if that is known.
        let backwards = |outcome: &Outcome<D::Move>| {
            Vec::from_iter(outcome.moves().unwrap_or_default().iter().rev().cloned())
        };
        let detail = if answer.algorithm == Algorithm::Ida { Detail::Moves } else { Detail::Length };
        // A child is known by its length or by a bound on it.
        let mut lengths = HashMap::<D::Key, Result<Length, Length>>::default();
        let start = (case.clone(), backwards(&answer.outcome));
        let paths = Paths::new(start, length, &budget, |(case, solution), left, visit| {
            for Child { step, cost, case, key } in if left > 0 { domain.children(case) } else { Vec::new() } {
                let Some(left) = left.checked_sub(cost) else { continue };
                let (known, solution) = match (lengths.get(&key), solution.split_last()) {
                    (Some(&known), _) if known.is_ok() || known > Err(left) => (known, Vec::new()),
                    (_, Some((first, rest))) if D::are_same(first, &step) == Some(true) => {
                        (Ok(left), rest.to_vec())
                    }
                    // A child is never nearer than `left`.
                    _ => match self.solve_from(
                        domain,
                        &case,
                        left,
                        Budget { max_length: Some(left), detail, ..budget },
                    ) {
                        ref solved @ Outcome::Solved { length, .. } => (Ok(length), backwards(solved)),
                        Outcome::Stopped { limit, lower_bound } if lower_bound <= left => return Err(limit),
                        Outcome::Stopped { lower_bound, .. } => (Err(lower_bound), Vec::new()),
                        Outcome::Unsolvable(_) => (Err(Length::MAX), Vec::new()),
                    },
                };
                lengths.insert(key.clone(), known);
                if known == Ok(left) {
                    visit(step, left, key, (case, solution));
                }
            }
            Ok(())
        });
        paths.map(Some)
    }

    fn hints<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        length: Option<Length>,
        budget: Budget<'e>,
    ) -> Result<Hints<D::Move>, Limit> {
        if let Some(step) = domain.forced_move(case) {
            return Ok(vec![(step, length.map(|length| length - 1))]);
        }
        let budget = Budget { max_length: None, detail: Detail::Length, ..budget };
        let hint = |child: Child<D>| match length.map(|_| self.solve_within(domain, &child.case, budget)) {
            Some(Outcome::Stopped { limit, .. }) => Err(limit),
            outcome => Ok((child.step, outcome.and_then(|outcome| outcome.length()))),
        };
        domain.children(case).into_iter().map(hint).collect()
    }

    /// Whether a case is proved to have no solution, without a search of a large space.
    pub fn is_unsolvable<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        budget: Budget<'e>,
    ) -> Result<bool, Limit> {
        let verdict = |problem: &mut Problem<'_, D::Move>, job: &mut Job<'_>| match problem.solvability {
            Solvability::Solvable => Some(false),
            Solvability::Provable { .. } if u128::from(problem.positions) > COUNTABLE => {
                Some(problem.prove(job).is_some())
            }
            _ => None,
        };
        if domain.obstacle(case).is_none()
            && let Some(Some(verdict)) = self.inspect(domain, case, budget, verdict)
        {
            return Ok(verdict);
        }
        match self.solve_within(domain, case, budget) {
            Outcome::Stopped { limit, .. } => Err(limit),
            outcome => Ok(outcome.length().is_none()),
        }
    }
}
