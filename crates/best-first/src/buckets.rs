//! A queue by whole priorities that never fall (Dial, 1969).

use std::collections::BTreeMap;

use fewest_space::Length;

const RING: usize = 128;

/// Priorities soon after the last that was taken have their buckets in a ring, and the others in a tree.
pub(crate) struct Buckets<T> {
    least: Length,
    near: [Vec<T>; RING],
    is_filled: u128,
    far: BTreeMap<Length, Vec<T>>,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self { least: 0, near: [const { Vec::new() }; RING], is_filled: 0, far: BTreeMap::new() }
    }
}

impl<T> Buckets<T> {
    #[inline(always)]
    pub(crate) fn push(&mut self, priority: Length, item: T) {
        if priority - self.least < RING as Length {
            self.near[priority as usize % RING].push(item);
            self.is_filled |= 1 << (priority as usize % RING);
        } else {
            self.far.entry(priority).or_default().push(item);
        }
    }

    /// The least priority, which no later push may be below.
    pub(crate) fn peek(&self) -> Option<Length> {
        let near = (self.is_filled != 0).then(|| {
            self.least
                + Length::from(self.is_filled.rotate_right(self.least as u32 % RING as u32).trailing_zeros())
        });
        near.into_iter().chain(self.far.keys().next().copied()).min()
    }

    /// Takes the items of the least priority into `items`, which is empty.
    pub(crate) fn pop(&mut self, items: &mut Vec<T>) -> Option<Length> {
        self.least = self.peek()?;
        let place = self.least as usize % RING;
        // Each bucket of the ring would otherwise keep room for the largest layer.
        items.shrink_to(1 << 10);
        std::mem::swap(items, &mut self.near[place]);
        self.is_filled &= !(1 << place);
        items.extend(self.far.remove(&self.least).into_iter().flatten());
        Some(self.least)
    }
}
