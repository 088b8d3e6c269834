//! Runs one case after another on one thread.

use std::any::Any;
use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};

use fewest_bidirectional::Bitset;
use fewest_ida::{Journal, Prediction};
use fewest_space::platform::{Instant, is_in_a_pool};
use fewest_space::{
    Approximator, Budget, Counters, Ending, Findings, Length, Limit, Memory, Outcome, Part, Solution, Wanted,
    lock,
};

use crate::incumbent::UpperBound;
use crate::{Algorithm, Domain, Effort, Engine, Key, Problem, Unsupported, effort};

/// The result of one case.
#[derive(Clone, Debug)]
pub struct Answer<M> {
    /// How it ended.
    pub outcome: Outcome<M>,
    /// The algorithm used. It is `Auto` only where the case needed no search.
    pub algorithm: Algorithm,
    /// The work done, table building left out.
    pub counters: Counters,
    /// What else was found, if anything.
    pub findings: Option<Box<Findings<M>>>,
}

impl<M> Answer<M> {
    /// An answer that took no search.
    #[inline(always)]
    pub(crate) fn at_once(outcome: Outcome<M>, algorithm: Algorithm) -> Self {
        Self { outcome, algorithm, counters: Counters::default(), findings: None }
    }

    /// What a search of one part proves: a solution is the shortest only of that part.
    fn of_part(mut self, part: Part) -> Self {
        let (limit, lower_bound) = match std::mem::replace(&mut self.outcome, Outcome::stopped(Limit::Length))
        {
            Outcome::Solved { length, moves } => {
                self.findings_mut().best = moves.map(|moves| Solution { length, moves });
                (Limit::Length, length)
            }
            Outcome::Unsolvable(_) => (Limit::Length, Part::NO_SOLUTION),
            Outcome::Stopped { limit, lower_bound } => (limit, lower_bound),
        };
        self.findings_mut().ending = Ending::Part(part);
        Self { outcome: Outcome::Stopped { limit, lower_bound }, ..self }
    }

    /// The findings, to add to.
    pub fn findings_mut(&mut self) -> &mut Findings<M> {
        self.findings.get_or_insert_default()
    }
}

/// One attempt at one case.
pub struct Job<'a> {
    /// What the cases of the run share.
    pub engine: &'a Engine,
    /// What it may use.
    pub budget: Budget<'a>,
    /// What it has done.
    pub counters: Counters,
    pub(crate) bitset: &'a mut Bitset,
    /// The states that cases with this goal have expanded, or plainly will.
    pub demand: u64,
    /// The algorithm asked for, and then the one that runs.
    pub(crate) algorithm: Algorithm,
    /// The share of the children in A*'s last turn that another path had reached before.
    pub(crate) transposition_rate: f64,
    pub(crate) streak: &'a mut Streak,
    pub(crate) prior: Prior<'a>,
}

/// What is known of a case from outside the search at hand.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prior<'a> {
    /// No solution is shorter.
    pub(crate) lower_bound: Length,
    /// What a long search may ask for a solution, which spares it its last iteration.
    pub(crate) incumbent: Option<&'a dyn UpperBound>,
    /// Where IDA* goes on from, and notes its place.
    pub(crate) checkpoint: Option<&'a Arc<dyn Journal>>,
    pub(crate) part: Option<Part>,
    /// Whether it is the case that the engine's scratch folder is for, and not one of its children.
    pub(crate) has_scratch: bool,
    /// Where IDA* puts what it predicts, if it is not to search.
    pub(crate) predictions: Option<&'a RefCell<Vec<Prediction>>>,
}

/// The work that an unbroken run of cases with one goal has taken.
#[derive(Default)]
pub(crate) struct Streak {
    pub(crate) key: Option<Key>,
    pub(crate) work: u64,
}

/// What outlives a case, and then a solver: the engine hands it to the next.
pub(crate) struct Workspace {
    bitset: Bitset,
    streak: Streak,
    scratch: Box<dyn Any + Send>,
}

impl Workspace {
    fn new(memory: &Memory) -> Box<Self> {
        Box::new(Self { bitset: Bitset::new(memory), streak: Streak::default(), scratch: Box::new(()) })
    }
}

type Attempt<'a, M> =
    dyn FnMut(&mut Job<'_>, &mut Box<dyn Any + Send>) -> Result<Outcome<M>, Unsupported> + 'a;

/// Solves cases, and keeps its buffers from one to the next.
pub struct Solver<'e> {
    engine: &'e Engine,
    workspace: Option<Box<Workspace>>,
}

impl Drop for Solver<'_> {
    fn drop(&mut self) {
        // A panic in a caller's puzzle may have left marks in the bitset.
        if !std::thread::panicking() {
            lock(&self.engine.shared.workspaces).extend(self.workspace.take());
        }
    }
}

impl<'e> Solver<'e> {
    pub(crate) fn new(engine: &'e Engine) -> Self {
        Self { engine, workspace: lock(&engine.shared.workspaces).pop() }
    }

