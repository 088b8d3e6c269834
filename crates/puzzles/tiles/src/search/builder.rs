//! Reads or builds the pattern databases of one goal. It can be left at a deadline and taken up again.

use std::sync::Arc;

use crate::patterns::PatternRows;
use crate::{Database, Pattern, PatternBlocks, PatternLayout, Target};
use fewest_parallel::Sweep;
use fewest_space::{Blocked, Budget, ColdSort, Event, Limit, Pages};

use fewest_engine::resume;
use fewest_engine::tables::{Store, TableBuilder, TableInfo, TableKey, Transfer};

/// The orders of five tiles fill a word, so smaller patterns would be built no faster.
const SMALLEST: usize = 5;
/// A table smaller than this is built as quickly as it is read.
const WORDS_WORTH_KEEPING: u64 = 1 << 17;
/// The time to build a word of a table, and a block besides, in nodes of search.
const NODES_PER_WORD: f64 = 2.0;
const NODES_PER_BLOCK: f64 = 15.0;
/// A word of a table that is far larger than the caches takes longer, with its page to clear and to write.
const MANY_WORDS: u64 = 1 << 24;
const NODES_PER_WORD_OF_MANY: f64 = 5.0;
/// Far less than reading takes: a user who has tables on disk means to use them.
const NODES_PER_WORD_READ: f64 = 0.02;

/// The tables of each partition. All have equally many.
pub(super) type Partitions = Vec<Vec<Arc<Database>>>;

/// The tables of some partitions, on their way.
pub(super) struct TileBuilder {
    target: Target,
    partitions: Vec<Vec<Pattern>>,
    /// Those of all the partitions, each once.
    patterns: Vec<Pattern>,
    keeps_all: bool,
    done: Vec<Arc<Database>>,
    layout: Option<Arc<PatternLayout>>,
    transfer: Transfer,
    blocks: Option<PatternBlocks>,
    sweep: Option<Sweep>,
    rows: Option<PatternRows>,
}

impl TileBuilder {
    fn key(&self, pattern: Pattern) -> TableKey {
        let Target { shape, blank } = pattern.target;
        TableKey {
            stem: format!("tiles-{shape}-{}", pattern.tiles()),
            parameters: format!("tiles {shape}, blank on {}, pattern {pattern}", blank + 1),
        }
    }

    fn patterns_left_of(&self, tiles: usize) -> u64 {
        self.patterns[self.done.len()..].iter().filter(|pattern| pattern.tiles() == tiles).count() as u64
    }
}

impl TableBuilder for TileBuilder {
    type Subject = Target;
    /// One or more partitions.
    type Design = Vec<Vec<Pattern>>;
    type Tables = Partitions;

    const CREDIT: f64 = 0.0;

    fn designs(target: &Target, _: bool) -> Vec<Self::Design> {
        let most = match target.shape.cells() {
            // Two patterns of half the tiles each are all that a small board needs.
            cells @ ..=16 => cells.div_ceil(2),
            17..=18 => Pattern::MOST_TILES,
            19..=22 => 7,
            // On 5x5, tables of seven tiles save a quarter of the nodes and double the time of each.
            _ => 6,
        };
        let most = most.max(SMALLEST);
        let mut designs = Vec::new();
        for size in SMALLEST..=most {
            designs.push(vec![Pattern::partition(*target, size)]);
            if size == most || size == Pattern::MOST_PAIRED_TILES {
                designs.push(Pattern::partitions(*target, size));
            }
        }
        designs.dedup();
        designs
    }

    fn new(&target: &Target, partitions: Self::Design, keeps_all: bool) -> Self {
        let mut patterns = Vec::new();
        for &pattern in partitions.iter().flatten() {
            if !patterns.contains(&pattern) {
                patterns.push(pattern);
            }
        }
        // Patterns of one size share a layout, which is kept until the last of them is done.
        patterns.cold_sort_by_key(|pattern| pattern.homes.count_zeros());
        Self {
            target,
            partitions,
            patterns,
            keeps_all,
            done: Vec::new(),
            layout: None,
            transfer: Transfer::default(),
            blocks: None,
            sweep: None,
            rows: None,
        }
    }

