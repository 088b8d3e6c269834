//! Joins strips of a grid that were counted apart.

use crate::band::{Edge, count_groups, for_each_touching};
use crate::forest::Forest;

/// Successive rows of a grid, reduced to their count and what the rows around them can touch.
#[derive(Debug)]
pub(crate) struct Strip {
    pub(crate) regions: u64,
    pub(crate) top: Vec<Edge>,
    pub(crate) bottom: Vec<Edge>,
    /// The groups of `top`, then those of `bottom`.
    pub(crate) forest: Forest,
}

/// The regions of the grid that these strips make, top first.
pub(crate) fn count_joined(strips: Vec<Strip>) -> u64 {
    let mut forest = Forest::default();
    let mut regions = 0;
    let (mut above, mut first_above) = (Vec::new(), 0);
    for mut strip in strips {
        let first = forest.grow(strip.forest.len());
        for node in 0..strip.forest.len() {
            forest.join(first + node, first + strip.forest.root(node));
        }
        regions += strip.regions;
        for_each_touching(&above, strip.top.iter().copied(), |upper, lower| {
            regions -= u64::from(forest.join(first_above + upper, first + lower));
        });
        (above, first_above) = (strip.bottom, first + count_groups(&strip.top));
    }
    regions
}
