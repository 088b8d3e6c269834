//! Decides when the cases of one goal move to larger pattern databases.

use std::any::Any;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use fewest_space::platform::Instant;
use fewest_space::{Budget, Limit, lock};

use super::{BuildError, Store, TableInfo};
use crate::ida::Account;
use crate::planner::{pays, saving};
use crate::{Cached, Engine, Ida, Job, Key};

/// Each tier divides the nodes by about this, and the first by its cube.
const GAIN: f64 = 3.0;
/// Less work than this is not worth asking the price of tables.
const TRIFLE: f64 = 20_000.0;
/// Roughly what a node takes, for judging a price against a deadline.
const NODE_TIME: Duration = Duration::from_nanos(40);

/// Reads or builds one set of tables. It can be left at a deadline and taken up again.
pub trait TableBuilder: Sized + Send + 'static {
    /// The puzzle and goal.
    type Subject: Clone + PartialEq + Send + Sync;
    /// Which tables to make.
    type Design: Clone + Send + Sync;
    /// The finished tables.
    type Tables: Send + Sync;

    /// The nodes' worth of tables that a search gets before it has done anything.
    const CREDIT: f64;

    /// Ever stronger designs, for a search or for a build `ahead` of time.
    fn designs(subject: &Self::Subject, ahead: bool) -> Vec<Self::Design>;

    /// Small tables are written to the store only when built `ahead` of time.
    fn new(subject: &Self::Subject, design: Self::Design, ahead: bool) -> Self;

    /// Roughly what getting the tables costs, in nodes of search.
    fn price(&self, store: &Store) -> f64;

    /// Goes on to the end or to a limit.
    fn run(&mut self, store: &Store, budget: &Budget<'_>) -> Result<Self::Tables, Limit>;

    /// The files of the finished tables.
    fn files(&self, store: &Store) -> Vec<TableInfo>;
}

/// Finished tables, and the place of their design.
pub struct Tier<T> {
    /// Stronger tables have a higher one.
    pub index: usize,
    /// The tables.
    pub tables: T,
}

struct Standing<T> {
    tier: Option<Arc<Tier<T>>>,
    /// The tiers that are neither passed nor known not to fit.
    open: Range<usize>,
    /// The nodes searched on this tier, and the cases begun before it.
    rent: u64,
    earlier_cases: u64,
}

/// The tables of one goal, and what its cases have cost.
struct TableSeries<W: TableBuilder> {
    subject: W::Subject,
    offers: OnceLock<Vec<(W::Design, f64)>>,
    standing: Mutex<Standing<W::Tables>>,
    begun: Cached<(), (usize, W)>,
    cases: AtomicU64,
    nodes: AtomicU64,
}

impl<W: TableBuilder> TableSeries<W> {
    fn new(subject: W::Subject) -> Self {
        let standing = Standing { tier: None, open: 0..usize::MAX, rent: 0, earlier_cases: 0 }.into();
        Self {
            subject,
            offers: OnceLock::new(),
            standing,
            begun: Cached::default(),
            cases: 0.into(),
            nodes: 0.into(),
        }
    }

    fn begin_case(&self) {
        self.cases.fetch_add(1, Relaxed);
    }

    fn best(&self) -> Option<Arc<Tier<W::Tables>>> {
        lock(&self.standing).tier.clone()
    }

    /// Gets larger tables if they pay. The caller is about to search `forecast` nodes on the tier `from`.
    fn upgrade(&self, engine: &Engine, from: Option<usize>, forecast: u64, budget: &Budget<'_>) {
        // A case with a deadline keeps half of its time for the search.
        let budget = budget.halved();
        let worthwhile = || self.worthwhile(engine, from, forecast, &budget);
        while worthwhile().is_some()
            && let Ok(mut begun) = self.begun.lock_build(&budget)
            && let Some(index) = worthwhile()
        {
            let begin = || (index, W::new(&self.subject, self.offers(engine)[index].0.clone(), false));
            let (index, builder) = begun.get_or_insert_with(begin);
            let (index, result) = (*index, builder.run(&engine.store(), &budget));
            let mut standing = lock(&self.standing);
            match result {
                Err(Limit::Time) => break,
                Err(_) => standing.open.end = index,
                Ok(tables) => {
                    let (tier, open) = (Some(Arc::new(Tier { index, tables })), index + 1..standing.open.end);
                    *standing = Standing { tier, open, rent: 0, earlier_cases: self.cases.load(Relaxed) - 1 };
                }
            }
            *begun = None;
        }
    }

