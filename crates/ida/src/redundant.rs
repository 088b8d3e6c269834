//! Finds the sequences of moves that no first shortest solution contains (Taylor and Korf, 1993).
//!
//! Sequences are listed shortest first, and then in move order. One is redundant if an earlier one can stand in for it:
//! on a sliding board, no move at all for `LR`, and `DRULDR` for `RDLURD`. A sequence is tried only if it is kept
//! both without its last move and without its first.

use std::num::NonZeroU32;

use foldhash::HashMap;

/// A sequence that is one move longer than another.
pub struct Extension<T> {
    /// What the puzzle needs to know of it.
    pub sequence: T,
    /// Equal for sequences of one effect.
    pub hash: u64,
    /// Whether the moves before the last make that legal.
    pub is_sure: bool,
}

/// A move that may come next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Continuation {
    /// The move.
    pub step: u16,
    /// Whether the moves before it make it legal.
    pub is_sure: bool,
    /// The state after it.
    pub state: u32,
}

/// The moves worth trying after others, as lists. A state is the longest ending of the moves so far whose continuations
/// were listed, and 0 before any move.
///
/// Where there are many moves and conditions rule most out, it is smaller than an [`Automaton`](crate::Automaton), and
/// quicker to walk.
#[derive(Debug)]
pub struct Continuations {
    /// Where each state's edges begin, and then where the last one's end.
    firsts: Vec<u32>,
    edges: Vec<Continuation>,
}

impl Continuations {
    /// The moves to try in a state, in move order.
    #[inline(always)]
    pub fn after(&self, state: u32) -> &[Continuation] {
        let state = state as usize;
        &self.edges[self.firsts[state] as usize..self.firsts[state + 1] as usize]
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.firsts.capacity() * size_of::<u32>() + self.edges.capacity() * size_of::<Continuation>()
    }
}

struct Listed<T> {
    sequence: T,
    /// The sequence without its last move, and without its first.
    parent: u32,
    ending: u32,
    /// One more than the place of the sequence before it that has its hash.
    rival: Option<NonZeroU32>,
}

/// A listing that is under way. The puzzle says what sequences do, and when to stop.
pub struct Finder<T> {
    moves: u16,
    kept: Vec<Listed<T>>,
    last_by_hash: HashMap<u64, NonZeroU32>,
    /// Until the end, an edge leads to the sequence that it makes, which has the place after its own.
    listed: Continuations,
    /// A sequence that is kept, and a move.
    redundant: Vec<(u32, u16)>,
}

impl<T> Finder<T> {
    /// A listing that has only the sequence of no moves.
    pub fn new(moves: usize, sequence: T, hash: u64) -> Self {
        Self {
            moves: moves.try_into().expect("a puzzle has few enough moves"),
            kept: vec![Listed { sequence, parent: 0, ending: 0, rival: None }],
            last_by_hash: HashMap::from_iter([(hash, NonZeroU32::MIN)]),
            listed: Continuations { firsts: vec![0], edges: Vec::new() },
            redundant: Vec::new(),
        }
    }

    /// The number of sequences that are kept.
    pub fn kept(&self) -> usize {
        self.kept.len()
    }

    /// The number of those that have yet to be extended. Between two lengths they are those of one length.
    pub fn waiting(&self) -> usize {
        self.kept.len() + 1 - self.listed.firsts.len()
    }

    /// Tries each move after the next `count` sequences. `then` may leave one out, which is neither kept nor redundant.
    /// `replaces` tells whether an earlier sequence of the same hash can stand in for a later one.
    pub fn extend(
        &mut self,
        count: usize,
        mut then: impl FnMut(&T, usize) -> Option<Extension<T>>,
        mut replaces: impl FnMut(&T, &T) -> bool,
    ) {
        let (kept, listed, mut tried) = (&mut self.kept, &mut self.listed, Vec::new());
        for parent in (listed.firsts.len() as u32 - 1..).take(count) {
            tried.clear();
            match parent {
                0 => {
                    tried.extend((0..self.moves).map(|step| Continuation { step, is_sure: false, state: 0 }))
                }
                _ => tried.extend(listed.after(kept[parent as usize].ending)),
            }
            for &Continuation { step, state: ending, .. } in &tried {
                let Some(Extension { sequence, hash, is_sure }) =
                    then(&kept[parent as usize].sequence, step.into())
                else {
                    continue;
                };
                let (rival, at) = (self.last_by_hash.get(&hash).copied(), |link: NonZeroU32| {
                    &kept[link.get() as usize - 1]
                });
                let mut rivals = std::iter::successors(rival.map(at), |rival| rival.rival.map(at));
                if rivals.any(|rival| replaces(&rival.sequence, &sequence)) {
                    self.redundant.push((parent, step));
                    continue;
                }
                let state = kept.len() as u32;
                self.last_by_hash.insert(hash, NonZeroU32::MIN.saturating_add(state));
                listed.edges.push(Continuation { step, is_sure, state });
                kept.push(Listed { sequence, parent, ending, rival });
            }
            listed.firsts.push(listed.edges.len() as u32);
        }
    }

    /// The redundant sequences that contain no other.
    pub fn redundant(&self) -> impl ExactSizeIterator<Item = Vec<usize>> {
        self.redundant.iter().map(|&(mut place, step)| {
            let mut moves = vec![step.into()];
            while let Some(before) = place.checked_sub(1) {
                moves.push(self.listed.edges[before as usize].step.into());
                place = self.kept[place as usize].parent;
            }
            moves.reverse();
            moves
        })
    }

    /// What refuses the redundant sequences, and those that were left out. The empty one must have been extended.
    pub fn continuations(mut self) -> Continuations {
        for edge in &mut self.listed.edges {
            while edge.state as usize + 1 >= self.listed.firsts.len() {
                edge.state = self.kept[edge.state as usize].ending;
            }
        }
        self.listed
    }
}
