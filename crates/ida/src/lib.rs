//! Internal to fewest: IDA* and move pruning.
//!
//! A [`Deepening`] holds the threshold, and runs one iteration at a time, so that its caller may bring stronger
//! tables between two. Asked for the canonical solution, it finds the first shortest one in move order,
//! whatever the heuristic and the threads.

use fewest_space::Length;

mod automaton;
mod deepening;
mod in_place;
mod iteration;
mod kernel;
mod owner;
mod place;
mod sample;
mod split;
mod staged;
mod state_path;

pub use automaton::Automaton;
pub use automaton::History;
pub use deepening::Deepening;
pub use deepening::Prediction;
pub use iteration::Abandoned;
pub use kernel::{Count, Kernel};
pub use place::{Journal, Place};
pub use sample::{Sample, sample};
pub use staged::StagedSearch;
pub use state_path::StatePath;

/// The end of the search of one subtree.
enum Probe {
    /// The moves from the start to a goal.
    Found(Vec<usize>),
    /// No goal is within the threshold. The least amount by which a position overshot it, if one did.
    Overshot(Option<Length>),
}

/// The lesser of two overshoots.
fn least(one: Option<Length>, other: Option<Length>) -> Option<Length> {
    one.into_iter().chain(other).min()
}
