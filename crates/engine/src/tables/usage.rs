//! Who has used each table and when, which decides what goes when the folder is over its limit.
//!
//! That stands in a small file beside the table, so that the table itself never changes. A table without one was last
//! used when it was written.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fewest_space::platform::fs;

use super::folder::{USAGE, delete, table_paths};

const HEADING: &str = "fewest table usage 1";
const REQUESTED: &str = "built on request";

fn usage_path(table: &Path) -> PathBuf {
    table.with_added_extension(&USAGE[1..])
}

fn notes(table: &Path) -> BTreeSet<String> {
    let text = fs::read_to_string(usage_path(table)).unwrap_or_default();
    text.strip_prefix(HEADING).unwrap_or_default().lines().skip(1).map(String::from).collect()
}

/// Notes that a puzzle has just used a table. A folder that cannot be written keeps no notes.
pub(super) fn note(table: &Path, puzzle: Option<&str>, is_requested: bool) {
    let mut notes = notes(table);
    notes.extend(puzzle.map(|puzzle| format!("puzzle {puzzle}")));
    notes.extend(is_requested.then(|| REQUESTED.into()));
    let text = notes.iter().fold(format!("{HEADING}\n"), |text, note| text + note + "\n");
    let _ = fs::write(usage_path(table), text);
}

/// Whether a table is known to serve a puzzle, by its notes or by its name.
pub(super) fn serves(table: &Path, puzzle: &str) -> bool {
    let name = table.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(&format!("{puzzle}-")) || notes(table).contains(&format!("puzzle {puzzle}"))
}

/// Deletes tables until the rest take at most `limit` bytes: the least recently used first, and those that were
/// built on request last. The newest is spared.
pub(super) fn trim(folder: &Path, limit: u64, newest: &Path) -> io::Result<()> {
    let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
    let mut tables = table_paths(folder)?;
    let mut total: u64 = tables.iter().map(|table| size(table)).sum();
    if total > limit {
        tables.sort_by_cached_key(|table| -> (bool, Option<SystemTime>) {
            (notes(table).contains(REQUESTED), changed(table).max(changed(&usage_path(table))))
        });
    }
    let newest_is_requested = notes(newest).contains(REQUESTED);
    for table in tables.iter().filter(|&table| table != newest) {
        if total <= limit {
            break;
        }
        // What a search built unasked gives way before anything that was asked for.
        if !newest_is_requested && notes(table).contains(REQUESTED) {
            return delete(newest);
        }
        total = total.saturating_sub(size(table));
        delete(table)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::folder::file_name;
    use super::*;

    #[test]
    fn the_least_recently_used_go_first_and_those_built_on_request_last() {
        let folder = tempfile::tempdir().unwrap();
        let path = |stem: &str| folder.path().join(file_name(stem, ""));
        let add = |stem: &str, hours_ago: u64| {
            let file = fs::File::create(path(stem)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours_ago)).unwrap();
        };
        let left = |limit, newest| {
            trim(folder.path(), limit, &path(newest)).unwrap();
            ["asked", "reused", "idle", "fresh"].map(|stem| path(stem).exists())
        };
        [("asked", 9), ("reused", 8), ("idle", 7), ("fresh", 0)].into_iter().for_each(|(a, b)| add(a, b));
        fs::write(folder.path().join("mine.txt"), [0; 999]).unwrap();
        note(&path("asked"), None, true);
        note(&path("reused"), Some("ring"), false);
        assert!(serves(&path("reused"), "ring") && !serves(&path("asked"), "ring"));
        assert_eq!(left(400, "fresh"), [true; 4]);
        assert_eq!(left(399, "fresh"), [true, true, false, true]);
        assert_eq!(left(200, "fresh"), [true, false, false, true]);
        assert_eq!(left(100, "fresh"), [true, false, false, false]);
        assert_eq!(
            fs::read_dir(folder.path()).unwrap().count(),
            3,
            "one table, its usage, and the user's file"
        );
    }
}
