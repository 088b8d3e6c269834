//! Counts of cases, for the exit code, the progress and the summary.

use std::fmt;
use std::ops::AddAssign;

use fewest_formats::record::Status;
use fewest_formats::text::grouped;

use crate::failure::Exit;

/// How many cases ended in each way. It displays as `9 solved, 1 unsolvable`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    by_status: [u64; Status::ALL.len()],
    worst_error: Exit,
}

impl Tally {
    /// Counts a case.
    #[inline]
    pub fn count(&mut self, status: Status) {
        self.by_status[status as usize] += 1;
    }

    /// Notes an error that no status tells.
    pub fn raise(&mut self, exit: Exit) {
        self.worst_error = self.worst_error.max(exit);
    }

    /// The cases that ended in one way.
    pub fn of(self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    /// All the cases.
    pub fn cases(self) -> u64 {
        self.by_status.iter().sum()
    }

    /// The worst error that no status tells.
    pub fn worst_error(self) -> Exit {
        self.worst_error
    }

    /// How the command ends.
    pub fn exit(self) -> Exit {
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
