//! A solution as rows of labels, for puzzles whose cells have no known shape.

use std::collections::HashMap;

use super::svg::{ACCENT, FAINT, GROUND, INK, Svg, colour, escaped};
use crate::text;

const ROW_HEIGHT: usize = 40;
const STEP_SECONDS: f64 = 0.6;

/// One position and what to call it.
pub struct Row<'a> {
    /// What to call it.
    pub title: String,
    /// The label on each cell.
    pub labels: Vec<&'a str>,
}

/// Every step, with a mark that runs down them, and the goal below. Cells that a move changed have a border.
pub fn rows(steps: &[Row<'_>], goal: &Row<'_>, caption: &str) -> String {
    let all = || steps.iter().chain([goal]);
    let margin = 24 + 8 * all().map(|row| text::width(&row.title)).max().unwrap_or(0);
    let pitch = 28 + 10 * steps[0].labels.iter().map(|label| text::width(label)).max().unwrap_or(0);
    let mut svg = Svg::new(margin + pitch * goal.labels.len(), (steps.len() + 1) * ROW_HEIGHT + 12, caption);
    let mut colours = HashMap::from([("?", GROUND.to_owned())]);
    for label in goal.labels.iter().chain(&steps[0].labels) {
        let fresh = colour(colours.len() as u64, 85);
        colours.entry(label).or_insert(fresh);
    }
    for (index, row) in all().enumerate() {
        let before = steps[..steps.len() - 1].get(index.wrapping_sub(1)).unwrap_or(row);
        let y = index * ROW_HEIGHT + if index == steps.len() { 12 } else { 0 };
        svg.note(16, y + 22, "start", &row.title);
        for (cell, (label, old)) in row.labels.iter().zip(&before.labels).enumerate() {
            let (x, border) = (margin + cell * pitch, if label == old { "none" } else { FAINT });
            svg.add(format_args!(
                r#"<rect x="{x}" y="{y}" width="{}" height="34" rx="6" fill="{}" stroke="{border}" stroke-width="2"/><text x="{}" y="{}" font-size="16" text-anchor="middle" fill="{INK}">{}</text>"#,
                pitch - 4, colours[label], x + pitch / 2 - 2, y + 23, escaped(label)
            ));
        }
    }
    let stops: Vec<String> = (0..steps.len()).map(|index| (index * ROW_HEIGHT + 17).to_string()).collect();
    svg.add(format_args!(
        r#"<circle cx="4" cy="17" r="4" fill="{ACCENT}"><animate attributeName="cy" values="{}" dur="{:.1}s" calcMode="discrete" repeatCount="indefinite"/></circle>"#,
        stops.join(";"), steps.len() as f64 * STEP_SECONDS
    ));
    svg.finish()
}
