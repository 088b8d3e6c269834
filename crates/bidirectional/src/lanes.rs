//! One side of the search that moves words of states.
//!
//! Each key has a cell: its seen lanes in the low half, and those of the layer being built in the high
//! half. A layer takes two passes, each shared by all idle cores. The first spreads the frontier into the
//! cells and lists each key once. The second takes the high halves out again as the new frontier.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fewest_encoding::cpu::{accelerated, prefetch};
use fewest_space::{Budget, Counters, Laned, Lease, Length, Limit, Word};

/// Successors are listed this many at a time and then looked up, which lets their reads overlap.
const BATCH: usize = 256;

/// The words in one piece of a frontier, which is one thread's task.
const PIECE: usize = 4096;

/// How many words ahead the second pass asks for cells.
const AHEAD: usize = 24;

/// The marks of one side.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub(crate) seen: &'a [AtomicU64],
    /// One more than each state's depth modulo 3, as a low and a high bit plane. That tells a parent from a
    /// sibling or a child. Absent when no moves are wanted.
    pub(crate) depths: Option<&'a [AtomicU64]>,
}

impl Cells<'_> {
    #[inline(always)]
    pub(crate) fn seen_lanes(self, index: usize) -> u32 {
        self.seen[index].load(Relaxed) as u32
    }

    /// Whether the state in `lanes` is at `depth`, given that it is at most one layer away from it.
    pub(crate) fn is_at(self, index: usize, lanes: u32, depth: Length) -> bool {
        let stamped = |depths: &[AtomicU64]| depths[index].load(Relaxed) & both_halves(lanes);
        self.depths.is_some_and(|depths| stamped(depths) == stamp(lanes, depth))
    }

    #[inline(always)]
    fn set_depth(self, index: usize, lanes: u32, depth: Length) {
        if let Some(depths) = self.depths {
            depths[index].store(depths[index].load(Relaxed) | stamp(lanes, depth), Relaxed);
        }
    }
}

#[inline(always)]
fn both_halves(lanes: u32) -> u64 {
    u64::from(lanes) << 32 | u64::from(lanes)
}

#[inline(always)]
fn stamp(lanes: u32, depth: Length) -> u64 {
    both_halves(lanes) & [u64::MAX >> 32, u64::MAX << 32, u64::MAX][depth as usize % 3]
}

/// The last layer of one side.
pub(crate) struct LaneLayer<'a> {
    pub(crate) cells: Cells<'a>,
    pub(crate) depth: Length,
    pub(crate) states: u64,
    pieces: Vec<Piece>,
}

struct Piece {
    words: Vec<Word>,
    _lease: Option<Lease>,
}

impl<'a> LaneLayer<'a> {
    pub(crate) fn new<S: Laned>(space: &S, cells: Cells<'a>, state: S::State) -> Self {
        let word = space.word_of(state);
        cells.seen[space.index(word.key)].store(word.lanes.into(), Relaxed);
        cells.set_depth(space.index(word.key), word.lanes, 0);
        Self { cells, depth: 0, states: 1, pieces: vec![Piece { words: vec![word], _lease: None }] }
    }

