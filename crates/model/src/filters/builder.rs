//! Reads or builds the filters up to one depth. It can be left at a deadline and taken up again.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fewest_encoding::cpu::Width;
use fewest_engine::resume;
use fewest_engine::tables::{Store, TableBuilder, TableInfo, TableKey, Transfer};
use fewest_space::{Budget, Event, Limit, Pages, ResumePoint, lock};

use crate::filters::analysis::Analysis;
use crate::filters::axes::{self, Axes, AxisWalk, Root};
use crate::filters::filter::{Filter, FilterShape};
use crate::filters::roots::Roots;
use crate::filters::walk::FilterKernel;
use crate::group::Permutation;

/// The bits of an entry, best first. The first serves small filters alone, and the last lets three in ten through.
const BITS: [f64; 9] = [12.0, 8.0, 6.0, 5.0, 4.0, 3.5, 3.0, 2.75, 2.5];
/// What passes one filter by chance is multiplied by the moves, so only the deepest may let much through.
const FEWEST_INNER_BITS: f64 = 5.0;
const MOST_ENTRIES_AT_MOST_BITS: f64 = 5e8;
/// A filter of fewer entries is built in a few hundredths of a second.
const ENTRIES_WORTH_KEEPING: f64 = 1e6;
/// Larger filters take many minutes, so only a search that has run as long asks for them.
const MOST_NODES_AHEAD: f64 = 6e9;
const NODES_PER_WORD_READ: f64 = 0.2;
const NODES_PER_TASK: f64 = 2e5;

/// An objective, and at least the number of its positions.
#[derive(Clone)]
pub(crate) struct FilterSubject(pub(crate) Arc<Analysis>, pub(crate) Option<u128>);

impl PartialEq for FilterSubject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

pub(crate) struct FilterBuilder {
    analysis: Arc<Analysis>,
    deepest: usize,
    keeps_all: bool,
    done: Vec<Arc<Filter>>,
    /// The bits of an entry of the filter that is under way.
    bits: Option<f64>,
    transfer: Transfer,
    filling: Option<Filling>,
}

struct Filling {
    words: Pages<u64>,
    roots: AnyRoots,
    resume_point: ResumePoint,
    roots_done: AtomicU64,
}

enum AnyRoots {
    Positions(Roots),
    Cosets(Vec<Root>),
}

impl Analysis {
    fn entries(&self, depth: usize) -> f64 {
        self.hashes(depth) / if self.covers_inverse { 2.0 } else { 1.0 }
    }

    /// The hashes of a filter, one for each set of images.
    fn hashes(&self, depth: usize) -> f64 {
        self.layers[depth] * if self.axes.is_some() { Axes::PAIRS } else { 1.0 }
    }

    fn choices(&self, depth: usize) -> impl Iterator<Item = f64> + Clone {
        BITS.into_iter().skip((self.entries(depth) > MOST_ENTRIES_AT_MOST_BITS).into())
    }

    fn key(&self, depth: usize, bits: f64) -> TableKey {
        let Self { goal, bans, .. } = self;
        let (cells, moves, hash) = (
            goal.len(),
            self.moves.iter().map(Permutation::sources).collect::<Vec<_>>(),
            self.axes.as_ref().map_or_else(|| self.hasher.checksum(), Axes::checksum),
        );
        let entry = if self.axes.is_some() { "double coset" } else { "position" };
        TableKey {
            stem: format!("twisty-{cells}-cells-{depth}"),
            parameters: format!(
                "twisty puzzle of {cells} cells and {} moves, depth {depth}, {bits} bits a {entry}\nhash {hash:08x}, {} words\n{goal:?}\n{bans:?}\n{moves:?}",
                moves.len(),
                FilterShape::new(self.entries(depth), bits).words
            ),
        }
    }

    /// The bits of an entry in each file that there is for a depth.
    fn stored<'a>(&'a self, depth: usize, store: &'a Store) -> impl Iterator<Item = f64> {
        self.choices(depth).filter(move |&bits| {
            self.entries(depth) >= ENTRIES_WORTH_KEEPING && store.has(&self.key(depth, bits))
        })
    }
}

impl FilterBuilder {
    fn fewest_bits(&self, depth: usize) -> f64 {
        if depth == self.deepest { BITS[BITS.len() - 1] } else { FEWEST_INNER_BITS }
    }
}

impl TableBuilder for FilterBuilder {
    type Subject = FilterSubject;
    /// The deepest filter.
    type Design = usize;
    type Tables = Vec<Arc<Filter>>;

    const CREDIT: f64 = 20_000.0;

    fn designs(FilterSubject(analysis, positions): &FilterSubject, ahead: bool) -> Vec<usize> {
        let most = MOST_NODES_AHEAD
            .min(positions.map_or(f64::MAX, |positions| positions as f64 / analysis.images()));
        (1..analysis.layers.len())
            .take_while(|&depth| !ahead || depth == 1 || analysis.layers[depth] <= most)
            .collect()
    }

    fn new(FilterSubject(analysis, _): &FilterSubject, deepest: usize, keeps_all: bool) -> Self {
        Self {
            analysis: analysis.clone(),
            deepest,
            keeps_all,
            done: Vec::new(),
            bits: None,
            transfer: Transfer::default(),
            filling: None,
        }
    }

    fn price(&self, store: &Store) -> f64 {
        let price = |depth: usize| match self.analysis.stored(depth, store).next() {
            Some(bits) => {
                FilterShape::new(self.analysis.entries(depth), bits).words as f64 * NODES_PER_WORD_READ
            }
            None => 1.3 * self.analysis.hashes(depth) + 2_000.0,
        };
        (1..=self.deepest).map(price).sum()
    }

