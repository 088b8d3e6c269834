//! Positions as rows of text.

use std::borrow::Cow;

use crate::text::{padding, width};

pub(super) const LINE_WIDTH: usize = 80;

/// Whether the terminal may be given colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    /// No escape codes.
    Plain,
    /// The piece that moved stands out in colour.
    Colour,
}

impl Palette {
    /// Labels in cells of one width, each with whether it has moved. A space stands before and after each cell, and
    /// brackets take the place of those round each run that has moved.
    pub fn row<'a>(self, cells: impl Iterator<Item = (Cow<'a, str>, bool)>, cell_width: usize) -> String {
        let [open, close] = match self {
            Self::Plain => ["[", "]"],
            Self::Colour => ["\x1b[1;33m[", "]\x1b[0m"],
        };
        let (mut row, mut is_inside) = (String::new(), false);
        for (label, has_moved) in cells {
            row += match (std::mem::replace(&mut is_inside, has_moved), has_moved) {
                (false, true) => open,
                (true, false) => close,
                _ => " ",
            };
            row.extend([&padding(&label, cell_width), &*label]);
        }
        row + if is_inside { close } else { " " }
    }
}

/// The rows of a start and of a goal side by side, with an arrow between them.
pub fn side_by_side(start: &[String], goal: &[String]) -> String {
    let arrow = |row| if row == (start.len() - 1) / 2 { "->" } else { "  " };
    (0..start.len()).map(|row| format!("{} {} {}\n", start[row], arrow(row), goal[row].trim_end())).collect()
}

/// Frames under their titles, as many abreast as fit a terminal. All rows of all frames are `frame_width` wide.
pub fn bands(frames: &[(String, Vec<String>)], frame_width: usize) -> String {
    let pitch = frames.iter().map(|(title, _)| width(title) + 1).fold(frame_width, usize::max) + 3;
    let gap = " ".repeat(pitch - frame_width);
    let band = |band: &[(String, Vec<String>)]| -> String {
        let titles = band.iter().map(|(title, _)| format!(" {title}{}", padding(title, pitch - 1))).collect();
        let row = |row: usize| band.iter().map(|(_, rows)| format!("{}{gap}", rows[row])).collect();
        let lines = std::iter::once(titles).chain((0..band[0].1.len()).map(row));
        lines.map(|line: String| format!("{}\n", line.trim_end())).collect()
    };
    frames.chunks((LINE_WIDTH / pitch).max(1)).map(band).collect::<Vec<_>>().join("\n")
}