    /// The engine.
    pub fn engine(&self) -> &'e Engine {
        self.engine
    }

    /// Solves a case on the engine's settings. It gains from being inlined into an accelerated loop.
    #[inline(always)]
    pub fn solve<D: Domain>(&mut self, domain: &D, case: &D::Case) -> Result<Answer<D::Move>, Unsupported> {
        let (settings, budget) = (&self.engine.settings, self.engine.budget());
        let is_plain = !settings.hints
            && settings.part.is_none()
            && matches!(settings.algorithm, Algorithm::Auto | Algorithm::Table);
        if is_plain && let Some(outcome) = self.look_up(domain, case, &budget) {
            let answer = Answer::at_once(outcome, Algorithm::Table);
            if !settings.count {
                return Ok(answer);
            } else if let Some(answer) = self.with_count_at_hand(domain, case, answer) {
                return Ok(answer);
            }
        }
        self.answer(domain, case, budget, None)
    }

    #[inline(always)]
    fn look_up<D: Domain>(
        &self,
        domain: &D,
        case: &D::Case,
        budget: &Budget<'_>,
    ) -> Option<Outcome<D::Move>> {
        domain.look_up(case, self.workspace.as_ref()?.scratch.downcast_ref()?, budget)
    }

    #[inline(never)]
    fn with_count_at_hand<D: Domain>(
        &self,
        domain: &D,
        case: &D::Case,
        mut answer: Answer<D::Move>,
    ) -> Option<Answer<D::Move>> {
        answer.outcome.length().filter(|_| self.engine.settings.wanted == Wanted::default())?;
        let count = domain.look_up_count(case, self.workspace.as_ref()?.scratch.downcast_ref()?)?;
        answer.findings_mut().solutions = Some(count.into());
        Some(answer)
    }

    #[inline(never)]
    pub(crate) fn answer<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        budget: Budget<'e>,
        checkpoint: Option<&Arc<dyn Journal>>,
    ) -> Result<Answer<D::Move>, Unsupported> {
        let settings = &self.engine.settings;
        let mut answer = self.spend(
            domain,
            case,
            settings.effort,
            budget,
            Prior {
                checkpoint,
                part: settings.part,
                has_scratch: settings.scratch.is_some(),
                ..Prior::default()
            },
        )?;
        if let Some(part) = settings.part {
            return Ok(answer.of_part(part));
        }
        if settings.count || settings.hints {
            self.answer_questions(domain, case, &mut answer, budget);
        }
        if budget.is_interrupted() && answer.findings_mut().ending == Ending::Limit {
            answer.findings_mut().ending = Ending::Interrupted;
        }
        Ok(answer)
    }

    /// Solves a case with other searches for short solutions than its domain's.
    pub fn solve_beside<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        approximator: Box<dyn Approximator<D::Move> + '_>,
    ) -> Result<Answer<D::Move>, Unsupported> {
        let (engine, settings) = (self.engine, &self.engine.settings);
        effort::spend(
            settings.effort,
            approximator,
            engine.budget(),
            &mut |budget, incumbent, lower_bound| {
                self.search(
                    domain,
                    case,
                    settings.algorithm,
                    budget,
                    Prior { lower_bound, incumbent, ..Prior::default() },
                )
            },
        )
    }

    /// What `look` makes of a case's problem, unless making that decides the case.
    pub(crate) fn inspect<D: Domain, R>(
        &mut self,
        domain: &D,
        case: &D::Case,
        budget: Budget<'e>,
        mut look: impl FnMut(&mut Problem<'_, D::Move>, &mut Job<'_>) -> R,
    ) -> Option<R> {
        let mut result = None;
        let _ =
            self.run::<D::Move>(Algorithm::Auto, (budget, Prior::default()), false, &mut |job, scratch| {
                result = domain
                    .problem(case, scratch_of::<D>(scratch), job)
                    .ok()
                    .map(|mut problem| look(&mut problem, job));
                Ok(Outcome::stopped(Limit::Length))
            });
        result
    }

    /// The outcome of `auto` within a budget that is already running.
    pub fn solve_within<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        budget: Budget<'e>,
    ) -> Outcome<D::Move> {
        self.solve_from(domain, case, 0, budget)
    }

    /// The same for a case that has no solution shorter than `lower_bound`.
    pub(crate) fn solve_from<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        lower_bound: Length,
        budget: Budget<'e>,
    ) -> Outcome<D::Move> {
        if let Some(outcome) = self.look_up(domain, case, &budget) {
            return outcome;
        }
        self.search(domain, case, Algorithm::Auto, budget, Prior { lower_bound, ..Prior::default() })
            .expect("`auto` serves every puzzle")
            .outcome
    }

    #[inline(never)]
    fn spend<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        effort: Effort,
        budget: Budget<'e>,
        prior: Prior<'_>,
    ) -> Result<Answer<D::Move>, Unsupported> {
        let (engine, algorithm) =
            (self.engine, if prior.part.is_some() { Algorithm::Ida } else { self.engine.settings.algorithm });
        let is_easy = effort == Effort::Prove && domain.is_small(case);
        let Some(approximator) = (!is_easy).then(|| domain.approximator(case, engine)).flatten() else {
            return self.search(domain, case, algorithm, budget, prior);
        };
        effort::spend(effort, approximator, budget, &mut |budget, incumbent, lower_bound| {
            self.search(domain, case, algorithm, budget, Prior { lower_bound, incumbent, ..prior })
        })
    }

    #[inline(never)]
    pub(crate) fn search<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        algorithm: Algorithm,
        budget: Budget<'e>,
        prior: Prior<'_>,
    ) -> Result<Answer<D::Move>, Unsupported> {
        if let Some(proof) = domain.obstacle(case) {
            return Ok(Answer::at_once(Outcome::Unsolvable(proof), algorithm));
        }
        if domain.heuristic_name().is_some()
            && !matches!(algorithm, Algorithm::Auto | Algorithm::Ida | Algorithm::AStar)
        {
            return Err(Unsupported {
                algorithm,
                reason: "a heuristic is named, which it would not use",
                instead: Algorithm::AStar,
            });
        }
        // Code that waits for its pool also waits for cases that wait for this one.
        let may_hold_others = !(D::MAY_WAIT_FOR_POOL && is_in_a_pool());
        let mut answer = self.run(algorithm, (budget, prior), may_hold_others, &mut |job, scratch| {
            if algorithm == Algorithm::Baseline {
                return Ok(domain.baseline(case, &job.budget, &mut job.counters));
            }
            domain.problem(case, scratch_of::<D>(scratch), job).map_or_else(Ok, |mut problem| {
                match domain.heuristic_name().map(|_| &problem.heuristic) {
                    Some(&Err(reason)) => Err(Unsupported { algorithm, reason, instead: Algorithm::Auto }),
                    _ => job.solve(&mut problem),
                }
            })
        })?;
        if let Outcome::Stopped { lower_bound, .. } = &mut answer.outcome {
            *lower_bound = domain.lower_bound(case).max(*lower_bound);
        }
        Ok(answer)
    }

    /// Runs a search on one core of the limit. If it runs out of memory that other cases or their tables held,
    /// it runs again alone, so that a limit says something about the case itself.
    fn run<M>(
        &mut self,
        algorithm: Algorithm,
        (mut budget, prior): (Budget<'e>, Prior<'_>),
        may_hold_others: bool,
        search: &mut Attempt<'_, M>,
    ) -> Result<Answer<M>, Unsupported> {
        let (engine, shared, memory) = (self.engine, &*self.engine.shared, budget.memory());
        let mut attempt = |workspace: &mut Option<Box<Workspace>>, budget: Budget<'e>, counters| {
            let _permit = budget.threads().permit();
            let Workspace { bitset, streak, scratch } =
                &mut **workspace.get_or_insert_with(|| Workspace::new(memory));
            let mut job = Job {
                engine,
                budget,
                counters,
                bitset,
                demand: 0,
                transposition_rate: 0.0,
                algorithm,
                streak,
                prior,
            };
            search(&mut job, scratch).map(|outcome| Answer {
                outcome,
                algorithm: job.algorithm,
                counters: job.counters,
                findings: None,
            })
        };
        let turn = may_hold_others.then(|| {
            off_the_clock(&mut budget, || shared.turn.read().unwrap_or_else(PoisonError::into_inner))
        });
        let ended_before = shared.searches_ended.load(Relaxed);
        shared.searches_begun.fetch_add(1, Relaxed);
        let answer = attempt(&mut self.workspace, budget, Counters::default());
        let had_company = shared.searches_begun.load(Relaxed) > ended_before + 1;
        shared.searches_ended.fetch_add(1, Relaxed);
        drop(turn);
        match answer? {
            Answer { outcome: Outcome::Stopped { limit: Limit::Memory, lower_bound }, counters, .. }
                if had_company || memory.free() < memory.total() / 8 * 7 =>
            {
                let _alone = may_hold_others.then(|| {
                    off_the_clock(&mut budget, || shared.turn.write().unwrap_or_else(PoisonError::into_inner))
                });
                self.workspace = None;
                lock(&shared.workspaces).clear();
                shared.cache.clear();
                let again = attempt(&mut self.workspace, budget, counters)?;
                Ok(Answer { outcome: again.outcome.at_least(lower_bound), ..again })
            }
            answer => Ok(answer),
        }
    }
}

fn scratch_of<D: Domain>(scratch: &mut Box<dyn Any + Send>) -> &mut D::Scratch {
    if !scratch.is::<D::Scratch>() {
        *scratch = Box::<D::Scratch>::default();
    }
    scratch.downcast_mut().expect("it was just made")
}

/// Waits for other cases without spending this one's time.
fn off_the_clock<R>(budget: &mut Budget<'_>, wait: impl FnOnce() -> R) -> R {
    let left = budget.time_left();
    let result = wait();
    budget.deadline = left.and_then(|left| Instant::now().checked_add(left));
    result
}
