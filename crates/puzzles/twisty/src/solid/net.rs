//! Draws a solid unfolded: on the terminal, and in a picture.

use fewest_formats::picture::Palette;
use fewest_formats::picture::still::{Cell, Editing, Paint, Still};
use fewest_formats::picture::svg::{FAINT, GROUND, INK, Svg, escaped};

use super::{Facelet, Solid};

/// The side of a face in a picture.
const SIDE: f64 = 102.0;
const STEP_SECONDS: f64 = 0.7;

/// A title, and the face whose colour each facelet has, unless any will do.
pub(crate) type Frame = (String, Vec<Option<usize>>);

impl Solid {
    /// As SVG and as one of a terminal's 256 colours: green in front, and white on top of a cube.
    fn colour(&self, face: usize) -> (&'static str, u8) {
        match (self.faces[face], self.faces.len()) {
            ('U', _) => ("#fff", 231),
            ('F', _) => ("#16a34a", 34),
            ('D', _) => ("#facc15", 226),
            ('R', 6) | ('L', 4) => ("#dc2626", 196),
            ('L', _) => ("#f97316", 208),
            _ => ("#2563eb", 33),
        }
    }

    /// The facelet at a row and a column of the terminal.
    pub(crate) fn facelet_at(&self, row: usize, column: usize) -> Option<usize> {
        self.facelets.iter().position(|facelet| facelet.cell == (row, column))
    }

    /// Nets under their titles, three abreast.
    pub(crate) fn draw(&self, frames: &[Frame], palette: Palette) -> String {
        let end = |(rows, columns): (usize, usize), Facelet { cell, .. }: &Facelet| {
            (rows.max(cell.0 + 1), columns.max(cell.1 + 5))
        };
        let (rows, width) = self.facelets.iter().fold((0, 0), end);
        let row = |row: usize, colours: &[Option<usize>]| {
            let (mut text, mut column) = (String::new(), 0);
            while column < width {
                let facelet = self.facelet_at(row, column);
                text += &match (facelet.map(|facelet| colours[facelet]), palette) {
                    (None, _) => " ".into(),
                    (Some(None), _) => "? ".into(),
                    (Some(Some(face)), Palette::Plain) => format!("{} ", self.faces[face]),
                    (Some(Some(face)), Palette::Colour) => {
                        format!("\x1b[30;48;5;{}m{} \x1b[0m", self.colour(face).1, self.faces[face])
                    }
                };
                column += 1 + usize::from(facelet.is_some());
            }
            text
        };
        let band = |frames: &[Frame]| {
            let titles: String = frames.iter().map(|(title, _)| format!("{title:<width$}")).collect();
            let rows =
                (0..rows).map(|number| frames.iter().map(|(_, colours)| row(number, colours)).collect());
            std::iter::once(titles)
                .chain(rows)
                .map(|line: String| format!("{}\n", line.trim_end()))
                .collect::<String>()
        };
        frames.chunks(3).map(band).collect::<Vec<_>>().join("\n")
    }

    fn side(&self) -> f64 {
        SIDE * (6.0 / self.faces.len() as f64).powi(2).min(1.7)
    }

    fn size(&self) -> (usize, usize) {
        let corners = || self.facelets.iter().flat_map(|facelet| &facelet.outline);
        let far = |part: usize| corners().map(|corner| corner[part]).fold(0.0, f64::max);
        [0, 1].map(|part| (far(part) * self.side()).ceil() as usize).into()
    }

    fn points(&self, facelet: usize) -> String {
        let point = |[x, y]: &[f64; 2]| format!("{:.1},{:.1}", x * self.side(), y * self.side());
        Vec::from_iter(self.facelets[facelet].outline.iter().map(point)).join(" ")
    }

    /// A net whose facelets have the colours of these faces, for a page.
    pub(crate) fn still(&self, colours: &[usize]) -> Still {
        let paints =
            (0..).zip(self.faces).map(|(face, name)| Paint::plain(name, self.colour(face).0)).collect();
        let mut still = Still { size: self.size(), editing: Editing::Paint, paints, ..Still::default() };
        for (facelet, &paint) in colours.iter().enumerate() {
            let (corners, outline) = (&self.facelets[facelet].outline, format!("M{}z", self.points(facelet)));
            let middle = |part: usize| {
                corners.iter().map(|corner| corner[part]).sum::<f64>() * self.side() / corners.len() as f64
            };
            still.ground += &format!(
                r#"<path d="{outline}" fill="{}" stroke="{INK}" stroke-width="2" stroke-linejoin="round"/>"#,
                self.colour(paint).0
            );
            still.cells.push(Cell {
                outline,
                at: (middle(0), middle(1)),
                paint,
                choices: 0..0,
                before: String::new(),
            });
        }
        still
    }

    /// A net that plays the solution in a loop, with a pause at each end.
    pub(crate) fn picture(&self, frames: &[Frame], caption: &str) -> String {
        let stops: Vec<usize> =
            [0, 0].into_iter().chain(0..frames.len()).chain([frames.len() - 1; 2]).collect();
        let animate = |attribute: &str, value: &dyn Fn(usize) -> &'static str| {
            let (values, seconds) = (
                stops.iter().map(|&frame| value(frame)).collect::<Vec<_>>().join(";"),
                stops.len() as f64 * STEP_SECONDS,
            );
            format!(
                r#"<animate attributeName="{attribute}" values="{values}" dur="{seconds:.1}s" calcMode="discrete" repeatCount="indefinite"/>"#
            )
        };
        let (width, height) = self.size();

        let mut svg = Svg::new(width, height, caption);
        for facelet in 0..self.facelets.len() {
            let colour = |frame: usize| frames[frame].1[facelet].map_or(GROUND, |face| self.colour(face).0);

            svg.add(format_args!(
                r#"<polygon points="{}" fill="{}" stroke="{INK}" stroke-width="2" stroke-linejoin="round">{}</polygon>"#,
                self.points(facelet),
                colour(0),
                animate("fill", &colour)
            ));
        }
        for (place, (title, _)) in frames.iter().enumerate() {
            let opacity = |frame: usize| if frame == place { "1" } else { "0" };
            svg.add(format_args!(
                r#"<text x="{}" y="{}" font-size="20" fill="{FAINT}" opacity="{}">{}{}</text>"#,
                width * 2 / 3,
                height * 7 / 8,
                opacity(0),
                escaped(title),
                animate("opacity", &opacity)
            ));
        }
        svg.finish()
    }
}
