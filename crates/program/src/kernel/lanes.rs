//! The loops over the lanes of registers. They are plain enough for the compiler to make vectors of.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::Pod;
use fewest_encoding::equal_bytes;

use super::Comparison;
use crate::Binary;

/// A register is some chunks of this many lanes.
pub(super) const LANES: usize = 32;

pub(super) type Chunk<T> = [T; LANES];

/// A type that values are kept in. Its arithmetic wraps, though no value of a position does.
pub(super) trait Lane:
    Pod + Ord + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn narrow(value: i64) -> Self;
    fn wide(self) -> i64;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn narrow(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn wide(self) -> i64 {
                self.into()
            }
        }
    )*};
}

lanes!(i8, i16, i32, i64);

/// A chunk is made aside and then stored, since the compiler cannot tell that registers do not overlap.
#[inline(always)]
fn chunk<T: Pod>(function: impl Fn(usize) -> T) -> Chunk<T> {
    let mut made = [T::zeroed(); LANES];
    for (lane, value) in made.iter_mut().enumerate() {
        *value = function(lane);
    }
    made
}

#[inline(always)]
pub(super) fn map<A: Copy, T: Lane>(to: &mut [Chunk<T>], a: &[Chunk<A>], function: impl Fn(A) -> T) {
    for (to, a) in to.iter_mut().zip(a) {
        *to = chunk(|lane| function(a[lane]));
    }
}

#[inline(always)]
fn zip<T: Lane>(to: &mut [Chunk<T>], a: &[Chunk<T>], b: &[Chunk<T>], function: impl Fn(T, T) -> T) {
    for ((to, a), b) in to.iter_mut().zip(a).zip(b) {
        *to = chunk(|lane| function(a[lane], b[lane]));
    }
}

#[inline(always)]
pub(super) fn binary<T: Lane>(operation: Binary, to: &mut [Chunk<T>], a: &[Chunk<T>], b: &[Chunk<T>]) {
    let truth = |holds: bool| T::narrow(holds.into());
    match operation {
        Binary::Add => zip(to, a, b, |a, b| T::narrow(a.wide().wrapping_add(b.wide()))),
        Binary::Subtract => zip(to, a, b, |a, b| T::narrow(a.wide().wrapping_sub(b.wide()))),
        Binary::Multiply => zip(to, a, b, |a, b| T::narrow(a.wide().wrapping_mul(b.wide()))),
        Binary::And => zip(to, a, b, |a, b| a & b),
        Binary::Or => zip(to, a, b, |a, b| a | b),
        Binary::Xor => zip(to, a, b, |a, b| a ^ b),
        Binary::Min => zip(to, a, b, T::min),
        Binary::Max => zip(to, a, b, T::max),
        Binary::Equal => zip(to, a, b, |a, b| truth(a == b)),
        Binary::Unequal => zip(to, a, b, |a, b| truth(a != b)),
        Binary::Less => zip(to, a, b, |a, b| truth(a < b)),
        Binary::AtMost => zip(to, a, b, |a, b| truth(a <= b)),
        _ => one_at_a_time(operation, to.as_flattened_mut(), a.as_flattened(), b.as_flattened()),
    }
}

#[inline(never)]
fn one_at_a_time<T: Lane>(operation: Binary, to: &mut [T], a: &[T], b: &[T]) {
    for ((to, a), b) in to.iter_mut().zip(a).zip(b) {
        *to = T::narrow(operation.apply(a.wide(), b.wide()).unwrap_or(0));
    }
}

#[inline(always)]
pub(super) fn select<T: Lane>(to: &mut [Chunk<T>], truth: &[Chunk<T>], a: &[Chunk<T>], b: &[Chunk<T>]) {
    for (((to, truth), a), b) in to.iter_mut().zip(truth).zip(a).zip(b) {
        *to = chunk(|lane| b[lane] ^ (a[lane] ^ b[lane]) & T::narrow(truth[lane].wide().wrapping_neg()));
    }
}

#[inline(never)]
pub(super) fn lookup<T: Lane>(to: &mut [T], index: &[T], table: &[i64]) {
    for (to, index) in to.iter_mut().zip(index) {
        *to = T::narrow(table.get(index.wide() as usize).copied().unwrap_or(0));
    }
}

/// Adds a register to a window, above a shift.
#[inline(always)]
pub(super) fn deposit<T: Lane>(window: &mut [Chunk<u16>], part: &[Chunk<T>], shift: u32) {
    for (window, part) in window.iter_mut().zip(part) {
        *window = chunk(|lane| window[lane] | (part[lane].wide() as u16) << (shift % u16::BITS));
    }
}

/// Sets a bit for each lane in which a comparison holds.
#[inline(always)]
pub(super) fn test<T: Lane>(comparison: Comparison, bits: &mut [u32], a: &[Chunk<T>], b: &[Chunk<T>]) {
    #[inline(always)]
    fn each<T: Lane>(
        bits: &mut [u32],
        a: &[Chunk<T>],
        b: &[Chunk<T>],
        flip: u32,
        holds: impl Fn(T, T) -> bool,
    ) {
        for ((bits, a), b) in bits.iter_mut().zip(a).zip(b) {
            let bytes = chunk(|lane| u8::from(holds(a[lane], b[lane])).wrapping_neg());
            *bits = equal_bytes(bytes.as_chunks().0, u8::MAX) as u32 ^ flip;
        }
    }
    let flip = u32::from(comparison.is_negated).wrapping_neg();
    if comparison.is_order {
        each(bits, a, b, flip, |a, b| a < b)
    } else {
        each(bits, a, b, flip, |a, b| a == b)
    }
}
