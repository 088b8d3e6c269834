//! Internal to fewest: the planner, the cache of tables, and what runs a case. It names no puzzle.
//!
//! An [`Engine`] holds what the cases of a run share: memory, cores and tables. Each thread that solves cases
//! takes its own [`Solver`] from it. A puzzle joins in as a [`Domain`].

mod a_star;
mod breadth_first;
mod cache;
#[cfg(feature = "built-in")]
mod checkpoint;
mod domain;
mod effort;
mod estimate;
mod explore;
#[cfg(feature = "built-in")]
mod generate;
mod ida;
mod incumbent;
mod longer;
mod planner;
#[cfg(feature = "built-in")]
mod positions;
mod problem;
mod questions;
mod race;
mod settings;
mod solver;
mod stages;
#[cfg(feature = "built-in")]
pub mod tables;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock};

use fewest_space::platform::{Instant, free_addresses};
use fewest_space::{Budget, Memory, Resources, ThreadLimit, useful_threads};

pub use a_star::a_star;
pub use breadth_first::Instance;
#[cfg(feature = "built-in")]
pub use checkpoint::{Checkpoint, CheckpointError, save_checkpoints};
pub use estimate::Estimate;
pub use fewest_best_first::Paths;
pub use fewest_ida::Prediction;
pub use fewest_space::{Event, Observer};

pub use cache::{Cache, Cached, Key, resume};
pub use domain::{Child, Domain, Encoded};
pub use explore::{COUNTABLE, TooLarge};
#[cfg(feature = "built-in")]
pub use generate::{GenerateError, Recipe, Sampler, SeededRandom, Starts, starts};
pub use ida::{Ida, YEAR_SECONDS};
pub use longer::Visit;
pub use planner::{Unsupported, pays};
#[cfg(feature = "built-in")]
pub use positions::{Positions, Scope, Uncountable};
pub use problem::{
    Blind, HeuristicOffer, IdaFn, Problem, SearchFn, Solvability, TableCost, TableOffer, Trial,
};
pub use settings::{Algorithm, CheckpointHome, Checkpoints, Effort, Settings};
pub use solver::{Answer, Job, Solver};

/// Settings, and what every case under them shares.
pub struct Engine {
    settings: Settings,
    shared: Arc<Shared>,
}

struct Shared {
    resources: Resources,
    cache: Cache,
    #[cfg(feature = "built-in")]
    table_faults: tables::Faults,
    #[expect(clippy::vec_box, reason = "each is taken and given back for every call of the library")]
    workspaces: Mutex<Vec<Box<solver::Workspace>>>,
    /// Searches share this. One that ran out of memory beside others takes it alone, and tries again.
    turn: RwLock<()>,
    searches_begun: AtomicU64,
    searches_ended: AtomicU64,
    expected_cases: AtomicU64,
}

impl Engine {
    /// An engine that has built nothing yet.
    pub fn new(mut settings: Settings) -> Self {
        settings.threads = useful_threads(settings.threads);
        settings.memory = settings.memory.min(free_addresses().unwrap_or(u64::MAX));
        let memory = Memory::purging(settings.search_memory(), settings.purge);
        let shared = Shared {
            resources: Resources { memory, threads: ThreadLimit::new(settings.threads) },
            cache: Cache::new(settings.memory),
            #[cfg(feature = "built-in")]
            table_faults: tables::Faults::default(),
            workspaces: Mutex::default(),
            turn: RwLock::default(),
            searches_begun: AtomicU64::new(0),
            searches_ended: AtomicU64::new(0),
            expected_cases: AtomicU64::new(0),
        };
        Self { settings, shared: Arc::new(shared) }
    }

    /// An engine with other settings that shares this one's cores, memory and tables, whatever those say.
    pub fn with(&self, adjust: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = self.settings.clone();
        adjust(&mut settings);
        Self { settings, shared: self.shared.clone() }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What its cases have built.
    pub fn cache(&self) -> &Cache {
        &self.shared.cache
    }

    /// A solver for one thread.
    pub fn solver(&self) -> Solver<'_> {
        Solver::new(self)
    }

    /// Tells the observer, if there is one.
    pub fn report(&self, event: Event<'_>) {
        self.budget().report(event);
    }

    /// Runs work that is no case, and counts its thread against the limit meanwhile.
    pub fn on_one_core<R>(&self, work: impl FnOnce(&Budget<'_>) -> R) -> R {
        let _permit = self.shared.resources.threads.permit();
        work(&Budget { scratch: self.settings.scratch.as_deref(), ..self.budget() })
    }

    /// Says roughly how many cases are coming, so that tables which will pay are built early.
    pub fn expect_cases(&self, cases: u64) {
        self.shared.expected_cases.store(cases, Relaxed);
    }

    /// The cases that are expected and not yet ended.
    fn coming_cases(&self) -> u64 {
        self.expected_cases().saturating_sub(self.shared.searches_ended.load(Relaxed))
    }

    fn expected_cases(&self) -> u64 {
        self.shared.expected_cases.load(Relaxed)
    }

    /// The budget of a search that starts now.
    #[inline(always)]
    pub fn budget(&self) -> Budget<'_> {
        Budget {
            deadline: self.settings.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            stop: self.settings.stop.as_ref(),
            max_length: self.settings.max_length,
            observer: self.settings.observer.as_deref(),
            ..self.shared.resources.budget(self.settings.detail)
        }
    }
}
