//! What a caller can choose.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use fewest_engine::{CheckpointHome, Checkpoints, Effort, Settings};
use fewest_space::{Detail, Part, Wanted};

/// The limits and choices of a [`Solver`](crate::Solver). None of them changes a length that is proved.
///
/// ```
/// let mut options = fewest::Options::default();
/// options.timeout = Some(std::time::Duration::from_secs(10));
/// options.memory = Some(512 << 20);
/// let solver = fewest::Solver::new(options);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The most cores to keep busy. By default, all.
    pub threads: Option<NonZeroUsize>,
    /// The bytes that all of the solver's searches and tables share. By default, three quarters of what is
    /// available.
    pub memory: Option<u64>,
    /// The time for each call. By default there is no limit.
    pub timeout: Option<Duration>,
    /// The longest solution to look for, or the last layer to count. By default there is no limit.
    pub max_length: Option<u64>,
    /// Whether to return, of all shortest solutions, the first in move order. Otherwise any may come.
    pub canonical: bool,
    /// A folder in which to keep tables between runs. By default they last as long as the solver.
    pub tables: Option<PathBuf>,
    /// The bytes that the tables in that folder may take. The least recently used give way. By default, 8 GiB.
    pub tables_limit: Option<u64>,
    /// Whether to look for a short solution and not for a proof: for all of the timeout, or else about a second.
    pub quick: bool,
    /// Stop once a solution is proved to be at most this many percent longer than the shortest.
    pub within: Option<f64>,
    /// Stop at the first solution that is at most this long. Without one, the search goes on as for a proof.
    pub enough: Option<u64>,
    /// For counts and lists of solutions: also those that are up to this much longer, shortest first. None meets a
    /// state twice, or a goal before its end.
    pub extra: Option<u64>,
    /// For counts and lists: solutions are one if exchanges of neighbouring moves lead from one to the other. The moves
    /// of a [`Puzzle`](crate::Puzzle) cannot be compared, so any two pairs of them with the same ends count as exchanged.
    pub up_to_order: bool,
    /// Whether to count the shortest solutions, for [`Answer::solutions`](crate::Answer::solutions).
    pub count: bool,
    /// Whether to solve the case after each first move too, for [`Answer::hints`](crate::Answer::hints).
    pub hints: bool,
    /// A file from which IDA* goes on, and in which it keeps its place. It serves one case of a
    /// [`TextPuzzle`](crate::TextPuzzle). A [`Puzzle`](crate::Puzzle) has none, since nothing tells one from another.
    pub checkpoint: Option<PathBuf>,
    /// How often the checkpoint is saved. By default, every minute.
    pub checkpoint_every: Option<Duration>,
    /// A folder for what the breadth-first search of a [`TextPuzzle`](crate::TextPuzzle) cannot hold in memory. The
    /// same search goes on from what it left there.
    pub scratch: Option<PathBuf>,
    /// The only share of the tree to search, as I from 1 and N. See [`Outcome::Part`](crate::Outcome::Part). With a
    /// scratch folder it is the share of each step: see [`Limit::Share`](crate::Limit::Share).
    pub part: Option<(NonZeroU64, NonZeroU64)>,
}

impl Options {
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.threads = self.threads.unwrap_or(settings.threads);
        settings.memory = self.memory.unwrap_or(settings.memory);
        self.apply(&mut settings);
        settings
    }

    /// Sets all but the threads and the memory, which an engine takes once.
    pub(crate) fn apply(&self, settings: &mut Settings) {
        (settings.timeout, settings.max_length) = (self.timeout, self.max_length);
        (settings.count, settings.hints) = (self.count, self.hints);
        settings.wanted = Wanted { extra: self.extra, up_to_order: self.up_to_order };
        settings.detail = if self.canonical { Detail::Canonical } else { Detail::Moves };
        settings.tables.clone_from(&self.tables);
        settings.tables_limit = self.tables_limit.unwrap_or(settings.tables_limit);
        settings.part =
            self.part.map(|(index, count)| Part { index: (index.get() - 1) % count + 1, count: count.get() });
        settings.scratch_folder = self.scratch.clone().map(|folder| (folder, settings.part.take()));
        settings.checkpoints = self.checkpoint.clone().map(|path| Checkpoints {
            home: CheckpointHome::File(path),
            every: self.checkpoint_every.unwrap_or(Checkpoints::EVERY),
        });
        settings.effort = match self.within {
            _ if self.quick => Effort::Quick,
            Some(percent) => Effort::Within(percent.max(0.0)),
            None => self.enough.map_or(Effort::Prove, Effort::Enough),
        };
    }
}
