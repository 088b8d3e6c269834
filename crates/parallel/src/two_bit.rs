//! The search of a ranked space in two bits a state.
//!
//! A state is unseen, in the current layer, in the next one, or done. The two layer codes change places at
//! each depth, so nothing is rewritten between layers. A small layer is also kept as a list, which spares a
//! scan. When few states are left unseen, each of them looks for a parent instead, and stops at the first.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fewest_encoding::cpu::{accelerated, prefetch};
use fewest_encoding::{low_bits, ones};
use fewest_space::{Budget, Limit, Memory, Pages, Ranked, Reversible};

const CELLS_PER_WORD: u64 = 32;
const UNSEEN: u64 = 0;
const DONE: u64 = 3;
/// The low bit of every cell.
const CELL_BITS: u64 = u64::MAX / 3;

/// Layers up to this size are listed.
const LONGEST_LIST: usize = 1 << 16;
const WORDS_PER_TASK: usize = 512;
const RANKS_PER_TASK: usize = 1024;
/// Ranks are computed this many at a time and then looked up, which lets their reads overlap.
const BATCH: usize = 128;

/// Which way the walk follows moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// What one thread found of a layer.
#[derive(Default)]
struct Found {
    count: u64,
    /// All of the ranks, as long as there are few.
    ranks: Vec<u64>,
}

impl Found {
    #[inline(always)]
    fn add(&mut self, rank: u64) {
        self.count += 1;
        if self.ranks.len() < LONGEST_LIST {
            self.ranks.push(rank);
        }
    }
}

/// A walk that can be left at a deadline and taken up again.
pub(crate) struct TwoBitWalk {
    direction: Direction,
    cells: Pages<u64>,
    depth: u32,
    layer: Found,
    /// What has been found of the next layer.
    coming: Found,
    seen: u64,
}

impl TwoBitWalk {
    /// A walk whose first layer is empty.
    pub(crate) fn new(ranks: u64, direction: Direction, memory: &Memory) -> Result<Self, Limit> {
        let cells = Pages::zeroed(memory, ranks.div_ceil(CELLS_PER_WORD))?;
        Ok(Self { direction, cells, depth: 0, layer: Found::default(), coming: Found::default(), seen: 0 })
    }

    /// Adds a rank to the first layer.
    pub(crate) fn seed(&mut self, rank: u64) {
        let (word, bit) = (&mut self.cells[(rank / CELLS_PER_WORD) as usize], code_at(0) << shift_of(rank));
        if *word & bit == 0 {
            *word |= bit;
            self.layer.add(rank);
            self.seen += 1;
        }
    }

    pub(crate) fn depth(&self) -> u32 {
        self.depth
    }

    /// The size of the current layer.
    pub(crate) fn len(&self) -> u64 {
        self.layer.count
    }

    /// The ranks of a layer that is just finished: in no order if it is listed, and else ascending.
    pub(crate) fn ranks(&self) -> Box<dyn Iterator<Item = u64> + '_> {
        if self.is_listed() {
            return Box::new(self.layer.ranks.iter().copied());
        }
        let words = self.cells.iter().enumerate();
        Box::new(words.flat_map(|(place, &word)| ranks_of(place, cells_with(word, code_at(self.depth)))))
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.layer.count == self.layer.ranks.len() as u64
    }

    /// Replaces the current layer with the next. After a time limit, another call goes on with the same one.
    pub(crate) fn advance<S: Ranked + Reversible>(
        &mut self,
        space: &S,
        budget: &Budget<'_>,
    ) -> Result<(), Limit> {
        let (all, is_listed, crew) = (self.cells.len(), self.is_listed(), budget.crew());
        let level =
            Level { space, direction: self.direction, budget, words: self.cells.atomic(), depth: self.depth };
        let word_ranges =
            (0..all).step_by(WORDS_PER_TASK).map(|first| first..all.min(first + WORDS_PER_TASK));
        let shares = if is_listed {
            crew.share(self.layer.ranks.chunks(RANKS_PER_TASK), |tasks| level.work(tasks, Level::push_listed))
        } else if space.size() - self.seen < self.layer.count * 2 {
            crew.share(word_ranges, |tasks| level.work(tasks, Level::pull))
        } else {
            crew.share(word_ranges, |tasks| level.work(tasks, Level::push_scanned))
        };
        let mut ending = Ok(());
        for (mut share, share_ending) in shares {
            ending = ending.and(share_ending);
            self.coming.count += share.count;
            if self.coming.ranks.len() + share.ranks.len() <= LONGEST_LIST {
                self.coming.ranks.append(&mut share.ranks);
            }
        }
        ending?;
        self.layer = std::mem::take(&mut self.coming);
        self.depth += 1;
        self.seen += self.layer.count;
        budget.report_layer(self.depth, self.layer.count, self.seen, Some(space.size()));
        Ok(())
    }
}

/// The step from one layer to the next, as all threads see it.
struct Level<'a, S> {
    space: &'a S,
    direction: Direction,
    budget: &'a Budget<'a>,
    words: &'a [AtomicU64],
    depth: u32,
}

