//! The names of our files in the folder of tables, and their upkeep.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use fewest_space::ColdSort;
use fewest_space::lock;
use fewest_space::platform::fs::{self, File};

use super::format::{Header, TableFault, VERSION, verify};
use super::usage;

const EXTENSION: &str = ".fewest-table";

/// The files that this process is writing.
static PARTIALS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) fn file_name(stem: &str, parameters: &str) -> String {
    format!("{stem}-{:08x}.v{VERSION}{EXTENSION}", crc32fast::hash(parameters.as_bytes()))
}

/// The stem and the format version, if `name` is one that [`file_name`] gives in any release.
fn parse_name(name: &str) -> Option<(&str, u32)> {
    let (rest, version) = name.strip_suffix(EXTENSION)?.rsplit_once(".v")?;
    let (stem, hash) = rest.rsplit_once('-')?;
    let is_hash = hash.len() == 8 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
    Some((stem, version.parse().ok()?)).filter(|_| is_hash)
}

const LOCK: &str = ".lock";
pub(super) const USAGE: &str = ".usage";
const PARTIAL: &str = ".partial";

pub(super) fn lock_path(table: &Path) -> PathBuf {
    table.with_added_extension(&LOCK[1..])
}

/// The table that a partial file is for. Between the two there may be its writer's random number.
fn table_of_partial(name: &str) -> Option<&str> {
    let rest = name.strip_suffix(PARTIAL)?;
    [Some(rest), rest.rsplit_once('.').map(|(table, _)| table)]
        .into_iter()
        .flatten()
        .find(|table| parse_name(table).is_some())
}

/// A table being written, under a name that no other builder has.
pub(super) struct Partial(PathBuf);

impl Partial {
    /// It first deletes what killed builders left: everything if this one `is_alone`, and otherwise what is old.
    pub(super) fn create(table: &Path, is_alone: bool) -> io::Result<(Self, File)> {
        const ABANDONED: Duration = Duration::from_secs(3600);
        let is_ours =
            |name: &str| table_of_partial(name).is_some_and(|name| table.file_name() == Some(name.as_ref()));
        for left in files(table.parent().unwrap_or(table), is_ours)? {
            let age =
                left.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
            if is_alone || age > Some(ABANDONED) {
                let _ = fs::remove_file(left);
            }
        }
        let path =
            table.with_added_extension(format!("{:016x}{PARTIAL}", RandomState::new().hash_one(table)));
        let mut partials = lock(&PARTIALS);
        let file = File::create_new(&path)?;
        partials.push(path.clone());
        Ok((Self(path), file))
    }

    pub(super) fn rename(self, table: &Path) -> io::Result<()> {
        fs::rename(&self.0, table)
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
        lock(&PARTIALS).retain(|path| *path != self.0);
    }
}

/// Deletes the tables that this process has half written. Call it just before ending the process.
pub fn discard_partial() {
    lock(&PARTIALS).iter().for_each(|path| _ = fs::remove_file(path));
}

/// A table file.
#[derive(Debug)]
pub struct TableInfo {
    /// Where it is.
    pub path: PathBuf,
    /// What it holds, in a line, or nothing if that cannot be read.
    pub description: String,
    /// Its size.
    pub bytes: u64,
    /// What was found wrong with it.
    pub fault: Option<TableFault>,
}

impl TableInfo {
    /// Reads the header alone.
    pub(super) fn glance(path: PathBuf) -> Self {
        let (mut bytes, mut description) = (0, String::new());
        let mut read = || {
            let mut file = File::open(&path)?;
            bytes = file.metadata()?.len();
            let header = Header::read(&mut file)?;
            description = header.parameters.lines().next().unwrap_or_default().into();
            header.check_length(bytes)?;
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let is_named =
                parse_name(name).is_some_and(|(stem, _)| file_name(stem, &header.parameters) == name);
            if is_named { Ok(()) } else { Err(TableFault::Parameters) }
        };
        let fault = read().err();
        Self { path, description, bytes, fault }
    }
}

/// The files whose names are `wanted`, in order. A missing folder has none.
fn files(folder: &Path, wanted: impl Fn(&str) -> bool) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.is_file() && path.file_name().and_then(|name| name.to_str()).is_some_and(&wanted)
    });
    paths.cold_sort();
    Ok(paths)
}

pub(super) fn table_paths(folder: &Path) -> io::Result<Vec<PathBuf>> {
    files(folder, |name| parse_name(name).is_some())
}

/// Deletes a table and what stands beside it. Another process may have done so first.
pub(super) fn delete(table: &Path) -> io::Result<()> {
    let beside = [LOCK, USAGE].map(|extension| table.with_added_extension(&extension[1..]));
    beside.iter().for_each(|path| _ = fs::remove_file(path));
    fs::remove_file(table)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// The tables in a folder, with the faults that their headers show.
pub fn list(folder: &Path) -> io::Result<Vec<TableInfo>> {
    Ok(table_paths(folder)?.into_iter().map(TableInfo::glance).collect())
}

/// The tables in a folder, each read to its end.
pub fn check(folder: &Path) -> io::Result<Vec<TableInfo>> {
    let mut tables = list(folder)?;
    for table in tables.iter_mut().filter(|table| table.fault.is_none()) {
        table.fault = File::open(&table.path).map_err(TableFault::from).and_then(verify).err();
    }
    Ok(tables)
}

/// Deletes the tables of one puzzle, or else all with their leftovers, and no other file. Returns the tables.
pub fn remove(folder: &Path, puzzle: Option<&str>) -> io::Result<Vec<TableInfo>> {
    let mut tables = list(folder)?;
    tables.retain(|table| puzzle.is_none_or(|puzzle| usage::serves(&table.path, puzzle)));
    tables.iter().try_for_each(|table| delete(&table.path))?;
    let is_leftover = |name: &str| {
        let table = name.strip_suffix(LOCK).or(name.strip_suffix(USAGE));
        puzzle.is_none() && (table.and_then(parse_name).is_some() || table_of_partial(name).is_some())
    };
    files(folder, is_leftover)?.iter().try_for_each(fs::remove_file)?;
    Ok(tables)
}
