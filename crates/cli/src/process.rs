//! What the whole process shares: the engine's surroundings, and the ways to end at once.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use etcetera::BaseStrategy;
use fewest_engine::tables::discard_partial;
use fewest_engine::{Engine, Settings, save_checkpoints};
use fewest_interface::Result;
use fewest_space::Memory;

use crate::args::Limits;
use crate::{allocator, console, output};

/// The code that Rust gives a panic.
const BUG: i32 = 101;

static DEFAULTS: LazyLock<Settings> = LazyLock::new(Settings::default);

/// Makes a bug on any thread end the process.
pub(crate) fn watch_for_bugs() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let cause = panic.payload_as_str().unwrap_or_default();
        let _ = std::io::Write::write_fmt(
            &mut std::io::stderr(),
            format_args!("error: a bug in fewest, at {place}: {cause}\n"),
        );
        std::process::exit(BUG);
    }));
}

/// Ends the process between two records, without waiting for searches, tables or input.
pub(crate) fn quit(code: u8) -> ! {
    let _silence = tidy_up();
    std::process::exit(code.into())
}

/// Leaves whole records, fresh checkpoints and no half-written table. Nothing more is written while the result is held.
pub(crate) fn tidy_up() -> impl Sized {
    let silence = output::silence();
    console::clear();
    discard_partial();
    save_checkpoints();
    silence
}

/// The memory of work that needs no engine, given the flag.
pub(crate) fn memory(flag: Option<u64>) -> Memory {
    let engine =
        Engine::new(Settings { memory: allowance(flag), purge: allocator::purge, ..DEFAULTS.clone() });
    engine.budget().memory().clone()
}

fn allowance(flag: Option<u64>) -> u64 {
    let memory = flag.unwrap_or(DEFAULTS.memory);
    allocator::fit_to(memory);
    memory
}

/// The folder of the tables: `FEWEST_CACHE_DIR`, else the platform's.
pub(crate) fn tables_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("FEWEST_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen
        .map(PathBuf::from)
        .or_else(|| Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("fewest")))
}

/// Starts the process's engine, with whatever else `adjust` sets.
pub(crate) fn engine(puzzle: &str, limits: &Limits, adjust: impl FnOnce(&mut Settings)) -> Result<Engine> {
    let mut settings = Settings { puzzle: Some(puzzle.into()), ..settings(limits)? };
    adjust(&mut settings);
    Ok(Engine::new(settings))
}

/// The bytes that the folder of tables may take, if `FEWEST_CACHE_LIMIT` says.
fn tables_limit() -> Result<Option<u64>> {
    let text = std::env::var_os("FEWEST_CACHE_LIMIT").filter(|text| !text.is_empty());
    let limit = text.map(|text| crate::args::memory(&text.to_string_lossy())).transpose();
    Ok(limit.map_err(|fault| fault.within("FEWEST_CACHE_LIMIT"))?)
}

pub(crate) fn settings(limits: &Limits) -> Result<Settings> {
    let defaults = DEFAULTS.clone();
    Ok(Settings {
        tables_limit: tables_limit()?.unwrap_or(defaults.tables_limit),
        threads: limits.threads.unwrap_or(defaults.threads),
        memory: allowance(limits.memory),
        purge: allocator::purge,
        timeout: limits.timeout,
        tables: tables_folder(),
        observer: Some(Arc::new(console::Reporter { explains: false })),
        ..defaults
    })
}