    /// Moves on by a layer, and returns those of its states whose `image` the `other` side has seen.
    pub(crate) fn grow<S: Laned>(
        &mut self,
        space: &S,
        other: Cells<'_>,
        image: &(impl Fn(Word) -> Word + Sync),
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Vec<Word>, Limit> {
        let cells = self.cells;
        counters.expanded += self.states;
        // A layer that no other core can join spares itself the atomic writes.
        let (pieces, threads) = (std::mem::take(&mut self.pieces), budget.threads());
        let is_shared = pieces.len() > 1 && threads.has_idle_core();
        let spread = |pieces: &mut dyn Iterator<Item = Piece>| {
            accelerated(
                #[inline(always)]
                || spread(space, cells, is_shared, pieces, budget),
            )
        };
        let shares = match is_shared {
            true => threads.share(pieces.into_iter(), |mut pieces| spread(&mut pieces)),
            false => vec![spread(&mut pieces.into_iter())],
        };
        for share in shares {
            let (mut pieces, moves) = share?;
            self.pieces.append(&mut pieces);
            counters.generated += moves;
        }
        self.depth += 1;
        let depth = self.depth;
        let shares = budget.threads().share(self.pieces.iter_mut(), |pieces| {
            let (mut states, mut meetings) = (0, Vec::new());
            for piece in pieces {
                accelerated(
                    #[inline(always)]
                    || {
                        states += take_fresh(space, cells, &mut piece.words, depth);
                        find_meetings(space, other, image, &piece.words, &mut meetings);
                    },
                );
            }
            (states, meetings)
        });
        self.states = shares.iter().map(|(states, _)| states).sum();
        Ok(shares.into_iter().flat_map(|(_, meetings)| meetings).collect())
    }
}

/// The first pass. Returns the keys that gained lanes, and the number of moves made.
#[inline(always)]
fn spread<S: Laned>(
    space: &S,
    cells: Cells<'_>,
    is_shared: bool,
    pieces: impl Iterator<Item = Piece>,
    budget: &Budget<'_>,
) -> Result<(Vec<Piece>, u64), Limit> {
    let (mut found, mut moves) = (Vec::new(), 0);
    let (mut batch, mut count, mut keys) = ([(0, Word::default()); BATCH], 0, Vec::new());
    for piece in pieces {
        budget.check_time()?;
        for &word in &piece.words {
            moves += u64::from(space.spread(
                word,
                #[inline(always)]
                |child| {
                    let index = space.index(child.key);
                    prefetch(cells.seen, index);
                    batch[count % BATCH] = (index as u32, child);
                    count += 1;
                    if count == BATCH {
                        claim(cells, is_shared, &mut batch, &mut keys);
                        count = 0;
                    }
                },
            ));
            if keys.len() >= PIECE {
                let lease = budget.memory().lease(size_of_val(keys.as_slice()) as u64 * 3 / 2)?;
                found.push(Piece { words: keys.to_vec(), _lease: Some(lease) });
                keys.clear();
            }
        }
    }
    claim(cells, is_shared, &mut batch[..count], &mut keys);
    found.push(Piece { words: keys, _lease: None });
    Ok((found, moves))
}

/// Marks the batch's unseen lanes, and lists the keys that had none in this layer yet. No branch depends on
/// what the cells hold.
#[inline(never)]
fn claim(cells: Cells<'_>, is_shared: bool, batch: &mut [(u32, Word)], keys: &mut Vec<Word>) {
    let mut kept = 0;
    for place in 0..batch.len() {
        let (index, mut word) = batch[place];
        word.lanes &= !cells.seen_lanes(index as usize);
        batch[kept] = (index, word);
        kept += usize::from(word.lanes != 0);
    }
    let mut listed = keys.len();
    keys.resize(listed + kept, Word::default());
    for &(index, word) in &batch[..kept] {
        let (cell, lanes) = (&cells.seen[index as usize], both_halves(word.lanes));
        let before = if is_shared {
            // An addition would be one instruction, but two threads may bring the same lane.
            cell.fetch_or(lanes, Relaxed)
        } else {
            let before = cell.load(Relaxed);
            cell.store(before | lanes, Relaxed);
            before
        };
        keys[listed] = word;
        listed += usize::from(before >> 32 == 0);
    }
    keys.truncate(listed);
}

/// The second pass. Each key is listed once, so plain stores do. Returns the number of states.
#[inline(always)]
fn take_fresh<S: Laned>(space: &S, cells: Cells<'_>, words: &mut [Word], depth: Length) -> u64 {
    let mut states = 0;
    for place in 0..words.len() {
        if let Some(coming) = words.get(place + AHEAD) {
            let index = space.index(coming.key);
            prefetch(cells.seen, index);
            cells.depths.inspect(|depths| prefetch(depths, index));
        }
        let index = space.index(words[place].key);
        let cell = cells.seen[index].load(Relaxed);
        cells.seen[index].store(cell << 32 >> 32, Relaxed);
        words[place].lanes = (cell >> 32) as u32;
        cells.set_depth(index, words[place].lanes, depth);
        states += u64::from(words[place].lanes.count_ones());
    }
    states
}

#[inline(always)]
fn find_meetings<S: Laned>(
    space: &S,
    other: Cells<'_>,
    image: &impl Fn(Word) -> Word,
    words: &[Word],
    meetings: &mut Vec<Word>,
) {
    for &word in words {
        let mirrored = image(word);
        let lanes = mirrored.lanes & other.seen_lanes(space.index(mirrored.key));
        if lanes != 0 {
            meetings.push(image(Word { lanes, ..mirrored }));
        }
    }
}
