//! One position, drawn so that a page can move its pieces and change its cells without knowing the puzzle.

use std::ops::Range;

use fewest_space::{ColdSort, Length};
use serde::Serialize;

use super::svg::{GROUND, INK, colour, escaped};
use crate::text;

/// Right and down.
pub type Point = (f64, f64);

/// A drawing. Its markup is SVG, in which users' text is escaped.
#[derive(Debug, Default, Serialize)]
pub struct Still {
    /// Its width and height.
    pub size: (usize, usize),
    /// The markup of all that does not move.
    pub ground: String,
    /// What moves.
    pub pieces: Vec<Piece>,
    /// How a person changes the cells.
    pub editing: Editing,
    /// In the order of the position's text.
    pub cells: Vec<Cell>,
    /// What cells may hold.
    pub paints: Vec<Paint>,
    /// The text that follows the last cell.
    pub after: String,
}

/// Something that moves as a whole. Pieces with the same markup are alike.
#[derive(Debug, PartialEq, Serialize)]
pub struct Piece {
    /// Where its origin is.
    pub at: Point,
    /// Its markup, round that origin.
    pub markup: String,
}

/// How a person changes cells.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Editing {
    /// By exchanging two.
    #[default]
    Swap,
    /// By choosing a paint, and then cells.
    Paint,
    /// By taking one through its choices.
    Cycle,
}

/// A part of a position. The position's text is each cell's `before`, followed by the text of its paint.
#[derive(Debug, Serialize)]
pub struct Cell {
    /// An SVG path.
    pub outline: String,
    /// Its middle.
    pub at: Point,
    /// What it holds, among the paints.
    pub paint: usize,
    /// Those that it may hold, under [`Editing::Cycle`].
    pub choices: Range<usize>,
    /// The text that stands before it.
    pub before: String,
}

/// What a cell may hold.
#[derive(Debug, PartialEq, Serialize)]
pub struct Paint {
    /// As a position spells it.
    pub text: String,
    /// As people see it.
    pub label: String,
    /// Its colour.
    pub fill: String,
}

impl Paint {
    /// One that is shown as it is spelled.
    pub fn new(text: impl ToString, fill: impl Into<String>) -> Self {
        Self { text: text.to_string(), label: text.to_string(), fill: fill.into() }
    }

    /// One that has only its colour to show.
    pub fn plain(text: impl ToString, fill: impl Into<String>) -> Self {
        Self { label: String::new(), ..Self::new(text, fill) }
    }
}

impl Cell {
    /// A rectangle, from its top left corner.
    pub fn rectangle(
        (x, y): (usize, usize),
        (width, height): (usize, usize),
        paint: usize,
        before: &str,
    ) -> Self {
        let at = (x as f64 + width as f64 / 2.0, y as f64 + height as f64 / 2.0);
        let outline = format!("M{x} {y}h{width}v{height}h-{width}z");
        Self { outline, at, paint, choices: 0..0, before: before.into() }
    }
}

/// What stands before a cell of a grid: nothing, or what parts rows, or what parts the cells of a row.
pub fn separator(cell: usize, columns: usize, [rows, cells]: [&str; 2]) -> &str {
    match cell {
        0 => "",
        _ if cell.is_multiple_of(columns) => rows,
        _ => cells,
    }
}

impl Still {
    /// The place of a paint, which is added if it is new.
    pub fn paint(&mut self, paint: Paint) -> usize {
        self.paints.iter().position(|known| *known == paint).unwrap_or_else(|| {
            self.paints.push(paint);
            self.paints.len() - 1
        })
    }

    /// Labels in rows, for a puzzle whose cells have no known shape. Each is a piece.
    pub fn of_labels(labels: &[&str]) -> Self {
        let mut sorted = labels.to_vec();
        sorted.cold_sort_by_key(|label| (label.len(), *label));
        sorted.dedup();
        let paints = (0..).zip(&sorted).map(|(index, label)| Paint::new(label, colour(index, 85))).collect();
        let pitch = 38 + 10 * labels.iter().map(|label| text::width(label)).max().unwrap_or(0);
        let columns = labels.len().clamp(1, 12);
        let mut still =
            Self { size: (columns * pitch, labels.len().div_ceil(columns) * 48), paints, ..Self::default() };
        for (place, label) in labels.iter().enumerate() {
            let paint = sorted.iter().position(|known| known == label).unwrap_or(0);
            let corner = (place % columns * pitch + 2, place / columns * 48 + 2);
            let cell = Cell::rectangle(corner, (pitch - 4, 44), paint, separator(place, columns, [" "; 2]));
            still.ground += &format!(r#"<path d="{}" fill="{GROUND}"/>"#, cell.outline);
            still.pieces.push(Piece { at: cell.at, markup: card(&still.paints[paint], (pitch - 4, 44)) });
            still.cells.push(cell);
        }
        still
    }
}

/// A paint's label on its colour, round the origin.
pub fn card(paint: &Paint, (width, height): (usize, usize)) -> String {
    let (x, y, fill, label) = (width as f64 / 2.0, height as f64 / 2.0, &paint.fill, escaped(&paint.label));
    format!(
        r#"<rect x="-{x}" y="-{y}" width="{width}" height="{height}" rx="6" fill="{fill}"/><text dy=".35em" font-size="16" text-anchor="middle" fill="{INK}">{label}</text>"#
    )
}

/// A case after some moves, for a person who plays it.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// The position.
    pub still: Still,
    /// The same as text, from which a search can go on.
    pub start: String,
    /// The goal as text, unless the start holds it.
    pub goal: Option<String>,
    /// Whether the start would have another goal by itself.
    pub needs_goal: bool,
    /// How many of the moves that were played a solution of `start` begins with.
    pub repeated: usize,
    /// What the moves have cost.
    pub length: Length,
    /// Whether they have reached the goal.
    pub is_solved: bool,
    /// Those that may follow.
    pub moves: Vec<Choice>,
}

/// A legal move.
#[derive(Debug, Serialize)]
pub struct Choice {
    /// As solutions spell it.
    pub name: String,
    /// If it moves just one piece: which, and where to.
    pub slide: Option<(usize, Point)>,
}
