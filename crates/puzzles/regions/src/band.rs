//! Two rows taken as one, and the bit operations that leave little of them for union-find.
//!
//! In a *band* of two rows the marked cells of a column touch each other. So the band's connected
//! *pieces* lie side by side, and one bit at the *end* of each tells them apart. A *contact* is a
//! column at which a piece touches one of the next band. Where corners touch, each cell is first
//! widened one column to the right, which makes a diagonal contact a vertical one.
//!
//! Most pieces need no node of their own:
//!
//! - An *island* has no contact. It is a region, and is counted at once.
//! - A *tip* has no contact above, and touches just one piece below. It changes no count, and is
//!   erased with its contacts.
//! - Successive pieces that hang from the same node above are connected. They form one *group*.
//!
//! Groups are the nodes of the union-find. They too lie side by side, each with a bit at its end.

use crate::Neighbours;
use crate::bits::{Leftwards, Rightwards, Shift};

/// 64 columns of a band.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Band {
    /// The columns at which the upper row can make contact.
    pub(crate) top: u64,
    /// The same for the lower row.
    pub(crate) bottom: u64,
    /// The last column of each piece.
    pub(crate) ends: u64,
}

/// 64 columns of the side of a band that faces another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    /// The columns at which it can make contact.
    pub(crate) cells: u64,
    /// The last column of each group.
    pub(crate) ends: u64,
}

/// Makes `band` of two rows of bits.
#[inline(always)]
pub(crate) fn merge_rows(top: &[u64], bottom: &[u64], neighbours: Neighbours, band: &mut Vec<Band>) {
    band.resize(top.len(), Band::default());
    let words = band.iter_mut().zip(top.iter().zip(bottom));
    match neighbours {
        // A piece ends at its first empty column, which is the last that widening reaches.
        Neighbours::Eight => {
            let (mut top_shift, mut bottom_shift) = (Shift::default(), Shift::default());
            for (band, (&top, &bottom)) in words {
                let (wide_top, wide_bottom) =
                    (top | top_shift.right(top), bottom | bottom_shift.right(bottom));
                *band = Band {
                    top: wide_top,
                    bottom: wide_bottom,
                    ends: (wide_top | wide_bottom) & !(top | bottom),
                };
            }
        }
        // A piece ends where neither row goes on to the next column.
        Neighbours::Four => {
            let (mut next_top, mut next_bottom) = (0, 0);
            for (band, (&top, &bottom)) in words.rev() {
                let going_on = top & (top >> 1 | next_top << 63) | bottom & (bottom >> 1 | next_bottom << 63);
                *band = Band { top, bottom, ends: (top | bottom) & !going_on };
                (next_top, next_bottom) = (top, bottom);
            }
        }
    }
}

/// 64 columns of what the pass to the right leaves for the pass to the left.
#[derive(Clone, Copy, Debug, Default)]
struct Sorted {
    /// The ends of the pieces that are neither islands nor tips.
    kept: u64,
    /// The ends of the tips.
    tips: u64,
    /// The columns from each break up to the next contact above.
    broken: u64,
}

/// Reduces the pieces of a band to groups.
#[derive(Debug, Default)]
pub(crate) struct Grouper {
    sorted: Vec<Sorted>,
}

impl Grouper {
    /// Makes `edge` the lower side of `band`, and returns the number of islands. If the band `below`
    /// is not known, every piece that reaches the lower row is kept.
    #[inline(always)]
    pub(crate) fn group(
        &mut self,
        above: &[Edge],
        band: &[Band],
        below: Option<&[Band]>,
        edge: &mut Vec<Edge>,
    ) -> u64 {
        self.sorted.resize(band.len(), Sorted::default());
        edge.resize(band.len(), Edge::default());
        let islands = match below {
            Some(below) => self.sort_pieces(above, band, contacts_and_bridges(band, below)),
            None => self.sort_pieces(above, band, band.iter().map(|band| (band.bottom, band.bottom))),
        };
        self.find_group_ends(above, band, edge);
        islands
    }

