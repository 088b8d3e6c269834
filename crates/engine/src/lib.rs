//! Internal to fewest: chooses the algorithm and keeps tables.
//!
//! An [`Engine`] holds what the cases of a run share: memory, cores and tables. Each thread that solves cases
//! takes its own [`Solver`] from it.

mod breadth;
mod cache;
mod cups;
mod defined;
mod explore;
mod generate;
mod maze;

mod settings;
mod solver;
pub mod tables;
mod tiles;

use fewest_space::platform::Instant;
use std::sync::RwLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fewest_space::{Budget, Memory, Resources};
pub use fewest_space::{Event, Observer};

pub use cache::{Cache, Cached, Key, resume};
pub use explore::TooLarge;
pub use generate::{GenerateError, Recipe};
pub use settings::{Algorithm, Settings};
pub use solver::{Answer, Job, Solver, Unsupported};

/// The shared side of a run.
pub struct Engine {
    settings: Settings,
    resources: Resources,
    cache: Cache,
    store: tables::Store,
    /// Searches share this. One that ran out of memory beside others takes it alone, and tries again.
    turn: RwLock<()>,
    searches_begun: AtomicU64,
    searches_ended: AtomicU64,
    expected_cases: AtomicU64,
}

impl Engine {
    /// An engine that has built nothing yet.
    pub fn new(settings: Settings) -> Self {
        let memory = Memory::purging(settings.search_memory(), settings.purge);
        Self {
            resources: Resources::sharing(memory, settings.threads, settings.observer.clone()),
            store: tables::Store::new(settings.tables.clone()),
            settings,
            cache: Cache::default(),
            turn: RwLock::default(),
            searches_begun: AtomicU64::new(0),
            searches_ended: AtomicU64::new(0),
            expected_cases: AtomicU64::new(0),
        }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// A solver for one thread.
    pub fn solver(&self) -> Solver<'_> {
        Solver::new(self)
    }

    /// Says roughly how many cases are coming, so that tables which will pay are built early.
    pub fn expect_cases(&self, cases: u64) {
        self.expected_cases.store(cases, Relaxed);
    }

    /// The budget of a search that starts now.
    #[inline(always)]
    fn budget(&self) -> Budget<'_> {
        Budget {
            resources: &self.resources,
            deadline: self.settings.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            max_length: self.settings.max_length,
            detail: self.settings.detail,
        }
    }
}
