//! Which tiles go together.

use std::collections::BTreeSet;
use std::fmt;

use fewest_encoding::ones;
use fewest_space::ColdSort;

use crate::Target;
use crate::patterns::Grid;

/// Some tiles of a standard goal. It displays as their cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// Its blank is the first cell of the blank's region, so that goals share a table where they can.
    pub(crate) target: Target,
    /// A bit for the goal cell of each tile.
    pub(crate) homes: u32,
}

/// The partitions that took the fewest nodes on random boards, among those tried: the size of the largest
/// pattern, and a letter for the pattern of each cell of a square goal. The best of a goal and size is first.
/// The second for 5x5 is Korf and Felner's.
const MEASURED: [(usize, &str); 29] = [
    (6, ".abb aabb aabb accc"),
    (6, "a.aa aaac bbbc bbbc"),
    (6, "aaaa a.ac bbbc bbbc"),
    (7, ".aaa aaaa bbbb cbbb"),
    (8, ".aaa aaaa bbbb bbbb"),
    (8, "a.aa aaaa bbbb bbbb"),
    (8, "aaaa a.aa bbbb bbbb"),
    (6, ".aabb aaabb accbb ccddd ccddd"),
    (6, ".aabb aaabb ccabb ccddd ccddd"),
    (6, ".aaaa aabbb ccbbb ccddd ccddd"),
    (6, ".aaab aaabb ccbbb ccddd ccddd"),
    // The same with the blank elsewhere, so that each needs just one new table.
    (6, "a.abb aaabb accbb ccddd ccddd"),
    (6, "aaabb .aabb ccabb ccddd ccddd"),
    (6, "a.aaa aabbb ccbbb ccddd ccddd"),
    (6, "aaaab .aabb ccbbb ccddd ccddd"),
    (6, "aaabb .aabb accbb ccddd ccddd"),
    (6, "a.abb aaabb ccabb ccddd ccddd"),
    (6, "aaabb a.abb accbb ccddd ccddd"),
    (6, "aaabb a.abb ccabb ccddd ccddd"),
    (6, "aaaaa a.bbb ccbbb ccddd ccddd"),
    (6, "aaaab a.abb ccbbb ccddd ccddd"),
    (6, "aa.bb aaabb accbb ccddd ccddd"),
    (6, "aaabb aaabb .ccbb ccddd ccddd"),
    (6, "aa.ab aaabb ccbbb ccddd ccddd"),
    (6, "aa.bb aaabb ccabb ccddd ccddd"),
    (6, "aaabb aa.bb accbb ccddd ccddd"),
    (6, "aaabb aa.bb ccabb ccddd ccddd"),
    (6, "aaaab aa.bb ccbbb ccddd ccddd"),
    (6, "aaabb aaabb cc.bb ccddd ccddd"),
];

impl Pattern {
    /// The most tiles in a pattern.
    pub const MOST_TILES: usize = 8;
    /// The most in a pattern of a board that is seen through two partitions.
    pub(crate) const MOST_PAIRED_TILES: usize = 7;

    /// The number of tiles.
    pub fn tiles(self) -> usize {
        self.homes.count_ones() as usize
    }

    /// At least two patterns of at most `largest` tiles that hold every tile once, the largest first.
    pub fn partition(target: Target, largest: usize) -> Vec<Self> {
        Self::partitions(target, largest).swap_remove(0)
    }

    /// [`Pattern::partition`], and then any others that are nearly as good on average. On one board they may
    /// differ severalfold.
    pub fn partitions(target: Target, largest: usize) -> Vec<Vec<Self>> {
        let largest = largest.min(target.tiles() - 1);
        let mut partitions: Vec<_> = measured(target, largest).collect();
        if partitions.is_empty() {
            let cells = Vec::from_iter((0..target.tiles()).map(|tile| target.home(tile)));
            partitions.push(compact(target, &Vec::from_iter(cells.iter().copied().rev()), largest));
            // An oblong board has no reflection, so its second view is a partition that is cut elsewhere.
            if target.views() == 1
                && target.tiles().div_ceil(largest) == 3
                && largest == Self::MOST_PAIRED_TILES
            {
                partitions.push(compact(target, &cells, largest));
                partitions.dedup_by_key(|groups| BTreeSet::from_iter(groups.clone()));
            }
        }
        let patterns = |mut groups: Vec<u32>| {
            groups.cold_sort_by_key(|homes| homes.count_zeros());
            let blank = Grid::new(target.shape).all & !groups.iter().sum::<u32>();
            let region = |homes| Grid::new(target.shape).region(homes, blank).trailing_zeros() as usize;
            groups
                .into_iter()
                .map(|homes| Self { target: Target { blank: region(homes), ..target }, homes })
                .collect()
        };
        partitions.into_iter().map(patterns).collect()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells: Vec<_> = ones(self.homes.into()).map(|cell| (cell + 1).to_string()).collect();
        out.write_str(&cells.join(","))
    }
}

