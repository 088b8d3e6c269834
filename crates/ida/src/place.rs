//! How far a search has come, in terms that no table, pruning or thread count changes.
//!
//! Subtrees are searched in move order, and the first shortest solution passes every heuristic and every
//! automaton. So "no solution before these moves" stays true for a search that goes on with other tables.

use std::fmt::Debug;
use std::sync::Mutex;

use fewest_space::{Length, lock};

use crate::any_informed::{AnyInformed, names};
use crate::iteration::Iteration;
use crate::least;

/// What a checkpoint holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SearchProgress {
    /// No solution is shorter than this.
    pub threshold: Length,
    /// The nodes of the last two iterations, the later first.
    pub(crate) nodes: [u64; 2],
    /// How far beyond the threshold an iteration reaches, where moves have costs.
    pub(crate) step: Option<Length>,
    pub(crate) mark: Option<Mark>,
}

/// The part of an iteration that is done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Mark {
    pub(crate) reach: Length,
    pub(crate) is_backwards: bool,
    /// The names of the moves to the first subtree that is not.
    pub(crate) next: Vec<u32>,
    pub(crate) overshoot: Option<Length>,
    pub(crate) nodes: u64,
}

/// Hears of each new [`SearchProgress`], on any thread.
pub trait Journal: Debug + Send + Sync {
    /// It should return quickly, as a rule.
    fn note(&self, place: SearchProgress);

    /// The last one, from which a search goes on.
    fn place(&self) -> SearchProgress;

    /// Whether the user asked for it, and so for a search that keeps it.
    fn is_asked_for(&self) -> bool;
}

/// Follows the first subtree of an iteration that is not done.
pub(crate) struct Watermark<'a> {
    iteration: &'a Iteration<'a>,
    root: &'a dyn AnyInformed,
    /// The subtrees that an earlier run did not finish.
    pub(crate) prefixes: &'a [Vec<usize>],
    /// Which are done, the first that is not, and the overshoot of all that are.
    done: Mutex<(Vec<bool>, usize, Option<Length>)>,
}

impl<'a> Watermark<'a> {
    pub(crate) fn new(
        iteration: &'a Iteration<'a>,
        root: &'a dyn AnyInformed,
        all: &'a [Vec<usize>],
    ) -> Self {
        let mark = iteration.deepening.place.mark.as_ref();
        let is_done = |prefix: &Vec<usize>| {
            mark.is_some_and(|mark| {
                names(root, prefix)[..] < mark.next[..mark.next.len().min(prefix.len())]
                    && !names(root, prefix).starts_with(&mark.next)
            })
        };
        let prefixes = &all[all.partition_point(is_done)..];
        iteration.begin_tasks(all.len() - prefixes.len(), all.len());
        Self {
            iteration,
            root,
            prefixes,
            done: Mutex::new((vec![false; prefixes.len()], 0, mark.and_then(|mark| mark.overshoot))),
        }
    }

    /// Notes a subtree that holds no solution.
    pub(crate) fn pass(&self, task: usize, by: Option<Length>) {
        self.iteration.end_task();
        // With costs a subtree may have given a solution, which a checkpoint does not hold.
        let Some(journal) = self
            .iteration
            .deepening
            .journal
            .as_ref()
            .filter(|_| !self.iteration.deepening.is_unmarked && !self.iteration.has_solution())
        else {
            return;
        };
        let (is_done, first, overshoot) = &mut *lock(&self.done);
        (is_done[task], *overshoot) = (true, least(*overshoot, by));
        *first += is_done[*first..].iter().take_while(|&&is_done| is_done).count();
        if *first > task
            && let Some(next) = self.prefixes.get(*first)
        {
            let Iteration { threshold: reach, deepening, .. } = *self.iteration;
            let mark = Mark {
                reach,
                is_backwards: deepening.is_backwards,
                next: names(self.root, next),
                overshoot: *overshoot,
                nodes: self.iteration.nodes(),
            };
            journal.note(SearchProgress { mark: Some(mark), ..deepening.place });
        }
    }
}
