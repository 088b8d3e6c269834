//! Counts of cases, for the exit code, the progress and the summary.

use std::fmt;
use std::ops::AddAssign;
use std::time::{Duration, Instant};

use fewest_formats::record::Status;
use fewest_formats::text::{counted, grouped};
use fewest_formats::units::spell_duration;

use crate::console;
use crate::failure::Exit;

/// How many cases ended in each way. It displays as `9 solved, 1 unsolvable`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    by_status: [u64; Status::ALL.len()],
    worst_error: Exit,
}

impl Tally {
    #[inline]
    pub(crate) fn count(&mut self, status: Status) {
        self.by_status[status as usize] += 1;
    }

    /// Notes an error that no status tells.
    pub(crate) fn raise(&mut self, exit: Exit) {
        self.worst_error = self.worst_error.max(exit);
    }

    pub(crate) fn of(self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    pub(crate) fn cases(self) -> u64 {
        self.by_status.iter().sum()
    }

    pub(crate) fn worst_error(self) -> Exit {
        self.worst_error
    }

    pub(crate) fn exit(self) -> Exit {
        let if_any = |status, exit| if self.of(status) > 0 { exit } else { Exit::Answered };
        self.worst_error.max(if_any(Status::Limit, Exit::Limit)).max(if_any(Status::Invalid, Exit::BadInput))
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        for (count, more) in self.by_status.iter_mut().zip(other.by_status) {
            *count += more;
        }
        self.raise(other.worst_error);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = Status::ALL.into_iter().filter(|&status| self.of(status) > 0 || status == Status::Solved);
        let words = |status: Status| if status == Status::Limit { "at a limit" } else { status.name() };
        let parts: Vec<String> =
            shown.map(|status| format!("{} {}", grouped(self.of(status)), words(status))).collect();
        out.write_str(&parts.join(", "))
    }
}

/// Shows on a terminal how far a batch has come.
pub(super) struct Meter {
    began: Instant,
    shown: Instant,
}

impl Meter {
    pub(super) fn new() -> Self {
        Self { began: Instant::now(), shown: Instant::now() }
    }

    /// `progress` gives the cases done and, if it can be guessed, the cases in all.
    pub(super) fn show(&mut self, progress: impl FnOnce() -> (u64, Option<u64>)) {
        if !console::is_terminal() || self.shown.elapsed() < Duration::from_millis(100) {
            return;
        }
        self.shown = Instant::now();
        console::show_cases(match progress() {
            (0, Some(all)) => format!("0 of {}", counted(all, "case")),
            (done, Some(all)) => {
                let seconds = self.began.elapsed().as_secs_f64() * (all - done) as f64 / done as f64;
                let left = if seconds < 60.0 {
                    format!("{seconds:.0} s")
                } else {
                    spell_duration(Duration::from_secs(seconds as u64))
                };
                format!("{} of {}, about {left} left", grouped(done), counted(all, "case"))
            }
            // A pipe may be a person who is typing, and a line of progress would be in the way.
            (done, None) if std::io::IsTerminal::is_terminal(&std::io::stdin()) || done == 0 => return,
            (done, None) => counted(done, "case"),
        });
    }
}
