//! Keeps the place of an IDA* search in a file. The format is in docs/formats.md.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use fewest_ida::{Journal, SearchProgress};
use fewest_space::platform::{Instant, fs};
use fewest_space::{Detail, Event, lock};
use serde::{Deserialize, Serialize};

use crate::{Answer, CheckpointHome, Checkpoints, Domain, Engine, Settings, Solver, Unsupported};

const VERSION: u32 = 1;
const HEADING: &str = "fewest checkpoint ";
const LARGEST_FILE: u64 = 4 << 20;
/// A search that has run for less is not worth a file that nobody asked for.
const WORTH_SAVING: Duration = Duration::from_secs(1);

/// The checkpoints that have news which is not yet on the disk.
static UNSAVED: Mutex<Vec<Weak<Checkpoint>>> = Mutex::new(Vec::new());

/// Why a checkpoint is not used. The file is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    /// The system refused.
    #[error("cannot use the checkpoint {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// It holds something else.
    #[error("{} {}; choose another file, or delete it to start afresh", .0.display(), .1)]
    Refused(PathBuf, &'static str),
}

#[derive(Serialize, Deserialize)]
struct Content {
    case: String,
    #[serde(flatten)]
    place: SearchProgress,
}

/// The checkpoint of one case.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    case: String,
    is_asked_for: bool,
    every: Duration,
    began: Instant,
    this: Weak<Self>,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    place: SearchProgress,
    saved_at: Instant,
    has_news: bool,
    is_listed: bool,
    failure: Option<io::Error>,
}

impl Checkpoint {
    /// That of the case which `case` tells from every other, if the engine keeps any.
    pub fn open(
        engine: &Engine,
        case: impl FnOnce() -> String,
    ) -> Result<Option<Arc<Self>>, CheckpointError> {
        let Settings { checkpoints: Some(Checkpoints { home, every }), part, detail, .. } = engine.settings()
        else {
            return Ok(None);
        };
        let part = part.map(|part| format!(" --part {part}")).unwrap_or_default();
        let case = case() + &part + if *detail == Detail::Canonical { " --canonical" } else { "" };
        let (path, is_asked_for) = match home {
            CheckpointHome::File(path) => (path.clone(), true),
            CheckpointHome::Folder(folder) => {
                (folder.join(format!("{:08x}.checkpoint", crc32fast::hash(case.as_bytes()))), false)
            }
        };
        let place = read(&path, &case)
            .or_else(|error| if is_asked_for { Err(error) } else { Ok(SearchProgress::default()) })?;
        let began = Instant::now();
        let state =
            Mutex::new(State { place, saved_at: began, has_news: false, is_listed: false, failure: None });
        let checkpoint = Arc::new_cyclic(|this| Self {
            path,
            case,
            is_asked_for,
            every: *every,
            began,
            this: this.clone(),
            state,
        });
        // A folder that cannot be written should show now, and not after hours.
        if is_asked_for {
            checkpoint
                .write(&checkpoint.place())
                .map_err(|error| CheckpointError::Io(checkpoint.path.clone(), error))?;
        }
        Ok(Some(checkpoint))
    }

    /// Saves the last news, and reports a write that failed.
    fn close(&self, engine: &Engine) {
        let mut state = lock(&self.state);
        if self.is_asked_for || self.began.elapsed() >= WORTH_SAVING {
            self.save(&mut state);
        }
        if let Some(error) = state.failure.take() {
            engine.report(Event::Warning(&CheckpointError::Io(self.path.clone(), error).to_string()));
        }
    }

    fn save(&self, state: &mut State) {
        if std::mem::take(&mut state.has_news) {
            (state.failure, state.saved_at) = (self.write(&state.place).err(), Instant::now());
        }
    }

    fn write(&self, place: &SearchProgress) -> io::Result<()> {
        let text = format!(
            "{HEADING}{VERSION}\n{}\n",
            serde_json::to_string(&Content { case: self.case.clone(), place: place.clone() })?
        );
        let folder = self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        if !self.is_asked_for {
            fs::create_dir_all(folder)?;
        }
        let mut draft = tempfile::Builder::new()
            .prefix(".checkpoint")
            .make_in(folder, |path| fs::File::create_new(path))?;
        draft.write_all(format!("{text}{}", checksum(&text)).as_bytes())?;
        draft.as_file().sync_data()?;
        draft.persist(&self.path).map(drop).map_err(|error| error.error)
    }
}

impl Solver<'_> {
    /// [`Solver::solve`] from the place in a checkpoint, which is kept up to date.
    pub fn resume<D: Domain>(
        &mut self,
        domain: &D,
        case: &D::Case,
        checkpoint: Option<Arc<Checkpoint>>,
    ) -> Result<Answer<D::Move>, Unsupported> {
        let journal = checkpoint.clone().map(|checkpoint| checkpoint as _);
        let answer = self.answer(domain, case, self.engine().budget(), journal.as_ref());
        checkpoint.inspect(|checkpoint| checkpoint.close(self.engine()));
        answer
    }
}

impl Journal for Checkpoint {
    fn place(&self) -> SearchProgress {
        lock(&self.state).place.clone()
    }

    fn is_asked_for(&self) -> bool {
        self.is_asked_for
    }

    fn note(&self, place: SearchProgress) {
        let mut state = lock(&self.state);
        (state.place, state.has_news) = (place, true);
        if state.saved_at.elapsed() >= self.every {
            self.save(&mut state);
        }
        if self.began.elapsed() >= WORTH_SAVING && !std::mem::replace(&mut state.is_listed, true) {
            let mut unsaved = lock(&UNSAVED);
            unsaved.retain(|checkpoint| checkpoint.strong_count() > 0);
            unsaved.push(self.this.clone());
        }
    }
}

/// Saves the place of every long search. Call it just before ending the process.
pub fn save_checkpoints() {
    let open: Vec<_> = lock(&UNSAVED).iter().filter_map(Weak::upgrade).collect();
    open.iter().for_each(|checkpoint| checkpoint.save(&mut lock(&checkpoint.state)));
}

fn checksum(text: &str) -> String {
    format!("crc32 {:08x}\n", crc32fast::hash(text.as_bytes()))
}

/// A file that is missing or empty is a search that has not begun.
fn read(path: &Path, case: &str) -> Result<SearchProgress, CheckpointError> {
    let refused = |why| CheckpointError::Refused(path.into(), why);
    let bytes = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(SearchProgress::default()),
        Ok(file) if !file.is_file() || file.len() > LARGEST_FILE => return Err(refused("is no checkpoint")),
        _ => fs::read(path).map_err(|error| CheckpointError::Io(path.into(), error))?,
    };
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.lines().collect();
    let Some(first) = lines.first() else { return Ok(SearchProgress::default()) };
    let version = first.strip_prefix(HEADING).ok_or_else(|| refused("is no checkpoint"))?;
    if version.parse().is_ok_and(|version: u32| version > VERSION) {
        return Err(refused("was written by a newer fewest"));
    }
    let content = match lines[..] {
        [first, json, sum] if checksum(&format!("{first}\n{json}\n")).trim_end() == sum => {
            serde_json::from_str::<Content>(json).ok()
        }
        _ => None,
    };
    let content = content.ok_or_else(|| refused("is damaged"))?;
    (content.case == case)
        .then_some(content.place)
        .ok_or_else(|| refused("is the checkpoint of another case, or of other flags"))
}
