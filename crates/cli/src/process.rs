//! What the whole process shares: the engine's surroundings, and the ways to end at once.

use std::sync::Arc;

use etcetera::BaseStrategy;
use fewest::calls::{Environment, Request};
use fewest_engine::tables::discard_partial;
use fewest_engine::{Engine, Settings, save_checkpoints};
use fewest_interface::Result;
use fewest_space::Memory;

use crate::{allocator, console, output};

/// The code that Rust gives a panic.
const BUG: i32 = 101;

pub(crate) const ENVIRONMENT: Environment = Environment {
    variable: |name| std::env::var_os(name),
    caches: || Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir()),
};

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
    let mut request = Request::default();
    request.options.memory = flag;
    start(&request).budget().memory().clone()
}

/// Starts the process's engine, and tells the request where the tables are.
pub(crate) fn engine(request: &mut Request) -> Result<Engine> {
    ENVIRONMENT.fill(&mut request.options)?;
    Ok(start(request))
}

fn start(request: &Request) -> Engine {
    let observer = Arc::new(console::Reporter { explains: false });
    let settings = Settings { purge: allocator::purge, observer: Some(observer), ..request.host_settings() };
    allocator::fit_to(settings.memory);
    Engine::new(settings)
}
