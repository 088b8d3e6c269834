//! Union-find in which the root of a set is its smallest node.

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
    pub(crate) fn root(&mut self, mut node: usize) -> usize {
        // Nearly every path is this short, and steps taken regardless cost no branch miss.
        loop {
            let ancestor = self.parents[self.parents[node]];
            self.parents[node] = ancestor;
            if self.parents[ancestor] == ancestor {
                return ancestor;
            }
            node = ancestor;
        }
    }

    /// Unites two sets, and tells whether they were apart.
    #[inline(always)]
    pub(crate) fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other)] = one.min(other);
        one != other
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
    pub(crate) fn into_numbers(self) -> Vec<usize> {
        let mut numbers = self.parents;
        let mut sets = 0;
        for node in 0..numbers.len() {
            let parent = numbers[node];
            sets += usize::from(parent == node);
            numbers[node] = if parent == node { sets } else { numbers[parent] };
        }
        numbers
    }
}
