//! Lends idle cores to whichever search can use them.
//!
//! A search always runs on the thread that called it, and holds a [`Permit`] meanwhile. Helpers from a rayon
//! pool join it only while permits are free. So a batch of easy cases pays nothing for threads, its last
//! hard case gets every core, and no case waits in a queue behind another while its clock runs.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::lock;
use crate::platform::Helpers;
use crate::platform::useful_threads;

/// The cores of a process.
#[derive(Debug)]
pub struct ThreadLimit {
    threads: usize,
    /// Negative while helpers have yet to make way for searches that began after them.
    free_permits: AtomicIsize,
    helpers: Helpers,
}

/// The use of one core.
#[derive(Debug)]
pub struct Permit<'a>(&'a ThreadLimit);

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.free_permits.fetch_add(1, Relaxed);
    }
}

impl ThreadLimit {
    /// A limit that keeps at most `threads` cores busy. No thread starts until one is needed.
    pub fn new(threads: NonZeroUsize) -> Self {
        let threads = useful_threads(threads).get();
        Self { threads, free_permits: AtomicIsize::new(threads as isize), helpers: Helpers::default() }
    }

    /// The most threads that work at once.
    pub fn count(&self) -> usize {
        self.threads
    }

    /// Counts the calling thread as busy.
    pub fn permit(&self) -> Permit<'_> {
        self.free_permits.fetch_sub(1, Relaxed);
        Permit(self)
    }

    /// Lends the caller's permit to others while it waits.
    pub fn lending_permit<R>(&self, wait: impl FnOnce() -> R) -> R {
        self.free_permits.fetch_add(1, Relaxed);
        let result = wait();
        self.free_permits.fetch_sub(1, Relaxed);
        result
    }

    /// Whether a helper could be had.
    #[inline]
    pub fn has_idle_core(&self) -> bool {
        self.threads > 1 && self.free_permits.load(Relaxed) > 0
    }

    /// Whether helpers should leave.
    #[inline]
    fn is_crowded(&self) -> bool {
        self.free_permits.load(Relaxed) < 0
    }

    fn free_permit(&self) -> Option<Permit<'_>> {
        self.free_permits.try_update(Relaxed, Relaxed, |free| (free > 0).then_some(free - 1)).ok()?;
        Some(Permit(self))
    }

    /// Runs `run` here as the lead, and as a helper on each core that the lead finds idle. Returns when all
    /// of them have ended.
    fn with_helpers(&self, run: &(dyn Fn(Role<'_>) + Sync)) {
        self.helpers.scope(self.threads - 1, &mut |start| {
            run(Role::Lead(&|most| {
                for permit in std::iter::from_fn(|| self.free_permit()).take(most.min(self.threads - 1)) {
                    start(Box::new(move || {
                        run(Role::Helper);
                        drop(permit);
                    }));
                }
            }));
        });
    }

    /// Runs `work` here and on idle cores. Each run draws from `tasks`, and gives one result.
    pub fn share<I, R>(&self, tasks: I, work: impl Fn(Share<'_, I>) -> R + Sync) -> Vec<R>
    where
        I: ExactSizeIterator + Send,
        R: Send,
    {
        let count = tasks.len();
        let tasks = &Mutex::new(tasks);
        if count < 2 || self.threads == 1 {
            return vec![work(Share { tasks, threads: self, role: Role::Lead(&|_| ()) })];
        }
        let results = Mutex::new(Vec::new());
        let run = |role: Role<'_>| {
            let result = work(Share { tasks, threads: self, role });
            lock(&results).push(result);
        };
        self.with_helpers(&run);
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's draw of the tasks of [`ThreadLimit::share`].
pub struct Share<'a, I> {
    tasks: &'a Mutex<I>,
    threads: &'a ThreadLimit,
    role: Role<'a>,
}

#[derive(Clone, Copy)]
enum Role<'a> {
    Lead(&'a dyn Fn(usize)),
    Helper,
}

impl<I: ExactSizeIterator> Iterator for Share<'_, I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if matches!(self.role, Role::Helper) && self.threads.is_crowded() {
            return None;
        }
        let mut tasks = lock(self.tasks);
        let (task, left) = (tasks.next(), tasks.len());
        drop(tasks);
        if let Role::Lead(recruit) = self.role
            && self.threads.has_idle_core()
        {
            recruit(left);
        }
        task
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_task_is_done_once_and_every_permit_comes_back() {
        for threads in [1, 2, 7] {
            let threads = ThreadLimit::new(NonZeroUsize::new(threads).unwrap());
            let permit = threads.permit();
            let mut done = threads.share(0..10_000, |share| share.collect::<Vec<u32>>()).concat();
            done.sort();
            assert!(done.into_iter().eq(0..10_000));
            drop(permit);
            assert_eq!(threads.free_permits.load(Relaxed), threads.count() as isize);
        }
    }
}
