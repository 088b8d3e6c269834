//! What the cases of one layout share: its kernel, its table, and the count of what that would have saved.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use fewest_engine::{Algorithm, Engine, Job, Key, TableCost};
use fewest_space::lock;

use super::heuristic::Heuristic;
use super::packed::{self, KeyedSearches};
use crate::arrangements::{Arrangements, MOST_NODES, Which};
use crate::kernel::Folding;
use crate::layout::{Layout, Placed};

pub(super) struct Shared {
    pub(super) key: Key,
    pub(super) layout: Layout,
    pub(super) packed: Box<dyn KeyedSearches>,
    heuristic: OnceLock<Heuristic>,
    /// The states that its cases have expanded.
    pub(super) work: AtomicU64,
    /// The number of arrangements, or else the nodes that were too few to count them.
    arrangements: Mutex<Result<u64, usize>>,
}

impl Shared {
    pub(super) fn of(layout: Layout, folding: Folding, engine: &Engine) -> Arc<Self> {
        let key = Key::new((layout.clone(), folding));
        engine.cache().get(&key, || Self {
            key: key.clone(),
            packed: packed::new(&layout, folding),
            layout,
            heuristic: OnceLock::new(),
            work: AtomicU64::new(0),
            arrangements: Mutex::new(Err(64)),
        })
    }

    pub(super) fn heuristic(&self, placement: &[Placed]) -> u32 {
        self.heuristic.get_or_init(|| Heuristic::new(&self.layout, &self.layout.grid)).of(placement)
    }

    /// Pricing the table takes a count of the arrangements, which gets a small share of the work so far.
    pub(super) fn table_cost(&self, job: &Job<'_>) -> Result<TableCost, &'static str> {
        let nodes = match job.engine.settings().algorithm {
            Algorithm::Table => MOST_NODES,
            _ => (self.work.load(Relaxed) / 4).min(MOST_NODES as u64) as usize,
        };
        let mut known = lock(&self.arrangements);
        if known.is_err_and(|tried| nodes >= 2 * tried) {
            let counted = Arrangements::new(&self.layout, Which::All, nodes, &job.budget);
            *known = counted.map(|all| all.count().try_into().unwrap_or(u64::MAX)).ok_or(nodes);
        }
        let (price, bytes) = self.packed.table_size(known.map_err(|_| "it has too many positions to count")?);
        Ok(TableCost { bytes, price, spent: self.work.load(Relaxed), ..TableCost::default() })
    }
}