fn measured(target: Target, largest: usize) -> impl Iterator<Item = Vec<u32>> {
    MEASURED.into_iter().filter_map(move |(size, picture)| {
        let cells = picture.replace(' ', "");
        let fits = size == largest
            && picture.find(' ') == Some(target.shape.columns())
            && cells.len() == target.shape.cells()
            && target.symmetries_to(cells.find('.')?).next().is_some();
        let group = |letter| cells.match_indices(letter).fold(0, |homes, (cell, _)| homes | 1 << cell);
        fits.then(|| ('a'..='e').map(group).filter(|&homes| homes != 0).collect())
    })
}

/// Tiles hinder those whose goals are near their own, so this starts from bands of `cells`, and exchanges
/// tiles while that brings more neighbours together.
fn compact(target: Target, cells: &[usize], largest: usize) -> Vec<u32> {
    let shape = target.shape;

    let bond = |one: usize, other: usize| {
        let ((row, column), (other_row, other_column)) = (shape.locate(one), shape.locate(other));
        match (shape.distance(one, other), row == other_row || column == other_column) {
            (1, _) => 8,
            (2, _) => 3,
            (3.., true) => 1,
            _ => 0,
        }
    };
    let bonds: Vec<Vec<i32>> =
        (0..shape.cells()).map(|one| (0..shape.cells()).map(|other| bond(one, other)).collect()).collect();
    let pull = |cell: usize, group: u32| ones(group.into()).map(|other| bonds[cell][other]).sum::<i32>();
    let mut groups: Vec<u32> =
        cells.chunks(largest).map(|band| band.iter().fold(0, |homes, cell| homes | 1 << cell)).collect();
    loop {
        let group_of = |cell: usize| groups.iter().take_while(|&homes| homes >> cell & 1 == 0).count();
        let gain = |&(one, other): &(usize, usize)| {
            let (first, second) = (groups[group_of(one)], groups[group_of(other)]);
            pull(one, second) + pull(other, first)
                - pull(one, first)
                - pull(other, second)
                - 2 * bonds[one][other]
        };
        let pairs = cells.iter().flat_map(|&one| cells.iter().map(move |&other| (one, other)));
        let Some((one, other)) = pairs.max_by_key(gain).filter(|pair| gain(pair) > 0) else { return groups };
        for group in [group_of(one), group_of(other)] {
            groups[group] ^= 1 << one | 1 << other;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    #[test]
    fn every_partition_holds_each_tile_once() {
        for (rows, columns) in
            (2..=5).flat_map(|columns| (columns..=25 / columns).map(move |rows| (rows, columns)))
        {
            for (blank, largest) in
                (0..rows * columns).flat_map(|blank| (5..=8).map(move |size| (blank, size)))
            {
                let target = Target { shape: Shape::new(rows, columns).unwrap(), blank };
                for patterns in Pattern::partitions(target, largest) {
                    assert!((2..=5).contains(&patterns.len()) && patterns[0].tiles() <= largest);
                    assert_eq!(patterns.iter().map(|pattern| pattern.tiles()).sum::<usize>(), target.tiles());
                    let left = patterns
                        .iter()
                        .fold((1_u32 << (rows * columns)) - 1, |left, pattern| left ^ pattern.homes);
                    assert!(
                        left.is_power_of_two()
                            && target.symmetries_to(left.trailing_zeros() as usize).next().is_some()
                    );
                }
            }
        }
    }
}
