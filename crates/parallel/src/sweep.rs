//! The search that moves dense blocks of states, in one bit a state.
//!
//! Layers alternate between the two colours of blocks, so the next layer is simply the unseen neighbours of
//! all that is seen in the other colour, and no frontier is stored. One colour is read while the other is
//! written, each block by one thread, so nothing is atomic. Blocks that did not change in the last layer
//! are not read, and full ones are not written.

use fewest_encoding::cpu::accelerated;
use fewest_encoding::ones_of;
use fewest_space::{Blocked, Budget, FARTHEST_KEPT, Length, Limit, Memory, Pages, ResumePoint, Slot};

const WORDS_PER_TASK: usize = 1 << 14;

/// What a sweep found at one depth.
#[derive(Debug, Default)]
pub struct SweptLayer {
    /// The number of states.
    pub states: u64,
    /// The number of moves from them.
    pub moves: u64,
    /// Some of them, which include the first [`FARTHEST_KEPT`].
    pub(crate) samples: Vec<Slot>,
}

/// The states that a block has, and one more than the last depth at which it gained one.
type Status = [u32; 2];

/// A search from one state that can be left at a deadline and taken up again.
#[derive(Debug)]
pub struct Sweep {
    seen: Pages<u64>,
    /// Bit 1 of each state's depth, or nothing. With the colour, it tells a parent from a child.
    depth_bits: Pages<u64>,
    status: Pages<Status>,
    origin_colour: usize,
    depth: u32,
    states: u64,
    /// What has been found of the next layer.
    coming: SweptLayer,
    resume_point: ResumePoint,
}

impl Sweep {
    /// A sweep that only counts.
    pub(crate) fn counting(space: &impl Blocked, origin: Slot, memory: &Memory) -> Result<Self, Limit> {
        Self::new(space, origin, 0, memory)
    }

    /// A sweep that also keeps bit 1 of each depth, in twice the memory.
    pub fn recording(space: &impl Blocked, origin: Slot, memory: &Memory) -> Result<Self, Limit> {
        Self::new(space, origin, space.words(), memory)
    }

    fn new(space: &impl Blocked, origin: Slot, depth_words: u64, memory: &Memory) -> Result<Self, Limit> {
        let mut seen = Pages::zeroed(memory, space.words())?;
        let mut status = Pages::zeroed(memory, space.blocks().iter().sum::<usize>() as u64)?;
        seen[origin.block * space.block_words() + origin.bit / 64] = 1 << (origin.bit % 64);
        status[origin.block] = [1, 1];
        Ok(Self {
            seen,
            depth_bits: Pages::zeroed(memory, depth_words)?,
            status,
            origin_colour: usize::from(origin.block >= space.blocks()[0]),
            depth: 0,
            states: 1,
            coming: SweptLayer::default(),
            resume_point: ResumePoint::default(),
        })
    }

    /// The depth of the last whole layer.
    pub fn depth(&self) -> Length {
        self.depth.into()
    }

    /// The states in all whole layers.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// Bit 1 of a state's depth, if a recording sweep has seen it.
    pub fn depth_bit(&self, space: &impl Blocked, slot: Slot) -> Option<bool> {
        let is_set = |words: &[u64]| {
            words[slot.block * space.block_words() + slot.bit / 64] >> (slot.bit % 64) & 1 == 1
        };
        is_set(&self.seen).then(|| is_set(&self.depth_bits))
    }

    /// Bit 1 of every state's depth.
    pub fn into_depth_bits(self) -> Pages<u64> {
        self.depth_bits
    }

    /// Finds the next layer. After a time limit, another call goes on with the same one.
    pub fn advance<S: Blocked>(&mut self, space: &S, budget: &Budget<'_>) -> Result<SweptLayer, Limit> {
        let depth = self.depth + 1;
        let colour = (self.origin_colour + depth as usize) % 2;
        let (first_colour, words) = (space.blocks()[0], space.block_words());
        let (seen, source) = split(&mut self.seen, first_colour * words, colour);
        let (status, source_status) = split(&mut self.status, first_colour, colour);
        let depth_bits = match depth & 2 != 0 && !self.depth_bits.is_empty() {
            true => split(&mut self.depth_bits, first_colour * words, colour).0,
            false => &mut [],
        };
        let level = Level { space, depth, source, source_status, first_source: first_colour * (1 - colour) };
        let task_blocks = WORDS_PER_TASK.div_ceil(words);
        let mut depth_bits = depth_bits.chunks_mut(task_blocks * words);
        let chunks = seen.chunks_mut(task_blocks * words).zip(status.chunks_mut(task_blocks));
        let tasks = chunks.enumerate().map(|(task, (seen, status))| Task {
            first: first_colour * colour + task * task_blocks,
            seen,
            status,
            depth_bits: depth_bits.next().unwrap_or_default(),
        });
        let (shares, ending) = self.resume_point.share(tasks, budget, |tasks| {
            let (mut found, mut reached) = (SweptLayer::default(), vec![0; words]);
            for task in tasks {
                accelerated(
                    #[inline(always)]
                    || level.fill(task, &mut reached, &mut found),
                );
            }
            found
        });
        for mut found in shares {
            self.coming.states += found.states;
            self.coming.moves += found.moves;
            self.coming.samples.append(&mut found.samples);
        }
        ending?;
        self.depth = depth;
        self.states += self.coming.states;
        Ok(std::mem::take(&mut self.coming))
    }
}

/// The part of `colour`, to write, and the other, to read.
fn split<T>(items: &mut [T], first_colour: usize, colour: usize) -> (&mut [T], &[T]) {
    let (first, second) = items.split_at_mut(first_colour);
    if colour == 0 { (first, second) } else { (second, first) }
}

/// Some blocks that one thread writes.
struct Task<'a> {
    first: usize,
    seen: &'a mut [u64],
    status: &'a mut [Status],
    depth_bits: &'a mut [u64],
}

/// What all threads read during one layer.
struct Level<'a, S> {
    space: &'a S,
    depth: u32,
    source: &'a [u64],
    source_status: &'a [Status],
    first_source: usize,
}

impl<S: Blocked> Level<'_, S> {
    /// `reached` is a block of zeros, before and after.
    #[inline(always)]
    fn fill(&self, task: Task<'_>, reached: &mut [u64], found: &mut SweptLayer) {
        let words = reached.len();
        let source = |block: usize| {
            let block = block - self.first_source;
            let [_, changed] = self.source_status[block];
            (changed == self.depth).then(|| &self.source[block * words..][..words])
        };
        for (place, (seen, status)) in task.seen.chunks_exact_mut(words).zip(task.status).enumerate() {
            let (block, [states, _]) = (task.first + place, *status);
            if states == self.space.block_states() || !self.space.gather(block, source, reached) {
                continue;
            }
            let mut fresh = 0;
            for (reached, seen) in reached.iter_mut().zip(seen) {
                *reached &= !*seen;
                *seen |= *reached;
                fresh += u64::from(reached.count_ones());
            }
            if fresh == 0 {
                continue;
            }
            *status = [states + fresh as u32, self.depth + 1];
            found.states += fresh;
            found.moves += fresh * self.space.degree(block) as u64;
            if let Some(depth_bits) = task.depth_bits.get_mut(place * words..(place + 1) * words) {
                depth_bits.iter_mut().zip(&*reached).for_each(|(bits, fresh)| *bits |= fresh);
            }
            if found.samples.len() < FARTHEST_KEPT {
                found.samples.extend(ones_of(reached).take(FARTHEST_KEPT).map(|bit| Slot { block, bit }));
            }
            reached.fill(0);
        }
    }
}
