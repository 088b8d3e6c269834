//! Runs a kernel's steps on blocks of keys.

use std::cell::RefCell;

use fewest_encoding::cpu::accelerated;
use fewest_encoding::{low_bits, ones};
use fewest_parallel::Transition;

use super::lanes::{self, Chunk, LANES, Lane};
use super::{BLOCK, Children, Computed, Cost, Kernel, Moved, Recipe, Register, Step, Wanted};

/// A kernel of many registers takes shorter blocks, so that they stay within these bytes.
const REGISTER_BYTES: usize = 1 << 19;
const CACHE_LINE: usize = 64;
/// Positions are listed this many at a time, whether or not so many are left, which spares branches.
const LISTED_AT_ONCE: usize = 4;

/// A bit for each lane.
type Mask = [u64; BLOCK / 64];

thread_local! {
    static REGISTERS: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// Some positions that are evaluated together.
struct Block<'a, T> {
    keys: &'a [u64],
    words: usize,
    count: usize,
    /// The place of the first among all parents.
    first: u32,
    chunks: usize,
    registers: &'a mut [Chunk<T>],
    window: [Chunk<u16>; BLOCK / LANES],
    masks: &'a mut [Mask],
    /// The lanes that hold a position.
    occupied: Mask,
    picked: [u16; BLOCK + LISTED_AT_ONCE],
    picks: usize,
}

impl Kernel {
    /// Replaces `children` with those of `parents`.
    pub(crate) fn run(&self, parents: &[u64], wanted: Wanted, children: &mut Children) {
        children.keys.clear();
        children.transitions.clear();
        children.steps.clear();
        match self.lane_bytes {
            1 => self.run_in::<i8>(parents, wanted, children),
            2 => self.run_in::<i16>(parents, wanted, children),
            4 => self.run_in::<i32>(parents, wanted, children),
            _ => self.run_in::<i64>(parents, wanted, children),
        }
    }

    #[inline(never)]
    fn run_in<T: Lane>(&self, parents: &[u64], wanted: Wanted, children: &mut Children) {
        let chunk_bytes = size_of::<Chunk<T>>() * self.registers.max(1);
        let most_chunks = (REGISTER_BYTES / chunk_bytes).clamp(1, BLOCK / LANES);
        let mut memory = REGISTERS.take();
        memory.resize(
            memory.len().max((self.masks * size_of::<Mask>() + most_chunks * chunk_bytes + CACHE_LINE) / 8),
            0,
        );
        let aligned = memory.as_ptr().addr().wrapping_neg() % CACHE_LINE / 8;
        let (masks, registers) = memory[aligned..].split_at_mut(self.masks * BLOCK / 64);
        let (masks, registers) =
            (masks.as_chunks_mut().0, bytemuck::cast_slice_mut(registers).as_chunks_mut().0);
        let (words, window, picked) = (self.words, [[0; LANES]; _], [0; _]);
        let mut block = Block::<T> {
            keys: &[],
            words,
            count: 0,
            first: 0,
            chunks: 0,
            registers,
            window,
            masks,
            occupied: [0; _],
            picked,
            picks: 0,
        };
        accelerated(
            #[inline(always)]
            || {
                for keys in parents.chunks(most_chunks * LANES * words) {
                    (block.keys, block.count) = (keys, keys.len() / words);
                    block.chunks = block.count.div_ceil(LANES);
                    block.occupied =
                        std::array::from_fn(|word| low_bits(block.count.saturating_sub(64 * word).min(64)));
                    block.run(&self.steps, wanted, children);
                    block.first += block.count as u32;
                }
            },
        );
        REGISTERS.set(memory);
    }
}

/// One register to write, and others to read.
#[inline(always)]
fn split<T, const N: usize>(
    registers: &mut [Chunk<T>],
    chunks: usize,
    to: Register,
    from: [Register; N],
) -> (&mut [Chunk<T>], [&[Chunk<T>]; N]) {
    let (before, rest) = registers.split_at_mut(to * chunks);
    let (own, after) = rest.split_at_mut(chunks);
    let mut read: [&[Chunk<T>]; N] = [&[]; N];
    for (read, from) in read.iter_mut().zip(from) {
        let (side, place) = if from < to { (&*before, from) } else { (&*after, from - to - 1) };
        *read = &side[place * chunks..][..chunks];
    }
    (own, read)
}

