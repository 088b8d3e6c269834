//! The search of a ranked space in two bits a state.
//!
//! A small layer is also kept as a list, which spares a scan. When few states are left unseen, each of them
//! looks for a parent instead, and stops at the first.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use fewest_encoding::low_bits;
use fewest_encoding::two_bit::{DONE, Marks, RANKS_PER_WORD, UNSEEN, code_at, having, locate, ranks_in};
use fewest_space::{
    Budget, Direction, Graph, Length, Limit, Memory, Pages, ResumePoint, Reversal, ThreadLimit,
};

/// Layers up to this size are listed.
const LONGEST_LIST: usize = 1 << 16;
const WORDS_PER_TASK: usize = 512;
const RANKS_PER_TASK: usize = 1024;
/// The children of this many ranks are computed and then looked up, which lets their reads overlap.
const BATCH: usize = 32;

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
    size: u64,
    cells: Pages<u64>,
    depth: Length,
    layer: Found,
    /// What has been found of the next layer.
    coming: Found,
    resume_point: ResumePoint,
    seen: u64,
}

impl TwoBitWalk {
    /// A walk whose first layer is empty.
    pub(crate) fn new(ranks: u64, direction: Direction, memory: &Memory) -> Result<Self, Limit> {
        let cells = Pages::zeroed(memory, ranks.div_ceil(RANKS_PER_WORD))?;
        Ok(Self {
            direction,
            size: ranks,
            cells,
            depth: 0,
            layer: Found::default(),
            coming: Found::default(),
            resume_point: ResumePoint::default(),
            seen: 0,
        })
    }

    /// Adds a rank to the first layer.
    pub(crate) fn seed(&mut self, rank: u64) {
        let (place, bit) = locate(rank, code_at(0));
        if self.cells[place] & bit == 0 {
            self.cells[place] |= bit;
            self.layer.add(rank);
            self.seen += 1;
        }
    }

    pub(crate) fn depth(&self) -> Length {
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
        Box::new(words.flat_map(|(place, &word)| ranks_in(place, having(word, code_at(self.depth)))))
    }

    /// Sets the byte of each rank of a layer that is just finished.
    pub(crate) fn enter(&self, bytes: &mut [u8], byte: u8, threads: &ThreadLimit) {
        if self.is_listed() {
            return self.layer.ranks.iter().for_each(|&rank| bytes[rank as usize] = byte);
        }
        let (words, code) = (8 * WORDS_PER_TASK, code_at(self.depth));
        threads.share(
            self.cells.chunks(words).zip(bytes.chunks_mut(words * RANKS_PER_WORD as usize)),
            |tasks| {
                for (words, bytes) in tasks {
                    for (place, &word) in words.iter().enumerate() {
                        ranks_in(place, having(word, code)).for_each(|rank| bytes[rank as usize] = byte);
                    }
                }
            },
        );
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.layer.count == self.layer.ranks.len() as u64
    }

    /// Replaces the current layer with the next. After a time limit, another call goes on with the same one.
    pub(crate) fn advance(&mut self, graph: &dyn Graph<u64>, budget: &Budget<'_>) -> Result<(), Limit> {
        let (all, is_listed, resume_point) = (self.cells.len(), self.is_listed(), &mut self.resume_point);
        let level = Level {
            graph,
            size: self.size,
            direction: self.direction,
            marks: Marks(self.cells.atomic()),
            depth: self.depth,
        };
        let word_ranges =
            (0..all).step_by(WORDS_PER_TASK).map(|first| first..all.min(first + WORDS_PER_TASK));
        let (shares, ending) = if is_listed {
            resume_point.share(self.layer.ranks.chunks(RANKS_PER_TASK), budget, |tasks| {
                level.work(tasks, Level::push_listed)
            })
        } else if self.size - self.seen < self.layer.count * 2 && graph.reversal() != Reversal::Unknown {
            resume_point.share(word_ranges, budget, |tasks| level.work(tasks, Level::pull))
        } else {
            resume_point.share(word_ranges, budget, |tasks| level.work(tasks, Level::push_scanned))
        };
        for mut share in shares {
            self.coming.count += share.count;
            if self.coming.ranks.len() + share.ranks.len() <= LONGEST_LIST {
                self.coming.ranks.append(&mut share.ranks);
            }
        }
        ending?;
        self.layer = std::mem::take(&mut self.coming);
        self.depth += 1;
        self.seen += self.layer.count;
        budget.report_layer(self.depth, self.layer.count, self.seen, Some(self.size));
        Ok(())
    }
}

/// The step from one layer to the next, as all threads see it.
struct Level<'a> {
    graph: &'a dyn Graph<u64>,
    size: u64,
    direction: Direction,
    marks: Marks<'a>,
    depth: Length,
}

/// One thread's parents and children.
type Buffers = [Vec<u64>; 2];

impl Level<'_> {
    fn work<T>(
        &self,
        tasks: impl Iterator<Item = T>,
        step: impl Fn(&Self, T, &mut Buffers, &mut Found),
    ) -> Found {
        let (mut buffers, mut found) = (Buffers::default(), Found::default());
        tasks.for_each(|task| step(self, task, &mut buffers, &mut found));
        found
    }

    fn push_listed(&self, ranks: &[u64], [_, children]: &mut Buffers, found: &mut Found) {
        ranks.iter().for_each(|&rank| _ = self.marks.mark(rank, DONE));
        self.push(ranks, children, found);
    }

    fn push_scanned(&self, words: Range<usize>, [parents, children]: &mut Buffers, found: &mut Found) {
        parents.clear();
        for word in words {
            let cells = self.marks.having(word, self.current());
            self.finish(word, cells);
            parents.extend(ranks_in(word, cells));
        }
        self.push(parents, children, found);
    }

    fn push(&self, parents: &[u64], children: &mut Vec<u64>, found: &mut Found) {
        for parents in parents.chunks(BATCH.max(self.graph.least_batch())) {
            children.clear();
            self.graph.expand(self.direction, parents, children, None);
            children.iter().for_each(|&rank| self.marks.prefetch(rank));
            self.marks.keep_unseen(children);
            children
                .iter()
                .filter(|&&rank| self.marks.mark(rank, self.next()))
                .for_each(|&rank| found.add(rank));
        }
    }

    /// An unseen state has no parent before the current layer, so a parent that is done is as good as a
    /// current one, and the current layer can be finished in the same pass.
    fn pull(&self, words: Range<usize>, [unseen, _]: &mut Buffers, found: &mut Found) {
        unseen.clear();
        for word in words {
            let ranks_here = (self.size - word as u64 * RANKS_PER_WORD).min(RANKS_PER_WORD);
            self.finish(word, self.marks.having(word, self.current()));
            unseen
                .extend(ranks_in(word, self.marks.having(word, UNSEEN) & low_bits(2 * ranks_here as usize)));
        }
        let is_parent = |&rank: &u64| self.marks.code(rank) & self.current() != 0;
        self.graph.retain_adjacent(self.direction.opposite(), unseen, &is_parent);
        for &rank in &*unseen {
            // Only this thread writes these words.
            let (word, bit) = locate(rank, self.next());
            self.marks.0[word].store(self.marks.0[word].load(Relaxed) | bit, Relaxed);
            found.add(rank);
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
    fn finish(&self, word: usize, cells: u64) {
        if cells != 0 {
            self.marks.0[word].fetch_or(cells * DONE, Relaxed);
        }
    }
}
