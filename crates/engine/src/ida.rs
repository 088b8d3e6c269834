//! What happens between the iterations of IDA*: their nodes are charged to tables, and quick solutions get a turn.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use fewest_ida::{AnyInformed, Automaton, Deepening, Tree};
use fewest_space::{ColdSort, Detail, Event, Length, Limit, Outcome};

use crate::Job;
use crate::incumbent::UpperBound;
use crate::solver::Prior;

/// A hundredth or two of what a node takes.
const INCUMBENT_SECONDS_PER_NODE: f64 = 0.5e-9;
/// A shorter search finds nothing that is likely to be optimal.
const LEAST_INCUMBENT_TIME: Duration = Duration::from_millis(10);

/// A proof must rule out about this share of the length of a quick solution.
const LIKELY_SHARE: f64 = 0.9;
/// A year.
pub const YEAR_SECONDS: f64 = 365.25 * 86_400.0;
/// Choosing a kernel may sample a node for this many of the next iteration, and at most that many.
const NODES_PER_SAMPLED: u64 = 96;
const MOST_SAMPLED: u64 = 1 << 23;

/// A series of pattern databases, of any type.
pub(crate) trait Account: Any + Send + Sync {
    /// Notes the nodes of an iteration on a tier.
    fn charge(&self, tier: Option<usize>, nodes: u64);

    /// The nodes of all cases so far.
    fn nodes(&self) -> u64;
}

/// One IDA* search, between two iterations.
pub struct Ida<'j, 'e> {
    /// The case's job.
    pub job: &'j mut Job<'e>,
    /// The threshold.
    pub deepening: Deepening,
    /// The nodes of all iterations.
    pub(crate) nodes: u64,
    is_racing: bool,
    /// The series of pattern databases in use, and the tier of it.
    pub(crate) account: Option<(Arc<dyn Account>, Option<usize>)>,
}

impl<'j, 'e> Ida<'j, 'e> {
    pub(crate) fn new(job: &'j mut Job<'e>, is_racing: bool) -> Self {
        let Prior { lower_bound, checkpoint, part, predictions, .. } = job.prior;
        let mut deepening = Deepening::resume(
            checkpoint.map(|checkpoint| checkpoint.place()).unwrap_or_default(),
            lower_bound,
        );
        (deepening.part, deepening.predictions) = (part, predictions.map(|_| Vec::new()));
        deepening.journal = checkpoint.cloned();
        Self { deepening, job, nodes: 0, is_racing, account: None }
    }

    /// Whether a known solution meets the threshold, so that no iteration is left.
    pub fn is_settled(&self) -> bool {
        self.job.budget.detail != Detail::Canonical
            && self
                .job
                .prior
                .incumbent
                .and_then(UpperBound::upper)
                .is_some_and(|upper| upper <= self.deepening.threshold())
    }

    /// Whether the search may run from the goal to the start, which loses the move order.
    pub fn may_reverse(&self) -> bool {
        self.deepening.part.is_none() && self.job.budget.detail != Detail::Canonical
    }

    /// Whether a kernel may number the moves in a way of its own. Parts and checkpoints are written in the puzzle's, so
    /// one that nobody asked for then keeps only whole iterations.
    pub fn may_renumber(&mut self) -> bool {
        let is_named = self.deepening.part.is_some()
            || self.job.prior.checkpoint.is_some_and(|checkpoint| checkpoint.is_asked_for());
        if !is_named {
            self.deepening.keep_no_marks();
        }
        !is_named
    }

    /// Whether the next iteration is one to run in full, which any solution at its threshold would spare.
    pub fn wants_a_guess(&self) -> bool {
        self.may_reverse()
            && self.deepening.predictions.is_none()
            && self.is_fresh_iteration()
            && !self.is_settled()
    }

    /// An iteration that is partly done has had its guesses, and the last that is allowed is most likely a proof.
    fn is_fresh_iteration(&self) -> bool {
        self.deepening.begun_direction().is_none()
            && self.job.budget.max_length.is_none_or(|most| most > self.deepening.threshold() + 1)
    }

