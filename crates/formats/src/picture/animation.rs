//! A scene as SVG: one that plays by itself without scripts, or a still.

use std::collections::HashMap;

use super::scene::{Look, Scene};
use super::still::{Cell, Paint, Piece, Still, separator};
use super::svg::{GROUND, INK, Svg, colour, escaped};
use super::timeline::Timeline;
use crate::text;

/// The distance between cells.
const PITCH: usize = 64;
/// The room above a row of discs for jumps.
const SKY: usize = 56;

impl Scene {
    /// The solution in a loop, with the goal in small beside it. A viewer without animation shows the start.
    pub fn animation(&self, caption: &str) -> String {
        let (width, height) = (self.columns * PITCH + 8, self.start.len() / self.columns * PITCH + 8);
        let (sky, goal_at, extent) = match self.look {
            Look::Squares => {
                (0, (width + 28, 22), (width + 28 + (width / 2).max(32), height.max(22 + height / 2) + 40))
            }
            Look::Discs => (SKY, (0, SKY + height + 72), (width, SKY + height + 72 + height / 2)),
        };
        let mut svg = Svg::new(extent.0, extent.1, caption);
        let colours = self.colours();
        svg.add(format_args!(r#"<g transform="translate(0 {sky})">"#));
        self.add_position(&mut svg, &self.start, &colours, &self.tracks());
        let names = self.steps.iter().map(|step| step.name.as_str());
        self.timeline().add_counter(&mut svg, names, width, height + 12);
        svg.add(format_args!("</g>"));
        svg.note(goal_at.0, goal_at.1 - 8, "start", "goal");
        svg.add(format_args!(r#"<g transform="translate({} {}) scale(.5)">"#, goal_at.0, goal_at.1));
        self.add_position(&mut svg, &self.goal, &colours, &HashMap::new());
        svg.add(format_args!("</g>"));
        svg.finish()
    }

    /// A square has the colour of its row in the goal, so that order can be seen to grow. Discs have their own.
    fn colours(&self) -> HashMap<&str, (String, &str)> {
        let mut colours = HashMap::new();
        for (cell, label) in self.goal.iter().chain(&self.start).enumerate() {
            let Some(label) = label.as_deref() else { continue };
            let index = if self.look == Look::Squares { cell / self.columns } else { colours.len() };
            colours.entry(label).or_insert_with(|| match (self.look, label) {
                (Look::Discs, "W") => ("#fff".into(), INK),
                (Look::Discs, "B") => (INK.into(), "#fff"),
                _ => (colour(index as u64, 80), INK),
            });
        }
        colours
    }

    /// For each cell of the start whose piece moves, the indices of its steps.
    fn tracks(&self) -> HashMap<usize, Vec<usize>> {
        let mut home: Vec<usize> = (0..self.start.len()).collect();
        let mut tracks = HashMap::<_, Vec<_>>::new();
        for (index, step) in self.steps.iter().enumerate() {
            tracks.entry(home[step.from]).or_default().push(index);
            home.swap(step.from, step.to);
        }
        tracks
    }

    fn centre(&self, cell: usize) -> (f64, f64) {
        let along = |place| (place * PITCH + PITCH / 2 + 4) as f64;
        (along(cell % self.columns), along(cell / self.columns))
    }

    /// The start, for a page.
    pub fn still(&self) -> Still {
        let (rows, colours) = (self.start.len() / self.columns, self.colours());
        let mut still = Still {
            size: (self.columns * PITCH + 8, rows * PITCH + 8),
            ground: self.ground(),
            ..Still::default()
        };
        let (empty, [first, after], between) = match self.look {
            Look::Discs => ("*", [""; 2], [""; 2]),
            // Numbers in one line would be read as a square.
            Look::Squares if rows == 1 || self.columns == 1 => ("0", ["[[", "]]"], ["],[", ","]),
            Look::Squares => ("0", [""; 2], ["/", " "]),
        };
        for (cell, label) in self.start.iter().enumerate() {
            let paint =
                still.paint(label.as_deref().map_or(Paint::plain(empty, GROUND), |label| match self.look {
                    Look::Discs if label == "B" => Paint::plain(label, &colours[label].0),
                    _ => Paint::new(label, &colours[label].0),
                }));
            let corner = (cell % self.columns * PITCH + 7, cell / self.columns * PITCH + 7);
            let before = if cell == 0 { first } else { separator(cell, self.columns, between) };
            still.cells.push(Cell::rectangle(corner, (58, 58), paint, before));
            still.pieces.extend(
                label
                    .iter()
                    .map(|label| Piece { at: self.centre(cell), markup: self.piece(label, &colours) }),
            );
        }
        Still { after: after.into(), ..still }
    }

    fn ground(&self) -> String {
        if self.look == Look::Squares {
            let (width, height) = (self.columns * PITCH + 8, self.start.len() / self.columns * PITCH + 8);
            return format!(r#"<rect width="{width}" height="{height}" rx="12" fill="{GROUND}"/>"#);
        }
        let cup = |(x, y): (f64, f64)| {
            format!(r#"<path d="M{} {y}h58l-5 26q-1 6-7 6h-34q-6 0-7-6z" fill="{GROUND}"/>"#, x - 29.0)
        };
        Vec::from_iter((0..self.start.len()).map(|cell| cup(self.centre(cell)))).join("\n")
    }

    fn piece(&self, label: &str, colours: &HashMap<&str, (String, &str)>) -> String {
        let ((fill, ink), size) = (&colours[label], [26, 26, 26, 22, 18, 15][text::width(label).min(5)]);
        let body = match self.look {
            Look::Squares => {
                format!(r#"<rect x="-29" y="-29" width="58" height="58" rx="9" fill="{fill}"/>"#)
            }
            Look::Discs => format!(r#"<circle r="21" fill="{fill}" stroke="{INK}" stroke-width="2"/>"#),
        };
        format!(
            r#"{body}<text dy=".35em" text-anchor="middle" font-size="{size}" font-weight="600" fill="{ink}">{}</text>"#,
            escaped(label)
        )
    }

    fn add_position(
        &self,
        svg: &mut Svg,
        pieces: &[Option<String>],
        colours: &HashMap<&str, (String, &str)>,
        tracks: &HashMap<usize, Vec<usize>>,
    ) {
        svg.add(format_args!("{}", self.ground()));
        for (cell, label) in pieces.iter().enumerate() {
            let Some(label) = label else { continue };
            let ((x, y), piece) = (self.centre(cell), self.piece(label, colours));
            let motion = tracks.get(&cell).map(|track| self.motion(cell, track)).unwrap_or_default();
            svg.add(format_args!(r#"<g transform="translate({x} {y})">{piece}{motion}</g>"#));
        }
    }

    fn timeline(&self) -> Timeline {
        Timeline { steps: self.steps.len() }
    }

    fn motion(&self, cell: usize, track: &[usize]) -> String {
        let (height, parts) = if self.look == Look::Discs { (SKY as f64, 6) } else { (0.0, 1) };
        let way = |&index: &usize| {
            let (from, to) = (self.centre(self.steps[index].from), self.centre(self.steps[index].to));
            let point = |done: f64| {
                let (x, y) = (from.0 + (to.0 - from.0) * done, from.1 + (to.1 - from.1) * done);
                (x, y - 4.0 * height * done * (1.0 - done))
            };
            (index, (0..=parts).map(|part| point(f64::from(part) / f64::from(parts))).collect())
        };
        self.timeline().motion(self.centre(cell), track.iter().map(way))
    }
}
