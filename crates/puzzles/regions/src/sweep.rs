//! Counts regions band by band: the islands and groups, less the unions that joined something.

use std::mem;

use fewest_encoding::cpu::accelerated;

use crate::Neighbours;
use crate::band::{Band, Edge, Grouper, count_groups, for_each_touching, merge_rows};
use crate::forest::Forest;
use crate::seams::Strip;

/// A count in progress, fed rows of bits that are all of one length.
#[derive(Debug)]
pub(crate) struct Sweep {
    neighbours: Neighbours,
    /// A row that waits for the other of its band, or nothing.
    odd_row: Vec<u64>,
    /// A band that waits for the one below it, or nothing.
    band: Vec<Band>,
    below: Vec<Band>,
    frontier: OpenRow,
}

impl Sweep {
    pub(crate) fn new(neighbours: Neighbours) -> Self {
        Self {
            neighbours,
            odd_row: Vec::new(),
            band: Vec::new(),
            below: Vec::new(),
            frontier: OpenRow::default(),
        }
    }

    pub(crate) fn push_row(&mut self, row: &[u64]) {
        if self.odd_row.is_empty() {
            self.odd_row.extend_from_slice(row);
        } else {
            self.advance(Some(row));
        }
    }

    /// Returns the number of regions, and starts afresh.
    pub(crate) fn finish(&mut self) -> u64 {
        self.flush();
        self.frontier.reset()
    }

    /// Sweeps a strip of a larger grid. `first_row` must then be pushed like any other.
    ///
    /// Repeating a row changes no region, so a copy of it can stand above the strip. The runs of the
    /// copy stay in the forest to the end, and so record how the strip connects them.
    pub(crate) fn anchored(neighbours: Neighbours, first_row: &[u64]) -> Self {
        let mut sweep = Self::new(neighbours);
        merge_rows(first_row, first_row, neighbours, &mut sweep.below);
        let frontier = &mut sweep.frontier;
        frontier.top = sweep.below.iter().map(|band| Edge { cells: band.top, ends: band.ends }).collect();
        frontier.edge.clone_from(&frontier.top);
        frontier.anchors = count_groups(&frontier.top);
        frontier.regions = frontier.anchors as u64;
        frontier.forest.grow(frontier.anchors);
        frontier.renamed.extend(0..frontier.anchors);
        // The same runs again, as the groups of the edge, each in the set of its anchor.
        frontier.forest.replace_after(frontier.anchors, &frontier.renamed);
        sweep
    }

    /// Ends an anchored sweep.
    pub(crate) fn into_strip(mut self) -> Strip {
        self.flush();
        let OpenRow { top, edge, forest, regions, .. } = self.frontier;
        Strip { top, bottom: edge, forest, regions }
    }

    fn flush(&mut self) {
        if !self.odd_row.is_empty() {
            self.advance(None);
        }
        if !self.band.is_empty() {
            self.frontier.descend(&self.band, None);
            self.band.clear();
        }
    }

    /// Makes a band of the odd row and `bottom`, or failing that a copy of the odd row.
    fn advance(&mut self, bottom: Option<&[u64]>) {
        merge_rows(&self.odd_row, bottom.unwrap_or(&self.odd_row), self.neighbours, &mut self.below);
        self.odd_row.clear();
        if !self.band.is_empty() {
            self.frontier.descend(&self.band, Some(&self.below));
        }
        mem::swap(&mut self.band, &mut self.below);
    }
}

/// All that matters of the bands passed: their lower edge, and which of its groups are connected.
#[derive(Debug, Default)]
struct OpenRow {
    regions: u64,
    /// The upper edge of an anchored sweep, and the number of its groups.
    top: Vec<Edge>,
    anchors: usize,
    edge: Vec<Edge>,
    /// The anchors, then the groups of `edge`.
    forest: Forest,
    // The rest is working space, kept to save allocations.
    grouper: Grouper,
    next_edge: Vec<Edge>,
    next_parents: Vec<usize>,
    /// For each root, the node that stands for its set in the next forest. Anchors keep theirs.
    renamed: Vec<usize>,
}

impl OpenRow {
    fn reset(&mut self) -> u64 {
        self.edge.clear();
        self.forest.clear();
        mem::take(&mut self.regions)
    }

    fn descend(&mut self, band: &[Band], below: Option<&[Band]>) {
        accelerated(
            #[inline(always)]
            || self.descend_portably(band, below),
        );
    }

    #[inline(always)]
    fn descend_portably(&mut self, band: &[Band], below: Option<&[Band]>) {
        self.edge.resize(band.len(), Edge::default());
        let islands = self.grouper.group(&self.edge, band, below, &mut self.next_edge);
        let groups = count_groups(&self.next_edge);
        let first_group = self.forest.grow(groups);
        let tops =
            band.iter().zip(&self.next_edge).map(|(band, edge)| Edge { cells: band.top, ends: edge.ends });
        let mut unions = 0;
        for_each_touching(&self.edge, tops, |upper, lower| {
            unions += u64::from(self.forest.join(self.anchors + upper, first_group + lower));
        });
        self.regions = self.regions + islands + groups as u64 - unions;
        self.forget_before(first_group);
        mem::swap(&mut self.edge, &mut self.next_edge);
    }

    /// Drops the nodes between the anchors and `first_group`, keeping the sets of the others.
    #[inline(always)]
    fn forget_before(&mut self, first_group: usize) {
        let nodes = self.forest.len();
        self.renamed.truncate(self.anchors);
        // Larger than any new name, so that the first group of each set wins.
        self.renamed.resize(nodes, nodes);
        self.next_parents.resize(nodes - first_group, 0);
        for (place, parent) in self.next_parents.iter_mut().enumerate() {
            let name = &mut self.renamed[self.forest.root(first_group + place)];
            *name = (*name).min(self.anchors + place);
            *parent = *name;
        }
        self.forest.replace_after(self.anchors, &self.next_parents);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tests::{BOTH, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_portable_twin_agrees(rows in prop::collection::vec(any::<[[u64; 2]; 2]>(), 2..12)) {
            for neighbours in BOTH {
                let mut bands = vec![Vec::new(); rows.len()];
                for (band, &[[a, b], [c, d]]) in bands.iter_mut().zip(&rows) {
                    merge_rows(&[a, b, 0], &[c, d, 0], neighbours, band);
                }
                let [mut chosen, mut portable] = <[OpenRow; 2]>::default();
                for (index, band) in bands.iter().enumerate() {
                    let below = bands.get(index + 1).map(Vec::as_slice);
                    chosen.descend(band, below);
                    portable.descend_portably(band, below);
                    prop_assert_eq!(chosen.regions, portable.regions);
                }
            }
        }
    }
}