impl<T: Lane> Block<'_, T> {
    #[inline(always)]
    fn run(&mut self, steps: &[Step], wanted: Wanted, children: &mut Children) {
        let (mut place, chunks) = (0, self.chunks);
        while let Some(step) = steps.get(place) {
            place += 1;
            match *step {
                Step::Window { word, shift } => self.load_window(word, shift),
                Step::Field { to, shift, mask } => {
                    let (to, []) = split(self.registers, chunks, to, []);
                    lanes::map(to, &self.window, |bits| {
                        T::narrow((bits >> (shift % u16::BITS) & mask).into())
                    });
                }
                Step::WideField { to, field } => {
                    let (to, []) = split(self.registers, chunks, to, []);
                    for (to, key) in to.as_flattened_mut().iter_mut().zip(self.keys.chunks_exact(self.words))
                    {
                        *to = T::narrow(field.get(key).into());
                    }
                }
                Step::Fill { to, value } => {
                    split(self.registers, chunks, to, []).0.fill([T::narrow(value); LANES])
                }
                Step::Binary { to, operation, a, b } => {
                    let (to, [a, b]) = split(self.registers, chunks, to, [a, b]);
                    lanes::binary(operation, to, a, b);
                }
                Step::Select { to, truth, a, b } => {
                    let (to, [truth, a, b]) = split(self.registers, chunks, to, [truth, a, b]);
                    lanes::select(to, truth, a, b);
                }
                Step::Lookup { to, index, ref table } => {
                    let (to, [index]) = split(self.registers, chunks, to, [index]);
                    lanes::lookup(&mut to.as_flattened_mut()[..self.count], index.as_flattened(), table);
                }
                Step::Test { mask, comparison, a, b } => {
                    let (a, b) =
                        (&self.registers[a * chunks..][..chunks], &self.registers[b * chunks..][..chunks]);
                    lanes::test(comparison, bytemuck::cast_slice_mut(&mut self.masks[mask]), a, b);
                }
                Step::Pick { ref masks, skip } => {
                    self.pick(masks);
                    place += if self.picks == 0 { skip } else { 0 };
                }
                Step::Emit(ref recipe) => self.emit(recipe, wanted, children),
            }
        }
    }

    #[inline(always)]
    fn load_window(&mut self, word: usize, shift: u32) {
        let window = self.window.as_flattened_mut().iter_mut();
        if self.words == 1 {
            window.zip(self.keys).for_each(|(bits, key)| *bits = (key >> shift) as u16);
        } else {
            window
                .zip(self.keys.chunks_exact(self.words))
                .for_each(|(bits, key)| *bits = (key[word] >> shift) as u16);
        }
    }

    #[inline(always)]
    fn pick(&mut self, masks: &[u32]) {
        let (mut picks, mut all) = (0, self.occupied);
        for &mask in masks {
            all.iter_mut().zip(&self.masks[mask as usize]).for_each(|(all, one)| *all &= one);
        }
        let occupied =
            all.iter().enumerate().fold(0, |words, (place, &bits)| words | u64::from(bits != 0) << place);
        for place in ones(occupied) {
            let mut bits = all[place];
            let end = picks + bits.count_ones() as usize;
            while picks < end {
                for slot in &mut self.picked[picks..][..LISTED_AT_ONCE] {
                    *slot = (64 * place as u32 + bits.trailing_zeros()) as u16;
                    bits &= bits.wrapping_sub(1);
                }
                picks += LISTED_AT_ONCE;
            }
            picks = end;
        }
        self.picks = picks;
    }

    #[inline(always)]
    fn emit(&mut self, recipe: &Recipe, wanted: Wanted, children: &mut Children) {
        let (picked, keys, words, chunks) = (&self.picked[..self.picks], self.keys, self.words, self.chunks);
        let register = |register: Register| &self.registers[register * chunks..][..chunks];
        let first = children.keys.len();
        if let [(keep, set)] = recipe.words[..] {
            children.keys.extend(picked.iter().map(|&lane| keys[usize::from(lane)] & keep | set));
        } else {
            children.keys.resize(first + picked.len() * words, 0);
            for (word, &(keep, set)) in recipe.words.iter().enumerate() {
                add(&mut children.keys[first..], (words, word), picked, |lane| {
                    keys[lane * words + word] & keep | set
                });
            }
        }
        let made = &mut children.keys[first..];
        for &Moved { from, to, rotation, mask } in &recipe.moved {
            add(made, (words, to), picked, |lane| keys[lane * words + from].rotate_left(rotation) & mask);
        }
        for &Computed { word, shift, ref parts } in &recipe.computed {
            if let [(only, _)] = parts[..] {
                let codes = register(only).as_flattened();
                add(made, (words, word), picked, |lane| (codes[lane].wide() as u64) << shift);
            } else {
                self.window[..chunks].fill([0; LANES]);
                for &(part, shift) in parts {
                    lanes::deposit(&mut self.window, register(part), shift);
                }
                let window = self.window.as_flattened();
                add(made, (words, word), picked, |lane| u64::from(window[lane]) << shift);
            }
        }
        if wanted == Wanted::KeysAndMoves {
            let cost = |lane: u16| match recipe.cost {
                Cost::Fixed(cost) => cost,
                Cost::In(costs) => register(costs).as_flattened()[usize::from(lane)].wide() as u64,
            };
            let transition =
                |&lane: &u16| Transition { parent: self.first + u32::from(lane), cost: cost(lane) };
            children.transitions.extend(picked.iter().map(transition));
            children.steps.resize(children.transitions.len(), recipe.step);
        }
    }
}

/// Sets more bits in one word of the child of each lane that was picked.
#[inline(always)]
fn add(children: &mut [u64], (words, word): (usize, usize), picked: &[u16], bits: impl Fn(usize) -> u64) {
    for (place, &lane) in picked.iter().enumerate() {
        children[place * words + word] |= bits(lane.into());
    }
}