    fn price(&self, store: &Store) -> f64 {
        let price = |&pattern: &Pattern| {
            let (blocks, words) = PatternLayout::rough_size(self.target.shape, pattern.tiles());
            match store.has(&self.key(pattern)) {
                true => words as f64 * NODES_PER_WORD_READ,
                false if words >= MANY_WORDS => words as f64 * NODES_PER_WORD_OF_MANY,
                false => words as f64 * NODES_PER_WORD + blocks as f64 * NODES_PER_BLOCK,
            }
        };
        self.patterns.iter().map(price).sum()
    }

    fn files(&self, store: &Store) -> Vec<TableInfo> {
        self.done.iter().filter_map(|table| store.info(&self.key(table.pattern))).collect()
    }

    fn run(&mut self, store: &Store, budget: &Budget<'_>) -> Result<Partitions, Limit> {
        while let Some(&pattern) = self.patterns.get(self.done.len()) {
            budget.check_time()?;
            let layout = match &self.layout {
                Some(layout) => layout.clone(),
                None => {
                    let layout = PatternLayout::new(self.target.shape, pattern.tiles(), budget.memory())?;
                    self.layout.insert(Arc::new(layout)).clone()
                }
            };
            // Nothing is begun that cannot be finished, and a sweep needs a table's worth of room besides.
            let (key, words, alike) =
                (self.key(pattern), layout.words(), self.patterns_left_of(pattern.tiles()));
            let is_begun = self.transfer.is_begun() || self.sweep.is_some() || self.rows.is_some();
            if !is_begun && (alike + u64::from(!store.has(&key))) * words * 8 > budget.memory().free() {
                return Err(Limit::Memory);
            }
            let worth_keeping = self.keeps_all || words >= WORDS_WORTH_KEEPING;
            let depth_bits = store.obtain(&key, words, worth_keeping, &mut self.transfer, budget, || {
                let blocks = match &self.blocks {
                    Some(blocks) => blocks,
                    None => self.blocks.insert(PatternBlocks::new(layout.clone(), budget.memory())?),
                };
                let begin = || {
                    PatternRows::new(
                        &layout,
                        fill(blocks, pattern, &mut self.sweep, &key.parameters, budget)?,
                        budget.memory(),
                    )
                };
                resume(&mut self.rows, begin, |rows| rows.run(&layout, budget)).map(PatternRows::finish)
            })?;
            self.sweep = None;
            self.done.push(Arc::new(Database { pattern, layout, depth_bits }));
            if alike == 1 {
                (self.layout, self.blocks) = (None, None);
            }
        }
        let tables = |patterns: &Vec<Pattern>| {
            self.done.iter().filter(|table| patterns.contains(&table.pattern)).cloned().collect()
        };
        Ok(self.partitions.iter().map(tables).collect())
    }
}

/// Sweeps a pattern's whole space, from where `paused` left off.
fn fill(
    blocks: &PatternBlocks,
    pattern: Pattern,
    paused: &mut Option<Sweep>,
    name: &str,
    budget: &Budget<'_>,
) -> Result<Pages<u64>, Limit> {
    let begin = || Sweep::recording(blocks, blocks.goal(pattern), budget.memory());
    let run = |sweep: &mut Sweep| {
        while sweep.advance(blocks, budget)?.states > 0 {
            budget.report(Event::Building { table: name, done: sweep.states(), total: blocks.states() });
        }
        Ok(())
    };
    resume(paused, begin, run).map(Sweep::into_depth_bits)
}

#[cfg(test)]
mod tests {
    use fewest_engine::tables::fixed;
    use fewest_engine::{Engine, Settings};

    use super::*;
    use crate::Shape;

    #[test]
    fn partitions_of_mixed_sizes_get_the_tables_that_each_gets_alone() {
        let target = Target { shape: Shape::new(4, 3).unwrap(), blank: 0 };
        let build = |design| {
            let engine = Engine::new(Settings { tables: None, ..Settings::default() });
            let partitions = fixed::<TileBuilder>(&engine, &target, design, &engine.budget()).unwrap();
            Vec::from_iter(partitions.iter().flatten().map(|table| table.depth_bits.to_vec()))
        };
        let [one, other] = [5, 6].map(|size| Pattern::partition(target, size));
        assert_eq!(build(vec![one.clone(), other.clone()]), [build(vec![one]), build(vec![other])].concat());
    }
}
