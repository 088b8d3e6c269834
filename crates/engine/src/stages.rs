//! Carries out the plan of a case.

use std::ops::ControlFlow::Break;
use std::time::Duration;

use fewest_space::{Detail, Event, Length, Limit, Outcome};

use crate::planner::{Means, Search, Stage, plan};
use crate::race::{self, Rival};
use crate::{Algorithm, Ida, Job, Problem, TableCost, Unsupported};

impl Job<'_> {
    /// Plans the searches of a case, and runs them until one ends it.
    pub(crate) fn solve<M>(&mut self, problem: &mut Problem<'_, M>) -> Result<Outcome<M>, Unsupported> {
        let table = problem.table.as_ref().ok();
        let (TableCost { case_cost, spent, .. }, key) =
            (table.map(|table| table.cost).unwrap_or_default(), table.map(|table| &table.key));
        if self.streak.key.as_ref() != key {
            (self.streak.key, self.streak.work) = (key.cloned(), 0);
        }
        self.streak.work += case_cost.unwrap_or(0);
        self.demand =
            self.streak.work.max(self.engine.expected_cases().saturating_mul(case_cost.unwrap_or(0)));
        self.demand = self.demand.max(spent);
        if self.prior.checkpoint.is_some_and(|checkpoint| checkpoint.is_asked_for())
            && let Err(reason) = problem.heuristic
        {
            return Err(Unsupported { algorithm: Algorithm::Ida, reason, instead: Algorithm::Auto });
        }
        let mut plan = plan(
            problem,
            self.algorithm,
            Means {
                memory: self.budget.memory().total(),
                demand: self.demand,
                coming: self.engine.coming_cases(),
            },
        )?;
        if self.prior.has_scratch {
            plan.prefer_disk(problem.best_blind);
        }
        self.budget.report(Event::Planned(&plan));
        let outcome = self.run_stages(&plan.stages, problem);
        self.streak.work += if case_cost.is_none() { self.counters.expanded } else { 0 };
        Ok(outcome)
    }

    fn run_stages<M>(&mut self, stages: &[Stage], problem: &mut Problem<'_, M>) -> Outcome<M> {
        let (mut tried, mut proved) = (None::<Rival>, 0);
        for &stage in stages {
            let rival = |search| {
                tried.filter(|tried| tried.search == search).unwrap_or(Rival {
                    search,
                    states: 0,
                    lower_bound: 0,
                })
            };
            let outcome = match stage {
                Stage::Try(search, states) => {
                    let rival = tried.insert(rival(search));
                    let Break(outcome) = rival.turn(states, problem, self) else {
                        (proved, self.algorithm) = (proved.max(rival.lower_bound), search.into());
                        continue;
                    };
                    outcome
                }
                Stage::Prove => match problem.prove(self) {
                    Some(proof) => Outcome::Unsolvable(proof),
                    None => continue,
                },
                Stage::TableInTime => {
                    let whole = self.budget;
                    self.budget = whole.halved();
                    let outcome = self.search(Search::Table, problem);
                    self.budget = whole;
                    match outcome {
                        Outcome::Stopped { limit: Limit::Time, .. } => continue,
                        outcome => {
                            self.streak.work = self
                                .streak
                                .work
                                .max(problem.table.as_ref().map_or(0, |table| table.cost.price));
                            outcome
                        }
                    }
                }
                Stage::Guess(time) => match problem.only_length.filter(|&length| self.guess(length, time)) {
                    Some(lower_bound) => Outcome::Stopped { limit: Limit::Length, lower_bound },
                    None => continue,
                },
                Stage::Duel(blind) => race::duel(problem, rival(blind), self),
                Stage::Run(search) => self.search(search, problem),
                Stage::OnDisk(blind) => {
                    self.budget.scratch = self.engine.settings.scratch.as_deref();
                    let outcome = self.search(Search::Blind(blind), problem);
                    self.budget.scratch = None;
                    outcome
                }
                Stage::Ida => {
                    self.algorithm = Algorithm::Ida;
                    let mut ida = Ida::new(self, false);
                    loop {
                        if let Some(outcome) = problem.ida(&mut ida) {
                            break outcome;
                        }
                    }
                }
                Stage::Race { blind, with_a_star } => race::run(
                    problem,
                    rival(blind),
                    with_a_star.then(|| rival(Search::AStar).or_credited()),
                    self,
                ),
            };
            match outcome.at_least(proved) {
                Outcome::Stopped { limit: Limit::Memory, lower_bound } => proved = lower_bound,
                outcome => return outcome,
            }
        }
        Outcome::Stopped { limit: Limit::Memory, lower_bound: proved }
    }

    /// Whether the incumbent comes to have this length in time, which is then the answer.
    fn guess(&mut self, length: Length, time: Duration) -> bool {
        let incumbent = self.prior.incumbent.filter(|_| self.budget.detail != Detail::Canonical);
        incumbent.is_some_and(|incumbent| {
            self.counters += incumbent.improve(length, 1.0, &self.budget.halved().at_most(time));
            incumbent.upper() == Some(length)
        })
    }

    fn search<M>(&mut self, search: Search, problem: &mut Problem<'_, M>) -> Outcome<M> {
        self.algorithm = search.into();
        problem.search(search, self)
    }
}