    /// Each contact signals to the end of its piece, which so learns what kind of piece it is.
    ///
    /// A *break* is the end of a group above, or of a kept piece that hangs from nothing. Pieces on
    /// the two sides of a stretch without contacts above are in one group unless it holds a break.
    #[inline(always)]
    fn sort_pieces(&mut self, above: &[Edge], band: &[Band], below: impl Iterator<Item = (u64, u64)>) -> u64 {
        let [mut up, mut down, mut bridge, mut breaks] = <[Rightwards; 4]>::default();
        let mut islands = 0;
        for ((sorted, (above, band)), (contacts_below, bridges)) in
            self.sorted.iter_mut().zip(above.iter().zip(band)).zip(below)
        {
            let contacts_above = above.cells & band.top;
            let hanging = up.first_stop(contacts_above, band.ends);
            let standing = down.first_stop(contacts_below, band.ends);
            let kept = hanging | bridge.first_stop(bridges, band.ends);
            islands += u64::from((band.ends & !(hanging | standing)).count_ones());
            let sources = above.ends | kept & !hanging;
            let broken = sources | breaks.after(sources, contacts_above) & !contacts_above;
            *sorted = Sorted { kept, tips: standing & !kept, broken };
        }
        islands
    }

    /// Spreads each break back to the contact before it, and each tip's end back over the tip.
    #[inline(always)]
    fn find_group_ends(&self, above: &[Edge], band: &[Band], edge: &mut [Edge]) {
        let [mut breaks, mut tips] = <[Leftwards; 2]>::default();
        let mut next_contacts = 0;
        for ((edge, sorted), (above, band)) in
            edge.iter_mut().zip(&self.sorted).zip(above.iter().zip(band)).rev()
        {
            let contacts = above.cells & band.top;
            let before_contacts = contacts >> 1 | next_contacts << 63;
            next_contacts = contacts;
            edge.ends = sorted.kept & breaks.spread(sorted.broken, !before_contacts);
            edge.cells = band.bottom & !tips.spread(sorted.tips, !band.ends);
        }
    }
}

/// The contacts below, and the *bridges* among them: those that are the first of their piece below
/// but not of their piece in `band`, which therefore touches two.
#[inline(always)]
fn contacts_and_bridges(band: &[Band], below: &[Band]) -> impl Iterator<Item = (u64, u64)> {
    let [mut upper, mut lower] = <[Rightwards; 2]>::default();
    band.iter().zip(below).map(move |(band, below)| {
        let contacts = band.bottom & below.top;
        (contacts, contacts & lower.after(below.ends, contacts) & !upper.after(band.ends, contacts))
    })
}

/// Calls `touch` once for each pair of groups that touch, with their places in their own edges.
///
/// A new pair starts at the first contact after an end on either side, and a group's place is the
/// number of ends before it.
#[inline(always)]
pub(crate) fn for_each_touching(
    upper: &[Edge],
    lower: impl Iterator<Item = Edge>,
    mut touch: impl FnMut(usize, usize),
) {
    let mut new_pair = Rightwards::from_edge();
    let (mut upper_passed, mut lower_passed) = (0, 0);
    for (upper, lower) in upper.iter().zip(lower) {
        let contacts = upper.cells & lower.cells;
        let mut firsts = contacts & new_pair.after(upper.ends | lower.ends, contacts);
        while firsts != 0 {
            let before = !firsts & (firsts - 1);
            touch(
                upper_passed + (upper.ends & before).count_ones() as usize,
                lower_passed + (lower.ends & before).count_ones() as usize,
            );
            firsts &= firsts - 1;
        }
        upper_passed += upper.ends.count_ones() as usize;
        lower_passed += lower.ends.count_ones() as usize;
    }
}

#[inline(always)]
pub(crate) fn count_groups(edge: &[Edge]) -> usize {
    edge.iter().map(|edge| edge.ends.count_ones() as usize).sum()
}
