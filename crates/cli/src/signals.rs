//! Ends the process tidily when a shell or a scheduler asks it to.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use fewest_space::StopToken;

use crate::{output, process};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// The exit code after Ctrl-C.
const INTERRUPTED: u8 = 130;

/// The searches get this long to end by themselves. A read that waits for input never would.
const PATIENCE: Duration = Duration::from_secs(3);

/// Ends the searches at a signal.
pub(crate) static STOP: LazyLock<StopToken> = LazyLock::new(StopToken::default);
static IS_ANSWERING: AtomicBool = AtomicBool::new(false);

/// While this is held, a signal stops the search and waits for its record.
pub(crate) struct Answering(());

pub(crate) fn answer_first() -> Answering {
    IS_ANSWERING.store(true, SeqCst);
    Answering(())
}

impl Drop for Answering {
    fn drop(&mut self) {
        give_way();
    }
}

/// After a signal this never returns, since the thread that caught it ends the process.
pub(crate) fn give_way() {
    IS_ANSWERING.store(false, SeqCst);
    while STOP.is_stopped() {
        std::thread::park();
    }
}

fn finish_up() {
    if !IS_ANSWERING.load(SeqCst) {
        drop(output::silence());
    }
    STOP.stop();
    let began = Instant::now();
    while IS_ANSWERING.load(SeqCst) && began.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Without handlers the signals still end the process, only less tidily.
#[cfg(unix)]
pub(crate) fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // A write past `ulimit -f` then fails as on a full disk.
    let _ = signal_hook::flag::register(SIGXFSZ, std::sync::Arc::new(AtomicBool::new(false)));
    let wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    let _ = std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        finish_up();
        let _silence = process::tidy_up();
        if signal != SIGINT {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        std::process::exit(INTERRUPTED.into())
    });
}

/// `nohup` and a shell's background jobs start a process with a signal ignored.
#[cfg(unix)]
fn is_ignored(signal: std::ffi::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills it in. The
    // standard library has no way to ask.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub(crate) fn watch() {
    let _ = ctrlc::set_handler(|| {
        finish_up();
        process::quit(INTERRUPTED)
    });
}
