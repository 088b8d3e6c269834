//! A solution as pieces that move between cells, and its drawing for the terminal.

use super::terminal::{LINE_WIDTH, Palette, bands, side_by_side};
use crate::text::{self, printable};

/// What the pieces look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Squares that slide.
    Squares,
    /// Discs that hop between holders.
    Discs,
}

/// The label of the piece on each cell.
pub(super) type Pieces = Vec<Option<String>>;

/// A start, a goal and the steps between them.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(super) look: Look,
    pub(super) columns: usize,
    pub(super) start: Pieces,
    pub(super) goal: Pieces,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) name: String,
    pub(super) from: usize,
    pub(super) to: usize,
}

impl Scene {
    /// A scene without steps, whose cells stand in rows of `columns`.
    pub fn new(look: Look, columns: usize, start: Vec<Option<String>>, goal: Vec<Option<String>>) -> Self {
        Self { look, columns, start, goal, steps: Vec::new() }
    }

    /// Adds a step in which the piece on `from` goes to the empty cell `to`.
    pub fn push_step(&mut self, name: String, from: usize, to: usize) {
        self.steps.push(Step { name, from, to });
    }

    /// The start and the goal, side by side if they fit.
    pub fn draw_ends(&self) -> String {
        let [start, goal] = [&self.start, &self.goal].map(|pieces| self.rows(pieces, None, Palette::Plain));
        if 2 * self.frame_width() + 4 > LINE_WIDTH {
            let block = |rows: Vec<String>| {
                rows.iter().map(|row| format!("{}\n", row.trim_end())).collect::<String>()
            };
            return format!("{}\n ->\n\n{}", block(start), block(goal));
        }
        side_by_side(&start, &goal)
    }

    /// Each position in turn, with brackets round the piece that moved.
    pub fn draw_steps(&self, palette: Palette) -> String {
        let mut pieces = self.start.clone();
        let mut frames = vec![("start".to_owned(), self.rows(&pieces, None, palette))];
        for (number, step) in (1..).zip(&self.steps) {
            pieces.swap(step.from, step.to);
            frames.push((format!("{number}: {}", step.name), self.rows(&pieces, Some(step.to), palette)));
        }
        let label_width = frames.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        if self.start.len() == self.columns {
            return frames
                .iter()
                .map(|(label, rows)| format!("{label:<label_width$} {}\n", rows[0].trim_end()))
                .collect();
        }
        bands(&frames, self.frame_width())
    }

    pub(super) fn label_width(&self) -> usize {
        self.start.iter().flatten().map(|label| text::width(label)).max().unwrap_or(1)
    }

    fn frame_width(&self) -> usize {
        self.columns * (self.label_width() + 1) + 1
    }

    /// The rows of one position, each [`Self::frame_width`] wide. The brackets take the place of spaces.
    fn rows(&self, pieces: &Pieces, moved: Option<usize>, palette: Palette) -> Vec<String> {
        let width = self.label_width();
        let empty = if self.look == Look::Discs { "*" } else { "." };
        let row = |(first, cells): (usize, &[Option<String>])| {
            let labels = cells.iter().map(|piece| printable(piece.as_deref().unwrap_or(empty)));
            palette.row(labels.zip((first..).map(|cell| moved == Some(cell))), width)
        };
        (0..).step_by(self.columns).zip(pieces.chunks(self.columns)).map(row).collect()
    }
}
