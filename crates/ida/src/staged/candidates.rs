//! The moves of a batch of nodes, on their way through the tables.

use super::Staged;
use super::batch::Entry;

/// The nodes that are expanded together.
pub(super) const BATCH: usize = 32;
/// Room for every move of a batch.
const ROOM: usize = 4 * BATCH;
/// A table read is asked for this many moves after its move was worked out.
const LAG: usize = 12;

/// One move, in one word, so that dropping the pruned ones is cheap.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate(u32);

impl Candidate {
    /// Where each field begins, after two bits for the move.
    const PARENT: u32 = 2;
    /// The view with the higher heuristic, which is the likelier to prune, and so has the first pass.
    const FIRST_VIEW: u32 = 7;
    /// For each pass, a byte for the place of its change.
    const PLACES: u32 = 8;
    /// For each pass, whether the threshold leaves room for the heuristic to rise.
    const MAY_RISE: u32 = 24;

    #[inline(always)]
    pub(super) fn step(self) -> usize {
        self.0 as usize % 4
    }

    #[inline(always)]
    pub(super) fn parent(self) -> usize {
        (self.0 >> Self::PARENT) as usize % BATCH
    }

    #[inline(always)]
    fn view<S: Staged>(self, pass: u32) -> usize {
        (self.0 >> Self::FIRST_VIEW ^ pass) as usize % S::VIEWS
    }

    #[inline(always)]
    fn place(self, pass: usize) -> usize {
        (self.0 as usize >> (Self::PLACES as usize + 8 * pass)) % ROOM
    }
}

/// For each set of moves, the moves, last first.
const LISTS: [[u32; 4]; 16] = {
    let mut lists = [[0; 4]; 16];
    let mut index = 0;
    while index < 64 {
        let (set, step) = (index / 4, index % 4);
        if set >> step & 1 == 1 {
            lists[set][(set >> step).count_ones() as usize - 1] = step as u32;
        }
        index += 1;
    }
    lists
};

pub(super) struct Candidates<S: Staged> {
    pub(super) parents: [Entry<S::Node>; BATCH],
    /// For each parent, the moves that have not made a child.
    pub(super) pruned: [u8; BATCH],
    pub(super) list: [Candidate; ROOM + 4],
    pub(super) count: usize,
    changes: [[S::Change; ROOM]; 2],
}

impl<S: Staged> Candidates<S> {
    #[inline(always)]
    pub(super) fn new(filler: Entry<S::Node>) -> Self {
        Self {
            parents: [filler; BATCH],
            pruned: [0; BATCH],
            list: [Candidate::default(); ROOM + 4],
            count: 0,
            changes: [[S::Change::default(); ROOM]; 2],
        }
    }

    #[inline(always)]
    pub(super) fn list(&mut self, space: &S, parents: &[Entry<S::Node>]) {
        let mut count = 0;
        for (place, parent) in (0..BATCH).zip(parents) {
            let moves = space.moves(&parent.node) & !parent.history.refused() & 15;
            let [first, last] = [0, S::VIEWS - 1].map(|view| space.heuristic(&parent.node, view));
            let may_rise =
                u32::from(first.max(last) < parent.left) | u32::from(first.min(last) < parent.left) << 1;
            let shared = (place as u32) << Candidate::PARENT
                | u32::from(last > first) << Candidate::FIRST_VIEW
                | may_rise << Candidate::MAY_RISE;
            self.list[count % ROOM..][..4]
                .copy_from_slice(&LISTS[usize::from(moves)].map(|step| Candidate(shared | step)));
            count += moves.count_ones() as usize;
            (self.parents[place], self.pruned[place]) = (*parent, moves);
        }
        self.count = count;
    }

    /// Looks every candidate up in one view, and keeps those that stay within the threshold.
    #[inline(always)]
    pub(super) fn prune<const PASS: u32>(&mut self, space: &S) {
        let (count, changes) = (self.count.min(ROOM), &mut self.changes[PASS as usize]);
        // A prefetch that misses the TLB holds the CPU up, so each is given other work to overlap with.
        for place in 0..count {
            let candidate = self.list[place];
            let parent = &self.parents[candidate.parent()].node;
            space.begin(parent, candidate.step(), candidate.view::<S>(PASS), &mut changes[place]);
            if place >= LAG {
                space.fetch(&mut changes[place - LAG]);
            }
        }
        for change in &mut changes[count.saturating_sub(LAG)..count] {
            space.fetch(change);
        }
        let mut kept = 0;
        for (place, change) in changes[..count].iter_mut().enumerate() {
            let (Candidate(fields), rises) = (self.list[place], space.finish(change));
            self.list[kept % ROOM] = Candidate(fields | (place as u32) << (Candidate::PLACES + 8 * PASS));
            kept += (u32::from(!rises) | fields >> (Candidate::MAY_RISE + PASS)) as usize & 1;
        }
        self.count = kept;
    }

    /// The changes of a survivor, by view.
    #[inline(always)]
    pub(super) fn changes(&self, candidate: Candidate) -> [&S::Change; 2] {
        let of_pass = |pass: usize| &self.changes[pass][candidate.place(pass)];
        [of_pass(candidate.view::<S>(0)), of_pass(candidate.view::<S>(1))]
    }
}
