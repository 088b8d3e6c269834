//! What the cases of a run build once and share.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use fewest_space::{Budget, Limit, lock};

/// Values under keys of any type. Past a few dozen, the one unused for longest is dropped.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<Entry>>);

struct Entry {
    key: Box<dyn Any + Send>,
    kind: TypeId,
    value: Arc<dyn Any + Send + Sync>,
}

impl Cache {
    const MOST_ENTRIES: usize = 64;

    /// The value under `key`, made now if there is none. `make` must be quick, for others wait meanwhile.
    pub(crate) fn get<K, V>(&self, key: K, make: impl FnOnce() -> V) -> Arc<V>
    where
        K: Any + PartialEq + Send,
        V: Any + Send + Sync,
    {
        let mut entries = lock(&self.0);
        let found = entries
            .iter()
            .rposition(|entry| entry.kind == TypeId::of::<V>() && entry.key.downcast_ref() == Some(&key));
        let entry = found.map(|place| entries.remove(place));
        let value = entry.and_then(|entry| entry.value.downcast().ok()).unwrap_or_else(|| Arc::new(make()));
        if entries.len() == Self::MOST_ENTRIES {
            entries.remove(0);
        }
        entries.push(Entry { key: Box::new(key), kind: TypeId::of::<V>(), value: value.clone() });
        value
    }

    /// Drops every value that no search is using.
    pub(crate) fn clear_unused(&self) {
        lock(&self.0).retain(|entry| Arc::strong_count(&entry.value) > 1);
    }
}

/// Locks a mutex under which another case may be building something.
pub(crate) fn lock_in_time<'a, T>(
    mutex: &'a Mutex<T>,
    budget: &Budget<'_>,
) -> Result<MutexGuard<'a, T>, Limit> {
    wait_for(budget, || match mutex.try_lock() {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    })
}

/// Tries `attempt` until it succeeds or the deadline passes, and lends this core to others meanwhile.
pub(crate) fn wait_for<T>(budget: &Budget<'_>, mut attempt: impl FnMut() -> Option<T>) -> Result<T, Limit> {
    if let Some(result) = attempt() {
        return Ok(result);
    }
    budget.threads().lending_permit(|| {
        let mut pause = Duration::from_micros(20);
        loop {
            std::thread::sleep(pause);
            if let Some(result) = attempt() {
                return Ok(result);
            }
            budget.check_time()?;
            pause = (pause * 5 / 4).min(Duration::from_millis(2));
        }
    })
}
