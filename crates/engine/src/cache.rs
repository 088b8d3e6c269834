//! Whatever the cases of a run build once and share.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, TryLockError};
use std::time::Duration;

use fewest_space::{Budget, Limit, lock, platform};

/// Any value that tells one cached thing from the others of its type.
#[derive(Clone)]
pub struct Key {
    value: Arc<dyn Any + Send + Sync>,
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

impl Key {
    /// Keys are equal if their values have one type and are equal.
    pub fn new<K: Any + PartialEq + Send + Sync>(value: K) -> Self {
        Self { value: Arc::new(value), equals: |one, other| one.downcast_ref::<K>() == other.downcast_ref() }
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        (self.equals)(&*self.value, &*other.value)
    }
}

/// A value that one case builds while the others wait. A build that meets its deadline is kept as `Paused`,
/// and the next case goes on with it.
pub struct Cached<T, Paused = ()> {
    value: OnceLock<Arc<T>>,
    paused: Mutex<Option<Paused>>,
}

impl<T, Paused> Default for Cached<T, Paused> {
    fn default() -> Self {
        Self { value: OnceLock::new(), paused: Mutex::new(None) }
    }
}

impl<T, Paused> Cached<T, Paused> {
    /// The value, if it is built.
    pub fn get(&self) -> Option<Arc<T>> {
        self.value.get().cloned()
    }

    /// The value, built now if need be. A failure is not remembered.
    pub fn get_or_build(
        &self,
        budget: &Budget<'_>,
        build: impl FnOnce(&mut Option<Paused>) -> Result<T, Limit>,
    ) -> Result<Arc<T>, Limit> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let mut paused = self.lock_build(budget)?;
        self.get().map_or_else(|| build(&mut paused).map(|value| self.set(value)), Ok)
    }

    /// The same for a caller that can do without the value, and so does not wait for another's build.
    pub fn get_or_try(&self, build: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        self.get().or_else(|| {
            let _building = self.try_lock()?;
            self.get().or_else(|| Some(self.set(build()?)))
        })
    }

    /// The build itself, for one that is of use before its end.
    pub fn lock_build(&self, budget: &Budget<'_>) -> Result<MutexGuard<'_, Option<Paused>>, Limit> {
        wait_for(budget, || self.try_lock())
    }

    fn try_lock(&self) -> Option<MutexGuard<'_, Option<Paused>>> {
        match self.paused.try_lock() {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    fn set(&self, value: T) -> Arc<T> {
        self.value.get_or_init(|| Arc::new(value)).clone()
    }
}

/// Runs the work in `paused`, or else what `begin` gives, and returns it finished. After a time limit it is
/// left in `paused`; after any other it is dropped, to free its memory.
pub fn resume<W>(
    paused: &mut Option<W>,
    begin: impl FnOnce() -> Result<W, Limit>,
    run: impl FnOnce(&mut W) -> Result<(), Limit>,
) -> Result<W, Limit> {
    let mut work = paused.take().map_or_else(begin, Ok)?;
    match run(&mut work) {
        Ok(()) => Ok(work),
        Err(limit) => {
            *paused = (limit == Limit::Time).then_some(work);
            Err(limit)
        }
    }
}

type AnyCached = Arc<dyn Any + Send + Sync>;

struct Entry {
    kind: TypeId,
    key: Key,
    cached: AnyCached,
    /// The memory of a value that holds no lease.
    bytes: usize,
}

/// [`Cached`] values by key and type. Past a few dozen, or past a share of the memory in values that hold no
/// lease, the one unused for longest is dropped.
pub struct Cache {
    entries: Mutex<Vec<Entry>>,
    most_bytes: usize,
}

impl Cache {
    const MOST_ENTRIES: usize = 64;

    pub(crate) fn new(memory: u64) -> Self {
        Self { entries: Mutex::default(), most_bytes: usize::try_from(memory / 16).unwrap_or(usize::MAX) }
    }

    /// The place of the value under `key`.
    pub fn entry<T: Any + Send + Sync, Paused: Any + Send>(&self, key: &Key) -> Arc<Cached<T, Paused>> {
        let entry = self.find(TypeId::of::<Cached<T, Paused>>(), key, || Arc::<Cached<T, Paused>>::default());
        entry.downcast().expect("entries are found by their type")
    }

    /// The value under `key`, for one that is so quick to make that a wait for it needs no deadline.
    pub fn get<T: Any + Send + Sync>(&self, key: &Key, make: impl FnOnce() -> T) -> Arc<T> {
        self.entry::<T, ()>(key).value.get_or_init(|| Arc::new(make())).clone()
    }

    /// The same for a value of which every case may make another, and whose size is `bytes`.
    pub fn get_counted<T: Any + Send + Sync>(
        &self,
        key: &Key,
        make: impl FnOnce() -> T,
        bytes: fn(&T) -> usize,
    ) -> Arc<T> {
        self.get(key, || {
            let value = make();
            self.count(TypeId::of::<Cached<T>>(), key, bytes(&value));
            value
        })
    }

    fn count(&self, kind: TypeId, key: &Key, bytes: usize) {
        let mut entries = lock(&self.entries);
        let mut total = bytes + entries.iter().map(|entry| entry.bytes).sum::<usize>();
        // What the newest case has made stays, however large.
        let mut spare = entries.iter().filter(|entry| entry.bytes > 0).count().saturating_sub(1);
        entries.retain_mut(|entry| {
            if entry.kind == kind && entry.key == *key {
                entry.bytes = bytes;
            } else if entry.bytes > 0 && spare > 0 && total > self.most_bytes {
                (total, spare) = (total - entry.bytes, spare - 1);
                return false;
            }
            true
        });
    }

    fn find(&self, kind: TypeId, key: &Key, empty: fn() -> AnyCached) -> AnyCached {
        let mut entries = lock(&self.entries);
        let found = entries.iter().rposition(|entry| entry.kind == kind && entry.key == *key);
        let entry = found.map_or_else(
            || Entry { kind, key: key.clone(), cached: empty(), bytes: 0 },
            |place| entries.remove(place),
        );
        if entries.len() == Self::MOST_ENTRIES {
            entries.remove(0);
        }
        entries.push_mut(entry).cached.clone()
    }

    /// Forgets every value. Each is freed once no search holds it.
    pub(crate) fn clear(&self) {
        lock(&self.entries).clear();
    }
}

/// Tries `attempt` until it succeeds or the deadline passes, and lends this core to others meanwhile.
pub(crate) fn wait_for<T>(budget: &Budget<'_>, mut attempt: impl FnMut() -> Option<T>) -> Result<T, Limit> {
    if let Some(result) = attempt() {
        return Ok(result);
    }
    budget.threads().lending_permit(|| {
        let mut pause = Duration::from_micros(20);
        loop {
            platform::sleep(pause);
            if let Some(result) = attempt() {
                return Ok(result);
            }
            budget.check_time()?;
            pause = (pause * 5 / 4).min(Duration::from_millis(2));
        }
    })
}
