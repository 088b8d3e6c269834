//! Union-find over an array of parents, in which the root of a set is its least node.

/// The root of a node's set.
#[inline(always)]
pub fn root(parents: &mut [usize], mut node: usize) -> usize {
    // Nearly every path is this short, and steps taken regardless cost no branch miss.
    loop {
        let ancestor = parents[parents[node]];
        parents[node] = ancestor;
        if parents[ancestor] == ancestor {
            return ancestor;
        }
        node = ancestor;
    }
}

/// Unites two sets, and tells whether they were apart.
#[inline(always)]
pub fn join(parents: &mut [usize], one: usize, other: usize) -> bool {
    let (one, other) = (root(parents, one), root(parents, other));
    parents[one.max(other)] = one.min(other);
    one != other
}

/// Replaces each parent with the number of its set, from `first` in the order of their roots. Gives the number of sets.
#[inline]
pub fn number_sets(parents: &mut [usize], first: usize) -> usize {
    let mut sets = 0;
    for node in 0..parents.len() {
        // A parent is a lesser node, which has its number by now.
        let parent = parents[node];
        parents[node] = if parent == node { first + sets } else { parents[parent] };
        sets += usize::from(parent == node);
    }
    sets
}
