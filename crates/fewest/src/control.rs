//! Ways to follow and to end a search from outside.

use fewest_space::{Event, Observer, StopToken};

/// Ends searches from another thread. See [`Solver::with_cancel`](crate::Solver::with_cancel).
///
/// Clones share one signal.
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub(crate) StopToken);

impl Cancel {
    /// A signal that has not been given.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search under this signal, now and later, end as [`Limit::Cancelled`](crate::Limit::Cancelled).
    pub fn cancel(&self) {
        self.0.stop();
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_stopped()
    }
}

/// News from a long search. See [`Solver::with_progress`](crate::Solver::with_progress).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A breadth-first search finished a layer.
    #[non_exhaustive]
    Layer {
        /// The depth reached.
        depth: u64,
        /// The states found so far.
        states: u64,
    },
    /// A* or IDA* is at work.
    #[non_exhaustive]
    Threshold {
        /// The length being tried. No solution is shorter.
        length: u64,
        /// The nodes generated for it so far.
        nodes: u64,
    },
    /// A solution is known.
    #[non_exhaustive]
    Bounds {
        /// No solution is shorter.
        lower: u64,
        /// The length of the best one so far.
        upper: u64,
    },
    /// A table is being built.
    #[non_exhaustive]
    Table {
        /// Which one, in words.
        name: &'a str,
        /// The entries filled.
        done: u64,
        /// The entries in all.
        total: u64,
    },
    /// Something is amiss that does not cost the answer, such as a damaged table file.
    Warning(&'a str),
}

pub(crate) struct Callback<F>(pub(crate) F);

impl<F: Fn(Progress<'_>) + Send + Sync> Observer for Callback<F> {
    fn notify(&self, event: Event<'_>) {
        self.0(match event {
            Event::Planned(_) | Event::OutOfReach => return,
            Event::Bounds { lower, upper } => Progress::Bounds { lower, upper },
            Event::Layer { depth, states, .. } | Event::OnDisk { depth, states, .. } => {
                Progress::Layer { depth, states }
            }
            Event::Iteration { threshold, nodes, .. } => Progress::Threshold { length: threshold, nodes },
            Event::Building { table, done, total } => Progress::Table { name: table, done, total },
            Event::Warning(message) | Event::Hint(message) => Progress::Warning(message),
        });
    }
}
