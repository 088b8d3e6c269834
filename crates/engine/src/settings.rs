//! What a caller can choose.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fewest_space::platform::{every_core, free_memory};
use fewest_space::{Detail, Length, Observer, Part, Scratch, StopToken, Wanted};

/// A way to search. It displays as it is spelled on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Algorithm {
    /// Whichever suits the puzzle and the number of cases.
    #[default]
    Auto,
    /// A queue and a set of strings.
    Baseline,
    /// Breadth-first search from both ends.
    Bidirectional,
    /// Parallel, level-synchronous breadth-first search.
    Bfs,
    /// IDA*.
    Ida,
    /// Look-up in a table of all distances.
    Table,
    /// A*.
    AStar,
}

impl Algorithm {
    /// Every algorithm that the command offers.
    pub const ALL: [Self; 7] =
        [Self::Auto, Self::Baseline, Self::Bidirectional, Self::Bfs, Self::Ida, Self::AStar, Self::Table];

    /// The spelling on the command line and in records.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Baseline => "baseline",
            Self::Bidirectional => "bidirectional",
            Self::Bfs => "bfs",
            Self::Ida => "ida",
            Self::Table => "table",
            Self::AStar => "astar",
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// What the time of a case goes into.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effort {
    /// The proof, and a little into a solution in case that is not finished.
    #[default]
    Prove,
    /// A short solution.
    Quick,
    /// Both, until the solution is at most this many percent above the bound.
    Within(f64),
    /// Both, until a solution is at most this long.
    Enough(Length),
}

/// Where checkpoints go, and how often.
#[derive(Clone, Debug)]
pub struct Checkpoints {
    /// Where.
    pub home: CheckpointHome,
    /// How often.
    pub every: Duration,
}

impl Checkpoints {
    /// The usual interval.
    pub const EVERY: Duration = Duration::from_secs(60);
}

/// Where checkpoints go.
#[derive(Clone, Debug)]
pub enum CheckpointHome {
    /// One file for one case, which the user asked for.
    File(PathBuf),
    /// A file for each long case. One that cannot be used is passed over.
    Folder(PathBuf),
}

/// The settings of an [`Engine`](crate::Engine).
#[derive(Clone)]
pub struct Settings {
    /// How to search.
    pub algorithm: Algorithm,
    /// What the time goes into.
    pub effort: Effort,
    /// Whether to count the solutions.
    pub count: bool,
    /// Which solutions are counted or listed.
    pub wanted: Wanted,
    /// Whether to find the length after each first move.
    pub hints: bool,
    /// The only share of each case's tree to search.
    pub part: Option<Part>,
    /// Where IDA* keeps its place.
    pub checkpoints: Option<Checkpoints>,
    /// The folder for what a breadth-first search cannot hold in memory, and the only share of each step to do.
    pub scratch_folder: Option<(PathBuf, Option<Part>)>,
    /// The same for the one case or count that this engine is given. Searches use only this.
    pub scratch: Option<Arc<Scratch>>,
    /// The most cores to keep busy.
    pub threads: NonZeroUsize,
    /// The bytes for the whole process. Up to 16 MiB of them are left to the caller.
    pub memory: u64,
    /// Makes the allocator return its unused pages to the system, when they would pass [`Settings::memory`].
    pub purge: fn(),
    /// The time for each case, its wait for tables included; for other work, the time for the whole call.
    pub timeout: Option<Duration>,
    /// What ends the searches early.
    pub stop: Option<StopToken>,
    /// The longest solution to look for.
    pub max_length: Option<Length>,
    /// What to return of a solution.
    pub detail: Detail,
    /// The folder for tables. Without one, tables last as long as the engine.
    pub tables: Option<PathBuf>,
    /// The bytes that the tables in that folder may take.
    pub tables_limit: u64,
    /// The name of the puzzle, which is noted beside the tables that it uses.
    pub puzzle: Option<Arc<str>>,
    /// Who hears of progress.
    pub observer: Option<Arc<dyn Observer>>,
}

impl Settings {
    /// The part of [`Settings::memory`] that searches and tables may lease.
    pub fn search_memory(&self) -> u64 {
        self.memory - (self.memory / 4 * 3).min(16 << 20)
    }
}

impl Default for Settings {
    /// Every core, three quarters of the available memory, and no folder.
    fn default() -> Self {
        Self {
            algorithm: Algorithm::Auto,
            effort: Effort::Prove,
            count: false,
            wanted: Wanted::default(),
            hints: false,
            part: None,
            checkpoints: None,
            scratch_folder: None,
            scratch: None,
            threads: every_core(),
            memory: free_memory() / 4 * 3,
            purge: || (),
            timeout: None,
            stop: None,
            max_length: None,
            detail: Detail::Moves,
            tables: None,
            tables_limit: 8 << 30,
            puzzle: None,
            observer: None,
        }
    }
}
