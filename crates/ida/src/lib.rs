//! Internal to fewest: IDA* and move pruning.
//!
//! A [`Deepening`] holds the threshold, and runs one iteration at a time, so that its caller may bring stronger
//! tables between two. Asked for the canonical solution, it finds the first shortest one in move order,
//! whatever the heuristic and the threads.
//!
//! A puzzle supplies an [`Informed`] position. The driver is compiled once, and sees it as an [`AnyInformed`]: a node at a
//! time at the top of the tree and in samples, and otherwise once for each subtree.

use fewest_space::Length;

mod any_informed;
mod automaton;
mod batches;
mod deepening;
mod fringe;
mod in_place;
mod informed;
mod iteration;
mod owner;
mod place;
mod redundant;
mod sample;
mod searcher;
mod split;
mod staged;
mod state_path;
mod tree;

pub use any_informed::AnyInformed;
pub use automaton::{Automaton, History};
pub use batches::in_batches;
pub use deepening::{Deepening, Prediction};
pub use fringe::{Seeding, Seeds};
pub use in_place::in_place;
pub use informed::Informed;
pub use place::{Journal, SearchProgress};
pub use redundant::{Continuation, Continuations, Extension, Finder};
pub use sample::{Sample, sample};
pub use searcher::{Ended, Searcher, Subtree};
pub use staged::{Staged, StagedPosition};
pub use state_path::StatePath;
pub use tree::{SolutionSink, Tree};

/// The lesser of two overshoots.
fn least(one: Option<Length>, other: Option<Length>) -> Option<Length> {
    one.into_iter().chain(other).min()
}
