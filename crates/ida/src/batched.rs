//! Depth-first search that takes a batch of nodes from its stack at a time.
//!
//! A plain search waits for memory at every table read. Here each step is a loop over the whole batch,
//! without a branch on what is read: list the moves, begin their look-ups, finish them and keep the
//! survivors, do the same in the second view, and push what is left. So dozens of reads overlap.
//!
//! The stack stays sorted, with the first sequence in move order on top. When a goal turns up, all below it
//! is dropped, and only nodes that could give an earlier solution remain. A node carries just its first 32
//! moves; the rest are found by searching again from there, which costs next to nothing.

use fewest_encoding::ones;
use fewest_space::{Estimated, Staged};

use crate::watch::{Abandoned, Watch};
use crate::{Automaton, History, Probe};

const BATCH: usize = 32;
/// Room for every move of a batch, and for writing four at once. Indexing by a byte needs no check.
const ROOM: usize = 256;
const ROUTE_MOVES: u32 = 32;

/// For each set of moves, the moves as bytes, last first.
const LISTS: [u32; 16] = {
    let mut lists = [0; 16];
    let mut index = 0;
    while index < 64 {
        let (set, step) = (index / 4, index % 4);
        if set >> step & 1 == 1 {
            lists[set] = lists[set] << 8 | step as u32;
        }
        index += 1;
    }
    lists
};

/// A position of a staged space, for the parts of a search that take one move at a time.
pub(crate) struct Cursor<'a, S: Staged> {
    pub(crate) space: &'a S,
    pub(crate) node: S::Node,
}

impl<S: Staged> Clone for Cursor<'_, S> {
    fn clone(&self) -> Self {
        Self { space: self.space, node: self.node }
    }
}

impl<S: Staged> Estimated for Cursor<'_, S> {
    type Undo = S::Node;

    fn estimate(&self, _: u32) -> Option<u32> {
        (0..S::VIEWS).map(|view| self.space.estimate(&self.node, view)).max()
    }

    fn is_goal(&self) -> bool {
        self.space.estimate(&self.node, 0) == 0
    }

    fn next_move(&self, from: usize) -> Option<usize> {
        ones(self.space.moves(&self.node).into()).find(|&step| step >= from)
    }

    fn apply(&mut self, step: usize) -> S::Node {
        let before = self.node;
        let mut changes = [0, S::VIEWS - 1].map(|view| self.space.begin(&before, step, view));
        changes.iter_mut().for_each(|change| _ = self.space.finish(change));
        self.space.apply(&mut self.node, step, changes.each_ref());
        before
    }

    fn undo(&mut self, _: usize, before: S::Node) {
        self.node = before;
    }
}

#[derive(Clone, Copy)]
struct Entry<N> {
    node: N,
    /// The first moves, two bits each, the first lowest.
    route: u64,
    history: History,
    left: u32,
}

/// Looks for a way to the goal in exactly `left` moves.
#[inline(always)]
pub(crate) fn probe<S: Staged>(
    mut cursor: Cursor<'_, S>,
    (automaton, mut history): (&Automaton, History),
    mut left: u32,
    watch: &mut Watch<'_>,
) -> Result<Probe, Abandoned> {
    if (left - cursor.space.estimate(&cursor.node, 0)) % 2 == 1 {
        return Ok(Probe::Overshot(Some(1)));
    }
    let mut moves = Vec::new();
    while left > 0 {
        let root = Entry { node: cursor.node, route: 0, history, left };
        let Some(route) = search(cursor.space, root, automaton, watch)? else {
            return Ok(Probe::Overshot(Some(2)));
        };
        for step in (0..left.min(ROUTE_MOVES)).map(|place| (route >> (2 * place) & 3) as usize) {
            cursor.apply(step);
            moves.push(step);
            (history, left) = (automaton.after_allowed(history, step), left - 1);
        }
    }
    Ok(Probe::Found(moves))
}

/// The route of a solution below `root`.
#[inline(always)]
fn search<S: Staged>(
    space: &S,
    root: Entry<S::Node>,
    automaton: &Automaton,
    watch: &mut Watch<'_>,
) -> Result<Option<u64>, Abandoned> {
    let (mut stack, mut height, mut best) = (vec![root; 4 * BATCH], 1, None);
    let mut parents = [root; BATCH];
    // A candidate is four times its parent's place in the batch, plus its move.
    let mut candidates = [0_u8; ROOM + 4];
    let mut changes = [[S::Change::default(); 4 * BATCH]; 2];
    while height > 0 {
        let taken = height.min(BATCH);
        height -= taken;
        parents[..taken].copy_from_slice(&stack[height..][..taken]);
        let mut count = 0;
        for (place, parent) in (0..).zip(&parents[..taken]) {
            let moves = space.moves(&parent.node) & !parent.history.refused() & 15;
            let listed: u32 = LISTS[usize::from(moves)] + place * 0x0404_0404;
            candidates[count % ROOM..][..4].copy_from_slice(&listed.to_le_bytes());
            count += moves.count_ones() as usize;
        }
        watch.count(taken, count)?;
        let parts = |candidate: u8| {
            let candidate = usize::from(candidate) % (4 * BATCH);
            (candidate, &parents[candidate / 4], candidate % 4)
        };
        for (view, changes) in changes[..S::VIEWS].iter_mut().enumerate() {
            for &candidate in &candidates[..count] {
                let (candidate, parent, step) = parts(candidate);
                changes[candidate] = space.begin(&parent.node, step, view);
            }
            let mut kept = 0;
            for place in 0..count {
                let (candidate, parent, _) = parts(candidates[place % ROOM]);
                let rises = space.finish(&mut changes[candidate]);
                candidates[kept % ROOM] = candidate as u8;
                kept += usize::from(!rises | (space.estimate(&parent.node, view) < parent.left));
            }
            count = kept;
        }
        if stack.len() < height + count {
            stack.resize(2 * (height + count), root);
        }
        let mut nearest = u32::MAX;
        for (child, &candidate) in stack[height..].iter_mut().zip(&candidates[..count]) {
            let (candidate, parent, step) = parts(candidate);
            child.node = parent.node;
            space.apply(&mut child.node, step, [&changes[0][candidate], &changes[1][candidate]]);
            child.route = parent.route | (step as u64).unbounded_shl(2 * (root.left - parent.left));
            child.history = automaton.after_allowed(parent.history, step);
            child.left = parent.left - 1;
            nearest = nearest.min(child.left);
        }
        height += count;
        if nearest == 0
            && let Some(goal) = stack[..height].iter().rposition(|entry| entry.left == 0)
        {
            best = Some(stack[goal].route);
            stack.copy_within(goal + 1..height, 0);
            height = if watch.iteration.wants_first() { height - goal - 1 } else { 0 };
        }
    }
    Ok(best)
}
