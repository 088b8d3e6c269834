//! One memory allowance, shared by every search and table of a process.

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;

use crate::Limit;
use crate::platform::{HUGE_PAGE, Mapping, map_huge_pages};

/// The bytes that are still free. Clones share them.
#[derive(Clone, Debug)]
pub struct Memory(Arc<Account>);

#[derive(Debug)]
struct Account {
    total: u64,
    free: AtomicU64,
    /// The bytes given back since the last purge, which the allocator may still hold.
    lingering: AtomicU64,
    purge: fn(),
}

/// Purging for less than this would cost more than it is worth.
const FEWEST_PURGED: u64 = 2 << 20;

impl Memory {
    /// An allowance of `total` bytes.
    pub fn new(total: u64) -> Self {
        Self::purging(total, || ())
    }

    /// An allowance that calls `purge` before new leases and what old ones gave back would exceed it together.
    /// That should make the allocator return its unused pages to the system.
    pub fn purging(total: u64, purge: fn()) -> Self {
        Self(Arc::new(Account { total, free: AtomicU64::new(total), lingering: AtomicU64::new(0), purge }))
    }

    /// The whole allowance.
    pub fn total(&self) -> u64 {
        self.0.total
    }

    /// What no lease holds at present.
    pub fn free(&self) -> u64 {
        self.0.free.load(Relaxed)
    }

    /// A lease of nothing, to be grown.
    pub fn empty_lease(&self) -> Lease {
        Lease { memory: self.clone(), bytes: 0 }
    }

    /// Sets `bytes` aside until the lease is dropped.
    pub fn lease(&self, bytes: u64) -> Result<Lease, Limit> {
        let mut lease = self.empty_lease();
        lease.grow_to(bytes)?;
        Ok(lease)
    }

    fn take(&self, bytes: u64) -> Result<(), Limit> {
        let Account { free, lingering, purge, .. } = &*self.0;
        let before = free.try_update(Relaxed, Relaxed, |free| free.checked_sub(bytes));
        let left = before.map_err(|_| Limit::Memory)? - bytes;
        if lingering.load(Relaxed) > left.max(FEWEST_PURGED) {
            lingering.store(0, Relaxed);
            purge();
        }
        Ok(())
    }

    fn give_back(&self, bytes: u64) {
        if bytes > 0 {
            self.0.lingering.fetch_add(bytes, Relaxed);
            self.0.free.fetch_add(bytes, Relaxed);
        }
    }
}

/// Bytes set aside from a [`Memory`].
#[derive(Debug)]
pub struct Lease {
    memory: Memory,
    bytes: u64,
}

impl Lease {
    /// Makes the lease at least `bytes`.
    #[inline]
    pub fn grow_to(&mut self, bytes: u64) -> Result<(), Limit> {
        if bytes > self.bytes {
            self.memory.take(bytes - self.bytes)?;
            self.bytes = bytes;
        }
        Ok(())
    }

    /// Makes room in `items` for `more`, each of which owns `heap_bytes` besides.
    ///
    /// The lease is twice the buffer: growing copies it, and an allocator keeps the old ones for a while.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize, heap_bytes: usize) -> Result<(), Limit> {
        if items.capacity() - items.len() >= more {
            return Ok(());
        }
        let capacity = items.len().saturating_add(more).max(items.capacity() * 2).max(256);
        self.grow_to((capacity as u64).saturating_mul((2 * size_of::<T>() + heap_bytes) as u64))?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| Limit::Memory)
    }

    /// Covers a standard hash table as it grows to `entries` of type `T`, on the terms of [`Lease::reserve`].
    #[inline]
    pub fn cover_table<T>(&mut self, entries: usize, heap_bytes: usize) -> Result<(), Limit> {
        let buckets = (entries + entries / 7 + 1).next_power_of_two() as u64;
        self.grow_to(buckets * (2 * (size_of::<T>() + 1) + heap_bytes) as u64)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.memory.give_back(self.bytes);
    }
}

/// A leased array of zeros. A large one comes straight from the system, in huge pages where there are any,
/// costs nothing until it is touched, and goes straight back.
#[derive(Debug)]
pub struct Pages<T> {
    storage: Storage<T>,
    _lease: Lease,
}

#[derive(Debug)]
enum Storage<T> {
    Heap(Vec<T>),
    Mapped(Mapping, Range<usize>),
}

impl<T: Pod> Pages<T> {
    /// `count` zeros.
    pub fn zeroed(memory: &Memory, count: u64) -> Result<Self, Limit> {
        let bytes = count.checked_mul(size_of::<T>() as u64).filter(|&bytes| bytes < isize::MAX as u64 / 2);
        let bytes = bytes.ok_or(Limit::Memory)? as usize;
        if bytes < HUGE_PAGE / 2 {
            let lease = memory.lease(bytes as u64)?;
            return Ok(Self { storage: Storage::Heap(bytemuck::zeroed_vec(count as usize)), _lease: lease });
        }
        let lease = memory.lease(bytes.next_multiple_of(HUGE_PAGE) as u64)?;
        let (map, used) = map_huge_pages(bytes).ok_or(Limit::Memory)?;
        Ok(Self { storage: Storage::Mapped(map, used), _lease: lease })
    }
}

impl Pages<u64> {
    /// The words, for several threads to write.
    pub fn atomic(&mut self) -> &[AtomicU64] {
        assert!(self.as_ptr().cast::<AtomicU64>().is_aligned());
        // SAFETY: the words are aligned, `AtomicU64` has the size and the values of `u64`, and the exclusive
        // borrow keeps plain accesses away. No safe cast exists, and a vector of atomics has no huge pages.
        unsafe { std::slice::from_raw_parts(self.as_mut_ptr().cast(), self.len()) }
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match &self.storage {
            Storage::Heap(items) => items,
            Storage::Mapped(map, used) => bytemuck::cast_slice(&map[used.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.storage {
            Storage::Heap(items) => items,
            Storage::Mapped(map, used) => bytemuck::cast_slice_mut(&mut map[used.clone()]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leases_share_the_allowance_and_give_it_back() {
        let memory = Memory::new(100);
        let mut first = memory.lease(60).unwrap();
        assert_eq!(memory.lease(41).err(), Some(Limit::Memory));
        assert_eq!(first.grow_to(101), Err(Limit::Memory));
        assert_eq!(memory.free(), 40);
        drop(first);
        assert_eq!(memory.free(), 100);
    }

    #[test]
    fn a_purge_comes_only_when_what_was_given_back_is_needed_again() {
        static PURGES: AtomicU64 = AtomicU64::new(0);
        let memory = Memory::purging(100 << 20, || _ = PURGES.fetch_add(1, Relaxed));
        let purges_after = |megabytes: u64| {
            drop(memory.lease(megabytes << 20).unwrap());
            PURGES.load(Relaxed)
        };
        assert_eq!([40, 40, 20, 30, 70, 100].map(purges_after), [0, 0, 0, 1, 1, 2]);
    }

    #[test]
    fn pages_are_zero_and_absurd_sizes_are_refused() {
        let memory = Memory::new(u64::MAX);
        for count in [0, 5, 1 << 19] {
            assert_eq!(Pages::<u64>::zeroed(&memory, count).unwrap().to_vec(), vec![0; count as usize]);
        }
        assert_eq!(Pages::<u64>::zeroed(&memory, u64::MAX).err(), Some(Limit::Memory));
    }
}
