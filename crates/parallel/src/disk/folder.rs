//! The folder of one search: its lock, its files, and the units of its steps.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use fewest_space::platform::fs::{self, DirEntry, File, TryLockError};
use fewest_space::platform::{Instant, sleep};
use fewest_space::{Budget, Event, Length, Limit, Scratch, lock};

use super::bins::{BinFile, BinWriter, Label, VERSION, checksum};

const EXTENSION: &str = ".fewest-scratch";
const LOCK: &str = "lock";
/// A step has at most so many units, unless it has more parts.
const MOST_UNITS: usize = 32;

/// Where a search has its files, or would.
pub(super) struct Site<'a> {
    path: PathBuf,
    /// A further checksum of the search, which each file's own begins with.
    seed: u32,
    scratch: &'a Scratch,
    budget: &'a Budget<'a>,
}

impl<'a> Site<'a> {
    /// `space` is words that tell how its states are coded.
    pub(super) fn new(scratch: &'a Scratch, budget: &'a Budget<'a>, space: &[u64]) -> Self {
        let words = scratch.search.bytes().map(u64::from).chain([budget.detail as u64, budget.longest()]);
        let words = Vec::from_iter(words.chain(space.iter().copied()));
        let mix = |hash: u64, word: &u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let path = scratch.folder.join(format!("fewest-{:016x}.v{VERSION}", words.iter().fold(0, mix)));
        Self { path, seed: checksum(0, &words), scratch, budget }
    }

    pub(super) fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Runs a search, which tells what stopped it, and once more from nothing if a file was damaged. One that has
    /// finished leaves no file, unless other parts may need them.
    pub(super) fn run(self, search: &mut dyn FnMut(&Folder<'_>) -> Option<Limit>) -> Result<(), Limit> {
        let (budget, is_alone, place) =
            (self.budget, self.scratch.part.is_none(), self.path.display().to_string());
        let warn = |text: String| budget.report(Event::Warning(&text));
        let folder = Folder { site: self, error: Mutex::default(), progress: Mutex::default() };
        let held = folder.lock();
        let mut ending = held.as_ref().map_or_else(|limit| Some(*limit), |_| search(&folder));
        if is_alone && held.is_ok() && lock(&folder.error).take_if(|error| is_damage(error)).is_some() {
            warn(format!("a file in {place} is damaged or missing, so the search begins again"));
            folder.remove_all_but_the_lock();
            ending = search(&folder);
        }
        if let Some(error) = lock(&folder.error).take().filter(|_| ending == Some(Limit::Disk)) {
            warn(match is_damage(&error) {
                true if is_alone => format!("a file in {place} is damaged or missing"),
                true => {
                    format!("a file in {place} is damaged or missing; if that lasts, run once without --part")
                }
                false => format!("cannot use {place}: {error}; the same command goes on once that is mended"),
            });
        }
        if is_alone && matches!(ending, None | Some(Limit::Length)) {
            folder.remove("");
            let _ = fs::remove_dir(&folder.site.path);
        }
        held.map(drop)
    }
}

fn is_damage(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::NotFound | ErrorKind::UnexpectedEof)
}

/// The files of all units of one stage of a step.
#[derive(Clone)]
pub(super) struct Stage {
    /// How their names begin.
    pub(super) stem: String,
    pub(super) units: usize,
}

impl Stage {
    pub(super) fn name(&self, unit: usize) -> String {
        format!("{}-{unit}-of-{}", self.stem, self.units)
    }
}

/// Does the units that it is given.
pub(super) type Work<'a> = &'a (dyn Fn(&mut dyn Iterator<Item = usize>) -> Result<(), Limit> + Sync);

/// A site that is in use.
pub(super) struct Folder<'a> {
    site: Site<'a>,
    /// The cause of the first [`Limit::Disk`].
    error: Mutex<Option<io::Error>>,
    progress: Mutex<Option<Progress>>,
}

#[derive(Clone, Copy)]
struct Progress {
    depth: Length,
    states: u64,
    /// When this run first had work to do, and the states that it then had.
    began: (Instant, u64),
}

impl<'a> Folder<'a> {
    pub(super) fn budget(&self) -> &'a Budget<'a> {
        self.site.budget
    }

    pub(super) fn is_alone(&self) -> bool {
        self.site.scratch.part.is_none()
    }

