//! Lets a puzzle search whole subtrees in its own way.

use fewest_space::{Budget, Counters, Informed, Length, Limit, Outcome};

use crate::Probe;
use crate::automaton::{Automaton, History};
use crate::deepening::Deepening;
use crate::iteration::{Abandoned, NodeCounter};
use crate::split::{self, Descent};

/// Counts the nodes that were expanded and generated, and fails when the search should end.
pub type Count<'a> = &'a mut dyn FnMut(usize, usize) -> Result<(), Abandoned>;

/// A search of subtrees, for a puzzle whose moves cost 1 and whose positions prune their own moves.
pub trait Kernel<E>: Sync {
    /// The first sequence in move order of exactly `left` moves, at least one, that leads to a goal.
    fn search(&self, position: &E, left: Length, count: Count<'_>) -> Result<Option<Vec<usize>>, Abandoned>;
}

struct Own<'a, K>(&'a K);

impl<E: Informed, K: Kernel<E>> Descent<E> for Own<'_, K> {
    fn probe(
        &self,
        position: &mut E,
        prefix: &[usize],
        _: History,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Probe, Abandoned> {
        let rest = match counter.iteration.threshold - prefix.len() as Length {
            0 => position.is_goal().then(Vec::new),
            left => self
                .0
                .search(position, left, &mut |expanded, generated| counter.count(expanded, generated))?,
        };
        Ok(rest.map_or(Probe::Overshot(Some(1)), |rest| Probe::Found([prefix, &rest].concat())))
    }
}

impl Deepening {
    /// Runs one iteration of a kernel, on the terms of [`Deepening::iterate`].
    pub fn iterate_with<E: Informed>(
        &mut self,
        kernel: &impl Kernel<E>,
        root: &E,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Option<Outcome<usize>> {
        // A kernel may recurse for each move, and only a space that is nearly one corridor gets so deep.
        const DEEPEST: Length = 2000;
        if self.threshold() > DEEPEST {
            return Some(Outcome::Stopped { limit: Limit::Memory, lower_bound: self.threshold() });
        }
        let automaton = &Automaton::default();
        self.run(root, automaton, budget, counters, |iteration, counters| {
            split::search(&Own(kernel), root, automaton, iteration, counters)
        })
    }
}
