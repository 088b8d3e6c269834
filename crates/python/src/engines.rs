//! The engines of this process. Calls that agree on threads and memory share cores and tables.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use etcetera::BaseStrategy;
use fewest::calls::{Environment, Request};
use fewest_engine::Engine;
use fewest_interface::Result;
use fewest_space::lock;

const ENVIRONMENT: Environment = Environment {
    variable: |name| std::env::var_os(name),
    caches: || Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir()),
};

/// The engines that one process has started under one allowance of memory, by their threads.
struct Engines {
    process: u32,
    memory: Option<u64>,
    started: Vec<(Option<NonZeroUsize>, Engine)>,
}

/// The engine for a request, which is told where the tables are.
pub(crate) fn engine(request: &mut Request) -> Result<Engine> {
    static ENGINES: Mutex<Option<Engines>> = Mutex::new(None);
    ENVIRONMENT.fill(&mut request.options)?;
    let (process, threads, memory) = (std::process::id(), request.options.threads, request.options.memory);
    let mut engines = lock(&ENGINES);
    // A forked child has none of the threads of its parent's engines, so it leaves them untouched.
    std::mem::forget(engines.take_if(|engines| engines.process != process));
    // Tables that were built under another allowance would stand outside this one.
    engines.take_if(|engines| engines.memory != memory);
    let Engines { started, .. } = engines.get_or_insert(Engines { process, memory, started: Vec::new() });
    let place = started.iter().position(|(known, _)| *known == threads).unwrap_or_else(|| {
        started.push((threads, Engine::new(request.host_settings())));
        started.len() - 1
    });
    Ok(started[place].1.with(|_| {}))
}