    /// The place of the kernel, among `count`, whose next iteration is the smallest. `nodes` samples one at some width.
    /// Each round drops two thirds of them, and samples the rest more widely.
    pub fn cheapest(&self, count: usize, nodes: &(dyn Fn(usize, usize) -> f64 + Sync)) -> usize {
        let mut kernels: Vec<usize> = (0..count).collect();
        let rounds = u64::from(kernels.len().max(1).ilog(3)) + 1;
        let effort = (self.deepening.forecast() / NODES_PER_SAMPLED).min(MOST_SAMPLED) / rounds;
        while kernels.len() > 1 {
            // A level has about ten children for each unit of width.
            let width = (effort / (10 * kernels.len() as u64 * self.deepening.threshold().clamp(1, 1 << 32)))
                .clamp(4, 512) as usize;
            let sample = |(place, kernel)| (nodes(kernel, width), place, kernel);
            let shares =
                self.job.budget.threads().share(kernels.into_iter().enumerate(), |kernels| {
                    kernels.map(sample).collect::<Vec<_>>()
                });
            let mut ranked: Vec<_> = shares.into_iter().flatten().collect();
            ranked.cold_sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
            ranked.truncate(ranked.len().div_ceil(3));
            kernels = ranked.into_iter().map(|(.., kernel)| kernel).collect();
        }
        kernels[0]
    }

    /// The nodes of every case that shares this one's pattern databases.
    pub fn shared_nodes(&self) -> u64 {
        self.account.as_ref().map_or(self.nodes, |(account, _)| account.nodes())
    }

    /// Before a long iteration, spends a share of its time on a solution. One that meets the threshold ends the
    /// search as if no longer one were wanted.
    fn consult_incumbent(&mut self) -> Option<Outcome<usize>> {
        let (incumbent, lower, budget) =
            (self.job.prior.incumbent?, self.deepening.threshold(), &self.job.budget);
        budget.check_length(lower).ok()?;
        let time = Duration::from_secs_f64(
            self.deepening.forecast() as f64 * INCUMBENT_SECONDS_PER_NODE / budget.threads().count() as f64,
        );
        if time >= LEAST_INCUMBENT_TIME && budget.detail != Detail::Canonical && self.is_fresh_iteration() {
            incumbent.improve(lower, 1.0, &budget.halved().at_most(time));
        }
        let upper = incumbent.upper()?;
        budget.report(Event::Bounds { lower: lower.min(upper), upper });
        self.is_settled().then_some(Outcome::Stopped { limit: Limit::Length, lower_bound: upper })
    }

    /// Runs iterations from `root` until the search ends or, with `None`, until a rival is due a turn or
    /// `is_still_best` finds that the kernel should be set up again.
    pub fn run_from(
        &mut self,
        root: &dyn AnyInformed,
        automaton: &Automaton,
        mut is_still_best: impl FnMut(&mut Self) -> bool,
    ) -> Option<Outcome<usize>> {
        self.run(&mut Tree::new(root, automaton), &mut is_still_best)
    }

    fn run(
        &mut self,
        tree: &mut Tree<'_>,
        is_still_best: &mut dyn FnMut(&mut Self) -> bool,
    ) -> Option<Outcome<usize>> {
        loop {
            if let Some(outcome) = self.consult_incumbent() {
                return Some(outcome);
            }
            let (before, threshold) = (self.job.counters.generated, self.deepening.threshold());
            let outcome = tree.iterate(&mut self.deepening, &self.job.budget, &mut self.job.counters);
            let nodes = self.job.counters.generated - before;
            self.nodes += nodes;
            if let Some((all, fresh)) = self.job.prior.predictions.zip(self.deepening.predictions.as_mut()) {
                all.borrow_mut().append(fresh);
            }
            if let Some(upper) = self.job.prior.incumbent.and_then(UpperBound::upper)
                && self.job.budget.max_length.is_none()
                && outcome.is_none()
                && self.deepening.seconds_to(
                    (upper as f64 * LIKELY_SHARE) as Length,
                    self.deepening.threshold() - threshold,
                ) > YEAR_SECONDS
            {
                self.job.budget.report(Event::OutOfReach);
            }
            if let Some((account, tier)) = &self.account {
                account.charge(*tier, nodes);
            }
            if outcome.is_some() || self.is_racing || !is_still_best(self) {
                return outcome;
            }
        }
    }
}