    fn offers(&self, engine: &Engine) -> &[(W::Design, f64)] {
        let priced =
            |design: W::Design| (design.clone(), W::new(&self.subject, design, false).price(&engine.store()));
        self.offers.get_or_init(|| W::designs(&self.subject, false).into_iter().map(priced).collect())
    }

    /// The tier that saves the most, if any saves.
    fn worthwhile(
        &self,
        engine: &Engine,
        from: Option<usize>,
        forecast: u64,
        budget: &Budget<'_>,
    ) -> Option<usize> {
        let standing = lock(&self.standing);
        let present = standing.tier.as_ref().map(|tier| tier.index);
        let (cases, all_cases) =
            (self.cases.load(Relaxed), engine.shared.searches_begun.load(Relaxed).max(1));
        let expected = engine.expected_cases();
        // Cases to come are taken to be like those seen, but a few say little about very many.
        let coming = expected.saturating_sub(all_cases) as f64 * (cases as f64 / all_cases as f64).min(1.0);
        let repeats = (coming / (cases - standing.earlier_cases).max(1) as f64).clamp(1.0, 16.0);
        // A forecast for weaker tables says nothing about the present ones.
        let work =
            W::CREDIT + standing.rent as f64 * repeats + if from == present { forecast as f64 } else { 0.0 };
        if work < TRIFLE {
            return None;
        }
        // A lone case starts nothing that it cannot finish.
        let nodes_until =
            |end: Instant| end.saturating_duration_since(Instant::now()).div_duration_f64(NODE_TIME);
        let deadline = budget.deadline.filter(|_| cases.max(expected) == 1);
        let affordable = deadline.map_or(f64::MAX, |end| nodes_until(end) * budget.threads().count() as f64);
        let saving = |(index, &(_, price)): (usize, &(_, f64))| {
            let tiers = present.map_or(index + 3, |present| index.saturating_sub(present));
            let saving = saving(work, GAIN.powi(tiers as i32), price)?;
            (standing.open.contains(&index) && price < affordable).then_some((index, saving))
        };
        let savings = self.offers(engine).iter().enumerate().filter_map(saving);
        savings.max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(index, _)| index)
    }
}

impl<W: TableBuilder> Account for TableSeries<W> {
    fn charge(&self, tier: Option<usize>, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        let mut standing = lock(&self.standing);
        if standing.tier.as_ref().map(|tier| tier.index) == tier {
            standing.rent += nodes;
        }
    }

    fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

impl Ida<'_, '_> {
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

    /// Other tables, once the work so far and the next iteration have paid for them.
    pub fn spare_tables<B: TableBuilder>(
        &self,
        subject: &B::Subject,
        design: B::Design,
    ) -> Option<Arc<B::Tables>> {
        let (Job { engine, budget, .. }, work) =
            (&*self.job, self.shared_nodes().saturating_add(self.deepening.forecast()));
        let price = B::new(subject, design.clone(), false).price(&engine.store());
        pays(work, price as u64).then(|| fixed::<B>(engine, subject, design, &budget.halved()).ok())?
    }
}

/// Builds and stores the strongest tables that fit.
pub fn build_ahead<W: TableBuilder>(
    engine: &Engine,
    subject: &W::Subject,
) -> Result<Vec<TableInfo>, BuildError> {
    let store = Store { is_requested: true, ..engine.store() };
    store.check_writable()?;
    let (budget, _permit, designs) =
        (engine.budget(), engine.shared.resources.threads.permit(), W::designs(subject, true));
    if designs.is_empty() {
        return Err(BuildError::Unsupported("each of its pieces has too many placements"));
    }
    for design in designs.into_iter().rev() {
        let mut builder = W::new(subject, design, true);
        match builder.run(&store, &budget) {
            Err(Limit::Memory) => continue,
            result => result?,
        };
        store.check_writable()?;
        return Ok(builder.files(&store));
    }
    Err(Limit::Memory.into())
}

/// The tables of one design, whatever they cost and whatever else is on disk.
pub fn fixed<W: TableBuilder>(
    engine: &Engine,
    subject: &W::Subject,
    design: W::Design,
    budget: &Budget<'_>,
) -> Result<Arc<W::Tables>, Limit> {
    let cached = engine.cache().entry::<W::Tables, W>(&Key::new(subject.clone()));
    cached.get_or_build(budget, |begun| {
        begun.get_or_insert_with(|| W::new(subject, design, false)).run(&engine.store(), budget)
    })
}