impl<S: Ranked + Reversible> Level<'_, S> {
    fn work<T>(
        &self,
        mut tasks: impl Iterator<Item = T>,
        step: impl Fn(&Self, T, &mut Vec<u64>, &mut Found),
    ) -> (Found, Result<(), Limit>) {
        let (mut batch, mut found) = (Vec::new(), Found::default());
        let ending = tasks
            .try_for_each(|task| self.budget.check_time().map(|()| step(self, task, &mut batch, &mut found)));
        (found, ending)
    }

    fn push_listed(&self, ranks: &[u64], batch: &mut Vec<u64>, found: &mut Found) {
        accelerated(
            #[inline(always)]
            || {
                for &rank in ranks {
                    self.finish((rank / CELLS_PER_WORD) as usize, 1 << shift_of(rank));
                    self.push(rank, batch, found);
                }
                self.claim_all(batch, found);
            },
        );
    }

    fn push_scanned(&self, words: Range<usize>, batch: &mut Vec<u64>, found: &mut Found) {
        accelerated(
            #[inline(always)]
            || {
                for word in words {
                    let cells = self.cells_with(word, self.current());
                    self.finish(word, cells);
                    for rank in ranks_of(word, cells) {
                        self.push(rank, batch, found);
                    }
                }
                self.claim_all(batch, found);
            },
        );
    }

    #[inline(always)]
    fn push(&self, rank: u64, batch: &mut Vec<u64>, found: &mut Found) {
        self.neighbours(
            rank,
            self.direction,
            #[inline(always)]
            |child| {
                let rank = self.space.rank(&child);
                prefetch(self.words, (rank / CELLS_PER_WORD) as usize);
                batch.push(rank);
            },
        );
        if batch.len() >= BATCH {
            self.claim_all(batch, found);
        }
    }

    #[inline(always)]
    fn claim_all(&self, batch: &mut Vec<u64>, found: &mut Found) {
        let mut unseen = 0;
        for index in 0..batch.len() {
            batch[unseen] = batch[index];
            unseen += usize::from(self.cell(batch[index]) == UNSEEN);
        }
        for &rank in &batch[..unseen] {
            if self.claim(rank, self.next()) {
                found.add(rank);
            }
        }
        batch.clear();
    }

    /// An unseen state has no parent before the current layer, so a parent that is done is as good as a
    /// current one, and the current layer can be finished in the same pass.
    fn pull(&self, words: Range<usize>, _: &mut Vec<u64>, found: &mut Found) {
        let against =
            if self.direction == Direction::Forward { Direction::Backward } else { Direction::Forward };
        accelerated(
            #[inline(always)]
            || {
                for word in words {
                    let ranks_here = (self.space.size() - word as u64 * CELLS_PER_WORD).min(CELLS_PER_WORD);
                    let mut after =
                        self.words[word].load(Relaxed) | (self.cells_with(word, self.current()) * DONE);
                    for rank in
                        ranks_of(word, self.cells_with(word, UNSEEN) & low_bits(2 * ranks_here as usize))
                    {
                        let mut has_parent = false;
                        self.neighbours(
                            rank,
                            against,
                            #[inline(always)]
                            |parent| {
                                has_parent =
                                    has_parent || self.cell(self.space.rank(&parent)) & self.current() != 0;
                            },
                        );
                        if has_parent {
                            after |= self.next() << shift_of(rank);
                            found.add(rank);
                        }
                    }
                    self.words[word].store(after, Relaxed);
                }
            },
        );
    }

    #[inline(always)]
    fn neighbours(&self, rank: u64, direction: Direction, mut visit: impl FnMut(S::State)) {
        let state = self.space.unrank(rank);
        match direction {
            Direction::Forward => self.space.successors(
                &state,
                #[inline(always)]
                |_, child| visit(child),
            ),
            Direction::Backward => self.space.predecessors(&state, visit),
        }
    }

    #[inline(always)]
    fn current(&self) -> u64 {
        code_at(self.depth)
    }

    #[inline(always)]
    fn next(&self) -> u64 {
        DONE ^ self.current()
    }

    #[inline(always)]
    fn cell(&self, rank: u64) -> u64 {
        self.words[(rank / CELLS_PER_WORD) as usize].load(Relaxed) >> shift_of(rank) & DONE
    }

    #[inline(always)]
    fn cells_with(&self, word: usize, code: u64) -> u64 {
        cells_with(self.words[word].load(Relaxed), code)
    }

    /// Gives `code` to a cell that was unseen a moment ago. False if another claim came first.
    #[inline(always)]
    fn claim(&self, rank: u64, code: u64) -> bool {
        let bit = code << shift_of(rank);
        self.words[(rank / CELLS_PER_WORD) as usize].fetch_or(bit, Relaxed) & bit == 0
    }

    #[inline(always)]
    fn finish(&self, word: usize, cells: u64) {
        if cells != 0 {
            self.words[word].fetch_or(cells * DONE, Relaxed);
        }
    }
}

#[inline(always)]
fn code_at(depth: u32) -> u64 {
    1 << (depth % 2)
}

/// The low bit of each cell of a word that holds `code`.
#[inline(always)]
fn cells_with(word: u64, code: u64) -> u64 {
    let different = word ^ (code * CELL_BITS);
    !(different | different >> 1) & CELL_BITS
}

#[inline(always)]
fn shift_of(rank: u64) -> u64 {
    rank % CELLS_PER_WORD * 2
}

#[inline(always)]
fn ranks_of(word: usize, cells: u64) -> impl Iterator<Item = u64> {
    ones(cells).map(move |bit| word as u64 * CELLS_PER_WORD + bit as u64 / 2)
}
