//! Sets of nodes that grow as rows are read. The root of a set is its least node.

use fewest_encoding::union_find;

#[derive(Debug, Default)]
pub(crate) struct Forest {
    parents: Vec<usize>,
}

impl Forest {
    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// Adds `count` nodes, each a set of its own, and returns the first.
    #[inline(always)]
    pub(crate) fn grow(&mut self, count: usize) -> usize {
        let first = self.len();
        self.parents.extend(first..first + count);
        first
    }

    /// Keeps the first `kept` nodes, and follows them with nodes that have these parents.
    #[inline(always)]
    pub(crate) fn replace_after(&mut self, kept: usize, parents: &[usize]) {
        self.parents.truncate(kept);
        self.parents.extend_from_slice(parents);
    }

    pub(crate) fn clear(&mut self) {
        self.parents.clear();
    }

    #[inline(always)]
    pub(crate) fn root(&mut self, node: usize) -> usize {
        union_find::root(&mut self.parents, node)
    }

    /// Unites two sets, and tells whether they were apart.
    #[inline(always)]
    pub(crate) fn join(&mut self, one: usize, other: usize) -> bool {
        union_find::join(&mut self.parents, one, other)
    }

    /// Unites the sets of all these nodes, and returns one of the nodes if there are any.
    pub(crate) fn join_all(&mut self, mut nodes: impl Iterator<Item = usize>) -> Option<usize> {
        let first = nodes.next()?;
        for other in nodes {
            self.join(first, other);
        }
        Some(first)
    }

    /// For each node, the number of its set. Sets are numbered from 1 in the order of their roots.
    pub(crate) fn into_numbers(mut self) -> Vec<usize> {
        union_find::number_sets(&mut self.parents, 1);
        self.parents
    }
}
