//! The inner loop: hashes the children of some nodes, and keeps those that pass a filter.

use fewest_encoding::cpu::{Width, prefetch};

use super::{AXES, Axes, CELLS, FACES, Syllable, TURNS};
use crate::Cells;
use crate::filters::filter::FilterShape;

/// A word is read this many probes after it was asked for, so that hashing hides the wait.
const LAG: usize = 160;

/// A position that waits to play the syllables of one length on one axis.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) cells: Cells<CELLS>,
    /// Its hash, for its two axes.
    pub(super) key: u64,
    /// A bit for each [`Probe::choice`] that is worth trying.
    pub(super) choices: u32,
    pub(super) axis: u8,
    /// The axis of the solution's last syllable.
    pub(super) last: u8,
    pub(super) length: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    pub(super) key: u64,
    pub(super) parent: u8,
    /// Twice a syllable's place among those of its length, plus which of the other two axes follows. Or [`LONGER`].
    pub(super) choice: u8,
}

/// The choice to play a longer syllable, whose probe is the node's own hash.
pub(super) const LONGER: u8 = 31;
pub(super) const EVERY_CHOICE: u32 = u32::MAX;

impl Node {
    #[inline(always)]
    pub(super) fn syllables<'a>(&self, axes: &'a Axes) -> &'a [Syllable] {
        let (axis, length) = (&axes.all[usize::from(self.axis)], usize::from(self.length));
        &axis.syllables[axis.starts[length]..axis.starts[length + 1]]
    }

    /// The syllable of a choice and the axis that follows it, unless it is [`LONGER`].
    #[inline(always)]
    pub(super) fn choice<'a>(&self, axes: &'a Axes, choice: u8) -> Option<(&'a Syllable, u8)> {
        Some((self.syllables(axes).get(usize::from(choice / 2))?, (self.axis + 1 + choice % 2) % AXES as u8))
    }

    /// Its inverse has the same solutions backwards, and the same hash.
    #[inline(always)]
    pub(super) fn inverse(&self) -> Self {
        let mut cells = self.cells;
        (0..).zip(self.cells.0).for_each(|(cell, label)| cells.0[usize::from(label) % CELLS] = cell);
        Self { cells, axis: self.last, last: self.axis, length: 1, choices: EVERY_CHOICE, key: self.key }
    }
}

/// Returns the probes that `keeps` keeps, by their word and their bits, and the number of all.
#[inline(always)]
pub(super) fn probe<'p, W>(
    (axes, width): (&Axes, Width),
    (parents, tries_longer): (&[Node], bool),
    (shape, words): (FilterShape, &[W]),
    keeps: impl Fn(&W, u64) -> bool,
    probes: &'p mut Vec<Probe>,
) -> (&'p [Probe], usize) {
    probes.resize(probes.len().max(parents.len() * 2 * TURNS.pow(FACES as u32)), Probe::default());
    let (probes, mut count, mut tested, mut kept) = (&mut probes[..], 0, 0, 0);
    for (parent, node) in (0..).zip(parents) {
        let syllables = node.syllables(axes);
        let sums = axes.terms.after(&node.cells, [node.axis, node.last].map(usize::from), width);
        let mut choices = node.choices & ((1 << (2 * syllables.len())) - 1);
        while choices != 0 {
            let choice = choices.trailing_zeros() as usize;
            let key = sums[choice % 2].key(syllables[choice / 2].turns, width);
            prefetch(words, shape.word(key));
            probes[count] = Probe { key, parent, choice: choice as u8 };
            (count, choices) = (count + 1, choices & (choices - 1));
        }
        if tries_longer && usize::from(node.length) < axes.longest && node.choices >> LONGER == 1 {
            prefetch(words, shape.word(node.key));
            probes[count] = Probe { key: node.key, parent, choice: LONGER };
            count += 1;
        }
        let due = if usize::from(parent) + 1 < parents.len() { count.saturating_sub(LAG) } else { count };
        for place in std::mem::replace(&mut tested, due)..due {
            let probe = probes[place];
            probes[kept] = probe;
            kept += usize::from(keeps(&words[shape.word(probe.key)], shape.bits(probe.key)));
        }
    }
    (&probes[..kept], count)
}
