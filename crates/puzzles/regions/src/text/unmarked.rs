//! Grids that are read without `--mark`, and have no `@`.

use fewest_formats::{Fault, fault};

/// What the rows so far say of the default mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DefaultMark {
    /// There has been no cell.
    Untried,
    /// Every cell is this `*` or `.`, which is a grid without regions.
    Empty(char),
    /// There are other cells, and the user has not said which of them count.
    Missing,
    /// A cell has it, or the user named cells.
    Settled,
}

impl DefaultMark {
    /// Learns from the text of a row.
    pub(super) fn see(&mut self, row: &str) {
        if *self == Self::Settled || row.contains('@') {
            *self = Self::Settled;
            return;
        }
        for cell in row.chars().filter(|&cell| !" \t,;|\"'\x1F".contains(cell)) {
            *self = match (*self, cell) {
                (Self::Untried, '*' | '.') => Self::Empty(cell),
                (Self::Empty(empty), _) if empty == cell => continue,
                _ => Self::Missing,
            };
        }
    }

    /// Fails, at the end of a grid, if 0 would count other cells than the user meant.
    pub(super) fn check(self) -> Result<(), Fault> {
        match self {
            Self::Missing => Err(fault!("no cell is '@', the default mark")
                .fix("say which cells belong to regions with --mark, or which do not with --background")),
            _ => Ok(()),
        }
    }
}