    /// Parts share the lock, and any other run waits to have it alone.
    fn lock(&self) -> Result<File, Limit> {
        let (path, mut has_waited) = (self.label(LOCK).path, false);
        loop {
            let open = || File::options().read(true).append(true).create(true).open(&path);
            let file = self.check(fs::create_dir_all(&self.site.path).and_then(|()| open()))?;
            match if self.is_alone() { file.try_lock() } else { file.try_lock_shared() } {
                Err(TryLockError::WouldBlock) if !std::mem::replace(&mut has_waited, true) => {
                    self.budget()
                        .report(Event::Warning("another run of this search has the scratch folder; waiting"));
                }
                Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(100)),
                // A file system may have no locks.
                _ if path.exists() => return Ok(file),
                _ => {}
            }
            self.budget().check_time()?;
        }
    }

    /// Keeps an error for the message at the end.
    pub(super) fn check<T>(&self, result: io::Result<T>) -> Result<T, Limit> {
        result.map_err(|error| {
            lock(&self.error).get_or_insert(error);
            Limit::Disk
        })
    }

    fn label(&self, name: &str) -> Label {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.site.seed);
        hasher.update(name.as_bytes());
        Label { path: self.site.path.join(format!("{name}{EXTENSION}")), seed: hasher.finalize() }
    }

    pub(super) fn create(&self, name: &str, bins: usize) -> Result<BinWriter, Limit> {
        let part = self.site.scratch.part.map_or(0, |part| part.index);
        let partial = self.label(&format!("{name}.partial-{part}")).path;
        self.check(BinWriter::create(self.label(name), partial, bins))
    }

    pub(super) fn open(&self, name: &str) -> io::Result<BinFile> {
        BinFile::open(self.label(name))
    }

    pub(super) fn open_all(&self, stage: &Stage) -> Result<Vec<BinFile>, Limit> {
        (0..stage.units).map(|unit| self.check(self.open(&stage.name(unit)))).collect()
    }

    /// The words that stand under a name, which are made and kept if none do.
    pub(super) fn record(
        &self,
        name: &str,
        make: impl FnOnce() -> Result<Vec<u64>, Limit>,
    ) -> Result<Vec<u64>, Limit> {
        let kept = || self.open(name).ok().map(|file| file.notes);
        if let Some(words) = kept() {
            return Ok(words);
        }
        let made = make().and_then(|words| self.check(self.create(name, 0)?.finish(&words)).map(|()| words));
        // Another part may have finished meanwhile, and deleted what this one was using.
        made.or_else(|limit| kept().inspect(|_| *lock(&self.error) = None).ok_or(limit))
    }

    /// The units for some words of work, a power of two.
    pub(super) fn units(&self, words: u64) -> usize {
        // The tests' spaces are small.
        const WORDS_A_UNIT: u64 = if cfg!(test) { 1 << 8 } else { 1 << 18 };
        let most = self.site.scratch.part.map_or(0, |part| part.count.min(1 << 10) as usize).max(MOST_UNITS);
        ((words / WORDS_A_UNIT).min(most as u64) as usize).next_power_of_two()
    }

    /// Has all threads do this process's missing units, and gives the files of all units.
    pub(super) fn complete(&self, stage: &Stage, work: Work<'_>) -> Result<Vec<BinFile>, Limit> {
        let is_own = |&unit: &usize| {
            self.site.scratch.part.is_none_or(|part| unit as u64 % part.count + 1 == part.index)
        };
        let missing = (0..stage.units).filter(is_own).filter(|&unit| self.open(&stage.name(unit)).is_err());
        let (missing, failure) = (Vec::from_iter(missing), Mutex::new(None));
        if !missing.is_empty() {
            self.budget().threads().share(missing.into_iter(), |units| {
                let mut units = units.take_while(|_| lock(&failure).is_none()).inspect(|_| self.report());
                work(&mut units).map_err(|limit| *lock(&failure).get_or_insert(limit))
            });
        }
        lock(&failure).map_or(Ok(()), Err)?;
        if self.is_alone() {
            return self.open_all(stage);
        }
        (0..stage.units).map(|unit| self.open(&stage.name(unit)).map_err(|_| Limit::Share)).collect()
    }

    /// Notes for the reports that a step begins.
    pub(super) fn begin(&self, depth: Length, states: u64) {
        let mut progress = lock(&self.progress);
        let began = progress.map_or((Instant::now(), states), |progress| progress.began);
        *progress = Some(Progress { depth, states, began });
    }

    fn report(&self) {
        let progress = *lock(&self.progress);
        if let Some(Progress { depth, states, began }) = progress.filter(|_| self.budget().observer.is_some())
        {
            let rate = states.saturating_sub(began.1) as f64 / began.0.elapsed().as_secs_f64().max(1e-3);
            let bytes = self.files("").filter_map(|file| Some(file.metadata().ok()?.len())).sum();
            self.budget().report(Event::OnDisk { depth, states, states_per_second: rate as u64, bytes });
        }
    }

    /// The search's own files whose names begin so.
    fn files(&self, opening: &str) -> impl Iterator<Item = DirEntry> {
        let is_own = move |name: &str| name.starts_with(opening) && name.ends_with(EXTENSION);
        let files = fs::read_dir(&self.site.path).into_iter().flatten().flatten();
        files.filter(move |file| file.file_name().to_str().is_some_and(is_own))
    }

    pub(super) fn remove(&self, opening: &str) {
        self.files(opening).for_each(|file| drop(fs::remove_file(file.path())));
    }

    fn remove_all_but_the_lock(&self) {
        let files = self.files("").map(|file| file.path());
        files.filter(|path| *path != self.label(LOCK).path).for_each(|path| drop(fs::remove_file(path)));
    }
}
