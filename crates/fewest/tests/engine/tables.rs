//! Table files in a real folder.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fewest_engine::tables::{self, BuildError};
use fewest_engine::{Algorithm, Engine, Event, Observer, Settings};
use fewest_space::{Detail, Limit};
use fewest_tiles::{Board, Case, NamedGoal, Shape};

use crate::support::{Random, settings};

#[derive(Default)]
struct News {
    warnings: Mutex<Vec<String>>,
    built: Mutex<Vec<String>>,
}

impl Observer for News {
    fn notify(&self, event: Event<'_>) {
        match event {
            Event::Warning(text) => self.warnings.lock().unwrap().push(text.into()),
            Event::Building { table, done, total } if done == total => {
                self.built.lock().unwrap().push(table.into())
            }
            _ => (),
        }
    }
}

/// Enough memory for patterns of six tiles on 4x4, and too little for seven.
fn settings_in(folder: &Path) -> Settings {
    Settings { tables: Some(folder.into()), memory: 40 << 20, ..settings(Algorithm::Auto, 2, Detail::Length) }
}

fn engine_in(folder: &Path) -> (Engine, Arc<News>) {
    let news = Arc::new(News::default());
    (Engine::new(Settings { observer: Some(news.clone()), ..settings_in(folder) }), news)
}

fn goal() -> Board {
    NamedGoal::Ordered.board(Shape::new(4, 4).unwrap())
}

fn lengths(engine: &Engine) -> Vec<Option<u64>> {
    let (mut random, mut solver) = (Random::new(3), engine.solver());
    let cases = (0..30).map(|_| Case::new(random.walk(&goal(), 3000), goal()).unwrap());
    cases.map(|case| solver.solve(&fewest_tiles::SlidingTiles, &case).unwrap().outcome.length()).collect()
}

#[test]
fn built_tables_are_read_and_harmed_ones_are_built_again() {
    let folder = tempfile::tempdir().unwrap();
    let wanted = lengths(&Engine::new(Settings { tables: None, ..settings_in(folder.path()) }));
    let files = engine_in(folder.path()).0.build_tables(&fewest_tiles::SlidingTiles, &goal()).unwrap();
    let (first, other) = (&files[0].path, fs::read(&files[1].path).unwrap());
    let sound = fs::read(first).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 4;
    for content in
        [sound.clone(), flipped, sound[..sound.len() / 3].into(), other, b"hello".into(), Vec::new()]
    {
        fs::write(first, &content).unwrap();
        let faults =
            tables::check(folder.path()).unwrap().iter().filter(|table| table.fault.is_some()).count();
        assert_eq!(faults, usize::from(content != sound));
        let (engine, news) = engine_in(folder.path());
        assert_eq!(lengths(&engine), wanted);
        assert_eq!(news.warnings.lock().unwrap().len(), faults);
        assert_eq!(news.built.lock().unwrap().contains(&files[0].description), faults == 1);
        assert!(fs::read(first).unwrap() == sound);
    }
}

/// A table whose words change must change its parameters too, or stored files would be misread.
#[test]
#[cfg(target_endian = "little")]
fn stored_tables_are_pinned() {
    let folder = tempfile::tempdir().unwrap();
    let files = engine_in(folder.path()).0.build_tables(&fewest_tiles::SlidingTiles, &goal()).unwrap();
    let summary = |file: &tables::TableInfo| {
        format!(
            "{} {:08x}",
            file.path.file_name().unwrap().display(),
            crc32fast::hash(&fs::read(&file.path).unwrap()[16..])
        )
    };
    assert_eq!(
        Vec::from_iter(files.iter().map(summary)),
        [
            "tiles-4x4-6-629be6c9.v1.fewest-table a9244c7a",
            "tiles-4x4-6-0034a888.v1.fewest-table 966059c1",
            "tiles-4x4-3-77d5fae7.v1.fewest-table f2ad2349"
        ]
    );
}

#[test]
fn engines_that_start_together_build_each_table_once() {
    let folder = tempfile::tempdir().unwrap();
    let engines = [(); 3].map(|()| engine_in(folder.path()));
    std::thread::scope(|scope| {
        engines.iter().for_each(|(engine, _)| {
            _ = scope.spawn(|| engine.build_tables(&fewest_tiles::SlidingTiles, &goal()).unwrap())
        });
    });
    assert_eq!(engines.iter().map(|(_, news)| news.built.lock().unwrap().len()).sum::<usize>(), 3);
    assert!(tables::check(folder.path()).unwrap().iter().all(|table| table.fault.is_none()));
}

#[test]
fn remove_deletes_only_our_files() {
    let folder = tempfile::tempdir().unwrap();
    engine_in(folder.path()).0.build_tables(&fewest_tiles::SlidingTiles, &goal()).unwrap();
    let theirs = ["notes.txt", "mine.fewest-table", "x.lock", "x.partial"];
    theirs.iter().for_each(|name| fs::write(folder.path().join(name), "kept").unwrap());
    assert_eq!(tables::remove(folder.path(), None).unwrap().len(), 3);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), theirs.len());
    assert!(theirs.iter().all(|name| folder.path().join(name).exists()));
}

#[test]
fn a_folder_that_cannot_be_made_costs_one_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (engine, news) = engine_in(&file.path().join("tables"));
    assert!(matches!(engine.build_tables(&fewest_tiles::SlidingTiles, &goal()), Err(BuildError::Io { .. })));
    engine.expect_cases(10_000);
    assert!(lengths(&engine).iter().all(Option::is_some));
    assert_eq!(news.warnings.lock().unwrap().len(), 1);
}

#[test]
fn building_ahead_keeps_to_its_limits() {
    let folder = tempfile::tempdir().unwrap();
    let goal = NamedGoal::Ordered.board(Shape::new(5, 5).unwrap());
    let roomy = settings_in(folder.path());
    let limits = [
        (Settings { memory: 1 << 20, ..roomy.clone() }, Limit::Memory),
        (Settings { timeout: Some(Duration::ZERO), ..roomy }, Limit::Time),
    ];
    for (settings, wanted) in limits {
        let result = Engine::new(settings).build_tables(&fewest_tiles::SlidingTiles, &goal);
        assert!(matches!(result, Err(BuildError::Stopped(limit)) if limit == wanted), "{result:?}");
    }
}