    fn files(&self, store: &Store) -> Vec<TableInfo> {
        (1..=self.deepest)
            .flat_map(|depth| BITS.map(|bits| store.info(&self.analysis.key(depth, bits))))
            .flatten()
            .collect()
    }

    fn run(&mut self, store: &Store, budget: &Budget<'_>) -> Result<Vec<Arc<Filter>>, Limit> {
        let analysis = &*self.analysis;
        let held = |depth: usize| lock(&analysis.filters).get(&depth).and_then(std::sync::Weak::upgrade);
        while let depth = self.done.len() + 1
            && depth <= self.deepest
        {
            if let Some(filter) = held(depth).filter(|_| self.bits.is_none()) {
                self.done.push(filter);
                continue;
            }
            // Nothing is begun that cannot be finished.
            let bytes = |depth: usize, bits: f64| 8 * FilterShape::new(analysis.entries(depth), bits).words;
            let deeper: u64 = (depth + 1..=self.deepest)
                .filter(|&deeper| held(deeper).is_none())
                .map(|deeper| bytes(deeper, self.fewest_bits(deeper)))
                .sum();
            let fewest = self.fewest_bits(depth);

            // These filters stay held when the next is read, so they leave room for one that is on disk.
            let next = (self.deepest + 1 < analysis.layers.len())
                .then(|| analysis.stored(self.deepest + 1, store).last());
            let next = next.flatten().map(|bits| bytes(self.deepest + 1, bits));
            let choose = |fewest: f64, kept_free: u64| {
                let fits =
                    |&bits: &f64| bytes(depth, bits) + deeper + kept_free <= budget.memory().free() / 32 * 31;
                analysis
                    .stored(depth, store)
                    .chain(analysis.choices(depth))
                    .filter(|&bits| bits >= fewest)
                    .find(fits)
            };
            let chosen = self.bits.or_else(|| choose(FEWEST_INNER_BITS, next?)).or_else(|| choose(fewest, 0));
            let bits = *self.bits.insert(chosen.ok_or(Limit::Memory)?);
            let layout = FilterShape::new(analysis.entries(depth), bits);
            let mut build = || {
                resume(
                    &mut self.filling,
                    || Filling::new(analysis, depth, layout, budget),
                    |filling| filling.run(analysis, (depth, layout), budget),
                )
                .map(|filling| filling.words)
            };
            let words = match analysis.entries(depth) >= ENTRIES_WORTH_KEEPING
                || self.keeps_all && depth == self.deepest
            {
                true => store.obtain(
                    &analysis.key(depth, bits),
                    layout.words,
                    true,
                    &mut self.transfer,
                    budget,
                    build,
                )?,
                false => build()?,
            };
            lock(&analysis.filters)
                .insert(depth, Arc::downgrade(self.done.push_mut(Arc::new(Filter::new(layout, words)))));

            self.bits = None;
        }
        Ok(std::mem::take(&mut self.done))
    }
}

impl Filling {
    fn new(
        analysis: &Analysis,
        depth: usize,
        layout: FilterShape,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let words = Pages::zeroed(budget.memory(), layout.words)?;
        let roots = match &analysis.axes {
            Some(axes) => AnyRoots::Cosets(axes::roots(axes, &analysis.symmetries, depth)),
            None => AnyRoots::Positions(Roots::new(analysis, depth, budget.memory().free() / 8)),
        };
        Ok(Self { words, roots, resume_point: ResumePoint::default(), roots_done: 0.into() })
    }

    fn run(
        &mut self,
        analysis: &Analysis,
        (depth, layout): (usize, FilterShape),
        budget: &Budget<'_>,
    ) -> Result<(), Limit> {
        let (words, table) = (self.words.atomic(), format!("the positions at depth {depth}"));
        let report = |count: u64, total: u64| {
            let done = self.roots_done.fetch_add(count, Relaxed);
            if analysis.entries(depth) >= ENTRIES_WORTH_KEEPING
                && 200 * done / total < 200 * (done + count) / total
            {
                budget.report(Event::Building { table: &table, done, total });
            }
        };
        let roots = match &self.roots {
            AnyRoots::Positions(roots) => roots,
            AnyRoots::Cosets(roots) => {
                let axes = analysis.axes.as_ref().expect("only axes have such roots");
                let (_, ending) = self.resume_point.share(roots.iter(), budget, |tasks| {
                    let mut walk = AxisWalk::new(axes, Width::detect());
                    for root in tasks {
                        walk.fill(root, (layout, words));
                        report(1, roots.len() as u64);
                    }
                });
                return ending;
            }
        };
        let total = roots.count() as u64;
        let each = (NODES_PER_TASK * total as f64 / analysis.layers[depth].max(1.0)) as usize + 1;
        let tasks = (0..roots.count()).step_by(each).map(|first| first..roots.count().min(first + each));
        with_wide!(analysis.goal.len(), |N| {
            let walk = FilterKernel::<N>::new(analysis, &[]);
            let (_, ending) = self.resume_point.share(tasks, budget, |tasks| {
                let mut buffers = walk.buffers();
                for task in tasks {
                    let count = task.len() as u64;
                    let nodes: Vec<_> = task
                        .filter_map(|index| roots.get(analysis, index))
                        .map(|(position, state)| walk.node(&position, state))
                        .collect();
                    walk.fill(&nodes, roots.left, (layout, words), &mut buffers);
                    report(count, total);
                }
            });
            ending
        })
    }
}
