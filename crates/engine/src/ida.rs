//! The driver of IDA*: it raises the threshold, and charges the nodes to the tables that they ran on.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use fewest_ida::Deepening;
use fewest_space::{Budget, Counters, Detail, Event, Limit, Outcome};

use crate::tables::{Account, TableBuilder, TableSeries, Tier};
use crate::{Job, Key};

/// About a tenth of what a node takes.
const INCUMBENT_SECONDS_PER_NODE: f64 = 1.5e-9;
/// A shorter search finds nothing that is likely to be optimal.
const LEAST_INCUMBENT_TIME: Duration = Duration::from_millis(30);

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
    account: Option<(Arc<dyn Account>, Option<usize>)>,
}

impl<'j, 'e> Ida<'j, 'e> {
    pub(crate) fn new(job: &'j mut Job<'e>, is_racing: bool) -> Self {
        Self { deepening: Deepening::at(job.prior.lower_bound), job, nodes: 0, is_racing, account: None }
    }

    /// The strongest pattern databases of `subject` that the work so far and the next iteration pay for.
    /// Later iterations are charged to them.
    pub fn tables<B: TableBuilder>(&mut self, subject: &B::Subject) -> Option<Arc<Tier<B::Tables>>> {
        let Job { engine, budget, .. } = &*self.job;
        let (account, tier) = self.account.get_or_insert_with(|| {
            let series =
                engine.cache().get(&Key::new(subject.clone()), || TableSeries::<B>::new(subject.clone()));
            series.begin_case();
            (series, None)
        });
        let series: &TableSeries<B> = (&**account as &dyn Any).downcast_ref().expect("a case has one series");
        if budget.check_length(self.deepening.threshold()).is_ok() {
            series.upgrade(engine, *tier, self.deepening.forecast(), budget);
        }
        let best = series.best();
        *tier = best.as_ref().map(|best| best.index);
        best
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
        if time >= LEAST_INCUMBENT_TIME
            && budget.detail != Detail::Canonical
            && budget.max_length.is_none_or(|most| most > lower + 1)
        {
            incumbent.improve(lower, 1.0, &budget.halved().at_most(time));
        }
        let upper = incumbent.upper()?;
        budget.report(Event::Bounds { lower: lower.min(upper), upper });
        (lower >= upper && budget.detail != Detail::Canonical)
            .then_some(Outcome::Stopped { limit: Limit::Length, lower_bound: upper })
    }

    /// Runs iterations of a kernel until the search ends or, with `None`, until a rival is due a turn or
    /// `is_still_best` finds that the kernel should be set up again.
    pub fn run(
        &mut self,
        mut iterate: impl FnMut(&mut Deepening, &Budget<'_>, &mut Counters) -> Option<Outcome<usize>>,
        mut is_still_best: impl FnMut(&mut Self) -> bool,
    ) -> Option<Outcome<usize>> {
        loop {
            if let Some(outcome) = self.consult_incumbent() {
                return Some(outcome);
            }
            let before = self.job.counters.generated;
            let outcome = iterate(&mut self.deepening, &self.job.budget, &mut self.job.counters);
            let nodes = self.job.counters.generated - before;
            self.nodes += nodes;
            if let Some((account, tier)) = &self.account {
                account.charge(*tier, nodes);
            }
            if outcome.is_some() || self.is_racing || !is_still_best(self) {
                return outcome;
            }
        }
    }
}
