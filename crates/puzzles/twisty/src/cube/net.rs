//! Writes the cube as its 54 facelets: in a word, on the terminal and in a picture.

use fewest_formats::picture::Palette;
use fewest_formats::picture::svg::{FAINT, INK, Svg, escaped};

use super::{CENTRES, CORNERS, EDGES, FACES, SLOTS};
use crate::definition::{Piece, Position};

/// The row and the column of each face in the net.
const NET: [(usize, usize); 6] = [(0, 1), (1, 2), (1, 1), (2, 1), (1, 0), (1, 3)];
/// White on top and green in front, as SVG and as one of a terminal's 256 colours.
const COLOURS: [(&str, u8); 6] =
    [("#fff", 231), ("#dc2626", 196), ("#16a34a", 34), ("#facc15", 226), ("#f97316", 208), ("#2563eb", 33)];
const PITCH: usize = 34;
const STEP_SECONDS: f64 = 0.7;

fn first_slot(slot: usize) -> usize {
    [EDGES, CORNERS, CENTRES].into_iter().find(|set| set.contains(&slot)).map_or(0, |set| set.start)
}

/// The faces whose colours a piece shows in a slot.
pub(super) fn shown(slot: usize, piece: Piece) -> impl Iterator<Item = usize> {
    let home = &SLOTS[first_slot(slot) + usize::from(piece.kind)];
    (0..home.len()).map(move |side| home[usize::from(piece.twisted(side).twist)] / 9)
}

fn faces(position: &[Piece]) -> [usize; 54] {
    let mut faces = [0; 54];
    for (slot, &piece) in position.iter().enumerate() {
        SLOTS[slot].iter().zip(shown(slot, piece)).for_each(|(&facelet, face)| faces[facelet] = face);
    }
    faces
}

pub(crate) fn facelets(position: &[Piece]) -> String {
    faces(position).map(|face| FACES[face]).iter().collect()
}

/// The facelet at a place of the net, which has 9 rows and 12 columns.
pub(super) fn facelet_at(row: usize, column: usize) -> Option<usize> {
    Some(9 * NET.iter().position(|&place| place == (row / 3, column / 3))? + row % 3 * 3 + column % 3)
}

/// Nets under their titles, three abreast.
pub(crate) fn draw(frames: &[(String, Position)], palette: Palette) -> String {
    let cell = |face: Option<usize>| match (face, palette) {
        (None, _) => "  ".into(),
        (Some(face), Palette::Plain) => format!("{} ", FACES[face]),
        (Some(face), Palette::Colour) => format!("\x1b[30;48;5;{}m{} \x1b[0m", COLOURS[face].1, FACES[face]),
    };
    let band = |frames: &[(String, Position)]| {
        let titles: String = frames.iter().map(|(title, _)| format!("{title:<27}")).collect();
        let row = |row| {
            frames
                .iter()
                .map(|(_, position)| faces(position))
                .map(|faces| {
                    (0..12)
                        .map(|column| cell(facelet_at(row, column).map(|facelet| faces[facelet])))
                        .collect::<String>()
                        + "   "
                })
                .collect()
        };
        std::iter::once(titles)
            .chain((0..9).map(row))
            .map(|line: String| format!("{}\n", line.trim_end()))
            .collect::<String>()
    };
    frames.chunks(3).map(band).collect::<Vec<_>>().join("\n")
}

/// A net that plays the solution in a loop, with a pause at each end.
pub(crate) fn picture(frames: &[(String, Position)], caption: &str) -> String {
    let stops: Vec<usize> = [0, 0].into_iter().chain(0..frames.len()).chain([frames.len() - 1; 2]).collect();
    let animate = |attribute: &str, value: &dyn Fn(usize) -> &'static str| {
        let (values, seconds) = (
            stops.iter().map(|&frame| value(frame)).collect::<Vec<_>>().join(";"),
            stops.len() as f64 * STEP_SECONDS,
        );
        format!(
            r#"<animate attributeName="{attribute}" values="{values}" dur="{seconds:.1}s" calcMode="discrete" repeatCount="indefinite"/>"#
        )
    };
    let (mut svg, faces) = (
        Svg::new(12 * PITCH + 18, 9 * PITCH + 12, caption),
        frames.iter().map(|(_, position)| faces(position)).collect::<Vec<_>>(),
    );
    for (row, column, facelet) in
        (0..9).flat_map(|row| (0..12).filter_map(move |column| Some((row, column, facelet_at(row, column)?))))
    {
        let ([x, y], colour) = ([column, row].map(|place| place * PITCH + place / 3 * 6), |frame: usize| {
            COLOURS[faces[frame][facelet]].0
        });
        svg.add(format_args!(
            r#"<rect x="{x}" y="{y}" width="32" height="32" rx="5" fill="{}" stroke="{INK}">{}</rect>"#,
            colour(0),
            animate("fill", &colour)
        ));
    }
    for (place, (title, _)) in frames.iter().enumerate() {
        let opacity = |frame: usize| if frame == place { "1" } else { "0" };
        svg.add(format_args!(
            r#"<text x="{}" y="{}" font-size="20" fill="{FAINT}" opacity="{}">{}{}</text>"#,
            7 * PITCH,
            8 * PITCH,
            opacity(0),
            escaped(title),
            animate("opacity", &opacity)
        ));
    }
    svg.finish()
}
